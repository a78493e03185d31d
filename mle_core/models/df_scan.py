"""The profile of a t likelihood across all degrees of freedom at once, for a small sample."""

import numpy as np
from scipy.special import betaln

from mle_core.numerics.arrays import Array

_DF = np.array([1, 1.2, 1.5, 1.9, 2.4, 3.1, 4.1, 5.6, 8, 13, 25, 70, 1e6])
_CONSTANTS = -betaln(_DF / 2, 0.5)
_ROUNDS = 4
_CLEAR = 0.002  # in ℓ


def lone_peak(x: Array, weights: Array, loc: float, scale: float) -> tuple[Array, float] | None:
    """(df, loc, scale) near the peak, and a height that it passes, if the profile plainly has one.

    A df of ∞ or 1 means that it rises all the way to that end. At each df, ℓ has one peak in
    loc and scale, which Kent, Tyler and Vardi's (1994) EM reaches.
    """
    size, gaps = weights.sum(), x - loc
    centres, widths = np.zeros(len(_DF)), _DF * scale**2  # a width is df × scale²
    for _ in range(_ROUNDS):
        offsets = gaps - centres[:, None]
        pulls = 1 / (widths[:, None] + offsets * offsets)
        total = pulls @ weights
        shift = (pulls * offsets) @ weights / total
        last, widths = widths, _DF * (size / total - widths - shift * shift)
        centres += shift
    offsets = gaps - centres[:, None]
    tails = np.log1p(offsets * offsets / widths[:, None]) @ weights
    profile = size * (_CONSTANTS - np.log(widths) / 2) - (_DF + 1) / 2 * tails
    # About what further rounds could still gain.
    doubt = size * (np.log(widths / last) ** 2 / 2 + 4 * _DF * shift * shift / widths)
    best, rises = int(profile.argmax()), profile[1:] - profile[:-1]
    lone = (rises[:best] > 0).all() and (rises[best:] < 0).all()
    if lone and best == len(rises):
        squares = offsets[-1] ** 2
        light_tails = size * (squares * squares) @ weights < 2.99 * (squares @ weights) ** 2
        limit = np.array([np.inf, loc, scale]), float(profile[best])
        return limit if light_tails and (profile + doubt).argmax() == best else None
    if lone and not best:
        edge = np.array([1, loc + centres[0], np.sqrt(widths[0])]), float(profile[0])
        return edge if profile[0] > (profile + doubt)[2:].max() else None
    if not (lone and profile[best] > (profile + doubt)[[0, -1]].max() + _CLEAR):
        return None
    between = (rises[best - 1] + rises[best]) / (rises[best - 1] - rises[best]) / 2
    other = best + (1 if between > 0 else -1)
    near, far = np.array([1 / _DF, centres, np.sqrt(widths / _DF)])[:, [best, other]].T
    inverse_df, shift, scale = near + abs(between) * (far - near)
    return np.array([1 / inverse_df, loc + shift, scale]), float(profile[best])
