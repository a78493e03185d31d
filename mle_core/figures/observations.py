"""Observations that the visitor can drag. A release writes them into their box, and so the link."""

from collections.abc import Sequence
from functools import reduce

import numpy as np
from numpy.typing import ArrayLike

from mle_core.figures import marks
from mle_core.figures.live import Live, Value, Variable, join
from mle_core.figures.marks import Mark, Text
from mle_core.figures.scene import DraggedData, Handle

#: More than these crowd a phone's plot, and stay still.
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
        self.key = key
        self.values = np.asarray(values, dtype=float)
        step = step or 10.0 ** np.floor(np.log10((high - low) / 50))
        ends = np.ceil(low / step), np.floor(high / step)
        low, high = (float(f"{step * end:.15g}") for end in ends)
        self.each = [
            observation(f"{letter}{place}", value, low, high, float(step))
            for place, value in enumerate(self.values, 1)
        ]
        self.live: Live = join(*self.each)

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

    def dots(self, rise: float, name: str = "data") -> Mark:
        return marks.dots(self.live, np.array(self.levels(rise)), "data", name=name)

    def handles(self, heights: Sequence[float], noun: str = "Observation") -> list[Handle]:
        pairs = enumerate(zip(self.each, heights, strict=True), 1)
        return [Handle(x, height, f"{noun} {place}") for place, (x, height) in pairs]

    @property
    def dragged(self) -> DraggedData:
        return DraggedData(self.key, Text(", ".join(["{:r}"] * len(self.each)), *self.each))


def following_summit(x: Value, y: Value) -> Mark:
    """A closed-form maximum, which moves with the data while its surface waits for the release."""
    return marks.dots(x, y, "maximum", symbol="diamond", size=11)
