"""A typed parameter space: each parameter's range, and constraints such as p + q < 1."""

import re
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import product
from typing import TypeVar

import numpy as np
import sympy as sp

from mle_core.errors import DataError
from mle_core.formatting import plain
from mle_core.models.compiled import Compiled, as_numbers
from mle_core.models.formula.declaration import ParameterRanges, estimated
from mle_core.models.formula.discrete import best_discrete
from mle_core.models.formula.logarithm import logarithm, with_real_bars
from mle_core.models.formula.proofs import factored, is_small, symbol
from mle_core.numerics.arrays import Array, Numbers, stack
from mle_core.reading.formula import in_box, read_formula
from mle_core.reading.formula_ranges import Declared, SharedRangeError, read_parameters
from mle_core.search.faces import RegionLikelihood
from mle_core.search.parameter import Parameter, Theta
from mle_core.search.region import Inequality, LinearForm, Region
from mle_core.search.verdict import Verdict

MOST_PARAMETERS, MOST_CONSTRAINTS = 4, 6
MODERATE = 30  # beyond this a formula may overflow and still be sound
_MOST_TERMS = 8
_COMPARISON = re.compile("(<=|>=|[<>≤≥⩽⩾])")
_KINKS = (sp.Abs, sp.sign, sp.Max, sp.Min, sp.Piecewise, sp.Heaviside, sp.floor, sp.ceiling)
Built = TypeVar("Built")


def on_ranges(build: Callable[[ParameterRanges], Built], ranges: ParameterRanges) -> Built:
    """In “p, q > 0” the range is for both if nothing can be built otherwise."""
    try:
        return build(ranges)
    except SharedRangeError as doubt:
        try:
            on_ranges(build, doubt.for_last)
        except SharedRangeError:
            raise doubt from None
        except DataError:
            return on_ranges(build, doubt.for_each)
        raise


