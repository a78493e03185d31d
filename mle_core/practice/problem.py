"""What a problem is. All its text is Markdown with $LaTeX$, and none of it is a visitor's."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from string import ascii_lowercase

from mle_core.formatting import plain
from mle_core.practice.codes import Code, Dice

NO_MLE = "There is no MLE"
#: A number, a formula, an option's text, or None for no MLE.
SlipAnswer = float | str | None


@dataclass(frozen=True)
class Slip:
    """A known mistake and the `answer` it leads to."""

    name: str
    answer: SlipAnswer
    why: str


@dataclass(frozen=True)
class Number:
    """`value` is None where there is no MLE, an answer on offer wherever `is_estimate`."""

    value: float | None
    slips: Sequence[Slip]
    is_estimate: bool = True
    unit: str = ""

    @property
    def shown(self) -> str:
        return NO_MLE if self.value is None else f"{plain(self.value)} {self.unit}".strip()

    def spell(self, answer: SlipAnswer) -> str:
        return NO_MLE if answer is None else plain(float(answer))


@dataclass(frozen=True)
class MultipleChoice:
    right: str
    slips: Sequence[Slip]
    options: Mapping[str, str]
    """By letter, in the order they are shown."""

    @classmethod
    def shuffle(cls, dice: Dice, right: str, slips: Sequence[Slip]) -> "MultipleChoice":
        texts = dice.shuffled([right, *(str(slip.answer) for slip in slips)])
        return cls(right, slips, dict(zip(ascii_lowercase, texts, strict=False)))

    @property
    def shown(self) -> str:
        return f"{self.spell(self.right)} {self.right}"

    def letter(self, answer: SlipAnswer) -> str:
        return next(letter for letter, text in self.options.items() if text == answer)

    def spell(self, answer: SlipAnswer) -> str:
        return f"({self.letter(answer)})"


@dataclass(frozen=True)
class Formula:
    text: str
    """As a student might type it."""
    latex: str
    ranges: Mapping[str, tuple[float, float]]
    """Each symbol, and values it can take whatever the others are."""
    slips: Sequence[Slip]

    @property
    def shown(self) -> str:
        return rf"$\displaystyle {self.latex}$"

    def spell(self, answer: SlipAnswer) -> str:
        return f"`{answer}`"


Key = Number | MultipleChoice | Formula


@dataclass(frozen=True)
class Problem:
    given: Mapping[str, object]
    """Everything that the code drew."""
    question: str
    key: Key
    hints: Sequence[str]
    solution: str
    link: Mapping[str, object] | None = None
    """The lesson's settings that show these numbers, unless `given` has its very keys."""
    link_note: str = ""


@dataclass(frozen=True)
class Kind:
    """`name` seeds the numbers and labels saved progress, so it never changes. Nor do its draws."""

    name: str
    lesson: str
    """The lesson's path, which is empty for the first."""
    title: str
    build: Callable[[Dice], Problem] = field(repr=False)
    edition: int = 1

    def problem(self, code: Code) -> Problem:
        return _drawn(self, code)


@lru_cache(maxsize=1024)
def _drawn(kind: Kind, code: Code) -> Problem:
    return kind.build(Dice(code, kind.name))


def listed(values: Iterable[float]) -> str:
    return ", ".join(plain(value, 6) for value in values)


def tenths(values: Iterable[int]) -> list[float]:
    return [value / 10 for value in values]
