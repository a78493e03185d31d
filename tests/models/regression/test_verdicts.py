"""When a regression has no single maximum, and what is refused."""

import math
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats

from mle_core import DataError, Sample, fit
from tests.support.regressions import MODELS, scipy_loglik

INF = math.inf


def separated_rows(design, leanings):
    """In whole numbers: each edge of the cone of directions is at right angles to two rows."""
    moved = np.zeros(len(design), dtype=bool)
    for first, second in combinations(design, 2):
        for moves in np.outer([1, -1], design @ np.cross(first, second)):
            if (moves * leanings >= 0).all() and not moves[leanings == 0].any():
                moved |= moves != 0
    return moved


@pytest.mark.parametrize(
    ("family", "link"),
    [
        ("bernoulli", "logit"),
        ("bernoulli", "probit"),
        ("binomial", "cloglog"),
        ("poisson", None),
        ("exponential", None),
    ],
)
def test_separation_agrees_with_exact_enumeration(family, link):
    rng, seen = np.random.default_rng(7), set()
    for _ in range(60):
        rows = rng.integers(4, 11)
        design = np.column_stack([np.ones(rows, int), rng.integers(-2, 3, (rows, 2))])
        if np.linalg.matrix_rank(design) < 3:
            continue
        arguments = {"link": link, **({"trials": 2} if family == "binomial" else {})}
        y = rng.choice([0, 1, 2], rows, p=[0.6, 0.15, 0.25]) * 1.0
        lower = upper = np.minimum(y, 1) if family == "bernoulli" else y
        leanings = np.where(y == 0, -1, (lower == arguments.get("trials", 1)) * bool(link))
        if family == "exponential":
            lower, upper, leanings = y + 1, np.where(y == 0, INF, y + 1), (y == 0) * 1
            if leanings.all():
                continue
        covariates = {"a": 2020 + design[:, 1] / 4, "b": design[:, 2] * 0.1}
        result = fit(
            family, Sample.from_intervals(lower, upper), covariates=covariates, **arguments
        )
        moved = separated_rows(design, leanings)
        assert result.status == ("no_maximum" if moved.any() else "interior")
        seen.add((moved.any(), moved.all()))
        if moved.all():
            assert result.supremum == 0
            continue
        rest = lower[~moved], upper[~moved], np.ones((~moved).sum())
        best = optimize.minimize(
            lambda b, *given: -max(scipy_loglik(*given[:3], b, *given[3:]), -1e3),
            np.zeros(3),
            (family, arguments, design[~moved], *rest),
        )
        assert (result.supremum if moved.any() else result.loglik) == pytest.approx(-best.fun, 1e-5)
    assert {(False, False), (True, False)} <= seen


@pytest.mark.parametrize(
    ("family", "y", "arguments", "words", "limit"),
    [
        (
            "bernoulli",
            [0, 0, 0, 1, 1, 1],
            {"covariates": {"noise": [5, 1, 9, 8, 90, 4], "x": [1, 2, 3, 4, 5, 6]}},
            "A cut in x separates the successes from the failures completely",
            {"intercept": -INF, "x": INF},
        ),
        (
            "bernoulli",
            [1, 1, 0, 1, 0, 0],
            {"covariates": {"x": [1, 2, 3, 3, 5, 6]}},
            "but for 2 rows exactly on it",
            {"intercept": INF, "x": -INF},
        ),
        (
            "binomial",
            [2, 3, 5, 0],
            {"covariates": {"g": list("aabc")}, "trials": 5},
            "where g is b are all successes, and those where g is c are all failures",
            {"intercept": 0, "g[b]": INF, "g[c]": -INF},
        ),
        (
            "poisson",
            [0, 0, 0, 2, 4],
            {"covariates": {"g": list("aaabb")}},
            "where g is a are all 0",
            {"intercept": -INF, "g[b]": INF},
        ),
        (
            "exponential",
            [3, 5, 8, 9],
            {"covariates": {"treated": [0, 0, 1, 1]}, "censored": [0, 0, 1, 1]},
            "where treated is 1 are known only to be above some limit",
            {"intercept": math.log(4), "treated": INF},
        ),
        (
            "normal",
            [0.3, 0.5, 0.7, 0.9],
            {"covariates": {"year": [2020.1, 2020.2, 2020.3, 2020.4]}},
            "every value equals −4039.9 + 2 × year",
            {"intercept": -4039.9, "year": 2, "sigma2": 0},
        ),
        (
            "weibull",
            [2, 4, 8, 3],
            {"covariates": {"x": [1, 2, 3, 2]}, "censored": [0, 0, 0, 1]},
            "every exact value equals exp(0.693147 × x)",
            {"intercept": 0, "x": math.log(2), "shape": INF},
        ),
        (
            "gamma",
            [2, 2, 6, 6],
            {"covariates": {"g": list("aabb")}},
            "as shape heads for ∞",
            {"intercept": -INF, "g[b]": math.log(3), "shape": INF},
        ),
        (
            "negative_binomial",
            [2, 3, 2, 3, 5, 5],
            {"covariates": {"g": list("aaaabb")}},
            "The search found no size that fits better than the Poisson",
            {"intercept": math.log(2.5), "g[b]": math.log(2), "size": INF},
        ),
    ],
)
def test_the_reason_names_the_columns_and_the_limit_says_where_they_head(
    family, y, arguments, words, limit
):
    result = fit(family, y, **arguments)
    assert (result.status, result.estimate) == ("no_maximum", None)
    assert words in result.reason
    assert result.limit == pytest.approx(limit, abs=1e-7, rel=1e-9)


