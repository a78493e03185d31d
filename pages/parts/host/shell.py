"""The HTML that a lesson's address returns. One response holds all that a first picture needs.

Every address in it is relative, so it works under any prefix.
"""

import json
import re
import zlib
from functools import cache

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from mle_core.app_files import import_map
from mle_core.course import LESSONS, PRACTICE
from mle_core.lessons.practice.settings import PROGRESS
from mle_core.practice.progress import MAX_STORED_CHARACTERS, STORAGE_NAME
from mle_core.reading.limits import MAX_BYTES, MAX_MEGABYTES
from pages.parts.course_map import menus
from pages.parts.host import assets
from pages.parts.link import Link
from pages.parts.staging import ready_stage

_STORED = {
    PRACTICE.path: {"key": PROGRESS, "name": STORAGE_NAME, "longest": MAX_STORED_CHARACTERS},
}
_FIRST_FRAME = "{{first}}"
_GZIP = 31


def _streamlit_file(pattern: str) -> str:
    page = (assets.STREAMLIT_FOLDER / "index.html").read_text("utf-8")
    return re.findall(rf'"\./(static/{pattern})"', page)[0]


def _config() -> str:
    return json.dumps(
        {
            "assets": assets.address(),
            "paths": [lesson.path for lesson in LESSONS],
            "stored": _STORED,
            "upload": {"bytes": MAX_BYTES, "megabytes": MAX_MEGABYTES},
            "font": _streamlit_file(r"media/[^\"]+\.woff2"),
            "streamlit": {
                "script": _streamlit_file(r"js/index[^\"]+\.js"),
                "styles": _streamlit_file(r"css/[^\"]+\.css"),
            },
        }
    )


@cache
def _halves() -> tuple[bytes, bytes]:
    """The page before its first frame, and after."""
    parts = {
        "assets": assets.address(),
        "config": _config(),
        "modules": import_map([*assets.MODULES, *assets.PAGE_MODULES]),
        "menus": menus(),
        "first": _FIRST_FRAME,
    }

    def filled(found: re.Match[str]) -> str:
        """A part, or else a file."""
        return parts.get(found[1]) or (assets.FOLDER / found[1]).read_text("utf-8")

    template = (assets.FOLDER / "page.html").read_text("utf-8")
    before, after = re.sub(r"\{\{([\w./]+)\}\}", filled, template).split(_FIRST_FRAME)
    return before.encode(), after.encode()


@cache
def _compressed_opening() -> tuple[bytes, "zlib._Compress"]:
    """The part that never changes, and the compressor as that left it."""
    compressor = zlib.compressobj(4, wbits=_GZIP)
    return compressor.compress(_halves()[0]) + compressor.flush(zlib.Z_SYNC_FLUSH), compressor


async def _serve(link: Link, request: Request) -> Response:
    # The rest of these links is in the browser.
    whole = link.lesson.path not in _STORED and "omitted" not in link.values
    frame = await ready_stage(link) if whole else None
    rest = (frame or b"null").replace(b"<", rb"\u003c") + _halves()[1]
    headers = {"Cache-Control": "no-cache", "Vary": "Accept-Encoding"}
    if "gzip" not in request.headers.get("Accept-Encoding", ""):
        return HTMLResponse(_halves()[0] + rest, headers=headers)
    opening, compressor = _compressed_opening()
    compressor = compressor.copy()
    body = opening + compressor.compress(rest) + compressor.flush()
    return HTMLResponse(body, headers=headers | {"Content-Encoding": "gzip"})


def _route(path: str) -> Route:
    async def serve(request: Request) -> Response:
        values = {key: text for key, text in request.query_params.items() if key[:1] != "_"}
        return await _serve(Link.sent({"path": path, "values": values}), request)

    # Routes of our own get no sub-path from Streamlit, so each spells it out.
    return Route(f"{assets.base_path()}/{path}", serve)


def routes() -> list[Route]:
    return [_route(lesson.path) for lesson in LESSONS]
