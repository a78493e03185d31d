"""A typed model in LaTeX: its density, and ℓ with its derivatives as sums over the data."""

import math
from collections.abc import Callable, Sequence
from itertools import combinations_with_replacement
from typing import NamedTuple

import sympy as sp

from mle_core.models.compiled import X
from mle_core.models.formula.logarithm import logarithm
from mle_core.models.formula.model import FormulaModel
from mle_core.models.formula.proofs import exact, symbol
from mle_core.models.latex import latex
from mle_core.models.special import in_textbook_form
from mle_core.reading.formula_words import in_factorials
from mle_core.search.parameter import Parameter

_LONGEST_LATEX = 2000
_LINE = 190  # characters of LaTeX that fill about one line

SymbolNames = dict[sp.Symbol, str]


class Typeset(NamedTuple):
    """Equations, ready to show. `size` is the letter used for the number of observations.

    `score` and `hessian` leave out the discrete parameters, in which ℓ has no slope.
    """

    density: str
    brief: list[str]
    """The formula, its support and its known constants, each to stand in a sentence."""
    reading: str
    size: str
    variable: str
    loglik: str
    score: list[str]
    hessian: list[str]


def typeset(model: FormulaModel) -> Typeset:
    taken = {
        model.statement.variable,
        *dict(model.statement.constants),
        *(p.symbol for p in model.parameters),
    }
    size = next((letter for letter in "nNmMr" if letter not in taken), r"\nu")
    own = {symbol(p.name): p.latex for p in model.parameters} | {X: model.variable_latex}
    theta = [symbol(p.name) for p in model.parameters if not p.discrete]

    def equation(left: str, *by: sp.Symbol) -> str:
        terms = sp.Add.make_args(model.expression if by else _joined(_log_as_written(model)))
        return _sum_over_data(left, [term.diff(*by) if by else term for term in terms], size, own)

    support, formula = _support(model, own), model.statement.echo
    constants = [f"{name} = {latex(value, own)}" for name, value in model.statement.constants]
    conditions = [
        support,
        *map(range_latex, model.parameters),
        *(latex(c, own) for c in model.statement.constraints),
        *constants,
    ]
    f, listed = f"f({own[X]})", r",\quad ".join(conditions)
    relation = "=" if model.density.constant == 1 else r"\propto"
    return Typeset(
        rf"\begin{{gathered}} {f} = {formula} \\ {listed} \end{{gathered}}",
        [f"{f} {relation} {formula}", support, *constants],
        model.statement.reading,
        size,
        model.variable_latex,
        equation(rf"\ell({', '.join(p.latex for p in model.parameters)})"),
        *derivatives(equation, {t: own[t] for t in theta}),
    )


def derivatives(
    equation: Callable[..., str], names: dict[sp.Symbol, str]
) -> tuple[list[str], list[str]]:
    """The score and the Hessian. `equation` takes a left side, then what to differentiate by."""
    below = {t: rf"\partial {f'({name})' if '^' in name else name}" for t, name in names.items()}
    return [equation(rf"\frac{{\partial\ell}}{{\partial {names[t]}}}", t) for t in names], [
        equation(rf"\frac{{\partial^2\ell}}{{{under}}}", s, t)
        for s, t in combinations_with_replacement(names, 2)
        for under in [f"{below[s]}^2" if s == t else rf"{below[s]}\,{below[t]}"]
    ]


def shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_LATEX else r"\text{too long to show}"


def _joined(terms: sp.Expr) -> sp.Expr:
    """ln(2π)/2, where SymPy has ln(2)/2 + ln(π)/2."""
    products: dict[sp.Expr, sp.Expr] = {}
    for term in sp.Add.make_args(terms):
        weight, rest = term.as_coeff_Mul()
        if isinstance(rest, sp.log) and (rest.args[0].is_Integer or rest.args[0] == sp.pi):
            products[weight] = products.get(weight, 1) * rest.args[0]
            terms -= term
    return terms + sum(weight * sp.log(product) for weight, product in products.items())


def _log_as_written(model: FormulaModel) -> sp.Expr:
    """With C(10, x) kept whole, where the model's own logarithm has three ln Γ."""
    written, density = model.statement.written, model.density
    if written == density.typed:
        return model.expression
    terms = logarithm(written, lambda f: density.sign_of(in_factorials(f)), model.discrete)
    terms = in_textbook_form(terms)
    return terms if density.constant == 1 else terms - math.log(density.constant)


def _support(model: FormulaModel, names: SymbolNames) -> str:
    (low, high), x = (latex(end, names) for end in model.ends), names[X]
    if model.discrete:
        first = [low, latex(model.ends[0] + 1, names)] if model.ends[0].is_finite else []
        dots = [] if model.ends[1] - model.ends[0] == 1 else [r"\ldots"]
        last = [high] if dots and model.ends[1].is_finite else []
        return f"{x} = " + ", ".join(
            [*first, *dots, *last] if first or last else [r"0, \pm 1, \ldots"]
        )
    below, above = (r"\le" if end.is_finite else "<" for end in model.ends)
    return f"{low} {below} {x} {above} {high}"


def range_latex(p: Parameter) -> str:
    if p.discrete:
        listed = p.range_text[1:-1].replace("…", r"\ldots").replace("−", "-")
        listed = ", ".join(latex(exact(value)) for value in p.values) or listed
        return rf"{p.latex} \in \{{{listed}\}}"
    low, high = (latex(exact(end)) for end in (p.lower, p.upper))
    below, above = (r"\le" if closed else "<" for closed in (p.includes_lower, p.includes_upper))
    return f"{low} {below} {p.latex} {above} {high}"


def _sum_over_data(left: str, terms: Sequence[sp.Expr], size: str, names: SymbolNames) -> str:
    """`left` = Σᵢ of the terms, with whatever does not depend on x taken outside the sum."""
    count = sp.Dummy()
    grouped: dict[sp.Expr, list[sp.Expr]] = {}
    for term in sp.Add.make_args(sp.Add(*terms).replace(sp.DiracDelta, lambda *_: sp.S.Zero)):
        outside, inside = (sp.factor_terms(term) if term.has(X) else term).as_independent(
            X, as_Add=False
        )
        if term != 0:
            grouped.setdefault(inside, []).append(outside)
    shown = [(count * outside, sp.S.One) for outside in grouped.pop(sp.S.One, []) if outside != 0]
    shown += [(sp.Add(*parts), inside) for inside, parts in grouped.items() if sp.Add(*parts) != 0]
    lines = [""]
    for outside, inside in shown:
        negative = outside.could_extract_minus_sign() and not outside.is_Add
        outside = -outside if negative else outside
        text = "" if outside == 1 else _factor(outside, names | {count: size})
        if inside != 1:
            text += rf" \sum_{{i=1}}^{{{size}}} " + _factor(
                inside, names | {X: f"{names[X]}_{{i}}"}
            )
        if lines[-1] and len(lines[-1] + text) > _LINE:
            lines.append(r"\quad{}")
        lines[-1] += f" {'-' if negative else '+' if lines[-1] else ''} {text}"
    right = shortened(r" \\ &".join(lines) or "0")
    return rf"\begin{{aligned}} {left} &= {right} \end{{aligned}}"


def _factor(expression: sp.Expr, names: SymbolNames) -> str:
    text = latex(expression, names)
    return rf"\left({text}\right)" if expression.is_Add else text
