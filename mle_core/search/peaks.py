"""Search a smooth log-likelihood from several starts, and say honestly what was found."""

import math
from dataclasses import replace

import numpy as np

from mle_core.formatting import plain
from mle_core.models import Finding, Model, Status
from mle_core.models.base import Fixed
from mle_core.models.finding import impossible, no_maximum
from mle_core.sample import Array, Sample
from mle_core.search.coordinates import Coordinates
from mle_core.search.newton import Climb, climb

HIGHEST_FOUND = "The search found a peak, and no higher point, though that is not a proof."
NOWHERE = (
    "No parameter values were found at which these data could happen: check the data, the model "
    "and any fixed values."
)
FAILED = "The search stopped without finding a peak or an edge that the likelihood rises towards."
_ROUGH_ROWS = 1000
_FAR = 25.0  # in a logarithm: a parameter that has moved this far is not coming back


def rounding(height: float) -> float:
    """Log-likelihoods closer together than this cannot be told apart."""
    return 1e-10 + 1e-12 * abs(height) if math.isfinite(height) else 0.0


def start_points(model: Model, sample: Sample, fixed: Fixed) -> Array:
    return np.array([model.with_fixed(s, fixed) for s in model.starts(sample, fixed)], dtype=float)


def search_smooth(model: Model, sample: Sample, fixed: Fixed, rivals: list[Finding]) -> Finding:
    free = model.free_indices(fixed)
    starts = start_points(model, sample, fixed)
    unbounded = next((rival for rival in rivals if rival.height == math.inf), None)
    if len(starts) > 3 and max(len(sample.values), len(sample.lower)) > 2 * _ROUGH_ROWS:
        starts = _shortlist(model, sample, starts, fixed, only_peaks=unbounded is not None)
    ends = climb(model, sample, starts, free, steps=60 if rivals else 200)
    peaks = _distinct_peaks(model, sample, fixed, ends)
    if unbounded:
        reason = (
            "The likelihood grows without bound as a component closes in on a single value, so "
            "this is the best ordinary peak, not a global maximum."
        )
        if not peaks:
            return unbounded
        return Finding(Status.LOCAL_ONLY, reason, peaks[0][1], height=peaks[0][0])
    argument = model.global_argument(sample, fixed)
    counted = (
        list(model.choose_peaks(ends.theta, sample, fixed))
        if not ends.converged.all() or not peaks
        else []
    )
    best = max(counted, key=lambda row: ends.loglik[row], default=None)
    if peaks and (best is None or peaks[0][0] >= ends.loglik[best] - rounding(peaks[0][0])):
        height, theta = peaks[0]
        found = Finding(
            Status.INTERIOR, argument or HIGHEST_FOUND, theta, height=height, proved=bool(argument)
        )
        if not argument and not rivals and not _falls_away(model, sample, free, found):
            origin = starts[np.argmax(ends.loglik)]
            return examine(model, sample, fixed, origin, np.array(theta))
        return _with_ties(model, free, found, peaks) if len(peaks) > 1 else found
    if best is None:
        return Finding(Status.NOT_CONVERGED, FAILED)
    if ends.loglik[best] == -math.inf:
        return impossible(NOWHERE)
    if any(rival.height >= ends.loglik[best] - 1e-6 for rival in rivals):
        return Finding(Status.NOT_CONVERGED, FAILED)
    found = examine(model, sample, fixed, starts[best], ends.theta[best])
    return replace(found, proved=bool(argument)) if found.status == Status.INTERIOR else found


def _shortlist(
    model: Model, sample: Sample, starts: Array, fixed: Fixed, only_peaks: bool
) -> Array:
    """Try every start on a small likeness of the data, and keep the few best for the real thing."""
    rough = sample.thinned(_ROUGH_ROWS)
    ends = climb(model, rough, starts, model.free_indices(fixed), steps=60)
    peaks = _distinct_peaks(model, rough, fixed, ends)
    margin = 10 + 0.01 * sample.size
    kept = [theta for height, theta in peaks[:3] if height > peaks[0][0] - margin]
    if only_peaks and kept:
        return np.array(kept)
    return np.array([*kept, starts[np.argmax(model.loglik(starts.T, sample))]])


def _distinct_peaks(
    model: Model, sample: Sample, fixed: Fixed, ends: Climb
) -> list[tuple[float, tuple[float, ...]]]:
    """The peaks reached, highest first, each once."""
    heights = ends.loglik[ends.converged]
    chosen = model.choose_peaks(ends.theta[ends.converged], sample, fixed)
    peaks: list[tuple[float, Array]] = []
    for row in sorted(chosen, key=lambda row: -heights[row]):
        height, theta = float(heights[row]), chosen[row]
        level = (other for top, other in peaks if top - height < 1e-6 + rounding(top))
        # Two ends of equal height are the same peak unless ℓ dips between them.
        if not any(
            np.allclose(theta, other, rtol=1e-13, atol=0)
            or model.loglik((theta + other) / 2, sample) > height - rounding(height)
            for other in level
        ):
            peaks.append((height, theta))
    return [(height, tuple(theta.tolist())) for height, theta in peaks]


