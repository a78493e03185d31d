"""A problem's link must be one that its lesson accepts. The browser tests read its numbers."""

import pytest

from mle_core.course import KINDS
from mle_core.lessons.practice.settings import explorer_link
from mle_core.practice import Code
from tests.support.lessons import open_lesson, scenes


@pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)
def test_the_lesson_uses_every_value_in_the_link(kind):
    values = explorer_link(kind.problem(Code("LINKS")))
    app = open_lesson(kind.lesson, values)
    assert not app.errors and not app.refused
    widgets = set(app.sent["reads"])
    dragged = {f"at.{name}" for name in scenes(app)[0]["state"]}
    assert set(values) <= widgets | dragged
