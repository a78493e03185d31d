"""The spread of multivariate rows about their mean, found in one pass and kept with the sample."""

from typing import NamedTuple

import numpy as np

from mle_core.numerics.arrays import Array
from mle_core.numerics.remembering import once_each
from mle_core.numerics.summaries import mean_of, positive_or
from mle_core.numerics.tolerances import INVOLVED
from mle_core.sample import Sample


class Scatter(NamedTuple):
    """All that the likelihood needs from the data."""

    mean: Array
    covariance: Array  # with divisor n
    root: Array  # upper triangular, with rootᵀ root = covariance
    noise: Array  # the size of each column's rounding errors


@once_each
def scatter_of(sample: Sample) -> Scatter:
    rows = sample.values.reshape(len(sample.values), -1)
    shifted = rows - rows[0]
    offset = mean_of(shifted, sample.weights)
    shifted -= offset
    shifted *= np.sqrt(sample.weights / sample.size)[:, None]
    # A QR factor keeps the digits that nearly collinear columns lose when they are squared.
    root = np.zeros((rows.shape[1],) * 2)
    root[: len(rows)] = np.linalg.qr(shifted, mode="r")
    noise = np.spacing(np.abs(rows).max(axis=0))
    return Scatter(rows[0] + offset, root.T @ root, root, noise)


def about(scatter: Scatter, held: dict[int, float]) -> tuple[Array, Array]:
    """The best means when some are held, and a root of the scatter about those means."""
    mean, given = scatter.mean.copy(), list(held)
    mean[given] = list(held.values())
    others = [index for index in range(len(mean)) if index not in held]
    if given and others:  # they follow by regression on the held ones
        unit = _lengths(scatter.root[:, given])
        slopes = np.linalg.lstsq(scatter.root[:, given] / unit, scatter.root[:, others])[0]
        mean[others] += ((mean - scatter.mean)[given] / unit) @ slopes
    return mean, np.vstack([scatter.root, mean - scatter.mean])


def dependent_columns(root: Array, noise: Array) -> set[int]:
    """The columns in any direction whose spread is only rounding, in the data or in Σ itself."""
    lengths = _lengths(root)
    _, spreads, directions = np.linalg.svd(root / lengths)
    flat = spreads <= np.maximum(np.abs(directions) @ (noise / lengths), 3e-8)
    return set(np.flatnonzero((np.abs(directions[flat]) > INVOLVED).any(axis=0)).tolist())


def thinnest_spread(root: Array) -> float:
    """The least standard deviation in any direction, with each column's own set to 1."""
    return float(np.linalg.svd(root / _lengths(root), compute_uv=False)[-1])


def _lengths(columns: Array) -> Array:
    return positive_or(np.linalg.norm(columns, axis=0))
