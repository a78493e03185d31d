"""A lesson's text box, which holds far fewer numbers than a file may."""

import numpy as np
from numpy.typing import NDArray

from mle_core.errors import DataError
from mle_core.reading.boxes import Typed, read_numbers

_CHARACTERS_EACH = 100


def check_room(count: int, most: int) -> None:
    if count > most:
        raise DataError(
            f"This lesson has room for {most:,} numbers. Remove some, or take them to "
            "“Fit your data”."
        )


def check_text_length(text: str | Typed, most: int) -> None:
    """Refuse, without reading it, a text far longer than `most` numbers would be."""
    check_room(len(text if isinstance(text, str) else text.text) // _CHARACTERS_EACH, most)


def read_short_list(text: str | Typed, most: int) -> NDArray[np.float64]:
    """Up to `most` typed numbers."""
    check_text_length(text, most)
    values = read_numbers(text)
    check_room(len(values), most)
    return values
