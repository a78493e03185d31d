"""The logistic and Laplace families: symmetric, with exponential tails."""

import math

import numpy as np
import sympy as sp
from scipy import special

from mle_core.formatting import plain
from mle_core.models.compiled import X, symmetric
from mle_core.models.family import Demonstration, Flexible
from mle_core.models.special import log_expit, log_logistic_density
from mle_core.models.spelling import Spelling, spell
from mle_core.models.tails import log_laplace_cdf
from mle_core.numerics.arrays import Array, Numbers
from mle_core.numerics.tolerances import ROUNDING
from mle_core.sample import Sample
from mle_core.search.parameter import Fixed, Parameter, Theta
from mle_core.search.verdict import ONE_PEAK, Proof, Status, Verdict

loc, scale = sp.symbols("loc scale", real=True)
Z = (X - loc) / scale
LOC, SCALE = (
    Parameter("loc", "μ", r"\mu", shifts=1, meaning="location"),
    Parameter("scale", "s", "s", 0, meaning="scale"),
)


class Symmetric(Flexible):
    parameters: tuple[Parameter, ...] = (LOC, SCALE)
    centre, width = "loc", "scale"

    def starts(self, sample: Sample, fixed: Fixed) -> list[Theta]:
        mean, variance = self.axis_moments(sample)
        return [(mean, np.sqrt(3 * (variance + (fixed.get("loc", mean) - mean) ** 2)) / math.pi)]


class Logistic(Symmetric):
    name, title = "logistic", "logistic"
    example = Demonstration((0.0, 1.0), 20, "loc")
    formula = log_logistic_density(Z) - sp.log(scale)
    log_cdf_formula = log_expit(Z)
    log_survival_formula = log_expit(-Z)
    spelling = spell("logistic(loc, scale)", "logis(x, loc, scale)")

    def exact_information(self, *theta: Array) -> Array:
        return symmetric(1 / 3 / theta[1] ** 2, 0.0, (math.pi**2 + 3) / 9 / theta[1] ** 2)

    def quantile(self, u: Numbers, theta: Theta) -> Array:
        return theta[0] + theta[1] * special.logit(u)

    def starts(self, sample: Sample, fixed: Fixed) -> list[Theta]:
        guess = super().starts(sample, fixed)[0]
        if "scale" in fixed and sample.exact_size and np.any(fixed["scale"] < guess[1] / 10):
            # With a scale far below the data's spread, ℓ is nearly the Laplace's.
            return [(sum(_medians(sample)) / 2, guess[1]), guess]
        return [guess]

    def global_argument(self, sample: Sample, fixed: Fixed) -> Proof | None:
        return ONE_PEAK


class Laplace(Symmetric):
    name, title = "laplace", "Laplace"
    example = Demonstration((0.0, 1.0), 21, "scale")
    formula = -sp.log(2 * scale) - sp.Abs(X - loc) / scale
    log_cdf_formula = log_laplace_cdf(Z)
    log_survival_formula = log_laplace_cdf(-Z)
    spelling = Spelling(
        ("stats.laplace.logpdf(x, loc, scale)", "-log(2 * scale) - abs(x - loc) / scale"),
        (
            "stats.laplace.logsf(x, loc, scale)",
            "ifelse(x > loc, -log(2) - (x - loc) / scale, log1p(-exp(-abs(x - loc) / scale) / 2))",
        ),
        (
            "stats.laplace.ppf(u, loc, scale)",
            "loc - scale * sign(u - 0.5) * log(2 * pmin(u, 1 - u))",
        ),
    )

    def quantile(self, u: Numbers, theta: Theta) -> Array:
        u = np.asarray(u)
        return theta[0] + theta[1] * np.sign(0.5 - u) * np.log(2 * np.minimum(u, 1 - u))

    def exact_information(self, *theta: Array) -> Array:
        """The score's variance: the Hessian's expectation misses the kink."""
        return symmetric(1 / theta[1] ** 2, 0.0, 1 / theta[1] ** 2)

    def closed_form(self, sample: Sample, fixed: Fixed) -> tuple[float, ...] | None:
        if sample.is_censored:
            return None
        middle = fixed["loc"] if "loc" in fixed else sum(_medians(sample)) / 2
        deviation = float(sample.weights @ np.abs(sample.values - middle)) / sample.size
        theta = self.with_fixed((middle, deviation), fixed)
        return theta if theta[1] > 0 else None

    def existence(self, sample: Sample, fixed: Fixed) -> Verdict | None:
        verdict = super().existence(sample, fixed)
        if verdict or sample.is_censored or "loc" in fixed:
            return verdict
        low, high = _medians(sample)
        theta = self.closed_form(sample, fixed)
        if low < high:
            reason = (
                f"Every loc from {plain(low, 10)} to {plain(high, 10)} is a median and fits "
                "equally well, so the midpoint is given."
            )
            return Verdict(Status.NOT_UNIQUE, reason, theta, proved=True)
        reason = (
            "The likelihood peaks in a sharp point at the median, where it has no curvature "
            "from which to work out standard errors."
        )
        return Verdict(Status.INTERIOR, reason, theta, proved=True, regular=False, kink=True)

    def global_argument(self, sample: Sample, fixed: Fixed) -> Proof | None:
        return ONE_PEAK


def _medians(sample: Sample) -> tuple[float, float]:
    x, weights = sample.tally
    halves = sample.exact_size / 2 * np.array([1 - ROUNDING, 1 + ROUNDING])
    low, high = x[weights.cumsum().searchsorted(halves)]
    return float(low), float(high)
