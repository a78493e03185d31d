"""The set as a whole: where the student is in it, how far they have got, and its printed forms."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import streamlit as st

from mle_core.course import LESSONS, kinds_for
from mle_core.errors import DataError
from mle_core.practice import Code
from mle_core.practice.problem import Kind
from mle_core.practice.progress import Attempt
from mle_core.practice.worksheet import answer_key, worksheet
from pages.parts import controls, lesson, link
from pages.parts.practice import storage
from pages.parts.sharing import is_local

FIRST_CODE = Code("START")
_scroller = st.components.v2.component(
    "practice_scroll", js=Path(__file__).with_name("scroll.js").read_text("utf-8")
)


def resume() -> None:
    """Give a link with no code the set that was last worked on, once the browser has said which."""
    store, values = storage.current(), link.current().values
    if store.loaded and not values.get("code"):
        code, kind = store.progress.latest() or (FIRST_CODE, None)
        values["code"] = str(code)
        names = [each.name for each in kinds_for(code)]
        if kind in names:
            values.setdefault("problem", str(names.index(kind) + 1))


def choose_code() -> Code:
    """The link's code. One that cannot be read is named, and stays in its box."""
    with controls.row():
        typed = controls.text(
            "code", "Practice code", "", shown=str(FIRST_CODE), autocomplete="off"
        )
        st.button("New numbers", key="new-code", on_click=_use_fresh_code)
    try:
        code = Code.read(typed or str(FIRST_CODE))
    except DataError as error:
        st.error(lesson.literal(str(error)))
        lesson.finish()
    st.caption("The same code always gives the same problems. Any word will do.")
    return code


def _use_fresh_code() -> None:
    link.update({"code": str(Code.fresh())})


def go_to(number: int) -> None:
    link.update({"problem": str(number)})


def choose_problem(kinds: Sequence[Kind]) -> int:
    """The problem's number, from a list that doubles as its heading."""
    link.number("problem", 1, len(kinds), whole=True)  # refuses without listing every option
    titles = {str(n): f"{n}. {kind.title}" for n, kind in enumerate(kinds, 1)}
    return int(
        controls.choice(
            "problem",
            "Problem",
            titles,
            style="list",
            filter_mode=None,
            label_visibility="collapsed",
        )
    )


def bring_into_view(number: int) -> None:
    """On a phone, the buttons that change the problem can be a screen below its question."""
    _scroller(key="practice-scroll", data=number)


def _badge(attempt: Attempt) -> str:
    if attempt.solved and not attempt.revealed:
        return " :green[**✓**]"
    if attempt.revealed:
        return " ◐"
    return " :orange[•]" if attempt.answer or attempt.hints else ""


def show_progress(code: Code, kinds: Sequence[Kind], number: int) -> None:
    store = storage.current()
    attempts = [store.progress.attempt(code, kind.name) for kind in kinds]
    solved = sum(each.solved and not each.revealed for each in attempts)
    cheer = " That is the whole set: try new numbers." if solved == len(kinds) else ""
    st.progress(solved / len(kinds), f"**{solved} of {len(kinds)} solved.**{cheer}")
    st.pills(
        "Go to a problem",
        range(1, len(kinds) + 1),
        format_func=lambda n: f"{n}{_badge(attempts[n - 1])}",
        required=True,
        label_visibility="collapsed",
        wrap=True,
        **link.bind("map", number, go_to),
    )
    kept = "Progress is kept in this browser."
    if store.blocked:
        kept = "This browser will not store your progress, so a reload will lose it."
    st.caption(f"✓ solved\u2003• begun\u2003◐ solution seen  \n{kept}")
    if code in store.progress.sets:
        with st.popover("Start this set again", type="tertiary"):
            st.button("Erase its answers", key="forget", on_click=store.forget, args=(code,))


def offer_downloads(code: Code, kinds: Sequence[Kind]) -> None:
    """The files are made only when their button is pressed."""
    parts = {each.path or "start": each.title for each in LESSONS if each.problems}
    with st.expander("Print a worksheet"):
        part = controls.choice(
            "sheet", "Problems on", {"all": "Every lesson"} | parts, style="list", filter_mode=None
        )
        chosen = {
            n: kind for n, kind in enumerate(kinds, 1) if part in ("all", kind.lesson or "start")
        }
        address = st.context.url or ""
        address = "" if is_local(address) else f"{address}?code={code}"
        makers = {
            "Worksheet": partial(worksheet, code, chosen, address),
            "Answer key": partial(answer_key, code, chosen),
        }
        with st.container(horizontal=True):
            for label, make in makers.items():
                name = f"{label.lower().replace(' ', '-')}-{code}-{part}.html"
                st.download_button(label, make, name, "text/html", key=label, on_click="ignore")
        st.caption("Open the file in a browser to print it or save it as a PDF.")
