"""The likelihood of a model for one number, whose observations may be censored."""

from typing import TYPE_CHECKING

import numpy as np

from mle_core.models.base import SampleLikelihood
from mle_core.numerics.arrays import Array
from mle_core.sample import count_sample
from mle_core.search.likelihood import EMStep
from mle_core.search.parameter import Theta

if TYPE_CHECKING:
    from mle_core.models.scalar import ScalarModel


class ScalarLikelihood(SampleLikelihood):
    model: "ScalarModel"

    @property
    def cost(self) -> int:
        exact = self.sample.tally[0] if self.model.discrete else self.sample.values
        return max(1, len(exact) + sum(len(each.weights) for each in self.sample.censored_groups))

    def walls(self) -> Array | None:
        ends_are_parameters = tuple(map(str, self.model.ends)) == self.names
        usable = ends_are_parameters and not self.sample.is_censored
        return np.array(self.sample.extremes) if usable else None

    def em(self) -> EMStep | None:
        return self.model.em(self)

    def kinks(self) -> Array:
        return np.concatenate([self.sample.values, self.sample.lower, self.sample.upper])

    def information(self, theta: Theta) -> Array | None:
        if self.sample.is_censored:
            return self._information_in_a_count(theta)
        if (information := super().information(theta)) is None and self.smooth:
            # The parameter that makes the family irregular is held, as a Pareto's minimum may be.
            return self.size * self.model.information_by_quadrature(theta)
        return information

    def _information_in_a_count(self, theta: Theta) -> Array | None:
        """Only a count on each side of one limit says how another sample would be censored."""
        ends = np.concatenate([self.sample.lower, self.sample.upper])
        limits = ends[np.isfinite(ends)]
        if self.sample.exact_size or len(limits) != len(self.sample.lower) or np.ptp(limits):
            return None
        total = np.zeros(1)
        for below in (0, 1):
            log_chance, score, _ = self.model.derivatives(theta, count_sample(limits[0], below, 1))
            total = total + np.einsum("...,...i,...j->...ij", np.exp(log_chance), score, score)
        return self.size * total
