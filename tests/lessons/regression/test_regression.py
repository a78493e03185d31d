"""The regression lesson states the textbook values."""

import numpy as np
import pytest
from scipy import special

from mle_core.figures.live import evaluate
from mle_core.lessons.regression import fits
from mle_core.lessons.regression.centring import centring_scene
from mle_core.lessons.regression.settings import VIEWS
from tests.support.lessons import cards, open_lesson, words
from tests.support.scenes import shown

STATED = {
    "line": [r"\hat\beta_{0} = -17.5791", r"\hat\beta_{1} = 3.93241", r"{11353.5}{50} = 227.07"],
    "challenger": ["15.0429", "-0.232163", "7.95196", "0.004804", "0.03196", "0.999609"],
    "separation": ["Albert and Anderson"],
    "centring": ["−15166.34 and −0.018363", "−0.997181", "−93.86183 and −2.967198", "0.296159"],
    "dose": ["1.771721", "0.003858"],
    "rates": ["0.40637", "1.501"],
    "groups": ["16.4852", "4.903×10⁻⁵", "4.603"],  # (359/9) / (182/21)
}


@pytest.mark.parametrize("view", VIEWS)
def test_the_derivation_has_the_known_numbers(view):
    text = words(open_lesson("regression", {"view": view}))
    assert [each for each in STATED[view] if each not in text] == []


def test_the_guides_numbers():
    assert cards(open_lesson("regression", {"view": "rates"}))["Rate ratio"].startswith("1.5 ")
    crude = cards(open_lesson("regression", {"view": "rates", "age": "0"}))["Rate ratio"]
    assert float(crude.split()[0]) == round((630 / 142247) / (101 / 39220), 2) == 1.72


@pytest.mark.parametrize(
    ("origin", "expected"),
    [(0, "−15166, −0.01836"), (fits.MEAN_TEMPERATURE, "−93.862, −2.967")],
)
def test_the_slider_changes_the_eigenvalues_and_not_the_curve(origin, expected):
    scene, state = centring_scene(), {"origin": origin}
    assert shown(scene.cards[-1].headline, state).replace("-", "−") == expected
    at_top = state | dict(fits.centred_flights().estimate)
    (curve,) = (mark for mark in scene.panels[0].marks if mark.name == "model at the probe")
    x, y = (evaluate(each, at_top)[:-1] for each in curve.coordinates)
    assert y == pytest.approx(special.expit(15.0429016477 - 0.232162744219 * x))
    probe = scene.panels[1].handles[0]
    assert np.abs([evaluate(probe.x, at_top), evaluate(probe.y, at_top)]).max() < 1e-9


def test_the_maximum_runs_away_as_the_last_overlap_closes():
    view = open_lesson("regression", {"view": "separation"})
    assert cards(view)["Verdict"].startswith("Global maximum")
    assert "towards −1.38629" in cards(view.set("failures", "1, 2, 3, 5"))["Estimate"]
    assert "towards 0 " in cards(view.set("failures", "1, 2, 3, 4.9"))["Estimate"]


@pytest.mark.parametrize(
    ("link", "verdict"),
    [
        ({"x": "2", "y": "5"}, "No maximum"),
        ({"x": "2, 2, 2", "y": "5, 6, 9"}, "Many maxima"),
        ({"x": "1e9, 1000000001, 1000000003", "y": "5, 6, 9"}, "Global maximum"),
        ({"view": "separation", "failures": "3", "successes": "3"}, "Many maxima"),
    ],
)
def test_awkward_data_get_a_verdict(link, verdict):
    view = open_lesson("regression", link)
    assert cards(view)["Verdict"].startswith(verdict) and not view.errors


def test_lists_of_different_lengths_are_refused():
    assert "one y for each x" in open_lesson("regression", {"x": "1, 2"}).errors[0]
