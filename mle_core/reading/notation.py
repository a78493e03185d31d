"""How one number is written: its sign, decimal mark and digit groups."""

import math
import re
from typing import Literal

DecimalMark = Literal[".", ","]
DECIMAL_MARKS: tuple[DecimalMark, ...] = (".", ",")

_LONGEST_NUMBER = 2000
_MINUS_SIGNS = "−–‒‐‑－"
_GROUP_MARKS = " \u00a0\u202f\u2009'’"


def _grammar(point: str, group: str) -> re.Pattern[str]:
    grouped = (
        rf"[1-9]\d{{0,2}}(?:[{group}]\d{{3}})+|[1-9]\d{{0,2}}(?:[{_GROUP_MARKS}]\d{{3}})+"
        rf"|[1-9]\d?(?:[{group}]\d\d)+[{group}]\d{{3}}"  # lakhs and crores: 12,34,567
    )
    sign = f"[-+{_MINUS_SIGNS}]?"
    plain = rf"(?:\d+(?:[{point}]\d+)?|[{point}]\d+|\d+\.)(?:[eE]{sign}\d+)?"
    return re.compile(rf"{sign}(?:{plain}|(?:{grouped})(?:[{point}]\d+)?)")


def _respelling(point: str, group: str) -> dict[int, str | None]:
    dropped = dict.fromkeys(_GROUP_MARKS + group)
    return str.maketrans({**dropped, **dict.fromkeys(_MINUS_SIGNS, "-"), point: "."})


_GRAMMARS = {".": _grammar(".", ","), ",": _grammar(",", ".")}
_RESPELLINGS = {".": _respelling(".", ","), ",": _respelling(",", ".")}
_WIDE = dict(
    zip("０１２３４５６７８９．，、：；＋＜＞＝\u3000٫", "0123456789.,,:;+<>= .", strict=True)
)
_ANY_WIDE = re.compile(f"[{''.join(_WIDE)}]")
_NONZERO_MANTISSA = re.compile(r"[^eE1-9]*[1-9]")


def quoted(entry: str) -> str:
    """A user's entry, short enough for a message."""
    return f"“{entry}”" if len(entry) <= 40 else f"“{entry[:39]}…”"


def narrowed(text: str) -> str:
    """`text` with full-width digits and marks as ordinary ones. NFKC would also turn m² into m2."""
    return text if text.isascii() else _ANY_WIDE.sub(lambda wide: _WIDE[wide[0]], text)


def is_number(entry: str, decimal: DecimalMark) -> bool:
    return len(entry) <= _LONGEST_NUMBER and _GRAMMARS[decimal].fullmatch(entry) is not None


def could_be_number(entry: str) -> bool:
    return is_number(entry, ".") or is_number(entry, ",")


def parse_number(entry: str, decimal: DecimalMark) -> float | None:
    """The value of `entry`, or None if it is no number or one that a float cannot hold."""
    if not is_number(entry, decimal):
        return None
    plain = decimal == "." and entry.replace(".", "").isdigit()
    value = float(entry if plain else entry.translate(_RESPELLINGS[decimal]))
    if math.isinf(value) or (value == 0 and _NONZERO_MANTISSA.match(entry)):
        return None
    return value


def either_way(entry: str) -> float | None:
    """The value of `entry` with whichever decimal mark suits it: for judging, never for fitting."""
    return parse_number(entry, "." if is_number(entry, ".") else ",")


def why_not_a_number(entry: str) -> str:
    """What to tell someone whose `entry` could not be parsed."""
    marks = [mark for mark in DECIMAL_MARKS if is_number(entry, mark)]
    if not marks:
        return "is not a number. Correct it or remove it."
    if parse_number(entry, marks[0]) is None:
        return "is too large or too small to compute with. Change the units."
    return "does not use the same decimal mark as the other numbers. Write them all one way."
