"""Runs the page that the browser's link names: the text below its stage."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from types import CodeType

import streamlit as st

from mle_core import jobs
from mle_core.errors import DataError
from mle_core.lessons.settings import Waiting
from mle_core.uploads import UploadLost
from pages.parts import lesson
from pages.parts.course_map import way_on
from pages.parts.host import assets, bridge
from pages.parts.host.turns import turns
from pages.parts.link import Link
from pages.parts.stage import RETRY
from pages.parts.staging import FAULT

_ICON = (assets.FOLDER / "icon.svg").read_text("utf-8")


@cache
def _compiled(name: str) -> CodeType:
    file = Path(__file__).parents[1] / f"{name}.py"
    return compile(file.read_text("utf-8"), file, "exec")


def show_text() -> None:
    if received := bridge.received():
        link, serial = received
        try:
            show_page(link)
        except Exception:
            _say_shown(serial)
            raise
        _say_shown(serial)


def _say_shown(serial: int) -> None:
    bridge.place("shown", json.dumps({"kind": "shown", "serial": serial}).encode())


def show_page(link: Link) -> None:
    st.set_page_config(f"{link.lesson.title} · Likelihood Lab", _ICON, layout="wide")
    busy = st.empty()

    @contextmanager
    def waiting(label: str) -> Iterator[jobs.OnProgress]:
        # Streamlit interrupts a run only when it draws, so draw on every tick.
        with turns.standing_aside():
            yield lambda done: busy.progress(min(done, 1.0), label)
        busy.empty()

    with lesson.reading(link), jobs.watched_by(waiting):
        try:
            with suppress(lesson.PageEnded, Waiting, UploadLost):
                exec(_compiled(link.lesson.name), {"__name__": "page"})
        except DataError as error:
            busy.empty()
            st.info(lesson.literal(str(error)))
            with lesson.controls("retry") as form:
                form.add(RETRY)
    if not link.form().projected:
        st.html(way_on(link.lesson))


def apologise(_error: Exception) -> bool:
    """What a visitor sees of a bug. The traceback goes to the server's log alone."""
    st.error(FAULT)
    return True
