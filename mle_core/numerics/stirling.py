"""Pieces of log-likelihoods that cancel badly when their terms are huge."""

import math
from typing import Any

import numpy as np
from scipy import special

from mle_core.numerics.arrays import Array, Numbers

SERIES_FROM = 100  # the asymptotic series for ln Γ and ψ are exact to rounding from here on


def log_shortfall(value: Numbers, reference: Numbers) -> Array:
    """r − 1 − ln r for r = value / reference."""
    return log1p_shortfall((value - reference) / reference, value / reference)


def log1p_shortfall(u: Numbers, ratio: Numbers) -> Array:
    """u − ln(1 + u). Takes `ratio`, which is 1 + u, too, for its digits."""
    series = u * u * (1 / 2 - u * (1 / 3 - u * (1 / 4 - u * (1 / 5 - u / 6))))
    direct = u - np.where(u > -0.5, np.log1p(u), np.log(ratio))
    return np.where(np.abs(u) < 1e-3, series, direct)


def stirling_gap(k: Numbers) -> Array:
    """k ln k − k − ln Γ(k)."""
    u = 1 / k
    series = np.log(k / (2 * math.pi)) / 2 - u / 12 + u**3 / 360 - u**5 / 1260
    return np.where(k < SERIES_FROM, k * np.log(k) - k - special.gammaln(k), series)


def stirling_slopes(k: Numbers) -> tuple[Array, Array]:
    """ln k − ψ(k), which is `stirling_gap`'s derivative, and k ψ′(k) − 1."""
    if isinstance(k, float):
        return _direct_slopes(k) if k < SERIES_FROM else _series_slopes(k)
    slope, excess = np.where(k < SERIES_FROM, _direct_slopes(k), _series_slopes(k))
    return slope, excess


def _direct_slopes(k: Any) -> tuple[Array, Array]:
    k = abs(k)  # a search may try one far below zero, where SciPy's ζ all but hangs
    return np.log(k) - special.psi(k), k * special.zeta(2, k) - 1


def _series_slopes(k: Any) -> tuple[Array, Array]:
    u = 1 / k
    return u / 2 + u**2 / 12 - u**4 / 120 + u**6 / 252, u / 2 + u**2 / 6 - u**4 / 30 + u**6 / 42


def log_beta_kernel(a: Numbers, b: Numbers, z: Numbers, rest: Numbers) -> Array:
    """a ln z + b ln(1 − z) − ln B(a, b). Takes `rest`, which is 1 − z, too, for its digits."""
    lean, total = z * b - rest * a, a + b
    misfit = a * log1p_shortfall(lean / a, z * total / a)
    misfit = misfit + b * log1p_shortfall(-lean / b, rest * total / b)
    return stirling_gap(a) + stirling_gap(b) - stirling_gap(total) - misfit
