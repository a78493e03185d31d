"""Tables of ℓ, for the browser to interpolate where it cannot compute ℓ itself."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.ndimage import maximum_filter, zoom

from mle_core.figures.landscape import FLOOR
from mle_core.figures.live import Value, take
from mle_core.inference.grids import Spacing, Window
from mle_core.numerics.arrays import Array

_SQUASH = 10.0
#: The error allowed from every other knot: in ℓ near the top, and relative further down. With all
#: the knots, a cubic's error is about a sixteenth of it.
_TOLERANCE = 0.05


def squash(drop: Array) -> Array:
    """A drop in ℓ with its plunges tamed, so that a cubic can interpolate it."""
    return np.arcsinh(np.clip(drop, -1e9, 1e9) / _SQUASH)


def unsquash(squashed: Value) -> Array:
    return _SQUASH * np.sinh(squashed)


def refined(table: Array, count: int) -> Array:
    """The drops in ℓ at `count` knots each way, from a squashed table that has fewer."""
    return unsquash(zoom(table, count / len(table), mode="nearest"))


def interpolation_error(table: Array, across: Value, up: Value = 0.0) -> Value:
    """How far out a drop read from a squashed table may be, at `lookup`'s place in it.

    Each knot is predicted from its neighbours, and the worst miss nearby counts.
    """
    misses = np.zeros_like(table)
    for axis in np.flatnonzero(np.array(table.shape) > 4):
        padding = [(2, 2) if each == axis else (0, 0) for each in range(2)]
        fourth = np.pad(np.diff(table, 4, axis), padding, "edge")
        misses += np.abs(fourth) / 6
    errors = maximum_filter(misses, 3) * _SQUASH * np.cosh(table)
    rows, columns = table.shape
    cell = np.rint(up * (rows - 1)) * columns + np.rint(across * (columns - 1))
    return take(np.nan_to_num(errors, nan=np.inf).ravel(), cell)


def _roughness(loglik: Array) -> float:
    """How badly every other value predicts the rest, in the part of ℓ that a picture shows."""
    if not np.isfinite(loglik).any():
        return 0.0
    drop = np.nan_to_num(np.nanmax(loglik) - loglik, nan=np.inf)
    steps = np.arange(len(drop))
    predicted = unsquash(CubicSpline(steps[::2], squash(drop[::2]))(steps))
    # A cliff between two knots counts, though its middle is out of sight.
    seen = np.convolve(drop < -FLOOR, np.ones(3), "same") > 0
    return float(np.abs(np.arcsinh(predicted) - np.arcsinh(drop.clip(max=1e9)))[seen].max())


def _candidates(usual: Spacing, ends: Window) -> Iterator[Spacing]:
    yield usual
    for share in (0.03, 1e-3):
        for anchor in (ends[0], usual.centre, ends[1]):
            yield Spacing(anchor, share * (ends[1] - ends[0]))


def fitted_spacing(
    loglik: Callable[[Array], Array], ends: Window, usual: Spacing, count: int
) -> tuple[Spacing, Array]:
    """A spacing of `count` knots that follows `loglik`, with its values there.

    A window can be far wider than the stretch where ℓ bends, as in a t's degrees of freedom. Then
    the `usual` knots step over that stretch, and they are crowded towards it instead.
    """
    tried = []
    for spacing in _candidates(usual, ends):
        values = loglik(spacing.knots(*ends, count))
        tried.append((_roughness(values), spacing, values))
        if tried[-1][0] < _TOLERANCE:
            break
    return min(tried, key=lambda each: each[0])[1:]
