"""A visitor to an app made of Streamlit's own widgets, over a real websocket."""

import contextlib
from collections.abc import AsyncIterator

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import ClientConnection, connect


class Client:
    def __init__(self, socket: ClientConnection, link: str) -> None:
        self._socket, self._button = socket, ""
        self._page, _, self._query = link.partition("?")

    async def run(self, *changed: WidgetState) -> None:
        """Ask for a run, and wait until all of the page has arrived."""
        request = BackMsg()
        request.rerun_script.page_name = self._page
        request.rerun_script.query_string = self._query
        request.rerun_script.widget_states.widgets.extend(changed)
        await self._socket.send(request.SerializeToString())
        while True:
            message = ForwardMsg.FromString(await self._socket.recv(decode=False))
            if (button := message.delta.new_element.button.id).endswith("-simulate"):
                self._button = button
            elif message.HasField("page_info_changed"):
                self._query = message.page_info_changed.query_string
            elif (
                message.HasField("script_finished")
                and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
            ):
                return

    async def simulate(self) -> None:
        assert self._button, "The page has no button that simulates."
        await self.run(WidgetState(id=self._button, trigger_value=True))


@contextlib.asynccontextmanager
async def visiting(address: str, link: str) -> AsyncIterator[Client]:
    stream = address.replace("http", "ws", 1) + "/_stcore/stream"
    async with connect(
        stream, max_size=None, compression=None, open_timeout=120, proxy=None
    ) as socket:
        yield Client(socket, link)
