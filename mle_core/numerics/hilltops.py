"""The local maxima of values on a grid."""

import numpy as np
from scipy.ndimage import maximum_filter

from mle_core.numerics.arrays import Array, Indices


def hilltops(values: Array, most: int | None = None) -> Indices:
    """The flat indices of the values above -inf that no neighbour beats, highest first."""
    tops = np.flatnonzero((values == maximum_filter(values, size=3)) & (values > -np.inf))
    return tops[np.argsort(-values.flat[tops], kind="stable")[:most]]
