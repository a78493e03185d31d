"""Search a smooth log-likelihood from several starts, and say honestly what was found."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mle_core.formatting import plain
from mle_core.models import Finding, Model, Status
from mle_core.models.base import ONE_PEAK, Fixed
from mle_core.models.finding import impossible
from mle_core.sample import Array, Sample
from mle_core.search.newton import Climb, climb
from mle_core.search.runaway import FAILED, FLAT_TOP, HIGHEST_FOUND, examine, falls_away, rounding

NOWHERE = (
    "No parameter values were found at which these data could happen: check the data, the model "
    "and any fixed values."
)
ROUGH_ROWS = 1000


class Peak(NamedTuple):
    height: float
    theta: tuple[float, ...]


def start_points(model: Model, sample: Sample, fixed: Fixed) -> Array:
    return np.array([model.with_fixed(s, fixed) for s in model.starts(sample, fixed)], dtype=float)


@np.errstate(all="ignore")
def best_start(model: Model, sample: Sample, fixed: Fixed) -> Array:
    guesses = start_points(model, sample, fixed)
    return guesses[np.argmax(model.loglik(guesses.T, sample))]


def search_smooth(model: Model, sample: Sample, fixed: Fixed, rivals: list[Finding]) -> Finding:
    """The best that climbing can do. `rivals` are what is known about the edges."""
    edge = max((rival.height for rival in rivals), default=-math.inf)
    starts = start_points(model, sample, fixed)
    costly = len(starts) > 3 or sample.is_censored
    if costly and max(len(sample.values), len(sample.lower)) > 2 * ROUGH_ROWS:
        starts = _shortlist(model, sample, fixed, starts)
    ends = climb(model, sample, starts, model.free_indices(fixed), steps=80 if rivals else 200)
    argument = model.global_argument(sample, fixed)
    if argument == ONE_PEAK and ends.converged[0]:
        theta, height = tuple(ends.theta[0].tolist()), float(ends.loglik[0])
        return Finding(Status.INTERIOR, argument, theta, height=height, proved=True)
    peaks = _distinct_peaks(model, sample, fixed, ends)
    if peaks and edge == math.inf:
        return local_only(peaks[0], max(rivals, key=lambda rival: rival.height))
    if ends.loglik.max() == -math.inf and argument != ONE_PEAK:
        return impossible(NOWHERE)
    counted = model.choose_peaks(ends.theta, sample, fixed)
    best = max(counted, key=lambda row: ends.loglik[row], default=None)
    if best is None or ends.loglik[best] <= edge + rounding(edge):
        return Finding(Status.NOT_CONVERGED, FAILED)
    top = (
        peaks[0]
        if peaks and peaks[0].height >= ends.loglik[best] - rounding(peaks[0].height)
        else None
    )
    if top and falls_away(model, sample, fixed, np.array(top.theta)):
        found = Finding(Status.INTERIOR, argument or HIGHEST_FOUND, top.theta, height=top.height)
    else:
        found = examine(model, sample, fixed, starts[best], counted[best])
    if found.status == Status.NOT_UNIQUE and argument == ONE_PEAK:  # level only to rounding
        found = replace(found, status=Status.INTERIOR, reason=FLAT_TOP, regular=False)
    if found.status == Status.NO_MAXIMUM and argument == ONE_PEAK:  # it has one, out of reach
        return Finding(Status.NOT_CONVERGED, FAILED)
    if found.status != Status.INTERIOR:
        return found
    found = replace(found, proved=bool(argument))
    return _among_peaks(model, found, peaks) if top and len(peaks) > 1 else found


def local_only(peak: Peak, unbounded: Finding) -> Finding:
    """The verdict on a peak of a likelihood that is `unbounded` elsewhere."""
    reason = f"{unbounded.reason[:-1]}, so this is only the best ordinary peak found."
    return Finding(Status.LOCAL_ONLY, reason, peak.theta, height=peak.height)


def _shortlist(model: Model, sample: Sample, fixed: Fixed, starts: Array) -> Array:
    """Try every start on a small likeness of the data, and keep the few best for the real thing."""
    rough = sample.thinned(ROUGH_ROWS)
    ends = climb(model, rough, starts, model.free_indices(fixed), steps=60)
    peaks = _distinct_peaks(model, rough, fixed, ends)
    kept = [p.theta for p in peaks[:3] if p.height > peaks[0].height - 10 - 0.01 * sample.size]
    if kept and model.has_spikes(fixed):
        return np.array(kept)
    # Thinning can lose a peak, so a start that already beats all of these is kept too.
    heights = model.loglik(np.array([*kept, *starts]).T, sample)
    if heights.argmax() >= len(kept):
        kept.append(starts[heights.argmax() - len(kept)])
    return np.array(kept)


def _distinct_peaks(model: Model, sample: Sample, fixed: Fixed, ends: Climb) -> list[Peak]:
    """The peaks reached, highest first, each once."""
    heights = ends.loglik[ends.converged]
    chosen = model.choose_peaks(ends.theta[ends.converged], sample, fixed)
    peaks: list[Peak] = []
    for row in sorted(chosen, key=lambda row: -heights[row]):
        height, theta = float(heights[row]), chosen[row]
        level = (peak.theta for peak in peaks if peak.height - height < 1e-6 + rounding(height))
        # Two ends of equal height are on the same peak unless ℓ dips between them.
        middles = (model.loglik((theta + other) / 2, sample) for other in level)
        if all(middle < height - 10 * rounding(height) for middle in middles):
            peaks.append(Peak(height, tuple(theta.tolist())))
    return peaks


def _among_peaks(model: Model, found: Finding, peaks: list[Peak]) -> Finding:
    tied = sorted(
        peak.theta for peak in peaks if peak.height >= found.height - rounding(peak.height)
    )
    if len(tied) <= 1:
        which = "highest" if found.proved else "highest found"
        reason = f"The likelihood has several peaks, and this is the {which}."
        return replace(found, reason=reason, peaks=tuple(peaks))
    first, second = np.array(tied[:2])
    index = int(np.argmax(np.abs(first - second) / (np.abs(first) + np.abs(second) + 1e-300)))
    places = " and ".join(plain(theta[index], 7) for theta in tied[:4])
    reason = (
        f"The likelihood has {len(tied)} equally high peaks, with {model.names[index]} at {places}."
    )
    return replace(
        found, status=Status.NOT_UNIQUE, reason=reason, theta=tied[0], peaks=tuple(peaks)
    )
