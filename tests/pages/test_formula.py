import runpy

import pytest

from mle_core import workers
from mle_core.lessons.formula.scenes import study
from mle_core.lessons.formula.typed_problem import MAX_VALUES, TEXTBOOK
from tests.support.lessons import cards, open_lesson, scenes, words

VERDICTS = {
    "exponential rate": "Global maximum",
    "Poisson": "Global maximum",
    "2x/θ²": "Maximum on an edge",
    "θ ± ½": "Many maxima",
    "Pareto": "Maximum on an edge",
    "Laplace": "Highest peak found",
    "Cauchy": "Highest peak found",
    "gamma": "Global maximum",
    "k and p unknown": "Highest peak found",
    "two rates in one": "Many maxima",
}


def test_opens_on_a_solved_problem_whose_code_runs(tmp_path, capsys):
    app = open_lesson("formula")
    assert "2.466" in cards(app)["Estimate"]
    assert r"\hat{\theta} = - \frac{1}{\overline{\ln{\left(x \right)}}}" in words(app)
    (script := tmp_path / "script.py").write_text(app.text.code[0].value, encoding="utf-8")
    runpy.run_path(script)
    assert float(capsys.readouterr().out.split()[1]) == pytest.approx(2.466, abs=5e-4)


@pytest.mark.parametrize("name", TEXTBOOK)
def test_each_textbook_problem_gets_its_verdict(name):
    app = open_lesson("formula", TEXTBOOK[name][0]._asdict())
    assert cards(app)["Verdict"].startswith(VERDICTS[name])
    assert not app.errors
    assert not app.text.info


@pytest.mark.parametrize(
    ("key", "text", "named"),
    [
        ("f", "9^9^9^9", "too large"),
        ("f", "θ y", "“y”"),
        ("f", "x^θ", "does not integrate to one"),
        ("f", "x+" * 150 + "x", "300"),
        ("support", "between", "“between”"),
        ("data", "0.5, soon", "soon"),
        ("data", "0.5 " * (MAX_VALUES + 1), "5,000"),
    ],
    ids=range(7),
)
def test_a_refusal_keeps_the_text_and_offers_a_way_on(key, text, named):
    app = open_lesson("formula").set(key, text)
    assert named in app.errors[0]
    assert app.value(key) == text
    assert "How to type it" in words(app)


def test_three_parameters_offer_a_pair_and_a_profile():
    problem = {
        "f": "Γ((v+1)/2) / (Γ(v/2) sqrt(v π) s) (1 + ((x-m)/s)²/v)^(-(v+1)/2)",
        "support": "all x",
        "parameters": "v ≥ 1; m; s > 0",
        "data": "-6, -1.2, -0.7, -0.3, 0, 0.2, 0.5, 0.9, 1.6, 5",
    }
    app = open_lesson("formula", problem | {"across": "m", "up": "s", "others": "profile"})
    assert {"m", "s"} <= scenes(app)[0]["state"].keys()
    assert "v" not in scenes(app)[0]["state"]
    assert "profile" in str(scenes(app)[0]["scene"]).lower()


def test_every_peak_of_the_cauchy_problem_is_within_reach_of_the_probe():
    problem = TEXTBOOK["Cauchy"][0]
    probe = next(v for v in study(problem, ("θ",), "slice").scene.variables if v.name == "θ")
    assert probe.low < -7.595190 < 11.569857 < probe.high


def test_a_second_visitor_costs_no_job(monkeypatch):
    first = cards(open_lesson("formula"))
    monkeypatch.setattr(workers, "run", None)
    assert cards(open_lesson("formula")) == first


@pytest.mark.parametrize(("case", "said"), [(None, True), ("Cauchy", False), ("Poisson", False)])
def test_a_support_shown_closed_says_why(case, said):
    app = open_lesson("formula", case and TEXTBOOK[case][0]._asdict())
    assert ("ends of the support count as inside" in words(app)) == said


def test_with_no_data_the_estimator_is_still_derived():
    problem = {"f": "C(n, k) p^k (1-p)^(n-k)", "support": "k = 0, ..., n", "data": ""}
    app = open_lesson("formula", problem | {"parameters": "0 ≤ p ≤ 1; n = 10"})
    assert cards(app)["Verdict"].startswith("No data yet")
    for shown in (r"\binom{10}{k_{i}}", r"\partial p", r"\hat{p} = \frac{\overline{k}}{10}"):
        assert shown in words(app)
    assert not app.errors


@pytest.mark.parametrize(
    ("data", "estimate"),
    [
        ({"data": "2, 3, 7+"}, "0.1667"),
        ({"data": "time,censored\n2,0\n3,0\n7,1"}, "0.1667"),
        ({"data": "t,frequency\n1,6000\n4,3000", "data-doubt1": "3"}, "0.5"),
    ],
)
def test_the_data_may_be_censored_or_counted(data, estimate):
    app = open_lesson(
        "formula", {"f": "λ e^(-λt)", "support": "t > 0", "parameters": "λ > 0"} | data
    )
    assert f"=\xa0{estimate}" in cards(app)["Estimate"]
    assert ("each censored value" in words(app)) == ("frequency" not in data["data"])
    assert r"\hat{\lambda} = \frac{1}{" not in words(app) or "frequency" in data["data"]
    assert not app.text.info


def test_no_slope_or_curvature_is_claimed_in_a_whole_number():
    app = open_lesson("formula", TEXTBOOK["k and p unknown"][0]._asdict())
    assert r"\partial p" in words(app)
    assert r"\partial k" not in words(app)
    assert "k moves in steps" in cards(app)["Hessian eigenvalues of ℓ in (k, p)"]
    assert cards(app.set("data", "16, 18, 22, 25, 30"))["Verdict"].startswith("No maximum")


@pytest.mark.parametrize(
    ("link", "formulas"),
    [
        ({}, ["f(x)=θxθ−1", "x", "0", "1"]),
        ({"f": "2 t x^(t - 1)", "parameters": "t > 0"}, ["f(x)∝2txt−1", "x", "0", "1"]),
        ({"kind": "cells", "cells": "t, 1 - t", "counts": "3, 4"}, ["t", "1−t"]),
        ({"kind": "likelihood", "L": "t^3"}, ["L(t)=t3"]),
    ],
)
def test_the_question_states_the_model_whose_boxes_a_phone_folds_away(link, formulas):
    question = open_lesson("formula", link).stage.select_one(".lab-opening")
    assert ["".join(each.text.split()) for each in question.select("math")] == formulas
