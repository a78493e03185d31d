"""The MLE's sampling distribution beside its normal approximation."""

import math

import numpy as np
from scipy import stats
from scipy.special import ndtr

from mle_core.figures import landscape, marks
from mle_core.figures.live import probe, take
from mle_core.figures.marks import Mark, Spoiler, Text
from mle_core.figures.scene import Axis, Card, Handle, Panel, PanelStack, Readout, Scene
from mle_core.figures.theme import Role
from mle_core.fitting import Status
from mle_core.formatting import plain
from mle_core.inference.batch import Fits
from mle_core.inference.exact import exact
from mle_core.inference.simulation import Moments, moments, share, simulate
from mle_core.lessons.common.drawing import ANSWER_SHOWN, with_answer
from mle_core.lessons.common.examples import SamplingStudy
from mle_core.lessons.sampling.estimates import (
    NO_THEORY,
    approximations,
    bin_edges,
    bound_name,
    conditional,
    estimate_axis,
    setting,
    share_text,
    target_marks,
)
from mle_core.numerics.arrays import Array

_VERDICTS = {
    Status.INTERIOR: "a peak inside",
    Status.BOUNDARY: "on an edge",
    Status.NOT_UNIQUE: "many maxima",
    Status.LOCAL_ONLY: "a local peak only",
    Status.NO_MAXIMUM: "no MLE",
    Status.NOT_CONVERGED: "none found",
}
_USUAL = (Status.INTERIOR, Status.BOUNDARY, Status.NO_MAXIMUM)


@np.errstate(all="ignore")
def distribution_scene(study: SamplingStudy) -> Scene:
    limit, symbol = study.experiment.limit(study.name), study.parameter.symbol
    fits = simulate(study.experiment, study.size, study.count, study.seed).fits
    values = np.sort(fits.estimates(study.name)[fits.exists])
    error = math.sqrt(limit.variance / study.size)
    reach = limit.value + error * np.array([-2.7, 2.7])
    axis = estimate_axis(study, values)
    axis = Axis(axis.title, *np.nanquantile([axis.low, axis.high, *reach], [0, 1]))
    edges = bin_edges(values, axis, int(np.clip(np.sqrt(study.count), 12, 60)))
    counts = np.histogram(values, edges)[0]
    heights = counts / max(len(values), 1) / np.diff(edges)
    drawn = [
        marks.bars(
            edges[:-1], 0, edges[1:], heights, "maximum", opacity=0.3, width=0.5, name="simulated"
        )
    ]
    x, tallest = np.linspace(axis.low, axis.high, 201), heights.max(initial=0)
    for variance, name, dash in approximations(study):
        bell = stats.norm.pdf(x, limit.value, math.sqrt(variance / study.size))
        drawn.append(marks.line(x, bell, "curvature", width=2.5, dash=dash, name=name))
        tallest = max(tallest, bell.max())
    top = 1.15 * tallest or 1.0
    drawn += target_marks(study, upright=True)
    beyond: list[tuple[int, float, str, marks.Side]] = [
        (np.sum(values < edges[0]), axis.low, "← {:,} more", "right"),
        (np.sum(values > edges[-1]), axis.high, "{:,} more →", "left"),
    ]
    drawn += with_answer(
        marks.label(end, 0.12 * top, words.format(count), "guide", side)
        for count, end, words, side in beyond
        if count
    )

    centre = limit.value + error if math.isfinite(error) else axis.at(0.5)
    at = probe("below", landscape.round_within(centre, axis), axis.low, axis.high)
    drawn.append(marks.vertical(at, "probe"))
    grid = np.linspace(axis.low, axis.high, 801)
    below = 100 * np.searchsorted(values, grid, side="right") / len(values)
    simulated = take(below, 800 * (at - axis.low) / axis.span)
    template = f"Estimates up to {{:{landscape.number_format(axis)}}}: {{:.1f}}%"
    words = Text(template, at, simulated)
    if math.isfinite(error):
        words = Text(
            "{}, against the normal's {:.1f}%", words, 100 * ndtr((at - limit.value) / error)
        )
    each = f", each from n = {study.size}"
    panel = Panel(
        Spoiler(f"{len(values):,} estimates{each}", f"Estimates{each}"),
        f"A histogram of the estimates of {symbol}, with their normal approximation if any.",
        axis,
        Axis("density", 0, top),
        drawn,
        [Handle(at, 0.5 * top, "A cut through the estimates", main=True)],
    )
    counting = "Drag the orange line to count the estimates below it."
    return Scene(
        [PanelStack([panel]), PanelStack([_verdicts_panel(fits)], 0.33)],
        [Readout(words, "probe", ANSWER_SHOWN), setting(study)],
        _cards(study, fits, values),
        Spoiler("Drag the orange line to compare the pile with the curve.", counting)
        if approximations(study)
        else counting,
    )