def test_a_censored_value_above_the_line_spoils_a_perfect_fit():
    result = fit("weibull", [2, 4, 8, 5], covariates={"x": [1, 2, 3, 2]}, censored=[0, 0, 0, 1])
    assert result.status == "interior"


def test_intervals_that_all_hold_one_line_have_a_supremum_of_zero():
    sample = Sample.from_intervals([0, 1, 2, 3], [2, 3, 4, 5])
    result = fit("normal", sample, covariates={"x": [1, 2, 3, 4]})
    assert (result.supremum, result.limit["sigma2"]) == (0, 0)


def test_a_group_with_no_events_has_a_one_sided_interval():
    result = fit("poisson", [2, 4, 0, 0, 0], covariates={"g": list("aabbb")})
    # Given the 6 events, the profile is 6 ln(2 / (2 + 3 exp(β))).
    high = math.log(2 / 3 * math.expm1(stats.chi2.ppf(0.95, 1) / 12))
    assert result.interval("g[b]") == pytest.approx((-INF, high))


def test_complete_separation_bounds_only_the_column_that_it_needs():
    y, x = np.array([0, 0, 0, 1, 1, 1]), np.arange(1.0, 7)
    low, high = fit("bernoulli", y, covariates={"x": x}).interval("x")
    # By symmetry the best cut is at 3.5, whatever the slope is.
    height = stats.logistic.logcdf(low * np.abs(x - 3.5)).sum()
    assert (-2 * height, high) == pytest.approx((stats.chi2.ppf(0.95, 1), INF))
    noisy = fit("bernoulli", y, covariates={"x": x, "z": [1, 5, 2, 2, 7, 0]})
    assert noisy.interval("z") == (-INF, INF)


def test_an_overlap_of_a_millionth_is_not_separation():
    result = fit("bernoulli", [0, 0, 1, 0, 1, 1], covariates={"x": [1, 2, 3, 3 + 1e-6, 4, 5]})
    assert result.status == "interior"


def test_one_rare_group_is_found_among_many_rows():
    rng = np.random.default_rng(0)
    x, rare = rng.normal(size=30_000), np.arange(30_000) % 10_000 == 77
    y = (rng.random(30_000) < 0.5) | rare
    result = fit("bernoulli", y, covariates={"x": x, "rare": rare})
    without = fit("bernoulli", y[~rare], covariates={"x": x[~rare]})
    assert result.limit == pytest.approx({**without.estimate, "rare": INF})
    assert result.supremum == pytest.approx(without.loglik, rel=1e-12)


def test_collinear_columns_are_named_and_only_they_are_unbounded():
    celsius, z = np.array([10.1, 12.3, 15.7, 9.2, 20.4, 17.9]), [1, 0, 0, 1, 1, 0]
    y, columns = [3, 1, 4, 1, 5, 9], {"c": celsius, "z": z}
    result = fit("poisson", y, covariates=columns | {"f": 32 + 1.8 * celsius})
    without = fit("poisson", y, covariates=columns)
    assert result.status == "not_unique"
    assert "f = 32 + 1.8 × c." in result.reason
    assert result.loglik == pytest.approx(without.loglik)
    assert result.interval("c") == result.interval("f") == (-INF, INF)
    assert result.interval("z") == pytest.approx(without.interval("z"))
    held = fit("poisson", y, covariates=columns | {"f": 32 + 1.8 * celsius}, fixed={"f": 1})
    assert held.estimate["c"] == pytest.approx(without.estimate["c"] - 1.8)


@pytest.mark.parametrize(("family", "link", "other"), MODELS)
def test_no_search_beats_the_verdict_on_tiny_tables(family, link, other):
    rng = np.random.default_rng(11)
    for _ in range(12):
        rows = rng.integers(1, 8)
        x, y = rng.integers(0, 3, rows), rng.integers(0, 2 if family == "bernoulli" else 4, rows)
        counts = family in ("bernoulli", "binomial", "poisson", "negative_binomial")
        y = y + (0.0 if counts else 1.0)
        arguments = {"link": link, **({"trials": 3} if family == "binomial" else {})}
        upper = np.where((rng.random(rows) < 0.3) & (not link), INF, y)
        result = fit(family, Sample.from_intervals(y, upper), covariates={"x": x}, **arguments)
        top = result.supremum if result.loglik is None else result.loglik
        design, ones = np.column_stack([np.ones(rows), x]), np.ones(rows)

        def height(point, given=(family, arguments, design), seen=(y, upper, ones)):
            theta = np.r_[point[:2].clip(-30, 30), np.exp(point[2:].clip(-9, 9))]
            return np.nan_to_num(scipy_loglik(*given, theta, *seen), nan=-1e9, neginf=-1e9)

        if top < INF:
            start = np.full(2 + bool(other), 0.3)
            found = optimize.minimize(lambda point: -height(point), start, options={"maxiter": 40})
            assert -1e-6 <= top + found.fun < 0.05


