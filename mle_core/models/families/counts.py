"""Families for counts."""

import math
from collections.abc import Callable
from functools import cached_property, lru_cache
from types import MappingProxyType

import numpy as np
import sympy as sp
from scipy import special

from mle_core.models.base import SpecialCase
from mle_core.models.compiled import Compiled, X, symmetric
from mle_core.models.distribution import invert_cdf
from mle_core.models.family import FAMILIES, Demonstration, Family
from mle_core.models.special import betaln, gamma_gap, log1p, shortfall, xlog1py, xlogy
from mle_core.models.spelling import Spelling, spell
from mle_core.models.tails import log1mexp, log_beta_below, log_gamma_above, log_gamma_below
from mle_core.numerics.arrays import Array, Numbers
from mle_core.numerics.stirling import log1p_shortfall, log_shortfall, stirling_gap
from mle_core.numerics.summaries import mean_of, moments, positive_or
from mle_core.numerics.tolerances import ROUNDING
from mle_core.sample import Sample
from mle_core.search.maximise import maximise
from mle_core.search.parameter import Fixed, Parameter, Theta
from mle_core.search.verdict import ONE_PEAK, Proof, Status, Verdict, at_end, no_maximum

p, mean, size = sp.symbols("p mean size", real=True)
TRIALS = sp.Symbol("trials", real=True)
_HUGE_COUNT = 10_000  # from here on, the terms of a log-probability cancel badly
_NODES = 300


def _average(sample: Sample) -> float:
    x, weights = sample.points
    return float(weights @ x) / sample.size


class OneParameterCount(Family):
    """An exponential family: its MLE makes the model's mean equal to the data's."""

    discrete = True

    def other_form(self, value: float) -> float:
        """The mean from the parameter, and also the parameter from the mean."""
        return value

    def closed_form(self, sample: Sample, fixed: Fixed) -> tuple[float, ...] | None:
        if sample.is_censored:
            return None
        return self.with_fixed([self.other_form(_average(sample))], fixed)

    def global_argument(self, sample: Sample, fixed: Fixed) -> Proof | None:
        return ONE_PEAK


class Bernoulli(OneParameterCount):
    name, title = "bernoulli", "Bernoulli"
    regressed = "p"
    example = Demonstration((0.2,), 20, "p")
    parameters = (
        Parameter("p", "p", "p", 0, 1, includes_lower=True, includes_upper=True, shifts=1),
    )
    ends = (0, 1)
    formula = xlogy(X, p) + xlog1py(1 - X, -p)
    log_cdf_formula = log1p(-p)
    log_survival_formula = sp.log(p)
    spelling = spell("bernoulli(p)", "binom(x, 1, p)", discrete=True)

    def exact_information(self, *theta: Array) -> Array:
        return symmetric(1 / (theta[0] * (1 - theta[0])))

    def quantile(self, u: Numbers, theta: Theta) -> Array:
        return np.greater(u, 1 - theta[0]) * 1.0

    def starts(self, sample: Sample, fixed: Fixed) -> list[Theta]:
        return [(0.5,)]


class Binomial(OneParameterCount):
    """Successes in a known number of `trials`. There is one family for each number: see `binomial`.

    The class's own formulas are in `TRIALS`, for a regression in which the number varies.
    """

    regressed = "p"
    parameters = Bernoulli.parameters
    formula = (
        xlogy(X, p) + xlog1py(TRIALS - X, -p) - sp.log(TRIALS + 1) - betaln(X + 1, TRIALS - X + 1)
    )
    log_cdf_formula = log_beta_below(TRIALS - X, X + 1, 1 - p, p)
    log_survival_formula = log_beta_below(X + 1, TRIALS - X, p, 1 - p)

    def __init__(self, trials: int) -> None:
        self.name = self.title = "binomial"
        self.trials, self.ends = trials, (0, trials)
        self.formula, self.log_cdf_formula, self.log_survival_formula = (
            each.subs(TRIALS, trials)
            for each in (self.formula, self.log_cdf_formula, self.log_survival_formula)
        )
        self.spelling = spell_binomial(str(trials))

    def __reduce__(self) -> tuple[Callable[[int], "Binomial"], tuple[int]]:
        return binomial, (self.trials,)

    def closed_form(self, sample: Sample, fixed: Fixed) -> tuple[float, ...] | None:
        if sample.is_censored:
            return None
        return self.with_fixed([min(_average(sample) / self.trials, 1.0)], fixed)

    def existence(self, sample: Sample, fixed: Fixed) -> Verdict | None:
        if sample.is_censored and sample.extremes[0] == self.trials <= sample.upper.min():
            return Verdict(Status.BOUNDARY, at_end(self.parameters[0], 1), (1.0,), proved=True)
        return super().existence(sample, fixed)

    def exact_bias(self, truth: tuple[float, ...], name: str, size: int) -> float:
        return 0.0

    def difference_steps(self, theta: Theta) -> Theta:
        spread = theta[0] * (1 - theta[0])
        return (spread / np.sqrt(1 + self.trials * spread),)

    def exact_information(self, *theta: Array) -> Array:
        return symmetric(self.trials / (theta[0] * (1 - theta[0])))

    def quantile(self, u: Numbers, theta: Theta) -> Array:
        return binomial_quantile(u, self.trials, theta[0])

    def starts(self, sample: Sample, fixed: Fixed) -> list[Theta]:
        return [((min(max(_average(sample), 0), self.trials) + 0.5) / (self.trials + 1),)]


