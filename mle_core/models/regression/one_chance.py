"""Binomial counts that share one chance p, though their numbers of trials differ."""

import numpy as np

from mle_core.models.regression.design import Covariates
from mle_core.models.regression.likelihood import Regression
from mle_core.models.regression.model import RegressionModel
from mle_core.numerics.arrays import Array, Traced
from mle_core.sample import Sample
from mle_core.search.parameter import Fixed, Theta
from mle_core.search.theory import Theory
from mle_core.search.verdict import ONE_PEAK, Proof


class _Pooling(Theory[Regression]):
    def closed_form(self, data: Regression, fixed: Fixed) -> tuple[float, ...]:
        rows = data.whole.responses
        return (float(rows.weights @ rows.lower / (rows.weights @ np.asarray(rows.trials))),)

    def global_argument(self, data: Regression, fixed: Fixed) -> Proof:
        return ONE_PEAK


class OneChance(Regression):
    """A regression on nothing with the identity link, whose intercept is p itself."""

    theory = _Pooling()

    def __init__(self, model: RegressionModel, sample: Sample, covariates: Covariates) -> None:
        super().__init__(model, sample, covariates)
        self.parameters, self.names = model.family.parameters, model.family.names

    def loglik(self, theta: Theta) -> Array:
        value = np.where(self.contains(theta), super().loglik(theta), -np.inf)
        return value if isinstance(value, Traced) else value[()]

    def starts(self) -> list[Theta]:
        return [(0.5,)]
