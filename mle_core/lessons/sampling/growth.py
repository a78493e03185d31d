"""How the MLE's bias and variance change as the sample grows."""

import math

import numpy as np

from mle_core.figures import marks
from mle_core.figures.live import probe, take
from mle_core.figures.marks import Mark, Text
from mle_core.figures.overlays import padded
from mle_core.figures.scene import Axis, Card, Handle, Panel, PanelStack, Readout, Scene
from mle_core.inference.simulation import moments, simulate
from mle_core.lessons.common.drawing import ANSWER_SHOWN, log_axis
from mle_core.lessons.common.examples import SamplingStudy
from mle_core.lessons.sampling.estimates import (
    NO_THEORY,
    approximations,
    bound_name,
    conditional,
    setting,
)
from mle_core.numerics.arrays import Array

SIZES = (5, 10, 20, 50, 100, 200, 500)


@np.errstate(all="ignore")
def growth_scene(study: SamplingStudy) -> Scene:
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
    has_target, all_exist = math.isfinite(limit.value), not missing.any()
    bias, first = (mean - limit.value, "Bias") if has_target else (mean, "Mean")

    x = np.log10(sizes)
    axis = Axis("n", x[0] - 0.15, x[-1] + 0.15, dict(zip(x.tolist(), map(str, SIZES), strict=True)))
    index = probe("size", 1, 0, len(SIZES) - 1)

    def panel(title: str, up: Axis, y: Array, extras: list[Mark], main: bool = False) -> Panel:
        drawn = [*extras, marks.line(x, y, "maximum"), marks.dots(x, y, "maximum")]
        handle = Handle(
            take(x, index),
            np.where(ANSWER_SHOWN, take(y, index), up.at(0.06)),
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

    guides = [(np.log10(v / sizes), name, dash) for v, name, dash in approximations(study)]
    if study.fitted is None and guides:
        guides = [(guides[0][0], "Cramér–Rao bound", "solid")]
    elif not guides:
        guides = [(np.log10(variance[0]) + x[0] - x, "a fall like 1/n", "dot")]
    logs = np.log10(variance)
    every = np.concatenate([logs, *(guide[0] for guide in guides)])
    span = padded("", every[np.isfinite(every)] if np.isfinite(every).any() else [0.0], 0.08)
    lines = [marks.line(x, y, "curvature", dash=dash, name=name) for y, name, dash in guides]
    columns.append(panel("Variance", log_axis("", span.low, span.high), logs, lines))
    if missing.any():
        lost = panel("Samples with no MLE", Axis("%", -3, 1.1 * missing.max() + 3), missing, [])
        lost.when = ANSWER_SHOWN
        columns.append(lost)

    against: str | Text = NO_THEORY
    if math.isfinite(limit.claimed):
        ratio = take(variance * sizes / limit.claimed, index)
        against = Text("{:.3g} times {}.", ratio, bound_name(study))
    cards = [
        Card(
            conditional(first, all_exist),
            Text("{:.3g} ± {:.2g}", take(bias, index), take(mean_error, index)),
            f"From {study.count:,} samples at each size.",
        ),
        Card(
            conditional("Variance", all_exist),
            Text("{:.3g} ± {:.2g}", take(variance, index), take(variance_error, index)),
            against,
        ),
        Card("Samples with no MLE", Text("{:.1f}%", take(missing, index)), share=0.6),
    ]
    return Scene(
        [PanelStack([each]) for each in columns],
        [Readout(Text("n = {:.0f}", take(sizes, index)), "probe"), setting(study)],
        cards,
        "Drag the orange point to another sample size.",
    )
