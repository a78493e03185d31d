"""Weighted summaries of data."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mle_core.numerics.arrays import Array


def mean_of(x: Array, weights: Array) -> Any:
    """Measured from the first row, so a large offset costs no digits and ties come out exactly."""
    return x[0] + weights @ (x - x[0]) / weights.sum()


def moments(x: Array, weights: Array) -> tuple[Any, Any]:
    """The mean, and the variance with divisor n."""
    total, shifted = weights.sum(), x - x[0]
    offset = weights @ shifted / total
    shifted -= offset
    return x[0] + offset, weights @ (shifted * shifted) / total


def quantiles(x: Array, weights: Array, levels: ArrayLike) -> Array:
    """Data values at the given shares of the total weight."""
    order = np.argsort(x)
    running = weights[order].cumsum()
    return x[order[running.searchsorted(np.multiply(levels, running[-1]))]]


def positive_or(value: Any, fallback: Any = 1.0) -> Any:
    """A guess at a spread, with a stand-in for when the data show none."""
    if isinstance(value, float):
        return value if 0 < value < np.inf else fallback
    return np.where((value > 0) & (value < np.inf), value, fallback)
