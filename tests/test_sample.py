"""What a Sample accepts, and how it refuses the rest."""

import math
import pickle

import numpy as np
import pytest

from mle_core import DataError, Sample

inf = math.inf


def test_rows_are_sorted_into_exact_and_censored():
    sample = Sample([6, 7, 10, 12], censored=[False, False, True, True], weights=[2, 0, 3, 0])
    assert (sample.values.tolist(), sample.weights.tolist(), sample.size) == ([6], [2], 5)
    assert (sample.lower.tolist(), sample.upper.tolist()) == ([10], [inf])
    binned = Sample.from_intervals([-inf, 1, 1, 4], [0, 2, 2, 4])
    left, right, between = binned.censored_groups
    assert (binned.values.tolist(), left.upper.tolist(), right.lower.size) == ([4], [0], 0)
    assert between.weights.tolist() == [2]


def test_a_sample_keeps_its_own_copy():
    values = np.array([1.0, 2.0])
    sample = Sample(values)
    values[0] = 99
    assert sample.extremes == (1, 2)


def test_thinning_keeps_the_size_the_range_and_the_shape():
    rough = Sample(np.arange(10_000.0) ** 2).thinned(100)
    assert (len(rough.values), rough.extremes) == (100, (0, 9999**2))
    assert rough.size == pytest.approx(10_000)
    assert np.average(rough.values, weights=rough.weights) == pytest.approx(1e8 / 3, rel=1e-3)


@pytest.mark.parametrize(
    ("make", "named"),
    [
        (lambda: Sample([]), "at least one"),
        (lambda: Sample([1, math.nan]), "row 2 is nan"),
        (lambda: Sample([[1, 2], [3, inf]]), "row 2 is inf"),
        (lambda: Sample([1, "two"]), "two"),
        (lambda: Sample([[1, 2], [3]]), "equal length"),
        (lambda: Sample([1, 2], censored=[0, 2]), "flag in row 2 is 2"),
        (lambda: Sample([1, 2], censored=[0]), "2 rows"),
        (lambda: Sample([[1, 2]], censored=[1]), "cannot be censored"),
        (lambda: Sample([1, 2], weights=[1, -1]), "frequency in row 2 is -1"),
        (lambda: Sample([1, 2], weights=[0, 0]), "zero"),
        (lambda: Sample.from_intervals([3], [2]), "below its lower end"),
        (lambda: Sample.from_intervals([inf], [inf]), "lower end in row 1"),
    ],
)
def test_refusals_name_the_cause(make, named):
    with pytest.raises(DataError, match=named):
        make()


@pytest.mark.parametrize("copied", [lambda sample: sample, lambda s: pickle.loads(pickle.dumps(s))])
def test_a_column_can_stand_beside_the_rows(copied):
    lower, upper = [9, -inf, 2, 5, 1], [9, 4, 2, inf, 1]
    sample = copied(Sample.from_intervals(lower, upper, weights=[1, 2, 0, 3, 4]))
    ages = np.array([10, 20, 30, 40, 50])
    assert (sample.rows.lower.tolist(), sample.rows.upper.tolist()) == (lower, upper)
    assert (sample.values.tolist(), ages[sample.exact].tolist()) == ([9, 1], [10, 50])
    assert (sample.upper.tolist(), ages[sample.censored].tolist()) == ([4, inf], [20, 40])
