"""Counts in cells whose probabilities are typed formulas in the parameters."""

from collections.abc import Mapping, Sequence
from functools import cached_property, partial

import numpy as np
import sympy as sp
from numpy.typing import ArrayLike
from scipy.special import xlogy

from mle_core.draws import Draws
from mle_core.errors import DataError
from mle_core.formatting import plain
from mle_core.models.base import Model, SampleLikelihood
from mle_core.models.compiled import Compiled, unpack
from mle_core.models.direct.space import MODERATE, OnTypedSpace, TypedSpace, on_ranges
from mle_core.models.em import Split, em_step
from mle_core.models.formula.declaration import ParameterRanges
from mle_core.models.formula.proofs import CONCAVE
from mle_core.numerics.arrays import Array, Numbers, Truths, stack
from mle_core.numerics.tolerances import rounding
from mle_core.reading.formula import in_box
from mle_core.sample import LARGEST_VALUE, Sample, as_floats
from mle_core.search.likelihood import Derivatives, EMStep, Likelihood
from mle_core.search.parameter import Fixed, Theta
from mle_core.search.runaway import HIGHEST_FOUND
from mle_core.search.theory import Theory
from mle_core.search.verdict import Proof, ProofKind, Status, Verdict

MOST_CELLS = 40
_TOLERANCE = 1e-8
_PERFECT = "The fitted probabilities equal the observed shares, and no others could do better."


def from_cells(
    probabilities: Mapping[str, str] | Sequence[str], parameters: ParameterRanges = "theta"
) -> "CellModel":
    """A model for counts in cells, each with its probability. Unnamed cells are numbered from 1.

    `parameters` may hold linear constraints beside the ranges: "p > 0; q > 0; p + q < 1".

    >>> from_cells({"M": "(1 - t)^2", "MN": "2t(1 - t)", "N": "t^2"}, "0 <= t <= 1").cells
    ('M', 'MN', 'N')
    """
    if isinstance(probabilities, str):
        raise DataError("Give the cells' probabilities as a dict or a list, one formula a cell.")
    named = (
        probabilities.items() if isinstance(probabilities, Mapping) else enumerate(probabilities, 1)
    )
    texts = {str(name): str(text) for name, text in named}
    return on_ranges(lambda ranges: CellModel(texts, ranges), parameters)


