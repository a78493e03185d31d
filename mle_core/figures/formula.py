"""All that the formula page shows of a typed problem, as plain data that a worker can return."""

from dataclasses import dataclass

from mle_core.figures.explore import DRAG_HINT, Explorer
from mle_core.figures.packing import PackedScene, pack
from mle_core.fitting import Status
from mle_core.inference.surfaces import Mode
from mle_core.inference.typed_problem import Problem, solve
from mle_core.models import Parameter
from mle_core.models.formula_typesetting import Typeset, typeset

#: With three parameters, which two are drawn.
PAIRS = {"12": (0, 1), "13": (0, 2), "23": (1, 2)}


@dataclass(frozen=True)
class Study:
    scene: PackedScene
    equations: Typeset
    parameters: tuple[Parameter, ...]
    status: Status
    theta: tuple[float, ...] | None
    loglik: float | None
    size: int
    discrete: bool
    smooth: bool
    moving_support: bool
    rescaling: str | None


def study(problem: Problem, pair: str = "12", mode: Mode = "slice") -> Study:
    """A profile is drawn only of a smooth ℓ: with corners, each point takes a search of its own."""
    model, result = solve(problem)
    smooth = model.is_smooth({})
    names = [model.names[index] for index in PAIRS[pair]] if len(model.names) > 2 else None
    explorer = Explorer(result, names, mode if smooth else "slice")
    hint = DRAG_HINT
    if model.whole_parameter:
        hint += f" Only whole values of {model.parameters[0].symbol} count."
    return Study(
        pack(explorer.scene(hint=hint)),
        typeset(model),
        model.parameters,
        result.status,
        result.theta,
        result.loglik,
        int(result.sample.size),
        model.discrete,
        smooth,
        model.constant_support is None,
        model.rescaling,
    )
