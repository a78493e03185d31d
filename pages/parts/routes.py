"""What the browser asks for, each a function of the link: a stage, a file, a QR code."""

import asyncio
import json
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response, StreamingResponse
from starlette.routing import Route

from mle_core import jobs, uploads
from mle_core.errors import DataError
from mle_core.lessons.settings import Waiting
from mle_core.lessons.stage import stage_of
from mle_core.reading.limits import MAX_BYTES, MAX_MEGABYTES
from pages.parts import sharing, stage
from pages.parts.host.turns import turns
from pages.parts.link import Link

T = TypeVar("T")

FAULT = "This page has hit a fault of its own. Your input is kept: try changing a value."
_MOST_LINK_BYTES = 6 * 2**20
#: After this long, the browser is told how far a job has got.
_PATIENCE_SECONDS = 0.25
_UNBUFFERED = {"Content-Encoding": "identity", "X-Accel-Buffering": "no"}
_UPLOAD_LOST = b'{"uploadLost":true}'

#: Most of them only wait for a worker.
_threads = ThreadPoolExecutor(256, "stage")
_log = logging.getLogger(__name__)


class _Abandoned(Exception):
    """The visitor has moved on."""


class _Task:
    """Work for one request, in a thread that takes its turn."""

    def __init__(self) -> None:
        self.label, self.done, self.abandoned = "Working…", 0.0, False

    def start(self, work: Callable[[], T]) -> asyncio.Future[T]:
        def run() -> T:
            with turns.taken(), jobs.watched_by(self._waiting):
                self._note(0.0)
                return work()

        return asyncio.get_running_loop().run_in_executor(_threads, run)

    @contextmanager
    def _waiting(self, label: str) -> Iterator[jobs.Progress]:
        self.label = label
        with turns.standing_aside():
            yield self._note

    def _note(self, done: float) -> None:
        if self.abandoned:
            raise _Abandoned
        self.done = done


async def _body(request: Request, most: int, refusal: str) -> bytes:
    # Another site's form cannot set a header, and its scripts would need our leave.
    if "x-lab" not in request.headers:
        raise HTTPException(403, "Only the app's own pages may ask this.")
    chunks, size = [], 0
    try:
        async for chunk in request.stream():
            if (size := size + len(chunk)) > most:
                raise HTTPException(413, refusal)
            chunks.append(chunk)
    except ClientDisconnect:
        raise HTTPException(400) from None
    return b"".join(chunks)


async def _link(request: Request) -> Link:
    refusal = "That is too much text for a box. Upload it as a file on “Fit your data”."
    try:
        return Link.sent(json.loads(await _body(request, _MOST_LINK_BYTES, refusal)))
    except (ValueError, RecursionError):
        raise HTTPException(400, "This is not a link.") from None


def _staged(link: Link) -> bytes:
    try:
        return stage.message(stage_of(link.lesson, link.values, _report_fault))
    except uploads.UploadLost:
        return _UPLOAD_LOST


def _report_fault(fault: Exception) -> DataError:
    if isinstance(fault, _Abandoned | uploads.UploadLost):
        raise fault
    _log.error("A stage failed", exc_info=fault)
    return DataError(FAULT)


async def _progress(task: _Task, staged: asyncio.Future[bytes]) -> AsyncIterator[bytes]:
    """A line for each tick, and then the stage. A browser that hangs up stops the job."""
    try:
        while not staged.done():
            yield json.dumps({"working": task.label, "done": task.done}).encode() + b"\n"
            await asyncio.wait([staged], timeout=_PATIENCE_SECONDS)
        yield staged.result()
    finally:
        task.abandoned = True
        staged.cancel()


async def _stage(request: Request) -> Response:
    link, task = await _link(request), _Task()
    staged = task.start(lambda: _staged(link))
    await asyncio.wait([staged], timeout=_PATIENCE_SECONDS)
    if staged.done():
        return Response(staged.result(), media_type="application/x-ndjson")
    return StreamingResponse(_progress(task, staged), 200, _UNBUFFERED, "application/x-ndjson")


async def _file(request: Request) -> Response:
    link, name = await _link(request), request.query_params.get("name", "")

    def make() -> Response:
        lesson = link.lesson
        try:
            files = lesson.files(lesson.read(lesson.form(link.values))) if lesson.files else {}
            if name not in files:
                raise Waiting
            return Response(files[name](), media_type="application/octet-stream")
        except uploads.UploadLost:
            return Response(_UPLOAD_LOST, 410)
        except Waiting:
            return PlainTextResponse("This page has no such file now.", 404)
        except DataError as refusal:
            return PlainTextResponse(str(refusal), 422)

    return await _Task().start(make)


async def _upload(request: Request) -> Response:
    content = await _body(request, MAX_BYTES, f"The file is larger than {MAX_MEGABYTES} MB.")
    upload = uploads.Upload(request.query_params.get("name", "")[-200:], content)
    return PlainTextResponse(await _Task().start(lambda: uploads.hold(upload)))


async def _share(request: Request) -> Response:
    address = await _body(request, sharing.LONGEST_ADDRESS, "This address is too long to share.")
    picture = await _Task().start(lambda: sharing.qr_code(address.decode(errors="replace")))
    return PlainTextResponse(picture)


def routes(base: str) -> list[Route]:
    handlers: dict[str, Callable[[Request], Awaitable[Response]]] = {
        "stage": _stage,
        "file": _file,
        "upload": _upload,
        "qr": _share,
    }
    return [Route(f"{base}/api/{name}", each, methods=["POST"]) for name, each in handlers.items()]
