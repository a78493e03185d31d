"""Serves the explorer's scripts and the installed Plotly, compressed once and cached for good."""

import gzip
import hashlib
import json
from functools import cache
from importlib.resources import files
from pathlib import Path

import streamlit as st
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from pages.parts.course import LESSONS

FOLDER = Path(__file__).parent / "browser"
MODULES = sorted(path.name for path in FOLDER.glob("*.js") if path.name != "mount.js")


@cache
def _contents() -> dict[str, bytes]:
    own = {name: (FOLDER / name).read_bytes() for name in [*MODULES, "explorer.css"]}
    return own | {
        "plotly.min.js": files("plotly").joinpath("package_data/plotly.min.js").read_bytes()
    }


@cache
def compressed() -> dict[str, bytes]:
    return {name: gzip.compress(content, 6) for name, content in _contents().items()}


def base_path() -> str:
    """Where the app is served: "" or a sub-path such as "/stats"."""
    return f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")


@cache
def address() -> str:
    """The assets' folder, named after their contents so that a browser may keep them."""
    version = hashlib.blake2b(b"".join(_contents().values()), digest_size=6).hexdigest()
    return f"{base_path()}/explorer/{version}/"


async def _serve(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in _contents():
        return Response(status_code=404)
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    kind = "text/javascript" if name.endswith(".js") else "text/css"
    if "gzip" not in request.headers.get("Accept-Encoding", ""):
        return Response(_contents()[name], headers=headers, media_type=kind)
    return Response(compressed()[name], 200, headers | {"Content-Encoding": "gzip"}, kind)


@cache
def _shell() -> str:
    """Streamlit's page, told where its server is and to fetch the explorer while it starts up.

    Left to guess, it tries the lesson's own path as the server first, and logs two errors.
    """
    server = f"location.origin + {json.dumps(base_path())}"
    head = [
        f"<script>window.__streamlit = {{BACKEND_BASE_URL: {server}}}</script>",
        f'<script async src="{address()}plotly.min.js"></script>',
        f'<link rel="preload" as="style" href="{address()}explorer.css">',
        *(f'<link rel="modulepreload" href="{address()}{name}">' for name in MODULES),
    ]
    page = files("streamlit").joinpath("static/index.html").read_text("utf-8")
    return page.replace("</head>", "".join(head) + "</head>").replace(
        ">Streamlit<", ">Likelihood Lab<"
    )


async def _serve_shell(_request: Request) -> Response:
    return HTMLResponse(_shell(), headers={"Cache-Control": "no-cache"})


def routes() -> list[Route]:
    """Routes of our own get no sub-path from Streamlit, so each spells it out."""
    shells = (Route(f"{base_path()}/{lesson.path}", _serve_shell) for lesson in LESSONS)
    return [Route(address() + "{name}", _serve), *shells]
