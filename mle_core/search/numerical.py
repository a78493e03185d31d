"""SciPy's optimisers on a log-likelihood, knowing nothing of closed forms or existence rules."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.optimize import minimize

from mle_core.numerics.arrays import Array
from mle_core.search.coordinates import Coordinates
from mle_core.search.likelihood import Likelihood
from mle_core.search.newton import newton_step

_Outcome = tuple[Array, list[Array], int, bool]  # the end, the path, evaluations, and success


@dataclass(frozen=True)
class Search:
    """Where SciPy stopped. It stops somewhere even if there is no maximum: ask `fit` about that."""

    theta: tuple[float, ...]
    estimate: dict[str, float]
    loglik: float
    converged: bool
    method: str
    evaluations: int
    path: Array  # a row of all the parameters for each step, beginning with the start


@np.errstate(all="ignore")
def search_numerically(likelihood: Likelihood) -> Search:
    """Maximise ℓ with the SciPy method that suits its shape."""
    end = _generic_start(likelihood)
    method, search = "Nelder–Mead", nelder_mead
    if likelihood.smooth:
        method, search = "trust-exact", _trust_region
    elif likelihood.walls() is not None:
        method, search = "L-BFGS-B", _within_walls
    path, evaluations, converged = [end], 0, False
    if likelihood.free and likelihood.loglik(end) > -np.inf:
        end, path, evaluations, converged = search(likelihood, end)
    theta = tuple(likelihood.choose_peaks(end[None]).get(0, end).tolist())
    estimate = dict(zip(likelihood.names, theta, strict=True))
    loglik = float(likelihood.loglik(theta))
    return Search(theta, estimate, loglik, converged, method, evaluations, np.array(path))


def _generic_start(likelihood: Likelihood) -> Array:
    """The model's rough guess, pushed aside so that the search has real work to do."""
    guess = likelihood.best_start()
    space = Coordinates(likelihood.parameters)
    push = (
        0.5
        * _units(likelihood, guess, space)
        * [name not in likelihood.fixed for name in likelihood.names]
    )
    pushed = space.move(guess, push)
    return (
        pushed if likelihood.loglik(pushed) > 10 * -abs(likelihood.loglik(guess)) - 100 else guess
    )


def _units(likelihood: Likelihood, theta: Array, space: Coordinates) -> Array:
    """A step in each coordinate that changes the fit to one observation appreciably."""
    _, score, hessian = likelihood.derivatives(theta)
    curvature = np.abs(space.gradient_and_curvature(theta, score, hessian)[1].diagonal())
    units = np.sqrt(likelihood.size / curvature)
    plain = np.where(
        (not likelihood.nonsmooth) & np.isfinite(units) & (units > 0), units, likelihood.step_scales
    )
    return np.where(space.bounded, np.fmin(units, 1.0), plain)


class _Chart:
    """The free parameters as moves from `origin`, in steps of comparable effect."""

    def __init__(self, likelihood: Likelihood, origin: Array, free: Sequence[int]) -> None:
        self.space = Coordinates(likelihood.parameters)
        self.origin, self.free = origin, list(free)
        self.units = _units(likelihood, origin, self.space)[self.free]

    def theta(self, point: Array) -> Array:
        step = np.zeros(len(self.origin))
        step[self.free] = point * self.units
        return self.space.move(self.origin, step)


def _trust_region(likelihood: Likelihood, start: Array) -> _Outcome:
    free = likelihood.free
    chart, path = _Chart(likelihood, start, free), [start]

    @lru_cache(maxsize=2)  # SciPy asks for the value and the Hessian in separate calls
    def local(*point: float) -> tuple[float, Array, Array]:
        theta = chart.theta(np.array(point))
        loglik, score, hessian = likelihood.derivatives(theta)
        gradient, curvature = chart.space.gradient_and_curvature(theta, score, hessian)
        gradient = gradient[chart.free] * chart.units
        curvature = curvature[np.ix_(free, free)] * np.outer(chart.units, chart.units)
        if not np.isfinite(loglik + curvature.sum()):
            return np.inf, np.zeros(len(free)), np.eye(len(free))
        return -float(loglik), -gradient, curvature

    found = minimize(
        lambda point: local(*point)[:2],
        np.zeros(len(free)),
        method="trust-exact",
        jac=True,
        hess=lambda point: local(*point)[2],
        callback=lambda point: path.append(chart.theta(point)),
        options={"gtol": 1e-10 * likelihood.size, "maxiter": 200, "max_trust_radius": 8.0},
    )
    # SciPy reports a failure when it is already so close that rounding hides any further rise.
    step, least = newton_step(-found.jac, found.hess)
    return chart.theta(found.x), path, found.nfev, bool(least > 0 and -found.jac @ step < 1e-9)


def _within_walls(likelihood: Likelihood, start: Array) -> _Outcome:
    """For an ℓ that is smooth up to a box's walls, as when the parameters are a support's ends."""
    walls, path, free = np.asarray(likelihood.walls()), [start], likelihood.free
    outwards = np.copysign(likelihood.step_scales, start - walls)[free]

    def theta(margins: Array) -> Array:
        point = start.copy()
        point[free] = walls[free] + margins * outwards
        return point

    def local(margins: Array) -> tuple[float, Array]:
        loglik, score, _ = likelihood.derivatives(theta(margins))
        return -float(loglik), -score[free] * outwards

    found = minimize(
        local,
        (start - walls)[free] / outwards,
        method="L-BFGS-B",
        jac=True,
        bounds=[(0, None)] * len(free),
        callback=lambda margins: path.append(theta(margins)),
    )
    return theta(found.x), path, found.nfev, bool(found.success)


def nelder_mead(likelihood: Likelihood, start: Array) -> _Outcome:
    """Rounds of Nelder–Mead, until they stop gaining.

    A simplex can collapse against a cliff short of the corner, so each round goes on with one
    parameter at a time.
    """
    free, path, evaluations = likelihood.free, [start], 0
    groups = [list(free), *([index] for index in free if len(free) > 1)]
    for attempt in range(6):
        before = likelihood.loglik(path[-1])
        for group in groups:
            evaluations += _simplex(likelihood, path, group, 0.25 * (-1) ** attempt)
        if attempt and not likelihood.loglik(path[-1]) - before > 1e-9:
            return path[-1], path, evaluations, True
    return path[-1], path, evaluations, False


def _simplex(likelihood: Likelihood, path: list[Array], free: list[int], size: float) -> int:
    """Extend `path` by one run of Nelder–Mead, and count its evaluations."""
    chart = _Chart(likelihood, path[-1], free)
    corners = size * np.eye(len(free) + 1, len(free), -1)
    found = minimize(
        lambda point: -max(min(float(likelihood.loglik(chart.theta(point))), 1e300), -1e300),
        corners[0],
        method="Nelder-Mead",
        callback=lambda point: path.append(chart.theta(point)),
        options={
            "initial_simplex": corners,
            "xatol": 1e-10,
            "fatol": np.inf,
            "maxfev": 300 * len(free),
        },
    )
    path.append(chart.theta(found.x))
    return found.nfev
