"""Where each problem's own numbers open in a lesson."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from mle_core.practice.problem import Kind, Problem
from pages.parts import link
from pages.parts.course import LESSONS, Lesson

_BY_PATH = {each.path: each for each in LESSONS}
_STAND_INS = (
    "The lesson asks for lifetimes, so the link makes some up. Only their count matters here."
)
_NOTES = {
    **dict.fromkeys(["count-only", "count-formula", "count-extreme"], _STAND_INS),
    "times-known": "The lesson opens on the count alone. See its table for the times up to M.",
    "valid-start": "The search starts from this matrix, on the lesson's own data.",
}


@dataclass(frozen=True)
class Target:
    lesson: Lesson
    values: dict[str, str]
    note: str


def lesson_of(kind: Kind) -> Lesson:
    return _BY_PATH[kind.lesson]


def target(kind: Kind, problem: Problem) -> Target:
    values = _VALUES[kind.name](**problem.given)
    spelled = {key: _spell(value) for key, value in values.items()}
    return Target(lesson_of(kind), spelled, _NOTES.get(kind.name, ""))


def _spell(value: Any) -> str:
    return ", ".join(map(link.spell, value)) if isinstance(value, list) else link.spell(value)


Values = Mapping[str, Any]


def _arrivals(hour: int, minutes: Iterable[int]) -> Values:
    return {"times": [f"{hour:02}:{minute:02}" for minute in minutes]}


def _inspection(times: list[float], working: int, hours: int) -> Values:
    return {"times": [*times, *[f"{hours}+"] * working], "M": hours}


def _count(n: int, k: int, hours: int) -> Values:
    return _inspection([round(hours * (i + 0.5) / k, 2) for i in range(k)], n - k, hours)


def _data_for(model: str) -> Callable[..., Values]:
    return lambda x: {"model": model, "data": x}


def _formula(f: str, support: str, parameters: str, x: list[float]) -> Values:
    return {"f": f, "support": support, "parameters": parameters, "data": x}


#: Each takes what its problem drew, and gives the values of the lesson's link.
_VALUES: dict[str, Callable[..., Values]] = {
    "loglik-value": lambda x, mu: {"readings": x, "at.mu": mu, "at.answer": 1},
    "first-estimate": lambda x: {"readings": x, "at.answer": 1},
    "bus-spread": _arrivals,
    "bus-punctual": _arrivals,
    "threshold-mean": dict,
    "threshold-one-sided": dict,
    "count-only": _count,
    "count-formula": _count,
    "times-known": _inspection,
    "count-extreme": _count,
    "covariance-entry": lambda x, y: {
        "rows": "\n".join(f"{a}, {b}" for a, b in zip(x, y, strict=True))
    },
    "valid-start": lambda start, **_: {"start": start},
    "normal-variance": _data_for("normal"),
    "normal-eigenvalue": _data_for("normal"),
    "lognormal-mean": _data_for("lognormal"),
    "lognormal-zero-mean": _data_for("lognormal0"),
    "lognormal-curvature": _data_for("lognormal0"),
    "bernoulli-variance": dict,
    "read-eigenvalues": lambda x: {"model": "mixture", "data": x, "at.a": 0, "at.b": 0},
    "cauchy-pair": _data_for("cauchy"),
    "same-curve": lambda x, twin: {
        "model": "poisson",
        "data": x,
        **{f"at.x{place}": count for place, count in enumerate(twin, 1)},
    },
    "many-estimates": _data_for("window"),
    "lower-bound": lambda mean, n: {"view": "variance", "truth": mean, "n": n},
    "wald-limit": lambda x: {"example": "exponential", "data": x},
    "likelihood-ratio": lambda x, null: {"example": "exponential", "data": x, "at.mean": null},
    "variance-bias": lambda n, variance: {"view": "many", "size": n, "true_sigma2": variance},
    "no-estimate-chance": lambda mu, n: {
        "view": "many",
        "example": "threshold",
        "size": n,
        "true_mu": mu,
    },
    "newton-step": lambda x, start: {
        "example": "normal",
        "optimiser": "newton",
        "data": x,
        "at.mu": sum(x) / len(x),
        "at.sigma2": start,
        "at.step": 1,
    },
    "geometric-chance": lambda x: {"source": "paste", "model": "geometric", "data": x},
    "gamma-density": lambda shape, x: _formula(
        f"θ^{shape} x^{shape - 1} e^(-θ x) / {shape - 1}!", "x > 0", "θ > 0", x
    ),
    "power-density": lambda shift, x: _formula(
        f"(θ + {shift}) x^(θ + {shift - 1})".replace(" + 0", ""), "0 < x < 1", f"θ > -{shift}", x
    ),
}