class CellModel(Model, Theory[Sample]):
    """An observation is the number of its cell, from 0. ℓ has no multinomial coefficient."""

    name, title, discrete = "cells", "typed", True

    def __init__(self, texts: dict[str, str], ranges: ParameterRanges) -> None:
        if not 2 <= len(texts) <= MOST_CELLS:
            raise DataError(f"Give 2 to {MOST_CELLS} cells, not {len(texts)}.")
        self.texts, self.ranges, self.cells = texts, ranges, tuple(texts)
        self.space = space = TypedSpace(ranges)
        self.parameters = space.parameters
        self.formulas = [self._read(cell) for cell in self.cells]
        space.require_used(self.formulas, "No cell's probability depends")
        self.nonsmooth = space.nonsmooth(self.formulas)
        self._chances = [Compiled(formula, self.names) for formula in self.formulas]
        self._require_probabilities(space.points)
        self.logarithms = [Compiled(space.logarithm(each), self.names) for each in self.formulas]

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return type(self), (self.texts, self.ranges)

    def _read(self, cell: str) -> sp.Expr:
        with in_box(f"probability of “{cell}”"):
            formula = self.space.read(self.texts[cell])
        if formula == 0:
            raise DataError(f"The probability of “{cell}” is always 0: leave that cell out.")
        return formula

    def _require_probabilities(self, points: Array) -> None:
        chances, where = self.chances(points.T), self.space.where
        undefined = ~np.isfinite(chances) & (np.abs(points).max(axis=1, keepdims=True) < MODERATE)
        with np.errstate(invalid="ignore"):
            totals = chances.sum(axis=1)
            astray = np.abs(totals - 1) > _TOLERANCE * np.abs(chances).sum(axis=1)
        if astray.any():
            row = int(astray.argmax())
            raise DataError(
                f"The probabilities add up to {plain(totals[row], 9)}, not to one, when "
                f"{where(points[row])}. Look for a missing cell or factor."
            )
        for fault, found in (("undefined", undefined), ("negative", chances < -_TOLERANCE)):
            if found.any():
                row, cell = np.argwhere(found)[0]
                raise DataError(
                    f"The probability of “{self.cells[cell]}” is {fault} when "
                    f"{where(points[row])}. Narrow the parameters' ranges, or add a constraint "
                    "such as p + q < 1."
                )

    @np.errstate(all="ignore")
    def each_chance(self, theta: Theta) -> list[Numbers]:
        return [code.value(0.0, *self.space.nearest(theta))[0] for code in self._chances]

    def chances(self, theta: Theta) -> Array:
        """The cells' probabilities, along a last axis."""
        return stack([*self.each_chance(theta), *theta])[..., : len(self.cells)]

    def sample_of(self, counts: Mapping[str, float] | ArrayLike) -> Sample:
        """The sample with these counts, given by name or in the cells' order."""
        if hasattr(counts, "items"):
            by_name = {str(cell): count for cell, count in counts.items()}
            if strays := [cell for cell in by_name if cell not in self.cells]:
                raise DataError(
                    f"There is no cell called “{strays[0]}”: choose from {', '.join(self.cells)}."
                )
            if missing := [cell for cell in self.cells if cell not in by_name]:
                raise DataError(f"“{missing[0]}” has no count: give one, even if it is 0.")
            counts = [by_name[cell] for cell in self.cells]
        numbers = as_floats(counts, "count")
        if numbers.shape != (len(self.cells),):
            raise DataError(
                f"Give one count for each of the {len(self.cells)} cells, not {numbers.size}."
            )
        for cell, count in zip(self.cells, numbers, strict=True):
            if not 0 <= count <= LARGEST_VALUE or count % 1:
                raise DataError(
                    f"The count in “{cell}” is {plain(count, 10)}: use a whole number, 0 or more."
                )
        if not numbers.any():
            raise DataError("Every count is zero: give at least one observation.")
        return Sample(np.arange(len(numbers)), weights=numbers)

    def counts_in(self, sample: Sample) -> Array:
        return np.bincount(sample.values.astype(int), sample.weights, len(self.cells)).astype(float)

    def check(self, sample: Sample) -> None:
        numbered = np.isin(sample.values, np.arange(len(self.cells))).all()
        if sample.is_censored or sample.values.ndim > 1 or not numbered:
            raise DataError("Give a model of cells one count for each cell, as a dict or a list.")

    def likelihood(self, sample: Sample, fixed: Fixed) -> "CellLikelihood":
        return CellLikelihood(self, sample, fixed)

    def contains(self, theta: Theta) -> Truths:
        return self.space.region.contains(theta)

    def loglik(self, theta: Theta, sample: Sample) -> Array:
        return self.likelihood(sample, {}).loglik(theta)

    def derivatives(self, theta: Theta, sample: Sample) -> Derivatives:
        return self.likelihood(sample, {}).derivatives(theta)

    def starts(self, sample: Sample, fixed: Fixed) -> list[Theta]:
        return self.likelihood(sample, fixed).starts()

    def draw(self, theta: Theta, shape: int | tuple[int, ...], draws: Draws) -> Array:
        running = np.maximum(self.chances(theta), 0).cumsum(axis=-1)
        u = draws.uniform(*np.atleast_1d(shape))[..., None]
        return (u * running[..., -1:] > running[..., :-1]).sum(axis=-1) * 1.0

    @np.errstate(all="ignore")
    def information(self, theta: Theta) -> Array | None:
        """Σ p′p′ᵀ/p over the cells."""
        if self.nonsmooth:
            return None
        total = np.zeros(1)
        for code in self._chances:
            jet = stack([*code.jet(0.0, *self.space.nearest(theta)), *theta])
            chance, slopes, _ = unpack(jet, len(self.names))
            total = total + np.einsum("...,...i,...j->...ij", 1 / chance, slopes, slopes)
        return total

    @cached_property
    def parts(self) -> list[list[sp.Expr]]:
        """Each cell's probability as a sum of terms that are never negative, for EM."""
        return list(map(self.space.nonnegative_terms, self.formulas))

    @cached_property
    def part_logarithms(self) -> list[list[Compiled]]:
        return [
            [Compiled(self.space.logarithm(p), self.names) for p in each] for each in self.parts
        ]

    @cached_property
    def _log_concave(self) -> list[bool]:
        return list(map(self.space.is_log_concave, self.formulas))

    def global_argument(self, sample: Sample, fixed: Fixed) -> Proof | None:
        concave = all(self._log_concave[cell] for cell in np.flatnonzero(self.counts_in(sample)))
        return Proof(ProofKind.BEST_PEAK, CONCAVE) if concave else None

    def review(self, verdict: Verdict, sample: Sample, fixed: Fixed) -> Verdict:
        counts, reason, proved = self.counts_in(sample), verdict.reason, verdict.proved
        if verdict.theta is not None:
            self._require_probabilities(np.array([verdict.theta]))
            best = float(xlogy(counts, counts / sample.size).sum())
            if not proved and verdict.loglik >= best - rounding(best):
                reason, proved = _PERFECT if reason == HIGHEST_FOUND else reason, True
        empty = [cell for cell, count in zip(self.cells, counts, strict=True) if not count]
        if empty and verdict.status != Status.INTERIOR and verdict.loglik > -np.inf:
            listed = " or ".join(f"“{cell}”" for cell in empty)
            reason += f" Nothing fell in {listed if len(empty) < 4 else f'{len(empty)} cells'}."
        return verdict._replace(reason=reason, proved=proved)


class CellLikelihood(OnTypedSpace, SampleLikelihood):
    model: CellModel

    def __init__(self, model: CellModel, sample: Sample, fixed: Fixed) -> None:
        SampleLikelihood.__init__(self, model, sample, fixed)
        self.region, self.counts = model.space.region, model.counts_in(sample)
        self.rows = len(model.cells)
        self._filled = np.flatnonzero(self.counts).tolist()  # an empty cell adds 0, even if p is 0

    def formula(self, theta: Theta) -> Array:
        theta, logarithms = self.model.space.nearest(theta), self.model.logarithms
        terms = [
            self.counts[cell] * logarithms[cell].value(0.0, *theta)[0] for cell in self._filled
        ]
        return sum(terms[1:], terms[0])

    def formula_derivatives(self, theta: Theta) -> Derivatives:
        theta, logarithms = self.model.space.nearest(theta), self.model.logarithms
        jets = [stack([*logarithms[cell].jet(0.0, *theta), *theta]) for cell in self._filled]
        return unpack(np.stack(jets, axis=-1) @ self.counts[self._filled], len(self.names))

    @property
    def step_scales(self) -> Array:
        return np.ones(len(self.names))

    def em(self) -> EMStep | None:
        if not self.smooth or all(len(self.model.parts[cell]) == 1 for cell in self._filled):
            return None
        parts = self.model.part_logarithms
        splits = [Split(np.zeros(1), self.counts[[cell]], parts[cell]) for cell in self._filled]
        return partial(em_step, self, splits)

    def thinned(self, rows: int) -> Likelihood:
        return self

    def observations(self) -> tuple[Array, ...]:
        return (self.counts,)
