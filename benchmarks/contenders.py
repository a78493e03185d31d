"""The apps that are timed side by side: how to start each, and how to tell that it has drawn."""

import contextlib
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from harness.servers import ROOT, Server, free_port, running, serving

WORKED = {"bus": 4, "threshold": 3, "censored": 2, "covariance": 4}  # lesson -> plots
_RELEASE_COMMIT = "65381d2"
_BASELINES = Path(__file__).parent / "baselines"


@contextlib.contextmanager
def _plain_streamlit(our_config: bool) -> Iterator[Server]:
    """Started from an empty folder, so that Streamlit finds our settings only if given them."""
    with tempfile.TemporaryDirectory() as folder:
        if our_config:
            shutil.copytree(ROOT / ".streamlit", Path(folder) / ".streamlit")
        port = free_port()
        command = [sys.executable, "-m", "streamlit", "run", str(_BASELINES / "plain_streamlit.py")]
        # Defaults, but for these, which keep the benchmark on this machine.
        command += ["--server.address=127.0.0.1", f"--server.port={port}", "--server.headless=true"]
        command += ["--browser.gatherUsageStats=false"]
        with running(command, f"http://127.0.0.1:{port}", Path(folder)) as server:
            yield server


@contextlib.contextmanager
def _release() -> Iterator[Server]:
    """An earlier release, from this clone's history."""
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", _RELEASE_COMMIT], cwd=ROOT)
        subprocess.run(["tar", "x"], input=archive, cwd=folder, check=True)
        with serving(cwd=Path(folder)) as server:
            yield server


def _shiny() -> AbstractContextManager[Server]:
    port = free_port()
    command = ["Rscript", "-e", f"suppressMessages(shiny::runApp('.', port = {port}))"]
    return running(command, f"http://127.0.0.1:{port}", _BASELINES)


@dataclass(frozen=True)
class Contender:
    name: str
    start: Callable[[], AbstractContextManager[Server]]
    path: str
    """With {} for the lesson."""
    button: str
    drawn: str
    """JavaScript for a list that has an entry for each plot, which changes when it is redrawn."""


_PLOTLY_MARKS = (
    "[...document.querySelectorAll('.js-plotly-plot')].map(plot => plot._fullLayout?.meta)"
)
_BUTTON = ".st-key-simulate button"

_SCENES = (
    "[...document.querySelectorAll('.lab-stage {}')].map(plot => "
    "plot.closest('.lab-explorer').dataset.scene)"
)

OURS = Contender(
    "Likelihood Lab", serving, "{}", "[data-key=simulate]", _SCENES.format(".lab-overlay")
)
#: The same pages, which count as drawn only once Plotly has replaced the explorer's own sketch.
WITH_PLOTLY = replace(OURS, name="ours, by Plotly", drawn=_SCENES.format(".js-plotly-plot"))
RELEASE = Contender("release 0.1.1", _release, "{}", _BUTTON, OURS.drawn)
PLAIN = Contender(
    "plain Streamlit", partial(_plain_streamlit, False), "?lesson={}", _BUTTON, _PLOTLY_MARKS
)
TUNED = Contender(
    "plain, our config", partial(_plain_streamlit, True), "?lesson={}", _BUTTON, _PLOTLY_MARKS
)
SHINY = Contender(
    "R Shiny",
    _shiny,
    "?lesson={}",
    "#simulate",
    "[...document.querySelectorAll('.shiny-plot-output img')].map(plot => plot.complete ? plot.src "
    ": null)",
)
