"""Lists of numbers and lifetimes as people type them, or paste them from R or Python."""

import re
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from mle_core.errors import DataError
from mle_core.reading.limits import MAX_VALUES, check_value_count
from mle_core.reading.notation import (
    DECIMAL_MARKS,
    DecimalMark,
    is_number,
    parse_number,
    quoted,
    why_not_a_number,
)
from mle_core.reading.options import AmbiguousError

_OPENING = re.compile(r"(?:[A-Za-z_][\w.]{0,60} ?(?:<-|=) ?)?(?:c|(?:np\.|numpy\.)?array)?[(\[{]+")
_R_INDEX = re.compile(r"^[ \t]*\[\d+\](?= +\S)", re.MULTILINE)
_HEADING = re.compile(r"[^\d\r\n]*[\r\n]")
# No-break spaces group digits (1 234), so only ordinary white space ends an entry.
_ENTRY = re.compile(r"(?:[^\s;]|(?<=\d)[\u00a0\u202f\u2009](?=\d{3}(?!\d)))+")
_SETTING_NAME = re.compile(r"(?<!\w)([^\W\d]\w{0,30}) *=")
ZERO_PADDED_GROUP = re.compile(r"\d[, ]0\d")  # the 050 of 1,050 is no number of its own


def unwrap(text: str) -> str:
    """`text` without the code around a list: `x <- c(…)`, `[…]`, or the `[1]` that R prints."""
    text = _R_INDEX.sub("", text.lstrip("\ufeff")).strip()
    opening = _OPENING.match(text)
    if opening and text.rstrip(";").endswith((")", "]", "}")):
        inside = text[opening.end() :].rstrip(")]};")
        if not any(bracket in inside for bracket in "([{"):
            # Between brackets the text is code, where a comma always separates.
            return inside if ";" in inside else inside.replace(",", ", ")
    return text


def split_list(text: str, decimal: DecimalMark | None = None) -> tuple[list[str], DecimalMark]:
    """The entries of a list, and the decimal mark they are written with."""
    found = (entry for match in _ENTRY.finditer(text) if (entry := match[0].strip(',"')))
    entries = list(islice(found, MAX_VALUES + 1))
    check_value_count(max(len(entries), text.count(",") // 2))
    numerals = [entry.rstrip("+") for entry in entries if "," in entry]
    if not numerals:
        return entries, decimal or "."

    pieces = [piece.strip('"') for entry in entries for piece in entry.split(",") if piece]
    readings: list[tuple[list[str], DecimalMark]] = [
        (entries, mark)
        for mark in DECIMAL_MARKS
        if all(is_number(entry, mark) for entry in numerals)
    ]
    has_semicolons = ";" in text.rstrip(";")
    if not has_semicolons and not any(map(ZERO_PADDED_GROUP.search, numerals)):
        # 100,200,300 is three values; in 1,200 950 a comma groups digits.
        lone = len(entries) == 1 and not is_number(numerals[0], ",")
        if lone or not any(mark == "." for _, mark in readings):
            readings = [(pieces, "."), *(option for option in readings if option[1] == ",")]
    if decimal:
        return next((option for option in readings if option[1] == decimal), (entries, decimal))
    if len(readings) > 1:
        raise _ambiguity(numerals[0], commas_separate=readings[0][0] is pieces)
    if readings:
        return readings[0]
    return (entries, ",") if has_semicolons else (pieces, ".")


def _ambiguity(entry: str, commas_separate: bool) -> AmbiguousError:
    with_point = entry.replace(",", ".")
    other = entry.replace(",", ", " if commas_separate else "")
    meaning = f"the two values {other}" if commas_separate else other
    return AmbiguousError(
        f"{quoted(entry)} is ambiguous: it could be {with_point}, with a decimal comma, or "
        f"{meaning}. Write it one of those two ways.",
        {f"{entry} is {with_point}": {"decimal": ","}, f"{entry} is {meaning}": {"decimal": "."}},
    )


def _entries(text: str, decimal: DecimalMark | None) -> tuple[list[str], DecimalMark]:
    text = unwrap(text)
    heading = _HEADING.match(text)
    entries, mark = split_list(text[heading.end() :] if heading else text, decimal)
    if not entries:
        raise DataError("There are no numbers yet. Type some, with spaces or commas between them.")
    check_value_count(len(entries))
    return entries, mark


def _values(entries: list[str], decimal: DecimalMark) -> NDArray[np.float64]:
    values = [parse_number(entry, decimal) for entry in entries]
    if None in values:
        place = values.index(None)
        entry = entries[place]
        raise DataError(f"Entry {place + 1}, {quoted(entry)}, {why_not_a_number(entry)}")
    return np.array(values, dtype=float)


def read_numbers(text: str, decimal: DecimalMark | None = None) -> NDArray[np.float64]:
    """Every number in a typed list, or a DataError naming the entry that is not one.

    >>> read_numbers("c(0.3, −0.8, 1.1e2)").tolist()
    [0.3, -0.8, 110.0]
    """
    return _values(*_entries(text, decimal))


def read_settings(text: str) -> dict[str, float]:
    """Names and their values, from text such as `shape = 1, scale = 2.5`."""
    before, *parts = _SETTING_NAME.split(text)
    if before.strip():
        raise DataError(f"{quoted(before.strip())} needs a name and a value, like scale = 1.")
    settings = {}
    for name, written in zip(parts[::2], parts[1::2], strict=True):
        entry = written.strip().rstrip(",; ")
        if name in settings:
            raise DataError(f"{quoted(name)} is given twice. Keep one.")
        value = parse_number(entry, "." if is_number(entry, ".") else ",")
        if value is None or ("," in entry and "." not in entry and is_number(entry, ".")):
            raise DataError(f"Give {quoted(name)} one number, like 2.5, not {quoted(entry)}.")
        settings[name] = value
    return settings


def read_lifetimes(
    text: str, decimal: DecimalMark | None = None
) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """Lifetimes, and which of them are right-censored: `6+` was still going at 6."""
    entries, mark = _entries(text, decimal)
    values = _values([entry.removesuffix("+") or entry for entry in entries], mark)
    if (values < 0).any():
        entry = entries[int(np.argmax(values < 0))]
        raise DataError(f"A lifetime cannot be negative. Correct {quoted(entry)} or remove it.")
    return values, np.array([entry.endswith("+") for entry in entries])
