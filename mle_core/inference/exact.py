"""Exact sampling theory, where there is some, to set beside a simulation."""

import math
from typing import NamedTuple

import numpy as np
from scipy import stats

from mle_core.fitting.levels import cut_off
from mle_core.inference.experiment import Experiment
from mle_core.inference.simulation import analyse
from mle_core.models import ScalarModel


class Exact(NamedTuple):
    """NaN marks what is not known exactly. The bias is conditional on there being an MLE."""

    bias: float = math.nan
    no_mle: float = math.nan
    wald_coverage: float = math.nan
    profile_coverage: float = math.nan


def exact(experiment: Experiment, name: str, size: int, level: float = 0.95) -> Exact:
    """For the estimate of `name` from samples of `size`, which must be at least 2."""
    source, truth = experiment.source, experiment.truth
    if experiment.fitted is not None:
        return Exact()
    if experiment.cut is not None or source.name == "bernoulli":
        return _over_every_count(experiment, name, size, cut_off(level))
    if experiment.fixed:
        return Exact()
    if source.name in ("normal", "lognormal"):
        return Exact(bias=-truth[1] / size if name == "sigma2" else 0.0)
    if source.name in ("exponential", "poisson"):
        return Exact(bias=0.0)
    if source.name == "uniform":
        gap = (truth[1] - truth[0]) / (size + 1)
        # Twice the drop at the true end is n/(n − 1) times a χ² on two degrees of freedom.
        covers = -math.expm1(-cut_off(level) * (size - 1) / (2 * size))
        return Exact(bias=gap if name == "lower" else -gap, profile_coverage=covers)
    return Exact()


def _over_every_count(experiment: Experiment, name: str, size: int, cut: float) -> Exact:
    """A count has only n + 1 outcomes, so each is fitted and weighted by its probability."""
    assert isinstance(experiment.source, ScalarModel)
    limit, counts = experiment.cut or 0.0, np.arange(size + 1)
    below = math.exp(experiment.source.log_cdf(limit, experiment.truth))
    chances = stats.binom.pmf(counts, size, below)
    run = analyse(experiment, np.where(np.arange(size) < counts[:, None], limit, limit + 1), name)
    exists, bias = run.fits.exists, math.nan
    if chances[exists].any():
        mean = np.average(run.fits.estimates(name)[exists], weights=chances[exists])
        bias = round(float(mean) - experiment.limit(name).value, 12)
    events = ~exists, run.wald <= cut, run.likelihood_ratio <= cut
    return Exact(bias, *(float(chances[event].sum()) for event in events))
