"""One process under a class: visitors spread over the lessons, each making a change every 5 s."""

import asyncio
import itertools
import random
import time
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import psutil

from benchmarks.client import visiting
from benchmarks.contenders import OURS, PLAIN, RELEASE, TUNED, Contender
from harness.servers import Server
from mle_core.course import LESSONS, lesson_at
from mle_core.lessons.lesson import AnyLesson
from mle_core.reading.limits import MAX_VALUES
from mle_core.uploads import UPLOAD
from pages.parts.host.capacity import (
    PAUSE_SECONDS,
    WORKED,
    cost_of_a_change,
    cpu_seconds,
    students_held,
)
from pages.parts.host.visitor import Visitor

_CHANGES = 6
#: A browser puts the text off on a crowded server, unless it is in view.
_SHARE_READING = 0.2
_WORKED = [lesson_at(path) for path in WORKED]

Nuisance = Callable[[str, int], Awaitable[None]]


class Lecture(NamedTuple):
    waits: list[float]
    """For each change's picture. One that the next change superseded counts as the whole pause."""
    megabytes: float
    drained: float
    """Seconds from the last change until every student had their picture."""

    @property
    def p95(self) -> float:
        return 1e3 * float(np.percentile(self.waits, 95))


def megabytes(server: Server) -> float:
    """The server and its workers, with pages that they share counted once where the system can."""
    main = psutil.Process(server.process.pid)
    usages = (each.memory_full_info() for each in [main, *main.children(recursive=True)])
    return sum(getattr(usage, "pss", usage.rss) for usage in usages) / 1e6


def change(visitor: Visitor, turn: int, simulates: bool) -> None:
    if simulates or not visitor.lesson.cases:
        visitor.new_sample()
    else:
        visitor.values = dict(visitor.lesson.cases[turn % len(visitor.lesson.cases)].values)


def can_simulate(stage: bytes) -> bool:
    return rb"data-key=\"simulate\"" in stage


async def _student(visitor: Visitor, arrival: float, start: float, reads: bool) -> list[float]:
    await asyncio.sleep(arrival - time.monotonic())
    waits = []
    async with visitor.visiting():
        simulates, first = can_simulate(await visitor.stage()), random.uniform(0, PAUSE_SECONDS)
        for turn in range(_CHANGES):
            due = start + first + turn * PAUSE_SECONDS
            await asyncio.sleep(due - time.monotonic())
            change(visitor, turn, simulates)
            try:
                patience = PAUSE_SECONDS if turn < _CHANGES - 1 else 120
                stage = await asyncio.wait_for(visitor.stage(), patience)
            except TimeoutError:
                waits.append(PAUSE_SECONDS)
                continue
            waits.append(time.monotonic() - due)
            if b"lab-error" in stage:
                raise RuntimeError(f"/{visitor.lesson.path} refused {visitor.values}")
            if reads and turn < _CHANGES - 1:
                await visitor.text()
    return waits


async def _lecture(
    server: Server,
    lessons: Sequence[AnyLesson],
    students: int,
    nuisance: Nuisance | None = None,
    reading: float = _SHARE_READING,
) -> Lecture:
    now, arrivals = time.monotonic(), max(15.0, students / 25)
    start = now + arrivals + 2
    # Each has a seed of their own, so that no cache can serve one student another's sample.
    room = asyncio.gather(
        *(
            _student(
                Visitor(server.address, lesson, {"seed": str(random.randrange(900_000))}),
                now + arrivals * place / students,
                start,
                random.random() < reading,
            )
            for place, lesson in zip(range(students), itertools.cycle(lessons), strict=False)
        )
    )

    async def pester(job: Nuisance) -> None:
        await asyncio.sleep(arrivals)
        for turn in range(100):
            await job(server.address, turn)

    heavy = asyncio.ensure_future(pester(nuisance)) if nuisance else None
    peak = 0.0
    async with asyncio.timeout(600):
        while not (await asyncio.wait([room], timeout=10))[0]:
            peak = max(peak, await asyncio.to_thread(megabytes, server))
    if heavy and not heavy.cancel():
        heavy.result()  # it ended early, so raise what stopped it
    drained = max(0.0, time.monotonic() - start - _CHANGES * PAUSE_SECONDS)
    return Lecture(list(itertools.chain(*await room)), peak, drained)


