"""Branch and bound for the location of a t or Cauchy likelihood whose scale is fixed."""

import numpy as np

from mle_core.models.compiled import blocks
from mle_core.numerics.arrays import Array, Mask
from mle_core.numerics.hilltops import hilltops

EXHAUSTIVE_ROWS = 1000  # with more distinct values than this, only the best cells are followed
_FINEST_CELL = 1e-3  # in units of the scale
_MOST_STRIDES = 12


def promising_locations(x: Array, weights: Array, scale: float, df: float) -> Array:
    """A point on every peak that could be the highest. `x` is in order.

    The line is cut into cells, and a cell is dropped once a bound shows that it lies below a point
    already seen. The rest are cut again.
    """
    unit = scale * np.sqrt(df)
    z, weights = (x - x[0]) / unit, weights / weights.mean()
    most_cells = None if len(x) <= EXHAUSTIVE_ROWS else max(4, 400_000 // len(x))

    def loglik(centres: Array, slack: float) -> Array:
        """ℓ, up to constants, if every value were `slack` nearer than it is."""
        total = np.zeros(len(centres))
        for block in blocks([centres], len(z)):
            distance = np.maximum(np.abs(z[block] - centres[:, None]) - slack, 0)
            total -= np.log1p(distance * distance) @ weights[block]
        return total

    centres, half = z[-1:] / 2, z[-1] / 2
    logliks = loglik(centres, 0)
    while half > max(_FINEST_CELL / np.sqrt(df), 1e-15 * z[-1]):
        half /= 4
        centres = (centres[:, None] + half * np.array([-3, -1, 1, 3])).ravel()
        logliks = loglik(centres, 0)
        # ℓ″ ≥ −2n, so a peak inside a cell is at most n·half² above the cell's centre.
        bounds = logliks + weights.sum() * half**2
        if half > 0.25:
            bounds = np.minimum(bounds, loglik(centres, half))
        alive = np.flatnonzero(bounds >= logliks.max() - 1e-9 * (1 + abs(logliks.max())))
        alive = np.sort(alive[np.argsort(-logliks[alive])[:most_cells]])
        centres, logliks = centres[alive], logliks[alive]
    gaps = np.flatnonzero(np.diff(centres) > 3 * half) + 1  # cells across a gap are not neighbours
    tops = hilltops(np.insert(logliks, gaps, -np.inf))
    return x[0] + unit * np.sort(np.insert(centres, gaps, np.nan)[tops])


def clearly_highest(z: Array) -> Mask:
    """For each row, whether the peak of −Σ ln(1 + (z − t)²) at t = 0 provably beats all others.

    Each term's third derivative is under 3 in size, which rules out a first stretch on each side.
    Its second is at most ¼, which rules out a further stretch from any lower point, and so on
    until the values already passed cost more than the peak's whole height.
    """
    count, squares = z.shape[1], z * z
    floor = -np.log1p(squares).sum(axis=1) * (1 + 1e-9) - 1e-9
    curvature = (2 * (1 - squares) / (1 + squares) ** 2).sum(axis=1)
    proved = curvature > 0
    for side in (z, -z):
        reach, cleared = curvature / count, np.zeros(len(z), dtype=bool)
        for _ in range(_MOST_STRIDES):
            gaps = side - reach[:, None]
            terms = -np.log1p(gaps * gaps)
            cleared |= np.sum(terms, axis=1, where=gaps < 0) < floor
            if cleared.all():
                break
            room, slope = floor - terms.sum(axis=1), (2 * gaps / (1 + gaps * gaps)).sum(axis=1)
            stride = 4 * (np.sqrt(slope**2 + count * np.abs(room) / 2) - slope) / count
            reach = reach + np.where(room > 0, stride, 0)
        proved &= cleared
    return proved
