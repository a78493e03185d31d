"""Puts a scene on the page, and keeps what the visitor drags in the link."""

import json
from time import sleep
from typing import Any

import streamlit as st

from mle_core.figures.packing import PackedScene, pack
from mle_core.figures.scene import Scene
from pages.parts import link
from pages.parts.host import assets
from pages.parts.host.turns import turns

_component = st.components.v2.component(
    "explorer", js=(assets.FOLDER / "mount.js").read_text("utf-8"), isolate_styles=False
)
_MAIN = "at"
#: Seconds for the browser to draw the plots, before it is sent formulas to typeset below them.
_HEAD_START = 0.02
#: A new visitor's browser must first fetch its widgets, and then a typesetter and a highlighter.
_FIRST_HEAD_START = 0.4


def explorer(scene: Scene | PackedScene, key: str = _MAIN, *, rerun: bool = False) -> None:
    """Draw `scene`. Its variables appear in the link as `<key>.<name>`.

    The page's main explorer fills the first screen; give any other a `key` of its own. A release
    reruns only the explorer, unless `rerun` says that the page reads `position`.
    """
    packed = pack(scene) if isinstance(scene, Scene) else scene
    (_mount if rerun else _mount_alone)(packed, key)
    if key == _MAIN:
        returning, st.session_state["has-drawn"] = "has-drawn" in st.session_state, True
        with turns.standing_aside():
            sleep(_HEAD_START if returning else _FIRST_HEAD_START)


def position(name: str, default: float, key: str = _MAIN) -> float:
    """Where the visitor last left a variable. Needs `explorer(..., rerun=True)`."""
    linked = link.number(f"{key}.{name}", -1e300, 1e300)
    return default if linked is None else linked


def _mount(packed: PackedScene, key: str) -> None:
    state = {}
    for variable in packed.variables:
        whole = variable.kind == "switch"
        linked = link.number(f"{key}.{variable.name}", variable.low, variable.high, whole)
        state[variable.name] = variable.start if linked is None else linked

    def store() -> None:
        moved: dict[str, Any] = st.session_state[f"explorer-{key}"]["moved"] or {}
        for variable in packed.variables:
            value = moved.get(variable.name, variable.start)
            spelled = None if value == variable.start else link.spell(value)
            link.update({f"{key}.{variable.name}": spelled})

    link.publish()
    message = {
        "assets": assets.address(),
        "modules": assets.MODULES,
        "digest": packed.digest,
        "epoch": link.current().epoch,
        "projector": link.get(link.PROJECTOR) == "1",
        "fill": key == _MAIN,
        "state": state,
        "rest": packed.rest(state),
    }
    # Bytes pass through untouched; a dict would be encoded twice more on the way.
    data = b'{"scene":' + packed.json + b"," + json.dumps(message)[1:].encode()
    _component(key=f"explorer-{key}", data=data, on_moved_change=store)


_mount_alone = st.fragment(_mount)
