"""What a cell looks like: a number, a number with a unit, a gap or a label."""

import re

from mle_core.reading.bounds import bounds_of
from mle_core.reading.notation import could_be_number

MISSING = frozenset(
    {"", ".", "-", "–", "—", "--", "?", "#N/A", "<NA>", "N.A.", "n.a.", "NaN"}
    | {
        spelling
        for word in ("na", "n/a", "nan", "null", "missing")
        for spelling in (word, word.upper())
    }
    | {"None", "Null", "Missing", "N/a"}
)

UNSAVED = " (not calculated)"
"""Follows a workbook's formula that has no saved value."""

LABELLED = re.compile(r"\s*([^\W\d][^:=\t;|,]{0,60}?)\s*(?:[:=]|<-)\s*([-+−–(\[]?\.?\d.*)")
"""`Mass: 1.5` or `x = 1, 2`, as the label and what follows it."""

NO_NAME = re.compile(r"[<>≤≥].*|[-+−]?[\d.,]+\s?[-–/×x*^:±].*\d|N\.?D\.?|n\.?d\.?|BDL")
"""A value that cannot be read, which would otherwise pass for a column's name."""

_RULE = re.compile(r"[-=:+_ ]{3,}")
_COMMENT = re.compile(r"(?:#+|%|//)(?: |$)|#[a-z]")
_DIGIT = re.compile(r"\d")
_DIGITS = re.compile(r"\d+")
_WORD = re.compile(r"[^\W\d_]{2,}")
_LETTER = re.compile(r"[^\W\d_]")
_FIGURE = re.compile(
    r"(?:[^\d:=]{1,60}?(?:[:=,;\t] ?| ))?([-+−]?\d[\d.,]{0,30}(?<=\d))"
    r"(?: ?(?:[±(]|\+/?-|[,;] \D).*| ?\D{0,10})"
)
_ALPHABETS = r"A-Za-zµÀ-ÖØ-öø-ž\u0391-\u03c9\u0400-\u045f\u2126"  # Latin, Greek, Cyrillic, ohm
_SPACE = r"[^\S\t]"  # a tab always ends a cell
_WITH_UNIT = re.compile(
    rf"(?P<sign>[-+−]?)(?:(?P<before>[$£€¥₹₺%]){_SPACE}?)?"
    rf"(?P<digits>[-+−]?[\d.,](?:[\d.,'’]|{_SPACE}){{0,40}}?){_SPACE}?"
    rf"(?P<after>[%€£₺₽]|[°{_ALPHABETS}][{_ALPHABETS}/²³]{{0,9}})?"
)
_MISTYPED = re.compile(
    r"[<>≤≥~≈(]?\s?[-+−]?(?=.*\d)(?![IO]\d$)[\d.,lIoO]+\W{0,3}|[-+−]?(?i:inf|infinity|∞)"
)


def split_unit(cell: str) -> tuple[str, str]:
    """`$1,200` as `1,200` and `$`; `12 kg` as `12` and `kg`; anything else as itself and ''."""
    match = _WITH_UNIT.fullmatch(cell)
    if match and bool(match["before"]) != bool(match["after"]):
        numeral = match["sign"] + match["digits"]
        if could_be_number(numeral):
            return numeral, match["before"] or match["after"]
    return cell, ""


def has_digit(cell: str) -> bool:
    return _DIGIT.search(cell) is not None


def is_quantity(cell: str) -> bool:
    """Whether `cell` is a number, perhaps with a unit, or a range."""
    return could_be_number(cell) or (
        has_digit(cell) and (bool(split_unit(cell)[1]) or bounds_of(cell) is not None)
    )


def is_numeric(cell: str) -> bool:
    """Whether `cell` was meant as a number. A mistyped one, such as `l5`, is no column name."""
    return (
        is_quantity(cell)
        or (len(cell) < 40 and _MISTYPED.fullmatch(cell) is not None)
        or cell.endswith(UNSAVED)
    )


def is_label(cell: str) -> bool:
    return cell not in MISSING and not is_numeric(cell)


def figure_in(cell: str) -> str:
    """The number that a summary gives, as in `5.3 ± 0.2`, `$5.30` or `Mean: 5.3`; else ''."""
    numeral = split_unit(cell)[0]
    if could_be_number(numeral):
        return numeral
    match = _FIGURE.fullmatch(cell)
    return match[1] if match else ""


def pattern(label: str) -> str:
    """What labels in a series share: `Plot 12` and `Site 3` are both `_ 9`; `A` and `B` are `a`."""
    return _DIGITS.sub("9", _LETTER.sub("a", _WORD.sub("_", label[:60])))


def is_serial(shape: str) -> bool:
    """Whether a `pattern` is that of a code, which a word would break, and not that of a name."""
    return "9" in shape or shape == "a" or shape.endswith(" a")


def is_comment(line: str) -> bool:
    return _COMMENT.match(line) is not None


def is_rule(row: tuple[str, ...]) -> bool:
    return all(map(_RULE.fullmatch, filter(None, row)))


def numbers_at(row: tuple[str, ...]) -> list[int]:
    return [] if is_comment(row[0]) else [at for at, cell in enumerate(row) if is_numeric(cell)]
