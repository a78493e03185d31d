"""Likelihood Lab. Start it with `likelihood-lab`, `make run` or `streamlit run app.py`."""

import streamlit as st

from pages.parts import routes
from pages.parts.frame import apologise, show_text
from pages.parts.host import assets, shell
from pages.parts.host.startup import lifespan
from pages.parts.host.turns import turns
from pages.parts.teaching import publishing, rooms


def main() -> None:
    with turns.taken():
        show_text()


# A callable, unlike a script, also serves a deep link that reaches a fresh server.
app = st.App(
    main,
    routes=[
        assets.route(),
        *shell.routes(),
        *routes.routes(assets.base_path()),
        *publishing.routes(assets.base_path()),
        *rooms.routes(assets.base_path()),
    ],
    lifespan=lifespan,
    on_script_error=apologise,
)
