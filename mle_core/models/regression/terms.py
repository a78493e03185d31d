"""One row's term in ℓ as a function of its predictor η, derived from the family's own formulas."""

from collections.abc import Sequence
from functools import cache, cached_property, partial
from typing import Literal

import numpy as np
import sympy as sp
from sympy.utilities.lambdify import implemented_function

from mle_core.models.censoring import jet_by_differences, log_difference
from mle_core.models.compiled import GeneratedCode, X, numpy_code, upper_triangle
from mle_core.models.families.counts import TRIALS
from mle_core.models.family import Family
from mle_core.models.regression.links import ETA, LINKS, LinkFunction
from mle_core.models.special import expit, log1p, log_expit, xlog1py, xlogy
from mle_core.models.tails import log1mexp, log_one_event
from mle_core.numerics.arrays import Array, Numbers, stack

Censoring = Literal["exact", "left", "right", "between"]


def _in_predictor(formula: sp.Expr, name: str, link: LinkFunction) -> sp.Expr:
    """`formula` with the link put in, in terms that keep their digits however large η is."""
    old = sp.Symbol(name, real=True)
    formula = formula.replace(
        lambda e: isinstance(e, xlogy | xlog1py) and link.name != "identity",
        lambda e: e.args[0] * (sp.log if isinstance(e, xlogy) else log1p)(e.args[1]),
    )
    if link.logs:
        log_chance, log_rest = link.logs
        known = {sp.log(old): log_chance, log1p(-old): log_rest, 1 - old: sp.exp(log_rest)}
        return formula.xreplace(known | {old: link.inverse})
    formula = formula.xreplace({old: link.inverse})
    if link.name != "log":
        return formula

    def log(z: sp.Expr) -> sp.Expr:
        return sp.expand_log(sp.log(z), force=True)

    formula = formula.replace(log1p, lambda z: -log_expit(-log(z)))
    formula = formula.replace(log1mexp, lambda z: log_one_event(log(z)))
    return formula.replace(sp.log, log)


# Over a few rows, NumPy takes twice as long with a Python number as with one of its own.
_ONE, _NUMPY_ONE, _NUMPY_ZERO = sp.Symbol("one"), np.ones(()), np.zeros(())
_below_zero = implemented_function("below_zero", lambda z: np.minimum(z, _NUMPY_ZERO))


def _quick(formula: sp.Expr) -> sp.Expr:
    """NumPy's exp and log1p are many times quicker than SciPy's expit and log_expit."""
    formula = formula.replace(expit, lambda z: 1 / (1 + sp.exp(-z)))
    return formula.replace(log_expit, lambda z: _below_zero(z) - log1p(sp.exp(-abs(z))))


class _Formula:
    """Code in (x, trials, η, other), where `other` is the family's second parameter, if any."""

    def __init__(self, formula: sp.Expr, parameters: Sequence[sp.Symbol]) -> None:
        self._formula, self._parameters = formula, parameters

    def _code(self, outputs: list[sp.Expr]) -> GeneratedCode:
        ready = [
            each.replace(lambda e: e.is_Add and 1 in e.args, lambda e: e - 1 + _ONE)
            for each in outputs
        ]
        return partial(numpy_code([_ONE, X, TRIALS, *self._parameters], ready), _NUMPY_ONE)

    @cached_property
    def value(self) -> GeneratedCode:
        return self._code([_quick(self._formula)])

    @cached_property
    def slopes(self) -> GeneratedCode:
        """The first derivative in η, and minus the second."""
        first = self._formula.diff(ETA)
        second = -first.diff(ETA)
        second = min(second, sp.expand_mul(second), key=sp.count_ops)
        # One exponential serves both chances. It overflows to NaN where η is above 709.
        rest = 1 / (1 + sp.exp(ETA))
        chances = {expit(ETA): sp.exp(ETA) * rest, expit(-ETA): rest}
        slopes = (_quick(each.xreplace(chances)) for each in (first, second))
        return self._code([min(each, sp.factor_terms(each), key=sp.count_ops) for each in slopes])

    @cached_property
    def jet(self) -> GeneratedCode:
        score = [self._formula.diff(each) for each in self._parameters]
        pairs = upper_triangle(len(score))
        hessian = [score[i].diff(self._parameters[j]) for i, j in pairs]
        return self._code([_quick(each) for each in (self._formula, *score, *hessian)])


