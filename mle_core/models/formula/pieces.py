"""Formulas in pieces: where their pieces meet, and the support that an indicator states."""

from collections.abc import Iterator

import sympy as sp
from sympy.core.relational import Relational
from sympy.logic.boolalg import Boolean

from mle_core.models.compiled import X
from mle_core.reading.formula_ranges import Support

IN_PIECES = (sp.Piecewise, sp.Min, sp.Max)


def switches(formula: sp.Expr) -> Iterator[sp.Expr]:
    """Expressions that are zero wherever the formula passes from one piece to another."""
    yield from (each.lhs - each.rhs for each in formula.atoms(Relational))
    yield from (each.args[0] for each in formula.atoms(sp.Abs))
    for each in formula.atoms(sp.Min, sp.Max):
        yield from (a - b for place, a in enumerate(each.args) for b in each.args[:place])


def joins(formula: sp.Expr) -> list[sp.Expr]:
    """The values of x at which pieces meet, where they are simple to find."""
    sides = [side for switch in switches(formula) for side in _either_sign(switch)]
    return sorted({root[0] for side in sides if (root := _root(side))}, key=str)


def _either_sign(value: sp.Expr) -> list[sp.Expr]:
    if len(bars := [each for each in value.atoms(sp.Abs) if each.has(X)]) != 1:
        return [value]
    return [value.xreplace({bars[0]: sign * bars[0].args[0]}) for sign in (1, -1)]


def _root(line: sp.Expr) -> tuple[sp.Expr, sp.Expr] | None:
    """Where a straight line in x is zero, and its slope."""
    slope = sp.S.Zero if line.has(sp.floor, *IN_PIECES) else line.diff(X)
    if slope == 0 or slope.has(X):
        return None
    return -line.xreplace({X: sp.S.Zero}) / slope, slope


def without_indicators(density: sp.Expr) -> tuple[sp.Expr, list[Boolean]]:
    """The formula where it is not zero, and the conditions under which that is so."""
    factors, conditions = [], []
    for factor in sp.Mul.make_args(density):
        live = [i for i, case in enumerate(factor.args) if factor.is_Piecewise and case.expr != 0]
        if len(live) != 1:
            factors.append(factor)
            continue
        *earlier, (value, condition) = factor.args[: live[0] + 1]
        value, inner = without_indicators(value)
        factors.append(value)
        needed = sp.And(condition, *inner, *(sp.Not(case.cond).to_nnf(False) for case in earlier))
        conditions += sp.And.make_args(needed)
    return sp.Mul(*factors), [each for each in conditions if each != sp.true]


def support_stated_by(condition: Boolean) -> Support | None:
    """None unless the condition bounds x, or lists its values, and does nothing else."""
    everything = Support(-sp.oo, sp.oo)
    if condition in (sp.Eq(sp.floor(X), X), sp.Eq(X, sp.floor(X))):
        return everything._replace(whole=True)
    options = sp.Or.make_args(condition)
    if len(options) > 1 and all(isinstance(each, sp.Eq) and each.lhs == X for each in options):
        if not all(each.rhs.is_Integer for each in options):
            return None
        return Support.of_values([each.rhs for each in options])
    if not isinstance(condition, sp.Lt | sp.Le | sp.Gt | sp.Ge):
        return None
    room = condition.gts - condition.lts
    roots = [_root(side) for side in _either_sign(room)]
    if len(roots) == 2 and not room.coeff(*room.atoms(sp.Abs)).is_negative:
        return None  # |x| > a has a hole in it
    for root in roots:
        if root is None or not root[1].is_number:
            return None
        everything = everything._replace(**{"lower" if root[1] > 0 else "upper": root[0]})
    return everything


def indicator(condition: Boolean) -> sp.Expr:
    return sp.Piecewise((1, condition), (0, True))
