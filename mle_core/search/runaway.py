"""Tell a real peak from a ridge, a flat top, or a slope that only levels off."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from mle_core.formatting import plain
from mle_core.numerics.arrays import Array, Mask
from mle_core.numerics.matrices import scaled_eigensystem
from mle_core.numerics.tolerances import NEAR_PEAK, ROUNDING, STILL_RISING, rounding
from mle_core.search.coordinates import Coordinates
from mle_core.search.flat_top import flattest_point
from mle_core.search.likelihood import Likelihood, restrict
from mle_core.search.newton import climb, newton_step
from mle_core.search.verdict import Status, Verdict, has_one_peak, out_of_reach, unbounded

HIGHEST_FOUND = "The search found a peak, and no higher point, though that is not a proof."
FAILED = Verdict(
    Status.NOT_CONVERGED,
    "The search stopped without finding a peak or an edge that the likelihood rises towards.",
)
FLAT_TOP = "The peak is so flat on top that its curvature gives no standard errors."
ON_A_BEND = (1e-2, 1e-3, 1e-4)  # of a standard error; a longer step would leave a bent ridge
_FAR = 25.0  # in a logarithm: a parameter that has moved this far is not coming back
_ON_EDGE = 1e-9  # standard errors: a root of the score this near an edge may be on it
_SHORTER = (1e-3, 1e-4, 1e-5)  # parts of a standard error, for a peak with edges close around it


def running_off(heading: Mapping[str, float], settled: Mapping[str, float], top: float) -> Verdict:
    """The verdict when a search, and no argument, shows ℓ rising towards an edge."""
    where = " and ".join(f"{name} heads for {plain(end)}" for name, end in heading.items())
    cause = f"The search found no maximum: the likelihood keeps rising as {where}"
    return unbounded(cause, {**settled, **heading})._replace(loglik=top)


def falls_away(likelihood: Likelihood, theta: Array, parts: Sequence[float] = (0.01,)) -> bool:
    """Whether ℓ drops, a small part of a standard error away, as its curvature promises.

    Beside an edge one side is enough, provided that the peak is clear of the edge itself.
    """
    free = likelihood.free
    loglik, score, hessian = restrict(likelihood.derivatives(theta), free)
    values, directions = scaled_eigensystem(-hessian)
    if not values[0] >= 1e-9:
        return False
    moves = np.zeros((len(free), len(theta)))
    moves[:, free] = (directions / np.sqrt(values)).T
    moves = np.vstack([moves, -moves])

    def as_promised(part: float) -> Mask:
        drops = loglik - likelihood.loglik((theta + part * moves).T)
        return np.abs(2 * drops / part**2 - 1) < 0.5

    def outside(steps: Array) -> Mask:
        return np.logical_not(likelihood.contains((theta + steps).T))

    if any(as_promised(part).all() for part in parts):
        return True
    to_root = moves[:, free] @ score @ moves / 2  # a climb may have stopped against a wall
    if outside(to_root + _ON_EDGE * moves + ROUNDING * np.abs(theta) * np.sign(moves)).any():
        return False
    for part in (*parts, *_SHORTER):
        if not (beyond := outside(part * moves)).any():
            return bool(as_promised(part).all())
        if not beyond.reshape(2, -1).all(axis=0).any() and (as_promised(part) | beyond).all():
            return True
    return False


def examine(likelihood: Likelihood, start: Array, end: Array) -> Verdict:
    """Judge a climb that found no ordinary peak, by moving each parameter on and moving it back."""
    free = likelihood.free
    space = Coordinates(likelihood.parameters)
    loglik = float(likelihood.loglik(end))
    noise = _noise(likelihood, end, space)
    doubt = max(100 * rounding(loglik), 4 * noise)
    low, high = loglik - doubt, loglik + doubt
    travelled = np.nan_to_num(space.distance(start, end))
    plain_stride = np.maximum(np.abs(travelled), 0.1 * likelihood.step_scales)
    stride = np.copysign(np.where(space.bounded, 0.5, plain_stride), travelled)
    heading, level, distant, rise, lost = {}, [], [], 0.0, False
    for index in free:
        name, others = likelihood.names[index], [other for other in free if other != index]
        probes = np.array([end, end, start])
        probes[:2, index] = space.move(end, np.outer([1, -1], stride))[:, index]
        on, back, first = climb(likelihood, probes, others).loglik
        peaked = -math.inf < on < low and back < low
        far = space.bounded[index] and abs(travelled[index]) > _FAR and not peaked
        if (far and first < low) or (on >= low and min(back, first) < low and back <= high):
            heading[name] = space.end(index, stride[index])
            rise = max(rise, loglik - back if far else on - loglik)
            distant += [index] * bool(far)
        elif max(on, back) > high:
            lost = True
        elif max(on, back) >= low:
            level.append(name)
    if heading:
        settled = {
            n: float(v) for n, v in zip(likelihood.names, end, strict=True) if n not in level
        }
        soars = rise > STILL_RISING and not likelihood.bounded
        for index in distant:
            if _may_yet_turn(likelihood, end, travelled, index, doubt, soars):
                where = f"{likelihood.names[index]} = {plain(end[index], 1)}"
                has = "has" if has_one_peak(likelihood.proof()) else "may rise for ever or have"
                clause = f"The likelihood is still rising at {where}, and {has} a peak further on"
                return out_of_reach(clause, heading, loglik)
        return running_off(heading, settled, math.inf if soars else loglik)
    if lost or noise > STILL_RISING:
        return FAILED._replace(loglik=loglik)
    if level:
        reason = (
            f"The likelihood is level along a ridge on which {' and '.join(level)} can change, "
            "so the data cannot pick one answer."
        )
        return Verdict(Status.NOT_UNIQUE, reason, tuple(end.tolist()), loglik=loglik)
    return _lone_peak(likelihood, end)


def _may_yet_turn(
    likelihood: Likelihood, end: Array, travelled: Array, index: int, doubt: float, soars: bool
) -> bool:
    """Whether the second half of a long climb shows ℓ neither levelling off nor soaring steadily.

    The profile's slope tells, since it keeps digits that differences in ℓ have lost.
    """
    space = Coordinates(likelihood.parameters)
    points = space.leap(end, np.outer(np.linspace(-0.5, 0, 9), travelled))
    others = [other for other in likelihood.free if other != index]
    points, logliks, converged = climb(likelihood, points, others)
    if not (converged.all() and logliks[-1] > logliks[-2] + doubt):
        return False
    scores = likelihood.derivatives(points.T)[1] * space.slopes(points)[0]
    slopes = scores[:, index] * np.sign(travelled[index])
    if not slopes[-1] < 100 * slopes[0]:  # ℓ is growing as a power of the parameter does
        return False
    changes = np.diff(slopes)
    is_noise = np.count_nonzero(changes[1:] * changes[:-1] <= 0) > 1
    drifting = not is_noise and np.abs(changes[-2:]).max() > abs(changes[0]) / 100
    return bool(drifting or (not soars and slopes[-1] > slopes[0] / 2))


def _noise(likelihood: Likelihood, theta: Array, space: Coordinates) -> float:
    """How much ℓ jumps with the parameters' last digits. Far out, huge terms may cancel in it."""
    nudges = np.outer(np.arange(16), 7 * np.spacing(theta) * space.bounded)
    jumps = np.abs(np.diff(likelihood.loglik((theta + nudges).T), 2))
    return float(jumps[np.isfinite(jumps)].max(initial=0))


