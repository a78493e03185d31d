"""A function of the parameters, against closed forms and profiles worked out by SciPy."""

import math

import numpy as np
import pytest
import sympy as sp
from pytest import approx
from scipy import optimize, stats

from mle_core import DataError, fit, from_formula
from mle_core.datasets import load
from mle_core.reading.functions import read_function

CUT = stats.chi2.ppf(0.95, 1)
X = np.array([1.9, -0.4, 2.7, 0.8, 1.1, 3.6, -1.2, 1.5, 0.3, 2.2])
TIMES = load("air_conditioning").sample.values


def ends_by_scipy(loglik, result, centre, outer, nuisance):
    """Where `loglik(value, other)`, maximised over `other`, meets the cut-off."""

    def excess(value):
        best = optimize.minimize_scalar(
            lambda other: -loglik(value, other), bounds=nuisance, options={"xatol": 1e-11}
        )
        return -best.fun - result.loglik + CUT / 2

    return [optimize.brentq(excess, centre, end, xtol=1e-14) for end in outer]


@pytest.mark.parametrize("text", ["exp(-mean)", "e^(-λ)", "P = 1/exp(lambda)"])
def test_the_chance_of_no_horse_kicks(text):
    chance = fit("poisson", load("horse_kicks").sample).derived(text)
    found = chance.estimate, chance.standard_error, *chance.interval(0.95)
    assert found == approx((0.543351, 0.030008, 0.484452, 0.601660), abs=5e-7)
    assert chance.coverage == "approximate"


def test_a_gammas_mean():
    result = fit("gamma", TIMES)
    mean, shape = result.derived("shape scale"), result.estimate["shape"]
    assert mean.estimate == approx(TIMES.mean())
    assert mean.standard_error == approx(TIMES.mean() / math.sqrt(shape * len(TIMES)))
    expected = ends_by_scipy(
        lambda m, k: stats.gamma.logpdf(TIMES, k, scale=m / k).sum(),
        *(result, TIMES.mean(), (10, 900), (0.01, 9)),
    )
    assert mean.interval() == approx(expected, rel=1e-7)


@pytest.mark.parametrize("offset", [0, 1e7])
def test_a_normal_quantile_keeps_its_digits_far_from_zero(offset):
    expected = ends_by_scipy(
        lambda q, s: stats.norm.logpdf(X, q - 2 * s, s).sum(),
        *(fit("normal", X), X.mean() + 2 * X.std(), (0, 20), (0.1, 20)),
    )
    quantile = fit("normal", X + offset).derived("μ + 2 sqrt(σ²)")
    assert np.subtract(quantile.interval(), offset) == approx(expected, rel=1e-6)
    assert quantile.standard_error == approx(X.std() * math.sqrt(3 / len(X)), rel=1e-6)


@pytest.mark.parametrize(
    ("text", "transform"),
    [
        ("exp(40 {})", lambda v: np.exp(40 * v)),
        ("1/(1 + exp(12 {}))", lambda v: 1 / (1 + np.exp(12 * v))),
    ],
)
def test_an_interval_follows_a_change_of_scale_however_steep(text, transform):
    result, inner = fit("normal", X), "(mu + sigma2/4)"
    expected = np.sort(transform(np.array(result.derived(inner).interval())))
    assert result.derived(text.format(inner)).interval() == approx(expected, rel=1e-5, abs=0)


def test_a_function_that_turns_inside_the_interval():
    result = fit("normal", X)
    low, high = result.interval("mu")
    assert result.derived("(mu - 1)^2").interval() == approx((0, (high - 1) ** 2), abs=1e-12)
    level = result.derived(f"(mu - {X.mean():.2f})^2 - 1")
    assert level.interval() == approx((-1, ((high - low) / 2) ** 2 - 1))


def test_a_parameter_with_a_cliff_or_a_corner():
    x = np.exp(np.abs(X) / 4)
    result, least = fit("pareto", x), x.min()
    expected = ends_by_scipy(
        lambda median, m: stats.pareto.logpdf(x, math.log(2) / math.log(median / m), scale=m).sum(),
        *(result, np.median(x), (1.001 * least, 9), (0.5, least)),
    )
    assert result.derived("minimum 2^(1/shape)").interval() == approx(expected, rel=1e-5)
    width = fit("uniform", X).derived("upper - lower")
    assert width.interval() == approx(np.ptp(X) * np.exp([0, CUT / 2 / len(X)]), rel=1e-6)
    assert (width.standard_error, width.coverage) == (None, "unreliable")


