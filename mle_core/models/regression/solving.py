"""Whether a regression has a maximum, and where.

With the family's other parameter held, ℓ is concave in the coefficients. It then fails to have one
maximum only if columns are collinear or rows are separated. A free spread adds the perfect line.
"""

import math

import numpy as np
from scipy.linalg import blas

from mle_core.models.families.lifetimes import Gamma
from mle_core.models.families.normal import Normal
from mle_core.models.family import FAMILIES, Flexible
from mle_core.models.regression import reasons
from mle_core.models.regression.least_squares import least_squares
from mle_core.models.regression.linear import Linear
from mle_core.models.regression.perfect_line import best_line, closing_in
from mle_core.models.regression.problem import Found, Subproblem
from mle_core.models.regression.responses import Responses
from mle_core.models.regression.reweighting import WARM_UP_FROM, certain_peak
from mle_core.models.regression.separation import TIE, separation, unmoved_by
from mle_core.numerics.arrays import Array
from mle_core.numerics.matrices import bordered, root_of
from mle_core.numerics.stirling import stirling_slopes
from mle_core.numerics.tolerances import ROUNDING, SEARCH_ERROR, rounding
from mle_core.sample import Sample
from mle_core.search.likelihood import restrict
from mle_core.search.maximise import maximise
from mle_core.search.newton import climb
from mle_core.search.runaway import HIGHEST_FOUND
from mle_core.search.verdict import Status, Verdict, no_maximum

_SMALL_SIZES = np.logspace(0, -20, 6)


def has_one_peak(responses: Responses, spread_is_free: bool, has_intercept: bool) -> bool:
    """Whether ℓ is concave in some parameters, or its likelihood equations have one solution."""
    family = responses.family
    if not spread_is_free:
        return True
    return isinstance(family, Flexible) and (
        family.concave or (has_intercept and not responses.is_censored)
    )


def solve(problem: Subproblem) -> Found | None:
    """None if no argument applies and a climb settles nothing."""
    found = _in_basis(problem)
    if found is None or len(problem.basis.independent) == len(problem.names):
        return found
    collinear = reasons.collinear(problem.names, problem.basis)
    if found.verdict.status is Status.NO_MAXIMUM:
        reason = f"{found.verdict.reason} Besides that: {collinear}"
        return Found(found.verdict._replace(reason=reason), found.values)
    verdict = found.verdict._replace(status=Status.NOT_UNIQUE, reason=collinear)
    return Found(verdict, found.values)


def _in_basis(problem: Subproblem) -> Found | None:
    responses = problem.responses
    if responses.family.discrete:
        return _for_counts(problem)
    if not isinstance(responses.family, Normal) or responses.is_censored:
        return _for_measurements(problem)
    line, mean_square, loglik, root = least_squares(problem.linear, problem.basis.change)
    if problem.held:
        return _at(problem, loglik, root, line)
    if mean_square < 1e-8 * ((len(line) and blas.ddot(line, line)) + 1):
        margin, closest = best_line(problem)
        if margin > -TIE:
            return closing_in(problem, closest)
    return _at(problem, loglik, root, line, mean_square)


@np.errstate(all="ignore")
def _for_counts(problem: Subproblem) -> Found | None:
    if problem.spread_is_free:
        return _overdispersed(problem)
    linear = problem.linear
    reweighs = linear.count and not problem.responses.is_censored
    if not (peak := reweighs and certain_peak(linear, problem.has_intercept)):
        return _separated(problem) or _peak(problem)
    line, loglik, root = peak
    return _at(problem, loglik, _for_design(problem, root), line)


@np.errstate(all="ignore")
def _for_measurements(problem: Subproblem) -> Found | None:
    responses = problem.responses
    if problem.spread_is_free:
        margin, line = best_line(problem)
        if margin > TIE or (margin > -TIE and responses.exact.any()):
            return closing_in(problem, line)
        if margin > -TIE or (responses.is_censored and responses.leanings().all()):
            return _separated(problem)  # otherwise the spread itself may run away
    if responses.is_censored:
        return _separated(problem) or _peak(problem)
    if isinstance(responses.family, Gamma) and problem.spread_is_free and problem.has_intercept:
        return _mean_then_shape(problem)
    return _peak(problem)


