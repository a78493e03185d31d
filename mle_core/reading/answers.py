"""A practice answer as a student writes it: with its working, its unit, or in words."""

import re
from decimal import Decimal

from mle_core.errors import DataError
from mle_core.reading.formula import require_short
from mle_core.reading.formula_words import GREEK, plain_characters
from mle_core.reading.notation import parse_number

_SECONDS = {"seconds": 1, "minutes": 60, "hours": 3600, "days": 86_400}
_UNIT = re.compile(
    r"(?<![a-z])\(?(?:(?P<seconds>s|secs?|seconds?)|(?P<minutes>m|mins?|minutes?)"
    r"|(?P<hours>h|hrs?|hours?)|(?P<days>d|days?))(?![a-z])[.)]?",
    re.IGNORECASE,
)
_TIMES = re.compile(r"(?<=[\d)])\s*[xX]\s*(?=[-−\d(.])|\sx\s|\\times|\\cdot")
_SCIENTIFIC = re.compile(
    r"(?P<figures>[-+−–]?[\d.]+)"
    r"(?:\s*(?:[eEᴇ]{1,2}|(?:[*×·⋅]|\s)\s*10\s*(?:\^|\*\*))\s*[({]?"
    r"(?P<power>\s*[-+−–]?\s*\d{1,3})[)}]?)?\s*(?P<percent>%|per ?cent)?"
)
_MLE = (
    r"(finite |global )?(mles?|estimat(e|or)|solution|max(imum|imi[sz]er)?"
    r"( likelihood( estimat(e|or))?)?)"
)
_NAME = rf"([^\W\d]|{'|'.join(GREEK.values())})( hat)?"
_NO_MLE = re.compile(
    rf"(({_MLE}|{_NAME}|it) )?(is )?(none|dne|undefined|non ?existent|not defined|does not exist)"
    rf"|((there (is|exists)|(it|(log )?likelihood|l) (has|attains)) )?no {_MLE}( exists?)?"
    rf"|(there is not|(it |(log )?likelihood |l )?does not have) {_MLE}"
    rf"|{_MLE} is (not|never) (attained|reached)"
)


def says_no_mle(text: str) -> bool:
    """Whether one side of any “because” or “so” says only that there is no MLE.

    >>> says_no_mle("ℓ keeps rising, so there's no maximum"), says_no_mle("no maximum, so 0")
    (True, False)
    """
    require_short(text, "answer")
    text = re.sub(r"n['’]?t\b", " not", re.sub("['’]s", " is", text.lower().replace("ℓ", "l")))
    claim = re.split(r"\b(?:so|hence|therefore)\b", text)[-1]
    claim = re.split(r"\b(?:because|since|as)\b", claim)[0].rpartition("=")[2]
    words = [word for word in re.findall(r"\w+", claim) if word not in ("the", "a", "an")]
    hedges = re.search(r"\b(or|but|unless|except)\b", text)
    return bool(_NO_MLE.fullmatch(" ".join(words))) and not hedges


def final_answer(text: str) -> str:
    """What follows the last equals sign, with decimal points and * for times."""
    if re.search(r"[<>!]=|\bor\b", text):
        raise DataError("Give one answer, not a range or a choice.")
    answer = re.split("[=≈]", text)[-1].strip().removesuffix(".")
    if not answer:
        raise DataError("Type an answer first.")
    return _TIMES.sub("*", re.sub(r",(?=\d)", ".", answer))


def in_unit(answer: str, unit: str) -> str:
    """A number or calculation in `unit`, from one that ends in any unit of time, or in several.

    >>> in_unit("11.3/3 hrs", "hours"), in_unit("3 h 46 min", "hours")
    ('11.3/3', '(3)*3600/3600 + (46)*60/3600')
    """
    units = [_SECONDS[str(match.lastgroup)] for match in _UNIT.finditer(answer)]
    *amounts, rest = (part.strip(" ,") for part in _UNIT.split(answer)[:: _UNIT.groups + 1])
    if unit not in _SECONDS or rest or not all(amounts) or not units:
        return answer
    if units == [_SECONDS[unit]]:
        return amounts[0]
    if len(units) > 1 and not all(amount.replace(".", "").isdigit() for amount in amounts):
        return answer
    pairs = zip(amounts, units, strict=True)
    return " + ".join(f"({amount})*{seconds}/{_SECONDS[unit]}" for amount, seconds in pairs)


def numeral(answer: str) -> Decimal | None:
    """A lone number, percentage or number times a power of ten, with the figures as typed."""
    match = _SCIENTIFIC.fullmatch(plain_characters(answer))
    if match is None:
        return None
    text = re.sub("[−–]", "-", f"{match['figures']}e{match['power'] or 0}".replace(" ", ""))
    if parse_number(text, ".") is None:
        return None
    return Decimal(text).scaleb(-2 if match["percent"] else 0)
