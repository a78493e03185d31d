"""The censored lesson's scenes: three levels of knowledge, the Weibull, and when to inspect."""

import dataclasses

import numpy as np

from mle_core.figures import marks
from mle_core.figures.curve import interval_mark
from mle_core.figures.explore import Explorer
from mle_core.figures.landscape import round_within
from mle_core.figures.live import Value, join, probe, switch
from mle_core.figures.marks import Dash, Mark, Spoiler, Text
from mle_core.figures.observations import HANDFUL, Observations
from mle_core.figures.scene import Axis, Card, Handle, Panel, PanelStack, Readout, Scene
from mle_core.fitting import fit
from mle_core.formatting import plain
from mle_core.inference.surfaces import section
from mle_core.lessons.censored.inspection import (
    BEST_RATIO,
    TRUE_MEAN,
    Count,
    Inspection,
    Level,
    censored_efficiency,
    count_efficiency,
)
from mle_core.lessons.common.drawing import ANSWER_SHOWN
from mle_core.models import FAMILIES
from mle_core.numerics.arrays import Array

_MOST_LINES = 60
_LONGEST_RATIO = 5.0
_WATCHED: list[tuple[Level, str, Dash]] = [
    ("up to M", "times up to M", "dash"),
    ("every time", "every time", "dot"),
]


def _rows(data: Inspection) -> Array:
    """Each unit's height, longest lowest, so that their ends trace the survival curve."""
    return (np.argsort(np.argsort(-data.times)) + 0.5) / data.size


