"""Profile-likelihood intervals: where ℓ, maximised over the other parameters, meets a cut-off."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.optimize import brentq

from mle_core.numerics.arrays import Array
from mle_core.numerics.bisection import bisect, last_true
from mle_core.numerics.tolerances import SEARCH_ERROR
from mle_core.search.coordinates import Coordinates
from mle_core.search.likelihood import Likelihood, restrict
from mle_core.search.maximise import maximise
from mle_core.search.newton import climb
from mle_core.search.parameter import Parameter
from mle_core.search.verdict import Status, Verdict, has_one_peak

_FURTHEST = 150.0  # in a logarithm: an end further out than this is reported as the range's end
_FURTHEST_INSIDE = 400.0
_ON_THE_CUT = 1e-11


@dataclass(frozen=True)
class ConfidenceRegion:
    """The parameter values at which ℓ is within z²/2 of the `top`."""

    likelihood: Likelihood
    top: Verdict
    anchor: tuple[float, ...]
    z: float

    @property
    def cut(self) -> float:
        return self.top.loglik - self.z**2 / 2

    @np.errstate(all="ignore")
    def interval(self, name: str, covariance: Array | None) -> tuple[float, float]:
        """The least and greatest values of one parameter in the region."""
        likelihood = self.likelihood
        index, free = likelihood.names.index(name), likelihood.free
        parameter, own = likelihood.parameters[index], free.index(index)
        spread = likelihood.step_scales[index] / math.sqrt(likelihood.size)
        step = None if covariance is None else self.z * math.sqrt(covariance[own, own])
        if drop := likelihood.theory.profile_drop(name, likelihood.data, likelihood.fixed):
            exact = cache(lambda value: self.z**2 / 2 - drop(value))
            walk = _Bracketing(parameter, exact, exact, self.z, step, spread, level=0.0)
            return walk.outwards(self.anchor[index], -1), walk.outwards(self.anchor[index], 1)
        profile = _Profile(self, index)
        excess = profile.excess
        inside = [theta[index] for loglik, theta in self.top.peaks if loglik > self.cut]
        low = high = math.nan
        if covariance is not None and step is not None:
            if len(inside) <= 1:
                low, high = self._newton_ends(free, index, covariance[own] * self.z**2 / step)
            held = likelihood.holding({name: self.anchor[index]})
            if held.free and not has_one_peak(held.proof()):
                # The other parameters may have a higher peak than the one that was followed.
                low, high = (
                    e if e == e and excess(e) < SEARCH_ERROR else math.nan for e in (low, high)
                )
        reached = self._limits_inside(name)
        low = float(parameter.lower) if parameter.lower in reached else low
        high = float(parameter.upper) if parameter.upper in reached else high
        if not math.isnan(low + high):
            return low, high
        # A followed peak is lost in rounding sooner than one that is searched for afresh.
        level = 3e-3 if self.top.status == Status.LOCAL_ONLY else 1e-9
        walk = _Bracketing(parameter, excess, profile.followed, self.z, step, spread, level)
        if self.top.theta is None:
            limit = (self.top.limit or {}).get(name, math.nan)
            inside = walk.find_inside(self.anchor[index], limit)
        inside = [*(inside or [self.anchor[index]]), *self._at_discrete_ends(index)]
        return (
            walk.outwards(min(inside), -1) if math.isnan(low) else low,
            walk.outwards(max(inside), 1) if math.isnan(high) else high,
        )

    def _at_discrete_ends(self, index: int) -> list[float]:
        """Each value of a discrete parameter has its own piece of the region. These flank it."""
        likelihood, tops = self.likelihood, []
        if not likelihood.parameters[index].discrete:
            for each in likelihood.free_discrete(likelihood.fixed):
                ends = filter(math.isfinite, each.inwards(*self.interval(each.name, None)))
                tops += [maximise(likelihood.holding({each.name: end})) for end in ends]
        return [top.theta[index] for top in tops if top.theta and top.loglik > self.cut]

    def _limits_inside(self, name: str) -> list[float]:
        """The parameter's limit at each edge where ℓ is known to end above the cut-off."""
        if self.top.status == Status.LOCAL_ONLY:
            return []
        edges = [self.top, *self.likelihood.far_limits()]
        if not has_one_peak(self.likelihood.proof()):
            settled = self.likelihood.settled()
            if settled is None or (settled.status is Status.INTERIOR and not settled.proved):
                edges += self.likelihood.edge_verdicts()
        return [e.limit[name] for e in edges if e.limit and name in e.limit and e.loglik > self.cut]

    def _newton_ends(self, free: list[int], index: int, reach: Array) -> list[float]:
        """Both ends at once, by Newton's method on the end and the other parameters together.

        It starts from the Wald interval's ends. NaN marks an end that it did not reach.
        """
        space = Coordinates([self.likelihood.parameters[i] for i in free])
        own, sides = free.index(index), np.array([-1.0, 1.0])
        others = [i for i in range(len(free)) if i != own]
        theta = np.array([self.anchor, self.anchor])
        step = np.outer(sides, reach / space.slopes(theta[0, free])[0])
        for _ in range(12):
            step /= (np.abs(step) * space.bounded / 2).max(axis=1, keepdims=True, initial=1.0)
            theta[:, free] = point = space.move(theta[:, free], step)
            loglik, score, hessian = restrict(self.likelihood.derivatives(theta.T), free)
            gradient, curvature = space.gradient_and_curvature(point, score, hessian)
            pulls = np.stack([gradient[:, others], curvature[:, others, own]], axis=-1)
            try:
                solved = np.linalg.solve(curvature[:, others][:, :, others], pulls)
            except np.linalg.LinAlgError:
                return [math.nan, math.nan]
            gain, lean = np.vecmat(solved[..., 0], pulls).T
            slope = gradient[:, own] - lean
            root = np.sqrt(
                2 * (self.top.loglik - loglik) - gain
            )  # nearly straight in the parameter
            step[:, own] = (root - self.z) * root / slope
            step[:, others] = solved[..., 0] - solved[..., 1] * step[:, [own]]
            arrived = (np.abs(root - self.z) < 1e-5) & (np.abs(gain) < 1e-8)
            if (arrived | np.isnan(root)).all():
                break
        ends = space.move(point, step)[:, own]
        sound = arrived & (slope * sides < 0) & ((ends - self.anchor[index]) * sides > 0)
        return np.where(sound, ends, np.nan).tolist()