def _verdicts_panel(fits: Fits) -> Panel:
    counts = {status: int((fits.status == status).sum()) for status in _VERDICTS}
    shown = [status for status, count in counts.items() if count or status in _USUAL]
    drawn: list[Mark] = []
    for row, status in enumerate(shown):
        role: Role = "data" if status in (Status.NO_MAXIMUM, Status.NOT_CONVERGED) else "maximum"
        drawn += [
            marks.bars(0, -row - 0.5, counts[status], -row - 0.15, role, opacity=0.4),
            marks.label(0, -row, f"{_VERDICTS[status]}: {counts[status]:,}", role, "right"),
        ]
    across, up = Axis("samples", 0, 1.05 * len(fits)), Axis("", 0.3 - len(shown), 0.35, {})
    description = "How many samples had each verdict."
    return Panel("Every sample's verdict", description, across, up, with_answer(drawn))


def _cards(study: SamplingStudy, fits: Fits, values: Array) -> list[Card]:
    limit, found = study.experiment.limit(study.name), moments(values)
    if len(values) and values[0] == values[-1]:  # what is left is rounding
        found = Moments(values[0], 0.0, 0.0, 0.0)
    theory = exact(study.experiment, study.name, study.size)
    all_exist = bool(fits.exists.all())
    missing = share(~fits.exists)
    how_many = share_text(missing) + "." if missing.value else ""
    if theory.no_mle > 0:
        how_many += f" Exact chance: {plain(100 * theory.no_mle, 3)}%."
    lost = Card(
        "Samples with no MLE",
        f"{len(fits) - len(values):,} of {len(fits):,}",
        how_many,
        "caution" if missing.value else "plain",
        0.8,
    )
    if len(values) < 2:
        return [Card("Bias and variance", "Undefined", "Fewer than two samples have an MLE."), lost]

    detail = "± is one Monte Carlo standard error."
    if math.isfinite(theory.bias):
        detail = f"The exact bias is {plain(theory.bias, 3)}."
    elif study.fitted:
        detail = "Measured from where the estimate settles."
    bias = Card(
        conditional("Bias", all_exist),
        _with_error(found.mean - limit.value, found.mean_error),
        detail,
    )
    if math.isnan(limit.value):
        why = "The fitted family has no member that is a smooth best match to the truth."
        bias = Card(
            conditional("Mean", all_exist),
            _with_error(found.mean, found.mean_error),
            why,
            "caution",
        )

    bound, named = limit.claimed / study.size, bound_name(study)
    detail = f"{plain(found.variance / bound, 3)} times {named}, {plain(bound, 3)}."
    if math.isnan(bound):
        detail = NO_THEORY
    erratic = len(values) > 50 and found.variance_error > 0.3 * found.variance
    detail += " A few samples dominate it, so it may be infinite." * erratic
    spread = _with_error(found.variance, found.variance_error)
    return [
        bias,
        Card(conditional("Variance", all_exist), spread, detail, "caution" if erratic else "plain"),
        lost,
    ]


def _with_error(value: float, error: float) -> str:
    places = 1 - math.floor(math.log10(error)) if error > 0 else 4
    return f"{plain(round(value, places), 6)} ± {plain(error, 2)}"
