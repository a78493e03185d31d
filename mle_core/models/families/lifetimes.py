"""The exponential, gamma and Weibull families."""

import math

import numpy as np
import sympy as sp
from scipy import special

from mle_core.models.base import SpecialCase
from mle_core.models.compiled import X, as_numbers, symmetric
from mle_core.models.family import Demonstration, Family, Flexible
from mle_core.models.scalar_likelihood import ScalarLikelihood
from mle_core.models.special import hurwitz
from mle_core.models.spelling import spell
from mle_core.models.tails import log1mexp, log_gamma_above, log_gamma_below
from mle_core.numerics.arrays import Array, Numbers
from mle_core.numerics.remembering import once_each
from mle_core.numerics.stirling import log_shortfall, stirling_gap, stirling_slopes
from mle_core.numerics.summaries import mean_of, positive_or
from mle_core.sample import Sample
from mle_core.search.likelihood import EMStep
from mle_core.search.parameter import Fixed, Parameter, Theta
from mle_core.search.verdict import ONE_PEAK, Proof, Status, Verdict, no_maximum

mean, shape, scale = sp.symbols("mean shape scale", real=True)


def _time_per_failure(sample: Sample) -> float:
    """Total time on test over the number of failures seen."""
    x, weights = sample.points
    failures = sample.size
    if sample.is_censored:
        failures = sample.exact_size + sample.censored_weights[sample.upper < np.inf].sum()
    return float(weights @ np.maximum(x, 0) / (failures or 1.0))


def only_right_censored(sample: Sample) -> bool:
    return sample.exact_size > 0 and (not sample.is_censored or sample.upper.min() == np.inf)


_EXPONENTIAL = {"exponential": SpecialCase({"shape": 1.0}, {"mean": "scale"})}


class Exponential(Family):
    name, title = "exponential", "exponential"
    regressed = "mean"
    example = Demonstration((3.0,), 10, "mean")
    parameters = (Parameter("mean", "β", r"\beta", 0, shifts=1, meaning="mean"),)
    ends, lifetime = (0, sp.oo), True
    formula = -sp.log(mean) - X / mean
    log_cdf_formula = log1mexp(X / mean)
    log_survival_formula = -X / mean
    spelling = spell("expon(scale=mean)", "exp(x, 1 / mean)")

    def exact_bias(self, truth: tuple[float, ...], name: str, size: int) -> float:
        return 0.0

    def exact_information(self, *theta: Array) -> Array:
        return symmetric(1 / theta[0] ** 2)

    def quantile(self, u: Numbers, theta: Theta) -> Array:
        return -theta[0] * np.log1p(np.negative(u))

    def starts(self, sample: Sample, fixed: Fixed) -> list[Theta]:
        return [(positive_or(_time_per_failure(sample)),)]

    def em(self, likelihood: ScalarLikelihood) -> EMStep | None:
        """The next mean averages the expected lifetimes. Their total is nβ + β² × the score."""

        def step(theta: Array) -> Array:
            return theta + theta**2 * likelihood.derivatives(theta.T)[1] / likelihood.size

        return step if likelihood.sample.is_censored else None

    def existence(self, sample: Sample, fixed: Fixed) -> Verdict | None:
        if sample.extremes[1] == 0 and (sample.lower <= 0).all():
            reason = (
                "No time is above zero, so the likelihood grows without bound as the mean "
                "shrinks to 0."
            )
            return no_maximum(reason, math.inf, {"mean": 0.0})
        return super().existence(sample, fixed)

    def closed_form(self, sample: Sample, fixed: Fixed) -> tuple[float, ...] | None:
        if only_right_censored(sample):
            estimate = _time_per_failure(sample)
            return self.with_fixed([estimate], fixed) if estimate > 0 else None
        # Otherwise there is a formula only for a count of those that ended by one time.
        lower, upper = self.clip_to_support(sample)
        ended, lasted = lower == 0, upper == np.inf
        limits = np.where(ended, upper, lower)
        counted = not sample.exact_size and (ended != lasted).all() and np.ptp(limits) == 0
        if not (counted and ended.any() and lasted.any()):
            return None
        share = sample.censored_weights[ended].sum() / sample.size
        return self.with_fixed([float(-limits[0] / math.log1p(-share))], fixed)

    def global_argument(self, sample: Sample, fixed: Fixed) -> Proof | None:
        return ONE_PEAK


