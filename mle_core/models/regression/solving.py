"""Whether a regression has a maximum, and where.

With the family's other parameter held, ℓ is concave in the coefficients. It then fails to have one
maximum only if columns are collinear or rows are separated. A free spread adds the perfect line.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.linalg import lapack

from mle_core.models.families.counts import NegativeBinomial
from mle_core.models.families.normal import Normal
from mle_core.models.family import FAMILIES, Flexible
from mle_core.models.regression import reasons
from mle_core.models.regression.basis import TYPING_ERROR, Basis, basis_of
from mle_core.models.regression.design import INTERCEPT, Covariates
from mle_core.models.regression.linear import Linear
from mle_core.models.regression.responses import Responses
from mle_core.models.regression.separation import TIE, lowest, separation, unmoved_by
from mle_core.numerics.arrays import Array, Indices, Mask
from mle_core.numerics.matrices import root_of
from mle_core.numerics.tolerances import ROUNDING, SEARCH_ERROR, rounding
from mle_core.search.likelihood import Derivatives, restrict
from mle_core.search.newton import climb
from mle_core.search.runaway import HIGHEST_FOUND
from mle_core.search.verdict import Status, Verdict, no_maximum

_WARM_UP_FROM = 20_000  # rows
#: No count's term has a curvature more than this many times its slope, short of underflow.
_SHARPEST = 1e3


@dataclass(frozen=True)
class Found:
    """A verdict, with the parameters by name. `top` is ℓ's derivatives there, in the basis."""

    verdict: Verdict
    values: Mapping[str, float]
    top: Derivatives | None = None


@dataclass(frozen=True, eq=False)
class Problem:
    """The coefficients in `names` are free, and `matrix` has a row for each.

    `held` is the family's other parameter, if that is held. `rows` are these rows' places
    among the `covariates`, if they are not all of them.
    """

    responses: Responses
    matrix: Array
    names: tuple[str, ...]
    held: Mapping[str, float]
    covariates: Covariates
    rows: Indices | None = None

    @property
    def has_intercept(self) -> bool:
        return self.names[:1] == (INTERCEPT,)

    @cached_property
    def basis(self) -> Basis:
        return basis_of(self.matrix, self.has_intercept)

    @cached_property
    def absorbed(self) -> Array:
        """The offset's share in the basis. Left in, it could be large enough to drown the rest."""
        offset, vectors = self.responses.offset, self.basis.vectors
        return np.zeros(len(vectors)) if offset is None else vectors @ offset / len(offset)

    @cached_property
    def linear(self) -> Linear:
        responses, vectors = self.responses, self.basis.vectors
        if responses.offset is not None:
            responses = replace(responses, offset=responses.offset - self.absorbed @ vectors)
        linear = Linear(responses, vectors)
        linear.fixed = self.held
        return linear

    @property
    def spread_is_free(self) -> bool:
        return bool(self.responses.others) and not self.held

    def on(self, kept: Mask) -> "Problem":
        rows = np.flatnonzero(kept) if self.rows is None else self.rows[kept]
        responses = self.responses.taking(kept)
        return replace(self, responses=responses, matrix=self.matrix[:, kept], rows=rows)

    def values(self, point: Array) -> dict[str, float]:
        count = len(self.basis.vectors)
        coefficients = self.basis.coefficients(point[:count] - self.absorbed)
        names = (*self.names, *self.linear.names[count:])
        return dict(zip(names, coefficients.tolist() + point[count:].tolist(), strict=True))


def has_one_peak(responses: Responses, spread_is_free: bool, has_intercept: bool) -> bool:
    """Whether ℓ is concave in some parameters, or its likelihood equations have one solution."""
    family = responses.family
    if not spread_is_free:
        return True
    return isinstance(family, Flexible) and (
        family.concave or (has_intercept and not responses.is_censored)
    )


@np.errstate(all="ignore")
def solve(problem: Problem) -> Found | None:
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


def _in_basis(problem: Problem) -> Found | None:
    responses = problem.responses
    if isinstance(responses.family, NegativeBinomial) and problem.spread_is_free:
        return _overdispersed(problem)
    if isinstance(responses.family, Flexible) and problem.spread_is_free:
        margin, line = _best_line(problem)
        if margin > TIE or (margin > -TIE and responses.exact.any()):
            return _closing_in(problem, line)
        if margin > -TIE or (responses.is_censored and responses.leanings().all()):
            return _separated(problem)  # otherwise the spread itself may run away
    if responses.is_censored:
        return _separated(problem) or _peak(problem)
    if not responses.family.discrete:
        return _peak(problem)
    found = _peak(problem, steps=12)
    if found and _rules_out_separation(problem, found):
        return found
    return _separated(problem) or found or _peak(problem)


