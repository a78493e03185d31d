"""A search for a 2×2 covariance matrix, keeping every point that it tries."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import OptimizeResult, minimize, minimize_scalar

from mle_core.figures.live import Value
from mle_core.numerics.arrays import Array

#: (L, Σ's entries) -> −2ℓ/n for the rows L⁻¹y, which is inf outside the cone, and its gradient.
ValueAndGradient = Callable[[Array, Array], tuple[float, Array]]

_RESTARTS, _STEPS = 40, 60
#: The natural logarithm of the largest standard deviation tried, which is beyond any data's.
_LONGEST_LOG = 110.0
_IDENTITY = np.array([1.0, 0.0, 1.0])


def matrix(entries: Sequence[float] | Array) -> Array:
    return np.asarray(entries)[[[0, 1], [1, 2]]]


def in_cone(sigma: Sequence[float] | Array) -> bool:
    """Whether (σ₁₁, σ₁₂, σ₂₂) is positive definite."""
    s11, s12, s22 = sigma
    return bool(s11 > 0 and s22 > 0 and abs(s12) < np.sqrt(s11) * np.sqrt(s22))


def from_log_cholesky(a: Value, b: Value, c: Value) -> tuple[Value, Value, Value]:
    """The entries of Σ = L Lᵀ for L = [[eᵃ, 0], [b, eᶜ]], which is positive definite always."""
    return np.exp(2 * a), np.exp(a) * b, b * b + np.exp(2 * c)


def to_log_cholesky(sigma: Sequence[float] | Array) -> Array:
    """(a, b, c) for a positive-definite (σ₁₁, σ₁₂, σ₂₂)."""
    s11, s12, s22 = sigma
    b = s12 / np.sqrt(s11)
    return np.array([np.log(s11) / 2, b, np.log(s22 - b * b) / 2])


def log_cholesky_jacobian(point: Array) -> Array:
    """∂(σ₁₁, σ₁₂, σ₂₂)/∂(a, b, c)."""
    first, b, second = np.exp(point[0]), point[1], np.exp(point[2])
    return np.array([[2 * first**2, 0, 0], [first * b, first, 0], [0, 2 * b, 2 * second**2]])


@dataclass(frozen=True)
class Trail:
    """A search's points, a row each, in the coordinates that it worked in."""

    accepted: Array
    outside: Array
    """The trial points that were not positive definite."""
    end: Array
    """Where it stopped, as (σ₁₁, σ₁₂, σ₂₂)."""
    evaluations: int


def _factor(point: Array) -> Array:
    """L, from its log-Cholesky coordinates."""
    return np.array([[np.exp(point[0]), 0], [point[1], np.exp(point[2])]])


def _composed(outer: Array, inner: Array) -> Array:
    """The log-Cholesky coordinates of the product of two factors."""
    below = outer[1] * np.exp(inner[0]) + np.exp(outer[2]) * inner[1]
    return np.array([outer[0] + inner[0], below, outer[2] + inner[2]])


class _Descent:
    """A search in progress. Its points are held in log-Cholesky form, which no rounding spoils."""

    def __init__(
        self, objective: ValueAndGradient, start: Sequence[float], log_cholesky: bool
    ) -> None:
        self.objective, self.log_cholesky = objective, log_cholesky
        self.accepted, self.outside = [to_log_cholesky(start)], list[Array]()
        self.evaluations = 0

    def value(self, point: Array) -> float:
        self.evaluations += 1
        return self.objective(_factor(point), _IDENTITY)[0] + 2 * (point[0] + point[2])

    def run_bfgs(self) -> bool:
        """BFGS from the last point, with steps measured against that Σ. Whether it came to rest."""
        origin = self.accepted[-1]
        factor, tried = _factor(origin), list[tuple[float, Array]]()

        def relative(step: Array) -> Array:
            return np.array(from_log_cholesky(*step)) if self.log_cholesky else _IDENTITY + step

        def with_gradient(step: Array) -> tuple[float, Array]:
            self.evaluations += 1
            value, gradient = self.objective(factor, relative(step))
            if np.isfinite(value) and np.isfinite(gradient).all():
                tried.append((value, step.copy()))
                return value, gradient @ log_cholesky_jacobian(
                    step
                ) if self.log_cholesky else gradient
            if not self.log_cholesky and not in_cone(relative(step)):
                self.outside.append(
                    (factor @ matrix(relative(step)) @ factor.T)[np.triu_indices(2)]
                )
            return np.inf, np.zeros(3)

        def accept(step: Array) -> None:
            inner = step if self.log_cholesky else to_log_cholesky(relative(step))
            self.accepted.append(_composed(origin, inner))

        def after_step(intermediate_result: OptimizeResult) -> None:
            # SciPy's last resort in a line search is a step that it has not tested.
            if not np.isfinite(intermediate_result.fun):
                raise StopIteration
            accept(intermediate_result.x)

        with warnings.catch_warnings(action="ignore"):  # a failed line search leads to a restart
            options = {"gtol": 1e-7, "maxiter": _STEPS}
            found = minimize(
                with_gradient, np.zeros(3), (), "BFGS", True, callback=after_step, options=options
            )
        # Beside the wall a line search can fail, though it met lower points on the way.
        if not found.success and tried:
            least, step = min(tried, key=lambda each: each[0])
            if least < found.fun:
                accept(step)
        # Far from where it began, a small gradient says only that the measure is out of date.
        return bool(found.success and np.isfinite(found.fun) and np.abs(found.x).max() < 20)

    def rescale(self) -> None:
        """Search each variance alone: the way out of a start too wrong for any line search."""
        point = np.array([_LONGEST_LOG, 0, _LONGEST_LOG])

        def moved(log: float, index: int) -> float:
            point[index] = log
            return self.value(point)

        for index in (0, 2):
            bounds = -_LONGEST_LOG, _LONGEST_LOG
            point[index] = minimize_scalar(moved, bounds=bounds, args=(index,)).x
        if self.value(point) < self.value(self.accepted[-1]):
            self.accepted.append(point)


@np.errstate(all="ignore")
def descend(objective: ValueAndGradient, start: Sequence[float], log_cholesky: bool) -> Trail:
    """Minimise by SciPy's BFGS from a `start` inside the cone.

    BFGS is restarted with a fresh measure of its steps until it comes to rest, so a start in the
    wrong units only makes the path longer.
    """
    search = _Descent(objective, start, log_cholesky)
    for attempt in range(_RESTARTS):
        if search.run_bfgs():
            break
        if not attempt:
            search.rescale()
    points = np.array(search.accepted)
    entries = np.array(from_log_cholesky(*points.T)).T
    outside = np.reshape(search.outside, (-1, 3))
    return Trail(points if log_cholesky else entries, outside, entries[-1], search.evaluations)
