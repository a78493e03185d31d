"""The first picture of all: slide a bell curve over a few points, and multiply its heights."""

import math
from typing import Any

import numpy as np

from mle_core.figures import marks
from mle_core.figures.cards import verdict_card
from mle_core.figures.data_panels import stacked_dots
from mle_core.figures.live import Value, probe
from mle_core.figures.marks import Choice, Mark, Text
from mle_core.figures.scene import Axis, Card, Handle, Panel, PanelStack, Readout, Scene, Solid
from mle_core.formatting import plain
from mle_core.lessons.start.weighing import Weighing, log_height

CENTRE = "μ, the curve's centre (g)"
PROBES = ("mu", "from", "to")
#: The least L / Lmax that earns each remark after the first.
_GRADES = (0.5, 0.9, 0.9995)
_REMARKS = ("Some way off", "Getting warm", "Very close", "That is the top")
#: Below this height the curve hugs the axis, and leaves no room for a label beside it.
_TAIL = 0.04


def _weight_axis(weighing: Weighing, title: str) -> Axis:
    """Lopsided, so that the middle of the picture does not give the answer away."""
    low, high = weighing.result.sample.extremes
    return Axis(title, math.floor(low - 3.5), math.ceil(high + 2))


class _Guessing:
    """The curve's centre, and the stretch that it has visited, which draws the likelihood."""

    def __init__(self, weighing: Weighing) -> None:
        self.axis = axis = _weight_axis(weighing, CENTRE)
        self.peak = weighing.estimate
        first = round(self.peak - 1.2, 1)
        self.mu, *ends = (probe(name, first, axis.low, axis.high) for name in PROBES)
        self.low, self.high = np.minimum(ends[0], self.mu), np.maximum(ends[1], self.mu)

    def handle(self, height: Value, label: str, main: bool = False) -> Handle:
        def moves(x: Value, _: Value) -> dict[str, Any]:
            reached = x, np.minimum(self.low, x), np.maximum(self.high, x)
            return dict(zip(PROBES, reached, strict=True))

        return Handle(self.mu, height, label, moves, (self.peak, 0), main)

    def curve(self, x: Value, y: Value, top: float) -> list[Mark]:
        """All of a curve once the answer is shown, and until then the part visited."""
        seen = np.clip(x, self.low, self.high)
        return [
            marks.line(seen, np.interp(seen, x, y), "first", width=3),
            marks.line(x, y, "likelihood", width=3),
            marks.segments(self.peak, -np.inf, self.peak, top, "maximum", width=1.2, dash="dot"),
            marks.dots(self.peak, top, "maximum", symbol="diamond", size=11, name="maximum"),
        ]


def _height_labels(weighing: Weighing, mu: Value) -> list[Mark]:
    """Each height, written outside the curve: beside its flanks, and above its tails."""
    drawn = []
    # The outermost go first, so that among crowded labels the smaller height is the lower.
    for reading in sorted(set(weighing.readings), key=lambda x: -abs(x - weighing.estimate)):
        height = np.exp(log_height(reading, mu))
        words, flank, before = Text("{:.2g}", height), height > _TAIL, reading < mu
        outwards = reading + np.where(before, -0.3, 0.3)
        drawn += [
            marks.label(reading, height, words, "data", "left", when=flank & before),
            marks.label(reading, height, words, "data", "right", when=flank & ~before),
            marks.label(outwards, _TAIL, words, "data", when=~flank),
        ]
    return drawn


