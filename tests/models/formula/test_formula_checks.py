"""What `from_formula` refuses, and the algebra that it shows."""

import math
import re

import pytest
from scipy import stats

from mle_core import DataError, fit, from_formula
from mle_core.models.formula.closed_form import closed_form
from mle_core.models.formula.typesetting import typeset
from mle_core.reading.formula_ranges import Range, Support, read_parameters, read_support

DATA = [0.2, 0.5, 0.9, 0.35, 0.77]


@pytest.mark.parametrize(
    ("text", "named"),
    [
        (("x^θ", "0 < x < 1", "θ > 0"), "does not integrate to one"),
        (("λ^x / x!", "x = 0, 1, ...", "λ > 0"), "does not sum to one"),
        (("θ/x", "x > 1", "θ > 0"), "without limit"),
        (("λ e^(-λx)", "all x", "λ > 0"), "without limit"),
        (("exp(-(x - m)²/2)/sqrt(2π)", "x > 0", "m"), "does not integrate to one"),
        (("-θ", "0 < x < 1", "θ > 0"), "negative"),
        (("0θ + 0", "0 < x < θ", "θ > 0"), "zero or undefined"),
        (("e^(λ) (-λ)^x / x!", "x = 0, 1, ...", "λ > 0"), "negative at x = 1 when λ = 1.9"),
        (("Γ(a)", "0 < x < 1", "0 < a < 1e200"), "does not integrate to one"),
        (("1/(2a)", "|x| < a", "a < 0"), "support is empty"),
        (("1/N", "x = 1, ..., N", "0 < N < 1"), "N” is a whole number"),
        (("1", "0 < x < 1", "θ > 0"), "“θ”"),
        (("a x^(b - 1)", "0 < x < 1", "a > 0"), "“b”"),
        (("1", "1 < x < 0", "θ"), "lower end first"),
        (("1", "0 < x < x", "θ"), "“x”"),
        (("1", "0 to 1", "θ"), "“0 to 1”"),
        (("1", "x = 0, 2, 4, ...", "θ"), "go up in ones"),
        (("1", "x = 0.5, 1.5", "θ"), "whole numbers"),
        (("1", "all x", ""), "one to three"),
        (("1", "all x", "a; b; c; d"), "one to three"),
        (("1", "all x", "θ; theta"), "twice"),
        (("1", "all x", "x"), "“x” cannot"),
        (("1", "all x", "<img src=x>"), "“"),
        (("1/2t exp(-x/2t)", "x > 0", "t > 0"), "two ways"),  # either reading is a density
        (("exp(-x/2t)", "x > 0", "t > 0"), "read as a/"),
        (("a b", "x > 0", "(a, b) ∈ (0, 1)"), "one set for each"),
        (("1/(t + 1e40)", "x = 0, 1, 2, ...", "0 < t < 1"), "without limit"),
        (("t/(t + 1e20)", "x = 0, 1, 2, ...", "0 < t < 1"), "without limit"),
        (("(1 - t) t^x + 1e-40", "x = 0, 1, 2, ...", "0 < t < 1"), "without limit"),
        (("t e^(-t x) + e^(-100)", "x > 0", "t > 0"), "without limit"),
        (("1", "all x", "a > 0,5"), "decimal point"),
        (("1", "all x", "1 < a < 0"), "lower end first"),
        (("1", "all x", "0 < a > 1"), "not a range"),
    ],
)
def test_a_refusal_names_its_cause(text, named):
    with pytest.raises(DataError, match=re.escape(named)):
        from_formula(*text)


@pytest.mark.parametrize(
    "text",
    [
        ("exp(-(x - 1000m - 7)²/0.0002) / sqrt(0.0002π)", "all x", "m"),
        ("θ/100 x^(θ/100 - 1)", "0 < x < 1", "θ > 0"),
        ("θ/100 x^(-θ/100 - 1)", "x > 1", "θ > 0"),
        ("θ/9 (1 - x)^(θ/9 - 1)", "0 < x < 1", "θ > 0"),
        ("r B(x, r + 1)", "x = 1, 2, ...", "r > 0"),
        ("e^(-1e6 λ) (1e6 λ)^x / x!", "x = 0, 1, ...", "λ > 0"),
        ("(1 - q)/(1 + q) q^|x|", "x = ..., -1, 0, 1, ...", "0 < q < 1"),
    ],
)
def test_narrow_peaks_poles_and_heavy_tails_are_not_falsely_accused(text):
    assert from_formula(*text).rescaling is None