@lru_cache(maxsize=32)
def binomial(trials: int) -> Binomial:
    return Binomial(trials)


def spell_binomial(trials: str) -> Spelling:
    return spell(f"binom({trials}, p)", f"binom(x, {trials}, p)", discrete=True)


def binomial_quantile(u: Numbers, trials: Numbers, chance: Numbers) -> Array:
    def log_cdf(x: Array, theta: Theta) -> Array:
        n, p = theta
        return np.where(x < n, np.log(special.betaincc(x + 1, n - x, p)), 0.0)

    return invert_cdf(log_cdf, u, (trials, chance), (np.zeros(()), np.asarray(trials)), True)


class Geometric(OneParameterCount):
    """The number of trials up to and including the first success."""

    name, title = "geometric", "geometric"
    example = Demonstration((0.3,), 20, "p")
    parameters = (Parameter("p", "p", "p", 0, 1, includes_upper=True, shifts=-1),)
    ends, lifetime = (1, sp.oo), True
    formula = sp.log(p) + xlog1py(X - 1, -p)
    log_cdf_formula = log1mexp(-X * log1p(-p))
    log_survival_formula = X * log1p(-p)
    spelling = spell("geom(p)", "geom(x - 1, p)", discrete=True)._replace(
        quantile=("stats.geom.ppf(u, p)", "qgeom(u, p) + 1")
    )

    def other_form(self, value: float) -> float:
        return 1 / value

    def exact_information(self, *theta: Array) -> Array:
        return symmetric(1 / (theta[0] ** 2 * (1 - theta[0])))

    @np.errstate(divide="ignore")
    def quantile(self, u: Numbers, theta: Theta) -> Array:
        return np.maximum(np.ceil(np.log1p(np.negative(u)) / np.log1p(-theta[0])), 1)

    def starts(self, sample: Sample, fixed: Fixed) -> list[Theta]:
        return [(1 / (max(_average(sample), 1) + 0.5),)]


class Poisson(OneParameterCount):
    name, title = "poisson", "Poisson"
    regressed = "mean"
    example = Demonstration((2.0,), 10, "mean")
    parameters = (
        Parameter("mean", "λ", r"\lambda", 0, includes_lower=True, shifts=1, meaning="mean"),
    )
    ends = (0, sp.oo)
    formula = xlogy(X, mean) - mean - sp.loggamma(X + 1)
    log_cdf_formula = log_gamma_above(X + 1, mean)
    log_survival_formula = log_gamma_below(X + 1, mean)
    spelling = spell("poisson(mean)", "pois(x, mean)", discrete=True)

    def exact_bias(self, truth: tuple[float, ...], name: str, size: int) -> float:
        return 0.0

    def difference_steps(self, theta: Theta) -> Theta:
        return (theta[0] / np.sqrt(1 + theta[0]),)

    def exact_information(self, *theta: Array) -> Array:
        return symmetric(1 / theta[0])

    def steady_loglik(self, theta: Theta, sample: Sample) -> Array | None:
        if sample.extremes[0] < _HUGE_COUNT:
            return None
        x, weights = sample.tally
        average = mean_of(x, weights)
        top = weights @ (stirling_gap(x) - np.log(x) - x * log_shortfall(average, x))
        return top - sample.exact_size * average * log_shortfall(theta[0], average)

    def starts(self, sample: Sample, fixed: Fixed) -> list[Theta]:
        return [(positive_or(_average(sample)),)]


def _information_in_size(size: Array, mean: Array) -> Array:
    """Σ qʲ B(j, size) / j over j ≥ 2, with q = mean / (size + mean): every term is positive.

    It is summed as ∫ exp(−size·w) (−ln(1 − qt) − qt) / t dw over w > 0, with t = 1 − exp(−w), by
    the trapezium rule in ln w.
    """
    size, mean = size[..., None], mean[..., None]
    first, last = -np.log1p(size) - 15, np.log(40 / size)
    step = (last - first) / _NODES
    w = np.exp(first + step * np.arange(_NODES))
    t = -np.expm1(-w)
    excess = log1p_shortfall(-mean * t / (size + mean), (size + mean * np.exp(-w)) / (size + mean))
    return np.sum(np.exp(-size * w) * excess / t * w * step, axis=-1)


