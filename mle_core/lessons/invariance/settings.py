"""The lesson's settings, its picture and its telling cases."""

from dataclasses import dataclass

from mle_core.figures.scene import Scene
from mle_core.lessons.invariance.induced import FUNCTIONS, MOST_TRIALS, Induced
from mle_core.lessons.invariance.scenes import invariance_scene
from mle_core.lessons.settings import Case, Form


@dataclass(frozen=True)
class Settings:
    function: str
    successes: int
    trials: int

    def induced(self) -> Induced:
        return Induced(FUNCTIONS[self.function], self.successes, self.trials)


def read(form: Form) -> Settings:
    titles = {name: function.title for name, function in FUNCTIONS.items()}
    return Settings(
        form.choice("g", "Function g", titles, style="list", clears=["at.gamma"]),
        form.number("k", "Successes", 6, 0, MOST_TRIALS),
        form.number("n", "Trials", 20, 1, MOST_TRIALS),
    )


def scene(settings: Settings) -> Scene:
    return invariance_scene(settings.induced())


CASES = [
    Case(
        "half the trials succeed",
        {"k": "10"},
        "The two preimages merge at p = ½, and M peaks at the very end of γ's range.",
    ),
    Case(
        "g is one-to-one",
        {"g": "probit"},
        "This g is the threshold lesson's. Each γ has one preimage, so M is just "
        "L on a stretched axis: the heights do not change.",
    ),
    Case(
        "g jumps",
        {"g": "sawtooth"},
        "Each γ has three preimages or more. M has a kink where the lead changes hands.",
    ),
    Case(
        "g is a staircase",
        {"g": "rounded"},
        "Each γ comes from a whole stretch of p, and M takes the top of L over that stretch.",
    ),
    Case(
        "the MLE is on a step's edge",
        {"g": "rounded", "k": "6", "n": "16"},
        "M still peaks at g of the MLE. The step below ties with it, since its p come as "
        "close to the MLE as you like.",
    ),
    Case(
        "g is undefined at the MLE",
        {"g": "probit", "k": "0"},
        "With no successes p has an MLE, 0, but γ has none.",
    ),
]
