"""The code for a function, a test and a bootstrap prints what the page shows."""

import pytest
from pytest import approx

from mle_core import Sample, fit, from_cells, from_formula, from_likelihood, likelihood_ratio_test
from mle_core.datasets import load
from mle_core.lessons.common.enquiries import Enquiries, named_values, with_answers
from mle_core.scripts.any_fit import write_scripts
from tests.support.scripts import LANGUAGES, lines_of

X = [1.9, 0.4, 2.7, 0.8, 1.1, 3.6, 1.2, 1.5, 0.3, 2.2, 6.5]
ARMS = {"arm": list("ababababbab"), "log dose": [3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 8]}
CASES = {
    "poisson": (lambda: fit("poisson", load("horse_kicks").sample), "exp(-λ)", "mean = 0.5"),
    "gamma": (lambda: fit("gamma", X), "k θ", "shape = 1.2345"),
    "uniform": (lambda: fit("uniform", X), "upper/2", "upper = 8"),
    "pareto": (lambda: fit("pareto", X), "minimum 2^(1/shape)", "shape = 1"),
    "censored": (
        lambda: fit("weibull", [min(x, 3) for x in X], censored=[x > 3 for x in X]),
        "exp(-(2/scale)^shape)",
        "shape = 1, scale = 2",
    ),
    "censored at different times": (
        lambda: fit("weibull", load("remission").sample),
        "exp(-(2/scale)^shape)",
        "shape = 1",
    ),
    "classes": (
        lambda: fit("normal", Sample.from_intervals([0, 1, 2, 3], [1, 2, 3, 4], [4, 9, 8, 3])),
        "mu / sqrt(σ²)",
        "mu = 2.5",
    ),
    "regression": (
        lambda: fit("exponential", X, covariates=ARMS),
        "exp(arm[b] + 2 `log dose`)",
        "arm[b] = 0",
    ),
    "typed": (lambda: fit(from_formula("r e^(-r x)", "x > 0", "r > 0"), X), "ln(2)/r", "r = 1"),
    "cells": (
        lambda: fit(
            from_cells({"M": "(1 - t)^2", "MN": "2t(1 - t)", "N": "t^2"}, "0 <= t <= 1"),
            {"M": 34, "MN": 50, "N": 19},
        ),
        "t^2",
        "t = 0.5",
    ),
}


def run_here(_label, job, *arguments):
    return job(*arguments)


def printed(result, asked, language):
    answers = Enquiries(asked, 0.9, (lambda: result,)).answers(run_here)
    scripts = with_answers(write_scripts(result, level=0.9), answers.values())
    return dict(lines_of(scripts, language))


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("case", CASES)
def test_a_script_prints_the_pages_answers(case, language):
    fitted, text, null = CASES[case]
    result, count = fitted(), 20 if language == "python" else 200
    lines, function = printed(result, (text, null, str(count)), language), result.derived(text)
    known = [each for each in (function.estimate, function.standard_error) if each is not None]
    assert lines["function"] == approx(known, rel=1e-3)
    assert lines["its interval"] == approx(function.interval(0.9), rel=1e-3)
    smaller = fit(result.likelihood, fixed=named_values(null, result.likelihood))
    test = likelihood_ratio_test(smaller, result)
    assert lines["statistic"] == approx([test.statistic, test.p_value], rel=1e-3)
    again = result.bootstrap(count)
    assert lines["no MLE"] == approx([again.no_mle], abs=0 if language == "python" else 3)
    for name, error in again.standard_errors.items():
        found = lines[f"{name} bootstrap error"]
        if language == "python":  # which draws the page's own samples
            expected = [error, again.bias[name], *again.interval(name, 0.9)]
            assert found == approx(expected, abs=0.01 * error)
        else:
            low, high = again.interval(name, 0.9)
            assert found[2:] == approx([low, high], abs=0.25 * (high - low))


@pytest.mark.parametrize(
    ("fitted", "asked"),
    [
        (lambda: fit("exponential", [1, 2], censored=[1, 1]), ("1/mean", "mean = 1", "200")),
        (lambda: fit("bernoulli", [0, 0]), ("ln(p)", "p = 0.5", "200")),
        (lambda: fit("normal", [-1, 2, 0.5]), ("sigma2/mu", "nothing", "")),
        (lambda: fit(from_likelihood("t^3 (1 - t)", "0 < t < 1")), ("1/t", "t = 0.5", "200")),
    ],
)
def test_a_script_still_runs_where_there_is_little_to_say(fitted, asked):
    assert "loglik" in printed(fitted(), asked, "python")
