"""The numbers that the four worked examples show beyond their fits."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import optimize, stats

from mle_core import DataError
from mle_core.lessons.bus import arrivals as bus
from mle_core.lessons.censored import inspection
from mle_core.lessons.covariance import cloud as covariance
from mle_core.lessons.covariance import cone
from mle_core.lessons.covariance.cloud import Cloud
from mle_core.lessons.threshold import signs as threshold

ARRIVALS = bus.Arrivals.read(bus.EXAMPLE)
SIGNS = threshold.Signs(6, 20)
LIFETIMES = inspection.Inspection.read(inspection.EXAMPLE, 3.0)
CLOUD = Cloud(covariance.EXAMPLE.values)
SIGMA_HAT = [2.003456658, 1.088759395, 1.914241406]


def test_bus_answers_in_minutes_and_on_the_clock():
    assert ARRIVALS.result.theta == (14, 29)
    assert [ARRIVALS.clock(at) for at in (14, 29, ARRIVALS.mean)] == [
        "5:14 PM",
        "5:29 PM",
        "5:21:30 PM",
    ]
    assert (ARRIVALS.mean, ARRIVALS.variance) == (21.5, 18.75)
    assert ARRIVALS.standard_deviation == approx(4.330127, abs=5e-7)


def test_bus_window_is_short_by_the_stated_factor():
    times = np.random.default_rng(0).random((200_000, 9))
    first, last = times[:, :8].min(axis=1), times[:, :8].max(axis=1)
    assert ARRIVALS.expected_share == approx(np.mean(last - first), abs=2e-3)
    assert ARRIVALS.chance_outside == approx(
        np.mean((times[:, 8] < first) | (times[:, 8] > last)), abs=4e-3
    )


def test_signs_give_one_height_in_both_parameters():
    assert [SIGNS.in_mu.loglik, SIGNS.in_theta.loglik] == approx([-12.217286] * 2, abs=5e-7)
    assert SIGNS.in_theta.hessian[0, 0] == approx(-20 / (0.3 * 0.7))
    assert SIGNS.interval == approx((-0.0413827, 1.1180076), abs=5e-8)
    assert threshold.Signs(0, 20).interval == approx((1.3311543, np.inf), abs=5e-8)


def test_ridge_is_flat_along_the_ratio():
    values, vectors = SIGNS.ridge.eigen()
    assert values == approx([-11.513348 * (1 + 0.5244005**2), 0], abs=1e-5)
    assert vectors[0, 1] / vectors[1, 1] == approx(0.5244005)
    assert SIGNS.ridge.loglik(3 * 0.5244005, 3.0) == approx(-12.217286, abs=5e-7)


def test_what_signs_cost():
    assert threshold.information_kept(0.0) == approx(2 / np.pi)
    assert threshold.information_kept(0.5244005) == approx(11.513348 / 20)
    assert threshold.chance_of_no_negatives(2.0, 20) == approx(0.631, abs=5e-4)
    ends = stats.binom.pmf([0, 20], 20, stats.norm.cdf(-1)).sum()
    assert threshold.chance_of_no_mle(1.0, 20) == approx(ends)


@pytest.mark.parametrize(
    ("level", "expected"),
    [
        ("count", (3.2740700, -6.730117, -0.5221550, 1.3838859)),
        ("up to M", (3.3666667, -13.283539, -0.5293599, 1.3744359)),
        ("every time", (3.2, -21.631508, -0.9765625, 1.0119289)),
    ],
)
def test_three_levels_of_knowledge(level, expected):
    result = LIFETIMES.fits[level]
    found = (*result.theta, result.loglik, result.hessian[0, 0], result.standard_errors["mean"])
    assert found == approx(expected, abs=5e-7)


def test_best_time_to_inspect():
    best = optimize.minimize_scalar(lambda u: -(u**2) / (np.exp(u) - 1), bounds=(0.1, 5))
    assert [best.x, 1.5936] == approx([inspection.BEST_RATIO] * 2, abs=5e-5)
    assert inspection.count_efficiency(inspection.BEST_RATIO) == approx(0.6476, abs=5e-5)
    assert inspection.censored_efficiency(2.0) == approx(stats.expon.cdf(2))


def test_censoring_slips_and_ridge():
    assert (LIFETIMES.mean_if_all_failed, LIFETIMES.mean_if_dropped) == approx((2.02, 8.2 / 6))
    shapes = np.array([0.5, 1, 3])
    assert stats.weibull_min.cdf(3, shapes, scale=LIFETIMES.ridge_scales(shapes)) == approx(0.6)


def test_a_unit_lost_before_the_inspection_is_named():
    with pytest.raises(DataError, match=r"2\+"):
        inspection.Inspection.read("1 2+ 5", 3.0)
    assert inspection.Inspection.read("1 3 3+ 5+", 3.0).count == 2


def test_covariance_numbers():
    assert CLOUD.scatter == approx(SIGMA_HAT, abs=5e-10)
    assert CLOUD.objective(CLOUD.scatter) == approx(1330.040313, abs=5e-7)
    assert CLOUD.objective((1, 0, 1)) == approx(1518.690439, abs=5e-7)
    assert CLOUD.excess_at_identity == approx(188.650126, abs=5e-7)
    assert CLOUD.result.eigenvalues == approx([-200.394888, -37.782253, -14.199206], abs=5e-7)
    assert list(CLOUD.result.standard_errors.values()) == approx(
        [0.200346, 0.158438, 0.191424], abs=5e-7
    )
    assert CLOUD.ellipse_eigenvalues == approx([0.869176, 3.048522], abs=5e-7)


def test_covariance_slips():
    assert CLOUD.unchecked_at_minus_identity == approx(-48.39, abs=5e-3)
    assert CLOUD.rescaled(1e-4)[1] == approx(-6038.231984, abs=5e-7)
    assert abs(CLOUD.variance_by_squaring_first(1e9) - SIGMA_HAT[0]) > 1
    inverse, distance = covariance.quadratic_form(*covariance.ONE_ROW)
    assert inverse.ravel() == approx([0.6840044, -0.3118968, -0.3118968, 0.6879357], abs=1e-7)
    assert distance == approx(0.2828305, abs=1e-7)


@pytest.mark.parametrize("log_cholesky", [False, True])
@pytest.mark.parametrize("units", covariance.UNITS)
@pytest.mark.parametrize("start", [(1, 0, 1), (2, 1, 2), (6, 0, 23)])
def test_every_start_reaches_the_estimate_in_any_units(start, units, log_cholesky):
    factor, shift = covariance.UNITS[units]
    cloud = Cloud(covariance.EXAMPLE.values * factor + shift)
    trail = cloud.search(start, log_cholesky)
    assert trail.end / factor**2 == approx(SIGMA_HAT, rel=1e-5)
    assert cloud.reached_by(trail)


@given(st.floats(-5, 5), st.floats(-5, 5), st.floats(-0.99, 0.99), st.booleans())
def test_any_start_in_the_cone_arrives(first, second, correlation, log_cholesky):
    start = np.exp(first), correlation * np.exp((first + second) / 2), np.exp(second)
    assert CLOUD.search(start, log_cholesky).end == approx(SIGMA_HAT, rel=1e-5)


def test_points_marked_outside_are_outside():
    outside = CLOUD.search((6, 0, 23), log_cholesky=False).outside
    assert len(outside) > 0
    assert all(np.linalg.eigvalsh(covariance.matrix(point))[0] <= 0 for point in outside)
    assert CLOUD.search((-1, 0, 3), log_cholesky=False) is None


def test_log_cholesky_hessian_matches_differences():
    section = CLOUD.section((0, 1, 2), log_cholesky=True)
    factor = np.linalg.cholesky(covariance.matrix(SIGMA_HAT))
    assert section.centre == approx([np.log(factor[0, 0]), factor[1, 0], np.log(factor[1, 1])])
    assert cone.from_log_cholesky(*section.centre) == approx(SIGMA_HAT)
    step = 1e-4 * np.array([1.0, -2.0, 0.5])
    bend = sum(section.loglik(*(section.centre + way * step)) - section.top for way in (-1, 1))
    assert bend == approx(step @ section.hessian @ step, rel=1e-5)
