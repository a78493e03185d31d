"""The ranges that go with a formula: “0 < x < θ”, “x = 0, 1, 2, …”, “θ > 0; p ∈ [0, 1]; n = 10”."""

import math
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import sympy

from mle_core.errors import DataError
from mle_core.reading.formula import Symbols, read_formula, require_short
from mle_core.reading.formula_cases import run_of
from mle_core.reading.formula_latex import plain_notation
from mle_core.reading.formula_words import CONSTANTS, SQUARED, spell

INFINITY = re.compile(r"\s*([-−+]?)\s*(∞|oo|inf|infinity|\\infty)\s*", re.IGNORECASE)
_COMPARISON = re.compile(r"\s*([<>≤≥])\s*")
_NAME = re.compile(r"\\?[^\W\d_¼-¾⅐-⅞](?:\w|_\{\w+\})*(?:\^\{?2\}?)?")
_FILLER = re.compile(r"^(?:(?:for|where|with|all|any|real)\s+)+|\s*\(?\b(?:real|(?:un)?known)\)?$")
_WHOLE = re.compile(r"\s+(?:is\s+)?(?:an?\s+)?(positive\s+)?(?:integer|whole(?:\s+number)?)$")
_INTERVAL = re.compile(r"(.*?)\s*∈\s*([(\[])(.*)([)\]])")
_LIST = re.compile(r"([^<>≤≥=∈]*?)\s*(?:[=∈]\s*\{(.*)\}|=([^<>≤≥=]*))")
_SET_BUILDER = re.compile(r"[^{]*[=∈]\s*\{[^:|]*[:|](.*)\}")
_RANGE_OF_SEVERAL = re.compile(
    rf"(?<![^,;])([^,;<>≤≥=∈]+[<≤])\s*({_NAME.pattern}(?:\s*,\s*{_NAME.pattern})+)\s*([<≤][^,;]+)"
)
_FIXED_SUM = re.compile(rf"((?:{_NAME.pattern}\s*\+\s*)+)({_NAME.pattern})\s*=([^<>≤≥=]*)")
_VECTOR = re.compile(r"(?:[^=(]*=\s*)?\(([^()]*)\)\s*∈\s*(.*)")


class Range(NamedTuple):
    """The values that `name` may take: only `whole` ones, or only the `values` listed, or all."""

    name: str
    lower: float = -math.inf
    upper: float = math.inf
    includes_lower: bool = False
    includes_upper: bool = False
    whole: bool = False
    values: tuple[float, ...] = ()


class Support(NamedTuple):
    """The values that x may take; `whole` if only whole numbers, and `only` if some are skipped."""

    lower: sympy.Expr
    upper: sympy.Expr
    whole: bool = False
    only: tuple[sympy.Expr, ...] = ()

    @classmethod
    def of_values(cls, values: Collection[sympy.Expr]) -> "Support":
        ordered = tuple(sorted(set(values)))
        skips = ordered[-1] - ordered[0] + 1 != len(ordered)
        return cls(ordered[0], ordered[-1], True, ordered * skips)


@dataclass
class Declared:
    """A list of parameters. `constraints` between them, and `shorthands` as q = 1 − p, are text."""

    ranges: list[Range] = field(default_factory=list)
    constants: dict[str, sympy.Expr] = field(default_factory=dict)
    shorthands: dict[str, str] = field(default_factory=dict)
    constraints: list[str] = field(default_factory=list)


class SharedRangeError(DataError):
    """In “α, β > 0” the range is for both, and in “μ, σ > 0” for one: the text cannot say."""

    def __init__(
        self, message: str, first: str = "", for_each: str = "", for_last: str = ""
    ) -> None:
        super().__init__(message)
        self.first, self.for_each, self.for_last = first, for_each, for_last


def read_end(end: str | float, symbols: Symbols = ()) -> sympy.Expr:
    """One end of a range: a number, an infinity or a formula in `symbols`."""
    text = str(end)
    if infinity := INFINITY.fullmatch(text):
        return -sympy.oo if infinity[1] in ("-", "−") else sympy.oo
    if not text.strip():
        raise DataError("A sign or a comma has nothing on one side of it.")
    return read_formula(text, symbols)


def split_outside_brackets(text: str, separators: str) -> list[str]:
    """At the separators that no bracket encloses."""
    pieces, depth = [""], 0
    for character in text:
        depth += (character in "([{") - (character in ")]}")
        if character in separators and depth <= 0:
            pieces.append("")
        else:
            pieces[-1] += character
    return [piece.strip() for piece in pieces if piece.strip()]


def _statements(text: str) -> Iterator[list[str]]:
    """For each stretch between semicolons, its statements. A list's commas do not end one."""
    for group in split_outside_brackets(re.sub(r"\band\b", ";", plain_notation(text)), ";\n"):
        items: list[str] = []
        for item in split_outside_brackets(group, ","):
            listing = items and "=" in items[-1] and not re.search("[<>≤≥=∈]", item)
            names_one = _NAME.fullmatch(_WHOLE.sub("", _FILLER.sub("", item)))
            if listing and (items[-1].endswith("...") or not names_one):
                items[-1] += f", {item}"
            else:
                items.append(item)
        yield [each for item in items for each in _one_each(_FILLER.sub("", item))]