class Gamma(Flexible):
    name, title = "gamma", "gamma"
    regressed = "scale"
    example = Demonstration((4.0, 1.5), 25, "shape")
    special_cases = _EXPONENTIAL
    parameters = (
        Parameter("shape", "k", "k", 0, shifts=1, meaning="shape"),
        Parameter("scale", "θ", r"\theta", 0, shifts=1, meaning="scale"),
    )
    width, narrows_at, concave = "shape", math.inf, False
    ends, open_support, lifetime = (0, sp.oo), True, True
    formula = (shape - 1) * sp.log(X) - X / scale - shape * sp.log(scale) - sp.loggamma(shape)
    log_cdf_formula = log_gamma_below(shape, X / scale)
    log_survival_formula = log_gamma_above(shape, X / scale)
    spelling = spell("gamma(shape, scale=scale)", "gamma(x, shape, scale = scale)")

    def axis(self, x: Numbers) -> Array:
        return np.log(x)

    def point_limit(self, x: float) -> dict[str, float]:
        return {"shape": math.inf, "scale": 0.0}

    def difference_steps(self, theta: Theta) -> Theta:
        shrink = 1 / np.sqrt(1 + theta[0])
        return theta[0] * shrink, theta[1] * shrink

    def exact_information(self, *theta: Array) -> Array:
        k, s = theta
        return symmetric(hurwitz(2, k), 1 / s, k / s**2)

    def quantile(self, u: Numbers, theta: Theta) -> Array:
        return theta[1] * special.gammaincinv(theta[0], u)

    def starts(self, sample: Sample, fixed: Fixed) -> list[Theta]:
        log_mean, log_variance = self.axis_moments(sample)
        if "scale" in fixed:
            target = log_mean - np.log(fixed["scale"])  # the value that ψ(shape) must take
            return [(np.where(target > -2, np.exp(target) + 0.5, -1 / (target + 0.58)), 1.0)]
        guess = fixed.get("shape", 1 / log_variance + 1 / math.sqrt(log_variance) / 2)
        return [(guess, positive_or(_time_per_failure(sample)) / guess)]

    def closed_form(self, sample: Sample, fixed: Fixed) -> tuple[float, ...] | None:
        if sample.is_censored or "shape" not in fixed:
            return None
        return self.with_fixed((0.0, _time_per_failure(sample) / fixed["shape"]), fixed)

    def settle(self, sample: Sample, fixed: Fixed) -> Verdict | None:
        if fixed or sample.is_censored:
            return None
        # Close values make a ridge too narrow for a search in two parameters, but not in one.
        average, gap = _mean_and_gap(sample)
        k = (3 - gap + math.sqrt((gap - 3) ** 2 + 24 * gap)) / (12 * gap)
        for _ in range(4):  # Newton's method on ln k − ψ(k) = gap, which is nearly straight in 1/k
            value, slope = stirling_slopes(k)
            k /= float(1 - (value - gap) / slope)
        return Verdict(Status.INTERIOR, ONE_PEAK.sentence, (k, average / k), proved=True)

    @np.errstate(all="ignore")
    def log_density(self, x: Numbers, theta: Theta) -> Array:
        # With a huge shape the formula's terms cancel to noise; regrouped, they do not.
        x, *theta = as_numbers([x, *theta])
        plain, k = super().log_density(x, theta), theta[0]
        regrouped = stirling_gap(k) - k * log_shortfall(x, k * theta[1]) - np.log(x)
        return np.where((k > 1e6) & (plain > -np.inf), regrouped, plain)

    def steady_loglik(self, theta: Theta, sample: Sample) -> Array | None:
        k, (average, gap) = theta[0], _mean_and_gap(sample)
        if gap > 1e-3:
            return None
        misfit = gap + log_shortfall(average, k * theta[1])
        return sample.exact_size * (stirling_gap(k) - k * misfit - math.log(average) + gap)

    def hessian_root(self, theta: Theta, sample: Sample, fixed: Fixed) -> Array | None:
        if fixed or sample.is_censored:
            return None
        k, s = theta
        excess = stirling_slopes(k)[1]
        trigamma = (1 + excess) / k
        root = np.array([[trigamma, 1 / s], [0, math.sqrt(excess) / s]])
        return root * math.sqrt(sample.size / trigamma)

    def global_argument(self, sample: Sample, fixed: Fixed) -> Proof | None:
        return ONE_PEAK if "shape" in fixed or not sample.is_censored else None


