"""Serves every script that a browser needs, compressed once and cached for good.

Streamlit's own are among them. It would send those uncompressed, to every phone in the room.
"""

import gzip
import hashlib
import mimetypes
from functools import cache
from pathlib import Path

import streamlit as st
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from mle_core.app_files import BROWSER, light_files

FOLDER = BROWSER
STREAMLIT_FOLDER = Path(st.__file__).parent / "static"
#: The explorer, which also runs with no page round it, and the page's own scripts.
MODULES = sorted(path.name for path in FOLDER.glob("*.js"))
PAGE_MODULES = [
    "../host/streamlit.js",
    *sorted(f"page/{path.name}" for path in FOLDER.glob("page/*.js") if path.stem != "before"),
]

_KINDS = mimetypes.MimeTypes()  # free of the Windows registry, which may call a script plain text


def _explorer_files() -> dict[str, bytes]:
    own = {
        path.relative_to(FOLDER).as_posix(): path.read_bytes()
        for path in sorted(FOLDER.rglob("*.*"))
    }
    return own | light_files()


@cache
def compressed() -> dict[str, bytes]:
    streamlit = {
        path.relative_to(STREAMLIT_FOLDER).as_posix(): path.read_bytes()
        for path in STREAMLIT_FOLDER.glob("static/*/*")
    }
    return {name: gzip.compress(each, 6) for name, each in (streamlit | _explorer_files()).items()}


def base_path() -> str:
    """Where the app is served: "" or a sub-path such as "/stats"."""
    return f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")


@cache
def address() -> str:
    """The assets' folder, named after their contents so that a browser may keep them.

    Streamlit's files have such names already.
    """
    version = hashlib.blake2b(b"".join(_explorer_files().values()), digest_size=6).hexdigest()
    return f"./assets/{version}/"


async def _serve(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in compressed():
        return Response(status_code=404)
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    kind = _KINDS.guess_type(name)[0]
    if "gzip" not in request.headers.get("Accept-Encoding", ""):
        return Response(gzip.decompress(compressed()[name]), 200, headers, kind)
    return Response(compressed()[name], 200, headers | {"Content-Encoding": "gzip"}, kind)


def route() -> Route:
    return Route(base_path() + address().removeprefix(".") + "{name:path}", _serve)
