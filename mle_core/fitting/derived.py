"""A function of the parameters: its MLE, its delta-method error and its profile interval."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import sympy as sp
from scipy.linalg import solve_triangular

from mle_core.errors import DataError
from mle_core.fitting.calibration import Coverage, lack_of_estimate
from mle_core.fitting.levels import z_for
from mle_core.fitting.summary import Summarised, Summary, coverage_notes, estimate_cells
from mle_core.models.compiled import GeneratedCode, numpy_code
from mle_core.numerics.arrays import Array, stack
from mle_core.numerics.bisection import bisect
from mle_core.reading.formula_words import spell
from mle_core.reading.functions import read_function
from mle_core.search.extremes import SmoothRegion, lowest_in_box, lowest_on_line
from mle_core.search.parameter import Parameter

if TYPE_CHECKING:
    from mle_core.fitting.result import FitResult


class _Code:
    """An expression and its gradient, at points with a last axis for `symbols`."""

    def __init__(self, expression: sp.Expr, symbols: Sequence[sp.Symbol]) -> None:
        self.expression, self.symbols = expression, symbols
        self.used = [i for i, symbol in enumerate(symbols) if expression.has(symbol)]
        self._value = numpy_code(symbols, [expression])

    @np.errstate(all="ignore")
    def value(self, points: Array) -> Array:
        return self._value(*np.moveaxis(points, -1, 0))[0]

    @np.errstate(all="ignore")
    def gradient(self, point: Array) -> Array:
        return stack(self._gradient(*point))

    @cached_property
    def _gradient(self) -> GeneratedCode:
        return numpy_code(self.symbols, [self.expression.diff(each) for each in self.symbols])


class Derived(Summarised):
    """What is None does not exist, and `reason` says why.

    `expression` is the function in `symbols`, which stand for every parameter in order.
    """

    def __init__(self, result: "FitResult", text: str) -> None:
        if not isinstance(text, str):
            raise DataError('Give the function as text, such as "exp(-mean)".')
        self.result, self.text = result, text
        parameters = result.likelihood.parameters
        self.symbols = [_symbol(index, each) for index, each in enumerate(parameters)]
        self.expression = read_function(text, _spellings(parameters, self.symbols))
        held = {self.symbols[result.likelihood.names.index(n)]: v for n, v in result.fixed.items()}
        self._free = [self.symbols[index] for index in result.likelihood.free]
        self._code = _Code(
            self.expression.xreplace({s: sp.Float(v) for s, v in held.items()}), self._free
        )
        if not self._code.used:
            raise DataError(
                "The function does not depend on any estimated parameter: use "
                f"{' or '.join(result.free) or 'a fit that has one'}."
            )
        self._centre = np.take(result.anchor, result.likelihood.free)

    def __repr__(self) -> str:
        return f"<{self.text!r}: {self.reason if self.estimate is None else self.estimate}>"

    @cached_property
    def estimate(self) -> float | None:
        if self.result.theta is None:
            return None
        value = float(self._code.value(self._centre))
        return value if math.isfinite(value) else None

    @cached_property
    def standard_error(self) -> float | None:
        if self.estimate is None or self._spread is None:
            return None
        error = math.hypot(*(self._code.gradient(self._centre) @ self._spread))
        return error if 0 < error < math.inf else None

    @property
    def depends_on(self) -> list[str]:
        """The free parameters in it."""
        return [self.result.free[index] for index in self._code.used]

    @property
    def reason(self) -> str:
        if self.result.theta is None:
            return (
                f"The parameters have no estimate, so the function has none. {self.result.reason}"
            )
        if self.estimate is None:
            return "The function is infinite or undefined at the estimate."
        if cause := lack_of_estimate(self.result):
            return f"This is its value at the point given, but {cause}. {self.result.reason}"
        if self._spread is None:
            return "The parameters have no standard errors, so the function has none."
        if self.standard_error is None:
            return "The function is level or not smooth at the estimate, so the delta method fails."
        return "The MLE of a function is the function of the MLE."

    @property
    def coverage(self) -> Coverage:
        """Of `interval`."""
        each = [self.result.coverage(name) for name in self.depends_on]
        # Two exact intervals make no exact one, and χ² is wrong for both.
        if Coverage.UNRELIABLE in each or set(each) == {Coverage.EXACT}:
            return Coverage.EXACT if each == [Coverage.EXACT] else Coverage.UNRELIABLE
        level = self._spread is not None and self.standard_error is None
        return Coverage.UNRELIABLE if level else Coverage.APPROXIMATE

    def interval(self, level: float = 0.95) -> tuple[float, float]:
        """The least and greatest values of the function among the parameters that the data allow.

        Raise DataError if it is undefined for some of them, unless it only passes through infinity.
        """
        for part in _must_not_vanish(self._code.expression):
            code = _Code(part, self._free)
            low, high = self._extremes(code, level)
            if code.value(low) < 0 < code.value(high):
                return self._across_zero(code, low, high)
        ends = [float(self._code.value(point)) for point in self._extremes(self._code, level)]
        if math.isnan(ends[0]) or math.isnan(ends[1]):
            raise self._undefined()
        return ends[0], ends[1]

    def _across_zero(self, divisor: _Code, low: Array, high: Array) -> tuple[float, float]:
        """A ratio whose divisor could be zero leaves by one infinity and returns by the other."""
        low, high = np.clip([low, high], -1e100, 1e100)

        def at(share: float) -> Array:
            return low + share * (high - low)

        zero = bisect(lambda share: bool(divisor.value(at(share)) < 0), 0.0, 1.0)[0]
        near, nearer = (
            self._code.value(np.array([at(zero * (1 - gap)), at(zero + (1 - zero) * gap)]))
            for gap in (1e-7, 1e-9)
        )
        if np.prod(np.sign(nearer)) < 0 and (np.abs(nearer) > 10 * np.abs(near)).all():
            return -math.inf, math.inf
        raise self._undefined()

    def _undefined(self) -> DataError:
        return DataError(
            "There is no interval: the function is undefined at some values of the parameters "
            "that the data allow."
        )

    def _extremes(self, code: _Code, level: float) -> list[Array]:
        points = [self._lowest(code, sign, level) for sign in (1, -1)]
        if points[0] is None or points[1] is None:
            raise DataError(
                "There is no interval: its ends could not be found, since the data leave the "
                "parameters too free."
            )
        return [self._snapped(points[0]), self._snapped(points[1])]

    def _snapped(self, points: Array) -> Array:
        """With each discrete parameter at the nearest value that it can take."""
        free = map(self.result.likelihood.parameter, self.result.free)
        return stack([each.nearest(points[..., index]) for index, each in enumerate(free)])

    def _lowest(self, code: _Code, sign: int, level: float) -> Array | None:
        result = self.result

        def function(points: Array) -> Array:
            return sign * code.value(self._snapped(points))

        if len(code.used) == 1:
            ends = result.interval(result.free[code.used[0]], level)
            return lowest_on_line(function, self._centre, code.used[0], ends)
        region = result.region(z_for(level))
        if self._spread is not None and result.likelihood.smooth:
            smooth = SmoothRegion(region, self._spread)
            return smooth.lowest(function, lambda point: sign * code.gradient(point))
        box = [result.profile_interval(name, level) for name in result.free]
        return lowest_in_box(function, region, box)

    @cached_property
    def _spread(self) -> Array | None:
        """A root of the covariance, which keeps the digits that correlated estimates cancel."""
        root = self.result.information_root
        return None if root is None else solve_triangular(root, np.eye(len(root)))

    def summary(self, level: float = 0.95) -> Summary:
        notes = [self.reason]
        try:
            interval, coverage = self.interval(level), str(self.coverage)
            notes += coverage_notes([self.coverage])
        except DataError as error:
            interval, coverage = None, "none"
            notes.append(str(error))
        table = [
            ["Function", "Estimate", "Std. error", f"{level:.0%} profile interval", "Coverage"],
            [self.text, *estimate_cells(self.estimate, self.standard_error, interval), coverage],
        ]
        return Summary("A function of the parameters", (), table, notes)


def _symbol(index: int, parameter: Parameter) -> sp.Symbol:
    sign = {"positive": True} if parameter.lower >= 0 and not parameter.contains(0.0) else {}
    return sp.Symbol(f"t{index}", real=True, **sign)


def _spellings(parameters: Sequence[Parameter], symbols: Sequence[sp.Symbol]) -> dict[str, sp.Expr]:
    """A parameter goes by its name, or by its symbol if that could mean nothing else.

    Where σ² is a parameter, σ is its root.
    """
    names = {each.name: symbol for each, symbol in zip(parameters, symbols, strict=True)}
    taken = [spell(text) for each in parameters for text in {each.name, each.symbol}]
    roots = {
        each.symbol[:-1]: sp.sqrt(names[each.name])
        for each in parameters
        if each.symbol.endswith("²") and each.lower >= 0 and spell(each.symbol[:-1]) not in taken
    }
    return (
        names
        | roots
        | {
            each.symbol: names[each.name]
            for each in parameters
            if taken.count(spell(each.symbol)) == 1 + (spell(each.symbol) == spell(each.name))
        }
    )


def _must_not_vanish(expression: sp.Expr) -> Iterator[sp.Expr]:
    """The parts whose change of sign would leave the function undefined, innermost first."""
    for node in sp.postorder_traversal(expression):
        if isinstance(node, sp.tan):
            part = sp.cos(node.args[0])
        elif isinstance(node, sp.log | sp.gamma) or (
            node.is_Pow and not (node.exp.is_integer and node.exp.is_nonnegative)
        ):
            part = node.args[0]
        elif isinstance(node, sp.factorial):
            part = node.args[0] + 1
        else:
            continue
        if part.free_symbols and not part.is_nonnegative:
            yield part
