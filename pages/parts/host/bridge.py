"""The one Streamlit component. It brings the link from the browser, and places our own markup."""

import json
from collections.abc import Mapping

import streamlit as st
from streamlit.proto.WidgetStates_pb2 import WidgetState

from pages.parts.link import Link

_JS = "export default (component) => window.lab.mount(component);"
_component = st.components.v2.component("bridge", js=_JS, isolate_styles=False)
KEY = "link"


def received() -> tuple[Link, int] | None:
    """The link that the browser last sent, and its serial number.

    It comes whole with every run, so a session that is new after a reconnection has it too.
    """
    sent = _component(key=KEY, data=b'{"kind":"link"}', on_sent_change=lambda: None)["sent"]
    try:
        return Link.sent(sent), int(sent["serial"])
    except (ValueError, TypeError, KeyError):
        return None


def sending(widget_id: str, path: str, values: Mapping[str, str], serial: int = 0) -> WidgetState:
    """What a browser sends, for a visitor that has none."""
    sent = {"path": path, "values": values, "serial": serial}
    return WidgetState(id=widget_id, json_value=json.dumps({"sent": sent}))


def place(key: str, message: bytes) -> None:
    """Hand JSON to the page's script. Bytes pass through Streamlit untouched."""
    _component(key=key, data=message)
