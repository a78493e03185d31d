"""A long table printed in blocks side by side, each of which continues the one before."""

from itertools import chain, pairwise

from mle_core.reading.arrangement import rise_as_classes
from mle_core.reading.bounds import bounds_of
from mle_core.reading.cells import is_quantity
from mle_core.reading.grid import OPENING_ROWS, Grid, Row, cell_at
from mle_core.reading.layout import Layout
from mle_core.reading.notation import either_way
from mle_core.reading.options import AmbiguousError, Options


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


def unfolded(grid: Grid, layout: Layout, options: Options) -> tuple[Grid, Layout] | None:
    """The table with its blocks one below another, if it has blocks."""
    if not 0 < len(layout.body) <= OPENING_ROWS or options.get("folded") is False:
        return None
    used = {at: cells for at, cells in enumerate(grid.columns(layout.body)) if any(cells)}
    names, columns = tuple(cell_at(layout.header, at) for at in used), list(used.values())
    for size in range(2, len(used) // 2 + 1):
        # Between spaces, a missing cell would slide the rest of its line into other blocks.
        slid = grid.separator == " " and any(len(grid.rows[at]) % size for at in layout.body)
        if len(used) % size or slid:
            continue
        joined = (chain(*columns[at::size]) for at in range(size))
        rows = [row for row in zip(*joined, strict=True) if any(row)]
        folded = _are_blocks(names, size, [row[0] for row in rows], len(layout.body))
        if folded is False:
            continue
        if folded is None and "folded" not in options:
            raise AmbiguousError(
                f"Is this one table, continued in {len(used) // size} blocks side by side? "
                f"{grid.shown(layout.body[:1])} is its first row.",
                {"Yes: join them": {"folded": True}, "No: keep them apart": {"folded": False}},
            )
        stacked = Grid("Row", separator=grid.separator, beside=grid.beside)
        stacked.outside = [*grid.outside, *map(grid.written, sorted(layout.left_out))]
        stacked.notes = [*grid.notes, "The blocks are joined, and their rows numbered afresh."]
        stacked.fill(enumerate(rows, start=1))
        return stacked, Layout(names[:size] * any(names), list(range(len(rows))))
    return None
