"""Checks on a Hessian."""

import numpy as np
import pytest

from mle_core.numerics.matrices import all_finite


@pytest.mark.parametrize("size", [1, 2, 3, 9, 40])
@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf])
def test_one_entry_that_is_not_finite_is_found_anywhere(size, bad):
    for place in range(size * size):
        matrix = np.ones((size, size))
        matrix.flat[place] = bad
        assert not all_finite(matrix)


@pytest.mark.parametrize("size", [0, 3])
def test_entries_whose_sum_overflows_are_still_finite(size):
    assert all_finite(np.full((size, size), 1e308))
