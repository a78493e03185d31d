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


def test_text_past_the_limit_is_refused_and_kept():
    typed = "6:01, " * 10_000
    app = run(open_lesson("bus").text_input("times").set_value(typed))
    assert "60" in app.error[0].value
    assert app.text_input("times").value == typed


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
