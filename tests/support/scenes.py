"""Reads a scene as a visitor would."""

from unittest.mock import patch

from mle_core import jobs
from mle_core.figures import packing
from mle_core.figures.live import evaluate
from mle_core.figures.marks import Choice, Text
from mle_core.lessons.controls import Group, Selector
from mle_core.lessons.stage import stage_of


def _view_options(group):
    for item in group.items:
        if isinstance(item, Group):
            yield from _view_options(item)
        elif isinstance(item, Selector) and item.key == "view":
            yield from item.options


def links(lesson):
    """Each view of the opening data, and each case."""
    form = lesson.form({})
    lesson.settings(form)
    views = [{"view": view} for view in _view_options(form.above)] or [{}]
    return [*views, *(dict(case.values) for case in lesson.cases)]


def drawn(lesson, link):
    """The stage behind a link, and its scene, caught on its way to being packed."""
    caught = []
    here = {"run": lambda _, job, *args, **__: job(*args), "call": lambda job, *args: job(*args)}
    with (
        patch.object(packing, "_veils", lambda scene: caught.append(scene) or {}),
        patch.multiple(jobs.shared, **here),
        patch.multiple(jobs.private, **here),
    ):
        stage = stage_of(lesson, link)
    assert stage.error is None
    return stage, caught[-1]


def shown(text, state=None, dragging=False):
    if isinstance(text, Choice):
        index = round(float(evaluate(text.index, state, dragging)))
        return shown(text.options[min(index, len(text.options) - 1)], state, dragging)
    if isinstance(text, Text):
        values = (shown(value, state, dragging) for value in text.values)
        return text.template.replace("02d", "02.0f").replace(":r}", ":.15g}").format(*values)
    return text if isinstance(text, str) else float(evaluate(text, state, dragging))


def visible_readouts(readouts, state=None, dragging=False):
    return [
        shown(each.text, state, dragging)
        for each in readouts
        if evaluate(each.when, state, dragging)
    ]
