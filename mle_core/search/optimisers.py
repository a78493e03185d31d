"""Textbook optimisers, run in a model's own parameters so that their faults show."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from mle_core.errors import DataError
from mle_core.numerics.arrays import Array, Mask, stack
from mle_core.numerics.matrices import inverse, scaled_eigensystem
from mle_core.search.endings import Ending, judge
from mle_core.search.likelihood import Likelihood

STEPS = 100
_HALVINGS = 50
_SETTLED = 1e-10  # the squared distance to a root of the score, in standard errors


class Optimiser(StrEnum):
    GRADIENT = "Gradient ascent"
    NEWTON = "Newton"
    SCORING = "Fisher scoring"
    BFGS = "BFGS"
    NELDER_MEAD = "Nelder–Mead"
    EM = "EM"


GENERAL = tuple(each for each in Optimiser if each is not Optimiser.EM)  # for any likelihood

_IN_SCIPY = {Optimiser.BFGS: "BFGS", Optimiser.NELDER_MEAD: "Nelder-Mead"}


def optimisers_for(likelihood: Likelihood) -> tuple[Optimiser, ...]:
    return tuple(Optimiser) if likelihood.em() else GENERAL


class Iterates(NamedTuple):
    """The points visited, a row each beginning with the start, and why the optimiser stopped."""

    points: Array
    unfinished: bool = False
    stepless: bool = False
    claims_success: bool = False
    """SciPy's own `success` flag."""


@dataclass(frozen=True, eq=False)
class Path:
    """A run, with a row for each step. Where ℓ is −∞ the score and eigenvalues are NaN."""

    optimiser: Optimiser
    points: Array
    loglik: Array
    score_size: Array
    eigenvalues: Array
    ending: Ending
    claims_success: bool

    @property
    def steps(self) -> int:
        return len(self.points) - 1


@np.errstate(all="ignore")
def follow(
    likelihood: Likelihood, optimiser: Optimiser, start: Sequence[float], steps: int = STEPS
) -> Path:
    """Run one optimiser from `start`, which has a value for each free parameter."""
    starts = np.array([start], dtype=float)
    if starts.shape != (1, len(likelihood.free)) or not np.isfinite(starts).all():
        raise DataError(f"Give {len(likelihood.free)} finite numbers as the start, not {start}.")
    (run,), (ending,) = run_from(likelihood, optimiser, starts, steps)
    loglik, score, hessian = likelihood.derivatives_at(run.points)
    usable = np.isfinite(loglik + hessian.sum(axis=(1, 2)))
    eigenvalues = np.full(score.shape, np.nan)
    eigenvalues[usable] = np.linalg.eigvalsh(hessian[usable])
    eigenvalues[np.abs(eigenvalues) < 1e-14 * np.abs(eigenvalues).max(axis=1, keepdims=True)] = 0
    sizes = np.where(usable, np.linalg.norm(score, axis=1), np.nan)
    return Path(optimiser, run.points, loglik, sizes, eigenvalues, ending, run.claims_success)


@np.errstate(all="ignore")
def run_from(
    likelihood: Likelihood, optimiser: Optimiser, starts: Array, steps: int = STEPS
) -> tuple[list[Iterates], list[Ending]]:
    """A run from each row of `starts`, and its ending."""
    if optimiser is Optimiser.EM and not likelihood.em():
        raise DataError("EM needs something missing: a mixture's labels, or a split of a cell.")
    if optimiser in _IN_SCIPY:
        runs = [_scipy_run(likelihood, _IN_SCIPY[optimiser], start, steps) for start in starts]
    else:
        runs = _step_together(likelihood, optimiser, starts, steps)
    ends = np.array([run.points[-1] for run in runs])
    unfinished, stepless = np.array([(run.unfinished, run.stepless) for run in runs]).T
    return runs, judge(likelihood, starts, ends, unfinished, stepless)


def _scipy_run(likelihood: Likelihood, method: str, start: Array, steps: int) -> Iterates:
    if likelihood.loglik_at(start) == -np.inf:
        return Iterates(start[None])

    def with_gradient(point: Array) -> tuple[float, Array]:
        loglik, score, _ = likelihood.derivatives_at(point)
        return -float(loglik), -score

    points = [start]
    with warnings.catch_warnings(action="ignore"):  # a failed line search shows in the ending
        found = minimize(
            with_gradient if method == "BFGS" else lambda point: -likelihood.loglik_at(point),
            start,
            method=method,
            jac=method == "BFGS",
            callback=lambda point: points.append(point.copy()),
            options={"maxiter": steps + (method != "BFGS")},  # building the simplex counts as one
        )
    return Iterates(np.array(points), len(points) > steps, False, bool(found.success))


def _step_together(
    likelihood: Likelihood, optimiser: Optimiser, starts: Array, steps: int
) -> list[Iterates]:
    trail, em_step = [starts], likelihood.em() if optimiser == Optimiser.EM else None
    taken, stepless = np.zeros(len(starts), dtype=int), np.zeros(len(starts), dtype=bool)
    rates = np.full(len(starts), 1 / likelihood.size)
    rows = np.flatnonzero(likelihood.loglik_at(starts) > -np.inf)
    while len(rows) and len(trail) <= steps:
        points = trail[-1][rows]
        loglik, score, hessian = likelihood.derivatives_at(points)
        values, directions = scaled_eigensystem(hessian)
        settled = (np.vecmat(score, directions) ** 2 / np.abs(values)).sum(axis=1) < _SETTLED
        if optimiser == Optimiser.GRADIENT:
            step = rates[rows, None] * score
        elif em_step:
            step = em_step(stack(likelihood.theta_at(points)))[:, likelihood.free] - points
        else:
            matrices = (
                -hessian if optimiser == Optimiser.NEWTON else likelihood.information_at(points)
            )
            step = score * np.nan if matrices is None else np.matvec(inverse(matrices), score)
        stepless[rows] = ~settled & ~np.isfinite(step).all(axis=1)
        # Plain Newton takes its step whether ℓ rises or not: that is how it finds saddles.
        # EM needs no such check.
        whole = optimiser in (Optimiser.NEWTON, Optimiser.EM)
        promised = -np.inf if whole else 0.1 * np.vecdot(score, step)
        wanted = ~settled & ~stepless[rows]
        shares = _backtrack(likelihood, points, step, loglik, promised + 0 * loglik, wanted)
        step *= shares[:, None]
        rates[rows] *= 2 * shares
        moved = wanted & (np.abs(step) > 1e-9 * np.abs(points)).any(axis=1)
        rows = rows[moved]
        taken[rows] += 1
        trail.append(trail[-1].copy())
        trail[-1][rows] += step[moved]
    visited = np.stack(trail, axis=1)
    return [Iterates(visited[i, : n + 1], n == steps, stepless[i]) for i, n in enumerate(taken)]


def _backtrack(
    likelihood: Likelihood,
    points: Array,
    step: Array,
    loglik: Array,
    promised: Array,
    wanted: Mask,
) -> Array:
    """The first of 1, ½, ¼… of each step at which ℓ gains that share of `promised`; else 0."""
    shares, rows = np.zeros(len(points)), np.flatnonzero(wanted)
    for share in 0.5 ** np.arange(_HALVINGS):
        if not len(rows):
            break
        gain = likelihood.loglik_at(points[rows] + share * step[rows]) - loglik[rows]
        enough = gain > share * promised[rows]
        shares[rows[enough]] = share
        rows = rows[~enough]
    return shares
