"""The boxes and words that follow a lesson's settings."""

import math

import pytest

from tests.support.lessons import cards, open_lesson, scenes, words


def probe(view, name):
    return next(each for each in scenes(view)[0]["scene"]["variables"] if each["name"] == name)


@pytest.mark.parametrize("view", ["tests", "scale", "profile", "joint"])
@pytest.mark.parametrize("null", [-3, 0, 250, 1e45])
def test_the_axis_grows_to_hold_any_null_that_is_typed(view, null):
    page = open_lesson("intervals", {"example": "gamma", "view": view})
    assert float(page.value("at.shape")) == probe(page, "shape")["start"]
    page = page.set("at.shape", null)
    assert not page.errors and not page.refused
    assert probe(page, "shape")["low"] < null < probe(page, "shape")["high"]


def test_a_dragged_null_is_in_its_box_and_outlasts_a_change_of_view():
    page = open_lesson("intervals", {"at.mean": "6"})
    assert page.sent["digest"] == open_lesson("intervals").sent["digest"]
    assert page.set("view", "scale").value("at.mean") == "6"


def test_the_scales_on_offer_follow_the_data():
    link = {"example": "bus", "view": "scale", "parameter": "lower"}
    assert "ln θ₁" in open_lesson("intervals", link).options("scale")
    negative = open_lesson("intervals", link | {"data": "-10 -11 -9 -12 -10"})
    assert negative.options("scale") == ["Φ(−θ₁/10)", "exp(θ₁/10)", "arctan(θ₁/10)"]


def test_a_count_can_be_typed_without_any_lifetimes():
    page = open_lesson("censored").set("M", 5)
    assert (page.value("n"), page.value("k")) == ("10", "8")
    page = page.set("n", 40).set("k", 13)
    assert (page.value("times"), page.value("n"), page.value("k")) == ("", "40", "13")
    assert f"{-5 / math.log(27 / 40):.4g}" in cards(page)["Estimate"]
    assert "Common slip" not in words(page) and "13\\ln" in words(page)
    for view in ("weibull", "ridge", "timing"):
        assert cards(page.set("view", view))
    assert "from 0 to 12" in page.set("n", 12).errors[0]
    page = page.set("times", "1 2 9")
    assert (page.value("n"), page.value("k")) == ("3", "2")


def test_the_normals_opening_gives_no_rule_that_the_chosen_model_breaks():
    assert "own mean" not in open_lesson("normal", {"model": "lognormal0"}).stage.text


def test_the_first_lessons_lower_pictures_use_the_visitors_readings():
    *_, slope, hill = scenes(open_lesson("", {"readings": "41, 42, 46"}))
    assert slope["state"]["mu"] == 42
    assert "μ\xa0=\xa043, σ²\xa0=\xa04.667" in hill["scene"]["cards"][1]["headline"]
