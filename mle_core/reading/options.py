"""The doubts that data can leave, and the options that settle them."""

from typing import Literal, TypedDict

from mle_core.errors import DataError
from mle_core.reading.notation import DecimalMark

CensoredSide = Literal["right", "left"]
ClassEnds = Literal["lower", "upper", "rounded", "truncated"]


class Options(TypedDict, total=False):
    """Whatever is left out is worked out from the data, or asked."""

    decimal: DecimalMark | None
    """The decimal mark, where the numbers themselves do not show it."""
    one_column: bool
    """Whether a line such as `1,200` or `1 200` is one number."""
    totals: bool
    """Whether the rows that may be summaries of the others are."""
    header: bool
    """Whether a first row that could be data holds the column names."""
    preamble: bool
    """Whether labelled numbers at the top, such as `Gain: 10`, are settings."""
    across: bool
    """Whether each row is a variable, and each column an observation."""
    folded: bool
    """Whether blocks side by side continue one another."""
    codes: bool
    """Whether a far value such as −999 stands for a missing one."""
    hidden: bool
    """Whether a workbook's hidden rows are data."""
    sheet: str
    """Which sheet of a workbook. By default, the first that has numbers."""
    keep: tuple[int, ...]
    """Rows to put in whatever they look like, by their place in the source."""
    drop: tuple[int, ...]
    """Rows to leave out."""

    values: tuple[str, ...]
    """The columns to fit. This and the rest give columns their `Roles`."""
    pooled: bool
    frequency: str | None
    upper: str | None
    censoring: str | None
    censored: tuple[str, ...]
    side: CensoredSide
    classes: ClassEnds
    cumulative: bool
    open_classes: tuple[str, ...]


class AmbiguousError(DataError):
    """Data with several sound readings. `readings` maps each, in words, to its options."""

    def __init__(self, message: str, readings: dict[str, Options]) -> None:
        super().__init__(message)
        self.readings = readings

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return type(self), (str(self), self.readings)
