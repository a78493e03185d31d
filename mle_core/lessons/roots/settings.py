"""The lesson's settings, its picture and its telling cases."""

from dataclasses import dataclass

from mle_core import jobs
from mle_core.figures.packing import PackedScene
from mle_core.lessons.roots.stack import surveyed
from mle_core.lessons.roots.survey import EXAMPLES, TITLES, Survey
from mle_core.lessons.settings import Case, Form
from mle_core.reading import Typed

_DRAGGED = ["at.theta", "at.a", "at.b"]


@dataclass(frozen=True)
class Settings:
    model: str
    data: Typed
    zoomed: bool

    def surveyed(self) -> tuple[Survey, PackedScene]:
        return jobs.shared.run("Finding every root…", surveyed, self.model, self.data, self.zoomed)


def read(form: Form) -> Settings:
    model = form.choice("model", "Model", TITLES, style="list", clears=["data", "zoom", *_DRAGGED])
    if model in EXAMPLES:
        data = form.data("data", "Data", EXAMPLES[model], clears=_DRAGGED)
    else:
        data = Typed("")
        form.keep("data")
        form.caption("One trial succeeds. Its chance p has ln[p / (1 − p)] = −a² − b²(1 + a)³.")
    return Settings(model, data, model == "cauchy" and form.toggle("zoom", "Zoom to the MLE"))


def scene(settings: Settings) -> PackedScene:
    return settings.surveyed()[1]


CASES = [
    Case(
        "there are seven roots",
        {"model": "cauchy", "at.theta": "0"},
        "A Cauchy curve is a bell with heavy tails, so each clump of data can raise its own "
        "peak. Climbing from the median, a usual start, ends on the second-best one.",
    ),
    Case(
        "the top is flat",
        {"data": "-1, 1"},
        "ℓ″ is exactly 0 at the MLE. Change 1 to 1.1 and the peak splits in two.",
    ),
    Case(
        "the median is a minimum",
        {"data": "-5, 5", "at.theta": "0"},
        "The median solves the likelihood equation, at the bottom of a valley.",
    ),
    Case(
        "the top is a corner",
        {"model": "uniform"},
        "The score is negative wherever it exists. The MLE is no root at all.",
    ),
    Case(
        "a root is a saddle",
        {"model": "mixture"},
        "From (0, 0), ℓ falls if the two means move the same way and rises if they move "
        "apart. That makes a *saddle*.",
    ),
    Case(
        "the only root is not the top",
        {"model": "logit"},
        "The walk to higher ground dips on the way. The bottom of the dip is no root, because "
        "ℓ still slopes sideways there.",
    ),
    Case(
        "all goes well",
        {"model": "normal"},
        "The score is a falling straight line, and all four statements apply.",
    ),
]
