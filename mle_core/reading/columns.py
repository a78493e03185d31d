"""A column of cells to numbers, with the decimal mark that its cells prove."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mle_core.errors import DataError
from mle_core.numerics.arrays import Array, Mask
from mle_core.reading.bounds import Bounds, bounds_of, open_end
from mle_core.reading.cells import LABELLED, MISSING, UNSAVED, has_digit, is_quantity, split_unit
from mle_core.reading.grid import Grid
from mle_core.reading.notation import (
    DECIMAL_MARKS,
    DecimalMark,
    could_be_number,
    is_number,
    parse_number,
    quoted,
    why_not_a_number,
)
from mle_core.reading.options import AmbiguousError, Options

YES_AND_NO = (("1", "0"), ("true", "false"), ("yes", "no"), ("y", "n"), ("t", "f"))
_CELLS_TO_JUDGE_BY = 200
_CELLS_A_BATCH = 1024
_ROWS_SHOWN = 3
_THREE_DIGITS = re.compile(r"[1-9]\d\d")
_BEYOND_PLAIN_DIGITS = {mark: re.compile(rf"[^-+{mark}0-9]") for mark in DECIMAL_MARKS}
_INFINITE = re.compile(r"[-+−]?(?:inf|infinity|∞)", re.IGNORECASE)
_DURATION = re.compile(r"(?:\d+ days?, )?\d+:\d\d(?::\d\d)?(?:[.,]\d+)?")


class Ranges(NamedTuple):
    """Where each value lies. The ends are equal for an exact one, and NaN for a missing one."""

    lower: Array
    upper: Array
    includes_lower: Array
    """1 or 0, or NaN where the cell does not say."""
    includes_upper: Array
    in_words: bool = False
    """Whether some were read by their place among classes, so that they need frequencies."""

    @classmethod
    def exact(cls, values: Array) -> "Ranges":
        return cls(values.copy(), values.copy(), *np.full((2, len(values)), np.nan))

    @property
    def inexact(self) -> Mask:
        return self.lower < self.upper

    @property
    def closed(self) -> Mask:
        return self.inexact & np.isfinite(self.lower) & np.isfinite(self.upper)

    def only(self, rows: slice | Mask) -> "Ranges":
        """A copy of these rows."""
        lower, upper, includes_lower, includes_upper = (each[rows].copy() for each in self[:4])
        return Ranges(lower, upper, includes_lower, includes_upper, self.in_words)

    @property
    def in_order(self) -> bool:
        """Whether these could be the classes of a frequency table, running up or down."""
        present = ~np.isnan(self.lower)
        lower, upper = self.lower[present], self.upper[present]
        if len(lower) > 1 and lower[0] > lower[-1]:
            lower, upper = lower[::-1], upper[::-1]
        distinct = (lower[:-1] < lower[1:]) | (upper[:-1] < upper[1:])
        return len(lower) > 1 and bool(((upper[:-1] <= lower[1:]) & distinct).all())


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    position: int
    """Which cell of each row, from 0."""
    values: Array
    """NaN where a cell is missing or is not a number. For a range, a finite end."""
    text: NDArray[np.object_] | None = None
    """The cells, with None for a missing one, if they are not all numbers."""
    is_numeric: bool = True
    problem: str | None = None
    """Why the column cannot be used as numbers."""
    ranges: Ranges | None = None
    unit: str = ""
    """What every number was written with, such as `$` or `kg`."""
    mark: DecimalMark = "."
    is_unreadable: bool = False
    """Whether it holds measurements of a sort, and not names, and yet has a problem."""
    is_named: bool = True
    counts_the_lines: bool = False
    """Whether it goes up by one a line, over the rows left out as well."""
    first_gap: str = ""
    """How the first missing value is written, such as `NA`."""
    written: Sequence[str] = ()
    """The cells with their units and their words for a gap, if there is `text`."""

    def check(self) -> None:
        if self.problem:
            raise DataError(self.problem)

    def cell(self, row: int) -> str:
        if self.text is not None:
            return self.text[row] or ""
        return "" if np.isnan(value := self.values[row]) else f"{value:.15g}"

    @property
    def present(self) -> Array:
        return self.values[~np.isnan(self.values)]

    @cached_property
    def outcomes(self) -> dict[str, float]:
        """1 or 0 for each spelling in a column of yes and no. Empty for any other column."""
        if self.text is None or self.is_numeric:
            return {}
        for yes, no in YES_AND_NO:
            if all(word.lower() in (yes, no) for word in filter(None, self.text)):
                words = sorted(set(filter(None, self.text)))
                return {word: float(word.lower() == yes) for word in words}
        return {}

    @cached_property
    def is_grouping(self) -> bool:
        """Whether its cells name groups, for all their digits: bands of age, or 1st and 2nd."""
        if self.ranges is not None and (self.ranges.in_words or self.ranges.inexact.all()):
            return True
        times = Counter(
            filterfalse(MISSING.__contains__, self.written if self.is_unreadable else ())
        )
        return len(times) > 1 and min(times.values()) > 1 and not any(map(could_be_number, times))

    @property
    def is_plain(self) -> bool:
        return self.problem is None and self.ranges is None

    @property
    def could_hold_ends(self) -> bool:
        """Whether every cell is a number, a gap or an infinity."""
        if self.text is None:
            return True
        others = self.text[np.isnan(self.values)]
        return self.ranges is None and all(not cell or _INFINITE.fullmatch(cell) for cell in others)


def first_rows(*columns: Column) -> str:
    """For a question to show."""
    count = len(columns[0].values)
    rows = (
        quoted(", ".join(column.cell(row) or "blank" for column in columns))
        for row in range(min(count, _ROWS_SHOWN))
    )
    return f"The rows {'begin' if count > _ROWS_SHOWN else 'are'} {', '.join(rows)}."


def _some(cells: Sequence[str]) -> list[str]:
    """Filled cells from all down the column."""
    some = list(filterfalse(MISSING.__contains__, cells[:: len(cells) // _CELLS_TO_JUDGE_BY + 1]))
    if 4 * len(some) < _CELLS_TO_JUDGE_BY <= len(cells):
        present = list(filterfalse(MISSING.__contains__, cells))
        return present[:: len(present) // _CELLS_TO_JUDGE_BY + 1]
    return some


def mostly_numbers(cells: Sequence[str]) -> bool:
    some = [cell for cell in _some(cells) if not LABELLED.fullmatch(cell)]
    count = sum(is_quantity(cell) or cell.endswith(UNSAVED) for cell in some)
    if count > 1 and all(map(could_be_number, some[:2])):  # summaries may outnumber them
        return True
    if len(some) > 2 and count < len(some) and count:  # a short table's open classes are many of it
        count += sum(not is_quantity(cell) and bool(open_end(cell)) for cell in (some[0], some[-1]))
    return bool(some) and 2 * count >= len(some)


def without_unit(cells: Sequence[str]) -> tuple[Sequence[str], str]:
    """The cells without the first one's unit. One with another unit keeps it, and is refused."""
    unit = split_unit(next(cell for cell in cells if cell not in MISSING))[1]
    if not unit:
        return cells, ""
    parts = [split_unit(cell) for cell in cells]
    if any(not found and could_be_number(numeral) for numeral, found in parts):
        return cells, ""
    kept = zip(cells, parts, strict=True)
    return [numeral if found == unit else cell for cell, (numeral, found) in kept], unit


