"""The multivariate normal, and the covariance lesson's objective."""

import math

import mpmath as mp
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from pytest import approx
from scipy import optimize, special, stats

from mle_core import DataError, Sample, fit, minus_two_loglik
from mle_core.datasets import load
from mle_core.draws import Draws
from mle_core.models import get_model
from mle_core.search.maximise import search
from mle_core.search.numerical import search_numerically
from mle_core.search.profile import profile
from tests.support.references import mp_derivatives

NAME = "multivariate_normal"
ROWS = load("covariance_sample").values
SIGMA = np.array([[2.003456658, 1.088759395], [1.088759395, 1.914241406]])


def random_case(p, seed):
    model, draws = get_model(NAME, dimension=p), Draws(seed)
    factor = np.tril(draws.uniform(p, p) - 0.5) + np.eye(p)
    theta = model.join(draws.uniform(p), factor @ factor.T)
    return model, theta, model.draw(theta, 12, draws)


def test_the_lessons_numbers():
    result = fit(NAME, ROWS)
    assert result.status == "interior" and result.proved_global
    assert_allclose(result.model.split(result.theta)[1], SIGMA, atol=5e-10)
    assert list(result.standard_errors.values())[2:] == approx(
        [0.200346, 0.158438, 0.191424], abs=5e-7
    )
    means = {name: result.estimate[name] for name in ("mu1", "mu2")}
    eigenvalues = fit(NAME, ROWS, fixed=means).eigenvalues
    assert eigenvalues == approx([-200.394888, -37.782253, -14.199206], abs=5e-7)
    assert search_numerically(result.likelihood).theta == approx(result.theta, rel=1e-7)
    assert minus_two_loglik(SIGMA, ROWS) == approx(1330.040313, abs=5e-7)
    assert minus_two_loglik(np.eye(2), ROWS) == approx(1518.690439, abs=5e-7)


def test_the_objective_avoids_the_usual_slips():
    assert minus_two_loglik(-np.eye(2), ROWS) == math.inf
    assert minus_two_loglik([[-1, 0], [0, 3]], ROWS) == math.inf
    assert minus_two_loglik(SIGMA * 1e-8, ROWS * 1e-4) == approx(-6038.231984, abs=5e-7)
    assert minus_two_loglik(SIGMA, ROWS + 1e9) == approx(1330.040313, abs=1e-4)


def test_one_rows_quadratic_form():
    sigma = [[1.8429904, 0.8355763], [0.8355763, 1.8324584]]
    row, origin = ([[0.4695084, 0.6999623]], [[0, 0]])
    form = minus_two_loglik(sigma, row, centered=True) - minus_two_loglik(
        sigma, origin, centered=True
    )
    assert form == approx(0.2828305, abs=1e-7)


@pytest.mark.parametrize(
    ("sigma", "named"),
    [
        ([[1, 0, 0], [0, 1, 0]], "square"),
        ([[1e-20, 1e-21], [0, 1e-20]], "symmetric"),
        (np.eye(3), "2 columns"),
        ([[1, 0], [0, math.nan]], "finite"),
    ],
)
def test_the_objective_refuses_a_bad_matrix(sigma, named):
    with pytest.raises(DataError, match=named):
        minus_two_loglik(sigma, ROWS)


@settings(max_examples=10)
@given(p=st.integers(1, 6), seed=st.integers(0, 10**6))
def test_any_dimension_agrees_with_scipy(p, seed):
    model, theta, rows = random_case(p, seed)
    mean, sigma = model.split(theta)
    counts = np.arange(12) % 3 + 1
    expected = stats.multivariate_normal(mean, sigma).logpdf(rows) @ counts
    assert model.loglik(theta, Sample(rows, weights=counts)) == approx(expected)
    result = fit(NAME, rows, weights=counts)
    assert_allclose(model.split(result.theta)[1], np.cov(rows.T, fweights=counts, bias=True))
    assert_allclose(-result.hessian, 24 * model.information(result.theta), atol=1e-6, rtol=1e-7)
    assert_allclose(result.covariance @ -result.hessian, np.eye(len(theta)), atol=1e-6)


