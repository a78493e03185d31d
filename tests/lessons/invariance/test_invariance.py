import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from mle_core.figures.live import evaluate
from mle_core.figures.packing import pack
from mle_core.lessons.invariance.induced import FUNCTIONS, Induced, expected_estimate
from mle_core.lessons.invariance.scenes import invariance_scene

VARIANCE = FUNCTIONS["variance"]


def test_six_in_twenty_give_a_variance_with_two_preimages():
    assert Induced(VARIANCE, 6, 20).estimate == pytest.approx(0.21)
    assert Induced(VARIANCE, 14, 20).estimate == pytest.approx(0.21)
    assert [low for low, _ in VARIANCE.preimages(0.21)] == pytest.approx([0.3, 0.7])


@pytest.mark.parametrize("key", FUNCTIONS)
@given(trials=st.integers(1, 60), share=st.floats(0, 1))
def test_the_induced_likelihood_is_above_every_preimage_and_peaks_at_g(key, trials, share):
    example = Induced(FUNCTIONS[key], successes := round(share * trials), trials)
    p = np.linspace(0.001, 0.999, 499)
    chances = stats.binom.pmf(successes, trials, np.append(p, successes / trials))
    induced = example.induced(example.function.g(p))
    assert (induced >= chances[:-1] / chances[-1] - 1e-6).all() and induced.max() <= 1 + 1e-12
    if example.estimate is not None:
        assert example.induced(example.estimate) == pytest.approx(1)


@pytest.mark.parametrize("key", FUNCTIONS)
def test_the_probe_shows_the_best_of_a_fine_search(key):
    function, p = FUNCTIONS[key], np.linspace(1e-7, 1 - 1e-7, 400_001)
    gamma = {"rounded": 0.5}.get(key, 0.2)
    best = stats.binom.pmf(6, 20, p[abs(function.g(p) - gamma) < 1e-5]).max()
    (handle,) = invariance_scene(Induced(function, 6, 20)).panels[2].handles
    shown = evaluate(handle.y, {"gamma": gamma})
    assert shown == pytest.approx(best / stats.binom.pmf(6, 20, 0.3), rel=1e-3)


@pytest.mark.parametrize("successes", [0, 20])
def test_there_is_no_estimate_where_g_is_undefined(successes):
    example = Induced(FUNCTIONS["probit"], successes, 20)
    assert example.estimate is None
    assert invariance_scene(example).cards[0].headline == "γ has no MLE"


def test_an_estimate_on_a_jump_ties_with_the_step_below():
    example = Induced(FUNCTIONS["rounded"], 6, 16)
    assert (example.estimate, example.tied_estimate, example.induced(0.25)) == (0.5, 0.25, 1)


@pytest.mark.parametrize("key", FUNCTIONS)
@pytest.mark.parametrize("counts", [(0, 1), (1, 1), (1, 3), (1, 5), (250, 500), (499, 500)])
def test_extreme_counts_get_a_probe_on_the_curve(key, counts):
    scene = invariance_scene(Induced(FUNCTIONS[key], *counts))
    assert pack(scene).variables
    assert all(np.isfinite(evaluate(panel.handles[0].x)) for panel in scene.panels)


def test_unbiasedness_does_not_carry_over():
    assert expected_estimate(VARIANCE, 0.3, 20) == pytest.approx(0.21 * 19 / 20)
