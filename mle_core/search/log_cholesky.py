"""Log-Cholesky coordinates, in which every point is a valid covariance matrix.

Write Σ = L Lᵀ with L lower triangular. The coordinates are L's entries, column by column, with the
logarithm of each diagonal one: (ln L₁₁, L₂₁, ln L₂₂) stands for (σ₁₁, σ₁₂, σ₂₂).
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from mle_core.errors import DataError
from mle_core.sample import Array


def from_log_cholesky(point: ArrayLike) -> Array:
    """Σ for each point along the last axis."""
    point = np.asarray(point, dtype=float)
    size = math.isqrt(2 * point.shape[-1])
    columns, rows = np.triu_indices(size)
    factor = np.zeros((*point.shape[:-1], size, size))
    factor[..., rows, columns] = point
    factor[..., range(size), range(size)] = np.exp(point[..., rows == columns])
    return factor @ factor.mT


def to_log_cholesky(sigma: ArrayLike) -> Array:
    """The coordinates of each positive-definite matrix along the last two axes."""
    try:
        factor = np.linalg.cholesky(np.asarray(sigma, dtype=float))
    except np.linalg.LinAlgError as error:
        raise DataError("Σ is not positive definite: choose a point inside the cone.") from error
    columns, rows = np.triu_indices(factor.shape[-1])
    point = factor[..., rows, columns]
    point[..., rows == columns] = np.log(point[..., rows == columns])
    return point
