"""A regression with its held coefficients taken out, and what is found for it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mle_core.models.family import Family
from mle_core.models.regression.basis import Basis, basis_of
from mle_core.models.regression.design import INTERCEPT, Covariates
from mle_core.models.regression.linear import Linear
from mle_core.models.regression.responses import Responses
from mle_core.numerics.arrays import Array, Indices, Mask
from mle_core.numerics.matrices import root_of
from mle_core.search.likelihood import Derivatives, restrict
from mle_core.search.verdict import Verdict


@dataclass(frozen=True)
class Found:
    """A verdict, with the parameters by name. `top` is ℓ's derivatives there, in the basis."""

    verdict: Verdict
    values: Mapping[str, float]
    top: Derivatives | None = None
    root: Array | None = None
    """Of minus that Hessian, if a formula keeps more digits than factorising it would."""


@dataclass(frozen=True, eq=False)
class Subproblem:
    """The coefficients in `names` are free, and `matrix` has a row for each.

    `held` is the family's other parameter, if that is held. `rows` are these rows' places
    among the `covariates`, if they are not all of them.
    """

    responses: Responses
    matrix: Array
    names: tuple[str, ...]
    held: Mapping[str, float]
    covariates: Covariates
    rows: Indices | None = None

    @property
    def has_intercept(self) -> bool:
        return self.names[:1] == (INTERCEPT,)

    @cached_property
    def basis(self) -> Basis:
        return basis_of(self.matrix, self.has_intercept)

    @cached_property
    def absorbed(self) -> Array:
        """The offset's share in the basis. Left in, it could be large enough to drown the rest."""
        offset, vectors = self.responses.offset, self.basis.vectors
        return np.zeros(len(vectors)) if offset is None else vectors @ offset / len(offset)

    @cached_property
    def linear(self) -> Linear:
        responses, vectors = self.responses, self.basis.vectors
        if responses.offset is not None:
            responses = replace(responses, offset=responses.offset - self.absorbed @ vectors)
        linear = Linear(responses, vectors)
        linear.fixed = self.held
        return linear

    @property
    def spread_is_free(self) -> bool:
        return bool(self.responses.others) and not self.held

    def on(self, kept: Mask) -> "Subproblem":
        rows = np.flatnonzero(kept) if self.rows is None else self.rows[kept]
        responses = self.responses.taking(kept)
        return replace(self, responses=responses, matrix=self.matrix[:, kept], rows=rows)

    def with_model(self, family: Family, held: Mapping[str, float]) -> "Subproblem":
        changed = replace(self, responses=replace(self.responses, family=family), held=held)
        vars(changed)["basis"] = self.basis
        return changed

    def coordinates(self, values: Mapping[str, float]) -> Array:
        """The named coefficients, in the basis."""
        return self.basis.change @ [values[name] for name in self.names] + self.absorbed

    def values(self, point: Array) -> dict[str, float]:
        count = len(self.basis.vectors)
        coefficients = self.basis.coefficients(point[:count] - self.absorbed)
        names = (*self.names, *self.linear.names[count:])
        return dict(zip(names, coefficients.tolist() + point[count:].tolist(), strict=True))


def hessian_root(problem: Subproblem, found: Found) -> Array | None:
    """RᵀR = −H in the named parameters, though H itself may be too lopsided to factorise."""
    if found.top is None:
        return None
    root = (
        root_of(restrict(found.top, problem.linear.free)[2])
        if found.root is None
        else found.root.copy()
    )
    if root is not None:
        count = problem.linear.count
        root[:, :count] = root[:, :count] @ problem.basis.change
    return root
