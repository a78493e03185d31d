"""What the browser asks for, each a function of the link: a stage, a file, a QR code."""

import json
from collections.abc import Awaitable, Callable

from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from mle_core import uploads
from mle_core.errors import DataError
from mle_core.lessons.settings import Waiting
from mle_core.reading.limits import MAX_BYTES, MAX_MEGABYTES
from pages.parts import sharing
from pages.parts.host.turns import turns
from pages.parts.link import Link
from pages.parts.staging import UPLOAD_LOST, Task, ready_stage, stage_response

_MOST_LINK_BYTES = 6 * 2**20
#: A scene is mostly the digits of floats, which more effort hardly shrinks.
_QUICK_GZIP = Middleware(GZipMiddleware, compresslevel=1)


async def body_of(request: Request, most: int, refusal: str) -> bytes:
    # Another site's form cannot set a header, and its scripts would need our leave.
    if "x-lab" not in request.headers:
        raise HTTPException(403, "Only the app's own pages may ask this.")
    chunks, size = [], 0
    try:
        async for chunk in request.stream():
            if (size := size + len(chunk)) > most:
                raise HTTPException(413, refusal)
            chunks.append(chunk)
    except ClientDisconnect:
        raise HTTPException(400) from None
    return b"".join(chunks)


async def _link(request: Request) -> Link:
    refusal = "That is too much text for a box. Upload it as a file on “Fit your data”."
    try:
        return Link.sent(json.loads(await body_of(request, _MOST_LINK_BYTES, refusal)))
    except (ValueError, RecursionError):
        raise HTTPException(400, "This is not a link.") from None


async def _stage(request: Request) -> Response:
    return await stage_response(await _link(request), request.query_params.get("held", ""))


async def _ahead(request: Request) -> Response:
    """A stage that may never be shown, and so gets only time that is spare."""
    link = await _link(request)
    stage = None if turns.is_crowded else await ready_stage(link)
    return Response(stage or b"null", media_type="application/json")


async def _file(request: Request) -> Response:
    link, name = await _link(request), request.query_params.get("name", "")

    def make() -> Response:
        lesson = link.lesson
        try:
            files = lesson.files(lesson.read(lesson.form(link.values))) if lesson.files else {}
            if name not in files:
                raise Waiting
            return Response(files[name](), media_type="application/octet-stream")
        except uploads.UploadLost:
            return Response(UPLOAD_LOST, 410)
        except Waiting:
            return PlainTextResponse("This page has no such file now.", 404)
        except DataError as refusal:
            return PlainTextResponse(str(refusal), 422)

    return await Task().start(make)


async def _upload(request: Request) -> Response:
    content = await body_of(request, MAX_BYTES, f"The file is larger than {MAX_MEGABYTES} MB.")
    upload = uploads.Upload(request.query_params.get("name", "")[-200:], content)
    return PlainTextResponse(await Task().start(lambda: uploads.hold(upload)))


async def _share(request: Request) -> Response:
    address = await body_of(request, sharing.LONGEST_ADDRESS, "This address is too long to share.")
    picture = await Task().start(lambda: sharing.qr_code(address.decode(errors="replace")))
    return PlainTextResponse(picture)


def routes(base: str) -> list[Route]:
    handlers: dict[str, Callable[[Request], Awaitable[Response]]] = {
        "stage": _stage,
        "ahead": _ahead,
        "file": _file,
        "upload": _upload,
        "qr": _share,
    }
    return [
        Route(f"{base}/api/{name}", each, methods=["POST"], middleware=[_QUICK_GZIP])
        for name, each in handlers.items()
    ]
