"""Branch and bound for the location of a t or Cauchy likelihood whose scale is fixed."""

import numpy as np

from mle_core.models.compiled import blocks
from mle_core.sample import Array

EXHAUSTIVE_ROWS = 1000  # with more distinct values than this, only the best cells are followed
_FINEST_CELL = 1e-3  # in units of the scale


def promising_locations(x: Array, weights: Array, scale: float, df: float) -> Array:
    """A point on every peak that could be the highest. `x` is in order.

    The line is cut into cells, and a cell is dropped once a bound shows that it lies below a point
    already seen. The rest are cut again.
    """
    unit = scale * np.sqrt(df)
    z, weights = (x - x[0]) / unit, weights / weights.mean()
    most_cells = None if len(x) <= EXHAUSTIVE_ROWS else max(4, 400_000 // len(x))

    def height(centres: Array, slack: float) -> Array:
        """ℓ, up to constants, if every value were `slack` nearer than it is."""
        total = np.zeros(len(centres))
        for block in blocks([centres], len(z)):
            distance = np.maximum(np.abs(z[block] - centres[:, None]) - slack, 0)
            total -= np.log1p(distance * distance) @ weights[block]
        return total

    centres, half = z[-1:] / 2, z[-1] / 2
    heights = height(centres, 0)
    while half > max(_FINEST_CELL / np.sqrt(df), 1e-15 * z[-1]):
        half /= 4
        centres = (centres[:, None] + half * np.array([-3, -1, 1, 3])).ravel()
        heights = height(centres, 0)
        # ℓ″ ≥ −2n, so a peak inside a cell is at most n·half² above the cell's centre.
        bounds = heights + weights.sum() * half**2
        if half > 0.25:
            bounds = np.minimum(bounds, height(centres, half))
        alive = np.flatnonzero(bounds >= heights.max() - 1e-9 * (1 + abs(heights.max())))
        alive = np.sort(alive[np.argsort(-heights[alive])[:most_cells]])
        centres, heights = centres[alive], heights[alive]
    apart = np.diff(centres) > 3 * half
    rising = np.append(True, apart | (np.diff(heights) >= 0))
    falling = np.append(apart | (np.diff(heights) <= 0), True)
    return x[0] + unit * centres[rising & falling]