def _one_each(text: str) -> list[str]:
    """A statement for each name in (μ, σ) ∈ ℝ × (0, ∞) or θ ∈ Ω = {θ : θ > 0}."""
    if described := _SET_BUILDER.fullmatch(text):
        return [each for items in _statements(described[1]) for each in items]
    if not (vector := _VECTOR.fullmatch(text)):
        return [text]
    names, sets = split_outside_brackets(vector[1], ","), split_outside_brackets(vector[2], "×*x")
    if power := re.fullmatch(rf"(.*[)\]}}])(?:\^\{{?{len(names)}\}}?|[²³])", vector[2]):
        sets = [power[1]] * len(names)
    if len(sets) != len(names):
        raise DataError(f"“{text}” needs one set for each name, as in (a, b) ∈ ℝ × (0, ∞).")
    return [f"{name} ∈ {each}" for name, each in zip(names, sets, strict=True)]


def _as_inequality(text: str) -> str:
    if size := re.fullmatch(r"\|([^|]+)\|\s*([<≤])([^<>≤≥]+)", text):
        return f"-({size[3]}) {size[2]} {size[1]} {size[2]} {size[3]}"
    if not (interval := _INTERVAL.fullmatch(text)):
        return text
    name, opening, inside, closing = interval.groups()
    if len(ends := split_outside_brackets(inside, ",")) != 2:
        raise DataError(f"The interval in “{text}” needs two ends, as in (0, 1].")
    return f"{ends[0]} {'<≤'[opening == '[']} {name} {'<≤'[closing == ']']} {ends[1]}"


def _items(listed: re.Match[str], symbols: Symbols) -> list[sympy.Expr | str]:
    pieces = split_outside_brackets((listed[2] or listed[3] or "").replace("...", ",...,"), ",")
    return [piece if piece == "..." else read_end(piece, symbols) for piece in pieces or [""]]


def read_parameters(text: str) -> Declared:
    """Such as “mu; sigma > 0; n = 10”. A bare name may be any number."""
    require_short(text, "list of parameters")
    declared, statements = Declared(), list[str]()
    text = _RANGE_OF_SEVERAL.sub(_range_for_each, plain_notation(text))
    for items in (groups := list(_statements(text))):
        for place, (first, second) in enumerate(pairwise(items)):
            if first[-1:].isdigit() and second.isdigit():
                raise DataError(f"Write “{first},{second}” with a decimal point.")
            ranged = _COMPARISON.search(_as_inequality(second))
            said_real = re.search(rf"{re.escape(first)}\s+real", text)
            if _NAME.fullmatch(first) and ranged and not said_real:
                raise _shared_range(groups, items, place)
        statements += (_solved_for_last(_as_inequality(each)) for each in items)
    for statement in list(statements):
        if (listed := _LIST.fullmatch(statement)) and not re.search(r",|\.\.\.", statement):
            if (name := _bare(listed[1])) in declared.constants | declared.shorthands:
                raise DataError(f"“{name}” is given a value twice: keep one.")
            value = listed[2] or listed[3] or ""
            try:
                declared.constants[name] = read_formula(value, declared.constants)
            except DataError:  # it is read again once the parameters are known
                declared.shorthands[name] = value
            statements.remove(statement)
    for statement in statements:
        _declare(statement, declared)
    return declared


def _range_for_each(found: re.Match[str]) -> str:
    """In 0 < p, q < 1 both ends are for both names. In 0 < p, q < 1 − p they cannot be."""
    before, names, after = found[1], split_outside_brackets(found[2], ","), found[3]
    if {*map(spell, names)} & {*map(spell, _NAME.findall(before + after))}:
        return found[0]
    return ", ".join(f"{before} {name} {after}" for name in names)


def _solved_for_last(text: str) -> str:
    """p + q + r = 1 makes r a shorthand."""
    if not (fixed := _FIXED_SUM.fullmatch(text)):
        return text
    return f"{fixed[2]} = {fixed[3]} - {fixed[1].replace('+', '-').rstrip('- ')}"


def _shared_range(groups: list[list[str]], items: list[str], place: int) -> DataError:
    first, second = items[place : place + 2]
    message = (
        f"In “{first}, {second}” the range may or may not apply to “{first}” too. "
        "Put a semicolon between them, and give each its own range."
    )
    name, *bound = re.split(r"\s*([<>≤≥∈])\s*", second)
    if not _NAME.fullmatch(name):
        return DataError(message)
    for_last = "; ".join(item for group in groups for item in group)
    items[place] = " ".join([first, *bound])
    return SharedRangeError(message, _bare(first), "; ".join(map(", ".join, groups)), for_last)


def _bare(name: str) -> str:
    return re.sub(r"[\\{}]", "", name)


