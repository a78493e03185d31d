"""Textbook models with one unknown, whose score and curvature can follow the probe."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mle_core.errors import DataError
from mle_core.formatting import plain
from mle_core.lessons.common.roots import MOST_VALUES, check_values
from mle_core.models import FAMILIES
from mle_core.reading import read_numbers
from mle_core.sample import Array, Sample


@dataclass(frozen=True, eq=False)
class OneParameter:
    """A family with all but one parameter fixed. `t` may be a number, a grid or a live value."""

    title: str
    symbol: str
    latex: str
    family: str
    slope: Callable[[Any, Any], Any]
    """Of one observation's log-density, given (t, x); `bend` is its second derivative."""
    bend: Callable[[Any, Any], Any]
    information: Callable[[Any], Any]
    """The expected square of `slope`."""
    fixed: Mapping[str, float] = field(default_factory=dict)
    positive: bool = False
    """Whether every value must be above 0."""
    convert: Callable[[Any], Any] = lambda t: t
    """To the family's own parameter, and back again."""

    def theta(self, t: Any) -> list[Any]:
        return [self.fixed.get(name, self.convert(t)) for name in FAMILIES[self.family].names]

    def log_density(self, x: Any, t: Any) -> Any:
        return FAMILIES[self.family].log_density(x, self.theta(t))

    def loglik(self, t: Any, x: Array) -> Any:
        return np.sum(self.log_density(x, np.expand_dims(t, -1)), axis=-1)

    def score(self, t: Any, x: Array) -> Any:
        return np.sum(self.slope(np.expand_dims(t, -1), x), axis=-1)

    def curvature(self, t: Any, x: Array) -> Any:
        return np.sum(self.bend(np.expand_dims(t, -1), x), axis=-1)

    def read(self, text: str, most: int = MOST_VALUES) -> Array:
        values = read_numbers(text)
        check_values(values, most)
        if self.positive and values.min() <= 0:
            raise DataError(
                f"This model needs values above 0, but the data include {plain(values.min(), 15)}."
            )
        FAMILIES[self.family].check(Sample(values))
        return values


BERNOULLI = OneParameter(
    "Bernoulli chance", "p", "p", "bernoulli",
    lambda t, x: (x - t) / (t * (1 - t)),
    lambda t, x: -x / t**2 - (1 - x) / (1 - t) ** 2,
    lambda t: 1 / (t * (1 - t)),
)  # fmt: skip
POISSON = OneParameter(
    "Poisson mean", "λ", r"\lambda", "poisson",
    lambda t, x: x / t - 1,
    lambda t, x: -x / t**2,
    lambda t: 1 / t,
)  # fmt: skip
NORMAL_MEAN = OneParameter(
    "Normal mean, σ = 1", "μ", r"\mu", "normal",
    lambda t, x: x - t,
    lambda t, x: 0 * (x - t) - 1,
    lambda t: 0 * t + 1,
    fixed={"sigma2": 1.0},
)  # fmt: skip
NORMAL_VARIANCE = OneParameter(
    "Normal variance", "σ²", r"\sigma^2", "normal",
    lambda t, x: (x**2 - t) / (2 * t**2),
    lambda t, x: (t - 2 * x**2) / (2 * t**3),
    lambda t: 1 / (2 * t**2),
    fixed={"mu": 0.0},
)  # fmt: skip
EXPONENTIAL_MEAN = OneParameter(
    "Exponential mean", "β", r"\beta", "exponential",
    lambda t, x: (x - t) / t**2,
    lambda t, x: (t - 2 * x) / t**3,
    lambda t: 1 / t**2,
    positive=True,
)  # fmt: skip
EXPONENTIAL_RATE = OneParameter(
    "Exponential rate", "λ", r"\lambda", "exponential",
    lambda t, x: 1 / t - x,
    lambda t, x: 0 * x - 1 / t**2,
    lambda t: 1 / t**2,
    positive=True, convert=lambda t: 1 / t,
)  # fmt: skip
CAUCHY_LOCATION = OneParameter(
    "Cauchy location, scale 1", "θ", r"\theta", "cauchy",
    lambda t, x: 2 * (x - t) / (1 + (x - t) ** 2),
    lambda t, x: 2 * ((x - t) ** 2 - 1) / (1 + (x - t) ** 2) ** 2,
    lambda t: 0 * t + 0.5,
    fixed={"scale": 1.0},
)  # fmt: skip
UNIFORM_END = OneParameter(
    "Uniform on [0, θ]", "θ", r"\theta", "uniform",
    lambda t, x: np.where(x <= t, -1 / t, np.nan),
    lambda t, x: np.where(x <= t, 1 / t**2, np.nan),
    lambda t: 1 / t**2,
    fixed={"lower": 0.0}, positive=True,
)  # fmt: skip
