"""The normal and the lognormal: ℓ, its Hessian at any point, and its drop from the maximum.

Everything here depends on the data through three numbers, and accepts arrays or live values.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mle_core.draws import Draws
from mle_core.errors import DataError
from mle_core.figures.live import Value
from mle_core.fitting import FitResult, fit
from mle_core.formatting import plain
from mle_core.lessons.common.psi import psi
from mle_core.lessons.common.textbook import BUS_MINUTES, CREDIT
from mle_core.models import FAMILIES, Parameter
from mle_core.numerics.arrays import Array
from mle_core.reading import Typed
from mle_core.reading.short_list import read_short_list

MOST_VALUES = 1000
#: The Hessian's determinant holds the sixth power of the spread, which has to stay a float.
LARGEST, LEAST_SPREAD = 1e30, 1e-30

_NORMAL = FAMILIES["normal"]


@dataclass(frozen=True)
class Variant:
    """One of the lesson's three models, with its example and the truth that it simulates from."""

    title: str
    family: str
    fixed: dict[str, float]
    truth: tuple[float, float]
    example: str
    credit: str = ""

    @property
    def logged(self) -> bool:
        return self.family == "lognormal"

    def simulated(self, seed: int, size: int) -> str:
        values = FAMILIES[self.family].draw(self.truth, size, Draws(seed))
        return ", ".join(f"{each:.4g}" for each in values)


VARIANTS = {
    "normal": Variant(
        "Normal",
        "normal",
        {},
        (20, 25),
        ", ".join(map(str, BUS_MINUTES)),
        f"The example is the bus's arrivals, in minutes past five: {CREDIT}.",
    ),
    "lognormal": Variant(
        "Lognormal",
        "lognormal",
        {},
        (2.5, 0.5),
        "3, 5, 7, 8, 11, 12, 16, 21, 30, 52",
    ),
    "lognormal0": Variant(
        "Lognormal, μ = 0",
        "lognormal",
        {"mu": 0.0},
        (0, 0.5),
        ", ".join(f"{math.exp(y):.7g}" for y in range(-2, 3)),
    ),
}


@dataclass(frozen=True)
class Spread:
    """A way to write the normal's spread: a coordinate t, with σ² = v(t)."""

    parameter: Parameter
    of_variance: Callable[[Value], Value]
    variance: Callable[[Value], Value]
    rate: Callable[[Value], Value]
    """v′/v, as a function of v."""
    relative_curvature: float
    """v v″/v′², which is a constant for each of these."""


SPREADS = {
    "sigma2": Spread(_NORMAL.parameters[1], np.positive, np.positive, lambda v: 1 / v, 0),
    "sigma": Spread(
        Parameter("sigma", "σ", r"\sigma", 0), np.sqrt, np.square, lambda v: 2 / np.sqrt(v), 0.5
    ),
    "log_sigma": Spread(
        Parameter("log_sigma", "ln σ", r"\ln\sigma"),
        lambda v: np.log(v) / 2,
        lambda t: np.exp(2 * t),
        lambda v: 2.0,
        1,
    ),
}


@dataclass(frozen=True)
class Hessian:
    """The symmetric matrix [[across, mixed], [mixed, up]], for a negative `across`."""

    across: Value
    mixed: Value
    up: Value

    @property
    def matrix(self) -> Array:
        return np.array([[self.across, self.mixed], [self.mixed, self.up]])

    @property
    def eigenvalues(self) -> tuple[Value, Value]:
        """Ascending. The smaller in size comes from the determinant, so it keeps its digits."""
        trace, gap = self.across + self.up, np.hypot(self.across - self.up, 2 * self.mixed)
        large = (trace + np.where(trace > 0, gap, -gap)) / 2
        small = (self.across * self.up - self.mixed**2) / large
        return np.minimum(large, small), np.maximum(large, small)

    @property
    def eigenvectors(self) -> tuple[tuple[Value, Value], tuple[Value, Value]]:
        """In the eigenvalues' order; not of unit length."""
        half = (self.across - self.up) / 2
        long = np.hypot(half, self.mixed) + np.abs(half)
        long = np.where(long > 0, long, 1.0)
        x, y = np.where(half > 0, long, self.mixed), np.where(half > 0, self.mixed, long)
        return (y, -x), (x, y)