def _declare(text: str, declared: Declared) -> None:
    if listed := _LIST.fullmatch(text):
        declared.ranges.append(_listed_range(_bare(listed[1]), _items(listed, declared.constants)))
        return
    if whole := _WHOLE.search(text):
        text = text[: whole.start()] + " > 0" * bool(whole[1] and not _COMPARISON.search(text))
    parts = _COMPARISON.split(text)
    known = {*map(spell, declared.constants), *CONSTANTS}
    named = [i for i in range(0, len(parts), 2) if _NAME.fullmatch(parts[i])]
    places = [i for i in named if spell(parts[i]) not in known] or named[len(named) // 3 :][:1]
    derived = {*map(spell, declared.shorthands)}
    seen = {spell(each.name) for each in declared.ranges} | derived
    mentioned = [{*map(spell, _NAME.findall(part))} for part in parts]
    varying = [i for i, names in enumerate(mentioned) if i in places or names & seen]
    related = len(varying) > 1 or derived & set().union(*mentioned)
    if len(parts) > 1 and (related or (not places and len(seen) > 1)):
        declared.constraints.append(text)
        for place in (i for i in places if spell(parts[i]) not in seen):
            # In 0 < a < b < 1, each lies between the numbers at the ends.
            before = parts[:2] if varying[0] else []
            after = parts[-2:] if varying[-1] < len(parts) - 1 else []
            declared.ranges.append(_range([*before, parts[place], *after], len(before), declared))
        return
    place = places[0] if places else 2 * (len(parts) == 5)
    declared.ranges.append(_range(parts, place, declared)._replace(whole=bool(whole)))


def _range(parts: list[str], place: int, declared: Declared) -> Range:
    (lower, includes_lower), (upper, includes_upper) = _bounds(parts, place)
    low, high = (float(read_end(end, declared.constants)) for end in (lower, upper))
    if SQUARED.fullmatch(parts[place]) and low < 0:
        low, includes_lower = 0.0, False
    closed = includes_lower and math.isfinite(low), includes_upper and math.isfinite(high)
    return Range(_bare(parts[place]), low, high, *closed)


def _listed_range(name: str, items: list[sympy.Expr | str]) -> Range:
    if "..." in items:
        low, high = map(float, run_of(items))
        if any(math.isfinite(end) and end % 1 for end in (low, high)):
            raise DataError(
                f"A list with dots is of whole numbers: write out each value of {name}."
            )
        return Range(name, low, high, math.isfinite(low), math.isfinite(high), whole=True)
    values = tuple(sorted(set(map(float, items))))
    if not math.isfinite(sum(values)):
        raise DataError(f"Every value listed for {name} must be finite.")
    return Range(name, values[0], values[-1], True, True, values=values)


def _bounds(parts: list[str], place: int) -> list[tuple[str, bool]]:
    """The lower and upper bounds on `parts[place]`, each with whether it is included."""
    bounds: dict[bool, tuple[str, bool]] = {}
    for step in (-1, 1):
        if 0 <= place + step < len(parts):
            sign = parts[place + step]
            bounds[(sign in "<≤") == (step == 1)] = parts[place + 2 * step], sign in "≤≥"
    if 2 * len(bounds) + 1 != len(parts):
        name = parts[place] if parts[place].isalnum() else "p"
        raise DataError(f"“{' '.join(parts)}” is not a range. Write it like 0 < {name} < 1.")
    return [bounds.get(False, ("-inf", False)), bounds.get(True, ("inf", False))]


def variables_in(support: str, known: Collection[str]) -> list[str]:
    """The letters that `support` could be giving a range to, the likeliest first."""
    statement = next((_as_inequality(items[0]) for items in _statements(support) if items), "")
    sides = [side.strip() for side in re.split("[<>≤≥=∈]", statement)]
    sides = sides[1:] + sides[:1] if len(sides) == 3 else sides
    letters = [side for side in sides if re.fullmatch(r"\\[a-z]+|[^\W\d_]", side)]
    return [_bare(side) for side in letters if spell(side) not in {*known, *CONSTANTS}]


def read_support(text: str, symbols: Mapping[str, sympy.Expr], variable: str) -> list[Support]:
    """Each thing said of `variable`'s values, as inequalities or as a list of whole numbers."""
    require_short(text, "support")
    said = [_as_inequality(each) for items in _statements(text) for each in items]
    return [_support(each, symbols, variable, each if said[1:] else text) for each in said]


def _support(text: str, symbols: Mapping[str, sympy.Expr], variable: str, typed: str) -> Support:
    if (listed := _LIST.fullmatch(text)) and spell(listed[1]) == spell(variable):
        items = _items(listed, symbols)
        if "..." not in items and all(getattr(item, "is_Number", False) for item in items):
            return Support.of_values(items)
        return Support(*run_of(items), True)
    parts = _COMPARISON.split(text)
    if spell(variable) not in (names := list(map(spell, parts))):
        raise DataError(
            f"“{typed}” is not a range for {variable}. Write it like 0 < {variable} < 1 or "
            f"{variable} > 0 or, for whole numbers, {variable} = 0, 1, 2, ..."
        )
    place = names.index(spell(variable))
    first = max(place - 2, 0)  # of 0 < θ ≤ x, only the nearest link is about x
    ends = _bounds(parts[first : place + 3], place - first)
    return Support(read_end(ends[0][0], symbols), read_end(ends[1][0], symbols))
