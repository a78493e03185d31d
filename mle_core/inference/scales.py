"""Other ways to write a parameter: one-to-one functions of it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from mle_core.models import Parameter

Function = Callable[[Any], Any]


@dataclass(frozen=True)
class Scale:
    """`forward` with its inverse, its derivative and its range. `written` has {} for the symbol."""

    written: str
    forward: Function
    back: Function
    slope: Function
    range: tuple[float, float] = (-math.inf, math.inf)

    def name(self, parameter: Parameter) -> str:
        return self.written.format(parameter.symbol)


def _one_over(t: Any) -> Any:
    return np.divide(1.0, t)


_POSITIVE = (0, math.inf)

SAME = Scale("{}", np.positive, np.positive, np.ones_like)
LOG = Scale("ln {}", np.log, np.exp, lambda t: 1 / t)
ROOT = Scale("√{}", np.sqrt, np.square, lambda t: 0.5 / np.sqrt(t), _POSITIVE)
RECIPROCAL = Scale("1/{}", _one_over, _one_over, lambda t: -1 / t**2, _POSITIVE)
LOGIT = Scale(
    "logit {}", lambda p: np.log(p) - np.log1p(-p), special.expit, lambda p: 1 / (p * (1 - p))
)
EXP = Scale("exp({})", np.exp, np.log, np.exp, _POSITIVE)
TAIL = Scale(
    "Φ(−{})",
    lambda t: special.ndtr(-t),
    lambda p: -special.ndtri(p),
    lambda t: -np.exp(-t * t / 2) / math.sqrt(2 * math.pi),
    (0, 1),
)
ARCTAN = Scale(
    "arctan {}", np.arctan, np.tan, lambda t: 1 / (1 + t * t), (-math.pi / 2, math.pi / 2)
)


def scales_for(parameter: Parameter, typical: float) -> dict[str, Scale]:
    """The other scales that suit a parameter whose values lie near `typical`."""
    if (parameter.lower, parameter.upper) == (0, 1):
        return {"logit": LOGIT, "log": LOG, "reciprocal": RECIPROCAL}
    if parameter.lower >= 0 or typical > 5:
        return {"log": LOG, "root": ROOT, "reciprocal": RECIPROCAL}
    return {"tail": TAIL, "exp": EXP, "arctan": ARCTAN}
