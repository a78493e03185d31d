"""Numbers such as −999, which a table may write where it has no value."""

import numpy as np

from mle_core.formatting import in_words, plain
from mle_core.numerics.arrays import Mask
from mle_core.reading.columns import Column
from mle_core.reading.grid import Grid
from mle_core.reading.layout import Layout
from mle_core.reading.options import AmbiguousError, Options

_NINES = [float("9" * count + end) for count in range(2, 9) for end in ("", ".9", ".99")]
#: 99 is left out: it is what people type to see the effect of an outlier.
_CODES = [-each for each in _NINES] + [each for each in _NINES if each > 100]
_FEWEST_OTHERS = 3


def _coded(column: Column) -> Mask:
    """The nines that lie beyond the other values by more than their range, or alone below zero."""
    values = column.values
    nines = np.isin(values, _CODES)
    if not nines.any() or len(others := values[~nines & ~np.isnan(values)]) < _FEWEST_OTHERS:
        return np.zeros_like(nines)
    low, high = others.min(), others.max()
    return nines & (
        (values > 2 * high - low) | (values < 2 * low - high) | (values < 0) & (low >= 0)
    )


def blank_codes(grid: Grid, layout: Layout, columns: list[Column], options: Options) -> bool:
    """Empty the cells that stand for missing values, and say whether there were any."""
    found = [(column, row) for column in columns for row in np.flatnonzero(_coded(column))]
    if not found or options.get("codes") is False:
        return False
    codes = in_words([plain(each, 15) for each in sorted({c.values[row] for c, row in found})])
    if "codes" not in options:
        rows = sorted({layout.body[row] for _, row in found})
        raise AmbiguousError(
            f"{grid.shown(rows)} may have {codes} in place of a missing value. Which is it?",
            {"Missing: leave it out": {"codes": True}, "A value: keep it": {"codes": False}},
            grid.located(rows),
        )
    for column, row in found:
        cells, at = grid.rows[layout.body[row]], column.position
        grid.rows[layout.body[row]] = (*cells[:at], "", *cells[at + 1 :])
    grid.notes.append(f"Read as missing: {codes}.")
    return True
