"""The bus lesson's scene: a window of time over the arrivals, beside its likelihood."""

import dataclasses

import numpy as np

from mle_core.figures import marks
from mle_core.figures.data_panels import stacked_dots
from mle_core.figures.explore import Explorer
from mle_core.figures.live import Value, join
from mle_core.figures.marks import Choice, Text
from mle_core.figures.observations import HANDFUL, Observations
from mle_core.figures.scene import Axis, Card, DraggedData, Handle, Panel, Readout, Scene
from mle_core.formatting import plain
from mle_core.lessons.bus.arrivals import Arrivals
from mle_core.search.parameter import Theta

_TICK_MINUTES = (1 / 60, 1 / 12, 0.25, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 240, 360, 720, 1440)


def _clock_axis(title: str, low: float, high: float, arrivals: Arrivals, most: int) -> Axis:
    step = next(each for each in _TICK_MINUTES if (high - low) / each <= most)
    times = step * np.arange(np.ceil(low / step), np.floor(high / step) + 1)
    return Axis(title, low, high, {at: arrivals.clock(at).split()[0] for at in times})


def _live_clock(minutes: Value, arrivals: Arrivals, as_typed: bool = False) -> Text:
    """`as_typed` gives the form that the box of times takes."""
    seconds = np.rint(60 * (minutes + arrivals.origin))
    hour = np.floor(seconds / 3600) % 24
    hours = [str(each % 12 or 12) if arrivals.twelve_hour else f"{each:02}" for each in range(24)]
    minute, second = np.floor(seconds / 60) % 60, seconds % 60
    half = Choice(hour >= 12, [" AM", " PM"]) if as_typed and arrivals.twelve_hour else ""
    exact = Choice(second > 0 if as_typed else True, ["", Text(":{:02d}", second)])
    return Text("{}:{:02d}{}{}", Choice(hour, hours), minute, exact, half)


def _draggable(arrivals: Arrivals, axis: Axis) -> Observations | None:
    """A handful of times, if writing them back to the second would change none."""
    minutes = arrivals.result.sample.values
    if len(minutes) > HANDFUL or np.abs(60 * minutes - np.rint(60 * minutes)).max() > 1e-6:
        return None
    return Observations("times", minutes, axis.low, axis.high, 1 if axis.span > 20 else 1 / 60)


def _outline(window: Theta) -> tuple[Value, Value]:
    start, end = window
    return join(start, start, end, end), np.array([0, 1, 1, 0]) / (end - start)


def _window_panel(
    explorer: Explorer, arrivals: Arrivals, axis: Axis, usual: float, dragged: Observations | None
) -> Panel:
    lower, upper = explorer.probes
    sample = arrivals.result.sample
    height = np.where(upper > lower, 1 / (upper - lower), np.nan)
    top = 1.7 / usual
    times = sample.tally[0]
    seen, overlays, rise = dragged.live if dragged else times, explorer.overlays, 0.045 * top
    if dragged and overlays.estimate:
        overlays = dataclasses.replace(overlays, estimate=dragged.extremes)
    missed = np.where((seen < lower) | (seen > upper), seen, np.nan)
    drawn = [
        *overlays.references(_outline),
        *([] if dragged else [stacked_dots(sample, rise, "arrival")]),
        marks.bars(lower, 0, upper, height, "probe", width=2.5, opacity=0.13, name="your window"),
        marks.dots(missed, 0, "probe", symbol="x", size=15, width=3),
        marks.label(
            axis.at(0.5), 0.9 * top, "A bus came outside this window: L = 0", "probe", "centre",
            when=np.sum(np.isfinite(missed)) > 0,
        ),
    ]  # fmt: skip
    grips = [
        Handle(lower, 0.3 * top, "The window's start", magnet=(times[0], 0)),
        Handle(upper, 0.3 * top, "The window's end", magnet=(times[-1], 0)),
    ]
    description = "Arrival times as dots, under a rectangle from the window's start to its end."
    panel = Panel("Data", description, axis, Axis("density", -0.05 * top, top), drawn, grips)
    return dragged.offered_on(panel, rise, "arrival", "Arrival") if dragged else panel


def _answer_card(arrivals: Arrivals) -> Card:
    assert arrivals.result.theta
    first, last = map(arrivals.clock, arrivals.result.theta)
    detail = f"Be there by {first}; give up after {last}. ℓ\xa0=\xa0{plain(arrivals.loglik, 6)}"
    return Card("Estimate", f"θ₁ = {first}, θ₂ = {last}", detail, share=1.4)


def _invariance_card(arrivals: Arrivals) -> Card:
    spread = f"Standard deviation {plain(arrivals.standard_deviation)} minutes."
    return Card("Mean arrival", arrivals.clock(arrivals.mean), spread, share=0.9)


def bus_scene(arrivals: Arrivals) -> Scene:
    result = arrivals.result
    first, last = result.sample.extremes
    usual = (last - first) or 1.0
    reach = usual * min(1.0, 1.1 * np.expm1(5.5 / result.sample.size)) if last > first else 4.0
    if arrivals.truth:
        reach = max(reach, 1.2 * (first - arrivals.truth[0]), 1.2 * (arrivals.truth[1] - last))
    inward = 0.4 * reach
    axes = [
        _clock_axis("θ₁, the window's start", first - reach, first + inward, arrivals, 5),
        _clock_axis("θ₂, the window's end", last - inward, last + reach, arrivals, 5),
    ]
    start = (first - 0.27 * reach, last + 0.13 * reach)
    start = tuple(np.round(start, 0 if reach > 10 else 2))
    explorer = Explorer(result, axes=axes, start=start, truth=arrivals.truth)
    timeline = _clock_axis("arrival time", first - reach, last + reach, arrivals, 7)
    reason = (
        "The shortest window holding every bus wins."
        if result.theta
        else "All arrivals coincide. A shorter window is always better, so none is best."
    )
    hint = "Drag an edge of the window, or the probe on the map. How short can it get?"
    dragged = _draggable(arrivals, timeline)
    window = _window_panel(explorer, arrivals, timeline, usual, dragged)
    scene = explorer.scene(window, reason, hint)
    if dragged:
        times = (_live_clock(each, arrivals, as_typed=True) for each in dragged.each)
        window.dragged = [DraggedData("times", Text(", ".join(["{}"] * arrivals.days), *times))]
        scene.panels[1].marks += [marks.summit(*dragged.extremes)] * bool(result.theta)
    ends = (_live_clock(probe, arrivals) for probe in explorer.probes)
    scene.readouts[0] = Readout(Text("θ₁ = {}, θ₂ = {}", *ends), "probe")
    if result.theta:
        scene.cards[0] = dataclasses.replace(scene.cards[0], share=1.2)
        scene.cards[1] = _answer_card(arrivals)
        scene.cards[2] = dataclasses.replace(
            scene.cards[2], title=f"{scene.cards[2].title}, in minutes", share=1.2
        )
        scene.cards.insert(2, _invariance_card(arrivals))
    return scene
