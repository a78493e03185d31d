"""A Hessian's inverse and eigenvalues, accurate however different the parameters' units are."""

import math

import numpy as np
from scipy.linalg import blas, lapack

from mle_core.numerics.arrays import Array
from mle_core.numerics.tolerances import SINGULAR


def all_finite(matrix: Array) -> bool:
    """A sum settles it in a fifth of the time, unless that overflows."""
    if matrix.size and math.isfinite(blas.dasum(matrix.ravel("K"))):
        return True
    return bool(np.isfinite(matrix).all())


def bordered(matrix: Array, corner: float) -> Array:
    """With one more row and column, which are 0 except where they meet."""
    rows, columns = matrix.shape
    larger = np.zeros((rows + 1, columns + 1))
    larger[:-1, :-1], larger[-1, -1] = matrix, corner
    return larger


def root_of(hessian: Array) -> Array | None:
    """The upper triangular R with RᵀR = −H, or None unless H is negative definite."""
    root, failed = lapack.dpotrf(-hessian)
    return None if failed else root


def covariance_from(root: Array) -> Array:
    inverse = lapack.dtrtri(root)[0] if root.size else root
    return inverse.dot(inverse.T)


def eigensystem(hessian: Array, root: Array | None) -> tuple[Array, Array]:
    """Ascending eigenvalues, and eigenvectors as columns."""
    if len(hessian) < 2:
        return hessian.diagonal() + 0.0, np.ones(hessian.shape)
    if root is not None:
        # Jacobi's method keeps an eigenvalue of 1e-30 beside one of 20; the usual method cannot.
        sizes, _, vectors, work, _, _ = lapack.dgejsv(root, joba=0, jobu=3, jobr=0)
        return sizes * sizes * -((work[0] / work[1]) ** 2), vectors
    values, vectors = np.linalg.eigh(hessian)
    sizes = np.einsum("ji,jk,ki->i", np.abs(vectors), np.abs(hessian), np.abs(vectors))
    values[np.abs(values) <= 1e-8 * sizes] = 0.0  # what is left when its terms cancel
    order = values.argsort(kind="stable")
    return values[order], vectors[:, order]


def oriented(vectors: Array) -> Array:
    """Each column with its largest entry positive, so that an arrow does not flip at random."""
    return vectors * np.array([np.sign(max(column, key=abs)) for column in vectors.T])


@np.errstate(all="ignore")
def scaled_eigensystem(matrices: Array) -> tuple[Array, Array]:
    """Eigenvalues of symmetric matrices scaled to a unit diagonal, and directions to match.

    The signs are the matrix's own, but the sizes are free of the parameters' units. With the
    directions as columns of D, DᵀAD is diagonal and holds the values. NaN where A is not finite.
    """
    unit = np.sqrt(np.abs(matrices.diagonal(0, -2, -1)))[..., None] + 1e-120
    scaled = matrices / unit / unit.mT
    if math.isfinite(scaled.sum()):
        values, vectors = np.linalg.eigh(scaled)
        return values, vectors / unit
    usable = np.asarray(np.isfinite(scaled).all(axis=(-2, -1), keepdims=True))
    values, vectors = np.linalg.eigh(np.where(usable, scaled, 0.0))
    return np.where(usable[..., 0], values, np.nan), vectors / unit


@np.errstate(all="ignore")
def inverse(matrices: Array) -> Array:
    """The inverse of each symmetric matrix; NaN for one that is singular to rounding."""
    values, directions = scaled_eigensystem(matrices)
    values = np.where(np.abs(values) > SINGULAR, values, np.nan)
    return (directions / values[..., None, :]) @ directions.mT
