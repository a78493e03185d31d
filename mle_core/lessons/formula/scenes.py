"""All that the formula page shows of a typed problem, as plain data that a worker can return."""

from dataclasses import dataclass

from mle_core.figures.explore import DRAG_HINT, Explorer
from mle_core.figures.overlays import padded
from mle_core.figures.packing import PackedScene, pack
from mle_core.figures.scene import Axis
from mle_core.fitting import FitResult, Status
from mle_core.inference.surfaces import Mode, section
from mle_core.lessons.formula.typed_problem import TypedProblem, solve
from mle_core.models.formula.typesetting import Typeset, typeset

_NOTABLE_DROP = 7  # a lower peak this far down is still in the frame


@dataclass(frozen=True)
class Study:
    scene: PackedScene
    equations: Typeset
    status: Status
    theta: tuple[float, ...] | None
    loglik: float | None
    size: int
    discrete: bool
    smooth: bool
    moving_support: bool
    rescaling: str | None


def study(problem: TypedProblem, names: tuple[str, ...], mode: Mode) -> Study:
    """`names` are the parameters to draw."""
    model, result = solve(problem)
    smooth, hint = model.is_smooth({}), DRAG_HINT
    if mode == "profile" and not smooth:  # every point would take a search of its own
        mode, hint = "slice", "ℓ has corners, so only a slice can be drawn. Drag the orange probe."
    explorer = Explorer(result, names, mode, axes=_axis_for_peaks(result))
    for each in model.free_discrete({}):
        hint += f" {each.symbol} moves in steps, to the nearest value that it can take."
    return Study(
        pack(explorer.scene(hint=hint)),
        typeset(model),
        result.status,
        result.theta,
        result.loglik,
        int(result.sample.size),
        model.discrete,
        smooth,
        model.constant_support is None,
        model.rescaling,
    )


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
