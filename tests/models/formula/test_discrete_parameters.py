"""Parameters that are whole numbers, or come from a list."""

import math
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from mle_core import DataError, fit, from_formula

BINOMIAL = from_formula("C(k, x) p^x (1-p)^(k-x)", "x = 0, ..., k", "k = 1, 2, ...; 0 ≤ p ≤ 1")
TAGGED = "C(10, x) C(N - 10, 20 - x) / C(N, 20)", "x = 0, ..., 10"


def exact_profile(x, k):
    p = Fraction(sum(x), len(x) * k)
    return math.prod(math.comb(k, each) * p**each * (1 - p) ** (k - each) for each in x)


@pytest.mark.parametrize(
    "x", [[16, 18, 22, 25, 27], [16, 18, 22, 25, 28], [4, 5, 5, 6], [1, 2, 2, 2], [3, 3, 3]]
)
def test_a_binomial_with_both_unknown(x):
    k = max(range(max(x), 400), key=lambda k: exact_profile(x, k))
    result = fit(BINOMIAL, x)
    assert result.theta == pytest.approx((k, np.mean(x) / k))
    assert result.status == ("boundary" if k == max(x) else "interior")
    assert result.hessian is result.standard_errors is None


@pytest.mark.parametrize("seed", range(25))
def test_k_has_an_estimate_just_when_the_mean_exceeds_the_variance(seed):
    x = np.random.default_rng(seed).poisson(1 + seed, 3 + seed)
    result = fit(BINOMIAL, x)
    if len(x) * (x.sum() - x @ x) + x.sum() ** 2 > 0:
        k = int(result.estimate["k"])
        below, top, above = (exact_profile(x.tolist(), max(k + step, 1)) for step in (-1, 0, 1))
        assert top >= max(below, above) or result.status == "not_unique"
    else:
        assert (result.status, result.limit["k"]) == ("no_maximum", math.inf)
        assert result.supremum == pytest.approx(stats.poisson.logpmf(x, x.mean()).sum(), abs=1e-5)


def test_a_mean_equal_to_the_variance_has_none():
    assert fit(BINOMIAL, [0, 2]).status == "no_maximum"


def test_the_interval_for_p_spans_every_k_that_fits():
    values = np.arange(7)
    counts = np.round(400 * stats.binom.pmf(values, 7, 0.35))
    result, p = fit(BINOMIAL, values, weights=counts), np.linspace(0.01, 0.99, 9801)
    logliks = stats.binom.logpmf(values, np.arange(6, 40)[:, None, None], p[:, None]) @ counts
    inside = p[(logliks > result.loglik - stats.chi2.ppf(0.95, 1) / 2).any(axis=0)]
    assert np.diff(inside).max() > 0.001  # the pieces do not touch
    assert result.interval("p") == pytest.approx(inside[[0, -1]], abs=2e-4)


def test_with_k_held_the_rest_is_regular():
    result = fit(BINOMIAL, [2, 4], fixed={"k": 10})
    assert result.standard_errors == {"p": pytest.approx(math.sqrt(0.3 * 0.7 / 20))}
    with pytest.raises(DataError, match="k cannot be fixed"):
        fit(BINOMIAL, [2, 4], fixed={"k": 10.5})


def test_capture_and_recapture():
    model = from_formula(*TAGGED, "N = 26, 27, ...")
    assert "from 49 to 50" in fit(model, [4]).reason
    none = fit(model, [0])
    assert (none.status, none.supremum) == ("no_maximum", pytest.approx(0, abs=1e-6))
    sizes = np.arange(26, 2000)
    logliks = stats.hypergeom.logpmf(3, sizes, 10, 20)
    inside = sizes[logliks > logliks.max() - stats.chi2.ppf(0.95, 1) / 2]
    assert fit(model, [3]).interval("N") == (inside[0], inside[-1])
    capped = fit(from_formula(*TAGGED, "N = 26, ..., 60"), [3])
    assert (capped.status, capped.theta, capped.proved_global) == ("boundary", (60,), True)


@pytest.mark.parametrize("k", ["k ∈ ℕ", "k a positive integer", "k ∈ {1, 2, ...}", "k ≥ 1 whole"])
def test_a_whole_shape_beside_a_rate(k):
    x = [2.1, 3.4, 1.2, 5.0, 2.8, 3.9]
    logliks = {k: stats.gamma.logpdf(x, k, scale=np.mean(x) / k).sum() for k in range(1, 99)}
    best = max(logliks, key=logliks.get)
    model = from_formula("λ^k x^(k-1) e^(-λx) / (k-1)!", "x > 0", f"{k}; λ > 0")
    assert fit(model, x).theta == pytest.approx((best, best / np.mean(x)))


def test_two_whole_ends():
    result = fit(from_formula("1/(b - a + 1)", "x = a, ..., b", "a; b"), [12, 40, 17])
    assert (result.status, result.theta) == ("boundary", (12, 40))


def test_a_list_of_values_gives_its_best_or_names_a_tie():
    model = from_formula("p^x (1-p)^(1-x)", "x = 0, 1", "p ∈ {1/4, 3/4}")
    best = fit(model, [1, 1, 0])
    assert (best.theta, best.proved_global, best.hessian) == ((0.75,), True, None)
    assert best.interval("p") == (0.25, 0.75)
    assert fit(model, [1] * 6).interval("p") == (0.75, 0.75)
    tie = fit(model, [1, 0])
    assert (tie.status, tie.reason) == ("not_unique", "p = 0.25 and p = 0.75 fit equally well.")
