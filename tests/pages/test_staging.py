"""A crowd's requests: each scene is worked out once, and only while somebody wants it."""

import asyncio
import json
import threading
from dataclasses import replace

import pytest

from mle_core import jobs
from mle_core.course import lesson_at
from pages.parts import staging
from pages.parts.host.turns import Turns
from pages.parts.link import Link

BUS = lesson_at("bus")
drawn = []


def counted_scene(settings):
    drawn.append(settings)
    return BUS.scene(settings)


def link(seed):
    return Link(replace(BUS, scene=counted_scene), {"seed": str(seed)})


@pytest.fixture(autouse=True)
def patient_queue(monkeypatch):
    monkeypatch.setattr(staging, "turns", Turns(longest=600))
    monkeypatch.setattr(jobs, "shared", jobs.Memory(2**26))
    drawn.clear()


async def last_line(response):
    if not hasattr(response, "body_iterator"):
        return json.loads(response.body)
    return [json.loads(line) async for line in response.body_iterator][-1]


def test_a_class_that_opens_one_link_has_its_scene_computed_once():
    async def student():
        return await last_line(await staging.stage_response(link(1), ""))

    async def room():
        return await asyncio.gather(*(student() for _ in range(40)))

    (digest,) = {stage["digest"] for stage in asyncio.run(room())}
    assert digest and len(drawn) == 1


def test_a_request_that_is_given_up_in_the_queue_is_never_computed():
    taken, finished = threading.Event(), threading.Event()

    async def impatient_student():
        busy = staging.Task().start(lambda: taken.set() or finished.wait(60))
        await asyncio.to_thread(taken.wait, 60)
        lines = (await staging.stage_response(link(1), "")).body_iterator
        assert "working" in json.loads(await anext(lines))
        await lines.aclose()
        wanted = await staging.stage_response(link(2), "")
        finished.set()
        await busy
        return await last_line(wanted)

    assert asyncio.run(impatient_student())["scene"]
    assert drawn == [BUS.read(BUS.form({"seed": "2"}))]


def test_a_stage_that_needs_a_worker_is_not_ready():
    assert asyncio.run(staging.ready_stage(Link(lesson_at("sampling"), {}))) is None
