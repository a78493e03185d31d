"""The one error that a user's input can cause."""


class DataError(ValueError):
    """Input that cannot be used. The message names the value, row or symbol, and what to do."""
