"""A real server on a free loopback port, and a real Chromium."""

import contextlib
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

ROOT = Path(__file__).parents[2]
LAUNCHER = (sys.executable, "-m", "mle_core.launcher")


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


def wait_until_up(address, process):
    deadline = time.monotonic() + 180
    while process.poll() is None and time.monotonic() < deadline:
        with contextlib.suppress(OSError):
            urllib.request.urlopen(f"{address}/_stcore/health", timeout=5).close()
            return
        time.sleep(0.1)
    raise RuntimeError(f"No server came up at {address}")


@contextlib.contextmanager
def running(command, address, cwd=ROOT):
    """Start `command`, and yield its process once `address` answers."""
    process = subprocess.Popen(command, cwd=cwd, stdout=subprocess.DEVNULL)
    try:
        wait_until_up(address, process)
        yield process
    finally:
        process.terminate()
        process.wait(60)


@contextlib.contextmanager
def serving(command=LAUNCHER, cwd=ROOT):
    """Yield the address of a fresh Likelihood Lab."""
    port = free_port()
    address = f"http://127.0.0.1:{port}"
    with running([*command, "--port", str(port), "--no-browser"], address, cwd):
        yield address


def launch_chromium(playwright, *flags):
    """The Chromium on PATH, or else the one that `make test` had Playwright fetch."""
    found = shutil.which("chromium") or shutil.which("chromium-browser")
    return playwright.chromium.launch(
        executable_path=found, args=["--enable-unsafe-swiftshader", *flags]
    )
