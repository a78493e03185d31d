"""Models typed as books print them."""

import json
import math
import re
from pathlib import Path

import numpy as np
import pytest

from mle_core import DataError, fit, from_formula
from mle_core.models.formula.closed_form import closed_form
from mle_core.models.formula.typesetting import typeset

SIZES, COUNTS, FLAGS = [1.2, 2.5, 0.7, 2.9], [1, 1, 2, 3, 1, 2, 4], [1, 0, 0, 1, 1]
MEAN, VARIANCE = np.mean(SIZES), np.var(SIZES)
CASES = json.loads((Path(__file__).parents[2] / "data/formula_notation.json").read_text("utf-8"))
NORMAL = r"\frac{1}{\sqrt{2\pi\sigma^2}} \exp\left\{-\frac{(x-\mu)^2}{2\sigma^2}\right\}"


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_reference_cases(case):
    result = fit(from_formula(*case["model"]), case["data"], weights=case.get("weights"))
    for name, expected in case["expect"].items():
        found = getattr(result, name)
        assert found == (expected if name == "status" else pytest.approx(expected, rel=1e-8))


@pytest.mark.parametrize(
    ("text", "data", "expected"),
    [
        (
            (
                r"\[ f(x \mid \theta) = \dfrac1\theta \mathrm{e}^{-x/\theta}. \]",
                r"0 \lt x < \infty",
                r"\theta \in \mathbb{R}^+",
            ),
            SIZES,
            [MEAN],
        ),
        (
            (r"f_X(x;\lambda)=\lambda\,e^{-\lambda x},\quad x\ge0,\ \lambda>0", "", r"\lambda"),
            SIZES,
            [1 / MEAN],
        ),
        (
            (NORMAL, r"-\infty < x < \infty", r"\mu \in \mathbb R, \sigma^2 > 0"),
            SIZES,
            [MEAN, VARIANCE],
        ),
        ((NORMAL, "x ∈ ℝ", "μ real, σ > 0"), SIZES, [MEAN, VARIANCE**0.5]),
        ((NORMAL, "all x", "μ; σ² = 4"), SIZES, [MEAN]),
        ((NORMAL, "all x", "σ^{2}; μ = 0 (known)"), SIZES, [VARIANCE + MEAN**2]),
        (("exp(-(y - μ)²/(2σ²)) / (σ √(2π))", "all y", "μ; σ² > 0"), SIZES, [MEAN, VARIANCE]),
        (
            (r"{n \choose k} p^k (1-p)^{n-k}", r"k \in \{0, 1, \ldots, n\}", "n = 10, p ∈ [0, 1]"),
            COUNTS,
            [0.2],
        ),
        (
            (r"\Pr(Y_i = y_i) = \pi^{y_i} (1-\pi)^{1-y_i}", "y_i = 0, 1", r"0 \le \pi \le 1"),
            FLAGS,
            [0.6],
        ),
        (
            (r"P\{X = j\} = \frac{e^{-\lambda}\lambda^j}{j!}, j = 0, 1, 2, \dots", "", "λ > 0"),
            COUNTS,
            [2],
        ),
        (
            ("p(x) = p (1-p)^(x-1) for x = 1, 2, ... and zero elsewhere", "", "0 < p < 1"),
            COUNTS,
            [0.5],
        ),
        (("λ e^(-λt)", (0, math.inf), {"λ": (0, math.inf)}), SIZES, [1 / MEAN]),
        ((r"\frac{1}{\theta} I_{[0,\theta]}(x)", "all x", "θ > 0"), SIZES, [2.9]),
        ((r"\theta^{-1} \mathbf{1}\{0 \le x \le \theta\}", "x > 0", "θ > 0"), SIZES, [2.9]),
        ((r"\theta x^{-2} \mathbb{1}_{\{x \geq \theta\}}", "x > 0", "θ > 0"), SIZES, [0.7]),
        (("1/(2θ) 𝟙(|x| ≤ θ)", "all x", "θ > 0"), [-3, 1], [3]),
        (("θ/x², 0 < θ ≤ x < ∞", "", "θ"), SIZES, [0.7]),
        (("θ/x²", "0 < θ ≤ x < ∞", "θ > 0"), SIZES, [0.7]),
        (("C(x-1, r-1) p^r q^(x-r)", "x = r, r+1, ...", "0<p<1; q = 1-p; r = 2"), [3, 5], [0.5]),
        (("θ^x (1-θ)^(1-x)", "x = 0 or 1", "0 ≤ θ ≤ ½"), FLAGS, [0.5]),
        (("θ if x = 1; 1 - θ if x = 4", "", "0 < θ < 1"), [1, 4, 4, 4], [0.25]),
        (("(1 + αx)/2", "|x| ≤ 1", "|α| ≤ 1"), [0.3, 0.9], [1]),
        (("λe^(-λx) for x ≥ 0 and 0 for x < 0", "", "λ > 0"), SIZES, [1 / MEAN]),
        (("1/θ", "x ∈ [0, θ]", "θ ∈ (0, ∞)"), SIZES, [2.9]),
        (("1/θ", "x > 0 and x < θ", "θ > 0"), SIZES, [2.9]),
        (("1/(b - a)", "a ≤ x ≤ b", "-∞ < a < b < ∞"), SIZES, [0.7, 2.9]),
        (("1/(b - a)", "a ≤ x ≤ b", "0 < a < b"), SIZES, [0.7, 2.9]),
        (
            (
                r"\begin{cases} \frac{2x}{\theta^2}, & 0 \le x \le \theta \\"
                r"0, & \text{otherwise} \end{cases}",
                "",
                "θ > 0",
            ),
            SIZES,
            [2.9],
        ),
        (
            (
                r"\left\{\begin{array}{ll} 0 & \mbox{if } x < \theta \\"
                r"e^{\theta-x} & \mbox{if } x \ge \theta \end{array}\right.",
                "",
                "θ",
            ),
            SIZES,
            [0.7],
        ),
        (("p if x = 1; 1 - p if x = 0", "x ∈ {0, 1}", "0 < p < 1"), FLAGS, [0.6]),
        (("p, x = 1; 1 - p, x = -1", "x ∈ {-1, 1}", "0 < p < 1"), [1, -1, 1, 1], [0.75]),
        (("p^I(x = 1) (1 - p)^I(x ≠ 1)", "x = 1, 5", "0 < p < 1"), [1, 5, 1, 1], [0.75]),
        (
            ("θ/2 if x = 1 or x = 2; 1 - θ otherwise", "x = 1, 2, 3", "0 < θ < 1"),
            [1, 2, 3, 3, 3],
            [0.4],
        ),
        (
            (
                "a if x = 0; b if x = 1; 1 - a - b if x = 2",
                "x = 0, 1, 2",
                "a > 0; b > 0; a + b < 1",
            ),
            [0, 1, 1, 2, 2],
            [0.2, 0.4],
        ),
        (("max(0, 1 - |x - θ|)", "all x", "θ"), [0.2, 0.8], [0.5]),
        (
            (r"2 \min\{x/t, (1-x)/(1-t)\}", "0 < x < 1", "0 < t < 1"),
            [0.15, 0.3, 0.35, 0.4, 0.45, 0.8],
            [0.3],
        ),
        (
            ("α c^α / x^(α + 1)", "x > c", "α > 0; c = 1/2"),
            SIZES,
            [1 / np.log(np.multiply(SIZES, 2)).mean()],
        ),
    ],
)
def test_relatives_of_the_reference_cases(text, data, expected):
    assert fit(from_formula(*text), data).theta == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ((r"\frac{1}{\theta", "x > 0", "θ > 0"), r"In the formula: “\frac” lacks"),
        ((r"\theta \zeta", "x > 0", "θ > 0"), r"In the formula: “\zeta” is not known"),
        (("θ if x < 1; 2", "x > 0", "θ > 0"), "In the formula: Each case needs a condition"),
        (("θ I(x)", "x > 0", "θ > 0"), "In the formula: An indicator holds a condition"),
        (("f(t) = λ e^(-λt)", "x > 0", "λ > 0"), "formula is for t, but the support is for x"),
        (("1/θ", "0 < x < (θ", "θ > 0"), "In the support: A bracket"),
        (("1/θ", "0 < x < b", "θ > 0"), "In the support: “b” is not known"),
        (("1/θ", "x ∈ (0, 1, θ)", "θ > 0"), "In the support: The interval"),
        (("1/θ", "**b** $y$", "θ > 0"), "In the support: “**b** $y$” is not a range"),
        (("1/θ", "0 < x <", "θ > 0"), "In the support: A sign or a comma has nothing"),
        (("1/θ", "0 < x < θ", "θ > 1/0"), "In the parameters: Part of"),
        (("1/θ", "0 < x < θ", "θ = 2"), "In the parameters: Give one to three"),
        (
            ("1/θ", "0 < x < θ", "θ > 0; θ = 2"),
            "In the parameters: The parameter “theta” is listed",
        ),
        (("1/θ", "0 < x < θ", "θ = 0.5, 1.5, ..."), "In the parameters: A list with dots"),
    ],
)
def test_a_refusal_names_its_box_and_cause(text, said):
    with pytest.raises(DataError, match=re.escape(said)):
        from_formula(*text)


