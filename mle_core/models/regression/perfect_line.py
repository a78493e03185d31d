"""A line that misses no value, on which a distribution with a free spread can close in."""

import math

import numpy as np

from mle_core.models.family import Flexible
from mle_core.models.regression import reasons
from mle_core.models.regression.basis import TYPING_ERROR
from mle_core.models.regression.design import INTERCEPT
from mle_core.models.regression.problem import Found, Subproblem
from mle_core.models.regression.separation import TIE, lowest, unmoved_by
from mle_core.numerics.arrays import Array
from mle_core.search.verdict import no_maximum


def best_line(problem: Subproblem) -> tuple[float, Array]:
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


def closing_in(problem: Subproblem, line: Array) -> Found | None:
    family = problem.responses.family
    assert isinstance(family, Flexible)
    values = problem.values(line, family.narrows_at)
    sizes = np.abs([values[name] for name in problem.names]) * np.abs(problem.matrix).max(axis=1)
    for name, size in zip(problem.names, sizes, strict=True):
        values[name] *= bool(size > TYPING_ERROR * sizes.sum())
    reason = reasons.perfect_line(problem.responses, problem.names, values, family)
    if family.centre is None:  # the scale must shrink as the shape grows
        if not problem.has_intercept:
            return None
        values[INTERCEPT] = -math.inf
    return Found(no_maximum(reason, math.inf if problem.responses.exact.any() else 0.0, {}), values)
