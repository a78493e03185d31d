"""A model from a typed density or mass function."""

import math
import re
from collections.abc import Mapping, Sequence

import sympy as sp

from mle_core.errors import DataError
from mle_core.formatting import plain
from mle_core.models.compiled import X
from mle_core.models.formula.logarithm import with_real_bars
from mle_core.models.formula.model import FormulaModel
from mle_core.models.formula.proofs import symbol
from mle_core.reading.formula import read_formula
from mle_core.reading.formula_ranges import Range, Support, read_end, read_parameters, read_support
from mle_core.reading.formula_words import FUNCTIONS, GREEK, spell
from mle_core.search.parameter import Parameter

MAX_PARAMETERS = 3
_NAME = re.compile(r"([A-Za-z]{1,12})([0-9]{0,2})")
_LETTERS = {name: letter for letter, name in GREEK.items()}
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")

Ends = Sequence[float | str]


def from_formula(
    formula: str,
    support: Ends | str = (-math.inf, math.inf),
    parameters: Mapping[str, Ends] | str = "theta",
    *,
    discrete: bool = False,
) -> FormulaModel:
    """A model whose density in x is `formula`, or whose mass function is if `discrete`.

    An end of the support may be a formula in the parameters, and belongs to the support. A
    parameter's pair of ends is an open interval. Either argument can also be text, as in a book:
    "x = 0, 1, 2, ..." or "0 < x < theta"; "mu; sigma > 0" or "0 <= p <= 1".

    >>> model = from_formula("2x/θ²", support=(0, "theta"), parameters={"theta": (0, math.inf)})
    >>> model.expression
    -2*log(theta) + log(x) + log(2)
    """
    declared = declare(parameters)
    symbols = [symbol(parameter.name) for parameter in declared]
    density = with_real_bars(read_formula(formula, [X, *symbols]))
    ends = _support(support, symbols, discrete)
    used = density.free_symbols | ends.lower.free_symbols | ends.upper.free_symbols
    if unused := [s.name for s in symbols if s not in used]:
        raise DataError(
            f"Neither the formula nor its support depends on “{unused[0]}”: use it, or take it "
            "out of the parameters."
        )
    return FormulaModel(density, ends, declared)


def declare(given: Mapping[str, Ends] | str) -> tuple[Parameter, ...]:
    """The parameters that `from_formula` makes of its `parameters` argument."""
    if isinstance(given, str):
        ranges = read_parameters(given)
    else:
        pairs = {name: _pair(ends, name, ()) for name, ends in given.items()}
        ranges = [Range(name, float(low), float(high)) for name, (low, high) in pairs.items()]
    if not 1 <= len(ranges) <= MAX_PARAMETERS:
        raise DataError(f"Give one to three parameters, such as theta > 0, not {len(ranges)}.")
    names = [spell(given.name) for given in ranges]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise DataError(f"The parameter “{repeated[0]}” is listed twice: give it one range.")
    return tuple(map(_parameter, ranges))


def _parameter(given: Range) -> Parameter:
    name = _NAME.fullmatch(spell(given.name))
    if name is None or name[0] in ("x", "e", *FUNCTIONS):
        raise DataError(
            f"“{given.name}” cannot name a parameter. Use a letter or short word other than x, e "
            "or a function, such as theta, p or a1, with its range like theta > 0."
        )
    if not given.lower < given.upper:
        raise DataError(
            f"“{given.name}” has no values from {plain(given.lower)} to {plain(given.upper)}: "
            "put the lower end first."
        )
    stem, digits = name.groups()
    latex = f"\\{stem}" if stem in _LETTERS else stem if len(stem) == 1 else rf"\mathit{{{stem}}}"
    return Parameter(
        given.name,
        _LETTERS.get(stem, stem) + digits.translate(_SUBSCRIPTS),
        f"{latex}_{{{digits}}}" if digits else latex,
        given.lower,
        given.upper,
        includes_lower=given.includes_lower,
        includes_upper=given.includes_upper,
    )


def _pair(ends: Ends, name: str, symbols: Sequence[sp.Symbol]) -> list[sp.Expr]:
    if isinstance(ends, str) or len(ends) != 2:
        raise DataError(f"Give the range of {name} as a pair, such as (0, math.inf).")
    return [read_end(end, symbols) for end in ends]


def _support(given: Ends | str, symbols: Sequence[sp.Symbol], discrete: bool) -> Support:
    if isinstance(given, str):
        low, high, listed = read_support(given, symbols)
    else:
        (low, high), listed = _pair(given, "x", symbols), False
    if low == sp.oo or high == -sp.oo or (high - low).is_nonpositive:
        raise DataError("The support needs more than one value: put its lower end first.")
    if discrete or listed:
        if broken := [end for end in (low, high) if end.is_Number and end.is_finite and end % 1]:
            raise DataError(f"A mass function is for whole numbers, not {plain(float(broken[0]))}.")
        if (moving := low.free_symbols | high.free_symbols) and len(symbols) > 1:
            raise DataError(
                f"“{min(map(str, moving))}” sets the range of a count, so it is a whole number, "
                "and can be estimated only on its own: put numbers in for the other parameters."
            )
    return Support(with_real_bars(low), with_real_bars(high), discrete or listed)
