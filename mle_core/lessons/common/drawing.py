"""What more than one lesson draws. No lesson imports another's scenes."""

import math
from collections.abc import Iterable
from dataclasses import replace

from mle_core.figures.live import switch
from mle_core.figures.marks import Mark
from mle_core.figures.scene import Axis
from mle_core.figures.theme import Role
from mle_core.formatting import plain

WALD: Role = "second"
RATIO: Role = "first"
SCORE: Role = "third"

#: The explorer's own switch, for a scene that opens with its answer shown.
ANSWER_SHOWN = switch("answer", "Show the answer", on=True)


def with_answer(drawn: Iterable[Mark]) -> list[Mark]:
    """Marks that would give the answer away, though their colour is not one that hides with it."""
    return [replace(mark, when=ANSWER_SHOWN & mark.when) for mark in drawn]


def percent(level: float) -> str:
    return f"{100 * level:g}%"


def log_axis(title: str, low: float, high: float, steps: tuple[int, ...] = (1,)) -> Axis:
    """For values given as their logarithms to base ten, with ticks at `steps` times each power."""
    powers = range(math.floor(low), math.ceil(high) + 1, 1 + int((high - low) // 7))
    values = [step * 10.0**power for power in powers for step in steps]
    return Axis(title, low, high, {math.log10(value): plain(value, 6) for value in values})
