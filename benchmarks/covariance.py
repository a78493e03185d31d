"""The covariance objective's cost against n, after its one pass over the data."""

import timeit
from functools import partial

import numpy as np

from mle_core import Sample, minus_two_loglik


def main() -> None:
    print("minus_two_loglik on a Sample: the first call, then each later one")
    for size in (200, 10_000, 1_000_000):
        sample = Sample(np.random.default_rng(0).normal(size=(size, 2)))
        call = partial(minus_two_loglik, [[2, 1], [1, 2]], sample)
        first, later = timeit.timeit(call, number=1), min(timeit.repeat(call, number=200)) / 200
        print(f"  n = {size:>9,}  first {1e3 * first:6.1f} ms  later {1e6 * later:4.0f} µs")
