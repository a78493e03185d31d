"""Panels as Plotly figure dictionaries, which skip the cost of `go.Figure`'s validation."""

import html
import math
from collections.abc import Iterable

import numpy as np

from mle_core.figures.marks import Mark
from mle_core.figures.scene import Axis, Panel, Solid
from mle_core.figures.theme import paint
from mle_core.numerics.arrays import Array

Spec = dict[str, object]

_CLEAR = "rgba(0,0,0,0)"
_PAGE = {"paper_bgcolor": _CLEAR, "showlegend": False, "font": {"color": paint("data", 0.85)}}


def _path(mark: Mark, panel: Panel) -> tuple[Array, Array]:
    """The mark's outline as x and y arrays, with NaN between its pieces."""
    parts = np.broadcast_arrays(*(np.atleast_1d(each) * 1.0 for each in mark.coordinates))
    if len(parts) == 2:
        return parts[0], parts[1]
    x0, y0, x1, y1 = (
        np.where(np.isinf(part), np.where(part > 0, axis.at(1.1), axis.at(-0.1)), part)
        for part, axis in zip(parts, (panel.x, panel.y) * 2, strict=True)
    )
    gap = np.full(len(x0), np.nan)
    if mark.kind == "bars":
        return np.ravel([x0, x0, x1, x1, x0, gap], "F"), np.ravel([y0, y1, y1, y0, y0, gap], "F")
    return np.ravel([x0, x1, gap], "F"), np.ravel([y0, y1, gap], "F")


def trace(mark: Mark, panel: Panel) -> Spec:
    x, y = _path(mark, panel)
    colour = paint(mark.role, mark.opacity)
    common = {"type": "scatter", "x": x, "y": y, "meta": mark.role, "hoverinfo": "skip"}
    common["name"] = mark.name
    if mark.kind == "dots":
        outline = {"width": 1.6 if mark.symbol.endswith("open") else 0}
        marker = {"color": colour, "size": mark.size, "symbol": mark.symbol, "line": outline}
        return {**common, "mode": "markers", "marker": marker}
    stroke = {"color": colour, "width": mark.width, "dash": mark.dash}
    if mark.kind in ("area", "bars"):
        stroke["color"] = paint(mark.role, 0.7)
        common |= {"fill": "toself", "fillcolor": colour}
    return {**common, "mode": "lines", "line": stroke}


def _needs_every_digit(axis: Axis) -> bool:
    """Whether the ticks differ only in late digits, which a power of ten would not shorten."""
    return 1 < 1e-3 * abs(axis.low) < 1e12 and axis.span < 1e-3 * abs(axis.low)


def _axis(axis: Axis) -> Spec:
    spec = {
        # Plotly reads a few HTML tags in titles, and a title may be a visitor's column name.
        "title": {"text": html.escape(axis.title, quote=False)},
        "range": [axis.low, axis.high],
        "gridcolor": paint("guide", 0.14),
        "linecolor": paint("guide", 0.6),
        "zeroline": False,
        "exponentformat": "none" if _needs_every_digit(axis) else "power",
        "minexponent": 5,
    }
    if axis.ticks is not None:
        names = [html.escape(name, quote=False) for name in axis.ticks.values()]
        spec |= {"tickvals": [float(value) for value in axis.ticks], "ticktext": names}
    return spec


def tick_characters(axis: Axis) -> int:
    if axis.ticks is not None:
        return max(map(len, axis.ticks.values()), default=0)
    decimals = max(0, -math.floor(math.log10(axis.span / 5)))
    longest = max(len(f"{end:,.{decimals}f}") for end in (axis.low, axis.high))
    return min(16 if _needs_every_digit(axis) else 9, longest)


def panel_spec(panel: Panel, marks: Iterable[Mark]) -> Spec:
    flat: Spec = {"showline": True, "constrain": "domain", "tickangle": 0}
    # Hiding labels that overhang the figure makes Plotly measure each one. Short ones have room.
    if tick_characters(panel.x) <= 5:
        flat["ticklabeloverflow"] = "allow"
    # Margins are worked out here because `automargin` draws every figure twice.
    left = 8 + 7 * tick_characters(panel.y) + (24 if panel.y.title else 0)
    bottom = 42 if panel.x.title else 4 if panel.x.ticks == {} else 22
    layout = {
        **_PAGE,
        "plot_bgcolor": _CLEAR,
        "margin": {"l": left, "r": 12, "t": 6, "b": bottom},
        # Set down, or a label in the corner would touch the lowest of the other axis.
        "xaxis": _axis(panel.x) | flat | {"ticklabelstandoff": 3},
        "yaxis": _axis(panel.y) | flat,
    }
    return {"data": [trace(mark, panel) for mark in marks], "layout": layout}


def solid_spec(solid: Solid) -> Spec:
    walls = {"showbackground": False, "gridcolor": paint("guide", 0.4), "nticks": 5}
    axes = {
        f"{name}axis": _axis(axis) | walls for name, axis in zip("xyz", solid.axes, strict=True)
    }
    camera = {"eye": {"x": 1.35, "y": -1.67, "z": 0.81}, "center": {"x": 0, "y": 0, "z": -0.18}}
    layout = {
        **_PAGE,
        "margin": dict.fromkeys("lrtb", 0),
        "scene": {**axes, "aspectmode": "cube", "camera": camera},
    }
    return {"data": solid.traces, "layout": layout}
