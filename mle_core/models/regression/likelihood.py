"""A regression as a `Likelihood`, in the coefficients of the columns as they were given."""

import math
from dataclasses import replace
from functools import cached_property
from typing import Self

import numpy as np

from mle_core.draws import Draws
from mle_core.models.compiled import as_columns
from mle_core.models.recording import recording_of
from mle_core.models.regression import reasons
from mle_core.models.regression.basis import basis_of
from mle_core.models.regression.design import INTERCEPT, Covariates
from mle_core.models.regression.model import RegressionModel
from mle_core.models.regression.problem import Found, Subproblem
from mle_core.models.regression.solving import has_one_peak, solve
from mle_core.numerics.arrays import Array, Traced, stack
from mle_core.numerics.matrices import bordered
from mle_core.sample import Sample
from mle_core.search.likelihood import Derivatives, Likelihood, Simulator
from mle_core.search.parameter import Fixed, Parameter, Theta
from mle_core.search.theory import Theory
from mle_core.search.verdict import Proof, ProofKind, Verdict, no_maximum

_MOST_TERMS = 6
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def _coefficient(place: int, name: str) -> Parameter:
    meaning = f"coefficient of {name}" if place else name
    return Parameter(
        name, f"β{place}".translate(_SUBSCRIPTS), rf"\beta_{{{place}}}", meaning=meaning
    )


class _Theory(Theory["Regression"]):
    def settle(self, data: "Regression", fixed: Fixed) -> Verdict | None:
        if (found := data.solved(fixed)[1]) is None:
            return None
        if found.verdict.limit is not None:
            return found.verdict._replace(limit=found.values)
        if not fixed:
            return found.verdict
        theta = tuple([float(fixed[n]) if n in fixed else found.values[n] for n in data.names])
        return found.verdict._replace(theta=theta)

    def global_argument(self, data: "Regression", fixed: Fixed) -> Proof | None:
        responses = data.whole.responses
        spread_is_free = any(each.name not in fixed for each in responses.family.unregressed)
        if spread_is_free and responses.is_censored and not responses.exact.any():
            return None
        if has_one_peak(responses, spread_is_free, INTERCEPT not in fixed):
            return Proof(ProofKind.ONE_PEAK, reasons.ONE_PEAK)
        return None

    def far_limits(self, data: "Regression", fixed: Fixed) -> list[Verdict]:
        """Collinear columns' coefficients can go to either end at no cost."""
        if not data.whole.basis.dependent:
            return []
        problem, found = data.solved(fixed)
        basis, loose = problem.basis, set[int]()
        for place in basis.dependent:
            loose |= {place, *np.flatnonzero(basis.relation(place)).tolist()}
        top = found.verdict.loglik if found else -math.inf
        return [
            no_maximum("", top, {problem.names[place]: end for place in loose})
            for end in (-math.inf, math.inf)
        ]

    def hessian_root(self, theta: Theta, data: "Regression", fixed: Fixed) -> Array | None:
        found = data.solved(fixed)[1]
        return found.root if found else None


