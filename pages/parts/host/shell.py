"""The HTML that a lesson's address returns."""

import json
from functools import cache

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from mle_core.course import LESSONS
from pages.parts.host import assets


@cache
def _page() -> str:
    """Streamlit's page, told where its server is and to fetch the explorer while it starts up.

    Left to guess, it tries the lesson's own path as the server first, and logs two errors.
    """
    server, folder = f"location.origin + {json.dumps(assets.base_path())}", assets.address()
    head = [
        f"<script>window.__streamlit = {{BACKEND_BASE_URL: {server}}}</script>",
        f'<script type="module" async src="{folder}plotly.js"></script>',
        f'<link rel="preload" as="style" href="{folder}explorer.css">',
        *(f'<link rel="modulepreload" href="{folder}{name}">' for name in assets.MODULES),
    ]
    return (
        (assets.STREAMLIT_FOLDER / "index.html")
        .read_text("utf-8")
        .replace('"./static/', f'"{folder}static/')
        .replace("</head>", "".join(head) + "</head>")
        .replace(">Streamlit<", ">Likelihood Lab<")
    )


async def _serve(_request: Request) -> Response:
    return HTMLResponse(_page(), headers={"Cache-Control": "no-cache"})


def routes() -> list[Route]:
    """Routes of our own get no sub-path from Streamlit, so each spells it out."""
    return [Route(f"{assets.base_path()}/{lesson.path}", _serve) for lesson in LESSONS]
