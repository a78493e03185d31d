"""The MLE's sampling distribution beside its normal approximation, and how it changes with n."""

import math
from typing import Any

import numpy as np
from scipy import stats
from scipy.special import ndtr

from mle_core.figures import landscape, marks
from mle_core.figures.lessons.sampling.estimates import (
    bin_edges,
    estimate_axis,
    log_axis,
    setting,
    share_text,
    target_marks,
)
from mle_core.figures.live import probe, take
from mle_core.figures.marks import Mark, Text
from mle_core.figures.overlays import padded
from mle_core.figures.scene import Axis, Card, Column, Handle, Panel, Readout, Scene
from mle_core.fitting import Status
from mle_core.formatting import plain
from mle_core.inference.batch import Fits
from mle_core.inference.exact import exact
from mle_core.inference.lessons.examples import Study
from mle_core.inference.simulation import moments, share, simulate
from mle_core.sample import Array

SIZES = (5, 10, 20, 50, 100, 200, 500)
_GIVEN = ", given that an MLE exists"
_NO_THEORY = "This is not a regular case, so the Cramér–Rao theory does not apply."
_VERDICTS = {
    Status.INTERIOR: "a peak inside",
    Status.BOUNDARY: "on an edge",
    Status.NOT_UNIQUE: "many maxima",
    Status.LOCAL_ONLY: "a local peak only",
    Status.NO_MAXIMUM: "no MLE",
    Status.NOT_CONVERGED: "search failed",
}
_USUAL = (Status.INTERIOR, Status.BOUNDARY, Status.NO_MAXIMUM)


