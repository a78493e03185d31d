"""Likelihood-ratio tests, and the exact intervals and p-values where χ² is wrong."""

import math

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from mle_core import DataError, fit, from_formula, from_likelihood, likelihood_ratio_test
from mle_core.datasets import load

TIMES = load("air_conditioning").sample.values
X = np.array([1.9, 0.4, 2.7, 0.8, 1.1, 3.6, 1.2, 1.5, 0.3, 2.2, 6.5])


def against(model, data, held, **given):
    larger = fit(model, data, **given)
    return likelihood_ratio_test(fit(larger.likelihood, fixed=held), larger)


@pytest.mark.parametrize(("model", "held"), [("exponential", {}), ("gamma", {"shape": 1})])
def test_the_air_conditioning_times_may_be_exponential(model, held):
    test = likelihood_ratio_test(fit(model, TIMES, fixed=held), fit("gamma", TIMES))
    assert (test.statistic, test.df, test.p_value) == approx((1.098812, 1, 0.294527), abs=5e-7)
    assert "approximate" in test.reason


def test_two_held_values_and_a_renamed_one():
    test = likelihood_ratio_test(fit("exponential", X, fixed={"mean": 3}), fit("weibull", X))
    shape, _, scale = stats.weibull_min.fit(X, floc=0)
    gain = stats.weibull_min.logpdf(X, shape, 0, scale) - stats.expon.logpdf(X, 0, 3)
    assert test.null == {"shape": 1, "scale": 3}
    assert test.p_value == approx(math.exp(-gain.sum()), rel=1e-6)


def test_a_typed_model_is_nested_in_the_same_text_read_again():
    def rate(**held):
        return fit(from_formula("r e^(-r x)", "x > 0", "r > 0"), X, fixed=held)

    expected = 2 * len(X) * (X.mean() - 1 - math.log(X.mean()))
    assert likelihood_ratio_test(rate(r=1), rate()).statistic == approx(expected)


def test_a_typed_likelihood_is_nested_only_in_the_same_likelihood():
    def heads(count, **held):
        return fit(from_likelihood(f"p^{count} (1 - p)^2", "0 < p < 1"), fixed=held)

    test = likelihood_ratio_test(heads(8, p=0.5), heads(8))
    assert test.statistic == approx(2 * math.log(6.871948))
    with pytest.raises(DataError, match="not nested"):
        likelihood_ratio_test(heads(7, p=0.5), heads(8))


@pytest.mark.parametrize(
    ("smaller", "larger", "cause"),
    [
        (("exponential", X[1:], {}), ("gamma", X, {}), "different data"),
        (("exponential", X, {"weights": X * 0 + 2}), ("gamma", X, {}), "different data"),
        (("exponential", X, {"censored": X > 3}), ("gamma", X, {}), "different data"),
        (("weibull", X, {"fixed": {"shape": 2}}), ("gamma", X, {}), "not nested"),
        (("lognormal", X, {"fixed": {"mu": 2}}), ("normal", X, {}), "not nested"),
        (("exponential", X, {}), ("gamma", X, {"fixed": {"shape": 2}}), "not nested"),
        (("exponential", X, {}), ("gamma", X, {"fixed": {"scale": 2}}), "not nested"),
        (("gamma", X, {}), ("exponential", X, {}), "smaller first"),
        (("gamma", X, {}), ("gamma", X, {}), "the same"),
    ],
)
def test_fits_that_cannot_be_compared_are_refused(smaller, larger, cause):
    fits = [fit(model, data, **options) for model, data, options in (smaller, larger)]
    with pytest.raises(DataError, match=cause):
        likelihood_ratio_test(*fits)


def test_there_is_no_p_value_where_chi_squared_does_not_apply():
    counts = [0, 0, 0, 1, 2, 7, 9]
    end = from_formula("2x/t^2", "0 < x < t", "t > 0")
    tests = {
        "size = ∞ is on the edge": likelihood_ratio_test(
            fit("poisson", counts), fit("negative_binomial", counts)
        ),
        "df = 1 is on the edge": likelihood_ratio_test(fit("cauchy", X), fit("student_t", X)),
        "p = 0.5, q = 0.5 is on the edge": against(
            from_likelihood("p^3 (1 - p)^7 q^2 (1 - q)^8", "0 <= p <= q <= 1"), None, {"p": 0.5}
        ),
        "p = 0 is on the edge": against("bernoulli", [0, 0, 0], {"p": 0}),
        "t moves an end": against(end, X, {"t": 8}),
        "upper moves an end": against("uniform", X, {"upper": 9}, censored=X == 1.1),
        "lower moves an end": against("uniform", X, {"lower": 0, "upper": 9}),
        "no maximum for the larger": against("exponential", [1, 2], {"mean": 1}, censored=[1, 1]),
    }
    for cause, test in tests.items():
        assert test.p_value is None and cause in test.reason and test.statistic >= 0
    assert against("normal", [2, 2], {"sigma2": 1}).statistic is None


def test_an_estimate_on_an_edge_or_an_irregular_neighbour_is_no_obstacle():
    heads = against("bernoulli", [1] * 10, {"p": 0.5})
    assert heads.p_value == approx(stats.chi2.sf(20 * math.log(2), 1))
    assert against("pareto", X, {"shape": 1}).p_value > 0
    assert against("laplace", X[1:], {"loc": 1}).p_value > 0


def test_a_uniforms_end_has_the_textbook_interval_and_p_value():
    result = fit("uniform", X, fixed={"lower": 0})
    assert result.interval("upper", 0.9) == approx((6.5, 6.5 / 0.1 ** (1 / 11)))
    test = against("uniform", X, {"upper": 8}, fixed={"lower": 0})
    assert test.exact and test.p_value == approx((6.5 / 8) ** 11)


ENDS = [
    ("uniform", stats.uniform(2, 3), "upper", 5, {}),
    ("uniform", stats.uniform(2, 3), "lower", 2, {"upper": 5}),
    ("pareto", stats.pareto(3, scale=2), "minimum", 2, {}),
    ("pareto", stats.pareto(3, scale=2), "minimum", 2, {"shape": 3}),
]


@pytest.mark.parametrize(("model", "source", "name", "truth", "fixed"), ENDS)
def test_an_exact_interval_covers_as_often_as_it_says(model, source, name, truth, fixed):
    results = [fit(model, x, fixed=fixed) for x in source.rvs((1500, 4), random_state=1)]
    low, high = np.transpose([each.interval(name) for each in results])
    assert np.mean((low <= truth) & (truth <= high)) == approx(0.95, abs=0.017)
    assert results[0].coverage(name) == "exact"


def test_any_other_interval_says_how_far_to_trust_it():
    assert fit("pareto", X).coverage("shape") == "approximate"
    assert fit("laplace", X).coverage("loc") == "approximate"
    assert fit("pareto", X, censored=X > 3).coverage("minimum") == "unreliable"
    assert fit("bernoulli", [1, 1]).coverage("p") == "unreliable"
    assert fit("exponential", [1], censored=[1]).coverage("mean") == "unreliable"
