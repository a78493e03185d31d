"""How much data is accepted."""

from mle_core.errors import DataError

MAX_VALUES = 1_000_000
MAX_MEGABYTES = 20
MAX_BYTES = MAX_MEGABYTES * 2**20
MAX_COLUMNS = 500
MAX_CELLS = 3 * MAX_VALUES
"""Text and empty cells count too: they take memory."""


def check_value_count(count: int) -> None:
    if count > MAX_VALUES:
        raise DataError(
            f"That is more than the limit of {MAX_VALUES:,} values. Use fewer rows or columns, "
            "or list each value once with its frequency."
        )


def check_size(size: int, what: str) -> None:
    if size > MAX_BYTES:
        raise DataError(
            f"{what} is over the limit of {MAX_MEGABYTES} MB. "
            "Save just the columns you need as a CSV file."
        )


def check_shape(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise DataError(
            f"That is more than the limit of {MAX_COLUMNS} columns. "
            "Put each observation on a row of its own."
        )
    if rows * columns > MAX_CELLS:
        raise DataError(
            f"That is more than the limit of {MAX_VALUES:,} values, or {MAX_CELLS:,} cells "
            "counting text and empty ones. Keep just the rows and columns you need."
        )
