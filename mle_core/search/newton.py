"""A safeguarded Newton's method that climbs many log-likelihoods at once."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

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
    unit = np.sqrt(np.abs(curvature.diagonal(0, -2, -1))) + 1e-150
    values, vectors = np.linalg.eigh(curvature / unit[..., :, None] / unit[..., None, :])
    along = np.vecmat(gradient / unit, vectors) / np.maximum(np.abs(values), FLAT)
    least = values[..., 0]
    if least.min() < -1e-6:  # at a saddle or a dip the gradient alone would never lead away
        along = np.where(values < -1e-6, np.copysign(np.maximum(np.abs(along), 0.1), along), along)
    return np.matvec(vectors, along) / unit, least


@np.errstate(all="ignore")
def ascend(objective: Objective, starts: Array, space: Coordinates, steps: int = 200) -> Climb:
    """Climb from each row of `starts`. Rows drop out as they finish."""
    ends = Climb(starts.copy(), np.empty(len(starts)), np.zeros(len(starts), dtype=bool))
    rows, theta = np.arange(len(starts)), starts
    height, step, decrement, curved = _assess(objective, theta, rows, space)
    done = ~(decrement > _ARRIVED)
    for remaining in range(steps, -1, -1):
        if remaining == 0 or done.all():
            done[:] = True
        if done.any():
            short = (np.abs(step) * space.bounded).max(axis=1) < 1e-3
            finished = rows[done]
            ends.theta[finished], ends.loglik[finished] = theta[done], height[done]
            ends.converged[finished] = (curved & short & (decrement < _NEAR))[done]
            if len(finished) == len(rows):
                break
            rows, theta, height, step, decrement, curved = (
                field[~done] for field in (rows, theta, height, step, decrement, curved)
            )
        trial = space.move(theta, step)
        new_height, new_step, new_decrement, new_curved = _assess(objective, trial, rows, space)
        near = curved & (decrement < _NEAR)
        better = (new_height > height - near * (_NEAR + 1e-13 * np.abs(height))) & (
            new_decrement >= 0
        )
        done = (new_decrement <= _ARRIVED) | (near & (new_decrement > 0.8 * decrement))
        if better.all():
            theta, height, step, decrement, curved = (
                trial,
                new_height,
                new_step,
                new_decrement,
                new_curved,
            )
            continue
        stuck = (trial == theta).all(axis=1) | (np.abs(trial - theta) <= 1e-14 * np.abs(theta)).all(
            axis=1
        )
        done = np.where(better, done, stuck | (decrement < 1e-14))
        theta = np.where(better[:, None], trial, theta)
        step = np.where(better[:, None], new_step, step / 4)
        height = np.where(better, new_height, height)
        decrement = np.where(better, new_decrement, decrement)
        curved = np.where(better, new_curved, curved)
    return ends


def _assess(
    objective: Objective, theta: Array, rows: NDArray[np.intp], space: Coordinates
) -> tuple[Array, Array, Array, Any]:
    """ℓ, the next step, Newton's decrement (NaN if there is no step), and whether ℓ curves down."""
    height, score, hessian = objective(theta, rows)
    gradient, curvature = space.gradient_and_curvature(theta, score, hessian)
    usable = np.isfinite(height + curvature.sum(axis=(1, 2)))
    if not usable.all():
        gradient[~usable], curvature[~usable] = np.nan, np.eye(theta.shape[1])
    step, least = newton_step(gradient, curvature)
    decrement = np.vecdot(gradient, step) + (least < -1e-6)
    reach = np.where(space.bounded, _LONGEST_STEP, 4 * np.abs(theta) + 4)
    step /= (np.abs(step) / reach).max(axis=1, keepdims=True, initial=1.0)
    return height, step, decrement, least > FLAT


def climb(
    model: Model, data: Sample | Array, starts: Array, free: Sequence[int], steps: int = 200
) -> Climb:
    """Climb in the parameters numbered `free` from each row of `starts`, holding the others.

    `data` is one sample for every row or, for a scalar model, an array with a row of exact
    observations for each start.
    """
    starts = np.array(starts, dtype=float)
    free = list(free)
    if not free and isinstance(data, Sample):
        return Climb(starts, model.loglik(starts.T, data), np.ones(len(starts), dtype=bool))
    whole = len(free) == len(model.parameters)

    def objective(points: Array, rows: NDArray[np.intp]) -> Derivatives:
        theta = points
        if not whole:
            theta = starts[rows]
            theta[:, free] = points
        if not isinstance(data, Sample):
            assert isinstance(model, ScalarModel)
            height, score, hessian = model.row_derivatives(theta.T, data[rows])
        elif len(rows) == 1:  # plain numbers are several times quicker than arrays of one
            height, score, hessian = (part[None] for part in model.derivatives(theta[0], data))
        else:
            height, score, hessian = model.derivatives(theta.T, data)
        return (
            (height, score, hessian)
            if whole
            else (height, score[:, free], hessian[:, free][:, :, free])
        )

    space = Coordinates([model.parameters[index] for index in free])
    ends = ascend(objective, starts[:, free], space, steps)
    starts[:, free] = ends.theta
    return Climb(starts, ends.loglik, ends.converged)
