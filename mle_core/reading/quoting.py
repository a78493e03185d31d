"""Cells and rows, as a question or a preview shows them."""

import numpy as np

from mle_core.reading.columns import Column
from mle_core.reading.notation import quoted

_ROWS_SHOWN = 3


def cell_text(column: Column, row: int) -> str:
    if column.text is not None:
        return column.text[row] or ""
    return "" if np.isnan(value := column.values[row]) else f"{value:.15g}"


def first_rows(*columns: Column) -> str:
    count = len(columns[0].values)
    rows = (
        quoted(", ".join(cell_text(column, row) or "blank" for column in columns))
        for row in range(min(count, _ROWS_SHOWN))
    )
    return f"The rows {'begin' if count > _ROWS_SHOWN else 'are'} {', '.join(rows)}."
