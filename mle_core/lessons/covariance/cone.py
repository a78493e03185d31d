"""A search for a 2×2 covariance matrix, keeping every point that it tries."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize import minimize, minimize_scalar

from mle_core.sample import Array

#: (σ₁₁, σ₁₂, σ₂₂) -> the objective, which is inf outside the cone, and its gradient.
Objective = Callable[[Array], tuple[float, Array]]

_RESTARTS, _STEPS = 8, 60


def in_cone(sigma: Sequence[float] | Array) -> bool:
    """Whether (σ₁₁, σ₁₂, σ₂₂) is positive definite."""
    s11, s12, s22 = sigma
    return bool(s11 > 0 and s22 > 0 and abs(s12) < np.sqrt(s11) * np.sqrt(s22))


def from_log_cholesky(a: Any, b: Any, c: Any) -> tuple[Any, Any, Any]:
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


@np.errstate(all="ignore")
def descend(objective: Objective, start: Sequence[float], log_cholesky: bool) -> Trail:
    """Minimise by SciPy's BFGS from a `start` inside the cone.

    Steps are measured against the current Σ, and BFGS is restarted with a fresh measure until it
    gains no more, so a start in the wrong units only makes the path longer.
    """

    def entries(point: Array) -> Array:
        return np.array(from_log_cholesky(*point)) if log_cholesky else point

    accepted = [to_log_cholesky(start) if log_cholesky else np.array(start, dtype=float)]
    outside: list[Array] = []
    evaluations, best = 0, np.inf

    def scaled(step: Array, origin: Array, units: Array) -> tuple[float, Array]:
        point = origin + step * units
        value, gradient = objective(entries(point))
        if not np.isfinite(value):
            outside.extend([] if log_cholesky else [point])
            return np.inf, np.zeros(3)
        slope = gradient @ log_cholesky_jacobian(point) if log_cholesky else gradient
        return value, slope * units

    def resized(point: Array) -> Array:
        """The best multiple of Σ: the way out of a start so large that no line search works."""
        sigma = entries(point)
        size = minimize_scalar(lambda log: objective(np.exp(log) * sigma)[0], bounds=(-80, 80))
        best_sigma = np.exp(size.x) * sigma
        return to_log_cholesky(best_sigma) if log_cholesky else best_sigma

    for _ in range(_RESTARTS):
        origin = accepted[-1]
        s11, _, s22 = entries(origin)
        raw_units = [s11, np.sqrt(s11) * np.sqrt(s22), s22]
        units = np.array([1, np.sqrt(s22), 1] if log_cholesky else raw_units)
        with warnings.catch_warnings(action="ignore"):  # a failed line search leads to a restart
            found = minimize(
                scaled,
                np.zeros(3),
                (origin, units),
                method="BFGS",
                jac=True,
                callback=lambda step, at=origin, by=units: accepted.append(at + step * by),
                options={"gtol": 1e-7, "maxiter": _STEPS},
            )
        evaluations += found.nfev
        if not found.nit and not found.success:
            accepted.append(resized(origin))
            continue
        gain, best = best - found.fun, found.fun
        if gain < 1e-12 or (found.success and np.abs(found.x).max() < 20):
            break
    end = entries(accepted[-1])
    return Trail(np.array(accepted), np.reshape(outside, (-1, 3)), end, evaluations)
