"""The lesson's settings, its picture and its telling cases."""

from collections.abc import Callable
from dataclasses import dataclass

from mle_core.figures.scene import Scene
from mle_core.lessons.guide import GUIDE
from mle_core.lessons.settings import Case, Form
from mle_core.lessons.start import pictures
from mle_core.lessons.start.guessing import PROBES, guessing_scene
from mle_core.lessons.start.weighing import (
    EXAMPLE,
    Weighing,
    simulated_readings,
    simulated_text,
)
from mle_core.reading import Typed

VIEWS = {
    "guess": "Guess the maximum",
    "coin": "Probability or likelihood",
    "more": "More data",
    "slope": "The score",
    "hill": "Two unknowns",
}
_DRAGGED = [f"at.{name}" for name in PROBES]


@dataclass(frozen=True)
class Settings:
    readings: Typed
    seed: int | None
    """That of the readings, if they are simulated."""
    view: str


def read(form: Form) -> Settings:
    seed, view = form.seed(), "guess"
    drawn = None if seed is None else simulated_text(seed)
    anew = ["at.answer", *_DRAGGED]
    # A newcomer meets the picture first. A projector does not scroll, so its pictures take turns.
    with form.within(form.row if form.projected else form.below), form.within(form.group("row")):
        label = "The readings, in grams. Change them, or guess again with a new key."
        if form.projected or form.get(GUIDE):
            view, label = form.choice("view", "View", VIEWS, clears=anew), "Readings"
        readings = form.data("readings", label, EXAMPLE, shown=drawn, clears=["seed", *_DRAGGED])
        form.simulate_button(["view", "readings", *anew], "Weigh a new key")
    return Settings(readings, seed if readings.text == drawn else None, view)


def scene(settings: Settings) -> Scene:
    truth = None if settings.seed is None else simulated_readings(settings.seed, 1)[0]
    weighing = Weighing.read(settings.readings)
    views: dict[str, Callable[[], Scene]] = {
        "guess": lambda: guessing_scene(weighing, truth),
        "coin": pictures.coin_scene,
        "more": pictures.growing_scene,
        "slope": lambda: pictures.slope_scene(weighing),
        "hill": lambda: pictures.hill_scene(weighing),
    }
    return views[settings.view]()


CASES = [
    Case(
        "there is one reading",
        {"readings": "12.1"},
        "With one height to raise, put the top of the curve right over it.",
    ),
    Case(
        "one reading is far out",
        {"readings": "10.9, 11.6, 12.1, 13.4, 19"},
        "One tiny height ruins a product, so the far reading pulls the curve towards itself.",
    ),
    Case(
        "they fall in two groups",
        {"readings": "9.8, 10.1, 10.5, 14.3, 14.7, 15.2"},
        "The best curve sits in the gap. The best bell curve need not be a good one.",
    ),
]
