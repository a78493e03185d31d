"""Which row names the columns, and whether one with numbers in it does."""

import re
from itertools import pairwise

import numpy as np

from mle_core.reading.bounds import open_end
from mle_core.reading.cells import (
    LABELLED,
    MISSING,
    NO_NAME,
    is_comment,
    is_label,
    is_numeric,
    is_quantity,
    is_rule,
    numbers_at,
)
from mle_core.reading.grid import OPENING_ROWS, Grid, Row, cell_at, filled
from mle_core.reading.notation import either_way
from mle_core.reading.options import AmbiguousError, Options

_UNIT = re.compile(
    r"[(\[<].*[)\]>]|units?|in \S+|[%$£€¥]|°\s?[CF]?|(?:[kcmµn]?[mgslL]|k?Hz|k?Pa|[kM]?[NJWV]|K"
    r"|h|hrs?|mins?|secs?|d|yrs?|lbs?|oz|in|ft|mph|ppm|mol|USD|EUR|GBP"
    r"|(?:second|minute|hour|day|week|month|year)s)[²³]?(?:/\w+)?"
)
_YEAR = re.compile(r"(?:18|19|20)\d\d")
# A minus sign in the wrong encoding opens with a Latin-1 letter, or with a symbol beyond ASCII.
_GARBLED_SIGN = re.compile(r"(?:[\x80-\xff]|[^\w\0-~])\D{0,2}\d[\d.,]*")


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
    if is_rule(row) or not any(map(is_label, row)) or row[0].startswith("sep="):
        return ()
    if (LABELLED.fullmatch(row[0]) and len(row) == 1) or set(numbers_at(row)) & set(numeric):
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


def _may_be_a_value(row: Row, below: list[Row], numeric: list[int]) -> str | None:
    """The value that a heading may hide: `Mass 1.5`, `<LOD`, or `–2` read in the wrong encoding."""
    cell = cell_at(row, numeric[0])
    if _GARBLED_SIGN.fullmatch(cell) or (len(row) == 1 and NO_NAME.fullmatch(cell)):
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


def heading_or_data(grid: Grid, index: int, aside: str = "") -> AmbiguousError:
    return AmbiguousError(
        f"{grid.shown([index])} could be a heading or data.{aside} Which is it?",
        {"A heading: leave it out": {"header": True}, "Data: keep it": {"header": False}},
        grid.located([index]),
    )


def settle_heading(
    grid: Grid, start: int, numeric: list[int], options: Options
) -> tuple[int, Row, int]:
    """The heading's index and names, and where the data start once it is settled."""
    index, names = _find_header(grid, start, numeric)
    opening = grid.rows[start : start + OPENING_ROWS]
    if index == start - 1 >= 0 and (value := _may_be_a_value(names, opening, numeric)):
        if "header" not in options:
            advice = " If a sign has come out wrong, save the file as CSV (UTF-8)."
            raise heading_or_data(grid, index, advice if _GARBLED_SIGN.fullmatch(value) else "")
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
        raise heading_or_data(grid, start)
    return (start, grid.rows[start], start + 1) if is_header else (index, names, start)
