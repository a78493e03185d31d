"""What typesetting and code put around numbers, rewritten as plain text with the same lines."""

import re

from mle_core.reading.notation import narrowed

_CHARACTERS_TO_JUDGE_BY = 4000
_CODE_FENCE = re.compile(r"^```\w*$", re.MULTILINE)
_BOLD = re.compile(r"(?<![\w)])\*\*([^*\n]{1,80})\*\*(?!\w)")
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "0123456789-+")
_TIMES_A_POWER = re.compile(
    r"(?<=\d) ?[×x*·⋅] ?10(?:\^(?:([-+−]?\d{1,3})|[({]([-+−]?\d{1,3})[)}])|([⁻⁺]?[⁰¹²³⁴-⁹]{1,3}))"
    r"(?![.,]?[⁰¹²³⁴-⁹]|\.?\d)"
)
_SUBSCRIPTED = re.compile(r"(?<!\w)([^\W\d_])_?[\d₀-₉]{1,6} ?= ?")
_NUMBER_AS_LABEL = re.compile(
    r"^ *\(?([-+−]?\d[\d.,]{0,20}\+?) ?(?:[:)]|->|→) +(?=\S)(.)", re.MULTILINE
)
_COUNT_IN_BRACKETS = re.compile(r"^ *([-+−]?\d{1,20}\+?) \((\d+)\) *$", re.MULTILINE)
_OPENS_WITH_A_NUMBER = re.compile(r"^ *\(?[-+−]?\d", re.MULTILINE)
_IN_BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]]")


def _as_exponent(power: re.Match[str]) -> str:
    return "e" + "".join(power.groups("")).translate(_SUPERSCRIPTS)


def _without_subscripted_names(text: str) -> str:
    """`x1 = 4, x2 = 7` is a list. With a second letter it is a table, and stays as it is."""
    opening = text[:_CHARACTERS_TO_JUDGE_BY]
    letters = _SUBSCRIPTED.findall(opening)
    on_one_line = any(len(_SUBSCRIPTED.findall(line)) > 1 for line in opening.split("\n"))
    return _SUBSCRIPTED.sub("", text) if on_one_line and len(set(letters)) == 1 else text


def _with_labels_as_a_column(text: str) -> str:
    """The 1 of `1) 12.3` numbers a row. The 0 of `0: 12` or `0 (12)` may be what was counted."""
    opening = text[:_CHARACTERS_TO_JUDGE_BY]
    enough = max(2, len(_OPENS_WITH_A_NUMBER.findall(opening)) - 1)
    for form in (_NUMBER_AS_LABEL, _COUNT_IN_BRACKETS):
        if len(form.findall(opening)) >= enough:
            return form.sub(r"\1  \2", text)  # one space could group digits
    return text


def plain_text(text: str) -> str:
    text = narrowed(text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))
    if "```" in text:
        text = _CODE_FENCE.sub("", text)
    if "*" in text:
        text = _BOLD.sub(r"\1", text)
    if any(sign in text for sign in "^⁰¹²³⁴⁵⁶⁷⁸⁹"):
        text = _TIMES_A_POWER.sub(_as_exponent, text)
    return _with_labels_as_a_column(_without_subscripted_names(text))


def points_as_lines(text: str) -> str:
    """`(1, 2), (3, 5)` or `[[1, 2], [3, 5]]` with a line for each point. Other text is kept."""
    points = _IN_BRACKETS.findall(text)
    if len(points) < 2 or _IN_BRACKETS.sub("", text).strip("[](){},; \t\r\n"):
        return text
    return "\n".join(points)
