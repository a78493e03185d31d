"""The link is the state."""

from urllib.parse import urlencode

import pytest

from pages.parts.link import MAX_LENGTH
from pages.parts.sharing import is_local
from tests.support.lessons import cards, open_lesson, run, scenes


def link_of(app):
    return {
        key: value if isinstance(value, str) else value[-1]
        for key, value in app.query_params.items()
    }


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("m", "21"),
        ("m", "2.5"),
        ("n", "nan"),
        ("view", "side"),
        ("seed", "-1"),
        ("at.mu", "40"),
        ("guess", "z"),
    ],
)
def test_an_unusable_value_is_named(key, value):
    assert f"`{key}={value}`" in open_lesson("threshold", {key: value}).warning[0].value


def test_a_value_is_named_even_when_the_page_ends_early():
    app = open_lesson("censored", {"times": "oops", "M": "-2"})
    assert "`M=-2`" in app.warning[0].value


def test_controls_write_the_link_and_defaults_leave_it():
    app = run(open_lesson("threshold").number_input("m").set_value(9))
    assert link_of(app) == {"m": "9"}
    assert link_of(run(app.number_input("m").set_value(6))) == {}


def test_a_count_follows_its_limit_down():
    app = run(open_lesson("threshold", {"m": "15"}).number_input("n").set_value(10))
    assert link_of(app) == {"m": "10", "n": "10"}
    assert not app.warning


def test_the_link_sets_the_probe():
    assert scenes(open_lesson("threshold", {"at.mu": "0.25"}))[0]["state"]["mu"] == 0.25


def test_long_data_stay_on_the_page_and_the_link_says_what_it_lacks():
    app = run(open_lesson("bus").text_input("times").set_value("6:01, 6:40, " * 300))
    assert len(urlencode(link_of(app))) <= MAX_LENGTH
    assert "06:40" in cards(run(app))["Estimate"]
    assert "`times` was too long" in open_lesson("bus", link_of(app)).warning[0].value


@pytest.mark.parametrize(
    ("address", "local"),
    [
        ("http://localhost:8501/bus", True),
        ("http://127.0.0.1:8501", True),
        ("http://[::1]:8501", True),
        ("http://0.0.0.0:8501", True),
        ("http://192.0.2.7:8501", False),
        ("https://stats.example.edu/lab", False),
    ],
)
def test_addresses_that_only_this_machine_can_open(address, local):
    assert is_local(address) == local


def test_a_hidden_answer_stays_hidden_in_the_next_case():
    app = open_lesson("threshold", {"projector": "1", "at.answer": "0", "at.mu": "1"})
    app = run(app.button_group("case").set_value("only one is negative"))
    assert link_of(app) == {"projector": "1", "at.answer": "0", "m": "1"}


def test_a_case_is_lit_only_when_its_start_is_loaded_too():
    assert open_lesson("optimisers", {"example": "covariance"}).button_group("case").value is None
    outside = {"example": "covariance", "at.sigma11": "-1", "at.sigma12": "0"}
    assert "outside" in open_lesson("optimisers", outside).button_group("case").value


def test_columns_from_a_browser_that_lags_count_only_when_nothing_else_changed():
    table = {"source": "paste", "data": "a,b,c\n1,2,9\n2,1,7\n4,4,8\n5,1,0"}
    app = open_lesson("fit", table | {"model": "multivariate_normal", "columns": "3.1"})
    app.query_params["columns"] = "1.2"
    run(app).multiselect("columns").set_value(["3", "1"])
    assert link_of(run(app.button_group("level").set_value("90")))["columns"] == "1.2"
    assert link_of(run(app.multiselect("columns").set_value(["3", "1"])))["columns"] == "3.1"


def test_a_problem_number_from_a_browser_that_lags_does_not_undo_a_step():
    app = run(open_lesson("practice", {"problem": "7"}).button("next").click())
    app.button_group("map").set_value(7)
    assert link_of(run(app.button("new-code").click()))["problem"] == "8"
