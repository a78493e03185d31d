"""A regression's ℓ in the coordinates of a basis, where Newton's method is at its best."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import cast

import numpy as np
from scipy.linalg import blas

from mle_core.models.compiled import BLOCK
from mle_core.models.regression.responses import Block, Responses
from mle_core.numerics.arrays import Array, stack
from mle_core.sample import Sample
from mle_core.search.likelihood import Derivatives, Likelihood
from mle_core.search.parameter import Parameter, Theta

_ZERO = cast(Array, np.float64(0))  # adds ten times as quickly as an array does


@cache
def _coordinates(count: int) -> tuple[Parameter, ...]:
    return tuple(Parameter(f"c{place}", "c", "c") for place in range(count))


class Linear(Likelihood):
    """The parameters are a multiple of each of `vectors`, then the family's other one."""

    def __init__(self, responses: Responses, vectors: Array) -> None:
        self.responses, self.vectors, self.count = responses, vectors, len(vectors)
        self.parameters = _coordinates(self.count) + responses.family.unregressed
        self.rows = vectors.shape[1]

    @property
    def block(self) -> int:
        """Rows at a time: with few columns, the working arrays would outweigh the design."""
        quarter = self.vectors.size // 4
        return BLOCK // 8 if quarter < BLOCK // 8 else min(BLOCK, quarter)

    def _at(self, point: Array, block: Block) -> tuple[Array, list[Array]]:
        """The vectors on some rows, and what `Terms` needs of the parameters there."""
        vectors, offset = self.vectors[:, block], self.responses.offset
        eta = point[..., : self.count] @ vectors
        if offset is not None:
            eta += offset[block]
        if len(self.parameters) == self.count:
            return vectors, [eta]
        return vectors, [eta, point[-1] if point.ndim == 1 else point[..., -1:]]

    def _length(self, point: Array) -> int:
        return (
            self.block
            if point.ndim == 1
            else max(32, BLOCK * point.shape[-1] // max(1, point.size))
        )

    def _where_possible(self, point: Array, total: Array) -> Array:
        total = total + self.responses.constant
        if point.ndim == 1 and total == total and (len(point) == self.count or point[-1] > 0):
            return total
        if len(self.parameters) > self.count:
            total = np.where(point[..., -1] > 0, total, -np.inf)
        return np.fmax(total, -np.inf)

    def loglik(self, theta: Theta) -> Array:
        return self.loglik_of(stack(theta))

    @np.errstate(all="ignore")
    def loglik_of(self, point: Array) -> Array:
        """At points along the last axis."""
        responses, total = self.responses, _ZERO
        for kind, block in responses.blocks(self._length(point)):
            terms = responses.terms.value(kind, *responses.seen(block), self._at(point, block)[1])
            total = total + terms.dot(responses.weights[block])
        return self._where_possible(point, total)

    def derivatives(self, theta: Theta) -> Derivatives:
        return self.derivatives_of(stack(theta))

    @np.errstate(all="ignore")
    def derivatives_of(self, point: Array) -> Derivatives:
        responses, count, terms = self.responses, self.count, self.responses.terms
        total, score = _ZERO, np.zeros(point.shape)
        hessian = np.zeros((*point.shape, point.shape[-1]))
        for kind, block in responses.blocks(self._length(point)):
            (vectors, at), weights = self._at(point, block), responses.weights[block]
            value, *jet = terms.jet(kind, *responses.seen(block), at)
            total = total + value @ weights
            score[..., :count] += (jet[0] * weights) @ vectors.T
            if len(at) > 1:
                score[..., -1] += (jet[1] * weights).sum(axis=-1)
            _add_curvature(hessian, jet[len(at) :], vectors, weights)
        return self._where_possible(point, total), score, hessian

    @np.errstate(all="ignore")
    def information(self, theta: Theta) -> Array | None:
        responses, point = self.responses, stack(theta)
        if responses.is_censored:
            return None
        family, total = responses.family, np.zeros((*point.shape, point.shape[-1]))
        own = family.names.index(str(family.regressed))
        for _, block in responses.blocks(self._length(point)):
            vectors, (eta, *others) = self._at(point, block)
            value, slope, _ = responses.terms.inverse.jet(0.0, 1.0, eta)
            each = family.information([*others[:own], value, *others[own:]])
            assert each is not None
            entries = [each[..., own, own] * slope**2]
            if others:
                entries += [each[..., 0, 1] * slope, each[..., 1 - own, 1 - own]]
            weights = responses.weights[block] * responses.seen(block)[2]
            _add_curvature(total, [np.nan_to_num(e, posinf=0) for e in entries], vectors, weights)
        return total

    def least_squares(self, targets: Array) -> Array:
        """The coordinates that come closest to a predictor for each row, frequencies aside."""
        sums = self.vectors.dot(targets)
        return blas.dscal(1 / self.rows, sums) if self.count else sums

    @np.errstate(all="ignore")
    def starts(self) -> list[Theta]:
        responses, family = self.responses, self.responses.family
        targets = responses.guesses()
        line = self.least_squares(targets)
        if family.discrete:
            return [[*line, *[1.0] * len(family.unregressed)]]
        # What the line leaves over is roughly a sample from the family.
        every = slice(None, None, 1 + self.rows // 2000)
        left = targets[every] - line @ self.vectors[:, every]
        sample = Sample(np.exp(left.clip(-100, 100)) if responses.on_log_axis else left)
        held = {name: value for name, value in self.fixed.items() if np.ndim(value) == 0}
        guess = dict(zip(family.names, family.starts(sample, held)[0], strict=True))
        shift = responses.link.forward(guess.pop(str(family.regressed)))
        return [[*(line + shift * self.vectors.mean(axis=1)), *guess.values()]]

    def thinned(self, rows: int) -> "Linear":
        every = slice(None, None, -(-self.rows // rows) | 1)  # odd, in case the rows alternate
        few = self.responses.taking(every)
        few = replace(few, weights=few.weights * (self.rows / len(few)), is_weighted=True)
        return Linear(few, np.ascontiguousarray(self.vectors[:, every])).holding(self.fixed)


def _add_curvature(total: Array, entries: Sequence[Array], vectors: Array, weights: Array) -> None:
    """`entries` are each row's second derivatives in (η, other), as an upper triangle."""
    count = len(vectors)
    total[..., :count, :count] += ((entries[0] * weights)[..., None, :] * vectors) @ vectors.T
    if len(entries) > 1:
        across = (entries[1] * weights) @ vectors.T
        total[..., :count, -1] += across
        total[..., -1, :count] += across
        total[..., -1, -1] += (entries[2] * weights).sum(axis=-1)
