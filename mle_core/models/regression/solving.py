"""Whether a regression has a maximum, and where.

With the family's other parameter held, ℓ is concave in the coefficients. It then fails to have one
maximum only if columns are collinear or rows are separated. A free spread adds the perfect line.
"""

import math
from dataclasses import replace

import numpy as np
from scipy.linalg import lapack

from mle_core.models.families.counts import NegativeBinomial
from mle_core.models.families.lifetimes import Gamma
from mle_core.models.families.normal import Normal
from mle_core.models.family import FAMILIES, Flexible
from mle_core.models.regression import reasons
from mle_core.models.regression.least_squares import least_squares
from mle_core.models.regression.perfect_line import best_line, closing_in
from mle_core.models.regression.problem import Found, Subproblem
from mle_core.models.regression.responses import Responses
from mle_core.models.regression.separation import TIE, separation, unmoved_by
from mle_core.numerics.arrays import Array
from mle_core.numerics.matrices import root_of
from mle_core.numerics.stirling import stirling_slopes
from mle_core.numerics.tolerances import ROUNDING, SEARCH_ERROR, rounding
from mle_core.sample import Sample
from mle_core.search.likelihood import Derivatives
from mle_core.search.maximise import maximise
from mle_core.search.newton import climb
from mle_core.search.runaway import HIGHEST_FOUND
from mle_core.search.verdict import Status, Verdict, no_maximum

_WARM_UP_FROM = 20_000  # rows
#: No count's term has a curvature more than this many times its slope, short of underflow.
_SHARPEST = 1e3


def has_one_peak(responses: Responses, spread_is_free: bool, has_intercept: bool) -> bool:
    """Whether ℓ is concave in some parameters, or its likelihood equations have one solution."""
    family = responses.family
    if not spread_is_free:
        return True
    return isinstance(family, Flexible) and (
        family.concave or (has_intercept and not responses.is_censored)
    )


@np.errstate(all="ignore")
def solve(problem: Subproblem) -> Found | None:
    """None if no argument applies and a climb settles nothing."""
    found = _in_basis(problem)
    if found is None or len(problem.basis.independent) == len(problem.names):
        return found
    collinear = reasons.collinear(problem.names, problem.basis)
    if found.verdict.status is Status.NO_MAXIMUM:
        reason = f"{found.verdict.reason} Besides that: {collinear}"
        return Found(replace(found.verdict, reason=reason), found.values)
    verdict = replace(found.verdict, status=Status.NOT_UNIQUE, reason=collinear)
    return Found(verdict, found.values)


def _in_basis(problem: Subproblem) -> Found | None:
    responses = problem.responses
    if isinstance(responses.family, NegativeBinomial) and problem.spread_is_free:
        return _overdispersed(problem)
    if isinstance(responses.family, Normal) and not responses.is_censored:
        point, top, nearly_perfect = least_squares(problem.linear)
        if not (nearly_perfect and problem.spread_is_free and best_line(problem)[0] > -TIE):
            return _at(problem, point, top)
    if isinstance(responses.family, Flexible) and problem.spread_is_free:
        margin, line = best_line(problem)
        if margin > TIE or (margin > -TIE and responses.exact.any()):
            return closing_in(problem, line)
        if margin > -TIE or (responses.is_censored and responses.leanings().all()):
            return _separated(problem)  # otherwise the spread itself may run away
    if responses.is_censored:
        return _separated(problem) or _peak(problem)
    if isinstance(responses.family, Gamma) and problem.spread_is_free and problem.has_intercept:
        return _mean_then_shape(problem)
    if not responses.family.discrete:
        return _peak(problem)
    found = _peak(problem, steps=12)
    if found and _rules_out_separation(problem, found):
        return found
    return _separated(problem) or found or _peak(problem)


