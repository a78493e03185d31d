"""A log-likelihood as a function of its free parameters alone, at many points at once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mle_core.models import Finding, Model, ScalarModel
from mle_core.models.base import Derivatives, Fixed, Theta
from mle_core.sample import Array, Sample
from mle_core.search.maximise import maximise


@dataclass(frozen=True, eq=False)
class Terrain:
    """Each method takes `points` with a row for each point and a column for each free parameter."""

    model: Model
    sample: Sample
    fixed: Fixed

    @cached_property
    def free(self) -> list[int]:
        return self.model.free_indices(self.fixed)

    @cached_property
    def top(self) -> Finding:
        return maximise(self.model, self.sample, self.fixed)

    def theta(self, points: Array) -> Theta:
        columns = iter(np.moveaxis(points, -1, 0))
        return [self.fixed[n] if n in self.fixed else next(columns) for n in self.model.names]

    def height(self, points: Array) -> Array:
        return self.model.loglik(self.theta(points), self.sample)

    def derivatives(self, points: Array) -> Derivatives:
        height, score, hessian = self.model.derivatives(self.theta(points), self.sample)
        return height, score[..., self.free], self._free_block(hessian)

    @np.errstate(all="ignore")
    def information(self, points: Array) -> Array | None:
        """The expected information in a sample like this one.

        None for an irregular model, and for censoring other than a count on each side of one
        limit, where the data do not say how another sample would have been censored.
        """
        if self.sample.is_censored:
            each = self._information_in_a_count(points)
        else:
            each = self._information_in_a_value(self.theta(points))
        if each is None:
            return None
        return self.sample.size * self._free_block(each) * np.ones((len(points), 1, 1))

    def _information_in_a_value(self, theta: Theta) -> Array | None:
        model, information = self.model, self.model.information(theta)
        if information is None and isinstance(model, ScalarModel) and model.is_smooth(self.fixed):
            # The parameter that makes the family irregular is held, as a Pareto's minimum may be.
            return model.information_by_quadrature(theta)
        return information

    def _information_in_a_count(self, points: Array) -> Array | None:
        ends = np.concatenate([self.sample.lower, self.sample.upper])
        limits = ends[np.isfinite(ends)]
        if self.sample.exact_size or len(limits) != len(self.sample.lower) or np.ptp(limits):
            return None
        total = np.zeros(1)
        for below in (0, 1):
            outcome = count_sample(limits[0], below, 1)
            log_chance, score, _ = self.model.derivatives(self.theta(points), outcome)
            total = total + np.einsum("r,ri,rj->rij", np.exp(log_chance), score, score)
        return total

    def _free_block(self, matrices: Array) -> Array:
        return matrices[..., self.free, :][..., self.free]


def count_sample(limit: float, below: float, size: float) -> Sample:
    """`size` values, of which all that is known is how many are at or below `limit`."""
    return Sample.from_intervals([-np.inf, limit], [limit, np.inf], [below, size - below])


@np.errstate(all="ignore")
def scaled_eigensystem(matrices: Array) -> tuple[Array, Array]:
    """Eigenvalues of symmetric matrices scaled to a unit diagonal, and directions to match.

    The signs are the matrix's own, but the sizes are free of the parameters' units. With the
    directions as columns of D, DᵀAD is diagonal and holds the values. NaN where A is not finite.
    """
    unit = np.sqrt(np.abs(matrices.diagonal(0, -2, -1)))
    unit = np.where(unit > 0, unit, 1.0)
    scaled = matrices / unit[..., :, None] / unit[..., None, :]
    usable = np.asarray(np.isfinite(scaled).all(axis=(-2, -1)))
    values, vectors = np.linalg.eigh(np.where(usable[..., None, None], scaled, 0.0))
    return np.where(usable[..., None], values, np.nan), vectors / unit[..., :, None]


@np.errstate(all="ignore")
def inverse(matrices: Array) -> Array:
    """The inverse of each symmetric matrix; NaN for one that is singular to rounding."""
    values, directions = scaled_eigensystem(matrices)
    values = np.where(np.abs(values) > 1e-12, values, np.nan)
    return (directions / values[..., None, :]) @ directions.mT
