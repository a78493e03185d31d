"""Search a log-likelihood with cliffs or kinks, where the maximum need not be a root."""

import math
from dataclasses import replace

import numpy as np

from mle_core.formatting import plain
from mle_core.models import Finding, Model, ScalarModel, Status
from mle_core.models.base import Fixed
from mle_core.models.bisection import last_true
from mle_core.models.finding import impossible, infinite_density
from mle_core.sample import Array, Sample
from mle_core.search.coordinates import Coordinates
from mle_core.search.newton import climb
from mle_core.search.numerical import nelder_mead
from mle_core.search.peaks import NOWHERE, ROUGH_ROWS, Peak, local_only, start_points
from mle_core.search.runaway import HIGHEST_FOUND, falls_away, has_densities, rounding, running_off

_ON_EDGE = (
    "The likelihood rises right up to an edge beyond which the data would be impossible, so the "
    "usual standard errors do not apply."
)
_ON_KINK = (
    "The likelihood peaks in a sharp point, where it has no curvature to give standard errors."
)


def search_sharp(model: Model, sample: Sample, fixed: Fixed, rivals: list[Finding]) -> Finding:
    free = model.free_indices(fixed)
    starts = start_points(model, sample, fixed)
    heights = model.loglik(starts.T, sample)
    if heights.max() == -math.inf:
        return impossible(NOWHERE)
    starts = starts[[row for row in np.argsort(-heights) if heights[row] > -math.inf]]
    peak = _ordinary_peak(model, sample, fixed, starts)
    found = next((rival for rival in rivals if rival.height == math.inf), None)
    if found is None:
        ends = [nelder_mead(model, sample, start, free)[0] for start in starts[:3]]
        best = int(np.argmax([model.loglik(end, sample) for end in ends]))
        found = _judge(model, sample, fixed, starts[best], ends[best])
    if peak and found.height == math.inf:
        return local_only(peak, found)
    if peak and peak.height > found.height + rounding(found.height):
        found = Finding(Status.INTERIOR, HIGHEST_FOUND, peak.theta, height=peak.height)
    return replace(found, proved=bool(found.theta and model.global_argument(sample, fixed)))


def _ordinary_peak(model: Model, sample: Sample, fixed: Fixed, starts: Array) -> Peak | None:
    """The best smooth peak clear of every cliff, which a simplex may pass on its way to an edge."""
    if not isinstance(model, ScalarModel) or model.constant_support:
        return None
    free, rough = model.free_indices(fixed), sample.thinned(ROUGH_ROWS)
    smooth = [index for index in free if not _is_sharp_in(model, index)]
    ends = climb(model, rough, climb(model, rough, starts, smooth, steps=30).theta, free, steps=80)
    for row in np.argsort(-ends.loglik):
        if ends.converged[row]:
            (theta,), (height,), (converged,) = climb(model, sample, ends.theta[[row]], free)
            # A threshold's peak lies on a bent ridge, which a longer straight step would leave.
            if converged and falls_away(model, sample, fixed, theta, (1e-2, 1e-3, 1e-4)):
                return Peak(float(height), tuple(theta.tolist()))
    return None


def _is_sharp_in(model: Model, index: int) -> bool:
    return not model.is_smooth({name: 0 for name in model.names if name != model.names[index]})


