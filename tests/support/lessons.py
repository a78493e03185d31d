"""Runs a lesson without a browser."""

import json
from pathlib import Path

from streamlit.testing.v1 import AppTest
from streamlit.util import calc_hash

ROOT = Path(__file__).parents[2]


def open_lesson(path, values=None):
    """The lesson at `/path?values`, after its first run."""
    app = AppTest.from_file(ROOT / "tests" / "support" / "entry.py", default_timeout=120)
    app._page_hash = calc_hash(path or "start")
    app.query_params.update(values or {})
    return run(app)


def run(widget_or_app):
    """Rerun after a widget is set, and insist that the page raised nothing."""
    app = widget_or_app.run()
    assert not app.exception, (app.exception[0].message, app.exception[0].stack_trace)
    return app


def scenes(app):
    """What each explorer on the page was sent."""
    return [json.loads(each.proto.bytes) for each in app.get("bidi_component")]


def cards(app):
    """The main explorer's findings, as {title: "headline detail"}."""
    return {
        card["title"]: " ".join(
            piece for piece in card["headline"] + card["detail"] if isinstance(piece, str)
        )
        for card in scenes(app)[0]["scene"]["cards"]
    }


def words(app):
    """All the page's Markdown and messages."""
    kinds = (app.markdown, app.caption, app.error, app.warning, app.info, app.success)
    return "\n".join(each.value for kind in kinds for each in kind)
