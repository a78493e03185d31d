"""A safeguarded Newton's method that climbs many log-likelihoods at once."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.linalg.lapack import dposv

from mle_core.models import Model, ScalarModel
from mle_core.models.base import Derivatives
from mle_core.sample import Array, Sample
from mle_core.search.coordinates import Coordinates

Objective = Callable[[Array, NDArray[np.intp]], Derivatives]  # of points, and their row numbers

# Newton's decrement is the squared distance to the peak in standard errors.
_ARRIVED = 1e-18
_NEAR = 1e-5  # from here on, rounding may hide the rise in ℓ
_LONGEST_STEP = 2.0  # in a logarithm or logit
FLAT = 1e-13  # a scaled curvature that rounding alone could give


class Climb(NamedTuple):
    """Where each climb ended, a row each. `converged` means a peak that curves down every way."""

    theta: Array
    loglik: Array
    converged: NDArray[np.bool_]


def newton_step(gradient: Array, curvature: Array) -> tuple[Array, Array]:
    """An uphill step for each row, and the least eigenvalue of its scaled curvature (−Hessian).

    Scaling to a unit diagonal makes both free of the parameters' units.
    """
    unit = np.sqrt(np.abs(curvature.diagonal(0, -2, -1))) + 1e-120
    values, vectors = np.linalg.eigh(curvature / unit[..., :, None] / unit[..., None, :])
    along = np.vecmat(gradient / unit, vectors) / np.maximum(np.abs(values), FLAT)
    least = values[..., 0]
    if least.min() < -1e-6:  # at a saddle or a dip the gradient alone would never lead away
        along = np.where(values < -1e-6, np.copysign(np.maximum(np.abs(along), 0.1), along), along)
    return np.matvec(vectors, along) / unit, least


class _Footing(NamedTuple):
    """Where each unfinished climb stands, and its next step."""

    rows: NDArray[np.intp]
    theta: Array
    height: Array
    step: Array
    decrement: Array  # NaN where there is no step
    curved: NDArray[np.bool_]  # whether ℓ curves down every way


@np.errstate(all="ignore")
def ascend(objective: Objective, starts: Array, space: Coordinates, steps: int = 200) -> Climb:
    """Climb from each row of `starts`. Rows drop out as they finish."""
    ends = Climb(starts.copy(), np.empty(len(starts)), np.zeros(len(starts), dtype=bool))
    at = _assess(objective, starts, np.arange(len(starts)), space)
    done = ~(at.decrement > _ARRIVED)
    for remaining in range(steps, -1, -1):
        done |= remaining == 0
        if done.any():
            # On a slope that levels off the decrement vanishes too, but the steps stay long.
            short = (np.abs(at.step) * space.bounded).max(axis=1) < 1e-3
            finished = at.rows[done]
            ends.theta[finished], ends.loglik[finished] = at.theta[done], at.height[done]
            ends.converged[finished] = (at.curved & short & (at.decrement < _NEAR))[done]
            if done.all():
                break
            at = _Footing._make(field[~done] for field in at)
        at, done = _advance(objective, at, space)
    return ends


def _advance(objective: Objective, at: _Footing, space: Coordinates) -> tuple[_Footing, Any]:
    """Take each step that leads up and shorten each that does not. Also: which rows are done."""
    new = _assess(objective, space.move(at.theta, at.step), at.rows, space)
    near = at.curved & (at.decrement < _NEAR)
    floor = at.height - near * (_NEAR + 1e-13 * np.abs(at.height))
    better = (new.height > floor) & (new.decrement >= 0)
    done = (new.decrement <= _ARRIVED) | (near & (new.decrement > 0.8 * at.decrement))
    if better.all():
        return new, done
    stuck = (np.abs(new.theta - at.theta) <= 1e-14 * np.abs(at.theta)).all(axis=1)
    done = np.where(better, done, stuck | (at.decrement < 1e-14))
    kept = at._replace(step=at.step / 4)
    return _Footing(*(np.where(better, a.T, b.T).T for a, b in zip(new, kept, strict=True))), done


def _assess(objective: Objective, theta: Array, rows: Any, space: Coordinates) -> _Footing:
    height, score, hessian = objective(theta, rows)
    gradient, curvature = space.gradient_and_curvature(theta, score, hessian)
    usable = np.isfinite(height + curvature.sum(axis=(1, 2)))
    if not usable.all():
        gradient[~usable], curvature[~usable] = np.nan, np.eye(theta.shape[1])
    step, least = newton_step(gradient, curvature)
    decrement = np.vecdot(gradient, step) + (least < -1e-6)
    reach = np.where(space.bounded, _LONGEST_STEP, 4 * np.abs(theta) + 4)
    step /= (np.abs(step) / reach).max(axis=1, keepdims=True, initial=1.0)
    return _Footing(rows, theta, height, step, decrement, least > FLAT)


@np.errstate(all="ignore")
def climb(
    model: Model, data: Sample | Array, starts: Array, free: Sequence[int], steps: int = 200
) -> Climb:
    """Climb in the parameters numbered `free` from each row of `starts`, holding the others.

    `data` is one sample for every row or, for a scalar model, an array with a row of exact
    observations for each start.
    """
    starts, free = np.array(starts, dtype=float), list(free)
    if isinstance(data, Sample) and not free:
        return Climb(starts, model.loglik(starts.T, data), np.ones(len(starts), dtype=bool))
    if isinstance(data, Sample) and len(starts) <= 2:
        heights = [_sprint(model, data, start, free) for start in starts]
        if None not in heights:
            return Climb(starts, np.array(heights), np.ones(len(starts), dtype=bool))

    def objective(points: Array, rows: NDArray[np.intp]) -> Derivatives:
        theta = starts[rows]
        theta[:, free] = points
        if not isinstance(data, Sample):
            assert isinstance(model, ScalarModel)
            found = model.row_derivatives(theta.T, data[rows])
        elif len(rows) == 1:  # plain numbers are several times quicker than arrays of one
            height, score, hessian = model.derivatives(theta[0], data)
            found = np.array([height]), score[None], hessian[None]
        else:
            found = model.derivatives(theta.T, data)
        return restrict(found, free)

    space = Coordinates([model.parameters[index] for index in free])
    ends = ascend(objective, starts[:, free], space, steps)
    starts[:, free] = ends.theta
    return Climb(starts, ends.loglik, ends.converged)


def _sprint(model: Model, sample: Sample, theta: Array, free: list[int]) -> float | None:
    """Bare Newton steps, which are all that a good start needs, at a fifth of the safeguards' cost.

    Moves `theta` in place, and only uphill. Gives ℓ at the peak, or None at any sign of trouble.
    """
    trial, best, last = theta.copy(), -np.inf, np.inf
    moving = free if len(free) < len(theta) else slice(None)
    retreats = 2
    for _ in range(12):
        height, score, hessian = restrict(model.derivatives(trial, sample), free)
        _, step, failed = dposv(-hessian, score)
        if failed or not height > best:
            if best == -np.inf or not retreats:
                return None
            trial, last, retreats = theta + (trial - theta) / 3, np.inf, retreats - 1
            continue
        theta[:], best = trial, height
        decrement = step.dot(score)
        trial[moving] += step
        if decrement < 1e-11 and decrement < 1e-3 * last < np.inf:  # closing in quadratically
            theta[:] = trial
            return height + decrement / 2
        last = decrement
    return None


def restrict(derivatives: Derivatives, free: list[int]) -> Derivatives:
    """The derivatives in the parameters numbered `free` alone."""
    height, score, hessian = derivatives
    if len(free) == score.shape[-1]:
        return derivatives
    return height, score.take(free, -1), hessian.take(free, -1).take(free, -2)