def _judge(model: Model, sample: Sample, fixed: Fixed, start: Array, end: Array) -> Finding:
    free = model.free_indices(fixed)
    space = Coordinates(model.parameters)
    travelled = np.nan_to_num(space.distance(start, end))
    spread = sample.spread
    far = np.abs(travelled) > np.where(space.bounded, 20, 1e8 * (np.abs(start) + spread))
    height = float(model.loglik(end, sample))
    if far.any() or height == math.inf:
        return _ran_off(model, sample, space, end, np.where(far, travelled, 0))
    units = np.where(space.bounded, np.minimum(space.slopes(end)[0], np.abs(end) + spread), spread)
    theta, edges, kinks = end.copy(), [], []
    for index in free:
        if _snap_to_edge(model, sample, theta, index, units[index]):
            edges.append(index)
        elif _is_sharp_in(model, index):
            kinks += [index] * _snap_to_value(model, sample, theta, index, units[index])
    smooth = [index for index in free if index not in edges + kinks]
    polished = climb(model, sample, theta[None], smooth) if smooth else None
    if polished and polished.loglik[0] >= height - rounding(height):
        theta = polished.theta[0]
    height = float(model.loglik(theta, sample))
    for index in free:
        low, high = (
            _level_until(model, sample, theta, index, side * units[index]) for side in (-1, 1)
        )
        curved = index in smooth and polished is not None and polished.converged[0]
        if high - low > 1e-4 * units[index] and not curved:
            theta[index] = (low + high) / 2
            reason = (
                f"Every {model.names[index]} from {plain(low, 7)} to {plain(high, 7)} fits equally "
                "well, so the midpoint is given."
            )
            return Finding(Status.NOT_UNIQUE, reason, tuple(theta.tolist()), height=height)
    point = tuple(theta.tolist())
    if edges:
        return Finding(Status.BOUNDARY, _ON_EDGE, point, height=height)
    if kinks or not (polished and polished.converged[0]):
        return Finding(Status.INTERIOR, _ON_KINK, point, height=height, regular=False, kink=True)
    return Finding(Status.INTERIOR, HIGHEST_FOUND, point, height=height)


def _height_at(
    model: Model, sample: Sample, theta: Array, index: int, value: float | Array
) -> Array:
    return model.loglik([value if i == index else t for i, t in enumerate(theta)], sample)


def _last_above(
    model: Model, sample: Sample, theta: Array, index: int, outside: float, floor: float
) -> float:
    """The last value on the way to `outside`, to the final bit, at which ℓ is above `floor`."""

    def is_above(value: float) -> bool:
        return bool(_height_at(model, sample, theta, index, value) > floor)

    return last_true(is_above, float(theta[index]), float(outside))


def _snap_to_edge(model: Model, sample: Sample, theta: Array, index: int, unit: float) -> bool:
    """If a cliff is within the search's own error, put the parameter exactly on it."""
    nudge = 1e-7 * unit + 8 * np.spacing(abs(theta[index]))
    for outside in (theta[index] - nudge, theta[index] + nudge):
        if _height_at(model, sample, theta, index, outside) == -math.inf:
            theta[index] = _last_above(model, sample, theta, index, outside, -math.inf)
            return True
    return False


def _snap_to_value(model: Model, sample: Sample, theta: Array, index: int, unit: float) -> bool:
    """Kinks are where a parameter meets an observation."""
    marks = np.concatenate([sample.values, sample.lower, sample.upper])
    nearest = marks[np.argmin(np.abs(marks - theta[index]))]
    if abs(nearest - theta[index]) > 1e-7 * unit + 8 * np.spacing(abs(nearest)):
        return False
    theta[index] = nearest
    return True


def _level_until(model: Model, sample: Sample, theta: Array, index: int, reach: float) -> float:
    height = float(model.loglik(theta, sample))
    floor = height - rounding(height) / 100
    if _height_at(model, sample, theta, index, theta[index] + 5e-5 * reach) <= floor:
        return float(theta[index])
    return _last_above(model, sample, theta, index, theta[index] + 1e3 * reach, floor)


def _ran_off(
    model: Model, sample: Sample, space: Coordinates, end: Array, travelled: Array
) -> Finding:
    heading = {
        model.names[index]: float((space.upper if travelled[index] > 0 else space.lower)[index])
        for index in np.flatnonzero(travelled)
    }
    settled = dict(zip(model.names, end.tolist(), strict=True))
    if not heading:
        return infinite_density(settled)
    back = space.move(end, -np.where(space.bounded, np.sign(travelled), travelled / 2))
    height = float(model.loglik(end, sample))
    levelled = not 1e-3 < height - model.loglik(back, sample) < math.inf
    bounded = levelled or not has_densities(model, sample)
    return running_off(heading, settled, height if bounded else math.inf)
