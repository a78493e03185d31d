"""A scene as the JSON that the browser draws."""

import base64
import hashlib
import json
import math
import string
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mle_core.figures.live import Condition, Live, Variable, evaluate, switch
from mle_core.figures.marks import Choice, Mark, Spoiler, Text
from mle_core.figures.plotly_spec import Spec, panel_spec, solid_spec, tick_characters
from mle_core.figures.scene import Handle, Panel, Scene, Solid
from mle_core.figures.theme import ANSWER_ROLES, COLOURS


@dataclass(frozen=True)
class PackedScene:
    """Plain data, so a worker process can return it and a cache can hold it."""

    json: bytes
    variables: tuple[Variable, ...]
    digest: str
    on_release: tuple[Live, ...] = field(default=(), compare=False)
    """The scene's `at_rest` values, which the browser cannot compute."""

    def rest(self, state: Mapping[str, float]) -> dict[str, str]:
        """Those values at `state`, and where that is, under the names that the graph reads."""
        found = {}
        for index, value in enumerate(self.on_release):
            found[_rest_name(index)] = evaluate(value, state)
            for probe in value.args[1:]:
                found[_rest_name(probe.variable.name)] = evaluate(probe, state)
        return {name: json.dumps(float(number)) for name, number in found.items()}


def _rest_name(key: int | str) -> str:
    return f"at rest {key}"


def _encode(values: Any, dtype: str) -> Spec:
    raw = base64.b64encode(np.asarray(values, dtype="<" + dtype).tobytes()).decode()
    return {"dtype": dtype, "bdata": raw}


def _plotly_array(values: Any) -> Any:
    """Plotly's typed-array form, in single precision where that is finer than a pixel."""
    if isinstance(values, np.generic):
        return values.item()
    finite = np.isfinite(values)
    shown = values[finite]
    low, high = (float(shown.min()), float(shown.max())) if shown.size else (0.0, 0.0)
    size = max(-low, high)
    single = 1e-30 < size < min(1e30, 100 * (high - low))
    spec = _encode(np.where(finite, values, np.nan), "f4" if single else "f8")
    return spec | ({"shape": ",".join(map(str, values.shape))} if values.ndim > 1 else {})


class _Graph:
    """The scene's live values as a list of nodes, each after those it is computed from."""

    def __init__(self) -> None:
        self.nodes: list[list[Any]] = []
        self.variables: dict[str, Variable] = {}
        self.on_release: list[Live] = []
        self._by_content: dict[tuple[Any, ...], int] = {}
        # Holding the value keeps its id from being reused.
        self._by_identity: dict[int, tuple[int, Any]] = {}

    def add(self, value: Any) -> int:
        if id(value) not in self._by_identity:
            node = self._describe(value)
            if node not in self._by_content:
                self._by_content[node] = len(self.nodes)
                self.nodes.append(list(node))
            self._by_identity[id(value)] = self._by_content[node], value
        return self._by_identity[id(value)][0]

    def _describe(self, value: Any) -> tuple[Any, ...]:
        if isinstance(value, Live):
            if value.op == "input":
                return ("variable", *value.args)
            if value.op == "at_rest":
                return self._describe(self._sent_on_release(value))
            if value.variable:
                self.variables.setdefault(value.variable.name, value.variable)
                return "variable", value.variable.name
            return (value.op, *map(self.add, value.args))
        if not isinstance(value, int | float) and np.ndim(value):
            return "array", _encode(value, "f8")["bdata"]
        number = float(value)
        return "number", number if math.isfinite(number) else json.dumps(number)

    def _sent_on_release(self, value: Live) -> Live:
        sent = Live("input", _rest_name(len(self.on_release)))
        self.on_release.append(value)
        for probe in value.args[1:]:
            unmoved = probe == Live("input", _rest_name(probe.variable.name))
            sent = Live("where", unmoved, sent, math.nan)
        return sent

    def text(self, text: Any) -> list[Any]:
        """Words as a list of strings, {value, format} and {value, options}."""
        if isinstance(text, str):
            return [text]
        if isinstance(text, Choice):
            options = [each if isinstance(each, str) else self.text(each) for each in text.options]
            return [{"value": self.add(text.index), "options": options}]
        pieces: list[Any] = []
        values = iter(text.values)
        for words, slot, number_format, _ in string.Formatter().parse(text.template):
            pieces.append(words)
            if slot is not None:
                value = next(values)
                if isinstance(value, str | Choice | Text):
                    pieces += self.text(value)
                else:
                    pieces.append({"value": self.add(value), "format": number_format or ".4g"})
        return pieces