def _peak(problem: Problem, start: Array | None = None, steps: int = 200) -> Found | None:
    linear, responses = problem.linear, problem.responses
    if isinstance(responses.family, Normal) and not responses.is_censored:
        point = _least_squares(linear)
    else:
        starts = linear.start_points() if start is None else start[None]
        if linear.rows > _WARM_UP_FROM:
            rough = climb(linear.thinned(linear.rows // 16), starts, steps=8)
            starts = rough.theta if rough.converged[0] else starts
        end = climb(linear, starts, steps=steps)
        if not end.converged[0]:
            return None
        point = end.theta[0]
    top = linear.derivatives_of(point)
    proved = has_one_peak(responses, problem.spread_is_free, problem.has_intercept)
    reason = reasons.ONE_PEAK if proved else HIGHEST_FOUND
    verdict = Verdict(Status.INTERIOR, reason, loglik=float(top[0]), proved=proved)
    return Found(verdict, problem.values(point), top)


def _least_squares(linear: Linear) -> Array:
    vectors, weights = linear.vectors, linear.responses.weights
    left, line = linear.responses.guesses(), np.zeros(len(vectors))
    inverse = (
        None if weights.min() == weights.max() else np.linalg.inv(vectors * weights @ vectors.T)
    )
    for _ in range(2):  # the second pass fits the first one's rounding error
        step = (
            linear.least_squares(left)
            if inverse is None
            else inverse @ (vectors @ (weights * left))
        )
        line, left = line + step, left - step @ vectors
    return np.append(line, linear.fixed.get("sigma2", weights @ np.square(left) / weights.sum()))


def _rules_out_separation(problem: Problem, found: Found) -> bool:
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


def _separated(problem: Problem) -> Found | None:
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


def _best_line(problem: Problem) -> tuple[float, Array]:
    """Of the lines through every exact value, the one furthest inside every censored one.

    Also that margin, as a share of the data's range. It is negative if no line reaches them all.
    """
    responses, vectors = problem.linear.responses, problem.basis.vectors
    exact = np.flatnonzero(responses.exact) if responses.is_censored else np.arange(0)
    lower = responses.straightened(responses.lower)
    if responses.is_censored:
        rows, targets = vectors[:, exact].T, lower[exact]
        line: Array = np.linalg.lstsq(rows, targets, TIE)[0].astype(float)
    else:
        rows, targets, line = vectors.T, lower, problem.linear.least_squares(lower)
    left = targets - rows @ line
    if left @ left > 1e-8 * (targets @ targets + len(left)):
        return -math.inf, line
    line += np.linalg.lstsq(rows, left, TIE)[0]
    left = targets - rows @ line
    sizes = np.abs(problem.basis.coefficients(line)) @ np.abs(problem.matrix).max(axis=1, initial=0)
    offset = problem.responses.offset
    sizes += responses.on_log_axis + (0 if offset is None else np.abs(offset).max())
    if np.abs(left).max(initial=0) > TYPING_ERROR * sizes:
        return -math.inf, line
    if not responses.is_censored:
        return 0.0, line
    gaps = np.r_[lower - line @ vectors, line @ vectors - responses.straightened(responses.upper)]
    ends = np.isfinite(gaps) & ~np.tile(responses.exact, 2)
    free = unmoved_by(rows) if len(vectors) else np.empty((0, 0))
    moves = np.vstack([vectors.T @ free, -vectors.T @ free])[ends]
    unit = max(float(np.abs(gaps[ends]).max()), TYPING_ERROR * sizes / TIE) or 1.0
    cost, bounds = np.r_[np.zeros(free.shape[1]), -1.0], [(None, None)] * free.shape[1]
    constraints = np.column_stack([moves, -np.ones(len(moves))])
    best = lowest(cost, constraints, gaps[ends] / unit, [*bounds, (None, 1.0)])
    return (-math.inf, line) if best is None else (best[-1], line + unit * free @ best[:-1])


def _closing_in(problem: Problem, line: Array) -> Found | None:
    family = problem.responses.family
    assert isinstance(family, Flexible)
    values = problem.values(np.append(line, family.narrows_at))
    sizes = np.abs([values[name] for name in problem.names]) * np.abs(problem.matrix).max(axis=1)
    for name, size in zip(problem.names, sizes, strict=True):
        values[name] *= bool(size > TYPING_ERROR * sizes.sum())
    reason = reasons.perfect_line(problem.responses, problem.names, values, family)
    if family.centre is None:  # the scale must shrink as the shape grows
        if not problem.has_intercept:
            return None
        values[INTERCEPT] = -math.inf
    return Found(no_maximum(reason, math.inf if problem.responses.exact.any() else 0.0, {}), values)


def _overdispersed(problem: Problem) -> Found | None:
    """The negative binomial's peak stands only if it beats its limit, the Poisson model."""
    responses = problem.responses
    poisson = replace(problem, responses=replace(responses, family=FAMILIES["poisson"]))
    vars(poisson)["basis"] = problem.basis
    if (limit := _in_basis(poisson)) is None or limit.top is None:
        return limit and _separated(problem)
    coefficients = np.array([limit.values[name] for name in problem.names])
    line = problem.basis.change @ coefficients + problem.absorbed
    offset = problem.linear.responses.offset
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


def hessian_root(problem: Problem, top: Derivatives) -> Array | None:
    """RᵀR = −H in the named parameters, though H itself may be too lopsided to factorise."""
    if (root := root_of(restrict(top, problem.linear.free)[2])) is not None:
        count = problem.linear.count
        root[:, :count] = root[:, :count] @ problem.basis.change
    return root
