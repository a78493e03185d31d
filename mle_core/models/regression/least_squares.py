"""The normal family's regression on exact values, which takes no search."""

import numpy as np

from mle_core.models.regression.linear import Linear
from mle_core.numerics.arrays import Array
from mle_core.search.likelihood import Derivatives


def least_squares(linear: Linear) -> tuple[Array, Derivatives, bool]:
    """The peak, ℓ's derivatives there, and whether the misses are small enough to look into."""
    responses, vectors, count = linear.responses, linear.vectors, linear.count
    weights, targets = responses.weights, responses.guesses()
    size, even = float(weights.sum()), not np.count_nonzero(weights != weights[0])
    weighted = vectors if even else vectors * (weights * (linear.rows / size))
    products = np.eye(count) if even else weighted @ vectors.T / linear.rows

    def closest(values: Array) -> Array:
        sums = weighted @ values / linear.rows
        return sums if even else np.linalg.solve(products, sums).astype(float)

    line = closest(targets)
    misses = line @ vectors
    misses -= targets
    error = closest(misses)  # the first fit's, from rounding
    line -= error
    mean_square = misses @ misses / linear.rows if even else misses * weights @ misses / size
    mean_square = np.maximum(mean_square - error @ products @ error, 0.0)
    variance = linear.fixed.get("sigma2", mean_square)
    # ℓ holds the misses only through their mean square, so one such miss stands for them all.
    at = [np.sqrt(mean_square), np.asarray(variance, float)]
    origin = np.asarray(responses.on_log_axis, float)
    value, _, slope, own, _, other = responses.terms.jet("exact", origin, origin, 1.0, at)
    score, hessian = np.zeros(count + 1), np.zeros((count + 1, count + 1))
    score[-1], hessian[:-1, :-1], hessian[-1, -1] = (
        size * slope,
        size * own * products,
        size * other,
    )
    top = size * value + responses.constant, score, hessian
    return np.append(line, variance), top, bool(mean_square < 1e-8 * (line @ line + 1))
