"""Profile log-likelihoods and the intervals that they give."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose
from pytest import approx
from scipy import stats
from scipy.optimize import minimize

from mle_core import DataError, Sample, fit
from mle_core.models import FAMILIES
from mle_core.search import intervals
from mle_core.search.maximise import maximise
from mle_core.search.profile import profile
from tests.support.references import simulated, top

DROP = stats.chi2.ppf(0.95, 1) / 2
BUS = np.array([15, 21, 14, 23, 29, 17, 15, 18])


@pytest.mark.parametrize("name", FAMILIES)
@pytest.mark.parametrize("level", [0.5, 0.95])
def test_a_refit_at_each_end_has_fallen_to_the_cut_off(name, level):
    x = simulated(name, 61, seed=8)
    result = fit(name, x)
    for parameter in result.model.parameters:
        low, high = result.profile_interval(parameter.name, level)
        assert low <= result.estimate[parameter.name] <= high
        for end in {low, high} - {
            result.estimate[parameter.name],
            parameter.lower,
            parameter.upper,
        }:
            drop = result.loglik - top(fit(name, x, fixed={parameter.name: end}))
            assert drop == approx(stats.chi2.ppf(level, 1) / 2, abs=1e-7)


def test_intervals_with_formulas():
    reach = math.sqrt(22.75 * math.expm1(2 * DROP / 8))
    assert fit("normal", BUS).interval("mu") == approx((19 - reach, 19 + reach), rel=1e-10)
    assert fit("uniform", BUS).profile_interval("upper") == (
        29,
        approx(14 + 15 * math.exp(DROP / 8)),
    )
    assert fit("bernoulli", [0] * 9).interval("p") == (0, approx(-math.expm1(-DROP / 9)))
    assert fit("poisson", [0] * 9).interval("mean") == (0, approx(DROP / 9))
    unfinished = fit("exponential", [100, 250], censored=[1, 1])
    assert unfinished.interval("mean") == (approx(350 / DROP), math.inf)


def test_an_interval_spans_every_peak_above_the_cut_off():
    x, grid = np.array([-8, -7.5, 0, 6, 12]), np.linspace(-20, 20, 40001)
    heights = stats.cauchy.logpdf(x, grid[:, None]).sum(axis=1)
    inside = grid[heights > heights.max() - DROP]
    assert fit("cauchy", x, fixed={"scale": 1}).interval("loc") == approx(inside[[0, -1]], abs=1e-3)


def test_a_limit_model_leaves_a_one_sided_bound():
    x = [3, 4, 5, 4, 3, 6, 4, 5, 2, 4]
    low, high = fit("negative_binomial", x).interval("size")
    assert high == math.inf
    at_low = stats.nbinom.logpmf(x, low, low / (low + 4)).sum()
    assert stats.poisson.logpmf(x, 4).sum() - at_low == approx(DROP)


def test_overflow_far_out_is_not_taken_for_the_end_of_an_interval():
    inf = math.inf
    checks = Sample.from_intervals([-inf, -inf, 1.5, 2.3], [4.1, 1.5, inf, inf], [1, 1, 3, 1])
    result = fit("weibull", checks)
    # As the shape shrinks, ℓ tends to that of a coin with 2 heads in 6, which is above the cut-off.
    assert 2 * math.log(1 / 3) + 4 * math.log(2 / 3) > result.loglik - DROP
    assert result.interval("shape")[0] == 0
    early = fit("lognormal", Sample.from_intervals([-inf, -inf], [2.4, 1.3]))
    assert early.interval("mu")[0] == -inf


def test_interval_refusals():
    with pytest.raises(DataError, match="without bound"):
        fit("normal", [2, 2]).interval("mu")
    with pytest.raises(DataError, match="'sigma2'"):
        fit("normal", BUS, fixed={"sigma2": 1}).interval("sigma2")
    with pytest.raises(DataError, match="95"):
        fit("normal", BUS).interval("mu", 95)


def test_the_normal_means_profile_and_its_variances():
    result, mu = fit("normal", BUS), np.linspace(-50, 90, 15)
    found = profile(result.likelihood, {"mu": mu})
    variance = 22.75 + (mu - 19) ** 2
    assert_allclose(found.theta[1], variance)
    assert_allclose(found.loglik, -4 * (np.log(2 * np.pi * variance) + 1))


@pytest.mark.parametrize("name", [n for n, m in FAMILIES.items() if 1 < len(m.parameters) < 5])
def test_a_profile_grid_equals_refits(name):
    x = simulated(name, 41, seed=9)
    result = fit(name, x)
    names = result.free[1:]
    axes = [np.linspace(*result.interval(key, 0.999), 3) for key in names]
    held = dict(zip(names, np.meshgrid(*axes), strict=True))
    found = profile(result.likelihood, held, anchor=result.anchor)
    for place in np.ndindex(found.loglik.shape):
        refit = fit(name, x, fixed={key: grid[place] for key, grid in held.items()})
        assert found.loglik[place] == approx(top(refit), abs=1e-6)


def test_a_covariance_profile_reaches_the_whole_cone():
    rows = np.column_stack([simulated("normal", 30, 1), simulated("normal", 30, 2)])
    result = fit("multivariate_normal", rows)
    s11, s12 = np.array([[-1], [0.5], [9]]), np.array([-12, 0, 7])
    found = profile(result.likelihood, {"sigma11": s11, "sigma12": s12}, anchor=result.theta)
    assert (found.loglik[0] == -np.inf).all()
    # The second column's variance is its regression's share plus the residuals' mean square.
    first, second = (rows - rows.mean(axis=0)).T
    residuals = second - (s12 / s11)[1:, :, None] * first
    assert_allclose(found.theta[4][1:], s12**2 / s11[1:] + (residuals**2).mean(axis=-1), rtol=1e-7)


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize("offset", [0, 1e6])
def test_a_censored_uniform_with_one_end_held(side, offset):
    held, free = ("lower", "upper")[::side]

    def best(*rows):
        lower, upper = np.sort(side * (offset + np.array(rows))).T
        result = fit("uniform", Sample.from_intervals(lower, upper), fixed={held: side * offset})
        return result.status, side * result.estimate[free] - offset, result.covariance is None

    # ℓ = ln(min(θ, far) − 4) − 3 ln θ, which with no far end peaks at θ = 6.
    assert best((1, 1), (2, 2), (4, math.inf)) == ("interior", approx(6, rel=1e-14), False)
    assert best((1, 1), (2, 2), (4, 5)) == ("interior", 5, True)
    assert best((1, 1), (7, 7), (4, math.inf)) == ("boundary", 7, True)


def test_an_interval_that_ends_at_a_cliff_ends_exactly_there():
    result = fit("uniform", [1.4, 2, 7.1, 5, 6], censored=[0, 0, 0, 1, 1])
    assert result.estimate["upper"] > result.interval("upper")[0] == 7.1


def test_a_uniform_can_close_in_on_the_point_that_two_bins_share():
    result = fit("uniform", Sample.from_intervals([4, 5], [5, 6], [3, 5]))
    assert result.interval("lower")[1] == approx(5, rel=1e-14)
    assert result.interval("upper")[0] == approx(5, rel=1e-14)


def test_a_costly_profile_is_searched_only_a_few_times_an_end(monkeypatch):
    x = stats.t.rvs(3, 3, 1, size=60, random_state=1)
    x = x[(x >= 1) & (x <= 6)]
    result, searches = fit("student_t", x, truncated=(1, 6)), []
    assert result.status == "boundary"
    monkeypatch.setattr(intervals, "maximise", lambda held: searches.append(held) or maximise(held))
    ends = result.interval("loc")
    assert len(searches) <= 8

    def cost(point, loc):
        shape = stats.t(point[0], loc, point[1])
        return len(x) * np.log(shape.cdf(6) - shape.cdf(1)) - shape.logpdf(x).sum()

    for end in ends:
        best = minimize(cost, [1.5, 0.6], (end,), bounds=[(1, 50), (0.1, 5)], tol=1e-12)
        assert 2 * (result.loglik + best.fun) == approx(stats.chi2.ppf(0.95, 1), abs=1e-6)


def test_a_profile_that_floats_cannot_follow_gets_no_false_end():
    """As its shape falls to 0 this Weibull tends to a Pareto, and its scale underflows."""
    x = np.array([0.6, 0.7, 0.9, 1.1, 1.4, 1.8, 2.3, 4.4])
    result = fit("weibull", x, truncated=(0.5, math.inf))
    pareto = stats.pareto.logpdf(x, 1 / np.log(x / 0.5).mean(), scale=0.5).sum()
    assert 0 < result.loglik - pareto < 1.9
    assert result.interval("shape")[0] == 0
