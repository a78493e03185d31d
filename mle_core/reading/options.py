"""The doubts that data can leave, and the options that settle them."""

from typing import TypedDict

from mle_core.errors import DataError
from mle_core.reading.notation import DecimalMark


class Options(TypedDict, total=False):
    decimal: DecimalMark | None
    """The decimal mark, where the numbers themselves do not show it."""
    one_column: bool
    """Whether a line such as `1,200` or `1 200` is one number."""
    totals: bool
    """Whether an unlabelled last row that equals the sum of the others is their total."""
    header: bool
    """True if the first row holds the column names even though they are numbers."""
    sheet: str
    """Which sheet of a workbook. By default, the first that has numbers."""


class AmbiguousError(DataError):
    """Data with several sound readings. `readings` maps each, in words, to its options."""

    def __init__(self, message: str, readings: dict[str, Options], position: int = 0) -> None:
        super().__init__(message)
        self.readings = readings
        self.position = position
        """How many of a `Typed` text's answers were used before this doubt arose."""

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return type(self), (str(self), self.readings, self.position)
