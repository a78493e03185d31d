"""A whole distribution as weighted values, so that a model can be fitted to it."""

import numpy as np
from scipy.special import expit

from mle_core.models import ScalarModel
from mle_core.numerics.arrays import Array

_STEP = 1 / 32
_STEPS = np.arange(-160, 161) * _STEP
#: The double-exponential rule's exponent at each step, and the width that each stands for.
_EXPONENTS, _WIDTHS = np.pi / 2 * np.sinh(_STEPS), np.pi / 2 * np.cosh(_STEPS) * _STEP
_LEAST_CHANCE = 1e-100


def _side(median: float, end: float, spread: float) -> tuple[Array, Array]:
    """Values from the median to one end of the support, and the width that each stands for."""
    if np.isinf(end):
        distances = spread * np.exp(_EXPONENTS)
        return median + np.sign(end) * distances, distances * _WIDTHS
    shares = expit(2 * _EXPONENTS)
    return end + (median - end) * shares, abs(median - end) * shares * shares[::-1] * 2 * _WIDTHS


@np.errstate(all="ignore")
def population(model: ScalarModel, theta: tuple[float, ...], reach: float) -> tuple[Array, Array]:
    """Values, and chances that turn a sum over them into an expectation.

    Each side of the median has a rule of its own, since a Laplace's density has a corner there.
    Tails are followed for `reach` times the spread, far beyond where quantiles have digits left.
    """
    if model.discrete:
        first, last = model.quantile(np.array([1e-16, 1 - 1e-15]), theta)
        x = np.arange(first, last + 2)
        widths = np.ones_like(x)
    else:
        lower, median, upper = model.quantile(np.array([0.25, 0.5, 0.75]), theta)
        low, high = model.support(theta)
        x, widths = np.hstack([_side(median, end, upper - lower) for end in (low, high)])
        widths[(x <= low) | (x >= high) | (np.abs(x - median) > reach * (upper - lower))] = 0
    chances = widths * np.exp(model.log_density(x, theta))
    return x[chances > _LEAST_CHANCE], chances[chances > _LEAST_CHANCE]
