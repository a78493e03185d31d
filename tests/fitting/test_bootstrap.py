"""The parametric bootstrap, against sampling distributions that are known exactly."""

import math

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from mle_core import DataError, Sample, fit
from mle_core.draws import Draws
from mle_core.models.recording import recording_of

inf = math.inf


def test_an_exponential_mean_is_a_gamma():
    again = fit("exponential", [1, 2, 6], weights=[2, 2, 4]).bootstrap(count=4000, seed=1)
    exact = stats.gamma(8, scale=3.75 / 8)
    assert stats.kstest(again.estimates["mean"], exact.cdf).pvalue > 0.01
    assert again.standard_errors["mean"] == approx(exact.std(), rel=0.04)
    assert again.interval("mean", 0.9) == approx(exact.interval(0.9), rel=0.04)
    assert (again.no_mle, again.failed, again.caution, again.assumption) == (0, 0, "", "")


def test_it_finds_a_variances_bias_and_holds_what_the_fit_held():
    x = [1.0, 2.0, 4.0, 5.0]
    assert fit("normal", x).bootstrap(4000).bias["sigma2"] == approx(-2.5 / 4, abs=0.08)
    held = fit("normal", x, fixed={"mu": 3}).bootstrap(4000)
    assert held.bias == approx({"sigma2": 0}, abs=0.08)


def test_a_seed_gives_the_same_samples_however_many_follow():
    result = fit("gamma", [1, 2, 6])
    first = result.bootstrap(5, seed=7).values
    np.testing.assert_array_equal(first, result.bootstrap(9, seed=7).values[:5])
    assert not np.isin(first, result.bootstrap(5, seed=8).values).any()


def test_samples_with_no_mle_are_counted_and_stay_in_the_interval():
    result = fit("exponential", [1, 3, 3, 3], censored=[0, 1, 1, 1])
    again = result.bootstrap(3000)
    assert again.no_mle / 3000 == approx(math.exp(-4 * 3 / 10), abs=0.025)
    assert len(again.estimates["mean"]) == 3000 - again.no_mle
    assert again.interval("mean")[1] == inf
    assert "censored at 3" in again.assumption and f"{again.no_mle:,} of the 3,000" in str(again)


def test_it_warns_where_it_fails():
    again = fit("uniform", [1, 4, 6], fixed={"lower": 0}).bootstrap(200)
    assert again.interval("upper")[1] < 6 and "Do not trust" in again.caution
    assert "on an edge" in fit("poisson", [0, 0]).bootstrap(5).caution


@pytest.mark.parametrize(
    ("lower", "upper", "seen"),
    [
        ([-inf, 2, 4], [1, 2, inf], ([-inf, 2.5, 4], [1, 2.5, inf])),
        ([1, -inf, -inf], [inf, 2, 9], ([-inf, 2, -inf], [1, inf, 9])),
        ([0, 1, 3], [1, 2, 4], ([0, 2, 4], [1, 3, inf])),
    ],
)
def test_new_values_are_recorded_as_the_data_were(lower, upper, seen):
    recording = recording_of(Sample.from_intervals(lower, upper))
    recorded = recording.record(np.array([0.5, 2.5, 7]), Draws(0))
    np.testing.assert_array_equal(recorded.rows[:2], seen)


def test_unseen_limits_follow_the_kaplan_meier_curve_beyond_each_value():
    recording = recording_of(Sample([1, 2, 2, 3, 4, 5], censored=[0, 1, 0, 0, 1, 0]))
    draws = Draws(0)
    seen = np.array([recording.record(np.full(6, 9.0), draws).rows.lower for _ in range(4000)])
    # One of the four still at risk is censored at 2, and one of two at 4.
    early, late = [1 / 4, 3 / 8, 3 / 8], [0, 1 / 2, 1 / 2]
    shares = (seen[..., None] == [2, 4, 9]).mean(axis=0)
    expected = [early, [1, 0, 0], early, late, [0, 1, 0], [0, 0, 1]]
    np.testing.assert_allclose(shares, expected, atol=0.025)


def test_random_censoring_gives_the_estimates_true_spread():
    """With mean 1 and limits of mean 1, half of the values are seen, so the error is √(2/n)."""
    x, limits = np.random.default_rng(0).exponential(size=(2, 2000))
    again = fit("exponential", np.minimum(x, limits), censored=x > limits).bootstrap(600)
    assert again.standard_errors["mean"] == pytest.approx((2 / 2000) ** 0.5, rel=0.1)
    assert "Kaplan–Meier" in again.assumption


@pytest.mark.parametrize(
    ("result", "options", "cause"),
    [
        (lambda: fit("normal", Sample.from_intervals([0, 1, 4], [2, 3, 4])), {}, "differ between"),
        (lambda: fit("normal", [1, 2], weights=[0.5, 2]), {}, "whole number"),
        (lambda: fit("normal", [1, 2], weights=[1e6, 2]), {"count": 2}, "At most 1,000,000"),
        (lambda: fit("normal", [1, 2], weights=[1e5, 2]), {"count": 10**5}, "too many"),
        (lambda: fit("normal", [1, 1]), {}, "no single estimate"),
        (lambda: fit("poisson", [1], fixed={"mean": 1}), {}, "Every parameter is fixed"),
        (lambda: fit("poisson", [1]), {"count": 2.5}, "count"),
        (lambda: fit("poisson", [1]), {"seed": -1}, "seed"),
    ],
)
def test_a_refusal_names_its_cause(result, options, cause):
    with pytest.raises(DataError, match=cause):
        result().bootstrap(**options)
