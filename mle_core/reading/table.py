"""Pasted text or a file, read into columns, with an account of every row left out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Unpack

import numpy as np
from bs4 import UnicodeDammit
from numpy.typing import NDArray

from mle_core.errors import DataError
from mle_core.reading import columns as parse
from mle_core.reading.arrangement import cut_off_summary, upright
from mle_core.reading.columns import Column
from mle_core.reading.delimited import split_text
from mle_core.reading.folded import unfolded
from mle_core.reading.grid import OPENING_ROWS, Grid, cell_at, plural
from mle_core.reading.layout import Layout, Reason, check_widths, find_layout
from mle_core.reading.limits import check_size, check_value_count
from mle_core.reading.missing_codes import blank_codes
from mle_core.reading.notation import DECIMAL_MARKS, DecimalMark, quoted
from mle_core.reading.options import AmbiguousError, Options
from mle_core.reading.summaries import rows_that_are_not_data
from mle_core.reading.workbook import is_workbook, refuse_other_workbooks, split_workbook

_MOST_CONTENTS_KEPT = 600


class LeftOut(NamedTuple):
    """The rows left out for one reason: where they are, and what the first of them hold."""

    reason: str
    places: NDArray[np.int64]
    """0 for what has no place among the rows, such as the title of a list."""
    contents: Sequence[str] = ()

    def described(self, unit: str, most_runs: int) -> str:
        """Such as "Lines 2, 5–9: blank"."""
        places = self.places
        if not places.any():
            return self.reason
        breaks = np.flatnonzero(np.diff(places) != 1)
        firsts, lasts = np.append(0, breaks + 1)[:most_runs], np.append(breaks, -1)[:most_runs]
        runs = (dict.fromkeys((places[a], places[b])) for a, b in zip(firsts, lasts, strict=True))
        listed = ", ".join("–".join(map(str, run)) for run in runs)
        more = "" if len(breaks) < most_runs else f" … ({len(places):,} in all)"
        return f"{unit if len(places) == 1 else plural(unit)} {listed}{more}: {self.reason}"


@dataclass(frozen=True, eq=False)
class Reading:
    columns: dict[str, Column]
    places: NDArray[np.int64]
    """Where each row stands in the source, from 1."""
    unit: str
    """What a place is called: Line, Row, Entry or Column."""
    has_header: bool
    left_out: tuple[LeftOut, ...]
    notes: tuple[str, ...]

    @property
    def numeric_names(self) -> list[str]:
        return [name for name, column in self.columns.items() if column.is_numeric]

    def require(self, *names: str) -> None:
        for name in names:
            if name not in self.columns:
                raise DataError(f"There is no column {quoted(name)}.")

    def where(self, row: int) -> str:
        return f"{self.unit} {self.places[row]:,}"


def _names(header: Sequence[str], count: int) -> list[str]:
    names: list[str] = []
    for position, cell in enumerate([*header, *[""] * count][:count], start=1):
        name = " ".join(cell.split()) or ("value" if count == 1 else f"column {position}")
        while name in names:
            name += f" ({position})"
        names.append(name)
    return names


def _counts_the_lines(column: Column, places: list[int]) -> bool:
    ahead = {
        value - place
        for value, place in zip(column.values[: len(places)].tolist(), places, strict=True)
    }
    return len(ahead) == 1 and (first := ahead.pop()) % 1 == 0 and (len(places) > 2 or first <= 0)


def _read_columns(
    grid: Grid, layout: Layout, decimal: DecimalMark | None
) -> tuple[list[Column], list[str]]:
    cells = grid.columns(layout.body)
    names = _names(layout.header, len(cells))
    table = {at: column for at, column in enumerate(cells) if any(column)}

    def locator(at: int) -> Callable[[int], str]:
        named = len(table) > 1 or (layout.header and at not in numeric)
        within = f" of {quoted(names[at])}" if named else ""
        return lambda row: grid.where(layout.body[row]) + within

    numeric = {
        at: parse.without_unit(column)
        for at, column in table.items()
        if parse.mostly_numbers(column)
    }
    check_value_count(len(layout.body))
    proved = {at: parse.proved_mark(column) for at, (column, _) in numeric.items()}
    marks = set(proved.values()) - {None}
    shared = decimal or (marks.pop() if len(marks) == 1 else None)

    columns, notes = [], []
    for at, original in table.items():
        name, where, is_named = names[at], locator(at), bool(cell_at(layout.header, at))
        if at not in numeric:
            read = parse.text_column(name, at, original, where)
            columns.append(replace(read, is_named=is_named, written=original))
            continue
        column, unit = numeric[at]
        mark = proved[at] or shared or parse.unproved_mark(column, grid, where)
        read = parse.number_column(name, at, column, mark, where, in_table=len(table) > 1)
        counts = _counts_the_lines(
            read, [grid.places[index] for index in layout.body[:OPENING_ROWS]]
        )
        read = replace(read, unit=unit, is_named=is_named, counts_the_lines=counts)
        columns.append(read if read.text is None else replace(read, written=original))
        if read.is_plain and "," in "".join(column):
            role = "the decimal mark" if mark == "," else "a thousands separator"
            notes.append(f"In {quoted(name)} a comma is read as {role}.")
        if unit and not read.problem:
            notes.append(f"The numbers in {quoted(name)} are read without their {quoted(unit)}.")
    return columns, notes


def _left_out(grid: Grid, layout: Layout, places: NDArray[np.int64]) -> tuple[LeftOut, ...]:
    by_reason: dict[str, list[int]] = {}
    for index in sorted(layout.left_out):
        by_reason.setdefault(layout.left_out[index], []).append(index)
    groups = [
        LeftOut(reason, places[indices], list(map(grid.written, indices[:_MOST_CONTENTS_KEPT])))
        for reason, indices in by_reason.items()
    ]
    for reason, lines in ((Reason.ASIDE, grid.outside), (Reason.BESIDE, grid.beside)):
        if lines:
            groups.append(LeftOut(reason, np.zeros(len(lines), dtype=int), lines))
    if grid.unit != "Column" and places[-1] > len(places):
        is_blank = np.ones(max([places[-1], *grid.continued[-1:]]) + 1, dtype=bool)
        is_blank[[0, *grid.continued]] = is_blank[places] = False
        if is_blank.any():
            groups.append(LeftOut(Reason.BLANK, np.flatnonzero(is_blank)))
    return tuple(groups)


def _hidden_rows(grid: Grid, layout: Layout, options: Options) -> dict[int, Reason]:
    rows = [index for index in layout.body if grid.places[index] in grid.hidden]
    if rows and "hidden" not in options:
        is_are, it = ("is", "it") if len(rows) == 1 else ("are", "them")
        raise AmbiguousError(
            f"{grid.shown(rows)} {is_are} hidden in the workbook, by hand or by a filter. "
            f"Should the fit use {it}?",
            {"No: only the rows shown": {"hidden": False}, "Yes: every row": {"hidden": True}},
        )
    return {} if options.get("hidden") else dict.fromkeys(rows, Reason.HIDDEN)


def _overrule(grid: Grid, layout: Layout, options: Options) -> bool:
    """Put in and leave out the rows that the options name, and say whether there were any."""
    keep, drop = set(options.get("keep", ())), set(options.get("drop", ()))
    if not keep and not drop:
        return False
    kept = [index for index in layout.left_out if grid.places[index] in keep]
    for index in kept:
        del layout.left_out[index]
    layout.body = sorted(layout.body + kept)
    layout.leave_out({index: Reason.CHOSEN for index in layout.body if grid.places[index] in drop})
    return True


def _interpret(grid: Grid, options: Options, source: str) -> Reading:
    grid = upright(grid, options)
    cut_off_summary(grid)
    layout = find_layout(grid, options)
    if not layout.body:
        start = f" It begins {quoted(grid.written(0))}." if grid.rows else ""
        raise DataError(f"There are no numbers in {source}.{start}")

    def read() -> tuple[list[Column], list[str]]:
        if not layout.body:
            raise DataError("Every row is left out, so there is nothing to fit.")
        return _read_columns(grid, layout, options.get("decimal"))

    if grid.hidden:
        layout.leave_out(_hidden_rows(grid, layout, options))
    grid, layout = unfolded(grid, layout, options) or (grid, layout)
    columns, notes = read()
    if others := rows_that_are_not_data(grid, layout, columns, options):
        layout.leave_out(others)
        columns, notes = read()
    blanked = blank_codes(grid, layout, columns, options)
    # The options have the last word, so that they never change which questions come before.
    if _overrule(grid, layout, options) or blanked:
        columns, notes = read()
    check_widths(grid, layout)
    if not any(column.is_numeric for column in columns):
        raise DataError(max(columns, key=lambda column: column.is_unreadable).problem)
    places = np.array(grid.places)
    whole = len(layout.body) == len(places)
    return Reading(
        {column.name: column for column in columns},
        places if whole else places[layout.body],
        grid.unit,
        bool(layout.header),
        _left_out(grid, layout, places),
        (*grid.notes, *notes),
    )


def read_data(data: bytes | str, name: str | None = None, **options: Unpack[Options]) -> Reading:
    """Like `read_table`, but says what was left out, and lets an unused column hold bad cells."""
    source = quoted(name) if name else "the text" if isinstance(data, str) else "the file"
    if options.get("decimal") not in (None, *DECIMAL_MARKS):
        raise DataError(f"The decimal mark must be “.” or “,”, not “{options['decimal']}”.")
    check_size(len(data), source[0].upper() + source[1:])
    refuse_other_workbooks(data)
    if is_workbook(data):
        return _interpret(split_workbook(data, options.get("sheet")), options, source)
    if isinstance(data, bytes):
        data = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    if "\0" in data:
        raise DataError(
            f"There are NUL bytes in {source}, so it is neither plain text nor an XLSX workbook. "
            "Save it as CSV (UTF-8) or XLSX."
        )
    return _interpret(split_text(data, options), options, source)