@pytest.mark.parametrize(
    ("formula", "support"),
    [
        ("x^(a-1) e^(-x/b) / (Γ(a) b^a)", "x > 0"),
        ("a/b x^(a-1) e^(-x^a/b)", "x > 0"),
        ("x^(a-1) (1-x)^(b-1) / B(a, b)", "0 < x < 1"),
        ("b a^b / x^(b+1)", "x > a"),
        ("√(b/(2πx³)) exp(-b(x-a)²/(2a²x))", "x > 0"),
    ],
)
def test_a_range_is_shared_where_the_formula_leaves_no_doubt(formula, support):
    assert [p.lower for p in from_formula(formula, support, "a, b > 0").parameters] == [0, 0]


def test_a_value_in_a_gap_of_the_support_is_named():
    with pytest.raises(DataError, match="include 0"):
        fit(from_formula("(1 + θx)/2", "x ∈ {-1, 1}", "-1 < θ < 1"), [1, 0, -1])


def test_an_order_between_parameters_binds():
    model = "exp(-(x - a)²/(2b²)) / (b √(2π))", "all x"
    root = (math.sqrt(MEAN**2 + 4 * np.mean(np.square(SIZES))) - MEAN) / 2  # the fit of N(θ, θ²)
    closed = fit(from_formula(*model, "0 < a ≤ b"), SIZES)
    assert (closed.status, closed.theta) == ("boundary", pytest.approx((root, root), rel=1e-5))
    assert fit(from_formula(*model, "0 < a < b"), SIZES).status == "no_maximum"


