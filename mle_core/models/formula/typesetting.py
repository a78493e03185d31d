"""A typed model in LaTeX: its density, and ℓ with its derivatives as sums over the data."""

from collections.abc import Sequence
from typing import NamedTuple

import sympy as sp

from mle_core.models.compiled import X, upper_triangle
from mle_core.models.formula.model import FormulaModel
from mle_core.models.formula.proofs import exact, symbol
from mle_core.models.latex import latex
from mle_core.search.parameter import Parameter

_LONGEST_LATEX = 2000
_LINE = 190  # characters of LaTeX that fill about one line

Names = dict[sp.Symbol, str]


class Typeset(NamedTuple):
    """Equations, ready to show. `size` is the letter used for the number of observations."""

    density: str
    size: str
    loglik: str
    score: list[str]
    hessian: list[str]


def typeset(model: FormulaModel) -> Typeset:
    size = next(letter for letter in "nNmM" if letter not in (p.symbol for p in model.parameters))
    names, theta = [p.latex for p in model.parameters], [symbol(name) for name in model.names]
    own = dict(zip(theta, names, strict=True))

    def equation(left: str, *by: sp.Symbol) -> str:
        terms = [sp.diff(term, *by) if by else term for term in sp.Add.make_args(model.expression)]
        return _sum_over_data(left, terms, size, own)

    def second(i: int, j: int) -> str:
        below = (
            rf"\partial {names[i]}^2" if i == j else rf"\partial {names[i]}\,\partial {names[j]}"
        )
        return equation(rf"\frac{{\partial^2\ell}}{{{below}}}", theta[i], theta[j])

    return Typeset(
        _density(model, own),
        size,
        equation(rf"\ell({', '.join(names)})"),
        [
            equation(rf"\frac{{\partial\ell}}{{\partial {n}}}", t)
            for n, t in zip(names, theta, strict=True)
        ],
        [second(i, j) for i, j in upper_triangle(len(theta))],
    )


def _density(model: FormulaModel, names: Names) -> str:
    low, high = (latex(end, names) for end in model.ends)
    if model.discrete:
        first = [low, latex(model.ends[0] + 1, names)] if model.ends[0].is_finite else []
        dots = [] if model.ends[1] - model.ends[0] == 1 else [r"\ldots"]
        last = [high] if dots and model.ends[1].is_finite else []
        support = "x = " + ", ".join(
            [*first, *dots, *last] if first or last else [r"0, \pm 1, \ldots"]
        )
    else:
        below, above = (r"\le" if end.is_finite else "<" for end in model.ends)
        support = f"{low} {below} x {above} {high}"
    formula = latex(model.density.typed, names)
    conditions = r",\quad ".join([support, *map(_range, model.parameters)])
    return rf"\begin{{gathered}} f(x) = {formula} \\ {conditions} \end{{gathered}}"


def _range(p: Parameter) -> str:
    low, high = (latex(exact(end)) for end in (p.lower, p.upper))
    below, above = (r"\le" if closed else "<" for closed in (p.includes_lower, p.includes_upper))
    return f"{low} {below} {p.latex} {above} {high}"


def _sum_over_data(left: str, terms: Sequence[sp.Expr], size: str, names: Names) -> str:
    """`left` = Σᵢ of the terms, with whatever does not depend on x taken outside the sum."""
    count = sp.Dummy()
    grouped: dict[sp.Expr, list[sp.Expr]] = {}
    for term in sp.Add.make_args(sp.Add(*terms).replace(sp.DiracDelta, lambda *_: sp.S.Zero)):
        outside, inside = (sp.factor_terms(term) if term.has(X) else term).as_independent(
            X, as_Add=False
        )
        grouped.setdefault(inside, []).append(outside)
    shown = [(count * outside, sp.S.One) for outside in grouped.pop(sp.S.One, []) if outside != 0]
    shown += [(sp.Add(*outsides), inside) for inside, outsides in grouped.items()]
    lines = [""]
    for outside, inside in shown:
        negative = outside.could_extract_minus_sign() and not outside.is_Add
        outside = -outside if negative else outside
        text = "" if outside == 1 else _factor(outside, names | {count: size})
        if inside != 1:
            text += rf" \sum_{{i=1}}^{{{size}}} " + _factor(inside, names | {X: "x_{i}"})
        if lines[-1] and len(lines[-1] + text) > _LINE:
            lines.append(r"\quad{}")
        lines[-1] += f" {'-' if negative else '+' if lines[-1] else ''} {text}"
    right = r" \\ &".join(lines) or "0"
    if len(right) > _LONGEST_LATEX:
        right = r"\text{too long to show}"
    return rf"\begin{{aligned}} {left} &= {right} \end{{aligned}}"


def _factor(expression: sp.Expr, names: Names) -> str:
    text = latex(expression, names)
    return rf"\left({text}\right)" if expression.is_Add else text
