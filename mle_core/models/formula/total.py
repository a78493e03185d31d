"""Integrals and sums of a density whose location and scale are not known beforehand."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.integrate import tanhsinh

from mle_core.numerics.arrays import Array

TOLERANCE = 1e-4
_TERMS = 20_000  # added one by one on each side of the mode; an integral stands in for the rest

FunctionOfX = Callable[[Array], Array]


class Total(NamedTuple):
    """An integral or a sum, and how far out it could be."""

    value: float
    error: float

    def differs_from(self, other: float) -> bool:
        return self.diverges or abs(self.value - other) > TOLERANCE * other + self.error

    @property
    def diverges(self) -> bool:
        return self.value == math.inf or (self.value > 2 and self.error > self.value / 100)


def ladder(low: float, high: float, marks: Sequence[float], whole: bool) -> Array:
    """Points of the support at every scale of distance from its ends and from each mark."""
    centres = np.array([mark for mark in (0.0, low, high, *marks) if math.isfinite(mark)])
    size = max(float(np.abs(marks).max(initial=0.0)) or 1.0, 1e-150)
    # It reaches far past every mark, since a tail is judged by its last rungs. A count's stops
    # as soon as it can: a difference of ln Γ loses all its digits beyond about 10¹².
    shortest, longest = (1, max(1e12, 1e6 * size)) if whole else (min(size, 1) / 8**12, size * 1e30)
    rungs = shortest * 8.0 ** np.arange(math.log(min(longest, 1e300), 8) - math.log(shortest, 8))
    points = np.concatenate([centres, (centres[:, None] + np.append(rungs, -rungs)).ravel()])
    points = np.unique(np.round(points) if whole else points)
    return points[(points >= low) & (points <= high)]


class Integrand:
    """A density on its support. `marks` are where a peak or a kink may be."""

    @np.errstate(all="ignore")
    def __init__(
        self, log_density: FunctionOfX, low: float, high: float, marks: Sequence[float], whole: bool
    ) -> None:
        self._log_density, self._low, self._high, self._whole = log_density, low, high, whole
        # The logarithm shows the way to a peak too narrow for any fixed set of points to land on.
        x = ladder(low, high, marks, whole)
        for _ in range(10):
            best = int(np.argmax(np.nan_to_num(log_density(x), nan=-np.inf, posinf=-np.inf)))
            mode, x = x[best], np.linspace(x[max(best - 1, 0)], x[min(best + 1, len(x) - 1)], 65)
            x = np.unique(np.round(x)) if whole else x
        self._mode, self._cuts = float(mode), ladder(low, high, [*marks, mode], whole)

    def _density(self, x: Array) -> Array:
        """Single points at which it is infinite or undefined are left out."""
        logarithms = self._log_density(x)
        return np.exp(np.where(logarithms < np.inf, logarithms, -np.inf))

    @np.errstate(all="ignore")
    def total(self) -> Total:
        mode, cuts, density = self._mode, self._cuts, self._density
        down, up = self._low == -math.inf, self._high == math.inf
        if not self._whole:
            steps = np.spacing(abs(mode)) * np.array([-1e4, 0, 1e4])
            before, top, after = self._log_density(mode + steps)
            if mode and np.fmax(before, after) < top - 0.1 and abs(top) < 700:
                return Total(0.0, math.inf)  # the peak is only a few floating-point numbers wide
            return _integral(density, cuts, (down, up))
        first, last = max(self._low, mode - _TERMS), min(self._high, mode + _TERMS)
        below = _integral(density, np.append(cuts[cuts < first], first - 0.5), (down, False))
        above = _integral(density, np.append(last + 0.5, cuts[cuts > last]), (False, up))
        counted = density(np.arange(first, last + 1)).sum()
        return Total(float(below.value + counted + above.value), below.error + above.error)

    @np.errstate(all="ignore")
    def quantile(self, u: Array) -> Array:
        """Read off a fine table of the distribution function: good to about four figures."""
        edges = np.linspace(self._cuts[:-1], self._cuts[1:], 400).ravel()
        if self._whole:
            near = np.clip(self._mode + np.arange(-_TERMS, _TERMS), self._low, self._high)
            edges = np.concatenate([np.round(edges), near, [self._cuts[-1] + 1]]) - 0.5
        edges = np.unique(edges)
        masses = np.diff(edges) * self._density((edges[:-1] + edges[1:]) / 2)
        x = np.interp(u, np.append(0, masses.cumsum()) / masses.sum(), edges)
        return np.round(x) if self._whole else x


def _integral(density: FunctionOfX, cuts: Array, endless: tuple[bool, bool]) -> Total:
    if len(cuts) < 2:
        return Total(0.0, 0.0)
    pieces = tanhsinh(density, cuts[:-1], cuts[1:], atol=1e-11, rtol=1e-9, minlevel=3, maxlevel=5)
    if (density(cuts[1:-1]) == math.inf).any():
        return Total(math.inf, 0.0)
    areas, errors = np.nan_to_num(pieces.integral), np.nan_to_num(pieces.error)
    # Whatever is left in the outermost pieces hints at how much lies beyond them.
    beyond = endless[0] * areas[cuts[1:] <= cuts[0] / 16].sum()
    beyond += endless[1] * areas[cuts[:-1] >= cuts[-1] / 16].sum()
    return Total(float(areas.sum()), float(100 * (errors.sum() + beyond)))
