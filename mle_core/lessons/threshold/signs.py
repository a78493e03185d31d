"""X ~ N(μ, 1), of which only the sign is recorded: m negatives in n."""

import dataclasses
import math
from functools import cached_property

import numpy as np
from scipy.special import log_ndtr, ndtr

from mle_core.draws import Draws
from mle_core.figures.live import Value
from mle_core.fitting import FitResult, fit
from mle_core.inference.surfaces import Section
from mle_core.models import Parameter, get_model
from mle_core.numerics.arrays import Array
from mle_core.sample import count_sample

TRUE_MEAN = 0.5
_SIGMA = Parameter("sigma", "σ", r"\sigma", 0)


def hidden_values(seed: int, size: int) -> Array:
    return get_model("normal").draw((TRUE_MEAN, 1.0), size, Draws(seed))


def information_kept(mu: Value) -> Value:
    """The Fisher information in a sign, as a share of that in the value itself."""
    return np.exp(-mu * mu - math.log(2 * math.pi) - log_ndtr(mu) - log_ndtr(-mu))


def chance_of_no_negatives(mu: Value, size: int) -> Value:
    return np.exp(size * log_ndtr(mu))


def chance_of_no_mle(mu: Value, size: int) -> Value:
    return chance_of_no_negatives(mu, size) + chance_of_no_negatives(-mu, size)


def chance_negative(mu: Value, sigma: Value = 1.0) -> Array:
    return ndtr(-mu / sigma)


@dataclasses.dataclass(frozen=True)
class Signs:
    negatives: int
    size: int

    @cached_property
    def in_mu(self) -> FitResult:
        return fit("normal", count_sample(0.0, self.negatives, self.size), fixed={"sigma2": 1.0})

    @cached_property
    def in_theta(self) -> FitResult:
        """The same likelihood in θ = Φ(−μ), the chance of a negative."""
        return fit("bernoulli", [1, 0], weights=[self.negatives, self.size - self.negatives])

    @cached_property
    def interval(self) -> tuple[float, float]:
        return self.in_mu.interval("mu")

    @cached_property
    def sigma_free(self) -> FitResult:
        return fit("normal", self.in_mu.sample)

    @cached_property
    def ridge(self) -> Section:
        """ℓ(μ, σ), seen from the point of its ridge where σ = 1."""
        known = self.in_mu
        model, sample = known.model, known.sample
        hessian = None
        if known.theta:
            # The score is zero on the ridge, so the chain rule needs only d(σ²)/dσ = 2.
            hessian = model.derivatives(known.theta, sample)[2] * np.outer([1, 2], [1, 2])
        return Section(
            (model.parameters[0], _SIGMA),
            lambda mu, sigma: model.loglik((mu, sigma * sigma), sample),
            centre=(known.anchor[0], 1.0),
            top=known.loglik or 0.0,
            has_peak=known.theta is not None,
            unique=False,
            hessian=hessian,
            allows=lambda mu, sigma: sigma > 0,
        )
