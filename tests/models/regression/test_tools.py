"""Tests, functions of the coefficients, the bootstrap and the optimisers, on regressions."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from mle_core import DataError, fit, likelihood_ratio_test
from mle_core.datasets import load
from mle_core.draws import Draws
from mle_core.search.numerical import search_numerically
from mle_core.search.profile import profile
from tests.support.regressions import MODELS, simulated

FLIGHTS, ARMS, BEETLES = (load(name).table for name in ("challenger", "remission_arms", "beetles"))


def challenger(**more):
    return fit("bernoulli", FLIGHTS["damaged"], **{"covariates": FLIGHTS[["temperature"]], **more})


@pytest.mark.parametrize(
    "null", [{"covariates": None}, {"covariates": {}}, {"fixed": {"temperature": 0}}]
)
def test_dropping_a_column_is_holding_its_coefficient_at_zero(null):
    test = likelihood_ratio_test(challenger(**null), challenger())
    assert (test.statistic, test.df, test.p_value) == pytest.approx(
        (7.951960, 1, 0.004804), abs=1e-6
    )


def test_a_special_case_of_the_family_is_nested_too():
    def arms(family, **more):
        return fit(family, ARMS["weeks"], censored=ARMS["censored"], **more)

    test = likelihood_ratio_test(arms("exponential"), arms("weibull", covariates=ARMS[["arm"]]))
    assert test.null == {"arm[drug]": 0, "shape": 1}
    assert test.statistic == pytest.approx(16.485215 + 2 * (108.524049537 - 106.579491582))


def test_one_chance_is_nested_in_a_dose_response():
    counts = {"data": BEETLES["killed"], "trials": BEETLES["exposed"]}
    larger = fit("binomial", **counts, covariates=BEETLES[["log_dose"]])
    # The fall in deviance that Dobson's book prints: 284.20 to 11.23.
    assert likelihood_ratio_test(fit("binomial", **counts), larger).statistic == pytest.approx(
        272.97, abs=0.01
    )


@pytest.mark.parametrize(
    "other",
    [
        {"link": "probit", "fixed": {"temperature": 0}},
        {"covariates": {"temperature": FLIGHTS["temperature"] ** 2}, "fixed": {"intercept": 0}},
    ],
)
def test_another_link_or_another_column_is_not_nested(other):
    with pytest.raises(DataError, match="not nested"):
        likelihood_ratio_test(challenger(**other), challenger())


def test_the_dose_that_kills_half():
    dose = BEETLES[["log_dose"]]
    result = fit("binomial", BEETLES["killed"], trials=BEETLES["exposed"], covariates=dose)
    half = result.derived("-intercept / log_dose")
    assert (half.estimate, half.standard_error) == pytest.approx((1.771721, 0.003858), abs=1e-6)
    for end in half.interval():
        through = fit(
            "binomial",
            BEETLES["killed"],
            trials=BEETLES["exposed"],
            covariates=dose - end,
            fixed={"intercept": 0},
        )
        assert 2 * (result.loglik - through.loglik) == pytest.approx(3.841459, abs=1e-3)


@pytest.mark.parametrize(("family", "link", "other"), MODELS)
def test_simulated_responses_follow_the_model(family, link, other):
    y, arguments, _ = simulated(family, link, other, seed=1, rows=300)
    result = fit(family, y, weights=np.arange(300) % 3 * 20, **arguments)
    again = fit(result.likelihood.simulator().draw(result.theta, Draws(3)))
    miss = np.subtract(again.theta, result.theta)
    assert again.likelihood.size == 6000
    assert 0.2 < miss @ np.linalg.solve(again.covariance, miss) < 25  # χ² on 5 or 6


def test_the_bootstrap_of_a_line_has_the_known_spread():
    cars = load("stopping").table
    result = fit("normal", cars["distance"], covariates=cars[["speed"]])
    errors = result.bootstrap(count=500, seed=0).standard_errors
    assert errors["speed"] == pytest.approx(0.407118, rel=0.1)


def test_a_profile_over_a_grid_and_scipys_search_find_the_same_heights():
    result, slopes = challenger(), np.linspace(-0.9, 0.2, 7)
    each = [challenger(fixed={"temperature": slope}).loglik for slope in slopes]
    assert_allclose(profile(result.likelihood, {"temperature": slopes}, result.theta).loglik, each)
    assert_allclose(search_numerically(result.likelihood).theta, result.theta, rtol=1e-5)
