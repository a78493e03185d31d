"""Reads a lesson's settings from its link. Each reading also records the control that shows it."""

import math
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal, TypeVar

from mle_core.errors import DataError
from mle_core.formatting import plain
from mle_core.lessons.common.doubts import settle
from mle_core.lessons.controls import (
    Button,
    Control,
    Edit,
    Field,
    Group,
    Note,
    NumberBox,
    Selector,
    TextBox,
    Toggle,
)
from mle_core.reading import AmbiguousError, Typed, read_numbers

IntOrFloat = TypeVar("IntOrFloat", int, float)

PROJECTOR, ANSWER = "projector", "at.answer"
MAX_SEED = 999_999
MAX_SIMULATED = 1000
#: Lessons compute in the server's own process, so their typed data must stay small.
LONGEST_TEXT = 50_000


class Waiting(Exception):
    """There is nothing to show until the visitor answers a question or brings a file."""


@dataclass(frozen=True)
class Case:
    """A telling case: the link that loads it, and what to notice once it is on screen."""

    label: str
    values: Mapping[str, str]
    note: str = ""
    note_on_own_data: str | None = None
    """A case that has one keeps the visitor's data. Any other replaces them."""


def spell(value: object) -> str:
    """A value as a link holds it: the shortest text that reads back exactly."""
    if isinstance(value, list):
        return ", ".join(map(spell, value))
    return str(int(value)) if isinstance(value, bool) else str(value).removesuffix(".0")


def _quoted(words: str) -> str:
    return f"“{' '.join(words[:80].split())}”"


def _number_within(text: str, low: float, high: float, whole: bool) -> float | None:
    try:
        value = float(text)
    except ValueError:
        return None
    usable = math.isfinite(value) and low <= value <= high and (value.is_integer() or not whole)
    return value if usable else None


def _range(low: float, high: float, whole: bool) -> str:
    return f"{'a whole number' if whole else 'a number'} from {plain(low, 7)} to {plain(high, 7)}"


