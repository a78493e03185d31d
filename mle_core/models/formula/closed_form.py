"""A formula for a typed model's MLE that holds whatever the data, where algebra finds one.

Each parameter must have one peak whatever the others are, and it must be possible to work the
peaks out one after another. A peak beyond an end of its parameter's range is moved to that end.
"""

import math
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

import numpy as np
import sympy as sp
from sympy.solvers.solveset import invert_real

from mle_core.models.compiled import Compiled, X
from mle_core.models.formula.model import FormulaModel
from mle_core.models.formula.pieces import IN_PIECES
from mle_core.models.formula.proofs import exact, factored, is_small, symbol
from mle_core.models.latex import latex, mean
from mle_core.numerics.summaries import quantiles
from mle_core.sample import Sample
from mle_core.search.parameter import Parameter

_LEAST, _GREATEST, _MEDIAN = sp.Dummy(real=True), sp.Dummy(real=True), sp.Dummy(real=True)
_SUMMARIES = {_LEAST: r"%s_{\min}", _GREATEST: r"%s_{\max}", _MEDIAN: r"\operatorname{median}(%s)"}
_SCALE = sp.Dummy(positive=True)


class ClosedForm(NamedTuple):
    """The estimates in the order of working, and the inequalities that they need."""

    model: FormulaModel
    estimates: dict[sp.Symbol, sp.Expr]
    conditions: list[sp.Rel]

    @np.errstate(all="ignore")
    def on(self, sample: Sample) -> tuple[float, ...] | None:
        """The MLE for these data; None if a condition fails or a formula is undefined."""
        (x, weights), names = sample.tally, self.model.names
        middles = quantiles(x, weights, 0.5), -quantiles(-x, weights, 0.5)
        summaries = [*sample.extremes, float(np.mean(middles))]
        known = dict(zip(_SUMMARIES, summaries, strict=True))

        def value(formula: sp.Expr) -> float:
            theta = np.array([known.get(symbol(name), math.nan) for name in names])
            means = {
                bar: Compiled(bar.args[0], names).value(x, *theta)[0] @ (weights / sample.size)
                for bar in formula.atoms(mean)
            }
            with suppress(TypeError, ValueError):  # SymPy's ways of meeting 1/0 or ln(−1)
                return float(formula.xreplace({s: sp.Float(v) for s, v in (known | means).items()}))
            return math.nan

        for parameter, formula in self.estimates.items():
            known[parameter] = value(formula)
        theta = tuple(known[symbol(name)] for name in names)
        holds = all(value(condition.lts) < value(condition.gts) for condition in self.conditions)
        return theta if holds and np.isfinite(theta).all() else None

    def equations(self) -> list[str]:
        variable = self.model.variable_latex
        names = {symbol(p.name): with_hat(p.latex) for p in self.model.parameters}
        names |= {X: variable} | {key: text % variable for key, text in _SUMMARIES.items()}
        lines = [f"{names[s]} = {latex(formula, names)}" for s, formula in self.estimates.items()]
        if self.conditions:
            needs = r" \text{ and } ".join(latex(condition, names) for condition in self.conditions)
            lines.append(rf"\text{{if }} {needs}")
            # With an even count ℓ is level around the median, and part of that may be in range.
            if not any(condition.has(_MEDIAN) for condition in self.conditions):
                lines[-1] += r"\text{; if not, there is no MLE}"
        return lines


def with_hat(name: str) -> str:
    stem, raised, power = name.partition("^")
    return rf"\hat{{{stem}}}{raised}{power}"


class _Peak(NamedTuple):
    """ℓ rises until `scale`, a monotone function of one parameter, equals `at`, and then falls."""

    scale: sp.Expr
    at: sp.Expr
    ends: list[tuple[sp.Expr, bool, int]]  # that it may pass: place, whether closed, +1 if upper


def closed_form(model: FormulaModel) -> ClosedForm | None:
    estimates, conditions = {}, []
    pieces = sp.Tuple(*model.expression.atoms(*IN_PIECES))
    if model.statement.constraints or pieces.free_symbols - {X}:
        return None
    for parameter, typical in zip(model.parameters, model.density.typical, strict=True):
        theta = symbol(parameter.name)
        finders = [_edge] if any(end.has(theta) for end in model.ends) else [_median, _root]
        if parameter.values or (parameter.whole and finders != [_edge]):
            return None
        peak = next(filter(None, (find(model, parameter) for find in finders)), None)
        if peak is None or (inverse := _inverse(peak.scale, theta, typical)) is None:
            return None
        best, rising = peak.at, peak.scale.diff(theta).xreplace({theta: sp.Float(typical)}) > 0
        for end, closed, side in peak.ends:
            bound, is_ceiling = peak.scale.xreplace({theta: end}), bool(rising) == (side > 0)
            if bound.is_finite and closed:
                best = (sp.Min if is_ceiling else sp.Max)(best, bound)
            elif bound.is_finite:
                conditions.append((sp.Lt if is_ceiling else sp.Gt)(peak.at, bound, evaluate=False))
        estimates[theta] = inverse.xreplace({_SCALE: best})
    low, high = model.ends
    if low.free_symbols and high.free_symbols and low.free_symbols != high.free_symbols:
        conditions.append(sp.Lt(low, high, evaluate=False))
    needs = {s: formula.free_symbols & estimates.keys() for s, formula in estimates.items()}
    with suppress(CycleError):
        order = TopologicalSorter(needs).static_order()
        return ClosedForm(model, {s: estimates[s] for s in order}, conditions)
    return None


