"""Marks what a student typed or chose."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from typing import Protocol, TypeVar

from mle_core import workers
from mle_core.errors import DataError
from mle_core.formatting import plain
from mle_core.practice.equivalence import first_equivalent, value_of
from mle_core.practice.problem import Formula, Key, MultipleChoice, Number, Slip
from mle_core.reading.answers import final_answer, in_unit, numeral, says_no_mle
from mle_core.reading.formula_ranges import INFINITY

#: Three significant figures are never further out than this.
TOLERANCE = 0.005
_NEAR = 0.02
_SECONDS = 3.0

T = TypeVar("T")


class Runner(Protocol):
    def __call__(self, function: Callable[..., T], /, *args: object, timeout: float) -> T: ...


class Outcome(StrEnum):
    RIGHT = "right"
    CLOSE = "close"
    WRONG = "wrong"


@dataclass(frozen=True)
class Grade:
    outcome: Outcome
    feedback: str = ""
    slip: Slip | None = None
    reading: str = ""
    """How a formula or a calculation was understood, as Markdown built from its value alone."""

    @property
    def words(self) -> str:
        """What the student is told, as Markdown."""
        opening = {
            Outcome.RIGHT: "**Right.**",
            Outcome.CLOSE: f"**Nearly.** {self.feedback}",
            Outcome.WRONG: f"Not yet. {self.feedback or 'Check your working and try again.'}",
        }
        return f"{opening[self.outcome]} {self.reading}"


def mark(key: Key, answer: str, run: Runner = workers.run) -> Grade:
    """Mark `answer`, or raise DataError if it cannot be read.

    Whatever needs the formula reader goes through `run`, which can stop it.
    """
    if isinstance(key, MultipleChoice):
        return _mark_choice(key, answer.strip())
    if says_no_mle(answer):
        return _mark_no_mle(key)
    if isinstance(key, Formula):
        return _mark_formula(key, final_answer(answer), run)
    return _mark_number(key, final_answer(answer), run)


def _slipped(slip: Slip, reading: str = "") -> Grade:
    return Grade(Outcome.WRONG, f"**{slip.name}.** {slip.why}", slip, reading)


def _mark_choice(key: MultipleChoice, letter: str) -> Grade:
    if letter not in key.options:
        raise DataError("Choose one of the options first.")
    slip = next((slip for slip in key.slips if slip.answer == key.options[letter]), None)
    return _slipped(slip) if slip else Grade(Outcome.RIGHT)


def _mark_no_mle(key: Number | Formula) -> Grade:
    if isinstance(key, Number) and key.value is None:
        return Grade(Outcome.RIGHT)
    slip = next((slip for slip in key.slips if slip.answer is None), None)
    return _slipped(slip) if slip else Grade(Outcome.WRONG, "This one does have an answer.")


def _mark_formula(key: Formula, answer: str, run: Runner) -> Grade:
    candidates, ranges = (key.text, *(slip.answer for slip in key.slips)), tuple(key.ranges.items())
    place, latex = run(first_equivalent, answer, candidates, ranges, timeout=_SECONDS)
    reading = rf"Read as $\displaystyle {latex}$" if latex else ""
    if place is None:
        return Grade(Outcome.WRONG, reading=reading)
    return (
        _slipped(key.slips[place - 1], reading) if place else Grade(Outcome.RIGHT, reading=reading)
    )


def _mark_number(key: Number, answer: str, run: Runner) -> Grade:
    answer = in_unit(answer, key.unit)
    if INFINITY.fullmatch(answer):
        limit = "**Infinity is not a number.** If ℓ never stops rising, there is no MLE."
        return Grade(Outcome.CLOSE if key.value is None else Outcome.WRONG, limit)
    digits, reading = numeral(answer), ""
    if digits is None:
        typed = run(value_of, answer, timeout=_SECONDS)
        reading = f"Read as {plain(typed, 6)} {key.unit}".strip() + "."
    else:
        typed = float(digits)

    def agrees(value: float) -> bool:
        return _within(typed, value, TOLERANCE) or _is_rounding(digits, value, like_a_table=True)

    if key.value is not None and agrees(key.value):
        return Grade(Outcome.RIGHT, reading=reading)
    gaps = {
        slip: abs(typed - slip.answer)
        for slip in key.slips
        if isinstance(slip.answer, int | float) and agrees(slip.answer)
    }
    if gaps:
        return _slipped(min(gaps, key=gaps.__getitem__), reading)
    if key.value is not None and (
        _within(typed, key.value, _NEAR) or _is_rounding(digits, key.value)
    ):
        advice = "Keep more digits as you work, and give three significant figures."
        return Grade(Outcome.CLOSE, advice, reading=reading)
    return Grade(Outcome.WRONG, reading=reading)


def _within(typed: float, value: float, share: float) -> bool:
    return abs(typed - value) <= share * abs(value)


def _is_rounding(digits: Decimal | None, value: float, like_a_table: bool = False) -> bool:
    """A z table gives two figures that reach the second decimal. A calculation is not rounded."""
    if not digits:
        return False
    _, figures, exponent = digits.as_tuple()
    if like_a_table and (len(figures) < 2 or int(exponent) > -2):
        return False
    # A hair over half a unit, so that a tie may be rounded either way.
    return abs(float(digits) - value) <= 0.500001 * 10.0 ** int(exponent)
