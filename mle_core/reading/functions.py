"""A typed function of named parameters, whose names may come from a table's headings."""

import re
from collections.abc import Mapping

import sympy

from mle_core.errors import DataError
from mle_core.reading.formula import read_formula, require_short

_PLAIN = re.compile(r"[A-Za-z][A-Za-z0-9]*|[α-ω]")
_UNAMBIGUOUS = re.compile(r"[^\W\d]\w*(\[.*\])?")
_STAND_IN = "zq{}z"


def as_typed(name: str) -> str:
    """A name that could be read as arithmetic, such as `log dose` or `2020`, takes backquotes."""
    return name if _UNAMBIGUOUS.fullmatch(name) else f"`{name}`"


def read_function(text: str, names: Mapping[str, sympy.Expr]) -> sympy.Expr:
    """Names that the grammar would take apart are swapped for plain ones before it sees them.

    >>> a, b = sympy.symbols("a b")
    >>> read_function("exp(arm[drug]) / `log dose`", {"arm[drug]": a, "log dose": b})
    exp(a)/b
    """
    require_short(text, "function")
    words = {
        name: name if _PLAIN.fullmatch(name) else _STAND_IN.format(number)
        for number, name in enumerate(names)
    }
    swaps = {f"`{name}`": word for name, word in words.items()}
    swaps |= {name: word for name, word in words.items() if as_typed(name) == name != word}
    # A letter beside a name is part of a longer name, but a Greek one stands alone, as in 2πσ².
    choices = "|".join(map(re.escape, sorted(swaps, key=len, reverse=True)))
    pattern = f"(?<![A-Za-z_])(?:{choices})(?![A-Za-z0-9_])"
    text = re.sub(pattern, lambda found: swaps[found[0]], text)
    try:
        return read_formula(text, {words[name]: value for name, value in names.items()})
    except DataError as error:
        typed = {word: as_typed(name) for name, word in words.items()}
        stand_ins = _STAND_IN.format(r"\d+")
        message = re.sub(stand_ins, lambda found: typed.get(found[0], found[0]), str(error))
        raise DataError(message) from None
