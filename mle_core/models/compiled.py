"""NumPy code derived from a SymPy formula in one observation and some parameters."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from itertools import combinations_with_replacement
from weakref import WeakKeyDictionary

import numpy as np
import sympy as sp
from scipy import special
from sympy.printing.numpy import SciPyPrinter
from sympy.utilities.lambdify import implemented_function

from mle_core.models.special import hurwitz
from mle_core.numerics.arrays import Array, Indices, Numbers, stack
from mle_core.search.likelihood import Derivatives
from mle_core.search.parameter import Theta

X = sp.Symbol("x", real=True)
#: Numbers in one working array. Any larger, and the allocator maps fresh pages for each.
BLOCK = 2**13
_FLOATS = frozenset({float, np.float64})
GeneratedCode = Callable[
    ..., list[Array]
]  # called with grids, numbers or the explorer's live values

digamma = implemented_function("digamma", special.psi)
hurwitz_zeta = implemented_function("hurwitz_zeta", hurwitz)


def _polygamma(order: sp.Expr, z: sp.Expr) -> sp.Expr:
    """SciPy's `polygamma` is a slow Python wrapper around these two."""
    if order == 0:
        return digamma(z)
    return (-1) ** (order + 1) * sp.factorial(order) * hurwitz_zeta(order + 1, z)


class _NumPyPrinter(SciPyPrinter):
    def _print(self, expr: object, **options: bool) -> str:
        """Constants as real floats, since NumPy takes no integer beyond 64 bits."""
        if isinstance(expr, sp.Expr) and expr.is_number and expr.is_extended_real is False:
            return self._print(sp.nan)
        if isinstance(expr, sp.Expr) and expr.is_number and largest_integer(expr) > 2**53:
            return super()._print(expr.evalf(17))
        return super()._print(expr, **options)

    def _print_factorial(self, expr: sp.factorial) -> str:
        return self._print(sp.gamma(expr.args[0] + 1))  # SciPy's own is 0 for any negative number

    def _print_And(self, expr: sp.And | sp.Or) -> str:
        """SymPy's own stacks the conditions, which fails unless they have one shape."""
        sign = " & " if isinstance(expr, sp.And) else " | "
        return f"({sign.join(map(self._print, expr.args))})"

    _print_Or = _print_And

    def _print_Pow(self, expr: sp.Pow, rational: bool = False) -> str:
        """Small whole powers as squares and products: NumPy's general power is 50 times slower."""
        if not (expr.exp.is_Integer and -8 <= expr.exp <= 8):
            return super()._print_Pow(expr, rational)
        base = code = f"({self._print(expr.base)})"
        for bit in f"{abs(int(expr.exp)):b}"[1:]:
            code = f"({code}**2{f'*{base}' if bit == '1' else ''})"
        return code if expr.exp > 0 else f"(1.0/{code})"


def largest_integer(expression: sp.Basic) -> int:
    return max((max(abs(r.p), r.q) for r in expression.atoms(sp.Rational)), default=0)


def numpy_code(arguments: Sequence[sp.Symbol], outputs: Sequence[sp.Expr]) -> GeneratedCode:
    ready = [output.replace(sp.polygamma, _polygamma) for output in outputs]
    printer = _NumPyPrinter(
        {"fully_qualified_modules": False, "inline": True, "allow_unknown_functions": True}
    )
    return sp.lambdify(arguments, ready, ["scipy", "numpy"], printer, cse=True, docstring_limit=0)


def _anonymous(formula: sp.Expr | float, names: Sequence[str]) -> sp.Expr:
    """The formula in X and t0, t1…, so that a name someone typed never reaches generated code."""
    expression = sp.S.One * formula
    ours = {X.name: X} | dict(zip(names, _arguments(len(names)), strict=True))
    if unknown := sorted(s.name for s in expression.free_symbols if s.name not in ours):
        raise ValueError(f"The formula's symbol {unknown[0]!r} is not one of {', '.join(ours)}.")
    return expression.xreplace({s: ours[s.name] for s in expression.free_symbols})


def _arguments(count: int) -> list[sp.Symbol]:
    return [sp.Symbol(f"t{index}", real=True) for index in range(count)]


class Compiled:
    """A formula, with its sums over data and its derivatives, each derived on first use.

    A "jet" is the list: value, first derivatives, upper triangle of second derivatives.
    """

    def __init__(self, formula: sp.Expr | float, names: Sequence[str]) -> None:
        self._formula = _anonymous(formula, names)
        self._theta = _arguments(len(names))

    @cached_property
    def value(self) -> GeneratedCode:
        """(x, *theta) -> [value]."""
        return numpy_code([X, *self._theta], [self._formula])

    @cached_property
    def jet(self) -> GeneratedCode:
        """(x, *theta) -> jet."""
        return numpy_code([X, *self._theta], self._jet)

    @cached_property
    def summed_value(self) -> "Summed":
        return Summed([self._formula], self._theta)

    @cached_property
    def summed_jet(self) -> "Summed":
        return Summed(self._jet, self._theta)

    @cached_property
    def _jet(self) -> list[sp.Expr]:
        score = [self._formula.diff(t) for t in self._theta]
        hessian = [score[i].diff(self._theta[j]) for i, j in upper_triangle(len(score))]
        jet = [self._formula, *score, *hessian]
        return [entry.replace(sp.DiracDelta, lambda *_: sp.S.Zero) for entry in jet]


