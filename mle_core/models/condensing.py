"""Far fewer censored rows, over which a smooth function has the same sum."""

import numpy as np

from mle_core.numerics.arrays import Array
from mle_core.numerics.remembering import once_each
from mle_core.sample import Sample

_RUN = 32  # neighbouring limits that are replaced by two
_KEPT = 1024  # at each end, where neighbours are too far apart
_WORTHWHILE = 4 * _KEPT


@once_each
def condensed(sample: Sample) -> Sample | None:
    """A stand-in for the censored rows, if there are many. The caller checks how good it is."""
    left, right, between = sample.censored_groups
    if max(len(left.weights), len(right.weights)) < _WORTHWHILE:
        return None
    upper, below = _two_for_each_run(left.upper, left.weights)
    lower, above = _two_for_each_run(right.lower, right.weights)
    return Sample.from_intervals(
        np.concatenate([np.full(len(upper), -np.inf), lower, between.lower]),
        np.concatenate([upper, np.full(len(lower), np.inf), between.upper]),
        np.concatenate([below, above, between.weights]),
    )


def _two_for_each_run(x: Array, weights: Array) -> tuple[Array, Array]:
    """Gauss's two-point rule on each run of the sorted `x`: it keeps the first three moments."""
    if len(x) < _WORTHWHILE:
        return x, weights
    inner = slice(_KEPT, _KEPT + (len(x) - 2 * _KEPT) // _RUN * _RUN)
    runs, shares = x[inner].reshape(-1, _RUN), weights[inner].reshape(-1, _RUN)
    totals, width = shares.sum(axis=1), runs[:, -1] - runs[:, 0]
    z, shares = (runs - runs[:, :1]) / width[:, None], shares / totals[:, None]
    mean = np.vecdot(shares, z)
    z -= mean[:, None]
    variance = np.vecdot(shares, z * z)
    lean = np.vecdot(shares, z * z * z) / variance / 2
    reach, sides = np.sqrt(variance + lean * lean), np.array([[-1.0], [1.0]])
    nodes = runs[:, 0] + width * (mean + lean + sides * reach)
    parts = totals * (1 - sides * lean / reach) / 2
    return np.append(np.delete(x, inner), nodes), np.append(np.delete(weights, inner), parts)
