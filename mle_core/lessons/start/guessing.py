"""The first picture of all: slide a bell curve over a few points, and multiply its heights."""

import math
from collections.abc import Callable

import numpy as np

from mle_core.figures import marks
from mle_core.figures.cards import verdict_card
from mle_core.figures.live import Value, probe, switch
from mle_core.figures.marks import Choice, Mark, Text
from mle_core.figures.observations import Observations
from mle_core.figures.scene import Axis, Card, Handle, Panel, PanelStack, Readout, Scene, Solid
from mle_core.formatting import plain
from mle_core.lessons.start.weighing import HEAVIEST, WIDEST_SPREAD, Weighing, log_density

CENTRE = "μ, the curve's centre (g)"
PROBES = ("mu", "from", "to")
#: The least L / Lmax that earns each remark after the first.
_GRADES = (0.5, 0.9, 0.9995)
_REMARKS = ("Some way off", "Getting warm", "Very close", "That is the top")
#: Below this height the curve hugs the axis, and leaves no room for a label beside it.
_TAIL = 0.04
_SHOWN = switch("answer", "Show the answer")


def _weight_axis(weighing: Weighing, title: str) -> Axis:
    """Lopsided, so that the middle of the picture does not give the answer away."""
    low, high = weighing.result.sample.extremes
    return Axis(title, math.floor(low - 3.5), math.ceil(high + 2))


class _Guessing:
    """The curve's centre, and the stretch that it has visited, which draws the likelihood."""

    def __init__(self, weighing: Weighing) -> None:
        self.axis = axis = _weight_axis(weighing, CENTRE)
        readings, self._estimate = weighing.readings, weighing.estimate
        lightest = max(axis.low, readings[-1] - WIDEST_SPREAD + 0.05, -HEAVIEST)
        heaviest = min(axis.high, readings[0] + WIDEST_SPREAD - 0.05, HEAVIEST)
        self.readings = Observations("readings", readings, lightest, heaviest, step=0.1)
        self.peak = self.readings.mean
        self.top = self.loglik(self.peak)
        first = round(weighing.estimate - 1.2, 1)
        self.mu, *ends = (probe(name, first, axis.low, axis.high) for name in PROBES)
        self.low, self.high = np.minimum(ends[0], self.mu), np.maximum(ends[1], self.mu)

    def loglik(self, mu: Value) -> Value:
        return np.sum(log_density(self.readings.live, mu))

    def gap(self, mu: Value) -> Value:
        """ℓ − ℓmax, for one centre or many."""
        return len(self.readings.each) * (log_density(self.peak, mu) - log_density(0.0, 0.0))

    def handle(self, height: Value, label: str, main: bool = False) -> Handle:
        def moves(x: Value, _: Value) -> dict[str, Value]:
            reached = x, np.minimum(self.low, x), np.maximum(self.high, x)
            return dict(zip(PROBES, reached, strict=True))

        return Handle(self.mu, height, label, moves, (self._estimate, 0), main)

    def curve(self, of: Callable[[Value], Value], top: float, points: int) -> list[Mark]:
        """All of a curve once the answer is shown, and until then the part visited."""
        x = np.linspace(self.axis.low, self.axis.high, 161)
        seen = self.low + (self.high - self.low) * np.linspace(0, 1, points)
        return [
            marks.line(seen, of(seen), "first", width=3, when=~_SHOWN),
            marks.line(x, of(x), "likelihood", width=3),
            *marks.staked_summit(self.peak, top),
        ]


def _height_labels(weighing: Weighing, readings: Observations, mu: Value) -> list[Mark]:
    """Each height, written outside the curve: beside its flanks, and above its tails."""
    drawn = []
    # The outermost go first, so that among crowded labels the smaller height is the lower.
    distinct = dict(zip(weighing.readings, readings.each, strict=True))
    for reading in map(
        distinct.__getitem__, sorted(distinct, key=lambda x: -abs(x - weighing.estimate))
    ):
        height = np.exp(log_density(reading, mu))
        words, flank, before = Text("{:.2g}", height), height > _TAIL, reading < mu
        outwards = reading + np.where(before, -0.3, 0.3)
        drawn += [
            marks.label(reading, height, words, "data", "left", when=flank & before),
            marks.label(reading, height, words, "data", "right", when=flank & ~before),
            marks.label(outwards, _TAIL, words, "data", when=~flank),
        ]
    return drawn


