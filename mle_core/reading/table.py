"""Pasted text or a file, read into columns, with an account of every row left out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Unpack

import numpy as np
from bs4 import UnicodeDammit
from numpy.typing import NDArray

from mle_core.errors import DataError
from mle_core.reading import columns as parse
from mle_core.reading.cells import MISSING
from mle_core.reading.columns import Column
from mle_core.reading.delimited import split_text
from mle_core.reading.grid import Grid
from mle_core.reading.layout import Layout, find_layout
from mle_core.reading.limits import check_size, check_value_count
from mle_core.reading.notation import DECIMAL_MARKS, DecimalMark, quoted
from mle_core.reading.options import AmbiguousError, Options
from mle_core.reading.totals import ends_with_totals
from mle_core.reading.workbook import is_workbook, split_workbook

if TYPE_CHECKING:
    import pandas as pd

_MOST_CONTENTS_KEPT = 200


class LeftOut(NamedTuple):
    """The rows left out for one reason: where they are, and what the first of them hold."""

    reason: str
    places: NDArray[np.int64]
    contents: Sequence[str] = ()


@dataclass(frozen=True, eq=False)
class Reading:
    columns: dict[str, Column]
    places: NDArray[np.int64]
    """Where each row stands in the source, from 1."""
    unit: str
    """What a place is called: Line, Row or Entry."""
    has_header: bool
    left_out: tuple[LeftOut, ...]
    notes: tuple[str, ...]

    @property
    def numeric_names(self) -> list[str]:
        return [name for name, column in self.columns.items() if column.is_numeric]

    def frame(self) -> "pd.DataFrame":
        import pandas as pd  # slow to load, and the lessons' text boxes do without it

        return pd.DataFrame(
            {
                name: column.values if column.text is None else column.text
                for name, column in self.columns.items()
            }
        )


def _decode(data: bytes) -> str:
    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


def _names(header: Sequence[str], count: int) -> list[str]:
    names: list[str] = []
    for position, cell in enumerate([*header, *[""] * count][:count], start=1):
        name = " ".join(cell.split()) or ("value" if count == 1 else f"column {position}")
        while name in names:
            name += f" ({position})"
        names.append(name)
    return names


def _read_columns(
    grid: Grid, layout: Layout, decimal: DecimalMark | None
) -> tuple[dict[str, Column], list[str]]:
    cells = grid.columns(layout.body)
    names = _names(layout.header, len(cells))
    table = {name: column for name, column in zip(names, cells, strict=True) if any(column)}

    def locator(name: str) -> Callable[[int], str]:
        within = f" of {quoted(name)}" if len(table) > 1 else ""
        return lambda row: grid.where(layout.body[row]) + within

    numeric = {
        name: parse.without_unit(column)
        for name, column in table.items()
        if parse.mostly_numbers(column)
    }
    check_value_count(
        sum(len(table[name]) - sum(map(MISSING.__contains__, table[name])) for name in numeric)
    )
    proved = {name: parse.proved_mark(column) for name, (column, _) in numeric.items()}
    marks = set(proved.values()) - {None}
    shared = decimal or grid.decimal or (marks.pop() if len(marks) == 1 else None)

    columns, notes = {}, []
    for name, original in table.items():
        if name not in numeric:
            columns[name] = parse.text_column(name, original, locator(name))
            continue
        column, unit = numeric[name]
        mark = proved[name] or shared or parse.unproved_mark(column, grid.separator, locator(name))
        columns[name] = parse.number_column(name, column, mark, unit, locator(name))
        if "," in "".join(column):
            role = "the decimal mark" if mark == "," else "a thousands separator"
            notes.append(f"In {quoted(name)} a comma is read as {role}.")
        if unit:
            notes.append(f"The numbers in {quoted(name)} are read without their {quoted(unit)}.")
    return columns, notes


def _left_out(grid: Grid, layout: Layout) -> tuple[LeftOut, ...]:
    by_reason: dict[str, list[int]] = {}
    for index in sorted(layout.left_out):
        by_reason.setdefault(layout.left_out[index], []).append(index)
    places = np.array(grid.places)
    groups = [
        LeftOut(
            reason,
            places[indices],
            [(grid.separator or " | ").join(grid.rows[at]) for at in indices[:_MOST_CONTENTS_KEPT]],
        )
        for reason, indices in by_reason.items()
    ]
    if titles := grid.headings[:-1]:
        groups.append(LeftOut("a title above the list", np.zeros(len(titles), dtype=int), titles))
    is_blank = np.ones(max([places[-1], *grid.continued[-1:]]) + 1, dtype=bool)
    is_blank[[0, *grid.continued]] = is_blank[places] = False
    if is_blank.any():
        groups.append(LeftOut("blank", np.flatnonzero(is_blank)))
    return tuple(groups)


def _interpret(grid: Grid, options: Options, source: str) -> Reading:
    layout = find_layout(grid, options)
    if not layout.body:
        start = f" It begins {quoted(' '.join(grid.rows[0]).strip())}." if grid.rows else ""
        raise DataError(f"There are no numbers in {source}.{start}")
    columns, notes = _read_columns(grid, layout, options.get("decimal"))
    if grid.unit != "Entry" and ends_with_totals(grid, layout, list(columns.values()), options):
        layout.left_out[layout.body.pop()] = "the total of the rows above"
        columns, notes = _read_columns(grid, layout, options.get("decimal"))
    if not any(column.is_numeric for column in columns.values()):
        raise DataError(next(iter(columns.values())).problem)
    return Reading(
        columns,
        np.array(grid.places)[layout.body],
        grid.unit,
        bool(layout.header),
        _left_out(grid, layout),
        (*grid.notes, *notes),
    )


def read_data(data: bytes | str, name: str | None = None, **options: Unpack[Options]) -> Reading:
    """Like `read_table`, but says what was left out, and lets an unused column hold bad cells."""
    source = quoted(name) if name else "the text" if isinstance(data, str) else "the file"
    if options.get("decimal") not in (None, *DECIMAL_MARKS):
        raise DataError(f"The decimal mark must be “.” or “,”, not “{options['decimal']}”.")
    check_size(len(data), source[0].upper() + source[1:])
    if is_workbook(data):
        return _interpret(split_workbook(data, options.get("sheet")), options, source)
    text = data if isinstance(data, str) else _decode(data)
    if "\0" in text:
        raise DataError(
            f"There are NUL bytes in {source}, so it is neither plain text nor an XLSX workbook. "
            "Save it as CSV (UTF-8) or XLSX, with no password."
        )
    return _interpret(split_text(text, options), options, source)


def read_table(
    data: bytes | str, name: str | None = None, **options: Unpack[Options]
) -> "pd.DataFrame":
    """Pasted text, or the bytes of a CSV, TSV, TXT or XLSX file, as a table.

    Titles, units, totals and blank rows are left out, and a missing cell is NaN. A cell that
    should be a number and is not raises DataError. So does a doubt, such as whether `1,5` is
    one number or two; `decimal=` or another of the `Options` settles it.

    >>> read_table("x;y\\n1,5;2\\n3,5;4\\nTotal;6")["x"].tolist()
    [1.5, 3.5]
    """
    try:
        reading = read_data(data, name, **options)
    except AmbiguousError as doubt:
        ways = "; ".join(
            ", ".join(f"{key}={value!r}" for key, value in chosen.items()) + f" for “{words}”"
            for words, chosen in doubt.readings.items()
        )
        raise AmbiguousError(f"{doubt} Pass {ways}.", doubt.readings) from None
    for column in reading.columns.values():
        if column.is_numeric and column.problem:
            raise DataError(column.problem)
        if column.plus_marks is not None:
            raise DataError(
                f"{reading.unit} {reading.places[column.plus_marks.argmax()]} has a value marked "
                "with +. Give censoring a column of its own, or use read_lifetimes."
            )
    return reading.frame()
