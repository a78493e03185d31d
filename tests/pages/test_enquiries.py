"""A function of the parameters, a test and a bootstrap, below a fit."""

import csv
import math

import pytest

from mle_core import jobs
from mle_core.lessons.fit import LESSON
from tests.support.lessons import open_lesson, words

KICKS = {"set": "horse_kicks"}


def said(view):
    return words(view).replace("\\", "").replace("\u2060", "")


def test_each_box_is_answered_and_kept_in_the_link_the_script_and_its_download():
    view = open_lesson("fit", KICKS).set("function", "exp(-λ)").set("null", "mean = 0.5")
    view = view.set("refits", "200")
    assert view.link == KICKS | {"function": "exp(-λ)", "null": "mean = 0.5", "refits": "200"}
    answers = "| 0.5434 | 0.03001 | 0.4845 to 0.6017 |", "| 4.52 | 1 | 0.03351 |", "0 of the 200"
    assert all(each in said(view) for each in answers)
    code = view.text.code[0].value
    assert all(each in code for each in ("def g(par)", "null[0] = 0.5", "bootstrap error"))
    saved = LESSON.files(LESSON.read(LESSON.form(view.link)))["fit.py"]()
    assert saved.decode().strip() == code.strip()
    assert "99% profile interval" in said(view.set("level", "99"))


def test_a_typed_formula_has_them_too():
    link = {"f": "r e^(-r x)", "support": "x > 0", "parameters": "r > 0", "data": "1 2 3 6"}
    text = said(
        open_lesson("formula", link | {"function": "1/r", "null": "r = 1", "refits": "200"})
    )
    assert all(each in text for each in ("| 1/r | 3 | 1.5 |", "| 7.211 | 1 |", "0 of the 200"))


def test_a_greek_letter_may_be_spelled_out():
    assert "The p-value is approximate" in said(open_lesson("formula", {"null": "theta = 1"}))


@pytest.mark.parametrize(
    ("link", "cause"),
    [
        ({"function": "<b>rate</b>"}, "<"),
        ({"function": "k+" * 200}, "limit is 300"),
        ({"null": "rate = 1"}, "no parameter 'rate'"),
        ({"null": "shape = -1"}, "cannot be fixed at"),
        ({"null": "shape = 2", "fixed": "shape = 1"}, "Free it first"),
        ({"source": "paste", "data": "<2 1 3 <4 5 6", "refits": "200"}, "differ between rows"),
    ],
)
def test_a_refusal_stands_by_its_box_and_leaves_the_rest(link, cause):
    view = open_lesson("fit", link)
    assert cause in view.in_text.select_one(".lab-error").text
    assert all(view.value(key) == text for key, text in link.items())
    assert view.sent["scene"] and view.text.code


def test_a_visitors_own_table_stays_out_of_the_shared_memory(monkeypatch):
    monkeypatch.setattr(jobs, "shared", jobs.Memory(2**20))
    link = {"source": "paste", "data": "3 9 4 7 12", "function": "2 mu", "null": "mu = 1"}
    assert "| 2 mu | 14 |" in said(open_lesson("fit", link | {"refits": "200"}))
    assert len(jobs.shared) == 0


def test_the_results_hold_the_answers_on_screen():
    link = KICKS | {"function": "+exp(-λ)", "null": "mean = 0.5", "refits": "200"}
    saved = LESSON.files(LESSON.read(LESSON.form(link)))["results.csv"]().decode("utf-8-sig")
    rows = list(csv.reader(saved.splitlines()))
    found, mean = {quantity: value for quantity, _, value in rows}, 122 / 200
    error = math.sqrt(mean / 200)
    expected = {
        "function: estimate": math.exp(-mean),
        "function: standard error": math.exp(-mean) * error,
        "function: 95% profile interval: upper": 0.6017,
        "test of null values: statistic": 2 * (122 * math.log(mean / 0.5) - 22),
        "bootstrap: samples": 200,
    }
    assert {key: float(found[key]) for key in expected} == pytest.approx(expected, rel=1e-4)
    assert float(found["bootstrap: standard error"]) == pytest.approx(error, rel=0.15)
    assert not any(name.startswith("+") for _, name, _ in rows)
