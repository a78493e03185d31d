"""A formula, typed as a textbook prints it, to a SymPy expression.

The text is never run. A grammar builds the expression out of numbers, the caller's own symbols
and a fixed list of functions, so no typed character survives into it.
"""

import re
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction
from functools import cache
from typing import Literal

import sympy
from lark import Lark, Token, Tree, UnexpectedToken

from mle_core.errors import DataError
from mle_core.reading.formula_cases import COMMA_ADVICE, cases, comparison, is_condition, membership
from mle_core.reading.formula_latex import plain_notation
from mle_core.reading.formula_words import (
    CONSTANTS,
    FUNCTIONS,
    SQUARED,
    UnknownWordError,
    spell,
    tokens,
)

MAX_CHARACTERS = 300
_MAX_DEPTH = 40
_MAX_BITS = 20_000
_MAX_FACTORIAL = 1000

_GRAMMAR = """
?cases: clause (_separator clause)*
_separator: COMMA | SEMICOLON | IF | COMMA IF
?clause: either | DOTS | OTHERWISE | sum OTHERWISE -> otherwise
?either: both (_OR both)*
?both: relation (_AND relation)*
?relation: sum | end (RELATION end)+ | end _IN OPEN_SET item (COMMA item)* CLOSE_SET -> member
?item: end | DOTS
?end: sum | INFINITY -> infinity
?sum: product ((_PLUS | MINUS) product)*
?product: signed ((_TIMES | OVER) signed)*
?signed: run | _PLUS signed | MINUS signed -> negative
?run: power (_TOUCHING power)*
?power: postfix | postfix _RAISED exponent | PREFIX power -> prefix
?exponent: power | _PLUS exponent | MINUS exponent -> negative
?postfix: atom | atom _FACTORIAL -> factorial
?atom: NUMBER -> number
     | NAME -> name
     | _OPEN cases _CLOSE -> group
     | _INDICATOR _OPEN cases _CLOSE -> indicator
     | _OPEN_BAR sum _CLOSE_BAR -> abs
     | CALL _OPEN sum (COMMA sum)* _CLOSE -> call
%declare NUMBER NAME CALL PREFIX MINUS OVER _PLUS _TIMES _TOUCHING _RAISED _FACTORIAL COMMA
%declare _OPEN _CLOSE _OPEN_BAR _CLOSE_BAR OPEN_SET CLOSE_SET _INDICATOR _IN _AND _OR
%declare SEMICOLON IF OTHERWISE DOTS RELATION INFINITY
"""
_LEFT_HAND_SIDE = re.compile(
    r"\s*[^\s=()+*/^,;<>≤≥∈{\[-]+(?:\{[^{}=]*\})?\s*(\([^()]*\)|[\[{][^{}\[\]]*[\]}])?\s*[=∝]"
)
_NESTING = ("power", "call", "prefix", "abs", "factorial", "cases", "relation", "member")

Symbols = Iterable[str | sympy.Symbol] | Mapping[str, sympy.Expr]
#: How much of the product after “/” divides, in a/2b. With None, such a formula is refused.
Divisor = Literal["all", "first"] | None


class DivisorError(DataError):
    """The text has a/2b, and nobody has said which way to read it."""


def read_formula(
    text: str, symbols: Symbols, as_written: bool = False, divisor: Divisor = None
) -> sympy.Expr:
    """Read `text`, which may use `symbols`: names, SymPy symbols, or a mapping of name to value.

    A name such as σ² gives σ a meaning too. `as_written` leaves C(10, x) and 10! as they are.

    >>> read_formula("f(x) = 2x/θ²", ["x", "theta"])
    2*x/theta**2
    """
    require_short(text, "formula")
    if not isinstance(symbols, Mapping):
        symbols = {str(s): sympy.Symbol(s) if isinstance(s, str) else s for s in symbols}
    values = {
        spell(square[1] if square else name): sympy.sqrt(value) if square else value
        for name, value in symbols.items()
        for square in [SQUARED.fullmatch(name)]
    }
    tree = Tree("group", [parse(text, values, divisor)])
    value = _build(tree, CONSTANTS | values, -1, False)  # which refuses what is too large
    return _build(tree, CONSTANTS | values, -1, True) if as_written else value


def sides(text: str) -> tuple[str, str]:
    """What stands in brackets on the left, as “(t; λ)” does in f(t; λ) = …, and the right side."""
    text, arguments = plain_notation(text), ""
    while left := _LEFT_HAND_SIDE.match(text):
        text, arguments = text[left.end() :], arguments or left[1] or ""
    return arguments, text


