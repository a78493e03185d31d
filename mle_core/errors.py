"""The one error that a user's input can cause."""


class DataError(ValueError):
    """Input that cannot be used. The message names the value, row or symbol, and what to do."""

    box = ""
    """Which of several typed texts is at fault, if it is just one."""


class UnsuitableError(DataError):
    """Sound data that one model cannot describe. The arguments are the cause and the advice."""

    @property
    def cause(self) -> str:
        return str(self.args[0])

    def __str__(self) -> str:
        return f"{': '.join(self.args)}."
