"""Logarithms of tail probabilities as SymPy functions, accurate far into the tails."""

import math
from collections.abc import Callable

import numpy as np
import sympy as sp
from scipy import special

from mle_core.numerics.arrays import Array

_UNDERFLOW = 1e-280


class log_ndtr(sp.Function):
    """ln Φ(z)."""

    _imp_ = staticmethod(special.log_ndtr)

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return mills(self.args[0])


class mills(sp.Function):
    """φ(z) / Φ(z)."""

    @staticmethod
    def _imp_(z: Array) -> Array:
        return math.sqrt(2 / math.pi) / special.erfcx(-z / math.sqrt(2))

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return -self * (self + self.args[0])


class log1mexp(sp.Function):
    """ln(1 − exp(−z))."""

    @staticmethod
    def _imp_(z: Array) -> Array:
        return np.where(z < 1, np.log(-np.expm1(-z)), np.log1p(-np.exp(-z)))

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return over_expm1(self.args[0])

    def textbook(self) -> sp.Expr:
        return sp.log(1 - sp.exp(-self.args[0]))


class over_expm1(sp.Function):
    @staticmethod
    def _imp_(z: Array) -> Array:
        return 1 / np.expm1(z)

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return -self * (1 + self)


class capped_exp(sp.Function):
    """exp(z), kept finite so that a count of 0 times it is 0."""

    @staticmethod
    def _imp_(z: Array) -> Array:
        return np.exp(np.minimum(z, 600))

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return self


class log_one_event(sp.Function):
    """ln(1 − exp(−exp(z))): the chance of at least one event, where exp(z) are expected."""

    @staticmethod
    def _imp_(z: Array) -> Array:
        return np.where(z < -40, z, log1mexp._imp_(np.exp(z)))

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return sp.exp(self.args[0] - capped_exp(self.args[0]) - self)


class arccot(sp.Function):
    """The angle in (0, π) whose cotangent is z: π times the standard Cauchy's upper tail."""

    @staticmethod
    def _imp_(z: Array) -> Array:
        return np.where(z > 1, np.arctan(1 / z), math.pi / 2 - np.arctan(z))

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return -1 / (1 + self.args[0] ** 2)


class log_laplace_cdf(sp.Function):
    @staticmethod
    def _imp_(z: Array) -> Array:
        return np.where(z < 0, z - math.log(2), np.log1p(-np.exp(-z) / 2))

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return laplace_ratio(self.args[0])


class laplace_ratio(sp.Function):
    """The standard Laplace density over its distribution function."""

    @staticmethod
    def _imp_(z: Array) -> Array:
        return 1 / (2 * np.exp(np.maximum(z, 0)) - 1)

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return -self * (1 + self) * (1 + sp.sign(self.args[0])) / 2


# The incomplete gamma and beta functions have no derivative in closed form in their shapes.
# A family that uses them gives `difference_steps` instead.


class log_gamma_below(sp.Function):
    """ln P(k, z), the regularised lower incomplete gamma function."""

    @staticmethod
    def _imp_(k: Array, z: Array) -> Array:
        def far(k: Array, z: Array) -> Array:
            rest = np.zeros_like(z)
            for m in range(12, 0, -1):
                rest = m * z / (k + m + 1 - z + rest)
            return k * np.log(z) - z - special.gammaln(k + 1) + np.log1p(z / (k + 1 - z + rest))

        return _log_or(special.gammainc(k, z), far, k, z)


class log_gamma_above(sp.Function):
    """ln Q(k, z), the regularised upper incomplete gamma function."""

    @staticmethod
    def _imp_(k: Array, z: Array) -> Array:
        def far(k: Array, z: Array) -> Array:
            rest = np.zeros_like(z)
            for term in range(12, 0, -1):  # Legendre's continued fraction is quick this far out
                rest = term * (term - k) / (z + 2 * term + 1 - k - rest)
            return k * np.log(z) - z - special.gammaln(k) - np.log(z + 1 - k - rest)

        return _log_or(special.gammaincc(k, z), far, k, z)


class log_beta_below(sp.Function):
    """ln I(a, b, z), the regularised incomplete beta function. Takes 1 − z too, for its digits."""

    @staticmethod
    def _imp_(a: Array, b: Array, z: Array, rest: Array) -> Array:
        def far(a: Array, b: Array, z: Array, rest: Array) -> Array:
            fraction = np.ones_like(z)
            for m in range(12, -1, -1):
                even = (m + 1) * (b - m - 1) * z / ((a + 2 * m + 1) * (a + 2 * m + 2))
                odd = -(a + m) * (a + b + m) * z / ((a + 2 * m) * (a + 2 * m + 1))
                fraction = 1 + odd / (1 + even / fraction)
            return a * np.log(z) + b * np.log(rest) - special.betaln(a, b) - np.log(a * fraction)

        a, b, z, rest = np.broadcast_arrays(a, b, z, rest)
        probability = np.array(special.betainc(a, b, z))
        near_one = z > 0.999
        probability[near_one] = special.betaincc(b[near_one], a[near_one], rest[near_one])
        return _log_or(probability, far, a, b, z, rest)


class log_t_cdf(sp.Function):
    @staticmethod
    def _imp_(df: Array, z: Array) -> Array:
        def far(df: Array, z: Array) -> Array:
            total = df + z * z
            return log_beta_below._imp_(
                df / 2, np.array(0.5), df / total, z * z / total
            ) - math.log(2)

        return _log_or(special.stdtr(df, z), far, df, z)


def _log_or(probability: Array, far: Callable[..., Array], *arguments: Array) -> Array:
    """ln(probability), from the formula `far` wherever the probability itself underflows."""
    logarithm = np.array(np.log(probability))
    lost = probability < _UNDERFLOW
    if lost.any():
        logarithm[lost] = far(*(np.broadcast_to(a, lost.shape)[lost] for a in arguments))
    return logarithm