def _with_ties(
    model: Model, free: list[int], found: Finding, peaks: list[tuple[float, tuple[float, ...]]]
) -> Finding:
    tied = sorted(theta for height, theta in peaks if height >= found.height - rounding(height))
    if len(tied) == 1:
        reason = f"The likelihood has several peaks, and this is the highest{'' if found.proved else ' found'}."
        return replace(found, reason=reason, peaks=tuple(peaks))
    index = max(
        free,
        key=lambda i: abs(tied[0][i] - tied[1][i]) / (abs(tied[0][i]) + abs(tied[1][i]) + 1e-300),
    )
    places = " and ".join(plain(theta[index], 7) for theta in tied[:4])
    reason = (
        f"The likelihood has {len(tied)} equally high peaks, with {model.names[index]} at {places}."
    )
    return replace(
        found, status=Status.NOT_UNIQUE, reason=reason, theta=tied[0], peaks=tuple(peaks)
    )


def _falls_away(model: Model, sample: Sample, free: list[int], found: Finding) -> bool:
    """Whether ℓ drops as its curvature promises. On a ridge or a slope that levels off, it won't."""
    assert found.theta is not None
    curvature = -model.derivatives(found.theta, sample)[2][np.ix_(free, free)]
    unit = np.sqrt(np.abs(curvature.diagonal()))
    values, vectors = (
        np.linalg.eigh(curvature / np.outer(unit, unit)) if unit.all() else (unit * 0, unit)
    )
    if not values[0] > 1e-8:
        return False
    moves = np.zeros((len(free), len(found.theta)))
    moves[:, free] = 0.01 * (vectors / np.sqrt(values)).T / unit
    drops = found.height - model.loglik((found.theta + np.vstack([moves, -moves])).T, sample)
    return bool((np.abs(drops / 5e-5 - 1) < 0.5).all())


def examine(model: Model, sample: Sample, fixed: Fixed, start: Array, end: Array) -> Finding:
    """Judge a climb that found no ordinary peak, by moving each parameter on and moving it back."""
    free = model.free_indices(fixed)
    space = Coordinates(model.parameters)
    height = float(model.loglik(end, sample))
    noise = 100 * rounding(height)
    travelled = np.nan_to_num(space.distance(start, end))
    stride = np.where(
        space.bounded, 0.5, np.maximum(np.abs(travelled), 0.1 * np.abs(end)) + (end == 0)
    )
    stride = np.copysign(stride, travelled)
    limit, level, rise, lost = {}, [], 0.0, False
    for index in free:
        probes = np.array([end, end, start])
        probes[:2, index] = space.move(end, np.outer([1, -1], stride))[:, index]
        others = [other for other in free if other != index]
        on, back, first = (
            climb(model, sample, probes, others).loglik
            if others
            else model.loglik(probes.T, sample)
        )
        far = space.bounded[index] and abs(travelled[index]) > _FAR
        if far or (
            on >= height - noise and min(back, first) < height - noise and back <= height + noise
        ):
            limit[model.names[index]] = float(
                (space.upper if stride[index] > 0 else space.lower)[index]
            )
            rise = max(rise, height - back if far else on - height)
        elif max(on, back) > height + noise:
            lost = True
        elif max(on, back) >= height - noise:
            level.append(model.names[index])
    theta = tuple(end.tolist())
    if limit:
        return _running_off(model, theta, limit, level, math.inf if rise > 1e-3 else height)
    if lost:
        return Finding(Status.NOT_CONVERGED, FAILED, height=height)
    if level:
        reason = (
            f"The likelihood is level along a ridge on which {' and '.join(level)} can change, "
            "so the data cannot pick one answer."
        )
        return Finding(Status.NOT_UNIQUE, reason, theta, height=height)
    if climb(model, sample, end[None], free, steps=0).converged[0]:
        return Finding(Status.INTERIOR, HIGHEST_FOUND, theta, height=height)
    reason = "The peak is so flat on top that its curvature gives no standard errors."
    return Finding(Status.INTERIOR, reason, theta, height=height, regular=False)


def _running_off(
    model: Model,
    theta: tuple[float, ...],
    limit: dict[str, float],
    level: list[str],
    supremum: float,
) -> Finding:
    heading = " and ".join(f"{name} heads for {plain(end)}" for name, end in limit.items())
    reason = f"The search found no maximum: the likelihood keeps rising as {heading}."
    settled = {
        name: value for name, value in zip(model.names, theta, strict=True) if name not in level
    }
    return no_maximum(reason, supremum, {**settled, **limit})