@contextmanager
def in_box(name: str) -> Iterator[None]:
    """Say in a refusal which piece of text it is about."""
    try:
        yield
    except DataError as refusal:
        undeclared = isinstance(refusal, UnknownWordError) and name != "parameters"
        hint = " To add a parameter or a known constant, list it under Parameters." * undeclared
        refusal.args, refusal.box = (f"In the {name}: {refusal}{hint}",), name
        raise


def require_short(text: str, what: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise DataError(f"The {what} has {len(text):,} characters; the limit is {MAX_CHARACTERS}.")


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="cases", parser="lalr")


def parse(text: str, symbols: Collection[str], divisor: Divisor = None) -> Tree:
    if not (text := sides(text)[1]).strip():
        raise DataError("The formula is empty.")
    parser = _parser().parse_interactive()
    try:
        for token in tokens(text, symbols):
            parser.feed_token(token)
        tree: Tree = parser.feed_eof()
    except UnexpectedToken as error:
        raise DataError(_misplaced(error)) from None
    for node in Tree("group", [tree]).iter_subtrees():  # a lone “...” is no tree
        _refuse_unclear_ends(node)
        if node.data == "product":
            pairs = zip([None, *node.children], node.children, strict=False)
            node.children = [
                each
                for sign, part in pairs
                for each in (_after_slash(part, divisor) if isinstance(sign, Token) else [part])
            ]
    return tree


def _after_slash(part: Tree, divisor: Divisor) -> list[Tree]:
    """What divides, and then any factors that only follow it."""
    if part.data == "negative":
        first, *rest = _after_slash(part.children[1], divisor)
        return [Tree("negative", [part.children[0], first]), *rest]
    if part.data == "run" and divisor is None:
        raise DivisorError(
            "A product straight after “/” can be read two ways: a/2b may be a/(2b) or (a/2) b. "
            "Add brackets."
        )
    return part.children if part.data == "run" and divisor == "first" else [part]


def _misplaced(error: UnexpectedToken) -> str:
    if error.token.type == "COMMA":
        return COMMA_ADVICE
    if error.token.type != "$END":
        return f"“{error.token}” is out of place. Check the brackets and signs around it."
    if not error.expected & {"_CLOSE", "_CLOSE_BAR", "CLOSE_SET"}:
        return "The formula stops too soon: something must follow its last sign or bracket."
    return "A bracket or a “|” is opened and never closed."


def _build(
    tree: Tree, values: Mapping[str, sympy.Expr], depth: int, as_written: bool
) -> sympy.Expr:
    if depth > _MAX_DEPTH:
        raise DataError("The formula is nested too deeply. Write it with fewer levels.")
    if tree.data == "infinity":
        return -sympy.oo if str(tree.children[0])[0] in "-−" else sympy.oo
    # A power or a function inside another costs SymPy far more than a bracket does.
    depth += 4 if tree.data in _NESTING else 1
    children = [
        child
        for each in tree.children
        for child in (each.children if getattr(each, "data", "") == "otherwise" else [each])
    ]
    parts = [c if isinstance(c, Token) else _build(c, values, depth, as_written) for c in children]
    try:
        value = _combine(tree.data, parts, values, as_written)
    except (TypeError, ValueError) as error:
        if isinstance(error, DataError):
            raise
        raise DataError("Part of the formula compares values that are not real numbers.") from None
    return value if is_condition(value) else _checked(value)


def _combine(
    rule: str, parts: list, values: Mapping[str, sympy.Expr], as_written: bool
) -> sympy.Expr:
    operands = [part for part in parts if not isinstance(part, Token)]
    match rule:
        case "number":
            return _number(parts[0])
        case "name":
            return values[str(parts[0])]
        case "group" if len(parts) == len(operands) == 1 and not is_condition(parts[0]):
            return parts[0]
        case "indicator" if len(parts) == 1 and isinstance(parts[0], sympy.Expr):
            if parts[0].is_Piecewise:
                return parts[0]
            raise DataError("An indicator holds a condition, as in I(x > 0).")
        case "group" | "indicator" | "cases":
            return cases(parts)
        case "relation":
            return comparison(parts)
        case "member":
            return membership(parts[0], parts[1], parts[2:-1:2], parts[-1])
        case "either" | "both":
            if not all(map(is_condition, parts)):
                raise DataError("“and” and “or” join conditions, as in x > 0 and x < 1.")
            return (sympy.Or if rule == "either" else sympy.And)(*parts)
        case "negative":
            return -parts[1]
        case "sum":
            return sympy.Add(*(-part if marked else part for marked, part in _marked(parts)))
        case "product" | "run":
            return sympy.Mul(*(1 / part if marked else part for marked, part in _marked(parts)))
        case "power":
            return _power(*parts)
        case "abs" | "factorial":
            return _call(str(rule), parts, as_written)
        case _:
            return _call(str(parts[0]), operands, as_written)


