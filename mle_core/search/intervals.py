"""Profile-likelihood intervals: where ℓ, maximised over the other parameters, falls to a cut-off."""

import math
from collections.abc import Callable

import numpy as np
from scipy.optimize import brentq

from mle_core.models import Finding, Model, Status
from mle_core.models.base import ONE_PEAK, Fixed, Theta
from mle_core.sample import Array, Sample
from mle_core.search.coordinates import Coordinates
from mle_core.search.maximise import maximise
from mle_core.search.newton import climb

_FURTHEST = 60.0  # in a logarithm: an end further out than this is reported as the range's end


@np.errstate(all="ignore")
def profile_interval(
    model: Model,
    sample: Sample,
    fixed: Fixed,
    top: Finding,
    anchor: Theta,
    name: str,
    z: float,
    covariance: Array | None,
) -> tuple[float, float]:
    """The least and greatest values of `name` whose profile is within z²/2 of the top.

    An end is the end of the parameter's range if the profile never falls that far.
    """
    index, cut = model.names.index(name), top.height - z * z / 2
    theta = np.array(anchor, dtype=float)
    height_at = _profile_function(model, sample, fixed, top, theta, index)
    ends, step = [math.nan, math.nan], None
    if covariance is not None:
        free = model.free_indices(fixed)
        column = covariance[free.index(index)]
        step = z * math.sqrt(column[free.index(index)])
        if sum(height > cut for height, _ in top.peaks) <= 1:
            ends = _newton_ends(model, sample, free, index, top, z, column * z * z / step)
        if (
            len(free) > 1
            and model.global_argument(sample, {**fixed, name: theta[index]}) != ONE_PEAK
        ):
            # The other parameters may have a higher peak than the one that was followed.
            ends = [e if math.isfinite(e) and height_at(e) < cut + 1e-6 else math.nan for e in ends]
    if not any(map(math.isnan, ends)):
        return ends[0], ends[1]
    walk = _Walk(model, sample, index, lambda value: height_at(value) - cut, step)
    inside = [point[index] for height, point in top.peaks if height > cut]
    inside = inside or [
        theta[index] if top.theta else walk.find_inside(theta[index], top.limit or {})
    ]
    low = walk.outwards(min(inside), -1) if math.isnan(ends[0]) else ends[0]
    return low, walk.outwards(max(inside), 1) if math.isnan(ends[1]) else ends[1]


def _newton_ends(
    model: Model, sample: Sample, free: list[int], index: int, top: Finding, z: float, reach: Array
) -> list[float]:
    """Both ends at once, by Newton's method on the end and the other parameters together.

    It starts from the Wald interval's ends. NaN marks an end that it did not reach.
    """
    space = Coordinates([model.parameters[i] for i in free])
    own = free.index(index)
    others = [i for i in range(len(free)) if i != own]
    sides = np.array([-1.0, 1.0])
    theta = np.array([top.theta, top.theta])
    step = np.outer(sides, reach / space.slopes(theta[0, free])[0])
    for _ in range(12):
        step /= (np.abs(step) * space.bounded / 2).max(axis=1, keepdims=True, initial=1.0)
        theta[:, free] = point = space.move(theta[:, free], step)
        height, score, hessian = model.derivatives(theta.T, sample)
        gradient, curvature = space.gradient_and_curvature(
            point, score[:, free], hessian[:, free][:, :, free]
        )
        slope, gain = gradient[:, own], np.zeros(2)
        if others:
            sides_of = np.stack([gradient[:, others], curvature[:, others, own]], axis=-1)
            try:
                solved = np.linalg.solve(curvature[:, others][:, :, others], sides_of)
            except np.linalg.LinAlgError:
                return [math.nan, math.nan]
            gain = np.vecdot(sides_of[..., 0], solved[..., 0]) / 2
            slope = slope - np.vecdot(sides_of[..., 1], solved[..., 0])
        root = np.sqrt(2 * (top.height - height - gain))  # nearly straight in the parameter
        step[:, own] = (root - z) * root / slope
        if others:
            step[:, others] = solved[..., 0] - solved[..., 1] * step[:, [own]]
        arrived = (np.abs(root - z) < 1e-5) & (np.abs(gain) < 1e-8)
        if (arrived | np.isnan(root)).all():
            break
    ends = space.move(point, step)[:, own]
    sound = arrived & (slope * sides < 0) & ((ends - np.array(top.theta)[index]) * sides > 0)
    return np.where(sound, ends, np.nan).tolist()


