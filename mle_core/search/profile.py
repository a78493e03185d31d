"""The profile log-likelihood over a whole grid at once."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mle_core.models import Model
from mle_core.models.base import Fixed, Theta
from mle_core.models.compiled import stack
from mle_core.sample import Array, Sample
from mle_core.search.maximise import maximise
from mle_core.search.newton import climb


class Profile(NamedTuple):
    """ℓ maximised over the other parameters, and every parameter's value there (an array each)."""

    loglik: Array
    theta: tuple[Array, ...]


@np.errstate(all="ignore")
def profile(
    model: Model,
    sample: Sample,
    held: Mapping[str, ArrayLike],
    fixed: Fixed | None = None,
    anchor: Theta | None = None,
) -> Profile:
    """Maximise ℓ at every point of the grid that the arrays in `held` broadcast to.

    `anchor`, usually the estimate, is tried as a start beside the model's own guesses. ℓ is -inf
    where the held values are impossible.
    """
    grids = np.broadcast_arrays(*(np.asarray(values, dtype=float) for values in held.values()))
    columns = {name: grid.ravel() for name, grid in zip(held, grids, strict=True)}
    given = {**(fixed or {}), **columns}
    free = model.free_indices(given)
    if not free:
        theta = stack([given[name] for name in model.names])
        heights = model.loglik(theta.T, sample)
    else:
        theta, heights = _best_starts(model, sample, given, anchor)
        if model.is_smooth(given):
            theta, heights, _ = climb(model, sample, theta, free, steps=60)
        else:
            _solve_each(model, sample, given, theta, heights)
    shape = grids[0].shape
    return Profile(heights.reshape(shape), tuple(column.reshape(shape) for column in theta.T))


def _best_starts(
    model: Model, sample: Sample, given: Fixed, anchor: Theta | None
) -> tuple[Array, Array]:
    guesses = [] if anchor is None else [anchor]
    if anchor is None or not model.has_spikes(given):
        guesses += model.starts(sample, given)
    points = np.array([stack(model.with_fixed(guess, given)) for guess in guesses])
    heights = np.array([model.loglik(point.T, sample.thinned(500)) for point in points])
    best = heights.argmax(axis=0), np.arange(points.shape[1])
    return points[best], heights[best]


def _solve_each(model: Model, sample: Sample, given: Fixed, theta: Array, heights: Array) -> None:
    """A likelihood with corners needs its own argument or search at each point."""
    for row, point in enumerate(theta):
        pairs = [
            (p, float(v)) for p, v in zip(model.parameters, point, strict=True) if p.name in given
        ]
        if not all(parameter.contains(value) for parameter, value in pairs):
            heights[row] = -np.inf
            continue
        found = maximise(model, sample, {parameter.name: value for parameter, value in pairs})
        heights[row] = -np.inf if np.isnan(found.height) else found.height
        theta[row] = found.theta or point