def test_a_negative_term_is_not_hidden_by_a_huge_positive_one():
    model = from_formula("p (1 - p)^x", "x = 0, 1, ...", "p > 0")
    assert "negative" in model.density.negative
    assert fit(model, [1, 3]).theta == pytest.approx((1 / 3,))


def test_a_missing_constant_is_named_and_put_back():
    result = fit(from_formula("exp(-(x - m)²/2)", "all x", "m"), DATA)
    assert "integrates to 2.50663" in result.reason
    assert result.loglik == pytest.approx(stats.norm.logpdf(DATA, *result.theta).sum())


def test_an_estimate_at_which_the_formula_is_no_density_is_refused():
    with pytest.raises(DataError, match="negative"):
        fit(from_formula("(1 + θx)/2", "-1 < x < 1", "θ"), [-0.1, 0.9, 0.9])
    # Cut off at x = 100, this is a density for small means only.
    with pytest.raises(DataError, match="does not integrate to one"):
        fit(from_formula("e^(-x/m)/m", "0 < x < 100", "m > 0"), [40, 90])


@pytest.mark.parametrize(
    ("data", "options", "named"),
    [([0.5, 1.5], {}, "1.5"), ([0, 0.5], {}, "include 0"), ([1], {"censored": [1]}, "above 1")],
)
def test_data_that_the_formula_cannot_give_are_named(data, options, named):
    with pytest.raises(DataError, match=named):
        fit(from_formula("θ x^(θ - 1)", (0, 1), "θ > 0"), data, **options)


@pytest.mark.parametrize("name", ["lambda", "gammaln", "numpy", "print", "t0", "n", "s1", "x0"])
def test_a_parameter_may_share_its_name_with_anything_in_generated_code(name):
    model = from_formula(f"{name} e^(-{name} x)", (0, math.inf), {name: (0, math.inf)})
    result = fit(model, [1, 3])
    assert result.estimate == {name: pytest.approx(0.5)}
    assert closed_form(model).on(result.sample) == (0.5,)


def test_ranges_are_read_either_way_round():
    assert read_parameters("0 ≤ p < 1, 2 > a; μ ∈ ℝ").ranges == [
        Range("p", 0, 1, includes_lower=True),
        Range("a", upper=2),
        Range("μ"),
    ]
    assert read_support("∞ > x >= 1", {}, "x") == [Support(1, math.inf)]
    assert read_support("x ∈ {1, 2, …, 6}", {}, "x") == [Support(1, 6, True)]


def test_the_sums_are_written_as_a_textbook_writes_them():
    shown = typeset(from_formula("θ x^(θ - 1)", "0 < x < 1", "θ > 0"))
    total = r"\sum_{i=1}^{n} \ln{\left(x_{i} \right)}"
    assert rf"n \ln{{\left(\theta \right)}} + \left(\theta - 1\right) {total}" in shown.loglik
    assert rf"\frac{{n}}{{\theta}} + {total}" in " ".join(shown.score[0].split())
    assert r"- \frac{n}{\theta^{2}}" in shown.hessian[0]


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ("bernoulli", "each value to be 0 or 1"),
        (("p^x (1 - p)^(1 - x)", "x = 0, 1"), "each value to be 0 or 1"),
        (("C(3, x) p^x (1 - p)^(3 - x)", "x = 0, 1, 2, 3"), "whole numbers from 0 to 3"),
    ],
)
def test_a_count_out_of_range_is_told_which_counts_there_are(given, words):
    model = given if isinstance(given, str) else from_formula(*given, "0 < p < 1")
    with pytest.raises(DataError, match=f"needs {words}, but the data include 4"):
        fit(model, [0, 4])
