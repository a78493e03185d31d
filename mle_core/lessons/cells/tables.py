"""Two classic tables of counts, each with its estimate in closed form, and EM for the second."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import xlogy

from mle_core.figures.live import Value
from mle_core.fitting import FitResult, fit
from mle_core.models.direct.cells import CellLikelihood, CellModel, from_cells

EM_STEPS = 6


def _share_of_genes(counts: Sequence[Value]) -> Value:
    none, one, two = counts
    return (one + 2 * two) / (2 * (none + one + two))


def _root_of_quadratic(counts: Sequence[Value]) -> Value:
    first, second, third, last = counts
    total, lean = first + second + third + last, first - 2 * (second + third) - last
    return (lean + np.sqrt(lean**2 + 8 * total * last)) / (2 * total)


class Table(NamedTuple):
    title: str
    chances: dict[str, str]
    counts: tuple[int, ...]
    estimate: Callable[[Sequence[Value]], Value]
    credit: str


TABLES = {
    "blood": Table(
        "Blood types",
        {"M": "(1 - t)^2", "MN": "2t(1 - t)", "N": "t^2"},
        (342, 500, 187),
        _share_of_genes,
        "Blood types in Hong Kong, 1937, from Rice, Mathematical Statistics and Data Analysis",
    ),
    "linkage": Table(
        "Linkage",
        {"AB": "1/2 + t/4", "Ab": "(1 - t)/4", "aB": "(1 - t)/4", "ab": "t/4"},
        (125, 18, 20, 34),
        _root_of_quadratic,
        "Rao's linkage counts, as in Dempster, Laird and Rubin (1977)",
    ),
}


@cache
def model_of(key: str) -> CellModel:
    return from_cells(TABLES[key].chances, "0 <= t <= 1")


@dataclass(frozen=True)
class Counted:
    """One of the `TABLES`, with its own counts or a visitor's."""

    key: str
    counts: tuple[float, ...]

    @cached_property
    def result(self) -> FitResult:
        return fit(model_of(self.key), self.counts)

    @property
    def likelihood(self) -> CellLikelihood:
        assert isinstance(self.result.likelihood, CellLikelihood)
        return self.result.likelihood

    @property
    def estimate(self) -> float:
        return self.result.anchor[0]


@dataclass(frozen=True)
class LinkageEM:
    """The first cell's chance is ½ + t/4. How many of its count came from the t/4 is missing."""

    counted: Counted

    def hidden(self, t: Value) -> Value:
        return self.counted.counts[0] * t / (2 + t)

    def _powers(self, t: Value) -> tuple[Value, float]:
        """Of t and of 1 − t, in the likelihood of the counts as completed at t."""
        _, second, third, last = self.counted.counts
        return self.hidden(t) + last, second + third

    def step(self, t: Value) -> Value:
        up, down = self._powers(t)
        return up / (up + down)

    def path(self, start: Value) -> list[Value]:
        path = [start]
        for _ in range(EM_STEPS):
            path.append(self.step(path[-1]))
        return path

    def bound(self, t: Value, touching: Value) -> Value:
        """The completed ℓ at t, raised or lowered to meet ℓ at `touching`."""
        up, down = self._powers(touching)
        rise = xlogy(up, t / touching) + xlogy(down, (1 - t) / np.maximum(1 - touching, 1e-300))
        return self.counted.likelihood.formula([touching]) + rise

    @property
    def informations(self) -> tuple[float, float] | None:
        """Observed, and as if the split had been seen; None if the maximum is on an edge."""
        result, t = self.counted.result, self.counted.estimate
        if result.covariance is None:
            return None
        up, down = np.array(self._powers(t))
        return 1 / result.covariance.item(), float(up / t**2 + down / (1 - t) ** 2)
