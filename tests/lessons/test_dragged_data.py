"""What follows a dragged observation in the browser, against the formulas."""

import math

import numpy as np
import pytest
from scipy import stats

from mle_core.course import lesson_at
from mle_core.figures.live import evaluate
from mle_core.lessons.roots.stack import line_scene
from mle_core.lessons.roots.survey import Survey


def scene_at(path, **link):
    lesson = lesson_at(path)
    return lesson.scene(lesson.read(lesson.form(link)))


def summit(scene, **moved):
    """Where the last diamond is."""
    drawn = [mark for panel in scene.panels for mark in panel.marks]
    *_, mark = (each for each in drawn if (each.role, each.symbol) == ("maximum", "diamond"))
    return [float(evaluate(each, moved)) for each in mark.coordinates]


def test_the_key_s_estimate_is_the_mean_of_the_readings_as_dragged():
    assert summit(scene_at(""), x5=15.5)[0] == pytest.approx(63.5 / 5)


@pytest.mark.parametrize(("model", "scale"), [("normal", np.array), ("lognormal", np.log)])
def test_the_normal_s_peak_follows(model, scale):
    scene = scene_at("normal", model=model, data="3, 9, 4, 6", spread="sigma")
    assert summit(scene, x2=10.5) == pytest.approx(stats.norm.fit(scale([3, 10.5, 4, 6])))


def test_the_bus_s_window_follows_whichever_arrival_is_now_last():
    assert summit(scene_at("bus"), x5=16, x3=10) == [10, 23]


def test_a_count_s_estimate_moves_only_as_a_lifetime_crosses_the_inspection():
    scene = scene_at("censored")
    assert summit(scene, x6=2.9)[0] == pytest.approx(-3 / math.log(0.4))
    assert summit(scene, x6=3.1)[0] == pytest.approx(3 / math.log(2))
    assert math.isnan(summit(scene, x7=1, x8=1, x9=1, x10=1)[0])


def test_the_mean_follows_a_far_value_while_the_cauchy_s_peak_stays():
    before, after = (Survey.read("cauchy", f"-0.6, 0, 0.4, {last}") for last in (2, 5))
    (mean,) = (each for each in line_scene(before).panels[0].marks if each.name == "mean")
    assert evaluate(mean.coordinates[0], {"x4": 5}) == pytest.approx(1.2)
    assert abs(after.best[0].theta[0] - before.best[0].theta[0]) < 0.15


def test_many_values_and_unfinished_lifetimes_stay_still():
    assert not scene_at("normal", seed="1", size="13").dragged
    assert not scene_at("censored", times="1, 2, 4+, 5").dragged
