"""The apps that are timed side by side: how to start each, and how to tell that it has drawn."""

import contextlib
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from harness.servers import ROOT, Server, free_port, running, serving

WORKED = {"bus": 4, "threshold": 3, "censored": 2, "covariance": 4}  # lesson -> plots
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

OURS = Contender(
    "Likelihood Lab",
    serving,
    "{}",
    _BUTTON,
    "[...document.querySelectorAll('.lab-overlay')].map(plot => "
    "plot.closest('.lab-explorer').dataset.scene)",
)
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
