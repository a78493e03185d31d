"""Tables that are not simply columns: one with a summary beside it, and one laid across."""

import math
from collections.abc import Sequence
from itertools import pairwise, zip_longest

import numpy as np

from mle_core.reading.bounds import bounds_of
from mle_core.reading.cells import LABELLED, figure_in, is_label, is_numeric
from mle_core.reading.grid import OPENING_ROWS, Grid, Row, cell_at, filled, trimmed
from mle_core.reading.notation import either_way
from mle_core.reading.options import AmbiguousError, Options
from mle_core.reading.statistics import MATCH, Statistics, likelihood_ratio

_MOST_ROWS_BESIDE = 40
_MOST_ROWS_ACROSS = 30
_MOST_COLUMNS_TRIED = 30
_UNLIKELY = 20.0


def _figures(grid: Grid, rows: list[int], side: range) -> tuple[list[str], bool] | None:
    """The numbers in these columns, if each has a label, and whether a heading tops any."""
    figures, headed = [], False
    for index in rows:
        row = grid.rows[index]
        for at, cell in enumerate(row[side.start : side.stop], side.start):
            if LABELLED.fullmatch(cell):
                figures.append(cell)
            elif is_numeric(cell):
                under_label = index > 0 and is_label(cell_at(grid.rows[index - 1], at))
                if not under_label and not any(map(is_label, row[side.start : at])):
                    return None
                figures.append(cell)
                headed |= under_label
    return (figures, headed) if figures else None


def _summarises(grid: Grid, rows: list[int], side: range, table: range, apart: bool) -> bool:
    """`apart` says that an empty column lies between the two."""
    if len(rows) > _MOST_ROWS_BESIDE or not (found := _figures(grid, rows, side)):
        return False
    figures, headed = found
    columns = [Statistics.of_cells(cell_at(row, at) for row in grid.rows) for at in table]
    longest = max((len(column.values) for column in columns if column), default=0)
    if apart and not headed and len(figures) < longest:
        return True
    values = np.array([either_way(figure_in(figure)) for figure in figures], dtype=float).tolist()
    ratios = [max(likelihood_ratio([value], [each]) for each in columns) for value in values]
    matched = [ratio for ratio in ratios if ratio]
    if apart:
        return 3 * len(matched) >= 2 * len(ratios) and max(ratios) >= MATCH
    sparse = len(rows) < len(grid.rows)
    return sparse and 2 * len(matched) > len(ratios) and math.prod(matched) >= _UNLIKELY


def _clear(grid: Grid, rows: list[int], side: range) -> None:
    grid.beside = [" ".join(filled(grid.rows[index][side.start : side.stop])) for index in rows]
    for index in reversed(rows):
        row = trimmed(tuple("" if at in side else cell for at, cell in enumerate(grid.rows[index])))
        grid.rows[index] = row
        if not row:
            del grid.rows[index], grid.places[index]


def cut_off_summary(grid: Grid) -> None:
    """Take away a block of labelled statistics that stands beside the table."""
    if grid.unit == "Entry" or grid.separator == " " or max(map(len, grid.rows), default=0) < 2:
        return
    widths = np.fromiter(map(len, grid.rows), dtype=int, count=len(grid.rows))
    width = int(widths.max())
    for edge in range(1, width)[-_MOST_COLUMNS_TRIED:]:
        left, right = range(edge), range(edge, width)
        rows = np.flatnonzero(widths > edge)[: _MOST_ROWS_BESIDE + 1].tolist()
        if not any(grid.rows[index][edge] for index in rows):
            continue
        apart = not any(cell_at(row, edge - 1) for row in grid.rows[:OPENING_ROWS])
        if _summarises(grid, rows, right, left, apart):
            _clear(grid, rows, right)
            return
        if apart:
            rows = [index for index, row in enumerate(grid.rows) if any(row[:edge])]
            if _summarises(grid, rows, left, right, apart):
                _clear(grid, rows, left)
                return


