"""The tosses beside their likelihood. The whole curve follows a drag of the count of heads."""

import numpy as np

from mle_core.figures import marks
from mle_core.figures.cards import fit_cards
from mle_core.figures.landscape import FLOOR, RELATIVE
from mle_core.figures.live import Value, join, probe, slider
from mle_core.figures.marks import Mark, Spoiler, Text
from mle_core.figures.observations import observation
from mle_core.figures.scene import (
    Axis,
    Card,
    DraggedData,
    Handle,
    Panel,
    PanelStack,
    Readout,
    Scene,
)
from mle_core.inference.surfaces import CUT_OFF
from mle_core.lessons.coin.tosses import FAIR, Tosses, loglik, peak, relative, with_prior

_CHANCE = Axis("p, the chance of heads", 0, 1)
#: Beyond these, the tosses are drawn as two blocks.
_MOST_BARS = 40
_COINS = -0.11


def _grid(heads: Value, tails: Value) -> Value:
    """From 0 to 1, crowded round the peak, which may be narrow, and the ends, where ℓ plunges."""
    steps = np.linspace(-1, 1, 121)
    centre = peak(heads, tails)
    return centre + np.sign(steps) * np.sin(np.pi / 2 * steps) ** 2 * np.where(
        steps < 0, centre, 1 - centre
    )


def _hill(heads: Value, tails: Value) -> tuple[Value, Value]:
    p = _grid(heads, tails)
    return p, np.exp(relative(p, heads, tails))


def _filled(x: Value, y: Value) -> list[Mark]:
    return [
        marks.area(join(0.0, x, 1.0), join(0.0, y, 0.0), "likelihood", opacity=0.12),
        marks.line(x, y, "likelihood", width=3),
    ]


class _Picture:
    def __init__(self, tosses: Tosses) -> None:
        self.tosses, self.count = tosses, tosses.count
        self.heads = observation("heads", tosses.heads, 0, tosses.count, step=1)
        self.tails = tosses.count - self.heads
        self.p = probe("p", FAIR, 0, 1)
        self.estimate = peak(self.heads, self.tails)
        self.gap = relative(self.p, self.heads, self.tails)

    def handle(self, height: Value, label: str, main: bool = False) -> Handle:
        return Handle(self.p, height, label, magnet=(self.tosses.estimate, 0), main=main)

    def _factors(self) -> list[Mark]:
        heads, count, p = self.heads, self.count, self.p
        if count > _MOST_BARS:
            return [marks.bars(join(0.0, heads), 0, join(heads, count), join(p, 1 - p), "probe")]
        x = np.arange(count) + 0.5
        size = min(13, 200 / count)
        return [
            marks.bars(x - 0.35, 0, x + 0.35, np.where(x < heads, p, 1 - p), "probe", opacity=0.4),
            marks.dots(np.where(x < heads, x, np.nan), _COINS, "data", size=size, name="heads"),
            marks.dots(
                np.where(x > heads, x, np.nan), _COINS, "data", size=size, symbol="circle-open",
                width=1.5, name="tails",
            ),
        ]  # fmt: skip

    def data_panel(self) -> Panel:
        heads, tails, count, p = self.heads, self.tails, self.count, self.p
        drawn = [
            *self._factors(),
            marks.segments(heads, 2 * _COINS, heads, 1.15, "data", width=1.2, dash="dot"),
            marks.dots(heads, 1.15, "data", size=9),
            marks.label(heads / 2, p, Text("p = {:.2f}", p), "probe", when=heads > 0),
            marks.label(
                heads + tails / 2, 1 - p, Text("1 − p = {:.2f}", 1 - p), "probe", when=tails > 0
            ),
        ]
        return Panel(
            "Each toss, and its chance",
            "The tosses, heads first. Each has a bar as tall as its chance at the probe's p.",
            Axis("", -0.03 * count, 1.03 * count, {}),
            Axis("chance", 2 * _COINS, 1.3, {0: "0", 0.5: "0.5", 1: "1"}),
            drawn,
            [Handle(heads, 1.15, "The number of heads")],
            leads="data",
            dragged=[DraggedData("heads", Text("{:r}", heads))],
        )

    def likelihood_panel(self) -> Panel:
        return Panel(
            "Likelihood: the product of the bars",
            "The likelihood as a share of its maximum, against the chance of heads.",
            _CHANCE,
            Axis("L / Lmax", -0.05, 1.15),
            [
                *_filled(*_hill(self.heads, self.tails)),
                *marks.staked_summit(self.estimate, 1.0, ""),
            ],
            [self.handle(np.exp(self.gap), "p on the likelihood")],
        )

    def log_panel(self) -> Panel:
        p = _grid(self.heads, self.tails)
        curve = np.maximum(relative(p, self.heads, self.tails), 10 * FLOOR)
        kept = np.where(curve >= -CUT_OFF, p, np.nan)
        return Panel(
            "Log-likelihood",
            "The logarithm of the likelihood, which peaks at the same chance of heads.",
            _CHANCE,
            Axis(Spoiler("ℓ − ℓmax", RELATIVE), FLOOR, 1.3),
            [
                marks.horizontal(
                    -CUT_OFF, "guide", dash="dash", name=f"{CUT_OFF:.2f} below the top"
                ),
                marks.line(kept, curve, "likelihood", width=9, opacity=0.25, name="plausible"),
                marks.line(p, curve, "likelihood", width=3),
                *marks.staked_summit(self.estimate, 0.0),
            ],
            [self.handle(self.gap, "p on the log-likelihood", main=True)],
            leads="likelihood",
        )

    def scene(
        self, panels: list[Panel], readouts: list[Readout], cards: list[Card], hint: str
    ) -> Scene:
        counted = Text("heads: {:.0f} of {:.0f}", self.heads, self.count)
        return Scene(
            [PanelStack([self.data_panel()]), PanelStack([*panels], 1.2)],
            [Readout(counted), Readout(Text("p = {:.3f}", self.p), "probe"), *readouts],
            cards,
            hint,
            measures={"gap": self.gap},
        )


