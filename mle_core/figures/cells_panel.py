"""The count in each cell, beside the count that the model expects there."""

import numpy as np

from mle_core.figures import marks
from mle_core.figures.live import Value, join
from mle_core.figures.observations import Observations
from mle_core.figures.overlays import Overlays, per_point
from mle_core.figures.scene import Axis, Handle, Panel
from mle_core.models.direct.cells import CellLikelihood, CellModel
from mle_core.search.parameter import Theta

_LETTERS_ACROSS = 40  # that fit under a phone's plot


def cell_axis(model: CellModel) -> Axis:
    """The cells by name. Where there is no room, only some are named, and in short."""
    count = len(model.cells)
    every = 1 + (count - 1) // 10
    room = _LETTERS_ACROSS * every // count
    names = [name if len(name) <= room else f"{name[: room - 1]}…" for name in model.cells]
    return Axis("cell", -0.6, count - 0.4, {float(at): names[at] for at in range(0, count, every)})


def _most(likelihood: CellLikelihood, estimate: Theta | None) -> float:
    fitted = likelihood.size * likelihood.model.chances(estimate or likelihood.best_start())
    return float(np.ceil(1.3 * max(likelihood.counts.max(), fitted.max())))


def draggable_counts(likelihood: CellLikelihood, estimate: Theta | None) -> Observations:
    return Observations("counts", likelihood.counts, 0, _most(likelihood, estimate), 1, "n")


def cells_panel(
    likelihood: CellLikelihood, overlays: Overlays, dragged: Observations | None = None
) -> Panel:
    """`dragged` comes from `draggable_counts`."""
    model, x = likelihood.model, np.arange(float(len(likelihood.counts)))
    counts = dragged.live if dragged else likelihood.counts

    def chances(theta: Theta) -> Value:
        return join(*model.each_chance(per_point(theta)))

    ledges = np.ravel([x - 0.4, x + 0.4, x + np.nan], "F")
    expected = np.sum(counts) * overlays.at_probe(chances)
    drawn = [
        marks.bars(x - 0.4, 0, x + 0.4, counts, "data", opacity=0.16, name="observed"),
        *overlays.references(lambda at: (ledges, likelihood.size * np.repeat(chances(at), 3))),
        marks.segments(x, 0, x, expected, "probe"),
        marks.dots(x, expected, "probe", name="expected at the probe"),
    ]
    description = "The count in each cell, and the count that the model expects at the probe."
    up = Axis("count", 0, _most(likelihood, overlays.estimate))
    panel = Panel("Counts", description, cell_axis(model), up, drawn, leads="data")
    if dragged:
        cells = zip(x, model.cells, dragged.each, strict=True)
        panel.handles = [Handle(at + 0.27, n, f"The count of {name}") for at, name, n in cells]
        panel.dragged = [dragged.dragged]
    return panel
