import os
import signal
import subprocess
import sys
import time
import weakref
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import psutil
import pytest

from mle_core import workers
from mle_core.errors import DataError
from mle_core.reading.formula import read_formula
from mle_core.workers.process import MEMORY_BYTES
from mle_core.workers.scheduler import Job, Scheduler


class Left(Exception):
    pass


def report_pid_and_hang():
    workers.report_progress(os.getpid())
    time.sleep(600)


def abandon_a_job():
    """The process that was running it."""

    def leave(pid):
        if pid:
            raise Left(int(pid))

    with pytest.raises(Left) as left:
        workers.run(report_pid_and_hang, timeout=600, on_progress=leave)
    return left.value.args[0]


def until(condition):
    for _ in range(6000):
        if condition():
            return
        time.sleep(0.02)
    pytest.fail("It never happened.")


def starts(log):
    """The process of each attempt at a job."""
    return [int(pid) for pid in log.read_text().split()] if log.exists() else []


def sign(log):
    with log.open("a") as lines:
        print(os.getpid(), file=lines)


def held(log, gate):
    sign(log)
    until(gate.exists)
    return log.name


def killed(log, times):
    sign(log)
    if len(starts(log)) <= times:
        os.kill(os.getpid(), signal.SIGKILL)
    return "done"


@pytest.fixture
def visitors(monkeypatch):
    """Threads to wait in, and four workers of which long jobs may hold two."""
    workers.stop()
    for name, value in {"WORKERS": 4, "MAX_LONG_JOBS": 2, "MAX_WAIT_SECONDS": 600}.items():
        monkeypatch.setattr(workers, name, value)
    with ThreadPoolExecutor(16) as threads:
        yield threads
        workers.stop()


def test_a_job_runs_in_another_process_at_lower_priority():
    worker = psutil.Process(workers.run(os.getpid))
    assert worker.pid != os.getpid()
    assert worker.nice() > psutil.Process().nice()


def test_a_refusal_reaches_the_caller():
    with pytest.raises(DataError, match="“y”"):
        workers.run(read_formula, "y", ["x"])


def test_one_endless_multiplication_is_stopped_and_the_pool_carries_on():
    with pytest.raises(workers.TookTooLong, match=r"0\.3 seconds"):
        workers.run(pow, 9, 9**9, timeout=0.3)
    assert workers.run(pow, 2, 10) == 1024


def test_an_abandoned_job_loses_its_process():
    pid = abandon_a_job()
    assert not psutil.pid_exists(pid)


def test_a_finished_job_keeps_no_hold_on_its_data():
    data = np.ones(3)
    kept = weakref.ref(data)
    assert workers.run(len, data) == 3
    del data
    until(lambda: kept() is None)


def test_a_job_cannot_take_all_the_memory():
    with pytest.raises(workers.OutOfMemory, match="memory"):
        workers.run(bytearray, 2 * MEMORY_BYTES)


def test_a_job_whose_worker_is_killed_is_tried_again(tmp_path):
    assert workers.run(killed, tmp_path / "log", 1, timeout=600) == "done"
    assert len(starts(tmp_path / "log")) == 2


def test_a_job_whose_worker_is_killed_twice_is_not_blamed(tmp_path):
    with pytest.raises(workers.Busy, match="server was interrupted"):
        workers.run(killed, tmp_path / "log", 2, timeout=600)
    assert len(starts(tmp_path / "log")) == 2
    assert workers.run(abs, -1) == 1


def test_killing_an_idle_worker_disturbs_no_job(visitors, tmp_path):
    log, gate = tmp_path / "log", tmp_path / "gate"
    running = visitors.submit(workers.run, held, log, gate, timeout=600)
    until(lambda: starts(log))
    for _ in range(workers.WORKERS):
        idle = workers.run(os.getpid)
        os.kill(idle, signal.SIGKILL)
        assert workers.run(os.getpid) != idle
    gate.touch()
    assert running.result() == "log"
    assert len(starts(log)) == 1


