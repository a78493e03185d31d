"""Each kind's answer from what it drew alone, by numerical search wherever there is a peak.

Nothing here comes from mle_core. None stands for no MLE.
"""

import itertools
import math
from math import exp, log

import numpy as np
from scipy import integrate, optimize, special, stats


def peak(loglik, low, high):
    """Where `loglik` is highest, or None if it is no lower at an end of the range."""
    found = optimize.minimize_scalar(
        lambda at: -loglik(at), bounds=(low, high), options={"xatol": 1e-11}
    )
    return found.x if -found.fun > max(loglik(low), loglik(high)) + 1e-12 else None


def slope(f, at):
    step = 1e-5 * at
    return (f(at + step) - f(at - step)) / (2 * step)


def curvature(f, at):
    step = 1e-3 * at
    return (f(at + step) - 2 * f(at) + f(at - step)) / step**2


def normal(x, mu, variance):
    return sum(-log(2 * math.pi * variance) / 2 - (each - mu) ** 2 / (2 * variance) for each in x)


def lognormal(x, mu, variance):
    return normal(map(log, x), mu, variance) - sum(map(log, x))


def exponential(x, mean):
    return sum(-log(mean) - each / mean for each in x)


def line_variance(x, y):
    misses = y - np.polyval(np.polyfit(x, y, 1), x)
    return peak(lambda variance: stats.norm.logpdf(misses, 0, variance**0.5).sum(), 0.01, 100)


def logistic_slope(size, low, high):
    first, second = (
        peak(lambda odds, k=k: k * odds - size * np.logaddexp(0, odds), -15, 15)
        for k in (low, high)
    )
    return None if second is None else second - first


def coin_ratio(heads, tosses):
    def chance(p):
        return p**heads * (1 - p) ** (tosses - heads)

    return chance(peak(lambda p: log(chance(p)), 0.01, 0.99)) / chance(0.5)


def best_mean(x):
    return peak(lambda mu: normal(x, mu, 1), -50, 50)


def in_variance(x):
    mu = best_mean(x)
    return lambda variance: normal(x, mu, variance)


def uniform_deviation(hour, minutes):
    holding = itertools.product(range(min(minutes) + 1), range(max(minutes), 40))
    a, b = max(holding, key=lambda window: (window[1] - window[0]) ** -len(minutes))
    return math.sqrt(integrate.quad(lambda t: (t - (a + b) / 2) ** 2 / (b - a), a, b)[0])


def uniform_width(hour, minutes):
    return peak(lambda width: -len(minutes) * log(width), np.ptp(minutes) + 1e-9, 60)


def signs(n, m):
    return peak(lambda mu: m * special.log_ndtr(-mu) + (n - m) * special.log_ndtr(mu), -6, 6)


def count(n, k, hours):
    return peak(lambda mean: k * log(-math.expm1(-hours / mean)) - (n - k) * hours / mean, 0.3, 1e3)


def times_known(times, working, hours):
    return peak(lambda mean: exponential(times, mean) - working * hours / mean, 0.1, 1e3)


def zero_mean_variance(x):
    return peak(lambda variance: lognormal(x, 0, variance), 0.01, 100)


def normal_eigenvalue(x):
    variance = peak(in_variance(x), 0.1, 100)
    along_mean = curvature(lambda mu: normal(x, mu, variance), best_mean(x))
    return max(along_mean, curvature(in_variance(x), variance))


def bernoulli_variance(n, k):
    p = peak(lambda p: k * log(p) + (n - k) * log(1 - p), 1e-6, 1 - 1e-6)
    return p - p * p


def two_means_eigenvalues(x):
    def loglik(a, b):
        return sum(log(exp(-((t - a) ** 2) / 2) + exp(-((t - b) ** 2) / 2)) for t in x)

    # By symmetry the eigenvectors lie along the two diagonals.
    return [
        curvature(lambda t, way=way: loglik((t - 1) / 2**0.5, way * (t - 1) / 2**0.5), 1)
        for way in (1, -1)
    ]


def larger_cauchy_peak(x):
    t = np.polynomial.Polynomial([0, 1])
    return max(((1 + (t - x[0]) ** 2) * (1 + (t - x[1]) ** 2)).deriv().roots().real)


def largest_centre(x):
    return max(t for t in np.arange(300) / 100 if all(abs(each - t) < 0.5 + 1e-9 for each in x))


def lower_bound(mean, n):
    def weighted_squared_score(x):
        return slope(lambda at: exponential([x], at), mean) ** 2 * exp(exponential([x], mean))

    return 1 / (n * integrate.quad(weighted_squared_score, 0, 50 * mean)[0])


