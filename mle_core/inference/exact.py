"""Exact sampling theory, where there is some, to set beside a simulation."""

import math
from typing import NamedTuple

import numpy as np
from scipy import stats

from mle_core.fitting.levels import cut_off
from mle_core.inference.experiment import Experiment, Replication
from mle_core.inference.simulation import analyse
from mle_core.models import ScalarModel
from mle_core.models.family import Family

_SEARCH_ACCURACY = 1e-7


class Exact(NamedTuple):
    """NaN marks what is not known exactly. The bias is conditional on there being an MLE."""

    bias: float = math.nan
    no_mle: float = math.nan
    wald_coverage: float = math.nan
    profile_coverage: float = math.nan


def exact(experiment: Experiment | Replication, name: str, size: int, level: float = 0.95) -> Exact:
    """For the estimate of `name` from samples of `size`, which must be at least 2."""
    if isinstance(experiment, Replication) or experiment.fitted is not None:
        return Exact()
    source, truth = experiment.source, experiment.truth
    binary = isinstance(source, ScalarModel) and source.discrete and source.ends == (0, 1)
    if experiment.cut is not None or binary:
        return _over_every_count(experiment, name, size, cut_off(level))
    if experiment.fixed or not isinstance(source, Family):
        return Exact()
    covers = source.exact_coverage(name, size, cut_off(level))
    return Exact(source.exact_bias(truth, name, size), profile_coverage=covers)


def _over_every_count(experiment: Experiment, name: str, size: int, cut: float) -> Exact:
    """A count has only n + 1 outcomes, so each is fitted and weighted by its probability."""
    assert isinstance(experiment.source, ScalarModel)
    limit, counts = experiment.cut or 0.0, np.arange(size + 1)
    below = math.exp(experiment.source.log_cdf(limit, experiment.truth))
    chances = stats.binom.pmf(counts, size, below)
    run = analyse(experiment, np.where(np.arange(size) < counts[:, None], limit, limit + 1), name)
    exists, bias = run.fits.exists, math.nan
    if chances[exists].any():
        estimates = run.fits.estimates(name)[exists]
        mean = np.average(estimates, weights=chances[exists])
        bias = float(mean) - experiment.limit(name).value
        # Errors that cancel on paper leave only what the searches behind them left.
        spread = np.average(np.abs(estimates - mean), weights=chances[exists])
        bias = bias if abs(bias) > _SEARCH_ACCURACY * spread else 0.0
    events = ~exists, run.wald <= cut, run.likelihood_ratio <= cut
    return Exact(bias, *(float(chances[event].sum()) for event in events))