def _lifetime_marks(data: Inspection, at: Value, dragged: Observations | None) -> list[Mark]:
    shown = np.argsort(-data.times)[:: -(-data.size // _MOST_LINES)]
    times = join(*(dragged.each[each] for each in shown)) if dragged else data.times[shown]
    finished, y = ~data.unfinished[shown], _rows(data)[shown]
    seen, later = (np.where(finished & side, times, np.nan) for side in (times <= at, times > at))
    size = 8 if len(shown) < 30 else 5
    return [
        marks.segments(0, y, times, y, "guide", width=1, dash="dot"),
        marks.segments(0, y, np.minimum(times, at), y, "data", width=1.5, opacity=0.6),
        marks.dots(seen, y, "data", size=size, name="ended by M"),
        marks.dots(later, y, "guide", size=size - 1, symbol="circle-open", width=1.5, name="later"),
    ]


def _count_marks(data: Count) -> list[Mark]:
    """A line for each unit, dotted where it ended at a time that nobody saw."""
    lines = min(data.size, _MOST_LINES)
    y = (np.arange(lines) + 0.5) / lines
    going = y < 1 - data.count / data.size
    return [
        marks.segments(0, y[going], data.at, y[going], "data", width=1.5, opacity=0.6),
        marks.segments(0, y[~going], data.at, y[~going], "guide", dash="dot", name="ended by M"),
    ]


def _timeline(
    data: Count, at: Value, end: float, extra: list[Mark], dragged: Observations | None = None
) -> Panel:
    drawn = [
        *(
            _lifetime_marks(data, at, dragged)
            if isinstance(data, Inspection)
            else _count_marks(data)
        ),
        marks.vertical(at, "data", width=1.5),
        marks.label(at, 1.0, Text("M = {:.3g}", at), "data", "right"),
        *extra,
    ]
    description = "Each lifetime as a line from zero, cut by the inspection time M."
    return Panel(
        "Data", description, Axis("time", 0, end), Axis("share still going", -0.04, 1.05), drawn
    )


def _last_time_shown(data: Count) -> float:
    longest = 2.5 * data.at
    if isinstance(data, Inspection):
        longest = float(np.quantile(data.times, 0.99, method="higher"))
    return 1.08 * max(longest, 1.2 * data.at)


def _draggable(data: Count) -> Observations | None:
    if not isinstance(data, Inspection) or data.size > HANDFUL or data.unfinished.any():
        return None
    end = _last_time_shown(data)
    return Observations("times", data.times, 0.005 * end, 0.99 * end)


def _count_estimate(data: Count, dragged: Observations) -> tuple[Value, Value]:
    """The share still going as the lifetimes are dragged, and the mean that it gives, if any."""
    going = np.sum(dragged.live > data.at) / data.size
    return going, np.where((going > 0) & (going < 1), -data.at / np.log(going), np.nan)


def _survival_timeline(data: Count, explorer: Explorer, dragged: Observations | None) -> Panel:
    model, overlays = FAMILIES[explorer.result.model.name], explorer.overlays
    end, going = _last_time_shown(data), data.size - data.count
    share: Value = going / data.size
    if dragged:
        share, mean = _count_estimate(data, dragged)
        if overlays.estimate and len(overlays.estimate) == 1:  # a Weibull's waits for the release
            overlays = dataclasses.replace(overlays, estimate=(mean,))
    x = np.linspace(0, end, 81)
    curves = overlays.lines(x, lambda theta: np.exp(model.log_survival(x, theta)))
    curves[-1] = dataclasses.replace(curves[-1], name="probe")
    name = f"{going} still going"
    target = marks.dots(data.at, share, "data", symbol="diamond-open", size=13, width=2, name=name)
    panel = _timeline(data, data.at, end, [*curves, target], dragged)
    if dragged and isinstance(data, Inspection):
        panel.handles = dragged.handles(_rows(data).tolist(), "Lifetime")
        panel.dragged = [dragged.dragged]
    return panel


def _count_reason(data: Count) -> str:
    count, size = data.count, data.size
    low, high = map(plain, data.interval)
    if count == 0:
        return (
            f"None ended by M, so longer lives always fit better. At the usual cut-off, β > {low}."
        )
    if count == size:
        return (
            f"All ended by M, so shorter lives always fit better. At the usual cut-off, β < {high}."
        )
    return f"From the count alone: {count} of {size} ended by M."


def _mean_axis(data: Count) -> Axis:
    ends = [end for end in data.interval if 0 < end < np.inf]
    peaks = [result.theta[0] for result in data.fits.values() if result.theta]
    low, high = min(ends + peaks), max(ends + peaks)
    if len(ends) == 1:
        low, high = low / 3, high * (1.5 if data.count else 3)
    return Axis("β, the mean life", max(0.2 * low, 2 * low - high), high + 0.6 * (high - low))


def levels_scene(data: Count, simulated: bool) -> Scene:
    axis = _mean_axis(data)
    truth = [TRUE_MEAN] if simulated else None
    explorer = Explorer(
        data.fits["count"], axes=[axis], start=[round_within(axis.at(0.42), axis)], truth=truth
    )
    hint = "Drag the probe until the orange curve passes through the diamond at M."
    if data.fits["count"].theta is None:
        hint = Spoiler(
            "Drag the probe. The orange curve never quite reaches the diamond at M.", hint
        )
    dragged = _draggable(data)
    scene = explorer.scene(_survival_timeline(data, explorer, dragged), _count_reason(data), hint)
    panel, means = scene.panels[1], np.linspace(axis.low, axis.high, 161)
    # The count's own curve is the panel's only thick line; naming it is all that it needs.
    panel.marks = [
        dataclasses.replace(mark, name="the count only")
        if mark.role == "likelihood"
        else dataclasses.replace(mark, listed=mark.role not in ("probe", "maximum"))
        for mark in panel.marks
    ]
    shown = switch("levels", "If we had watched", on=True) & ANSWER_SHOWN
    for level, name, dash in _WATCHED if isinstance(data, Inspection) else ():
        curve = section(data.fits[level])
        relative = np.maximum(curve.on_grid(means) - curve.top, -1e3)
        line = marks.line(means, relative, "data", width=1.4, dash=dash, name=name, when=shown)
        panel.marks.insert(1, line)
    panel.marks.append(interval_mark(*data.interval, peaked=bool(data.fits["count"].theta)))
    if dragged:
        panel.marks.append(marks.summit(_count_estimate(data, dragged)[1], 0.0))
    scene.columns[1].share = 1.25
    if isinstance(data, Inspection):
        scene.cards.insert(2, _watched_card(data))
    return scene


def _watched_card(data: Inspection) -> Card:
    censored, complete = (
        f"β\xa0=\xa0{plain(theta[0])}" if (theta := data.fits[level].theta) else "no MLE"
        for level, _, _ in _WATCHED
    )
    return Card("From the times up to M", censored, f"From every time: {complete}", share=0.9)


def weibull_scene(data: Count, level: Level, simulated: bool) -> Scene:
    result = fit("weibull", data.sample(level))
    axes, reason = None, ""
    hint = "A Weibull adds a shape α. At α = 1 it is the exponential."
    if level != "count" and result.proved_global:
        reason = "From the times up to M. This is ℓ's only peak."
    if level == "count":
        axes = [
            Axis("α, the shape", 0.3, 3.5),
            Axis("β, the scale", 0.2 * data.at, max(3.5 * data.at, 1.5 * result.anchor[1])),
        ]
        if result.theta:
            reason = "One count cannot fix two parameters: all curves through the diamond tie."
            hint = Spoiler(
                "Drag along the green ridge: the curve swings about the diamond at M.", hint
            )
    explorer = Explorer(result, axes=axes, truth=(1.0, TRUE_MEAN) if simulated else None)
    scene = explorer.scene(_survival_timeline(data, explorer, _draggable(data)), reason, hint)
    if level == "count" and result.theta:
        shapes = np.linspace(0.3, 3.5, 81)
        ridge = marks.line(shapes, data.ridge_scales(shapes), "maximum", width=2.5, name="ridge")
        scene.panels[1].marks.append(ridge)
    return scene


def timing_scene(data: Count) -> Scene:
    *_, fullest = data.fits.values()
    mean = fullest.anchor[0]
    typed = data.at / mean
    axis = Axis("u = M/β, the inspection time in mean lives", 0, max(_LONGEST_RATIO, 1.2 * typed))
    ratio = probe("u", typed, min(0.02, typed), axis.high)
    # Both curves are level long before eᵘ overflows.
    further = np.geomspace(1, min(axis.high, 700), 61)
    ratios = np.union1d(np.linspace(0.001, _LONGEST_RATIO, 121), further)
    best = 100 * float(count_efficiency(BEST_RATIO))
    counted, timed = 100 * count_efficiency(ratio), 100 * censored_efficiency(ratio)
    drawn = [
        marks.line(
            ratios, 100 * count_efficiency(ratios), "likelihood", width=3, name="the count only"
        ),
        marks.line(
            ratios, 100 * censored_efficiency(ratios), "data", dash="dash", name="times up to M"
        ),
        marks.summit(BEST_RATIO, best, "best"),
        marks.dots(ratio, timed, "probe"),
    ]
    efficiency = Panel(
        "Information kept",
        "The share of information kept, against the inspection time. For a count it has a peak.",
        axis,
        Axis("% of that in every time", 0, 104),
        drawn,
        [Handle(ratio, counted, "The inspection time", magnet=(BEST_RATIO, best), main=True)],
    )
    timeline = _timeline(data, ratio * mean, axis.high * mean, [])
    timeline.handles = [
        Handle(ratio * mean, 0.5, "The time M", moves=lambda at, _: {"u": at / mean})
    ]
    readouts = [
        Readout(Text("u = {:.3g}", ratio), "probe"),
        Readout(Text("the count keeps {:.1f}%", counted)),
        Readout(Text("times up to M keep {:.1f}%", timed)),
    ]
    source = "Planning a test needs a guess at its answer."
    if fullest.theta is None:
        cause = "only a count is known and all have ended" if data.count else "none has ended"
        source = f"That is a mere guess: {cause}, so β has no estimate."
    cards = [
        Card(
            "The best time to count",
            f"M = {plain(BEST_RATIO, 5)} β",
            f"By then {censored_efficiency(BEST_RATIO):.0%} have ended, and it keeps {best:.2f}%.",
            "good",
        ),
        Card(
            "For these data",
            f"M ≈ {plain(BEST_RATIO * mean, 3)}",
            f"Taking β = {plain(mean)}. {source}",
        ),
    ]
    hint = "Drag M. Too early, almost none has ended; too late, almost all have."
    return Scene([PanelStack([timeline]), PanelStack([efficiency])], readouts, cards, hint)
