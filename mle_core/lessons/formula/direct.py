"""The formula page's other two kinds of problem: counts in cells, and a likelihood with no data."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from mle_core import jobs
from mle_core.errors import DataError
from mle_core.figures.cells_panel import draggable_counts
from mle_core.figures.explore import DRAG_HINT, Explorer
from mle_core.figures.observations import HANDFUL
from mle_core.figures.packing import PackedScene, pack
from mle_core.fitting import FitResult, Status, fit
from mle_core.inference.surfaces import Mode
from mle_core.lessons.common import choosing
from mle_core.lessons.controls import DRAGGED
from mle_core.lessons.settings import Case, Form
from mle_core.models import Parameter
from mle_core.models.direct.cells import MOST_CELLS, CellLikelihood, from_cells
from mle_core.models.direct.likelihood import TypedLikelihood, from_likelihood
from mle_core.models.direct.space import MOST_PARAMETERS
from mle_core.models.direct.typesetting import Working, working
from mle_core.models.formula import estimated
from mle_core.reading import Typed
from mle_core.reading.formula import MAX_CHARACTERS, in_box, require_short
from mle_core.reading.formula_ranges import split_outside_brackets
from mle_core.reading.short_list import read_short_list

KEYS = ("cells", "cell-parameters", "counts", "L", "L-parameters")
QUESTIONS = {
    "cells": "Give each cell's probability as a formula, and the count that fell in it. Which "
    "parameters fit best, and do they fit well?",
    "likelihood": "Type a likelihood with the data already in it. Where is it highest, and is "
    "there such a point at all?",
}
_NAMED = re.compile(r"([^:]*):(.*)")


class DirectProblem(NamedTuple):
    """With `counts`, `text` holds the cells; without, it is a likelihood."""

    text: str
    parameters: str
    counts: Typed | None = None


@dataclass(frozen=True)
class DirectStudy:
    scene: PackedScene
    equations: Working
    status: Status
    theta: tuple[float, ...] | None
    loglik: float | None


@dataclass(frozen=True)
class DirectSettings:
    problem: DirectProblem
    parameters: tuple[Parameter, ...]
    shown: tuple[str, ...]
    mode: Mode

    def study(self) -> DirectStudy:
        return jobs.shared.run("Fitting…", _study, self.problem, self.shown, self.mode, timeout=8)


def read(form: Form, kind: str) -> DirectSettings:
    form.question = QUESTIONS[kind]
    if kind == "cells":
        problem = DirectProblem(
            form.text(
                "cells",
                "Cells and their probabilities",
                "M: (1 - t)^2, MN: 2t(1 - t), N: t^2",
                holds_data=True,
                longest=MOST_CELLS * MAX_CHARACTERS // 4,
            ),
            form.text("cell-parameters", "Parameters", "0 ≤ t ≤ 1", holds_data=True, width=22),
            form.data(
                "counts", "Counts, in that order", "342, 500, 187", clears=[DRAGGED], width=22
            ),
        )
    else:
        problem = DirectProblem(
            form.text("L", "Likelihood L", "(2 + t)^125 (1 - t)^38 t^34", holds_data=True),
            form.text("L-parameters", "Parameters", "0 < t < 1", holds_data=True, width=22),
        )
        require_short(problem.text, "likelihood")
    form.check()
    require_short(problem.parameters, "list of parameters")
    parameters = jobs.shared.run(
        "Reading the parameters…", estimated, problem.parameters, MOST_PARAMETERS, timeout=3
    )
    return DirectSettings(problem, tuple(parameters), *choosing.section(form, parameters))


def _cells(text: str) -> dict[str, str]:
    """Formulas between commas or semicolons, each after its name and a colon if it has one."""
    cells: dict[str, str] = {}
    for place, piece in enumerate(split_outside_brackets(text, ",;\n"), 1):
        name, formula = named.groups() if (named := _NAMED.fullmatch(piece)) else ("", piece)
        if (name := name.strip() or str(place)) in cells:
            raise DataError(f"Two cells are called “{name}”: give each a name of its own.")
        cells[name] = formula
    return cells


@lru_cache(maxsize=8)
def fitted(problem: DirectProblem) -> FitResult:
    if problem.counts is None:
        return fit(from_likelihood(problem.text, problem.parameters))
    model = from_cells(_cells(problem.text), problem.parameters)
    with in_box("counts"):
        sample = model.sample_of(read_short_list(problem.counts, 10 * MOST_CELLS))
    return fit(model, sample)


def _study(problem: DirectProblem, names: tuple[str, ...], mode: Mode) -> DirectStudy:
    result, hint = fitted(problem), DRAG_HINT
    likelihood = result.likelihood
    assert isinstance(likelihood, CellLikelihood | TypedLikelihood)
    if mode == "profile" and not likelihood.smooth:  # each point would take a search of its own
        mode, hint = "slice", "ℓ has corners, so only a slice can be drawn. Drag the orange probe."
    explorer, counts = Explorer(result, names, mode), None
    if isinstance(likelihood, CellLikelihood) and len(likelihood.counts) <= HANDFUL:
        counts = draggable_counts(likelihood, result.theta)
    scene = pack(explorer.scene(explorer.data_panel(dragged=counts), hint=hint))
    equations = working(likelihood, result.theta)
    return DirectStudy(scene, equations, result.status, result.theta, result.loglik)


_BLOOD_GROUPS = {
    "kind": "cells",
    "cells": "A: p^2 + 2p(1 - p - q), B: q^2 + 2q(1 - p - q), AB: 2 p q, O: (1 - p - q)^2",
    "cell-parameters": "p > 0; q > 0; p + q < 1",
}
CASES = [
    Case(
        "blood groups",
        _BLOOD_GROUPS | {"counts": "186, 38, 13, 284"},
        "Counts in cells. The third gene's share is 1 − p − q, so p + q must stay below 1.",
    ),
    Case(
        "an empty cell",
        _BLOOD_GROUPS | {"counts": "5, 5, 10, 0"},
        "With nobody in group O, ℓ rises all the way to p + q = 1. Change < to ≤, and that edge "
        "holds a maximum.",
    ),
    Case(
        "a likelihood alone",
        {"kind": "likelihood", "L": "θ^(-5) I(θ ≥ 3.2)", "L-parameters": "θ > 0"},
        "Five uniform values, the largest 3.2. That is all of the data that the likelihood keeps.",
    ),
]
