"""Conditions in a typed formula, and the cases that they choose between."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import TypeAlias

import sympy
from lark import Token
from sympy.logic.boolalg import Boolean

from mle_core.errors import DataError

COMMA_ADVICE = "A “,” separates arguments or conditions. Write decimals with a point: 0.5."
_RELATIONS = {"<": sympy.Lt, "≤": sympy.Le, ">": sympy.Gt, "≥": sympy.Ge, "=": sympy.Eq}

Part: TypeAlias = sympy.Basic | Token


def is_condition(part: Part) -> bool:
    return isinstance(part, Boolean) and not isinstance(part, sympy.Expr)


def _is(part: Part | None, *kinds: str) -> bool:
    return isinstance(part, Token) and part.type in kinds


def comparison(parts: Sequence[Part]) -> Boolean:
    """A chain such as 0 < x ≤ θ."""
    links = zip(parts[::2], parts[1::2], parts[2::2], strict=False)
    return sympy.And(*(_related(a, str(sign), b) for a, sign, b in links))


def _related(left: sympy.Expr, sign: str, right: sympy.Expr) -> Boolean:
    if left.is_infinite or right.is_infinite:  # every value is finite, whatever SymPy fears
        left, right = (side if side.is_infinite else sympy.S.Zero for side in (left, right))
    return _RELATIONS.get(sign, sympy.Ne)(left, right, evaluate=(left - right).is_number)


def membership(value: sympy.Expr, opening: str, items: Sequence[Part], closing: str) -> Boolean:
    if opening == "{":
        return _listed(value, items)
    if len(items) != 2 or any(isinstance(item, Token) for item in items):
        raise DataError("An interval has two ends, as in (0, 1]. A list goes in braces: {0, 1, 2}.")
    below, above = "≤" if opening == "[" else "<", "≤" if closing == "]" else "<"
    return comparison([items[0], below, value, above, items[1]])


def run_of(items: Sequence[sympy.Expr]) -> tuple[sympy.Expr, sympy.Expr]:
    """The first and last of whole numbers listed with dots, which are the items that are text."""
    runs = [list(run) for dots, run in groupby(items, lambda i: isinstance(i, str)) if not dots]
    if not runs or any(after - before != 1 for run in runs for before, after in pairwise(run)):
        raise DataError(
            "A list with dots is of whole numbers that go up in ones, like 0, 1, 2, ... or "
            "1, ..., 10."
        )
    first, last = items[0], items[-1]
    return (
        -sympy.oo if isinstance(first, str) else first,
        sympy.oo if isinstance(last, str) else last,
    )


def _listed(value: sympy.Expr, items: Sequence[Part]) -> Boolean:
    if not any(isinstance(item, Token) for item in items):
        return sympy.Or(*(_related(value, "=", item) for item in items))
    first, last = run_of(items)
    return comparison([first, "≤", value, "≤", last]) & _related(sympy.floor(value), "=", value)


def cases(parts: Sequence[Part]) -> sympy.Expr:
    """Values, each followed by its conditions. A condition with no value is an indicator."""
    found: list[tuple[sympy.Expr, list[Boolean]]] = []
    for part in _with_lists_joined(parts):
        if is_condition(part) or _is(part, "OTHERWISE"):
            found = found or [(sympy.S.One, [])]
            found[-1][1].append(part if is_condition(part) else sympy.true)
        elif _is(part, "DOTS"):
            raise DataError("“...” belongs in a list of whole numbers, like x = 0, 1, 2, ....")
        elif not isinstance(part, Token):
            found.append((part, []))
    if not all(conditions for _, conditions in found):
        raise DataError(
            COMMA_ADVICE
            if not any(_is(part, "SEMICOLON", "IF") for part in parts)
            else "Each case needs a condition, as in “2x if x < 1; 0 otherwise”."
        )
    branches = [(value, sympy.And(*conditions)) for value, conditions in found]
    return sympy.Piecewise(*branches, (0, True))


def _with_lists_joined(parts: Sequence[Part]) -> list[Part]:
    """In “x = 0, 1, ..., n” the commas continue one condition."""
    joined, rest = [], list(parts)
    while rest:
        part = rest.pop(0)
        if isinstance(part, sympy.Eq):
            items = [part.rhs]
            while len(rest) > 1 and _is(rest[0], "COMMA") and _continues(items[-1], rest[1:]):
                items.append(rest[1])
                del rest[:2]
            part = _listed(part.lhs, items)
        joined.append(part)
    return joined


def _continues(last: Part, rest: Sequence[Part]) -> bool:
    item = rest[0]
    if isinstance(item, Token) or any(_is(after, "IF", "OTHERWISE") for after in rest[1:3]):
        return _is(item, "DOTS")
    return not is_condition(item) and (_is(last, "DOTS") or bool(item.is_Integer))
