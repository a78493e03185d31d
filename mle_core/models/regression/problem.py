"""A regression with its held coefficients taken out, and what is found for it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mle_core.models.family import Family
from mle_core.models.regression.basis import Basis, basis_of
from mle_core.models.regression.design import INTERCEPT, Covariates
from mle_core.models.regression.linear import Linear
from mle_core.models.regression.responses import Responses
from mle_core.numerics.arrays import Array, Indices, Mask
from mle_core.search.verdict import Verdict


class Found(NamedTuple):
    """A verdict, with the free parameters by name."""

    verdict: Verdict
    values: Mapping[str, float]
    root: Array | None = None
    """RᵀR = −H at a lone peak, though H itself may be too lopsided to factorise."""


class Subproblem:
    """The coefficients in `names` are free, and `matrix` has a row for each.

    `held` is the family's other parameter, if that is held. `rows` are these rows' places
    among the `covariates`, if they are not all of them. `absorbed` is the offset's share in the
    basis: left in the offset, it could be large enough to drown the rest.
    """

    def __init__(
        self,
        responses: Responses,
        matrix: Array,
        names: tuple[str, ...],
        held: Mapping[str, float],
        covariates: Covariates,
        rows: Indices | None = None,
        basis: Basis | None = None,
    ) -> None:
        self.responses, self.matrix, self.names = responses, matrix, names
        self.held, self.covariates, self.rows = held, covariates, rows
        self.has_intercept = names[:1] == (INTERCEPT,)
        self.spread_is_free = bool(responses.family.unregressed) and not held
        self.basis = basis or basis_of(matrix, self.has_intercept)
        vectors, offset = self.basis.vectors, responses.offset
        self.absorbed: Array | None = None
        if offset is not None:
            self.absorbed = vectors @ offset / len(offset)
            responses = replace(responses, offset=offset - self.absorbed @ vectors)
        self.linear = Linear(responses, vectors)
        self.linear.fixed = held

    def on(self, kept: Mask) -> "Subproblem":
        rows = np.flatnonzero(kept) if self.rows is None else self.rows[kept]
        responses, matrix = self.responses.taking(kept), self.matrix[:, kept]
        return Subproblem(responses, matrix, self.names, self.held, self.covariates, rows)

    def with_model(self, family: Family, held: Mapping[str, float]) -> "Subproblem":
        same = self.matrix, self.names, held, self.covariates, self.rows, self.basis
        return Subproblem(replace(self.responses, family=family), *same)

    def coordinates(self, values: Mapping[str, float]) -> Array:
        """The named coefficients, in the basis."""
        line = self.basis.change @ [values[name] for name in self.names]
        return line if self.absorbed is None else line + self.absorbed

    def values(self, line: Array, *other: float) -> dict[str, float]:
        """By name, from coordinates in the basis and perhaps the family's other parameter."""
        line = self.basis.coefficients(line if self.absorbed is None else line - self.absorbed)
        values = dict(zip(self.names, line.tolist()))  # noqa: B905
        if other:
            values[self.responses.family.unregressed[0].name] = float(*other)
        return values