class Summed:
    """Weighted sums of formulas over the data.

    Each term is split into a factor without x and one with it, and only the latter is summed.
    Sums that hold no parameter are sufficient statistics: they are computed once for a sample.
    """

    def __init__(self, formulas: Sequence[sp.Expr], theta: Sequence[sp.Symbol]) -> None:
        count = sp.Symbol("n")
        sums: dict[sp.Expr, sp.Symbol] = {sp.S.One: count}
        totals = []
        for formula in formulas:
            factors = [term.as_independent(X, as_Add=False) for term in sp.Add.make_args(formula)]
            for _, inner in factors:
                sums.setdefault(inner, sp.Symbol(f"s{len(sums)}"))
            totals.append(sp.Add(*(outer * sums[inner] for outer, inner in factors)))
        statistics = [inner for inner in sums if inner.free_symbols == {X}]
        moving = [inner for inner in sums if inner.free_symbols > {X}]
        self._used = [i for i, t in enumerate(theta) if any(inner.has(t) for inner in moving)]
        self._statistics = numpy_code([X], statistics)
        self._moving = numpy_code([X, *(theta[i] for i in self._used)], moving)
        self._totals = numpy_code([*theta, count, *(sums[s] for s in statistics + moving)], totals)
        self._known: WeakKeyDictionary[object, list[Array]] = WeakKeyDictionary()

    def __call__(self, theta: Theta, x: Array, weights: Array, owner: object = None) -> list[Array]:
        """Sum along the last axis of `x`. The statistics are kept for as long as `owner` lives."""
        known = None if owner is None else self._known.get(owner)
        if known is None:
            known = [weights.sum(), *_weighted_sums(self._statistics, [], x, weights)]
            if owner is not None:
                self._known[owner] = known
        used = [theta[index] for index in self._used]
        moving = _weighted_sums(self._moving, used, x, weights) if used else []
        return self._totals(*theta, *known, *moving)


def _weighted_sums(code: GeneratedCode, theta: Theta, x: Array, weights: Array) -> list[Array]:
    if len(weights) <= BLOCK and _FLOATS.issuperset(map(type, theta)):
        return [term.dot(weights) for term in code(x, *theta)]
    columns = as_columns(theta)
    totals: list[Array] = []
    for block in blocks(theta, len(weights)):
        sums = [weighted_sum(term, weights[block]) for term in code(x[..., block], *columns)]
        totals = [a + b for a, b in zip(totals, sums, strict=True)] if totals else sums
    return totals


def weighted_sum(terms: Numbers, weights: Array) -> Array:
    return terms @ weights if isinstance(terms, np.ndarray) else np.sum(terms * weights, axis=-1)


def as_numbers(theta: Theta) -> list[Numbers]:
    """Python numbers become NumPy's, which give inf where Python's would raise."""
    return [np.float64(t) if type(t) in (float, int, list, tuple) else t for t in theta]


def as_columns(theta: Theta) -> list[Numbers]:
    """Give each grid a last axis for the data to run along."""
    return [
        t
        if isinstance(t, float)
        else t[..., None]
        if type(t) is np.ndarray
        else np.expand_dims(t, -1)
        for t in theta
    ]


def blocks(theta: Theta, rows: int) -> Iterator[slice]:
    """Slices of the data, short enough that a slice times the grid of `theta` stays small."""
    grids = [t for t in theta if isinstance(t, np.ndarray)]
    length = max(32, BLOCK // max(1, np.broadcast(*grids).size)) if grids else BLOCK
    return (slice(start, start + length) for start in range(0, rows, length))


@cache
def upper_triangle(count: int) -> tuple[tuple[int, int], ...]:
    return tuple(combinations_with_replacement(range(count), 2))


@cache
def _hessian_places(count: int) -> Indices:
    places = np.empty((count, count), dtype=int)
    for place, (i, j) in enumerate(upper_triangle(count), start=1 + count):
        places[i, j] = places[j, i] = place
    return places


def symmetric(*upper: Numbers) -> Array:
    """Matrices along the last two axes, from their upper triangles row by row."""
    count = math.isqrt(2 * len(upper))
    return stack(upper).take(_hessian_places(count) - count - 1, -1)


def unpack(jet: Array, count: int) -> Derivatives:
    """A stacked jet as value, gradient and Hessian."""
    return jet[..., 0][()], jet[..., 1 : 1 + count], jet.take(_hessian_places(count), -1)
