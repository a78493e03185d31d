"""All that the formula page shows of a typed problem, as plain data that a worker can return."""

from dataclasses import dataclass

import numpy as np

from mle_core.figures import marks
from mle_core.figures.data_panels import draggable
from mle_core.figures.explore import DRAG_HINT, Explorer
from mle_core.figures.overlays import padded
from mle_core.figures.packing import PackedScene, pack
from mle_core.figures.scene import Axis, Card, Panel, PanelStack, Scene
from mle_core.fitting import FitResult, Status
from mle_core.formatting import plain
from mle_core.inference.surfaces import Mode, section
from mle_core.lessons.formula.typed_problem import TypedProblem, model_of, solve
from mle_core.models.formula.model import FormulaModel
from mle_core.models.formula.typesetting import Typeset, typeset

_NOTABLE_DROP = 7  # a lower peak this far down is still in the frame


@dataclass(frozen=True)
class Study:
    """The fields from `status` on are of the fit, and keep their defaults with no data."""

    scene: PackedScene
    equations: Typeset
    discrete: bool
    smooth: bool  # in the parameters that are not discrete
    moving_support: bool
    rescaling: str | None
    status: Status | None = None
    theta: tuple[float, ...] | None = None
    loglik: float | None = None
    size: float = 0  # of the exact observations
    censored: float = 0


def study(problem: TypedProblem, names: tuple[str, ...], mode: Mode) -> Study:
    """`names` are the parameters to draw."""
    model = model_of(problem.f, problem.support, problem.parameters)
    stepped = {each.name: each.lower for each in model.free_discrete({})}
    moving = model.constant_support is None
    of_model = typeset(model), model.discrete, model.is_smooth(stepped), moving, model.rescaling
    if not problem.has_data:
        return Study(pack(_without_data(model)), *of_model)
    result, hint = solve(problem)[1], DRAG_HINT
    if mode == "profile" and not model.is_smooth({}):  # every point would take a search of its own
        mode, hint = "slice", "ℓ has corners, so only a slice can be drawn. Drag the orange probe."
    explorer = Explorer(result, names, mode, axes=_axis_for_peaks(result))
    for each in model.free_discrete({}):
        hint += f" {each.symbol} moves in steps."
    data = explorer.data_panel([model.statement.variable], draggable(result, "data"))
    scene = explorer.scene(data, hint=hint)
    size, exact = result.sample.size, result.sample.exact_size
    found = result.status, result.theta, result.loglik, exact, size - exact
    return Study(pack(scene), *of_model, *found)


@np.errstate(all="ignore")
def _without_data(model: FormulaModel) -> Scene:
    """There is no likelihood yet, so show one member of the family."""
    theta = model.density.typical
    bulk = np.nan_to_num(model.quantile(np.array([0.02, 0.98]), theta))
    axis = padded(model.statement.variable, bulk, 0.15)
    x = np.linspace(axis.low, axis.high, 201)
    x = np.unique(np.round(x)) if model.discrete else x
    heights = np.nan_to_num(np.exp(model.log_density(x, theta)), posinf=0)
    top = 1.3 * float(np.quantile(heights, 1 if model.discrete else 0.98)) or 1.0
    drawn = [marks.line(x, heights, "probe")]
    if model.discrete:
        drawn = [marks.segments(x, 0, x, heights, "probe"), marks.dots(x, heights, "probe")]
    pairs = zip(model.parameters, theta, strict=True)
    where = ", ".join(f"{each.symbol} = {plain(value)}" for each, value in pairs)
    height = Axis("probability" if model.discrete else "density", -0.04 * top, top)
    panel = Panel(f"The formula at {where}", "One member of the family.", axis, height, drawn)
    waiting = "The derivation below holds for any sample. Type some values to fit them."
    return Scene([PanelStack([panel])], cards=[Card("Verdict", "No data yet", waiting)])


def _axis_for_peaks(result: FitResult) -> list[Axis] | None:
    """With one parameter and several peaks, an axis that shows the lower ones too."""
    peaks = [
        theta[0] for loglik, theta in result.peaks if loglik > result.peaks[0][0] - _NOTABLE_DROP
    ]
    if len(result.free) > 1 or len(peaks) < 2:
        return None
    (parameter,) = result.model.parameters
    axis = padded(parameter.symbol, [*peaks, *section(result).windows()[0]], margin=0.1)
    return [Axis(axis.title, max(axis.low, parameter.lower), min(axis.high, parameter.upper))]
