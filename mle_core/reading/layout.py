"""Where the data begin: what stands above them, and which row names the columns."""

import re
from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import pairwise

import numpy as np

from mle_core.errors import DataError
from mle_core.reading.bounds import open_end
from mle_core.reading.cells import (
    LABELLED,
    MISSING,
    has_digit,
    is_label,
    is_numeric,
    is_quantity,
    is_serial,
    pattern,
)
from mle_core.reading.grid import OPENING_ROWS, Grid, Row, cell_at, filled
from mle_core.reading.notation import either_way, quoted
from mle_core.reading.options import AmbiguousError, Options

_UNIT = re.compile(
    r"[(\[].*[)\]]|units?|in \S+|[%$£€¥]|°\s?[CF]?|(?:[kcmµn]?[mgslL]|k?Hz|k?Pa|[kM]?[NJWV]|K|h"
    r"|hrs?|mins?|secs?|d|yrs?|lbs?|oz|in|ft|mph|ppm|mol|USD|EUR|GBP"
    r"|(?:second|minute|hour|day|week|month|year)s)[²³]?(?:/\w+)?"
)
_YEAR = re.compile(r"(?:18|19|20)\d\d")
_NO_NAME = re.compile(r"[<>≤≥].*|[-+−]?[\d.,]+\s?[-–/×x*^:±].*\d|N\.?D\.?|n\.?d\.?|BDL")
_GARBLED_SIGN = re.compile(r"(?=.?.?[^\0-~])\D{1,3}\d[\d.,]*")
_RULE = re.compile(r"[-=:+_ ]{3,}")
_COMMENT = re.compile(r"(?:#+|%|//)(?: |$)|#[a-z]")


class Reason(StrEnum):
    """Why a row is not data."""

    TITLE = "a title or note above the table"
    UNITS = "units or a note"
    RULE = "a ruled line"
    COMMENT = "a comment"
    HEADING = "the column names again"
    SUMMARY = "a total or summary"
    BESIDE = "a summary beside the table"
    SUBHEADING = "a subheading or note"
    NOTE = "a note below the table"
    HIDDEN = "hidden in the workbook"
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


def is_comment(line: str) -> bool:
    return _COMMENT.match(line) is not None


def _is_rule(row: Row) -> bool:
    return all(map(_RULE.fullmatch, filled(row)))


def _numbers_at(row: Row) -> list[int]:
    return [] if is_comment(row[0]) else [at for at, cell in enumerate(row) if is_numeric(cell)]


def _numeric_columns(rows: list[Row]) -> list[int]:
    """The columns in which numbers outnumber labels, over the first rows with any number."""
    balance: Counter[int] = Counter()
    seen = 0
    for row in rows:
        if numbers := _numbers_at(row):
            for at, cell in enumerate(row):
                balance[at] += 3 if at in numbers else -2 * (cell not in MISSING)
            if (seen := seen + 1) == OPENING_ROWS:
                break
    return sorted(at for at, lead in balance.items() if lead > 0)


def _names(row: Row, columns: list[int]) -> bool:
    """Whether `row` could be the heading of these columns."""
    return not _is_rule(row) and all(is_label(cell_at(row, at)) for at in columns)


def _after_settings(grid: Grid, start: int, options: Options) -> int:
    """Lines such as `Gain,10` may come before the heading. Then the data start below it."""
    rows = grid.rows[:OPENING_ROWS]
    has_heading = start > 0 and len(rows[start - 1]) == len(rows[start])
    settings: list[int] = []
    doubtful: tuple[list[int], int] | None = None
    for index in range(start, len(rows)):
        row = rows[index]
        if not (numbers := _numbers_at(row)):
            continue
        opens_with_number = not is_label(filled(row)[0])
        above = range(settings[-1] + 1, index) if settings else ()
        heading = next((at for at in reversed(above) if _names(rows[at], numbers)), None)
        if heading is not None and rows[heading] not in rows[:start]:
            shapes = {pattern(filled(rows[at])[0]) for at in (*settings, heading)}
            shape = pattern(filled(row)[0])
            set_apart = any(map(grid.follows_blank, above)) or len(row) != len(rows[settings[-1]])
            longer = len(grid.rows) - index > len(settings)
            if (
                (opens_with_number and (longer or not has_heading))
                or (is_serial(shape) and shape not in shapes)
                or (set_apart and longer and not has_heading)
            ):
                start, settings, doubtful, has_heading = index, [], None, True
            elif not has_heading or (longer and (set_apart or rows[heading][numbers[0]].istitle())):
                doubtful = [*settings, heading], index
        if opens_with_number:
            if settings and not has_heading and len(grid.rows) - index > 1:
                unlike = len(row) not in {len(rows[at]) for at in settings}
                if unlike or grid.follows_blank(index):
                    start, doubtful = index, None
                elif len(settings) > 1:
                    doubtful = settings, index
            break
        settings.append(index)
    if doubtful and "preamble" not in options:
        raise AmbiguousError(
            f"{grid.shown(doubtful[0])} could be settings and headings above the table, or "
            "part of it. Where do the data start?",
            {
                f"Below them, at {quoted(grid.written(doubtful[1]))}": {"preamble": True},
                f"At {quoted(grid.written(doubtful[0][0]))}": {"preamble": False, "header": False},
            },
        )
    return doubtful[1] if doubtful and options["preamble"] else start