def _profile_function(
    model: Model, sample: Sample, fixed: Fixed, top: Finding, theta: Array, index: int
) -> Callable[[float], float]:
    name, visited = model.names[index], [theta]
    others = model.free_indices({**fixed, name: 0})

    def globally(value: float) -> float:
        found = maximise(model, sample, {**fixed, name: value})
        return math.nan if found.status == Status.NOT_CONVERGED else found.height

    def locally(value: float) -> float:
        """Follow the one peak, from the nearest point on it: elsewhere ℓ is unbounded."""
        start = min(visited, key=lambda point: abs(point[index] - value)).copy()
        start[index] = value
        if not others:
            return float(model.loglik(start, sample))
        end = climb(model, sample, start[None], others, steps=60)
        if end.converged[0]:
            visited.append(end.theta[0])
        return float(end.loglik[0])

    return locally if top.status == Status.LOCAL_ONLY else globally


class _Walk:
    """Strides of growing length along one parameter, to bracket where `excess` changes sign."""

    def __init__(
        self,
        model: Model,
        sample: Sample,
        index: int,
        excess: Callable[[float], float],
        step: float | None,
    ) -> None:
        self.parameter, self.excess, self.step = model.parameters[index], excess, step
        self.space = Coordinates([self.parameter])
        self.spread = float(np.ptp(sample.points[0])) / math.sqrt(sample.size)

    def _strides(self, origin: float, side: int) -> list[float]:
        point = np.array([origin])
        if origin in self.parameter.closed_ends:
            width = min(1.0, self.parameter.upper - self.parameter.lower)
            point += side * 1e-12 * width
        if self.space.bounded[0]:
            first = min(self.step / self.space.slopes(point)[0][0], 1.0) if self.step else 0.5
            lengths = np.diff(np.minimum(first * 2.0 ** np.arange(60), _FURTHEST), prepend=0)
        else:
            lengths = (self.step or self.spread or abs(origin) or 1.0) * 3.0 ** np.arange(26)
        values = []
        for length in lengths[lengths > 0]:
            point = self.space.move(point, np.array([side * length]))
            if not self.parameter.lower < point[0] < self.parameter.upper:
                break
            values.append(float(point[0]))
        return values

    def find_inside(self, origin: float, limit: Fixed) -> float:
        """With no maximum: a value that belongs to the interval, on the way to the supremum."""
        target = limit.get(self.parameter.name, math.nan)
        if self.parameter.contains(target):
            return target
        sides = (-1, 1) if math.isnan(target) else (1 if target > origin else -1,)
        values = [origin, *(value for side in sides for value in self._strides(origin, side))]
        return next((value for value in values if self.excess(value) >= 0), values[-1])

    def outwards(self, inside: float, side: int) -> float:
        end = float(self.parameter.upper if side > 0 else self.parameter.lower)
        if inside == end:
            return end
        if self.excess(math.nextafter(inside, end)) == -math.inf:
            return float(inside)
        seen = []
        for value in self._strides(inside, side):
            seen.append(self.excess(value))
            if self.space.bounded[0] and len(seen) > 4 and np.ptp(seen[-2:]) < 1e-9 < seen[-1]:
                break  # the profile has levelled off above the cut-off
            if seen[-1] < 0:
                tolerance = 1e-13 * min(abs(value - inside), abs(value) or 1.0, abs(inside) or 1.0)
                return brentq(
                    self._finite_excess, inside, value, xtol=tolerance, maxiter=300, disp=False
                )
            inside = value
        return end

    def _finite_excess(self, value: float) -> float:
        return float(np.clip(np.nan_to_num(self.excess(value)), -1e3, 1e3))
