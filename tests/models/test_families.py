"""Every family's functions against scipy.stats and mpmath."""

import pickle

import mpmath as mp
import numpy as np
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

from mle_core import Sample, fit
from mle_core.models import FAMILIES
from tests.support.references import (
    MP_CDF,
    SCIPY,
    TRUTH,
    mp_derivatives,
    scipy_log_density,
    simulated,
)

every_family = pytest.mark.parametrize("name", FAMILIES)
LEVELS = np.array([1e-6, 0.013, 0.27, 0.52, 0.81, 0.9993])


@every_family
@settings(max_examples=5)
@given(stretch=st.floats(0.4, 2.4))
def test_distribution_agrees_with_scipy(name, stretch):
    model, theta = FAMILIES[name], [t * stretch for t in TRUTH[name]]
    frozen = SCIPY[name](*theta)
    x = frozen.ppf(LEVELS)
    assert_allclose(model.quantile(LEVELS, theta), x, rtol=1e-8)
    x = np.append(x, [-1.0, 2.5])
    assert_allclose(model.log_density(x, theta), scipy_log_density(name, x, theta), rtol=1e-10)
    assert_allclose(np.exp(model.log_cdf(x, theta)), frozen.cdf(x), rtol=1e-8)
    assert_allclose(np.exp(model.log_survival(x, theta)), frozen.sf(x), rtol=1e-8)


@every_family
def test_the_formula_shown_is_what_is_computed(name):
    model, x = FAMILIES[name], simulated(name, 3, seed=1)
    names = dict(zip(model.names, TRUTH[name], strict=True))
    symbols = model.expression.free_symbols
    shown = [model.expression.subs({s: names.get(s.name, v) for s in symbols}) for v in x]
    assert_allclose(np.array(shown, dtype=float), model.log_density(x, TRUTH[name]), rtol=1e-12)
    assert not any(hasattr(part, "_imp_") for part in model.expression.atoms(sp.Function))
    assert "operatorname" not in model.latex


@pytest.mark.parametrize("name", [name for name, each in FAMILIES.items() if each.spelling])
def test_the_script_spelling_is_what_is_computed(name):
    model, x = FAMILIES[name], simulated(name, 3, seed=1)
    scope = {"np": np, "stats": stats, "x": x, **dict(zip(model.names, TRUTH[name], strict=True))}
    spelled = eval(model.spelling.log_density[0], scope)
    assert_allclose(spelled, model.log_density(x, TRUTH[name]), rtol=1e-10)
    spelled = eval(model.spelling.log_survival[0], scope)
    assert_allclose(spelled, model.log_survival(x, TRUTH[name]), rtol=1e-10)


@every_family
@settings(max_examples=2)
@given(seed=st.integers(0, 10**6))
def test_derivatives_agree_with_mpmath_under_every_kind_of_censoring(name, seed):
    model, cdf = FAMILIES[name], MP_CDF[name]
    x = float(simulated(name, 1, seed)[0])
    a, b = (0, 1) if name == "bernoulli" else model.quantile(np.array([0.35, 0.9]), TRUTH[name])
    sample = Sample.from_intervals([x, -np.inf, a, a], [x, b, np.inf, b], weights=[2, 1, 3, 1.5])

    def loglik(*theta):
        h = mp.mpf(1 if model.discrete else 1e-25)
        density = (cdf(mp.mpf(x), *theta) - cdf(x - h, *theta)) / h
        low, high = cdf(mp.mpf(a), *theta), cdf(mp.mpf(b), *theta)
        return 2 * mp.log(density) + mp.log(high) + 3 * mp.log(1 - low) + 1.5 * mp.log(high - low)

    found = model.derivatives(TRUTH[name], sample)
    for ours, exact in zip(found, mp_derivatives(loglik, TRUTH[name]), strict=True):
        assert_allclose(ours, exact, rtol=1e-8, atol=1e-9)
    assert model.loglik(TRUTH[name], sample) == pytest.approx(found[0], rel=1e-13)


