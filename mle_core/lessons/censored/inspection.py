"""Lifetimes inspected at one time M: what each level of knowledge says about their mean."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from scipy.special import lambertw

from mle_core.draws import Draws
from mle_core.errors import DataError
from mle_core.figures.live import Value
from mle_core.fitting import FitResult, fit
from mle_core.formatting import plain
from mle_core.models import get_model
from mle_core.numerics.arrays import Array
from mle_core.reading import Typed, read_lifetimes
from mle_core.sample import Sample, count_sample

Level = Literal["count", "up to M", "every time"]

EXAMPLE = "0.3, 0.8, 1.1, 1.5, 1.9, 2.6, 3.4, 4.7, 6.2, 9.5"
TRUE_MEAN = 3.0
#: The u = M/β at which a count keeps most information: the positive root of u = 2(1 − e⁻ᵘ).
BEST_RATIO = 2 + float(lambertw(-2 * np.exp(-2)).real)


def simulated_lifetimes(seed: int, size: int) -> str:
    times = get_model("exponential").draw((TRUE_MEAN,), size, Draws(seed))
    return ", ".join(f"{time:.3g}" for time in np.sort(times))


def count_efficiency(ratio: Value) -> Value:
    """The information in the count at M = ratio × β, as a share of that in every time."""
    return ratio * ratio / np.expm1(ratio)


def censored_efficiency(ratio: Value) -> Value:
    """The same for the times up to M. It is also the chance of ending by M."""
    return -np.expm1(-ratio)


@dataclass(frozen=True, eq=False)
class Count:
    """All that one inspection shows: `count` of `size` units had ended by the time `at`."""

    at: float
    size: int
    count: int

    @cached_property
    def fits(self) -> dict[Level, FitResult]:
        """At each level that is known, the last being the fullest."""
        return {"count": fit("exponential", self.sample("count"))}

    def sample(self, level: Level) -> Sample:
        assert level == "count"
        return count_sample(self.at, self.count, self.size)

    @cached_property
    def interval(self) -> tuple[float, float]:
        return self.fits["count"].interval("mean")

    def ridge_scales(self, shapes: Array) -> Array:
        """For each Weibull shape, the scale whose chance of ending by M is the share seen."""
        return self.at / (-np.log1p(-self.count / self.size)) ** (1 / shapes)


@dataclass(frozen=True, eq=False)
class Inspection(Count):
    """A count, with the lifetimes behind it."""

    times: Array
    unfinished: NDArray[np.bool_]
    """True where the time typed is only a lower bound."""

    @classmethod
    def read(cls, text: str | Typed, at: float) -> "Inspection":
        times, unfinished = read_lifetimes(text)
        if not times.all():
            raise DataError("A lifetime of 0 is not possible here. Give a small positive time.")
        if len(early := times[unfinished & (times < at)]):
            raise DataError(
                f"{plain(early[0], 15)}+ was last seen before M = {plain(at, 15)}, so nobody knows "
                "whether it ended by M. Lower M, or use the page that fits your own data."
            )
        return cls(at, len(times), int(((times <= at) & ~unfinished).sum()), times, unfinished)

    @cached_property
    def ended(self) -> NDArray[np.bool_]:
        return (self.times <= self.at) & ~self.unfinished

    @property
    def exposure(self) -> float:
        """The total time on test up to M."""
        return float(np.minimum(self.times, self.at).sum())

    def sample(self, level: Level) -> Sample:
        if level == "count":
            return super().sample(level)
        if level == "up to M":
            return Sample(np.minimum(self.times, self.at), censored=~self.ended)
        return Sample(self.times, censored=self.unfinished)

    @cached_property
    def fits(self) -> dict[Level, FitResult]:
        levels: tuple[Level, ...] = ("count", "up to M", "every time")
        return {level: fit("exponential", self.sample(level)) for level in levels}

    @property
    def mean_if_all_failed(self) -> float:
        """The slip of treating a time censored at M as a failure at M."""
        return self.exposure / self.size

    @property
    def mean_if_dropped(self) -> float:
        """The slip of leaving out the units that outlast M."""
        return float(self.times[self.ended].mean()) if self.count else np.nan
