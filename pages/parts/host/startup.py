"""What the server does once, so that its first visitor waits no longer than its tenth."""

import asyncio
import gc
import pkgutil
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from streamlit import net_util
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.runtime import Runtime, SessionClient
from threadpoolctl import threadpool_limits

import mle_core
from mle_core import jobs, workers
from mle_core.course import LESSONS
from pages.parts.host import assets, bridge
from pages.parts.link import Link
from pages.parts.staging import Task, staged

_SECONDS_A_LESSON = 300
_SWEEP_SECONDS = 5


class _Rehearsal(SessionClient):
    """A visitor within the server, for whom imports load, SymPy derives and caches fill."""

    def __init__(self) -> None:
        self._finished = asyncio.Event()
        self._bridge = ""

    def write_forward_msg(self, msg: ForwardMsg) -> None:
        if msg.WhichOneof("type") == "script_finished":
            self._finished.set()
        self._bridge = self._bridge or bridge.announced_by(msg)

    async def visit_every_lesson(self) -> None:
        runtime = Runtime.instance()
        session = runtime.connect_session(self, {})
        for lesson in [LESSONS[0], *LESSONS]:
            await Task().start(partial(staged, Link(lesson, {})))
            request = bridge.run_request(self._bridge, lesson.path, {})
            self._finished.clear()
            runtime.handle_backmsg(session, request)
            await asyncio.wait_for(self._finished.wait(), _SECONDS_A_LESSON)
        runtime.close_session(session)


def _core_modules() -> list[str]:
    found = (module.name for module in pkgutil.walk_packages(mle_core.__path__, "mle_core."))
    return [name for name in found if name != "mle_core.launcher"]


async def _free_overdue_data() -> None:
    """A cache frees memory only when it is written to, and the last visitor may have left."""
    while True:
        await asyncio.sleep(_SWEEP_SECONDS)
        jobs.private.expire(later=_SWEEP_SECONDS)


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    # On meeting a strange origin, Streamlit would ask a public service for our address.
    for look_up in ("get_external_ip", "get_internal_ip"):
        setattr(net_util, look_up, lambda: None)
    # The thread that sends messages gives up the interpreter after each one. At the default 5 ms
    # a turn, running pages would keep it waiting for most of a busy second.
    sys.setswitchinterval(0.0005)
    # The matrices are tiny, and the algebra's spare threads would spin on the other cores.
    threadpool_limits(1)
    sweeping = asyncio.create_task(_free_overdue_data())
    try:
        workers.start(preload=_core_modules())
        assets.compressed()
        await _Rehearsal().visit_every_lesson()
        # What is loaded by now lives for good, so no later collection need walk it.
        gc.freeze()
        # A scene's thousands of short-lived objects would set off collections of every session.
        gc.set_threshold(50_000)
        yield
    finally:
        sweeping.cancel()
        workers.stop()
