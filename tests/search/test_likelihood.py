"""Every tool works on a likelihood that has no model, no sample and no independent rows."""

from dataclasses import FrozenInstanceError

import numpy as np
import pytest
from pytest import approx
from scipy import optimize, stats

from mle_core import DataError, fit, likelihood_ratio_test
from mle_core.draws import Draws
from mle_core.figures.explore import Explorer
from mle_core.figures.live import evaluate
from mle_core.figures.packing import pack
from mle_core.inference.hypotheses import null_tests
from mle_core.inference.surfaces import section
from mle_core.numerics.arrays import stack
from mle_core.search.endings import Ending
from mle_core.search.likelihood import Likelihood
from mle_core.search.numerical import search_numerically
from mle_core.search.optimisers import Optimiser, follow
from mle_core.search.parameter import Parameter
from mle_core.search.theory import Theory
from mle_core.search.verdict import Proof, ProofKind


class Autoregression(Likelihood):
    """Each value is normal about phi times the one before, given the first."""

    parameters = (Parameter("phi", "φ", r"\phi"), Parameter("sigma2", "σ²", r"\sigma^2", 0))

    def __init__(self, series):
        self.series, self.size = series, len(series) - 1

    def _squares(self, phi):
        """The sum of squared errors, and its first two derivatives."""
        x, y = self.series[:-1], self.series[1:]
        return y @ y - 2 * phi * (x @ y) + phi**2 * (x @ x), 2 * (phi * (x @ x) - x @ y), 2 * x @ x

    @np.errstate(all="ignore")
    def loglik(self, theta):
        phi, v = theta
        value = -self.size / 2 * np.log(2 * np.pi * v) - self._squares(phi)[0] / (2 * v)
        return np.where(value > -np.inf, value, -np.inf)

    def derivatives(self, theta):
        (s, first, second), v, n = self._squares(theta[0]), theta[1], self.size
        mixed = first / (2 * v**2)
        score = stack([-first / (2 * v), (s / v - n) / (2 * v)])
        hessian = stack([-second / (2 * v), mixed, mixed, (n / 2 - s / v) / v**2])
        return self.loglik(theta), score, hessian.reshape(*score.shape, 2)

    def starts(self):
        return [(0.0, 1.0)]


SERIES = np.array([0.0])
for shock in stats.norm.ppf(Draws(3).uniform(30)):
    SERIES = np.append(SERIES, 0.6 * SERIES[-1] + 2 * shock)
BEFORE, AFTER, N = SERIES[:-1], SERIES[1:], 30
(PHI,), (RESIDUAL,) = np.linalg.lstsq(BEFORE[:, None], AFTER)[:2]
VARIANCE, CUT = RESIDUAL / N, stats.chi2.ppf(0.95, 1)


def by_scipy(phi, variance):
    return stats.norm.logpdf(AFTER, phi * BEFORE, np.sqrt(variance)).sum()


@pytest.fixture(scope="module")
def result():
    return fit(Autoregression(SERIES))


def test_the_search_finds_least_squares(result):
    assert (result.status, result.proved_global) == ("interior", False)
    assert result.estimate == approx({"phi": PHI, "sigma2": VARIANCE})
    assert result.loglik == approx(by_scipy(PHI, VARIANCE))
    errors = {"phi": np.sqrt(VARIANCE / (BEFORE @ BEFORE)), "sigma2": VARIANCE * np.sqrt(2 / N)}
    assert result.standard_errors == approx(errors)
    assert search_numerically(result.likelihood).theta == approx(result.theta)
    assert follow(result.likelihood, Optimiser.BFGS, [0, 1]).ending == Ending.HIGHEST


def test_a_parameter_can_be_held():
    held = fit(Autoregression(SERIES), fixed={"phi": 0})
    assert held.estimate == approx({"phi": 0, "sigma2": np.mean(AFTER**2)})
    with pytest.raises(DataError, match="its own data"):
        fit(Autoregression(SERIES), SERIES)


def test_profile_intervals_and_tests(result):
    reach = np.sqrt(RESIDUAL * np.expm1(CUT / N) / (BEFORE @ BEFORE))
    assert result.interval("phi") == approx((PHI - reach, PHI + reach))
    ends = [
        optimize.brentq(lambda v: 2 * (result.loglik - by_scipy(PHI, v)) - CUT, VARIANCE, far)
        for far in (0.1, 100)
    ]
    assert result.interval("sigma2") == approx(ends)
    ratio = null_tests(result, "phi", 0).likelihood_ratio
    assert ratio == approx([N * np.log(AFTER @ AFTER / RESIDUAL)])


def test_a_surface_and_a_profile_curve(result):
    explorer = Explorer(result)
    assert pack(explorer.scene())
    assert evaluate(explorer.picture.loglik, {"phi": 0.3, "sigma2": 5}) == approx(by_scipy(0.3, 5))
    best = np.mean((AFTER - 0.3 * BEFORE) ** 2)
    assert section(result, ["phi"], "profile").on_grid(np.array([0.3])) == approx(
        by_scipy(0.3, best)
    )


def test_a_series_with_no_noise_has_no_maximum():
    found = fit(Autoregression(np.zeros(6)), fixed={"phi": 0.5})
    assert (found.status, found.supremum, found.limit["sigma2"]) == ("no_maximum", np.inf, 0)


def test_a_proof_counts_by_its_kind_whatever_it_says():
    class LeastSquares(Theory):
        def global_argument(self, data, fixed):
            return Proof(ProofKind.ONE_PEAK, "Il n'y a qu'un sommet.")

    class Proved(Autoregression):
        theory = LeastSquares()

    found = fit(Proved(SERIES))
    assert (found.proved_global, found.reason) == (True, "Il n'y a qu'un sommet.")


def test_a_result_cannot_be_changed(result):
    with pytest.raises(FrozenInstanceError):
        result.loglik = 0
    for array in (result.score, result.hessian, result.covariance, result.eigenvalues):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0
    result.estimate["phi"] = result.fixed["phi"] = 9
    assert (result.estimate["phi"], result.fixed) == (approx(PHI), {})


def test_a_function_and_a_test_need_only_the_likelihood(result):
    error = np.sqrt(VARIANCE / (BEFORE @ BEFORE))
    assert result.derived("1/(1 - phi)").standard_error == approx(error / (1 - PHI) ** 2)
    test = likelihood_ratio_test(fit(result.likelihood, fixed={"phi": 0}), result)
    assert test.statistic == approx(N * np.log(AFTER @ AFTER / RESIDUAL))
    with pytest.raises(DataError, match="not nested"):
        likelihood_ratio_test(fit(Autoregression(SERIES[1:]), fixed={"phi": 0}), result)
    with pytest.raises(DataError, match="none can be simulated"):
        result.bootstrap()
