"""The lessons in the order they are taught: the navigation, the map and the "next" links."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Lesson:
    section: str
    path: str
    title: str
    summary: str

    @property
    def file(self) -> Path:
        return Path(__file__).parents[1] / f"{self.path.replace('-', '_') or 'start'}.py"


_EXAMPLES, _THEORY = "Worked examples", "Why it works"
_METHODS, _YOURS = "How sure, and how found", "Your turn"

LESSONS = [
    Lesson("", "", "Start", "What a likelihood is, and why we maximise it."),
    Lesson(_EXAMPLES, "bus", "Bus arrivals", "A maximum in a corner, where no slope is zero."),
    Lesson(_EXAMPLES, "threshold", "Φ⁻¹ threshold", "A normal mean from signs alone."),
    Lesson(_EXAMPLES, "censored", "Censored lifetimes", "What a count alone says of a mean life."),
    Lesson(_EXAMPLES, "covariance", "2×2 covariance", "A numerical search inside a cone."),
    Lesson(_EXAMPLES, "normal", "Normal and lognormal", "A smooth peak, and why none is higher."),
    Lesson(_THEORY, "invariance", "Invariance", "The MLE of a function, whatever the function."),
    Lesson(_THEORY, "roots", "The likelihood equation", "Which root is the MLE, and how to know."),
    Lesson(_THEORY, "sufficiency", "Sufficiency", "Change the data, and keep the curve."),
    Lesson(_THEORY, "cramer-rao", "Cramér–Rao", "When no unbiased estimator can do better."),
    Lesson(_METHODS, "intervals", "Tests and intervals", "A distance, a drop and a slope."),
    Lesson(_METHODS, "sampling", "Repeated sampling", "Bias, variance and coverage, simulated."),
    Lesson(_METHODS, "optimisers", "Optimisers", "Five ways to climb, and where each really ends."),
    Lesson(_YOURS, "fit", "Fit your data", "Any model, on numbers that you paste or upload."),
    Lesson(_YOURS, "formula", "Your own formula", "Type a density from a textbook, and fit it."),
    Lesson(_YOURS, "practice", "Practice", "Marked problems on every lesson, with hints."),
]
