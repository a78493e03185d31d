"""A safeguarded Newton's method that climbs many log-likelihoods at once."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.linalg.lapack import dposv

from mle_core.numerics.arrays import Array, Indices, Mask
from mle_core.numerics.matrices import scaled_eigensystem
from mle_core.numerics.tolerances import NEAR_PEAK, ROUNDING
from mle_core.search.coordinates import Coordinates
from mle_core.search.likelihood import Derivatives, Likelihood, restrict
from mle_core.search.parameter import Parameter

RowDerivatives = Callable[[Array, Indices], Derivatives]  # of points, and their row numbers

# Newton's decrement is the squared distance to the peak in standard errors.
_ARRIVED = 1e-18
_LONGEST_STEP = 2.0  # in a logarithm or logit
_LEAP, _AT_END = 16.0, 1e-10  # towards an end that belongs to the range, and the gain left there
_SADDLE = -1e-6  # a scaled curvature below this is clearly upwards


class Climb(NamedTuple):
    """Where each climb ended, a row each. `converged` means a peak that curves down every way."""

    theta: Array
    loglik: Array
    converged: Mask


def newton_step(gradient: Array, curvature: Array) -> tuple[Array, Array]:
    """An uphill step for each row, and the least eigenvalue of its scaled curvature (−Hessian).

    Scaling to a unit diagonal makes both free of the parameters' units.
    """
    values, directions = scaled_eigensystem(curvature)
    along = np.vecmat(gradient, directions) / np.maximum(np.abs(values), ROUNDING)
    least = values[..., 0]
    if least.min() < _SADDLE:  # at a saddle or a dip the gradient alone would never lead away
        along = np.where(
            values < _SADDLE, np.copysign(np.maximum(np.abs(along), 0.1), along), along
        )
    return np.matvec(directions, along), least


class _Iterate(NamedTuple):
    """Where each unfinished climb stands, and its next step."""

    rows: Indices
    theta: Array
    loglik: Array
    step: Array
    decrement: Array  # NaN where there is no step
    curved: Mask  # whether ℓ curves down every way


@np.errstate(all="ignore")
def ascend(
    derivatives: RowDerivatives,
    starts: Array,
    parameters: Sequence[Parameter],
    free: list[int],
    steps: int,
) -> Climb:
    """Climb in the parameters numbered `free`. Each row of `starts` may have an ℓ of its own."""

    def objective(points: Array, rows: Indices) -> Derivatives:
        theta = starts[rows]
        theta[:, free] = points
        return restrict(derivatives(theta, rows), free)

    space = Coordinates([parameters[index] for index in free])
    ends = Climb(starts.copy(), np.empty(len(starts)), np.zeros(len(starts), dtype=bool))
    at = _assess(objective, starts[:, free], np.arange(len(starts)), space)
    done = ~(at.decrement > _ARRIVED)
    for remaining in range(steps, -1, -1):
        done |= remaining == 0
        if done.any():
            # On a slope that levels off the decrement vanishes too, but the steps stay long.
            short = (np.abs(at.step) * space.bounded).max(axis=1) < 1e-3
            finished = at.rows[done]
            ends.theta[finished[:, None], free] = at.theta[done]
            ends.loglik[finished] = at.loglik[done]
            ends.converged[finished] = (at.curved & short & (at.decrement < NEAR_PEAK))[done]
            if done.all():
                break
            at = _Iterate._make(field[~done] for field in at)
        at, done = _advance(objective, at, space)
    return ends


def _advance(objective: RowDerivatives, at: _Iterate, space: Coordinates) -> tuple[_Iterate, Mask]:
    """Take each step that leads up and shorten each that does not. Also: which rows are done."""
    new = _assess(objective, space.move(at.theta, at.step), at.rows, space)
    near = at.curved & (at.decrement < NEAR_PEAK)
    floor = at.loglik - near * (NEAR_PEAK + ROUNDING * np.abs(at.loglik))
    better = (new.loglik > floor) & (new.decrement >= 0)
    done = (new.decrement <= _ARRIVED) | (near & (new.decrement > 0.8 * at.decrement))
    if better.all():
        return new, done
    stuck = (np.abs(new.theta - at.theta) <= 1e-14 * np.abs(at.theta)).all(axis=1)
    done = np.where(better, done, stuck | (at.decrement < 1e-14))
    kept = at._replace(step=at.step / 4)
    return _Iterate(*(np.where(better, a.T, b.T).T for a, b in zip(new, kept, strict=True))), done


def _assess(objective: RowDerivatives, theta: Array, rows: Indices, space: Coordinates) -> _Iterate:
    loglik, score, hessian = objective(theta, rows)
    gradient, curvature = space.gradient_and_curvature(theta, score, hessian)
    usable = np.isfinite(loglik + curvature.sum(axis=(1, 2)))
    if not usable.all():
        gradient[~usable], curvature[~usable] = np.nan, np.eye(theta.shape[1])
    step, least = newton_step(gradient, curvature)
    decrement = np.vecdot(gradient, step) + (least < _SADDLE)
    reach = np.where(space.bounded, _LONGEST_STEP, 4 * np.abs(theta) + 4)
    step /= (np.abs(step) / reach).max(axis=1, keepdims=True, initial=1.0)
    curved = least > ROUNDING
    if space.closed.any():
        # Where ℓ is straight up to an end, each step would go only 1 further in the logarithm.
        closed = np.where(step < 0, *space.closed)
        ends = np.where(step < 0, space.lower, space.upper)
        straight = closed & (np.abs(np.abs(step) - 1) < 0.1)
        step[straight & (np.abs(gradient) > 0.9 * decrement[:, None])] *= _LEAP
        decrement[straight.any(axis=1) & (decrement < _AT_END)] = 0
        room = np.where(closed, np.log(np.abs(theta / ends - 1) / 1e-14).clip(0), np.inf)
        curved &= ~(straight | (np.abs(step) > room)).any(axis=1)
        step = step.clip(-room, room)  # any nearer, and it would round to the end itself
    return _Iterate(rows, theta, loglik, step, decrement, curved)


@np.errstate(all="ignore")
def climb(
    likelihood: Likelihood, starts: Array, free: Sequence[int] | None = None, steps: int = 200
) -> Climb:
    """Climb from each row of `starts`, in the free parameters or only in those numbered `free`."""
    starts, moving = np.array(starts, dtype=float), likelihood.free if free is None else list(free)
    if not moving:
        return Climb(starts, likelihood.loglik(starts.T), np.ones(len(starts), dtype=bool))
    if len(starts) <= 2:
        logliks = [_plain_newton(likelihood, start, moving) for start in starts]
        if None not in logliks:
            return Climb(starts, np.array(logliks), np.ones(len(starts), dtype=bool))

    def derivatives(theta: Array, rows: Indices) -> Derivatives:
        if len(rows) > 1:
            return likelihood.derivatives(theta.T)
        # Plain numbers are several times quicker than arrays of one.
        loglik, score, hessian = likelihood.derivatives(theta[0])
        return np.array([loglik]), score[None], hessian[None]

    return ascend(derivatives, starts, likelihood.parameters, moving, steps)


def _plain_newton(likelihood: Likelihood, theta: Array, free: list[int]) -> float | None:
    """Bare Newton steps, which are all that a good start needs, at a fifth of the safeguards' cost.

    Moves `theta` in place, and only uphill. Gives ℓ at the peak, or None at any sign of trouble.
    """
    trial, best, last = theta.copy(), -np.inf, np.inf
    moving = free if len(free) < len(theta) else slice(None)
    retreats = 2
    for _ in range(12):
        loglik, score, hessian = restrict(likelihood.derivatives(trial), free)
        _, step, failed = dposv(-hessian, score)
        hidden = (last < NEAR_PEAK) * ROUNDING * abs(loglik)  # a rise too small for ℓ to show
        if failed or not loglik > best - hidden:
            if best == -np.inf or not retreats:
                return None
            trial, last, retreats = theta + (trial - theta) / 3, np.inf, retreats - 1
            continue
        theta[:], best = trial, float(loglik)
        decrement = step.dot(score)
        trial[moving] += step
        if decrement < 1e-11 and decrement < 1e-3 * last < np.inf:  # closing in quadratically
            theta[:] = trial
            return float(loglik + decrement / 2)
        last = decrement
    return None
