"""A lesson's text box, which holds far fewer numbers than a file may."""

import numpy as np
from numpy.typing import NDArray

from mle_core.errors import DataError
from mle_core.reading.typed import read_numbers

_CHARACTERS_EACH = 100


def read_short_list(text: str, most: int) -> NDArray[np.float64]:
    """Up to `most` typed numbers. A far longer text is refused without being read."""
    if len(text) <= _CHARACTERS_EACH * most:
        values = read_numbers(text)
        if len(values) <= most:
            return values
    raise DataError(
        f"This lesson has room for {most:,} numbers. Remove some, or take them to “Fit your data”."
    )