def _ends(parameter: Parameter) -> list[tuple[sp.Expr, bool, int]]:
    p = parameter
    return [(exact(p.lower), p.includes_lower, -1), (exact(p.upper), p.includes_upper, 1)]


def _edge(model: FormulaModel, parameter: Parameter) -> _Peak | None:
    """ℓ only rises or only falls, until an end of the support meets the data."""
    theta, slope = symbol(parameter.name), model.proofs.slope(parameter.name)
    end_slopes = model.proofs.end_slopes(parameter.name)
    if not slope or not end_slopes:
        return None
    scales, stops = set(), []
    for end, moves, inwards, extreme in zip(
        model.ends, end_slopes, (1, -1), (_LEAST, _GREATEST), strict=True
    ):
        if moves * slope == inwards:
            shift, rest = end.as_independent(theta, as_Add=True)
            factor, scale = rest.as_independent(theta, as_Add=False)
            scales.add((scale, sp.Min if factor * inwards > 0 else sp.Max))
            stops.append((extreme - shift) / factor)
    if len(scales) != 1:
        return None
    (scale, nearest), (end, closed, side) = scales.pop(), _ends(parameter)[slope > 0]
    if parameter.whole:
        if scale != theta or not (shift.is_integer and abs(factor) == 1):
            return None
        end = side * (sp.floor(side * end) if closed else sp.ceiling(side * end) - 1)
    return _Peak(scale, nearest(*stops), [(end, closed or parameter.whole, side)])


def _median(model: FormulaModel, parameter: Parameter) -> _Peak | None:
    theta, distance = symbol(parameter.name), sp.Dummy()
    rest = model.expression.xreplace({sp.Abs(X - theta): distance})
    if not rest.has(distance) or rest.has(theta) or rest.diff(distance).has(X, distance):
        return None
    return _Peak(theta, _MEDIAN, _ends(parameter))


def _root(model: FormulaModel, parameter: Parameter) -> _Peak | None:
    """The score is a positive factor times a falling line or an arch in a power of θ or of e^θ."""
    theta, sign_of = symbol(parameter.name), model.density.sign_of
    score, base = model.expression.diff(theta), sp.Dummy(real=True)
    if not is_small(score):
        return None
    grows = any(power.has(theta) for power in score.atoms(sp.exp))
    scale = sp.exp(theta) if grows else theta
    score = factored(score.xreplace({theta: sp.log(base) if grows else base}))
    common, score = score.as_independent(X, as_Add=False)
    polynomial = (sign_of(common.xreplace({base: scale})) * score).as_poly(base)
    if polynomial is None or polynomial.degree() < 1:
        return None
    (power,), polynomial = polynomial.deflate()
    a, *lower = (factored(coefficient) for coefficient in polynomial.all_coeffs())
    ends = _ends(parameter)
    if len(lower) > 2 or sign_of(-a) < 1 or (len(lower) == 2 and sign_of(lower[1]) < 1):
        return None
    if polynomial.degree() * power > 1 and not grows and parameter.lower < 0:
        if sign_of(theta) < 1:
            return None
        ends[0] = sp.S.Zero, False, -1

    def may_pass(end: sp.Expr, closed: bool, side: int) -> bool:
        inwards = -side * polynomial.as_expr((scale**power).xreplace({theta: end}))
        if closed:
            return not model.proofs.is_nonnegative(inwards)
        return not (inwards.is_number and inwards.is_positive)

    fall, b, *c = map(_average, (-a, *lower))
    at = (b + sp.sqrt(b**2 + 4 * fall * c[0])) / (2 * fall) if c else b / fall
    at = min(at, factored(at), key=sp.count_ops)
    return _Peak(scale**power, at, [end for end in ends if may_pass(*end)])


def _average(value: sp.Expr) -> sp.Expr:
    if value.is_Add:
        return sp.Add(*map(_average, value.args))
    constant, rest = value.as_independent(X, as_Add=False)
    return constant * (_average(rest) if rest.is_Add else mean(rest)) if value.has(X) else value


def _inverse(scale: sp.Expr, theta: sp.Symbol, typical: float) -> sp.Expr | None:
    """θ in terms of its scale, on the branch that holds a typical value."""
    roots = invert_real(scale, _SCALE, theta)[1].atoms(sp.FiniteSet)
    for root in sp.Union(*roots) if scale.count(theta) == 1 else ():
        back = root.xreplace({_SCALE: scale.xreplace({theta: sp.Float(typical)})}).evalf()
        if back.is_real and math.isclose(back, typical, rel_tol=1e-6):
            return root
    return None
