"""ℓ on a grid that hugs the region where the data are possible, so its edges are exact."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mle_core.numerics.arrays import Array, Mask, Numbers
from mle_core.numerics.bisection import last_possible

Window = tuple[float, float]
Test = Callable[..., Mask]

_SCAN = 41


def _scan(window: Window, centre: float) -> Array:
    return np.union1d(np.linspace(*window, _SCAN), np.clip(centre, *window))


def possible_interval(possible: Test, window: Window, centre: float) -> Window:
    """The part of `window` from its first possible value to its last."""
    points = _scan(window, centre)
    found = np.flatnonzero(possible(points))
    if len(found) in (0, len(points)):
        return window
    ends = found[[0, -1]]
    beyond = np.clip(ends + np.array([-1, 1]), 0, len(points) - 1)
    low, high = last_possible(possible, points[ends], points[beyond])
    return float(low), float(high)


@dataclass(frozen=True)
class Spacing:
    """Spreads grid lines evenly within `scale` of `centre`, and ever more thinly beyond."""

    centre: Numbers
    scale: float
    lean: float = 0.0
    """How far the centre moves with each unit of another coordinate, to follow a ridge."""

    def moved(self, by: Numbers) -> "Spacing":
        return Spacing(self.centre + self.lean * by, self.scale) if self.lean else self

    def _stretched(self, at: Numbers) -> Array:
        return np.arcsinh((at - self.centre) / self.scale)

    def knots(self, low: Numbers, high: Numbers, count: int) -> Array:
        even = np.linspace(self._stretched(low), self._stretched(high), count)
        return np.clip(self.centre + self.scale * np.sinh(even), low, high)

    def fraction(self, at: Numbers, low: Numbers, high: Numbers) -> Array:
        """How far along the knots from `low` to `high` a point lies, from 0 to 1."""
        start = self._stretched(low)
        return np.where(
            high > low, (self._stretched(at) - start) / (self._stretched(high) - start), 0.0
        )


@dataclass(frozen=True)
class PossibleArea:
    """The possible part of a window: at each `x`, the heights from `bottom` to `top`."""

    x: Array
    bottom: Array
    top: Array
    whole: bool

    def grid(self, knots: int, across: Spacing, up: Spacing) -> tuple[Array, Array]:
        """x[column] and y[row, column], spread over the region."""
        x = across.knots(self.x[0], self.x[-1], knots)
        bottom, top = (np.interp(x, self.x, edge) for edge in (self.bottom, self.top))
        return x, up.moved(x - across.centre).knots(bottom, top, knots)


def possible_region(
    possible: Test, windows: tuple[Window, ...], centre: tuple[float, ...]
) -> PossibleArea:
    """Find the region, taking it to meet each vertical line in one piece, as convex ones do."""
    x, y = map(_scan, windows, centre)
    allowed = possible(x, y[:, None])
    if allowed.all() or not allowed.any():
        return PossibleArea(x[[0, -1]], y[[0, 0]], y[[-1, -1]], whole=True)

    def column_is_possible(at: Array) -> Mask:
        return np.asarray(possible(at[..., None], y).any(axis=-1))

    left, right = possible_interval(column_is_possible, windows[0], centre[0])
    # Closer together towards the ends, where a curved edge turns fastest.
    spread = left + (right - left) * (1 - np.cos(np.linspace(0, np.pi, _SCAN))) / 2
    x = np.union1d(np.clip(spread, left, right), np.clip(centre[0], left, right))
    allowed = possible(x, y[:, None])
    ends = np.r_[allowed.argmax(axis=0), len(y) - 1 - allowed[::-1].argmax(axis=0)]
    beyond = np.clip(ends + np.repeat([-1, 1], len(x)), 0, len(y) - 1)
    both = np.tile(x, 2)
    bottom, top = last_possible(lambda at: possible(both, at), y[ends], y[beyond]).reshape(2, -1)
    return PossibleArea(x, bottom, top, whole=False)