@np.errstate(all="ignore")
def distribution_scene(study: Study) -> Scene:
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
    for variance, name, dash in _approximations(study):
        bell = stats.norm.pdf(x, limit.value, math.sqrt(variance / study.size))
        drawn.append(marks.line(x, bell, "curvature", width=2.5, dash=dash, name=name))
        tallest = max(tallest, bell.max())
    top = 1.15 * tallest or 1.0
    drawn += target_marks(study, upright=True)
    if hidden := len(values) - counts.sum():
        drawn.append(
            marks.label(axis.high, 0.12 * top, f"{hidden:,} off the scale", "guide", "left")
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
    panel = Panel(
        f"{len(values):,} estimates, each from n = {study.size}",
        f"A histogram of the estimates of {symbol}, with their normal approximation if any.",
        axis,
        Axis("density", 0, top),
        drawn,
        [Handle(at, 0.5 * top, "A cut through the estimates", main=True)],
    )
    return Scene(
        [Column([panel]), Column([_verdicts_panel(fits)], 0.33)],
        [Readout(words, "probe"), setting(study)],
        _cards(study, fits, values),
        "Drag the orange line to compare the pile with the curve.",
    )


def _approximations(study: Study) -> list[tuple[float, str, Any]]:
    limit = study.experiment.limit(study.name)
    curves = [(limit.variance, "normal approximation", "solid")]
    if study.fitted is not None:
        curves = [
            (limit.variance, "sandwich", "solid"),
            (limit.claimed, "the model's claim", "dot"),
        ]
    return [curve for curve in curves if curve[0] > 0]


def _verdicts_panel(fits: Fits) -> Panel:
    counts = {status: int((fits.status == status).sum()) for status in _VERDICTS}
    shown = [status for status, count in counts.items() if count or status in _USUAL]
    drawn: list[Mark] = []
    for row, status in enumerate(shown):
        role: Any = "data" if status in (Status.NO_MAXIMUM, Status.NOT_CONVERGED) else "maximum"
        drawn += [
            marks.bars(0, -row - 0.5, counts[status], -row - 0.15, role, opacity=0.4),
            marks.label(0, -row, f"{_VERDICTS[status]}: {counts[status]:,}", role, "right"),
        ]
    across, up = Axis("samples", 0, 1.05 * len(fits)), Axis("", 0.3 - len(shown), 0.35, {})
    return Panel("Every sample's verdict", "How many samples had each verdict.", across, up, drawn)


def _cards(study: Study, fits: Fits, values: Array) -> list[Card]:
    limit, found = study.experiment.limit(study.name), moments(values)
    theory = exact(study.experiment, study.name, study.size)
    given = "" if fits.exists.all() else _GIVEN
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
    bias = Card(f"Bias{given}", _with_error(found.mean - limit.value, found.mean_error), detail)
    if math.isnan(limit.value):
        why = "The fitted family has no member that is a smooth best match to the truth."
        bias = Card(f"Mean{given}", _with_error(found.mean, found.mean_error), why, "caution")

    bound, named = limit.claimed / study.size, _bound_name(study)
    detail = f"{plain(found.variance / bound, 3)} times {named}, {plain(bound, 3)}."
    if math.isnan(bound):
        detail = _NO_THEORY
    erratic = len(values) > 50 and found.variance_error > 0.3 * found.variance
    detail += " A few samples dominate it, so it may be infinite." * erratic
    spread = _with_error(found.variance, found.variance_error)
    return [bias, Card(f"Variance{given}", spread, detail, "caution" if erratic else "plain"), lost]


def _with_error(value: float, error: float) -> str:
    places = 1 - math.floor(math.log10(error)) if error > 0 else 4
    return f"{plain(round(value, places), 6)} ± {plain(error, 2)}"


def _bound_name(study: Study) -> str:
    return "the Cramér–Rao bound" if study.fitted is None else "the model's claim"


@np.errstate(all="ignore")
def growth_scene(study: Study) -> Scene:
    """`study.count` samples at each of SIZES; the study's own size plays no part."""
    limit, sizes = study.experiment.limit(study.name), np.array(SIZES)
    done = np.append(0, np.cumsum(sizes + 100)) / (sizes + 100).sum()
    runs = [
        simulate(study.experiment, size, study.count, study.seed, progress=(start, end)).fits
        for size, start, end in zip(SIZES, done, done[1:], strict=False)
    ]
    mean, mean_error, variance, variance_error = np.array(
        [moments(fits.estimates(study.name)) for fits in runs]
    ).T
    missing = np.array([100 * (~fits.exists).mean() for fits in runs])
    has_target, given = math.isfinite(limit.value), _GIVEN * bool(missing.any())
    bias, first = (mean - limit.value, "Bias") if has_target else (mean, "Mean")

    x = np.log10(sizes)
    axis = Axis("n", x[0] - 0.15, x[-1] + 0.15, dict(zip(x.tolist(), map(str, SIZES), strict=True)))
    index = probe("size", 1, 0, len(SIZES) - 1)

    def panel(title: str, up: Axis, y: Array, extras: list[Mark], main: bool = False) -> Panel:
        drawn = [*extras, marks.line(x, y, "maximum"), marks.dots(x, y, "maximum")]
        handle = Handle(
            take(x, index),
            take(y, index),
            "The sample size",
            lambda at, _: {"size": np.interp(at, x, np.arange(len(x)))},
            main=main,
        )
        return Panel(title, f"{title}, at seven sample sizes.", axis, up, drawn, [handle])

    low, high = bias - 2 * mean_error, bias + 2 * mean_error
    ends = np.r_[low, high, [0.0] * has_target]
    zero = [marks.horizontal(0, "truth", dash="dash", width=2)] * has_target
    bars = marks.segments(x, low, x, high, "maximum", width=1.5, name="± 2 Monte Carlo errors")
    columns = [panel(first, padded("", np.nan_to_num(ends), 0.1), bias, [*zero, bars], main=True)]

    guides = [(np.log10(v / sizes), name, dash) for v, name, dash in _approximations(study)]
    if study.fitted is None and guides:
        guides = [(guides[0][0], "Cramér–Rao bound", "solid")]
    elif not guides:
        guides = [(np.log10(variance[0]) + x[0] - x, "a fall like 1/n", "dot")]
    logs = np.log10(variance)
    every = np.concatenate([logs, *(guide[0] for guide in guides)])
    span = padded("", every[np.isfinite(every)] if np.isfinite(every).any() else [0.0], 0.08)
    lines = [marks.line(x, y, "curvature", dash=dash, name=name) for y, name, dash in guides]
    columns.append(
        panel(
            "Variance",
            log_axis("", span.low, span.high, (1, 3) if span.span < 3.5 else (1,)),
            logs,
            lines,
        )
    )
    if missing.any():
        columns.append(
            panel("Samples with no MLE", Axis("%", -3, 1.1 * missing.max() + 3), missing, [])
        )

    against: str | Text = _NO_THEORY
    if math.isfinite(limit.claimed):
        ratio = take(variance * sizes / limit.claimed, index)
        against = Text("{:.3g} times {}.", ratio, _bound_name(study))
    cards = [
        Card(
            first + given,
            Text("{:.3g} ± {:.2g}", take(bias, index), take(mean_error, index)),
            f"From {study.count:,} samples at each size.",
        ),
        Card(
            f"Variance{given}",
            Text("{:.3g} ± {:.2g}", take(variance, index), take(variance_error, index)),
            against,
        ),
        Card("Samples with no MLE", Text("{:.1f}%", take(missing, index)), share=0.6),
    ]
    return Scene(
        [Column([each]) for each in columns],
        [Readout(Text("n = {:.0f}", take(sizes, index)), "probe"), setting(study)],
        cards,
        "Drag the orange point to another sample size.",
    )