def _marked(parts: list) -> list[tuple[bool, sympy.Expr]]:
    """Each operand, and whether a − or / stands before it."""
    pairs = zip([None, *parts], parts, strict=False)
    return [(isinstance(sign, Token), part) for sign, part in pairs if not isinstance(part, Token)]


def _refuse_unclear_ends(tree: Tree) -> None:
    """Books disagree on e^-ax and ln 2x, and a guess would be a silent wrong answer."""
    if tree.data == "run":
        for factor in tree.children[:-1]:
            if factor.data == "prefix":
                name = factor.children[0]
                raise DataError(f"It is not clear where “{name}” ends. Write {name}(…).")
            if factor.data == "power":
                base, exponent = factor.children
                if exponent.data == "negative" or (
                    base.children == ["e"] and exponent.data != "group"
                ):
                    raise DataError("It is not clear where the power after “^” ends. Write ^(…).")


def _number(text: str) -> sympy.Expr:
    if abs(int(text.lower().partition("e")[2] or 0)) > sys.float_info.max_10_exp:
        raise DataError(f"“{text}” is too large or too small a number to compute with.")
    return sympy.Rational(*Fraction(text).as_integer_ratio())


def _power(base: sympy.Expr, exponent: sympy.Expr) -> sympy.Expr:
    # An exact 12^0.123456789 would have SymPy raise 12 to the 123,456,789th power.
    exponent = exponent.xreplace(
        {r: sympy.Float(r, 17) for r in exponent.atoms(sympy.Rational) if r.q > 1000}
        if base is not sympy.E or exponent.has(sympy.log)
        else {}
    )
    if base.is_negative and base.is_number and not exponent.is_integer:
        raise DataError("A negative number to a power that may be fractional is not a real number.")
    if _bits(sympy.Pow(base, exponent, evaluate=False)) > _MAX_BITS:
        raise DataError("A power (“^”) in the formula is too large to compute with.")
    return base**exponent


def _bits(value: sympy.Expr) -> int:
    """Roughly how long an exact number SymPy could be led to work out from `value`."""
    if value.is_Rational:
        return max(abs(value.p), value.q).bit_length()
    if not (value.is_Pow or isinstance(value, sympy.exp)):
        return sum(map(_bits, value.args)) or 1
    base, exponent = (sympy.E, value.exp) if isinstance(value, sympy.exp) else value.args
    if isinstance(base, sympy.exp):
        base, exponent = sympy.E, base.exp * exponent
    if base is sympy.E:  # harmless until a logarithm turns it into an ordinary power
        size = sum(_bits(logarithm.args[0]) for logarithm in exponent.atoms(sympy.log))
    else:
        size = _bits(base)
    return size * max([1, *(int(abs(number)) for number in exponent.atoms(sympy.Number))]) or 1


def _call(name: str, arguments: list[sympy.Expr], as_written: bool) -> sympy.Expr:
    function, count = FUNCTIONS[name]
    if len(arguments) != count and not (name in ("min", "max") and len(arguments) > count):
        raise DataError(
            f"“{name}” takes {'one argument' if count == 1 else 'two arguments'}, not "
            f"{len(arguments)}. Write decimals with a point: 0.5."
        )
    if name == "exp":
        return _power(sympy.E, arguments[0])
    if name in ("factorial", "Gamma", "Beta", "choose"):
        constants = [argument.as_coeff_Add()[0] for argument in arguments]
        if max(map(abs, constants)) > _MAX_FACTORIAL:
            raise DataError(f"The number given to “{name}” is too large: the limit is 1,000.")
    if as_written and name in ("choose", "factorial"):
        return (sympy.binomial if count == 2 else sympy.factorial)(*arguments, evaluate=False)
    return function(*arguments)


def _checked(value: sympy.Expr) -> sympy.Expr:
    try:
        number = complex(value) if value.is_number else 0j
    except ValueError:  # a pole of Γ, met only after rounding
        value = sympy.nan
    if value.has(sympy.zoo, sympy.nan, sympy.oo, -sympy.oo):
        raise DataError("Part of the formula is undefined, as 1/0 and ln(0) are.")
    if number.imag or value.has(sympy.I):
        raise DataError("Part of the formula is not a real number, as sqrt(-1) is not.")
    if abs(number.real) > sys.float_info.max or _bits(value) > _MAX_BITS:
        raise DataError("A number in the formula is too large to compute with.")
    return value
