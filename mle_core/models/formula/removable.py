"""Quotients such as (eᵗ − 1)/t, which are 0/0 at a parameter value where the density is smooth."""

from itertools import permutations, product

import sympy as sp

from mle_core.models.compiled import X
from mle_core.models.formula.stable import log_exprel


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
