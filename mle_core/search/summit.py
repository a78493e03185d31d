"""The shape of ℓ about its highest point, where it may have a kink, a cliff or a level top."""

import math
from itertools import product

import numpy as np

from mle_core.numerics.arrays import Array
from mle_core.numerics.bisection import last_true
from mle_core.numerics.tolerances import NEAR_PEAK, ROUNDING, rounding
from mle_core.search.likelihood import Likelihood, restrict
from mle_core.search.newton import newton_step

_NARROWEST = 1e-4  # of a unit: a narrower top is a point
_SIGHT = 1e3  # units
_DEPTHS = (0.1, 1, 10)  # in roundings of ℓ, evenly spaced in their logarithms


def search_error(value: float, unit: float) -> float:
    """How far from `value` a search may end. `unit` is a large move for that parameter."""
    return float(1e-7 * unit + 8 * np.spacing(abs(value)))


def as_ordinary_peak(likelihood: Likelihood, theta: Array, units: Array) -> Array | None:
    """`theta`, if it is a peak through which the score and the Hessian pass with no jump.

    Exactly on |x − m| = 0 a formula's Hessian can be wrong, so the last digits may be moved.
    """
    rough = np.array([name in likelihood.nonsmooth for name in likelihood.names])
    rough &= np.isin(np.arange(len(theta)), likelihood.free)
    for point in theta, theta + rough * 8 * np.spacing(np.abs(theta) + units):
        if _is_rounded(likelihood, point, np.flatnonzero(rough).tolist(), units):
            return point
    return None


def _is_rounded(likelihood: Likelihood, theta: Array, rough: list[int], units: Array) -> bool:
    free = likelihood.free
    _, score, hessian = restrict(likelihood.derivatives(theta), free)
    if not np.isfinite(hessian + score).all():
        return False
    step, least = newton_step(score, -hessian)
    if not (least > ROUNDING and score @ step < NEAR_PEAK):
        return False
    sizes = np.sqrt(np.outer(hessian.diagonal(), hessian.diagonal()))
    # On a flat top Newton's step goes only part of the way, so look beyond it too.
    for index, steps in product(rough, (0, 3)):
        at = free.index(index)
        reach = search_error(theta[index], units[index]) + steps * abs(step[at])
        move = reach * (np.arange(len(theta)) == index)
        (_, up, before), (_, down, after) = (
            restrict(likelihood.derivatives(theta + side * move), free) for side in (-1, 1)
        )
        steady = (np.abs(before - after) < sizes / 10) & (
            np.abs((before + after) / 2 - hessian) < sizes / 1000
        )
        if not (steady.all() and abs(up[at] - down[at]) < 4 * reach * sizes[at, at]):
            return False
    return True


class Summit:
    """The heights of ℓ as one parameter moves away from `theta`."""

    def __init__(self, likelihood: Likelihood, theta: Array, index: int, unit: float) -> None:
        self.likelihood, self.theta, self.index, self.unit = likelihood, theta, index, unit
        self.place, self.height = float(theta[index]), float(likelihood.loglik(theta))
        self._blur = rounding(self.height)

    def _drop(self, value: float | Array) -> Array:
        point = [value if i == self.index else t for i, t in enumerate(self.theta)]
        return self.height - self.likelihood.loglik(point)

    def _last_within(self, depth: float, outside: float) -> float:
        """The last value on the way to `outside`, to the final bit, less than `depth` down."""
        if self._drop(outside) < depth:
            return math.copysign(math.inf, outside - self.place)
        return last_true(lambda value: bool(self._drop(value) < depth), self.place, outside)

    def cliff(self) -> float | None:
        """The last possible value, if it is within the search's own error."""
        nudge = search_error(self.place, self.unit)
        for outside in (self.place - nudge, self.place + nudge):
            if self._drop(outside) == math.inf:
                return self._last_within(math.inf, outside)
        return None

    def level_stretch(self) -> tuple[float, float] | None:
        """The ends of the values that fit equally well, or None if the top is a point."""
        depth, sides = self._blur / 100, (-self.unit, self.unit)
        # Far from zero, the gap between two floats can be wider than the top of a peak.
        least = max(_NARROWEST * self.unit, search_error(self.place, self.unit))
        if all(self._drop(self.place + side * least / 2) >= depth for side in (-1, 1)):
            return None
        low, high = (self._last_within(depth, self.place + side * _SIGHT) for side in sides)
        if not high - low > least:
            return None
        first, last = self._true_end(low), self._true_end(high)
        return (first, last) if last - first >= (high - low) / 10 else None

    def _true_end(self, seen: float) -> float:
        """Rounding widens any top. Its ends at three depths extrapolate to the one at no depth."""
        if math.isinf(seen) or seen == self.place:
            return seen
        outside = self.place + math.copysign(_SIGHT * self.unit, seen - self.place)
        near, middle, far = (self._last_within(each * self._blur, outside) for each in _DEPTHS)
        if not (1.1 * abs(middle - near) < abs(far - middle) < math.inf):
            return seen
        return near - (middle - near) ** 2 / (far - 2 * middle + near)

    def is_pointed(self) -> bool:
        """Whether ℓ, on either side, starts to fall more abruptly than a parabola does."""
        for side in (-self.unit, self.unit):
            drops = self._drop(self.place + side * _SIGHT * 4.0 ** np.arange(-32, 1))
            first = int(np.argmax(drops[:-1] > 10 * self._blur))
            if not drops[first + 1] > 14 * drops[first] > 0:  # a parabola's would be 16 times
                return True
        return False