def _bell_panel(weighing: Weighing, search: _Guessing) -> Panel:
    axis, readings, mu = _weight_axis(weighing, "reading (g)"), search.readings.live, search.mu
    # The bell keeps its shape, so a drag only shifts these points.
    offsets, summit = np.r_[-100, np.linspace(-4, 4, 49), 100], math.exp(log_density(0.0, 0.0))
    x, bell = mu + offsets, np.exp(log_density(offsets, 0.0))
    at_readings, grip = np.exp(log_density(readings, mu)), 1.23 * summit
    drawn = [
        marks.line(search.peak + offsets, bell, "maximum", dash="dash", name="best fit"),
        marks.line(x, bell, "probe", width=3, name="your curve"),
        marks.segments(mu, 0, mu, grip, "probe", width=1.2, dash="dot"),
        marks.segments(readings, 0, readings, at_readings, "data", width=2.5),
        marks.dots(readings, at_readings, "data", size=6),
        marks.label(mu, grip, "←\u2003", "probe", "left"),
        marks.label(mu, grip, "\u2003→ drag", "probe", "right"),
        *_height_labels(weighing, search.readings, mu),
    ]
    panel = Panel(
        "One height for each reading",
        "The readings as dots under a bell curve. A line rises from each dot to the curve.",
        axis,
        Axis("height (density)", -0.04 * summit, 1.34 * summit),
        drawn,
        [search.handle(grip, "The curve's centre, μ", main=True)],
        leads="data",
    )
    return search.readings.offered_on(panel, 0.035 * summit, "", "Reading")


def _likelihood_panels(
    weighing: Weighing, search: _Guessing, truth: float | None
) -> list[Panel | Solid]:
    axis, mu = search.axis, search.mu
    x = np.linspace(axis.low, axis.high, 161)
    own = search.loglik(mu)
    # L is drawn as a share of its maximum, because its own size can be 10⁻¹⁰⁰.
    shares, share = np.exp(search.gap(x)), np.exp(search.gap(mu))
    product = Panel(
        "Multiply the heights: the likelihood, L",
        "The product of the heights against the curve's centre: one narrow hill.",
        Axis("", axis.low, axis.high),
        Axis("", -0.12, 1.25, {}),
        [
            marks.horizontal(0, "guide"),
            marks.under(x, shares, "likelihood", opacity=0.12),
            *search.curve(lambda at: np.exp(search.gap(at)), 1.0, 81),
            marks.label(axis.low, 1.1, Text("L = {:.3g}", np.exp(own)), "probe", "right"),
        ],
        [search.handle(share, "μ on the likelihood")],
        leads="idea",
        height=0.5,
    )
    if truth is not None:
        product.marks.append(marks.truth(truth))
    depth = float(weighing.loglik(weighing.estimate) - weighing.loglik(x).min())
    logarithm = Panel(
        "Or add their logarithms: the log-likelihood, ℓ",
        "The logarithm of the likelihood: a broad arch that peaks at the same centre.",
        axis,
        Axis("", -depth, 0.2 * depth, {}),
        [
            *search.curve(search.gap, 0.0, 25),
            marks.label(axis.low, 0, Text("ℓ = {:.2f}", own), "probe", "right"),
        ],
        [search.handle(search.gap(mu), "μ on the log-likelihood")],
        leads="likelihood",
        height=0.6,
    )
    return [product, logarithm]


def _cards(weighing: Weighing, search: _Guessing) -> list[Card]:
    top = float(weighing.loglik(weighing.estimate))
    share = np.exp(search.gap(search.mu))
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
    mu, loglik = search.mu, search.loglik(search.mu)
    heights = [np.exp(log_density(reading, mu)) for reading in search.readings.each]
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
        _cards(weighing, search),
        "Drag the curve to make L, the product of the heights, as large as you can.",
        guess_first=True,
    )
