"""What the server does once, so that its first visitor waits no longer than its tenth."""

import asyncio
import gc
import logging
import pkgutil
import runpy
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from streamlit import net_util

import mle_core
from mle_core import workers
from pages.parts import assets, link
from pages.parts.course import LESSONS


def _core_modules() -> list[str]:
    found = (module.name for module in pkgutil.walk_packages(mle_core.__path__, "mle_core."))
    return [name for name in found if name != "mle_core.launcher"]


def _rehearse() -> None:
    """Run every lesson with no visitor: imports load, SymPy derives, and caches fill."""
    workers.start(preload=_core_modules())
    assets.compressed()
    # Streamlit warns at each call made outside a visit.
    logging.disable(logging.WARNING)
    try:
        for lesson in LESSONS:
            link.open_page(lesson.path)
            runpy.run_path(str(lesson.file))
    finally:
        logging.disable(logging.NOTSET)


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    # On meeting a strange origin, Streamlit would ask a public service for our address.
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None
    await asyncio.to_thread(_rehearse)
    # What is loaded by now lives for good, so no later collection need walk it.
    gc.freeze()
    try:
        yield
    finally:
        workers.stop()
