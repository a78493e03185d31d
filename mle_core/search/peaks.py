"""Search a smooth log-likelihood from several starts, and say honestly what was found."""

import math
from typing import NamedTuple

import numpy as np

from mle_core.formatting import plain
from mle_core.numerics.arrays import Array
from mle_core.numerics.tolerances import SEARCH_ERROR, rounding
from mle_core.search.likelihood import Likelihood
from mle_core.search.newton import Climb, climb
from mle_core.search.runaway import FAILED, FLAT_TOP, HIGHEST_FOUND, examine, falls_away
from mle_core.search.verdict import Status, Verdict, has_one_peak, impossible

NOWHERE = (
    "No parameter values were found at which these data could happen: check the data, the model "
    "and any fixed values."
)
ROUGH_ROWS = 1000


class Peak(NamedTuple):
    loglik: float
    theta: tuple[float, ...]


def search_smooth(likelihood: Likelihood, edges: list[Verdict]) -> Verdict:
    """The best that climbing can do. `edges` are what is known about the edges."""
    edge = max((each.loglik for each in edges), default=-math.inf)
    starts = likelihood.start_points()
    costly = len(starts) > 3 or likelihood.slow_derivatives
    if costly and likelihood.rows > 2 * ROUGH_ROWS:
        starts = _shortlist(likelihood, starts)
    ends = climb(likelihood, starts, steps=80 if edges else 200)
    proof = likelihood.proof()
    one_peak, reason = has_one_peak(proof), proof.sentence if proof else HIGHEST_FOUND
    if one_peak and ends.converged[0]:
        theta, loglik = tuple(ends.theta[0].tolist()), float(ends.loglik[0])
        return Verdict(Status.INTERIOR, reason, theta, loglik=loglik, proved=True)
    peaks = _distinct_peaks(likelihood, ends)
    if peaks and edge == math.inf:
        return local_only(peaks[0], max(edges, key=lambda each: each.loglik))
    if ends.loglik.max() == -math.inf and not one_peak:
        return impossible(NOWHERE)
    counted = likelihood.choose_peaks(ends.theta)
    best = max(counted, key=lambda row: ends.loglik[row], default=None)
    if best is None or ends.loglik[best] <= edge + rounding(edge):
        return FAILED
    top = next((p for p in peaks[:1] if p.loglik >= ends.loglik[best] - rounding(p.loglik)), None)
    if top and falls_away(likelihood, np.array(top.theta)):
        found = Verdict(Status.INTERIOR, reason, top.theta, loglik=top.loglik)
    elif _is_by_closed_end(likelihood, counted[best]):
        return FAILED  # that end has a search of its own
    else:
        found = examine(likelihood, starts[best], counted[best])
    if found.status == Status.NOT_UNIQUE and one_peak:  # level only to rounding
        found = found._replace(status=Status.INTERIOR, reason=FLAT_TOP, regular=False)
    if found.status == Status.NO_MAXIMUM and one_peak:  # it has one, out of reach
        return FAILED
    if found.status != Status.INTERIOR:
        return found
    found = found._replace(proved=bool(proof))
    return _among_peaks(likelihood, found, peaks) if top and len(peaks) > 1 else found


def _is_by_closed_end(likelihood: Likelihood, theta: Array) -> bool:
    """Whether a climb has all but reached an end of a range, on which ℓ is as high."""
    return any(
        likelihood.loglik(likelihood.with_fixed(theta, {likelihood.names[index]: end}))
        > likelihood.loglik(theta)
        for index in likelihood.free
        for end in likelihood.parameters[index].closed_ends
        if abs(theta[index] - end) < 1e-6
    )


def local_only(peak: Peak, unbounded: Verdict) -> Verdict:
    """The verdict on a peak of a likelihood that is `unbounded` elsewhere."""
    reason = f"{unbounded.cause}, so this is only the best ordinary peak found."
    return Verdict(Status.LOCAL_ONLY, reason, peak.theta, loglik=peak.loglik)


def _shortlist(likelihood: Likelihood, starts: Array) -> Array:
    """Try every start on a small likeness of the data, and keep the few best for the real thing."""
    rough = likelihood.thinned(ROUGH_ROWS)
    ends = climb(rough, starts, steps=60)
    peaks = _distinct_peaks(rough, ends)
    kept = [p.theta for p in peaks[:3] if p.loglik > peaks[0].loglik - 10 - 0.01 * likelihood.size]
    if kept and likelihood.theory.has_spikes(likelihood.fixed):
        return np.array(kept)
    # Thinning can lose a peak, so a start that already beats all of these is kept too.
    logliks = likelihood.loglik(np.array([*kept, *starts]).T)
    if logliks.argmax() >= len(kept):
        kept.append(starts[logliks.argmax() - len(kept)])
    return np.array(kept)


def _distinct_peaks(likelihood: Likelihood, ends: Climb) -> list[Peak]:
    """The peaks reached, highest first, each once."""
    logliks = ends.loglik[ends.converged]
    chosen = likelihood.choose_peaks(ends.theta[ends.converged])
    peaks: list[Peak] = []
    for row in sorted(chosen, key=lambda row: -logliks[row]):
        loglik, theta = float(logliks[row]), chosen[row]
        ceiling = loglik + SEARCH_ERROR + rounding(loglik)
        level = (peak.theta for peak in peaks if peak.loglik < ceiling)
        # Two ends of equal height are on the same peak unless ℓ dips between them.
        middles = (likelihood.loglik((theta + other) / 2) for other in level)
        if all(middle < loglik - 10 * rounding(loglik) for middle in middles):
            peaks.append(Peak(loglik, tuple(theta.tolist())))
    return peaks


def _among_peaks(likelihood: Likelihood, found: Verdict, peaks: list[Peak]) -> Verdict:
    tied = sorted(
        peak.theta for peak in peaks if peak.loglik >= found.loglik - rounding(peak.loglik)
    )
    if len(tied) <= 1:
        which = "highest" if found.proved else "highest found"
        reason = f"The likelihood has several peaks, and this is the {which}."
        return found._replace(reason=reason, peaks=tuple(peaks))
    first, second = np.array(tied[:2])
    index = int(np.argmax(np.abs(first - second) / (np.abs(first) + np.abs(second) + 1e-300)))
    places = " and ".join(plain(theta[index], 7) for theta in tied[:4])
    name = likelihood.names[index]
    reason = f"The search found {len(tied)} equally high peaks, with {name} at {places}."
    return found._replace(
        status=Status.NOT_UNIQUE, reason=reason, theta=tied[0], peaks=tuple(peaks)
    )