def test_a_function_of_one_end_keeps_its_exact_interval():
    half = fit("uniform", [1, 4, 6], fixed={"lower": 0}).derived("(lower + upper)/2")
    assert half.interval() == approx((3, 3 / 0.05 ** (1 / 3)))
    assert half.coverage == "exact"


def test_a_discrete_parameter_takes_only_its_own_values():
    either = from_formula("1 if t = 0; 1/(2 sqrt(x)) if t = 1", "0 < x < 1", "t ∈ {0, 1}")
    assert fit(either, [0.1, 0.2, 0.3]).derived("(t - 0.4)^2").interval() == approx((0.16, 0.36))
    tanks = fit(from_formula("1/N", "x = 1, ..., N", "N = 1, 2, ..."), [3, 10])
    assert tanks.derived("abs(N - 12.25)").interval()[0] == 0.25


def test_a_region_that_has_no_end():
    result = fit("negative_binomial", [0, 0, 1, 1, 2, 2, 3, 4, 6, 0, 2, 1])
    assert result.interval("size")[1] == math.inf
    assert result.derived("size mean").interval()[1] == math.inf
    assert result.derived("mean / size").interval()[0] == approx(0, abs=1e-7)


def test_a_ratio_whose_divisor_could_be_zero_has_no_bounds():
    assert fit("normal", X - 1).derived("sqrt(sigma2)/mu").interval() == (-math.inf, math.inf)
    assert fit("normal", X - 1).derived("1/mu").interval() == (-math.inf, math.inf)


def test_no_number_where_there_is_none():
    runaway = fit("exponential", [1, 2], censored=[1, 1]).derived("1/mean")
    assert (runaway.estimate, runaway.standard_error) == (None, None)
    assert runaway.interval() == approx((0, CUT / 2 / 3))
    logit = fit("bernoulli", [1, 1, 1]).derived("ln(p/(1 - p))")
    assert logit.estimate is None and "undefined" in logit.reason
    assert fit("normal", X).derived("sqrt(-mu)").estimate is None
    assert fit("poisson", [1, 3]).derived("(mean - 2)^2").standard_error is None
    for result, text in ((fit("normal", X - 1), "ln(mu)"), (fit("normal", [2, 2]), "mu sigma2")):
        with pytest.raises(DataError, match="no interval"):
            result.derived(text).interval()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("2 + 2", "does not depend"),
        ("sigma2", "does not depend"),
        ("rate", "not known"),
        ("__import__('os')", "no meaning"),
        ("mu+" * 200, "limit"),
        (abs, "as text"),
    ],
)
def test_a_refusal_names_its_cause(text, cause):
    with pytest.raises(DataError, match=cause):
        fit("normal", X, fixed={"sigma2": 1}).derived(text)


def test_names_from_a_tables_headings():
    headings = ["arm[drug]", "arm[drug] b", "a_b", "ab", "a", "2020", "a-ab", "größe", "arm[1-2]"]
    drug, spaced, a_b, ab, a, year, hyphen, size, band = symbols = sp.symbols("c:9")
    names = dict(zip(headings, symbols, strict=True))
    assert read_function("exp(-2arm[drug]) + arm[1-2]", names) == sp.exp(-2 * drug) + band
    assert read_function("a_b - ab + größe", names) == a_b - ab + size
    assert read_function("a-ab + 2020", names) == a - ab + 2020
    assert read_function("`a-ab` `2020` / `arm[drug] b`", names) == hyphen * year / spaced
    with pytest.raises(DataError, match=r"arm\[drug\], `arm\[drug\] b`, a_b"):
        read_function("arm[placebo]", names)


@pytest.mark.parametrize("text", ["mu/sigma", "μ/σ", "mu sigma / sigma^2", "μσ/σ²"])
def test_sigma_is_the_root_of_a_fitted_variance(text):
    ratio, found = X.mean() / X.std(), fit("normal", X).derived(text)
    error = math.sqrt((1 + ratio**2 / 2) / len(X))
    assert (found.estimate, found.standard_error) == approx((ratio, error))


def test_a_column_called_sigma_keeps_its_name():
    result = fit("normal", X, covariates={"sigma": np.arange(10.0)})
    assert result.derived("sigma").estimate == approx(np.polyfit(np.arange(10), X, 1)[0])
