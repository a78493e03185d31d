"""The proof that the normal's maximum is global: every step away from it has a cost."""

import numpy as np

from mle_core.figures import marks
from mle_core.figures.live import Value
from mle_core.figures.marks import Mark, Text
from mle_core.figures.scene import Axis, Handle, Panel, PanelStack, Readout, Scene
from mle_core.lessons.common.drawing import with_answer
from mle_core.lessons.common.psi import psi
from mle_core.lessons.normal.peak import WIDE_VARIANCES, NormalPicture
from mle_core.lessons.normal.variants import NormalFit, Spread


def _route(normal: NormalPicture, costs: tuple[Value, Value]) -> list[Mark]:
    """From the maximum to the probe, changing first the spread and then the centre."""
    fitted, up = normal.fitted, normal.picture.probes[-1]
    if normal.mean_known:
        return [
            marks.horizontal(0, "maximum", dash="dot"),
            marks.segments(up, 0, up, -costs[0], "second", width=5),
        ]
    peak = normal.spread.of_variance(fitted.variance)
    return [
        marks.segments(fitted.mean, peak, fitted.mean, up, "second", width=5),
        marks.segments(fitted.mean, up, normal.mu, up, "third", width=5),
    ]


def _gap_panel(normal: NormalPicture) -> Panel:
    fitted, spread = normal.fitted, normal.spread
    ratio, most = fitted.variance / normal.variance, 1 / WIDE_VARIANCES[0]
    t = np.geomspace(0.1, most + 0.2, 70)

    def moves(x: Value, _: Value) -> dict[str, Value]:
        return {spread.parameter.name: spread.of_variance(fitted.variance / np.maximum(x, 0.01))}

    return Panel(
        "ψ(t) is the gap",
        "The curve ln t lies below the line t − 1, and touches it only at t = 1.",
        Axis("t = s² / σ²", 0, t[-1]),
        Axis("", -1.7, most - 0.8),
        [
            marks.area(np.r_[t, t[::-1]], np.r_[t - 1, np.log(t[::-1])], "second", opacity=0.14),
            marks.line(t, t - 1, "data", dash="dash", name="t − 1"),
            marks.line(t, np.log(t), "data", width=2.5, name="ln t"),
            marks.summit(1, 0),
            marks.segments(ratio, np.log(ratio), ratio, ratio - 1, "second", width=5),
            marks.label(ratio, ratio - 0.9, Text("ψ = {:.3f}", psi(ratio)), "second"),
        ],
        [Handle(ratio, np.log(ratio), "The ratio t", moves, magnet=(1, 0))],
    )


def _costs_panel(normal: NormalPicture, costs: tuple[Value, Value]) -> Panel:
    spread, centre = costs
    deepest = 1.25 * normal.fitted.n
    drawn = [
        marks.horizontal(0, "maximum", width=2),
        marks.label(0.5, 0, "ℓmax", "maximum"),
        marks.bars(0.2, 0, 0.8, -spread, "second", opacity=0.5, name="spread"),
    ]
    if not normal.mean_known:
        drawn.append(
            marks.bars(0.2, -spread, 0.8, -spread - centre, "third", opacity=0.5, name="centre")
        )
    drawn.append(marks.label(0.5, -spread - centre, "ℓ at the probe", "probe", "below"))
    return Panel(
        "Costs",
        "The costs as bars hanging from the maximum. Together they reach ℓ at the probe.",
        Axis("", 0, 1, {}),
        Axis("ℓ − ℓmax", -deepest, 0.1 * deepest),
        drawn,
    )


def proof_scene(fitted: NormalFit, spread: Spread) -> Scene:
    normal = NormalPicture(fitted, spread, wide_start=(0.65, 0.4))
    costs, panel = fitted.costs(normal.mu, normal.variance), normal.wide_panel()
    panel.marks += with_answer(_route(normal, costs))
    readouts = [
        normal.picture.readouts()[0],
        Readout(Text("ℓmax − ℓ = {:.3f}", -normal.picture.gap), "likelihood"),
        Readout(Text("spread costs (n/2) ψ(t) = {:.3f}", costs[0]), "second"),
    ]
    if not normal.mean_known:
        centre = Text("centre costs n (μ − mean)² / (2σ²) = {:.3f}", costs[1])
        readouts.append(Readout(centre, "third"))
    return Scene(
        [
            PanelStack([panel], 1.1),
            PanelStack([_gap_panel(normal)]),
            PanelStack([_costs_panel(normal, costs)], 0.55),
        ],
        readouts,
        normal.cards(),
        "Drag the probe. Leaving the peak always costs height, so nowhere is higher.",
    )