class TypedSpace:
    """The parameters that formulas may use, and what can be said of a formula all over them."""

    def __init__(self, given: ParameterRanges) -> None:
        declared = estimated(given, MOST_PARAMETERS)
        with in_box("parameters"):
            stated = read_parameters(given) if isinstance(given, str) else Declared()
            if len(stated.constraints) > MOST_CONSTRAINTS:
                raise DataError(f"Give at most {MOST_CONSTRAINTS} constraints.")
            self.names = tuple(each.name for each in declared)
            self.symbols = [symbol(name) for name in self.names]
            self._known = stated.constants | dict(zip(self.names, self.symbols, strict=True))
            for name, text in stated.shorthands.items():
                self._known[name] = read_formula(text, self._known)
            rules = [rule for each in stated.constraints for rule in self._rules(each)]
        self.region = Region.of(declared, rules)
        if not self.region.has_inside:
            raise DataError(
                "The ranges and constraints leave the parameters no room to vary: check their "
                "signs. If they fix a sum, write one parameter in terms of the others."
            )
        self.parameters = self.region.parameters

    def read(self, text: str) -> sp.Expr:
        return with_real_bars(read_formula(text, self._known))

    def _rules(self, text: str) -> Iterator[Inequality]:
        parts = _COMPARISON.split(text)
        sides = [self.read(side) for side in parts[::2]]
        for left, sign, right in zip(sides, parts[1::2], sides[1:], strict=False):
            form = self.linear(right - left if sign[0] in "<≤⩽" else left - right)
            if form is None or not any(form[:-1]):
                raise DataError(
                    f"“{text}” is not a linear constraint on the parameters. Write one like "
                    "p + 2q < 1 or a < b, or choose other parameters."
                )
            yield Inequality.of(form, sign in "<>", self.names)

    def linear(self, formula: sp.Expr) -> LinearForm | None:
        slopes = [formula.diff(each) for each in self.symbols]
        if formula.has(*_KINKS) or not all(slope.is_number for slope in slopes):
            return None
        numbers = [*slopes, formula.xreplace(dict.fromkeys(self.symbols, sp.S.Zero))]
        return tuple(Fraction(n.p, n.q) if n.is_Rational else Fraction(float(n)) for n in numbers)

    @cached_property
    def points(self) -> Array:
        """A row for each of some thousands of points, the most central first."""
        remoteness = sum(np.ix_(*[np.abs(self.region.levels)] * len(self.names)))
        grid = self.region.grid.reshape(-1, len(self.names))[np.argsort(remoteness, axis=None)]
        points = stack(self.nearest(grid.T))
        return points[self.region.contains(points.T)]

    def nearest(self, theta: Theta) -> list[Numbers]:
        """`theta`, with each discrete parameter at the nearest value that it can take."""
        return list(map(Parameter.nearest, self.parameters, as_numbers(theta)))

    @np.errstate(all="ignore")
    def values(self, formula: sp.Expr, points: Array | None = None) -> Array:
        points = self.points if points is None else points
        return Compiled(formula, self.names).value(0.0, *points.T)[0] + np.zeros(len(points))

    def sign_of(self, formula: sp.Expr) -> int:
        values = self.values(formula)
        return 1 if not (values < 0).any() else -1 if not (values > 0).any() else 0

    def logarithm(self, formula: sp.Expr) -> sp.Expr:
        return logarithm(formula, self.sign_of, False)

    def nonnegative_terms(self, formula: sp.Expr) -> list[sp.Expr]:
        """`formula` split as far as it can be with no term ever negative: 1 − t stays whole."""
        if formula.is_Mul:
            terms = [sp.Mul(*each) for each in product(*map(self.nonnegative_terms, formula.args))]
        elif formula.is_Add:
            terms = [part for each in formula.args for part in self.nonnegative_terms(each)]
        else:
            return [formula]
        sound = 1 < len(terms) <= _MOST_TERMS and all(self.sign_of(each) > 0 for each in terms)
        return terms if sound else [formula]

    def nonsmooth(self, formulas: Sequence[sp.Expr]) -> frozenset[str]:
        kinks = sp.Tuple(*formulas).atoms(*_KINKS)
        stepped = (each.name for each in self.parameters if each.discrete)
        return frozenset([*(each.name for kink in kinks for each in kink.free_symbols), *stepped])

    def require_used(self, formulas: Sequence[sp.Expr], what: str) -> None:
        if unused := [each.name for each in self.symbols if not sp.Tuple(*formulas).has(each)]:
            raise DataError(f"{what} on “{unused[0]}”: use it, or take it out of the parameters.")

    def where(self, point: Array) -> str:
        pairs = zip(self.parameters, point, strict=True)
        return ", ".join(f"{each.symbol} = {plain(value, 7)}" for each, value in pairs)

    def is_log_concave(self, formula: sp.Expr) -> bool:
        """True only with a proof: it is a product of powers of linear functions and Gaussians."""
        return all(map(self._is_log_concave_factor, sp.Mul.make_args(formula)))

    def _is_log_concave_factor(self, factor: sp.Expr) -> bool:
        base, power = factor.as_base_exp()
        if base.is_number:
            curvature = (
                sp.hessian(power * sp.log(base), self.symbols) if power.free_symbols else None
            )
            return curvature is None or (
                not power.has(*_KINKS)
                and not curvature.free_symbols
                and bool((-curvature).is_positive_semidefinite)
            )
        if not (power.is_number and power > 0):
            return False
        if (form := self.linear(base)) is not None:
            sides = (Inequality(tuple(side * each for each in form), True) for side in (1, -1))
            return not all(map(self.region.allows, sides))
        factors = factored(base) if base.is_Add and is_small(base) else base
        return factors != factor and not factors.is_Add and self.is_log_concave(factors)


class OnTypedSpace(RegionLikelihood):
    """A likelihood whose parameters may include whole numbers, which are tried in turn."""

    def settled(self) -> Verdict:
        if stepped := self.free_discrete(self.fixed):
            return best_discrete(self, stepped[0], np.array(self.landmarks))
        return super().settled()