def _is_spoilt(rows: list[Row], index: int, numeric: list[int]) -> bool:
    """Whether a row with no numbers, under a heading, holds unreadable values and not names."""
    row, above = rows[index], rows[index - 1]
    if len(above) < len(row) or len(above) <= numeric[0] or above[0].startswith("#"):
        return False
    near = rows[max(index - 1, 1) : index] + rows[index + 1 : index + OPENING_ROWS]
    # A repeated heading follows a break, or begins each page; a repeated ND need not.
    return all(
        (cell := cell_at(row, at)) in MISSING
        or cell.startswith("#")
        or (len(numeric) == 1 and _NO_NAME.fullmatch(cell))
        or (cell.split()[0].islower() and any(map(is_numeric, cell.split())))
        or (
            len(numeric) == 1
            and not has_digit("".join(above))
            and any(cell_at(other, at) == cell and len(row) == 1 for other in near[:2])
        )
        for at in numeric
    )


def _first_data_row(grid: Grid, options: Options) -> tuple[int, list[int]]:
    """Its index, and the columns that hold numbers."""
    rows = grid.rows
    numeric = _numeric_columns(rows)

    def has_number(row: Row) -> bool:
        return not set(numeric).isdisjoint(_numbers_at(row))

    if not numeric:
        return len(rows), []
    start = next(index for index, row in enumerate(rows) if has_number(row))
    if start < OPENING_ROWS and (later := _after_settings(grid, start, options)) > start:
        start, numeric = later, _numeric_columns(rows[later:]) or _numbers_at(rows[later])
    # The first values may be missing, or spoilt: "about 5" under a heading is no heading.
    while start > 0 and (
        not any(map(is_label, rows[start - 1]))
        or (
            start > 1 and not grid.follows_blank(start - 1) and _is_spoilt(rows, start - 1, numeric)
        )
    ):
        start -= 1
    if start > 0 and set(filled(rows[start])) == {"-"}:  # a row of units, and there are none
        start += 1
    return start, numeric


def _has_row_names(grid: Grid, start: int, numeric: list[int]) -> bool:
    """Whether the first column could be R's row names, which `write.table` gives no heading."""
    rows = grid.rows[start : start + 3]
    if grid.separator not in (" ", "\t") or len(rows) < 2:
        return False
    firsts = [row[0] for row in rows]
    if all(map(str.isdecimal, firsts)) and len("".join(firsts)) < 30:
        return all(int(b) - int(a) == 1 for a, b in pairwise(firsts))
    if grid.separator == " ":  # the extra cell may instead be part of "5 kg" or "1 200"
        joined = (is_quantity(" ".join(pair)) for pair in pairwise(rows[0]))
        if numeric[-1] < len(rows[0]) - 1 or any(joined):
            return False
    return 0 not in numeric and len(set(firsts)) == len(firsts)


def _as_header(grid: Grid, index: int, start: int, numeric: list[int]) -> Row:
    """The names that a row above the data would give the columns, if it could name them."""
    row, width = grid.rows[index], len(grid.rows[start])
    if _is_rule(row) or not any(map(is_label, row)) or row[0].startswith("sep="):
        return ()
    if (LABELLED.fullmatch(row[0]) and len(row) == 1) or set(_numbers_at(row)) & set(numeric):
        return ()
    short = len(row) == width - 1 and grid.places[index] not in grid.padded
    if short and not is_comment(row[0]) and _has_row_names(grid, start, numeric):
        return ("", *row)
    if grid.separator == " " and len(row) != width:
        if row[0] == "#" and len(row) == width + 1:
            return row[1:]
        # Under too few names, "Ann 1 200" is refused for its width. Under a title it is a row.
        return row if short and 0 not in numeric and not is_comment(row[0]) else ()
    return row if len(filled(row)) > 1 or len(row) > numeric[-1] else ()


def _find_header(grid: Grid, start: int, numeric: list[int]) -> tuple[int, Row]:
    above = range(max(0, start - OPENING_ROWS), start)
    found = {at: names for at in above if (names := _as_header(grid, at, start, numeric))}
    index = max(found, default=-1)
    if (
        index - 1 in found
        and all(cell in MISSING or _UNIT.fullmatch(cell) for cell in found[index])
        and not (grid.follows_blank(index) or is_comment(grid.rows[index - 1][0]))
    ):
        index -= 1
    return index, found.get(index, ())


def _numbers_are_names(rows: list[Row], numeric: list[int]) -> bool:
    """pandas numbers unnamed columns from 0, and a run of years heads what are not years."""
    if len(rows) > 1 and rows[0] == ("", *map(str, range(len(rows[0]) - 1))):
        return rows[1][0] == "0"
    years = [cell_at(rows[0], at) for at in numeric]
    below = [cell_at(row, at) for row in rows[1:] for at in numeric]
    return (
        len(years) > 2
        and len(rows) > 2
        and all(map(_YEAR.fullmatch, years))
        and {int(b) - int(a) for a, b in pairwise(years)} in ({1}, {-1}, {5}, {10})
        and 2 * sum(bool(_YEAR.fullmatch(cell)) for cell in below) < len(below)
    )


