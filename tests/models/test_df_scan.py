"""The scan over a t's degrees of freedom gives the verdict that the full search gives."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from mle_core import fit
from mle_core.models.families.heavy_tailed import StudentT


def samples():
    rng = np.random.default_rng(0)
    for number in range(120):
        x = rng.standard_t(rng.choice([0.7, 2, 4, 30]), rng.choice([4, 8, 20, 50, 400]))
        if number % 3 == 0:  # a tight cluster can make a second peak at a low df
            x[: len(x) // 3] = x[: len(x) // 3] / 100 + 3
        yield x, rng.integers(1, 9, len(x)) if number % 5 == 0 else None


def test_the_scan_changes_no_result(monkeypatch):
    quick = [fit("student_t", x, weights=weights) for x, weights in samples()]
    scanned = [each for each in quick if each.likelihood.settled()]
    assert len(scanned) > 50
    assert {each.status for each in scanned} == {"interior", "boundary", "no_maximum"}
    ends = [each.interval("df") for each in scanned[:4]]
    monkeypatch.setattr(StudentT, "settle", lambda *_: None)
    for result in scanned:
        searched = fit(result.likelihood)
        assert (result.status, result.reason) == (searched.status, searched.reason)
        assert (result.theta or result.limit) == approx(searched.theta or searched.limit, rel=1e-6)
    for result, interval in zip(scanned, ends, strict=False):
        assert fit(result.likelihood).interval("df") == approx(interval, rel=1e-6)


@pytest.mark.parametrize("size", [600, 3000])
def test_a_second_cluster_is_best_taken_for_a_tail(size):
    """A wide t over both clusters is a peak too, and a far lower one."""
    x = np.random.default_rng(0).standard_t(2, size)
    x[: size // 3] += 20
    result, cauchy = fit("student_t", x), stats.cauchy.fit(x)
    assert result.status == "boundary"
    assert result.theta == approx([1, *cauchy], rel=1e-3)