def test_derivatives_agree_with_mpmath():
    model, theta, rows = random_case(3, seed=1)

    def loglik(m1, m2, m3, a, b, c, d, e, f):
        sigma = mp.matrix([[a, b, c], [b, d, e], [c, e, f]])
        precision = sigma**-1
        offsets = [mp.matrix(row.tolist()) - mp.matrix([m1, m2, m3]) for row in rows[:2]]
        return (
            -mp.log(mp.det(2 * mp.pi * sigma)) - sum((y.T * precision * y)[0] for y in offsets) / 2
        )

    found = model.derivatives(theta, Sample(rows[:2]))
    for ours, exact in zip(found, mp_derivatives(loglik, theta), strict=True):
        assert_allclose(ours, exact, rtol=1e-9, atol=1e-12)


def test_a_grid_is_impossible_exactly_outside_the_cone():
    model, sample = get_model(NAME), Sample(ROWS)
    s11, s12 = np.linspace(-1, 4, 12)[:, None], np.linspace(-3, 3, 14)
    grid = model.loglik((1, 2, s11, s12, 2), sample)
    assert ((grid == -np.inf) == (2 * s11 <= s12**2)).all()
    assert grid[-1, 7] == approx(model.loglik((1, 2, 4, s12[7], 2), sample))


@pytest.mark.parametrize("change", [lambda y: y, lambda y: y * [1e9, 1e-9], lambda y: y + 1e9])
def test_collinearity_is_judged_whatever_the_units(change):
    line = np.column_stack([ROWS[:, 0], 0.3 * ROWS[:, 0] + 1])
    for rows in (line, ROWS[:2], np.column_stack([ROWS[:, 0], np.full(200, 0.1)])):
        result = fit(NAME, change(rows))
        assert (result.status, result.supremum) == ("no_maximum", math.inf)
    healthy = fit(NAME, change(ROWS))
    assert healthy.status == "interior" and (healthy.eigenvalues < 0).all()


def test_nearly_collinear_columns_keep_their_standard_errors():
    result = fit(NAME, np.column_stack([ROWS, ROWS.sum(axis=1).round(3)]))
    assert result.standard_errors["sigma33"] == approx(result.estimate["sigma33"] / 10, rel=1e-6)
    assert (result.eigenvalues < 0).all()


def variance_factors(cut, n):
    """The two t at which n (ln t + 1/t − 1) = cut."""
    return [-1 / special.lambertw(-np.exp(-1 - cut / n), branch).real for branch in (-1, 0)]


def covariance_ends(x, y, cut):
    """The cut is shared between the variances of the standardised sum and difference."""
    plus, minus = (np.var(stats.zscore(x) + sign * stats.zscore(y)) / 4 for sign in (1, -1))

    def end(side):
        def cost(share):
            shares = (variance_factors(each * cut, len(x))[::side] for each in (share, 1 - share))
            return -side * (plus * next(shares)[1] - minus * next(shares)[0])

        found = optimize.minimize_scalar(cost, bounds=(0, 1), options={"xatol": 1e-12})
        return -side * found.fun * x.std() * y.std()

    return end(-1), end(1)


@pytest.mark.parametrize("noise", [1, 1e-3, 1e-6, 2e-7])
@pytest.mark.parametrize(("n", "p"), [(5, 2), (12, 3), (300, 2), (300, 3)])
@pytest.mark.parametrize("means_held", [False, True])
def test_an_interval_is_that_of_its_own_columns_however_nearly_they_agree(n, p, noise, means_held):
    rows = np.random.default_rng(n).normal(size=(n, p))
    rows[:, -1] = noise * rows[:, -1] - rows[:, :-1].sum(axis=1)
    rows = rows * [1e-3, 40, 1e5][:p] + 0.01
    means = {f"mu{i + 1}": mean for i, mean in enumerate(rows.mean(axis=0))}
    result, cut = fit(NAME, rows, fixed=means if means_held else {}), stats.chi2.ppf(0.95, 1)
    for name in result.free:
        x, *others = (rows[:, column] for column in result.model.columns_of(name))
        if not others:
            expected = x.mean() + np.array([-1, 1]) * x.std() * np.sqrt(np.expm1(cut / n))
        elif name[-1] == name[-2]:
            expected = x.var() * np.array(variance_factors(cut, n))
        else:
            expected = covariance_ends(x, *others, cut)
        assert result.interval(name) == approx(expected, abs=1e-6 * np.ptp(expected), rel=0)


