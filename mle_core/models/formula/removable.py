"""Quotients such as (eᵗ − 1)/t, which are 0/0 at a parameter value where the density is smooth."""

from itertools import permutations, product
from typing import Any

import numpy as np
import sympy as sp
from numpy.polynomial.polynomial import polyder, polyval

from mle_core.models.compiled import X

_NEAR = 0.2  # within this of zero, the series is exact to rounding and the plain forms are not
_SLOPE = np.array([0.5, *(sp.bernoulli(k) / sp.factorial(k) for k in range(2, 13))], dtype=float)
_BEND = polyder(_SLOPE)


class log_exprel(sp.Function):
    """ln((eᵘ − 1)/u)."""

    @staticmethod
    def _imp_(u: Any) -> Any:
        fall = -np.maximum(np.abs(u), 1e-300)
        return np.maximum(u, 0) + np.log(np.expm1(fall) / fall)

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return log_exprel_slope(self.args[0])

    def textbook(self) -> sp.Expr:
        (u,) = self.args
        rise = sp.exp(u) - 1
        return sp.log(-rise / -u if u.could_extract_minus_sign() else rise / u)


class log_exprel_slope(sp.Function):
    @staticmethod
    def _imp_(u: Any) -> Any:
        return np.where(np.abs(u) < _NEAR, polyval(u, _SLOPE), -1 / np.expm1(-u) - 1 / u)[()]

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return log_exprel_bend(self.args[0])


class log_exprel_bend(sp.Function):
    @staticmethod
    def _imp_(u: Any) -> Any:
        plain = 1 / u**2 - 0.25 / np.sinh(u / 2) ** 2
        return np.where(np.abs(u) < _NEAR, polyval(u, _BEND), plain)[()]


def cancel_zeros(density: sp.Expr) -> sp.Expr:
    """Write each eᵘ − eᵛ as (u − v) times a positive factor, if u − v then cancels."""

    def cancelled(*factors: sp.Expr) -> sp.Expr:
        for one, other in permutations(factors, 2):
            (base, power), (zero, order) = one.as_base_exp(), other.as_base_exp()
            opposed = power.is_Integer and order.is_Integer and power * order < 0
            if not opposed or zero.is_number or zero.has(X):
                continue
            if exponents := _difference_of_exponentials(base):
                u, v = exponents
                gap = sp.factor_terms(u - v)
                for sign, part in product((1, -1), sp.Mul.make_args(gap)):
                    if part == sign * zero:
                        # Taking out 1, not eᵘ, shows 1 − eᵛ as it was typed.
                        log_rest = log_exprel(-gap) if u == 0 else v + log_exprel(gap)
                        rest = (factor for factor in factors if factor is not one)
                        vanishing = zero**power * (sign * (gap / part)) ** power
                        return sp.Mul(*rest, vanishing, sp.exp(power * log_rest))
        return sp.Mul(*factors)

    return density.replace(sp.Mul, cancelled)


def _difference_of_exponentials(value: sp.Expr) -> tuple[sp.Expr, sp.Expr] | None:
    """u and v such that `value` is eᵘ − eᵛ."""
    if isinstance(value, sp.sinh):
        return value.args[0] - sp.log(2), -value.args[0] - sp.log(2)
    if not (value.is_Add and len(value.args) == 2):
        return None
    for first, second in (value.args, value.args[::-1]):
        u, v = _exponent(first), _exponent(-second)
        if u is not None and v is not None:
            return u, v
    return None


def _exponent(term: sp.Expr) -> sp.Expr | None:
    if term.is_Symbol:  # it cancels only against its own logarithm, so it is positive
        return sp.log(term)
    base, power = term.as_base_exp()
    return power * sp.log(base) if base.is_number and base.is_positive else None