def test_quick_jobs_finish_while_long_ones_run_and_wait(visitors, tmp_path):
    gate, logs = tmp_path / "gate", [tmp_path / f"log{n}" for n in range(6)]
    long = [visitors.submit(workers.run, held, log, gate, timeout=600) for log in logs]
    until(lambda: sum(bool(starts(log)) for log in logs) > workers.MAX_LONG_JOBS)
    assert workers.run(abs, -1, timeout=600) == 1
    until(lambda: all(starts(log) for log in logs))
    # The same function and limit as the long ones: only running it shows that it is quick.
    assert workers.run(held, tmp_path / "quick", tmp_path, timeout=600) == "quick"
    assert not any(job.done() for job in long)

    gate.touch()
    assert [job.result() for job in long] == [log.name for log in logs]
    # The two that there was room for lost no work, and no other was stopped twice.
    assert sorted(len(starts(log)) for log in logs) == [1, 1, 2, 2, 2, 2]


@pytest.mark.parametrize("limit", ["MAX_WAITING", "MAX_WAIT_SECONDS"])
def test_a_long_job_that_cannot_wait_is_told_to_try_again(visitors, monkeypatch, tmp_path, limit):
    monkeypatch.setattr(workers, limit, 0)
    log, gate = tmp_path / "log", tmp_path / "gate"
    long = [visitors.submit(workers.run, held, log, gate, timeout=600) for _ in range(3)]
    until(lambda: any(job.done() for job in long))
    assert workers.run(abs, -1) == 1
    gate.touch()
    (refusal,) = [job.exception() for job in long if job.exception()]
    assert isinstance(refusal, workers.Busy)
    assert "other people's work" in str(refusal)


def test_stopping_ends_a_job_and_does_not_start_it_again(visitors, tmp_path):
    log = tmp_path / "log"
    job = visitors.submit(workers.run, held, log, tmp_path / "gate", timeout=600)
    until(lambda: starts(log))
    workers.stop()
    assert isinstance(job.exception(), workers.Busy)
    assert [psutil.pid_exists(pid) for pid in starts(log)] == [False]


class Desk:
    """A worker with no process."""

    started_at = 0


@pytest.fixture
def crowd():
    """One long job running, a second being tried, and a full queue of more."""
    scheduler = Scheduler([Desk(), Desk(), Desk()], max_long=1, max_waiting=50)
    first, second, *waiting = jobs = [Job("simulate") for _ in range(52)]
    for job in jobs:
        scheduler.add(job)
    assert scheduler.continue_as_long(first)
    assert not scheduler.continue_as_long(second)
    return SimpleNamespace(scheduler=scheduler, first=first, second=second, waiting=waiting)


def test_a_newcomer_is_tried_next_however_full_the_queue(crowd):
    crowd.scheduler.add(newcomer := Job("simulate"))
    crowd.scheduler.requeue_as_long(crowd.second)
    assert newcomer.worker
    assert [job.worker for job in crowd.waiting if job.called.is_set()] == [None]


def test_a_different_kind_of_job_starts_at_once(crowd):
    crowd.scheduler.add(marking := Job("mark"))
    assert marking.worker


def test_later_jobs_like_the_long_ones_do_not_overtake_another_kind(crowd):
    for marking in (markings := [Job("mark"), Job("mark")]):
        crowd.scheduler.add(marking)
    for _ in range(100):
        crowd.scheduler.add(Job("simulate"))
    crowd.scheduler.requeue_as_long(crowd.second)
    crowd.scheduler.remove(markings[0])
    assert markings[1].worker


def test_newcomers_do_not_starve_a_long_job(crowd):
    crowd.scheduler.requeue_as_long(crowd.second)
    assert not crowd.second.worker
    crowd.scheduler.remove(crowd.first)
    assert crowd.second.worker


@pytest.mark.parametrize("platform", ["linux", "darwin"])
def test_workers_do_not_run_the_main_script_again(tmp_path, platform):
    script = tmp_path / "page.py"
    script.write_text(
        "import sys, mle_core, pebble, threadpoolctl\n"
        "print('page ran', flush=True)\n"
        f"sys.platform = {platform!r}\n"
        "for name in [*sys.modules]:\n"
        "    if name.startswith('mle_core.workers'): del sys.modules[name]\n"
        "import importlib; workers = importlib.import_module('mle_core.workers')\n"
        "print(workers.run(abs, -7))\n"
    )
    done = subprocess.run(
        [sys.executable, script],
        capture_output=True,
        text=True,
        timeout=120,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
    )
    assert (done.stdout, done.stderr) == ("page ran\n7\n", "")
