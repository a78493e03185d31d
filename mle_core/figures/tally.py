"""Data that are only a count: so many out of so many, which the visitor can drag."""

import numpy as np

from mle_core.figures import marks
from mle_core.figures.live import Live, Value
from mle_core.figures.marks import Text
from mle_core.figures.scene import Axis, Handle, Panel

_MOST_DOTS = 40


def tally_panel(count: Value, total: int, names: tuple[str, str], chance: Value) -> Panel:
    """`names` are the counted kind's and the rest's, and `chance` is the model's for the first."""
    x, size = np.arange(total if total <= _MOST_DOTS else 0) + 0.5, min(11, 200 / total)
    counted, others = (np.where(side, x, np.nan) for side in (x < count, x > count))
    drawn = [
        marks.dots(counted, 1, "data", size=size, name=names[0]),
        marks.dots(others, 1, "data", size=size, symbol="circle-open", width=1.5, name=names[1]),
    ]
    if total > _MOST_DOTS:
        drawn = [marks.bars(0, 0.7, count, 1.3, "data", opacity=0.5, name=names[0])]
    drawn += [
        marks.segments(0, 0, total * chance, 0, "probe", width=5, name="expected"),
        marks.vertical(count, "data", dash="dot"),
        marks.dots(count, 0, "data", size=8),
        marks.label(np.inf, 0, Text("{:.0f} of {:.0f}", count, total), "data", "left"),
    ]
    return Panel(
        "Data",
        "The count seen, above a bar as long as the count that the model expects at the probe.",
        Axis("", -0.04 * total, 1.04 * total, {}),
        Axis("", -0.6, 1.5, {}),
        drawn,
        [Handle(count, 0, "The count")] * isinstance(count, Live),
        leads="data",
        height=0.3,
    )
