"""A Hessian's inverse and eigenvalues, accurate however different the parameters' units are."""

import numpy as np
from scipy.linalg import lapack

from mle_core.sample import Array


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
