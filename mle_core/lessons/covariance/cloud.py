"""Pairs from a bivariate normal: the fit of Σ, the search for it, and the slips on the way."""

import math
from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np
from scipy.linalg import solve_triangular

from mle_core import reading
from mle_core.datasets import load
from mle_core.draws import Draws
from mle_core.errors import DataError
from mle_core.figures.live import Value
from mle_core.fitting import Status, fit
from mle_core.fitting.covariance import minus_two_loglik
from mle_core.inference.surfaces import Section
from mle_core.lessons.common.psi import psi
from mle_core.lessons.covariance import cone
from mle_core.lessons.covariance.cone import matrix
from mle_core.models import Parameter
from mle_core.models.multivariate_normal import multivariate_normal, scatter_of
from mle_core.reading import Typed, read_numbers
from mle_core.sample import LARGEST_VALUE, Array, Sample

EXAMPLE = load("covariance_sample")
TRUE_MEAN, TRUE_SIGMA = (1.0, 2.0), (2.0, 1.0, 2.0)
#: Other units for the same data, as (factor, shift).
UNITS = {"given": (1.0, 0.0), "large": (100.0, 0.0), "small": (1e-4, 0.0), "shifted": (1.0, 1e9)}
#: A Σ and a row y, small enough to follow yᵀΣ⁻¹y by hand.
ONE_ROW = (
    np.array([[1.8429904, 0.8355763], [0.8355763, 1.8324584]]),
    np.array([0.4695084, 0.6999623]),
)

_MODEL = multivariate_normal(2)
_LOG_CHOLESKY = (
    Parameter("a", "ln L₁₁", r"\ln L_{11}"),
    Parameter("b", "L₂₁", "L_{21}"),
    Parameter("c", "ln L₂₂", r"\ln L_{22}"),
)


def simulated_rows(seed: int, size: int) -> Array:
    return np.round(_MODEL.draw((*TRUE_MEAN, *TRUE_SIGMA), size, Draws(seed)), 3)


def truth_in(factor: float, shift: float) -> list[float]:
    """The simulation's means and Σ, in other units."""
    return [*(factor * np.array(TRUE_MEAN) + shift), *(factor**2 * np.array(TRUE_SIGMA))]


@lru_cache(maxsize=64)
def read_rows(text: str | Typed) -> Array:
    return Sample(reading.read_rows(text, columns=2)).values


def read_start(text: str | Typed) -> tuple[float, float, float]:
    numbers = read_numbers(text)
    if len(numbers) != 3 or np.abs(numbers).max() > 1e100:
        raise DataError(
            "The start needs three numbers below 1e100, σ₁₁, σ₁₂ and σ₂₂, such as 1, 0, 1."
        )
    return float(numbers[0]), float(numbers[1]), float(numbers[2])


def quadratic_form(sigma: Array, row: Array) -> tuple[Array, float]:
    """Σ⁻¹, and yᵀΣ⁻¹y."""
    inverse = np.linalg.inv(sigma).astype(float)
    return inverse, float(row @ inverse @ row)


