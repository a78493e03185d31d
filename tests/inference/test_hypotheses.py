import math

import numpy as np
import pytest
from scipy import optimize, stats

from mle_core import DataError, fit
from mle_core.fitting.levels import cut_off
from mle_core.inference import scales
from mle_core.inference.hypotheses import (
    follows_chi_squared,
    null_tests,
    score_interval,
    wald_interval,
    wald_statistic,
)
from mle_core.lessons.common.examples import EXAMPLES
from mle_core.sample import count_sample

MINUTES = np.array([15, 21, 14, 23, 29, 17, 15, 18.0])
Z = stats.norm.ppf(0.975)
REGULAR = [key for key in EXAMPLES if key not in ("bus", "pareto", "cauchy_peaks", "two_means")]


def bernoulli(successes, size):
    return fit("bernoulli", [0, 1], weights=[size - successes, successes])


def test_the_binomial_statistics_are_the_textbook_ones():
    tests = null_tests(bernoulli(6, 20), "p", 0.5)
    assert tests.wald == pytest.approx(0.2**2 / (0.3 * 0.7 / 20))
    pearson = stats.chisquare([6, 14])
    assert tests.score == pytest.approx(pearson.statistic)
    assert stats.chi2.sf(tests.score, 1) == pytest.approx(pearson.pvalue)
    g_test = stats.power_divergence([6, 14], lambda_="log-likelihood")
    assert tests.likelihood_ratio == pytest.approx(g_test.statistic)


@pytest.mark.parametrize("successes", [0, 1, 6, 20])
def test_the_binomial_score_interval_is_wilsons(successes):
    wilson = stats.binomtest(successes, 20).proportion_ci(method="wilson")
    found = score_interval(bernoulli(successes, 20), "p", 0.95)
    assert found == pytest.approx((wilson.low, wilson.high), abs=1e-8)


def test_with_a_nuisance_variance_all_three_are_functions_of_students_t():
    n, nulls = len(MINUTES), np.array([12.0, 17.0, 25.0])
    ratio = np.array([stats.ttest_1samp(MINUTES, null).statistic for null in nulls]) ** 2 / (n - 1)
    tests = null_tests(fit("normal", MINUTES), "mu", nulls)
    assert tests.wald == pytest.approx(n * ratio)
    assert tests.likelihood_ratio == pytest.approx(n * np.log1p(ratio))
    assert tests.score == pytest.approx(n * ratio / (1 + ratio))


def test_the_score_test_allows_for_a_correlated_nuisance_parameter():
    """Rao's test that a covariance is zero is n r²."""
    result = EXAMPLES["covariance"].fit()
    r = stats.pearsonr(*result.sample.values.T).statistic
    tests = null_tests(result, "sigma12", 0.0)
    assert tests.score == pytest.approx(200 * r**2)
    assert tests.likelihood_ratio == pytest.approx(-200 * math.log1p(-(r**2)))


@pytest.mark.parametrize(
    ("key", "back"),
    [("threshold", lambda p: -stats.norm.ppf(p)), ("censored", lambda p: -3 / math.log1p(-p))],
)
def test_a_counts_score_interval_is_wilsons_carried_over(key, back):
    example = EXAMPLES[key]
    wilson = stats.binomtest(6, example.size).proportion_ci(method="wilson")
    found = score_interval(example.fit(), example.about, 0.95)
    assert found == pytest.approx((back(wilson.high), back(wilson.low)))


def test_with_no_maximum_two_tests_survive_as_one_sided_bounds():
    result = fit("normal", count_sample(0, 0, 20), fixed={"sigma2": 1})
    tests = null_tests(result, "mu", 1.3311543)
    assert tests.likelihood_ratio == pytest.approx(Z**2, rel=1e-6)
    assert np.isnan(tests.wald).all()
    assert wald_interval(result, "mu", 0.95, scales.SAME) is None
    bound = -stats.norm.ppf(Z**2 / (20 + Z**2))
    assert score_interval(result, "mu", 0.95) == pytest.approx((bound, math.inf))


def test_a_score_interval_can_be_unbounded():
    """n (x̄ − β)²/β² stays below n however large β is."""
    found = score_interval(fit("exponential", [1, 2, 6]), "mean", 0.95)
    assert found == pytest.approx((3 / (1 + Z / math.sqrt(3)), math.inf))


