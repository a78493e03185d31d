"""A multivariate normal's peak with some parameters held, where the columns nearly agree.

ℓ is then a thin ridge, straight in Σ's entries but bent in the logarithms that a general search
takes. In units in which the current Σ is the identity it is round, and what is held stays linear.
"""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
from scipy.linalg import block_diag, cholesky, solve_triangular

from mle_core.models.scatter import Scatter
from mle_core.numerics.arrays import Array, Indices
from mle_core.sample import Sample
from mle_core.search.likelihood import Derivatives
from mle_core.search.newton import Climb, ascend
from mle_core.search.parameter import Fixed, Parameter

if TYPE_CHECKING:
    from mle_core.models.multivariate_normal import MultivariateNormal

_ROUNDS, _STEPS = 40, 12
_MOST_SHRINKING = 0.75  # of a variance, in one move towards the held values
_UNBOUNDED = Parameter("u", "u", "u", -math.inf)


def peaks(
    model: "MultivariateNormal", scatter: Scatter, fixed: Fixed, starts: Array
) -> Iterator[tuple[float, ...]]:
    """Those reached from the data's own mean and spread, and from each row of `starts`."""
    possible = (model.split(start) for start in starts if model.contains(start))
    origins = [(scatter.mean, scatter.root), *((mean, cholesky(sigma)) for mean, sigma in possible)]
    for mean, root in origins:
        if (theta := _peak_from(model, scatter, fixed, mean, root)) and model.contains(theta):
            yield theta


def _peak_from(
    model: "MultivariateNormal", scatter: Scatter, fixed: Fixed, mean: Array, root: Array
) -> tuple[float, ...] | None:
    """Each round whitens by Σ's `root`, moves towards the held values and, once there, climbs."""
    held = [model.names.index(name) for name in fixed]
    here = np.array(model.join(np.zeros(model.dimension), np.eye(model.dimension)))
    for _ in range(_ROUNDS):
        axes, triangle = np.linalg.qr(_slopes(model, root)[held].T, mode="complete")
        gaps = [*fixed.values()] - np.take(model.join(mean, root.T @ root), held)
        move = axes[:, : len(held)] @ solve_triangular(triangle[: len(held)], gaps, trans="T")
        shrinking = -np.linalg.eigvalsh(model.split(move)[1])[0] / _MOST_SHRINKING
        point, arrived = here + move / max(shrinking, 1), False
        if shrinking <= 1:
            along = axes[:, len(held) :]
            end = _newton(model, _whitened(scatter, mean, root), point, along)
            point, arrived = point + along @ end.theta[0], bool(end.converged[0])
        shift, stretch = model.split(point)
        mean, root = mean + shift @ root, cholesky(stretch) @ root
        if arrived:
            return tuple(map(float, model.with_fixed(model.join(mean, root.T @ root), fixed)))
    return None


def _slopes(model: "MultivariateNormal", root: Array) -> Array:
    """Of each parameter (a row) in each whitened one."""
    i, j = np.transpose(model.pairs)
    turn = root.T
    spread = turn[i][:, i] * turn[j][:, j] + turn[i][:, j] * turn[j][:, i]
    return np.asarray(block_diag(turn, spread * np.where(i == j, 0.5, 1.0)))


def _whitened(scatter: Scatter, mean: Array, root: Array) -> Sample:
    """A few rows with the mean and scatter of the whitened data."""
    arms = math.sqrt(len(mean)) * np.vstack([scatter.root, -scatter.root])
    return Sample(solve_triangular(root, (scatter.mean - mean + arms).T, trans="T").T)


def _newton(model: "MultivariateNormal", sample: Sample, start: Array, along: Array) -> Climb:
    def derivatives(moves: Array, _: Indices) -> Derivatives:
        loglik, score, hessian = model.derivatives(start + along @ moves[0], sample)
        return np.array([loglik]), (score @ along)[None], (along.T @ hessian @ along)[None]

    count = along.shape[1]
    return ascend(derivatives, np.zeros((1, count)), [_UNBOUNDED] * count, [*range(count)], _STEPS)