class Cloud:
    """Rows of two values, with the mean profiled out or, if `centered`, known to be zero."""

    def __init__(self, rows: Array, centered: bool = False) -> None:
        self.sample, self.centered, self.size = Sample(rows), centered, len(rows)
        scatter = scatter_of(self.sample)
        self.mean = np.zeros(2) if centered else scatter.mean
        offset = scatter.mean - self.mean
        self.scatter: Array = (scatter.covariance + np.outer(offset, offset))[[0, 0, 1], [0, 1, 1]]
        """The mean squares and product about the mean: Σ̂, if that is positive definite."""
        self.result = fit(_MODEL, self.sample, fixed={"mu1": self.mean[0], "mu2": self.mean[1]})
        if self.result.status is Status.NOT_CONVERGED:
            raise DataError(f"{self.result.reason} Let the mean be estimated.")

    def loglik(self, *sigma: Value) -> Value:
        return _MODEL.loglik((*self.mean, *sigma), self.sample)

    def objective(self, sigma: Sequence[float] | Array) -> float:
        """−2ℓ at (σ₁₁, σ₁₂, σ₂₂)."""
        return minus_two_loglik(matrix(sigma), self.sample, self.centered)

    def search(self, start: Sequence[float], log_cholesky: bool) -> cone.Trail | None:
        """None where there is no maximum to find, or no slope to follow at the start."""
        if self.result.theta is None or not np.isfinite(self.loglik(*start)):
            return None

        # Two rows with the data's own mean squares and product stand in for them all.
        own = scatter_of(self.sample)
        rows = math.sqrt(2) * np.linalg.qr(np.vstack([own.root, own.mean - self.mean])).R

        def per_row(factor: Array, sigma: Array) -> tuple[float, Array]:
            whitened = solve_triangular(factor, rows.T, lower=True, check_finite=False).T
            if not np.abs(whitened).max() < LARGEST_VALUE:
                return np.inf, np.zeros(3)
            loglik, score, _ = _MODEL.derivatives((0.0, 0.0, *sigma), Sample(whitened))
            return -float(loglik), -score[2:]

        return cone.descend(per_row, start, log_cholesky)

    def reached_by(self, trail: cone.Trail) -> bool:
        return bool(self.loglik(*self.scatter) - self.loglik(*trail.end) < 1e-9 * self.size)

    @cached_property
    def centre(self) -> Array:
        """Σ̂; or with none, a valid Σ on the way to the singular one that ℓ runs towards."""
        if self.result.theta:
            return self.scatter
        spare = self.scatter.max() or 1.0
        return np.where(
            [True, False, True] & (self.scatter <= 0), spare, self.scatter * [1, 0.8, 1]
        )

    def section(self, indices: Sequence[int], log_cholesky: bool) -> Section:
        """ℓ along some of the three coordinates, the rest held at `centre`."""
        centre, hessian = self.centre, self.result.hessian
        if log_cholesky:
            centre = cone.to_log_cholesky(centre)
            jacobian = cone.log_cholesky_jacobian(centre)
            # At a root of the score, the chain rule has no second-derivative term.
            hessian = None if hessian is None else jacobian.T @ hessian @ jacobian

        def theta(*point: Value) -> tuple[Value, ...]:
            given = dict(zip(indices, point, strict=True))
            full = [given.get(index, held) for index, held in enumerate(centre)]
            return (*self.mean, *(cone.from_log_cholesky(*full) if log_cholesky else full))

        parameters = _LOG_CHOLESKY if log_cholesky else _MODEL.parameters[2:]
        return Section(
            tuple(parameters[index] for index in indices),
            lambda *point: _MODEL.loglik(theta(*point), self.sample),
            centre=tuple(float(centre[index]) for index in indices),
            top=math.inf if self.result.loglik is None else self.result.loglik,
            has_peak=self.result.theta is not None,
            hessian=None if hessian is None else hessian[np.ix_(indices, indices)],
            regular=self.result.covariance is not None,
            allows=lambda *point: _MODEL.contains(theta(*point)),
            mode="slice" if len(indices) < 3 else None,
            theta=theta,
        )

    @property
    def ellipse_eigenvalues(self) -> Array:
        """Of Σ̂ itself."""
        return np.linalg.eigvalsh(matrix(self.scatter)).astype(float)

    @property
    def excess_at_identity(self) -> float:
        """n Σ ψ(λ), with ψ(t) = t − 1 − ln t and λ the eigenvalues of Σ⁻¹Σ̂ at Σ = I."""
        return float(self.size * psi(self.ellipse_eigenvalues).sum())

    @property
    def unchecked_at_minus_identity(self) -> float:
        """What the formula for −2ℓ gives at Σ = −I if only det Σ > 0 is tested."""
        return self.size * (2 * math.log(2 * math.pi) - self.scatter[0] - self.scatter[2])

    def rescaled(self, factor: float) -> tuple[float, float]:
        """det Σ̂ and the least −2ℓ, for the data × `factor`."""
        determinant = float(np.prod(self.ellipse_eigenvalues)) * factor**4
        return determinant, self.objective(self.scatter) + 4 * self.size * math.log(factor)

    def variance_by_squaring_first(self, shift: float) -> float:
        column = self.sample.values[:, 0] + shift
        return float(np.mean(column**2) - np.mean(column) ** 2)
