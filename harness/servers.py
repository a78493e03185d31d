"""A real server on a free loopback port, and a real Chromium."""

import contextlib
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import Browser, Playwright

ROOT = Path(__file__).parents[1]
LAUNCHER = (sys.executable, "-m", "mle_core.launcher")


class Server(NamedTuple):
    address: str
    process: subprocess.Popen[bytes]


def free_port() -> int:
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


def _wait_until_up(address: str, process: subprocess.Popen[bytes]) -> None:
    deadline = time.monotonic() + 180
    while process.poll() is None and time.monotonic() < deadline:
        with contextlib.suppress(OSError):
            urllib.request.urlopen(f"{address}/", timeout=5).close()
            return
        time.sleep(0.1)
    raise RuntimeError(f"No server came up at {address}")


@contextlib.contextmanager
def running(command: Sequence[str], address: str, cwd: Path = ROOT) -> Iterator[Server]:
    """Start `command`, and yield once `address` answers."""
    process = subprocess.Popen(command, cwd=cwd, stdout=subprocess.DEVNULL)
    try:
        _wait_until_up(address, process)
        yield Server(address, process)
    finally:
        process.terminate()
        process.wait(60)


@contextlib.contextmanager
def serving(command: Sequence[str] = LAUNCHER, cwd: Path = ROOT) -> Iterator[Server]:
    """A fresh Likelihood Lab."""
    port = free_port()
    address = f"http://127.0.0.1:{port}"
    with running([*command, "--port", str(port), "--no-browser"], address, cwd) as server:
        yield server


def launch_chromium(playwright: Playwright, *flags: str) -> Browser:
    """The Chromium on PATH, or else the one that `make test` had Playwright fetch."""
    found = shutil.which("chromium") or shutil.which("chromium-browser")
    return playwright.chromium.launch(
        executable_path=found, args=["--enable-unsafe-swiftshader", *flags]
    )
