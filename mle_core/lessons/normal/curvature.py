"""The normal's Hessian at the probe, and the region where ℓ curves upwards."""

import numpy as np

from mle_core.figures import marks
from mle_core.figures.data_panels import draggable
from mle_core.figures.live import Value
from mle_core.figures.marks import Choice, Mark, Text
from mle_core.figures.scene import Axis, Card, Panel, PanelStack, Readout, Scene, Solid
from mle_core.lessons.normal.peak import WIDE_VARIANCES, NormalPicture
from mle_core.lessons.normal.variants import NormalFit, Spread

#: Where the Hessian is indefinite, for each way to write the spread.
_REGIONS = {
    "sigma2": "σ² > 2s²",
    "sigma": "σ² + (μ − mean)² > 3s²",
    "log_sigma": "|μ − mean| > s",
}
_ARROW_SHARE = 0.14


def _indefinite_marks(normal: NormalPicture, panel: Panel) -> list[Mark]:
    """The window, shaded, with the negative-definite part cut out along its exact edge."""
    fitted, spread, across, up = normal.fitted, normal.spread, panel.x, panel.y
    lowest, highest = WIDE_VARIANCES * fitted.variance * [0.5, 2]
    # Spaced by a sine, so that the points crowd together where an arch turns over.
    shares = np.sin(np.linspace(0, np.pi / 2, 60))
    variances = lowest + shares * (min(fitted.edge_variance(spread), highest) - lowest)
    reach = np.minimum(fitted.edge_distance(variances, spread), 0.6 * across.span)
    heights = np.asarray(spread.of_variance(variances))
    x, y = fitted.mean + np.r_[-reach, reach[::-1]], np.r_[heights, heights[::-1]]
    left, right, top = across.at(-0.1), across.at(1.1), spread.of_variance(highest)
    around = np.r_[x, right, right, left, left], np.r_[y, y[0], top, top, y[0]]
    return [
        marks.area(*around, "curvature", opacity=0.16, name="indefinite"),
        marks.line(x, y, "curvature", width=1.5, dash="dash"),
        marks.label(across.low, up.high, _REGIONS[spread.parameter.name], "curvature", "right"),
    ]


def _convex_marks(normal: NormalPicture, panel: Panel) -> list[Mark]:
    edge = normal.fitted.edge_variance(normal.spread)
    if edge == np.inf:
        return [marks.label(panel.x.high, panel.y.high, "ℓ″ < 0 everywhere", "curvature", "left")]
    at = normal.spread.of_variance(edge)
    words = f"σ² > {edge / normal.fitted.variance:.0f}s²"
    return [
        marks.bars(at, -np.inf, np.inf, np.inf, "curvature", opacity=0.16, name="ℓ″ > 0"),
        marks.label(at, panel.y.high, words, "curvature", "right"),
    ]


def _arrows(normal: NormalPicture, panel: Panel) -> list[Mark]:
    """The eigenvectors at the probe, all drawn the same share of the window long."""
    (x, y), drawn = normal.picture.probes, []
    for name, (dx, dy) in zip(("λ₁", "λ₂"), normal.hessian.eigenvectors, strict=True):
        step = _ARROW_SHARE / np.hypot(dx / panel.x.span, dy / panel.y.span)
        tip = x + step * dx, y + step * dy
        drawn += [
            marks.arrow(x, y, tip[0], tip[1], "curvature", width=2.2),
            marks.label(x + 1.3 * step * dx, y + 1.3 * step * dy, name, "curvature", "centre"),
        ]
    return drawn


def _curvature_panel(title: str, name: str, value: Value, usual: Value) -> Panel:
    """A parabola that bends as ℓ does, relative to its `usual` bend near a maximum."""
    steps = np.linspace(-1, 1, 21)
    way = Choice(1 + np.sign(value), ["curves down", "straight", "curves up"])
    return Panel(
        title,
        f"A parabola that opens downwards when {name} is negative and upwards when it is positive.",
        Axis("", -1.1, 1.1, {}),
        Axis("", -1.1, 1.1, {}),
        [
            marks.horizontal(0, "guide", dash="dot"),
            marks.line(steps, np.tanh(1.5 * value / usual) * steps**2, "curvature", width=3),
            marks.dots(0.0 * value, 0, "probe"),
            marks.label(0, 0.95, Text("{} = {:.3g}: {}", name, value, way), "curvature", "centre"),
        ],
    )


def _curvature_panels(normal: NormalPicture) -> list[Panel | Solid]:
    n, variance = normal.fitted.n, normal.variance
    # The expected information at the probe is the yardstick: it is diagonal, and never zero.
    across, up = n / variance, n * normal.spread.rate(variance) ** 2 / 2
    if normal.mean_known:
        return [_curvature_panel("The bend at the probe", "ℓ″", normal.hessian.up, up)]
    return [
        _curvature_panel(
            f"The bend along {name}", name, value, (across * dx**2 + up * dy**2) / (dx**2 + dy**2)
        )
        for name, value, (dx, dy) in zip(
            ("λ₁", "λ₂"), normal.eigenvalues, normal.hessian.eigenvectors, strict=True
        )
    ]


def _probe_card(normal: NormalPicture) -> Card:
    meanings = ["Negative definite.", "Singular: on the edge.", "Indefinite: one is positive."]
    if normal.mean_known:
        meanings = ["Negative: ℓ curves down.", "Zero: on the edge.", "Positive: ℓ curves up."]
    meaning = Choice(1 + np.sign(normal.eigenvalues[-1]), meanings)
    return Card("At the probe", normal.eigenvalue_text(), Text("{}", meaning), share=0.7)


def curvature_scene(fitted: NormalFit, spread: Spread, simulated: bool = False) -> Scene:
    normal = NormalPicture(fitted, spread, simulated, wide_start=(0.5, 1.5))
    panel, readouts = normal.wide_panel(), normal.picture.readouts()[:2]
    if normal.mean_known:
        panel.marks[:0] = _convex_marks(normal, panel)
    else:
        panel.marks[:0] = _indefinite_marks(normal, panel)
        panel.marks += _arrows(normal, panel)
        h = normal.hessian
        entries = h.across, h.mixed, h.mixed, h.up
        matrix = Text("Hessian's rows here: ({:.3g}, {:.3g}), ({:.3g}, {:.3g})", *entries)
        readouts.append(Readout(matrix, "curvature"))
    shaded = not normal.mean_known or fitted.edge_variance(spread) < np.inf
    return Scene(
        [
            normal.data_column(0.8, draggable(fitted.result, "data")),
            PanelStack([panel], 1.2),
            PanelStack(_curvature_panels(normal), 0.5),
        ],
        readouts,
        [*normal.cards(), _probe_card(normal)],
        "Drag the probe into the purple, where ℓ can curve up. Then change the setting “Spread as”."
        if shaded
        else "Drag the probe anywhere: written this way, ℓ never curves up.",
    )