class Form:
    """One reading of a link. Keys that begin with _ are the tab's own, and are in no address."""

    def __init__(
        self, values: Mapping[str, str], question: str = "", cases: Sequence[Case] = ()
    ) -> None:
        self.values, self.question, self.cases = values, question, cases
        self.row = Group("row")
        self.above = Group("column", items=[self.row])
        """What stands above the explorer."""
        self.below = Group("column")
        self.read: set[str] = set()
        self.typed: set[str] = set()
        """The keys that hold the visitor's own data."""
        self.refused: dict[str, str] = {}
        """Why each of these values, which no box can show, gave way to the page's own."""
        self.amendments: dict[str, str | None] = {}
        """What the browser is to write into the link, which shows the same page afterwards."""
        self._obstacles: list[DataError | Waiting] = []
        self._group = self.row

    def get(self, key: str) -> str | None:
        self.read.add(key)
        return self.values.get(key)

    @property
    def projected(self) -> bool:
        return self.get(PROJECTOR) == "1"

    @property
    def answer_hidden(self) -> bool:
        return self.get(ANSWER) == "0"

    def add(self, control: Control) -> None:
        self._group.items.append(control)

    def group(
        self, style: Literal["row", "column", "columns", "fold", "question"], label: str = ""
    ) -> Group:
        self.add(group := Group(style, label))
        return group

    @contextmanager
    def within(self, group: Group) -> Iterator[None]:
        outer, self._group = self._group, group
        try:
            yield
        finally:
            self._group = outer

    def fold_all_but(self, keys: Sequence[str]) -> None:
        """Move the row's other controls into one fold, with those of any fold not named too."""
        kept: list[Control] = []
        fold = Group("fold", "More settings")

        def sort(group: Group) -> None:
            for item in group.items:
                if isinstance(item, Group) and item.style == "row":
                    sort(item)
                elif isinstance(item, Group) and item.style == "fold" and item.label not in keys:
                    fold.items += item.items
                elif isinstance(item, Field | Button) and item.key not in keys:
                    fold.items.append(item)
                else:
                    kept.append(item)

        sort(self.row)
        self.row.items = kept + [fold] * bool(fold.items)

    def check(self) -> None:
        """Raise for the first box that cannot be used. The others have been recorded by then."""
        if self._obstacles:
            raise self._obstacles[0]

    def keep(self, key: str) -> None:
        """Treat `key` as typed data, whether or not its box is shown. A case's data are not."""
        text = self.values.get(key)
        if text is not None and all(case.values.get(key) != text for case in self.cases):
            self.typed.add(key)

    def refuse(self, key: str, requirement: str) -> None:
        given = _quoted(f"{key}={self.values[key]}")
        self.refused[key] = f"The link's {given} cannot be used: it must be {requirement}."

    @property
    def warnings(self) -> dict[str, str]:
        """What a visitor is told of each refused value."""
        instead = "The page's own value is shown instead."
        return {key: f"{why} {instead}" for key, why in self.refused.items()}

    def linked_number(self, key: str, low: float, high: float, whole: bool = False) -> float | None:
        """A number that has no box."""
        if (text := self.get(key)) is None:
            return None
        if (value := _number_within(text, low, high, whole)) is None:
            self.refuse(key, _range(low, high, whole))
        return value

    def linked_option(self, key: str, options: Collection[str]) -> str | None:
        if (value := self.get(key)) is None or value in options:
            return value
        self.refuse(key, "one of " + ", ".join(options))
        return None

    def position(self, name: str) -> float | None:
        """Where the visitor left an explorer's variable. A release then draws the page again."""
        return self.linked_number(f"at.{name}", -1e300, 1e300)

    def number(
        self,
        key: str,
        label: str,
        default: IntOrFloat,
        low: IntOrFloat,
        high: IntOrFloat,
        *,
        step: IntOrFloat | None = None,
        shown: IntOrFloat | None = None,
        clears: Sequence[str] = (),
        sets: Mapping[str, str | None] | None = None,
        width: int = 12,
    ) -> IntOrFloat:
        """A number from `low` to `high`; whole if `default` is an int.

        `shown` stands in while the link has none. One out of range stays in its box, for a later
        edit may move its limits.
        """
        whole, text = isinstance(default, int), self.get(key)
        value = min(max(default if shown is None else shown, low), high)
        if text is not None and (typed := _number_within(text, low, high, whole)) is not None:
            value = type(default)(typed)
        elif text is not None:
            requirement = f"must be {_range(low, high, whole)}, not {_quoted(text)}"
            self._obstacles.append(DataError(f"{_quoted(label)} {requirement}."))
        box = key, label, text or spell(value), spell(default), Edit(sets or {}, clears), width
        self.add(NumberBox(*box, low=low, high=high, step=step or (1 if whole else None)))
        return value

    def choice(
        self,
        key: str,
        label: str,
        options: Mapping[str, str],
        default: str | None = None,
        *,
        style: Literal["buttons", "list"] = "buttons",
        clears: Sequence[str] = (),
        pinned: bool = False,
        advanced: Sequence[str] = (),
        help: str = "",
    ) -> str:
        """One of `options`, which maps link values to labels. The default is the first.

        A `pinned` choice stays in the link even so, because its default may change.
        """
        default = default or next(iter(options))
        value = self.linked_option(key, options) or default
        shared = key, label, value, None if pinned else default, Edit(clears=clears)
        self.add(Selector(*shared, help=help, options=options, style=style, advanced=advanced))
        return value

    def ask(
        self,
        key: str,
        question: str,
        answers: Sequence[str],
        clears: Sequence[str] = (),
        given: str | None = None,
    ) -> int | None:
        """The index of the answer chosen, or None. `given` stands in while the link has none."""
        options = {str(index): answer for index, answer in enumerate(answers)}
        value = self.linked_option(key, options) or given
        shared = key, question, value or "", None, Edit(clears=clears)
        self.add(Selector(*shared, options=options, style="question"))
        return None if value is None else int(value)

    def toggle(
        self, key: str, label: str, default: bool = False, clears: Sequence[str] = ()
    ) -> bool:
        linked = self.linked_number(key, 0, 1, whole=True)
        value = default if linked is None else bool(linked)
        self.add(Toggle(key, label, spell(value), spell(default), Edit(clears=clears)))
        return value

    def text(
        self,
        key: str,
        label: str,
        default: str,
        *,
        shown: str | None = None,
        clears: Sequence[str] = (),
        sets: Mapping[str, str] | None = None,
        holds_data: bool = False,
        lines: int = 1,
        width: int | None = None,
        placeholder: str = "",
        help: str = "",
        longest: int = LONGEST_TEXT,
    ) -> str:
        """A text box. `shown` stands in while the link has no text, as simulated data do."""
        if (value := self.get(key)) is None:
            value = default if shown is None else shown
        if holds_data:
            self.keep(key)
        shared = key, label, value, default, Edit(sets or {}, clears), width, help
        self.add(TextBox(*shared, lines=lines, placeholder=placeholder, holds_data=holds_data))
        if len(value) > longest:
            self._obstacles.append(
                DataError(
                    f"That is {len(value):,} characters, and this box takes {longest:,}. "
                    "For larger data, upload a file on the page that fits your own data."
                )
            )
        return value

    def data(
        self,
        key: str,
        label: str,
        default: str,
        *,
        reader: Callable[[Typed], object] = read_numbers,
        shown: str | None = None,
        clears: Sequence[str] = (),
        sets: Mapping[str, str] | None = None,
        holds_data: bool = True,
        lines: int = 1,
        width: int | None = None,
        longest: int = LONGEST_TEXT,
    ) -> Typed:
        """A box of numbers, and the answers to whatever `reader` finds doubtful in it."""
        doubts = f"{key}-doubt"
        text = self.text(
            key,
            label,
            default,
            shown=shown,
            clears=[*clears, f"{doubts}*"],
            sets=sets,
            holds_data=holds_data,
            lines=lines,
            width=width,
            longest=longest,
        )
        if key not in self.values or len(text) > longest:
            return Typed(text)
        with self.within(self.above):
            answers, settled = settle(
                self, doubts, lambda given: _doubt(reader, Typed(text, given))
            )
        if not settled:
            self._obstacles.append(Waiting())
        return Typed(text, answers)

    def button(self, key: str, label: str, sets: Mapping[str, str | None]) -> None:
        self.add(Button(key, label, Edit(sets)))

    def caption(self, text: str) -> None:
        self.add(Note(text))

    def seed(self) -> int | None:
        """The link's seed, or None while the data are not simulated."""
        linked = self.linked_number("seed", 0, MAX_SEED, whole=True)
        return None if linked is None else int(linked)

    def simulation(self, size: int) -> tuple[int | None, int]:
        """The link's seed, and its sample size or else `size`."""
        return self.seed(), int(self.linked_number("size", 1, MAX_SIMULATED, whole=True) or size)

    def simulate_button(self, replaces: Sequence[str], label: str = "Simulate a sample") -> None:
        """Move on to the next seed, dropping the link's values that the new sample `replaces`."""
        following = str((self.seed() or 0) % MAX_SEED + 1)
        self.button("simulate", label, {**dict.fromkeys(replaces), "seed": following})


def _doubt(reader: Callable[[Typed], object], typed: Typed) -> AmbiguousError | None:
    """Any other refusal is left to the lesson, which knows its own limits."""
    try:
        reader(typed)
    except DataError as refusal:
        return refusal if isinstance(refusal, AmbiguousError) else None
    return None
