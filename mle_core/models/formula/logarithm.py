"""The logarithm of a typed density, taken factor by factor so that nothing overflows."""

from collections.abc import Callable
from functools import reduce
from itertools import permutations

import sympy as sp
from sympy.printing.printer import Printer

from mle_core.models.compiled import X
from mle_core.models.formula.stable import expm1, log1p_power, log_rising
from mle_core.models.special import log1p, log_add_exp, xlogy
from mle_core.models.tails import log1mexp

_MOST_FOLDED = 4  # each indicator in a sum doubles its cases

SignOf = Callable[[sp.Expr], int]  # +1 or -1 if that is its sign wherever the density is positive


class real(sp.Function):
    """Its argument, vouched to be real, or SymPy would take |ln x − μ| for a complex modulus."""

    is_real = True
    _imp_ = staticmethod(lambda value: value)

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return sp.S.One

    def _latex(self, printer: Printer, exp: str = "") -> str:
        inside = printer._print(self.args[0])
        return rf"\left({inside}\right)^{{{exp}}}" if exp else inside


def with_real_bars(value: sp.Expr) -> sp.Expr:
    value = value.replace(sp.re, lambda whole: whole).replace(sp.im, lambda _: sp.S.Zero)
    return value.replace(sp.Abs, lambda inside: sp.Abs(inside if inside.is_real else real(inside)))


def logarithm(value: sp.Expr, sign_of: SignOf, whole: bool) -> sp.Expr:
    """ln `value` as a sum. `whole` says that x is a count, so that 0⁰ may arise and is 1."""
    terms, unsplit = [], sp.S.One
    for factor in sp.Mul.make_args(value):
        base, power = (sp.E, factor.exp) if isinstance(factor, sp.exp) else _as_power(factor)
        sign = 1 if base is sp.E else sign_of(base)
        if sign > 0 or not power.is_integer:  # a fractional power exists only of a positive number
            log_base = _log_of_factor(base, sign_of, whole)
            counted = whole and power.has(X) and base.free_symbols and log_base.func != sp.Add
            terms.append(xlogy(power, base) if counted and base is not X else power * log_base)
        elif sign < 0:
            terms.append(
                power * (logarithm(-base, sign_of, whole) if base.is_Add else sp.log(-base))
            )
            unsplit *= (-1) ** power
        elif power.is_even:
            terms.append(power / 2 * sp.log(base**2))
        else:
            unsplit *= factor
    return sp.Add(*terms, sp.log(unsplit)).replace(sp.log, _log).replace(sp.Pow, _power)


def pair_exponentials(log_density: sp.Expr) -> sp.Expr:
    """Join each c·exp(u) − c, which is all rounding once a search makes u tiny and c huge."""

    def paired(*terms: sp.Expr) -> sp.Expr:
        for term in terms:
            for power in (f for f in sp.Mul.make_args(term) if isinstance(f, sp.exp)):
                if -(factor := term / power) in terms:
                    rest = (other for other in terms if other not in (term, -factor))
                    return paired(factor * expm1(power.exp), *rest)
        return sp.Add(*terms)

    return log_density.replace(sp.Add, paired)


def pair_logarithms(log_density: sp.Expr) -> sp.Expr:
    """Join each c·ln(a + d) − c·ln(a), which is all rounding once a search makes c and a huge."""
    for top, bottom in permutations(sorted(log_density.atoms(sp.log), key=str), 2):
        a, d = bottom.args[0], top.args[0] - bottom.args[0]
        weight, other = log_density.coeff(top), log_density.coeff(bottom)
        rest = sp.expand(weight + other)
        cancels = other != 0 and weight.free_symbols - rest.free_symbols - {X}
        if (
            cancels
            and not (weight + other).has(top, bottom)
            and a.free_symbols - d.free_symbols - {X}
            and not a.has(X)
        ):
            others = (
                t for t in sp.Add.make_args(log_density) if t.coeff(top) == t.coeff(bottom) == 0
            )
            log_density = sp.Add(*others, weight * log1p(d / a), rest * bottom)
    return log_density


