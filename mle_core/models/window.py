"""The chance that a value falls between two limits, as a function of a model's parameters."""

import math
from itertools import pairwise
from typing import Protocol

import numpy as np
from scipy.special import expit, logsumexp

from mle_core.errors import DataError
from mle_core.models.censoring import jet_by_differences
from mle_core.models.compiled import as_columns, as_numbers, unpack
from mle_core.models.scalar import ScalarModel
from mle_core.numerics.arrays import Array, Numbers, end_to_end, stack
from mle_core.sample import Sample
from mle_core.search.likelihood import Derivatives
from mle_core.search.parameter import Theta

_MOST_LOSS = 1e7  # times the rounding error in one number
_MOST_COUNTS, _SPARE_COUNTS = 20_000, 200

# The tanh-sinh rule on (0, 1), and the exp-sinh rule on (0, ∞).
_STEPS = np.arange(-80, 81) / 16
_LOGITS, _SLOPES = np.pi * np.sinh(_STEPS), np.pi / 16 * np.cosh(_STEPS)
_EVERY_OTHER = np.where(np.arange(len(_STEPS)) % 2, 0.0, 2.0)


class WindowChance(Protocol):
    """ln P(lower < X ≤ upper). It is NaN where floating point cannot give it to nine places."""

    cost: int

    def log_chance(self, theta: Theta) -> Array: ...

    def derivatives(self, theta: Theta) -> Derivatives: ...


def log_between(
    model: ScalarModel, lower: Numbers, upper: Numbers, theta: Theta
) -> tuple[Array, Array]:
    """ln P(lower < X ≤ upper), and the logarithm of the smaller tail that it was taken from."""

    def tail(x: Numbers, above: bool) -> Array:
        if isinstance(x, float) and math.isinf(x):
            return np.array(0.0 if (x < 0) == above else -np.inf)
        return (model.log_survival if above else model.log_cdf)(x, theta)

    up_to, beyond = tail(upper, False), tail(lower, True)
    outer = np.minimum(up_to, beyond)
    inner = np.where(up_to < beyond, tail(lower, False), tail(upper, True))
    return outer + np.log(-np.expm1(inner - outer)), outer


class ByTails:
    """For a model with a distribution function: one censored observation's likelihood."""

    cost = 4

    def __init__(self, model: ScalarModel, lower: float, upper: float) -> None:
        self._model, self._ends = model, (lower, upper)
        self._sample = Sample.from_intervals([lower], [upper])

    @np.errstate(all="ignore")
    def log_chance(self, theta: Theta) -> Array:
        chance, tail = log_between(self._model, *self._ends, theta)
        return np.where((1 - tail) * np.exp(tail - chance) < _MOST_LOSS, chance, np.nan)

    def derivatives(self, theta: Theta) -> Derivatives:
        return self.log_chance(theta), *self._model.derivatives(theta, self._sample)[1:]


class ByQuadrature:
    """For a typed formula. The nodes are finest around the `marks`, where the data lie."""

    def __init__(self, model: ScalarModel, lower: float, upper: float, marks: Array) -> None:
        self._model, self._lower, self._upper, self._marks = model, lower, upper, marks
        self._spread = float(np.ptp(marks) or abs(marks[0]) or 1.0)
        self._counts = np.empty(0)
        if model.discrete:
            reach = _SPARE_COUNTS + self._spread
            first, last = max(lower + 1, marks[0] - reach), min(upper, marks[-1] + reach)
            if last - first > _MOST_COUNTS:
                raise DataError(
                    "These counts are too spread out to add up a typed formula between the "
                    "limits: use a built-in family."
                )
            self._counts = np.arange(np.floor(first), last + 1)
        self.cost = len(self._counts) + 4 * len(_STEPS)

    def _panels(self, theta: Theta) -> list[tuple[Numbers, Numbers]]:
        if self._model.discrete:  # far from the data, an integral stands in for the sum
            first, last = self._counts[0] - 0.5, self._counts[-1] + 0.5
            tails = (self._lower + 0.5, first), (last, self._upper + 0.5)
            return [(low, high) for low, high in tails if low < high]
        model = self._model
        low, high = model.support(theta)
        low, high = np.maximum(low, self._lower), np.minimum(high, self._upper)
        kinks = (theta[model.names.index(name)] for name in model.nonsmooth)
        cuts = np.sort(stack([np.clip(at, low, high) for at in (*self._marks, *kinks)]))
        ends = [low, *np.moveaxis(cuts, -1, 0), high]
        return list(pairwise(ends))

    def _nodes(self, theta: Theta) -> tuple[Array, Array, Array]:
        """Along a last axis: places, weights, and the factor that gives a rule half as fine."""
        places, weights = [self._counts], [np.ones(len(self._counts))]
        for low, high in (as_columns(as_numbers(ends)) for ends in self._panels(theta)):
            width = np.maximum(high - low, 0)
            if np.isfinite(width).all():
                near = width * expit(-np.abs(_LOGITS))
                places.append(np.where(_LOGITS < 0, low + near, high - near))
                weights.append(width * _SLOPES * expit(_LOGITS) * expit(-_LOGITS))
            else:
                reach = self._spread * np.exp(_LOGITS / 2)
                places.append(np.where(np.isfinite(low), low + reach, high - reach))
                weights.append(reach * _SLOPES / 2)
        coarse = np.concatenate([weights[0], *[_EVERY_OTHER] * (len(places) - 1)])
        return end_to_end(places), end_to_end(weights), coarse

    def _shares(self, theta: Theta) -> tuple[Array, Array, Array]:
        """The nodes, the share of the chance at each, and its logarithm."""
        x, weights, coarse = self._nodes(theta)
        logs = self._model.log_formula(x, as_columns(theta)) + np.log(weights)
        logs = np.where(logs < np.inf, logs, -np.inf)
        total = logsumexp(logs, axis=-1)
        shares = np.exp(logs - total[..., None])
        resolved = (np.abs(shares @ coarse - 1) < 1e-4) & (np.abs(total) < _MOST_LOSS)
        return x, shares, np.where(resolved, total, np.nan)

    @np.errstate(all="ignore")
    def log_chance(self, theta: Theta) -> Array:
        return self._shares([np.asarray(each, dtype=float) for each in theta])[2]

    @np.errstate(all="ignore")
    def derivatives(self, theta: Theta) -> Derivatives:
        theta = [np.asarray(each, dtype=float) for each in theta]
        if self._model.nonsmooth:  # the nodes move with the parameters
            return unpack(jet_by_differences(self.log_chance, theta), len(theta))
        x, shares, total = self._shares(theta)
        _, scores, hessians = (
            np.nan_to_num(each, posinf=0, neginf=0)
            for each in self._model.formula_derivatives(x, as_columns(theta))
        )
        score = np.einsum("...n,...ni->...i", shares, scores)
        centred = np.sqrt(shares)[..., None] * (scores - score[..., None, :])
        return (
            total,
            score,
            np.einsum("...n,...nij->...ij", shares, hessians) + centred.mT @ centred,
        )