@pytest.mark.parametrize("key", REGULAR)
def test_each_interval_ends_where_its_test_starts_to_reject(key):
    result, name = EXAMPLES[key].fit(), EXAMPLES[key].about
    cut = pytest.approx([stats.chi2.ppf(0.9, 1)] * 2, rel=1e-5)
    assert null_tests(result, name, result.interval(name, 0.9)).likelihood_ratio == cut
    assert null_tests(result, name, score_interval(result, name, 0.9)).score == cut
    if result.standard_errors:
        assert wald_statistic(result, name, np.array(result.wald_interval(name, 0.9))) == cut


def test_the_likelihood_ratio_refits_the_other_parameter():
    result = EXAMPLES["gamma"].fit()
    x = result.sample.values
    top = stats.gamma(result.theta[0], scale=result.theta[1]).logpdf(x).sum()
    best = optimize.minimize_scalar(lambda k: -stats.gamma(k, scale=3).logpdf(x).sum(), (1, 2))
    assert null_tests(result, "scale", 3.0).drop == pytest.approx(top + best.fun)


def test_wald_moves_with_the_scale():
    result, half = fit("exponential", MINUTES), Z / math.sqrt(8)
    expected = {
        scales.SAME: (19 * (1 - half), 19 * (1 + half)),
        scales.LOG: (19 * math.exp(-half), 19 * math.exp(half)),
        scales.RECIPROCAL: (19 / (1 + half), 19 / (1 - half)),
        scales.ROOT: (19 * (1 - half / 2) ** 2, 19 * (1 + half / 2) ** 2),
    }
    for scale, ends in expected.items():
        assert wald_interval(result, "mean", 0.95, scale) == pytest.approx(ends)
        assert wald_statistic(result, "mean", np.array(ends), scale) == pytest.approx([Z**2] * 2)


def test_a_wald_interval_that_reaches_a_rate_of_zero_has_no_upper_end():
    assert wald_interval(fit("exponential", [1, 5]), "mean", 0.95, scales.RECIPROCAL)[1] == math.inf


def test_the_threshold_refitted_as_a_probability_keeps_only_two_of_its_statistics():
    signs, chance = EXAMPLES["threshold"].fit(), stats.norm.cdf(-1.2)
    in_mu, in_p = null_tests(signs, "mu", 1.2), null_tests(bernoulli(6, 20), "p", chance)
    assert in_mu.likelihood_ratio == pytest.approx(in_p.likelihood_ratio)
    assert in_mu.score == pytest.approx(in_p.score)
    assert in_mu.wald > 1.5 * in_p.wald
    assert wald_statistic(signs, "mu", 1.2, scales.TAIL) == pytest.approx(in_p.wald[0])


@pytest.mark.parametrize("scale", [s for s in vars(scales).values() if isinstance(s, scales.Scale)])
def test_each_scale_has_its_own_inverse_and_slope(scale):
    assert scale.back(scale.forward(0.3)) == pytest.approx(0.3)
    rise = scale.forward(0.3 + 1e-6) - scale.forward(0.3 - 1e-6)
    assert scale.slope(0.3) == pytest.approx(rise / 2e-6)


def test_the_uniforms_end_has_a_likelihood_ratio_and_nothing_else():
    result = EXAMPLES["bus"].fit()
    tests = null_tests(result, "upper", [28.0, 32.0])
    assert tests.likelihood_ratio == pytest.approx([math.inf, 16 * math.log(18 / 15)])
    assert np.isnan([tests.wald, tests.score]).all()
    assert score_interval(result, "upper", 0.95) is None
    assert not follows_chi_squared(result, "upper")
    assert follows_chi_squared(EXAMPLES["pareto"].fit(), "shape")


def test_what_cannot_be_tested_is_refused():
    with pytest.raises(DataError, match="grows without bound"):
        null_tests(fit("normal", [2, 2]), "mu", 1.0)
    with pytest.raises(DataError, match="'sigma2' was not estimated"):
        null_tests(EXAMPLES["threshold"].fit(), "sigma2", 1.0)
    with pytest.raises(DataError, match="The level is 95"):
        cut_off(95)