@dataclass(frozen=True)
class NormalFit:
    """A fit in which y, the data or their logarithms, is normal."""

    variant: Variant
    result: FitResult
    y: Array

    @classmethod
    def read(cls, variant: Variant, text: str | Typed) -> "NormalFit":
        x = read_short_list(text, MOST_VALUES)
        result = fit(variant.family, x, fixed=variant.fixed)
        y = np.log(x) if variant.logged else x
        size = float(np.abs(x).max())
        if size > LARGEST or 0 < size < LEAST_SPREAD:
            raise DataError(
                f"Values of size {plain(size)} are beyond this lesson. Change their units, so "
                f"that the largest is between {plain(LEAST_SPREAD)} and {plain(LARGEST)} in size."
            )
        return cls(variant, result, y)

    @property
    def n(self) -> int:
        return len(self.y)

    @cached_property
    def mean(self) -> float:
        """The estimate of μ, or its known value."""
        return self.result.anchor[0]

    @cached_property
    def variance(self) -> float:
        """s², the mean squared distance of y from `mean`."""
        return self.result.anchor[1]

    @property
    def squares(self) -> float:
        return self.n * self.variance

    @cached_property
    def jacobian(self) -> float:
        """What going from y's density to x's adds to ℓ."""
        return -float(self.y.sum()) if self.variant.logged else 0.0

    def loglik(self, mu: Value, variance: Value) -> Array:
        each = _NORMAL.log_density(self.mean, (mu, variance)) - self.variance / (2 * variance)
        return self.n * each + self.jacobian

    def costs(self, mu: Value, variance: Value) -> tuple[Value, Value]:
        """ℓmax − ℓ in two parts, neither negative: for the wrong spread and the wrong centre."""
        centre = self.n * (self.mean - mu) ** 2 / (2 * variance)
        return self.n / 2 * psi(self.variance / variance), centre

    def hessian(self, mu: Value, variance: Value, spread: Spread) -> Hessian:
        """Of ℓ in μ and the `spread` coordinate, by the chain rule."""
        miss, rate, relative_curvature = (
            self.mean - mu,
            spread.rate(variance),
            spread.relative_curvature,
        )
        ratio = (self.variance + miss**2) / variance
        return Hessian(
            -self.n / variance,
            -self.n * miss * rate / variance,
            self.n * rate**2 / 2 * (1 - relative_curvature - (2 - relative_curvature) * ratio),
        )

    def peak_hessian(self, spread: Spread) -> Array:
        """At the maximum, in the free parameters."""
        first = len(self.variant.fixed)
        return self.hessian(self.mean, self.variance, spread).matrix[first:, first:]

    def edge_variance(self, spread: Spread) -> float:
        """The σ² beyond which ℓ curves up along the spread, at the best μ. It may be infinite."""
        relative_curvature = spread.relative_curvature
        return (
            self.variance * (2 - relative_curvature) / (1 - relative_curvature)
            if relative_curvature < 1
            else math.inf
        )

    def edge_distance(self, variance: Array, spread: Spread) -> Array:
        """The |μ − mean| beyond which H is indefinite, for each variance short of the edge's.

        det H has the sign of (2 − b) s² − (1 − b) σ² − b (μ − mean)², where b = v v″/v′².
        """
        relative_curvature = spread.relative_curvature
        room = (2 - relative_curvature) * self.variance - (1 - relative_curvature) * variance
        return (
            np.sqrt(np.maximum(room, 0) / relative_curvature)
            if relative_curvature
            else np.full_like(variance, np.inf)
        )

    def measured_curvature(self) -> float:
        """∂²ℓ/∂(σ²)² at the maximum, from three values of ℓ and no calculus."""
        step = 1e-3 * self.variance
        logliks = self.loglik(self.mean, self.variance + step * np.array([-1, 0, 1]))
        return float(logliks @ [1, -2, 1] / step**2)

    def shortfall(self, variance: float) -> float:
        """How far below its maximum ℓ is at another estimate of σ²."""
        return float(self.costs(self.mean, variance)[0])