def _bell_panel(weighing: Weighing, search: _Guessing) -> Panel:
    axis, readings, mu = _weight_axis(weighing, "reading (g)"), weighing.readings, search.mu
    x, summit = np.linspace(axis.low, axis.high, 141), np.exp(log_height(0.0, 0.0))
    bell, at_readings = np.exp(log_height(x, mu)), np.exp(log_height(readings, mu))
    best, grip = np.exp(log_height(x, weighing.estimate)), 1.23 * summit
    drawn = [
        marks.line(x, best, "maximum", dash="dash", name="best fit"),
        marks.under(x, bell, "probe", opacity=0.09),
        marks.line(x, bell, "probe", width=3, name="your curve"),
        marks.segments(mu, 0, mu, grip, "probe", width=1.2, dash="dot"),
        marks.segments(readings, 0, readings, at_readings, "data", width=2.5, name="height"),
        marks.dots(readings, at_readings, "data", size=6),
        stacked_dots(weighing.result.sample, 0.035 * summit, "reading"),
        marks.label(mu, grip, "←\u2003", "probe", "left"),
        marks.label(mu, grip, "\u2003→ drag", "probe", "right"),
        *_height_labels(weighing, mu),
    ]
    return Panel(
        "One height for each reading",
        "The readings as dots under a bell curve. A line rises from each dot to the curve.",
        axis,
        Axis("density: the curve's height", -0.04 * summit, 1.34 * summit),
        drawn,
        [search.handle(grip, "The curve's centre, μ", main=True)],
    )


def _likelihood_panels(
    weighing: Weighing, search: _Guessing, truth: float | None
) -> list[Panel | Solid]:
    axis, mu = search.axis, search.mu
    x = np.linspace(axis.low, axis.high, 161)
    curve, top, own = weighing.loglik(x), float(weighing.loglik(search.peak)), weighing.loglik(mu)
    # L is drawn as a share of its maximum, because its own size can be 10⁻¹⁰⁰.
    shares, share = np.exp(curve - top), np.exp(own - top)
    product = Panel(
        "Multiply the heights: the likelihood, L",
        "The product of the heights against the curve's centre: one narrow hill.",
        Axis("", axis.low, axis.high),
        Axis("", -0.12, 1.25, {}),
        [
            marks.horizontal(0, "guide"),
            marks.under(x, shares, "likelihood", opacity=0.12),
            *search.curve(x, shares, 1.0),
            marks.label(axis.low, 1.1, Text("L = {:.3g}", np.exp(own)), "probe", "right"),
        ],
        [search.handle(share, "μ on the likelihood")],
    )
    if truth is not None:
        product.marks.append(marks.vertical(truth, "truth", dash="dash", width=2, name="truth"))
    depth = top - curve.min()
    logarithm = Panel(
        "Or add their logarithms: the log-likelihood, ℓ",
        "The logarithm of the likelihood: a broad arch that peaks at the same centre.",
        axis,
        Axis("", top - depth, top + 0.2 * depth, {}),
        [
            *search.curve(x, curve, top),
            marks.label(axis.low, top, Text("ℓ = {:.2f}", own), "probe", "right"),
        ],
        [search.handle(own, "μ on the log-likelihood")],
    )
    return [product, logarithm]


def _cards(weighing: Weighing, mu: Value) -> list[Card]:
    top = float(weighing.loglik(weighing.estimate))
    share = np.exp(weighing.loglik(mu) - top)
    remark = Choice(np.sum(share >= np.array(_GRADES)), _REMARKS)
    return [
        Card("Your guess", Text("{}", remark), Text("L is {:.1f}% of its maximum.", 100 * share)),
        Card(
            "Estimate",
            f"μ = {plain(weighing.estimate, 7)} g",
            f"The readings' mean. There, L = {plain(math.exp(top), 3)} and ℓ\xa0=\xa0{plain(top)}.",
            share=1.7,
        ),
        verdict_card(weighing.result, "No other centre makes these readings as likely."),
    ]


def guessing_scene(weighing: Weighing, truth: float | None = None) -> Scene:
    search = _Guessing(weighing)
    mu, loglik = search.mu, weighing.loglik(search.mu)
    heights = [np.exp(log_height(reading, mu)) for reading in weighing.readings]
    factors = Text(" × ".join(["{:.2g}"] * len(heights)) + " = ", *heights)
    return Scene(
        [
            PanelStack([_bell_panel(weighing, search)], 1.35),
            PanelStack(_likelihood_panels(weighing, search, truth)),
        ],
        [
            Readout(Text("μ = {:.2f}", mu), "probe"),
            Readout(Text("L = {}{:.3g}", factors if heights[1:] else "", np.exp(loglik))),
            Readout(Text("ℓ = ln L = {:.2f}", loglik)),
        ],
        _cards(weighing, mu),
        "Drag the curve to make L, the product of the heights, as large as you can. "
        "Then show the answer.",
        guess_first=True,
    )
