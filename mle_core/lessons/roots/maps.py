"""The roots of a likelihood equation in two parameters, as the crossings of two curves."""

import contourpy
import numpy as np

from mle_core.figures import marks
from mle_core.figures.data_panels import stacked_dots
from mle_core.figures.live import join, probe, sweep
from mle_core.figures.marks import Mark
from mle_core.figures.observations import HANDFUL, Observations
from mle_core.figures.overlays import padded, probe_line
from mle_core.figures.scene import Axis, Panel, PanelStack, Scene
from mle_core.figures.surface import Surface
from mle_core.figures.theme import Role
from mle_core.formatting import plain
from mle_core.inference.surfaces import Section
from mle_core.lessons.common.roots import Root
from mle_core.lessons.common.two_means import TWO_MEANS
from mle_core.lessons.roots.findings import checklist_cards, root_dots
from mle_core.lessons.roots.survey import HIGH_GROUND, Survey, logit_loglik
from mle_core.sample import Sample


def _surface(survey: Survey) -> Surface:
    parameters, x = TWO_MEANS.parameters, survey.values
    if survey.key == "logit":
        section = Section(parameters, logit_loglik, (0.0, 0.0), top=0.0, has_peak=False)
        return Surface(section, [Axis("a", -3.6, 2.4), Axis("b", -3, 3)], HIGH_GROUND)
    sample, best = Sample(x), survey.best[0]
    section = Section(
        parameters, lambda a, b: TWO_MEANS.loglik((a, b), sample), best.theta, best.loglik
    )
    low, high = x.min() - 1.5, x.max() + 1.5
    start = np.round(low + (high - low) * np.array([0.2, 0.66]), 1)
    return Surface(section, [Axis(name, low, high) for name in "ab"], list(start))


def _level_curves(survey: Survey, axes: list[Axis]) -> list[Mark]:
    """Where each entry of the score is zero."""
    a, b = np.meshgrid(*(np.linspace(axis.low, axis.high, 120) for axis in axes))
    if survey.key == "logit":
        # ℓ rises with the logit, so their slopes vanish together.
        slopes = [2 * a + 3 * b**2 * (1 + a) ** 2, b * (1 + a)]
    else:
        slopes = list(np.moveaxis(TWO_MEANS.derivatives((a, b), Sample(survey.values))[1], -1, 0))
    roles: tuple[Role, Role] = ("curvature", "truth")
    drawn = []
    for name, slope, role in zip("ab", slopes, roles, strict=True):
        tracer = contourpy.contour_generator(a, b, slope, line_type="ChunkCombinedNan")
        across, up = np.asarray(tracer.lines(0)[0][0]).T
        drawn.append(marks.line(across, up, role, dash="dash", width=1.6, name=f"∂ℓ/∂{name} = 0"))
    return drawn


def _mixture_panel(survey: Survey, surface: Surface) -> Panel:
    x, axis = survey.values, padded("x", [surface.axes[0].low, surface.axes[0].high], 0.1)
    points = np.linspace(axis.low, axis.high, 101)
    drawn = [probe_line(points, np.exp(TWO_MEANS.log_density(points, surface.probes)))]
    description = "The data as dots, under two bell curves centred at a and b."
    panel = Panel("Data", description, axis, Axis("density", -0.02, 0.42), drawn, leads="data")
    if len(x) <= HANDFUL:
        return Observations("data", x, axis.low, axis.high).offered_on(panel, 0.03)
    panel.marks.append(stacked_dots(Sample(x), 0.03))
    return panel


def _walk_panel(survey: Survey, surface: Surface) -> Panel:
    """ℓ along the straight line from the central root to the probe."""
    root, share = survey.roots[0], probe("share", 0, 0, 1)
    point = [at + share * (to - at) for at, to in zip(root.theta, surface.probes, strict=True)]
    steps = np.linspace(0, 1, 61)
    logliks = sweep(surface.section.loglik(*point), share, steps)
    depth = max(0.5 * (surface.top - root.loglik), 2.6)
    drawn = [
        marks.horizontal(root.loglik, "guide", dash="dot", name="the root's height"),
        marks.line(steps, logliks, "likelihood", width=2.5),
        marks.dots(1, surface.loglik, "probe", size=10),
    ]
    return Panel(
        "ℓ on the straight walk",
        "The log-likelihood along the straight line from the central root to the probe.",
        Axis("", -0.08, 1.08, {0: survey.place(root, 2), 1: "probe"}),
        Axis("ℓ", root.loglik - depth, surface.top + 0.15 * depth),
        drawn,
    )


def _eigenvalues(root: Root) -> str:
    return ", ".join(("+" if value > 0 else "") + plain(value, 3) for value in root.eigenvalues)


def map_scene(survey: Survey) -> Scene:
    surface, origin = _surface(survey), survey.roots[0]
    across, up = map(join, origin.theta, surface.probes)
    flat = surface.panel()
    flat.when = ~surface.in_3d
    flat.finding += f" Where the score is zero, ℓ has {survey.census}."
    flat.marks = [
        *(mark for mark in flat.marks if mark.role != "maximum"),
        *_level_curves(survey, surface.axes),
        *root_dots(survey, lambda root: root.theta),
        marks.line(across, up, "probe", width=1.5),
    ]
    # A peak's mirror image has the same eigenvalues.
    named = [origin, *(root for root in survey.best[:1] if root is not origin)]
    flat.marks[:0] = [
        marks.label(a, b, f"eigenvalues {_eigenvalues(root)}", "curvature", "below")
        for root in named
        for a, b in [root.theta]
    ]
    side, solid = [_walk_panel(survey, surface)], surface.solid()
    if survey.key == "mixture":
        side.insert(0, _mixture_panel(survey, surface))
        # With b running backwards the peaks stand side by side, not one behind the other.
        a, b, up_axis = solid.axes
        solid.axes = a, Axis(b.title, b.high, b.low), up_axis
        summit = solid.traces[-1]
        solid.traces.append({**summit, "x": summit["y"], "y": summit["x"]})
    columns = [PanelStack([*side], 0.75), PanelStack([flat, solid], 1.25)]
    hint = "Drag the probe. A root is a point where the two dashed curves cross."
    return Scene(columns, surface.readouts(), checklist_cards(survey), hint)
