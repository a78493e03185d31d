"""Ways in which a typed likelihood can have a higher point than a search will report."""

import math
from collections.abc import Iterator, Sequence
from itertools import permutations, product

import mpmath
import numpy as np
import sympy as sp

from mle_core.formatting import plain
from mle_core.models.compiled import X
from mle_core.models.formula.proofs import symbol
from mle_core.models.scalar import ScalarModel
from mle_core.models.scan import scan_for_starts, scan_values
from mle_core.numerics.tolerances import SEARCH_ERROR
from mle_core.sample import Sample
from mle_core.search.parameter import Fixed, Theta
from mle_core.search.verdict import Status, Verdict, no_maximum, unbounded

_EXTREMES = {0.0: np.array([1e-110, 1e-120, 1e-130]), math.inf: np.array([1e110, 1e120, 1e130])}
_FARTHER = 10.0 ** np.array([0, 0.5, 2, 5, 9])
_MOST_PRECISE_ROWS = 2000
_LOST_TAIL = math.log(1e-8)


@np.errstate(all="ignore")
def spike(model: ScalarModel, sample: Sample, fixed: Fixed) -> Verdict | None:
    """ℓ is unbounded if it climbs steadily as the density piles up on one observation."""
    x, weights = sample.tally
    values = np.unique([x[0], x[-1], x[np.argmax(weights)]]).tolist()
    free = [model.parameters[index] for index in model.free_indices(fixed)]
    tries = [
        (width, {centre.name: value})
        for centre, width in permutations(free, 2)
        for value in filter(centre.contains, values)
    ] + [(width, {}) for width in free]
    for (width, centred), (end, path) in product(tries, _EXTREMES.items()):
        if end != (width.upper if end else width.lower) or (end and len(x) > 1):
            continue
        held = {**fixed, **centred, width.name: path[0]}
        start = scan_for_starts(model, sample, held)[0]
        logs = model.log_density(x, model.with_fixed(start, {**held, width.name: path[:, None]}))
        rises = np.diff(np.broadcast_to(logs, (len(path), len(x))) @ weights)
        if sample.is_censored:
            along = model.with_fixed(start, {**held, width.name: path})
            rises = np.diff(model.loglik(along, sample))
        if np.max(logs) > 100 and rises[0] > 1 and math.isclose(*rises, rel_tol=1e-3):
            where = "".join(f" with {name} at {plain(at, 10)}" for name, at in centred.items())
            cause = (
                f"The likelihood grows without bound as {width.name} heads for {plain(end)}{where}"
            )
            return unbounded(cause, {**centred, width.name: end})
    return None


@np.errstate(all="ignore")
def slow_rise(model: ScalarModel, sample: Sample, fixed: Fixed, top: Verdict) -> Verdict | None:
    """Where ℓ levels off, rounding fakes a peak or a plateau. The exact score tells them apart."""
    assert top.theta is not None
    for index in model.free_indices(fixed):
        parameter, value = model.parameters[index], top.theta[index]
        if top.status == Status.NOT_UNIQUE and _is_idle(model, sample, top, parameter.name):
            continue
        for end in {parameter.lower, parameter.upper} - {*parameter.closed_ends}:
            if math.isinf(end):
                stride = math.copysign(max(abs(value), *np.abs(sample.extremes), 1), end)
                path = value + stride * (_FARTHER - 1)
            else:
                path = end + (value - end) / _FARTHER
            points = [model.with_fixed(top.theta, {parameter.name: at}) for at in path if at != end]
            beyond = model.loglik(points[1], sample) if len(points) > 1 else math.nan
            underflows = top.status == Status.NOT_UNIQUE and beyond == -math.inf  # as 0 ln 0
            if not (underflows or beyond > top.loglik - 0.01):
                continue
            scores = _precise_scores(model, parameter.name, sample, points)
            first = next(scores)
            # Far out, even these digits may leave only rounding or NaN, which says nothing.
            if first * (end - value) > 0 and not any(score / first < -1e-20 for score in scores):
                reason = (
                    "The search found no maximum: the likelihood keeps rising as "
                    f"{parameter.name} heads for {plain(end)}."
                )
                limit = dict(zip(model.names, top.theta, strict=True)) | {parameter.name: end}
                return no_maximum(reason, top.loglik, limit)
    return None


def _is_idle(model: ScalarModel, sample: Sample, top: Verdict, name: str) -> bool:
    """Whether ℓ is level over all of a parameter's range, as in the weight of equal components."""
    assert top.theta is not None
    values = scan_values(model.parameter(name), sample)
    logliks = model.loglik(model.with_fixed(top.theta, {name: values}), sample)
    return bool(np.all(logliks > top.loglik - 1e-8))


def _exp(power: mpmath.mpf) -> mpmath.mpf:
    return mpmath.nan if power.real > 1e4 else mpmath.exp(power)  # e^(e^(10⁹)) would never finish


def _precise_scores(
    model: ScalarModel, name: str, sample: Sample, points: Sequence[Theta]
) -> Iterator[mpmath.mpf]:
    """The score in `name` at each point, to 60 digits, and more where θ is extreme."""
    arguments, score = [X, *map(symbol, model.names)], model.expression.diff(symbol(name))
    if model.discrete and len(sample.tally[0]) == 1:  # or (1 − x)/(1 − p) is 0/0 once p rounds to 1
        score = score.xreplace({X: int(sample.extremes[0])}).xreplace({sp.zoo: sp.nan})
    code = sp.lambdify(arguments, score, [{"exp": _exp}, "mpmath"], dummify=True, docstring_limit=0)
    rows = list(zip(*sample.thinned(_MOST_PRECISE_ROWS).tally, strict=True))
    for theta in points:
        size = max((abs(math.log10(abs(t))) for t in theta if t), default=0)
        with mpmath.workdps(60 + 2 * int(min(size, 100))):
            try:
                total = mpmath.fsum(w * code(*map(mpmath.mpf, (x, *theta))) for x, w in rows)
            except (ArithmeticError, ValueError):  # mpmath's way of meeting a pole
                total = mpmath.nan
        yield mpmath.nan if total.imag else total.real


@np.errstate(all="ignore")
def vanishing_tail(
    model: ScalarModel, sample: Sample, fixed: Fixed, top: Verdict
) -> Verdict | None:
    """Censored data fake a plateau once a tail that the data rule out is lost in rounding."""
    assert top.theta is not None
    (low, high), limits = model.support(top.theta), np.unique([sample.lower, sample.upper])
    limits = limits[(limits > low - model.discrete) & (limits < high)]
    tails = np.minimum(model.log_cdf(limits, top.theta), model.log_survival(limits, top.theta))
    if sample.exact_size or not (tails < _LOST_TAIL).any():
        return None
    limit = dict(zip(model.names, top.theta, strict=True))
    for parameter in (model.parameters[index] for index in model.free_indices(fixed)):
        value = limit[parameter.name]
        for end in {parameter.lower, parameter.upper} - {*parameter.closed_ends}:
            leap = math.copysign(1e3 * max(abs(value), sample.spread), end)
            farther = value + leap if math.isinf(end) else end + (value - end) / 1e3
            there = model.with_fixed(top.theta, {parameter.name: farther})
            if model.loglik(there, sample) > top.loglik - SEARCH_ERROR:
                limit[parameter.name] = end
    reason = (
        "The likelihood keeps rising as the chance of values that the data rule out shrinks "
        "towards zero, which it never reaches."
    )
    return no_maximum(reason, top.loglik, limit)
