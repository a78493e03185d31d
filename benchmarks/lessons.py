"""Every page's time on the server for one visitor: for a change, and on a large input."""

import asyncio
import time
from collections.abc import Awaitable
from statistics import median
from urllib.parse import parse_qsl

from benchmarks.classroom import can_simulate, change
from benchmarks.contenders import OURS
from mle_core.course import LESSONS
from mle_core.lessons.lesson import AnyLesson
from pages.parts.host.visitor import Visitor


async def _milliseconds(step: Awaitable[object]) -> float:
    start = time.perf_counter()
    await step
    return 1e3 * (time.perf_counter() - start)


async def _time(address: str, lesson: AnyLesson) -> str:
    visitor, pictures, texts, large = Visitor(address, lesson, {}), [], [], []
    async with visitor.visiting():
        simulates = can_simulate(await visitor.stage())
        for turn in range(len(lesson.cases) or 5):
            change(visitor, turn, simulates)
            pictures.append(await _milliseconds(visitor.stage()))
            texts.append(await _milliseconds(visitor.text()))
        for number in range(1, 4):
            visitor.values = dict(parse_qsl(lesson.large_link.format(number)))
            large.append(await _milliseconds(visitor.stage()))
        refused = " (refused)" * (b"lab-error" in await visitor.stage())
    times = (
        f"picture {median(pictures):5.0f}  text {median(texts):5.0f}  large {median(large):6.0f}"
    )
    return f"  /{lesson.path:12} {times}{refused}"


def main() -> None:
    print("Each page for one visitor: median ms from a request to its last byte")
    with OURS.start() as server:
        for lesson in LESSONS:
            print(asyncio.run(_time(server.address, lesson)), flush=True)
