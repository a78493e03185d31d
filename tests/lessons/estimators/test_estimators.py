"""The MLE and its rivals, against the errors that theory gives."""

import math
from functools import cache

import numpy as np
import pytest
from pytest import approx
from scipy import optimize

from mle_core.lessons.estimators.contests import CONTESTS, SAMPLES, SIZES, Trials
from mle_core.lessons.estimators.refits import EXAMPLES, Refits, bootstrap_scene
from mle_core.lessons.estimators.rivals import rivals_scene
from mle_core.lessons.estimators.scripts import refit_scripts, trials_scripts
from tests.support.lessons import cards, open_lesson, words
from tests.support.scenes import shown
from tests.support.scripts import lines_of

TEN = SIZES.tolist().index(10)


@cache
def trials(key):
    return Trials(key, 0)


def refits(key):
    return Refits(key, EXAMPLES[key].values, 0)


def noise(key):
    """The Monte Carlo error of each mean squared error."""
    return ((trials(key).estimates - CONTESTS[key].truth) ** 2).std(axis=-1) / math.sqrt(SAMPLES)


def test_the_uniforms_three_errors():
    n = SIZES
    expected = [2 / ((n + 1) * (n + 2)), 1 / (3 * n), 1 / (n * (n + 2))]
    assert trials("uniform").errors == approx(100 * np.array(expected))
    found = rivals_scene(trials("uniform")).cards
    assert [shown(card.headline, {"n": 20})[-5:] for card in found] == ["0.433", " 1.67", "0.227"]


@pytest.mark.parametrize("key", ["uniform", "normal", "laplace", "pairs"])
def test_each_formula_agrees_with_the_simulation(key):
    assert (np.abs(trials(key).simulated - trials(key).errors) < 4 * noise(key)).all()


def test_a_larger_divisor_beats_the_mle_which_beats_the_unbiased_one():
    mle, unbiased, larger = trials("normal").errors
    assert (larger < mle).all() and (mle < unbiased).all()


def test_the_mean_against_long_tails():
    median, mean = trials("laplace").errors[:, -1]
    assert mean / median == approx(2, rel=0.15)
    mle, mean, median = trials("cauchy").estimates
    assert np.median(np.abs(mean), axis=1) == approx(1, abs=0.12)  # that of one value, at every n
    assert 200 * np.var([mle[-1], median[-1]], axis=1) == approx([2, math.pi**2 / 4], rel=0.1)


def test_the_mle_beats_moments_for_a_gammas_shape_once_n_is_ten():
    mle, moments = trials("gamma").errors[:, TEN:]
    assert (mle < moments).all()


def test_the_pairs_mle_is_the_full_likelihoods_and_tends_to_half():
    pairs = np.array([[1.0, 4.0], [10.0, 9.0], [-3.0, 2.0]])

    def cost(theta):
        return 3 * theta[0] + ((pairs - theta[1:, None]) ** 2).sum() / (2 * math.exp(theta[0]))

    searched = math.exp(optimize.minimize(cost, [1, 2, 9, 0]).x[0])
    assert CONTESTS["pairs"].estimates(CONTESTS["pairs"].rivals[0], np.diff(pairs).T) == approx(
        searched, rel=1e-4
    )
    assert trials("pairs").estimates[0, -1].mean() == approx(4 / 2, abs=0.02)


def test_the_air_conditioning_times():
    text = words(open_lesson("estimators", {"view": "bootstrap"}))
    assert all(each in text for each in ("0.706493", "0.686669", "$1.099$", "$0.295$"))


def test_the_sample_shown_is_the_one_refitted_and_a_uniforms_refits_all_fall_short():
    end = refits("uniform")
    np.testing.assert_array_equal(end.samples.max(axis=1), end.bootstrap.estimates["upper"])
    assert end.bootstrap.interval("upper")[1] < 8.8
    card = bootstrap_scene(end).cards[-1]
    assert card.tone == "caution" and "exact 95% interval from ℓ is 8.8 to 12.8" in card.detail


@pytest.mark.parametrize("text", ["3", "2 2 2", "1 -2 3", "1 2 x", "1 2 " * 101])
def test_unusable_data_are_refused_and_kept(text):
    view = open_lesson("estimators", {"view": "bootstrap", "data": text})
    assert view.errors and view.value("data") == text


def test_typed_data_outlast_a_change_of_view_and_of_model():
    view = open_lesson("estimators", {"view": "bootstrap"}).set("data", "2 5 11")
    view = view.set("view", "rivals").set("view", "bootstrap").set("model", "uniform")
    assert cards(view)["The MLE"].startswith("θ = 11 Twice the mean: 12.")


@pytest.mark.outside
@pytest.mark.parametrize("key", CONTESTS)
def test_rs_contest_is_within_its_error(key):
    lines = lines_of(trials_scripts(trials(key), 10), "r")[: len(CONTESTS[key].rivals)]
    for (_, (*_, found, _)), error, doubt in zip(
        lines, trials(key).errors[:, TEN], noise(key)[:, TEN], strict=True
    ):
        assert found > 20 if error == math.inf else found == approx(error, abs=5 * doubt)


@pytest.mark.outside
@pytest.mark.parametrize("key", EXAMPLES)
def test_rs_bootstrap_is_near_the_pages(key):
    page = refits(key)
    found = dict(lines_of(refit_scripts(page), "r"))
    assert found[page.name][0] == approx(page.estimate, rel=1e-6)
    error, _, *middle = found[f"{page.name} bootstrap error"]
    expected = page.bootstrap.standard_errors[page.name], *page.bootstrap.interval(page.name)
    assert [error, *middle] == approx(expected, rel=0.2)
