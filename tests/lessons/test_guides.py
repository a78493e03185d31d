"""Every guide's steps fit the scenes that they open."""

import json
import re

import pytest

from mle_core.course import LESSONS, lesson_at
from mle_core.figures.curve import Curve
from mle_core.figures.scene import Scene
from mle_core.lessons.guide import EXTRAS, Move
from mle_core.lessons.stage import stage_of
from tests.support.lessons import open_lesson
from tests.support.scenes import drawn, shown

STEPS = [(each.path, number) for each in LESSONS for number in range(1, len(each.guide) + 1)]


def nameable(scene):
    """What a step's `hides` and `reveals` can match."""
    panels = [panel for column in scene["columns"] for panel in column["panels"]]
    marks = [each for panel in panels for key in ("marks", "legend") for each in panel.get(key, [])]
    traces = [each for panel in panels for each in panel["figure"]["data"]]
    parts = [*panels, *marks, *traces, *scene["readouts"]]
    roles = {each.get("role") or each.get("meta") for each in parts} & scene["colours"].keys()
    texts = ("".join(p for p in each.get("text") or [] if isinstance(p, str)) for each in parts)
    named = (each.get("name") or each.get("title") for each in parts)
    return [*roles, *(name or text for name, text in zip(named, texts, strict=True))]


def before_and_after(path, number):
    """A step's scene as it opens, and once its solution has moved any data."""
    lesson, link = lesson_at(path), {"guide": str(number)}
    stage, scene = drawn(lesson, link)
    if isinstance(stage.step, Move):
        moved = {each.key: shown(each.text, stage.step.solution) for each in scene.dragged}
        link |= {
            each.key: moved[each.key]
            for each in scene.dragged
            if moved[each.key] != shown(each.text)
        }
    return [json.loads(each.scene.json) for each in (stage, stage_of(lesson, link))]


@pytest.mark.parametrize(("path", "number"), STEPS)
def test_a_step_names_only_what_its_scene_has(path, number):
    stage = stage_of(lesson_at(path), {"guide": str(number)})
    assert stage.error is None and not stage.form.refused
    step, (scene, after) = stage.step, before_and_after(path, number)
    variables = {each.name: each for each in stage.scene.variables}
    assert step.link.keys() <= stage.form.read | {f"at.{name}" for name in variables}
    assert set(step.tools) <= variables.keys()
    for words in {*step.hides, *step.reveals} - set(EXTRAS):
        assert any(each.startswith(words) for each in nameable(scene) + nameable(after)), words
    for words in step.cards:
        assert any(card["title"].startswith(words) for card in scene["cards"]), words
    if isinstance(step, Move):
        for name, value in step.solution.items():
            assert variables[name].low <= value <= variables[name].high, name

    def legend(scene):
        panels = (panel for column in scene["columns"] for panel in column["panels"])
        names = (each["name"] for panel in panels for each in panel.get("legend", []))
        return {re.sub(r"[−\d.]+", "", name) for name in names if not name.startswith(step.hides)}

    assert legend(after) <= legend(scene), "a mark that is renamed by the move escapes its hiding"


@pytest.mark.parametrize("words", EXTRAS)
def test_each_of_the_extras_names_something(words):
    scenes = (
        json.loads(stage_of(lesson_at(path), {}).scene.json) for path in ("normal", "fit", "cells")
    )
    assert any(name.startswith(words) for scene in scenes for name in nameable(scene))


@pytest.mark.parametrize(("path", "number"), STEPS)
def test_a_tangent_keeps_the_name_that_a_step_hides_it_by(path, number, monkeypatch):
    """Any step may hide the `EXTRAS`, so the test above cannot miss them."""
    tangents, panel_of = [], Curve.panel

    def recorded(*arguments, **options):
        panel = panel_of(*arguments, **options)
        tangents.extend(mark.coordinates for mark in panel.marks if mark.role == "probe")
        return panel

    monkeypatch.setattr(Curve, "panel", recorded)
    scene = lesson_at(path).scene(settings_at(path, number))
    for panel in scene.panels if isinstance(scene, Scene) else ():
        for mark in panel.marks:
            assert mark.name == "tangent" or all(mark.coordinates is not at for at in tangents)


def test_a_link_to_a_step_gains_its_settings_and_leaving_gives_the_plain_link():
    view = open_lesson("coin", {"guide": "5"})
    assert view.link == {"guide": "5", "view": "prior"}
    assert json.loads(view.stage.select_one(".lab-leave")["data-edit"])["sets"]["*"] is None
    assert open_lesson("coin").sent["guide"] is None


def test_a_step_that_does_not_exist_is_named_and_the_whole_picture_shown():
    view = open_lesson("coin", {"guide": "9"})
    assert "guide=9" in view.refused["guide"] and view.sent["guide"] is None


def settings_at(path, number, **moved):
    lesson = lesson_at(path)
    return lesson.read(lesson.form({**lesson.guide[number - 1].link, **moved}))


def test_newton_needs_about_four_steps_and_gradient_ascent_more_than_the_slider_asks():
    assert settings_at("optimisers", 2).race().paths[0].steps in (3, 4, 5)
    assert settings_at("optimisers", 1).race().paths[0].steps > 14


@pytest.mark.parametrize("start", [-0.6, -0.1, 0.4, 0.9, 1.4, 1.8])
def test_every_start_that_the_guide_accepts_climbs_the_peak_near_zero(start):
    (path,) = settings_at("optimisers", 3, **{"at.loc": str(start)}).race().paths
    assert abs(path.points[-1, 0]) < 0.1
