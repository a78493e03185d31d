"""Data on which a likelihood has no ordinary peak, each with the verdict that theory gives."""

import math

import mpmath as mp
import numpy as np
import pytest
from pytest import approx
from scipy import stats

from mle_core import DataError, Sample, fit
from mle_core.models import FAMILIES
from tests.support.references import FLEXIBLE, ONE_VALUE, TWO_VALUES

inf = math.inf


def assert_no_maximum(result, supremum):
    assert result.status == "no_maximum"
    assert result.supremum == approx(supremum, abs=1e-9)
    assert result.estimate is result.standard_errors is result.hessian is result.aic is None
    assert not result.proved_global
    assert np.isfinite(result.model.loglik(result.anchor, result.sample))


@pytest.mark.parametrize("name", FAMILIES)
@pytest.mark.parametrize("n", [1, 7])
def test_one_value_or_all_equal(name, n):
    value, status = ONE_VALUE[name]
    result = fit(name, [value] * n)
    assert result.status == status
    assert result.reason.endswith(".") and ". " not in result.reason
    if status == "no_maximum":
        assert_no_maximum(result, n * stats.poisson.logpmf(3, 3) if result.model.discrete else inf)


@pytest.mark.parametrize("name", FAMILIES)
def test_two_values(name):
    x = [0, 1] if name == "bernoulli" else [1, 9] if FAMILIES[name].discrete else [0.2, 0.7]
    assert fit(name, x).status == TWO_VALUES[name]


@pytest.mark.parametrize(
    ("name", "x", "fixed", "status", "estimate"),
    [
        ("poisson", [0, 0], {}, "boundary", {"mean": 0}),
        ("bernoulli", [0, 0, 0], {}, "boundary", {"p": 0}),
        ("geometric", [1, 1], {}, "boundary", {"p": 1}),
        ("exponential", [0, 0], {}, "no_maximum", None),
        ("exponential", [0, 4], {}, "interior", {"mean": 2}),
        ("negative_binomial", [0, 0], {}, "not_unique", {"mean": 0}),
        ("negative_binomial", [0, 0], {"size": 2}, "boundary", {"mean": 0}),
        ("negative_binomial", [0, 0], {"mean": 2}, "no_maximum", None),
        ("negative_binomial", [0, 2], {}, "no_maximum", None),
        ("negative_binomial", [3, 4, 5], {"mean": 4}, "no_maximum", None),
        ("negative_binomial", [3, 4, 5], {"mean": 20}, "interior", {}),
        ("normal", [5, 5], {"sigma2": 1}, "interior", {"mu": 5}),
        ("normal", [5, 5], {"mu": 3}, "interior", {"sigma2": 4}),
        ("normal", [5, 5], {"mu": 5}, "no_maximum", None),
        ("lognormal", [1, 1], {"mu": 0}, "no_maximum", None),
        ("gamma", [6, 6], {"shape": 2}, "interior", {"scale": 3}),
        ("gamma", [6, 6], {"scale": 2}, "interior", {}),
        ("weibull", [6, 6], {"scale": 6}, "no_maximum", None),
        ("beta", [1 / math.e], {"b": 1}, "interior", {"a": 1}),
        ("uniform", [4], {"lower": 0}, "boundary", {"upper": 4}),
        ("pareto", [2 * math.e], {"minimum": 2}, "interior", {"shape": 1}),
        ("pareto", [3, 3], {"shape": 2}, "boundary", {"minimum": 3}),
        ("laplace", [1, 2, 9], {}, "interior", {"loc": 2, "scale": 8 / 3}),
        ("logistic", [0, 1, 30, 90], {"scale": 0.1}, "interior", {"loc": 15.5}),
        ("cauchy", [1, 1, 1, 2, 5], {}, "no_maximum", None),
        ("cauchy", [1, 1, 2, 5], {}, "no_maximum", None),
        ("cauchy", [1, 1, 5, 5], {}, "not_unique", {"loc": 3, "scale": 2}),
        ("cauchy", [-5, 5], {"scale": 1}, "not_unique", {"loc": -math.sqrt(24)}),
        ("student_t", [1, 1, 1, 2, 5], {}, "no_maximum", None),
        ("student_t", [1, 1, 1, 2, 5], {"df": 4}, "interior", {}),
        ("student_t", [-900, -1, -0.3, 0, 0.4, 1, 5000], {}, "boundary", {"df": 1}),
        ("normal", [1, 3], {"mu": 0, "sigma2": 1}, "interior", {"mu": 0}),
    ],
)
def test_edge_cases(name, x, fixed, status, estimate):
    result = fit(name, x, fixed=fixed)
    assert result.status == status
    assert (result.estimate and {key: result.estimate[key] for key in estimate}) == approx(estimate)
    assert status == "interior" or result.standard_errors is None