class NegativeBinomial(Family):
    """Counts with variance mean + mean²/size."""

    name, title = "negative_binomial", "negative binomial"
    regressed = "mean"
    example = Demonstration((2.0, 4.0), 40, "size")
    special_cases = MappingProxyType({"poisson": SpecialCase({"size": math.inf})})
    parameters = (
        Parameter("size", "r", "r", 0, meaning="size"),
        Parameter("mean", "μ", r"\mu", 0, includes_lower=True, shifts=1, meaning="mean"),
    )
    ends, discrete = (0, sp.oo), True
    formula = (
        -xlog1py(X, size / mean)
        - size * log1p(mean / size)
        - sp.log(X + size)
        - betaln(size, X + 1)
    )
    log_cdf_formula = log_beta_below(size, X + 1, size / (size + mean), mean / (size + mean))
    log_survival_formula = log_beta_below(X + 1, size, mean / (size + mean), size / (size + mean))
    spelling = spell(
        "nbinom(size, size / (size + mean))", "nbinom(x, size, mu = mean)", discrete=True
    )

    def _density_for(self, sample: Sample) -> Compiled:
        return self._density if sample.extremes[0] < _HUGE_COUNT else self._regrouped

    @cached_property
    def _regrouped(self) -> Compiled:
        """`formula` for counts above 0, in terms that stay small when count and size are huge."""
        u, ratio = (X - mean) / (size + mean), (size + X) / (size + mean)
        misfit = size * shortfall(u, ratio) + X * shortfall(-u * size / X, ratio * mean / X)
        gaps = gamma_gap(size) + gamma_gap(X) - gamma_gap(size + X)
        return Compiled(gaps - misfit - sp.log(X), self.names)

    def difference_steps(self, theta: Theta) -> Theta:
        return theta[0], theta[1] / np.sqrt(1 + np.minimum(theta[0], theta[1]))

    def exact_information(self, *theta: Array) -> Array:
        r, mu = theta
        return symmetric(_information_in_size(r, mu), 0.0, r / (r + mu) / mu)

    def starts(self, sample: Sample, fixed: Fixed) -> list[Theta]:
        average, variance = moments(*sample.points)
        centre = np.float64(fixed.get("mean", positive_or(average)))
        excess = variance + (average - centre) ** 2 - average
        guess = positive_or(centre**2 / excess, 10 * (1 + centre))
        if "size" in fixed or self.global_argument(sample, fixed):
            return [(guess, centre)]
        return [(r, centre) for r in (guess, 0.1, 1.0, 10.0)]

    def closed_form(self, sample: Sample, fixed: Fixed) -> tuple[float, ...] | None:
        if sample.is_censored or "size" not in fixed:
            return None
        return self.with_fixed((0.0, _average(sample)), fixed)

    def existence(self, sample: Sample, fixed: Fixed) -> Verdict | None:
        only_zeros = sample.extremes[1] <= 0 and (sample.lower < 0).all()
        if only_zeros and not fixed.get("mean"):
            theta = self.with_fixed((1.0, 0.0), fixed)
            if "size" in fixed:
                reason = "No count is above 0, so the best mean is 0, the end of its range."
                return Verdict(Status.BOUNDARY, reason, theta, proved=True)
            reason = "No count is above 0, so a mean of 0 fits perfectly whatever the size is."
            return Verdict(Status.NOT_UNIQUE, reason, theta, proved=True)
        if only_zeros:
            reason = "No count is above 0, so the likelihood keeps rising as the size shrinks to 0."
            return no_maximum(reason, 0.0, {"size": 0.0})
        if fixed or sample.is_censored:
            return super().existence(sample, fixed)
        average, variance = moments(*sample.tally)
        if variance > average * (1 + ROUNDING):
            return None
        reason = (
            "The counts' variance (divisor n) is at most their mean, so ℓ keeps rising "
            "as the size grows towards the Poisson model and has no maximum."
        )
        supremum = float(FAMILIES["poisson"].loglik([average], sample))
        return no_maximum(reason, supremum, {"size": math.inf, "mean": float(average)})

    def edge_verdicts(self, sample: Sample, fixed: Fixed) -> list[Verdict]:
        if "size" in fixed or self.global_argument(sample, fixed):
            return []
        split = [] if fixed else self._none_or_countless(sample)
        poisson = maximise(FAMILIES["poisson"].likelihood(sample, fixed))
        if poisson.theta is None:
            return split
        reason = (
            "The counts vary no more than the Poisson model allows, so the likelihood keeps "
            "rising as the size grows and has no maximum."
        )
        limit = {"size": math.inf, "mean": poisson.theta[0]}
        return [*split, no_maximum(reason, poisson.loglik, limit)]

    def _none_or_countless(self, sample: Sample) -> list[Verdict]:
        """As the size shrinks and the mean grows, every count becomes either 0 or enormous."""
        low, high = sample.lower < 0, sample.upper == math.inf
        if sample.extremes[1] > 0 or not (low | high).all():
            return []
        weights = sample.censored_weights
        counts = np.array([sample.exact_size + weights[~high].sum(), weights[~low].sum()])
        reason = (
            "Every count could be 0 or could be enormous, so the likelihood keeps rising as the "
            "size shrinks and the mean grows, and has no maximum."
        )
        loglik = special.xlogy(counts, counts / counts.sum()).sum()
        return [no_maximum(reason, loglik, {"size": 0.0, "mean": math.inf})]

    def global_argument(self, sample: Sample, fixed: Fixed) -> Proof | None:
        return None if fixed or sample.is_censored else ONE_PEAK
