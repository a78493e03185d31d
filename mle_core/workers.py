"""Work whose cost a visitor controls, run in processes that can be stopped.

A job is a function defined at the top of an importable module; its arguments and its result are
pickled. Workers run at low priority, so a heavy job does not slow anyone's page.
"""

import multiprocessing
import os
import queue
import signal
import sys
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool
from importlib.machinery import ModuleSpec
from typing import Any, TypeVar

from pebble import ProcessExpired, ProcessPool
from threadpoolctl import threadpool_limits

from mle_core.errors import DataError

T = TypeVar("T")

WORKERS = min(4, max(2, (os.cpu_count() or 1) - 1))
MAX_JOBS = 256  # running or waiting
MAX_WAIT_SECONDS = 30.0
MEMORY_BYTES = 2 * 2**30
_POLL_SECONDS = 0.1
_BUSY = "The server is busy with other people's work. Try again in a moment."

if sys.platform == "linux":
    # Forking from a process that has the libraries loaded replaces a stopped worker at once.
    from multiprocessing.context import ForkServerContext as _Context
    from multiprocessing.context import ForkServerProcess as _Process
else:
    from multiprocessing.context import SpawnContext as _Context
    from multiprocessing.context import SpawnProcess as _Process


class TookTooLong(DataError):
    """A job was stopped at its time limit."""


class OutOfMemory(DataError):
    """A job met its memory limit, or the system killed a worker, perhaps for someone else's job."""


class Busy(DataError):
    """A job was never started, because too many others were waiting."""


class _Worker(_Process):
    def start(self) -> None:
        # A new process first re-runs __main__, which under Streamlit is the app or one of its
        # pages. multiprocessing leaves alone a module whose spec is named "__main__".
        main = sys.modules["__main__"]
        spec, main.__spec__ = main.__spec__, ModuleSpec("__main__", None)
        try:
            super().start()
        finally:
            main.__spec__ = spec


class _WorkerContext(_Context):
    Process = _Worker


class _Pool:
    """The processes, and one slot for each job in which it writes its progress."""

    def __init__(self, preload: Sequence[str]) -> None:
        context = _WorkerContext()
        if sys.platform == "linux":
            context.set_forkserver_preload([__name__, *preload])
        self.progress = context.RawArray("d", MAX_JOBS)
        self.free_slots: queue.SimpleQueue[int] = queue.SimpleQueue()
        for slot in range(MAX_JOBS):
            self.free_slots.put(slot)
        self.processes = ProcessPool(
            WORKERS, initializer=_prepare, initargs=(self.progress, preload), context=context
        )
        self.processes.schedule(int)  # Pebble starts its processes with the first job

    def close(self) -> None:
        self.processes.stop()
        self.processes.join()


_lock = threading.Lock()
_pool: _Pool | None = None
_preload: Sequence[str] = ("mle_core",)
# Set inside a worker only.
_progress: Any = None
_slot = 0


def start(preload: Sequence[str] = ()) -> None:
    """Start the workers now, with these modules imported, so that no visitor waits for that."""
    global _preload
    _preload = ("mle_core", *preload)
    _running_pool()


def stop() -> None:
    """End the workers, and any job they are running."""
    global _pool
    with _lock:
        if _pool is not None:
            _pool.close()
            _pool = None


def run(
    function: Callable[..., T],
    *args: Any,
    timeout: float = 10.0,
    on_progress: Callable[[float], object] | None = None,
) -> T:
    """`function(*args)`, computed in a worker that is stopped after `timeout` seconds of work.

    While it waits, `on_progress` is called ten times a second with the fraction that the job last
    gave to `report_progress`. If it raises, the job is abandoned and its worker freed.
    """
    pool = _running_pool()
    try:
        slot = pool.free_slots.get_nowait()
    except queue.Empty:
        raise Busy(_BUSY) from None
    try:
        pool.progress[slot] = 0.0
        future = pool.processes.schedule(_run_job, (slot, function, args), timeout=timeout)
        return _wait(future, lambda: on_progress and on_progress(pool.progress[slot]))
    except TimeoutError:
        raise TookTooLong(
            f"This was stopped after {timeout:g} seconds. Try something smaller or simpler."
        ) from None
    except (MemoryError, ProcessExpired, BrokenProcessPool):
        raise OutOfMemory(
            "This needed more memory than one visitor may use. Try something smaller or simpler."
        ) from None
    finally:
        pool.free_slots.put(slot)


def report_progress(fraction: float) -> None:
    """Say, from inside a job, how much of it is done. Outside a worker this does nothing."""
    if _progress is not None:
        _progress[_slot] = fraction


def _running_pool() -> _Pool:
    global _pool
    with _lock:
        if _pool is not None and not _pool.processes.active:  # a worker was killed while idle
            _pool.close()
            _pool = None
        if _pool is None:
            _pool = _Pool(_preload)
        return _pool


def _wait(future: Future[T], tick: Callable[[], object]) -> T:
    finished = threading.Event()
    future.add_done_callback(lambda _: finished.set())
    give_up_at = time.monotonic() + MAX_WAIT_SECONDS
    try:
        while not finished.wait(_POLL_SECONDS):
            if time.monotonic() > give_up_at and not (future.running() or future.done()):
                raise Busy(_BUSY)
            tick()
        return future.result()
    finally:
        future.cancel()


def _prepare(progress: Any, preload: Sequence[str]) -> None:
    global _progress
    _progress = progress
    # Pebble's own handler is Python, which one long multiplication would keep waiting.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_exit_with_server, daemon=True).start()
    for module in preload:
        __import__(module)
    threadpool_limits(1)
    _limit_resources()


def _limit_resources() -> None:
    if sys.platform == "win32":
        import ctypes

        kernel, below_normal = ctypes.windll.kernel32, 0x4000
        kernel.SetPriorityClass(ctypes.c_void_p(kernel.GetCurrentProcess()), below_normal)
    else:
        os.nice(15)
    if sys.platform == "linux":  # macOS does not enforce the limit
        import resource

        _, ceiling = resource.getrlimit(resource.RLIMIT_DATA)
        if ceiling == resource.RLIM_INFINITY or ceiling > MEMORY_BYTES:
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, ceiling))


def _exit_with_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(0)


def _run_job(slot: int, function: Callable[..., T], args: tuple[Any, ...]) -> T:
    global _slot
    _slot = slot
    return function(*args)
