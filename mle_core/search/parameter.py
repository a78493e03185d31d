"""Parameters: their names, and the values that they may take."""

import math
from collections.abc import Mapping, Sequence, Set
from dataclasses import KW_ONLY, dataclass
from functools import cached_property, reduce
from itertools import pairwise
from operator import and_
from typing import Any

import numpy as np

from mle_core.formatting import plain
from mle_core.numerics.arrays import Array, Numbers, Truths

Theta = Sequence[Any] | Array  # one entry a parameter: numbers, or arrays that broadcast together
Fixed = Mapping[str, Any]  # by name: numbers or, for a profile, arrays


@dataclass(frozen=True)
class Parameter:
    """One coordinate of a parameter space, between `lower` and `upper`.

    An end belongs to the space only if `includes_lower` or `includes_upper` says so. `shifts` is +1
    if raising the parameter carries all the probability to the top of the support, and lowering it
    to the bottom; -1 for the reverse; otherwise 0.

    A discrete parameter takes only `whole` numbers, or only its `values`. A model reads any other
    number in the range as the nearest of them, so that ℓ is a staircase that a probe can walk on.
    """

    name: str
    symbol: str
    latex: str
    lower: float = -math.inf
    upper: float = math.inf
    _: KW_ONLY
    includes_lower: bool = False
    includes_upper: bool = False
    shifts: int = 0
    meaning: str = ""  # such as "degrees of freedom"
    whole: bool = False
    values: tuple[float, ...] = ()  # ascending

    @property
    def discrete(self) -> bool:
        return self.whole or bool(self.values)

    def nearest(self, value: Numbers) -> Numbers:
        if not self.values:
            return np.rint(value) if self.whole else value
        found: Numbers = self.values[0]
        for below, above in pairwise(self.values):
            found = np.where(value > (below + above) / 2, above, found)
        return found[()] if isinstance(found, np.ndarray) else found

    def inwards(self, low: float, high: float) -> tuple[float, float]:
        """The least and greatest value that the parameter can take from `low` to `high`."""
        if inside := [value for value in self.values if low <= value <= high]:
            return inside[0], inside[-1]
        return (float(np.ceil(low)), float(np.floor(high))) if self.whole else (low, high)

    def contains(self, value: Numbers) -> Truths:
        above = value >= self.lower if self.includes_lower else value > self.lower
        below = value <= self.upper if self.includes_upper else value < self.upper
        return above & below

    @cached_property
    def closed_ends(self) -> tuple[float, ...]:
        low, high = float(self.lower), float(self.upper)
        return (low,) * self.includes_lower + (high,) * self.includes_upper

    @property
    def label(self) -> str:
        """For an axis."""
        return f"{self.symbol}, the {self.meaning}" if self.meaning else self.symbol

    @property
    def range_text(self) -> str:
        """The allowed values as an interval, such as (0, 1], or as a set."""
        if self.discrete:
            run = [plain(end, 15) for end in (self.lower, self.upper) if math.isfinite(end)]
            run.insert(int(self.includes_lower), "…")
            return f"{{{', '.join([plain(value, 7) for value in self.values] or run)}}}"
        opening, closing = "(["[self.includes_lower], ")]"[self.includes_upper]
        return f"{opening}{plain(self.lower)}, {plain(self.upper)}{closing}"


class ParameterSpace:
    """What models and likelihoods share: parameters, in order."""

    parameters: tuple[Parameter, ...]
    nonsmooth: Set[str] = frozenset()  # the parameters that move a kink or a cliff in ℓ

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(parameter.name for parameter in self.parameters)

    def parameter(self, name: str) -> Parameter:
        return self.parameters[self.names.index(name)]

    def free_indices(self, fixed: Fixed) -> list[int]:
        return [index for index, name in enumerate(self.names) if name not in fixed]

    def free_discrete(self, fixed: Fixed) -> list[Parameter]:
        return [each for each in self.parameters if each.discrete and each.name not in fixed]

    def with_fixed(self, theta: Theta, fixed: Fixed) -> tuple[Any, ...]:
        """`theta` with the fixed values put in their places."""
        return tuple(map(fixed.get, self.names, theta))

    def contains(self, theta: Theta) -> Truths:
        """Whether `theta` is in the space, which may be less than every parameter's whole range."""
        return reduce(and_, map(Parameter.contains, self.parameters, theta))

    def is_smooth(self, fixed: Fixed) -> bool:
        """Whether ℓ has no kink or cliff in the free parameters, so Newton's method applies."""
        return self.nonsmooth <= fixed.keys()
