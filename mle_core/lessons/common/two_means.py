"""½N(a, 1) + ½N(b, 1): the simplest likelihood with a saddle between two peaks."""

import itertools

import numpy as np
import sympy as sp
from scipy.special import ndtri, roots_hermitenorm

from mle_core.draws import Draws
from mle_core.models.compiled import X, as_columns, as_numbers
from mle_core.models.scalar import ScalarModel
from mle_core.models.special import log_add_exp
from mle_core.numerics.arrays import Array
from mle_core.numerics.summaries import quantiles
from mle_core.sample import Sample
from mle_core.search.parameter import Fixed, Parameter, Theta

a, b = sp.symbols("a b", real=True)
_NODES, _WEIGHTS = roots_hermitenorm(100)


class TwoMeans(ScalarModel):
    name, title = "two_means", "two-means mixture"
    parameters = (Parameter("a", "a", "a"), Parameter("b", "b", "b"))
    formula = log_add_exp(-((X - a) ** 2) / 2, -((X - b) ** 2) / 2) - sp.log(8 * sp.pi) / 2

    def __reduce__(self) -> str:
        return "TWO_MEANS"  # another process keeps the code it has already derived

    def starts(self, sample: Sample, fixed: Fixed) -> list[Theta]:
        """Both orders of each pair, so that the search meets both mirror-image peaks."""
        places = quantiles(*sample.points, (0, 0.25, 0.75, 1))
        return [*itertools.permutations(places, 2)]

    def draw(self, theta: Theta, shape: int | tuple[int, ...], draws: Draws) -> Array:
        u = draws.uniform(*np.atleast_1d(shape), 2)
        return np.where(u[..., 0] < 0.5, theta[0], theta[1]) + ndtri(u[..., 1])

    def information(self, theta: Theta) -> Array:
        """By Gauss–Hermite quadrature under each component."""
        first, second = as_columns(as_numbers(theta))
        x = np.concatenate(np.broadcast_arrays(first + _NODES, second + _NODES), axis=-1)
        return self.expected_curvature(x, np.tile(_WEIGHTS, 2) / (2 * _WEIGHTS.sum()), theta)


TWO_MEANS = TwoMeans()
