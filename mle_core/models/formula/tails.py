"""A typed model's distribution function, by quadrature, for censored observations."""

from itertools import pairwise

import numpy as np
from scipy.special import expit

from mle_core.models.censoring import jet_by_differences, log_difference
from mle_core.models.compiled import Compiled, as_columns, upper_triangle
from mle_core.models.formula.pieces import joins
from mle_core.models.scalar import ScalarModel
from mle_core.numerics.arrays import Array, Numbers, stack
from mle_core.search.parameter import Theta

# Even steps in the logarithm of the distance from a limit suit a density of any width.
_STEPS = np.arange(-108, 109) / 4
_LOGS = _STEPS + np.exp(_STEPS - 22) - np.exp(-_STEPS - 22)
_SLOPES = (1 + np.exp(_STEPS - 22) + np.exp(-_STEPS - 22)) / 4
_ALTERNATING = (-1.0) ** np.arange(len(_STEPS))  # leaves the change from halving the step
_COUNTED = np.arange(200.0)  # terms of a sum; an integral stands in for the rest
_LARGEST_COUNT = 1e12
_AT_ONCE = 64
#: About how many values of the density one chance takes.
COST = 2 * len(_STEPS)


class Quadrature:
    """ln P(X ≤ x), or ln P(X > x) if `above`, as `mle_core.models.censoring.Tail` gives it."""

    def __init__(self, model: ScalarModel, above: bool) -> None:
        self._model, self._above = model, above
        places = [] if model.discrete else joins(model.formula)
        self._joins = [Compiled(place, model.names) for place in places]

    def value(self, x: Numbers, theta: Theta) -> Array:
        return self._in_batches(x, theta, False)[..., 0]

    def jet(self, x: Array, theta: Theta) -> Array:
        if all(
            each.discrete or each.name not in self._model.nonsmooth
            for each in self._model.parameters
        ):
            return self._in_batches(x, theta, True)
        x, *theta = np.broadcast_arrays(x, *theta)  # the ends of the integral move too
        return jet_by_differences(lambda at: self.value(x[..., None, None], at), theta)

    @np.errstate(all="ignore")
    def _in_batches(self, x: Numbers, theta: Theta, with_slopes: bool) -> Array:
        grids = np.broadcast_arrays(*(np.asarray(each, dtype=float) for each in (x, *theta)))
        rows = np.reshape(grids, (len(grids), -1))
        batches = np.array_split(rows, 1 + rows.shape[1] // _AT_ONCE, axis=1)
        jets = np.concatenate([self._tail(b[0], list(b[1:]), with_slopes) for b in batches])
        return jets.reshape(*grids[0].shape, jets.shape[-1])

    def _tail(self, x: Array, theta: Theta, with_slopes: bool) -> Array:
        """A tail that holds a narrow, distant peak is better had as one minus the other."""
        own, own_error = self._integral(x, theta, self._above, with_slopes)
        other, other_error = self._integral(x, theta, not self._above, with_slopes)
        odds = 1 / np.expm1(-other[:, 0])
        if with_slopes:
            rest = log_difference(np.zeros_like(other), other, len(theta))
        else:
            rest = -np.log1p(odds)[:, None]
        better = (odds >= 0) & (other_error * odds < own_error)
        better &= other_error < np.maximum(own_error, 1e-3)  # or it has missed a peak altogether
        jet = np.where(better[:, None], rest, own)
        jet[:, 0] = np.minimum(jet[:, 0], 0)
        return jet

    def _integral(
        self, x: Array, theta: Theta, above: bool, with_slopes: bool
    ) -> tuple[Array, Array]:
        """The jet of one tail's logarithm, and the relative error in that tail."""
        nodes, weights, doubts = self._nodes(x, theta, above)
        logs = self._model.log_formula(nodes, as_columns(theta)) + np.log(weights)
        logs = np.where(logs < np.inf, logs, -np.inf)
        top = logs.max(axis=1, keepdims=True).clip(-1e300)
        terms = np.exp(logs - top)
        total = terms.sum(axis=1, keepdims=True)
        shares = terms / total.clip(1)
        value = top + np.log(total)
        error = np.abs((shares * doubts).sum(axis=1)) + 1e-15
        if not with_slopes:
            return value, error
        _, scores, hessians = (
            np.nan_to_num(each, posinf=0, neginf=0)
            for each in self._model.formula_derivatives(nodes, as_columns(theta))
        )
        score = np.einsum("rn,rni->ri", shares, scores)
        centred = np.sqrt(shares)[..., None] * (scores - score[:, None])
        hessian = np.einsum("rn,rnij->rij", shares, hessians) + centred.mT @ centred
        i, j = np.transpose(upper_triangle(len(theta)))
        return np.hstack([value, score, hessian[:, i, j]]), error

    def _nodes(self, x: Array, theta: Theta, above: bool) -> list[Array]:
        """For each row: places, weights, and factors that sum the shares to an error."""
        low, high = (np.broadcast_to(end, x.shape) for end in self._model.support(theta))
        side, end = (1, high) if above else (-1, low)
        if self._model.discrete:
            first = np.maximum(np.floor(x) + 1, low) if above else np.minimum(np.floor(x), high)
            counts = first[:, None] + side * _COUNTED
            inside = (side * (end[:, None] - counts) >= 0) * 1.0
            far, weights, doubts = _panel(counts[:, -1] + side / 2, end + side / 2, side, 1.0)
            panels = [
                (counts, inside, np.zeros_like(counts)),
                (far, weights * (np.abs(far) < _LARGEST_COUNT), doubts),
            ]
        else:
            start = np.clip(x, low, high)
            between = (start, end)[::side]
            cuts = [np.clip(code.value(0.0, *theta)[0], *between) for code in self._joins]
            edges = np.sort(stack([start, *cuts, end]))[:, ::side].T
            panels = [_panel(a, b, side, np.abs(a) + (a == 0)) for a, b in pairwise(edges)]
        return [np.hstack(parts) for parts in zip(*panels, strict=True)]


def _panel(start: Array, end: Array, side: int, size: Numbers) -> tuple[Array, Array, Array]:
    width, start, end = (each[:, None] for each in (np.fmax(side * (end - start), 0), start, end))
    endless = np.isinf(width)
    reach = np.reshape(size, (-1, 1)) * np.exp(_LOGS)
    gone, left = np.where(endless, reach, width * expit(_LOGS)), width * expit(-_LOGS)
    nodes = np.where(gone <= left, start + side * gone, end - side * left)
    weights = _SLOPES * np.where(endless, reach, gone * expit(-_LOGS))
    # What lies closer to the end than floats can follow may be lost, if the density has a pole.
    return nodes, weights, np.where(left < 1e-13 * np.abs(end), 1.0, _ALTERNATING)
