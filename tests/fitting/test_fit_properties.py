"""What must hold of `fit` for every family, on seeded random data."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats
from scipy.optimize import minimize

from mle_core import Sample, fit
from mle_core.models import FAMILIES
from mle_core.search.newton import ascend
from mle_core.search.numerical import rough_start, search_numerically
from tests.support.references import TRUTH, close_to, scipy_log_density, simulated, top

every_family = pytest.mark.parametrize("name", FAMILIES)
seeds = given(seed=st.integers(0, 10**6))
few = settings(max_examples=4)

SCIPY_FITS = {
    "normal": (stats.norm, {}),
    "lognormal": (stats.lognorm, {"floc": 0}),
    "exponential": (stats.expon, {"floc": 0}),
    "gamma": (stats.gamma, {"floc": 0}),
    "weibull": (stats.weibull_min, {"floc": 0}),
    "beta": (stats.beta, {"floc": 0, "fscale": 1}),
    "uniform": (stats.uniform, {}),
    "pareto": (stats.pareto, {"floc": 0}),
    "logistic": (stats.logistic, {}),
    "laplace": (stats.laplace, {}),
    "cauchy": (stats.cauchy, {}),
    "student_t": (stats.t, {}),
}
SCALED = [name for name in [*SCIPY_FITS, "normal_mixture"] if name != "beta"]
SHIFTED = ["normal", "uniform", "logistic", "laplace", "cauchy", "student_t", "normal_mixture"]


def partly_censored(name, x):
    """Some rows right-, left- and interval-censored at fixed quantiles of the truth."""
    a, b = (
        (0, 1)
        if name == "bernoulli"
        else FAMILIES[name].quantile(np.array([0.3, 0.7]), TRUTH[name])
    )
    hidden = np.arange(len(x)) % 2 == 0
    cells = np.searchsorted([a, b], x)
    ends = np.array([-np.inf, a, b, np.inf])
    return Sample.from_intervals(
        np.where(hidden, ends[cells], x), np.where(hidden, ends[cells + 1], x)
    )


@pytest.mark.parametrize("name", SCIPY_FITS)
@few
@seeds
def test_never_below_scipys_own_fit(name, seed):
    x = simulated(name, 5 + seed % 40, seed)
    family, held = SCIPY_FITS[name]
    theirs = family.fit(x, **held)
    if name == "student_t" and not 1 <= theirs[0] < 1e6:  # outside our space, or SciPy's rounding
        theirs = family.fit(x, fdf=5)
    assert top(fit(name, x)) >= family.logpdf(x, *theirs).sum() - 1e-9


@every_family
@pytest.mark.parametrize("censor", [False, True])
def test_no_search_from_the_truth_gets_higher_with_any_parameter_fixed(name, censor):
    model, x = FAMILIES[name], simulated(name, 30, seed=7)
    sample = partly_censored(name, x) if censor else Sample(x)
    truth = dict(zip(model.names, TRUTH[name], strict=True))
    for fixed in [{}, *({key: value} for key, value in truth.items() if len(truth) > 1)]:
        result = fit(model, sample, fixed=fixed)
        rival = minimize(
            lambda theta, fixed=fixed: (
                -max(model.loglik(model.with_fixed(theta, fixed), sample), -1e9)
            ),
            TRUTH[name],
            method="Nelder-Mead",
        )
        assert top(result) >= -rival.fun - 1e-8, fixed
        if result.theta and not censor:
            assert result.loglik == pytest.approx(scipy_log_density(name, x, result.theta).sum())
        if result.standard_errors:
            assert result.score @ result.covariance @ result.score < 1e-15


@pytest.mark.parametrize("name", SCALED)
@few
@seeds
def test_units_change_no_verdict(name, seed):
    x = simulated(name, 2 + seed % 25, seed)
    for flags in (None, np.arange(len(x)) % 4 == 3):
        base = fit(name, x, censored=flags)
        for unit in (1e-9, 1e9):
            result = fit(name, x * unit, censored=flags)
            assert result.status == base.status
            assert top(result) + base.sample.exact_size * np.log(unit) == pytest.approx(
                top(base), abs=1e-7
            )
            assert (result.standard_errors is None) == (base.standard_errors is None)
            assert result.standard_errors is None or (result.eigenvalues < 0).all()


@pytest.mark.parametrize("name", SHIFTED)
@few
@seeds
def test_a_shift_changes_no_verdict(name, seed):
    x = np.round(simulated(name, 2 + seed % 25, seed) * 1024) / 1024  # exact after the shift too
    for flags in (None, np.arange(len(x)) % 4 == 3):
        base, result = fit(name, x, censored=flags), fit(name, x + 1e9, censored=flags)
        assert result.status == base.status
        assert top(result) == pytest.approx(top(base), abs=1e-5)
        assert result.standard_errors == close_to(base.standard_errors, rel=1e-3)


@every_family
@few
@seeds
def test_frequencies_equal_repeated_rows(name, seed):
    x = simulated(name, 14, seed)
    counts, flags = (np.arange(14) + seed) % 4, (np.arange(14) % 5 == 0) & (name != "bernoulli")
    for cut in (flags & False, flags):
        weighted = fit(name, x, weights=counts, censored=cut)
        repeated = fit(name, x.repeat(counts), censored=cut.repeat(counts))
        assert weighted.status == repeated.status
        assert weighted.estimate == close_to(repeated.estimate, rel=1e-6)
        assert weighted.standard_errors == close_to(repeated.standard_errors, rel=1e-6)
        assert weighted.bic == pytest.approx(repeated.bic)


@pytest.mark.parametrize("name", ["weibull", "logistic", "student_t", "negative_binomial"])
@pytest.mark.parametrize("frequency", [1e-3, 1e12])
def test_scaling_every_frequency_moves_no_estimate(name, frequency):
    x = simulated(name, 200, seed=4)
    result = fit(name, x, weights=np.full(200, frequency))
    assert result.status == "interior"
    assert result.estimate == pytest.approx(fit(name, x).estimate, rel=1e-8)


@pytest.mark.parametrize("name", [name for name in FAMILIES if name != "normal_mixture"])
@few
@seeds
def test_scipys_search_agrees(name, seed):
    x = simulated(name, 201, seed)
    result = fit(name, x)
    search = search_numerically(result.likelihood)
    assert search.converged and search.theta != pytest.approx(rough_start(result.likelihood))
    assert_allclose(search.theta, result.theta, rtol=1e-5, atol=1e-6)


@pytest.mark.parametrize("name", ["weibull", "gamma", "beta", "logistic", "cauchy"])
def test_a_batch_of_samples_climbs_to_each_ones_own_fit(name):
    rows = simulated(name, (40, 15), seed=5)
    model, starts = FAMILIES[name], np.tile(np.float64(TRUTH[name]), (40, 1))
    ends = ascend(
        lambda theta, i: model.row_derivatives(theta.T, rows[i]),
        starts,
        model.parameters,
        [0, 1],
        200,
    )
    assert ends.converged.all()
    assert_allclose(ends.theta, [fit(name, row).theta for row in rows], rtol=1e-7)


@settings(max_examples=20)
@given(st.lists(st.integers(-400, 400), min_size=2, max_size=9), st.sampled_from([1, 4]))
def test_a_fixed_scale_gets_the_highest_of_many_peaks(tenths, df):
    x, grid = np.array(tenths) / 10, np.linspace(-41, 41, 4001)
    fixed = {"scale": 0.5} if df == 1 else {"scale": 0.5, "df": df}
    result = fit("cauchy" if df == 1 else "student_t", x, fixed=fixed)
    assert result.proved_global
    assert result.loglik >= stats.t.logpdf(x, df, grid[:, None], 0.5).sum(axis=1).max() - 1e-9


@pytest.mark.parametrize("name", ["weibull", "cauchy", "normal_mixture"])
def test_a_large_sample_is_fitted_in_full(name):
    x = np.tile(simulated(name, 500, seed=6), 80)
    assert fit(name, x).estimate == pytest.approx(fit(name, x[:500]).estimate, rel=1e-7)
