"""The normal family's regression on exact values, which takes no search."""

import math

import numpy as np
from scipy.linalg import blas

from mle_core.models.regression.linear import Linear
from mle_core.numerics.arrays import Array
from mle_core.numerics.matrices import bordered


def least_squares(linear: Linear, change: Array) -> tuple[Array, float, float, Array]:
    """The closest line, the mean square of its misses, ℓ there, and the root of −H.

    The root is in the coefficients that `change` takes to the basis. With σ² free the last two
    mean nothing unless the mean square is above 0.
    """
    responses, vectors = linear.responses, linear.vectors
    weights, targets = responses.weights, responses.straightened(responses.lower)
    if uneven := responses.is_weighted:
        size, scales = float(weights.sum()), np.sqrt(weights)
        turned, triangle = np.linalg.qr((vectors * scales).T)
        vectors, targets, length = turned.T, targets * scales, 1.0
    else:
        size = length = float(linear.rows)
    line, squares = _projection(vectors, targets, length)
    mean_square = squares / size
    variance = linear.fixed.get("sigma2", mean_square) or math.nan
    loglik = -size * (math.log(math.tau * variance) + mean_square / variance) / 2
    if responses.on_log_axis:
        loglik -= float(weights @ np.log(responses.lower))
    if uneven:
        line = np.linalg.solve(triangle, line)
        change = triangle.dot(change)
    root = change * math.sqrt(length / variance)
    if not linear.fixed:
        root = bordered(root, math.sqrt(size / 2) / variance)
    return line, mean_square, loglik, root


def _projection(vectors: Array, targets: Array, length: float) -> tuple[Array, float]:
    """Onto orthogonal vectors of squared `length`, with the sum of the squared misses."""
    if not len(vectors):
        return np.empty(0), float(targets.dot(targets))
    line = blas.dscal(1 / length, vectors.dot(targets))
    misses = line.dot(vectors)
    misses -= targets
    error = vectors.dot(misses)  # the first fit's, from rounding
    squares = float(misses.dot(misses)) - blas.ddot(error, error) / length
    return blas.daxpy(error, line, len(line), -1 / length), max(squares, 0.0)
