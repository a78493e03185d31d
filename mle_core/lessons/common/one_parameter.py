"""Textbook models with one unknown, whose derivatives can follow the probe."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import sympy as sp

from mle_core.errors import DataError
from mle_core.figures.live import SameKind, Value
from mle_core.formatting import plain
from mle_core.lessons.common.roots import MOST_VALUES, check_values
from mle_core.models import FAMILIES
from mle_core.models.compiled import Compiled, X
from mle_core.models.special import in_textbook_form
from mle_core.numerics.arrays import Array
from mle_core.reading import Typed, read_numbers
from mle_core.sample import Sample
from mle_core.scripts.formulas import written
from mle_core.scripts.writing import Scripts, define

_T = sp.Symbol("t", real=True)


@dataclass(frozen=True, eq=False)
class OneParameter:
    """A family with all but one parameter fixed. `t` may be a number, a grid or a live value."""

    title: str
    symbol: str
    latex: str
    family: str
    information: Callable[[Value], Value]
    """The expected square of one observation's score."""
    fixed: Mapping[str, float] = field(default_factory=dict)
    positive: bool = False
    """Whether every value must be above 0."""
    reciprocal: bool = False
    """Whether the family's own parameter is 1/t."""

    def convert(self, t: SameKind) -> SameKind:
        """To the family's own parameter, and back again."""
        return 1 / t if self.reciprocal else t

    def theta(self, t: SameKind) -> list[float | SameKind]:
        return [self.fixed.get(name, self.convert(t)) for name in FAMILIES[self.family].names]

    def log_density(self, x: Value, t: Value) -> Array:
        return FAMILIES[self.family].log_density(x, self.theta(t))

    def loglik(self, t: SameKind, x: Array) -> SameKind:
        return np.sum(self.log_density(x, np.expand_dims(t, -1)), axis=-1)

    @cached_property
    def _in_t(self) -> sp.Expr:
        family = FAMILIES[self.family]
        values = dict(zip(family.names, map(sp.nsimplify, self.theta(_T)), strict=True))
        given = {each: values[each.name] for each in family.formula.free_symbols - {X}}
        return family.formula.subs(given)

    @cached_property
    def _code(self) -> Compiled:
        return Compiled(self._in_t, [_T.name])

    def as_function(self, name: str, order: int = 0) -> Scripts:
        """For a script: ℓ or a derivative of it, in the data `x` and the parameter `t`."""
        term = in_textbook_form(self._in_t)
        term = term.diff(_T, order)
        total = Scripts("np.sum(<term>)", "sum(<term>)")
        if not term.has(X):
            total = Scripts("len(x) * (<term>)", "length(x) * (<term>)")
        return define(name, "x, t", gives=total.filled(term=written(term)))

    def formula(self, x: Value, t: Value) -> Value:
        """The log-density's formula, at any x: the mean of some counts need not be a count."""
        return self._code.value(x, t)[0]

    @np.errstate(all="ignore")
    def _derivative(self, order: int, t: SameKind, x: Array) -> SameKind:
        column = np.expand_dims(t, -1)
        terms = self._code.jet(x, column)[order] + 0 * (x - column)
        if FAMILIES[self.family].constant_support is None:
            terms = np.where(self.log_density(x, column) > -np.inf, terms, np.nan)
        return np.sum(terms, axis=-1)

    def score(self, t: SameKind, x: Array) -> SameKind:
        return self._derivative(1, t, x)

    def second_derivative(self, t: SameKind, x: Array) -> SameKind:
        return self._derivative(2, t, x)

    def read(self, text: str | Typed, most: int = MOST_VALUES) -> Array:
        values = read_numbers(text)
        check_values(values, most)
        if self.positive and values.min() <= 0:
            raise DataError(
                f"This model needs values above 0, but the data include {plain(values.min(), 15)}."
            )
        FAMILIES[self.family].check(Sample(values))
        return values


BERNOULLI = OneParameter("Bernoulli chance", "p", "p", "bernoulli", lambda t: 1 / (t * (1 - t)))
POISSON = OneParameter("Poisson mean", "λ", r"\lambda", "poisson", lambda t: 1 / t)
NORMAL_MEAN = OneParameter(
    "Normal mean, σ = 1", "μ", r"\mu", "normal", lambda t: 0 * t + 1, {"sigma2": 1.0}
)
NORMAL_VARIANCE = OneParameter(
    "Normal variance", "σ²", r"\sigma^2", "normal", lambda t: 1 / (2 * t**2), {"mu": 0.0}
)
EXPONENTIAL_MEAN = OneParameter(
    "Exponential mean", "β", r"\beta", "exponential", lambda t: 1 / t**2, positive=True
)
EXPONENTIAL_RATE = replace(
    EXPONENTIAL_MEAN,
    title="Exponential rate",
    symbol="λ",
    latex=r"\lambda",
    reciprocal=True,
)
CAUCHY_LOCATION = OneParameter(
    "Cauchy location, scale 1", "θ", r"\theta", "cauchy", lambda t: 0 * t + 0.5, {"scale": 1.0}
)
UNIFORM_END = OneParameter(
    "Uniform on [0, θ]",
    "θ",
    r"\theta",
    "uniform",
    lambda t: 1 / t**2,
    {"lower": 0.0},
    positive=True,
)
