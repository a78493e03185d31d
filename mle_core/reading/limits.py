"""How much data is accepted."""

from mle_core.errors import DataError

MAX_VALUES = 1_000_000
"""In a list or a column, or fitted as one sample."""
MAX_MEGABYTES, WORKBOOK_MEGABYTES = 100, 20
MAX_BYTES = MAX_MEGABYTES * 2**20
MAX_COLUMNS = 500
MAX_CELLS = 11_000_000
"""A regression's 200,000 rows in 55 columns, which one worker has the memory to read."""


def check_value_count(count: int) -> None:
    if count > MAX_VALUES:
        raise DataError(
            f"That is more than the limit of {MAX_VALUES:,} values. Use fewer rows or columns, "
            "or list each value once with its frequency."
        )


def check_size(size: int, what: str, megabytes: int = MAX_MEGABYTES) -> None:
    if size > megabytes * 2**20:
        raise DataError(
            f"{what} is over the limit of {megabytes} MB. "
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
            f"That is more than the limit of {MAX_CELLS:,} cells, counting text and empty ones. "
            "Keep just the rows and columns you need."
        )