def best_lifetime(x):
    return peak(lambda mean: exponential(x, mean), 0.1, 100)


def wald_limit(x):
    information = -curvature(lambda mean: exponential(x, mean), best_lifetime(x))
    return best_lifetime(x) + special.ndtri(0.975) / math.sqrt(information)


def variance_bias(n, variance):
    centring = np.eye(n) - 1 / n
    return np.trace(centring @ (variance * np.eye(n))) / n - variance


def no_estimate_chance(mu, n):
    negative = special.ndtr(-mu)
    return 1 - (special.bdtr(n - 1, n, negative) - special.bdtr(0, n, negative))


def blood_types(t):
    return np.array([(1 - t) ** 2, 2 * t * (1 - t), t**2])


def gene_share(counts):
    return peak(lambda t: np.log(blood_types(t)) @ counts, 0.01, 0.99)


def em_step(counts, start):
    parts = np.array([0.5, start / 4])
    completed = [*(counts[0] * parts / parts.sum()), *counts[1:]]
    return peak(lambda t: np.log([2, t, 1 - t, 1 - t, t]) @ completed, 0.01, 0.99)


NUMBERS = {
    "gene-share": gene_share,
    "pearson": lambda counts: stats.chisquare(
        counts, sum(counts) * blood_types(gene_share(counts))
    )[0],
    "em-step": em_step,
    "loglik-value": lambda x, mu: normal(x, mu, 1),
    "first-estimate": best_mean,
    "bus-spread": uniform_deviation,
    "bus-punctual": uniform_width,
    "threshold-mean": signs,
    "threshold-one-sided": signs,
    "count-only": count,
    "line-variance": line_variance,
    "logistic-slope": logistic_slope,
    "coin-ratio": coin_ratio,
    "moments-shape": lambda x: optimize.brentq(
        lambda k: stats.gamma.var(k, scale=np.mean(x) / k) - np.var(x), 0.01, 1000
    ),
    "uniform-error": lambda n, end: stats.beta(n, 1, scale=end).expect(lambda t: (t - end) ** 2),
    "coin-prior": lambda heads, tosses, a, b: peak(
        lambda p: stats.binom.logpmf(heads, tosses, p) + stats.beta.logpdf(p, a, b), 0.01, 0.99
    ),
    "count-formula": count,
    "times-known": times_known,
    "count-extreme": count,
    "covariance-entry": lambda x, y: np.cov(x, y, bias=True)[0, 1],
    "normal-variance": lambda x: peak(in_variance(x), 0.1, 100),
    "normal-eigenvalue": normal_eigenvalue,
    "lognormal-mean": lambda x: peak(lambda mu: lognormal(x, mu, 1), -9, 9),
    "lognormal-zero-mean": zero_mean_variance,
    "lognormal-curvature": lambda x: curvature(lambda v: lognormal(x, 0, v), zero_mean_variance(x)),
    "bernoulli-variance": bernoulli_variance,
    "cauchy-pair": larger_cauchy_peak,
    "many-estimates": largest_centre,
    "lower-bound": lower_bound,
    "wald-limit": wald_limit,
    "likelihood-ratio": lambda x, null: (
        2 * (exponential(x, best_lifetime(x)) - exponential(x, null))
    ),
    "variance-bias": variance_bias,
    "no-estimate-chance": no_estimate_chance,
    "newton-step": lambda x, start: (
        start - slope(in_variance(x), start) / curvature(in_variance(x), start)
    ),
    "geometric-chance": lambda x: peak(
        lambda p: sum((each - 1) * log(1 - p) + log(p) for each in x), 1e-6, 1 - 1e-6
    ),
    "gamma-density": lambda shape, x: peak(
        lambda t: sum(log(t**shape * each ** (shape - 1) * exp(-t * each)) for each in x), 0.01, 20
    ),
    "power-density": lambda shift, x: peak(
        lambda t: sum(log((t + shift) * each ** (t + shift - 1)) for each in x), 1e-6 - shift, 99
    ),
}

#: What a formula's symbols stand for on the data that its solution tries it on.
SYMBOLS = {
    "count-formula": lambda n, k, hours: {"n": n, "k": k},
    "lognormal-curvature": lambda x: {"n": len(x), "S": sum(log(each) ** 2 for each in x)},
    "gamma-density": lambda shape, x: {"n": len(x), "T": sum(x)},
    "power-density": lambda shift, x: {"n": len(x), "S": sum(map(log, x))},
}
