"""The normal family, and the lognormal, which is the normal on a log axis."""

import math

import numpy as np
import sympy as sp
from scipy import special

from mle_core.models.compiled import X, symmetric
from mle_core.models.family import Demonstration, Flexible
from mle_core.models.spelling import spell
from mle_core.models.tails import log_ndtr
from mle_core.numerics.arrays import Array, Numbers
from mle_core.numerics.summaries import moments
from mle_core.sample import Sample
from mle_core.search.parameter import Fixed, Parameter, Theta
from mle_core.search.verdict import ONE_PEAK, Proof

mu, sigma2 = sp.symbols("mu sigma2", real=True)


def normal_log_density(y: sp.Expr, mean: sp.Expr, variance: sp.Expr) -> sp.Expr:
    return -sp.log(2 * sp.pi * variance) / 2 - (y - mean) ** 2 / (2 * variance)


class Normal(Flexible):
    name, title = "normal", "normal"
    regressed = "mu"
    example = Demonstration((0.0, 1.0), 10, "sigma2")
    parameters = (Parameter("mu", "μ", r"\mu", shifts=1), Parameter("sigma2", "σ²", r"\sigma^2", 0))
    centre, width = "mu", "sigma2"
    formula = normal_log_density(X, mu, sigma2)
    log_cdf_formula = log_ndtr((X - mu) / sp.sqrt(sigma2))
    log_survival_formula = log_ndtr((mu - X) / sp.sqrt(sigma2))
    spelling = spell("norm(mu, np.sqrt(sigma2))", "norm(x, mu, sqrt(sigma2))")

    def exact_bias(self, truth: tuple[float, ...], name: str, size: int) -> float:
        return -truth[1] / size if name == "sigma2" else 0.0

    def exact_information(self, *theta: Array) -> Array:
        return symmetric(1 / theta[1], 0.0, 0.5 / theta[1] ** 2)

    def quantile(self, u: Numbers, theta: Theta) -> Array:
        return theta[0] + np.sqrt(theta[1]) * special.ndtri(u)

    def starts(self, sample: Sample, fixed: Fixed) -> list[Theta]:
        mean, variance = self.axis_moments(sample)
        return [(mean, variance + (fixed.get("mu", mean) - mean) ** 2)]

    def closed_form(self, sample: Sample, fixed: Fixed) -> tuple[float, ...] | None:
        if sample.is_censored:
            return None
        mean, variance = moments(self.axis(sample.values), sample.weights)
        if "mu" in fixed:
            variance = sample.weights @ (self.axis(sample.values) - fixed["mu"]) ** 2 / sample.size
        theta = self.with_fixed((float(mean), float(variance)), fixed)
        return theta if theta[1] > 0 else None

    def global_argument(self, sample: Sample, fixed: Fixed) -> Proof | None:
        return ONE_PEAK


class Lognormal(Normal):
    name, title = "lognormal", "lognormal"
    example = Demonstration((0.5, 0.5), 20, "mu")
    ends, open_support, lifetime = (0, sp.oo), True, True
    formula = normal_log_density(sp.log(X), mu, sigma2) - sp.log(X)
    log_cdf_formula = log_ndtr((sp.log(X) - mu) / sp.sqrt(sigma2))
    log_survival_formula = log_ndtr((mu - sp.log(X)) / sp.sqrt(sigma2))
    spelling = spell("lognorm(np.sqrt(sigma2), scale=np.exp(mu))", "lnorm(x, mu, sqrt(sigma2))")

    def axis(self, x: Numbers) -> Array:
        return np.log(x)

    def point_limit(self, x: float) -> dict[str, float]:
        return {"mu": math.log(x), "sigma2": 0.0}

    def centre_point(self, value: float) -> float:
        return math.exp(min(max(value, -700), 700))

    def quantile(self, u: Numbers, theta: Theta) -> Array:
        return np.exp(super().quantile(u, theta))
