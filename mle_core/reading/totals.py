"""A totals row that no label gives away, found by adding up the rows above it."""

import math

import numpy as np

from mle_core.reading.columns import Column
from mle_core.reading.grid import Grid
from mle_core.reading.layout import Layout
from mle_core.reading.notation import quoted
from mle_core.reading.options import AmbiguousError, Options

# With fewer terms, as in 1, 2, 3, a last value equal to their sum is a likely accident.
_TERMS_BEYOND_CHANCE = 4


def _terms_adding_up(column: Column) -> int:
    """How many non-zero values above the last add up to it; 0 if they do not."""
    above, last = column.values[:-1], column.values[-1]
    with np.errstate(over="ignore", invalid="ignore"):
        adds_up = last != 0 and math.isclose(np.nansum(above), last, rel_tol=1e-9)
    return int(np.count_nonzero(np.nan_to_num(above))) if adds_up else 0


def ends_with_totals(grid: Grid, layout: Layout, columns: list[Column], options: Options) -> bool:
    terms = [_terms_adding_up(column) for column in columns if not np.isnan(column.values[-1])]
    if not terms or min(terms) < 2:
        return False
    if "totals" in options:
        return options["totals"]
    index = layout.body[-1]
    row = grid.rows[index]
    if row[0].lower().startswith(("total", "sum ", "all ")):
        return True
    set_apart = (not row[0] and bool(grid.rows[index - 1][0])) or grid.follows_blank(index)
    if not set_apart and sum(terms) < _TERMS_BEYOND_CHANCE + len(terms) - 1:
        return False
    if len(terms) > 1 and min(terms) >= _TERMS_BEYOND_CHANCE:
        return True
    raise AmbiguousError(
        f"{grid.where(index)}, {quoted(' '.join(row).strip())}, equals the sum of the rows above "
        "it, so it may be their total. Say whether it is.",
        {"It is a total: leave it out": {"totals": True}, "It is data: keep it": {"totals": False}},
    )
