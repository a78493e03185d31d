"""Other ways to write a parameter: one-to-one functions of it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from mle_core.formatting import plain
from mle_core.models import Parameter
from mle_core.models.spelling import PythonAndR
from mle_core.numerics.arrays import Array, Numbers

Transform = Callable[[Any], Any]


@dataclass(frozen=True)
class Scale:
    """`forward` with its inverse, its derivative and its range. `written` has {} for the symbol."""

    written: str
    code: PythonAndR  # of `forward`, with {} for its argument
    forward: Transform
    back: Transform
    slope: Transform
    range: tuple[float, float] = (-math.inf, math.inf)

    def name(self, parameter: Parameter) -> str:
        return self.written.format(parameter.symbol)


def _one_over(t: Numbers) -> Array:
    return np.divide(1.0, t)


_POSITIVE = (0, math.inf)
#: Beyond this size Φ and arctan are level, and exp is too steep to draw.
_LARGEST_BENT = 5.0

SAME = Scale("{}", ("{}", "{}"), np.positive, np.positive, np.ones_like)
LOG = Scale("ln {}", ("np.log({})", "log({})"), np.log, np.exp, lambda t: 1 / t)
ROOT = Scale(
    "√{}", ("np.sqrt({})", "sqrt({})"), np.sqrt, np.square, lambda t: 0.5 / np.sqrt(t), _POSITIVE
)
RECIPROCAL = Scale(
    "1/{}", ("1 / {}", "1 / {}"), _one_over, _one_over, lambda t: -1 / t**2, _POSITIVE
)
LOGIT = Scale(
    "logit {}",
    ("special.logit({})", "qlogis({})"),
    lambda p: np.log(p) - np.log1p(-p),
    special.expit,
    lambda p: 1 / (p * (1 - p)),
)
EXP = Scale("exp({})", ("np.exp({})", "exp({})"), np.exp, np.log, np.exp, _POSITIVE)
TAIL = Scale(
    "Φ(−{})",
    ("stats.norm.cdf(-{})", "pnorm(-{})"),
    lambda t: special.ndtr(-t),
    lambda p: -special.ndtri(p),
    lambda t: -np.exp(-t * t / 2) / math.sqrt(2 * math.pi),
    (0, 1),
)
ARCTAN = Scale(
    "arctan {}",
    ("np.arctan({})", "atan({})"),
    np.arctan,
    np.tan,
    lambda t: 1 / (1 + t * t),
    (-math.pi / 2, math.pi / 2),
)


def _in_units(scale: Scale, unit: float) -> Scale:
    """`scale`, applied to the parameter divided by `unit`."""
    if unit == 1:
        return scale
    inner = f"{{}}/{plain(unit)}" if unit > 1 else f"{plain(1 / unit)}{{}}"
    return Scale(
        scale.written.replace(" {}", "({})").format(inner),
        (scale.code[0].format(f"{{}} / {unit!r}"), scale.code[1].format(f"{{}} / {unit!r}")),
        lambda t: scale.forward(t / unit),
        lambda value: unit * scale.back(value),
        lambda t: scale.slope(t / unit) / unit,
        scale.range,
    )


def scales_for(parameter: Parameter, plausible: Sequence[float]) -> dict[str, Scale]:
    """The other scales that suit a parameter whose `plausible` values span these, all finite."""
    if (parameter.lower, parameter.upper) == (0, 1):
        return {"logit": LOGIT, "log": LOG, "reciprocal": RECIPROCAL}
    size = max(map(abs, plausible)) or 1.0
    if parameter.lower >= 0 or (min(plausible) > 0 and size > _LARGEST_BENT):
        return {"log": LOG, "root": ROOT, "reciprocal": RECIPROCAL}
    usual = _LARGEST_BENT / 100 < size <= _LARGEST_BENT
    unit = 1.0 if usual else 10.0 ** math.ceil(math.log10(size / _LARGEST_BENT))
    bent = {"tail": TAIL, "exp": EXP, "arctan": ARCTAN}
    return {key: _in_units(scale, unit) for key, scale in bent.items()}
