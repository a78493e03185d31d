"""One worker process, with its limits on time and memory."""

import contextlib
import ctypes
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from concurrent.futures.process import BrokenProcessPool
from importlib.machinery import ModuleSpec
from pathlib import Path
from typing import TypeVar

from pebble import ProcessExpired, ProcessPool
from threadpoolctl import threadpool_limits

if sys.platform == "linux":
    # Forking from a process that has the libraries loaded replaces a stopped worker at once.
    from multiprocessing.context import ForkServerContext as _BaseContext
    from multiprocessing.context import ForkServerProcess as _BaseProcess
else:
    from multiprocessing.context import SpawnContext as _BaseContext
    from multiprocessing.context import SpawnProcess as _BaseProcess

T = TypeVar("T")

MEMORY_BYTES = 2 * 2**30
POLL_SECONDS = 0.1


class WorkerDied(Exception):
    """The process ended, or could not start, without its job having met a limit."""


class _Status(ctypes.Structure):
    """What a worker writes in the memory that it shares with the server."""

    _fields_ = (("pid", ctypes.c_int64), ("progress", ctypes.c_double))


_status = _Status()  # shared only inside a worker
_starting = threading.Lock()


class _Process(_BaseProcess):
    def start(self) -> None:
        # A new process first re-runs __main__, which under Streamlit is the app or one of its
        # pages. multiprocessing leaves alone a module whose spec is named "__main__".
        with _starting:
            main = sys.modules["__main__"]
            spec, main.__spec__ = main.__spec__, ModuleSpec("__main__", None)
            try:
                super().start()
            finally:
                main.__spec__ = spec


class _Context(_BaseContext):
    Process = _Process


class Worker:
    """Runs one job at a time.

    Each has a Pebble pool to itself. The processes of one pool share a pipe and its lock, so one
    that was killed while using them would take everyone's jobs with it.
    """

    def __init__(self, preload: Sequence[str]) -> None:
        self._preload = preload
        self._context = _Context()
        if sys.platform == "linux":
            self._context.set_forkserver_preload([__name__, *preload])
        self._status = self._context.RawValue(_Status)
        self._lock = threading.Lock()
        self._retired = False
        self._start()

    def run(
        self,
        function: Callable[..., T],
        args: Sequence[object],
        timeout: float,
        watch: Callable[[float, float], object],
    ) -> T:
        """`function(*args)`. `watch` is given its progress and seconds of work, and may raise."""
        if not self._is_alive():
            self._restart()
        self._status.progress = 0.0
        try:
            future = self._pool.schedule(function, args, timeout=timeout)
        except RuntimeError:  # Pebble's word for a pool that has stopped or broken
            raise WorkerDied from None
        try:
            self._wait(future, watch)
            return future.result()
        except (ProcessExpired, BrokenProcessPool):
            self._restart()
            raise WorkerDied from None
        finally:
            if not future.done():
                self._restart()
            with contextlib.suppress(RuntimeError):
                self._pool.schedule(int)  # Pebble holds on to its last job, which may be an upload

    def retire(self) -> None:
        with self._lock:
            self._retired = True
            self._end()

    def _wait(self, future: Future[T], watch: Callable[[float, float], object]) -> None:
        began = None
        while not wait([future], POLL_SECONDS).done:
            if not self._is_alive():
                raise WorkerDied
            now = time.monotonic() - _seconds_without_a_core(self._status.pid)
            if began is None and future.running():
                began = now
            watch(self._status.progress, 0.0 if began is None else now - began)

    def _is_alive(self) -> bool:
        try:
            return self._pool.active  # which also starts a new pool's process
        except BrokenProcessPool:
            return False

    def _start(self) -> None:
        self.started_at = time.monotonic()
        self._pool = ProcessPool(
            1, initializer=_prepare, initargs=(self._status, self._preload), context=self._context
        )
        self._is_alive()

    def _end(self) -> None:
        self._pool.stop()
        self._pool.join()

    def _restart(self) -> None:
        with self._lock:
            if not self._retired:
                self._end()
                self._start()


def report_progress(fraction: float) -> None:
    """Say, from inside a job, how much of it is done. Outside a worker nobody hears."""
    _status.progress = fraction


def _seconds_without_a_core(pid: int) -> float:
    """How long other processes have kept this one waiting. Only Linux tells."""
    with contextlib.suppress(OSError):
        return int(Path(f"/proc/{pid}/schedstat").read_text().split()[1]) / 1e9
    return 0.0


def _prepare(status: _Status, preload: Sequence[str]) -> None:
    global _status
    _status = status
    _status.pid = os.getpid()
    # Pebble's own handler is Python, which one long multiplication would keep waiting.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_exit_with_server, daemon=True).start()
    for module in preload:
        __import__(module)
    threadpool_limits(1)
    _limit_resources()


def _limit_resources() -> None:
    if sys.platform == "win32":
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
