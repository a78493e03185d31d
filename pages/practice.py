"""Marked problems on every lesson, with numbers drawn from a code."""

import streamlit as st

from mle_core.course import PRACTICE
from pages.parts import lesson
from pages.parts.practice import card, overview

settings = lesson.opened(PRACTICE)
problem_column, set_column = st.columns([5, 3], gap="large")

with problem_column, st.container(border=True, key="problem-card"):
    card.ask(settings)
    card.give_feedback(settings)
    with st.container():
        card.show_help(settings)
    card.offer_help(settings)

with set_column:
    overview.show_progress(settings)
    if not lesson.link().form().projected:
        if settings.is_homework:
            overview.offer_hand_in(settings)
        overview.offer_downloads(settings)