def _column_below(rows: list[Row], at: int) -> list[float]:
    return [value for row in rows if (value := either_way(cell_at(row, at))) is not None]


def _may_be_names(rows: list[Row], numeric: list[int]) -> bool:
    """Whether a first row with numbers in it is unlike the rows below, as a heading would be."""
    first = {at: cell_at(rows[0], at) for at in numeric if cell_at(rows[0], at) not in MISSING}
    if len(rows) < 3 or not first:
        return False
    if labels := [cell for cell in first.values() if is_label(cell)]:
        return not any(" " in cell and open_end(cell) for cell in labels) or len(first) > 2
    below = {at: _column_below(rows[1:], at) for at in first}
    if not all(cell.isdecimal() and len(cell) < 10 for cell in first.values()):
        return False
    if not all(len(column) > 1 for column in below.values()):
        return False
    whole = [int(cell) for cell in first.values()]
    far = all(
        not min(column) - 3 * (reach := max(column) - min(column))
        <= value
        <= max(column) + 3 * reach
        for value, column in zip(whole, below.values(), strict=True)
    )
    values = np.concatenate(list(below.values()))
    decimals = len(values) > 2 and np.mean(values % 1 != 0) > 0.7
    if far and all(map(_YEAR.fullmatch, first.values())):
        return True
    if len(whole) == 1:
        return bool(decimals) and (far or whole[0] == len(rows) - 1 > 3)
    counting = whole in (list(range(len(whole))), list(range(1, len(whole) + 1)))
    return (far and len(rows) > 3) or (counting and (far or bool(decimals)))


def _may_be_a_value(grid: Grid, row: Row, below: list[Row], numeric: list[int]) -> str | None:
    """The value that a heading may hide: `Mass 1.5`, or `–2` read in the wrong encoding."""
    cell = cell_at(row, numeric[0])
    if not grid.is_unicode and _GARBLED_SIGN.fullmatch(cell):
        return cell
    label, _, numeral = cell.rpartition(" ")
    value = either_way(numeral) if label and len(row) == 1 and len(numeral) > 1 else None
    if value is None or not (column := _column_below(below, 0)):
        return None
    reach = max(column) - min(column)
    written_alike = not numeral.isdecimal() or all(each.is_integer() for each in column)
    return (
        numeral if written_alike and min(column) - reach <= value <= max(column) + reach else None
    )


def _heading_or_data(grid: Grid, index: int, aside: str = "") -> AmbiguousError:
    return AmbiguousError(
        f"{grid.shown([index])} could be a heading or data.{aside} Which is it?",
        {"A heading: leave it out": {"header": True}, "Data: keep it": {"header": False}},
    )


def _heading(grid: Grid, start: int, numeric: list[int], options: Options) -> tuple[int, Row, int]:
    """The heading's index and names, and where the data start once it is settled."""
    index, names = _find_header(grid, start, numeric)
    opening = grid.rows[start : start + OPENING_ROWS]
    if index == start - 1 >= 0 and (value := _may_be_a_value(grid, names, opening, numeric)):
        if "header" not in options:
            advice = " If a sign has come out wrong, save the file as CSV (UTF-8)."
            raise _heading_or_data(grid, index, "" if is_numeric(value) else advice)
        if not options["header"]:
            if is_numeric(value):
                grid.names, grid.rows[index] = (names[0].removesuffix(value),), (value,)
            return *_find_header(grid, index, numeric), index
    if names and (all(cell_at(names, at) for at in numeric) or len(filled(names)) > 1):
        return index, names, start
    if "header" in options:
        is_header = options["header"]
    elif not (is_header := _numbers_are_names(opening, numeric)) and _may_be_names(
        opening, numeric
    ):
        raise _heading_or_data(grid, start)
    return (start, grid.rows[start], start + 1) if is_header else (index, names, start)


def _why_not_data(row: Row, header: Row) -> Reason | None:
    if row == header:
        return Reason.HEADING
    if is_comment(row[0]):
        return Reason.COMMENT
    return Reason.RULE if _is_rule(row) else None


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
            raise _heading_or_data(grid, 0)
        if options["header"]:
            return Layout(rows[0], list(range(1, len(rows))))
    if grid.unit in ("Entry", "Column"):
        return Layout(grid.names, list(range(len(rows))))
    start, numeric = _first_data_row(grid, options)
    if start == len(rows):
        return _unreadable_table(grid)
    header, names, start = _heading(grid, start, numeric, options)
    layout = Layout(grid.names or names, list(range(start, len(rows))))
    for index in range(start):
        if index > header >= 0:
            layout.left_out[index] = Reason.RULE if _is_rule(rows[index]) else Reason.UNITS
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
        usual = Counter(widths[:OPENING_ROWS]).most_common(1)[0][0]
        width = max(widths[:OPENING_ROWS]) if padded else usual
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
