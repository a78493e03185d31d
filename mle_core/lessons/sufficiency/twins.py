"""A typed sample, and a second one that is rearranged while a statistic T stays the same."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np

from mle_core.errors import DataError
from mle_core.figures.live import Value
from mle_core.formatting import plain
from mle_core.lessons.common import one_parameter
from mle_core.lessons.common.one_parameter import OneParameter
from mle_core.lessons.common.roots import check_values
from mle_core.numerics.arrays import Array
from mle_core.reading import Typed, read_numbers

MOST_VALUES = 10
WIDEST_CAUCHY = 60.0

MODELS = {
    "normal": one_parameter.NORMAL_MEAN,
    "poisson": one_parameter.POISSON,
    "exponential": one_parameter.EXPONENTIAL_MEAN,
    "cauchy": one_parameter.CAUCHY_LOCATION,
}
TITLES = {key: model.title for key, model in MODELS.items()} | {
    "window": "Uniform on [θ − ½, θ + ½]"
}
EXAMPLES = {
    "normal": "1.2, 1.9, 2.4, 4.5",
    "poisson": "3, 4, 2, 3",
    "exponential": "1.2, 1.9, 2.4, 4.5",
    "cauchy": "-2, -1.5, -1, 8.5",
    "window": "0.2, 0.5, 0.9",
}


def _two_or_more(values: Array) -> Array:
    if len(values) < 2:
        raise DataError("Type at least two values, so that there is something to rearrange.")
    return values


@dataclass(frozen=True, eq=False)
class SameSum:
    """A sample whose statistic is its sum."""

    model: OneParameter
    values: Array

    @classmethod
    def read(cls, key: str, text: str | Typed) -> "SameSum":
        values = _two_or_more(MODELS[key].read(text, MOST_VALUES))
        if key == "cauchy" and np.ptp(values) > WIDEST_CAUCHY:
            raise DataError(
                f"The values span {plain(np.ptp(values))}, and peaks of width 1 would be too thin "
                f"to see. Keep them within {plain(WIDEST_CAUCHY)} of one another."
            )
        return cls(MODELS[key], values)

    @property
    def whole(self) -> bool:
        return self.model is one_parameter.POISSON

    @property
    def sufficient(self) -> bool:
        return self.model is not one_parameter.CAUCHY_LOCATION

    @cached_property
    def twin(self) -> Array:
        """Other values with the same sum."""
        mean, ramp = self.values.mean(), np.linspace(-1, 1, len(self.values))
        if self.whole:
            return np.diff(np.rint(np.cumsum(mean * (1 - 0.8 * ramp))), prepend=0)
        if self.model.positive:
            return mean * (1 - 0.7 * ramp)
        return mean - ramp * (np.ptp(self.values) / 2 + 0.6 if self.sufficient else 1.5)

    @cached_property
    def limits(self) -> tuple[float, float]:
        """How far a value may be dragged."""
        both = np.r_[self.values, self.twin]
        if self.whole:
            return 0.0, float(np.ceil(1.5 * both.max()) + 1)
        if self.model.positive:
            return float(min(both.min(), both.mean() / 100)), float(1.5 * both.max())
        return float(both.min() - 1.5), float(both.max() + 1.5)

    def same_sum(self, total: Value) -> Value:
        """Whether `total` is this sample's sum, but for the rounding in adding values up."""
        rounding = 4 * len(self.values) * np.spacing(len(self.values) * np.abs(self.limits).max())
        return abs(total - self.values.sum()) <= rounding

    def relative_loglik(self, values: Sequence[Value], theta: Value, peak: Value) -> Value:
        """ℓ(θ) − ℓ(peak). Where the sum is sufficient it comes from the mean, which is `peak`.

        The terms without θ cancel on paper, and for large values they would swamp the rest.
        """
        formula = self.model.formula
        if self.sufficient:
            return len(values) * (formula(peak, theta) - formula(peak, peak))
        return sum(formula(x, theta) - formula(x, peak) for x in values)

    def traded(self, others: Sequence[Value], to: Value) -> tuple[Value, Value]:
        """One value moved towards `to`, and the partner that restores the sum beside `others`."""
        pool, (low, high) = self.values.sum() - sum(others), self.limits
        moved = np.clip(to, np.maximum(low, pool - high), np.minimum(high, pool - low))
        return moved, pool - (np.rint(moved) if self.whole else moved)


@dataclass(frozen=True, eq=False)
class SameRange:
    """A sample from the uniform distribution on [θ − ½, θ + ½], whose statistic is (min, max)."""

    values: Array

    @classmethod
    def read(cls, text: str | Typed) -> "SameRange":
        check_values(values := _two_or_more(read_numbers(text)), MOST_VALUES)
        if np.ptp(values) > 1 + 2 * np.spacing(np.abs(values).max()):
            raise DataError(
                f"No window of length 1 holds both {plain(values.min(), 15)} and "
                f"{plain(values.max(), 15)}. Keep the values within 1 of one another."
            )
        return cls(values)


def window_maximisers(values: Sequence[Value] | Array) -> tuple[Value, Value]:
    """The ends of the interval of θ on which L = 1."""
    return reduce(np.maximum, values) - 0.5, reduce(np.minimum, values) + 0.5


def wayward_estimate(values: Sequence[Value] | Array, first: Value) -> Value:
    """An MLE that is no function of (min, max): the first value picks its place in the interval."""
    low, high = window_maximisers(values)
    return low + (high - low) * np.cos(first) ** 2
