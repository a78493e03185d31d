"""A problem's link must be one that its lesson accepts. The browser tests read its numbers."""

import pytest

from mle_core.practice import KINDS, Code, problem_for
from pages.parts.practice.links import target
from tests.support.lessons import open_lesson, scenes


@pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)
def test_the_lesson_uses_every_value_in_the_link(kind):
    values = target(kind, problem_for(Code("LINKS"), kind.name)).values
    app = open_lesson(kind.lesson, values)
    assert not app.error and not app.session_state["link"].refusals
    widgets = {key for key in values if key in app.session_state}
    dragged = {f"at.{name}" for name in scenes(app)[0]["state"]}
    assert set(values) <= widgets | dragged
