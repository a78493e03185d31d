"""What more than one lesson draws. No lesson imports another's scenes."""

import math

from mle_core.figures.scene import Axis, Panel
from mle_core.figures.surface import Surface
from mle_core.figures.theme import Role
from mle_core.formatting import plain

WALD: Role = "second"
RATIO: Role = "first"
SCORE: Role = "third"


def percent(level: float) -> str:
    return f"{100 * level:g}%"


def bare_panel(surface: Surface) -> Panel:
    """The surface's contours and maximum, leaving room for a lesson's own lines."""
    panel = surface.panel()
    panel.marks = [mark for mark in panel.marks if mark.role != "curvature"]
    return panel


def log_axis(title: str, low: float, high: float, steps: tuple[int, ...] = (1,)) -> Axis:
    """For values given as their logarithms to base ten, with ticks at `steps` times each power."""
    powers = range(math.floor(low), math.ceil(high) + 1, 1 + int((high - low) // 7))
    values = [step * 10.0**power for power in powers for step in steps]
    return Axis(title, low, high, {math.log10(value): plain(value, 6) for value in values})
