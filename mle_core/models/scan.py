"""First guesses for a model that offers none: the hilltops of ℓ on a coarse grid."""

import numpy as np

from mle_core.models.base import Model
from mle_core.numerics.arrays import Array
from mle_core.numerics.hilltops import hilltops
from mle_core.numerics.summaries import moments, quantiles
from mle_core.sample import Sample
from mle_core.search.parameter import Fixed, Parameter, Theta

_MOST_STARTS = 12


def scan_for_starts(model: Model, sample: Sample, fixed: Fixed) -> list[Theta]:
    rough = sample.thinned(60)
    held = {name: value for name, value in fixed.items() if np.ndim(value) == 0}
    free = len(model.parameters) - len(held)
    guesses = _guesses(rough, {1: 61, 2: 17}.get(free, 3))
    axes = [
        np.array([held[p.name]], dtype=float) if p.name in held else _within(p, guesses)
        for p in model.parameters
    ]
    logliks = np.broadcast_to(model.loglik(np.ix_(*axes), rough), [len(axis) for axis in axes])
    tops = np.transpose(np.unravel_index(hilltops(logliks, _MOST_STARTS), logliks.shape))
    best = tops.tolist() or [[len(axis) // 2 for axis in axes]]
    return [tuple(axis[i] for axis, i in zip(axes, top, strict=True)) for top in best]


def scan_values(parameter: Parameter, sample: Sample) -> Array:
    """Values of very different kinds within a parameter's range."""
    return _within(parameter, _guesses(sample, 3))


def _guesses(sample: Sample, detail: int) -> Array:
    """A parameter may be a place, a length, a rate or a pure number: try some of each."""
    x, weights = sample.points
    low, high = x.min(), x.max()
    mean, variance = moments(x, weights)
    spread, size = np.sqrt(variance), max(-low, high)
    places = [*quantiles(x, weights, np.linspace(0, 1, detail)), mean, (low + high) / 2]
    outside = [low - spread / 4, high + spread / 4, low - 4 * spread, high / 1.5, high / 2]
    lengths = np.array([v for v in (spread, variance, size, 2 * size, high - low) if v > 1e-300])
    pure = [0, 1e-3, 0.1, 0.5, 1, 2, 5, 30, -1, -5]
    return np.concatenate([places, outside, lengths, 1 / lengths, pure])


def _within(parameter: Parameter, guesses: Array) -> Array:
    low, high = parameter.lower, parameter.upper
    if np.isfinite(high - low):
        guesses = np.append(guesses, low + (high - low) * np.linspace(0.02, 0.98, 9))
    elif low != 0:
        step = np.abs(guesses)
        guesses = np.concatenate([guesses, low + step, high - step])
    return np.unique(guesses[(guesses > low) & (guesses < high)])
