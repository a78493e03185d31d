"""The normal family's regression on exact values, which takes no search."""

import math

import numpy as np

from mle_core.models.regression.linear import Linear
from mle_core.numerics.arrays import Array


def least_squares(linear: Linear) -> tuple[Array, float, float, Array]:
    """The closest line, the mean square of its misses, ℓ there, and the root of −H.

    With σ² free the last two mean nothing unless the mean square is above 0.
    """
    responses, vectors, count = linear.responses, linear.vectors, linear.count
    weights, targets = responses.weights, responses.straightened(responses.lower)
    root = np.zeros((count + (not linear.fixed),) * 2)
    if uneven := responses.is_weighted:
        size, scales = float(weights.sum()), np.sqrt(weights)
        turned, triangle = np.linalg.qr((vectors * scales).T)
        vectors, targets, length = turned.T, targets * scales, 1.0
    else:
        size = length = float(linear.rows)
    line = vectors.dot(targets) / length
    misses = line.dot(vectors)
    misses -= targets
    error = vectors.dot(misses) / length  # the first fit's, from rounding
    line -= error
    mean_square = max(float(misses.dot(misses)) - length * float(error.dot(error)), 0.0) / size
    variance = linear.fixed.get("sigma2", mean_square) or math.nan
    loglik = -size * (math.log(math.tau * variance) + mean_square / variance) / 2
    if responses.on_log_axis:
        loglik -= float(weights @ np.log(responses.lower))
    if uneven:
        line = np.linalg.solve(triangle, line)
        root[:count, :count] = triangle / math.sqrt(variance)
    else:
        root.ravel()[:: len(root) + 1] = math.sqrt(size / variance)
    if not linear.fixed:
        root[-1, -1] = math.sqrt(size / 2) / variance
    return line, mean_square, loglik, root
