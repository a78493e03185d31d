"""What every view of a tested null value shares: its curve, its verdict and the intervals."""

import math
from dataclasses import replace
from functools import partial
from typing import Literal

import numpy as np
from scipy.special import ndtr

from mle_core.figures import landscape, marks
from mle_core.figures.curve import Curve
from mle_core.figures.live import Live, Value, evaluate, exact_at_rest, follow
from mle_core.figures.marks import Choice, Mark, Text
from mle_core.figures.overlays import Overlays
from mle_core.figures.scene import Axis, Panel, Readout
from mle_core.figures.theme import Role
from mle_core.fitting import FitResult
from mle_core.fitting.levels import cut_off
from mle_core.formatting import digits_for, plain
from mle_core.inference.hypotheses import (
    Interval,
    NullTests,
    null_tests,
    require_top,
)
from mle_core.inference.surfaces import section
from mle_core.numerics.arrays import Array

Quantity = Literal["drop", "slope", "information"]

LOGLIK_RANGE = -6.5, 1.6
NOT_CHI_SQUARED = "This parameter moves an edge of the data's range, so χ² does not apply."


def interval_text(interval: Interval | None) -> str:
    """Three figures, or as many as it takes to show the interval's width."""
    if interval is None:
        return "none"
    size, width = max(map(abs, interval)), interval[1] - interval[0]
    digits = digits_for(size, width) if size > 10 * width else 3
    return " to ".join(plain(end, digits) for end in interval)


def verdict(statistic: Value, level: float, parameters: int = 1) -> Text:
    """The live p-value on one or two degrees of freedom, and the decision."""
    p = 2 * ndtr(-np.sqrt(statistic)) if parameters == 1 else np.exp(-statistic / 2)
    decision = Choice(statistic > cut_off(level, parameters), ["not rejected", "rejected"])
    tested = Text("p-value {:.2g}: {}", p, decision)
    return Text("{}", Choice(np.isnan(statistic), [tested, "Undefined at this null"]))


def _at_null(result: FitResult, name: str, quantity: Quantity, null: float) -> float:
    return float(getattr(null_tests(result, name, null), quantity)[0])


def stated(result: FitResult, quantity: Quantity, interpolated: Value, null: Live) -> Value:
    """One of the tests' ingredients: `interpolated` during a drag, and exact after it."""
    assert null.variable
    exact = partial(_at_null, result, null.variable.name, quantity)
    return exact_at_rest(interpolated, exact, null)


def holding(axis: Axis, value: float | None) -> Axis:
    """`axis`, doubled until it holds `value`: in steps, so that a short drag leaves it alone."""
    if value is None or axis.low <= value <= axis.high:
        return axis
    beyond = max(axis.low - value, value - axis.high) / axis.span
    growth = axis.span * (2.0 ** math.ceil(math.log2(1.05 * (1 + beyond))) - 1)
    if value > axis.high:
        return replace(axis, high=axis.high + growth)
    return replace(axis, low=axis.low - growth)


def interval_marks(
    interval: Interval | None,
    height: float,
    name: str,
    role: Role,
    axis: Axis,
    beside: bool = False,
) -> list[Mark]:
    """A bar, with its name above or `beside` it. An end that is out of sight becomes an arrow."""
    if interval is None:
        return [marks.label(axis.at(0.5), height, f"{name}: no interval", role, "centre")]
    ends = np.clip(interval, axis.at(0.005), axis.at(0.995))
    drawn = [marks.segments(ends[0], height, ends[1], height, role, width=4)]
    for end, shown in zip(interval, ends, strict=True):
        if end != shown:
            drawn.append(marks.arrow(ends.mean(), height, shown, height, role, width=2))
    if beside:
        return [*drawn, marks.label(ends[1], height, name, role, "right")]
    return [*drawn, marks.label(ends.mean(), height, name, role, "above")]


def null_curve(
    result: FitResult, name: str, intervals: list[Interval | None], null: float | None
) -> Curve:
    """The profile in `name`, in a window that holds `null`, and any interval not far wider."""
    require_top(result)
    profiled = section(result, [name], "profile")
    low, high = profiled.windows()[0]
    margin, span = 0.06 * (high - low), high - low
    ends = [e for each in intervals for e in each or () if low - span < e < high + span]
    low, high = min([low, *(e - margin for e in ends)]), max([high, *(e + margin for e in ends)])
    for first, last in filter(None, intervals):  # an open interval needs room to be seen
        if first in ends and last == np.inf:
            high = max(high, first + span / 2)
            if -np.inf < (least := profiled.parameters[0].lower) < first:  # and so does its end
                high = min(high, least + 15 * (first - least))
                low = max(low, least - 0.05 * (high - least))
        if last in ends and first == -np.inf:
            low = min(low, last - span / 2)
    axis, start = Axis(profiled.symbols[0], low, high), None
    if result.standard_errors:  # on the edge of rejection, where the tests are likeliest to differ
        start = landscape.round_within(profiled.centre[0] + 2 * result.standard_errors[name], axis)
        start = start if start < min(high, profiled.parameters[0].upper) else None
    # The start is found in the usual window, so that it stays put when the axis grows.
    curve = Curve(profiled, axis, start)
    if (wider := holding(axis, null)) is axis:
        return curve
    return Curve(profiled, wider, float(evaluate(curve.probes[0])))


def curve_panel(curve: Curve, level: float) -> Panel:
    """The curve with its Wald parabola and the likelihood-ratio cut-off, and no tangent."""
    panel = curve.panel()
    panel.y = replace(panel.y, low=LOGLIK_RANGE[0], high=LOGLIK_RANGE[1])
    panel.marks = [
        replace(mark, name="Wald's parabola", when=True)
        if mark.role == "curvature"
        else replace(mark, listed=False)
        for mark in panel.marks
        if mark.role != "probe"
    ]
    drop = cut_off(level) / 2
    panel.marks.append(marks.horizontal(-drop, "guide", dash="dot", name=f"{drop:.2f} down"))
    return panel


def refitted(result: FitResult, name: str, null: Live, grid: Array, table: NullTests) -> Overlays:
    """The model at the null, with its other parameters as `table` has them refitted on `grid`."""

    def theta(at: Value) -> list[Value]:
        columns = zip(result.likelihood.names, table.theta.T, strict=True)
        return [
            at if each == name else result.fixed.get(each, np.interp(at, grid, values))
            for each, values in columns
        ]

    return Overlays(lambda of: follow(lambda at: of(theta(at)), null), result.theta, None)


def null_readout(curve: Curve) -> Readout:
    form = landscape.number_format(curve.axis)
    symbol, null = curve.axis.title, curve.probes[0]
    return Readout(Text(f"Null hypothesis: {{}} = {{:{form}}}", symbol, null), "probe")
