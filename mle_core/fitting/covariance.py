"""The covariance lesson's objective."""

import numpy as np
from numpy.typing import ArrayLike

from mle_core.errors import DataError
from mle_core.models.multivariate_normal import multivariate_normal
from mle_core.models.scatter import scatter_of
from mle_core.sample import Sample, as_floats


def minus_two_loglik(sigma: ArrayLike, rows: ArrayLike | Sample, centered: bool = False) -> float:
    """−2ℓ(Σ) for multivariate normal rows; inf if Σ is not positive definite.

    The mean is the rows' own, or zero if they are `centered`. Given a Sample, only the first call
    reads the data, and later ones cost the same whatever its size.

    >>> round(minus_two_loglik([[1, 0], [0, 1]], [[1, 0], [-1, 0]]), 4)
    9.3515
    """
    sample = rows if isinstance(rows, Sample) else Sample(rows)
    matrix = as_floats(sigma, "entry of Σ")
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise DataError(f"Σ must be a square matrix, but its shape is {matrix.shape}.")
    if not np.isfinite(matrix).all():
        raise DataError("Σ has an entry that is not a finite number: correct it.")
    deviations = np.sqrt(np.abs(matrix.diagonal()))
    lopsided = np.abs(matrix - matrix.T) > 1e-10 * np.outer(deviations, deviations)
    if lopsided.any():
        i, j = np.argwhere(lopsided)[0] + 1
        raise DataError(f"Σ must be symmetric, but its entries ({i}, {j}) and ({j}, {i}) differ.")
    size, columns = len(matrix), int(np.prod(sample.values.shape[1:]))
    if size != columns:
        raise DataError(
            f"Σ is {size} × {size}, but the data have {columns} columns: make them agree."
        )
    model = multivariate_normal(size)
    model.check(sample)
    mean = np.zeros(size) if centered else scatter_of(sample).mean
    return -2 * float(model.loglik(model.join(mean, matrix), sample))
