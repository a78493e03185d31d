"""Settle whether a likelihood has a maximum, and find it."""

import math

import numpy as np

from mle_core.numerics.tolerances import SEARCH_ERROR, rounding
from mle_core.search.likelihood import Likelihood
from mle_core.search.newton import climb
from mle_core.search.peaks import search_smooth
from mle_core.search.runaway import HIGHEST_FOUND, falls_away
from mle_core.search.sharp import search_sharp
from mle_core.search.verdict import Status, Verdict, at_end, impossible

_USUAL_SIZE = 1e6
_PEAKS = (Status.INTERIOR, Status.BOUNDARY)
IMPOSSIBLE = "The data could not have happened with these fixed values: change them or free them."


def maximise(likelihood: Likelihood) -> Verdict:
    """The verdict, with ℓ's maximum or supremum."""
    verdict = locate(likelihood)
    if verdict.theta is None or not math.isnan(verdict.loglik):
        return verdict
    loglik = float(likelihood.loglik(verdict.theta))
    return verdict._replace(loglik=loglik) if loglik > -math.inf else impossible(IMPOSSIBLE)


def verdict_on(likelihood: Likelihood) -> Verdict:
    """The verdict that a fit reports, after theory has had its last word."""
    return likelihood.theory.review(locate(likelihood), likelihood.data, likelihood.fixed)


@np.errstate(all="ignore")
def locate(likelihood: Likelihood) -> Verdict:
    """The verdict, by argument if there is one, otherwise by search. Its ℓ may be unset."""
    if len(likelihood.fixed) == len(likelihood.names):
        reason = "Every parameter is fixed, so there is nothing to estimate."
        theta = tuple(float(likelihood.fixed[name]) for name in likelihood.names)
        return Verdict(Status.INTERIOR, reason, theta, proved=True)
    verdict = likelihood.settled() or search(likelihood)
    if verdict.theta is None and verdict.hold:
        top = maximise(likelihood.holding(verdict.hold))
        return verdict._replace(theta=top.theta, loglik=top.loglik) if top.theta else top
    return verdict


def search(likelihood: Likelihood) -> Verdict:
    """The verdict of a search alone."""
    if likelihood.size <= 10 * _USUAL_SIZE:
        return _best_of_peaks_and_edges(likelihood)
    # Scaling ℓ moves no peak, and keeps its rounding errors below the search's tolerances.
    smaller = likelihood.resized(_USUAL_SIZE)
    found, factor = _best_of_peaks_and_edges(smaller), likelihood.size / smaller.size
    peaks = tuple((loglik * factor, theta) for loglik, theta in found.peaks)
    return found._replace(loglik=found.loglik * factor, peaks=peaks)


def _best_of_peaks_and_edges(likelihood: Likelihood) -> Verdict:
    edges = likelihood.edge_verdicts()
    best = (search_smooth if likelihood.smooth else search_sharp)(likelihood, edges)
    if best.status == Status.LOCAL_ONLY or (best.proved and not edges):
        return best
    # A second peak in the same parameter is a small-sample effect.
    if best.status != Status.INTERIOR or likelihood.rows <= 200:
        edges = [*_on_closed_ends(likelihood), *edges]
    for edge in edges:
        # A climb that ran towards an edge may overshoot the edge's own value by rounding.
        margin = rounding(edge.loglik) + SEARCH_ERROR * (best.status not in _PEAKS)
        if edge.loglik > -math.inf and not best.loglik > edge.loglik + margin:
            best = edge
    return _just_inside(likelihood, best) or best


def _just_inside(likelihood: Likelihood, edge: Verdict) -> Verdict | None:
    """A peak so near a closed end that a climb in logarithms took it for the end."""
    if edge.status != Status.BOUNDARY or edge.theta is None or not likelihood.smooth:
        return None
    (theta,), (loglik,), (converged,) = climb(likelihood, np.array([edge.theta]), steps=0)
    if not (converged and likelihood.contains(theta)):
        return None
    is_higher = loglik > edge.loglik + rounding(edge.loglik)
    # Where heights cannot tell, the score can; but only of an edge that is the end of a range.
    on_end = any(edge.theta[i] in likelihood.parameters[i].closed_ends for i in likelihood.free)
    if not (is_higher or (on_end and falls_away(likelihood, theta))):
        return None
    return Verdict(Status.INTERIOR, HIGHEST_FOUND, tuple(theta.tolist()), loglik=float(loglik))


def _on_closed_ends(likelihood: Likelihood) -> list[Verdict]:
    """The best of ℓ on each end that belongs to a parameter's range, which no climb can reach."""
    verdicts = []
    for parameter in (likelihood.parameters[index] for index in likelihood.free):
        for end in parameter.closed_ends:
            found = maximise(likelihood.holding({parameter.name: end}))
            if found.status == Status.INTERIOR:
                found = found._replace(status=Status.BOUNDARY, reason=at_end(parameter, end))
            verdicts.append(found._replace(proved=False))
    return verdicts
