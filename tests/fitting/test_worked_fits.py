"""The fits behind the worked examples, to the digits that the lessons quote."""

import math

import numpy as np
import pytest
from pytest import approx

from mle_core import Sample, fit
from mle_core.search.numerical import search_numerically

inf = math.inf
BUS = [15, 21, 14, 23, 29, 17, 15, 18]
LIFETIMES = np.array([0.3, 0.8, 1.1, 1.5, 1.9, 2.6, 3.4, 4.7, 6.2, 9.5])


def signs(m):
    return Sample.from_intervals([-inf, 0], [0, inf], weights=[m, 20 - m])


def count_only(k):
    return Sample.from_intervals([0, 3], [3, inf], weights=[k, 10 - k])


def test_bus_maximum_is_a_corner():
    result = fit("uniform", BUS)
    assert (result.status, result.theta, result.proved_global) == ("boundary", (14, 29), True)
    assert result.loglik == approx(-21.664402, abs=5e-7)
    assert result.score == approx([8 / 15, -8 / 15])
    assert list(result.eigenvalues) == [0, approx(16 / 225)]
    assert result.standard_errors is result.wald_interval("upper") is None
    assert search_numerically(result.likelihood).theta == approx((14, 29), abs=1e-7)


def test_threshold():
    result = fit("normal", signs(6), fixed={"sigma2": 1})
    assert result.free == ("mu",)
    assert (result.theta[0], result.standard_errors["mu"]) == approx(
        (0.5244005, 0.2947129), abs=5e-8
    )
    assert (result.loglik, result.hessian[0, 0]) == approx((-12.217286, -11.513348), abs=5e-7)
    assert result.interval("mu") == approx((-0.0413827, 1.1180076), abs=5e-8)
    search = search_numerically(result.likelihood)
    assert search.theta == approx(result.theta, abs=1e-7)


def test_threshold_with_sigma_free_is_a_ridge():
    result = fit("normal", signs(6))
    mu, sigma2 = result.theta
    assert (result.status, result.standard_errors) == ("not_unique", None)
    assert mu / math.sqrt(sigma2) == approx(0.5244005, abs=5e-8)
    assert result.eigenvalues[0] < 0 == result.eigenvalues[1]
    along = result.eigenvectors[:, 1]
    assert along[0] / along[1] == approx(mu / (2 * sigma2))


@pytest.mark.parametrize(("m", "bound"), [(0, (1.3311543, inf)), (20, (-inf, -1.3311543))])
def test_threshold_with_one_sign_leaves_a_bound(m, bound):
    result = fit("normal", signs(m), fixed={"sigma2": 1})
    assert (result.status, result.estimate, result.supremum) == ("no_maximum", None, 0)
    assert result.limit["mu"] == (-inf if m else inf)
    assert result.interval("mu") == approx(bound, abs=5e-8)


@pytest.mark.parametrize(
    ("sample", "mean", "loglik", "curvature", "error"),
    [
        (count_only(6), 3.2740700, -6.730117, -0.5221550, 1.3838859),
        (
            Sample(np.minimum(LIFETIMES, 3), LIFETIMES > 3),
            3.3666667,
            -13.283539,
            -0.5293599,
            1.3744359,
        ),
        (Sample(LIFETIMES), 3.2, -21.631508, -0.9765625, 1.0119289),
    ],
)
def test_three_levels_of_knowledge(sample, mean, loglik, curvature, error):
    result = fit("exponential", sample)
    found = (result.theta[0], result.eigenvalues[0], result.standard_errors["mean"])
    assert found == approx((mean, curvature, error), abs=5e-8)
    assert result.loglik == approx(loglik, abs=5e-7)
    assert result.model.closed_form(sample, {}) == result.theta
    assert search_numerically(result.likelihood).theta == approx(result.theta, rel=1e-7)


def test_count_only_lifetimes():
    assert fit("exponential", count_only(6)).interval("mean") == approx(
        (1.5571439, 8.4117496), abs=5e-8
    )
    assert fit("exponential", count_only(0)).limit == {"mean": inf}
    assert fit("exponential", count_only(10)).limit == {"mean": 0}
    ridge = fit("weibull", count_only(6))
    assert (ridge.status, ridge.eigenvalues[1]) == ("not_unique", 0)
    assert ridge.loglik == approx(-6.730117, abs=5e-7)


def test_normal_and_lognormal():
    result = fit("normal", BUS)
    assert (result.theta, result.loglik) == ((19, 22.75), approx(-23.849769, abs=5e-7))
    assert result.eigenvalues == approx([-0.3516484, -0.00772854], rel=7e-7)
    assert (result.aic, result.bic) == approx((51.699538, 47.699538 + 2 * math.log(8)))
    assert result.wald_interval("mu") == approx(
        19 + 1.959964 * math.sqrt(22.75 / 8) * np.array([-1, 1])
    )
    known_mean = fit("lognormal", np.exp([-2, -1, 0, 1, 2]), fixed={"mu": 0})
    assert (known_mean.theta[1], known_mean.hessian[0, 0]) == approx((2, -0.625))