def test_a_jump_is_not_hidden_from_the_proofs():
    """ℓ falls between its jumps, but each density is 4/5.5 at θ = 1.1, and 2/5.5 at the edge."""
    steps = from_formula("4/(5θ) if x ≤ θ; 1/(5θ) if x > θ", "0 < x < 2θ", "θ > 0")
    assert fit(steps, [1, 1.01, 1.02, 1.1]).theta == pytest.approx((1.1,))


@pytest.mark.parametrize("coefficient", ["C(10, x)", "10!/(x! (10 - x)!)", "C(n, x)"])
def test_a_coefficient_is_shown_as_it_was_written(coefficient):
    model = from_formula(f"{coefficient} p^x (1-p)^(10-x)", "x = 0, ..., 10", "0 < p < 1; n = 10")
    shown = typeset(model)
    assert "3628800" not in shown.density + shown.loglik
    assert (r"\binom{10}" if "C" in coefficient else "10!") in shown.loglik


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (NORMAL, r"\frac{1}{\sqrt{2 \pi \sigma^{2}}} \exp\left(-\frac{\left(x-\mu\right)^{2}}"),
        ("1/σ/√(2π) e^(-((x-μ)/σ)²/2)", r"\left(\frac{x-\mu}{\sigma}\right)^{2}"),
        ("2 * 1/(4σ) e^(-|x-μ|/σ)", r"2 \cdot \frac{1}{4 \sigma} e^"),
    ],
)
def test_the_formula_is_echoed_in_the_order_typed(text, shown):
    assert shown in typeset(from_formula(text, "all x", "μ; σ² > 0")).density


def test_the_working_keeps_the_books_letters_and_has_no_empty_sum():
    model = from_formula("exp(-|t - m|)/2", "all t", "m")
    shown = typeset(model)
    assert r"\left|{t_{i} - m}\right|" in shown.loglik
    assert shown.hessian[0].endswith(r"&= 0 \end{aligned}")
    assert closed_form(model).equations() == [r"\hat{m} = \operatorname{median}(t)"]
    assert closed_form(model).on(fit(model, [2, 3, 7, 9]).sample) == (5,)


def test_a_variance_is_one_symbol():
    model = from_formula(NORMAL, "all x", "μ; σ² > 0")
    assert r"\frac{n}{2 \sigma^{4}}" in typeset(model).hessian[-1]
    assert r"n \ln{\left(2 \pi \right)}" in typeset(model).loglik
    assert closed_form(model).equations()[1].startswith(r"\hat{\sigma}^{2} = ")


@pytest.mark.parametrize(
    ("formula", "support"), [("a b e^(-a b x)", "x > 0"), ("1/a", "0 < x < b")]
)
def test_an_unknown_letter_is_sent_to_the_parameters(formula, support):
    with pytest.raises(DataError, match=r"“b” is not known.*list it under Parameters"):
        from_formula(formula, support, "a > 0")
