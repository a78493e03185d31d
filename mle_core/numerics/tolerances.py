"""How close is equal: the tolerances that searches, proofs and pictures share."""

import math

ROUNDING = 1e-13
"""The relative error in a sum over the data, or in a curvature scaled to a unit diagonal."""
SINGULAR = 1e-12
"""A scaled eigenvalue this small leaves no digits in a matrix's inverse."""
SEARCH_ERROR = 1e-6
"""In ℓ: two searches for one peak may end this far apart."""
NEAR_PEAK = 1e-5
"""A squared distance to a peak, in standard errors, within which rounding may hide the rise."""
STILL_RISING = 1e-3
"""In ℓ: a gain of more than this, far towards an edge, shows that ℓ is not levelling off."""
INVOLVED = 1e-6
"""In a direction of unit length: a smaller entry is rounding, and its column plays no part."""
HAIR = 1e-6
"""Of an axis: points this far to either side of a cliff keep it upright."""
SMALLEST_UNIT, LARGEST_UNIT = 1e-45, 1e45
"""A Hessian holds sixth powers of the data's size and its inverse, which must not overflow."""


def rounding(loglik: float) -> float:
    """Log-likelihoods closer together than this cannot be told apart."""
    return 1e-10 + 1e-12 * abs(loglik) if math.isfinite(loglik) else 0.0
