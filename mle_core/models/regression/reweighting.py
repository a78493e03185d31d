"""Reweighted least squares for exact counts: Newton's method on a concave ℓ, with no safeguard.

A stationary point is the maximum however it was reached, so ℓ itself is not needed on the way.
"""

import numpy as np
from scipy.linalg import blas, lapack

from mle_core.models.regression.linear import Linear
from mle_core.numerics.arrays import Array
from mle_core.numerics.tolerances import ROUNDING

WARM_UP_FROM = 20_000  # rows
_MOST_STEPS = 16
#: A step is measured by its root mean square in η. So tiny a one changes no curvature's digits.
_TINY_STEP, _ROUGH_STEP = 1e-8, 1e-2
#: No count's term has a curvature more than this many times its slope, short of underflow.
_SHARPEST = 1e3


def certain_peak(linear: Linear) -> tuple[Array, Array] | None:
    """The peak and the root of −H there, if ℓ is too sharply curved for any direction to separate.

    Along one that did, every moved row would add to the slope, which is only rounding error, and
    the curvature could be no more than `_SHARPEST` times that times the largest move, at most √n.
    """
    rough = linear.rows > WARM_UP_FROM and linear.thinned(linear.rows // 16)
    warm = rough and _stationary(rough, None, _ROUGH_STEP)
    if (found := _stationary(linear, warm[0] if warm else None, _TINY_STEP)) is None:
        return None
    line, lower = found
    entries, inverse = lower.ravel("K"), lapack.dtrtri(lower, 1)[0].ravel("K")
    condition = float(entries.dot(entries)) * float(inverse.dot(inverse))
    return (line, lower.T) if condition * _SHARPEST * ROUNDING * linear.rows**0.5 < 1 else None


def _stationary(linear: Linear, start: Array | None, last: float) -> tuple[Array, Array] | None:
    """The point after the first step shorter than `last`, and the L with LLᵀ = −H before it."""
    line = linear.least_squares(linear.responses.guesses()) if start is None else start
    responses, held = linear.responses, [*linear.fixed.values()]
    slopes, offset = responses.terms.density.slopes, responses.offset
    blocks = [
        (b, linear.vectors[:, b], *responses.seen(b)) for _, b in responses.blocks(linear.block)
    ]
    for _ in range(_MOST_STEPS):
        curvature = score = None
        for block, vectors, x, _, trials in blocks:
            eta = line.dot(vectors := np.ascontiguousarray(vectors))
            first, second = slopes(x, trials, eta if offset is None else eta + offset[block], *held)
            if responses.is_weighted:
                first, second = first * responses.weights[block], second * responses.weights[block]
            score = vectors.dot(first) if score is None else score + vectors.dot(first)
            del eta, first  # with few columns, each is a large share of the memory
            second = np.sqrt(second)
            curvature = blas.dsyrk(1.0, (vectors * second).T, 1.0, curvature, 1, 1)
            del second
        lower, step, failed = lapack.dposv(curvature, score, 1, 1, 1)
        if failed:
            break
        line += step
        if blas.ddot(step, step) < last * last:
            return line, lower
    return None