def rise_as_classes(cells: Sequence[str]) -> bool:
    """Whether these rise in equal steps, as the values in a table of counts do."""
    if sum(bounds_of(cell) is not None for cell in cells) > len(cells) / 2:
        return True
    values = [value for cell in cells if (value := either_way(cell)) is not None]
    steps = {round(b - a, 9) for a, b in pairwise(values)}
    return len(values) >= max(3, len(cells) - 2) and len(steps) == 1 and steps.pop() > 0


def _runs_across(rows: list[Row], has_heading: bool) -> bool | None:
    """None where it could be either way."""
    length = max(map(len, rows)) - 1
    if all(is_label(row[0]) for row in rows):
        if any(2 * sum(map(is_numeric, row)) < len(filled(row)) for row in rows) or length < 3:
            return False
        if has_heading:
            return len(rows) == 1
        return len(rows) <= 2 or (None if length > len(rows) else False)
    if len(rows) == 1 and has_heading and length > 2 and all(map(is_numeric, rows[0])):
        return None
    if len(rows) != 2 or has_heading or len(rows[0]) != len(rows[1]):
        return False
    counts = all(map(str.isdecimal, rows[1])) and not rise_as_classes(rows[0] + rows[1])
    return (
        None if counts and (length > 2 or rows[0][0] == "0") and rise_as_classes(rows[0]) else False
    )


def _unfolded(rows: list[Row]) -> list[Row]:
    """A pair of labelled rows may be continued below, with its numbering running on."""
    tops, bottoms = rows[::2], rows[1::2]
    if len(rows) < 4 or any(len({row[0] for row in each}) > 1 for each in (tops, bottoms)):
        return rows
    if list(map(len, tops)) != list(map(len, bottoms)) or not is_label(rows[0][0]):
        return rows
    top, bottom = (sum((row[1:] for row in each[1:]), each[0]) for each in (tops, bottoms))
    return [top, bottom] if rise_as_classes(top[1:]) else rows


def upright(grid: Grid, options: Options) -> Grid:
    """`grid`, turned if each of its rows is a variable."""
    if not 0 < len(grid.rows) <= _MOST_ROWS_ACROSS:
        return grid
    if max(map(len, grid.rows)) < 3 and not options.get("across"):
        return grid
    counts = [sum(map(is_numeric, row)) for row in grid.rows]
    block = [index for index, count in enumerate(counts) if count > 1]
    inside = sum(counts[index] for index in block)
    if 3 * inside <= 2 * sum(counts) or len(block) <= block[-1] - block[0]:
        return grid
    margin = min(grid.rows[index].index(filled(grid.rows[index])[0]) for index in block)
    rows = [grid.rows[index][margin:] for index in block]
    above = grid.rows[block[0] - 1][margin:] if block[0] else ()
    rows = _unfolded(rows)
    has_heading = len(filled(above)) > 1 and len(above) >= len(rows[0]) - 1
    across = options.get("across", _runs_across(rows, has_heading))
    if across is None and len(block) == 1:
        raise AmbiguousError(
            f"{grid.shown(block)} could be a list of values, each under its label, or one "
            "observation of several variables. Which is it?",
            {"A list: read across": {"across": True}, "One observation": {"across": False}},
        )
    if across is None:
        raise AmbiguousError(
            f"{grid.shown(block)} could each be a variable, laid across the page, or each one "
            "observation. Which are they?",
            {
                "Each is a variable: read across": {"across": True},
                "Each is an observation: read down": {"across": False},
            },
        )
    if not across:
        return grid
    if has_heading and len(above) == len(rows[0]):
        block, rows = [block[0] - 1, *block], [above, *rows]
    columns = list(zip_longest(*rows, fillvalue=""))
    named = all(is_label(row[0]) or not row[0] for row in rows)
    turned = Grid("Column", separator=grid.separator, names=columns[0] if named else ())
    turned.outside = [grid.written(at) for at in range(len(grid.rows)) if at not in block]
    turned.notes = [*grid.notes, "The table is read across: each row is a variable."]
    return turned.fill(enumerate(columns[named:], start=margin + named + 1))
