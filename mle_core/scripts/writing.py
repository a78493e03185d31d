"""Numbers as source code."""

from collections.abc import Iterable
from typing import NamedTuple

_PER_LINE = 10


class Scripts(NamedTuple):
    python: str
    r: str


def literal(value: float) -> str:
    """The shortest spelling that reads back exactly, in Python and in R."""
    return repr(float(value)).removesuffix(".0")


def listed(values: Iterable[float], per_line: int = _PER_LINE) -> str:
    """Numbers between commas, in short lines: R's console cuts a line off at 4,095 bytes."""
    words = [literal(value) for value in values]
    lines = (", ".join(words[first : first + per_line]) for first in range(0, len(words), per_line))
    return ",\n    ".join(lines)
