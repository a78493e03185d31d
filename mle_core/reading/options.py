"""The doubts that data can leave, and the options that settle them."""

import json
import zlib
from typing import Literal, TypedDict

from mle_core.errors import DataError
from mle_core.reading.notation import DecimalMark

CensoredSide = Literal["right", "left"]
TableEnd = Literal["first", "last"]
ClassEnds = Literal["lower", "upper", "rounded", "truncated"]
GroupAnswer = tuple[int, str, bool]
"""A covariate's position, a word for a gap or else "" for its other cells, and if it is a group."""


class Options(TypedDict, total=False):
    """Whatever is left out is worked out from the data, or asked."""

    decimal: DecimalMark | None
    """The decimal mark, where the numbers themselves do not show it."""
    one_column: bool
    """Whether a line such as `1,200` or `1 200` is one number."""
    totals: bool
    """Whether the rows that may be summaries of the others are."""
    strays: bool
    """Whether a row that may be a blank, a standard or percentages is no observation."""
    unproved: bool
    """Whether rows labelled like summaries are such, where the label may be a group's."""
    header: bool
    """Whether a first row that could be data holds the column names."""
    preamble: bool
    """Whether labelled numbers at the top, such as `Gain: 10`, are settings."""
    across: bool
    """Whether each row is a variable, and each column an observation."""
    folded: bool
    """Whether blocks side by side continue one another."""
    partly_folded: bool
    """Whether blocks among other columns do, which leaves those columns out."""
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
    open_classes: tuple[TableEnd, ...]
    groups: tuple[GroupAnswer, ...]


class AmbiguousError(DataError):
    """Data with several sound readings. `readings` maps each, in words, to its options.

    `about` says where the rows or columns in question are, if the options could apply to others.
    """

    def __init__(
        self, message: str, readings: dict[str, Options], about: tuple[int, ...] = ()
    ) -> None:
        super().__init__(message)
        self.readings, self.about = readings, about

    @property
    def option(self) -> str:
        """The first that it settles."""
        return next(iter(next(iter(self.readings.values()))))

    @property
    def name(self) -> str:
        """Tells this question from others. Its wording may change, and may quote private data."""
        answers = [sorted(options.items()) for options in self.readings.values()]
        return f"{self.option}-{zlib.crc32(json.dumps([answers, self.about]).encode()):08x}"

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return type(self), (str(self), self.readings, self.about)
