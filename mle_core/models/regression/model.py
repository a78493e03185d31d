"""What a regression says of each row before the covariates come in."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from mle_core.errors import UnsuitableError
from mle_core.formatting import plain
from mle_core.models.base import SampleLikelihood
from mle_core.models.families.counts import Binomial, binomial, binomial_quantile
from mle_core.models.family import Family
from mle_core.models.regression.links import LinkFunction
from mle_core.models.regression.responses import Responses
from mle_core.models.regression.terms import terms_of
from mle_core.numerics.arrays import Array, Indices, Mask, Numbers
from mle_core.sample import Sample
from mle_core.search.likelihood import Likelihood
from mle_core.search.parameter import Fixed, Theta


@dataclass(eq=False)
class RegressionModel:
    """A family and a link, with each row's `trials` or `exposure` if the family takes them."""

    family: Family
    link: LinkFunction
    trials: Array | None = None
    exposure: Array | None = None

    @property
    def name(self) -> str:
        return f"{self.family.name} regression"

    @property
    def title(self) -> str:
        return f"{self.family.title} regression"

    def on(self, rows: Indices) -> Self:
        trials, exposure = (e if e is None else e[rows] for e in (self.trials, self.exposure))
        return replace(self, trials=trials, exposure=exposure)

    def family_theta(self, eta: Numbers, others: Theta) -> list[Numbers]:
        """The family's own parameters, in its order, where the predictor is `eta`."""
        own = self.family.names.index(str(self.family.regressed))
        value = terms_of(type(self.family), self.link.name).inverse.value(0.0, 1.0, eta)[0]
        return [*others[:own], value, *others[own:]]

    def quantile(self, u: Array, theta: Sequence[Numbers]) -> Array:
        if self.trials is None:
            return self.family.quantile(u, theta)
        return binomial_quantile(u, self.trials, theta[0])

    def responses(self, sample: Sample) -> tuple[Responses, Mask | None]:
        """Checked against the family; and which rows say anything, unless all do."""
        family, (lower, upper, weights) = self.family, sample.rows
        self._check(sample)
        offset = None if self.exposure is None else np.log(self.exposure)
        if upper is lower and self.trials is None and not sample.is_weighted:
            return Responses(family, self.link, lower, upper, weights, False, None, offset), None
        said = weights > 0 if self.trials is None else (weights > 0) & (self.trials > 0)
        if upper is not lower:
            low, high = family.constant_support or (-np.inf, np.inf)
            top = high if self.trials is None else self.trials
            exact = lower == upper
            if family.discrete:
                lower, upper = np.maximum(np.floor(lower), -1), np.minimum(np.floor(upper), top)
                exact |= upper - lower == 1
            low -= family.discrete
            lower = np.where(exact, upper, np.where(lower <= low, -np.inf, lower))
            upper = np.where(exact | (upper < top), upper, np.inf)
            said &= np.isfinite(lower) | np.isfinite(upper)
            upper = lower if exact.all() else upper
        if not said.any():
            raise UnsuitableError("No row says anything", "give one with at least one trial")
        seen = lower, upper, weights, sample.is_weighted, self.trials, offset
        return Responses(family, self.link, *seen), None if said.all() else said

    def _check(self, sample: Sample) -> None:
        lower, upper, weights = sample.rows
        if self.trials is None or lower.ndim > 1:
            self.family.check(sample)
        else:
            least = np.where(lower < upper, np.floor(lower) + 1, lower)
            if len(over := np.flatnonzero((least > self.trials) & (weights > 0))):
                row = over[0]
                raise UnsuitableError(
                    f"Row {row + 1} has {'at least ' * bool(lower[row] < upper[row])}"
                    f"{plain(least[row], 15)} successes in {plain(self.trials[row], 15)} trials",
                    "correct the count or its trials",
                )
            binomial(max(1, int(self.trials.max()))).check(sample)
        if sample.extremes[0] == 0 and not self.family.discrete and self.family.ends[0] == 0:
            raise UnsuitableError(
                f"The {self.title} needs times above 0, but the data include 0",
                "give it as below some limit, or correct it",
            )

    def has_design_of(self, other: "RegressionModel") -> bool:
        pairs = (self.trials, other.trials), (self.exposure, other.exposure)
        same = (
            a is b or (a is not None and b is not None and np.array_equal(a, b)) for a, b in pairs
        )
        return self.link.name == other.link.name and all(same)

    def reduction_to_family(self, smaller: Likelihood) -> Fixed | None:
        """What to hold in the family to get one that was fitted with no covariates."""
        if not isinstance(smaller, SampleLikelihood) or self.exposure is not None:
            return None
        if self.trials is None:
            return self.family.reduction_to(smaller.model, smaller.fixed)
        same = isinstance(smaller.model, Binomial) and (self.trials == smaller.model.trials).all()
        return smaller.fixed if same else None