class Terms:
    """`at` is η for each row, then the family's other parameter if it has one.

    The part of an exact row's term that holds no parameter is left to `constant`, if there is one.
    """

    def __init__(self, kind: type[Family], link: LinkFunction) -> None:
        self._kind, self._link, self._name = kind, link, str(kind.regressed)
        others = [each.name for each in kind.parameters if each.name != self._name]
        self._parameters = [ETA, *(sp.Symbol(name, real=True) for name in others)]
        density = _in_predictor(kind.formula, self._name, link)
        constant, moving = density.as_independent(*self._parameters, as_Add=True)
        self.constant = _Formula(constant, []).value if constant else None
        self.density = _Formula(moving, self._parameters)
        self.inverse = _Formula(link.inverse, [ETA])

    @cached_property
    def _tails(self) -> list[_Formula]:
        formulas = self._kind.log_cdf_formula, self._kind.log_survival_formula
        return [
            _Formula(_in_predictor(each, self._name, self._link), self._parameters)
            for each in formulas
        ]

    def value(
        self, kind: Censoring, lower: Array, upper: Array, trials: Numbers, at: Sequence[Numbers]
    ) -> Array:
        if kind == "exact":
            return self.density.value(lower, trials, *at)[0]
        below, above = (each.value for each in self._tails)
        if kind != "between":
            return (below(upper, trials, *at) if kind == "left" else above(lower, trials, *at))[0]
        up_to, beyond = below(upper, trials, *at)[0], above(lower, trials, *at)[0]
        left = up_to < beyond  # subtract in the smaller tail, where the digits are
        inner = np.where(left, below(lower, trials, *at)[0], above(upper, trials, *at)[0])
        outer = np.where(left, up_to, beyond)
        return outer + np.log(-np.expm1(inner - outer))

    def jet(
        self, kind: Censoring, lower: Array, upper: Array, trials: Numbers, at: Sequence[Numbers]
    ) -> Sequence[Array]:
        """The value, the first derivatives and the upper triangle of the second."""
        if kind == "exact":
            return self.density.jet(lower, trials, *at)
        if self._kind.discrete or self._kind.difference_steps is not Family.difference_steps:
            return list(np.moveaxis(self._by_differences(kind, lower, upper, trials, at), -1, 0))
        below, above = (each.jet for each in self._tails)
        if kind != "between":
            return below(upper, trials, *at) if kind == "left" else above(lower, trials, *at)
        up_to, beyond, before, after = (
            stack(tail(end, trials, *at))
            for tail, end in ((below, upper), (above, lower), (below, lower), (above, upper))
        )
        left = up_to[..., :1] < beyond[..., :1]
        jet = log_difference(np.where(left, up_to, beyond), np.where(left, before, after), len(at))
        return list(np.moveaxis(jet, -1, 0))

    def _by_differences(
        self, kind: Censoring, lower: Array, upper: Array, trials: Numbers, at: Sequence[Numbers]
    ) -> Array:
        """An incomplete gamma or beta function bends within about 1/√(count or shape) of η."""
        counts = np.minimum(np.maximum(lower, 0), upper) if kind != "left" else upper
        sharpness = np.sqrt(1 + (counts if self._kind.discrete else at[1]))
        scales = [1 / sharpness, *(other / sharpness for other in at[1:])]
        data = [np.expand_dims(each, (-2, -1)) for each in (lower, upper, trials)]
        return jet_by_differences(
            lambda moved: self.value(kind, data[0], data[1], data[2], list(moved)), at, scales
        )


@cache
def terms_of(kind: type[Family], link: str) -> Terms:
    return Terms(kind, LINKS[link])
