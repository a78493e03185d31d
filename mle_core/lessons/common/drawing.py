"""What more than one lesson draws. No lesson imports another's scenes."""

import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from mle_core.figures.live import switch
from mle_core.figures.marks import Mark
from mle_core.figures.scene import Axis
from mle_core.figures.theme import Role
from mle_core.formatting import plain

WALD: Role = "second"
RATIO: Role = "first"
SCORE: Role = "third"

_TICK_GAP = 0.115  # of an axis

#: The explorer's own switch, for a scene that opens with its answer shown.
ANSWER_SHOWN = switch("answer", "Show the answer", on=True)


def with_answer(drawn: Iterable[Mark]) -> list[Mark]:
    """Marks that would give the answer away, though their colour is not one that hides with it."""
    return [replace(mark, when=ANSWER_SHOWN & mark.when) for mark in drawn]


def percent(level: float) -> str:
    return f"{100 * level:g}%"


def log_axis(title: str, low: float, high: float) -> Axis:
    """For values given as their logarithms to base ten, with as many ticks as a phone can show."""
    powers = 10.0 ** np.arange(math.floor(low), math.ceil(high) + 1)
    finest = (1, 1.2, 1.4, 1.6, 1.8, 2, 2.5, 3, 3.5, 4, 5, 6, 7, 8, 9)
    ladders = (finest, (1, 1.5, 2, 3, 5, 7), (1, 2, 5), (1, 3), (1,))
    for values in (np.outer(powers, steps).ravel() for steps in ladders):
        values = values[(values >= 10**low) & (values <= 10**high)]
        if (np.diff(np.log10(values)) > _TICK_GAP * (high - low)).all():
            break
    else:
        values = values[:: math.ceil(_TICK_GAP * (high - low))]
    return Axis(title, low, high, {math.log10(value): plain(value, 6) for value in values})
