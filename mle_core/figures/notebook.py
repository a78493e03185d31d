"""A scene's panel as an ordinary Plotly figure, frozen at one position of the probe."""

import dataclasses
import html
from collections.abc import Mapping
from typing import Any

import plotly.graph_objects as go

from mle_core.figures.live import evaluate
from mle_core.figures.plotly_spec import panel_spec
from mle_core.figures.scene import Panel
from mle_core.figures.theme import COLOURS


def _coloured(spec: Any) -> Any:
    if isinstance(spec, list):
        return [_coloured(each) for each in spec]
    if not isinstance(spec, dict):
        return spec
    return {
        key: _rgba(value) if key.endswith("color") else _coloured(value)
        for key, value in spec.items()
    }


def _rgba(paint: Any) -> str:
    if not paint.startswith("@"):
        return paint
    role, alpha = paint[1:].split(":")
    red, green, blue, opacity = bytes.fromhex(COLOURS[role][0][1:] + alpha)
    return f"rgba({red},{green},{blue},{opacity / 255:.2f})"


def figure(panel: Panel, state: Mapping[str, float] | None = None) -> go.Figure:
    """`panel` with its variables at `state`, or where they start."""
    frozen = [
        dataclasses.replace(
            mark, coordinates=tuple(evaluate(each, state) for each in mark.coordinates)
        )
        for mark in panel.marks
        if evaluate(mark.when, state)
    ]
    shapes = [mark for mark in frozen if mark.kind != "label"]
    drawn = go.Figure(_coloured(panel_spec(panel, shapes)))
    for mark in frozen:
        if mark.kind == "label" and isinstance(mark.text, str):
            x, y = mark.coordinates
            font = {"color": COLOURS[mark.role][0]}
            drawn.add_annotation(x=x, y=y, text=html.escape(mark.text), font=font, showarrow=False)
    return drawn.update_layout(title=html.escape(panel.title), margin_t=40)
