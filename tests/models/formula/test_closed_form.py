"""A closed form is derived with no data, so it must give the MLE of any."""

import random

import pytest

from mle_core import DataError, fit, from_formula
from mle_core.models.formula.closed_form import closed_form
from mle_core.sample import Sample

BERNOULLI = ("θ^x (1-θ)^(1-x)", "x = 0, 1")
NORMAL = ("exp(-(x-m)²/(2s²)) / (s sqrt(2π))", "all x")
RATE = ("λ e^(-λx)", "x > 0")
CURVED = ("exp(-(x - m)²/(2m²)) / sqrt(2π m²)", "all x")
NO_MLE = r"\text{; if not, there is no MLE}"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ((*BERNOULLI, "0 ≤ θ ≤ 1"), [r"\hat{\theta} = \overline{x}"]),
        (
            (*BERNOULLI, "0 ≤ θ ≤ 1/2"),
            [r"\hat{\theta} = \min\left(\frac{1}{2}, \overline{x}\right)"],
        ),
        (
            (*BERNOULLI, "1/5 ≤ θ < 1"),
            [
                r"\hat{\theta} = \max\left(\frac{1}{5}, \overline{x}\right)",
                r"\text{if } \overline{x} < 1" + NO_MLE,
            ],
        ),
        ((*RATE, "λ > 0"), [r"\hat{\lambda} = \frac{1}{\overline{x}}"]),
        ((*RATE, "λ ≥ 3"), [r"\hat{\lambda} = \max\left(3, \frac{1}{\overline{x}}\right)"]),
        (("exp(-|x - m|)/2", "all x", "m"), [r"\hat{m} = \operatorname{median}(x)"]),
        (
            ("1/(2a)", "|x| < a", "a ≥ 1"),
            [r"\hat{a} = \max\left(1, - x_{\min}, x_{\max}\right)"],
        ),
        (
            ("e^(-(x - m)/s)/s", "x > m", "s > 0; m"),
            [
                r"\hat{m} = x_{\min}",
                r"\hat{s} = \overline{x} - \hat{m}",
                r"\text{if } \overline{x} - \hat{m} > 0" + NO_MLE,
            ],
        ),
    ],
)
def test_the_equations_allow_for_the_range(text, expected):
    assert closed_form(from_formula(*text)).equations() == expected


@pytest.mark.parametrize(
    "text",
    [
        ("x^(a-1) e^(-x) / Γ(a)", "x > 0", "a > 0"),
        ("1/(π(1 + (x - m)²))", "all x", "m"),
        ("a b e^(-a b x)", "x > 0", "a > 0; b > 0"),
        (*CURVED, "m"),  # which of two roots is the MLE depends on the data
        ("exp(-(x - 1/m)²/2) / sqrt(2π)", "all x", "1 ≤ m ≤ 2"),  # 2 if x̄ < 0, not 1/x̄ clipped
    ],
)
def test_there_is_none_unless_one_holds_for_all_data(text):
    assert closed_form(from_formula(*text)) is None


FLAGS, COUNTS = [0, 1], [0, 0, 0, 1, 2, 3, 9]
SIZES = [0.03, 0.11, 0.37, 0.83, 1.31, 2.9, 7.7, 19.3]
REALS = [*SIZES, -0.23, -1.7, -11.9]


@pytest.mark.parametrize(
    ("formula", "support", "ranges", "values"),
    [
        (*BERNOULLI, ["0 ≤ θ ≤ 1/2", "0 < θ < 1/2", "0.3 ≤ θ ≤ 0.7", "0.3 < θ ≤ 1"], FLAGS),
        ("e^(t x)/(1 + e^t)", "x = 0, 1", ["t", "-1 ≤ t < 1"], FLAGS),
        ("e^(λ) (-λ)^x / x!", "x = 0, 1, ...", ["λ < 0", "-2.1 < λ ≤ -0.4"], COUNTS),
        ("p (1-p)^x", "x = 0, 1, ...", ["0 < p < 1", "0.21 ≤ p ≤ 1"], COUNTS),
        ("1/(N + 1)", "x = 0, ..., N", ["N > 2", "N ≥ 1.5"], COUNTS),
        (*RATE, ["λ ≥ 3", "λ > 1/2", "1/4 ≤ λ < 2"], SIZES),
        ("3x²/θ³ exp(-(x/θ)³)", "x > 0", ["1 ≤ θ < 5"], SIZES),
        ("2x/θ²", "0 < x < θ", ["θ ≥ 2", "θ > 2"], SIZES),
        ("1/3^a", "0 < x < 3^a", ["a", "a > 0", "a ≥ 1"], SIZES),
        ("a/(a + 1)", "-1 < x < 1/a", ["0 < a ≤ 2", "a > 0"], [*SIZES, -0.5, -0.2]),
        ("a m^a / x^(a + 1)", "x > m", ["a ≥ 1; 0 < m ≤ 1", "0 < a < 2; 0 < m < 1"], SIZES),
        ("1/(b - a)", "a < x < b", ["a; b", "a ≤ 0; b > 1"], REALS),
        (*NORMAL, ["m; s > 0", "m ≥ 1; 1 ≤ s < 6", "-1 < m ≤ 2; s > 0"], REALS),
        (*CURVED, ["m > 0", "1 ≤ m < 4"], REALS),
        ("exp(-|x - m|/b) / (2b)", "all x", ["0 ≤ m ≤ 1; b ≥ 1"], REALS),
    ],
)
def test_it_gives_what_the_search_finds_on_any_data(formula, support, ranges, values):
    rng, compared = random.Random(0), 0
    for parameters in ranges:
        model = from_formula(formula, support, parameters)
        form = closed_form(model)
        for size in [1, 1, 1, 3, 3, 3, 5, 5, 7, 11]:
            x = rng.choices(rng.sample(values, 2) if size < 7 else values, k=size)
            try:
                result = fit(model, x)
            except DataError:
                continue
            expected = result.theta and pytest.approx(result.theta, rel=1e-6, abs=1e-9)
            assert form.on(Sample(x)) == expected, (parameters, x)
            compared += 1
    assert compared >= 8 * len(ranges)
