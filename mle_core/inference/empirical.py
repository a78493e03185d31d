"""What the data say with no model: the Kaplan–Meier curve, and quantiles to hold a fit against."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from mle_core.errors import DataError
from mle_core.fitting import FitResult
from mle_core.models import ScalarModel
from mle_core.models.base import SampleLikelihood
from mle_core.models.multivariate_normal import MultivariateNormal
from mle_core.numerics.arrays import Array
from mle_core.sample import Sample

_MOST_POINTS, _TAIL_POINTS = 400, 25


def kaplan_meier(sample: Sample) -> tuple[Array, Array]:
    """Each distinct exact value, and the estimated chance of exceeding it."""
    if np.isfinite(sample.upper).any():
        raise DataError("The Kaplan–Meier curve needs exact or right-censored values.")
    times, ended = sample.tally
    # SciPy's takes no frequencies. One censored at t is still at risk at t.
    last_seen = np.searchsorted(times, sample.lower, side="right")
    lost_after = np.bincount(last_seen, sample.censored_weights, minlength=len(times) + 1)[1:]
    at_risk = np.cumsum((ended + lost_after)[::-1])[::-1]
    return times, np.cumprod(1 - ended / at_risk, dtype=np.float64)


class Quantiles(NamedTuple):
    """Observed values in order, and where the fitted model expects each."""

    expected: Array
    observed: Array


def _spread_out(count: int) -> NDArray[np.int_]:
    """Evenly spaced positions, and every one in the tails, where a misfit shows first."""
    every = np.arange(count)
    if count <= _MOST_POINTS:
        return every
    middle = np.linspace(0, count - 1, _MOST_POINTS - 2 * _TAIL_POINTS).astype(int)
    return np.unique(np.concatenate([every[:_TAIL_POINTS], middle, every[-_TAIL_POINTS:]]))


def _plotting_positions(sample: Sample) -> tuple[Array, Array]:
    """The middle of each step of the empirical curve: (i − ½)/n for distinct, exact data."""
    values, survival = kaplan_meier(sample)
    levels = 1 - (survival + np.append(1.0, survival[:-1])) / 2
    shown = _spread_out(len(values))
    return levels[shown], values[shown]


def quantile_pairs(result: FitResult) -> Quantiles | None:
    """The points of a Q-Q plot, or None if there is no estimate or nothing to compare it with.

    For a multivariate normal the values are squared Mahalanobis distances, against χ².
    """
    if not isinstance(result.likelihood, SampleLikelihood):
        return None
    model, sample = result.model, result.sample
    if result.theta is None or not sample.exact_size:
        return None
    if isinstance(model, MultivariateNormal):
        mean, sigma = model.split(result.theta)
        centred = sample.values.reshape(-1, model.dimension) - mean
        distances = (np.linalg.solve(np.linalg.cholesky(sigma), centred.T) ** 2).sum(axis=0)
        levels, observed = _plotting_positions(Sample(distances, weights=sample.weights))
        return Quantiles(stats.chi2.ppf(levels, model.dimension), observed)
    if not isinstance(model, ScalarModel):
        return None
    try:
        levels, observed = _plotting_positions(sample)
        expected = model.quantile(levels, result.theta)
    except DataError:  # interval-censored data, or a model with no distribution function
        return None
    usable = np.isfinite(expected)
    return Quantiles(expected[usable], observed[usable]) if usable.any() else None
