"""Seeded random numbers that are the same under every NumPy release."""

import numpy as np
from numpy.typing import NDArray


class Draws:
    """A stream of uniforms on (0, 1); samplers turn them into data by an inverse CDF.

    NumPy promises PCG64's raw bits for a seed, but not the output of `Generator`'s methods.
    """

    def __init__(self, seed: int) -> None:
        self._bits = np.random.PCG64(seed)

    def uniform(self, *shape: int) -> NDArray[np.float64]:
        raw = np.asarray(self._bits.random_raw(shape), dtype=np.uint64)
        return ((raw >> np.uint64(12)) + 0.5) * 2.0**-52
