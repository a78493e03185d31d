"""Typed densities with a threshold, whose likelihoods are unbounded but may have a peak."""

import math
from functools import cache

import numpy as np
import pytest
from scipy import optimize, stats

from mle_core import fit, from_formula

typed = cache(from_formula)
WEIBULL = ("k/s ((x-c)/s)^(k-1) exp(-((x-c)/s)^k)", "x > c", "k > 0; c; s > 0")
MIRRORED = ("k/s ((c-x)/s)^(k-1) exp(-((c-x)/s)^k)", "x < c", "k > 0; c; s > 0")
GAMMA = ("(x-c)^(k-1) exp(-(x-c)/s) / (Γ(k) s^k)", "x > c", "k > 0; c; s > 0")
LOGNORMAL = ("exp(-ln((x-c)/s)²/(2k²)) / ((x-c) k sqrt(2π))", "x > c", "k > 0; c; s > 0")


def evenly(distribution, size=40):
    return distribution.ppf((np.arange(size) + 0.5) / size)


@pytest.mark.parametrize("unit", [1, 1e9, 1e-9])
@pytest.mark.parametrize(
    ("text", "family", "shape", "side"),
    [
        (WEIBULL, stats.weibull_min, 3, 1),
        (MIRRORED, stats.weibull_min, 3, -1),
        (GAMMA, stats.gamma, 5, 1),
        (LOGNORMAL, stats.lognorm, 0.5, 1),
    ],
)
def test_an_ordinary_peak_is_local_only(text, family, shape, side, unit):
    x = evenly(family(shape, 10, 3))
    result = fit(typed(*text), side * x * unit)
    assert (result.status, result.proved_global) == ("local_only", False)
    expected = np.multiply(family.fit(x, shape, loc=10, scale=3), [1, side * unit, unit])
    assert result.theta == pytest.approx(expected, rel=1e-3, abs=0)


@pytest.mark.parametrize(
    ("text", "x"),
    [(WEIBULL, evenly(stats.weibull_min(0.7))), (LOGNORMAL, -evenly(stats.lognorm(0.5)))],
)
def test_with_no_peak_there_is_no_estimate(text, x):
    result = fit(typed(*text), x)
    assert (result.status, result.supremum) == ("no_maximum", math.inf)
    assert result.limit == {"c": x.min()}


def test_a_held_shape_decides_whether_the_likelihood_is_bounded():
    x = evenly(stats.weibull_min(1.5, 10, 3))
    verdicts = [fit(typed(*WEIBULL), x, fixed={"k": k}).status for k in (0.5, 1, 1.5)]
    assert verdicts == ["no_maximum", "boundary", "interior"]
    assert fit(typed(*LOGNORMAL), x, fixed={"k": 1}).status == "interior"


@pytest.mark.parametrize(("shape", "regular"), [(1.5, False), (2, False), (2.5, True)])
def test_standard_errors_need_a_shape_above_two(shape, regular):
    result = fit(typed(*WEIBULL), evenly(stats.weibull_min(shape, 10, 3)), fixed={"k": shape})
    assert (result.standard_errors is not None) == regular


def test_the_interval_for_a_threshold_follows_the_local_peak():
    x = evenly(stats.lognorm(0.5, 10, 3), 100)
    result = fit(typed(*LOGNORMAL), x)

    def excess(c):
        y = np.log(x - c)
        height = (stats.norm.logpdf(y, y.mean(), y.std()) - y).sum()
        return height - result.loglik + stats.chi2.ppf(0.95, 1) / 2

    ends = [optimize.brentq(excess, result.estimate["c"], far) for far in (0, x.min() - 1e-3)]
    assert result.interval("c") == pytest.approx(ends, rel=1e-6)


def test_rounding_in_a_power_of_nearly_one_fakes_no_rise():
    text = "(1 + k(x-m)/s)^(-1/k-1) exp(-(1 + k(x-m)/s)^(-1/k)) / s"
    x = stats.genextreme(-0.2, 10, 3).rvs(400, random_state=1)
    shape, place, scale = stats.genextreme.fit(x, -0.2, loc=10, scale=3)
    result = fit(typed(text, "x > m - s/k", "m; s > 0; k > 0"), x)
    assert result.theta == pytest.approx((place, scale, -shape), rel=1e-3)


def test_an_interval_goes_on_where_the_other_parameter_must_make_room():
    x = evenly(stats.genpareto(-0.3), 60)
    result = fit(typed("(1 - k x/s)^(1/k - 1) / s", "0 < x < s/k", "s > 0; k > 0"), x)
    k = result.interval("k")[1]
    scales = k * x.max() * (1 + np.geomspace(1e-4, 1, 2000))
    best = stats.genpareto.logpdf(x[:, None], -k, scale=scales).sum(axis=0).max()
    assert 2 * (result.loglik - best) == pytest.approx(stats.chi2.ppf(0.95, 1), abs=1e-3)


def test_a_peak_on_a_sharply_bent_ridge_counts():
    x = evenly(stats.lognorm(0.05, 0, 100), 30)
    result = fit(typed(*LOGNORMAL), x)
    assert result.status == "local_only"
    assert result.loglik >= stats.lognorm.logpdf(x, *stats.lognorm.fit(x, floc=0)).sum()
