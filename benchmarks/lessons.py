"""Every page's time on the server for one visitor: as it opens, and on a large input."""

import asyncio
from statistics import median

from benchmarks.client import visiting
from benchmarks.contenders import OURS
from mle_core.course import LESSONS
from mle_core.lessons.lesson import AnyLesson


async def _time(address: str, lesson: AnyLesson) -> str:
    path = lesson.path
    async with visiting(address, path) as client:
        await client.run()
        kilobytes = client.received / 1e3
        usual = median([await client.change() for _ in range(15)])
        large = []
        for number in range(1, 4):
            client.query = lesson.large_link.format(number)
            large.append(await client.run())
        line = f"a change {1e3 * usual:5.0f}  large {1e3 * median(large):6.0f}  {kilobytes:4.0f} kB"
        return f"  /{path:12} {line} {' '.join(client.messages)}"


def main() -> None:
    print("Each page for one visitor: median ms from request to last message, and the page's size")
    with OURS.start() as server:
        for lesson in LESSONS:
            print(asyncio.run(_time(server.address, lesson)), flush=True)
