"""Derivatives from a condensed sample must be those of the whole sample."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from mle_core import Sample
from mle_core.draws import Draws
from mle_core.models import FAMILIES
from mle_core.models.condensing import condensed
from tests.support.references import SCIPY

ROWS = 12_000


def test_condensing_keeps_three_moments_on_each_side():
    limits, weights = Draws(1).uniform(2, ROWS)
    below = np.arange(ROWS) % 2 == 0
    sample = Sample.from_intervals(
        np.where(below, -np.inf, limits), np.where(below, limits, np.inf), weights
    )
    left, right, _ = condensed(sample).censored_groups
    for x, w, side in ((left.upper, left.weights, below), (right.lower, right.weights, ~below)):
        assert len(x) < ROWS / 4
        assert_allclose(w @ np.vander(x, 4), weights[side] @ np.vander(limits[side], 4), 1e-12)


@pytest.mark.parametrize(
    ("name", "theta"),
    [("gamma", (2.0, 1.5)), ("student_t", (3.0, 0.0, 1e-3))],
    ids=["wide", "narrower than a run"],
)
def test_height_and_slope_in_the_scale_are_scipys(name, theta):
    limits = 2 * Draws(2).uniform(ROWS) - (name == "student_t")
    frozen, sample = SCIPY[name](*theta), Sample(limits, censored=np.ones(ROWS))
    height, score, _ = FAMILIES[name].derivatives(theta, sample)
    assert height == pytest.approx(frozen.logsf(limits).sum(), rel=1e-11)
    hazards = frozen.pdf(limits) / frozen.sf(limits)
    assert score[-1] == pytest.approx(limits @ hazards / theta[-1], rel=1e-9)