def test_half_the_values_tied_leaves_a_cauchy_a_finite_supremum():
    assert_no_maximum(fit("cauchy", [1, 1, 2, 5]), -4 * math.log(math.pi) - 2 * math.log(4))
    balanced = fit("cauchy", [1, 3], censored=[0, 1])
    assert balanced.supremum == approx(-2 * math.log(math.pi) - math.log(2))


@pytest.mark.parametrize(
    ("name", "data", "fixed", "middle"),
    [
        ("cauchy", [-1, 1], {"scale": 1}, 0),
        ("cauchy", [3, 3, 8, 8], {"scale": 2.5}, 5.5),
        ("cauchy", [-1e-20, 1e-20], {"scale": 1e-20}, 0),
        ("cauchy", [999_999, 1_000_001], {"scale": 1}, 1e6),
        ("student_t", [-1, 3], {"df": 4, "scale": 1}, 1),
    ],
)
def test_a_flat_topped_peak_is_placed_exactly_and_has_no_standard_error(name, data, fixed, middle):
    result = fit(name, data, fixed=fixed)
    assert result.status == "interior" and result.standard_errors is None
    assert result.estimate["loc"] == middle


def test_the_highest_of_four_cauchy_peaks():
    result = fit("cauchy", [-8, -7.5, 0, 6, 12], fixed={"scale": 1})
    assert (result.estimate["loc"], result.loglik) == approx((-7.595190, -21.134635), abs=1e-6)
    assert result.proved_global


@pytest.mark.parametrize("name", [*FLEXIBLE, "exponential", "normal_mixture"])
def test_everything_censored_on_one_side(name):
    assert_no_maximum(fit(name, [0.2, 0.6], censored=[1, 1]), 0)
    assert_no_maximum(fit(name, Sample.from_intervals([-inf, -inf], [0.2, 0.6])), 0)


@pytest.mark.parametrize("name", FLEXIBLE)
def test_censoring_that_lets_a_distribution_collapse_or_spread(name):
    def binned(lower, upper, weights=None):
        return fit(name, Sample.from_intervals(lower, upper, weights))

    assert_no_maximum(fit(name, [0.2, 0.4, 0.7], censored=[1, 1, 0]), inf)
    assert_no_maximum(binned([0.1, 0.3], [0.5, 0.8]), 0)
    split = 3 * math.log(0.75) + math.log(0.25)
    assert_no_maximum(binned([0.1, 0.5], [0.5, 0.8], [3, 1]), split)
    assert_no_maximum(binned([-inf, 0.7], [0.3, inf], [3, 1]), split)
    ridge = binned([-inf, 0.5], [0.5, inf], [3, 1])
    assert (ridge.status, ridge.loglik) == ("not_unique", approx(split))


def test_censored_data_with_corners():
    # With 1 and 2 seen and one value beyond 4, L = (b − 4)/(b − 1)³ peaks at b = 5.5.
    uniform = fit("uniform", [1, 2, 4], censored=[0, 0, 1])
    assert (uniform.status, uniform.theta) == ("boundary", (1, approx(5.5, rel=1e-9)))
    below = fit("uniform", Sample.from_intervals([-inf], [3]), fixed={"upper": 6})
    assert_no_maximum(below, 0)
    pareto = fit("pareto", [1, 2, 8], censored=[1, 0, 1])
    assert (pareto.status, pareto.theta) == ("boundary", approx((1 / math.log(4), 2)))
    laplace = fit("laplace", [1, 2, 4, 9], censored=[0, 0, 0, 1])
    assert (laplace.status, laplace.theta) == ("not_unique", approx((3, 10 / 3), rel=1e-7))


def test_a_mixture_with_known_variances_has_a_true_maximum():
    known = {"weight": 0.5, "sigma2_1": 1, "sigma2_2": 1}
    result = fit("normal_mixture", [-3, -2, -1, 1, 2, 3], fixed=known)
    assert result.status == "interior" and not result.proved_global
    assert (*result.theta[1:3], result.loglik) == approx(
        (-1.987221, 1.987221, -11.635054), abs=1e-6
    )
    assert result.eigenvalues == approx([-2.921704, -2.708362], abs=1e-6)
    assert fit("normal_mixture", [-0.5, 0, 0.5], fixed=known).status == "boundary"


def test_a_mixture_component_can_shrink_into_one_bin():
    bins = Sample.from_intervals([0, 4, 5], [1, 5, 6], weights=[3, 2, 7])
    result = fit("normal_mixture", bins, fixed={"mu2": 4})
    narrow = result.model.loglik((0.24, 0.5, 4, 0.01, 1.85), bins)
    assert (result.supremum if result.loglik is None else result.loglik) >= narrow


def test_a_maximum_far_from_the_data_is_not_taken_for_a_runaway():
    data = {"data": [3, 50, 1000], "censored": [0, 0, 1], "weights": [1, 1, 1e6]}
    gamma, weibull = fit("gamma", **data), fit("weibull", **data)
    assert gamma.status == weibull.status == "interior"
    # Near zero both distribution functions are a power of x.
    assert gamma.theta[0] == approx(2 / math.log(1000**2 / 150), rel=1e-5) == weibull.theta[0]


