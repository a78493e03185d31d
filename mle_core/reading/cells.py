"""What a cell looks like: a number, a number with a unit, a gap or a label."""

import re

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

_WITH_UNIT = re.compile(
    r"(?P<sign>[-+−]?)(?:(?P<before>[$£€¥₹])\s?)?(?P<digits>[-+−]?[\d.,][\d.,'’\s]{0,40}?)"
    r"\s?(?P<after>[%€£]|[°µA-Za-z][A-Za-z/²³]{0,9})?"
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


def is_quantity(cell: str) -> bool:
    """Whether `cell` is a number, perhaps with a unit or a censoring mark."""
    return could_be_number(cell.removesuffix("+")) or bool(split_unit(cell)[1])


def is_numeric(cell: str) -> bool:
    """Whether `cell` was meant as a number. A mistyped one, such as `l5`, is no column name."""
    return is_quantity(cell) or (len(cell) < 40 and _MISTYPED.fullmatch(cell) is not None)


def is_label(cell: str) -> bool:
    return cell not in MISSING and not is_numeric(cell)
