"""The lesson's settings, its picture and its telling cases."""

from dataclasses import dataclass

from mle_core.figures.scene import Scene
from mle_core.lessons.censored import inspection
from mle_core.lessons.censored.inspection import EXAMPLE, Inspection
from mle_core.lessons.censored.scenes import levels_scene, timing_scene, weibull_scene
from mle_core.lessons.settings import Case, Form
from mle_core.reading import Typed, read_lifetimes

VIEWS = {
    "levels": "Exponential",
    "weibull": "Weibull",
    "ridge": "Weibull, count only",
    "timing": "When to look",
}


@dataclass(frozen=True)
class Settings:
    times: Typed
    at: float
    view: str
    simulated: bool

    def inspection(self) -> Inspection:
        return Inspection.read(self.times, self.at)


def read(form: Form) -> Settings:
    seed, size = form.simulation(size=10)
    drawn = None if seed is None else inspection.simulated_lifetimes(seed, size)
    times = form.data(
        "times", "Lifetimes", EXAMPLE, reader=read_lifetimes, shown=drawn, clears=["seed", "size"]
    )
    at = form.number("M", "M, when we look", 3.0, 1e-9, 1e12, clears=["at.u"])
    view = form.choice("view", "View", VIEWS)
    form.simulate_button(replaces=["times"])
    return Settings(times, at, view, times.text == drawn)


def scene(settings: Settings) -> Scene:
    data, view = settings.inspection(), settings.view
    if view == "levels":
        return levels_scene(data, settings.simulated)
    if view == "timing":
        return timing_scene(data)
    return weibull_scene(data, "count" if view == "ridge" else "up to M", settings.simulated)


CASES = [
    Case(
        "we look too early",
        {"M": "0.2"},
        "k = 0. Neither the count nor the times up to M give an estimate, only a lower bound.",
    ),
    Case(
        "we look too late",
        {"M": "10"},
        "k = n. The count gives no estimate, but the times up to M are now all the times.",
    ),
    Case(
        "we test 100 units",
        {"seed": "1", "size": "100"},
        "All three curves narrow round the truth, and look more like parabolas.",
    ),
    Case(
        "lifetimes are Weibull",
        {"view": "weibull"},
        "A Weibull's risk of failing rises with age if its shape α is above 1, and falls if "
        "below. The times up to M can estimate α as well as the time scale β.",
    ),
    Case(
        "…and we only count",
        {"view": "ridge"},
        "Every curve with the right height at M fits the count equally well.",
    ),
]
