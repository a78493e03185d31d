"""A parameter: its names and the values it may take."""

import math
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any

from mle_core.formatting import plain


@dataclass(frozen=True)
class Parameter:
    """One coordinate of a parameter space, between `lower` and `upper`.

    An end belongs to the space only if `includes_lower` or `includes_upper` says so. `pushes` is +1
    if raising the parameter carries all the probability to the top of the support, and lowering it
    to the bottom; -1 for the reverse; otherwise 0.
    """

    name: str
    symbol: str
    latex: str
    lower: float = -math.inf
    upper: float = math.inf
    _: KW_ONLY
    includes_lower: bool = False
    includes_upper: bool = False
    pushes: int = 0

    def contains(self, value: Any) -> Any:
        above = value >= self.lower if self.includes_lower else value > self.lower
        below = value <= self.upper if self.includes_upper else value < self.upper
        return above & below

    @cached_property
    def closed_ends(self) -> tuple[float, ...]:
        low, high = float(self.lower), float(self.upper)
        return (low,) * self.includes_lower + (high,) * self.includes_upper

    @property
    def range_text(self) -> str:
        """The allowed values as an interval, such as (0, 1]."""
        opening, closing = "(["[self.includes_lower], ")]"[self.includes_upper]
        return f"{opening}{plain(self.lower)}, {plain(self.upper)}{closing}"
