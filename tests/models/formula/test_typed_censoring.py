"""Typed formulas on censored data, against the built-in families and SciPy."""

import math

import numpy as np
import pytest
from scipy import stats

from mle_core import Sample, fit, from_formula

TIMES, CUT = np.array([2.0, 3, 7, 4.5, 9, 1.2, 6]), [0, 0, 1, 0, 1, 0, 1]
BINS = [-math.inf, 2, 4, 7], [2, 4, 7, math.inf], [5, 9, 6, 2]
NORMAL = "exp(-(x-m)²/(2σ²)) / √(2πσ²)", "all x", "m; σ² > 0"


@pytest.mark.parametrize(
    ("family", "text", "sample"),
    [
        *(
            (
                "weibull",
                ("k/b (t/b)^(k-1) exp(-(t/b)^k)", "t > 0", "k > 0; b > 0"),
                Sample(TIMES * unit, CUT),
            )
            for unit in (1, 1e-8, 1e8)
        ),
        ("normal", NORMAL, Sample(TIMES + 1e5, CUT)),
        ("normal", NORMAL, Sample.from_intervals(*BINS)),
        ("exponential", ("e^(-x/m)/m", "x > 0", "m > 0"), Sample.from_intervals(*BINS)),
        (
            "poisson",
            ("e^(-m) m^x / x!", "x = 0, 1, ...", "m > 0"),
            Sample([0, 1, 2, 3], [0, 0, 0, 1], [9, 7, 5, 4]),
        ),
        (
            "poisson",
            ("e^(-m) m^x / x!", "x = 0, 1, ...", "m > 0"),
            Sample([5010, 4950, 5100], [0, 1, 0]),
        ),
    ],
)
def test_a_typed_family_agrees_with_the_built_in_one(family, text, sample):
    typed, built_in = fit(from_formula(*text), sample), fit(family, sample)
    assert typed.status == "interior"
    assert typed.loglik == pytest.approx(built_in.loglik, abs=1e-5)
    assert typed.theta == pytest.approx(built_in.theta, rel=1e-5)
    errors = list(built_in.standard_errors.values())
    assert list(typed.standard_errors.values()) == pytest.approx(errors, rel=1e-4)


@pytest.mark.parametrize(
    ("text", "theta", "reference"),
    [
        (("exp(-|x - m|)/2", "all x", "m"), [0.3], stats.laplace(0.3)),
        (("1/(π (1 + (x - m)²))", "all x", "m"), [0.3], stats.cauchy(0.3)),
        (("a/x^(a + 1)", "x > 1", "a > 0"), [0.1], stats.pareto(0.1)),
        (("a (1 - x)^(a - 1)", "0 < x < 1", "a > 0"), [0.2], stats.beta(1, 0.2)),
        (
            ("2x/t if x ≤ t; 2(1-x)/(1-t) otherwise", "0 < x < 1", "0 < t < 1"),
            [0.3],
            stats.triang(0.3),
        ),
        (NORMAL, [30, 0.01], stats.norm(30, 0.1)),
        (("p (1-p)^(x-1)", "x = 1, 2, ...", "0 < p < 1"), [0.3], stats.geom(0.3)),
    ],
)
def test_both_tails_keep_their_digits(text, theta, reference):
    model, x = from_formula(*text), np.array([-4, 0.1, 0.6, 2, 29.9, 31])
    assert model.log_survival(x, theta) == pytest.approx(reference.logsf(x), rel=1e-5, abs=1e-6)
    assert model.log_cdf(x, theta) == pytest.approx(reference.logcdf(x), rel=1e-5, abs=1e-6)


def test_censoring_moves_a_uniforms_end_off_the_data():
    """L = (θ − 7)/θ³, whose peak is at 21/2."""
    result = fit(from_formula("1/θ", "0 < x < θ", "θ > 0"), [2, 3, 7], censored=[0, 0, 1])
    assert (result.status, result.theta) == ("interior", pytest.approx((10.5,)))


def test_with_every_value_censored_there_is_no_maximum():
    result = fit(from_formula("λ e^(-λx)", "x > 0", "λ > 0"), [2, 3], censored=[1, 1])
    assert (result.status, result.limit) == ("no_maximum", {"λ": 0})


@pytest.mark.parametrize(
    ("lower", "upper", "status"),
    [
        ([5], [7], "no_maximum"),
        ([5, 5], [math.inf] * 2, "no_maximum"),
        ([2, -math.inf, -math.inf], [math.inf, 2, 3], "no_maximum"),
        ([2, -math.inf, -math.inf], [math.inf, 2, 2], "not_unique"),
    ],
)
def test_a_limit_is_told_from_a_ridge(lower, upper, status):
    sample = Sample.from_intervals(lower, upper)
    typed, built_in = fit(from_formula(*NORMAL), sample), fit("normal", sample)
    assert typed.status == built_in.status == status
    assert typed.top == pytest.approx(built_in.top, abs=1e-6)
