"""What a room can be asked: to drag a guess, to draw a sample each, or to predict."""

import json
import math
import secrets
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape

from mle_core import jobs, markup
from mle_core.errors import DataError
from mle_core.figures.live import Variable
from mle_core.figures.packing import PackedScene
from mle_core.lessons.lesson import OwnSamples
from mle_core.lessons.stage import Stage, with_scene
from mle_core.spreadsheet import CellValue
from mle_core.teaching.light_pages import explorer_data, introduction

#: One browser's answer, which is anonymous.
Vote = tuple[float, ...]

_LETTERS = "abcdefgh"
_NOT_AN_ANSWER = "This is not an answer to the room's question."


class Question(ABC):
    """What its methods return for a browser is JSON."""

    is_slow = False
    """Whether `read`, `echo` and `tally` may wait for a worker."""

    @abstractmethod
    def read(self, sent: object) -> Vote:
        """Raises DataError unless `sent` answers it."""

    @abstractmethod
    def table(self, answers: Sequence[Vote]) -> list[Sequence[CellValue]]: ...

    def echo(self, answer: Vote) -> str:
        """What a phone shows of its own answer."""
        return json.dumps(answer)

    def tally(self, answers: Sequence[Vote]) -> str:
        """What the board shows."""
        return json.dumps(answers)

    def solution(self) -> str:
        """What everyone is sent once the answer is shown."""
        return "null"


@dataclass(frozen=True)
class Asked:
    question: Question
    words: str
    """As HTML."""
    data: str
    """JSON for the room's page."""


@dataclass(frozen=True)
class Guess(Question):
    variables: tuple[Variable, ...]

    def read(self, sent: object) -> Vote:
        if not isinstance(sent, list) or len(sent) != len(self.variables):
            raise DataError(_NOT_AN_ANSWER)
        for value, variable in zip(sent, self.variables, strict=True):
            if type(value) not in (int, float) or not variable.low <= value <= variable.high:
                raise DataError(_NOT_AN_ANSWER)
        return tuple(map(float, sent))

    def table(self, answers: Sequence[Vote]) -> list[Sequence[CellValue]]:
        return [[f"guess of {each.name}" for each in self.variables], *answers]


@dataclass(frozen=True)
class Sampling(Question):
    """An answer is a sample's seed and its estimate, which is NaN if there is none."""

    samples: OwnSamples
    is_slow = True

    def read(self, sent: object) -> Vote:
        seed = secrets.randbits(48)
        return seed, jobs.private.run("Drawing…", self.samples.draw, seed)[0]

    def echo(self, answer: Vote) -> str:
        _, scene = jobs.private.run("Drawing…", self.samples.draw, int(answer[0]))
        return with_scene({}, scene).decode()

    def tally(self, answers: Sequence[Vote]) -> str:
        return with_scene({}, self.samples.pile([estimate for _, estimate in answers])).decode()

    def table(self, answers: Sequence[Vote]) -> list[Sequence[CellValue]]:
        cells = (["no MLE" if math.isnan(estimate) else estimate] for _, estimate in answers)
        return [[f"estimate of {self.samples.name}"], *cells]


@dataclass(frozen=True)
class Prediction(Question):
    count: int
    right: int
    why: str
    """As HTML."""

    def read(self, sent: object) -> Vote:
        match sent:
            case [int(index)] if 0 <= index < self.count:
                return (int(index),)
        raise DataError(_NOT_AN_ANSWER)

    def table(self, answers: Sequence[Vote]) -> list[Sequence[CellValue]]:
        rows: list[Sequence[CellValue]] = [["option", "right"]]
        return rows + [[_LETTERS[int(index)], int(index == self.right)] for (index,) in answers]

    def solution(self) -> str:
        return json.dumps({"right": self.right, "why": self.why})


def _pointed_at(scene: PackedScene) -> tuple[Variable, ...]:
    """The variables that a handle both sets and stands at, other than the data."""
    content = json.loads(scene.json)
    inputs: list[set[str]] = []
    for op, *args in content["nodes"]:
        sources = [] if op in ("variable", "number", "array") else [inputs[arg] for arg in args]
        inputs.append(set(args if op == "variable" else ()).union(*sources))
    panels = [panel for stack in content["columns"] for panel in stack["panels"]]
    handles = [handle for panel in panels for handle in panel.get("handles", ())]
    names = {
        name for h in handles for name in h["moves"] if name in inputs[h["x"]] | inputs[h["y"]]
    }
    return tuple(v for v in scene.variables if v.name in names and v.kind != "observation")


def ask_of(stage: Stage) -> Asked:
    """A guess on the stage's explorer, unless its lesson has everyone draw a sample."""
    lesson, scene = stage.lesson, stage.scene
    if lesson.own_samples:
        question = Sampling(lesson.own_samples(lesson.read(lesson.form(stage.form.values))))
        words = "Each of us draws a sample from the same distribution, and finds its MLE."
        heading = f"<h1>{escape(lesson.heading)}</h1><p>{words}</p>"
        return Asked(question, heading, '{"mode":"sample"}')
    dragged = _pointed_at(scene) if scene else ()
    if not dragged:
        raise DataError("This view has nothing to drag, so the room would have nothing to guess.")
    about = {"mode": "guess", "names": [each.name for each in dragged], **explorer_data(stage)}
    return Asked(Guess(dragged), introduction(stage), with_scene(about, scene).decode())


def _as_html(*texts: str) -> list[str]:
    """Anyone can open a room, so its words may hold no link and no picture."""
    reader = markup.reader().disable(["link", "autolink", "image"])
    return [reader.renderInline(text) for text in texts]


def ask_to_predict(sent: Mapping[str, object]) -> Asked:
    """Any question with options, as Markdown, wherever on a page it stood."""
    match sent:
        case {"ask": str(ask), "answers": list(answers), "right": int(right), "why": str(why)} if (
            0 <= right < len(answers) <= len(_LETTERS) and all(type(a) is str for a in answers)
        ):
            ask, why, *options = jobs.private.run(
                "Asking…", _as_html, ask, why, *answers, timeout=3
            )
            data = json.dumps({"mode": "predict", "options": options})
            return Asked(
                Prediction(len(options), right, why), f"<h1>Predict</h1><p>{ask}</p>", data
            )
    raise DataError("This is not a question with options.")
