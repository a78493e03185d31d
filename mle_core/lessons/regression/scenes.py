"""Each regression's data under its curve, beside its log-likelihood."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import special

from mle_core.figures import marks
from mle_core.figures.explore import Explorer
from mle_core.figures.live import Live, Value
from mle_core.figures.marks import Text
from mle_core.figures.observations import HANDFUL, Observations
from mle_core.figures.overlays import Overlays, padded
from mle_core.figures.regression_panel import regression_panel
from mle_core.figures.scene import Axis, Card, Handle, Panel, Readout, Scene
from mle_core.fitting import FitResult
from mle_core.fitting.ratio_test import likelihood_ratio_test
from mle_core.formatting import plain
from mle_core.lessons.regression import fits
from mle_core.models.regression import Regression
from mle_core.numerics.arrays import Array

_CHANCES = {0: "0", 0.5: "0.5", 1: "1"}


def _panel(
    result: FitResult, overlays: Overlays, titles: Sequence[str], reach: Sequence[float] = ()
) -> Panel:
    """`titles` are the panel's, then its axes'."""
    assert isinstance(result.likelihood, Regression)
    panel = regression_panel(result.likelihood, overlays, titles[2], reach=reach)
    x, y = replace(panel.x, title=titles[1]), replace(panel.y, title=titles[2])
    return replace(panel, title=titles[0], x=x, y=y)


def line_scene(x: Array, y: Array, titles: Sequence[str]) -> Scene:
    result = fits.line(x, y)
    explorer = Explorer(result, ["intercept", "x"], start=_flat_start(result))
    intercept, slope = explorer.probes
    panel = _panel(result, explorer.overlays, ["Misses", *titles])
    fitted = intercept + slope * x
    panel.marks.insert(0, marks.segments(x, y, x, fitted, "probe", width=1, opacity=0.5))
    left, right = panel.x.at(0.25), panel.x.at(0.75)

    def pivot(at: float, about: float, label: str) -> Handle:
        def moves(_: Live, height: Live) -> dict[str, Value]:
            still = intercept + slope * about
            tilt = (height - still) / (at - about)
            return {"intercept": still - tilt * about, "x": tilt}

        return Handle(at, intercept + slope * at, label, moves)

    panel.handles = [pivot(left, right, "The line's left"), pivot(right, left, "The line's right")]
    if len(y) <= HANDFUL:
        seen = Observations("y", y, panel.y.low, panel.y.high)
        panel.marks = [
            replace(mark, coordinates=(x, seen.live, *mark.coordinates[2:]))
            if mark.role == "data" or mark.kind == "segments"
            else mark
            for mark in panel.marks
        ]
        panel.handles += [Handle(x[i], each, f"Point {i + 1}") for i, each in enumerate(seen.each)]
        panel.dragged = [seen.dragged]
    reason = "The line with the least sum of squares is the most likely one."
    scene = explorer.scene(
        panel,
        reason if result.covariance is not None else "",
        "Drag the line by its two dots, or drag the probe on the contours.",
    )
    scene.panels[1].title = "Log-likelihood, with σ² held"
    squares = np.sum(np.square(y - fitted))
    scene.readouts.insert(1, Readout(Text("sum of squares {:.5g}", squares), "probe"))
    return scene


def _flat_start(result: FitResult) -> list[float] | None:
    """A line through the middle of the data, tilted by three standard errors too little."""
    if result.theta is None or result.covariance is None:
        return None
    along = result.covariance[1, :2] / result.covariance[1, 1] ** 0.5
    return (result.theta[:2] - 3 * along).tolist()


def flights_panel(result: FitResult, overlays: Overlays, reach: Sequence[float]) -> Panel:
    titles = "Flights", "temperature (°F)", "damage (1 is yes)"
    panel = _panel(result, overlays, titles, reach)
    return replace(panel, y=replace(panel.y, ticks=_CHANCES))


def challenger_scene() -> Scene:
    result = fits.classic("challenger")
    explorer = Explorer(result)
    intercept, slope = explorer.probes
    panel = flights_panel(result, explorer.overlays, [fits.LAUNCH])
    panel.marks += [
        marks.vertical(fits.LAUNCH, "guide", dash="dot"),
        marks.label(fits.LAUNCH, 0.3, "Challenger: 31 °F", "guide", "right"),
    ]
    scene = explorer.scene(panel, "Damage was more likely in the cold, and ℓ has just one peak.")
    chance = special.expit(intercept + slope * fits.LAUNCH)
    scene.readouts.append(Readout(Text("chance at 31 °F: {:.4f}", chance), "probe"))
    return scene


def _runway(result: FitResult) -> list[Axis] | None:
    """With no peak, a window that reaches far up the slope, to show that it never closes."""
    if result.theta is not None or not all(result.anchor):
        return None
    pairs = zip(result.likelihood.parameters, result.anchor, strict=True)
    return [Axis(each.label, min(-at, 8 * at), max(-at, 8 * at)) for each, at in pairs]


def separation_scene(failures: Array, successes: Array) -> Scene:
    result = fits.outcomes(failures, successes)
    explorer = Explorer(result, axes=_runway(result))
    axis = padded("x", np.r_[failures, successes], 0.15)
    grid = np.linspace(axis.low, axis.high, 121)
    drawn = explorer.overlays.lines(grid, lambda theta: special.expit(theta[0] + theta[1] * grid))
    handles, dragged = [], []
    step = 10 ** np.floor(np.log10(axis.span / 50))
    for key, values, height, noun in (
        ("failures", failures, 0, "Failure"),
        ("successes", successes, 1, "Success"),
    ):
        if len(failures) + len(successes) > HANDFUL:
            drawn.append(marks.dots(values, height, "data", opacity=0.6))
            continue
        seen = Observations(key, values, axis.low, axis.high, step, key[0])
        heights = [height + (1 - 2 * height) * each for each in seen.levels(0.06)]
        drawn.append(marks.dots(seen.live, heights, "data"))
        handles += seen.handles(heights, noun)
        dragged.append(seen.dragged)
    description = "Failures at 0 and successes at 1, under the chance of success at the probe."
    height_axis = Axis("chance of success", -0.12, 1.12, _CHANCES)
    panel = Panel(
        "Successes and failures", description, axis, height_axis, drawn, handles, dragged=dragged
    )
    return explorer.scene(panel, hint="Drag a ringed dot. Is there a peak with no overlap?")


def dose_scene() -> Scene:
    result = fits.classic("beetles")
    explorer = Explorer(result)
    titles = "Beetles killed at each dose", "log dose", "share killed"
    panel = _panel(result, explorer.overlays, titles)
    intercept, slope = explorer.probes
    panel.marks.append(marks.dots(-intercept / slope, 0.5, "probe", symbol="diamond-open"))
    scene = explorer.scene(panel)
    half = result.derived("-intercept / log_dose")
    assert half.estimate and half.standard_error
    detail = f"−β₀/β₁, with standard error {plain(half.standard_error)}"
    scene.cards.insert(2, Card("Half are killed at", f"log dose {plain(half.estimate, 5)}", detail))
    return scene


def _ratio_scene(result: FitResult, axis: Axis, titles: Sequence[str], ratio: str) -> Scene:
    """The last coefficient, which is the logarithm of a ratio, with the others re-fitted."""
    smaller = fits.without_last(result)
    (name,) = smaller.fixed
    explorer = Explorer(result, [name], "profile", axes=[axis], start=[round(axis.at(0.32), 1)])
    scene = explorer.scene(_panel(result, explorer.overlays, titles))
    scene.panels[-1].marks += [
        marks.vertical(0, "guide", dash="dot"),
        marks.label(0, 0.6, "no difference", "guide", "right"),
    ]
    scene.readouts.insert(
        1, Readout(Text(f"{ratio} {{:.2f}}", np.exp(explorer.probes[0])), "probe")
    )
    test = likelihood_ratio_test(smaller, result)
    assert result.estimate and test.statistic and test.p_value
    low, high = np.exp(result.interval(name))
    detail = (
        f"Approximate 95% interval {plain(low, 3)} to {plain(high, 3)}. "
        "Against no difference, twice the fall "
        f"in ℓ is {plain(test.statistic)} (p = {plain(test.p_value, 2)})."
    )
    scene.cards.insert(2, Card(ratio.capitalize(), plain(np.exp(result.estimate[name]), 3), detail))
    return scene


def rates_scene(result: FitResult) -> Scene:
    by_age = "age" in result.free
    axis = Axis(f"β{'₂' if by_age else '₁'}, the log of smokers' rate ratio", -0.12, 1.0)
    titles = "Death rates", "age" if by_age else "smoker (1 is yes)", "deaths per person-year"
    return _ratio_scene(result, axis, titles, "rate ratio")


def groups_scene(result: FitResult) -> Scene:
    axis = Axis("β₁, the log of the ratio of means", -0.4, 3.2)
    titles = "Times and medians", "arm", "weeks in remission"
    return _ratio_scene(result, axis, titles, "ratio of means")
