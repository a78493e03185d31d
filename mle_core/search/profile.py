"""The profile log-likelihood over a whole grid at once."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mle_core.numerics.arrays import Array, stack
from mle_core.search.likelihood import Likelihood
from mle_core.search.maximise import maximise
from mle_core.search.newton import climb
from mle_core.search.parameter import Theta


class Profile(NamedTuple):
    """ℓ maximised over the other parameters, and every parameter's value there (an array each)."""

    loglik: Array
    theta: tuple[Array, ...]


@np.errstate(all="ignore")
def profile(
    likelihood: Likelihood, held: Mapping[str, ArrayLike], anchor: Theta | None = None
) -> Profile:
    """Maximise ℓ at every point of the grid that the arrays in `held` broadcast to.

    `anchor`, usually the estimate, is tried as a start beside the likelihood's own guesses. ℓ is
    -inf where the held values are impossible.
    """
    grids = np.broadcast_arrays(*(np.asarray(values, dtype=float) for values in held.values()))
    on_grid = likelihood.holding(dict(zip(held, map(np.ravel, grids), strict=True)))
    if not on_grid.free:
        theta = stack([on_grid.fixed[name] for name in on_grid.names])
        logliks = on_grid.loglik(theta.T)
    elif on_grid.smooth:
        theta, logliks, _ = climb(on_grid, _best_starts(on_grid, anchor), steps=60)
    else:
        theta, logliks = _solve_each(on_grid, _best_starts(on_grid, anchor))
    shape = grids[0].shape
    return Profile(logliks.reshape(shape), tuple(column.reshape(shape) for column in theta.T))


def _best_starts(on_grid: Likelihood, anchor: Theta | None) -> Array:
    guesses = [] if anchor is None else [anchor]
    if anchor is None or not on_grid.theory.has_spikes(on_grid.fixed):
        guesses += on_grid.starts()
    points = np.array([stack(on_grid.with_fixed(guess, on_grid.fixed)) for guess in guesses])
    rough = on_grid.thinned(500)
    best = np.argmax([rough.loglik(point.T) for point in points], axis=0)
    return points[best, np.arange(points.shape[1])]


def _solve_each(on_grid: Likelihood, theta: Array) -> tuple[Array, Array]:
    """A likelihood with corners needs its own argument or search at each point."""
    logliks = np.full(len(theta), -np.inf)
    for row, point in enumerate(theta):
        held = {name: float(point[on_grid.names.index(name)]) for name in on_grid.fixed}
        if all(on_grid.parameter(name).contains(value) for name, value in held.items()):
            found = maximise(on_grid.holding(held))
            logliks[row], theta[row] = np.fmax(found.loglik, -np.inf), found.theta or point
    return theta, logliks
