"""The expected information at extreme parameters, against the score's variance in mpmath."""

import mpmath as mp
import numpy as np
import pytest
from numpy.testing import assert_allclose

from mle_core.models import FAMILIES


def assert_close(found, expected, tolerance=1e-8):
    """Each entry is judged against the two diagonal entries that set its size."""
    sizes = np.sqrt(np.diagonal(expected))
    assert_allclose(found / np.outer(sizes, sizes), expected / np.outer(sizes, sizes), 0, tolerance)


@pytest.mark.parametrize(
    ("size", "mean"),
    [(2, 1e-9), (1e-6, 1e-9), (1e4, 1e-9), (1e9, 3), (1e5, 100), (1e-3, 0.01), (0.5, 20), (2, 4)],
)
def test_negative_binomial(size, mean):
    with mp.workdps(60):
        r, m = mp.mpf(size), mp.mpf(mean)
        chance, harmonic, total = (r / (r + m)) ** r, 0, 0
        for x in range(2000):
            total += chance * (harmonic + mp.log(r / (r + m)) + (m - x) / (r + m)) ** 2
            chance *= (r + x) / (x + 1) * m / (r + m)
            harmonic += 1 / (r + x)
    expected = np.diag([float(total), 1 / (mean + mean**2 / size)])
    assert_close(FAMILIES["negative_binomial"].information((size, mean)), expected)


@pytest.mark.parametrize("size", [0.7, 3])
def test_a_negative_binomial_with_a_huge_mean_is_a_gamma(size):
    found = FAMILIES["negative_binomial"].information((size, 1e15))[0, 0]
    assert found == pytest.approx(float(mp.psi(1, size)) - 1 / size, rel=1e-7)


@pytest.mark.parametrize("df", [1, 99, 101, 1e4, 1e9])
def test_student_t(df):
    with mp.workdps(60):
        v = mp.mpf(df)
        own = (mp.psi(1, v / 2) - mp.psi(1, (v + 1) / 2)) / 4 - (v + 5) / (
            2 * v * (v + 1) * (v + 3)
        )
    shared = -2e3 / (df + 1) / (df + 3)
    expected = [
        [own, 0, shared],
        [0, 1e6 * (df + 1) / (df + 3), 0],
        [shared, 0, 2e6 * df / (df + 3)],
    ]
    assert_close(FAMILIES["student_t"].information((df, 1e12, 1e-3)), np.array(expected, float))


LOG_NORMALISERS = {
    "gamma": lambda k, s: mp.loggamma(k) + k * mp.log(s),
    "beta": lambda a, b: mp.loggamma(a) + mp.loggamma(b) - mp.loggamma(a + b),
}


@pytest.mark.parametrize("name", LOG_NORMALISERS)
@pytest.mark.parametrize("theta", [(1e-4, 1e-3), (1e9, 1e-2), (1e-2, 1e9), (1e12, 1e12)])
def test_gamma_and_beta(name, theta):
    with mp.workdps(60):
        orders = [[(2, 0), (1, 1)], [(1, 1), (0, 2)]]
        expected = [[mp.diff(LOG_NORMALISERS[name], theta, n) for n in row] for row in orders]
    expected = np.array(expected, dtype=float)
    if name == "gamma":
        expected[1, 1] += 2 * theta[0] / theta[1] ** 2  # from x / scale
    assert_close(FAMILIES[name].information(theta), expected)


@pytest.mark.parametrize(
    ("name", "usual", "extreme", "stretch"),
    [
        ("normal", (0, 1), (1e15, 1e-6), (1e3, 1e6)),
        ("lognormal", (0, 1), (800, 1e6), (1e-3, 1e-6)),
        ("logistic", (0, 1), (1e15, 1e-3), (1e3, 1e3)),
        ("cauchy", (0, 1), (1e15, 1e-3), (1e3, 1e3)),
        ("weibull", (1, 1), (1e-3, 1), (1e3, 1e-3)),
        ("weibull", (1, 1), (1e14, 5), (1e-14, 2e13)),
        ("normal_mixture", (0.3, 0, 2, 1, 2), (0.3, 1e15, 1e15 + 2, 1, 2), np.ones(5)),
    ],
)
def test_a_change_of_units_only_rescales_the_information(name, usual, extreme, stretch):
    model = FAMILIES[name]
    assert_close(model.information(extreme), model.information(usual) * np.outer(stretch, stretch))


@pytest.mark.parametrize("theta", [(0.5, 0, 1, 1, 1e-8), (0.5, 0, 1e-5, 1, 1), (1e-6, 0, 3, 1, 1)])
def test_a_mixture_with_a_needle_a_twin_or_a_trace(theta):
    w, a, b, u, v = theta

    def squared_score_in_weight(x):
        first, second = mp.npdf(x, a, mp.sqrt(u)), mp.npdf(x, b, mp.sqrt(v))
        return (first - second) ** 2 / (w * first + (1 - mp.mpf(w)) * second)

    edges = sorted({m + z * s**0.5 for m, s in ((a, u), (b, v)) for z in range(-12, 13, 2)})
    expected = float(mp.quad(squared_score_in_weight, edges))
    assert FAMILIES["normal_mixture"].information(theta)[0, 0] == pytest.approx(expected, 1e-6, 0)
