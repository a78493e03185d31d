"""SciPy's optimisers on a log-likelihood, knowing nothing of closed forms or existence rules."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from mle_core.numerics.arrays import Array
from mle_core.search.coordinates import Coordinates
from mle_core.search.likelihood import Likelihood
from mle_core.search.newton import newton_step


class Stop(NamedTuple):
    """Where SciPy stopped. It stops somewhere even if there is no maximum: ask `fit` about that."""

    theta: Array
    converged: bool
    method: str
    evaluations: int


@np.errstate(all="ignore")
def search_numerically(likelihood: Likelihood) -> Stop:
    """Maximise ℓ with the SciPy method that suits its shape. Some point must be possible."""
    search = nelder_mead if likelihood.walls() is None else _within_walls
    stop = (_trust_region if likelihood.smooth else search)(likelihood, rough_start(likelihood))
    return stop._replace(theta=likelihood.choose_peaks(stop.theta[None]).get(0, stop.theta))


@np.errstate(all="ignore")
def rough_start(likelihood: Likelihood) -> Array:
    """The likelihood's own guess, moved aside so that the search has real work to do."""
    guess = likelihood.best_start()
    moved = _Chart(likelihood, guess, likelihood.free).theta(np.array(0.5))
    possible = likelihood.loglik(moved) > 10 * -abs(likelihood.loglik(guess)) - 100
    return moved if possible else guess


def _units(likelihood: Likelihood, theta: Array, space: Coordinates) -> Array:
    """A step in each coordinate that changes the fit to one observation appreciably."""
    _, score, hessian = likelihood.derivatives(theta)
    curvature = np.abs(space.gradient_and_curvature(theta, score, hessian)[1].diagonal())
    units = np.sqrt(likelihood.size / curvature)
    usable = (not likelihood.nonsmooth) & np.isfinite(units) & (units > 0)
    plain = np.where(usable, units, likelihood.step_scales)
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


def _trust_region(likelihood: Likelihood, start: Array) -> Stop:
    free = likelihood.free
    chart = _Chart(likelihood, start, free)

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
        options={"gtol": 1e-10 * likelihood.size, "maxiter": 200, "max_trust_radius": 8.0},
    )
    # SciPy reports a failure when it is already so close that rounding hides any further rise.
    step, least = newton_step(-found.jac, found.hess)
    converged = bool(least > 0 and -found.jac @ step < 1e-9)
    return Stop(chart.theta(found.x), converged, "trust-exact", found.nfev)


def _within_walls(likelihood: Likelihood, start: Array) -> Stop:
    """For an ℓ that is smooth up to a box's walls, as when the parameters are a support's ends."""
    walls, free = np.asarray(likelihood.walls()), likelihood.free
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
    )
    return Stop(theta(found.x), bool(found.success), "L-BFGS-B", found.nfev)


def nelder_mead(likelihood: Likelihood, start: Array) -> Stop:
    """Rounds of Nelder–Mead, until they stop gaining.

    A simplex can collapse against a cliff short of the corner, so each round goes on with one
    parameter at a time.
    """
    free, theta, evaluations = likelihood.free, start, 0
    for attempt in range(6):
        before = likelihood.loglik(theta)
        for group in [free, *([index] for index in free if len(free) > 1)]:
            theta, count = _simplex(likelihood, theta, group, 0.25 * (-1) ** attempt)
            evaluations += count
        if settled := attempt > 0 and not likelihood.loglik(theta) - before > 1e-9:
            break
    return Stop(theta, settled, "Nelder–Mead", evaluations)


def _simplex(
    likelihood: Likelihood, start: Array, free: list[int], size: float
) -> tuple[Array, int]:
    """The end of one run of Nelder–Mead, and its evaluations."""
    chart, corners = _Chart(likelihood, start, free), size * np.eye(len(free) + 1, len(free), -1)
    stopping = {"xatol": 1e-10, "fatol": np.inf, "maxfev": 300 * len(free)}
    found = minimize(
        lambda point: -max(min(float(likelihood.loglik(chart.theta(point))), 1e300), -1e300),
        corners[0],
        method="Nelder-Mead",
        options={"initial_simplex": corners, **stopping},
    )
    return chart.theta(found.x), found.nfev
