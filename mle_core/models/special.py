"""SymPy functions that keep their digits where the textbook formula would lose them.

Each has NumPy code (`_imp_`, which `lambdify` picks up) and its derivative. Those that appear in a
log-density also give their `textbook` form, which is what a page shows.
"""

from collections.abc import Container

import numpy as np
import sympy as sp
from scipy import special

from mle_core.numerics.arrays import Array, Numbers
from mle_core.numerics.stirling import SERIES_FROM, log1p_shortfall, stirling_gap, stirling_slopes

_PLAIN_BETA_BELOW = 1000


def in_textbook_form(formula: sp.Expr, kept: Container[str] = ()) -> sp.Expr:
    """In ordinary SymPy functions, save those whose names are `kept`."""

    def is_ours(part: sp.Basic) -> bool:
        return hasattr(part, "textbook") and type(part).__name__ not in kept

    while any(map(is_ours, formula.atoms(sp.Function))):
        formula = formula.replace(is_ours, lambda part: part.textbook())
    return formula


class log1p(sp.Function):
    _imp_ = staticmethod(np.log1p)

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return 1 / (1 + self.args[0])

    def textbook(self) -> sp.Expr:
        return sp.log(1 + self.args[0])


class xlogy(sp.Function):
    """x ln y, which is 0 at x = 0 whatever y is."""

    _imp_ = staticmethod(special.xlogy)

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        x, y = self.args
        return sp.log(y) if argindex == 1 else x / y

    def textbook(self) -> sp.Expr:
        return self.args[0] * sp.log(self.args[1])


class xlog1py(sp.Function):
    _imp_ = staticmethod(special.xlog1py)

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        x, y = self.args
        return log1p(y) if argindex == 1 else x / (1 + y)

    def textbook(self) -> sp.Expr:
        return self.args[0] * sp.log(1 + self.args[1])


def log_beta(a: Array, b: Array) -> Array:
    """SciPy's subtracts ln Γ's even when they are huge; with Stirling's terms out, none is."""
    value, total = special.betaln(a, b), np.add(a, b) if type(a) is float else a + b
    huge = total > _PLAIN_BETA_BELOW
    if huge is not np.True_ and not (isinstance(huge, np.ndarray) and huge.any()):
        return value  # a live value, too, whose graph must stay small
    value = np.array(value)
    a, b = (np.broadcast_to(each, value.shape)[huge] for each in (a, b))
    gaps = stirling_gap(a + b) - stirling_gap(a) - stirling_gap(b)
    value[huge] = gaps - a * np.log1p(b / a) - b * np.log1p(a / b)
    return value[()]


class betaln(sp.Function):
    _imp_ = staticmethod(log_beta)

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return -digamma_gap(self.args[argindex - 1], self.args[2 - argindex])

    def textbook(self) -> sp.Expr:
        a, b = self.args
        return sp.loggamma(a) + sp.loggamma(b) - sp.loggamma(a + b)


class gamma_gap(sp.Function):
    """k ln k − k − ln Γ(k)."""

    _imp_ = staticmethod(stirling_gap)

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return gamma_gap_slope(self.args[0])


class gamma_gap_slope(sp.Function):
    _imp_ = staticmethod(lambda k: stirling_slopes(k)[0])

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return gamma_gap_second(self.args[0])


class gamma_gap_second(sp.Function):
    _imp_ = staticmethod(lambda k: -stirling_slopes(k)[1] / k)


class shortfall(sp.Function):
    """u − ln(1 + u). The second argument is 1 + u, given for its digits, so it has no slope."""

    _imp_ = staticmethod(log1p_shortfall)

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return self.args[0] / self.args[1] if argindex == 1 else sp.S.Zero


class digamma_gap(sp.Function):
    """ψ(a + b) − ψ(a), which a plain difference loses when a is large."""

    @staticmethod
    def _imp_(a: Numbers, b: Numbers) -> Array:
        difference = special.psi(a + b) - special.psi(a)
        if isinstance(a, float) and a < SERIES_FROM:
            return difference
        u, v = 1 / a, 1 / (a + b)
        series = np.log1p(b * u) + b * u * v * (1 / 2 + (u + v) / 12)
        series = series - (u**4 - v**4) / 120 + (u**6 - v**6) / 252
        return np.where(a < SERIES_FROM, difference, series)

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        a, b = self.args
        return trigamma_gap(a, b) if argindex == 1 else sp.polygamma(1, a + b)


def hurwitz(order: float, z: Numbers) -> Array:
    """SciPy's ζ(order, z) takes −z steps that nothing can stop, so far below zero this is NaN."""
    safe = z if isinstance(z, float) and z > 0 else np.where(z > -1e3, z, np.nan)
    return special.zeta(order, safe)


class trigamma_gap(sp.Function):
    """ψ′(a + b) − ψ′(a)."""

    @staticmethod
    def _imp_(a: Numbers, b: Numbers) -> Array:
        difference = hurwitz(2, a + b) - hurwitz(2, a)
        if isinstance(a, float) and a < SERIES_FROM:
            return difference
        u, v = 1 / a, 1 / (a + b)
        series = -b * u * v * (1 + (u + v) / 2 + (u * u + u * v + v * v) / 6)
        series = series + (u**5 - v**5) / 30 - (u**7 - v**7) / 42
        return np.where(a < SERIES_FROM, difference, series)


class expit(sp.Function):
    _imp_ = staticmethod(special.expit)

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return self * expit(-self.args[0])


class log_expit(sp.Function):
    _imp_ = staticmethod(special.log_expit)

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return expit(-self.args[0])


class log_logistic_density(sp.Function):
    @staticmethod
    def _imp_(z: Array) -> Array:
        fall = -np.abs(z)
        return fall - 2 * np.log1p(np.exp(fall))

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return -half_tanh(self.args[0])

    def textbook(self) -> sp.Expr:
        return -self.args[0] - 2 * sp.log(1 + sp.exp(-self.args[0]))


class half_tanh(sp.Function):
    """tanh(z/2). SymPy's own derivative, 1 − tanh², is all rounding error in the tails."""

    @staticmethod
    def _imp_(z: Array) -> Array:
        return np.tanh(z / 2)

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return 2 * sp.exp(log_logistic_density(self.args[0]))


class log_add_exp(sp.Function):
    _imp_ = staticmethod(np.logaddexp)

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        share = expit(self.args[0] - self.args[1])
        return share if argindex == 1 else 1 - share

    def textbook(self) -> sp.Expr:
        return sp.log(sp.exp(self.args[0]) + sp.exp(self.args[1]))
