"""The lesson's settings, its picture and its telling cases."""

from dataclasses import dataclass
from functools import partial

from mle_core import jobs
from mle_core.figures.packing import PackedScene
from mle_core.inference.surfaces import Mode
from mle_core.lessons.common import choosing
from mle_core.lessons.controls import DRAGGED
from mle_core.lessons.formula import direct
from mle_core.lessons.formula.direct import DirectSettings
from mle_core.lessons.formula.scenes import Study, study
from mle_core.lessons.formula.typed_problem import (
    MAX_VALUES,
    POWER,
    TEXTBOOK,
    TypedProblem,
    fitted,
)
from mle_core.lessons.lesson import Fitting
from mle_core.lessons.settings import Case, Form
from mle_core.models import Parameter
from mle_core.models.formula import estimated
from mle_core.reading import read_observations

_LONGEST_DATA = 40 * MAX_VALUES
_KINDS = {"density": "A density", "cells": "Counts in cells", "likelihood": "A likelihood"}
_DENSITY_KEYS = ("f", "support", "parameters", "data")
TYPED_KEYS = (*_DENSITY_KEYS, *direct.KEYS)


@dataclass(frozen=True)
class Settings:
    problem: TypedProblem
    parameters: tuple[Parameter, ...]
    shown: tuple[str, ...]
    mode: Mode

    def study(self) -> Study:
        return jobs.shared.run("Fitting…", study, self.problem, self.shown, self.mode, timeout=8)


def read(form: Form) -> Settings | DirectSettings:
    kind = form.choice("kind", "You have", _KINDS, style="list", clears=[DRAGGED, "across", "up"])
    for key in TYPED_KEYS:
        form.keep(key)
    return _read_density(form) if kind == "density" else direct.read(form, kind)


def _read_density(form: Form) -> Settings:
    problem = TypedProblem(
        form.text("f", "Formula f(x)", POWER.f, holds_data=True),
        form.text("support", "Support: the values of x", POWER.support, holds_data=True, width=22),
        form.text(
            "parameters", "Parameters: the unknowns", POWER.parameters, holds_data=True, width=24
        ),
        form.data(
            "data",
            "Data",
            str(POWER.data),
            reader=read_observations,
            lines=2,
            width=32,
            longest=_LONGEST_DATA,
        ),
        choosing.truncation(form),
    )
    form.check()
    problem.check_lengths()
    parameters = jobs.shared.run(
        "Reading the parameters…", estimated, problem.parameters, timeout=3
    )
    return Settings(problem, tuple(parameters), *choosing.section(form, parameters))


def scene(settings: Settings | DirectSettings) -> PackedScene:
    return settings.study().scene


def fitting(settings: Settings | DirectSettings) -> Fitting:
    if isinstance(settings, DirectSettings):
        return Fitting(partial(direct.fitted, settings.problem), rows=0)
    return Fitting(partial(fitted, settings.problem), rows=0)  # the page's own limit is as tight


CASES = [
    *(
        Case(name, {key: getattr(example, key) for key in _DENSITY_KEYS}, note)
        for name, (example, note) in TEXTBOOK.items()
    ),
    *direct.CASES,
]
