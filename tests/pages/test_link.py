"""The link is the only state."""

import pytest

from mle_core import workers
from mle_core.course import LESSONS
from tests.support.lessons import cards, open_lesson, scenes, words

SIX = "1.2 3.4 0.7 2.2 5.9 4.1"


@pytest.mark.parametrize(("key", "value"), [("view", "side"), ("seed", "-1"), ("at.mu", "40")])
def test_an_unusable_value_with_no_box_is_named_and_replaced(key, value):
    view = open_lesson("threshold", {key: value})
    assert f"“{key}={value}”" in view.warnings[0]
    assert "0.5244" in cards(view)["Estimate"]


@pytest.mark.parametrize(
    ("key", "value", "limit"), [("m", "21", "0 to 20"), ("m", "2.5", "whole"), ("n", "nan", "1 to")]
)
def test_a_number_out_of_range_names_its_limits_and_leaves_no_result(key, value, limit):
    for view in open_lesson("threshold", {key: value}), open_lesson("threshold").set(key, value):
        assert limit in view.errors[0] and value in view.errors[0]
        assert view.value(key) == value
        assert not scenes(view)


def test_a_count_typed_before_its_total_is_the_one_used():
    view = open_lesson("threshold").set("m", 25).set("n", 50)
    assert (view.value("m"), view.value("n")) == ("25", "50")
    assert cards(view)["Estimate"].replace("\xa0", " ").startswith("μ = 0")
    assert r"\frac{25}{50}" in words(view)


def test_controls_write_the_link_and_defaults_leave_it():
    view = open_lesson("threshold").set("m", 9)
    assert view.link == {"m": "9"}
    assert view.set("m", 6).link == {}


def test_looking_at_another_parameter_or_level_keeps_the_data():
    view = open_lesson("intervals", {"example": "gamma", "data": SIX})
    view = view.set("parameter", "scale").set("level", "99")
    assert view.link == {"example": "gamma", "data": SIX, "parameter": "scale", "level": "99"}


@pytest.mark.parametrize(
    ("path", "key", "other"),
    [
        ("intervals", "example", "weibull"),
        ("intervals", "view", "profile"),
        ("optimisers", "example", "covariance"),
        ("normal", "model", "lognormal"),
        ("roots", "model", "logit"),
        ("sufficiency", "model", "cauchy"),
        ("cramer-rao", "model", "rate"),
        ("cramer-rao", "view", "variance"),
    ],
)
def test_typed_data_outlast_a_change_of_model_or_view(path, key, other):
    typed = open_lesson(path).set("data", SIX)
    before = typed.value(key)
    back = typed.set(key, other).set(key, before)
    assert back.value("data") == SIX
    assert back.sent["digest"] == typed.sent["digest"]


def test_a_view_never_changes_the_model_of_typed_data():
    view = open_lesson("intervals").set("data", SIX).set("view", "profile")
    assert view.value("example") == "censored"
    assert "two parameters" in view.errors[0]
    assert view.press("two-parameters").link["data"] == SIX


def test_a_cases_data_go_with_its_model():
    view = open_lesson("roots").press("the top is flat").set("model", "exponential")
    assert view.link == {"model": "exponential"}


def test_a_paste_outlasts_a_look_at_the_upload():
    view = open_lesson("fit", {"source": "paste"}).set("data", SIX)
    assert view.set("source", "upload").set("source", "paste").value("data") == SIX


def test_a_what_if_start_searches_the_visitors_own_rows():
    rows = "170, 65\n182, 80\n165, 58\n175, 72\n160, 55"
    view = open_lesson("covariance").set("rows", rows).press("we start at the truth")
    assert view.link == {"rows": rows, "start": "2, 1, 2"}
    assert "Your data" in words(view) and "These data were simulated" not in words(view)


def test_new_rows_are_in_their_own_units():
    view = open_lesson("covariance").press("the units are 100 times smaller")
    view = view.set("rows", "1 2\n2 1\n6 6")
    assert view.value("units") == "given"
    assert "4.667" in cards(view)["Estimate"]


def test_a_doubt_in_a_lessons_box_is_asked_and_its_answer_goes_with_the_text():
    asking = open_lesson("normal").set("data", "1,5\n2,25\n3,5")
    assert not scenes(asking) and not asking.errors
    assert cards(asking.reply(0))["Estimate"].startswith("μ\xa0=\xa02.417")
    all_six = asking.reply(1).reply(0, question=1)
    assert cards(all_six)["Estimate"].startswith("μ\xa0=\xa06.833")
    assert asking.reply(0).set("data", "1 2").link == {"data": "1 2"}


def test_a_hidden_answer_stays_hidden_in_the_next_case():
    view = open_lesson("threshold", {"projector": "1", "at.answer": "0", "at.mu": "1"})
    assert view.press("only one is negative").link == {"projector": "1", "at.answer": "0", "m": "1"}


@pytest.mark.parametrize("lesson", [each for each in LESSONS if each.scene], ids=lambda e: e.name)
def test_a_hidden_answer_hides_the_working_and_the_note(lesson):
    first_case = dict(lesson.cases[0].values) if lesson.cases else {}
    view = open_lesson(lesson.path, first_case | {"at.answer": "0"})
    assert not view.text.markdown and not view.text.code
    assert [note.text for note in view.stage.select(".lab-case-note")] == [""] * bool(lesson.cases)
    assert view.press("reveal").text.markdown


def test_a_case_is_lit_only_when_its_start_is_loaded_too():
    assert not open_lesson("optimisers", {"example": "covariance"}).stage.select(".lab-chosen")
    outside = {"example": "covariance", "at.sigma11": "-1", "at.sigma12": "0"}
    assert "outside" in open_lesson("optimisers", outside).stage.select_one(".lab-chosen").text


def test_a_busy_server_offers_another_try_and_is_not_remembered(monkeypatch):
    def refuse(*_, **__):
        raise workers.Busy("busy")

    with monkeypatch.context() as patch:
        patch.setattr(workers, "run", refuse)
        view = open_lesson("roots", {"data": "0.25, 7"})
        assert view.errors == ["busy"]
    assert scenes(view.press("retry"))


def test_one_line_shows_a_line_break_as_a_space():
    assert open_lesson("normal", {"data": "1\n2"}).value("data") == "1 2"
