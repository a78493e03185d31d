"""One process under a class: visitors spread over the lessons, each making a change every 5 s."""

import asyncio
import random
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from functools import partial

import numpy as np
import psutil

from benchmarks.client import visiting
from benchmarks.contenders import OURS, PLAIN, TUNED, WORKED
from harness.servers import Server
from mle_core.course import LESSONS
from mle_core.reading.limits import MAX_VALUES

_PAUSE, _ARRIVAL, _SECONDS, _LIMIT_MS = 5.0, 15.0, 30.0, 250
_EVERY_LESSON = [f"{lesson.path}?" for lesson in LESSONS]
_WORKED = [f"{lesson}?" for lesson in WORKED]
_BASELINE = [f"?lesson={lesson}&" for lesson in WORKED]

Waits = dict[str, list[float]]
Nuisance = Callable[[str, int], Awaitable[None]]


def megabytes(server: Server) -> float:
    """The server and its workers, with pages that they share counted once where the system can."""
    main = psutil.Process(server.process.pid)
    usages = (each.memory_full_info() for each in [main, *main.children(recursive=True)])
    return sum(getattr(usage, "pss", usage.rss) for usage in usages) / 1e6


async def _student(address: str, link: str, delay: float, changes: int, waits: Waits) -> None:
    await asyncio.sleep(delay)
    # Each has a seed of their own, so that no cache can serve one student another's sample.
    async with visiting(address, f"{link}seed={random.randrange(900_000)}") as client:
        await client.run()
        due = time.perf_counter() - delay + _ARRIVAL + random.uniform(0, _PAUSE)
        for turn in range(changes):
            await asyncio.sleep(due + turn * _PAUSE - time.perf_counter())
            waits[link].append(await client.change())
            if client.messages:
                raise RuntimeError(f"/{client.page}?{client.query}: {client.messages}")


async def _lecture(
    server: Server, links: Sequence[str], students: int, nuisance: Nuisance | None = None
) -> tuple[Waits, float]:
    """Every change's wait, by lesson, and the most memory in use."""
    waits: Waits = defaultdict(list)
    changes = int(_SECONDS / _PAUSE)
    room = asyncio.gather(
        *(
            _student(server.address, links[i % len(links)], _ARRIVAL * i / students, changes, waits)
            for i in range(students)
        )
    )

    async def pester(job: Nuisance) -> None:
        await asyncio.sleep(_ARRIVAL)
        for turn in range(100):
            await job(server.address, turn)

    heavy = asyncio.ensure_future(pester(nuisance)) if nuisance else None
    peak = 0.0
    async with asyncio.timeout(600):
        while not (await asyncio.wait([room], timeout=10))[0]:
            peak = max(peak, await asyncio.to_thread(megabytes, server))
    if heavy and not heavy.cancel():
        heavy.result()  # it ended early, so raise what stopped it
    await room
    return waits, peak


def _p95(*lists: list[float]) -> float:
    return 1e3 * float(np.percentile(np.concatenate(lists), 95))


def two_hundred() -> None:
    print("200 students over every lesson: the wait for a whole page, in ms")
    with OURS.start() as server:
        waits, peak = asyncio.run(_lecture(server, _EVERY_LESSON, 200))
    for link, each in sorted(waits.items()):
        print(f"  /{link[:-1]:12} median {1e3 * np.median(each):5.0f}  p95 {_p95(each):5.0f}")
    print(f"  all: p95 {_p95(*waits.values()):.0f} ms, {peak:.0f} MB with the workers")


def capacity() -> None:
    print(
        f"The most students that one process holds at p95 ≤ {_LIMIT_MS} ms, on the worked examples"
    )
    ladders = (
        (OURS, _WORKED, (200, 250, 300, 350, 400, 500)),
        (PLAIN, _BASELINE, (30, 40, 50, 60, 80, 120)),
        (TUNED, _BASELINE, (100, 150, 200, 250, 300, 400)),
    )
    held = {}
    for contender, links, ladder in ladders:
        held[contender.name], seen = 0, []
        with contender.start() as server:
            for students in ladder:
                wait = _p95(*asyncio.run(_lecture(server, links, students))[0].values())
                seen.append(f"{students}: {wait:.0f} ms")
                if wait > _LIMIT_MS:
                    break
                held[contender.name] = students
        ratio = held[OURS.name] / max(held[contender.name], 1)
        print(
            f"  {contender.name:18} {held[contender.name]:4} (ours {ratio:.1f}×)  {', '.join(seen)}"
        )


async def _endless_formula(address: str, turn: int) -> None:
    formula = f"exp(-(sin(a*x)^{7 + turn}-b*cos(x^c))^2*gamma(a*x)/erf(b*x)^c)"
    link = f"formula?f={formula}&support=x>0&parameters=a>0;b>0;c>0&data=0.3 0.8 1.1 1.5 1.9"
    async with visiting(address, link) as client:
        await client.run()


async def _largest_simulation(address: str, turn: int) -> None:
    link = f"sampling?view=coverage&example=student_t&size=1000&seed={turn}"
    async with visiting(address, link) as client:
        await client.run()


async def _largest_upload(file: bytes, address: str, _turn: int) -> None:
    async with visiting(address, "fit?source=upload&model=normal_mixture") as client:
        await client.run()
        await client.run(chosen := await client.upload("million.csv", file))
        client.query += "&compare=1"
        await client.run(chosen)
        if client.messages:
            raise RuntimeError(f"The upload was refused: {client.messages}")


def heavy_visitor() -> None:
    print("200 students' p95 in ms, while one more visitor keeps asking for the heaviest work")
    million = np.random.default_rng(0).gamma(3.0, size=MAX_VALUES)
    jobs = {
        "nobody": None,
        "formula": _endless_formula,
        "simulation": _largest_simulation,
        "fit": partial(_largest_upload, "\n".join(map("{:.14f}".format, million)).encode()),
    }
    with OURS.start() as server:
        waits = {
            name: _p95(*asyncio.run(_lecture(server, _EVERY_LESSON, 200, job))[0].values())
            for name, job in jobs.items()
        }
    for name, wait in waits.items():
        print(f"  {name:11} {wait:5.0f} ({wait / waits['nobody']:.1f}×)")


def soak() -> None:
    print("Memory in MB over 15 minutes, with 100 new visitors coming and going every 50 s")
    with OURS.start() as server:
        start = time.monotonic()
        while (minutes := (time.monotonic() - start) / 60) < 15:
            peak = asyncio.run(_lecture(server, _EVERY_LESSON, 100))[1]
            print(f"  minute {minutes:4.1f}: {peak:.0f}", flush=True)
