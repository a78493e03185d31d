"""A model from a typed density or mass function."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import sympy as sp

from mle_core.errors import DataError
from mle_core.formatting import plain
from mle_core.models.compiled import X
from mle_core.models.formula.domain import completed, made_whole
from mle_core.models.formula.logarithm import with_real_bars
from mle_core.models.formula.model import FormulaModel, Statement
from mle_core.models.formula.proofs import symbol
from mle_core.reading.formula import (
    Divisor,
    DivisorError,
    in_box,
    read_formula,
    require_short,
    sides,
)
from mle_core.reading.formula_echo import echo
from mle_core.reading.formula_latex import plain_notation
from mle_core.reading.formula_ranges import (
    Declared,
    Range,
    SharedRangeError,
    Support,
    read_end,
    read_parameters,
    read_support,
    variables_in,
)
from mle_core.reading.formula_words import FUNCTIONS, GREEK, SQUARED, letter_latex, spell
from mle_core.search.parameter import Parameter

MAX_PARAMETERS = 3
_INDEX = re.compile(r"(?<=[a-zA-Z])(?:_i(?![a-z])|_\{i\}|ᵢ)")  # yᵢ is one observation, as y is
_CUMULATIVE = re.compile(
    r"F(?:_\S+?)?\s*\([^()]*\)\s*=|\\?Pr?(?:_\S+?)?\s*\([^()=]*[<≤][^()=]*\)\s*="
)
_AS_CUMULATIVE = "This was read as a distribution function, whose rises give the probabilities."
_NAME = re.compile(r"([A-Za-z]{1,12})([0-9]{0,2})")
_LETTERS = {name: letter for letter, name in GREEK.items()}
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_DIVISORS: dict[Divisor, str] = {"all": "a/(2b)", "first": "(a/2) b"}

Ends = Sequence[float | str]
ParameterRanges = Mapping[str, Ends] | str
Reader = Callable[[ParameterRanges, Divisor], Statement]


def from_formula(
    formula: str,
    support: Ends | str = (-math.inf, math.inf),
    parameters: ParameterRanges = "theta",
    *,
    discrete: bool = False,
) -> FormulaModel:
    """A model whose density is `formula`, or whose mass function is if `discrete`.

    An end of the support may be a formula in the parameters, and belongs to the support. A
    parameter's pair of ends is an open interval. Either argument can also be text, as in a book:
    "x = 0, 1, 2, ..." or "0 < x < theta"; "mu; sigma > 0" or "p ∈ [0, 1]; n = 10".

    >>> model = from_formula("2x/θ²", support=(0, "theta"), parameters={"theta": (0, math.inf)})
    >>> model.expression
    -2*log(theta) + log(x) + log(2)
    """
    require_short(formula, "formula")
    read = partial(_statement, formula, support, discrete)
    with in_box("formula"):
        is_cumulative = _CUMULATIVE.match(plain_notation(formula))
    if not is_cumulative:
        return _settled(read, parameters)
    try:
        model = _settled(partial(read, cumulative=True), parameters)
        if (total := model.density.constant) != 1:
            raise DataError(f"Over the support it rises by {plain(total, 5)}, and not by one.")
    except DataError as refusal:
        with suppress(DataError):  # some write F for a density
            return _settled(read, parameters)
        if not refusal.box:
            refusal.args = (f"{_AS_CUMULATIVE} {refusal}",)
        raise
    with suppress(DataError):
        if model.density.negative:  # the steps of a mass function called F add up too
            return _settled(read, parameters)
    return model


def _settled(
    read: Reader, parameters: ParameterRanges, divisor: Divisor = None, said: str = ""
) -> FormulaModel:
    """Text with two readings gets the one that is a density, and the model says which that was."""
    try:
        statement = read(parameters, divisor)
        return FormulaModel(statement._replace(reading=f"{statement.reading}{said}".strip()))
    except SharedRangeError as doubt:
        name = _labels(doubt.first)[0]
        alone = f"{said} The range after {name} is not its own: the formula allows any {name}."
        with suppress(DataError):
            if _allows_any(model := _settled(read, doubt.for_last, divisor, alone), doubt.first):
                return model
        return _settled(read, doubt.for_each, divisor, said)
    except DivisorError as doubt:
        if divisor:  # it is in a range, where no total can decide
            raise
        models, refusals = [], []
        for each, meaning in _DIVISORS.items():
            words = f"{said} A product after “/” was read as in a/2b = {meaning}."
            try:
                models.append(_settled(read, parameters, each, words))
            except DataError as refusal:
                refusals.append(refusal)
        if not models:
            hint = " (This is with a/2b read as a/(2b).)" * (not refusals[0].box)
            raise DataError(f"{refusals[0]}{hint}") from None
        models = [each for each in models if each.density.constant == 1] or models
        if len(models) > 1:
            raise doubt from None
        return models[0]


def _allows_any(model: FormulaModel, name: str) -> bool:
    """A formula that has only its square is a density at any σ, and still means a positive one."""
    typed, own = model.statement.typed, symbol(name)
    mirrored = typed.xreplace({own: -own}) == typed and not sp.Tuple(*model.ends).has(own)
    return model.density.holds_throughout and not mirrored


def _statement(
    formula: str,
    support: Ends | str,
    discrete: bool,
    parameters: ParameterRanges,
    divisor: Divisor,
    cumulative: bool = False,
) -> Statement:
    formula = _INDEX.sub("", formula)
    support = _INDEX.sub("", support) if isinstance(support, str) else support
    with in_box("parameters"):
        given = _read(parameters)
        declared = _parameters(given)
        known = given.constants | {each.name: symbol(each.name) for each in declared}
        for name, text in given.shorthands.items():
            known[name] = given.constants[name] = read_formula(text, known)
        constraints = [read_formula(f"I({text})", known) for text in given.constraints]
    variable = _variable(formula, support, known)
    with in_box("formula"):
        typed, written = (
            with_real_bars(read_formula(formula, known | {variable: X}, as_written, divisor))
            for as_written in (False, True)
        )
    with in_box("support"):
        if isinstance(support, str):
            stated = read_support(support, known, variable)
        else:
            low, high = _pair(support, variable, known)
            stated = [Support(low, high)]
    constants = tuple((_labels(name)[1], value) for name, value in given.constants.items())
    letters = {_root_name(name): _labels(name)[1].removesuffix("^{2}") for name in known}
    shown = echo(formula, letters | {spell(variable): letter_latex(variable)}, divisor)
    anywhere = Support(-sp.oo, sp.oo, discrete)
    statement = Statement(typed, written, anywhere, declared, variable, constants, shown)
    complete = partial(completed, stated=stated, constraints=sp.Mul(*constraints))
    plainly = complete(statement)
    if not cumulative:
        return plainly
    return _steps_of(plainly) if plainly.support.whole else complete(_derivative_of(statement))


def _derivative_of(cumulative: Statement) -> Statement:
    density = sp.powsimp(cumulative.typed.diff(X))
    shown = rf"\frac{{d}}{{d {letter_latex(cumulative.variable)}}} \left[{cumulative.echo}\right]"
    said = "The formula is a distribution function, so the density is its derivative."
    return cumulative._replace(typed=density, written=density, echo=shown, reading=said)


def _steps_of(cumulative: Statement) -> Statement:
    total, first, x = cumulative.typed, cumulative.support.lower, letter_latex(cumulative.variable)
    before = total.xreplace({X: X - 1})
    mass = sp.powsimp(sp.factor_terms(sp.expand_power_exp(total - before)))
    if first.is_finite and before.xreplace({X: first}) != 0:  # F is 0 there, whatever it says
        mass = sp.Piecewise((total.xreplace({X: first}), first >= X), (mass, True))
    shown = rf"F({x}) - F({x} - 1), \quad F({x}) = {cumulative.echo}"
    said = "The formula is a distribution function, so each probability is one of its steps."
    return cumulative._replace(typed=mass, written=mass, echo=shown, reading=said)


def estimated(given: ParameterRanges, most: int = MAX_PARAMETERS) -> tuple[Parameter, ...]:
    """The parameters that `from_formula` would estimate."""
    try:
        with in_box("parameters"):
            return _parameters(_read(given), most)
    except SharedRangeError as doubt:  # either reading has the same names
        return estimated(doubt.for_each, most)


def _read(given: ParameterRanges) -> Declared:
    if isinstance(given, str):
        return read_parameters(given)
    pairs = {name: _pair(ends, name, {}) for name, ends in given.items()}
    return Declared([Range(name, float(low), float(high)) for name, (low, high) in pairs.items()])


def _root_name(name: str) -> str:
    return spell(square[1] if (square := SQUARED.fullmatch(name)) else name)


def _parameters(declared: Declared, most: int = MAX_PARAMETERS) -> tuple[Parameter, ...]:
    ranges, given = declared.ranges, [*declared.constants, *declared.shorthands]
    if not 1 <= len(ranges) <= most:
        limit = "three" if most == MAX_PARAMETERS else most
        raise DataError(f"Give one to {limit} parameters, such as theta > 0, not {len(ranges)}.")
    names = [_root_name(name) for name in (*(each.name for each in ranges), *given)]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise DataError(f"The parameter “{repeated[0]}” is listed twice: give it one range.")
    for name in given:
        _labels(name)
    return tuple(map(_parameter, ranges))


def _labels(name: str) -> tuple[str, str]:
    """A name as plain text and as LaTeX."""
    parts = _NAME.fullmatch(_root_name(name))
    if parts is None or parts[0] in {"x", "e", *FUNCTIONS} - {*_LETTERS}:
        raise DataError(
            f"“{name}” cannot name a parameter. Use a letter or short word other than x, e "
            "or a function, such as theta, p or a1, with its range like theta > 0."
        )
    (stem, digits), squared = parts.groups(), bool(SQUARED.fullmatch(name))
    latex = f"\\{stem}" if stem in _LETTERS else stem if len(stem) == 1 else rf"\mathit{{{stem}}}"
    return (
        _LETTERS.get(stem, stem) + digits.translate(_SUBSCRIPTS) + "²" * squared,
        latex + f"_{{{digits}}}" * bool(digits) + "^{2}" * squared,
    )


def _parameter(given: Range) -> Parameter:
    name, lower, upper, includes_lower, includes_upper, whole, values = given
    labels = _labels(name)
    if not lower < upper:
        raise DataError(
            f"“{name}” has no values from {plain(lower)} to {plain(upper)}: "
            "put the lower end first."
        )
    parameter = Parameter(name, *labels, lower, upper, values=values)
    parameter = replace(parameter, includes_lower=includes_lower, includes_upper=includes_upper)
    return made_whole(parameter) if whole else parameter


def _pair(ends: Ends, name: str, symbols: Mapping[str, sp.Expr]) -> list[sp.Expr]:
    if isinstance(ends, str) or len(ends) != 2:
        raise DataError(f"Give the range of {name} as a pair, such as (0, math.inf).")
    return [read_end(end, symbols) for end in ends]


def _variable(formula: str, support: Ends | str, known: Mapping[str, sp.Expr]) -> str:
    """The letter for an observation: the support's, or else the one in f(t) =, or the one left."""
    names = [_root_name(name) for name in known]
    with in_box("formula"):
        arguments, right = sides(formula)
    first = re.split("[=<≤]", re.split(r"[;|,]", arguments[1:-1])[0])[-1]
    on_left = variables_in(first, names)
    if isinstance(support, str):
        with in_box("support"):
            require_short(support, "support")
            ranged = variables_in(support, names)
        if ranged and on_left and spell(on_left[0]) not in map(spell, ranged):
            raise DataError(
                f"The formula is for {on_left[0]}, but the support is for {ranged[0]}: use one "
                "letter in both."
            )
        if ranged:
            return on_left[0] if on_left else "x" if "x" in ranged else ranged[0]
    for letter in on_left or ["x", *sorted(set(re.findall("[A-Za-z]", right)) - {*names, "e"})]:
        with suppress(DataError):
            read_formula(formula, {**known, letter: X}, divisor="all")
            return letter
    return on_left[0] if on_left else "x"