def two_hundred() -> None:
    with OURS.start() as server:
        lecture = asyncio.run(_lecture(server, LESSONS, 200))
    print(f"200 students over every lesson: p95 {lecture.p95:.0f} ms, {lecture.megabytes:.0f} MB")


async def _cost_in_streamlit(contender: Contender, server: Server, changes: int = 25) -> float:
    spent = 0.0
    for lesson in WORKED:
        async with visiting(server.address, contender.path.format(lesson)) as client:
            await client.run()
            before = cpu_seconds(server.process.pid)
            for _ in range(changes):
                await client.simulate()
            spent += cpu_seconds(server.process.pid) - before
    return spent / (changes * len(WORKED))


def cpu() -> None:
    print("Server CPU for a change on the worked examples, in ms, and its ratio to ours")
    with OURS.start() as server:
        about = server.address, server.process.pid
        ours, whole = (asyncio.run(cost_of_a_change(*about, text)) for text in (False, True))
    print(f"  {OURS.name:18} {1e3 * ours:5.1f}; with the text in view {1e3 * whole:.1f}")
    for contender in (RELEASE, TUNED, PLAIN):
        with contender.start() as server:
            cost = asyncio.run(_cost_in_streamlit(contender, server))
        print(f"  {contender.name:18} {1e3 * cost:5.1f} ({cost / ours:.1f}×; {cost / whole:.1f}×)")


def rush() -> None:
    print("One, two and three times the class that a process holds, at the worked examples' plots")
    with OURS.start() as server:
        held = students_held(
            asyncio.run(cost_of_a_change(server.address, server.process.pid, False))
        )
        for students in (held, 2 * held, 3 * held):
            lecture = asyncio.run(_lecture(server, _WORKED, students, reading=0))
            print(
                f"  {students:5}: median {1e3 * np.median(lecture.waits):.0f} ms, "
                f"p95 {lecture.p95:.0f} ms, drained in {lecture.drained:.1f} s"
            )


async def _endless_formula(address: str, turn: int) -> None:
    values = {
        "f": f"exp(-(sin(a*x)^{7 + turn}-b*cos(x^c))^2*gamma(a*x)/erf(b*x)^c)",
        "support": "x>0",
        "parameters": "a>0;b>0;c>0",
        "data": "0.3 0.8 1.1 1.5 1.9",
    }
    await Visitor(address, lesson_at("formula"), values).stage()


async def _largest_simulation(address: str, turn: int) -> None:
    values = {"view": "coverage", "example": "student_t", "size": "1000", "seed": str(turn)}
    await Visitor(address, lesson_at("sampling"), values).stage()


async def _largest_upload(file: bytes, address: str, turn: int) -> None:
    values = {"source": "upload", "model": "normal_mixture"}
    visitor = Visitor(address, lesson_at("fit"), values)
    token = await visitor.request("POST", "api/upload?name=million.csv", file + b"%d" % turn)
    values[UPLOAD] = token.decode()
    if b"lab-error" in await visitor.stage():
        raise RuntimeError("The upload was refused.")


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
            name: asyncio.run(_lecture(server, LESSONS, 200, job)).p95 for name, job in jobs.items()
        }
    for name, wait in waits.items():
        print(f"  {name:11} {wait:5.0f} ({wait / waits['nobody']:.1f}×)")


def soak() -> None:
    print("Memory in MB over 15 minutes, with 100 new visitors coming and going every 50 s")
    with OURS.start() as server:
        start = time.monotonic()
        while (minutes := (time.monotonic() - start) / 60) < 15:
            peak = asyncio.run(_lecture(server, LESSONS, 100)).megabytes
            print(f"  minute {minutes:4.1f}: {peak:.0f}", flush=True)
