"""The one Streamlit component. It brings the link from the browser, and places our own markup."""

import json
from collections.abc import Mapping

import streamlit as st
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from pages.parts.link import Link

_JS = "export default (component) => window.lab.mount(component);"
_component = st.components.v2.component("bridge", js=_JS, isolate_styles=False)
_KEY = "link"


def received() -> tuple[Link, int] | None:
    """The link that the browser last sent, and its serial number.

    It comes whole with every run, so a session that is new after a reconnection has it too.
    """
    sent = _component(key=_KEY, data=b'{"kind":"link"}', on_sent_change=lambda: None)["sent"]
    try:
        return Link.sent(sent), int(sent["serial"])
    except (ValueError, TypeError, KeyError):
        return None


def announced_by(message: ForwardMsg) -> str:
    """The id of the component that takes the link, if `message` brings it."""
    widget = message.delta.new_element.bidi_component.id
    return widget if widget.endswith(f"-{_KEY}") else ""


def run_request(widget: str, path: str, values: Mapping[str, str]) -> BackMsg:
    """What a browser sends. Its first run knows no `widget`, and only brings that."""
    request, sent = BackMsg(), {"path": path, "values": values, "serial": 0}
    request.rerun_script.SetInParent()
    if widget:
        request.rerun_script.widget_states.widgets.add(
            id=widget, json_value=json.dumps({"sent": sent})
        )
    return request


def place(key: str, message: bytes) -> None:
    """Hand JSON to the page's script. Bytes pass through Streamlit untouched."""
    _component(key=key, data=message)
