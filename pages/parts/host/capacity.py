"""What a change costs on this machine, and so how large a class one process holds."""

import asyncio
import contextlib
import socket
import subprocess
import sys
import time
from collections.abc import Iterator

import psutil

from mle_core.course import lesson_at
from pages.parts.host.visitor import Visitor

WORKED = ("bus", "threshold", "censored", "covariance")
#: Each student changes something this often.
PAUSE_SECONDS = 5.0
#: Of one core. Twice the class can then all ask at once, and be served within one pause.
_SAFE_LOAD = 0.5
_CHANGES = 50


def cpu_seconds(pid: int) -> float:
    """A server's, with its workers'."""
    main = psutil.Process(pid)
    return sum(sum(each.cpu_times()[:2]) for each in [main, *main.children(recursive=True)])


async def cost_of_a_change(address: str, pid: int, with_text: bool) -> float:
    """CPU seconds, on the worked examples, each time with a sample that no one has had."""
    spent = 0.0
    for path in WORKED:
        visitor = Visitor(address, lesson_at(path), {"seed": str(1000 * (1 + with_text))})
        async with visitor.visiting():
            before = cpu_seconds(pid)
            for _ in range(_CHANGES):
                visitor.new_sample()
                await visitor.stage()
                if with_text:
                    await visitor.text()
            spent += cpu_seconds(pid) - before
    return spent / (_CHANGES * len(WORKED))


def students_held(cost: float) -> int:
    return round(int(_SAFE_LOAD * PAUSE_SECONDS / cost) - 5, -1)


@contextlib.contextmanager
def _own_server() -> Iterator[tuple[str, int]]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "mle_core.launcher", "--no-browser", "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None:
                with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}", server.pid
        finally:
            server.terminate()


def main() -> None:
    print("Starting a server on this machine alone, and timing it. This takes under a minute.")
    with _own_server() as (address, pid):
        for doing, with_text in (("at the plots", False), ("reading the text as well", True)):
            cost = asyncio.run(cost_of_a_change(address, pid, with_text))
            print(
                f"Students {doing}: {1e3 * cost:.1f} ms of CPU a change, "
                f"so one process holds about {students_held(cost)}."
            )
    print(f"That is with each making a change every {PAUSE_SECONDS:g} seconds.")


if __name__ == "__main__":
    main()