class _Profile:
    """The profile's height above the cut-off, along the parameter numbered `index`."""

    def __init__(self, region: ConfidenceRegion, index: int) -> None:
        self.likelihood, self.top, self.cut = region.likelihood, region.top, region.cut
        self.index, self.name = index, region.likelihood.names[index]
        self.others = [other for other in region.likelihood.free if other != index]
        self.visited = {region.anchor}
        local = region.top.status == Status.LOCAL_ONLY
        self.excess = cache(self._locally if local else self._globally)

    def _globally(self, value: float) -> float:
        """NaN where it could not be found."""
        found = maximise(self.likelihood.holding({self.name: value}))
        if found.theta:
            self.visited.add(found.theta)
        return math.nan if found.status == Status.NOT_CONVERGED else found.loglik - self.cut

    def _start(self, value: float) -> Array:
        index = self.index
        near = np.array(sorted(self.visited, key=lambda point: abs(point[index] - value))[:2])
        guesses = near[:1]
        if len(near) == 2:  # on a narrow ridge, only a step along it stays near the top
            share = (value - near[0, index]) / (near[0, index] - near[1, index])
            guesses = np.array([near[0], near[0] + share * (near[0] - near[1])])
        guesses[:, index] = value
        return guesses[[np.argmax(self.likelihood.loglik(guesses.T))]]

    def _locally(self, value: float) -> float:
        """Follow the one peak, from the nearest point on it: elsewhere ℓ is unbounded."""
        start = self._start(value)
        if self.others and self.likelihood.loglik(start[0]) == -math.inf:
            # The move has carried an end of the support past the data.
            start[0] = self.likelihood.holding({self.name: value}).best_start()
        end = climb(self.likelihood, start, self.others, steps=60)
        if end.converged[0]:
            self.visited.add(tuple(end.theta[0]))
        elif end.loglik[0] > self.top.loglik:
            return math.inf  # it has slid into a spike
        return float(end.loglik[0]) - self.cut

    def followed(self, value: float) -> float:
        """A lower bound that takes one short climb and no search; NaN if that does not settle."""
        likelihood = self.likelihood
        if not self.others or not likelihood.smooth or self.top.status == Status.LOCAL_ONLY:
            return math.nan
        start = self._start(value)
        moving = [i for i in self.others if start[0, i] not in likelihood.parameters[i].closed_ends]
        end = climb(likelihood, start, moving, steps=10)
        return float(end.loglik[0]) - self.cut if end.converged[0] else math.nan


