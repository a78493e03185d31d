"""Ranges for several names, parameters with a fixed sum, and distribution functions."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from mle_core import DataError, fit, from_cells, from_formula, from_likelihood

T = np.array([1.7, 4.1, 2.2, 9.3, 3.6, 5.8, 1.2])


@pytest.mark.parametrize("ranges", ["0 < p, q < 1", "p, q ∈ (0, 1)"])
def test_both_ends_are_for_both_names(ranges):
    result = fit(from_likelihood("p (1 - p)^3 q^3 (1 - q)", ranges))
    assert result.theta == approx([1 / 4, 3 / 4])
    assert {each.range_text for each in result.likelihood.parameters} == {"(0, 1)"}


@pytest.mark.parametrize(
    "ranges",
    [
        "p, q, r > 0; p + q + r = 1",
        "p, q, r ∈ [0, 1], p + q + r = 1",
        "0 < p < 1, 0 < q < 1 - p; r = 1 - p - q",
    ],
)
def test_the_last_of_a_fixed_sum_follows_from_the_rest(ranges):
    result = fit(from_cells(["p", "q", "r"], ranges), [3, 2, 7])
    assert result.estimate == approx({"p": 3 / 12, "q": 2 / 12})


def test_a_shorthands_range_binds_the_parameters():
    coin = from_formula("p^x q^(1 - x)", "x = 0, 1", "p ≥ 0; q ≥ 1/4; p + q = 1")
    assert fit(coin, [1, 1, 1]).estimate == {"p": 0.75}


def test_a_likelihood_that_allows_both_readings_of_a_range_is_refused():
    with pytest.raises(DataError, match="semicolon"):
        from_likelihood("s^(-5) exp(-((m + 2)^2 + 4)/(2 s^2))", "m, s > 0")


@pytest.mark.parametrize(
    ("formula", "support", "ranges", "answer"),
    [
        ("F(t) = 1 - e^(-t²/θ)", "t > 0", "θ > 0", [np.mean(T**2)]),
        ("F(x) = Φ((x - μ)/σ)", "all x", "μ; σ > 0", [T.mean(), T.std()]),
        (
            r"P(X_i \le x | \alpha, \beta) = \begin{cases} 0 & \text{if } x < 0 \\"
            r" (x/\beta)^\alpha & \text{if } 0 \le x \le \beta \\ 1 & \text{if } x > \beta"
            r" \end{cases}",
            "",
            "α, β > 0",
            [1 / np.log(T.max() / T).mean(), T.max()],
        ),
    ],
)
def test_a_distribution_function_is_differentiated(formula, support, ranges, answer):
    result = fit(from_formula(formula, support, ranges), T)
    assert result.theta == approx(answer)
    assert "distribution function" in result.reason


@pytest.mark.parametrize(
    ("formula", "support", "ranges", "counts", "answer"),
    [
        ("F(x) = 1 - (1 - p)^x", "x = 1, 2, ...", "0 < p < 1", [1, 2, 3, 900], 4 / 906),
        ("F(x) = 1 - (1 - p)^(x + 1), x = 0, 1, ...", "", "0 < p < 1", [0, 2, 3], 3 / 8),
        ("P(X ≤ k) = k/N", "k = 1, ..., N", "N = 1, 2, ...", [1, 2, 7], 7),
        ("F(x) = 1 - (1 - p)^x", "x = 2, 3, ...", "0 < p < 1", [3, 5], 1 / 4),
        ("F(x) = a^(1 - x)", "x = 0, 1", "0 < a < 1", [0, 1, 1], 1 / 3),
    ],
)
def test_a_counts_distribution_function_is_differenced(formula, support, ranges, counts, answer):
    result = fit(from_formula(formula, support, ranges), counts)
    assert result.theta == approx([answer])
    assert "one of its steps" in result.reason


@pytest.mark.parametrize(
    ("formula", "support", "words"),
    [
        ("F(x) = 2 - p^x", "x = 1, 2, ...", "rises by 2, and not by one"),
        ("F(x) = 1 - p^x", "x > 1", "does not integrate to one"),
    ],
)
def test_a_faulty_distribution_function_is_refused_as_one(formula, support, words):
    with pytest.raises(DataError, match=f"read as a distribution function.*{words}"):
        from_formula(formula, support, "0 < p < 1")


def test_a_density_may_still_be_called_by_a_capital():
    result = fit(from_formula("F(x) = a e^(-a x)", "x > 0", "a > 0"), T)
    assert result.theta == approx([1 / T.mean()])
    counts = fit(from_formula("F(x) = e^(-a) a^x/x!", "x = 0, 1, ...", "a > 0"), [0, 1, 5])
    assert counts.theta == approx([2])


def test_phi_is_the_normal_density_unless_it_is_a_parameter():
    normal = from_formula("1/σ φ((x - μ)/σ)", "all x", "μ; σ > 0")
    assert normal.log_density(T, (1, 2)) == approx(stats.norm.logpdf(T, 1, 2))
    lomax = from_formula("φ(1 + x)^(-φ - 1)", "x > 0", "φ > 0")
    assert lomax.log_density(T, (3,)) == approx(stats.lomax.logpdf(T, 3))
