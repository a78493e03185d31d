"""The best that any distribution at all can do with censored data (Turnbull, 1976)."""

import numpy as np

from mle_core.numerics.arrays import Array
from mle_core.sample import Sample

_MOST_ROUNDS = 5000


def innermost_intervals(sample: Sample) -> tuple[Array, Array]:
    """The cells (lower, upper] outside which any probability is wasted, in order.

    Each runs from one observation's lower end to an upper end, with no other end between.
    """
    starts, stops = np.unique(sample.lower), np.unique(sample.upper)
    next_stop = stops[stops.searchsorted(starts, side="right")]
    innermost = next_stop <= np.append(starts[1:], np.inf)
    return starts[innermost], next_stop[innermost]


def highest_loglik(sample: Sample, lower: Array, upper: Array) -> float:
    """ℓ with the best share of probability in each of a few innermost intervals, by EM."""
    holds = (sample.lower[:, None] <= lower) & (upper <= sample.upper[:, None])
    holds, kind = np.unique(holds, axis=0, return_inverse=True)
    weights = np.bincount(kind, sample.censored_weights)
    shares = np.full(len(lower), 1 / len(lower))
    for _ in range(_MOST_ROUNDS):
        growth = (weights / (holds @ shares)) @ holds / sample.size
        if growth.max() < 1 + 1e-12:
            break
        shares *= growth
    return float(weights @ np.log(holds @ shares))
