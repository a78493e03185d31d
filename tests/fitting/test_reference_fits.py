"""Fits that other tools get wrong, and classic data sets with known answers."""

import json
from pathlib import Path

import pytest
from pytest import approx

from mle_core import DataError, fit
from mle_core.datasets import load
from tests.support.references import close_to

HARD = json.loads((Path(__file__).parents[1] / "data" / "hard_fits.json").read_text("utf-8"))


@pytest.mark.parametrize("case", HARD, ids=lambda case: case["id"])
@pytest.mark.parametrize("repeats", [1, 3])
def test_hard_fit(case, repeats):
    expect, weights = case["expect"], [repeats] * len(case["values"])
    if "raises" in expect:
        with pytest.raises(DataError, match="include 0"):
            fit(case["model"], case["values"], weights=weights)
        return
    result = fit(case["model"], case["values"], censored=case.get("censored"), weights=weights)
    assert result.status == expect["status"]
    assert result.estimate == close_to(expect.get("estimate"), rel=1e-9)
    for height in ("loglik", "supremum"):
        if height in expect:
            assert getattr(result, height) == approx(repeats * expect[height], rel=1e-10)
    if "limit" in expect:
        assert result.limit == approx({k: float(v) for k, v in expect["limit"].items()}, rel=1e-9)
    if "standard_errors" in expect:
        errors = {k: v / repeats**0.5 for k, v in expect["standard_errors"].items()}
        assert result.standard_errors == approx(errors, rel=1e-8)
    elif result.status != "local_only":
        assert result.standard_errors is None
    if "every_loc_in" in expect:
        assert "from {} to {}".format(*expect["every_loc_in"]) in result.reason


@pytest.mark.parametrize(
    ("data", "model", "theta", "loglik"),
    [
        ("horse_kicks", "poisson", (0.61,), -206.106721),
        ("alpha_counts", "poisson", (3.871549,), -5352.105019),
        ("remission", "exponential", (39.888889,), -42.174880),
        ("remission", "weibull", (1.353735, 33.765151), -41.658678),
        ("air_conditioning", "exponential", (108.083333,), -68.194830),
        ("air_conditioning", "gamma", (0.706493, 152.985672), -67.645425),
        ("speed_of_light", "normal", (852.4, 6180.24), -578.349473),
    ],
)
def test_classic_data(data, model, theta, loglik):
    result = fit(model, load(data).sample)
    assert result.status == "interior" and result.proved_global
    assert (*result.theta, result.loglik) == approx((*theta, loglik), abs=6e-7)


def test_old_faithful():
    durations, waits = load("old_faithful").columns.values()
    mixture = fit("normal_mixture", waits)
    assert mixture.status == "local_only" and not mixture.proved_global
    expected = (0.360886, 54.614856, 80.091069, 34.471217, 34.430307, -1034.001750)
    assert (*mixture.theta, mixture.loglik) == approx(expected, abs=6e-7)
    both = fit("multivariate_normal", list(zip(durations, waits, strict=True)))
    assert both.loglik == approx(-1289.796745, abs=6e-7)
