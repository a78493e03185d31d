"""Tell a real peak from a ridge, a flat top, or a slope that only levels off."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from mle_core.formatting import plain
from mle_core.models import Finding, Model, Status
from mle_core.models.base import Fixed
from mle_core.models.finding import no_maximum
from mle_core.sample import Array, Sample
from mle_core.search.coordinates import Coordinates
from mle_core.search.flat_top import flattest_point
from mle_core.search.newton import climb, newton_step

HIGHEST_FOUND = "The search found a peak, and no higher point, though that is not a proof."
FAILED = "The search stopped without finding a peak or an edge that the likelihood rises towards."
FLAT_TOP = "The peak is so flat on top that its curvature gives no standard errors."
_FAR = 25.0  # in a logarithm: a parameter that has moved this far is not coming back


def rounding(height: float) -> float:
    """Log-likelihoods closer together than this cannot be told apart."""
    return 1e-10 + 1e-12 * abs(height) if math.isfinite(height) else 0.0


def has_densities(model: Model, sample: Sample) -> bool:
    """Otherwise the likelihood is a product of probabilities, and cannot grow without bound."""
    return sample.exact_size > 0 and not model.discrete


def running_off(heading: Mapping[str, float], settled: Mapping[str, float], top: float) -> Finding:
    """The verdict when a search, and no argument, shows ℓ rising towards an edge."""
    where = " and ".join(f"{name} heads for {plain(end)}" for name, end in heading.items())
    reason = f"The search found no maximum: the likelihood keeps rising as {where}."
    return no_maximum(reason, top, {**settled, **heading})


def falls_away(
    model: Model, sample: Sample, fixed: Fixed, theta: Array, parts: Sequence[float] = (0.01,)
) -> bool:
    """Whether ℓ drops, a small part of a standard error away, as its curvature promises."""
    free = model.free_indices(fixed)
    height, _, hessian = model.derivatives(theta, sample)
    curvature = -hessian[np.ix_(free, free)]
    if not (np.isfinite(curvature).all() and (curvature.diagonal() > 0).all()):
        return False
    unit = np.sqrt(curvature.diagonal())
    values, vectors = np.linalg.eigh(curvature / np.outer(unit, unit))
    if values[0] < 1e-9:
        return False
    moves = np.zeros((len(free), len(theta)))
    moves[:, free] = (vectors / np.sqrt(values)).T / unit
    for part in parts:
        drops = height - model.loglik((theta + part * np.vstack([moves, -moves])).T, sample)
        if (np.abs(2 * drops / part**2 - 1) < 0.5).all():
            return True
    return False


def examine(model: Model, sample: Sample, fixed: Fixed, start: Array, end: Array) -> Finding:
    """Judge a climb that found no ordinary peak, by moving each parameter on and moving it back."""
    free = model.free_indices(fixed)
    space = Coordinates(model.parameters)
    height = float(model.loglik(end, sample))
    low, high = height - 100 * rounding(height), height + 100 * rounding(height)
    travelled = np.nan_to_num(space.distance(start, end))
    plain_stride = np.maximum(np.abs(travelled), 0.1 * sample.spread)
    stride = np.copysign(np.where(space.bounded, 0.5, plain_stride), travelled)
    heading, level, rise, lost = {}, [], 0.0, False
    for index in free:
        name, others = model.names[index], [other for other in free if other != index]
        probes = np.array([end, end, start])
        probes[:2, index] = space.move(end, np.outer([1, -1], stride))[:, index]
        on, back, first = climb(model, sample, probes, others).loglik
        peaked = -math.inf < on < low and back < low
        far = space.bounded[index] and abs(travelled[index]) > _FAR and not peaked
        if (far and first < low) or (on >= low and min(back, first) < low and back <= high):
            heading[name] = float((space.upper if stride[index] > 0 else space.lower)[index])
            rise = max(rise, height - back if far else on - height)
        elif max(on, back) > high:
            lost = True
        elif max(on, back) >= low:
            level.append(name)
    if heading:
        settled = {n: float(v) for n, v in zip(model.names, end, strict=True) if n not in level}
        unbounded = rise > 1e-3 and has_densities(model, sample)
        return running_off(heading, settled, math.inf if unbounded else height)
    if lost:
        return Finding(Status.NOT_CONVERGED, FAILED, height=height)
    if level:
        reason = (
            f"The likelihood is level along a ridge on which {' and '.join(level)} can change, "
            "so the data cannot pick one answer."
        )
        return Finding(Status.NOT_UNIQUE, reason, tuple(end.tolist()), height=height)
    return _lone_peak(model, sample, free, end)


def _lone_peak(model: Model, sample: Sample, free: list[int], theta: Array) -> Finding:
    """ℓ is lower on every side. The peak is flat if its curvature vanishes on closer approach."""

    def assess(point: Array) -> tuple[float, Array, Array]:
        height, score, hessian = model.derivatives(point, sample)
        return float(height), score[free], -hessian[np.ix_(free, free)]

    height, score, curvature = assess(theta)
    if not np.isfinite(curvature).all():
        return Finding(Status.NOT_CONVERGED, FAILED, height=height)
    step = newton_step(score, curvature)[0]
    if score @ step > 1e-5:
        return Finding(Status.NOT_CONVERGED, FAILED, height=height)
    nearer = theta.copy()
    nearer[free] += 3 * step  # at a triple root of the score, Newton's step goes a third of the way
    new_height, _, new_curvature = assess(nearer)
    if np.linalg.det(new_curvature) > 0.5 * np.linalg.det(curvature) > 0:
        return Finding(Status.INTERIOR, HIGHEST_FOUND, tuple(theta.tolist()), height=height)
    if new_height >= height - rounding(height):
        theta, height = nearer, new_height
    centred = flattest_point(model, sample, free, theta)
    if (level := float(model.loglik(centred, sample))) >= height - rounding(height):
        theta, height = centred, level
    return Finding(Status.INTERIOR, FLAT_TOP, tuple(theta.tolist()), height=height, regular=False)
