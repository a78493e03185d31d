"""The rows of a regression without their covariates: what was seen, and its term in ℓ."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from mle_core.models.compiled import BLOCK
from mle_core.models.family import Family
from mle_core.models.regression.links import LinkFunction
from mle_core.models.regression.terms import Censoring, Terms, terms_of
from mle_core.numerics.arrays import Array, Indices, Mask

Block = slice | Indices
_AT_ONCE: Sequence[tuple[Censoring, Block]] = (("exact", slice(None)),)


@dataclass(eq=False)
class Responses:
    """Each lies in (`lower`, `upper`], with an infinite end where it reaches an end of the support.

    Equal ends mean an exact value, and `upper` is `lower` itself if every value is exact. `offset`
    is added to each row's predictor.
    """

    family: Family
    link: LinkFunction
    lower: Array
    upper: Array
    weights: Array
    is_weighted: bool
    trials: Array | None = None
    offset: Array | None = None

    def __len__(self) -> int:
        return len(self.weights)

    @property
    def terms(self) -> Terms:
        return terms_of(type(self.family), self.link.name)

    @property
    def is_censored(self) -> bool:
        return self.upper is not self.lower

    @property
    def exact(self) -> Mask:
        return self.lower == self.upper

    def taking(self, rows: Block | Mask) -> Self:
        lower, upper = self.lower[rows], self.upper[rows]
        trials, offset = (
            each if each is None else each[rows] for each in (self.trials, self.offset)
        )
        upper = lower if (lower == upper).all() else upper
        weights = self.weights[rows]
        return replace(
            self, lower=lower, upper=upper, weights=weights, trials=trials, offset=offset
        )

    @cached_property
    def _kinds(self) -> dict[Censoring, Indices]:
        left, right = self.lower == -np.inf, self.upper == np.inf
        masks: dict[Censoring, Mask] = {
            "exact": self.exact,
            "left": left,
            "right": right,
            "between": ~(self.exact | left | right),
        }
        return {kind: np.flatnonzero(mask) for kind, mask in masks.items()}

    def blocks(self, length: int) -> Sequence[tuple[Censoring, Block]]:
        """The rows, at most `length` at a time and of one kind."""
        if self.is_censored:
            return [
                (kind, rows[start : start + length])
                for kind, rows in self._kinds.items()
                for start in range(0, len(rows), length)
            ]
        if (count := len(self.weights)) <= length:
            return _AT_ONCE
        return [("exact", slice(start, start + length)) for start in range(0, count, length)]

    def seen(self, block: Block) -> tuple[Array, Array, Array | float]:
        """What `Terms` needs to know of some rows."""
        trials = 1.0 if self.trials is None else self.trials[block]
        return self.lower[block], self.upper[block], trials

    @property
    def constant(self) -> float:
        """The part of ℓ that holds no parameter."""
        return 0.0 if self.terms.constant is None else self._constant

    @cached_property
    def _constant(self) -> float:
        total, code = 0.0, self.terms.constant
        for kind, block in self.blocks(BLOCK):
            if code and kind == "exact":
                x, _, trials = self.seen(block)
                total += self.weights[block].dot(code(x, trials)[0])
        return float(total)

    @property
    def most(self) -> Array | float:
        """The greatest value that each row could have had."""
        return self.family.widest_support[1] if self.trials is None else self.trials

    def leanings(self) -> Array:
        """+1 for a row whose term rises to 0 as η → ∞, −1 for η → −∞, and 0 if it has a peak."""
        up, down = self.upper == np.inf, self.lower == -np.inf
        if self.family.discrete:
            up, down = up | (self.lower == self.most), down | (self.upper == 0)
        return up * 1.0 - down

    @property
    def on_log_axis(self) -> bool:
        return self.family.widest_support[0] == 0

    def straightened(self, x: Array) -> Array:
        """Continuous values on the predictor's scale, less the offset."""
        if self.on_log_axis:
            x = np.log(np.maximum(x, 0) if self.is_censored else x)
        return x if self.offset is None else x - self.offset

    def guesses(self) -> Array:
        """For each row, a finite predictor that suits it, less the offset."""
        x = self.lower
        if self.is_censored:
            lower = np.where(np.isfinite(x), x, self.upper)
            x = (lower + np.where(np.isfinite(self.upper), self.upper, lower)) / 2
        if not self.family.discrete:
            return self.straightened(x)
        eta = self.link.forward((x + 0.1) / (self.most + 0.2) if self.link.logs else x + 0.5)
        return eta if self.offset is None else eta - self.offset
