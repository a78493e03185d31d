"""A cell that gives a range for its value: `6+`, `<0.1`, `0-100` or `[0, 100)`."""

import re
from typing import NamedTuple

from mle_core.reading.notation import could_be_number, either_way

_LONGEST = 60
_CURRENCY = re.compile(r"[$£€¥₹](?=\d)")
_N = r"[-+−]?(?:\d{1,3}(?:\s\d{3})+(?!\d)|\d(?:[\d.,]*\d)?|\.\d+)(?:[eE][-+]?\d+)?"
_WORDS = r"[^\W\d]+\.?(?:[ '’&]+[^\W\d]+\.?){0,4}"
_UNIT = r"(?: ?(?:%|[^\W\d]{1,10}))?"
_LESS = r"<=?|[≤⩽≦]"
_ONE_SIDED = re.compile(rf"(?:[^\W\d] ?)?(?:({_LESS})|(>=?|[≥⩾≧])) ?({_N}){_UNIT}")
_INEQUALITY = re.compile(rf"({_N}) ?({_LESS}) ?[^\W\d]+ ?({_LESS}) ?({_N})")
_INFINITY = r"[-+−]?(?:∞|(?i:inf))"
_BRACKETS = re.compile(rf"([\[(\]])(?:({_N})|{_INFINITY}) ?[,;] ?(?:({_N})|{_INFINITY})([\])\[])")
_DASHED = re.compile(rf"(?!0\d)({_N}) ?(?:[-–—~〜～]|\.\.) ?(<)? ?({_N}){_UNIT}")
_WORDED = re.compile(rf"(?:{_WORDS} )?({_N}) (?:[-–] )?{_WORDS} ({_N}){_UNIT}")
_OPEN = re.compile(
    rf"{_WORDS} ?({_N}){_UNIT}|({_N}) ?(?:[-–~〜～]|(?:[&+] ?)?(?=..){_WORDS}(?: \+)?)"
)


class Bounds(NamedTuple):
    """An open end is ''. An end's inclusion is None where the cell does not say."""

    lower: str
    upper: str
    includes_lower: bool | None = None
    includes_upper: bool | None = None
    in_words: bool = False
    """`0 to 10` could as well be `5 ft 10`, so it counts only among classes in order."""


def bounds_of(cell: str) -> Bounds | None:
    if not 1 < len(cell) <= _LONGEST:
        return None
    cell = _CURRENCY.sub("", cell)
    if cell.endswith(("-", "–")) and could_be_number(numeral := cell[:-1].rstrip()):
        return Bounds(numeral, "", in_words=True)
    if cell.endswith("+") and could_be_number(numeral := cell[:-1].rstrip()):
        return Bounds(numeral, "")
    if match := _ONE_SIDED.fullmatch(cell):
        less, more, end = match.groups()
        return Bounds("", end, None, less != "<") if less else Bounds(end, "", more != ">")
    if match := _INEQUALITY.fullmatch(cell):
        found = Bounds(match[1], match[4], match[2] != "<", match[3] != "<")
    elif match := _BRACKETS.fullmatch(cell):
        found = Bounds(match[2] or "", match[3] or "", match[1] == "[", match[4] == "]")
    elif match := _DASHED.fullmatch(cell):
        found = Bounds(match[1], match[3], None, False if match[2] else None)
    elif match := _WORDED.fullmatch(cell):
        found = Bounds(match[1], match[2], in_words=True)
    else:
        return None
    ends = [either_way(end) for end in found[:2] if isinstance(end, str) and end]
    known = [end for end in ends if end is not None]
    return found if ends and ends == sorted(set(known)) else None


def open_end(cell: str) -> str | None:
    """The number in `over 20` or `4 or more`. Which way it runs is for its neighbours to say."""
    match = _OPEN.fullmatch(cell) if len(cell) <= _LONGEST else None
    return match and (match[1] or match[2])
