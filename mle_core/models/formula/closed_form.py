"""A formula for a typed model's MLE, where a little algebra finds one."""

import math
from collections.abc import Sequence

import sympy as sp

from mle_core.models.compiled import X
from mle_core.models.formula.edges import end_parameters
from mle_core.models.formula.escapes import precise_mean
from mle_core.models.formula.model import FormulaModel
from mle_core.models.formula.proofs import exact, is_small, separate, symbol
from mle_core.models.latex import latex
from mle_core.models.summaries import quantiles
from mle_core.sample import Sample

_LEAST, _GREATEST, _MEDIAN = sp.Dummy(real=True), sp.Dummy(real=True), sp.Dummy(real=True)
_SUMMARIES = {_LEAST: r"x_{\min}", _GREATEST: r"x_{\max}", _MEDIAN: r"\operatorname{median}(x)"}


def closed_form(model: FormulaModel, sample: Sample, theta: Sequence[float]) -> list[str]:
    """An equation for each parameter's MLE, if one is found and it gives `theta` on `sample`.

    A bar stands for an average over the data.
    """
    known = _without_calculus(model)
    unknown = [symbol(name) for name in model.names if symbol(name) not in known]
    if any(end.has(*unknown) for end in model.ends) and unknown:
        return []
    terms = separate(model, unknown) if unknown else {}
    if terms is None:
        return []
    averages = {statistic: sp.Dummy(real=True) for statistic in terms if statistic != 1}
    mean_loglik = sp.Add(*(c * averages.get(statistic, 1) for statistic, c in terms.items()))
    summaries = (*sample.extremes, quantiles(*sample.tally, 0.5))
    values = {s: sp.Float(value, 60) for s, value in zip(_SUMMARIES, summaries, strict=True)}
    values |= {symbol(name): sp.Float(t, 60) for name, t in zip(model.names, theta, strict=True)}
    values |= {
        bar: sp.Float(precise_mean(model, s, sample)(theta), 60) for s, bar in averages.items()
    }
    hats = {symbol(p.name): rf"\hat{{{p.latex}}}" for p in model.parameters}
    names = hats | _SUMMARIES
    names |= {bar: rf"\overline{{{latex(s, hats)}}}" for s, bar in averages.items()}
    for root in _roots(mean_loglik, unknown):
        formulas = known | root
        if all(s in formulas and _agrees(formulas[s], values, values[s]) for s in hats):
            return [f"{hat} = {latex(formulas[s], names)}" for s, hat in hats.items()]
    return []


def _without_calculus(model: FormulaModel) -> dict[sp.Symbol, sp.Expr]:
    """The parameters that the data's extremes or their median settle."""
    known = {}
    for parameter in end_parameters(model, {}):
        theta, slope = symbol(parameter.name), model.proofs.slope(parameter.name)
        end_slopes = model.proofs.end_slopes(parameter.name)
        if not slope or not end_slopes or (model.whole_parameter and model.ends[1] != theta):
            continue
        stops = [exact(parameter.upper if slope > 0 else parameter.lower)]
        stops = [stop for stop in stops if float(stop) in parameter.closed_ends]
        for end, moves, inwards, extreme in zip(
            model.ends, end_slopes, (1, -1), (_LEAST, _GREATEST), strict=True
        ):
            if moves * slope == inwards:
                stops += sp.solve(end - extreme, theta, check=False)[-1:]
        known[theta] = (sp.Min if slope > 0 else sp.Max)(*stops)
    for theta in map(symbol, model.names):
        distance = sp.Dummy()
        rest = model.expression.xreplace({sp.Abs(X - theta): distance})
        if rest.has(distance) and not rest.has(theta) and not rest.diff(distance).has(X, distance):
            known[theta] = _MEDIAN
    return known


def _roots(mean_loglik: sp.Expr, unknown: list[sp.Symbol]) -> list[dict[sp.Symbol, sp.Expr]]:
    """Solutions of the likelihood equations, where they are polynomials that SymPy solves fast."""
    if not unknown:
        return [{}]
    equations = [sp.numer(sp.together(mean_loglik.diff(theta))) for theta in unknown]
    if not all(_is_simple(equation, unknown) for equation in equations):
        return []
    try:
        roots = sp.solve(equations, unknown, dict=True, check=False, simplify=False)
    except NotImplementedError:
        return []
    return [
        {theta: _tidy(value) for theta, value in root.items()}
        for root in roots
        if not any(value.has(*unknown) for value in root.values())
    ]


def _is_simple(equation: sp.Expr, unknown: list[sp.Symbol]) -> bool:
    """At most quadratic in each unknown, or in the one exponential that holds a lone unknown."""
    if len(unknown) == 1 and len(growth := equation.atoms(sp.exp)) == 1:
        equation = equation.xreplace({growth.pop(): (stand_in := sp.Dummy())})
        return not equation.has(*unknown) and _is_simple(equation, [stand_in])
    polynomial = is_small(equation) and equation.is_polynomial(*unknown)
    return bool(polynomial) and all(sp.degree(equation, theta) <= 2 for theta in unknown)


def _tidy(formula: sp.Expr) -> sp.Expr:
    return min(formula, sp.factor(formula), key=sp.count_ops)


def _agrees(formula: sp.Expr, values: dict[sp.Symbol, sp.Expr], estimate: sp.Expr) -> bool:
    value = formula.xreplace(values).evalf(30)
    floor = 1e-12 * float(values[_GREATEST] - values[_LEAST]) * (abs(float(estimate)) < 1e-12)
    return bool(value.is_real) and math.isclose(value, estimate, rel_tol=1e-7, abs_tol=floor)
