"""The lesson's settings, its pictures and its telling cases."""

from dataclasses import dataclass
from functools import cached_property

from mle_core.datasets import load
from mle_core.errors import DataError
from mle_core.figures.scene import Scene
from mle_core.fitting import FitResult
from mle_core.lessons.controls import DRAGGED, Note
from mle_core.lessons.regression import fits, scenes
from mle_core.lessons.regression.centring import centring_scene
from mle_core.lessons.settings import Case, Form, spell
from mle_core.numerics.arrays import Array
from mle_core.reading import Typed
from mle_core.reading.short_list import read_short_list

MOST_VALUES = 500
VIEWS = {
    "line": "A line",
    "challenger": "Yes or no",
    "separation": "Separation",
    "centring": "Centring",
    "dose": "A dose",
    "rates": "Rates",
    "groups": "Two groups",
}
_DATA = {
    "line": "stopping",
    "challenger": "challenger",
    "centring": "challenger",
    "dose": "beetles",
    "rates": "doctors",
    "groups": "remission_arms",
}
_QUESTIONS = {
    "challenger": "Before Challenger, 7 of 23 shuttle flights had a damaged seal. How does the "
    "chance of damage depend on the temperature?",
    "separation": "The chance of success follows an S-shaped curve in $x$. What is the best "
    "curve, if every success lies beyond every failure?",
    "centring": "The intercept describes a launch at 0 °F, far from every flight. What changes if "
    "we measure temperature from somewhere else?",
    "dose": "Eight batches of beetles were given eight doses of a gas. Which dose kills half?",
    "rates": "Smokers and other doctors were followed for different numbers of years. How much "
    "higher is the smokers' death rate?",
    "groups": "Leukaemia patients were given a drug or a placebo. How many times as long does "
    "remission last on the drug?",
}
_CARS = {
    key: spell(load("stopping").columns[name].tolist())
    for key, name in (("x", "speed"), ("y", "distance"))
}
_BOXES = {
    "line": (("x", "x", _CARS["x"]), ("y", "y", _CARS["y"])),
    "separation": (
        ("failures", "Failures at x =", "1, 2, 3, 7"),
        ("successes", "Successes at x =", "5, 6, 8, 9"),
    ),
}


@dataclass(frozen=True)
class Settings:
    view: str
    typed: tuple[Typed, ...] = ()
    by_age: bool = True

    @cached_property
    def lists(self) -> list[Array]:
        lists = [read_short_list(each, MOST_VALUES) for each in self.typed]
        if self.view == "line" and len(lists[0]) != len(lists[1]):
            raise DataError(
                f"Give one y for each x: there are {len(lists[0])} of x and {len(lists[1])} of y."
            )
        return lists

    @property
    def is_classic(self) -> bool:
        own = self.view == "line" and [each.text for each in self.typed] != [*_CARS.values()]
        return self.view in _DATA and not own

    @cached_property
    def result(self) -> FitResult:
        if self.typed:
            return (fits.line if self.view == "line" else fits.outcomes)(*self.lists)
        if self.view == "centring":
            return fits.centred_flights()
        model = "exponential" if self.view == "groups" else None
        return fits.classic(_DATA[self.view], model, None if self.by_age else "age")


def read(form: Form) -> Settings:
    view = form.choice("view", "View", VIEWS, clears=[DRAGGED], advanced=["centring"])
    for boxes in _BOXES.values():
        for key, _, _ in boxes:
            form.keep(key)
    typed = tuple(
        form.data(*box, clears=[DRAGGED], width=16 if view == "separation" else None)
        for box in _BOXES.get(view, ())
    )
    form.position("origin")  # the script follows it
    by_age = view != "rates" or form.toggle("age", "Allow for age", True, [DRAGGED])
    settings = Settings(view, typed, by_age)
    form.question = _QUESTIONS.get(view, form.question)
    if settings.is_classic:
        with form.within(form.row if form.projected else form.below):
            form.add(Note(f"Data: {load(_DATA[view]).credit}.", "credit"))
    elif view == "line":
        form.question = "Each $y$ misses a straight line in $x$ by chance. Which line makes these "
        form.question += "values most likely?"
    return settings


def scene(settings: Settings) -> Scene:
    view = settings.view
    if view == "line":
        titles = ("speed (mph)", "distance to stop (feet)") if settings.is_classic else ("x", "y")
        return scenes.line_scene(settings.lists[0], settings.lists[1], titles)
    if view == "separation":
        return scenes.separation_scene(*settings.lists)
    if view in ("rates", "groups"):
        return (scenes.rates_scene if view == "rates" else scenes.groups_scene)(settings.result)
    still = {"challenger": scenes.challenger_scene, "dose": scenes.dose_scene}
    return still.get(view, centring_scene)()


CASES = [
    Case(
        "one point is far out",
        {"x": "1, 2, 3, 4, 5, 6", "y": "1.1, 1.9, 3.2, 3.9, 5.1, -4"},
        "A miss counts by its square, so one large miss is enough to tip the line over.",
    ),
    Case(
        "the points lie on a line",
        {"x": "1, 2, 3, 4", "y": "3, 5, 7, 9"},
        "The line misses nothing, so σ² can shrink to 0 and ℓ grows without limit.",
    ),
    Case(
        "the outcomes do not overlap",
        {"view": "separation", "failures": "1, 2, 3, 4"},
        "A steeper curve always fits better. ℓ creeps up towards 0, and there is no MLE.",
    ),
    Case(
        "we measure from the mean",
        {"view": "centring", "at.origin": f"{fits.MEAN_TEMPERATURE:.6f}"},
        "The curve is the same, but the ridge has gone. The estimates' correlation goes from "
        "−0.997 to 0.30.",
    ),
    Case(
        "we forget about age",
        {"view": "rates", "age": "0"},
        "The smokers were older. Without age in the model, their ratio rises from 1.50 to 1.72.",
    ),
]
