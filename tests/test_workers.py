import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from mle_core import workers
from mle_core.errors import DataError
from mle_core.reading.formula import read_formula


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
    for _ in range(600):
        if not psutil.pid_exists(pid):
            break
        time.sleep(0.05)
    assert not psutil.pid_exists(pid)


def test_a_job_cannot_take_all_the_memory():
    with pytest.raises(DataError, match="memory"):
        workers.run(bytearray, 2 * workers.MEMORY_BYTES)


def test_a_worker_that_dies_gives_a_refusal_and_is_replaced():
    with pytest.raises(DataError):
        workers.run(os._exit, 1)
    assert workers.run(abs, -1) == 1


def test_a_long_job_holds_up_nobody_and_a_full_queue_refuses(monkeypatch):
    workers.stop()
    monkeypatch.setattr(workers, "MAX_JOBS", 2)
    leave = threading.Event()

    def hang(started):
        def watch(pid):
            if pid:
                started.set()
            if leave.is_set():
                raise Left

        workers.run(report_pid_and_hang, timeout=600, on_progress=watch)

    with ThreadPoolExecutor() as visitors:
        try:
            visitors.submit(hang, first := threading.Event())
            assert first.wait(60)
            assert workers.run(abs, -1) == 1
            visitors.submit(hang, second := threading.Event())
            assert second.wait(60)
            with pytest.raises(DataError, match="busy"):
                workers.run(abs, -1)
        finally:
            leave.set()
    workers.stop()


@pytest.mark.parametrize("platform", ["linux", "darwin"])
def test_workers_do_not_run_the_main_script_again(tmp_path, platform):
    script = tmp_path / "page.py"
    script.write_text(
        "import sys, mle_core, pebble, threadpoolctl\n"
        "print('page ran', flush=True)\n"
        f"sys.platform = {platform!r}\n"
        "sys.modules.pop('mle_core.workers', None)\n"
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
