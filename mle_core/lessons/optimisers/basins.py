"""The map from an optimiser's start to where it ends."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mle_core import workers
from mle_core.numerics.arrays import Array
from mle_core.search.endings import Ending
from mle_core.search.likelihood import Likelihood
from mle_core.search.optimisers import Optimiser, run_from

_ROOTS = (Ending.HIGHEST, Ending.LOWER_PEAK, Ending.SADDLE, Ending.MINIMUM)
_SAME_PLACE = 0.03  # of the spread of the starts
_BATCH = 250


@dataclass(frozen=True, eq=False)
class Destination:
    """An ending and, for a peak, a saddle or a minimum, the point and ℓ there."""

    ending: Ending
    point: Array | None = None
    loglik: float = -np.inf


@dataclass(frozen=True, eq=False)
class Basins:
    """The destinations, highest first, and for each optimiser the one that each start leads to."""

    destinations: list[Destination]
    leads_to: dict[Optimiser, NDArray[np.intp]]


def map_basins(likelihood: Likelihood, optimisers: list[Optimiser], starts: Array) -> Basins:
    """Run each optimiser from every row of `starts`."""
    ends: list[Array] = []
    endings: list[Ending] = []
    for optimiser in optimisers:
        for first in range(0, len(starts), _BATCH):
            runs, judged = run_from(likelihood, optimiser, starts[first : first + _BATCH])
            ends += [run.points[-1] for run in runs]
            endings += judged
            workers.report_progress(len(ends) / (len(starts) * len(optimisers)))
    points, kinds = np.array(ends), np.array(endings)
    logliks, spread = likelihood.loglik_at(points), np.ptp(starts, axis=0)
    near = np.where(spread > 0, _SAME_PLACE * spread, np.inf)
    destinations: list[Destination] = []
    labels = np.full(len(points), -1)
    for row in np.lexsort((-logliks, ~np.isin(kinds, _ROOTS))):
        if labels[row] >= 0:
            continue
        alike = (kinds == endings[row]) & (labels < 0)
        if endings[row] in _ROOTS:
            alike &= (np.abs(points - points[row]) <= near).all(axis=1)
            destinations.append(Destination(endings[row], points[row], float(logliks[row])))
        else:
            destinations.append(Destination(endings[row]))
        labels[alike] = len(destinations) - 1
    return Basins(destinations, dict(zip(optimisers, labels.reshape(-1, len(starts)), strict=True)))
