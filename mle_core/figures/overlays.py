"""A model drawn over data: at the probe, at the maximum and at the truth."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mle_core.figures import marks
from mle_core.figures.live import Value
from mle_core.figures.marks import Mark
from mle_core.figures.scene import Axis
from mle_core.numerics.arrays import Array
from mle_core.search.parameter import Theta

#: Turns a function of the model's parameters into its live value at the probe.
AtProbe = Callable[[Callable[[Theta], Value]], Value]


@dataclass(frozen=True)
class Overlays:
    """The three parameter values at which a panel draws the model."""

    at_probe: AtProbe
    estimate: Theta | None
    truth: Theta | None

    def lines(self, x: Value, heights: Callable[[Theta], Value]) -> list[Mark]:
        return [
            *self.references(lambda theta: (x, heights(theta))),
            probe_line(x, self.at_probe(heights)),
        ]

    def shape_at_probe(self, shape: Callable[[Theta], tuple[Value, Value]]) -> tuple[Value, Value]:
        return self.at_probe(lambda at: shape(at)[0]), self.at_probe(lambda at: shape(at)[1])

    def references(self, shape: Callable[[Theta], tuple[Value, Value]]) -> list[Mark]:
        drawn = []
        if self.truth is not None:
            drawn.append(marks.line(*shape(self.truth), "truth", dash="dot", name="truth"))
        if self.estimate is not None:
            drawn.append(marks.line(*shape(self.estimate), "maximum", dash="dash", name="best fit"))
        return drawn


def probe_line(x: Value, y: Value) -> Mark:
    return marks.line(x, y, "probe", width=2.5, name="model at the probe")


def padded(title: str, values: ArrayLike, margin: float = 0.15) -> Axis:
    """An axis that holds `values` with room to spare."""
    low, high = float(np.min(values)), float(np.max(values))
    pad = margin * (high - low) or abs(low) / 4 or 1.0
    return Axis(title, low - pad, high + pad)


def per_point(theta: Theta) -> list[Array]:
    """The parameters with a last axis added, for the points along a curve."""
    return [np.expand_dims(value, -1) for value in theta]
