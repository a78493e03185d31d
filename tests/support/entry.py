"""A page's text as a script, which is the only form that AppTest can run."""

import streamlit as st

from pages.parts.frame import show_page

show_page(st.session_state["link"])
