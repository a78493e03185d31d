"""Marks what a student typed or chose."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from typing import Any

from mle_core import workers
from mle_core.errors import DataError
from mle_core.formatting import plain
from mle_core.practice.equivalence import first_equivalent, value_of
from mle_core.practice.problem import Choice, Formula, Key, Number, Slip
from mle_core.reading.formula import require_short
from mle_core.reading.notation import parse_number

#: Three significant figures are never further out than this.
TOLERANCE = 0.005
_NEAR = 0.02
_SECONDS = 3.0
_SAYS_NO_MLE = re.compile(
    r"(there is |there's )?no mle( exists)?|none|dne|(it |the mle )?does ?n[o'’]t exist"
)
_DECIMAL_COMMA = re.compile(r",(?=\d)")
_INFINITY = re.compile(r"[-+−]?\s*(∞|inf|infinity)")


class Outcome(StrEnum):
    RIGHT = "right"
    CLOSE = "close"
    WRONG = "wrong"


@dataclass(frozen=True)
class Mark:
    outcome: Outcome
    feedback: str = ""
    slip: Slip | None = None
    reading: str = ""
    """How a formula or a calculation was understood, as Markdown built from its value alone."""


def mark(key: Key, answer: str, run: Callable[..., Any] = workers.run) -> Mark:
    """Mark `answer`, or raise DataError if it cannot be read.

    Whatever needs the formula reader goes through `run`, which can stop it.
    """
    require_short(answer, "answer")
    answer = _DECIMAL_COMMA.sub(".", answer.strip())
    if isinstance(key, Choice):
        return _mark_choice(key, answer)
    answer = re.split("[=≈]", answer)[-1].strip().removesuffix(".")
    if not answer:
        raise DataError("Type an answer first.")
    if _SAYS_NO_MLE.fullmatch(answer.lower()):
        return _mark_no_mle(key)
    if isinstance(key, Formula):
        return _mark_formula(key, answer, run)
    return _mark_number(key, answer, run)


def _slipped(slip: Slip, reading: str = "") -> Mark:
    return Mark(Outcome.WRONG, f"**{slip.name}.** {slip.why}", slip, reading)


def _mark_choice(key: Choice, letter: str) -> Mark:
    if letter not in key.options:
        raise DataError("Choose one of the options first.")
    slip = next((slip for slip in key.slips if slip.answer == key.options[letter]), None)
    return _slipped(slip) if slip else Mark(Outcome.RIGHT)


def _mark_no_mle(key: Number | Formula) -> Mark:
    if isinstance(key, Number) and key.value is None:
        return Mark(Outcome.RIGHT)
    slip = next((slip for slip in key.slips if slip.answer is None), None)
    return _slipped(slip) if slip else Mark(Outcome.WRONG, "This one does have an answer.")


def _mark_formula(key: Formula, answer: str, run: Callable[..., Any]) -> Mark:
    candidates, ranges = (key.text, *(slip.answer for slip in key.slips)), tuple(key.ranges.items())
    place, latex = run(first_equivalent, answer, candidates, ranges, timeout=_SECONDS)
    reading = rf"Read as $\displaystyle {latex}$" if latex else ""
    if place is None:
        return Mark(Outcome.WRONG, reading=reading)
    return (
        _slipped(key.slips[place - 1], reading) if place else Mark(Outcome.RIGHT, reading=reading)
    )


def _mark_number(key: Number, answer: str, run: Callable[..., Any]) -> Mark:
    if _INFINITY.fullmatch(answer.lower()):
        limit = "**Infinity is not a number.** If ℓ never stops rising, there is no MLE."
        return Mark(Outcome.CLOSE if key.value is None else Outcome.WRONG, limit)
    typed, reading = _read_number(answer, key.unit), ""
    if typed is None:
        value = run(value_of, answer, timeout=_SECONDS)
        typed, reading = Decimal(repr(value)), f"Read as {plain(value, 6)}."
    if key.value is not None and _agrees(typed, key.value):
        return Mark(Outcome.RIGHT, reading=reading)
    gaps = {
        slip: abs(float(typed) - slip.answer)
        for slip in key.slips
        if isinstance(slip.answer, int | float) and _agrees(typed, slip.answer)
    }
    if gaps:
        return _slipped(min(gaps, key=gaps.__getitem__), reading)
    if key.value is not None and (
        _within(typed, key.value, _NEAR) or (typed and _is_rounding(typed, key.value))
    ):
        advice = "Keep more digits as you work, and give three significant figures."
        return Mark(Outcome.CLOSE, advice, reading=reading)
    return Mark(Outcome.WRONG, reading=reading)


def _read_number(answer: str, unit: str) -> Decimal | None:
    """A lone number or percentage, with as many decimals as were typed."""
    if unit:
        answer = re.sub(rf"(?i)\s*({unit}?|{unit[:3]}s?|{unit[0]}|{unit[0]}rs?)$", "", answer)
    numeral = answer.removesuffix("%").strip()
    value = parse_number(numeral, ".")
    if value is None:
        return None
    decimals = len(numeral.partition(".")[2])
    typed = Decimal(repr(value) if "e" in numeral.lower() else f"{value:.{decimals}f}")
    return typed.scaleb(-2) if answer.endswith("%") else typed


def _agrees(typed: Decimal, value: float) -> bool:
    """Three significant figures, or two that reach the second decimal, as a z table gives."""
    _, digits, exponent = typed.as_tuple()
    like_a_table = len(digits) >= 2 and int(exponent) <= -2
    return _within(typed, value, TOLERANCE) or (like_a_table and _is_rounding(typed, value))


def _within(typed: Decimal, value: float, share: float) -> bool:
    return abs(float(typed) - value) <= share * abs(value)


def _is_rounding(typed: Decimal, value: float) -> bool:
    # A hair over half a unit, so that a tie may be rounded either way.
    return abs(float(typed) - value) <= 0.500001 * 10.0 ** int(typed.as_tuple().exponent)
