"""Repeat an experiment, and summarise its estimates and intervals with their Monte Carlo error."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mle_core import workers
from mle_core.errors import DataError
from mle_core.fitting.levels import cut_off
from mle_core.inference.batch import Fits, climbs_together
from mle_core.inference.experiment import Experiment, Replication
from mle_core.numerics.arrays import Array

MOST_SAMPLES = 10_000
MOST_SEARCHED = 500  # where every sample needs a search of its own
LARGEST_SIZE = 1_000_000
_SEARCHED_AT_ONCE = 25


@dataclass(frozen=True, eq=False)
class Simulation:
    """A fit for each sample and, if a parameter was named, each sample's test of its true value.

    An interval covers the truth exactly when its test accepts it. A statistic is NaN where the
    sample gives no such interval.
    """

    fits: Fits
    wald: Array
    likelihood_ratio: Array


class Moments(NamedTuple):
    """Of the estimates that exist, so conditional on one existing."""

    mean: float
    mean_error: float
    variance: float
    variance_error: float


class Share(NamedTuple):
    """How often something happened, and the Monte Carlo standard error of that."""

    value: float
    error: float


def simulate(
    experiment: Experiment | Replication,
    size: int,
    count: int,
    seed: int,
    cover: str | None = None,
    progress: tuple[float, float] = (0.0, 1.0),
) -> Simulation:
    """Draw and fit `count` samples of `size`, and test the parameter named `cover` in each.

    Under a wrong model the value tested is the one that the estimates settle on. `progress` is the
    stretch of a worker's progress bar that this run fills.
    """
    if not 1 <= size <= LARGEST_SIZE:
        raise DataError(f"A sample of {size} cannot be drawn: choose 1 to {LARGEST_SIZE:,} values.")
    if not 1 <= count <= MOST_SAMPLES:
        raise DataError(f"{count} samples cannot be drawn: choose 1 to {MOST_SAMPLES:,}.")
    step = count if most_samples(experiment, cover) == MOST_SAMPLES else _SEARCHED_AT_ONCE
    parts, done = [], 0
    for chunk in experiment.samples(size, count, seed):
        for rows in np.split(chunk, range(step, len(chunk), step)):
            parts.append(analyse(experiment, rows, cover))
            done += len(rows)
            workers.report_progress(float(np.interp(done, (0, count), progress)))
    return Simulation(
        Fits.joined([part.fits for part in parts]),
        np.concatenate([part.wald for part in parts]),
        np.concatenate([part.likelihood_ratio for part in parts]),
    )


def analyse(
    experiment: Experiment | Replication, rows: Array, cover: str | None = None
) -> Simulation:
    """Fit each row of values, and test the parameter named `cover` in each."""
    fits = experiment.fit(rows)
    wald, ratio = np.full((2, len(rows)), np.nan)
    for name, target in _at_target(experiment, cover).items():
        wald = ((fits.estimates(name) - target) / fits.standard_errors(name)) ** 2
        top = np.where(np.isfinite(fits.loglik), fits.loglik, np.nan)
        ratio = np.maximum(2 * (top - experiment.fit(rows, {name: target}).loglik), 0)
    return Simulation(fits, wald, ratio)


def most_samples(experiment: Experiment | Replication, cover: str | None = None) -> int:
    """How many samples can be fitted while someone waits."""
    return MOST_SAMPLES if _is_quick(experiment, _at_target(experiment, cover)) else MOST_SEARCHED


def _at_target(experiment: Experiment | Replication, name: str | None) -> dict[str, float]:
    target = experiment.limit(name).value if name else math.nan
    return {name: target} if name and math.isfinite(target) else {}


def _is_quick(experiment: Experiment | Replication, held: dict[str, float]) -> bool:
    if isinstance(experiment, Replication):
        return False
    model = experiment.model
    sample = experiment.record(next(experiment.samples(50, 1, seed=0))[0])
    return experiment.cut is not None or all(
        not model.free_indices(fixed)
        or climbs_together(model, sample, fixed)
        or model.theory.closed_form(sample, fixed) is not None
        or not model.is_smooth(fixed)
        for fixed in (experiment.fixed, {**experiment.fixed, **held})
    )


def moments(estimates: Array) -> Moments:
    values = estimates[~np.isnan(estimates)]
    if len(values) < 2:
        return Moments(float(values[0]) if len(values) else math.nan, math.nan, math.nan, math.nan)
    squares = (values - values.mean()) ** 2
    variance, root = float(values.var(ddof=1)), math.sqrt(len(values))
    error = float(squares.std(ddof=1)) / root
    return Moments(float(values.mean()), math.sqrt(variance) / root, variance, error)


def share(happened: NDArray[np.bool_]) -> Share:
    value = float(happened.mean())
    return Share(value, share_error(value, len(happened)))


def share_error(chance: float, count: int) -> float:
    return math.sqrt(chance * (1 - chance) / count)


def coverage(statistics: Array, level: float) -> Share:
    """The share of all samples whose interval covers the truth. Having none counts as a miss."""
    return share(statistics <= cut_off(level))
