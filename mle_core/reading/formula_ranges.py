"""The ranges that go with a formula: “0 < x < θ”, “x = 0, 1, 2, …”, “θ > 0; 0 ≤ p ≤ 1”."""

import math
import re
from itertools import pairwise
from typing import NamedTuple

import sympy

from mle_core.errors import DataError
from mle_core.reading.formula import Symbols, read_formula, require_short

_COMPARISON = re.compile(r"\s*(<=|>=|[<>≤≥⩽⩾])\s*")
INFINITY = re.compile(r"\s*([-−+]?)\s*(∞|oo|inf|infinity|\\infty)\s*", re.IGNORECASE)
_DOTS = re.compile(r"\.{2,}|…|⋯")
_ANY_REAL = re.compile(r"^(all|any)\s+(real\s+)?|\s+(real|in R)$|\s*∈\s*[Rℝ]$")


class Range(NamedTuple):
    """The values that `name` may take."""

    name: str
    lower: float = -math.inf
    upper: float = math.inf
    includes_lower: bool = False
    includes_upper: bool = False


class Support(NamedTuple):
    """The values that x may take; `whole` if only whole numbers."""

    lower: sympy.Expr
    upper: sympy.Expr
    whole: bool = False


def read_end(end: str | float, symbols: Symbols = ()) -> sympy.Expr:
    """One end of a range: a number, an infinity or a formula in `symbols`."""
    text = str(end)
    if infinity := INFINITY.fullmatch(text):
        return -sympy.oo if infinity[1] in ("-", "−") else sympy.oo
    return read_formula(text, symbols)


def read_parameters(text: str) -> list[Range]:
    """Parameters with their ranges, such as “mu; sigma > 0”. A bare name may be any number."""
    require_short(text, "list of parameters")
    ranges: list[Range] = []
    for group in re.split(r"[;\n]", text):
        items = [item.strip() for item in group.split(",") if item.strip()]
        for first, second in pairwise(items):
            if first[-1].isdigit() and second.isdigit():
                raise DataError(f"Write “{first},{second}” with a decimal point.")
            if not _COMPARISON.search(first) and _COMPARISON.search(second):
                raise DataError(
                    f"In “{first}, {second}” the range may or may not apply to “{first}” too. "
                    "Put a semicolon between them, and give each its own range."
                )
        ranges += map(_parameter, items)
    return ranges


def _parameter(text: str) -> Range:
    parts = _COMPARISON.split(_ANY_REAL.sub("", text))
    reversed_pair = len(parts) == 3 and (not parts[0][:1].isalpha() or INFINITY.fullmatch(parts[0]))
    place = 2 if len(parts) == 5 or reversed_pair else 0
    (lower, includes_lower), (upper, includes_upper) = _bounds(parts, place, text)
    low, high = float(read_end(lower)), float(read_end(upper))
    closed = includes_lower and math.isfinite(low), includes_upper and math.isfinite(high)
    return Range(parts[place], low, high, *closed)


def _bounds(parts: list[str], place: int, text: str) -> list[tuple[str, bool]]:
    """The lower and upper bounds on `parts[place]`, each with whether it is included."""
    bounds: dict[bool, tuple[str, bool]] = {}
    for step in (-1, 1):
        if 0 <= place + step < len(parts):
            sign = parts[place + step]
            is_upper = (sign[0] in "<≤⩽") == (step == 1)
            bounds[is_upper] = parts[place + 2 * step], sign not in "<>"
    if 2 * len(bounds) + 1 != len(parts):
        name = parts[place] if parts[place].isalnum() else "p"
        raise DataError(f"“{text}” is not a range. Write it like 0 < {name} < 1.")
    return [bounds.get(False, ("-inf", False)), bounds.get(True, ("inf", False))]


def read_support(text: str, symbols: Symbols) -> Support:
    """The possible values of x, as an inequality or as a list of whole numbers."""
    require_short(text, "support")
    text = _ANY_REAL.sub("", text.strip()) or "x"
    if listed := re.fullmatch(r"x\s*(?:=|∈|in\b)\s*\{?([^<>≤≥(\[].*?)\}?", text):
        return _whole_numbers(listed[1], symbols)
    parts = _COMPARISON.split(text)
    if parts[0] == "|x|" and len(parts) == 3 and parts[1][0] in "<≤⩽":
        reach = read_end(parts[2], symbols)
        return Support(-reach, reach)
    if "x" not in parts:
        raise DataError(
            f"“{text}” is not a range for x. Write it like 0 < x < 1 or x > 0 or, for whole "
            "numbers, x = 0, 1, 2, ..."
        )
    lower, upper = (read_end(end, symbols) for end, _ in _bounds(parts, parts.index("x"), text))
    return Support(lower, upper)


def _whole_numbers(text: str, symbols: Symbols) -> Support:
    runs = [
        [read_end(item, symbols) for item in run.split(",") if item.strip()]
        for run in _DOTS.split(text)
    ]
    steps = [after - before for run in runs for before, after in pairwise(run)]
    if any(step != 1 for step in steps) or not any(runs):
        raise DataError(
            f"“{text}” is not a list of whole numbers that go up in ones. Write it like "
            "x = 0, 1, 2, ... or x = 1, ..., 10."
        )
    return Support(
        runs[0][0] if runs[0] else -sympy.oo, runs[-1][-1] if runs[-1] else sympy.oo, True
    )
