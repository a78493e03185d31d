"""The beta family, for proportions."""

import math
from typing import Any

import numpy as np
import sympy as sp
from scipy import special

from mle_core.models.base import ONE_PEAK, Fixed, Theta
from mle_core.models.compiled import X, symmetric
from mle_core.models.family import Flexible
from mle_core.models.parameter import Parameter
from mle_core.models.special import betaln, hurwitz, log1p, trigamma_gap
from mle_core.models.spelling import spell
from mle_core.models.summaries import mean_of, moments, positive_or
from mle_core.models.tails import log_beta_below
from mle_core.sample import Array, Sample

a, b = sp.symbols("a b", real=True)


class Beta(Flexible):
    name, title = "beta", "beta"
    parameters = (Parameter("a", "a", "a", 0, pushes=1), Parameter("b", "b", "b", 0, pushes=-1))
    width, narrows_at, concave = "a", math.inf, False
    ends, open_support = (0, 1), True
    formula = (a - 1) * sp.log(X) + (b - 1) * log1p(-X) - betaln(a, b)
    log_cdf_formula = log_beta_below(a, b, X, 1 - X)
    log_survival_formula = log_beta_below(b, a, 1 - X, X)
    spelling = spell("beta(a, b)", "beta(x, a, b)")

    def axis(self, x: Any) -> Any:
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

    def quantile(self, u: Any, theta: Theta) -> Any:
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

    def global_argument(self, sample: Sample, fixed: Fixed) -> str | None:
        return None if sample.is_censored else ONE_PEAK
