"""Facts about a typed log-density that SymPy can prove, for arguments about its maximum."""

import math
from collections.abc import Collection, Sequence
from functools import cache

import sympy as sp

from mle_core.models.compiled import X, largest_integer
from mle_core.models.formula.pieces import IN_PIECES
from mle_core.models.scalar import ScalarModel
from mle_core.search.parameter import Parameter

EXPONENTIAL_FAMILY = (
    "This is an exponential family, so a root of the likelihood equation is the global maximum."
)
CONCAVE = "The log-likelihood never curves upwards, so this peak is the global maximum."
_MOST_OPERATIONS = 80  # beyond this SymPy may be slow, and going without a proof is harmless


def symbol(name: str) -> sp.Symbol:
    return sp.Symbol(name, real=True)


def is_small(expression: sp.Expr) -> bool:
    """Whether multiplying it out is cheap."""
    return expression.count_ops() <= _MOST_OPERATIONS and _degree(expression) <= 12


def factored(expression: sp.Expr) -> sp.Expr:
    """Left alone if it has long numbers or high powers: to SymPy e^(900t) is of degree 900."""
    exponents = sp.Tuple(*(power.exp for power in expression.atoms(sp.Pow, sp.exp)))
    cheap = largest_integer(expression) < 1e15 and largest_integer(exponents) < 100
    return sp.factor(expression) if cheap else expression


def _degree(expression: sp.Expr) -> float:
    if expression.is_Pow:
        power = max([1, *map(abs, expression.exp.atoms(sp.Number))])
        own = _degree(expression.base) * power if expression.base.has(sp.Add) else 1
        return max(own, _degree(expression.exp))
    parts = [_degree(part) for part in expression.args] or [1]
    return sum(parts) if expression.is_Mul else max(parts)


def _separate(model: ScalarModel, moving: Collection[sp.Symbol]) -> dict[sp.Expr, sp.Expr] | None:
    """The log-density as Σ coefficient(θ) · statistic(x), keyed by statistic, if it has that form.

    Terms with none of the `moving` parameters are left out.
    """
    if not is_small(model.expression):
        return None
    positive = {symbol(p.name): sp.Dummy(positive=True) for p in model.parameters if p.lower >= 0}
    if sp.S(model.ends[0]).xreplace(positive).is_nonnegative and not model.discrete:
        positive[X] = sp.Dummy(positive=True)
    expanded = sp.expand(model.expression.xreplace(positive))
    terms: dict[sp.Expr, sp.Expr] = {}
    for term in sp.Add.make_args(expanded.xreplace({d: s for s, d in positive.items()})):
        if term.has(*moving):
            coefficient, statistic = term.as_independent(X, as_Add=False)
            if statistic.has(*moving):
                return None
            terms[statistic] = terms.get(statistic, sp.S.Zero) + coefficient
    return terms


class Proofs:
    """Arguments about one model. Each is tried once, on first use."""

    def __init__(self, model: ScalarModel) -> None:
        self._model = model
        self.slope = cache(self._slope)
        self.end_slopes = cache(self._end_slopes)
        self.one_peak = cache(self._one_peak)

    def _slope(self, name: str) -> int | None:
        """+1, -1 or 0 if the density rises, falls or stays level in `name` at every x."""
        if self._is_in_pieces([symbol(name)]):
            return None
        return self._sign(self._model.expression.diff(symbol(name)))

    def _is_in_pieces(self, moving: Sequence[sp.Symbol]) -> bool:
        """A derivative says nothing of what happens where two pieces meet."""
        return sp.Tuple(*self._model.expression.atoms(*IN_PIECES)).has(*moving)

    def _end_slopes(self, name: str) -> list[int] | None:
        """Which way each end of the support moves with `name`, if steadily and with it alone."""
        slopes = []
        for end in self._model.ends:
            slope = self._sign(end.diff(symbol(name))) if end.has(symbol(name)) else 0
            if slope is None or (slope and len(end.free_symbols) > 1):
                return None
            slopes.append(slope)
        return slopes

    def _one_peak(self, free: Sequence[str]) -> str | None:
        """Why any peak in the `free` parameters is the highest, given a total of one."""
        moving = [symbol(name) for name in free]
        if sp.Tuple(*self._model.ends).has(*moving) or self._is_in_pieces(moving):
            return None
        if any(kink.has(*moving) for kink in self._model.expression.atoms(sp.Abs)):
            return CONCAVE if len(moving) == 1 and self._is_concave(*moving) else None
        terms = _separate(self._model, moving) or {}
        natural = [coefficient for statistic, coefficient in terms.items() if statistic != 1]
        # ℓ is concave in the natural parameters, and the Jacobian carries a root over to them.
        if len(natural) == len(moving) and self._sign(
            sp.Matrix(natural).jacobian(moving).det(method="laplace")
        ):
            return EXPONENTIAL_FAMILY
        return CONCAVE if len(moving) == 1 and self._is_concave(*moving) else None

    def _is_concave(self, theta: sp.Symbol) -> bool:
        second_derivative = self._model.expression.diff(theta, 2)
        kinks = {delta: sp.Dummy(positive=True) for delta in second_derivative.atoms(sp.DiracDelta)}
        return self.is_nonnegative(-second_derivative.xreplace(kinks))

    def is_nonnegative(self, expression: sp.Expr) -> bool:
        return bool(self._over_the_space(expression).is_nonnegative)

    def _sign(self, expression: sp.Expr) -> int | None:
        signed = self._over_the_space(expression)
        return (
            0 if signed.is_zero else 1 if signed.is_positive else -1 if signed.is_negative else None
        )

    def _over_the_space(self, expression: sp.Expr) -> sp.Expr:
        """`expression` in positive symbols that between them reach every x and every θ."""
        if not is_small(expression) or expression.has(sp.sign, sp.Heaviside, *IN_PIECES):
            return sp.Dummy()
        low, high = sp.Tuple(*self._model.ends)
        if low.is_finite and high.is_finite and low.free_symbols and high.free_symbols:
            # The ends may cross. Only points where they do not belong to the model.
            width = sp.Dummy(positive=True)
            expression = expression.subs(high - low, width).subs(low - high, -width)
        anywhere = anywhere_in(
            self._model.parameters, expression.xreplace({X: _between(low, high)})
        )
        return anywhere if anywhere.is_positive or anywhere.is_negative else factored(anywhere)


def anywhere_in(parameters: Sequence[Parameter], expression: sp.Expr) -> sp.Expr:
    """`expression` in symbols whose signs are known, and that reach all of each range's inside."""
    return expression.xreplace(
        {symbol(p.name): _between(exact(p.lower), exact(p.upper)) for p in parameters}
    )


def exact(end: float) -> sp.Expr:
    """The number that was typed, such as 1/3 or 2π, from the float that it became."""
    if not math.isfinite(end):
        return sp.Float(end)
    simple = (sp.Rational(end / float(u)).limit_denominator(1000) * u for u in (1, sp.pi, sp.E))
    typed = (each for each in simple if abs(end) < 1e6 and float(each) == end)
    return next(typed, sp.Rational(repr(end)))


def _between(low: sp.Expr, high: sp.Expr) -> sp.Expr:
    step = sp.Dummy(positive=True)
    if low.is_infinite:
        return sp.Dummy(real=True) if high.is_infinite else high - step
    return low + step if high.is_infinite else (low + high * step) / (1 + step)