def likelihood_scene(tosses: Tosses) -> Scene:
    picture = _Picture(tosses)
    readouts = [
        Readout(Text("ℓ = {:.3f}", loglik(picture.p, picture.heads, picture.tails))),
        Readout(Text("L / Lmax = {:.3g}", np.exp(picture.gap)), "likelihood"),
    ]
    inside = tosses.heads and tosses.tails
    reason = "The share of heads beats every other p." if inside else "ℓ climbs right to the edge."
    return picture.scene(
        [picture.likelihood_panel(), picture.log_panel()],
        readouts,
        fit_cards(tosses.result, reason),
        "Drag the orange probe to change p, or the ringed dot to change the tosses.",
    )


def prior_scene(tosses: Tosses) -> Scene:
    picture = _Picture(tosses)
    a, b = (slider(name, f"Prior's {name}", 2, 1, 30, 1) for name in "ab")
    powers = with_prior(picture.heads, picture.tails, a, b)
    mode, (x, posterior) = peak(*powers), _hill(*powers)
    even = np.linspace(0, 1, 101)
    panel = Panel(
        "Prior × likelihood",
        "The prior, the likelihood and their product, each as a share of its own maximum.",
        _CHANCE,
        Axis("share of its top", -0.05, 1.15),
        [
            marks.line(
                even, np.exp(relative(even, a - 1, b - 1)), "guide", dash="dash", name="prior"
            ),
            marks.line(
                *_hill(picture.heads, picture.tails), "likelihood", width=3, name="likelihood"
            ),
            marks.line(x, posterior, "curvature", width=3, name="product"),
            marks.dots(mode, 1, "curvature", symbol="diamond", size=11),
            *marks.staked_summit(picture.estimate, 1.0, "MLE"),
        ],
        [picture.handle(np.exp(picture.gap), "p on the likelihood", main=True)],
    )
    cards = [
        Card("The MLE", Text("p = {:.4g}", picture.estimate), "The data alone decide it.", "good"),
        Card(
            "The product's peak",
            Text("p = {:.4g}", mode),
            Text("The prior counts as extra tosses: heads {:.0f}, tails {:.0f}.", a - 1, b - 1),
        ),
    ]
    readouts = [Readout(Text("the product peaks at {:.3f}", mode), "curvature")]
    scene = picture.scene(
        [panel], readouts, cards, "Set the Beta(a, b) prior. Where does the peak go?"
    )
    scene.measures["mode"] = mode
    return scene
