"""Serves every script that a browser needs, compressed once and cached for good.

Streamlit's own are among them. It would send those uncompressed, to every phone in the room.
"""

import gzip
import hashlib
import json
import mimetypes
import posixpath
import re
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from pathlib import Path
from urllib.parse import quote

import streamlit as st
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

FOLDER = Path(__file__).parents[1] / "browser"
STREAMLIT_FOLDER = Path(st.__file__).parent / "static"
#: The explorer, which also runs with no page round it, and the page's own scripts.
MODULES = sorted(path.name for path in FOLDER.glob("*.js"))
PAGE_MODULES = sorted(
    f"page/{path.name}" for path in FOLDER.glob("page/*.js") if path.stem != "before"
)

# Chromium otherwise parses Plotly three times on the page's own thread: to run it, and again for
# the trace of an error that Plotly catches. The first line has it compiled in the background.
_QUICK_PLOTLY = b"""//# allFunctionsCalledOnLoad
{ const limit = Error.stackTraceLimit; Error.stackTraceLimit = undefined;
%b
Error.stackTraceLimit = limit; }"""
_KINDS = mimetypes.MimeTypes()  # free of the Windows registry, which may call a script plain text


def _explorer_files() -> dict[str, bytes]:
    plotly = files("plotly").joinpath("package_data/plotly.min.js").read_bytes()
    own = {
        path.relative_to(FOLDER).as_posix(): path.read_bytes()
        for path in sorted(FOLDER.rglob("*.*"))
    }
    return own | {"plotly.js": _QUICK_PLOTLY % plotly}


@cache
def compressed() -> dict[str, bytes]:
    streamlit = {
        path.relative_to(STREAMLIT_FOLDER).as_posix(): path.read_bytes()
        for path in STREAMLIT_FOLDER.glob("static/*/*")
    }
    return {name: gzip.compress(each, 6) for name, each in (streamlit | _explorer_files()).items()}


def import_map(names: Iterable[str]) -> str:
    """JSON from which a page imports these modules by name, with no request for each."""

    def address_of(name: str) -> str:
        def whole_name(found: re.Match[str]) -> str:
            return f'"{posixpath.normpath(posixpath.join(posixpath.dirname(name), found[1]))}"'

        code = re.sub(r'"(\.\.?/[\w/]+\.js)"', whole_name, (FOLDER / name).read_text("utf-8"))
        escaped = re.sub(r"[%#?<\n]", lambda found: quote(found[0]), f"{code}//# sourceURL={name}")
        return f"data:text/javascript;charset=utf-8,{escaped}"

    return json.dumps({"imports": {name: address_of(name) for name in names}}, ensure_ascii=False)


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
