"""Coordinates in which no step can leave a parameter's range.

They are logarithms for a parameter bounded on one side, logits for one bounded on both, and the
parameter itself otherwise. Only moves are ever converted, so a large value keeps its digits.
"""

from collections.abc import Sequence

import numpy as np

from mle_core.numerics.arrays import Array
from mle_core.search.parameter import Parameter

_STAGES = 16


class Coordinates:
    def __init__(self, parameters: Sequence[Parameter]) -> None:
        self.lower = np.array([p.lower for p in parameters], dtype=float)
        self.upper = np.array([p.upper for p in parameters], dtype=float)
        self.bounded = np.isfinite(self.lower) | np.isfinite(self.upper)
        self.closed = np.array([(p.includes_lower, p.includes_upper) for p in parameters]).T
        self._plain = 1.0 * ~self.bounded

    def move(self, theta: Array, step: Array) -> Array:
        """The parameters that `step` leads to. One formula serves the logarithm and the logit."""
        growth = np.exp(step * self.bounded)
        below, above = 1 / (theta - self.lower), 1 / (self.upper - theta)
        return theta + np.where(self.bounded, np.expm1(step) / (below + above * growth), step)

    def leap(self, theta: Array, step: Array) -> Array:
        """A long `move`, made in stages: all at once, it would cancel to the range's very end."""
        for _ in range(_STAGES):
            theta = self.move(theta, step / _STAGES)
        return theta

    def end(self, index: int, direction: float) -> float:
        """The end of one parameter's range that a step of this sign heads for."""
        return float((self.upper if direction > 0 else self.lower)[index])

    def slopes(self, theta: Array) -> tuple[Array, Array]:
        """The parameters' first derivatives in the coordinates, and second over first."""
        below, above = 1 / (theta - self.lower), 1 / (self.upper - theta)
        slope = 1 / (below + above + self._plain)
        return slope, (below - above) * slope

    def distance(self, start: Array, end: Array) -> Array:
        """The step that leads from `start` to `end`."""
        up = np.where(self.lower > -np.inf, np.log((end - self.lower) / (start - self.lower)), 0)
        down = np.where(self.upper < np.inf, np.log((self.upper - start) / (self.upper - end)), 0)
        return np.where(self.bounded, up + down, end - start)

    def gradient_and_curvature(
        self, theta: Array, score: Array, hessian: Array
    ) -> tuple[Array, Array]:
        """ℓ's gradient and minus its Hessian in these coordinates."""
        slope, second_over_first = self.slopes(theta)
        gradient = score * slope
        curvature = hessian * slope[..., :, None] * -slope[..., None, :]
        np.einsum("...ii->...i", curvature)[...] -= gradient * second_over_first
        return gradient, curvature