def _numerals(cell: str) -> Sequence[str]:
    found = None if could_be_number(cell) else bounds_of(cell)
    return (found.lower, found.upper) if found else (cell,)


def proved_mark(cells: Sequence[str]) -> DecimalMark | None:
    """The decimal mark of the first cell that can be read only one way: 1,5 but not 1,500."""
    for cell in cells:
        if "." in cell or "," in cell:
            for numeral in _numerals(cell):
                marks = [mark for mark in DECIMAL_MARKS if is_number(numeral, mark)]
                if len(marks) == 1:
                    return marks[0]
    return None


def unproved_mark(cells: Sequence[str], grid: Grid, where: Callable[[int], str]) -> DecimalMark:
    """A point, unless the column has numbers such as 1,200 that could well mean either."""
    joined = "".join(cells)
    if "," not in joined and "." not in joined:
        return "."
    # 1.234 is a decimal unless the file is continental in style, or it stands beside a 980.
    points_in_doubt = grid.separator == ";" or any(map(_THREE_DIGITS.fullmatch, cells))
    for index, cell in enumerate(cells):
        if "," not in cell and not (points_in_doubt and "." in cell):
            continue
        for numeral in _numerals(cell):
            point, comma = (parse_number(numeral, mark) for mark in DECIMAL_MARKS)
            if point is None or comma is None or point == comma:
                continue
            readings: list[tuple[str, Options]] = [
                (f"Decimal points: {numeral} is {point:.15g}", {"decimal": "."}),
                (f"Decimal commas: {numeral} is {comma:.15g}", {"decimal": ","}),
            ]
            # Links hold an answer's index, and a list's questions all put decimal commas first.
            raise AmbiguousError(
                f"{where(index)}, {quoted(cell)}, is ambiguous: it is {point:.15g} if the decimal "
                f"mark is a point, and {comma:.15g} if it is a comma. Which is meant?",
                dict(reversed(readings) if grid.unit == "Entry" else readings),
            )
    return "."


