"""Each family as scipy.stats, mpmath and theory know it, written independently of mle_core."""

import mpmath as mp
import numpy as np
import pytest
from scipy import stats

from mle_core.draws import Draws
from mle_core.models import FAMILIES

TRUTH = {
    "normal": (1, 4),
    "lognormal": (0.3, 0.5),
    "exponential": (3,),
    "gamma": (2, 1.5),
    "weibull": (1.5, 3),
    "beta": (2, 3),
    "uniform": (1, 6),
    "pareto": (2, 1.5),
    "bernoulli": (0.4,),
    "geometric": (0.3,),
    "poisson": (3,),
    "negative_binomial": (2, 4),
    "logistic": (1, 2),
    "laplace": (1, 2),
    "cauchy": (1, 2),
    "student_t": (3, 1, 2),
    "normal_mixture": (0.4, 0, 6, 1, 2),
}


class Mixture:
    def __init__(self, weight, mu1, mu2, v1, v2):
        parts = [stats.Normal(mu=mu1, sigma=v1**0.5), stats.Normal(mu=mu2, sigma=v2**0.5)]
        whole = stats.Mixture(parts, weights=[weight, 1 - weight])
        self.logpdf, self.cdf, self.sf, self.ppf = whole.logpdf, whole.cdf, whole.ccdf, whole.icdf


SCIPY = {
    "normal": lambda m, v: stats.norm(m, v**0.5),
    "lognormal": lambda m, v: stats.lognorm(v**0.5, scale=np.exp(m)),
    "exponential": lambda m: stats.expon(scale=m),
    "gamma": lambda k, s: stats.gamma(k, scale=s),
    "weibull": lambda k, s: stats.weibull_min(k, scale=s),
    "beta": stats.beta,
    "uniform": lambda a, b: stats.uniform(a, b - a),
    "pareto": lambda a, m: stats.pareto(a, scale=m),
    "bernoulli": stats.bernoulli,
    "geometric": stats.geom,
    "poisson": stats.poisson,
    "negative_binomial": lambda r, m: stats.nbinom(r, r / (r + m)),
    "logistic": stats.logistic,
    "laplace": stats.laplace,
    "cauchy": stats.cauchy,
    "student_t": stats.t,
    "normal_mixture": Mixture,
}


def _t_cdf(x, df, m, s):
    tail = mp.betainc(df / 2, 0.5, 0, df / (df + ((x - m) / s) ** 2), regularized=True) / 2
    return tail if x < m else 1 - tail


MP_CDF = {
    "normal": lambda x, m, v: mp.ncdf(x, m, mp.sqrt(v)),
    "lognormal": lambda x, m, v: mp.ncdf(mp.log(x), m, mp.sqrt(v)),
    "exponential": lambda x, m: 1 - mp.exp(-x / m),
    "gamma": lambda x, k, s: mp.gammainc(k, 0, x / s, regularized=True),
    "weibull": lambda x, k, s: 1 - mp.exp(-((x / s) ** k)),
    "beta": lambda x, a, b: mp.betainc(a, b, 0, x, regularized=True),
    "uniform": lambda x, a, b: (x - a) / (b - a),
    "pareto": lambda x, a, m: 1 - (m / x) ** a,
    "bernoulli": lambda x, p: 0 if x < 0 else 1 - p if x < 1 else 1,
    "geometric": lambda x, p: 1 - (1 - p) ** x,
    "poisson": lambda x, m: mp.fsum(mp.exp(-m) * m**k / mp.factorial(k) for k in range(int(x) + 1)),
    "negative_binomial": lambda x, r, m: mp.fsum(
        mp.binomial(k + r - 1, k) * r**r * m**k / (r + m) ** (r + k) for k in range(int(x) + 1)
    ),
    "logistic": lambda x, m, s: 1 / (1 + mp.exp((m - x) / s)),
    "laplace": lambda x, m, s: mp.exp((x - m) / s) / 2 if x < m else 1 - mp.exp((m - x) / s) / 2,
    "cauchy": lambda x, m, s: 0.5 + mp.atan((x - m) / s) / mp.pi,
    "student_t": _t_cdf,
    "normal_mixture": lambda x, w, a, b, u, v: (
        w * mp.ncdf(x, a, mp.sqrt(u)) + (1 - w) * mp.ncdf(x, b, mp.sqrt(v))
    ),
}

FLEXIBLE = [
    "normal",
    "lognormal",
    "gamma",
    "weibull",
    "beta",
    "logistic",
    "laplace",
    "cauchy",
    "student_t",
]
#: The verdict when every observation is this value, and on two values that differ.
ONE_VALUE = {
    **dict.fromkeys([*FLEXIBLE, "uniform", "pareto", "normal_mixture"], (0.3, "no_maximum")),
    "exponential": (0.3, "interior"),
    "bernoulli": (1, "boundary"),
    "geometric": (3, "interior"),
    "poisson": (3, "interior"),
    "negative_binomial": (3, "no_maximum"),
}
TWO_VALUES = {
    **dict.fromkeys(
        ["normal", "lognormal", "exponential", "gamma", "weibull", "beta", "logistic"], "interior"
    ),
    **dict.fromkeys(["geometric", "poisson", "negative_binomial", "bernoulli"], "interior"),
    **dict.fromkeys(["uniform", "pareto"], "boundary"),
    **dict.fromkeys(["laplace", "cauchy"], "not_unique"),
    **dict.fromkeys(["student_t", "normal_mixture"], "no_maximum"),
}


def scipy_log_density(name, x, theta):
    frozen = SCIPY[name](*theta)
    return frozen.logpmf(x) if FAMILIES[name].discrete else frozen.logpdf(x)


def simulated(name, n, seed):
    return FAMILIES[name].draw(TRUTH[name], n, Draws(seed))


def close_to(expected, rel):
    """`pytest.approx`, or None where None is expected."""
    return None if expected is None else pytest.approx(expected, rel=rel)


def top(result):
    """ℓ at the maximum, or its supremum."""
    return result.supremum if result.loglik is None else result.loglik


def mp_derivatives(function, theta):
    """A function's value, gradient and Hessian by differences at 80 digits."""
    with mp.workdps(80):
        h, point = mp.mpf(10) ** -15, np.array([mp.mpf(t) for t in theta])
        moves = np.eye(len(theta), dtype=int) * h

        def slope(at, move):
            return (function(*(at + move)) - function(*(at - move))) / (2 * h)

        score = [slope(point, a) for a in moves]
        hessian = [
            [(slope(point + b, a) - slope(point - b, a)) / (2 * h) for a in moves] for b in moves
        ]
        return float(function(*point)), np.array(score, dtype=float), np.array(hessian, dtype=float)
