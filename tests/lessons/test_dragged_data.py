"""What follows a dragged observation in the browser, against the formulas."""

import math

import numpy as np
import pytest
from scipy import stats

from mle_core.course import lesson_at
from mle_core.figures.live import evaluate
from mle_core.lessons.roots.stack import line_scene
from mle_core.lessons.roots.survey import Survey
from tests.support.lessons import cards, open_lesson
from tests.support.scenes import drawn, shown, visible_readouts


def scene_at(path, **link):
    return drawn(lesson_at(path), link)[1]


def released(path, link, **moved):
    """The link once these observations have been let go."""
    written = scene_at(path, **link).dragged
    cleared = {key for each in written for key in each.clears}
    kept = {key: text for key, text in link.items() if key not in cleared}
    return kept | {each.key: shown(each.text, moved) for each in written}


def findings(path, link):
    return " ".join(cards(open_lesson(path, link)).values()).replace("\xa0", " ")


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
    assert not scene_at("normal", seed="1", size="31").dragged
    assert not scene_at("censored", times="1, 2, 4+, 5").dragged


def test_of_two_dozen_values_only_the_outermost_have_rings():
    data = scene_at("optimisers", example="gamma").panels[0]
    (dots,) = (evaluate(mark.coordinates[0]) for mark in data.marks if mark.name == "data")
    assert len(dots) == 25
    assert sorted(evaluate(each.x) for each in data.handles) == [dots.min(), dots.max()]


def test_the_mean_from_signs_follows_their_count():
    left = scene_at("threshold").panels[2]
    assert evaluate(left.marks[-1].coordinates[0], {"m": 3}) == pytest.approx(stats.norm.isf(0.15))


@pytest.mark.parametrize(
    ("model", "expected"),
    [("exponential", 4), ("rate", 1 / 4), ("uniform", 9), ("variance", 38 / 3), ("poisson", 4)],
)
def test_the_bounds_estimate_follows(model, expected):
    hill = scene_at("cramer-rao", model=model, data="1 2 6").panels[1]
    assert evaluate(hill.marks[-1].coordinates[0], {"x3": 9}) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("path", "link", "moved", "expected"),
    [
        ("threshold", {"seed": "3"}, {"m": 5}, f"μ = {stats.norm.isf(0.25):.4f}"),
        ("covariance", {"rows": "0, 0\n1, 1\n2, 2"}, {"y3": -1}, "σ₁₂ = −0.3333"),
        ("formula", {"kind": "cells"}, {"n1": 187}, "t = 0.5 "),
        ("estimators", {"view": "bootstrap", "model": "uniform"}, {"x5": 8}, "θ = 8 "),
        ("invariance", {}, {"k": 2}, "g(2/20) = 0.09"),
        ("cramer-rao", {"model": "variance", "data": "1 2 6"}, {"x3": 3}, "σ² = 0.6666667"),
        (
            "formula",
            {
                "f": "e^(-λ) λ^x / x!",
                "support": "x = 0, 1, ...",
                "parameters": "λ > 0",
                "data": "1 2 6",
            },
            {"x3": 9},
            "λ = 4 ",
        ),
        ("regression", {"x": "1, 2, 3", "y": "1, 3, 2"}, {"x3": 3}, "β₁ = 1,"),
        ("fit", {"model": "exponential"}, {"x12": 199}, f"= {(1297 - 487 + 199) / 12:.2f}"),
    ],
)
def test_a_release_is_fitted(path, link, moved, expected):
    assert expected in findings(path, released(path, link, **moved))


def test_a_dragged_count_is_tested_and_stays_with_its_model_in_another_view():
    link = released("intervals", {}, count=3)
    words = " ".join(visible_readouts(scene_at("intervals", **link).readouts))
    assert f"β = {-3 / math.log(0.7):.4g}, from seeing that 3 of 10" in words
    assert link["example"] == "censored"


def test_a_count_does_not_drag_over_the_values_typed_for_it():
    assert not scene_at("intervals", data="0.5, 1.25, 7").dragged


@pytest.mark.parametrize(
    ("path", "link", "moved", "expected"),
    [
        (
            "fit",
            {"source": "paste", "data": "3 9 4 6"},
            {"x2": 10.5},
            [5.875, np.var([3, 10.5, 4, 6])],
        ),
        ("optimisers", {"example": "poisson", "data": "1 2 6"}, {"x1": 4}, [4, 0]),
        ("intervals", {"example": "bus"}, {"x5": 33}, [33, 0]),
        ("intervals", {}, {"count": 3}, [-3 / math.log(0.7), 0]),
    ],
)
def test_any_familys_closed_form_follows(path, link, moved, expected):
    assert summit(scene_at(path, **link), **moved) == pytest.approx(expected, rel=2e-3)


def test_the_optimisers_climb_the_data_as_dragged():
    link = released("optimisers", {"example": "exponential", "data": "1 2 6"}, x3=3)
    (path,) = (
        lesson_at("optimisers")
        .read(lesson_at("optimisers").form(link | {"optimiser": "bfgs"}))
        .race()
        .paths
    )
    assert path.points[-1] == pytest.approx([2], abs=1e-3)


TABLE = "My keys\nid;weight;note\nA;1,5;old\nB;;lost\nC;2,5;\nD;8;new"


def test_dragging_a_pasted_table_keeps_its_text_and_earlier_drags_and_can_be_undone():
    pasted = {"source": "paste", "data": TABLE, "model": "normal"}
    link = released("fit", released("fit", pasted, x3=5), x1=0)
    view = open_lesson("fit", link)
    assert view.value("data") == TABLE and "μ = 2.5," in findings("fit", link)
    assert "line 3 from 1.5 to 0; line 6 from 8 to 5" in view.stage.text
    assert "line 6 from 8 to 5" in lesson_at("fit").read(lesson_at("fit").form(link)).scripts().r
    assert view.press("unmove").link == pasted
    assert "moved" not in view.set("data", "1 2 3").link


@pytest.mark.parametrize("moves", ["4.2_1", "9.2_1", "3.9_1", "3.1_1", "3.2_x", "3.2_1e999"])
def test_a_move_of_no_number_is_refused_and_the_table_fitted_as_typed(moves):
    link = {"source": "paste", "data": TABLE, "model": "normal", "moved": moves}
    assert "moved" in open_lesson("fit", link).refused and "μ = 4," in findings("fit", link)