def _look(mark: Mark, graph: _Graph) -> Spec:
    fields = "kind", "role", "width", "dash", "opacity", "size", "symbol", "name"
    return {name: getattr(mark, name) for name in fields} | {"when": graph.add(mark.when)}


def _overlay_mark(mark: Mark, graph: _Graph) -> Spec:
    packed = _look(mark, graph) | {"coordinates": [graph.add(each) for each in mark.coordinates]}
    if mark.kind == "label":
        packed |= {"text": graph.text(mark.text), "side": mark.side}
    return packed


def _handle(handle: Handle, graph: _Graph) -> Spec:
    pointer = Live("input", "pointer x"), Live("input", "pointer y")
    if handle.moves:
        moves = dict(handle.moves(*pointer))
    else:
        pairs = zip((handle.x, handle.y), pointer, strict=True)
        moves = {
            own.variable.name: to for own, to in pairs if isinstance(own, Live) and own.variable
        }
    return {
        "x": graph.add(handle.x),
        "y": graph.add(handle.y),
        "label": handle.label,
        "moves": {name: graph.add(value) for name, value in moves.items()},
        "magnet": handle.magnet,
        "main": handle.main,
    }


def _panel(panel: Panel | Solid, graph: _Graph) -> Spec:
    common = {"title": panel.title, "description": panel.description, "when": graph.add(panel.when)}
    if isinstance(panel, Solid):
        point = panel.point and [graph.add(each) for each in panel.point]
        return common | {"solid": True, "figure": solid_spec(panel), "point": point}
    marks = [mark for mark in panel.marks if isinstance(mark.when, Live) or mark.when]
    return common | {
        "figure": panel_spec(panel, (mark for mark in marks if not mark.on_overlay)),
        "marks": [_overlay_mark(mark, graph) for mark in marks if mark.on_overlay],
        "legend": [_look(mark, graph) for mark in marks if mark.name and mark.listed],
        "handles": [_handle(handle, graph) for handle in panel.handles],
        "finding": panel.finding,
        "leads": panel.leads,
        "height": panel.height,
        "veiledRanges": [panel.x.veiled, panel.y.veiled],
        "tickCharacters": tick_characters(panel.x),
        "equalScales": graph.add(panel.equal_scales),
    }


def _veils(scene: Scene) -> dict[str, str]:
    """What stands in for each title or hint that would give the answer away."""
    words = [scene.hint, *(card.title for card in scene.cards)]
    for panel in (each for column in scene.columns for each in column.panels):
        axes = panel.axes if isinstance(panel, Solid) else (panel.x, panel.y)
        words += [panel.title, panel.description, *(axis.title for axis in axes)]
    return {each: each.veiled for each in words if isinstance(each, Spoiler)}


def pack(scene: Scene) -> PackedScene:
    graph = _Graph()
    columns = [
        {"share": column.share, "panels": [_panel(panel, graph) for panel in column.panels]}
        for column in scene.columns
    ]
    readouts = [
        {"text": graph.text(each.text), "role": each.role, "when": graph.add(each.when)}
        for each in scene.readouts
    ]
    cards = [
        vars(card) | {"headline": graph.text(card.headline), "detail": graph.text(card.detail)}
        for card in scene.cards
    ]
    graph.add(switch("answer", "Show the answer", on=not scene.guess_first))
    content = {
        "columns": columns,
        "readouts": readouts,
        "cards": cards,
        "hint": scene.hint,
        "veils": _veils(scene),
        "guessFirst": scene.guess_first,
        "redrawn": scene.redrawn,
        "dragged": [vars(each) | {"text": graph.text(each.text)} for each in scene.dragged],
        "measures": {name: graph.add(value) for name, value in scene.measures.items()},
        "nodes": graph.nodes,
        "variables": [vars(variable) for variable in graph.variables.values()],
        "colours": COLOURS,
        "answerRoles": ANSWER_ROLES,
    }
    text = json.dumps(content, default=_plotly_array, separators=(",", ":"), allow_nan=False)
    encoded = text.encode()
    digest = hashlib.blake2b(encoded, digest_size=8).hexdigest()
    return PackedScene(encoded, tuple(graph.variables.values()), digest, tuple(graph.on_release))


def pack_condition(condition: Condition) -> list[list[Any]]:
    """A graph of its own, whose last node is the condition."""
    graph = _Graph()
    graph.add(condition)
    return graph.nodes


def build_packed(build: Callable[..., Scene], *args: Any) -> PackedScene:
    """`pack(build(*args))`, as a job that a worker can run."""
    return pack(build(*args))
