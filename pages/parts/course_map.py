"""Every lesson, by section, as links."""

import itertools

import streamlit as st

from pages.parts.course import LESSONS


def course_map() -> None:
    taught = (each for each in LESSONS if each.section)
    sections = [
        (name, list(group)) for name, group in itertools.groupby(taught, lambda each: each.section)
    ]
    for column, (name, lessons) in zip(
        st.columns(len(sections), border=True), sections, strict=True
    ):
        column.markdown(f"### {name}", anchors=False)
        for each in lessons:
            column.page_link(each.file, label=f":primary[**{each.title}**] · {each.summary}")