def test_trials_may_differ_without_covariates():
    result = fit("binomial", [3, 0, 9], trials=[10, 0, 30], weights=[2, 1, 1])
    assert result.estimate == pytest.approx({"p": 0.3})
    assert result.standard_errors == pytest.approx({"p": (0.3 * 0.7 / 50) ** 0.5})
    assert result.loglik == pytest.approx(stats.binom.logpmf([3, 3, 9], [10, 10, 30], 0.3).sum())
    assert result.interval("p") == pytest.approx(fit("binomial", [15], trials=50).interval("p"))
    for trials in (4, [4, 4]):
        none = fit("binomial", [0, 0], trials=trials)
        assert (none.status, none.loglik) == ("boundary", 0)
        assert none.interval("p") == pytest.approx((0, -math.expm1(-3.841458820694124 / 16)))


def test_a_censored_binomial():
    result = fit("binomial", [1, 2, 2], censored=[0, 0, 1], trials=5)
    best = optimize.minimize_scalar(
        lambda p: -stats.binom.logpmf([1, 2], 5, p).sum() - stats.binom.logsf(2, 5, p),
        bounds=(0, 1),
        options={"xatol": 1e-10},
    )
    assert (result.estimate["p"], result.loglik) == pytest.approx((best.x, -best.fun))
    assert fit("binomial", [5, 2], censored=[0, 1], trials=5).estimate == {"p": 1}


def test_a_column_may_share_a_parameters_name():
    result = fit("gamma", [1, 2, 4, 3, 9], covariates={"shape": pd.Categorical([2, 2, 10, 10, 2])})
    assert result.free == ("intercept", "shape[10]", "shape")
    result = fit("gamma", [1, 2, 4, 3, 9], covariates={"shape": [1, 2, 3, 4, 5]})
    assert result.free == ("intercept", "shape (column)", "shape")


@pytest.mark.parametrize(
    ("family", "arguments", "words"),
    [
        ("cauchy", {"covariates": {"x": [1, 2, 3]}}, "takes no covariates"),
        ("poisson", {"covariates": {"x": [1, 2]}}, "each of the 3 rows"),
        ("poisson", {"covariates": {"x": [1, math.nan, 2]}}, "missing in row 2"),
        ("poisson", {"covariates": {"x": np.array([1, INF, 2])}}, "inf in row 2"),
        ("poisson", {"covariates": {"x": ["a", None, "b"]}}, "missing in row 2"),
        ("poisson", {"covariates": {"x": ["a", 1, "b"]}}, "all numbers, or all text"),
        ("poisson", {"covariates": {"x": list("aaa")}}, "same group"),
        ("poisson", {"covariates": [1, 2, 3]}, "DataFrame"),
        ("poisson", {"covariates": {}, "link": "logit"}, "use log"),
        ("poisson", {"exposure": [1, 0, 2]}, "exposure in row 2 is 0"),
        ("poisson", {"trials": 3}, "Only the model"),
        ("poisson", {"covariates": {}, "fixed": {"mean": 1}}, "choose from intercept"),
        ("normal", {"exposure": [1, 1, 2]}, "takes no exposure"),
        ("exponential", {"covariates": {}}, "above 0"),
        ("binomial", {}, "number of trials"),
        ("binomial", {"trials": 2.5}, "whole number"),
        ("binomial", {"trials": 1}, "to be 0 or 1"),
        ("binomial", {"trials": [5, 5, 1]}, "Row 3 has 2 successes in 1"),
    ],
)
def test_refusals(family, arguments, words):
    with pytest.raises(DataError, match=words):
        fit(family, [0, 1, 2], **arguments)


@pytest.mark.parametrize("seed", [0, 3, 9])
def test_a_censored_negative_binomials_peak_at_a_tiny_size_is_found(seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=30)
    y, cut = rng.negative_binomial(3, 3 / (3 + np.exp(2 + 0.4 * x))) * 1e8, rng.random(30) < 0.25

    def minus_loglik(point):
        size, mean = np.exp(point[1]), np.exp(0.3 + point[0] * x)
        law = stats.nbinom(size, size / (size + mean))
        return -np.where(cut, law.logsf(y), law.logpmf(y)).sum()

    best = optimize.minimize(minus_loglik, [0, -20], method="Nelder-Mead")
    held = {"intercept": 0.3}
    result = fit("negative_binomial", y, covariates={"x": x}, censored=cut, fixed=held)
    assert result.status == "interior"
    assert result.loglik == pytest.approx(-best.fun, abs=1e-3)
