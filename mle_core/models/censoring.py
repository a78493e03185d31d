"""The censored observations' share of the log-likelihood, and its derivatives."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, Protocol

import numpy as np

from mle_core.models.compiled import (
    Compiled,
    as_columns,
    blocks,
    upper_triangle,
    weighted_sum,
)
from mle_core.models.condensing import condensed
from mle_core.numerics.arrays import Array, Numbers, stack
from mle_core.sample import Sample
from mle_core.search.parameter import Theta

# Central differences of order six.
_OFFSETS = np.arange(-3.0, 4.0)
_FIRST = np.array([-1, 9, -45, 0, 45, -9, 1]) / 60
_SECOND = np.array([2, -27, 270, -490, 270, -27, 2]) / 180


class Tail(Protocol):
    """ln P(X ≤ x), or ln P(X > x), for any x, inside the support or not."""

    def value(self, x: Numbers, theta: Theta) -> Array: ...

    def jet(self, x: Array, theta: Theta) -> Array: ...


class TailByFormula:
    """The upper tail if `above`."""

    def __init__(
        self, code: Compiled, ends: Callable[[Theta], Any], above: bool, whole: bool
    ) -> None:
        self._code, self._ends, self._whole = code, ends, whole
        self._outside = (0.0, -np.inf) if above else (-np.inf, 0.0)

    def value(self, x: Numbers, theta: Theta) -> Array:
        x, before, after = self._place(x, theta)
        return self._extended(self._code.value(x, *theta)[0], before, after)

    def jet(self, x: Array, theta: Theta) -> Array:
        x, before, after = self._place(x, theta)
        jet = stack([*self._code.jet(x, *theta), before, after])[..., :-2]
        value = self._extended(jet[..., 0], before, after)
        # A tail that is all or nothing, to rounding, does not move with the parameters.
        jet[(value == 0) | (value == -np.inf)] = 0
        jet[..., 0] = value
        return jet

    def _extended(self, inside: Numbers, before: Numbers, after: Numbers) -> Array:
        return np.where(before, self._outside[0], np.where(after, self._outside[1], inside))

    def _place(self, x: Numbers, theta: Theta) -> tuple[Any, Any, Any]:
        low, high = self._ends(theta)
        if self._whole:
            x = np.floor(x)
            return x, x < low, x >= high
        return x, x <= low, x >= high


def _log_chances(
    tails: tuple[Callable[[Array, Theta], Array], ...],
    value_of: Callable[[Array], Array],
    difference: Callable[[Array, Array], Array],
    theta: Theta,
    sample: Sample,
) -> Iterator[tuple[Array, Array]]:
    """Blocks of the censored rows' log-probabilities, as values or as jets, with their weights."""
    (below, above), columns = tails, as_columns(theta)
    for kind, group in zip(("left", "right", "between"), sample.censored_groups, strict=True):
        for block in blocks(theta, len(group.weights)):
            lower, upper, weights = (field[block] for field in group)
            if kind == "left":
                yield below(upper, columns), weights
            elif kind == "right":
                yield above(lower, columns), weights
            else:
                # Subtract in the smaller tail, where the probabilities keep their digits.
                up_to, beyond = below(upper, columns), above(lower, columns)
                left = value_of(up_to) < value_of(beyond)
                inner = np.where(left, below(lower, columns), above(upper, columns))
                yield difference(np.where(left, up_to, beyond), inner), weights


def censored_loglik(below: Tail, above: Tail, theta: Theta, sample: Sample) -> Array:
    def difference(outer: Array, inner: Array) -> Array:
        return outer + np.log(-np.expm1(inner - outer))

    found = _log_chances((below.value, above.value), lambda v: v, difference, theta, sample)
    return sum((weighted_sum(terms, weights) for terms, weights in found), np.zeros(()))


def censored_jet(below: Tail, above: Tail, theta: Theta, sample: Sample) -> Array:
    difference = partial(log_difference, count=len(theta))
    found = _log_chances((below.jet, above.jet), lambda j: j[..., :1], difference, theta, sample)
    return sum((weights @ jets for jets, weights in found), np.zeros(()))


def log_difference(outer: Array, inner: Array, count: int) -> Array:
    """The jet of ln(exp(outer) − exp(inner))."""
    gap = outer - inner
    odds = 1 / np.expm1(gap[..., :1])
    gap = np.where(odds == 0, 0.0, gap)
    jet = outer + odds * gap
    jet[..., 0] = outer[..., 0] - np.log1p(odds[..., 0])
    i, j = 1 + np.transpose(upper_triangle(count))
    jet[..., 1 + count :] -= odds * (1 + odds) * gap[..., i] * gap[..., j]
    return jet


def censored_jet_by_differences(
    below: Tail, above: Tail, theta: Theta, scales: Theta, sample: Sample
) -> Array:
    """For tails with no derivatives in closed form. Each jet costs dozens of evaluations."""

    def jet_on(data: Sample) -> Array:
        return jet_by_differences(lambda t: censored_loglik(below, above, t, data), theta, scales)

    if likeness := condensed(sample):
        jet, exact = jet_on(likeness), censored_loglik(below, above, theta, sample)
        if (np.abs(jet[..., 0] - exact) <= 1e-12 * np.abs(exact)).all():
            jet[..., 0] = exact
            return jet
    return jet_on(sample)


def jet_by_differences(
    function: Callable[[Theta], Array], theta: Theta, scales: Theta | None = None
) -> Array:
    """The jet of a function that varies smoothly over `scales`, to about ten digits."""
    if scales is None:
        scales = [np.abs(each) / 30 + (each == 0) * 1e-3 for each in theta]
    count = len(theta)
    point, steps = np.broadcast_arrays(stack(theta), stack(scales))
    steps = np.exp2(np.floor(np.log2(steps / 64)))  # a power of two adds on without rounding
    i, j = np.transpose(upper_triangle(count))
    directions = np.maximum(np.eye(count)[i], np.eye(count)[j])
    moves = _OFFSETS[:, None] * directions[:, None, :] * steps[..., None, None, :]
    values = function(list(np.moveaxis(point[..., None, None, :] + moves, -1, 0)))
    values = np.broadcast_to(values, moves.shape[:-1])
    rises = values - values[..., 3:4]
    seconds = rises @ _SECOND
    own = seconds[..., i == j]
    mixed = np.where(i == j, seconds, (seconds - own[..., i] - own[..., j]) / 2)
    score = (rises @ _FIRST)[..., i == j] / steps
    return np.concatenate([values[..., 0, 3:4], score, mixed / steps[..., i] / steps[..., j]], -1)
