"""Marked problems on every lesson, with numbers drawn from a code."""

import streamlit as st

from mle_core.course import kinds_for
from pages.parts import lesson
from pages.parts.practice import overview, storage
from pages.parts.practice.card import Card

lesson.opening(
    "Practice",
    "Work each problem on paper, then check it. Some have no maximum-likelihood estimate (MLE).",
)

overview.resume()
problem_column, set_column = st.columns([5, 3], gap="large")
progress_area = set_column.container()
with set_column:
    code = overview.choose_code()
kinds = kinds_for(code)

with problem_column, st.container(border=True, key="problem-card"):
    number = overview.choose_problem(kinds)
    card = Card(code, kinds[number - 1])
    card.ask()
    card.give_feedback()
    with st.container():
        card.show_help()
    with st.container(horizontal=True):
        card.offer_help()
        st.button(
            "Next →" if card.is_finished else "Skip →",
            key="next",
            type="primary" if card.is_finished else "tertiary",
            on_click=overview.go_to,
            args=(number % len(kinds) + 1,),
        )

with progress_area:
    overview.show_progress(code, kinds, number)
with set_column:
    if not lesson.projected():
        overview.offer_downloads(code, kinds)
    overview.bring_into_view(number)
    storage.synchronise()
