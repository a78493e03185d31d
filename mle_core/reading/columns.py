"""A column of cells to numbers, with the decimal mark that its cells prove."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import filterfalse

import numpy as np
from numpy.typing import NDArray

from mle_core.reading.cells import MISSING, is_quantity, split_unit
from mle_core.reading.notation import (
    DECIMAL_MARKS,
    DecimalMark,
    could_be_number,
    is_number,
    parse_number,
    quoted,
    why_not_a_number,
)
from mle_core.reading.options import AmbiguousError

_CELLS_TO_JUDGE_BY = 200
_THREE_DIGITS = re.compile(r"[1-9]\d\d")
_BEYOND_PLAIN_DIGITS = re.compile(r"[^-+.\d]", re.ASCII)


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    values: NDArray[np.float64]
    """NaN where a cell is missing or is not a number."""
    text: NDArray[np.object_] | None = None
    """The cells, with None for a missing one, if they are not all numbers."""
    is_numeric: bool = True
    problem: str | None = None
    """Why the column cannot be used as numbers."""
    plus_marks: NDArray[np.bool_] | None = None
    """Which values were written like `6+`, the usual sign of a censored lifetime."""
    unit: str = ""
    """What every number was written with, such as `$` or `kg`."""


def mostly_numbers(cells: Sequence[str]) -> bool:
    present = list(filterfalse(MISSING.__contains__, cells))
    some = present[:: len(present) // _CELLS_TO_JUDGE_BY + 1]
    return bool(some) and 2 * sum(map(is_quantity, some)) >= len(some)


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


def proved_mark(cells: Sequence[str]) -> DecimalMark | None:
    """The decimal mark of the first cell that can be read only one way: 1,5 but not 1,500."""
    for cell in cells:
        if "." in cell or "," in cell:
            marks = [mark for mark in DECIMAL_MARKS if is_number(cell.removesuffix("+"), mark)]
            if len(marks) == 1:
                return marks[0]
    return None


def unproved_mark(cells: Sequence[str], separator: str, where: Callable[[int], str]) -> DecimalMark:
    """A point, unless the column has numbers such as 1,200 that could well mean either."""
    # 1.234 is a decimal unless the file is continental in style, or it stands beside a 980.
    points_in_doubt = separator == ";" or any(map(_THREE_DIGITS.fullmatch, cells))
    for index, cell in enumerate(cells):
        numeral = cell.removesuffix("+")
        doubtful = "," in numeral or (points_in_doubt and "." in numeral)
        if doubtful and all(is_number(numeral, mark) for mark in DECIMAL_MARKS):
            point, comma = (f"{parse_number(numeral, mark):g}" for mark in DECIMAL_MARKS)
            raise AmbiguousError(
                f"{where(index)}, {quoted(cell)}, is ambiguous: it is {point} if the decimal mark "
                f"is a point, and {comma} if it is a comma. Say which is meant.",
                {
                    f"Decimal points: {numeral} is {point}": {"decimal": "."},
                    f"Decimal commas: {numeral} is {comma}": {"decimal": ","},
                },
            )
    return "."


def _as_text(cells: Sequence[str]) -> NDArray[np.object_]:
    return np.array([None if cell in MISSING else cell for cell in cells], dtype=object)


def text_column(name: str, cells: Sequence[str], where: Callable[[int], str]) -> Column:
    words = (at for at, cell in enumerate(cells) if cell not in MISSING and not is_quantity(cell))
    first = next(words, None)
    problem = (
        f"The column {quoted(name)} is empty."
        if first is None
        else f"{where(first)}, {quoted(cells[first])}, {why_not_a_number(cells[first])}"
    )
    return Column(name, np.full(len(cells), np.nan), _as_text(cells), False, problem)


def _plain_values(cells: Sequence[str], mark: DecimalMark) -> NDArray[np.float64] | None:
    """The usual column, digits and points alone, at several times the speed."""
    if mark != "." or _BEYOND_PLAIN_DIGITS.search("".join(cells)) or max(map(len, cells)) > 300:
        return None
    try:
        return np.fromiter(map(float, cells), dtype=float, count=len(cells))
    except ValueError:
        return None


def number_column(
    name: str, cells: Sequence[str], mark: DecimalMark, unit: str, where: Callable[[int], str]
) -> Column:
    if (values := _plain_values(cells, mark)) is not None:
        return Column(name, values, unit=unit)
    values = np.array([parse_number(cell.removesuffix("+"), mark) for cell in cells], dtype=float)
    bad = [at for at in np.flatnonzero(np.isnan(values)).tolist() if cells[at] not in MISSING]
    if bad:
        cell = cells[bad[0]]
        problem = f"{where(bad[0])}, {quoted(cell)}, {why_not_a_number(cell)}"
        if len(bad) > 1:
            problem += f" {len(bad):,} cells of this column cannot be read."
        return Column(name, values, _as_text(cells), problem=problem)
    marked = np.array([cell.endswith("+") for cell in cells])
    return Column(name, values, plus_marks=marked if marked.any() else None, unit=unit)
