"""The model behind `from_formula`: a scalar family that comes with no existence rule."""

import math
from collections.abc import Set
from functools import cached_property
from typing import NamedTuple

import numpy as np
import sympy as sp

from mle_core.errors import DataError
from mle_core.formatting import plain
from mle_core.models.censoring import Tail
from mle_core.models.compiled import Compiled, as_numbers
from mle_core.models.distribution import point_by_point
from mle_core.models.formula import tails
from mle_core.models.formula.density import Density
from mle_core.models.formula.discrete import best_discrete
from mle_core.models.formula.edges import covering_range, end_parameters, settle_on_edges
from mle_core.models.formula.escapes import slow_rise, spike, vanishing_tail
from mle_core.models.formula.pieces import switches
from mle_core.models.formula.proofs import Proofs
from mle_core.models.formula.ridges import entangled, ridge, sensitivities
from mle_core.models.formula.thresholds import Thresholds
from mle_core.models.scalar import ScalarModel
from mle_core.models.scalar_likelihood import ScalarLikelihood
from mle_core.numerics.arrays import Array, Numbers, Truths
from mle_core.numerics.hilltops import hilltops
from mle_core.numerics.summaries import quantiles
from mle_core.reading.formula_ranges import Support
from mle_core.reading.formula_words import letter_latex
from mle_core.sample import Sample
from mle_core.search.likelihood import Derivatives
from mle_core.search.parameter import Fixed, Parameter, Theta
from mle_core.search.theory import Theory
from mle_core.search.verdict import Proof, ProofKind, Status, Verdict, infinite_density, no_maximum

_MOST_SCANNED, _MOST_HILLTOPS = 1000, 12
_CLEARANCES = np.array([0.002, 0.05, 0.5])  # from an edge to the data, over their range
_ANY_SIZE = np.outer([-1, 1], 4.0 ** np.arange(-50, 51)).ravel()


class Statement(NamedTuple):
    """A model as it was typed. `written` is `typed` with C(10, x) and 10! not worked out."""

    typed: sp.Expr
    written: sp.Expr
    support: Support
    parameters: tuple[Parameter, ...]
    variable: str
    constants: tuple[tuple[str, sp.Expr], ...]  # each one's name in LaTeX, and its value
    echo: str  # the formula in LaTeX
    constraints: tuple[sp.Rel, ...] = ()  # between parameters
    reading: str = ""  # how any text with two meanings was taken


class _FormulaLikelihood(ScalarLikelihood):
    model: "FormulaModel"

    @property
    def cost(self) -> int:
        return super().cost + tails.COST * sum(len(g.weights) for g in self.sample.censored_groups)


