"""Quantiles and expectations for a family that has no formula for them."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.optimize.elementwise import bracket_root, find_root
from scipy.special import expit

from mle_core.numerics.arrays import Array, Numbers
from mle_core.numerics.bisection import PIECES, last_possible
from mle_core.search.parameter import Theta

OfValueAndTheta = Callable[[Any, Theta], Any]

_LONGEST_TABLE = 100_000
_MOST_TERMS = 2_000
_SUREST_TAIL = 1e-12

# The tanh-sinh rule on (0, 1), which copes with a quantile function's infinite ends.
_GRID = np.arange(-50, 51) / 16
_LEVELS = expit(np.pi * np.sinh(_GRID))
_CHANCES = np.pi / 16 * np.cosh(_GRID) * _LEVELS * _LEVELS[::-1]


@np.errstate(all="ignore")
def invert_cdf(
    log_cdf: OfValueAndTheta, u: Numbers, theta: Theta, support: tuple[Array, Array], whole: bool
) -> Array:
    """The least x whose distribution function reaches u."""
    target = np.log(np.clip(u, 1e-300, 1 - 2.0**-53))
    if not whole:

        def shortfall(x: Array, target: Array, *theta: Array) -> Array:
            return np.maximum(log_cdf(x, theta), -1e4) - target

        bracket = bracket_root(shortfall, -1.0, 1.0, args=(target, *theta)).bracket
        return find_root(shortfall, bracket, args=(target, *theta)).x
    if np.size(target) > 2 and not any(np.ndim(t) for t in theta):
        first, last = _least_count(log_cdf, np.array([target.min(), target.max()]), theta, support)
        if last - first < _LONGEST_TABLE:
            return first + np.searchsorted(log_cdf(np.arange(first, last), theta), target)
    return _least_count(log_cdf, target, theta, support)


def _least_count(
    log_cdf: OfValueAndTheta, target: Array, theta: Theta, support: tuple[Array, Array]
) -> Array:
    first = np.zeros(np.broadcast(target, *theta).shape) + support[0]
    low, high = first - 1, first
    while (short := (log_cdf(high, theta) < target) & (high < 2.0**51)).any():
        low, high = (
            np.where(short, high, low),
            np.where(short, first + 2 * (high - first) + 1, high),
        )
    rounds = 1 + int(math.log(np.max(high - low, initial=1), PIECES))
    short = last_possible(lambda x: log_cdf(np.ceil(x), theta) < target, low, high, rounds)
    return np.minimum(np.ceil(short) + 1, high)[()]


def point_by_point(
    quantile: Callable[[Array, tuple[float, ...]], Array], u: Numbers, theta: Theta
) -> Array:
    """For a tabulated `quantile`, which takes one point and is sure only short of its far ends.

    Any entry of `theta` that is an array is a column, and meets a row of `u`.
    """
    u = np.clip(u, _SUREST_TAIL, 1 - _SUREST_TAIL)
    if not any(map(np.ndim, theta)):
        return np.asarray(quantile(u, tuple(map(float, theta))))
    u, *columns = np.broadcast_arrays(u, *theta)
    points = np.stack(columns, axis=-1)[..., 0, :]
    rows = [quantile(u[at], tuple(points[at].tolist())) for at in np.ndindex(u.shape[:-1])]
    return np.reshape(rows, u.shape)


def expectation_nodes(
    quantile: OfValueAndTheta, log_density: OfValueAndTheta, theta: Theta, whole: bool
) -> tuple[Array, Array]:
    """Values along the last axis, and weights that turn a sum over them into an expectation."""
    if not whole:
        return quantile(_LEVELS, theta), _CHANCES
    first, last = np.moveaxis(quantile(np.array([1e-15, 1 - 1e-15]), theta), -1, 0)[..., None]
    count = int(min(np.max(last - first) + 2, _MOST_TERMS))
    # Every count while there are few enough; past that, in strides that lengthen into the tail.
    steps = np.arange(count)
    stretch = np.maximum(last - first - steps[-1], 0) * (steps / steps[-1]) ** 6
    x = first + steps + np.round(stretch)
    return x, np.gradient(x, axis=-1) * np.exp(log_density(x, theta))
