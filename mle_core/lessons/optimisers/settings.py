"""The lesson's settings, its picture and its telling cases."""

import math
from dataclasses import dataclass
from functools import cache

from mle_core.figures.packing import PackedScene
from mle_core.lessons.common import choosing
from mle_core.lessons.common.examples import EXAMPLES, ModelAndData
from mle_core.lessons.common.own_model import OwnModel
from mle_core.lessons.optimisers.race import Race, race, start_map
from mle_core.lessons.settings import Case, Form
from mle_core.search.optimisers import Optimiser, optimisers_for


@dataclass(frozen=True)
class Settings:
    problem: ModelAndData
    optimisers: tuple[Optimiser, ...]
    start: tuple[float, ...]
    """Infinite where the visitor has not moved it."""
    mapped: bool

    def race(self) -> Race:
        entrants, basins = (self.problem, self.optimisers), None
        if self.mapped:
            basins = choosing.computed("Running from every start…", start_map, *entrants)
        return choosing.computed("Climbing…", race, *entrants, self.start, basins)


@cache
def _for_example(key: str) -> tuple[Optimiser, ...]:
    example = EXAMPLES[key]
    model, fixed = example.experiment.model, example.experiment.fixed
    return optimisers_for(model.likelihood(example.sample(), fixed))


def _on_offer(example: str | OwnModel) -> tuple[Optimiser, ...]:
    if isinstance(example, OwnModel):
        return choosing.outline(example, "optimisers").optimisers
    return _for_example(example)


def read(form: Form) -> Settings:
    mapped = choosing.view(form, {"race": "The race", "map": "Map of starts"}) == "map"
    key = choosing.example(form, EXAMPLES, "weibull")
    shown = list(choosing.free_parameters(key, "optimisers")[0])[:2]
    on_offer = _on_offer(key)
    names = {each.name.lower(): str(each) for each in on_offer}
    # A map over two parameters has room for one optimiser only.
    alone = mapped and len(shown) == 2
    every = {"all": "All six" if Optimiser.EM in on_offer else "All five"}
    options, default = (names, "newton") if alone else (every | names, "all")
    chosen = form.choice(
        "optimiser", "Optimiser", options, default, style="list", clears=["at.step"]
    )
    with form.within(form.group("fold", "Data")):
        problem = choosing.data(form, key)
    optimisers = tuple(each for each in on_offer if chosen in ("all", each.name.lower()))
    start = tuple(math.inf if at is None else at for at in map(form.position, shown))
    return Settings(problem, optimisers, start, mapped)


def scene(settings: Settings) -> PackedScene:
    return settings.race().scene


CASES = [
    Case(
        "there is a saddle",
        {"example": "two_means", "at.a": "0.6", "at.b": "0.3"},
        "Newton seeks a zero score, of any kind. From (0.6, 0.3) it stops between the peaks, "
        "and only the eigenvalues, one of each sign, give that away.",
    ),
    Case(
        "there are several peaks",
        {"example": "cauchy_peaks", "at.loc": "0.3"},
        "From 0.3, near the median, all five agree, and all five are on the wrong peak.",
    ),
    Case(
        "the lifetimes were not seen",
        {"example": "censored", "optimiser": "em"},
        "EM fills in each lifetime with its expected value, and averages them. It never goes "
        "down, but gains only a fixed share of the distance at each step.",
    ),
    Case(
        "we try every start",
        {"view": "map", "example": "two_means"},
        "Each colour is a destination. Choose another optimiser and the borders move.",
    ),
    Case(
        "Σ starts outside the cone",
        {"example": "covariance", "at.sigma11": "-1", "at.sigma12": "0"},
        "No covariance matrix lies in the grey region, so there is no ℓ to climb there. Drag "
        "the start into it and out again.",
    ),
    Case(
        "the ridge is narrow",
        {
            "example": "gamma",
            "data": "2 3 3 4 4 5 6 7 8 10",
            "at.shape": "12",
            "at.scale": "0.55",
        },
        "The eigenvalues differ hugely in size, so the gradient points across the ridge, not "
        "along it. For a minimiser of −ℓ this is a narrow valley.",
    ),
    Case(
        "the peak is a corner",
        {"example": "bus", "at.lower": "8", "at.upper": "32"},
        "From (8, 32), gradient ascent meets the cliff and sticks, and three others cannot "
        "take one step. Nelder–Mead uses only heights, and finds the corner.",
    ),
]
