"""A problem as typed on the formula page, and textbook ones to start from."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from mle_core.fitting import FitResult, fit
from mle_core.models.formula import from_formula
from mle_core.models.formula.closed_form import closed_form
from mle_core.models.formula.model import FormulaModel
from mle_core.reading import Typed, read_observations
from mle_core.reading.formula import in_box, require_short
from mle_core.reading.short_list import check_room, check_text_length

MAX_VALUES = 5000


class TypedProblem(NamedTuple):
    """Four pieces of text, under their names in a link, and the limits of any truncation."""

    f: str
    support: str
    parameters: str
    data: str | Typed
    seen: tuple[float, float] | None = None

    @property
    def has_data(self) -> bool:
        return bool((self.data if isinstance(self.data, str) else self.data.text).strip())

    def check_lengths(self) -> None:
        """Refuse what is too long before it is sent to a worker or kept in a cache."""
        require_short(self.f, "formula")
        require_short(self.support, "support")
        require_short(self.parameters, "list of parameters")
        check_text_length(self.data, MAX_VALUES)


@lru_cache(maxsize=8)
def model_of(f: str, support: str, parameters: str) -> FormulaModel:
    return from_formula(f, support, parameters)


@lru_cache(maxsize=8)
def solve(problem: TypedProblem) -> tuple[FormulaModel, FitResult]:
    model = model_of(problem.f, problem.support, problem.parameters)
    with in_box("data"):
        sample = read_observations(problem.data, model.discrete)
        check_room(len(sample.rows.lower), MAX_VALUES)
        model.check(sample)
    return model, fit(model, sample, truncated=problem.seen)


def fitted(problem: TypedProblem) -> FitResult:
    return solve(problem)[1]


def closed_form_of(problem: TypedProblem) -> list[str]:
    """LaTeX for the estimates, if algebra gives them and agrees with any fit."""
    if problem.seen:
        return []
    form = closed_form(model_of(problem.f, problem.support, problem.parameters))
    if form is None or not problem.has_data:
        return form.equations() if form else []
    result = solve(problem)[1]
    if result.sample.is_censored or not result.theta or not (theta := form.on(result.sample)):
        return []
    floor = 1e-12 * result.sample.spread
    return form.equations() if np.allclose(theta, result.theta, rtol=1e-6, atol=floor) else []


_SHARES = "0.62, 0.91, 0.48, 0.77, 0.95, 0.33, 0.84, 0.71"
_WAITS = "0.8, 2.9, 1.3, 0.4, 4.6, 1.9, 0.7, 2.2, 3.4, 1.1"
_SIZES = "3.1, 4.4, 2.6, 7.9, 3.3, 5.2, 2.9, 3.8"

POWER = TypedProblem("θ x^(θ - 1)", "0 < x < 1", "θ > 0", _SHARES)

#: Each problem, under its name, with what to notice about it.
TEXTBOOK = {
    "exponential rate": (
        TypedProblem("lambda e^(-lambda x)", "x > 0", "lambda > 0", _WAITS),
        "The MLE of the rate is one over the mean. Greek letters can be spelled out.",
    ),
    "Poisson": (
        TypedProblem(
            "e^(-λ) λ^x / x!", "x = 0, 1, 2, ...", "λ ≥ 0", "2, 0, 3, 1, 1, 4, 2, 0, 2, 1"
        ),
        "A list of values for x makes the formula a mass function.",
    ),
    "2x/θ²": (
        TypedProblem("2x/θ²", "0 < x < θ", "θ > 0", _SIZES),
        "The support ends at θ. The score is never zero: the maximum is on the edge of a cliff.",
    ),
    "θ ± ½": (
        TypedProblem("1", "θ - 1/2 < x < θ + 1/2", "θ", "0.2, 0.5, 0.9"),
        "Every window that covers the data fits equally well, so the MLE is not unique.",
    ),
    "Pareto": (
        TypedProblem("α m^α / x^(α + 1)", "x > m", "α > 0; m > 0", _SIZES),
        "One parameter stops at the smallest value. The other solves its likelihood equation.",
    ),
    "Laplace": (
        TypedProblem("exp(-|x - μ|/b) / (2b)", "all x", "μ; b > 0", _SIZES + ", 6.1"),
        "ℓ has a crease at every observation, and the highest is at the median.",
    ),
    "Cauchy": (
        TypedProblem("1 / (π (1 + (x - θ)²))", "all x", "θ", "-8, -7.5, 0, 6, 12"),
        "There are four peaks. A search that starts at the median stops on the wrong one.",
    ),
    "gamma": (
        TypedProblem("x^(α - 1) e^(-x/β) / (Γ(α) β^α)", "x > 0", "α > 0; β > 0", _WAITS),
        "No formula solves these likelihood equations, so the search does.",
    ),
    "k and p unknown": (
        TypedProblem(
            "C(k, x) p^x (1 - p)^(k - x)", "x = 0, ..., k", "k ∈ ℕ; 0 < p < 1", "16, 18, 22, 25, 27"
        ),
        "k is a whole number. Change 27 to 28 and its estimate nearly doubles; 30 leaves none.",
    ),
    "two rates in one": (
        TypedProblem("a b e^(-a b x)", "x > 0", "a > 0; b > 0", _WAITS),
        "Only the product ab matters, so ℓ is a ridge and one eigenvalue is zero.",
    ),
}
