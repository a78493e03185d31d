"""How much data is accepted."""

from mle_core.errors import DataError

MAX_VALUES = 1_000_000
MAX_MEGABYTES = 20
MAX_BYTES = MAX_MEGABYTES * 2**20


def check_value_count(count: int) -> None:
    if count > MAX_VALUES:
        raise DataError(
            f"That is more than the limit of {MAX_VALUES:,} values. Use fewer rows or columns, "
            "or list each value once with its frequency."
        )
