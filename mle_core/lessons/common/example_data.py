"""An example's data beside its ℓ, for the lessons whose subject is what is done with ℓ."""

import numpy as np

from mle_core.figures.data_panels import draggable
from mle_core.figures.explore import panel_of
from mle_core.figures.following import Change, changes, following_summit
from mle_core.figures.live import Live, Value
from mle_core.figures.marks import Choice, Text
from mle_core.figures.observations import observation
from mle_core.figures.overlays import Overlays
from mle_core.figures.scene import DraggedData, Panel, PanelStack
from mle_core.figures.tally import tally_panel
from mle_core.fitting import FitResult
from mle_core.formatting import plain
from mle_core.lessons.common.examples import ExampleData, ModelAndData
from mle_core.models import ScalarModel
from mle_core.reading import read_numbers
from mle_core.sample import count_sample

_MOST_WRITTEN = 100


def _count_panel(
    problem: ExampleData, cut: float, result: FitResult, overlays: Overlays
) -> tuple[Panel, list[Change]]:
    """A dragged count is written as stand-ins on either side of the cut, but over no real value."""
    model, total = result.model, round(result.sample.size)
    assert isinstance(model, ScalarModel)
    stand_ins = cut + 1, cut - 1
    typed = read_numbers(problem.typed) if problem.typed else ()
    moves = total <= _MOST_WRITTEN and set(typed) <= set(stand_ins)
    seen = float(result.sample.censored_groups[0].weights.sum())
    count: Value = observation("count", seen, 0, total, step=1) if moves else seen
    chance = overlays.at_probe(lambda theta: np.exp(model.log_cdf(cut, theta)))
    panel = tally_panel(count, total, (f"at most {plain(cut)}", "more"), chance)
    if not isinstance(count, Live):
        return panel, []
    values = (Choice(count > i, [f"{each:g}" for each in stand_ins]) for i in range(total))
    panel.dragged = [DraggedData("data", Text(", ".join(["{}"] * total), *values))]
    return panel, [(count, lambda below: count_sample(cut, below, total))]


def with_data(
    columns: list[PanelStack],
    problem: ModelAndData,
    result: FitResult,
    overlays: Overlays,
    probed: list[str],
) -> list[PanelStack]:
    """The data, then `columns`, which open with ℓ. Data from another page drag only there."""
    moving: list[Change]
    if not isinstance(problem, ExampleData):
        panel, moving = panel_of(result, overlays, probed=probed), []
    elif (cut := problem.example.experiment.cut) is not None:
        panel, moving = _count_panel(problem, cut, result, overlays)
    else:
        dragged = draggable(result, "data")
        panel = panel_of(result, overlays, (), probed, dragged)
        moving = changes(dragged) if dragged else []
    if panel and moving and isinstance(problem, ExampleData):
        # The model stays with its data in a view that has another default.
        panel.dragged.append(DraggedData("example", Text("{}", problem.key)))
        hill = columns[0].panels[0]
        assert isinstance(hill, Panel)
        hill.marks += following_summit(result, probed, moving)
    if panel is None:
        return columns
    if panel.height < 1:
        return [PanelStack([panel, *columns[0].panels], columns[0].share), *columns[1:]]
    panel.height = 0.75
    return [PanelStack([panel], 0.7), *columns]
