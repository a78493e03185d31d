"""A long table printed in blocks side by side, each of which continues the one before."""

from collections.abc import Iterator
from itertools import chain, pairwise
from typing import Literal, cast

from mle_core.formatting import in_words
from mle_core.reading.arrangement import rise_as_classes
from mle_core.reading.bounds import bounds_of
from mle_core.reading.cells import is_quantity
from mle_core.reading.grid import OPENING_ROWS, Grid, Row, cell_at
from mle_core.reading.layout import Layout
from mle_core.reading.notation import either_way, quoted
from mle_core.reading.options import AmbiguousError, Options

Blocks = list[list[int]]
"""The columns of each block, in matching order."""
_MOST_BEFORE = 2


def _run_on(cells: list[str], depth: int) -> bool:
    """Whether row numbers, values or classes go on rising beyond the first block's `depth`."""
    if depth < 2 or not any(map(is_quantity, cells[depth:])):
        return False
    lowers = [found.lower if (found := bounds_of(cell)) else cell for cell in cells]
    starts = [start for each in lowers if (start := either_way(each)) is not None]
    if len(starts) < len(cells) - 2 or any(a >= b for a, b in pairwise(starts)):
        return False
    return rise_as_classes(cells) or rise_as_classes(cells[:depth])


def _are_blocks(names: Row, size: int, firsts: list[str], depth: int) -> bool | None:
    """None where it is in doubt: a heading that comes again may be that of another group."""
    repeats = all(names) and names[size:] == names[:-size]
    if not _run_on(firsts, depth):
        return None if repeats else False
    if rise_as_classes(firsts):
        return repeats or (not any(names) and depth > 2) or None
    return repeats or (False if any(names) else None)


def _rows_of(blocks: Blocks, columns: list[list[str]]) -> list[Row]:
    joined = (chain(*(columns[at] for at in alike)) for alike in zip(*blocks, strict=True))
    return [row for row in zip(*joined, strict=True) if any(row)]


def _cut_at(starts: list[int], width: int) -> Blocks:
    return [list(range(start, end)) for start, end in pairwise([*starts, width])]


def _blocks_by_name(names: Row) -> Blocks:
    """Each starts with the first name that comes again, and keeps the names that all have."""
    first = next((name for name in names if name and names.count(name) > 1), None)
    starts = [at for at, name in enumerate(names) if name == first]
    named = [{names[at]: at for at in block} for block in _cut_at(starts, len(names))]
    shared = [name for name in dict.fromkeys(names) if name and all(name in b for b in named)]
    return [[block[name] for name in shared] for block in named]


def _blocks_by_values(first: int, columns: list[list[str]]) -> Blocks:
    """Each starts with a column that carries on the values or classes of the column `first`."""
    starts, cells = [first], list(filter(None, columns[first]))
    for at in range(first + 2, len(columns) - 1) if rise_as_classes(cells) else ():
        longer = [*cells, *filter(None, columns[at])]
        if at > starts[-1] + 1 and rise_as_classes(longer) and _run_on(longer, len(cells)):
            starts, cells = [*starts, at], longer
    blocks = _cut_at(starts, len(columns))
    return [block[: min(map(len, blocks))] for block in blocks]


def _candidates(
    grid: Grid, layout: Layout, names: Row, columns: list[list[str]]
) -> Iterator[tuple[Blocks, Literal["folded", "partly_folded"] | None]]:
    """Ways to cut the columns into blocks, each with the option to ask for if it is in doubt."""
    width, depth = len(names), len(layout.body)
    # Between spaces, a missing cell would slide the rest of its line into other blocks.
    widths = {len(grid.rows[at]) for at in layout.body if grid.separator == " "} | {width}
    for size in range(2, width // 2 + 1):
        if not any(each % size for each in widths):
            blocks = _cut_at(list(range(0, width, size)), width)
            firsts = [row[0] for row in _rows_of(blocks, columns)]
            if (folded := _are_blocks(names, size, firsts, depth)) is not False:
                yield blocks, None if folded else "folded"
    # Other columns may stand before, between or after the blocks.
    if len(widths) == 1 and width > 4:
        by_values = (_blocks_by_values(first, columns) for first in range(_MOST_BEFORE + 1))
        for blocks in chain([_blocks_by_name(names)], by_values):
            if len(blocks) > 1 and len(blocks[0]) > 1:
                yield blocks, "partly_folded"


def unfolded(grid: Grid, layout: Layout, options: Options) -> tuple[Grid, Layout] | None:
    """The table with its blocks one below another, if it has blocks."""
    if not 0 < len(layout.body) <= OPENING_ROWS or options.get("folded") is False:
        return None
    used = {at: cells for at, cells in enumerate(grid.columns(layout.body)) if any(cells)}
    names, columns = tuple(cell_at(layout.header, at) for at in used), list(used.values())
    blocks, option = next(_candidates(grid, layout, names, columns), ([], None))
    if not blocks or (option and options.get(option) is False):
        return None
    inside = set(chain(*blocks))
    others = [
        quoted(names[at]) if names[at] else f"column {position + 1}"
        for at, position in enumerate(used)
        if at not in inside
    ]
    without = f", without {in_words(others)}" if others else ""
    if option and option not in options:
        raise AmbiguousError(
            f"Is this one table, continued in {len(blocks)} blocks side by side? "
            f"{grid.shown(layout.body[:1])} is its first row.",
            {
                f"Yes: join them{without}": cast(Options, {option: True}),
                "No: keep them apart": cast(Options, {option: False}),
            },
            tuple(chain(*blocks)),
        )
    rows = _rows_of(blocks, columns)
    stacked = Grid("Row", separator=grid.separator, beside=grid.beside)
    stacked.outside = [*grid.outside, *map(grid.written, sorted(layout.left_out))]
    note = f"The blocks are joined{without}, and their rows numbered afresh."
    stacked.notes = [*grid.notes, note]
    stacked.fill(enumerate(rows, start=1))
    header = tuple(names[at] for at in blocks[0]) * any(names)
    return stacked, Layout(header, list(range(len(rows))))