def test_a_start_where_the_curvature_underflows():
    bins = Sample.from_intervals([0, 2, 7, 6200], [1, 3, 8, 6201])
    nearer = Sample.from_intervals([0, 2, 7, 80], [1, 3, 8, 81])  # a far value's pull is constant
    far, near = (fit("logistic", sample, fixed={"scale": 2}) for sample in (bins, nearer))
    assert far.theta == approx(near.theta)


def test_huge_terms_do_not_cancel_the_answer_away():
    x = 1.7e9 + np.array([0.125, 1.5, 0.875, 2.25, -0.625])
    gamma, normal = fit("gamma", x), fit("normal", x)
    assert gamma.loglik == approx(normal.loglik, abs=1e-7)
    assert gamma.standard_errors["shape"] == approx(gamma.theta[0] * math.sqrt(2 / 5))
    counts = [10**13 + step * 10**6 for step in (-3, 1, 2)]
    with mp.workdps(40):
        exact = sum(k * mp.log(10**13) - 10**13 - mp.loggamma(k + 1) for k in counts)
    assert fit("poisson", counts).loglik == approx(float(exact), rel=1e-12)
    assert fit("negative_binomial", [0] * 50 + [1e9]).estimate["mean"] == approx(1e9 / 51, rel=1e-9)


@pytest.mark.parametrize(
    ("name", "data", "options", "named"),
    [
        ("gauss", [1], {}, "'gauss'"),
        ("normal", [1e-200, 3e-200], {}, "units"),
        ("cauchy", [1e99, 3e99], {}, "units"),
        ("pareto", [0, 0], {}, "above 0"),
        ("gamma", [2, -3.5], {}, "-3.5"),
        ("lognormal", [2, 0], {}, "above 0"),
        ("pareto", [2, 0], {}, "above 0"),
        ("poisson", [1, 2.5], {}, "2.5"),
        ("geometric", [0, 2], {}, "1 or more"),
        ("bernoulli", [0, 2], {}, "include 2"),
        ("normal", [[1, 2], [3, 4]], {}, "one column"),
        ("beta", [0.5, 1.5], {"censored": [0, 1]}, "1.5"),
        ("weibull", [0, 0], {"censored": [1, 1]}, "say nothing"),
        ("normal", [1, 2], {"fixed": {"sd": 1}}, "'sd'"),
        ("normal", [1, 2], {"fixed": {"sigma2": 0}}, "sigma2"),
        ("normal", [1, 2], {"fixed": {"mu": "one"}}, "one"),
        ("uniform", [1, 2], {"fixed": {"lower": 1.5}}, "1.5"),
        ("pareto", [1, 2], {"fixed": {"minimum": 1.5}}, "1.5"),
        ("poisson", [1, 2], {"fixed": {"mean": 0}}, "fixed"),
        ("normal_mixture", [1, 2], {"fixed": {"mu1": 2, "mu2": 1}}, "mu1"),
        ("normal", Sample([1, 2]), {"weights": [1, 1]}, "Sample"),
    ],
)
def test_refusals_name_the_cause(name, data, options, named):
    with pytest.raises(DataError, match=named):
        fit(name, data, **options)


@pytest.mark.parametrize("unit", [1, 7, 1e9, 1e-9])
@pytest.mark.parametrize(
    ("name", "lower", "upper", "status", "chances"),
    [
        ("uniform", [0, 1], [1, 2], "not_unique", [1 / 2] * 2),
        ("uniform", [-np.inf, 1, 1, 0], [1, np.inf, 4, 2], "not_unique", [1 / 3, 2 / 3, 2 / 3]),
        ("uniform", [-np.inf, 2, 3], [1, np.inf, np.inf], "no_maximum", [1 / 3, 2 / 3, 2 / 3]),
        ("uniform", [0, 2], [1, 3], "interior", [1 / 3] * 2),
        ("normal_mixture", [-np.inf, 2], [1, np.inf], "no_maximum", [1 / 2] * 2),
        ("normal_mixture", [0, 1, 4], [2, 3, np.inf], "no_maximum", [2 / 3, 2 / 3, 1 / 3]),
        ("normal_mixture", [0, 1, 2], [1, 2, 3], "no_maximum", [1 / 3] * 3),
        ("normal_mixture", [-np.inf, 1], [1, np.inf], "not_unique", [1 / 2] * 2),
        ("normal_mixture", [-np.inf, 1, 2], [1, 2, np.inf], "not_unique", [1 / 3] * 3),
    ],
)
def test_a_few_censored_values_get_one_verdict_in_any_units(
    name, lower, upper, status, chances, unit
):
    result = fit(name, Sample.from_intervals(np.multiply(lower, unit), np.multiply(upper, unit)))
    assert result.status == status
    height = result.supremum if result.loglik is None else result.loglik
    assert height == pytest.approx(np.log(chances).sum())
