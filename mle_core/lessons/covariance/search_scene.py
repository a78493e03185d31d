"""The covariance lesson's scene: the data's ellipse beside the cone and a search through it."""

import dataclasses
from collections.abc import Sequence
from itertools import chain

import numpy as np

from mle_core.figures import landscape, marks
from mle_core.figures.cards import fit_cards
from mle_core.figures.live import Live, probe, switch
from mle_core.figures.marks import Mark, Spoiler
from mle_core.figures.observations import Observations
from mle_core.figures.overlays import Overlays
from mle_core.figures.scatter import scatter_panel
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
from mle_core.figures.surface import Surface, slice_panel
from mle_core.formatting import plain
from mle_core.lessons.common.drawing import with_answer
from mle_core.lessons.covariance.cloud import Cloud
from mle_core.lessons.covariance.cone import Trail, in_cone, to_log_cholesky
from mle_core.lessons.covariance.cone_scene import cone_solid
from mle_core.numerics.arrays import Array

#: A search is kept in view up to this many times the estimate, beyond which the peak would vanish.
_FARTHEST = 15


@dataclasses.dataclass(frozen=True)
class View:
    """Which of the three coordinates to draw, of which kind, and whether close to the peak."""

    indices: tuple[int, ...]
    log_cholesky: bool = False
    close: bool = False


def _axes(cloud: Cloud, view: View, trail: Trail | None, start: Sequence[float]) -> list[Axis]:
    whole = cloud.section((0, 1, 2), view.log_cholesky)
    centre = np.array(whole.centre)
    if view.close and whole.regular:
        low, high = centre - 4.5 * whole.errors(), centre + 4.5 * whole.errors()
    else:
        s11, _, s22 = cloud.centre
        units = np.array(
            [1, np.sqrt(s22), 1] if view.log_cholesky else [s11, np.sqrt(s11 * s22), s22]
        )
        low, high = centre - 0.8 * units, centre + 0.8 * units
        if not view.log_cholesky:
            low, high = units * [-0.2, -0.6, -0.2], units * [2.0, 0.6, 2.0]
            low[1], high[1] = low[1] + min(0, 1.5 * centre[1]), high[1] + max(0, 1.5 * centre[1])
        visited = trail.accepted if trail else np.array([centre if view.log_cholesky else start])
        visited = visited[(np.abs(visited - centre) < _FARTHEST * units).all(axis=1)]
        low = np.minimum(low, visited.min(axis=0, initial=np.inf) - 0.2 * units)
        low -= 0.12 * (high - low) * bool(trail and len(trail.outside))
        farthest = visited.max(axis=0, initial=-np.inf)
        high = np.maximum(high, farthest + np.maximum(0.2 * units, 0.06 * (farthest - low)))
    return [Axis(whole.symbols[i], float(low[i]), float(high[i])) for i in view.indices]


def probe_start(cloud: Cloud, view: View) -> list[float]:
    """A valid Σ a little way from the peak."""
    nearby = cloud.centre * ([1.15, 0.85, 1.1] if view.close else [1.3, 0.2, 1.2])
    point = to_log_cholesky(nearby) if view.log_cholesky else nearby
    return [float(f"{point[index]:.3g}") for index in view.indices]


def _search_marks(trail: Trail | None, start: Sequence[float], view: View) -> list[Mark]:
    i, j = view.indices
    if trail is None:
        if view.log_cholesky:
            return []
        return [
            marks.dots(start[i], start[j], "data", symbol="x", size=10),
            marks.label(start[i], start[j], "start", "data"),
        ]
    x, y = trail.accepted[:, i], trail.accepted[:, j]
    drawn = [
        marks.line(x, y, "data", width=1.3, name="search, from ○"),
        marks.dots(x, y, "data", size=5),
        marks.dots(x[0], y[0], "data", size=11, symbol="circle-open"),
    ]
    if len(trail.outside):
        tried = trail.outside
        drawn.append(marks.dots(tried[:, i], tried[:, j], "data", symbol="x", name="outside"))
    shown = switch("search", "Search", on=True)
    return with_answer(dataclasses.replace(mark, when=shown) for mark in drawn)


def _search_card(cloud: Cloud, trail: Trail | None, start: Sequence[float]) -> Card:
    title = f"Search from ({', '.join(plain(each, 3) for each in start)})"
    if cloud.result.theta is None:
        return Card(title, "Nothing to find", "Any stopping point would be arbitrary.", "caution")
    if trail is None:
        why = "This Σ is not positive definite: −2ℓ is infinite, with no slope to follow."
        return Card(
            title, "Cannot start", why if not in_cone(start) else "−2ℓ overflows there.", "caution"
        )
    steps, outside = len(trail.accepted) - 1, len(trail.outside)
    if not cloud.reached_by(trail):
        why = "The points are so nearly on a line that rounding hides the last of the slope."
        return Card(title, "Stopped short", why, "caution")
    detail = f"{outside or 'No'} trial point{'s' * (outside != 1)} left the cone."
    return Card(title, f"Arrived in {steps} step{'s' * (steps != 1)}", detail, "good", 0.95)