@settings(max_examples=25)
@given(p=st.integers(1, 3), seed=st.integers(0, 10**6), data=st.data())
def test_no_search_beats_the_formula_for_one_held_entry(p, seed, data):
    model, _, rows = random_case(p, seed)
    name = data.draw(st.sampled_from(model.names[p:]))
    least = 0.05 if model.parameter(name).lower == 0 else -4
    fixed = {name: round(data.draw(st.floats(least, 4)), 9)}
    fixed |= dict.fromkeys(model.names[:p], 0.3) if data.draw(st.booleans()) else {}
    result = fit(NAME, rows, fixed=fixed)
    assert result.proved_global and result.estimate[name] == fixed[name]
    assert result.score == approx(np.zeros(len(result.free)), abs=1e-6)
    if result.free:
        assert result.loglik > search(result.likelihood).loglik - 1e-9


def with_a_total(noise):
    rows = np.random.default_rng(1).normal(5, 2, (30, 3))
    rows[:, 2] = rows[:, 0] + rows[:, 1] + noise * rows[:, 2]
    return rows


@pytest.mark.parametrize("noise", [1e-2, 1e-4])
@pytest.mark.parametrize("fixed", [{"sigma12": 0}, {"sigma12": 0, "sigma11": 4, "mu1": 6}])
def test_a_rounded_total_leaves_independent_columns_their_own_fits(noise, fixed):
    rows = with_a_total(noise)
    result, second = fit(NAME, rows, fixed=fixed), rows[:, 1]
    assert result.status == "interior"
    assert result.estimate["sigma22"] == approx(second.var(), rel=1e-6)
    factors = variance_factors(stats.chi2.ppf(0.95, 1), 30)
    assert result.interval("sigma22") == approx(second.var() * np.array(factors), rel=1e-5)


@pytest.mark.parametrize("noise", [0.3, 1e-2, 1e-4])
def test_a_rounded_total_leaves_the_profile_of_another_column_as_it_was(noise):
    rows = with_a_total(noise)
    result, first = fit(NAME, rows), rows[:, 0]
    means, variances = np.linspace(4, 6.5, 5)[:, None], np.geomspace(1, 12, 6)
    found = profile(result.likelihood, {"mu1": means, "sigma11": variances}, result.anchor).loglik
    alone = stats.norm.logpdf(first[:, None, None], means, np.sqrt(variances)).sum(axis=0)
    top = stats.norm.logpdf(first, first.mean(), first.std()).sum()
    assert_allclose(found - result.loglik, alone - top, atol=1e-4)


def test_columns_that_are_not_quite_collinear_always_have_a_maximum():
    rows = np.random.default_rng(2).normal(size=(100, 4))
    rows[:, 3] = rows[:, 0] + 1e-3 * rows[:, 3]
    for held in (0.3, 0.9, 3):
        result = fit(NAME, rows, fixed={"sigma11": 1, "sigma44": held})
        assert result.status in ("interior", "not_converged")


@pytest.mark.parametrize("noise", [0.3, 0.03, 1e-3])
@pytest.mark.parametrize("n", [6, 300])
def test_a_high_correlations_interval_is_symmetric_on_fishers_scale(n, noise):
    """Twice the drop in ℓ is 2n ln cosh(z − ẑ), where z is the correlation's inverse tanh."""
    rows = np.random.default_rng(n).normal(size=(n, 2)) @ [[1, 1], [0, noise]]
    ends = fit(NAME, rows).derived("sigma12 / sqrt(sigma11 * sigma22)").interval()
    centre = np.arctanh(np.corrcoef(rows.T)[0, 1])
    reach = np.arccosh(np.exp(stats.chi2.ppf(0.95, 1) / (2 * n)))
    assert np.arctanh(ends) == approx([centre - reach, centre + reach], abs=1e-5)


def test_fixed_parameters():
    independent = fit(NAME, ROWS, fixed={"sigma12": 0})
    assert independent.theta == approx((*ROWS.mean(axis=0), SIGMA[0, 0], 0, SIGMA[1, 1]))
    held = fit(NAME, ROWS, fixed={"mu1": 0})
    assert held.score == approx(np.zeros(4), abs=1e-10)
    line = np.column_stack([ROWS[:, 0], 2 * ROWS[:, 0] + 1])
    for fixed, status in [
        ({"sigma11": 1}, "no_maximum"),
        ({"sigma12": 1}, "no_maximum"),
        ({"sigma12": 0}, "interior"),
        ({"mu1": 0, "mu2": 0}, "interior"),
    ]:
        assert fit(NAME, line, fixed=fixed).status == status


def test_a_maximum_beyond_double_precision_is_not_called_missing():
    result = fit(NAME, ROWS + 1e9, fixed={"mu1": 0, "mu2": 0})
    assert (result.status, result.estimate) == ("not_converged", None)
    assert "A maximum exists" in result.reason