def _as_text(cells: Sequence[str]) -> NDArray[np.object_]:
    if not MISSING.isdisjoint(cells):
        return np.array([None if cell in MISSING else cell for cell in cells], dtype=object)
    return np.fromiter(cells, dtype=object, count=len(cells))


def _fault(cell: str, where: str) -> str:
    if cell.endswith(UNSAVED):
        return (
            f"{where}, {quoted(cell.removesuffix(UNSAVED))}, is a formula with no saved value. "
            "Open the workbook in a spreadsheet and save it again."
        )
    if _DURATION.fullmatch(cell):
        return f"{where}, {quoted(cell)}, is a time. Write it as one number, of seconds say."
    return f"{where}, {quoted(cell)}, {why_not_a_number(cell)}"


def text_column(
    name: str, position: int, cells: Sequence[str], where: Callable[[int], str]
) -> Column:
    words = (
        at for at, cell in enumerate(cells) if cell not in MISSING and not could_be_number(cell)
    )
    first = next(words, None)
    problem = (
        f"The column {quoted(name)} is empty."
        if first is None
        else _fault(cells[first], where(first))
    )
    measured = any(is_quantity(cell) or has_digit(cell[0]) for cell in _some(cells))
    values = np.full(len(cells), np.nan)
    return Column(name, position, values, _as_text(cells), False, problem, is_unreadable=measured)


def _batch(cells: Sequence[str], mark: DecimalMark) -> Array:
    # The usual cells, of digits and a decimal mark alone, go at several times the speed.
    if not _BEYOND_PLAIN_DIGITS[mark].search("".join(cells)) and max(map(len, cells)) < 300:
        plain = cells if mark == "." else [cell.replace(",", ".") for cell in cells]
        try:
            return np.fromiter(map(float, plain), dtype=float, count=len(cells))
        except ValueError:
            pass
    return np.array([parse_number(cell, mark) for cell in cells], dtype=float)


def _ends(found: Bounds, mark: DecimalMark) -> tuple[float, float] | None:
    lower = parse_number(found.lower, mark) if found.lower else -math.inf
    upper = parse_number(found.upper, mark) if found.upper else math.inf
    return None if lower is None or upper is None or lower >= upper else (lower, upper)


