"""Numbers as source code."""

import textwrap
from collections.abc import Iterable
from typing import NamedTuple

_PER_LINE = 10


class Scripts(NamedTuple):
    python: str
    r: str


def as_stand_in(scripts: Scripts) -> Scripts:
    """Scripts for a lesson's opening example, shown where no short one fits that on screen."""
    notice = "# This is the lesson's opening example, not the one on screen.\n"
    return Scripts(*(notice + script for script in scripts))


def comment(words: str) -> str:
    words = "".join(each if each.isprintable() else " " for each in words)
    return textwrap.fill(words, 88, initial_indent="# ", subsequent_indent="# ")


def literal(value: float) -> str:
    """The shortest spelling that reads back exactly, in Python and in R."""
    return repr(float(value)).removesuffix(".0")


def listed(values: Iterable[float]) -> str:
    """Numbers between commas, in short lines: R's console cuts a line off at 4,095 bytes."""
    words = [literal(value) for value in values]
    lines = (", ".join(words[at : at + _PER_LINE]) for at in range(0, len(words), _PER_LINE))
    return ",\n    ".join(lines)
