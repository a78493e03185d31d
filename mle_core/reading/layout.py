"""Which rows are data, and which are titles, column names, units, totals or notes."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

from mle_core.errors import DataError
from mle_core.reading.cells import MISSING, is_label, is_numeric, is_quantity
from mle_core.reading.grid import Grid, Row
from mle_core.reading.notation import quoted
from mle_core.reading.options import Options

_ROWS_TO_JUDGE_BY = 200
_MOST_HEADING_ROWS = 40
_UNIT = re.compile(
    r"[(\[].*[)\]]|units?|in \S+|[%$£€¥]|°\s?[CF]?|(?:[kcmµn]?[mgslL]|k?Hz|k?Pa|[kM]?[NJWV]|K|h"
    r"|hrs?|mins?|secs?|d|yrs?|lbs?|oz|in|ft|mph|ppm|mol|USD|EUR|GBP"
    r"|(?:second|minute|hour|day|week|month|year)s)[²³]?(?:/\w+)?"
)
_TOTAL = re.compile(
    r"(?:grand |sub-?)?(?:totals?|totale|totaal|sum|summe|suma|soma|somme|gesamt|Σ)\W*", re.I
)
_SUMMARY = re.compile(r"(?:mean|average|avg|median|variance|mittelwert|moyenne)\W*", re.I)
# These could as well be someone's name or a group's.
_PERHAPS_SUMMARY = re.compile(
    r"(?:min|max|minimum|maximum|n|count|all|var|s\.?[de]|st(?:d|andard)?\.? ?dev\w*|std)\W*", re.I
)
_YEAR = re.compile(r"(?:18|19|20)\d\d")
_NO_NAME = re.compile(r"[<>≤≥].*|[-+−]?[\d.,]+\s?[-–/×x*^].*\d|N\.?D\.?|n\.?d\.?|BDL")
_RULE = re.compile(r"[-=:+_ ]{3,}")
_NOTE = re.compile(r"(?:sources?|notes?)\b|(?:dtype|Name):$|[*†]\s*[^\W\d]|#\s", re.I)


@dataclass
class Layout:
    """Rows are named by their index in the grid."""

    header: Row = ()
    body: list[int] = field(default_factory=list)
    left_out: dict[int, str] = field(default_factory=dict)


def _cell(row: Row, column: int) -> str:
    return row[column] if column < len(row) else ""


def _filled(row: Row) -> list[str]:
    return [cell for cell in row if cell]


def _is_comment(row: Row) -> bool:
    return row[0] == "#" or row[0].startswith("# ")


def _numeric_columns(rows: list[Row]) -> list[int]:
    """The columns in which numbers outnumber labels, over the first rows with any number."""
    balance: Counter[int] = Counter()
    seen = 0
    for row in rows:
        numeric = [is_numeric(cell) for cell in row]
        if any(numeric):
            for column, cell in enumerate(row):
                balance[column] += 3 if numeric[column] else -2 * (cell not in MISSING)
            if (seen := seen + 1) == _ROWS_TO_JUDGE_BY:
                break
    return sorted(column for column, lead in balance.items() if lead > 0)


def _first_data_row(grid: Grid, numeric: list[int]) -> int:
    rows = grid.rows

    def has_number(row: Row) -> bool:
        return not _is_comment(row) and any(is_numeric(_cell(row, at)) for at in numeric)

    start = next((index for index, row in enumerate(rows) if has_number(row)), len(rows))
    # Export details such as "Version,2" may come before the column names.
    for index in range(start, min(len(rows) - 1, _MOST_HEADING_ROWS)):
        if not is_label(rows[index][0]):
            break
        names = all(is_label(_cell(rows[index], at)) for at in numeric)
        if index > start and names and (numeric[0] == 0 or grid.follows_blank(index)):
            return next((at for at in range(index, len(rows)) if has_number(rows[at])), start)
    # The first values may be missing, or spoilt: "about 5" under a heading is no heading.
    while start > 0 and (
        not any(map(is_label, rows[start - 1]))
        or (start > 1 and not grid.follows_blank(start - 1) and _is_spoilt(rows, start, numeric))
    ):
        start -= 1
    if start > 0 and set(_filled(rows[start])) == {"-"}:  # a row of units, and there are none
        start += 1
    return start


def _is_spoilt(rows: list[Row], start: int, numeric: list[int]) -> bool:
    row, above = rows[start - 1], rows[start - 2]
    cells = [_cell(row, at) for at in numeric]
    return (
        len(above) >= len(row)
        and len(above) > numeric[0]
        and not above[0].startswith("#")
        and all(
            cell in MISSING
            or cell.startswith("#")
            or (len(cells) == 1 and _NO_NAME.fullmatch(cell))
            or (cell.split()[0].islower() and any(map(is_numeric, cell.split())))
            for cell in cells
        )
    )


def _is_units(row: Row) -> bool:
    return all(cell in MISSING or _UNIT.fullmatch(cell) for cell in row)


def _is_rule(row: Row) -> bool:
    return all(map(_RULE.fullmatch, _filled(row)))


def _find_header(grid: Grid, start: int, numeric: list[int], layout: Layout) -> None:
    above = range(max(0, start - _MOST_HEADING_ROWS), start)
    rows = grid.rows
    width = len(rows[start])
    candidates = [
        index
        for index in above
        if not _is_rule(rows[index])
        and any(map(is_label, rows[index]))
        and not rows[index][0].startswith("sep=")
        and (len(_filled(rows[index])) > 1 or len(rows[index]) > numeric[-1])
        and not (grid.separator == " " and not width - 1 <= len(rows[index]) <= width)
    ]
    header = candidates[-1] if candidates else -1
    if (
        header - 1 in candidates
        and _is_units(rows[header])
        and not (grid.follows_blank(header) or _is_comment(rows[header - 1]))
    ):
        header -= 1
    for index in range(start):
        if index > header >= 0:
            layout.left_out[index] = "a ruled line" if _is_rule(rows[index]) else "units or a note"
        elif index != header:
            layout.left_out[index] = "a title or note above the table"
    if candidates:
        layout.header = rows[header]
        one_short = len(layout.header) == width - 1 and header not in grid.padded
        if one_short and _has_row_names(grid, start, numeric):
            layout.header = ("", *layout.header)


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


def _footer(grid: Grid, start: int, numeric: list[int]) -> dict[int, str]:
    """The summary rows and notes that end the table."""
    found: dict[int, str] = {}
    certain = len(grid.rows)
    for index in range(len(grid.rows) - 1, start, -1):
        row = grid.rows[index]
        label = _filled(row)[0]
        among_numbers = row.index(label) in numeric
        if _TOTAL.fullmatch(label) or _SUMMARY.fullmatch(label):
            found[index], certain = "a total or summary", index
        elif _PERHAPS_SUMMARY.fullmatch(label):
            found[index] = "a total or summary"
            certain = index if among_numbers or grid.follows_blank(index) else certain
        elif is_label(label) and not any(is_numeric(_cell(row, at)) for at in numeric):
            found[index] = "a note below the table"
            if grid.follows_blank(index) or _NOTE.match(label):
                certain = index
        else:
            break
    return {index: reason for index, reason in found.items() if index >= certain}


def _why_not_data(row: Row, header: Row) -> str | None:
    first = row[0] or _filled(row)[0]
    if first[-1].isdigit() and first[0] != "#":
        return None
    if row == header:
        return "the column names again"
    if _TOTAL.fullmatch(first) and len(row) > 1:  # alone, its number may be on the next line
        return "a total or summary"
    if _is_comment(row):
        return "a comment"
    return "a ruled line" if _is_rule(row) else None


def _check_widths(grid: Grid, layout: Layout) -> None:
    """A stray comma or a gap between spaces would slide numbers into the wrong column."""
    if grid.separator not in (",", " ") or not layout.body:
        return
    width = len(layout.header) or grid.width
    if set(map(len, grid.rows[layout.body[0] :])) == {width}:
        return
    for index in layout.body:
        row = grid.rows[index]
        if len(row) > width or (len(row) < width and grid.separator == " "):
            advice = (
                "If a number has a comma in it, put it in quotes or use semicolons between columns."
                if grid.separator == ","
                else "Write NA for a missing value, or use commas between columns."
            )
            raise DataError(
                f"{grid.where(index)}, {quoted(grid.separator.join(row))}, has {len(row)} "
                f"{'cell' if len(row) == 1 else 'cells'} where the table has {width}. {advice}"
            )


def _is_pandas_header(rows: list[Row]) -> bool:
    """pandas numbers unnamed columns from 0, and its rows likewise."""
    numbered = ("", *map(str, range(len(rows[0]) - 1)))
    return len(rows) > 1 and rows[0] == numbered and rows[1][0] == "0"


def _is_row_of_years(rows: list[Row], numeric: list[int]) -> bool:
    """Whether the first row is a run of years, over rows that are not years too."""
    years = [_cell(rows[0], at) for at in numeric]
    below = [_cell(row, at) for row in rows[1:] for at in numeric]
    return (
        len(years) > 2
        and len(rows) > 2
        and all(map(_YEAR.fullmatch, years))
        and {int(b) - int(a) for a, b in pairwise(years)} in ({1}, {-1}, {5}, {10})
        and 2 * sum(bool(_YEAR.fullmatch(cell)) for cell in below) < len(below)
    )


def find_layout(grid: Grid, options: Options) -> Layout:
    if grid.unit == "Entry":
        return Layout(tuple(grid.headings[-1:]), list(range(len(grid.rows))))
    numeric = _numeric_columns(grid.rows)
    start = _first_data_row(grid, numeric) if numeric else len(grid.rows)
    if start == len(grid.rows):
        return Layout()
    layout = Layout(left_out=_footer(grid, start, numeric))
    end = min(layout.left_out, default=len(grid.rows))
    _find_header(grid, start, numeric, layout)
    opening = grid.rows[start : start + _ROWS_TO_JUDGE_BY]
    numbers_as_names = _is_pandas_header(opening) or _is_row_of_years(opening, numeric)
    if not layout.header and options.get("header", numbers_as_names):
        layout.header = grid.rows[start]
        start += 1
    for index in range(start, end):
        if reason := _why_not_data(grid.rows[index], layout.header):
            layout.left_out[index] = reason
        else:
            layout.body.append(index)
    _check_widths(grid, layout)
    return layout
