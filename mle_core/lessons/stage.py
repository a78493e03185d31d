"""A page's first screen as a function of its link: question, controls, scene and cases."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from mle_core.errors import DataError
from mle_core.figures.packing import PackedScene
from mle_core.lessons.controls import EVERYTHING, Button, Edit
from mle_core.lessons.guide import GUIDE, GuideStep
from mle_core.lessons.lesson import AnyLesson
from mle_core.lessons.settings import PROJECTOR, Case, Form, Waiting

#: Answering and reading on leave a case in place, as dragging does.
_PASSING = (PROJECTOR, GUIDE, "guess", "code")


@dataclass(frozen=True)
class Stage:
    lesson: AnyLesson
    form: Form
    scene: PackedScene | None = None
    rest: Mapping[str, str] = field(default_factory=dict)
    """The scene's values that only Python can compute, at the link's probe."""
    error: DataError | None = None

    @property
    def step_number(self) -> int:
        """That of the guide's step on screen, or 0."""
        return _step_number(self.lesson, self.form) if self.scene else 0

    @property
    def step(self) -> GuideStep | None:
        return self.lesson.guide[self.step_number - 1] if self.step_number else None

    @property
    def case(self) -> Case | None:
        """The one that is on screen."""
        return next((case for case in self.form.cases if self._is_loaded(case)), None)

    @property
    def note(self) -> str:
        if self.case is None or self.scene is None or self.form.answer_hidden:
            return ""
        return (self.case.note_on_own_data or "") if self.form.typed else self.case.note

    @property
    def case_buttons(self) -> list[Button]:
        shown = self.case
        buttons = [
            Button(case.label, case.label, _loading(case), "chosen" if case is shown else "pill")
            for case in self.form.cases
        ]
        return [*buttons, Button("reset", "↺ Reset", RESET, "pill")] if buttons else []

    def _is_loaded(self, case: Case) -> bool:
        values = self.form.values
        kept = () if case.note_on_own_data is None else self.form.typed
        own = {key: text for key, text in _settings(values).items() if _box_of(key) not in kept}
        return bool(own) and own == _settings(case.values) and case.values.keys() <= values.keys()


RESET = Edit({EVERYTHING: None})


def _loading(case: Case) -> Edit:
    if case.note_on_own_data is None:
        return Edit({EVERYTHING: None, **case.values})
    return Edit(case.values, [EVERYTHING])


def _box_of(key: str) -> str:
    return key.partition("-doubt")[0]


def _settings(values: Mapping[str, str]) -> dict[str, str]:
    return {
        key: text
        for key, text in values.items()
        if "." not in key and key not in _PASSING and not key.startswith("_")
    }


def _step_number(lesson: AnyLesson, form: Form) -> int:
    return int((lesson.guide and form.linked_number(GUIDE, 1, len(lesson.guide), whole=True)) or 0)


def _form(lesson: AnyLesson, values: Mapping[str, str]) -> Form:
    """A step's own settings stand in for any that the link lacks."""
    number = _step_number(lesson, form := lesson.form(values))
    if number:
        opening = lesson.guide[number - 1].link
        form = lesson.form({**opening, **values})
        form.amendments |= {key: text for key, text in opening.items() if key not in values}
    return form


def stage_of(
    lesson: AnyLesson,
    values: Mapping[str, str],
    on_fault: Callable[[Exception], DataError] | None = None,
) -> Stage:
    """`on_fault` puts a bug into words, so that the controls stay and a value can be changed."""
    form = _form(lesson, values)
    try:
        scene = lesson.packed_scene(settings := lesson.read(form))
        if lesson.own_question:
            form.question = lesson.own_question(settings)
        if _step_number(lesson, form):
            form.typed.clear()  # the step's data, which nobody would ask to have back
        return Stage(lesson, form, scene, _at_rest(scene, form) if scene else {})
    except DataError as error:
        return Stage(lesson, form, error=error)
    except Waiting:
        return Stage(lesson, form)
    except Exception as fault:
        if on_fault is None:
            raise
        return Stage(lesson, form, error=on_fault(fault))


def positions_in(scene: PackedScene, form: Form) -> dict[str, float]:
    """Where the link leaves each of the scene's variables."""
    state = {}
    for each in scene.variables:
        at = form.linked_number(f"at.{each.name}", each.low, each.high, each.kind == "switch")
        state[each.name] = each.start if at is None else at
    return state


def _at_rest(scene: PackedScene, form: Form) -> dict[str, str]:
    # Read apart from the form where possible: a release asks again only for what the form read.
    dragged = form if scene.on_release else Form(form.values)
    state = positions_in(scene, dragged)
    form.refused |= dragged.refused
    return scene.rest(state)


def with_scene(about: dict[str, object], scene: PackedScene | None, held: str = "") -> bytes:
    """`about` as JSON, with a scene that is JSON already, unless the browser has `held` it."""
    digest = scene.digest if scene else None
    packed = scene.json if scene and digest != held else b"null"
    return b'{"scene":' + packed + b"," + json.dumps(about | {"digest": digest})[1:].encode()