@once_each
def _mean_and_gap(sample: Sample) -> tuple[float, float]:
    """The exact values' mean, and how far its logarithm is above their mean logarithm."""
    x, weights = sample.values, sample.weights
    least, most = sample.extremes
    if most > 1.1 * least:
        average = float(weights @ x) / sample.exact_size
        excess = x / average
        return average, float(weights @ (excess - 1 - np.log(excess))) / sample.exact_size
    average = float(mean_of(x, weights))
    return average, float(weights @ log_shortfall(x, average)) / sample.exact_size


_log_ratio = sp.log(X / scale)
_hazard = sp.exp(shape * _log_ratio)


class Weibull(Flexible):
    name, title = "weibull", "Weibull"
    regressed = "scale"
    example = Demonstration((1.5, 2.0), 30, "shape")
    special_cases = _EXPONENTIAL
    parameters = (
        Parameter("shape", "α", r"\alpha", 0, meaning="shape"),
        Parameter("scale", "β", r"\beta", 0, shifts=1, meaning="scale"),
    )
    centre, width, narrows_at = "scale", "shape", math.inf
    ends, open_support, lifetime = (0, sp.oo), True, True
    formula = sp.log(shape / scale) + (shape - 1) * _log_ratio - _hazard
    log_cdf_formula = log1mexp(_hazard)
    log_survival_formula = -_hazard
    spelling = spell("weibull_min(shape, scale=scale)", "weibull(x, shape, scale)")

    def axis(self, x: Numbers) -> Array:
        return np.log(x)

    def exact_information(self, *theta: Array) -> Array:
        (k, s), tilt = theta, 1 - np.euler_gamma
        return symmetric((tilt**2 + math.pi**2 / 6) / k**2, -tilt / s, (k / s) ** 2)

    def quantile(self, u: Numbers, theta: Theta) -> Array:
        return theta[1] * (-np.log1p(np.negative(u))) ** (1 / theta[0])

    def starts(self, sample: Sample, fixed: Fixed) -> list[Theta]:
        log_mean, log_variance = self.axis_moments(sample)
        if "scale" in fixed:
            offset = np.log(fixed["scale"])
            reach = np.maximum(np.log(sample.points[0].max()) - offset, 0)
            spread = np.sqrt(log_variance + (log_mean - offset) ** 2)
            return [(1 / np.maximum(spread / 1.4, reach / math.log(2 + sample.size)), 1.0)]
        guess = fixed.get("shape", math.pi / math.sqrt(6 * log_variance))
        return [
            (guess, self._best_scale(sample.thinned(2000) if np.ndim(guess) else sample, guess))
        ]

    def _best_scale(self, sample: Sample, k: Numbers) -> Array:
        """Exact under right-censoring alone. Powers are of x/max(x), so they cannot overflow."""
        x, weights = sample.points
        top = x.max()
        failures = sample.exact_size + sample.censored_weights[sample.upper < np.inf].sum()
        powers = (np.maximum(x, 0) / top) ** np.asarray(k)[..., None]
        return top * (powers @ weights / (failures or 1.0)) ** (1 / k)

    def closed_form(self, sample: Sample, fixed: Fixed) -> tuple[float, ...] | None:
        if "shape" not in fixed or not only_right_censored(sample):
            return None
        return self.with_fixed((0.0, float(self._best_scale(sample, fixed["shape"]))), fixed)

    def global_argument(self, sample: Sample, fixed: Fixed) -> Proof | None:
        return ONE_PEAK
