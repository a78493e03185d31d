"""Typed formulas, compared by their values. A visitor sets the cost, so these run in a worker."""

import cmath
import re
from collections.abc import Collection, Sequence
from functools import lru_cache

import sympy

from mle_core.draws import Draws
from mle_core.errors import DataError
from mle_core.models.latex import latex
from mle_core.reading.formula import read_formula
from mle_core.reading.formula_words import FUNCTIONS

_POINTS = 6
_TOLERANCE = 1e-9
_MAX_LATEX = 600

SymbolRanges = tuple[tuple[str, tuple[float, float]], ...]


def value_of(text: str) -> float:
    """A calculation such as `7/20` or `-3/ln(0.4)`."""
    try:
        return float(_read(text, ()))
    except DataError as error:
        if re.search(r"\d", text):
            raise
        raise DataError("Give a number (0.35), a calculation (7/20) or “no MLE”.") from error


def first_equivalent(
    text: str, candidates: Sequence[str], ranges: SymbolRanges
) -> tuple[int | None, str]:
    """Which candidate equals `text` at scattered points of `ranges`, and `text` as LaTeX.

    Simplifying the difference would miss identities that hold only on the ranges.
    """
    typed = _read(text, dict(ranges).keys())
    values = _values(typed, ranges)
    equal = (
        place
        for place, candidate in enumerate(candidates)
        if all(
            cmath.isclose(*pair, rel_tol=_TOLERANCE)
            for pair in zip(values, _known_values(candidate, ranges), strict=True)
        )
    )
    shown = latex(typed)
    return next(equal, None), shown if len(shown) <= _MAX_LATEX else ""


def _read(text: str, symbols: Collection[str]) -> sympy.Expr:
    # A phone's keyboard capitalises as it pleases, and no problem has both an n and an N.
    spellings = {name.lower(): name for name in [*FUNCTIONS, "log", *symbols]}
    text = re.sub("[A-Za-z]+", lambda word: spellings.get(word[0].lower(), word[0]), text)
    return read_formula(text, symbols)


@lru_cache(maxsize=256)
def _known_values(text: str, ranges: SymbolRanges) -> list[complex]:
    return _values(read_formula(text, dict(ranges).keys()), ranges)


def _values(expression: sympy.Expr, ranges: SymbolRanges) -> list[complex]:
    values = []
    for shares in Draws(0).uniform(_POINTS, len(ranges)):
        point = {
            sympy.Symbol(name): sympy.Float(low + share * (high - low), 30)
            for (name, (low, high)), share in zip(ranges, shares, strict=True)
        }
        try:
            values.append(complex(expression.xreplace(point)))
        except (ArithmeticError, TypeError, ValueError):  # undefined there, so not the key
            values.append(complex("nan"))
    return values
