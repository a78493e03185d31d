"""The lesson's settings, its picture and its telling cases."""

from dataclasses import dataclass

from mle_core.figures.scene import Scene
from mle_core.lessons.coin.scenes import likelihood_scene, prior_scene
from mle_core.lessons.coin.tosses import HEADS, MOST_TOSSES, TOSSES, Tosses
from mle_core.lessons.settings import Case, Form

VIEWS = {"likelihood": "The likelihood", "prior": "With a prior"}
_WITH_PRIOR = (
    "A *prior* is what you believed about the chance of heads, $p$, before tossing. Multiply it by "
    "the likelihood: where does the product peak?"
)


@dataclass(frozen=True)
class Settings:
    tosses: Tosses
    view: str


def read(form: Form) -> Settings:
    view = form.choice("view", "View", VIEWS, advanced=["prior"])
    if view == "prior":
        form.question = _WITH_PRIOR
    count = form.number("tosses", "Tosses", TOSSES, 1, MOST_TOSSES)
    heads = form.number("heads", "Heads", HEADS, 0, count)
    for name in "ab" * (view == "prior"):
        form.position(name)  # the script follows it
    return Settings(Tosses(heads, count), view)


def scene(settings: Settings) -> Scene:
    return (prior_scene if settings.view == "prior" else likelihood_scene)(settings.tosses)


CASES = [
    Case(
        "we toss ten times as often",
        {"heads": "80", "tosses": "100"},
        "The peak stays at 0.8 and narrows. A fair coin is now far down the slope.",
    ),
    Case(
        "there are no tails",
        {"heads": "10"},
        "ℓ climbs all the way to p = 1. The maximum is on the edge, where the slope is not zero.",
    ),
    Case(
        "half are heads",
        {"heads": "5"},
        "The peak is at a fair coin, yet p = 0.3 and p = 0.7 are still 42% as likely.",
    ),
    Case(
        "we trust that coins are fair",
        {"view": "prior", "at.a": "20", "at.b": "20"},
        "This prior counts as 38 earlier tosses, half of them heads. Ten more move it little.",
    ),
]
