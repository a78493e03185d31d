"""Observations that the visitor can drag. A release writes them into their box, and so the link."""

from collections.abc import Sequence
from functools import reduce

import numpy as np
from numpy.typing import ArrayLike

from mle_core.figures import marks
from mle_core.figures.live import Live, Value, Variable, join
from mle_core.figures.marks import Text
from mle_core.figures.scene import DraggedData, Handle, Panel

#: More rings than these crowd a phone's plot, so then only the two outermost values drag.
HANDFUL = 12


def observation(name: str, value: float, low: float, high: float, step: float = 0.0) -> Live:
    """One datum, which a `Handle` drags within [low, high], in multiples of `step` if it has one.

    Whatever is computed from it follows in the same frame. The rest fades until the release has
    been fitted.
    """
    limits = float(min(low, value)), float(max(high, value))
    return Live("variable", Variable(name, float(value), *limits, "observation", step=step))


class Observations:
    """A list of numbers in the box called `key`, as the variables x1, x2 and so on.

    They move in round steps, about a hundredth of the range unless `step` says otherwise.
    """

    def __init__(
        self,
        key: str,
        values: ArrayLike,
        low: float,
        high: float,
        step: float = 0.0,
        letter: str = "x",
    ) -> None:
        self.values = np.asarray(values, dtype=float)
        step = step or 10.0 ** np.floor(np.log10((high - low) / 50))
        ends = np.ceil(low / step), np.floor(high / step)
        low, high = (float(f"{step * end:.15g}") for end in ends)
        self.each = [
            observation(f"{letter}{place}", value, low, high, float(step))
            for place, value in enumerate(self.values, 1)
        ]
        self.live: Live = join(*self.each)
        self.dragged = DraggedData(key, Text(", ".join(["{:r}"] * len(self.each)), *self.each))

    @property
    def mean(self) -> Value:
        return np.sum(self.live) / len(self.each)

    @property
    def extremes(self) -> tuple[Value, Value]:
        picks: tuple[np.ufunc, ...] = np.minimum, np.maximum
        least, most = (reduce(pick, self.each) for pick in picks)
        return least, most

    def levels(self, rise: float) -> Sequence[float]:
        """A height for each, with ties piled `rise` apart."""
        return [rise * np.sum(self.values[:i] == value) for i, value in enumerate(self.values)]

    def offered_on(
        self,
        panel: Panel,
        rise: float,
        name: str = "data",
        noun: str = "Observation",
        base: float = 0.0,
    ) -> Panel:
        """`panel`, with these as ringed dots at the height `base`."""
        levels = [base + each for each in self.levels(rise)]
        panel.marks.insert(0, marks.dots(self.live, np.array(levels), "data", name=name))
        panel.handles += self.handles(levels, noun)
        panel.dragged.append(self.dragged)
        return panel

    @property
    def ringed(self) -> Sequence[int]:
        """The places of those that drag."""
        order = np.argsort(self.values, kind="stable")
        return range(len(order)) if len(order) <= HANDFUL else sorted(order[[0, -1]])

    def handles(self, heights: Sequence[float], noun: str = "Observation") -> list[Handle]:
        return [Handle(self.each[i], heights[i], f"{noun} {i + 1}") for i in self.ringed]
