"""The lesson's settings, its picture and its telling cases."""

from dataclasses import dataclass

import numpy as np

from mle_core.errors import DataError
from mle_core.figures.packing import PackedScene, build_packed
from mle_core.inference.experiment import Limit
from mle_core.inference.simulation import MOST_SAMPLES, most_samples
from mle_core.lessons.common import choosing
from mle_core.lessons.common.examples import EXAMPLES, MOST_VALUES, SamplingStudy, varied
from mle_core.lessons.common.own_model import OwnModel
from mle_core.lessons.controls import DRAGGED
from mle_core.lessons.sampling.coverage import coverage_scene
from mle_core.lessons.sampling.distribution import distribution_scene
from mle_core.lessons.sampling.growth import growth_scene
from mle_core.lessons.sampling.one_at_a_time import one_at_a_time_scene
from mle_core.lessons.sampling.own_samples import ClassSamples, class_samples
from mle_core.lessons.settings import Case, Form
from mle_core.models import Parameter

VIEWS = {"one": "One by one", "many": "Thousands", "growth": "As n grows", "coverage": "Coverage"}
_LARGEST_OWN_SIZE, _LARGEST_TRUTH = 10_000, 1e45


@dataclass(frozen=True)
class Settings:
    view: str
    study: SamplingStudy
    level: float


def _truth(form: Form, key: str) -> tuple[float, ...]:
    example = EXAMPLES[key]
    usual = zip(example.experiment.source.parameters, example.experiment.truth, strict=True)
    return tuple(
        form.number(
            f"true_{p.name}", f"True {p.symbol}", value, *example.true_range(p), clears=[DRAGGED]
        )
        if p.name in example.free
        else value
        for p, value in usual
    )


def _fitted_family(form: Form, key: str) -> str | None:
    families = {each.name: each.title for each in EXAMPLES[key].experiment.other_families()}
    if not families:
        return None
    options = {"same": "the true family", **families}
    chosen = form.choice("fitted", "Fit", options, style="list", clears=[DRAGGED])
    return chosen if chosen in families else None


def _own_truth(form: Form, model: OwnModel) -> tuple[float, ...]:
    own = choosing.outline(model, "sampling")

    def box(p: Parameter, estimate: float) -> float:
        ends = max(p.lower, -_LARGEST_TRUTH), min(p.upper, _LARGEST_TRUTH)
        typed = form.number(f"true_{p.name}", f"True {p.symbol}", estimate, *ends, clears=[DRAGGED])
        return float(np.asarray(p.nearest(typed)))

    pairs = zip(own.parameters, own.estimate, strict=True)
    return tuple(box(p, value) if p.name in own.free else value for p, value in pairs)


def _size(form: Form, key: str | OwnModel, view: str) -> int:
    if isinstance(key, OwnModel):
        own = choosing.outline(key, "sampling")
        if not own.resizable and view == "growth":
            raise DataError(
                "Your data's covariates or censoring belong to their own rows, so n cannot grow. "
                "Choose another view."
            )
        if not own.resizable:
            return own.size
        if (usual := min(max(own.size, 2), _LARGEST_OWN_SIZE)) < own.size:
            with form.within(form.below):
                form.caption(f"Your data have n = {own.size:,}. Samples here stop at {usual:,}.")
    else:
        usual = EXAMPLES[key].size
    if view == "growth":
        return usual
    most = max(usual, MOST_VALUES)
    return form.number("size", "Size n", usual, 2, most, clears=[DRAGGED], width=8)


def _most_samples(
    key: str | OwnModel, truth: tuple[float, ...], fitted: str | None, cover: str | None
) -> int:
    return most_samples(varied(key, truth, fitted), cover)


def read(form: Form) -> Settings:
    view = choosing.view(form, VIEWS)
    key = choosing.example(form, [k for k, each in EXAMPLES.items() if each.identified], "normal")
    free, about = choosing.free_parameters(key, "sampling")
    watching = form.group("row")
    size = _size(form, key, view)
    with form.within(form.group("fold", "Set-up")):
        truth = _own_truth(form, key) if isinstance(key, OwnModel) else _truth(form, key)
        fitted = None if isinstance(key, OwnModel) else _fitted_family(form, key)
        count = form.number("count", "Samples", MOST_SAMPLES, 100, MOST_SAMPLES, step=100)
        level = choosing.level(form)
    form.simulate_button([], "New seed")

    with form.within(watching):
        name = choosing.parameter(form, varied(key, truth, fitted).free if fitted else free, about)
    plan = key, truth, fitted, name if view == "coverage" else None
    if isinstance(key, OwnModel):
        most = choosing.computed("Fitting your model…", _most_samples, *plan)
    else:
        most = _most_samples(*plan)
    most //= 2 if view == "growth" else 1  # it makes a run at each of seven sizes
    why = "Each of these samples needs a search of its own"
    if view != "growth" and (room := MOST_SAMPLES * MOST_VALUES // size) < most:
        most, why = max(room, 100), "These samples are large"
    if count > most and view in ("many", "coverage"):
        with form.within(form.below):
            form.caption(f"{why}, so the run stops at {most:,}.")
    study = SamplingStudy(key, name, size, min(count, most), form.seed() or 0, truth, fitted)
    return Settings(view, study, level)


def theory(study: SamplingStudy) -> tuple[Parameter, Limit]:
    return study.parameter, study.experiment.limit(study.name)


def scene(settings: Settings) -> PackedScene:
    job = {
        "one": (one_at_a_time_scene, settings.study),
        "many": (distribution_scene, settings.study),
        "growth": (growth_scene, settings.study),
        "coverage": (coverage_scene, settings.study, settings.level),
    }[settings.view]
    return choosing.computed("Drawing samples and fitting each…", build_packed, *job)


def own_samples(settings: Settings) -> ClassSamples:
    return choosing.computed("Drawing samples and fitting each…", class_samples, settings.study)


CASES = [
    Case(
        "n is 200",
        {"view": "many", "size": "200"},
        "The normal curve fits well. Set n back to 10, and the pile leans and sits too low.",
    ),
    Case(
        "the MLE is a corner",
        {"view": "many", "example": "bus", "size": "100"},
        "The latest bus seen is never later than θ₂, so the pile stays one-sided at any n. "
        "Choose **As n grows**: its variance falls like 1/n², not 1/n.",
    ),
    Case(
        "most samples have no MLE",
        {"view": "many", "example": "threshold", "true_mu": "2"},
        "A sample with no negative value has no MLE. The rest all saw a negative value, so "
        "they lean low.",
    ),
    Case(
        "successes are rare",
        {"view": "coverage", "example": "bernoulli", "true_p": "0.05"},
        "With no successes there is no Wald interval. A profile interval still exists.",
    ),
    Case(
        "the model is wrong",
        {
            "view": "coverage",
            "example": "negative_binomial",
            "fitted": "poisson",
            "size": "200",
        },
        "The counts vary three times as much as a Poisson allows. The mean is still estimated "
        "well, but both intervals are too short, and more data will not mend them.",
    ),
]