@dataclass(frozen=True)
class _Bracketing:
    """Strides of growing length along one parameter, to bracket where `excess` changes sign."""

    parameter: Parameter
    excess: Callable[[float], float]
    followed: Callable[[float], float]
    z: float
    step: float | None  # the Wald interval's half-width, if there is one
    spread: float  # a length on the data's scale, if there is not
    level: float  # a change in the profile this small, over a leap, shows that it has levelled off

    def find_inside(self, origin: float, limit: float) -> list[float]:
        """With no maximum: values that belong to the interval, on the way to the supremum."""
        if self.parameter.contains(limit):
            return [limit]
        sides = (-1, 1) if math.isnan(limit) else (1 if limit > origin else -1,)
        values = [origin, *(value for side in sides for value in self._strides(origin, side))]
        if not any(self.excess(value) >= 0 for value in values):
            # A parameter that heads for its limit like the exponential of another can be far out.
            best = self._nearest(values)
            values += self._strides(best, 1 if best > origin else -1, _FURTHEST_INSIDE)
        for value in values:
            if self.excess(value) >= 0:
                return [value]
        # The whole region lies beyond what floats can follow, so give a bound that holds it.
        best = self._nearest(values)
        return [best, self.parameter.upper if best > origin else self.parameter.lower]

    def _nearest(self, values: list[float]) -> float:
        return max(values, key=lambda value: np.nan_to_num(self.excess(value), nan=-np.inf))

    def outwards(self, inside: float, side: int) -> float:
        end = float(self.parameter.upper if side > 0 else self.parameter.lower)
        if inside == end or self.excess(math.nextafter(inside, end)) == -math.inf:
            return float(inside)
        if end in self.parameter.closed_ends and self.excess(end) >= 0:
            return end
        positive = self.parameter.lower >= 0 and inside > 0
        for value in self._strides(inside, side):
            if self.excess(value) < 0:
                return self._crossing(inside, value)
            if self.excess(value) == math.inf:
                return self._before_lost(inside, value)
            newly_lost = math.isnan(self.excess(value)) and self.excess(inside) >= 0
            if newly_lost and (crossing := self._before_lost(inside, value)) != end:
                return crossing  # the stride went past it
            leap = positive and not inside / 50 < value < inside * 50
            if leap and abs(self.excess(value) - self.excess(inside)) < self.level:
                break  # the profile has levelled off above the cut-off
            inside = value
        return end

    def _before_lost(self, inside: float, lost: float) -> float:
        """Nothing bounds a peak that is lost above the cut-off, in a spike or beyond all floats."""
        end = float(self.parameter.upper if lost > inside else self.parameter.lower)
        inside, beyond = bisect(lambda at: 0 <= self.excess(at) < math.inf, inside, lost, steps=8)
        return self._crossing(inside, beyond) if self.excess(beyond) < 0 else end

    def _crossing(self, inside: float, outside: float) -> float:
        def to_go(value: float, excess_at: Callable[[float], float]) -> float:
            """In the root of twice the drop, which is nearly straight."""
            excess = float(np.clip(excess_at(value), -1e3, 1e3))
            gap = 2 * excess / (self.z + math.sqrt(max(self.z**2 - 2 * excess, 0.0)))
            return 0.0 if abs(gap) < _ON_THE_CUT * self.z else gap

        def root(excess_at: Callable[[float], float]) -> float:
            return brentq(to_go, inside, outside, (excess_at,), tolerance, maxiter=300, disp=False)

        if self.excess(inside) < 0:
            # At a limit the profile can jump: the region may begin just beside it, or not at all.
            beside = inside + (outside - inside) * 0.03 ** np.arange(1, 6)
            if (found := next((v for v in beside if self.excess(v) >= 0), None)) is None:
                return inside
            inside = found
        sizes = abs(outside - inside), abs(outside) or 1.0, abs(inside) or 1.0, self.spread
        tolerance = 1e-13 * min(sizes)
        with suppress(ValueError):  # SciPy's word for a NaN, or for no change of sign
            if abs(self.excess(end := root(self.followed))) < 100 * _ON_THE_CUT:
                return end
        end = root(lambda value: float(np.nan_to_num(self.excess(value))))
        if math.isnan(self.excess(end)):
            return self._before_lost(inside, end)
        doubt = math.copysign(2 * tolerance + 16 * math.ulp(end), outside - inside)
        if (
            self.excess(end) > SEARCH_ERROR and self.excess(end + doubt) == -math.inf
        ):  # a cliff, no root
            return last_true(lambda value: self.excess(value) > -math.inf, end, end + doubt)
        return end

    def _strides(self, origin: float, side: int, furthest: float = _FURTHEST) -> list[float]:
        space, point = Coordinates([self.parameter]), np.array([origin], dtype=float)
        if origin in self.parameter.closed_ends:
            point += side * 1e-12
        if space.bounded[0]:
            first = min(self.step / space.slopes(point)[0][0], 1.0) if self.step else 0.5
            lengths = np.minimum(first * 2.0 ** np.arange(60), 30)
            lengths = lengths[lengths.cumsum() < furthest]
        else:
            lengths = (self.step or self.spread) * 3.0 ** np.arange(26)
        values = []
        for length in lengths:
            point = space.move(point, np.array([side * length]))
            if not self.parameter.lower < point[0] < self.parameter.upper:
                break
            values.append(float(point[0]))
        return values
