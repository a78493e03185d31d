"""The values that a typed model allows x and its parameters, from all that was said of them."""

import math
from collections.abc import Sequence
from dataclasses import replace

import sympy as sp
from sympy.logic.boolalg import Boolean

from mle_core.errors import DataError
from mle_core.formatting import plain
from mle_core.models.compiled import X
from mle_core.models.formula.logarithm import with_real_bars
from mle_core.models.formula.model import Statement
from mle_core.models.formula.pieces import indicator, support_stated_by, without_indicators
from mle_core.models.formula.proofs import anywhere_in, symbol
from mle_core.reading.formula import in_box
from mle_core.reading.formula_ranges import Support
from mle_core.search.parameter import Parameter

_INEQUALITIES = (sp.Lt, sp.Le, sp.Gt, sp.Ge)


def completed(statement: Statement, stated: list[Support], constraints: sp.Expr) -> Statement:
    """Move what the formula's indicators say into the support and the parameters' ranges."""
    (typed, conditions), parameters = without_indicators(statement.typed), statement.parameters
    if typed.is_Piecewise and typed.args[-1].expr == 0:  # cases that name values make a count
        listed = support_stated_by(sp.Or(*(case.cond for case in typed.args[:-1])))
        stated = [*stated, listed._replace(only=())] if listed and listed.whole else stated
    supports = {condition: support_stated_by(condition) for condition in conditions}
    whole = any(each and each.whole for each in (statement.support, *stated, *supports.values()))
    kept, between = [], []
    for condition in (*conditions, *without_indicators(constraints)[1]):
        if found := supports.get(condition):
            strict = whole and isinstance(condition, sp.Lt | sp.Gt)
            stated = [*stated, _strict(found) if strict else found]
        elif condition.has(X) or not isinstance(condition, _INEQUALITIES):
            kept.append(condition)
        elif not anywhere_in(parameters, condition.gts - condition.lts).is_positive:
            between.append(condition)
    with in_box("support"):
        support = _intersection(stated, whole, parameters)
    kept += [sp.Or(*(sp.Eq(X, at) for at in each.only)) for each in stated if each.only]
    moving = {each.name for each in sp.Tuple(support.lower, support.upper).free_symbols}
    with in_box("parameters"):
        parameters = tuple(_narrowed(each, between) for each in parameters)
        parameters = tuple(made_whole(p) if whole and p.name in moving else p for p in parameters)
    factor = indicator(sp.And(*kept))
    if unused := [
        p.name for p in parameters if not sp.Tuple(typed, factor, *support[:2]).has(symbol(p.name))
    ]:
        raise DataError(
            f"Neither the formula nor its support depends on “{unused[0]}”: use it, or take it "
            "out of the parameters."
        )
    width = support.upper - support.lower
    return statement._replace(
        typed=typed * factor,
        written=without_indicators(statement.written)[0] * factor,
        support=support,
        parameters=parameters,
        constraints=tuple(c for c in between if c.gts - c.lts != width and not _bound(c)),
    )


def _strict(found: Support) -> Support:
    """For a count, x > 0 begins at 1."""
    low, high = (
        end + step if end.is_Integer or end.free_symbols else end
        for end, step in ((found.lower, 1), (found.upper, -1))
    )
    return Support(low, high)


def _bound(condition: Boolean) -> tuple[str, float] | None:
    """The parameter and the number, if the inequality is between just these."""
    for one, other in (condition.args, condition.args[::-1]):
        if one.is_Symbol and other.is_number:
            return one.name, float(other)
    return None


def _narrowed(parameter: Parameter, conditions: Sequence[Boolean]) -> Parameter:
    for condition in conditions:
        name, end = _bound(condition) or ("", math.nan)
        closed = condition.rel_op in ("<=", ">=")
        if name != parameter.name or parameter.values or not parameter.contains(end):
            if name == parameter.name and not parameter.lower <= end <= parameter.upper:
                holds = (end < parameter.lower) == bool(condition.gts.is_Symbol)
                if not holds:
                    raise DataError(f"The range of “{name}” is ruled out by the formula.")
        elif condition.gts.is_Symbol:
            parameter = replace(parameter, lower=end, includes_lower=closed)
        else:
            parameter = replace(parameter, upper=end, includes_upper=closed)
    if not parameter.lower < parameter.upper:
        raise DataError(f"The range of “{parameter.name}” is ruled out by the formula.")
    return made_whole(parameter) if parameter.whole else parameter


def _intersection(stated: list[Support], whole: bool, parameters: Sequence[Parameter]) -> Support:
    def innermost(ends: list[sp.Expr], side: int) -> sp.Expr:
        best = -side * sp.oo
        for end in map(with_real_bars, ends):
            gain = (
                side * (end - best)
                if end.is_infinite or best.is_infinite
                else anywhere_in(parameters, side * (end - best))
            )
            if best == -side * sp.oo or gain.is_extended_nonnegative:
                best = end
            elif end != -side * sp.oo and not gain.is_extended_nonpositive:
                best = (sp.Max if side > 0 else sp.Min)(best, end)
        return best

    low, high = innermost([s.lower for s in stated], 1), innermost([s.upper for s in stated], -1)
    if low == sp.oo or high == -sp.oo or (high - low).is_nonpositive:
        raise DataError("There must be more than one value: put the lower end first.")
    numbers = [low, high, *(value for each in stated for value in each.only)]
    if whole and (broken := [n for n in numbers if n.is_Number and n.is_finite and n % 1]):
        raise DataError(f"A mass function is for whole numbers, not {plain(float(broken[0]))}.")
    return Support(low, high, whole)


def made_whole(given: Parameter) -> Parameter:
    if given.values:
        return given
    low, high = (given := replace(given, whole=True)).inwards(given.lower, given.upper)
    low, high = low + (not given.contains(low)), high - (not given.contains(high))
    if not low < high:
        raise DataError(
            f"“{given.name}” is a whole number, and its range does not hold two: widen it."
        )
    given = replace(given, includes_lower=math.isfinite(low), includes_upper=math.isfinite(high))
    return replace(given, lower=low + 0.0, upper=high + 0.0)
