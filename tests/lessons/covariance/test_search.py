"""From any valid start the search arrives at the sample covariance."""

import numpy as np
import pytest
from pytest import approx

from mle_core.lessons.covariance.cloud import Cloud
from mle_core.lessons.covariance.search_scene import View, probe_start
from tests.support.lessons import open_lesson, words

HEIGHTS_AND_WEIGHTS = [[170, 65], [182, 80], [165, 58], [175, 72], [160, 55]]
AGES_AND_INCOMES = [[25, 31000], [34, 52000], [45, 61000], [52, 88000], [61, 72000], [29, 40000]]


def assert_arrives(rows, start, log_cholesky):
    cloud = Cloud(np.array(rows, dtype=float))
    trail = cloud.search(start, log_cholesky)
    expected = np.cov(np.transpose(rows), bias=True)
    units = np.sqrt(np.outer(expected.diagonal(), expected.diagonal()))[np.triu_indices(2)]
    assert trail.end / units == approx(expected[np.triu_indices(2)] / units, abs=1e-4)
    assert cloud.reached_by(trail)
    assert log_cholesky or (trail.accepted[:, [0, 2]] > 0).all()


@pytest.mark.parametrize("log_cholesky", [False, True])
@pytest.mark.parametrize("rows", [HEIGHTS_AND_WEIGHTS, AGES_AND_INCOMES])
def test_everyday_data_from_the_pages_own_starts(rows, log_cholesky):
    at_probe = probe_start(Cloud(np.array(rows, dtype=float)), View((0, 1, 2)))
    for start in (1, 0, 1), (2, 1, 2), (6, 0, 23), at_probe:
        assert_arrives(rows, start, log_cholesky)


@pytest.mark.parametrize("seed", range(60))
def test_any_units_and_any_start(seed):
    draws = np.random.default_rng(seed)

    def correlation():
        return draws.choice([-1, 1]) * (1 - 10 ** draws.uniform(-5, 0))

    rho, rows = correlation(), draws.normal(size=(draws.integers(4, 40), 2))
    rows[:, 1] = rho * rows[:, 0] + np.sqrt(1 - rho**2) * rows[:, 1]
    rows = (rows + 10 * draws.normal(size=2)) * 10 ** draws.uniform(-6, 9, 2)
    first, second = 10 ** (draws.choice([1, 6, 40]) * draws.uniform(-1, 1, 2))
    assert_arrives(rows, (first**2, correlation() * first * second, second**2), seed % 3 == 0)


def test_one_search_serves_the_text_and_every_slice(monkeypatch):
    starts, search = [], Cloud.search
    monkeypatch.setattr(Cloud, "search", lambda *given: starts.append(given[1]) or search(*given))
    view = open_lesson("covariance", {"start": "1.25, 0.5, 3"})
    assert "BFGS" in words(view)
    view.set("view", "11-22")
    assert len(starts) == 1
