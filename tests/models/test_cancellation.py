"""Likelihoods whose terms cancel, against the textbook formulas in 80-digit arithmetic."""

import math

import mpmath as mp
import numpy as np
import pytest
from pytest import approx
from scipy import stats

from mle_core import fit, from_formula

Z = stats.norm.ppf(np.linspace(0.04, 0.9, 12))
DROP = stats.chi2.ppf(0.95, 1) / 2
LOG_DENSITIES = {
    "beta": lambda x, a, b: (a - 1) * mp.log(x) + (b - 1) * mp.log(1 - x) - mp.log(mp.beta(a, b)),
    "gamma": lambda x, k, s: (k - 1) * mp.log(x) - x / s - mp.loggamma(k) - k * mp.log(s),
    "negative_binomial": lambda x, r, m: (
        r * mp.log(r / (r + m)) + x * mp.log(m / (r + m)) - mp.log(x * mp.beta(r, x))
    ),
}


@pytest.fixture(autouse=True)
def many_digits():
    with mp.workdps(80):
        yield


@pytest.mark.parametrize(
    ("name", "x"),
    [
        *(("beta", 0.3 * (1 + spread * Z)) for spread in (3e-2, 1e-4, 1e-7, 1e-9)),
        ("beta", 1e-9 * (1 + 1e-7 * Z)),
        ("beta", 1 - 1e-6 * (1 + 1e-6 * Z)),
        ("gamma", 0.3 * (1 + 1e-7 * Z)),
        *(
            ("negative_binomial", np.round(mean * (1 + spread * Z)))
            for mean, spread in [(1e5, 0.3), (1e6, 1.4e-3), (1e12, 1e-5), (1e15, 1e-7)]
        ),
    ],
)
def test_close_values_keep_the_digits_of_the_fit(name, x):
    result = fit(name, x)

    def loglik(*theta):
        return sum(LOG_DENSITIES[name](mp.mpf(value), *theta) for value in x)

    def slope(*orders):
        return mp.diff(loglik, theta, orders)

    theta = [mp.mpf(value) for value in result.theta]
    score = mp.matrix([slope(1, 0), slope(0, 1)])
    covariance = -(mp.matrix([[slope(2, 0), slope(1, 1)], [slope(1, 1), slope(0, 2)]]) ** -1)
    assert result.loglik == approx(float(loglik(*theta)), abs=1e-9)
    assert abs((score.T * covariance * score)[0]) < 1e-10
    if name != "gamma":  # whose Hessian, a rounding away from the top, is another matrix
        errors = [float(mp.sqrt(covariance[i, i])) for i in (0, 1)]
        assert list(result.standard_errors.values()) == approx(errors, rel=1e-6)
    first = result.free[0]
    for end in filter(math.isfinite, result.interval(first)):
        assert result.loglik - loglik(*map(mp.mpf, fit(name, x, fixed={first: end}).theta)) == (
            approx(DROP, abs=2e-5)
        )


@pytest.mark.parametrize(
    ("formula", "rate"),
    [
        ("t exp(t x)/(exp(t)-1)", 1),
        ("t exp(-t x)/(1-exp(-t))", -1),
        ("t exp(t (2x-1))/sinh(t)", 2),
        ("t exp(t (x+1))/(exp(2t)-exp(t))", 1),
        ("t ln(2) 2^(t x)/(2^t-1)", math.log(2)),
    ],
)
def test_a_peak_at_or_beside_a_removable_singularity(formula, rate):
    model = from_formula(formula, support=(0, 1), parameters={"t": (-math.inf, math.inf)})
    for shift in (0, 1e-9, -1e-9, 1e-7, -1e-5, 1e-3, 0.016, -0.017, 0.2):
        x = np.array([0.25, 0.375, 0.625, 0.75]) + shift
        result = fit(model, x)
        top, variance = 0, 1 / 12
        if shift:
            top = mp.findroot(lambda t, s=shift: -1 / mp.expm1(-t) - 1 / t - 0.5 - s, 12 * shift)
            variance = 1 / top**2 - 1 / (2 * mp.sinh(top / 2)) ** 2
        assert result.status == "interior"
        assert result.estimate["t"] == approx(float(top) / rate, rel=1e-8, abs=1e-13)
        assert result.standard_errors["t"] == approx(float(4 * variance * rate**2) ** -0.5)


@pytest.mark.parametrize(
    ("formula", "support", "x", "rate"),
    [
        ("ln(t) t^x/(t-1)", (0, 1), [0.25, 0.75], 1),
        ("(t-1) x^(-t)/(1-10^(1-t))", (1, 10), [10**0.25, 10**0.75], math.log(10)),
    ],
)
def test_a_removable_singularity_away_from_zero(formula, support, x, rate):
    result = fit(from_formula(formula, support=support, parameters={"t": (0, math.inf)}), x)
    assert result.estimate["t"] == approx(1, rel=1e-12)
    assert result.standard_errors["t"] == approx(math.sqrt(6) / rate)
