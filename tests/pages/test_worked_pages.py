import re

import pytest

from tests.support.lessons import cards, open_lesson, scenes, words


@pytest.mark.parametrize(
    ("path", "estimate", "below"),
    [
        ("bus", "θ₁ = 5:14 PM, θ₂ = 5:29 PM", "5:21:30 PM"),
        ("threshold", "0.5244", "63.1%"),
        ("censored", "3.274", "64.76%"),
        ("covariance", "2.003", "188.6501"),
    ],
)
def test_opens_on_its_example(path, estimate, below):
    app = open_lesson(path)
    assert estimate in cards(app)["Estimate"]
    assert below in words(app)
    assert "numerical search" in words(app)


@pytest.mark.parametrize(
    ("path", "values"),
    [
        ("bus", {"times": "5:15, 5:15"}),
        ("bus", {"times": "5:15"}),
        *(
            ("threshold", {"m": m, "view": view})
            for m in ("0", "20")
            for view in ("linked", "ridge", "cost")
        ),
        ("threshold", {"n": "1", "m": "1"}),
        *(
            ("censored", {"M": at, "view": view})
            for at in ("0.1", "20")
            for view in ("levels", "ridge")
        ),
        ("censored", {"M": "0.1", "view": "weibull"}),
        *(
            ("covariance", {"rows": rows, "view": view, "space": space})
            for rows in ("1 2\n2 4\n3 6", "1 5\n2 5\n4 5", "3 3\n3 3")
            for view in ("11-12", "11-22", "all")
            for space in ("raw", "cholesky")
        ),
    ],
)
def test_no_maximum_gets_a_picture_and_no_estimate(path, values):
    app = open_lesson(path, values)
    assert cards(app)["Verdict"].startswith("No maximum")
    assert cards(app)["Estimate"].startswith("None")
    assert not app.errors


def test_a_start_outside_the_cone_says_why():
    found = cards(open_lesson("covariance", {"start": "-1, 0, 3"}))
    assert "Cannot start This Σ is not positive definite" in found["Search from (−1, 0, 3)"]


def test_search_can_start_from_the_probe():
    app = open_lesson("covariance", {"at.sigma11": "3", "at.sigma12": "0.5"})
    assert "Arrived" in cards(app.press("from-probe"))["Search from (3, 0.5, 1.91)"]


@pytest.mark.parametrize("path", ["bus", "threshold", "censored", "covariance"])
def test_simulation_is_seeded_and_marks_the_truth(path):
    clicked = open_lesson(path).press("simulate")
    assert scenes(clicked)[0]["digest"] == scenes(open_lesson(path, {"seed": "1"}))[0]["digest"]
    assert "'name': 'truth'" in str(scenes(clicked))
    assert "'name': 'truth'" not in str(scenes(open_lesson(path)))


@pytest.mark.parametrize(("view", "bound"), [("linked", "μ > 1.331"), ("ridge", "μ/σ > 1.331")])
def test_agreeing_signs_bound_only_what_is_identified_and_promise_no_level(view, bound):
    # At the bound all signs agree in 15% of samples, so it is no 95% bound.
    verdict = cards(open_lesson("threshold", {"m": "0", "view": view}))["Verdict"]
    assert bound in verdict
    assert "95%" not in verdict


@pytest.mark.parametrize(("at", "said"), [("0.2", "leaves no data"), ("10", "hides the slip")])
def test_censoring_slips_hold_when_none_or_all_have_ended(at, said):
    assert said in words(open_lesson("censored", {"M": at}))


def test_the_chance_of_no_negatives_is_that_of_a_small_sample():
    assert "sample of 20 has no negatives 63.1%" in words(open_lesson("threshold", {"n": "5000"}))


def test_simulated_values_are_not_drawn_beside_a_count_that_contradicts_them():
    assert "unseen values" not in str(scenes(open_lesson("threshold", {"seed": "1", "m": "19"})))


def test_a_search_from_an_absurd_start_still_arrives():
    found = cards(open_lesson("covariance", {"start": "1e50, 0, 1e-50"}))
    assert list(found.values())[-1].startswith("Arrived")


@pytest.mark.parametrize("unit", [1, 1e7])
def test_squaring_first_visibly_fails_in_any_units(unit):
    rows = f"{unit} 2\n{2 * unit} 1\n{4 * unit} 7"
    text = words(open_lesson("covariance", {"rows": rows}))
    wrong, right = re.search(r"computer gets (\S+) that way.* gives (\S+)\.", text).groups()
    assert right.startswith("1.556")
    assert wrong != right
