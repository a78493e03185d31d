"""Whatever is typed, the page's work ends in a result or in a DataError."""

import math
from collections import Counter
from itertools import starmap

import pytest
from scipy import optimize, special

from mle_core import DataError
from mle_core.lessons.formula.typed_problem import TypedProblem, closed_form_of
from tests.support.typed_problems import random_problem, work_through

_ONCE_FAILED = [
    (
        "e^(-(x - ((a/2)))/(Gamma(θ)))/(Gamma(θ))",
        "x > ((a/2))",
        "2 < a <= 1e6; 2 < θ <= 1e6",
        "28.9 119.0 155.0 42.0 51.3",
    ),
    (
        "exp(-(x - ((choose(0, a)^a)))²/(2((θ!)))) / sqrt(2π ((θ!)))",
        "all x",
        "a >= 1; θ <= 5",
        "0.47 7.03 1.35 0.641 3.15",
    ),
    (
        "1/((|θ|) - ((a^a)))",
        "((a^a)) < x < (|θ|)",
        "a < 0; θ <= 5",
        "2.41e-06 2.51e-06 2.41e-06 2.51e-06 2.41e-06 2.51e-06",
    ),
    (
        "1/((|Gamma(θ)|) - ((b a)))",
        "((b a)) < x < (|Gamma(θ)|)",
        "a > 0; θ <= 5; 0 <= b <= 1/2",
        "72.3 -7.19 57.0 22.8 -8.94 49.5 34.2 62.8 150.0 69.1 -34.2 49.8",
    ),
    ("1", "(((e/a)/a)) < x < (((e/a)/a)) + 1", "1e-200 < a < 1e200", "0.81 0.9 0.63 0.02 0.8"),
    ("(1 + I(10 ≤ a))^x (1 - (1 + I(10 ≤ a)))^(1 - x)", "x = 0, 1", "a > 0", ""),
]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (("1/3^a", "0 < x < 3^a", "a > 0", "2 5 7"), math.log(7, 3)),
        (
            ("1/a!", "0 < x < a!", "a > 1", "2 5 7"),
            optimize.brentq(lambda a: special.gamma(a + 1) - 7, 3, 4),
        ),
        (("a! e^(-a! x)", "x > 0", "-1 < a < 0", str(math.pi**-0.5)), -0.5),
        (("e^(λ) (-λ)^x / x!", "x = 0, 1, ...", "λ < 0", "2 5 8"), -5),
        (("e^(λ) (-λ)^x / x!", "x = 0, 1, ...", "λ", "2 5 8"), -5),
        (("C(250, x) p^x (1-p)^(250-x)", "x = 0, ..., 250", "0 < p < 1", "40 60"), 0.2),
        (("|e^Γ(a)| e^(-|e^Γ(a)| x)", "x > 0", "2 < a < 4", str(math.exp(-2))), 3),
        (("1e30 a e^(-1e30 a x)", "x > 0", "a > 0", "1e-30 3e-30"), 0.5),
        (("exp(-|ln(x) - m|²/2)/(x sqrt(2π))", "x > 0", "m", "2 8"), math.log(4)),
    ],
)
def test_awkward_formulas_give_their_estimate(text, expected):
    assert work_through(TypedProblem(*text)).theta == pytest.approx((expected,), rel=1e-7)


def test_a_support_that_stays_put_while_the_drawn_parameter_moves():
    problem = TypedProblem("e^(-(x - a)/Γ(b))/Γ(b)", "x > a", "a; b > 2", "1 4 16")
    assert work_through(problem).theta == pytest.approx((1, 4), rel=1e-7)


def test_a_root_outside_the_range_is_shown_moved_to_its_end():
    problem = TypedProblem("θ^x (1-θ)^(1-x)", "x = 0, 1", "0 ≤ θ ≤ 1/2", "")
    for data in ("0 0 1", "0 1 1"):
        (equation,) = closed_form_of(problem._replace(data=data))
        assert equation.endswith(r"\min\left(\frac{1}{2}, \overline{x}\right)")


def test_nothing_but_a_refusal_escapes():
    verdicts = Counter()
    for problem in [*map(random_problem, range(180)), *starmap(TypedProblem, _ONCE_FAILED)]:
        try:
            verdicts[work_through(problem).status] += 1
        except DataError:
            verdicts["refused"] += 1
    assert min(verdicts[kind] for kind in ("interior", "boundary", "no_maximum", "refused")) >= 3
