"""What the server does once, so that its first visitor waits no longer than its tenth."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from mle_core import workers
from pages.parts import assets


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    assets.compressed()
    try:
        yield
    finally:
        workers.stop()
