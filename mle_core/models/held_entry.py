"""The likeliest covariance matrix that has a given value in one place, and the cost of that to ℓ.

The other columns keep their regressions on that entry's own, so the scatter is only stretched
along one or two axes. Working on its root keeps the digits that nearly collinear columns lose.
"""

import math

import numpy as np

from mle_core.numerics.arrays import Array


def with_entry(root: Array, pair: tuple[int, int], value: float) -> Array:
    """The matrix, from a `root` of the scatter."""
    for axis, ratio in _stretches(root, pair, value):
        along = np.outer(axis, axis @ root) / (axis @ axis)
        root = root - along + np.sqrt(ratio) * along
    sigma = root.T @ root
    sigma[pair] = sigma[pair[::-1]] = value
    return sigma


def drop_for_entry(root: Array, pair: tuple[int, int], value: float) -> float:
    """In ℓ, for each observation."""
    ratios = np.array([ratio for _, ratio in _stretches(root, pair, value)])
    return float(np.sum(np.log(ratios) + (1 - ratios) / ratios) / 2)


def _stretches(root: Array, pair: tuple[int, int], value: float) -> list[tuple[Array, float]]:
    """Uncorrelated combinations of the root's columns, each with the factor on its variance."""
    lengths = np.linalg.norm(root[:, pair], axis=0)
    first, second = (root[:, pair] / lengths).T
    entry = value / lengths[0] / lengths[1]
    if pair[0] == pair[1]:
        return [(first, entry)]
    # In standard units the two variances are best kept equal, which leaves the columns' sum and
    # difference uncorrelated. The covariance is half the gap between the variances of those.
    second = math.copysign(1, entry) * second
    axes = (first + second) / math.sqrt(2), (first - second) / math.sqrt(2)
    seen = np.array([axis @ axis for axis in axes])
    return list(zip(axes, _likeliest_apart(seen, 2 * abs(entry)) / seen, strict=True))


def _likeliest_apart(seen: Array, gap: float) -> Array:
    """The variances of two independent normals with mean squares `seen`, the first `gap` more."""
    unit = max(gap, 1.0)  # keeps the cubic from overflowing
    (a, b), g = seen / unit, min(gap, 1.0)
    roots = np.roots([2, 3 * g - a - b, g * (g - 2 * b), -b * g * g]).real
    costs = np.log(roots + g) + a / (roots + g) + np.log(roots) + b / roots
    smaller = unit * roots[np.argmin(np.where(roots > 0, costs, np.inf))]
    return np.array([smaller + gap, smaller])
