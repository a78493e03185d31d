"""A parameter space cut out by linear inequalities, and its faces: edges, corners and inside.

The geometry is in exact fractions, so whether an edge belongs to the space is never a matter of
rounding.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache, reduce
from itertools import product
from operator import and_
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from mle_core.formatting import plain
from mle_core.numerics.arrays import Array, Numbers, Truths, stack
from mle_core.search.parameter import Parameter, Theta

LinearForm = tuple[
    Fraction, ...
]  # a linear function: a coefficient for each parameter, then a constant

_GRID_POINTS = {0: 1, 1: 401, 2: 61, 3: 19}  # along each axis, by the number of axes
_ON_EDGE = 1e-14  # a point worked out to lie on an edge may miss it by this much


class Inequality(NamedTuple):
    """`form` is above zero, or may equal it if not `strict`. `edge` is that equation in words."""

    form: LinearForm
    strict: bool
    edge: str = ""

    @classmethod
    def of(cls, form: LinearForm, strict: bool, names: Sequence[str]) -> "Inequality":
        lead = next((each for each in form[:-1] if each), 1)
        terms = [
            f"{'+' if each / lead > 0 else '−'} "
            + (name if abs(each / lead) == 1 else f"{plain(float(abs(each / lead)))} {name}")
            for each, name in zip(form, names, strict=False)
            if each
        ]
        return cls(form, strict, f"{' '.join(terms)[2:]} = {plain(float(-form[-1] / lead), 7)}")

    @property
    def involves(self) -> list[int]:
        return [index for index, each in enumerate(self.form[:-1]) if each]

    def holds(self, theta: Theta) -> Truths:
        slack = value_of(self.form, theta)
        return np.greater(slack, 0) if self.strict else np.greater_equal(slack, -_ON_EDGE)


def value_of(form: LinearForm, theta: Theta) -> Numbers:
    terms = (float(each) * value for each, value in zip(form, theta, strict=False) if each)
    return sum(terms, float(form[-1]))


def _unit(index: int, count: int, sign: int = 1, constant: float = 0) -> LinearForm:
    """sign · (θ[index] − constant), taking the constant as the decimal that was typed."""
    coefficients = (Fraction(sign * (place == index)) for place in range(count))
    return (*coefficients, -sign * Fraction(repr(float(constant))))


def _without(form: LinearForm, zero: LinearForm, index: int) -> LinearForm:
    """`form` where `zero` vanishes, with parameter `index` eliminated."""
    share = form[index] / zero[index]
    return tuple(a - share * b for a, b in zip(form, zero, strict=True)) if share else form


def _shadow(rules: list[Inequality], index: int) -> list[Inequality]:
    """What the rules ask of the other parameters, by Fourier–Motzkin elimination."""
    below, above = ([rule for rule in rules if side * rule.form[index] > 0] for side in (1, -1))
    rest = [rule for rule in rules if not rule.form[index]]
    rest += [
        Inequality(_without(low.form, high.form, index), low.strict or high.strict)
        for low, high in product(below, above)
    ]
    tightest: dict[LinearForm, tuple[Fraction, bool]] = {}
    for rule in rest:
        size = max(map(abs, rule.form[:-1])) or Fraction(1)
        *normal, constant = (each / size for each in rule.form)
        bound = constant, not rule.strict
        tightest[tuple(normal)] = min(bound, tightest.get(tuple(normal), bound))
    return [Inequality((*normal, at), not closed) for normal, (at, closed) in tightest.items()]


@dataclass(frozen=True)
class Region:
    """The points that keep the `rules`, as a function of the parameters numbered `free`.

    `places` gives every parameter in terms of those. On a face some rules have become 0 ≥ 0.
    """

    declared: tuple[Parameter, ...]
    rules: tuple[Inequality, ...]
    places: tuple[LinearForm, ...]
    free: tuple[int, ...]

    @classmethod
    def of(cls, parameters: Sequence[Parameter], joint: Iterable[Inequality] = ()) -> "Region":
        count, names = len(parameters), [each.name for each in parameters]
        ends = [
            Inequality.of(_unit(index, count, sign, end), end not in each.closed_ends, names)
            for index, each in enumerate(parameters)
            for sign, end in ((1, each.lower), (-1, each.upper))
            if math.isfinite(end)
        ]
        places = tuple(_unit(index, count) for index in range(count))
        return cls(tuple(parameters), (*ends, *joint), places, tuple(range(count)))

    def allows(self, *more: Inequality) -> bool:
        """Whether any point keeps these rules as well."""
        left = reduce(_shadow, self.free, [*self.rules, *more])
        return all(rule.holds(()) if rule.strict else rule.form[-1] >= 0 for rule in left)

    @cached_property
    def walls(self) -> list[Inequality]:
        return [rule for rule in self.rules if rule.involves]

    @cached_property
    def joint(self) -> list[Inequality]:
        """The rules that no parameter's own range can express."""
        return [rule for rule in self.walls if len(rule.involves) > 1]

    @cached_property
    def met(self) -> list[Inequality]:
        """The rules on whose edges this face lies."""
        return [rule for rule in self.rules if not any(rule.form)]

    @cached_property
    def inside(self) -> "Region":
        return replace(self, rules=tuple(rule._replace(strict=True) for rule in self.walls))

    @cached_property
    def has_inside(self) -> bool:
        return self.inside.allows()

    @cached_property
    def parameters(self) -> tuple[Parameter, ...]:
        """The free ones, each with the range that the rules leave it."""
        return tuple(map(self._narrowed, self.free))

    def _narrowed(self, index: int) -> Parameter:
        own = reduce(_shadow, (other for other in self.free if other != index), self.walls)
        ends = {1: [(-math.inf, True)], -1: [(-math.inf, True)]}
        for form, strict, _ in own:
            if form[index]:
                ends[1 if form[index] > 0 else -1].append(
                    (float(-form[-1] / abs(form[index])), strict)
                )
        (low, open_below), (high, open_above) = max(ends[1]), max(ends[-1])
        return replace(
            self.declared[index],
            lower=low,
            upper=0.0 - high,
            includes_lower=not open_below,
            includes_upper=not open_above,
        )

    def _where_zero(self, zero: LinearForm, index: int) -> "Region":
        rules = (rule._replace(form=_without(rule.form, zero, index)) for rule in self.rules)
        places = (_without(place, zero, index) for place in self.places)
        free = (other for other in self.free if other != index)
        return Region(self.declared, tuple(rules), tuple(places), tuple(free))

    @cached_property
    def faces(self) -> list["Region"]:
        """Those of one dimension fewer, whether or not they belong to the space."""
        faces = (self._where_zero(rule.form, rule.involves[-1]) for rule in self.walls)
        return [face for face in faces if face._closure().allows()]

    def _closure(self) -> "Region":
        return replace(self, rules=tuple(rule._replace(strict=False) for rule in self.rules))

    def contains(self, point: Theta) -> Truths:
        """Of values for the free parameters."""
        ranges = map(Parameter.contains, self.parameters, point)
        return reduce(and_, [*ranges, *(rule.holds(self.theta(point)) for rule in self.joint)])

    def theta(self, point: Theta) -> list[Numbers]:
        """Every parameter, from the free ones."""
        known = dict(zip(self.free, point, strict=True))
        spread = [known.get(index, 0.0) for index in range(len(self.places))]
        return [
            known[index] if index in known else value_of(place, spread)
            for index, place in enumerate(self.places)
        ]

    def point(self, free: Theta) -> tuple[float, ...]:
        return tuple(stack(self.theta(free)).tolist())

    @cached_property
    def basis(self) -> Array:
        """The derivative of each parameter (a row) in each free one."""
        return np.array([[float(place[index]) for index in self.free] for place in self.places])

    def clearance(self, theta: Theta, walls: Iterable[Inequality]) -> Numbers:
        """How far one parameter must move for `theta` to reach the nearest of these walls."""
        slacks = (
            value_of(wall.form, theta) / float(max(map(abs, wall.form[:-1]))) for wall in walls
        )
        return stack([*slacks, math.inf]).min(axis=-1)

    @cached_property
    def levels(self) -> Array:
        """Where the grid's lines fall along an axis, as logits: closest together in the middle."""
        return np.sinh(np.linspace(-3.3, 3.3, _GRID_POINTS.get(len(self.free), 11)))

    @cached_property
    def grid(self) -> Array:
        """Points all over the inside, at every scale. The last axis is for the free parameters."""
        at: list[Numbers] = [0.0] * len(self.places)
        for place, levels in enumerate(np.ix_(*[self.levels] * len(self.free))):
            index, rules = self.free[place], reduce(_shadow, self.free[place + 1 :], self.walls)
            floors, ceilings = (
                [-value_of(f, at) / float(f[index]) for f, _, _ in rules if side * f[index] > 0]
                for side in (1, -1)
            )
            at[index] = _between(floors, ceilings, levels)
        return stack([at[index] for index in self.free])

    @cached_property
    def centre(self) -> Array:
        return self.grid[(len(self.levels) // 2,) * len(self.free)]


def _between(floors: list[Numbers], ceilings: list[Numbers], levels: Array) -> Array:
    low, high = stack([*floors, -math.inf]).max(axis=-1), stack([*ceilings, math.inf]).min(axis=-1)
    if floors and ceilings:
        return low + (high - low) * expit(levels)
    if floors or ceilings:
        return low + np.exp(1.5 * levels) if floors else high - np.exp(1.5 * levels)
    return np.sinh(1.5 * levels)


@lru_cache(maxsize=64)
def slice_of(region: Region, held: tuple[tuple[int, float], ...]) -> Region | None:
    """The part of `region` with some parameters held; None if no point of it has these values."""
    for index, value in held:
        if not math.isfinite(value):
            return None
        region = region._where_zero(_unit(index, len(region.places), 1, value), index)
    return replace(region, rules=tuple(region.walls)) if region.allows() else None