def signs(value: sp.Expr) -> sp.Expr:
    """The sign of `value`, from its factors' signs: the product itself may underflow to zero."""
    powers = (_as_power(f) for f in sp.Mul.make_args(value) if not isinstance(f, sp.exp))
    return sp.Mul(*(sp.sign(base, evaluate=False) ** power for base, power in powers))


def pair_gammas(log_density: sp.Expr, sign_of: SignOf) -> sp.Expr:
    """Join each ln Γ(a + d) − ln Γ(a) whose `a` a search may carry far beyond d."""
    for top, bottom in permutations(sorted(log_density.atoms(sp.loggamma), key=str), 2):
        a, d = bottom.args[0], top.args[0] - bottom.args[0]
        weight, own = log_density.coeff(top), a.free_symbols - {X}
        paired = weight in (1, -1) and log_density.coeff(bottom) == -weight
        if paired and own and d.free_symbols <= {X} and sign_of(d) > 0:
            log_density += weight * (log_rising(a, d) - top + bottom)
    return log_density


def _as_power(factor: sp.Expr) -> tuple[sp.Expr, sp.Expr]:
    return (factor.base, factor.exp) if factor.is_Pow else (factor, sp.S.One)


def _log_of_factor(base: sp.Expr, sign_of: SignOf, whole: bool) -> sp.Expr:
    if 0 < base.count(sp.Piecewise) <= _MOST_FOLDED and (base.is_Add or base.is_Piecewise):
        cases = sp.piecewise_fold(base)
        if cases.is_Piecewise:
            return sp.Piecewise(*((_log_of_case(f, c, sign_of, whole), c) for f, c in cases.args))
    part, everything = sp.fraction(base)
    if everything.is_Add and part in everything.args and sign_of(part) > 0:
        return -log1p((everything - part) / part)  # a share close to one keeps its digits
    if base.is_Mul or base.is_Pow or isinstance(base, sp.exp):
        return logarithm(base, sign_of, whole)
    if isinstance(base, sp.factorial) and not base.is_number:
        return sp.loggamma(base.args[0] + 1)
    if isinstance(base, sp.gamma):
        return sp.loggamma(base.args[0])
    if isinstance(base, sp.cosh):
        return log_add_exp(base.args[0], -base.args[0]) - sp.log(2)
    if base.is_Add and base.has(sp.exp) and all(sign_of(term) > 0 for term in base.args):
        return reduce(log_add_exp, [logarithm(term, sign_of, whole) for term in base.args])
    if isinstance(base, sp.Abs):  # the same, but with no kink for the search to allow for
        return sp.log(base.args[0] ** 2) / 2
    return sp.log(base)


def _log_of_case(value: sp.Expr, condition: sp.Basic, sign_of: SignOf, whole: bool) -> sp.Expr:
    if isinstance(condition, sp.Eq) and condition.lhs == X and condition.rhs in (0, 1):
        there = value.xreplace({X: condition.rhs})  # larger numbers could make huge powers
        value = value if there.has(sp.zoo, sp.nan, sp.I) else there
    return logarithm(value, sign_of, whole) if value != 0 else -sp.oo


def _log(value: sp.Expr) -> sp.Expr:
    if value.is_Add and isinstance(rest := 1 - value, sp.exp):
        return log1mexp(-rest.exp)
    if value.is_Add and isinstance(rest := 1 + value, sp.exp):
        return sp.log(expm1(rest.exp))
    return log1p(value - 1) if _is_one_plus(value) else sp.log(value)


def _power(base: sp.Expr, power: sp.Expr) -> sp.Expr:
    may_be_huge = power.free_symbols and not power.has(X)
    return log1p_power(base - 1, power) if may_be_huge and _is_one_plus(base) else base**power


def _is_one_plus(value: sp.Expr) -> bool:
    return value.is_Add and sp.S.One in value.args