def _cards(cloud: Cloud, trail: Trail | None, start: Sequence[float], view: View) -> list[Card]:
    reason = "No Σ fits better." if cloud.result.theta else ""
    verdict, estimate, curvature = fit_cards(cloud.result, reason)
    whole = cloud.section((0, 1, 2), view.log_cholesky)
    if whole.hessian is not None:
        drawn = {2: "The arrows show the slice's own two."}
        if whole.regular:
            drawn[3] = "Each has a purple line from the peak. The first has the shortest."
        curvature = Card(
            f"Hessian eigenvalues in ({', '.join(whole.symbols)})",
            ", ".join(map(plain, whole.eigen()[0])),
            drawn.get(len(view.indices), ""),
            share=1.1,
        )
        verdict = dataclasses.replace(verdict, share=0.7)
        estimate = dataclasses.replace(estimate, share=1.45)
    return [verdict, estimate, curvature, _search_card(cloud, trail, start)]


def offer_rows(panel: Panel, rows: Array) -> None:
    """Let a handful of typed pairs drag."""
    x = Observations("rows", rows[:, 0], panel.x.low, panel.x.high)
    y = Observations("rows", rows[:, 1], panel.y.low, panel.y.high, letter="y")
    pairs = list(zip(x.each, y.each, strict=True))
    panel.marks[0] = marks.dots(x.live, y.live, "data")
    panel.handles = [Handle(*pair, f"Pair {place}") for place, pair in enumerate(pairs, 1)]
    text = marks.Text("\n".join(["{:r}, {:r}"] * len(rows)), *chain(*pairs))
    panel.dragged = [DraggedData("rows", text)]


def covariance_scene(
    cloud: Cloud,
    view: View,
    start: Sequence[float],
    trail: Trail | None,
    truth: Sequence[float] | None,
) -> Scene:
    """`truth` is the means and Σ that simulated data came from."""
    section, axes = cloud.section(view.indices, view.log_cholesky), _axes(cloud, view, trail, start)
    starts = probe_start(cloud, view)
    floor = landscape.FLOOR if view.close else min(landscape.FLOOR, -0.4 * cloud.size)
    probes: Sequence[Live]
    if len(axes) == 2:
        path = None if trail is None else trail.accepted[:, view.indices]
        surface = Surface(section, axes, starts, "not positive definite", floor, avoid=path)
        probes, loglik = surface.probes, surface.loglik
        true_point = truth and (to_log_cholesky(truth[2:]) if view.log_cholesky else truth[2:])
        columns = surface.columns(
            None if true_point is None else [true_point[i] for i in view.indices]
        )
        flat = columns[0].panels[0]
        assert isinstance(flat, Panel)
        if cloud.result.theta:
            flat.marks += _search_marks(trail, start, view)
        (held,) = {0, 1, 2} - set(view.indices)
        other = cloud.section([held], view.log_cholesky)
        flat.title = Spoiler(
            f"{flat.title} at {other.symbols[0]} = {plain(other.centre[0], 3)}",
            f"Slice: {landscape.RELATIVE}, with {other.symbols[0]} held",
        )
        columns[0].share = 1.4
    else:
        probes = [
            probe(name, at, axis.low, axis.high)
            for name, at, axis in zip(section.names, starts, axes, strict=True)
        ]
        loglik = section.loglik(*probes)
        top = section.top_of(section.on_grid(*section.centre) + 0.5 * cloud.size)
        slices = [
            slice_panel(section, i, axes[i], probes[i], loglik - top, floor, main=i == 0)
            for i in range(3)
        ]
        solid = cone_solid(section, axes, probes, trail, walled=not view.log_cholesky)
        columns = [PanelStack([solid], 1.4), PanelStack([*slices], 0.6)]
    overlays = Overlays(
        lambda function: function(section.theta(*probes)), cloud.result.theta, truth
    )
    data = scatter_panel(cloud.result, overlays, ("first value", "second value"))
    data.leads = "data" if len(axes) == 2 else ""  # the 3-D picture and a slice need the room
    readouts = [
        landscape.position_readout(section.symbols, probes, axes),
        *landscape.loglik_readouts(loglik, section),
        Readout(marks.Text("−2ℓ = {:.3f}", -2 * loglik), when=np.isfinite(loglik)),
    ]
    hint = "Drag the probe to reshape the ellipse. In the grey there is none."
    if len(axes) == 3:
        hint = "Drag the probe along any of the three slices. Drag the 3-D picture to turn it."
    elif view.log_cholesky:
        hint = "Drag anywhere: in these coordinates every point is a valid Σ."
    cards = _cards(cloud, trail, start, view)
    return Scene([PanelStack([data]), *columns], readouts, cards, hint, measures={"ℓ": loglik})