class Regression(Likelihood):
    """The parameters are the coefficients of `covariates`, then the family's other parameter."""

    theory: Theory["Regression"] = _Theory()

    def __init__(self, model: RegressionModel, sample: Sample, covariates: Covariates) -> None:
        self.model, self.sample, self.covariates = model, sample, covariates
        self.whole = self._whole()
        names = covariates.names
        other = model.family.unregressed
        self.names = (*names, other[0].name) if other else names
        self.count, self.size, self.rows = len(names), sample.size, self.whole.linear.rows
        self.bounded = model.family.discrete or not sample.exact_size
        self._solved: dict[tuple[tuple[str, float], ...], tuple[Subproblem, Found | None]] = {}

    def _whole(self) -> Subproblem:
        """The rows that say anything, with nothing held."""
        covariates = self.covariates
        matrix, names, products = covariates.matrix, covariates.names, covariates.checked_products()
        responses, informative = self.model.responses(self.sample)
        if informative is None:
            basis = basis_of(matrix, True, products)
            return Subproblem(responses, matrix, names, {}, covariates, None, basis)
        rows = np.flatnonzero(informative)
        return Subproblem(responses.taking(rows), matrix[:, rows], names, {}, covariates, rows)

    whole = cached_property(_whole)

    def __getstate__(self) -> dict[str, object]:
        """Without the basis, which is as large as the design and quick to find again."""
        state = {name: each for name, each in vars(self).items() if name != "whole"}
        return state | {"_solved": {}}

    def __copy__(self) -> Self:
        vars(same := object.__new__(type(self))).update(vars(self))
        return same

    @cached_property
    def parameters(self) -> tuple[Parameter, ...]:  # type: ignore[override]
        coefficients = (_coefficient(*each) for each in enumerate(self.covariates.names))
        return (*coefficients, *self.model.family.unregressed)

    @property
    def data(self) -> "Regression":  # type: ignore[override]
        return self

    @property
    def cost(self) -> int:
        return self.rows * (1 + self.count // 10)

    @property
    def equation(self) -> str:
        """Such as "logit p = β₀ + β₁ × dose"."""
        family, (first, *rest) = self.model.family, self.parameters[: self.count]
        own = family.parameter(str(family.regressed))
        if first.name != INTERCEPT:
            return f"{own.symbol} is the same in every row"
        terms = [first.symbol, *(f"{each.symbol} × {each.name}" for each in rest)]
        terms = terms if len(terms) <= _MOST_TERMS else [*terms[: _MOST_TERMS - 2], "…", terms[-1]]
        terms += ["ln exposure"] * (self.model.exposure is not None)
        left = self.model.link.left_side.format(own.meaning or own.symbol)
        return f"{left} = {' + '.join(terms)}"

    def solved(self, fixed: Fixed) -> tuple[Subproblem, Found | None]:
        """Kept for the first set of held values, since a result asks more than once."""
        key = tuple(fixed.items()) if fixed else ()
        if (known := self._solved.get(key)) is None:
            problem = self._holding(fixed) if fixed else self.whole
            known = problem, solve(problem)
            if not self._solved:
                self._solved[key] = known
        return known

    def _holding(self, fixed: Fixed) -> Subproblem:
        """A held coefficient's column becomes part of the offset."""
        whole = self.whole
        held = {name: float(fixed[name]) for name in self.names[self.count :] if name in fixed}
        free = [place for place, name in enumerate(whole.names) if name not in fixed]
        if len(free) == self.count:
            return whole.with_model(self.model.family, held)
        offset = np.array([float(fixed.get(name, 0)) for name in whole.names]) @ whole.matrix
        if whole.responses.offset is not None:
            offset += whole.responses.offset
        responses = replace(whole.responses, offset=offset if offset.any() else None)
        names = tuple(whole.names[place] for place in free)
        return Subproblem(responses, whole.matrix[free], names, held, self.covariates, whole.rows)

    @property
    def _change(self) -> Array:
        """The matrix that takes these parameters to those of `whole.linear`."""
        change = self.whole.basis.change
        return change if len(self.names) == self.count else bordered(change, 1.0)

    def _point(self, theta: Theta) -> Array:
        point = stack(theta) @ self._change.T
        if (absorbed := self.whole.absorbed) is not None:
            point[..., : len(absorbed)] += absorbed
        return point

    def loglik(self, theta: Theta) -> Array:
        if any(isinstance(each, Traced) for each in theta):
            return self._traced(theta)
        return self.whole.linear.loglik_of(self._point(theta))

    def _traced(self, theta: Theta) -> Array:
        """ℓ in operations that the explorer can replay."""
        responses, total = self.whole.responses, self.whole.responses.constant
        for kind, block in responses.blocks(self.rows):
            offset = 0.0 if responses.offset is None else responses.offset[block]
            at = [predictor(theta, self.whole.matrix[:, block]) + offset, *theta[self.count :]]
            terms = responses.terms.value(kind, *responses.seen(block), at)
            total = total + np.sum(terms * responses.weights[block])
        return np.where(self.parameters[-1].contains(theta[-1]) & (total > -np.inf), total, -np.inf)

    def derivatives(self, theta: Theta) -> Derivatives:
        found = self._solved.get((), (None, None))[1]
        if found and (root := found.root) is not None and theta is found.verdict.theta:
            return np.array(found.verdict.loglik), np.zeros(len(root)), -root.T.dot(root)
        loglik, score, hessian = self.whole.linear.derivatives_of(self._point(theta))
        change = self._change
        return loglik, score @ change, change.T @ hessian @ change

    def information(self, theta: Theta) -> Array | None:
        inner = self.whole.linear.information(list(np.moveaxis(self._point(theta), -1, 0)))
        return None if inner is None else self._change.T @ inner @ self._change

    def starts(self) -> list[Theta]:
        """The free coefficients that bring the predictor closest to a good one."""
        whole, count = self.whole, self.count
        found = self._solved.get((), (None, None))[1]
        if found and found.root is not None:
            guess = [found.values[name] for name in self.names]
        else:
            start, rank = whole.linear.start_points()[0], whole.linear.count
            guess = list(whole.values(start[:rank], *start[rank:]).values())
        free = [place for place in self.free if place < count]
        if len(free) == count:
            return [guess]
        change = whole.basis.change
        lengths = np.linalg.norm(change[:, free], axis=0) + 1e-300
        amends = np.linalg.pinv(change[:, free] / lengths, 1e-14) @ change / lengths[:, None]
        point = stack(self.with_fixed(guess, self.fixed))
        point[..., free] -= (point - guess)[..., :count] @ amends.T
        return [list(np.moveaxis(point, -1, 0))]

    @property
    def step_scales(self) -> Array:
        unit = 1.0 if self.model.family.ends[0] == 0 else self.sample.spread
        least = self.covariates.matrix.min(axis=1)
        ranges = self.covariates.matrix.max(axis=1) - least
        slopes = unit / np.where(ranges > 0, ranges / 4, 1.0)
        slopes[0] += slopes[1:] @ np.abs(least[1:])
        return np.append(slopes, np.ones(len(self.names) - self.count))

    def predictors(self, theta: Theta) -> Array:
        """η in every row as it was given, with any exposure."""
        eta = np.asarray(theta[: self.count], dtype=float) @ self.covariates.matrix
        return eta if self.model.exposure is None else eta + np.log(self.model.exposure)

    def simulator(self) -> Simulator:
        rows, record, assumption, *_ = recording_of(self.sample)
        model, covariates = self.model.on(rows), self.covariates.on(rows)

        def draw(theta: Theta, draws: Draws) -> Likelihood:
            each = model.family_theta(self.predictors(theta)[rows], theta[self.count :])
            sample = record(model.quantile(draws.uniform(len(rows)), each), draws)
            return type(self)(model, sample, covariates).holding(self.fixed)

        return Simulator(draw, f"The covariates stay as they are. {assumption}".strip())

    def observations(self) -> tuple[Array, ...]:
        return self.sample.rows

    def reduction_to(self, smaller: Likelihood) -> Fixed | None:
        """Nested means: fewer of the same columns, and the same family or a special case of it."""
        family = self.model.family
        if isinstance(smaller, Regression) and smaller.names[0] == INTERCEPT:
            if not self.model.has_design_of(smaller.model):
                return None
            places = [self.covariates.place_of(column) for column in smaller.covariates.matrix]
            if None in places or len(set(places)) < len(places):
                return None
            names = {n: self.names[at or 0] for n, at in zip(smaller.names, places, strict=False)}
            own = {n: v for n, v in smaller.fixed.items() if n not in names}
            held = family.reduction_to(smaller.model.family, own)
            zeros = {name: 0.0 for name in self.covariates.names if name not in names.values()}
            slopes = {names[n]: value for n, value in smaller.fixed.items() if n in names}
            return None if held is None else {**zeros, **slopes, **held}
        if isinstance(smaller, Regression):  # one chance for every row
            same = self.model.has_design_of(replace(smaller.model, link=self.model.link))
            held = smaller.fixed if same else None
        else:
            held = self.model.reduction_to_family(smaller)
        if held is None:
            return None
        values = {**dict.fromkeys(self.covariates.names[1:], 0.0), **held}
        if family.regressed in held:
            with np.errstate(divide="ignore"):
                value = self.model.link.forward(values.pop(str(family.regressed)))
            values[self.names[0]] = float(value)
        return values


def predictor(theta: Theta, matrix: Array) -> Array:
    """η along the last axis, for numbers, grids or live values, with a row of `matrix` for each."""
    coefficients = as_columns([each * 1.0 for each in theta[: len(matrix)]])
    terms = [each * column for each, column in zip(coefficients, matrix, strict=True)]
    return sum(sorted(terms, key=lambda term: isinstance(term, Traced)), np.zeros(()))
