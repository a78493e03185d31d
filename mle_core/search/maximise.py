"""Settle whether a likelihood has a maximum, and find it."""

import math
from dataclasses import replace

import numpy as np

from mle_core.models import Finding, Model, Status
from mle_core.models.base import Fixed, at_end
from mle_core.models.finding import impossible
from mle_core.sample import Sample
from mle_core.search.peaks import search_smooth
from mle_core.search.runaway import rounding
from mle_core.search.sharp import search_sharp

_USUAL_SIZE = 1e6
_PEAKS = (Status.INTERIOR, Status.BOUNDARY)
IMPOSSIBLE = "The data could not have happened with these fixed values: change them or free them."


def maximise(model: Model, sample: Sample, fixed: Fixed) -> Finding:
    """The verdict on ℓ with `fixed` held, and its height."""
    finding = locate(model, sample, fixed)
    if finding.theta is None or not math.isnan(finding.height):
        return finding
    height = float(model.loglik(finding.theta, sample))
    return replace(finding, height=height) if height > -math.inf else impossible(IMPOSSIBLE)


@np.errstate(all="ignore")
def locate(model: Model, sample: Sample, fixed: Fixed) -> Finding:
    """The verdict, by argument if there is one, otherwise by search. Its height may be unset."""
    if len(fixed) == len(model.parameters):
        reason = "Every parameter is fixed, so there is nothing to estimate."
        finding = Finding(
            Status.INTERIOR, reason, tuple(fixed[n] for n in model.names), proved=True
        )
    else:
        finding = model.settle(sample, fixed) or _search(model, sample, fixed)
    if finding.theta is None and finding.hold:
        top = maximise(model, sample, {**fixed, **finding.hold})
        return replace(finding, theta=top.theta, height=top.height) if top.theta else top
    return finding


def _search(model: Model, sample: Sample, fixed: Fixed) -> Finding:
    if sample.size > 10 * _USUAL_SIZE:
        # Scaling ℓ moves no peak, and keeps its rounding errors below the search's tolerances.
        factor = sample.size / _USUAL_SIZE
        found = _search(model, sample.reweighted(1 / factor), fixed)
        peaks = tuple((height * factor, theta) for height, theta in found.peaks)
        return replace(found, height=found.height * factor, peaks=peaks)
    rivals = model.rivals(sample, fixed, maximise)
    search = search_smooth if model.is_smooth(fixed) else search_sharp
    best = search(model, sample, fixed, rivals)
    if best.status == Status.LOCAL_ONLY or (best.proved and not rivals):
        return best
    for rival in [*_on_closed_ends(model, sample, fixed, best), *rivals]:
        # A climb that ran towards an edge may overshoot the edge's own value by rounding.
        margin = rounding(rival.height) if best.status in _PEAKS else 1e-6 + rounding(rival.height)
        if rival.height > -math.inf and not best.height > rival.height + margin:
            best = rival
    return best


def _on_closed_ends(model: Model, sample: Sample, fixed: Fixed, inside: Finding) -> list[Finding]:
    """The best of ℓ on each end that belongs to a parameter's range, which no climb can reach."""
    findings = []
    if inside.status == Status.INTERIOR and len(sample.values) > 200:
        return []  # a second peak in the same parameter is a small-sample effect
    for parameter in model.parameters:
        for end in () if parameter.name in fixed else parameter.closed_ends:
            found = maximise(model, sample, {**fixed, parameter.name: end})
            if found.status == Status.INTERIOR:
                found = replace(found, status=Status.BOUNDARY, reason=at_end(parameter, end))
            findings.append(replace(found, proved=False))
    return findings
