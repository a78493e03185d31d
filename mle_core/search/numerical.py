"""SciPy's optimisers on a log-likelihood, knowing nothing of closed forms or existence rules."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.optimize import minimize

from mle_core.models import Model
from mle_core.models.base import Fixed
from mle_core.sample import Array, Sample
from mle_core.search.coordinates import Coordinates
from mle_core.search.newton import newton_step
from mle_core.search.peaks import best_start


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
def search_numerically(model: Model, sample: Sample, fixed: Fixed | None = None) -> Search:
    """Maximise ℓ with the SciPy method that suits its shape."""
    fixed = fixed or {}
    free = model.free_indices(fixed)
    end = _generic_start(model, sample, fixed)
    method, search = "Nelder–Mead", nelder_mead
    if model.is_smooth(fixed):
        method, search = "trust-exact", _trust_region
    elif tuple(map(str, getattr(model, "ends", ()))) == model.names and not sample.is_censored:
        method, search = "L-BFGS-B", _covering_the_data
    path, evaluations, converged = [end], 0, False
    if free and model.loglik(end, sample) > -np.inf:
        end, path, evaluations, converged = search(model, sample, end, free)
    theta = tuple(model.choose_peaks(end[None], sample, fixed).get(0, end).tolist())
    estimate = dict(zip(model.names, theta, strict=True))
    height = float(model.loglik(theta, sample))
    return Search(theta, estimate, height, converged, method, evaluations, np.array(path))


def _generic_start(model: Model, sample: Sample, fixed: Fixed) -> Array:
    """The model's rough guess, pushed aside so that the search has real work to do."""
    guess = best_start(model, sample, fixed)
    space = Coordinates(model.parameters)
    push = 0.5 * _units(model, sample, guess, space) * [name not in fixed for name in model.names]
    pushed = space.move(guess, push)
    return (
        pushed
        if model.loglik(pushed, sample) > 10 * -abs(model.loglik(guess, sample)) - 100
        else guess
    )


def _units(model: Model, sample: Sample, theta: Array, space: Coordinates) -> Array:
    """A step in each coordinate that changes the fit to one observation appreciably."""
    _, score, hessian = model.derivatives(theta, sample)
    curvature = np.abs(space.gradient_and_curvature(theta, score, hessian)[1].diagonal())
    units = np.sqrt(sample.size / curvature)
    plain = np.where(model.is_smooth({}) & np.isfinite(units) & (units > 0), units, sample.spread)
    return np.where(space.bounded, np.fmin(units, 1.0), plain)


class _Chart:
    """The free parameters as moves from `origin`, in steps of comparable effect."""

    def __init__(self, model: Model, sample: Sample, origin: Array, free: Sequence[int]) -> None:
        self.space = Coordinates(model.parameters)
        self.origin, self.free = origin, list(free)
        self.units = _units(model, sample, origin, self.space)[self.free]

    def theta(self, point: Array) -> Array:
        step = np.zeros(len(self.origin))
        step[self.free] = point * self.units
        return self.space.move(self.origin, step)


def _trust_region(
    model: Model, sample: Sample, start: Array, free: Sequence[int]
) -> tuple[Array, list[Array], int, bool]:
    chart, path = _Chart(model, sample, start, free), [start]

    @lru_cache(maxsize=2)  # SciPy asks for the value and the Hessian in separate calls
    def local(*point: float) -> tuple[float, Array, Array]:
        theta = chart.theta(np.array(point))
        height, score, hessian = model.derivatives(theta, sample)
        gradient, curvature = chart.space.gradient_and_curvature(theta, score, hessian)
        gradient = gradient[chart.free] * chart.units
        curvature = curvature[np.ix_(free, free)] * np.outer(chart.units, chart.units)
        if not np.isfinite(height + curvature.sum()):
            return np.inf, np.zeros(len(free)), np.eye(len(free))
        return -height, -gradient, curvature

    found = minimize(
        lambda point: local(*point)[:2],
        np.zeros(len(free)),
        method="trust-exact",
        jac=True,
        hess=lambda point: local(*point)[2],
        callback=lambda point: path.append(chart.theta(point)),
        options={"gtol": 1e-10 * sample.size, "maxiter": 200, "max_trust_radius": 8.0},
    )
    # SciPy reports a failure when it is already so close that rounding hides any further rise.
    step, least = newton_step(-found.jac, found.hess)
    return chart.theta(found.x), path, found.nfev, bool(least > 0 and -found.jac @ step < 1e-9)


def _covering_the_data(
    model: Model, sample: Sample, start: Array, free: Sequence[int]
) -> tuple[Array, list[Array], int, bool]:
    """For parameters that are the support's two ends, where ℓ is smooth up to a box's walls."""
    walls, path, free = np.array(sample.extremes), [start], list(free)
    outwards = np.array([-1.0, 1.0])[free] * sample.spread

    def theta(margins: Array) -> Array:
        point = start.copy()
        point[free] = walls[free] + margins * outwards
        return point

    def local(margins: Array) -> tuple[float, Array]:
        height, score, _ = model.derivatives(theta(margins), sample)
        return -height, -score[free] * outwards

    found = minimize(
        local,
        (start - walls)[free] / outwards,
        method="L-BFGS-B",
        jac=True,
        bounds=[(0, None)] * len(free),
        callback=lambda margins: path.append(theta(margins)),
    )
    return theta(found.x), path, found.nfev, bool(found.success)


def nelder_mead(
    model: Model, sample: Sample, start: Array, free: Sequence[int]
) -> tuple[Array, list[Array], int, bool]:
    """The end, the path, the evaluations and whether it settled.

    A simplex can collapse against a cliff short of the corner, so each round goes on with one
    parameter at a time, and rounds are repeated until they stop gaining.
    """
    path, evaluations = [start], 0
    groups = [list(free), *([index] for index in free if len(free) > 1)]
    for attempt in range(6):
        before = model.loglik(path[-1], sample)
        for group in groups:
            evaluations += _simplex(model, sample, path, group, 0.25 * (-1) ** attempt)
        if attempt and not model.loglik(path[-1], sample) - before > 1e-9:
            return path[-1], path, evaluations, True
    return path[-1], path, evaluations, False


def _simplex(model: Model, sample: Sample, path: list[Array], free: list[int], size: float) -> int:
    """Extend `path` by one run of Nelder–Mead, and count its evaluations."""
    chart = _Chart(model, sample, path[-1], free)
    corners = size * np.eye(len(free) + 1, len(free), -1)
    found = minimize(
        lambda point: -max(min(model.loglik(chart.theta(point), sample), 1e300), -1e300),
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
