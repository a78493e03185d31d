"""Batched Weibull fits against a loop over SciPy, and their memory as n grows."""

import time
import tracemalloc

import numpy as np
from scipy import stats
from threadpoolctl import threadpool_limits

from mle_core.inference.experiment import Experiment
from mle_core.inference.simulation import simulate
from mle_core.models import FAMILIES

COUNT, SIZE, SEED, TARGET = 10_000, 30, 1, 100
WEIBULL = Experiment(FAMILIES["weibull"], (1.5, 2.0))


def compare_speed() -> None:
    simulate(WEIBULL, SIZE, 1, SEED)  # derives the model's code, once a process
    start = time.process_time()
    ours = simulate(WEIBULL, SIZE, COUNT, SEED).fits.theta
    batched = time.process_time() - start

    rows = np.concatenate([*WEIBULL.samples(SIZE, COUNT, SEED)])
    start = time.process_time()
    theirs = np.array([stats.weibull_min.fit(row, floc=0)[::2] for row in rows])
    looped = time.process_time() - start

    print(f"{COUNT:,} Weibull fits at n = {SIZE}, in CPU seconds")
    print(f"  simulate (draws and standard errors included)  {batched:8.3f}")
    print(f"  scipy.stats.weibull_min.fit(floc=0) in a loop  {looped:8.3f}")
    print(f"  {looped / batched:.0f}× faster (target {TARGET}×)")
    print(f"  largest relative difference in an estimate: {np.abs(theirs / ours - 1).max():.1e}")


def show_memory() -> None:
    print(f"Peak memory of {COUNT:,} fits")
    for size in (30, 300, 3000):
        tracemalloc.start()
        simulate(WEIBULL, size, COUNT, SEED)
        print(f"  n = {size:>5,}  {tracemalloc.get_traced_memory()[1] / 1e6:5.1f} MB")
        tracemalloc.stop()


def main() -> None:
    with threadpool_limits(1):
        compare_speed()
        show_memory()


if __name__ == "__main__":
    main()