def _climbed(linear: Linear, start: Array | None = None, steps: int = 200) -> Array | None:
    starts = linear.start_points() if start is None else start[None]
    if linear.rows > WARM_UP_FROM:
        rough = climb(linear.thinned(linear.rows // 16), starts, steps=8)
        starts = rough.theta if rough.converged[0] else starts
    end = climb(linear, starts, steps=steps)
    return end.theta[0] if end.converged[0] else None


def _peak(problem: Subproblem, start: Array | None = None, steps: int = 200) -> Found | None:
    linear, count = problem.linear, problem.linear.count
    if (point := _climbed(linear, start, steps)) is None:
        return None
    loglik, _, hessian = restrict(linear.derivatives_of(point), linear.free)
    root = _for_design(problem, root_of(hessian))
    return _at(problem, loglik, root, point[:count], *point[linear.free[count:]])


def _for_design(problem: Subproblem, root: Array | None) -> Array | None:
    """A root of −H in the basis, as one in the design's own coefficients."""
    if root is None:
        return None
    change = problem.basis.change
    return root.dot(change if len(root) == len(change) else bordered(change, 1.0))


def _at(
    problem: Subproblem, loglik: Array | float, root: Array | None, line: Array, *other: float
) -> Found:
    """A peak. `line` is in the basis, and `root` is of −H in the design's own coefficients."""
    proved = has_one_peak(problem.responses, problem.spread_is_free, problem.has_intercept)
    reason = reasons.ONE_PEAK if proved else HIGHEST_FOUND
    values = problem.values(line, *other)
    theta = tuple(values.values())
    verdict = Verdict(Status.INTERIOR, reason, theta, loglik=float(loglik), proved=proved)
    return Found(verdict, values, root if len(line) == len(problem.names) else None)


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
    unit = problem.with_model(problem.responses.family, {"shape": 1.0}).linear
    if (point := _climbed(unit)) is None:
        return None
    responses, count, line = unit.responses, unit.count, point[:-1]
    ratios = Sample(np.exp(responses.guesses() - line @ unit.vectors), None, responses.weights)
    own, root = responses.family.likelihood(ratios, {}), np.zeros((count + 1, count + 1))
    means = root_of(unit.derivatives_of(point)[2][:-1, :-1])
    if (top := maximise(own)).theta is None or means is None:
        return None
    shape, scale = top.theta
    root[:-1, :-1] = means * math.sqrt(shape)
    root[0, -1] = math.sqrt(ratios.size / shape)
    root[-1, -1] = math.sqrt(ratios.size * stirling_slopes(shape)[1] / shape)
    loglik = top.loglik + responses.weights @ np.log(ratios.values / responses.lower)
    line[0] += math.log(scale)
    return _at(problem, loglik, _for_design(problem, root), line, shape)


def _overdispersed(problem: Subproblem) -> Found | None:
    """The negative binomial's peak stands only if it beats its limit, the Poisson model."""
    responses = problem.responses
    poisson = problem.with_model(FAMILIES["poisson"], {})
    if (limit := _in_basis(poisson)) is None or limit.verdict.theta is None:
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
    # Those climbs may have failed for want of steps, where the peak is at a tiny size.
    starts = np.array([np.append(line, size) for size in _SMALL_SIZES])
    if (heights := problem.linear.loglik_of(starts)).max() > floor:
        return _peak(problem, starts[heights.argmax()])
    if sure:
        return None
    verdict = no_maximum(reasons.NO_MORE_THAN_POISSON, limit.verdict.loglik, {})
    return Found(verdict, {**limit.values, "size": math.inf})
