"""A visitor without a browser, for measuring a server on this machine."""

import asyncio
import contextlib
import gzip
import json
from collections.abc import AsyncIterator
from urllib.parse import urlencode, urlsplit

from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from mle_core.lessons.lesson import AnyLesson
from mle_core.lessons.settings import MAX_SEED
from pages.parts.host import bridge


class Visitor:
    def __init__(self, address: str, lesson: AnyLesson, values: dict[str, str]) -> None:
        self.lesson, self.values = lesson, values
        self._server = urlsplit(address)
        self._socket: ClientConnection | None = None
        self._bridge = ""

    async def request(self, method: str, path: str, body: bytes = b"") -> bytes:
        """The response's body. HTTP/1.0 ends it by hanging up, so there is nothing to parse."""
        reader, writer = await asyncio.open_connection(self._server.hostname, self._server.port)
        with contextlib.closing(writer):
            lines = [f"{method} /{path} HTTP/1.0", f"Host: {self._server.netloc}", "X-Lab: 1"]
            lines += ["Accept-Encoding: gzip", f"Content-Length: {len(body)}", "", ""]
            writer.write("\r\n".join(lines).encode() + body)
            head, _, content = (await reader.read()).partition(b"\r\n\r\n")
        if head.split()[1] != b"200":
            raise RuntimeError(f"/{path[:80]}: {content[:200]!r}")
        return gzip.decompress(content) if b"encoding: gzip" in head.lower() else content

    async def stage(self) -> bytes:
        link = json.dumps({"path": self.lesson.path, "values": self.values})
        return await self.request("POST", "api/stage", link.encode())

    async def text(self) -> None:
        assert self._socket, "The visitor has not arrived."
        request = bridge.run_request(self._bridge, self.lesson.path, self.values)
        await self._socket.send(request.SerializeToString())
        while True:
            message = ForwardMsg.FromString(await self._socket.recv(decode=False))
            self._bridge = self._bridge or bridge.announced_by(message)
            if message.HasField("script_finished"):
                return

    def new_sample(self) -> None:
        self.values = self.values | {"seed": str(int(self.values.get("seed", 0)) % MAX_SEED + 1)}

    @contextlib.asynccontextmanager
    async def visiting(self) -> AsyncIterator[None]:
        """Open the page and its text, and stay connected."""
        await self.request("GET", f"{self.lesson.path}?{urlencode(self.values)}")
        stream = f"ws://{self._server.netloc}/_stcore/stream"
        opening = connect(stream, max_size=None, compression=None, open_timeout=120, proxy=None)
        async with opening as self._socket:
            await self.text()
            await self.text()
            yield
