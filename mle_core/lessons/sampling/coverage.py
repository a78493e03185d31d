"""How often Wald and profile intervals catch the truth."""

import math

import numpy as np
from numpy.typing import NDArray

from mle_core.errors import DataError
from mle_core.figures import marks
from mle_core.figures.live import probe, take
from mle_core.figures.marks import Side, Text
from mle_core.figures.scene import Axis, Card, Handle, Panel, PanelStack, Readout, Scene
from mle_core.figures.theme import Role
from mle_core.fitting import fit
from mle_core.fitting.levels import cut_off
from mle_core.inference.exact import exact
from mle_core.inference.hypotheses import regular_fit
from mle_core.inference.simulation import coverage, simulate
from mle_core.lessons.common.drawing import (
    ANSWER_SHOWN,
    RATIO,
    WALD,
    log_axis,
    percent,
    with_answer,
)
from mle_core.lessons.common.examples import SamplingStudy
from mle_core.lessons.sampling.estimates import (
    estimate_axis,
    setting,
    share_text,
    target_marks,
)
from mle_core.numerics.arrays import Array

_SHOWN = 40
_NONE = (math.nan, math.nan)


@np.errstate(all="ignore")
def coverage_scene(study: SamplingStudy, level: float) -> Scene:
    experiment, name = study.experiment, study.name
    if experiment.fitted and math.isnan(experiment.limit(name).value):
        raise DataError(
            f"No {experiment.fitted.title} distribution is a smooth best match to these data's "
            "source, so its intervals have no value to cover. Fit another family."
        )
    run = simulate(experiment, study.size, study.count, study.seed, name, progress=(0, 0.9))
    results = [
        fit(experiment.likelihood_of(row))
        for rows in experiment.samples(study.size, min(_SHOWN, study.count), study.seed)
        for row in rows
    ]
    wald = np.array(
        [regular_fit(each, name).wald_interval(name, level) or _NONE for each in results]
    )
    profiled = np.array(
        [r.profile_interval(name, level) if r.has_intervals else _NONE for r in results]
    )
    axis = estimate_axis(study, np.concatenate([wald, profiled]).ravel())
    axis = Axis(study.parameter.symbol, axis.low, axis.high)
    theory = exact(experiment, name, study.size, level)
    kinds: list[tuple[str, Role, Array, Array]] = [
        ("Wald", WALD, wald, run.wald),
        ("Profile", RATIO, profiled, run.likelihood_ratio),
    ]
    columns = [
        PanelStack(
            [_intervals_panel(study, title, role, ends, tests[:_SHOWN] <= cut_off(level), axis)]
        )
        for title, role, ends, tests in kinds
    ]

    counts = np.unique(np.geomspace(10, study.count, 120).round().astype(int))
    x, index = np.log10(counts), probe("samples", len(counts) - 1, 0, len(counts) - 1)
    margin = 200 * np.sqrt(level * (1 - level) / counts)
    band = np.r_[x, x[::-1]], np.minimum(100 * level + np.r_[margin, -margin[::-1]], 100)
    drawn = [
        marks.area(*band, "guide", name="± 2 Monte Carlo errors"),
        marks.horizontal(100 * level, "guide", dash="dot"),
        marks.vertical(take(x, index), "probe"),
    ]
    lowest, so_far = 100 * level - 12, []
    best = max(kinds, key=lambda kind: np.sum(kind[3] <= cut_off(level)))[0]
    # Wald's line is the wider, so that it still shows where the two agree.
    for (title, role, _, tests), width in zip(kinds, (4.5, 2), strict=True):
        if not np.isnan(tests).all():
            running = 100 * np.cumsum(tests <= cut_off(level))[counts - 1] / counts
            late = x[-len(x) // 4], running[-len(x) // 4]
            side: Side = "above" if title == best else "below"
            drawn += [
                marks.line(x, running, role, width=width, when=ANSWER_SHOWN),
                marks.label(*late, title, role, side, when=ANSWER_SHOWN),
            ]
            lowest = min(lowest, running[-1] - 8, running.min() - 1)
            so_far.append(Text(" {} {:.1f}%", title, take(running, index)))
    handle = Handle(
        take(x, index),
        lowest + 0.06 * (100 - lowest),
        "The number of samples",
        lambda at, _: {"samples": np.interp(at, x, np.arange(len(x)))},
        main=True,
    )
    tally = Panel(
        "Coverage so far",
        "The share of intervals that have covered, as samples are added, about the promised level.",
        log_axis("samples", x[0], x[-1] + 0.15),
        Axis("%", lowest, 100 + 0.13 * (100 - lowest)),
        drawn,
        [handle],
    )
    words = Text(
        "After {:.0f} samples:" + ",".join(["{}"] * len(so_far)), take(counts, index), *so_far
    )
    return Scene(
        [*columns, PanelStack([tally], 1.3)],
        [Readout(words, "probe", ANSWER_SHOWN), setting(study)],
        [
            _card("Wald", run.wald, level, theory.wald_coverage),
            _card("profile", run.likelihood_ratio, level, theory.profile_coverage),
        ],
        "Each line is one sample's interval. Drag the orange point to use fewer samples.",
    )


def _intervals_panel(
    study: SamplingStudy, title: str, role: Role, ends: Array, covers: NDArray[np.bool_], axis: Axis
) -> Panel:
    rows, none = -np.arange(len(ends), dtype=float), np.isnan(ends[:, 0])
    low, high = np.clip(ends, axis.at(-0.1), axis.at(1.1)).T
    misses = ~covers & ~none
    drawn = [
        marks.segments(
            low[covers], rows[covers], high[covers], rows[covers], role, width=1.6, opacity=0.6
        ),
        marks.segments(
            low[misses], rows[misses], high[misses], rows[misses], "data", width=3, name="misses"
        ),
        *target_marks(study, upright=True, named=role != WALD),
    ]
    if none.any():
        drawn.append(
            marks.dots(axis.at(0.03), rows[none], "data", symbol="x", size=5, name="no interval")
        )
    description = f"The first {len(ends)} samples' {title} intervals, one above another."
    up, finding = Axis("", -len(ends), 1, {}), f"{covers.sum()} of them cover the truth."
    return Panel(
        f"{title}, first {len(ends)}", description, axis, up, with_answer(drawn), finding=finding
    )


def _card(kind: str, tests: Array, level: float, known: float) -> Card:
    title = f"Coverage of {percent(level)} {kind} intervals"
    if (none := np.isnan(tests)).all():
        return Card(title, "There are none", "No sample gave such an interval.", "caution")
    found = coverage(tests, level)
    off = abs(found.value - level) > 2 * math.sqrt(level * (1 - level) / len(tests))
    detail = "Within Monte Carlo error of the promise."
    if off:
        detail = f"{'Less' if found.value < level else 'More'} than promised."
    if math.isfinite(known):
        detail += f" Exact: {known:.1%}."
    if none.any():
        detail += f" Samples with no interval ({none.sum():,}) count as misses."
    return Card(
        title, share_text(found), detail, "caution" if off else "good", 2 if none.any() else 1
    )
