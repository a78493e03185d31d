"""The lessons as pages, and the map that links to them."""

from pathlib import Path

import streamlit as st

from mle_core.course import SECTIONS
from mle_core.lessons.lesson import Lesson


def page_file(lesson: Lesson) -> Path:
    return Path(__file__).parents[1] / f"{lesson.name}.py"


def course_map() -> None:
    taught = {name: lessons for name, lessons in SECTIONS.items() if name}
    for column, name in zip(st.columns(len(taught), border=True), taught, strict=True):
        column.markdown(f"### {name}", anchors=False)
        for each in taught[name]:
            column.page_link(page_file(each), label=f":primary[**{each.title}**] · {each.summary}")
