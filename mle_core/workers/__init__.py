"""Work whose cost a visitor controls, run in processes that can be stopped.

A job is a function defined at the top of an importable module; its arguments and its result are
pickled. It may be started more than once, so it must do nothing but return its result. Workers run
at low priority, so a heavy job does not slow anyone's page.
"""

import os
import threading
import time
from collections.abc import Callable, Sequence
from typing import TypeVar, TypeVarTuple

from mle_core.errors import DataError
from mle_core.workers.process import POLL_SECONDS, Worker, WorkerDied, report_progress
from mle_core.workers.scheduler import Job, Scheduler

__all__ = ["Busy", "OutOfMemory", "TookTooLong", "report_progress", "run", "start", "stop"]

T = TypeVar("T")
Args = TypeVarTuple("Args")

#: A job that has worked for longer than this is long.
QUICK_SECONDS = 1.0
MAX_LONG_JOBS = min(4, max(2, (os.cpu_count() or 1) - 1))
WORKERS = MAX_LONG_JOBS + 2
MAX_WAITING = 256
MAX_WAIT_SECONDS = 30.0


class TookTooLong(DataError):
    """A job was stopped at its time limit."""


class OutOfMemory(DataError):
    """A job met its memory limit."""


class Busy(DataError):
    """The server could not finish a job, through no fault of the job's. Trying again may work."""


class _GaveWay(Exception):
    """A job turned out long while its worker was being kept for quick ones."""


_lock = threading.Lock()
_scheduler: Scheduler | None = None
_preload: Sequence[str] = ("mle_core",)


def start(preload: Sequence[str] = ()) -> None:
    """Start the workers now, with these modules imported, so that no visitor waits for that."""
    global _preload
    _preload = ("mle_core", *preload)
    _running_scheduler()


def stop() -> None:
    """End the workers, and any job they are running."""
    global _scheduler
    with _lock:
        if _scheduler is not None:
            for worker in _scheduler.workers:
                worker.retire()
            _scheduler = None


def run(
    function: Callable[[*Args], T],
    *args: *Args,
    timeout: float = 10.0,
    on_progress: Callable[[float], object] | None = None,
) -> T:
    """`function(*args)`, computed in a worker that is stopped after `timeout` seconds of work.

    While it waits, `on_progress` is called ten times a second with the fraction that the job last
    gave to `report_progress`. If it raises, the job is abandoned and its worker freed.
    """
    scheduler, job = _running_scheduler(), Job(function)
    give_up_at = time.monotonic() + MAX_WAIT_SECONDS
    show = on_progress or (lambda _fraction: None)

    def watch(fraction: float, seconds_worked: float) -> None:
        show(fraction)
        if seconds_worked > QUICK_SECONDS and not scheduler.continue_as_long(job):
            raise _GaveWay

    def await_worker() -> Worker:
        while not job.called.wait(POLL_SECONDS) and time.monotonic() < give_up_at:
            show(0.0)
        if job.worker is None:
            raise Busy("The server is busy with other people's work. Try again in a moment.")
        return job.worker

    scheduler.add(job)
    try:
        deaths = 0
        while deaths < 2:
            try:
                return await_worker().run(function, args, timeout, watch)
            except _GaveWay:
                scheduler.requeue_as_long(job)
            except WorkerDied:
                deaths += 1
        raise Busy("The server was interrupted while working on this. Try again.")
    except TimeoutError:
        raise TookTooLong(
            f"This was stopped after {timeout:g} seconds. Try something smaller or simpler."
        ) from None
    except MemoryError:
        raise OutOfMemory(
            "This needed more memory than one visitor may use. Try something smaller or simpler."
        ) from None
    finally:
        scheduler.remove(job)


def _running_scheduler() -> Scheduler:
    global _scheduler
    with _lock:
        if _scheduler is None:
            workers = [Worker(_preload) for _ in range(WORKERS)]
            _scheduler = Scheduler(workers, MAX_LONG_JOBS, MAX_WAITING)
        return _scheduler
