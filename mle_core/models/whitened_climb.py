"""A multivariate normal's peak with some parameters held, where the columns nearly agree.

ℓ is then a thin ridge, straight in Σ's entries but bent in the logarithms that a general search
takes. In units in which the current Σ is the identity it is round, and what is held stays linear.
"""

import math
from typing import TYPE_CHECKING

import numpy as np

from mle_core.models.scatter import Scatter
from mle_core.numerics.arrays import Array, Indices, stack
from mle_core.search.likelihood import Derivatives
from mle_core.search.newton import Climb, ascend
from mle_core.search.parameter import Fixed, Parameter

if TYPE_CHECKING:
    from mle_core.models.multivariate_normal import MultivariateNormal

_ROUNDS, _STEPS = 40, 12
_MOST_SHRINKING, _MOST_GROWTH = 0.75, 1e3  # of a variance, in one move towards the held values
_UNBOUNDED = Parameter("u", "u", "u", -math.inf)


def peaks(
    model: "MultivariateNormal", scatter: Scatter, fixed: Fixed, means: Array, roots: Array
) -> Array:
    """A row of every parameter for each start or point of a grid; NaN where no peak was reached.

    A start is a mean and a root of Σ. Each round whitens by it, moves towards the held values
    and, once there, climbs.
    """
    held, p = [model.names.index(name) for name in fixed], model.dimension
    wanted = np.atleast_2d(stack([*fixed.values()]))
    rows = np.arange(max(len(wanted), len(means)))
    wanted, mean, root = (np.take(each, rows, 0, mode="wrap") for each in (wanted, means, roots))
    found = np.full((len(rows), len(model.names)), np.nan)
    identity = np.array(model.join(np.zeros(p), np.eye(p)))
    for _ in range(_ROUNDS):
        axes, triangle = np.linalg.qr(_slopes(model, root, held).mT, mode="complete")
        gaps = wanted[rows] - _theta(model, mean, root)[:, held]
        amounts = np.linalg.solve(triangle[:, : len(held)].mT, gaps[..., None])[..., 0]
        move, along = np.matvec(axes[..., : len(held)], amounts), axes[..., len(held) :]
        changes = np.linalg.eigvalsh(model.split(move.T)[1])
        excess = np.maximum(-changes[:, 0] / _MOST_SHRINKING, changes[:, -1] / _MOST_GROWTH)
        point, arrived = identity + move / np.maximum(excess, 1)[:, None], excess <= 1
        if len(there := np.flatnonzero(arrived)):
            white = _whitened(scatter, mean[there], root[there])
            end = _newton(model, white, point[there], along[there])
            point[there] += np.matvec(along[there], end.theta)
            arrived[there] = end.converged
        shift, stretch = model.split(point.T)
        mean, root = mean + np.vecmat(shift, root), np.linalg.cholesky(stretch).mT @ root
        found[rows[arrived]] = _theta(model, mean, root)[arrived]
        rows, mean, root = rows[~arrived], mean[~arrived], root[~arrived]
        if not len(rows):
            break
    found[:, held] = wanted
    return found


def _theta(model: "MultivariateNormal", mean: Array, root: Array) -> Array:
    i, j = np.transpose(model.pairs)
    return np.hstack([mean, (root.mT @ root)[:, i, j]])


def _slopes(model: "MultivariateNormal", root: Array, held: list[int]) -> Array:
    """Of each held parameter (a row) in each whitened one."""
    p, (i, j) = model.dimension, np.transpose(model.pairs)
    slopes = np.zeros((len(root), len(held), len(model.names)))
    for row, place in enumerate(held):
        if place < p:
            slopes[:, row, :p] = root[..., place]
        else:
            a, b = (root[..., column] for column in model.pairs[place - p])
            slopes[:, row, p:] = (a[:, i] * b[:, j] + a[:, j] * b[:, i]) / (1 + (i == j))
    return slopes


def _whitened(scatter: Scatter, mean: Array, root: Array) -> tuple[Array, Array]:
    """The data's mean, and a root of their scatter."""
    inverse = np.linalg.inv(root)
    return np.vecmat(scatter.mean - mean, inverse), scatter.root @ inverse


def _newton(
    model: "MultivariateNormal", data: tuple[Array, Array], starts: Array, along: Array
) -> Climb:
    def derivatives(moves: Array, rows: Indices) -> Derivatives:
        axes = along[rows]
        theta = starts[rows] + np.matvec(axes, moves)
        loglik, score, hessian = model.derivatives_from(theta.T, data[0][rows], data[1][rows], 1)
        return loglik, np.vecmat(score, axes), axes.mT @ hessian @ axes

    count = along.shape[-1]
    unmoved = np.zeros((len(starts), count))
    return ascend(derivatives, unmoved, [_UNBOUNDED] * count, [*range(count)], _STEPS)
