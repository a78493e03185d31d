"""A Hessian's inverse and eigenvalues, accurate however different the parameters' units are."""

import numpy as np
from scipy.linalg import lapack

from mle_core.sample import Array


def covariance_from(hessian: Array) -> Array | None:
    """The inverse of −H, or None unless H is negative definite."""
    if not hessian.size:
        return hessian
    factor, failed = lapack.dpotrf(-hessian)
    if failed:
        return None
    inverse = lapack.dtrtri(factor)[0]
    return inverse @ inverse.T


def eigensystem(hessian: Array, definite: bool) -> tuple[Array, Array]:
    """Ascending eigenvalues, and eigenvectors as columns, each with its largest entry positive."""
    if not hessian.size:
        return np.empty(0), hessian
    if definite:
        # Jacobi's method keeps an eigenvalue of 1e-30 beside one of 20; the usual method cannot.
        roots, _, vectors, work, _, _ = lapack.dgejsv(
            lapack.dpotrf(-hessian)[0], joba=0, jobu=3, jobr=0
        )
        values = -((roots * work[0] / work[1]) ** 2)
    else:
        values, vectors = np.linalg.eigh(hessian)
        sizes = np.einsum("ji,jk,ki->i", np.abs(vectors), np.abs(hessian), np.abs(vectors))
        values[np.abs(values) <= 1e-8 * sizes] = 0.0  # what is left when its terms cancel
    order = np.argsort(values, kind="stable")
    vectors = vectors[:, order]
    return values[order], vectors * np.sign(
        vectors[np.abs(vectors).argmax(axis=0), range(len(order))]
    )
