"""A visitor without a browser: Streamlit's own messages over a real websocket."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator
from typing import Any

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import ClientConnection, connect


class Client:
    def __init__(self, socket: ClientConnection, address: str, link: str) -> None:
        self._socket, self._address = socket, address
        self.page, _, self.query = link.partition("?")
        self.widgets: dict[str, Any] = {}
        """The page's widgets by key."""
        self.messages: list[str] = []
        self.received = 0
        self._changes = 0

    async def run(self, *changed: WidgetState) -> float:
        """Ask for a run, and return the seconds until all of the page has arrived."""
        request = BackMsg()
        request.rerun_script.page_name = self.page
        request.rerun_script.query_string = self.query
        request.rerun_script.widget_states.widgets.extend(changed)
        start, self.received, self.messages = time.perf_counter(), 0, []
        await self._socket.send(request.SerializeToString())
        while True:
            raw = await self._socket.recv(decode=False)
            self.received += len(raw)
            message = ForwardMsg.FromString(raw)
            kind = message.WhichOneof("type")
            if kind == "delta":
                self._note(message.delta.new_element)
            elif kind == "page_info_changed":
                self.query = message.page_info_changed.query_string
            elif (
                kind == "script_finished"
                and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
            ):
                return time.perf_counter() - start

    def _note(self, element: Any) -> None:
        kind = element.WhichOneof("type")
        if kind in ("button", "button_group", "file_uploader"):
            widget = getattr(element, kind)
            self.widgets[widget.id.split("-", 2)[-1]] = widget
        elif kind == "alert" and element.alert.format == element.alert.ERROR:
            self.messages.append(element.alert.body)
        elif kind == "exception":
            self.messages.append(element.exception.message)

    async def change(self) -> float:
        """Draw a new sample where the page can; else load its next "What if…" case."""
        self._changes += 1
        if "simulate" in self.widgets:
            return await self.run(WidgetState(id=self.widgets["simulate"].id, trigger_value=True))
        if "case" not in self.widgets:
            return await self.run()
        cases = self.widgets["case"]
        choice = WidgetState(id=cases.id)
        choice.string_array_value.data.append(
            cases.options[self._changes % len(cases.options)].content
        )
        return await self.run(choice)

    async def upload(self, name: str, content: bytes) -> WidgetState:
        """Send a file as a browser does, and return the uploader's state with that file in it."""
        request = BackMsg()
        request.file_urls_request.file_names.append(name)
        await self._socket.send(request.SerializeToString())
        reply = ForwardMsg()
        while not reply.HasField("file_urls_response"):
            reply.ParseFromString(await self._socket.recv(decode=False))
        (urls,) = reply.file_urls_response.file_urls
        await asyncio.to_thread(self._put, urls.upload_url, name, content)
        chosen = WidgetState(id=self.widgets["upload"].id)
        chosen.file_uploader_state_value.uploaded_file_info.add(file_id=urls.file_id, name=name)
        return chosen

    def _put(self, path: str, name: str, content: bytes) -> None:
        with requests.Session() as http:
            http.trust_env = False
            token = str(http.get(f"{self._address}/_stcore/health").cookies["_streamlit_xsrf"])
            headers, files = {"X-Xsrftoken": token}, {"file": (name, content)}
            http.put(self._address + path, headers=headers, files=files).raise_for_status()


@contextlib.asynccontextmanager
async def visiting(address: str, link: str) -> AsyncIterator[Client]:
    stream = address.replace("http", "ws", 1) + "/_stcore/stream"
    async with connect(
        stream, max_size=None, compression=None, open_timeout=120, proxy=None
    ) as socket:
        yield Client(socket, address, link)
