import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from mle_core import DataError, jobs, uploads, workers

CALLS = []
RELEASE = threading.Event()


def slow(number):
    CALLS.append(number)
    RELEASE.wait(60)
    return number + 1


def refusing(kind):
    CALLS.append(kind)
    raise kind("no")


@pytest.fixture(autouse=True)
def fresh():
    CALLS.clear()
    RELEASE.clear()


def test_a_class_that_asks_at_once_shares_one_job():
    memory = jobs.Memory(2**20)
    with ThreadPoolExecutor(8) as threads:
        results = [threads.submit(memory.call, slow, 1) for _ in range(8)]
        RELEASE.set()
    assert [each.result() for each in results] == [2] * 8
    assert CALLS == [1]


@pytest.mark.parametrize(
    ("kind", "at_once", "later"),
    [(DataError, 1, 1), (workers.TookTooLong, 1, 2), (workers.Busy, 2, 3)],
)
def test_a_refusal_is_remembered_as_long_as_it_is_true(kind, at_once, later):
    memory = jobs.Memory(2**20)

    def ask():
        with pytest.raises(kind):
            memory.call(refusing, kind)

    ask()
    ask()
    assert len(CALLS) == at_once
    memory.expire(later=61)
    ask()
    assert len(CALLS) == later


def test_a_refusal_that_a_job_returns_is_a_result():
    assert str(jobs.Memory(2**20).call(DataError, "a doubt")) == "a doubt"


def test_memory_is_bounded_in_bytes():
    memory = jobs.Memory(10_000)
    for key in range(30):
        memory.put(key, bytes(3000))
    assert len(memory) == 3 and memory.get(29) and not memory.get(0)


def test_an_upload_is_freed_two_minutes_after_its_last_use():
    token = uploads.hold(uploads.Upload("a.csv", b"1 2"))
    jobs.private.expire(later=100)
    assert uploads.held(token).content == b"1 2"
    jobs.private.expire(later=121)
    with pytest.raises(uploads.UploadLost):
        uploads.held(token)