class FormulaModel(ScalarModel, Theory[Sample]):
    """`density.typed` is the formula as given; it is divided by `density.constant`, its total."""

    name, title = "formula", "typed"

    def __init__(self, statement: Statement) -> None:
        self.statement, self.parameters = statement, statement.parameters
        self.ends, self.discrete = statement.support[:2], statement.support.whole
        self.density = Density(statement.typed, self, statement.variable)
        shift = 0 if self.density.constant == 1 else math.log(self.density.constant)
        self.formula = self.density.logarithm - shift

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return type(self), (self.statement,)

    @property
    def variable_latex(self) -> str:
        return letter_latex(self.statement.variable)

    @cached_property
    def nonsmooth(self) -> Set[str]:  # type: ignore[override]
        """The parameters that are discrete, or move an edge or a place where pieces meet."""
        parts = sp.Tuple(*self.ends, *switches(self.statement.typed), *self.statement.constraints)
        moving = {each.name for each in parts.free_symbols}
        return {each.name for each in self.parameters if each.discrete or each.name in moving}

    @cached_property
    def _rooms(self) -> list[tuple[Compiled, bool]]:
        """For each constraint, how far it is from being broken, and whether it is strict."""
        return [
            (Compiled(each.gts - each.lts, self.names), each.rel_op in "<>")
            for each in self.statement.constraints
        ]

    def contains(self, theta: Theta) -> Truths:
        inside = super().contains(theta)
        for code, strict in self._rooms:
            room = code.value(0.0, *as_numbers(theta))[0]
            inside = inside & (room > 0 if strict else room >= 0)
        return inside

    def _nearest(self, theta: Theta) -> Theta:
        """A discrete parameter moves to the nearest of its values, unless it is out of range."""
        return [
            np.where(p.contains(at), p.nearest(at), at) * 1.0 if p.discrete else at
            for p, at in zip(self.parameters, as_numbers(theta), strict=True)
        ]

    @np.errstate(all="ignore")
    def support(self, theta: Theta) -> tuple[Numbers, Numbers]:
        return super().support(self._nearest(theta))

    def log_density(self, x: Numbers, theta: Theta) -> Array:
        return super().log_density(x, self._nearest(theta))

    def log_formula(self, x: Numbers, theta: Theta) -> Array:
        return super().log_formula(x, self._nearest(theta))

    def loglik(self, theta: Theta, sample: Sample) -> Array:
        return super().loglik(self._nearest(theta), sample)

    def derivatives(self, theta: Theta, sample: Sample) -> Derivatives:
        return super().derivatives(self._nearest(theta), sample)

    def _off_closed_ends(self, theta: Theta) -> Theta:
        inner = super()._off_closed_ends(theta)
        return inner if inner is theta else self._nearest(inner)

    @property
    def takes_censoring(self) -> bool:
        return True

    @cached_property
    def _tails(self) -> tuple[Tail, Tail]:
        return tails.Quadrature(self, False), tails.Quadrature(self, True)

    def likelihood(self, sample: Sample, fixed: Fixed) -> ScalarLikelihood:
        likelihood = _FormulaLikelihood(self, sample, fixed)
        likelihood.has_cliffs = self.constant_support is None or bool(self._rooms)
        return likelihood

    @cached_property
    def proofs(self) -> Proofs:
        return Proofs(self)

    @cached_property
    def _thresholds(self) -> Thresholds:
        return Thresholds(self, self.proofs)

    @property
    def rescaling(self) -> str | None:
        """A sentence for the reader if the formula's total was not one."""
        if self.density.constant == 1:
            return None
        return (
            f"The formula {'sums' if self.discrete else 'integrates'} to "
            f"{plain(self.density.constant, 6)}, not to one, so it was divided by that: this "
            "changes ℓ but not where it peaks."
        )

    def information(self, theta: Theta) -> None:
        return None  # nothing says that a typed model is regular

    def quantile(self, u: Numbers, theta: Theta) -> Array:
        return point_by_point(self.density.quantile, u, theta)

    def check(self, sample: Sample) -> None:
        super().check(sample)
        if (x := self.density.never_finite(sample.tally[0])) is not None:
            raise DataError(
                f"The data include {plain(x, 15)}, where the formula is zero, infinite or "
                "undefined: correct that value or the formula."
            )

    def settle(self, sample: Sample, fixed: Fixed) -> Verdict | None:
        for parameter in self.free_discrete(fixed):
            x = sample.points[0]
            return best_discrete(self.likelihood(sample, fixed), parameter, np.r_[x.min(), x.max()])
        if self._proofs_apply(sample) and (
            verdict := settle_on_edges(self, self.proofs, sample, fixed)
        ):
            return verdict
        return None if self.discrete or len(sample.tally[0]) != 1 else spike(self, sample, fixed)

    def _proofs_apply(self, sample: Sample) -> bool:
        """They are about the density alone, over the whole of each parameter's range."""
        return not (sample.is_censored or self._rooms)

    def global_argument(self, sample: Sample, fixed: Fixed) -> Proof | None:
        free = tuple(name for name in self.names if name not in fixed)
        if not free or self.free_discrete(fixed) or not self._proofs_apply(sample):
            return None
        why = None if self.density.negative else self.proofs.one_peak(free)
        return Proof(ProofKind.BEST_PEAK, why) if why else None

    def starts(self, sample: Sample, fixed: Fixed) -> list[Theta]:
        """The scan's hilltops, and more of them from just inside each edge of the support."""
        starts = super().starts(sample, fixed)
        for parameter in end_parameters(self, fixed) if sample.exact_size else ():
            if slopes := self.proofs.end_slopes(parameter.name):
                low, high = covering_range(self, parameter, slopes, sample)
                steps = min(high - low, np.ptp(sample.extremes) or 1.0) * _CLEARANCES
                for value in filter(parameter.contains, (*(low + steps), *(high - steps))):
                    starts += super().starts(sample, {**fixed, parameter.name: value})[:2]
            elif not any(map(np.ndim, fixed.values())):
                # Where the edge lies depends on other parameters, so try every order of size.
                point = self.with_fixed(starts[0], fixed)
                logliks = self.loglik(self.with_fixed(point, {parameter.name: _ANY_SIZE}), sample)
                best = _ANY_SIZE[np.argmax(logliks)]
                if np.max(logliks) > -math.inf:
                    starts.append(self.with_fixed(point, {parameter.name: best}))
        starts += self._hilltops_among_the_data(sample, fixed)
        return list(map(self._nearest, starts))

    def _hilltops_among_the_data(self, sample: Sample, fixed: Fixed) -> list[Theta]:
        """With heavy tails, a lone location parameter can have a peak at every observation."""
        lone = len(self.free_indices(fixed)) == 1 and not any(map(np.ndim, fixed.values()))
        if not lone or self.global_argument(sample, fixed):
            return []
        thinned = sample.thinned(_MOST_SCANNED)
        x = np.unique(thinned.points[0])
        places = np.union1d(x, np.linspace(x[:-1], x[1:], 2 + 200 // len(x), endpoint=False))
        logliks = self.loglik(self.with_fixed([places] * len(self.names), fixed), thinned)
        best = places[hilltops(np.asarray(logliks), _MOST_HILLTOPS)]
        return [self.with_fixed([place] * len(self.names), fixed) for place in best]

    def edge_verdicts(self, sample: Sample, fixed: Fixed) -> list[Verdict]:
        if self.free_discrete(fixed) or self.global_argument(sample, fixed):
            return []
        suspects = self._ridge_suspects(sample, fixed)
        found = [ridge(self, sample, fixed, suspects) if suspects else None]
        if not self.discrete and sample.exact_size:
            found.append(self._thresholds.unbounded(sample, fixed) or spike(self, sample, fixed))
        return list(filter(None, found))

    def _ridge_suspects(self, sample: Sample, fixed: Fixed) -> list[Parameter]:
        """Parameters that act only together, or a smooth centre and width on two values."""
        free = self.free_indices(fixed)
        if len(free) < 2 or self.free_discrete(fixed):
            return []
        suspects = [free[column] for column in entangled(self._sensitivities[:, free])]
        curved = not self.discrete and self.is_smooth(fixed)
        if not suspects and curved and len(sample.tally[0]) == len(free) == 2:
            lowest = min(free, key=lambda index: self.parameters[index].lower)
            if self.parameters[lowest].lower == -math.inf:
                suspects = sorted(free, key=lambda index: index != lowest)
        return [self.parameters[index] for index in suspects]

    @cached_property
    def _sensitivities(self) -> Array:
        return sensitivities(self, self.density.typical)

    def _short_of_a_constraint(self, verdict: Verdict) -> Verdict | None:
        """A search stops against a strict inequality, where there is no last point."""
        if verdict.theta is None or self.free_discrete({}):
            return None
        for code, strict in self._rooms:
            if strict and code.value(0.0, *verdict.theta)[0] < 1e-7 * max(map(abs, verdict.theta)):
                reason = (
                    "The likelihood keeps rising towards an edge that a strict inequality between "
                    "the parameters leaves out."
                )
                limit = dict(zip(self.names, verdict.theta, strict=True))
                return no_maximum(reason, verdict.loglik, limit)
        return None

    def review(self, verdict: Verdict, sample: Sample, fixed: Fixed) -> Verdict:
        if verdict.theta and self.loglik(verdict.theta, sample) == math.inf:
            verdict = infinite_density(dict(zip(self.names, verdict.theta, strict=True)))
        peak = verdict.status == Status.INTERIOR
        plateau = verdict.status == Status.NOT_UNIQUE and not self._ridge_suspects(sample, fixed)
        verdict = self._short_of_a_constraint(verdict) or verdict
        if (peak or plateau) and self.is_smooth(fixed) and not sample.is_censored:
            verdict = slow_rise(self, sample, fixed, verdict) or verdict
        if verdict.status == Status.NOT_UNIQUE and sample.is_censored and self.is_smooth(fixed):
            verdict = vanishing_tail(self, sample, fixed, verdict) or verdict
        if verdict.theta is not None:
            self.density.require_at(verdict.theta, quantiles(*sample.points, [0, 0.5, 1]).tolist())
        elif self.density.negative and verdict.loglik > -math.inf:
            raise DataError(self.density.negative)  # the search may have run off that way
        reason, regular = verdict.reason, verdict.regular
        theta = verdict.theta if verdict.status in (Status.INTERIOR, Status.LOCAL_ONLY) else None
        if theta and regular and not self._thresholds.fades_quickly(theta, sample, fixed):
            reason += " The support moves, so the usual standard errors may not hold."
            regular = False
        reason = " ".join(filter(None, [reason, self.statement.reading, self.rescaling]))
        return verdict._replace(reason=reason, regular=regular)
