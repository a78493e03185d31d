"""Eight heads in ten, against values worked out by hand."""

import math

import numpy as np
import pytest

from mle_core.figures.live import evaluate
from mle_core.lessons.coin.scenes import likelihood_scene, prior_scene
from mle_core.lessons.coin.tosses import Tosses
from tests.support.lessons import cards, open_lesson, words

EIGHT = Tosses(8, 10)


def test_the_fit():
    result = EIGHT.result
    found = EIGHT.estimate, result.loglik, result.eigenvalues[0], result.standard_errors["p"]
    assert found == pytest.approx((0.8, -5.004024, -62.5, 0.126491), abs=1e-6)
    assert result.loglik + EIGHT.log_orders == pytest.approx(-1.197362, abs=1e-6)
    assert result.interval("p") == pytest.approx((0.500560, 0.963637), abs=1e-6)
    assert math.exp(EIGHT.log_ratio_to_fair) == pytest.approx(6.871948)


def test_the_curve_follows_the_dragged_count():
    gap = likelihood_scene(EIGHT).measures["gap"]
    assert evaluate(gap, {"p": 0.5}) == pytest.approx(-math.log(6.871948))
    assert evaluate(gap, {"p": 0.3, "heads": 5}) == pytest.approx(5 * math.log(0.84))
    assert evaluate(gap, {"p": 0.5, "heads": 10}) == pytest.approx(-10 * math.log(2))


@pytest.mark.parametrize(("a", "b"), [(2, 2), (1, 1), (20, 3)])
def test_a_prior_moves_the_peak(a, b):
    mode = prior_scene(EIGHT).measures["mode"]
    assert evaluate(mode, {"a": a, "b": b}) == pytest.approx((a + 7) / (a + b + 8))


def test_the_page_states_the_interval_and_that_the_shortcut_passes_one():
    text = words(open_lesson("coin"))
    assert all(each in text for each in ("0.5006", "0.9636", "0.552 to 1.05", "6.872", "0.7143"))


@pytest.mark.parametrize("link", [{"heads": "10"}, {"heads": "0", "tosses": "100000"}])
def test_with_one_kind_of_toss_the_maximum_is_on_the_edge(link):
    view = open_lesson("coin", link)
    assert cards(view)["Verdict"].startswith("Maximum on an edge")
    assert "never zero" in words(view)


def test_the_drawn_curve_follows_the_logarithm_down_to_its_end():
    p, height = map(evaluate, likelihood_scene(Tosses(1, 1)).panels[-1].marks[2].coordinates)
    assert np.interp(0.01, p, height) == pytest.approx(math.log(0.01), abs=0.05)
