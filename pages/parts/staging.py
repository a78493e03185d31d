"""Computes stages for requests: in turn, with news of progress, and only while they are wanted."""

import asyncio
import json
import logging
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from starlette.responses import Response, StreamingResponse

from mle_core import jobs, uploads
from mle_core.errors import DataError
from mle_core.lessons.stage import stage_of
from pages.parts import stage
from pages.parts.host.turns import turns
from pages.parts.link import Link

T = TypeVar("T")

FAULT = "This page has hit a fault of its own. Your input is kept: try changing a value."
UPLOAD_LOST = b'{"uploadLost":true}'
#: After this long, the browser is told how far a job has got.
_PATIENCE_SECONDS = 0.25
#: Telling a long queue more often than this would use up the time that it is waiting for.
_QUEUED_SECONDS = 2.0
#: Less than the second request would cost, which a page with no first frame must make.
_READY_SECONDS = 0.06
_LINES = "application/x-ndjson"
_UNBUFFERED = {"X-Accel-Buffering": "no"}

#: Most of them only wait for a worker.
_threads = ThreadPoolExecutor(256, "stage")
_log = logging.getLogger(__name__)


class _Abandoned(Exception):
    """Nobody is waiting for this any more."""


class Task:
    """Work for one request, in a thread that takes its turn."""

    def __init__(self, may_wait: bool = True) -> None:
        self.label, self.done = "Working…", 0.0
        self.begun = self.abandoned = False
        self._may_wait = may_wait

    def start(self, work: Callable[[], T]) -> asyncio.Future[T]:
        def run() -> T:
            with turns.taken(), jobs.watched_by(self._waiting):
                self._note(0.0)
                return work()

        return asyncio.get_running_loop().run_in_executor(_threads, run)

    @contextmanager
    def _waiting(self, label: str) -> Iterator[jobs.OnProgress]:
        if not self._may_wait:
            raise _Abandoned
        self.label = label
        with turns.standing_aside():
            yield self._note

    def _note(self, done: float) -> None:
        if self.abandoned:
            raise _Abandoned
        self.begun, self.done = True, done


def _report_fault(fault: Exception) -> DataError:
    if isinstance(fault, _Abandoned | uploads.UploadLost):
        raise fault
    _log.error("A stage failed", exc_info=fault)
    return DataError(FAULT)


def staged(link: Link, held: str = "") -> bytes:
    """The browser's message. `held` is the digest of the scene that it has already."""
    try:
        shown = stage_of(link.lesson, link.values, _report_fault)
    except uploads.UploadLost:
        return UPLOAD_LOST
    return stage.message(shown, held, turns.is_crowded)


async def _progress(task: Task, message: asyncio.Future[bytes]) -> AsyncIterator[bytes]:
    """A line for each tick, and then the stage. A browser that hangs up stops the job."""
    try:
        while not message.done():
            yield json.dumps({"working": task.label, "done": task.done}).encode() + b"\n"
            pause = _PATIENCE_SECONDS if task.begun else _QUEUED_SECONDS
            await asyncio.wait([message], timeout=pause)
        yield message.result()
    finally:
        task.abandoned = True
        message.cancel()


async def stage_response(link: Link, held: str) -> Response:
    task = Task()
    message = task.start(lambda: staged(link, held))
    await asyncio.wait([message], timeout=_PATIENCE_SECONDS)
    if message.done():
        return Response(message.result(), media_type=_LINES)
    return StreamingResponse(_progress(task, message), 200, _UNBUFFERED, _LINES)


async def ready_stage(link: Link) -> bytes | None:
    """The stage, if it is ready at once. It starts no job in a worker."""
    task = Task(may_wait=False)
    try:
        return await asyncio.wait_for(task.start(lambda: staged(link)), _READY_SECONDS)
    except (TimeoutError, _Abandoned):
        task.abandoned = True
        return None
