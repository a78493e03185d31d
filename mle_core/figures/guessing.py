"""The first picture of all: slide a bell curve over a few points, and multiply its heights."""

import math
from typing import Any

import numpy as np

from mle_core.figures import marks
from mle_core.figures.cards import verdict_card
from mle_core.figures.data_panels import stacked_dots
from mle_core.figures.live import probe
from mle_core.figures.marks import Choice, Mark, Text
from mle_core.figures.scene import Axis, Card, Column, Handle, Panel, Readout, Scene
from mle_core.formatting import plain
from mle_core.inference.start import Weighing, log_height

CENTRE = "μ, the curve's centre (g)"
#: The least L / Lmax that earns each remark after the first.
_GRADES = (0.5, 0.9, 0.9995)
_REMARKS = ("Some way off", "Getting warm", "Very close", "That is the top")


def weight_axis(weighing: Weighing, title: str) -> Axis:
    """Lopsided on purpose, so that the middle of the picture is not the answer."""
    low, high = weighing.result.sample.extremes
    return Axis(title, math.floor(low - 3.3), math.ceil(high + 2))


def _bell_panel(weighing: Weighing, mu: Any, heights: list[Any]) -> Panel:
    axis, readings = weight_axis(weighing, "reading (g)"), weighing.readings
    x, summit = np.linspace(axis.low, axis.high, 181), np.exp(log_height(0.0, 0.0))
    bell, at_readings = np.exp(log_height(x, mu)), np.exp(log_height(readings, mu))
    best = np.exp(log_height(x, weighing.estimate))
    drawn = [
        marks.line(x, best, "maximum", dash="dash", name="best fit"),
        marks.under(x, bell, "probe", opacity=0.09),
        marks.line(x, bell, "probe", width=3, name="your curve"),
        marks.segments(readings, 0, readings, at_readings, "data", width=2.5, name="height"),
        marks.dots(readings, at_readings, "data", size=6),
        stacked_dots(weighing.result.sample, 0.035 * summit, "reading"),
        marks.label(mu, 1.07 * summit, "← drag →", "probe"),
    ]
    for reading, height in dict(zip(readings, heights, strict=True)).items():
        drawn.append(marks.label(reading, height, Text("{:.2g}", height), "data"))
    grip = Handle(mu, summit, "The curve's centre, μ", magnet=(weighing.estimate, 0), main=True)
    return Panel(
        "One height for each reading",
        "The readings as dots under a bell curve. A line rises from each dot to the curve.",
        axis,
        Axis("density: the curve's height", -0.04 * summit, 1.25 * summit),
        drawn,
        [grip],
    )


def _trace(x: Any, y: Any, peak: float, top: float) -> list[Mark]:
    return [
        marks.line(x, y, "likelihood", width=3),
        marks.segments(peak, -np.inf, peak, top, "maximum", width=1.2, dash="dot"),
        marks.dots(peak, top, "maximum", symbol="diamond", size=11, name="maximum"),
    ]


def _score_panels(weighing: Weighing, mu: Any, truth: float | None) -> list[Any]:
    axis, peak = weight_axis(weighing, CENTRE), weighing.estimate
    x = np.linspace(axis.low, axis.high, 241)
    curve, top, own = weighing.loglik(x), float(weighing.loglik(peak)), weighing.loglik(mu)
    # L is drawn as a share of its maximum, because its own size can be 10⁻¹⁰⁰.
    shares, share = np.exp(curve - top), np.exp(own - top)
    tick = 10.0 ** math.floor(top / math.log(10))
    tick *= math.floor(math.exp(top) / tick)
    product = Panel(
        "Multiply the heights: the likelihood, L",
        "The product of the heights against the curve's centre: one narrow hill.",
        Axis("", axis.low, axis.high),
        Axis("L", -0.08, 1.25, {0: "0", tick / math.exp(top): plain(tick)}),
        [marks.under(x, shares, "likelihood", opacity=0.12), *_trace(x, shares, peak, 1.0)],
        [Handle(mu, share, "μ on the likelihood", magnet=(peak, 0))],
    )
    depth = top - curve.min()
    logarithm = Panel(
        "Add their logarithms: the log-likelihood, ℓ",
        "The logarithm of the likelihood: a broad arch that peaks at the same centre.",
        axis,
        Axis("ℓ", top - depth, top + 0.18 * depth),
        _trace(x, curve, peak, top),
        [Handle(mu, own, "μ on the log-likelihood", magnet=(peak, 0))],
    )
    for panel, height in ((product, share), (logarithm, own)):
        panel.marks.append(marks.segments(mu, -np.inf, mu, height, "probe", width=1.2))
    if truth is not None:
        product.marks.append(marks.vertical(truth, "truth", dash="dash", width=2, name="truth"))
    return [product, logarithm]


def _cards(weighing: Weighing, mu: Any) -> list[Card]:
    top = float(weighing.loglik(weighing.estimate))
    share = np.exp(weighing.loglik(mu) - top)
    remark = Choice(np.sum(share >= np.array(_GRADES)), _REMARKS)
    return [
        Card("Your guess", Text("{}", remark), Text("L is {:.1f}% of its maximum.", 100 * share)),
        Card(
            "Estimate",
            f"μ = {plain(weighing.estimate, 7)} g",
            f"The mean of the readings. There, L = {plain(math.exp(top), 3)} and ℓ = {plain(top)}.",
            share=1.3,
        ),
        verdict_card(weighing.result, "No other centre makes these readings as likely."),
    ]


def guessing_scene(weighing: Weighing, truth: float | None = None) -> Scene:
    axis = weight_axis(weighing, CENTRE)
    mu = probe("mu", round(weighing.estimate - 1.3, 1), axis.low, axis.high)
    logs = [log_height(reading, mu) for reading in weighing.readings]
    heights, loglik = [np.exp(each) for each in logs], weighing.loglik(mu)
    factors = Text(" × ".join(["{:.2g}"] * len(heights)), *heights)
    return Scene(
        [
            Column([_bell_panel(weighing, mu, heights)], 1.35),
            Column(_score_panels(weighing, mu, truth)),
        ],
        [
            Readout(Text("μ = {:.2f}", mu), "probe"),
            Readout(Text("L = {} = {:.3g}", factors, np.exp(loglik))),
            Readout(Text("ℓ = ln L = {:.2f}", loglik)),
        ],
        _cards(weighing, mu),
        "Drag the curve to make L, the product of the heights, as large as you can. "
        "Then show the answer.",
        guess_first=True,
    )
