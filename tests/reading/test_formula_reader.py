import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Abs, Rational, exp, factorial, gamma, log, pi, sqrt

from mle_core.errors import DataError
from mle_core.reading.formula import read_formula

SYMBOLS = sympy.symbols("x theta lambda mu sigma p n xbar theta1 M k")
x, theta, rate, mu, sigma, p, n, xbar, theta1, M, k = SYMBOLS


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("theta * x^(theta - 1)", theta * x ** (theta - 1)),
        ("2x/θ²", 2 * x / theta**2),
        ("lambda e^(-lambda x)", rate * exp(-rate * x)),
        ("λe^{−λx}", rate * exp(-rate * x)),
        (r"\lambda exp(-\lambda x)", rate * exp(-rate * x)),
        ("f(x; θ) = 1/θ e^(-x/θ)", exp(-x / theta) / theta),
        ("P(X = x) = e^-λ λ^x / x!", exp(-rate) * rate**x / factorial(x)),
        ("½ exp(-|x - µ|)", exp(-Abs(x - mu)) / 2),
        ("2|x||x - |mu||", 2 * Abs(x) * Abs(x - Abs(mu))),
        ("pˣ(1−p)¹⁻ˣ", p**x * (1 - p) ** (1 - x)),
        ("x**2 / Γ(θ)", x**2 / gamma(theta)),
        ("1/(σ√(2π))", 1 / (sigma * sqrt(2 * pi))),
        ("-M / ln(1 - k/n)", -M / log(1 - k / n)),
        ("n ln x + log(x)^2", n * log(x) + log(x) ** 2),
        ("x̄(1 - xbar) + x_bar", xbar * (1 - xbar) + xbar),
        ("θ₁ + theta_1 + theta_{1}", 3 * theta1),
        ("𝜃𝑥", theta * x),
        ("-x^2", -(x**2)),
        ("2^3^2", 512),
        ("x - 1 - 2 + 4", x + 1),
        ("x/2/3*4", 2 * x / 3),
        ("0.1 + 1e-3", Rational(101, 1000)),
        ("np(1-p)", n * p * (1 - p)),
        ("C(5, 2) B(1, 2)", 5),
        ("exp(-(x - 1e9)^2)", exp(-((x - 10**9) ** 2))),
    ],
)
def test_textbook_spellings(text, expected):
    assert read_formula(text, SYMBOLS) == expected


def test_a_declared_name_wins_over_a_function():
    shape = sympy.Symbol("gamma")
    assert read_formula("γ(x + 1) Γ(gamma)", ["x", "gamma"]) == shape * (x + 1) * gamma(shape)


def test_a_long_decimal_power_is_computed():
    assert float(read_formula("12^0.123456789", [])) == pytest.approx(12**0.123456789)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("", "empty"),
        ("theta * y", "“y”"),
        ("x2", "“x2”"),
        ("thetta", "“thetta”"),
        ("beta x", "“beta”"),
        ("x +", "stops too soon"),
        ("(x + 1", "never closed"),
        ("|x", "never closed"),
        ("x + 1)", "“)”"),
        ("x!!", "“!”"),
        ("0,5 x", "point"),
        ("1 000", "“000”"),
        ("ln(x, 2)", "“ln” takes one"),
        ("x²/2σ²", "two ways"),
        ("e^-λx", "^(…)"),
        ("√2π", "sqrt(…)"),
        ("1½", "sum or a product"),
        ("xʷ", "raised"),
        ("1/(x - x)", "undefined"),
        ("sqrt(-1)", "real"),
        ("(1 - sqrt(2))^x", "real"),
        ("x + " * 75 + "x", "300"),
        ("(" * 100 + "x" + ")" * 100, "nested"),
        ("x^" * 100 + "x", "nested"),
        ("__import__('os')", "“_”"),
        ("x.real", "“.”"),
        ("lambda: 1", "“:”"),
        ("eval(x)", "“eval”"),
    ],
)
def test_a_refusal_names_its_cause(text, named):
    with pytest.raises(DataError) as refusal:
        read_formula(text, SYMBOLS)
    assert named in str(refusal.value)


@pytest.mark.parametrize(
    "text",
    [
        "9^9^9^9",
        "9**9**9",
        "(9^9)!",
        "((9!)!)!",
        "Γ(1e9)",
        "C(1e9, 5e8)",
        "1e999999999",
        "(2x)^(9^9)",
        "((x^99)^99)^99",
        "9^(x + 9^9)",
        "exp(9^9 ln 9)",
        "exp(9^9 x)^(ln(9)/x)",
        "exp(exp(exp(exp(9))))",
        "0.5^(-9^9)",
    ],
)
def test_huge_numbers_are_refused_before_they_are_computed(text):
    with pytest.raises(DataError, match="too large"):
        read_formula(text, SYMBOLS)


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*"xθe029+-*/^()|!²., ", "ln", "Γ(", "sqrt("]), max_size=12))
def test_any_text_gives_an_expression_in_the_given_symbols_or_a_refusal(pieces):
    try:
        expression = read_formula("".join(pieces), SYMBOLS)
    except DataError as refusal:
        assert str(refusal).endswith(".")
    else:
        assert expression.free_symbols <= {x, theta}
