"""The lesson's regressions."""

from functools import cache

import numpy as np

from mle_core.datasets import load
from mle_core.fitting import FitResult, fit
from mle_core.numerics.arrays import Array

LAUNCH = 31.0  # °F, on the morning that Challenger was lost
FLIGHTS = load("challenger")
MEAN_TEMPERATURE = float(FLIGHTS.columns["temperature"].mean())


def line(x: Array, y: Array) -> FitResult:
    return fit("normal", y, covariates={"x": x})


def outcomes(failures: Array, successes: Array) -> FitResult:
    """From the values of x at which each was seen."""
    y = np.repeat([0, 1], [len(failures), len(successes)])
    return fit("bernoulli", y, covariates={"x": np.append(failures, successes)})


@cache
def classic(name: str, model: str | None = None, without: str | None = None) -> FitResult:
    data = load(name)
    return fit(
        model or data.model,
        data.sample,
        covariates={each: data.table[each] for each in data.covariate_columns if each != without},
        trials=data.columns.get(data.trials_column or ""),
        exposure=data.columns.get(data.exposure_column or ""),
    )


@cache
def centred_flights() -> FitResult:
    warmth = FLIGHTS.columns["temperature"] - MEAN_TEMPERATURE
    return fit("bernoulli", FLIGHTS.values, covariates={"temperature − its mean": warmth})


def without_last(result: FitResult) -> FitResult:
    """The same fit with the last coefficient held at 0."""
    slopes = [each.name for each in result.likelihood.parameters if each.contains(0.0)]
    return fit(result.likelihood, fixed={slopes[-1]: 0})


def correlation(result: FitResult) -> float:
    """Of the intercept's estimate with the slope's."""
    assert result.covariance is not None
    (first, both), (_, second) = result.covariance[:2, :2]
    return float(both / np.sqrt(first * second))