@pytest.mark.parametrize(
    ("name", "theta", "x"),
    [
        ("normal", (0, 1), 45),
        ("gamma", (2.5, 1), 900),
        ("gamma", (500, 1), 20),
        ("beta", (900, 30), 0.3),
        ("poisson", (3,), 250),
        ("student_t", (1000, 0, 1), -70),
        ("cauchy", (0, 1), 1e20),
        ("weibull", (40, 1), 1e-3),
    ],
)
def test_tails_keep_their_digits_where_the_probability_underflows(name, theta, x):
    model = FAMILIES[name]
    with mp.workdps(600):
        below = MP_CDF[name](mp.mpf(x), *map(mp.mpf, theta))
        expected = float(mp.log(min(below, 1 - below)))
    assert min(model.log_cdf(x, theta), model.log_survival(x, theta)) == pytest.approx(
        expected, rel=1e-11
    )


@every_family
def test_a_grid_equals_its_points_and_is_never_nan(name):
    model, x = FAMILIES[name], simulated(name, 70, seed=2)
    sample = Sample(x - (np.arange(70) < 3) * model.discrete, censored=np.arange(70) < 3)
    first = np.array([-np.inf, -1, 0, 1e-300, TRUTH[name][0], 1, 1e300, np.inf, np.nan])
    theta = [first[:, None], *(t * np.linspace(-1, 2, 100) for t in TRUTH[name][1:])]
    grid = model.loglik(theta, sample)
    assert (grid < np.inf).all() and (grid[-1] == -np.inf).all()
    point = [np.broadcast_to(t, grid.shape)[4, -1] for t in theta]
    assert grid[4, -1] == pytest.approx(model.loglik(point, sample), rel=1e-12)


@pytest.mark.parametrize("name", [name for name in FAMILIES if name not in ("uniform", "pareto")])
def test_information_is_the_variance_of_the_score(name):
    model, theta = FAMILIES[name], np.array(TRUTH[name], dtype=float)
    if model.discrete:
        x = np.arange(model.support(theta)[0], min(model.support(theta)[1], 200) + 1)
        chances = np.exp(scipy_log_density(name, x, theta))
    else:
        edges = np.unique([SCIPY[name](*theta).ppf(stats.logistic.cdf(np.arange(-25, 25.1, 0.25)))])
        nodes, shares = np.polynomial.legendre.leggauss(40)
        x = (edges[:-1, None] + np.diff(edges)[:, None] * (nodes + 1) / 2).ravel()
        chances = np.outer(np.diff(edges), shares / 2).ravel() * np.exp(
            scipy_log_density(name, x, theta)
        )
    moves = 1e-7 * np.eye(len(theta))
    scores = (
        np.array(
            [
                scipy_log_density(name, x, theta + h) - scipy_log_density(name, x, theta - h)
                for h in moves
            ]
        )
        / 2e-7
    )
    assert_allclose(model.information(theta), (scores * chances) @ scores.T, rtol=1e-5, atol=1e-7)


def test_information_on_a_grid_with_extreme_entries():
    p, mean = np.array([0.3, 1e-9]), np.array([4, 1e4])
    assert_allclose(FAMILIES["geometric"].information([p])[:, 0, 0], 1 / (p * p * (1 - p)))
    found = FAMILIES["negative_binomial"].information([0.5, mean])[:, 1, 1]
    assert_allclose(found, 1 / (mean + mean**2 / 0.5), rtol=1e-3)
    assert FAMILIES["uniform"].information((0, 1)) is None


@every_family
def test_results_cross_to_another_process(name):
    result = fit(name, simulated(name, 30, seed=3))
    copy = pickle.loads(pickle.dumps(result))
    assert copy.model is result.model
    assert (copy.status, copy.estimate) == (result.status, result.estimate)
    assert copy.interval(copy.free[-1]) == result.interval(result.free[-1])
