"""Lists of numbers as people type them, or paste them from R or Python."""

import re
from itertools import islice

from mle_core.errors import DataError
from mle_core.reading.limits import MAX_VALUES, check_value_count
from mle_core.reading.notation import (
    DECIMAL_MARKS,
    DecimalMark,
    either_way,
    is_number,
    quoted,
)
from mle_core.reading.options import AmbiguousError

_OPENING = re.compile(r"(?:[A-Za-z_][\w.]{0,60} ?(?:<-|=) ?)?(?:c|(?:np\.|numpy\.)?array)?[(\[{]+")
_R_INDEX = re.compile(r"^[ \t]*\[\d+\](?= +\S)", re.MULTILINE)
# No-break spaces group digits (1 234), so only ordinary white space ends an entry.
_ENTRY = re.compile(r"(?:[^\s;]|(?<=\d)[\u00a0\u202f\u2009](?=\d{3}(?!\d)))++")
_SETTING_NAME = re.compile(r"(?<!\w)([^\W\d]\w{0,30}(?:\[[^\]=]{0,60}\])?) *=")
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


def split_list(text: str, decimal: DecimalMark | None = None) -> list[str]:
    """The entries of a list. This settles only whether commas separate them."""
    check_value_count(text.count(",") // 2)
    found = (entry for match in _ENTRY.finditer(text) if (entry := match[0].strip(',"')))
    entries = list(islice(found, MAX_VALUES + 1))
    check_value_count(len(entries))
    numerals = [entry.strip("+<>≤≥") for entry in entries if "," in entry]
    if not numerals or ";" in text.rstrip(";"):
        return entries
    pieces = [piece.strip('"') for entry in entries for piece in entry.split(",") if piece]
    marks = [mark for mark in DECIMAL_MARKS if all(is_number(each, mark) for each in numerals)]
    if not marks:
        return pieces
    if any(map(ZERO_PADDED_GROUP.search, numerals)):
        return entries
    # 100,200,300 is three values; in 1,200 950 a comma groups digits or is a decimal mark.
    if "." in marks:
        return pieces if len(entries) == 1 and "," not in marks else entries
    if decimal:
        return pieces if decimal == "." else entries
    if any("." in entry and not is_number(entry.strip("+<>≤≥"), ",") for entry in entries):
        return pieces
    entry = numerals[0]
    with_point, apart = entry.replace(".", "").replace(",", "."), entry.replace(",", ", ")
    raise AmbiguousError(
        f"{quoted(entry)} is ambiguous: it could be {with_point}, with a decimal comma, or the two "
        f"values {apart}. Which is meant?",
        {
            f"{entry} is {with_point}": {"decimal": ","},
            f"{entry} is the two values {apart}": {"decimal": "."},
        },
    )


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
        value = either_way(entry)
        if value is None or ("," in entry and "." not in entry and is_number(entry, ".")):
            raise DataError(f"Give {quoted(name)} one number, like 2.5, not {quoted(entry)}.")
        settings[name] = value
    return settings
