"""Time `fit` beside iminuit's migrad + hesse, and beside scipy.stats, on the smooth families.

    python -m benchmarks.fits

Each starts from the raw array. iminuit gets a hand-written NumPy cost and starts a fifth away from
the truth. scipy.stats gives an estimate only: no Hessian and no verdict.
"""

import math
import time
from collections.abc import Callable
from statistics import geometric_mean
from typing import Any, NamedTuple

import numpy as np
from iminuit import Minuit
from scipy import stats
from scipy.special import betaln, gammaln

from mle_core import fit
from mle_core.draws import Draws
from mle_core.models import FAMILIES
from mle_core.numerics.arrays import Array

SIZES = (50, 1_000, 100_000)
TARGET = 2.0


class Case(NamedTuple):
    truth: tuple[float, ...]
    log_density: Callable[..., Any]
    scipy_fit: Callable[[Array], Any] | None = None


def _normal(x: Array, mu: float, sigma2: float) -> Array:
    return -0.5 * np.log(2 * np.pi * sigma2) - (x - mu) ** 2 / (2 * sigma2)


def _lognormal(x: Array, mu: float, sigma2: float) -> Array:
    y = np.log(x)
    return _normal(y, mu, sigma2) - y


def _weibull(x: Array, shape: float, scale: float) -> Array:
    y = np.log(x / scale)
    return np.log(shape / scale) + (shape - 1) * y - np.exp(shape * y)


def _logistic(x: Array, loc: float, scale: float) -> Array:
    z = np.abs(x - loc) / scale
    return -z - 2 * np.log1p(np.exp(-z)) - np.log(scale)


def _student_t(x: Array, df: float, loc: float, scale: float) -> Array:
    constant = betaln(df / 2, 0.5) + np.log(df) / 2 + np.log(scale)
    return -constant - (df + 1) / 2 * np.log1p(((x - loc) / scale) ** 2 / df)


def _negative_binomial(x: Array, size: float, mean: float) -> Array:
    ways = gammaln(x + size) - gammaln(size) - gammaln(x + 1)
    return ways + size * np.log(size / (size + mean)) + x * np.log(mean / (size + mean))


CASES = {
    "normal": Case((1, 4), _normal, stats.norm.fit),
    "lognormal": Case((0.3, 0.5), _lognormal, lambda x: stats.lognorm.fit(x, floc=0)),
    "exponential": Case(
        (3,), lambda x, m: -np.log(m) - x / m, lambda x: stats.expon.fit(x, floc=0)
    ),
    "gamma": Case(
        (2, 1.5),
        lambda x, k, s: (k - 1) * np.log(x) - x / s - (k * np.log(s) + gammaln(k)),
        lambda x: stats.gamma.fit(x, floc=0),
    ),
    "weibull": Case((1.5, 3), _weibull, lambda x: stats.weibull_min.fit(x, floc=0)),
    "beta": Case(
        (2, 3),
        lambda x, a, b: (a - 1) * np.log(x) + (b - 1) * np.log1p(-x) - betaln(a, b),
        lambda x: stats.beta.fit(x, floc=0, fscale=1),
    ),
    "logistic": Case((1, 2), _logistic, stats.logistic.fit),
    "cauchy": Case(
        (1, 2), lambda x, m, s: -np.log(np.pi * s) - np.log1p(((x - m) / s) ** 2), stats.cauchy.fit
    ),
    "student_t": Case((3, 1, 2), _student_t, stats.t.fit),
    "bernoulli": Case((0.4,), lambda x, p: x * np.log(p) + (1 - x) * np.log1p(-p)),
    "geometric": Case((0.3,), lambda x, p: np.log(p) + (x - 1) * np.log1p(-p)),
    "poisson": Case((3,), lambda x, m: x * np.log(m) - m - gammaln(x + 1)),
    "negative_binomial": Case((2, 4), _negative_binomial),
}


def seconds(work: Callable[..., Any], *arguments: Any) -> float:
    """The least CPU time of several runs."""
    times: list[float] = []
    while sum(times) < 0.04:
        started = time.process_time()
        work(*arguments)
        times.append(time.process_time() - started)
    return min(times)


def ours(name: str, x: Array) -> float | None:
    result = fit(name, x)
    assert result.standard_errors is not None and result.eigenvalues is not None
    return result.loglik


@np.errstate(all="ignore")
def theirs(name: str, x: Array) -> float:
    case = CASES[name]
    minuit = Minuit(
        lambda *theta: -case.log_density(x, *theta).sum(), *(1.2 * t for t in case.truth)
    )
    minuit.errordef = Minuit.LIKELIHOOD
    minuit.limits = [(p.lower, p.upper) for p in FAMILIES[name].parameters]
    return -minuit.migrad().hesse().fval


def main() -> None:
    print(f"{'family':18}{'n':>8}{'fit, ms':>10}{'iminuit':>10}{'scipy':>10}{'iminuit/fit':>13}")
    everything = []
    for n in SIZES:
        ratios = []
        for name, case in CASES.items():
            x = FAMILIES[name].draw(case.truth, n, Draws(1))
            top = ours(name, x)
            assert top is not None and math.isclose(top, theirs(name, x), abs_tol=0.01), name
            own, rival = seconds(ours, name, x), seconds(theirs, name, x)
            beside = f"{1e3 * seconds(case.scipy_fit, x):.2f}" if case.scipy_fit else "-"
            ratios.append(rival / own)
            print(
                f"{name:18}{n:8}{1e3 * own:10.2f}{1e3 * rival:10.2f}{beside:>10}{ratios[-1]:13.1f}"
            )
        print(f"Geometric mean at n = {n:,}: {geometric_mean(ratios):.1f}× (target {TARGET:g}×)\n")
        everything += ratios
    print(f"Geometric mean over all sizes: {geometric_mean(everything):.1f}×")


if __name__ == "__main__":
    main()
