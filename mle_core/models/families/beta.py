"""The beta family, for proportions."""

import math

import numpy as np
import sympy as sp
from scipy import special

from mle_core.models.compiled import X, as_numbers, symmetric
from mle_core.models.family import Demonstration, Flexible
from mle_core.models.special import betaln, hurwitz, log1p, trigamma_gap
from mle_core.models.spelling import spell
from mle_core.models.tails import log_beta_below
from mle_core.numerics.arrays import Array, Numbers
from mle_core.numerics.remembering import once_each
from mle_core.numerics.stirling import log1p_shortfall, log_beta_kernel, stirling_slopes
from mle_core.numerics.summaries import mean_of, moments, positive_or
from mle_core.sample import Sample
from mle_core.search.parameter import Fixed, Parameter, Theta
from mle_core.search.verdict import ONE_PEAK, Proof, Status, Verdict

a, b = sp.symbols("a b", real=True)


class Beta(Flexible):
    name, title = "beta", "beta"
    example = Demonstration((2.0, 5.0), 30, "a")
    parameters = (Parameter("a", "a", "a", 0, shifts=1), Parameter("b", "b", "b", 0, shifts=-1))
    width, narrows_at, concave = "a", math.inf, False
    ends, open_support = (0, 1), True
    formula = (a - 1) * sp.log(X) + (b - 1) * log1p(-X) - betaln(a, b)
    log_cdf_formula = log_beta_below(a, b, X, 1 - X)
    log_survival_formula = log_beta_below(b, a, 1 - X, X)
    spelling = spell("beta(a, b)", "beta(x, a, b)")

    def axis(self, x: Numbers) -> Array:
        return special.logit(x)

    def point_limit(self, x: float) -> dict[str, float]:
        return {"a": math.inf, "b": math.inf}

    def difference_steps(self, theta: Theta) -> Theta:
        shrink = 1 / np.sqrt(1 + np.minimum(theta[0], theta[1]))
        return theta[0] * shrink, theta[1] * shrink

    def exact_information(self, *theta: Array) -> Array:
        a, b = theta
        gap = trigamma_gap._imp_
        return symmetric(-gap(a, b), -hurwitz(2, a + b), -gap(b, a))

    def quantile(self, u: Numbers, theta: Theta) -> Array:
        return special.betaincinv(theta[0], theta[1], u)

    def starts(self, sample: Sample, fixed: Fixed) -> list[Theta]:
        x, weights = sample.points
        if sample.is_censored:
            x, weights = x[(x > 0) & (x < 1)], weights[(x > 0) & (x < 1)]
        if not len(x):
            return [(1.0, 1.0)]
        mean, variance = moments(x, weights)
        rest = mean_of(1 - x, weights)
        total = positive_or(mean * rest / variance - 1, 2.0)
        if fixed:
            total = fixed["a"] / mean if "a" in fixed else fixed["b"] / rest
        return [(mean * total, rest * total)]

    def settle(self, sample: Sample, fixed: Fixed) -> Verdict | None:
        if fixed or sample.is_censored or not _is_tight(sample):
            return None
        # The ridge is too narrow to climb, but the score equations are nearly straight in
        # 1/(a + b), and say how far a/(a + b) and b/(a + b) are from the two means.
        means, gaps = _means_and_gaps(sample)
        shares, total = means, 0.5 / (means @ gaps)
        for _ in range(8):
            shifts = stirling_slopes(shares * total)[0] - stirling_slopes(total)[0] - gaps
            total /= 1 - 2 * total * (means @ np.expm1(shifts))
            shares = means * np.exp(shifts)
        return Verdict(
            Status.INTERIOR, ONE_PEAK.sentence, tuple((shares * total).tolist()), proved=True
        )

    @np.errstate(all="ignore")
    def log_density(self, x: Numbers, theta: Theta) -> Array:
        x, a, b = as_numbers([x, *theta])
        plain = super().log_density(x, theta)
        regrouped = log_beta_kernel(a, b, x, 1 - x) - np.log(x * (1 - x))
        return np.where((np.minimum(a, b) > 1e6) & (plain > -np.inf), regrouped, plain)

    def steady_loglik(self, theta: Theta, sample: Sample) -> Array | None:
        if not _is_tight(sample):
            return None
        (a, b), (means, gaps) = theta, _means_and_gaps(sample)
        at_mean = log_beta_kernel(a, b, *means) - np.log(means).sum()
        return sample.exact_size * (at_mean - (a - 1) * gaps[0] - (b - 1) * gaps[1])

    def hessian_root(self, theta: Theta, sample: Sample, fixed: Fixed) -> Array | None:
        if fixed or sample.is_censored or not _is_tight(sample):
            return None
        shapes = np.array([*theta, sum(theta)])
        excess = stirling_slopes(shapes)[1]
        trigammas = (1 + excess) / shapes
        determinant = trigammas.prod() * ((excess / trigammas) @ [1, 1, -1])
        first = -trigamma_gap._imp_(*theta)
        root = np.array([[first, -trigammas[2]], [0, math.sqrt(determinant)]])
        return root * math.sqrt(sample.size / first)

    def global_argument(self, sample: Sample, fixed: Fixed) -> Proof | None:
        return None if sample.is_censored else ONE_PEAK


def _is_tight(sample: Sample) -> bool:
    """Whether the values are so close that a and b are huge, and `formula`'s terms cancel."""
    least, most = sample.extremes
    return most - least < 0.1 * min(least, 1 - most)


@once_each
def _means_and_gaps(sample: Sample) -> tuple[Array, Array]:
    """For x and for 1 − x: the mean, and how far its logarithm is above the mean logarithm."""
    x, weights = sample.values, sample.weights
    means = np.array([mean_of(x, weights), mean_of(1 - x, weights)])
    deviations = x - x[0] - mean_of(x - x[0], weights)
    u = np.outer([1, -1] / means, deviations)
    return means, log1p_shortfall(u, 1 + u) @ weights / sample.exact_size
