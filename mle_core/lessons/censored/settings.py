"""The lesson's settings, its picture and its telling cases."""

from contextlib import suppress
from dataclasses import dataclass

from mle_core.errors import DataError
from mle_core.figures.scene import Scene
from mle_core.lessons.censored import inspection
from mle_core.lessons.censored.inspection import EXAMPLE, Count, Inspection, Level
from mle_core.lessons.censored.scenes import levels_scene, timing_scene, weibull_scene
from mle_core.lessons.settings import Case, Form
from mle_core.reading import Typed, read_lifetimes

VIEWS = {
    "levels": "Exponential",
    "weibull": "Weibull",
    "ridge": "Weibull, count only",
    "timing": "When to look",
}
_MOST_UNITS = 10**9
_WEIBULL = (
    "*Weibull* lifetimes have a shape $\\alpha$ as well as a scale $\\beta$, and our test stops at "
    "time $M$. Does what we saw by then fix both?"
)


@dataclass(frozen=True)
class Settings:
    times: Typed | None
    """None if only the count is known."""
    at: float
    size: int
    count: int
    view: str
    simulated: bool

    @property
    def level(self) -> Level:
        """What is known in a Weibull view."""
        return "up to M" if self.view == "weibull" and self.times is not None else "count"

    def inspection(self) -> Count:
        if self.times is None:
            return Count(self.at, self.size, self.count)
        return Inspection.read(self.times, self.at)


def _count_boxes(form: Form, counted: Count | None) -> tuple[int, int]:
    """n and k. They show what the lifetimes give, and typing either leaves only the count."""
    size, count = (counted.size, counted.count) if counted else (10, 6)
    alone = {"times": None, "seed": None, "size": None}
    k, n = (form.values.get(key, str(shown)) for key, shown in (("k", count), ("n", size)))
    size = form.number(
        "n", "n, units", 10, 1, _MOST_UNITS, shown=size, sets=alone | {"k": k}, width=10
    )
    count = form.number("k", "k, ended", 6, 0, size, shown=count, sets=alone | {"n": n}, width=10)
    return size, count


def read(form: Form) -> Settings:
    seed, size = form.simulation(size=10)
    count_only = "n" in form.values or "k" in form.values
    drawn = None if seed is None or count_only else inspection.simulated_lifetimes(seed, size)
    times = form.data(
        "times",
        "Lifetimes, if known",
        EXAMPLE,
        reader=read_lifetimes,
        shown="" if count_only else drawn,
        clears=["seed", "size", "n", "k"],
    )
    at = form.number("M", "M, when we look", 3.0, 1e-9, 1e12, clears=["at.u"], width=15)
    counted = None
    with suppress(DataError):  # the scene will say what is wrong, and the boxes must still appear
        counted = None if count_only else Inspection.read(times, at)
    size, count = _count_boxes(form, counted)
    view = form.choice("view", "View", VIEWS, advanced=["weibull", "ridge"])
    if view in ("weibull", "ridge"):
        form.question = _WEIBULL
    form.simulate_button(replaces=["times", "n", "k"], label="Simulate")
    if count_only and "times" in form.values:
        raise DataError("The link gives both lifetimes and a count. Edit the one that you mean.")
    return Settings(None if count_only else times, at, size, count, view, times.text == drawn)


def scene(settings: Settings) -> Scene:
    data, view = settings.inspection(), settings.view
    if view == "levels":
        return levels_scene(data, settings.simulated)
    if view == "timing":
        return timing_scene(data)
    return weibull_scene(data, settings.level, settings.simulated)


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
