"""The set as a whole: how far the student has got, and its printed forms."""

import streamlit as st

from mle_core.course import LESSONS
from mle_core.lessons.controls import Button, Download, Edit, TextBox
from mle_core.lessons.practice.homework import NAME, NO_EXAM
from mle_core.lessons.practice.settings import BLOCKED, Settings, action, file_name, hand_in_name
from mle_core.practice.progress import Attempt
from pages.parts import lesson


def _badge(attempt: Attempt) -> str:
    if attempt.revealed:
        return " ◐"
    if attempt.solved:
        return " ✓"
    return " •" if attempt.answer or attempt.hints else ""


def show_progress(settings: Settings) -> None:
    code, kinds = settings.code, settings.kinds
    attempts = {n: settings.progress.attempt(code, kind.name) for n, kind in kinds.items()}
    solved = sum(each.solved and not each.revealed for each in attempts.values())
    onward = "hand it in" if settings.is_homework else "try new numbers"
    cheer = f" That is the whole set: {onward}." if solved == len(kinds) else ""
    st.progress(solved / len(kinds), f"**{solved} of {len(kinds)} solved.**{cheer}")
    with lesson.controls("map") as form:
        for number, attempt in attempts.items():
            label, go = f"{number}{_badge(attempt)}", Edit({"problem": str(number)})
            form.add(
                Button(f"map{number}", label, go, "chosen" if number == settings.number else "pill")
            )
    kept = "Progress is kept in this browser."
    if BLOCKED in lesson.link().values:
        kept = "This browser will not store your progress, so a reload will lose it."
    st.caption(f"✓ solved\u2003• begun\u2003◐ solution seen  \n{kept}")
    with lesson.controls("again") as form:
        if code in settings.progress.sets:
            with form.within(form.group("fold", "Start this set again")):
                form.button("forget", "Erase its answers", {action(code, "", "forget"): "1"})


def offer_hand_in(settings: Settings) -> None:
    attempts = [settings.progress.attempt(settings.code, k.name) for k in settings.kinds.values()]
    answered = sum(bool(each.answer) for each in attempts)
    lesson.prose("**Hand in**")
    with lesson.controls("hand-in") as form, form.within(form.above):
        form.add(TextBox(NAME, "Your name", settings.name, None, submit="Use this name"))
        if settings.name:
            form.add(Download(hand_in_name(settings), f"Download the file for {settings.name}"))
        form.caption(
            f"The file holds your code, your first and last answers ({answered} of {len(attempts)} "
            "so far), and the hints and solutions that you opened. Send it to your instructor. "
            f"A problem earns no mark if you opened its solution first. {NO_EXAM}"
        )


def offer_downloads(settings: Settings) -> None:
    taught = {kind.lesson for kind in settings.kinds.values()}
    parts = {each.path or "start": each.title for each in LESSONS if each.path in taught}
    with lesson.controls("print") as form, form.within(form.group("fold", "Print a worksheet")):
        form.choice("sheet", "Problems on", {"all": "Every lesson"} | parts, style="list")
        with form.within(form.group("row")):
            for label in ["Worksheet"] + ["Answer key"] * settings.solutions:
                form.add(Download(file_name(settings, label), label))
        form.caption("Open the file in a browser to print it or save it as a PDF.")
