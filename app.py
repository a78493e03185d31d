"""Likelihood Lab. Start it with `likelihood-lab`, `make run` or `streamlit run app.py`."""

import streamlit as st

from pages.parts.frame import apologise, show_lesson
from pages.parts.host import assets, shell
from pages.parts.host.startup import lifespan
from pages.parts.host.turns import turns


def main() -> None:
    with turns.taken():
        show_lesson()


# A callable, unlike a script, also serves a deep link that reaches a fresh server.
app = st.App(
    main, routes=[assets.route(), *shell.routes()], lifespan=lifespan, on_script_error=apologise
)
