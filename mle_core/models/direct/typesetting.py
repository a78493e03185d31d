"""Cells or a typed likelihood in LaTeX: the statement, ℓ, its derivatives and any exact root."""

import math
from operator import mul
from typing import NamedTuple

import sympy as sp

from mle_core.models.direct.cells import CellLikelihood
from mle_core.models.direct.likelihood import TypedLikelihood
from mle_core.models.direct.space import TypedSpace
from mle_core.models.formula.proofs import is_small
from mle_core.models.formula.typesetting import derivatives, range_latex, shortened
from mle_core.models.latex import latex
from mle_core.models.special import in_textbook_form
from mle_core.search.parameter import Theta
from mle_core.search.region import Inequality


class Working(NamedTuple):
    """Equations, ready to show. They leave out the derivatives in a discrete parameter."""

    statement: list[str]
    loglik: str
    score: list[str]
    hessian: list[str]
    root: str
    """The estimate in exact numbers, if it solves a linear or quadratic equation."""


def working(likelihood: CellLikelihood | TypedLikelihood, theta: Theta | None) -> Working:
    space = likelihood.model.space if isinstance(likelihood, CellLikelihood) else likelihood.space
    names = {s: p.latex for s, p in zip(space.symbols, space.parameters, strict=True)}
    arguments = ", ".join(names.values())

    def equation(left: str, right: sp.Expr) -> str:
        text = latex(right.replace(sp.DiracDelta, lambda *_: sp.S.Zero), names)
        return f"{left} = {shortened(text)}"

    if isinstance(likelihood, CellLikelihood):
        cells = list(enumerate(likelihood.model.formulas, 1))
        statement = [equation(rf"P(\text{{cell {place}}})", chance) for place, chance in cells]
        logs = (space.logarithm(chance) for _, chance in cells)
        loglik = sp.Add(*map(mul, map(int, likelihood.counts), logs))
        loglik = in_textbook_form(loglik)
    else:
        loglik = likelihood.expression
        statement = [equation(f"L({arguments})", likelihood.typed)]
    conditions = [
        *map(range_latex, space.parameters),
        *(_constraint(rule, space, names) for rule in space.region.joint),
    ]
    smooth = [s for s, p in zip(space.symbols, space.parameters, strict=True) if not p.discrete]
    root = _root(loglik, smooth[0], theta[0]) if theta and len(smooth) == len(theta) == 1 else None
    return Working(
        [*statement, r",\quad ".join(conditions)],
        equation(rf"\ell({arguments})", loglik),
        *derivatives(
            lambda left, *by: equation(left, loglik.diff(*by)), {s: names[s] for s in smooth}
        ),
        "" if root is None else latex(sp.together(root)),
    )


def _constraint(rule: Inequality, space: TypedSpace, names: dict[sp.Symbol, str]) -> str:
    terms = [sp.Rational(c) * s for c, s in zip(rule.form, [*space.symbols, 1], strict=True)]
    small, large = (
        sp.Add(*(side * term for term, c in zip(terms, rule.form, strict=True) if side * c > 0))
        for side in (-1, 1)
    )
    return " ".join([latex(small, names), "<" if rule.strict else r"\le", latex(large, names)])


def _root(loglik: sp.Expr, symbol: sp.Symbol, estimate: float) -> sp.Expr | None:
    score = loglik.diff(symbol)
    if not (score.is_rational_function(symbol) and is_small(score)) or score.atoms(sp.Float):
        return None
    top = sp.Poly(sp.numer(sp.cancel(sp.together(score))), symbol)
    roots = sp.roots(top) if 0 < top.degree() <= 2 else {}
    return next((r for r in roots if r.is_real and math.isclose(r, estimate, rel_tol=1e-7)), None)
