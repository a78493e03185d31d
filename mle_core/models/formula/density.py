"""A typed density, tried at a spread of parameter values to see whether it really is one."""

import math
from collections.abc import Sequence
from functools import partial
from itertools import product

import numpy as np
import sympy as sp

from mle_core.errors import DataError
from mle_core.formatting import plain
from mle_core.models.compiled import Compiled
from mle_core.models.formula.logarithm import (
    logarithm,
    pair_exponentials,
    pair_gammas,
    pair_logarithms,
    signs,
)
from mle_core.models.formula.pieces import joins
from mle_core.models.formula.removable import cancel_zeros
from mle_core.models.formula.total import TOLERANCE, Integrand, Total, ladder
from mle_core.models.scalar import ScalarModel
from mle_core.numerics.arrays import Array
from mle_core.search.parameter import Parameter

Point = tuple[float, ...]

_ORDINARY = np.array([1.9, 0.7, 4.3])
_EXTREME = np.array([1e-3, 0.08, 40, 1e4])
_COUNTS = " For counts, write the support as x = 0, 1, 2, ..."


class Density:
    """The formula as typed, on the support of `model`. Refuses one that is no density.

    `constant` is its total, the same at every parameter value. `negative` says where it falls
    below zero, if it does: such parameter values are not part of the model. `typical` is one
    that is.
    """

    @np.errstate(all="ignore")
    def __init__(self, typed: sp.Expr, model: ScalarModel, variable: str) -> None:
        self.typed, self._model, self._variable = typed, model, variable
        self._joins = [Compiled(place, model.names) for place in joins(typed)]
        self._constants = sorted(_scales(typed), key=abs)[-2:]
        self._plain, self._signs = Compiled(typed, model.names), Compiled(signs(typed), model.names)
        ordinary = self._points(_ORDINARY)
        everywhere = ordinary + self._points(_EXTREME)
        if not everywhere:
            raise DataError(
                "The support is empty or undefined at every value "
                f"tried for {' and '.join(model.names)}: check its ends and the parameters' ranges."
            )
        faults = {theta: self._negative_at(theta, ()) for theta in everywhere}
        self.negative = next(filter(None, faults.values()), None)
        self._sound = self._where_positive([theta for theta in everywhere if not faults[theta]])
        terms = pair_exponentials(logarithm(cancel_zeros(typed), self.sign_of, model.discrete))
        self.logarithm = pair_gammas(pair_logarithms(terms), self.sign_of)
        self._log = Compiled(self.logarithm, model.names)
        trials = [theta for theta in ordinary or everywhere if not faults[theta]]
        self.constant = self._constant(trials)
        self._ordinary = ordinary
        self.typical: Point = next(filter(self._is_positive_somewhere, trials + everywhere))

    @property
    def holds_throughout(self) -> bool:
        """Whether it is a density at each ordinary value tried, and not only at some."""
        return not self.negative and all(map(self._is_positive_somewhere, self._ordinary))

    @np.errstate(all="ignore")
    def require_at(self, theta: Point, marks: Sequence[float]) -> None:
        """Raise DataError unless the formula is a density at `theta`."""
        if fault := self._negative_at(theta, marks):
            raise DataError(fault)
        found = self._integrand(theta, marks).total()
        if found.differs_from(self.constant):
            raise self._wrong_total([(theta, found)])

    @np.errstate(all="ignore")
    def never_finite(self, x: Array) -> float | None:
        """Zero, an end or a gap of the support, if it is in `x` and no θ gives it a logarithm."""
        ends = [float(end) for end in self._model.ends if end.is_number]
        if self._model.constant_support and not self._model.nonsmooth:
            never = [_at(self._signs, x, theta) == 0 for theta in self._sound[1:, ::97].T]
            if self.typed.has(sp.Piecewise) and (gaps := x[np.all(never, axis=0)]).size:
                ends.append(float(gaps[0]))
        x = x[np.isin(x, [*ends, 0.0] if self._model.constant_support else ends)]
        for theta in self._sound[1:, :: 1 + self._sound.shape[1] // 50].T:
            x = x[~np.isfinite(_at(self._log, x, theta))]
        return float(x[0]) if len(x) else None

    def _points(self, steps: Array) -> list[Point]:
        axes = [
            _values(parameter, steps * 1.13**place)
            for place, parameter in enumerate(self._model.parameters)
        ]
        model = self._model
        return [t for t in product(*axes) if np.less(*model.support(t)) and model.contains(t)]

    def joins_at(self, theta: Point) -> list[float]:
        places = (float(code.value(0.0, *np.array(theta))[0]) for code in self._joins)
        return list(filter(math.isfinite, places))

    def _ladder(self, theta: Point, marks: Sequence[float]) -> Array:
        low, high = self._model.support(theta)
        x = ladder(low, high, [*theta, *marks, *self.joins_at(theta)], self._model.discrete)
        if self._model.discrete:
            return np.union1d(x, [v for v in np.arange(-40.0, 41) if low <= v <= high])
        return np.linspace(x[:-1], x[1:], 7, endpoint=False)[1:].ravel()

    def _negative_at(self, theta: Point, marks: Sequence[float]) -> str | None:
        x = self._ladder(theta, marks)
        density, sign = (_at(code, x, theta) for code in (self._plain, self._signs))
        finite = np.isfinite(density)
        peak = 1 if self._model.discrete else density.max(initial=0.0, where=finite)
        negative = x[np.where(finite, density < -1e-9 * peak, sign < 0)]
        if not len(negative):
            return None
        plainest = min(negative, key=lambda value: abs(math.log(abs(value) or 1.0)))
        return (
            f"The formula is negative at {self._variable} = {plain(plainest)} when "
            f"{self._where(theta)}, and a probability cannot be. Check it, its support and the "
            "parameters' ranges." + _COUNTS * (not self._model.discrete)
        )

    def _where_positive(self, points: list[Point]) -> Array:
        """Rows x, θ₁, θ₂… of places at which the formula is positive."""
        step = 1 if self._model.discrete else 3
        columns = [np.broadcast_arrays(self._ladder(t, ())[::step], *t) for t in points]
        places = np.hstack([np.empty((1 + len(self._model.names), 0)), *columns])
        places = places[:, _at(self._signs, places[0], places[1:]) > 0]
        if not places.size:
            raise DataError(
                self.negative
                or f"The formula is zero or undefined all over its support when "
                f"{self._where(points[0])}, and at every other value tried: check both."
            )
        return places

    def _is_positive_somewhere(self, theta: Point) -> bool:
        return bool(np.equal(self._sound[1:].T, theta).all(axis=1).any())

    @np.errstate(all="ignore")
    def sign_of(self, factor: sp.Expr) -> int:
        """+1 if `factor` was never negative where the density is positive, −1 if never positive."""
        values = np.asarray(Compiled(factor, self._model.names).value(*self._sound)[0])
        return 1 if not (values < 0).any() else -1 if not (values > 0).any() else 0

    @np.errstate(all="ignore")
    def quantile(self, u: Array, theta: Point) -> Array:
        return self._integrand(theta, ()).quantile(u)

    def _integrand(self, theta: Point, marks: Sequence[float]) -> Integrand:
        log_density = partial(_at, self._log, theta=theta)
        marks = [*theta, *marks, *self._constants, *self.joins_at(theta)]
        return Integrand(log_density, *self._model.support(theta), marks, self._model.discrete)

    def _constant(self, points: list[Point]) -> float:
        totals = [(t, self._integrand(t, ()).total()) for t in points[:: 1 + len(points) // 12]]
        totals = [(theta, found) for theta, found in totals if found.value > 0]
        if not any(found.differs_from(1) for _, found in totals):
            return 1.0
        surest = min(totals, key=lambda pair: pair[1].error / pair[1].value)
        if diverging := [pair for pair in totals if pair[1].diverges]:
            raise self._wrong_total(diverging[:1])
        if others := [pair for pair in totals if pair[1].differs_from(surest[1].value)]:
            raise self._wrong_total([surest, others[0]])
        if len(totals) < 2 or surest[1].error > TOLERANCE * surest[1].value:
            raise self._wrong_total([surest])
        return surest[1].value

    def _wrong_total(self, totals: list[tuple[Point, Total]]) -> DataError:
        amounts = " and ".join(
            f"{'without limit' if found.diverges else f'to {plain(found.value, 5)}'} when "
            f"{self._where(theta)}"
            for theta, found in totals
        )
        verb = "sum" if self._model.discrete else "integrate"
        return DataError(
            f"The formula does not {verb} to one: it adds up {amounts}. An estimate from it would "
            "be wrong. Look for a missing factor, and check the support and the parameters' ranges."
            + _COUNTS
            * (not self._model.discrete)
        )

    def _where(self, theta: Point) -> str:
        pairs = zip(self._model.parameters, theta, strict=True)
        return ", ".join(f"{parameter.symbol} = {plain(value)}" for parameter, value in pairs)


def _scales(typed: sp.Expr) -> set[float]:
    """Where the formula's numbers could put its mass: one as small as 10⁻⁴⁰ tells only at 10⁴⁰."""
    parts = (part for part in sp.preorder_traversal(typed) if part.is_number and part.is_real)
    numbers = (1 / part if 0 < abs(part) < 1e-3 else part for part in parts)
    return set(filter(math.isfinite, map(float, numbers)))


def _at(formula: Compiled, x: Array, theta: Point | Array) -> Array:
    return np.broadcast_to(formula.value(x, *np.asarray(theta))[0], x.shape)


def _values(parameter: Parameter, steps: Array) -> list[float]:
    if parameter.values:
        return list(parameter.values[:: 1 + len(parameter.values) // 8])
    low, high = parameter.lower, parameter.upper
    if math.isfinite(high - low):
        values = low + (high - low) * steps / (1.5 + steps)
        if high - low > 1e5:  # a formula may overflow all over the middle of so wide a range
            values = np.append(np.clip(0, low, high) + np.append(steps, -steps), values)
    elif math.isfinite(low) or math.isfinite(high):
        values = low + steps if math.isfinite(low) else high - steps
    else:
        values = np.append(steps, -steps[::2])
    values = np.clip(np.ceil(values), low, high) if parameter.whole else values
    return [value for value in dict.fromkeys(values.tolist()) if parameter.contains(value)]
