"""The parts of a table: its heading, its body and the rows that are plainly neither."""

from dataclasses import dataclass, field
from enum import StrEnum
from statistics import mode

from mle_core.errors import DataError
from mle_core.reading.cells import (
    has_digit,
    is_comment,
    is_label,
    is_numeric,
    is_rule,
)
from mle_core.reading.grid import OPENING_ROWS, Grid, Row
from mle_core.reading.heading import heading_or_data, settle_heading
from mle_core.reading.notation import quoted
from mle_core.reading.options import Options
from mle_core.reading.preamble import first_data_row


class Reason(StrEnum):
    """Why a row is not data."""

    TITLE = "a title or note above the table"
    ASIDE = "a title or note"
    UNITS = "units or a note"
    RULE = "a ruled line"
    COMMENT = "a comment"
    HEADING = "the column names again"
    SUMMARY = "a total or summary"
    BESIDE = "a summary beside the table"
    SUBHEADING = "a subheading or note"
    NOTE = "a note below the table"
    HIDDEN = "hidden in the workbook"
    ANSWERED = "not data, as you answered"
    CHOSEN = "your choice"
    BLANK = "blank"


@dataclass
class Layout:
    """Rows are named by their index in the grid."""

    header: Row = ()
    body: list[int] = field(default_factory=list)
    left_out: dict[int, Reason] = field(default_factory=dict)

    def leave_out(self, rows: dict[int, Reason]) -> None:
        if rows:
            self.left_out |= rows
            self.body = [index for index in self.body if index not in rows]


def _why_not_data(row: Row, header: Row) -> Reason | None:
    if row == header:
        return Reason.HEADING
    if is_comment(row[0]):
        return Reason.COMMENT
    return Reason.RULE if is_rule(row) else None


def _unreadable_table(grid: Grid) -> Layout:
    """With no column of numbers, the first row is taken to name whatever lies under it."""
    rows = grid.rows[:OPENING_ROWS]
    if len(rows) < 2 or not any(has_digit(cell) for row in rows[1:] for cell in row):
        return Layout()
    named = not any(has_digit(cell[:1]) for cell in rows[0])
    return Layout(rows[0] if named else (), list(range(named, len(grid.rows))))


def _opens_with_a_word(rows: list[Row]) -> bool:
    word = rows[0][0]
    return is_label(word) and not has_digit(word) and all(is_numeric(row[0]) for row in rows[1:4])


def find_layout(grid: Grid, options: Options) -> Layout:
    rows = grid.rows
    if grid.unit == "Entry" and not grid.names and len(rows) > 3 and _opens_with_a_word(rows):
        if "header" not in options:
            raise heading_or_data(grid, 0)
        if options["header"]:
            return Layout(rows[0], list(range(1, len(rows))))
    if grid.unit in ("Entry", "Column"):
        return Layout(grid.names, list(range(len(rows))))
    start, numeric = first_data_row(grid, options)
    if start == len(rows):
        return _unreadable_table(grid)
    header, names, start = settle_heading(grid, start, numeric, options)
    layout = Layout(grid.names or names, list(range(start, len(rows))))
    for index in range(start):
        if index > header >= 0:
            layout.left_out[index] = Reason.RULE if is_rule(rows[index]) else Reason.UNITS
        elif index != header or grid.names:
            layout.left_out[index] = Reason.TITLE
    # Only a row that opens with one of these can be a comment, a rule or the heading again.
    openings = {"", *"#%/-=:+_", names[0][:1] if names and header < start else ""}
    suspects = [
        index
        for index in layout.body
        if (cell := rows[index][0])[:1] in openings and not (cell[:1] == "-" and cell[-1].isdigit())
    ]
    again = names if any(map(is_label, names)) else ()
    layout.leave_out({at: why for at in suspects if (why := _why_not_data(rows[at], again))})
    return layout


def check_widths(grid: Grid, layout: Layout) -> None:
    """A stray comma or a gap between spaces would slide numbers into the wrong column."""
    if grid.separator not in (",", " ") or grid.unit != "Line":
        return
    if len(set(map(len, grid.rows[layout.body[0] :])) | {len(layout.header)} - {0}) == 1:
        return
    widths = list(map(len, map(grid.rows.__getitem__, layout.body)))
    if layout.header and not grid.names:
        width = len(layout.header)
    else:
        padded = any(grid.places[index] in grid.padded for index in layout.body[:OPENING_ROWS])
        width = max(widths[:OPENING_ROWS]) if padded else mode(widths[:OPENING_ROWS])
    for index, count in zip(layout.body, widths, strict=True):
        if count > width or (count < width and grid.separator == " "):
            advice = (
                "If a number has a comma in it, put it in quotes or use semicolons between columns."
                if grid.separator == ","
                else "Write NA for a missing value, or use commas between columns."
            )
            raise DataError(
                f"{grid.where(index)}, {quoted(grid.written(index))}, has {count} "
                f"{'cell' if count == 1 else 'cells'} where the table has {width}. {advice}"
            )