def _peak(problem: Subproblem, start: Array | None = None, steps: int = 200) -> Found | None:
    linear = problem.linear
    starts = linear.start_points() if start is None else start[None]
    if linear.rows > _WARM_UP_FROM:
        rough = climb(linear.thinned(linear.rows // 16), starts, steps=8)
        starts = rough.theta if rough.converged[0] else starts
    end = climb(linear, starts, steps=steps)
    point = end.theta[0]
    return _at(problem, point, linear.after_last_step(point)) if end.converged[0] else None


def _at(problem: Subproblem, point: Array, top: Derivatives) -> Found:
    proved = has_one_peak(problem.responses, problem.spread_is_free, problem.has_intercept)
    reason = reasons.ONE_PEAK if proved else HIGHEST_FOUND
    verdict = Verdict(Status.INTERIOR, reason, loglik=float(top[0]), proved=proved)
    return Found(verdict, problem.values(point), top)


def _rules_out_separation(problem: Subproblem, found: Found) -> bool:
    """Whether ℓ is too sharply curved at this peak for any direction to separate.

    Along one that did, every moved row would add to the slope, and the curvature could be no more
    than `_SHARPEST` times the slope times the largest move, which is at most √n.
    """
    assert found.top
    count = problem.linear.count
    score, curvature = found.top[1][:count], -found.top[2][:count, :count]
    slope = math.sqrt(score @ score) + ROUNDING * curvature.trace()
    curvature.flat[:: count + 1] -= _SHARPEST * slope * math.sqrt(problem.linear.rows)
    return not count or not lapack.dpotrf(curvature)[1]


def _separated(problem: Subproblem) -> Found | None:
    """ℓ's supremum is the best that the rows left behind can do by themselves."""
    responses, kept = problem.responses, problem.basis.independent
    leanings, matrix = responses.leanings(), problem.matrix
    if not kept or not unmoved_by(problem.basis.vectors.T[leanings == 0][:2000]).size:
        return None
    split = separation(matrix[kept], problem.has_intercept, leanings)
    if split is None:
        return None
    rest, supremum, values = ~split.rows, 0.0, dict[str, float]()
    if rest.any():
        left = problem.on(rest)
        if len(left.basis.independent) == len(kept):
            return None  # they pin every coefficient down, so they were only close to the line
        if (found := _in_basis(left)) is None:
            return None
        supremum, values = found.verdict.loglik, dict(found.values)
    ends = {
        problem.names[place]: math.copysign(math.inf, step)
        for place, step in zip(kept, split.direction, strict=True)
        if step
    }
    reason = reasons.separated(responses, split.rows, ends, problem.covariates, problem.rows)
    return Found(no_maximum(reason, supremum, {}), values | ends)


def _mean_then_shape(problem: Subproblem) -> Found | None:
    """A gamma's means do not depend on its shape, and a search in both fails if that is huge."""
    unit = problem.with_model(problem.responses.family, {"shape": 1.0})
    if (found := _peak(unit)) is None or found.top is None:
        return None
    responses, count = unit.linear.responses, unit.linear.count
    line = unit.coordinates(found.values)
    ratios = Sample(
        np.exp(responses.guesses() - line @ unit.basis.vectors), None, responses.weights
    )
    own, root = responses.family.likelihood(ratios, {}), np.zeros((count + 1, count + 1))
    if (top := maximise(own)).theta is None or (means := root_of(found.top[2][:-1, :-1])) is None:
        return None
    shape, scale = top.theta
    root[:-1, :-1] = means * math.sqrt(shape)
    root[0, -1] = math.sqrt(ratios.size / shape)
    root[-1, -1] = math.sqrt(ratios.size * stirling_slopes(shape)[1] / shape)
    loglik = top.loglik + responses.weights @ np.log(ratios.values / responses.lower)
    line[0] += math.log(scale)
    score = np.append(shape * found.top[1][:-1], 0.0)
    found = _at(problem, np.append(line, shape), (loglik, score, -root.T @ root))
    return replace(found, root=root)


def _overdispersed(problem: Subproblem) -> Found | None:
    """The negative binomial's peak stands only if it beats its limit, the Poisson model."""
    responses = problem.responses
    poisson = problem.with_model(FAMILIES["poisson"], {})
    if (limit := _in_basis(poisson)) is None or limit.top is None:
        return limit and _separated(problem)
    line, offset = problem.coordinates(limit.values), problem.linear.responses.offset
    means = np.exp(line @ problem.basis.vectors + (0.0 if offset is None else offset))
    counts = np.exp(responses.guesses() + (0.0 if responses.offset is None else responses.offset))
    excess = responses.weights @ (np.square(counts - 0.5 - means) - counts + 0.5)
    scale = responses.weights @ np.square(means)
    rises = excess > 1e3 * ROUNDING * scale
    sure = rises and not responses.is_censored  # ℓ falls towards the limit, so a peak beats it
    floor = limit.verdict.loglik + rounding(limit.verdict.loglik) + SEARCH_ERROR * (not sure)
    for size in (*[scale / excess] * bool(rises), 1.0):
        found = _peak(problem, np.append(line, size), steps=60 if sure else 25)
        if found and found.verdict.loglik > floor:
            return found
    if sure:
        return None
    verdict = no_maximum(reasons.NO_MORE_THAN_POISSON, limit.verdict.loglik, {})
    return Found(verdict, {**limit.values, "size": math.inf})
