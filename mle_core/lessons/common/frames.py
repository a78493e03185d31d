"""ℓ for each of many samples, of which a live index picks the one on show."""

from collections.abc import Callable, Sequence

import numpy as np

from mle_core.figures import marks
from mle_core.figures.landscape import FLOOR, RELATIVE
from mle_core.figures.live import Value, take
from mle_core.figures.scene import Axis, Handle, Panel
from mle_core.numerics.arrays import Array
from mle_core.numerics.tolerances import HAIR


@np.errstate(all="ignore")
def frames_panel(
    title: str,
    axis: Axis,
    logliks: Sequence[Callable[[Array], Array]],
    estimates: Array,
    index: Value,
    at: Value,
) -> Panel:
    """`estimates` are the peaks, or NaN where there is none, and `at` is the probe."""
    steps = np.linspace(-1, 1, 61)
    # Crowded round the peak, with a point just either side to keep a cliff there upright.
    offsets = axis.span * np.union1d(steps * np.abs(steps) ** 0.6, [-HAIR, HAIR])
    centres = np.clip(np.nan_to_num(estimates, nan=axis.at(0.5)), axis.low, axis.high)
    curves = []
    for loglik, centre, estimate in zip(logliks, centres, estimates, strict=True):
        values = loglik(np.append(centre + offsets, centre if np.isnan(estimate) else estimate))
        curves.append(np.fmax(values[:-1] - np.nanmax(values), 10 * FLOOR))
    # Half precision is finer than a pixel, and leaves digits that compress away.
    curve, x = take(np.array(curves, dtype=np.float16), index), take(centres, index) + offsets
    return Panel(
        title,
        f"The log-likelihood of the sample on show, as a curve in {axis.title}.",
        axis,
        Axis(RELATIVE, 0.6 * FLOOR, 0.8),
        [
            marks.line(x, curve, "likelihood", width=3),
            *marks.staked_summit(take(estimates, index), 0, "MLE"),
        ],
        [Handle(at, np.interp(at, x, curve), f"The probe's {axis.title}", main=True)],
        leads="likelihood",
    )
