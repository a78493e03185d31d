"""Reweighted least squares for exact counts: Newton's method on a concave ℓ, with no safeguard.

A stationary point is the maximum however it was reached, so ℓ itself is not needed on the way.
"""

import math

import numpy as np
from scipy.linalg import blas, lapack

from mle_core.models.regression.linear import Linear
from mle_core.numerics.arrays import Array
from mle_core.numerics.tolerances import ROUNDING

Peak = tuple[Array, float, Array]  # the line, ℓ there, and the root of −H

_NOTHING = np.empty(0)
WARM_UP_FROM = 20_000  # rows
_MOST_STEPS = 16
#: A step is measured by its root mean square in η. So tiny a one changes no curvature's digits.
_TINY_STEP, _ROUGH_STEP = 1e-8, 1e-2
#: No count's term has a curvature more than this many times its slope, short of underflow.
_SHARPEST = 1e3
_WIDE = 10  # columns, beyond which a symmetric product repays the square roots that it needs
_STEEPEST = 2.0  # the standard deviation of η along a discriminant that is still a safe start


def certain_peak(linear: Linear, has_intercept: bool) -> Peak | None:
    """The peak, if ℓ is too sharply curved for any direction to separate.

    Along one that did, every moved row would add to the slope, which is only rounding error, and
    the curvature could be no more than `_SHARPEST` times that times the largest move, at most √n.
    """
    start = _discriminant(linear) if has_intercept else None
    if linear.rows > WARM_UP_FROM:
        warm = _stationary(linear.thinned(linear.rows // 16), start, _ROUGH_STEP)
        start = warm[0] if warm else None
    if (found := _stationary(linear, start, _TINY_STEP)) is None:
        return None
    entries, inverse = found[2].ravel(), lapack.dtrtri(found[2].T, 1)[0].ravel("K")
    condition = blas.ddot(entries, entries) * blas.ddot(inverse, inverse)
    return found if condition * _SHARPEST * ROUNDING * linear.rows**0.5 < 1 else None


def _discriminant(linear: Linear) -> Array | None:
    """Fisher's line between the 0s and the 1s, which is a step or more nearer than our guesses.

    It is the true logit for normal covariates. For others it overshoots, unless it is shallow.
    """
    responses = linear.responses
    plain = responses.trials is None and responses.offset is None and not responses.is_weighted
    if not plain or responses.link.name != "logit":
        return None
    line = linear.least_squares(responses.lower)
    share = line.item(0)
    left = share - blas.ddot(line, line)
    explained = (variance := share * (1 - share)) - left
    if not (explained < (_STEEPEST * left) ** 2 and left > ROUNDING):
        return None
    line = blas.dscal(1 / left, line)
    line[0] = math.log(share / (1 - share)) + (share - 0.5) * explained / (left * variance)
    return line


def _stationary(linear: Linear, start: Array | None, last: float) -> Peak | None:
    """The point after the first step shorter than `last`, ℓ there, and −H's root before it."""
    responses, held = linear.responses, tuple(linear.fixed.values())
    line = linear.least_squares(responses.guesses()) if start is None else start
    density, offset, weights = responses.terms.density, responses.offset, responses.weights
    blocks = [
        (b, linear.vectors[:, b], *responses.seen(b)) for _, b in responses.blocks(linear.block)
    ]
    slopes, count = density.slopes, len(line)
    for _ in range(_MOST_STEPS):
        curvature = score = lower = _NOTHING
        for block, vectors, x, _, trials in blocks:
            eta = line.dot(vectors := np.ascontiguousarray(vectors))
            first, second = slopes(x, trials, eta if offset is None else eta + offset[block], *held)
            if responses.is_weighted:
                first, second = first * weights[block], second * weights[block]
            score = vectors.dot(first) if score is _NOTHING else score + vectors.dot(first)
            del eta, first  # with few columns, each is a large share of the memory
            second = np.sqrt(second) if count > _WIDE else second
            scaled = second[None].repeat(count, 0)  # broadcasting would add a buffer
            scaled *= vectors
            part = scaled.dot(scaled.T if count > _WIDE else vectors.T)
            curvature = part if curvature is _NOTHING else curvature + part
            del second, scaled
        lower, failed = lapack.dpotrf(curvature.T, 1, 1, 1)
        if failed:
            return None
        step = lapack.dpotrs(lower, score, 1, 1)[0]
        line = blas.daxpy(step, line)
        if blas.ddot(step, step) < last * last:
            break
    else:
        return None
    loglik = responses.constant  # `loglik_of` would slice the blocks again, which small fits feel
    for block, vectors, x, _, trials in blocks:
        eta = line.dot(np.ascontiguousarray(vectors))
        terms = density.value(x, trials, eta if offset is None else eta + offset[block], *held)
        loglik += float(terms[0].dot(weights[block]))
    return line, loglik, lower.T