def _add_open_classes(ranges: Ranges, cells: Sequence[str], mark: DecimalMark) -> bool:
    """Read `under 10` and `4 or more` as whatever lies beyond the classes next to them."""
    read = np.flatnonzero(~np.isnan(ranges.lower))
    rising = ranges.lower[read[0]] <= ranges.lower[read[-1]]
    steps = np.abs(np.diff(np.unique([ranges.lower[read], ranges.upper[read]])))
    reach = 1.001 * steps[np.isfinite(steps)].max(initial=1)
    added = False
    for at, inner, upwards in (
        (read[0] - 1, read[0], not rising),
        (read[-1] + 1, read[-1], rising),
    ):
        end = parse_number(open_end(cells[at]) or "", mark) if 0 <= at < len(cells) else None
        if end is not None:
            gap = end - ranges.upper[inner] if upwards else ranges.lower[inner] - end
            # "5 or more" includes 5 even after 3. Whether "over 5" does, only its place can say.
            if 0 <= gap <= (math.inf if cells[at][0].isdigit() else reach):
                ranges.lower[at], ranges.upper[at] = (end, np.inf) if upwards else (-np.inf, end)
                added = True
    return added


def _ranges(
    values: Array, cells: Sequence[str], others: list[int], mark: DecimalMark, in_table: bool
) -> Ranges | None:
    """The ranges among `others`, the cells that are not numbers."""
    ranges = Ranges.exact(values)
    worded = []
    for at in others:
        if (found := bounds_of(cells[at])) and (ends := _ends(found, mark)):
            ranges.lower[at], ranges.upper[at] = ends
            ranges.includes_lower[at], ranges.includes_upper[at] = found[2:4]
            worded += [at] if found.in_words else []
    for at in reversed(worded):  # "150-" runs up to where the next class starts
        if np.isinf(ranges.upper[at]) and (ranges.lower[at + 1 : at + 2] > ranges.lower[at]).any():
            ranges.upper[at], ranges.includes_upper[at] = ranges.lower[at + 1], 0
    if in_table and (ranges.in_order or np.count_nonzero(~np.isnan(ranges.lower)) == 1):
        ranges = ranges._replace(in_words=_add_open_classes(ranges, cells, mark) or bool(worded))
    else:
        ranges.lower[worded] = ranges.upper[worded] = np.nan
    return ranges if ranges.inexact.any() else None


def number_column(
    name: str,
    position: int,
    cells: Sequence[str],
    mark: DecimalMark,
    where: Callable[[int], str],
    in_table: bool,
) -> Column:
    """`in_table` says that there are other columns, one of which could count classes."""
    starts = range(0, len(cells), _CELLS_A_BATCH)
    values = np.concatenate([_batch(cells[at : at + _CELLS_A_BATCH], mark) for at in starts])
    others = np.flatnonzero(np.isnan(values)).tolist()
    bad = [at for at in others if cells[at] not in MISSING]
    if not bad:
        return Column(
            name, position, values, mark=mark, first_gap=cells[others[0]] if others else ""
        )
    has_numbers = not np.isnan(values).all()
    if ranges := _ranges(values, cells, bad, mark, in_table):
        values = np.where(np.isfinite(ranges.lower), ranges.lower, ranges.upper)
        bad = [at for at in bad if math.isnan(values[at])]
    problem = None
    if bad:
        problem = _fault(cells[bad[0]], where(bad[0]))
        if len(bad) > 1:
            problem += f" {len(bad):,} cells of this column cannot be read."
    # Scores such as 2-1 and 1-3 are no column of numbers, though some could be ranges.
    is_numeric = has_numbers or not bad or not any(map(bounds_of, _some(cells)))
    text = _as_text(cells)
    return Column(name, position, values, text, is_numeric, problem, ranges, "", mark, bool(bad))