def _lone_peak(likelihood: Likelihood, theta: Array) -> Verdict:
    """ℓ is lower on every side. The peak is flat if its curvature vanishes on closer approach."""

    def assess(point: Array) -> tuple[float, Array, Array]:
        loglik, score, hessian = restrict(likelihood.derivatives(point), likelihood.free)
        return float(loglik), score, -hessian

    loglik, score, curvature = assess(theta)
    step = newton_step(score, curvature)[0]
    if not score @ step <= NEAR_PEAK:
        return FAILED._replace(loglik=loglik)
    nearer = theta.copy()
    nearer[likelihood.free] += 3 * step  # Newton's step goes a third of the way to a triple root
    new_loglik, _, new_curvature = assess(nearer)
    if np.linalg.det(new_curvature) > 0.5 * np.linalg.det(curvature) > 0:
        return Verdict(Status.INTERIOR, HIGHEST_FOUND, tuple(theta.tolist()), loglik=loglik)
    if new_loglik >= loglik - rounding(loglik):
        theta, loglik = nearer, new_loglik
    centred = flattest_point(likelihood, theta)
    if (level := float(likelihood.loglik(centred))) >= loglik - rounding(loglik):
        theta, loglik = centred, level
    return Verdict(Status.INTERIOR, FLAT_TOP, tuple(theta.tolist()), loglik=loglik, regular=False)
