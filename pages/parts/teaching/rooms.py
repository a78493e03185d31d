"""A room's addresses. Each begins with its code, by which a proxy finds the room's process.

Phones ask for news now and then and hold no connection, so one that slept has lost nothing.
"""

import gzip
import json
import re
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeVar

from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route

from mle_core import workers
from mle_core.errors import DataError
from mle_core.spreadsheet import csv_file
from mle_core.teaching import light_pages
from mle_core.teaching.links import shared_stage
from mle_core.teaching.questions import Question, ask_of, ask_to_predict
from mle_core.teaching.rooms import Refused, Room, Rooms
from pages.parts.host import assets
from pages.parts.link import Link
from pages.parts.staging import Task
from pages.parts.teaching.publishing import json_of, refusal_page

T = TypeVar("T")

_ROOT = "../"
_MOST_QUESTION_BYTES, _MOST_ANSWER_BYTES = 200_000, 1024
#: A thousand idle connections would be more than many systems let one process hold.
_BRIEF = {"Connection": "close", "Cache-Control": "no-store"}

_rooms = Rooms()


def _prepared(sent: object) -> tuple[Question, bytes]:
    if isinstance(sent, dict) and "answers" in sent:
        asked = ask_to_predict(sent)
    else:
        try:
            link = Link.sent(sent)
        except ValueError as fault:
            raise DataError(str(fault)) from None
        asked = ask_of(shared_stage(link.lesson, link.values))
    body = f"<header>{asked.words}</header>{light_pages.data_block('room', asked.data)}"
    folder = _ROOT + assets.address()[2:]
    page = light_pages.document("Ask the room", body, "room", folder, plotly=False)
    return asked.question, gzip.compress(page.encode(), 6)


async def _worked(room: Room, work: Callable[[], T]) -> T:
    return await Task().start(work) if room.question.is_slow else work()


def _reply(room: Room, **parts: str) -> Response:
    """The room's state, with `parts` that are JSON already."""
    parts["solution"] = room.question.solution() if room.shown else "null"
    state = json.dumps({"shown": room.shown, "closed": room.closed})
    text = "".join(f',"{name}":{part}' for name, part in parts.items())
    return Response(f"{state[:-1]}{text}}}", media_type="application/json")


async def _news(room: Room, _browser: str, _sent: object) -> Response:
    return _reply(room)


async def _own_answer(room: Room, browser: str) -> Response:
    if (answer := room.answer_of(browser)) is None:
        return _reply(room, mine="null")
    return _reply(room, mine=await _worked(room, partial(room.question.echo, answer)))


async def _join(room: Room, browser: str, _sent: object) -> Response:
    room.admit(browser)
    return await _own_answer(room, browser)


async def _answer(room: Room, browser: str, sent: object) -> Response:
    room.check_open_to(browser)
    room.admit(browser)
    room.record(browser, await _worked(room, partial(room.question.read, sent)))
    return await _own_answer(room, browser)


async def _board(room: Room, browser: str, drawn_version: object) -> Response:
    room.check_host(browser)
    if (version := room.version) == drawn_version:
        return _reply(room)
    answers = room.answers
    tally = await _worked(room, partial(room.question.tally, answers))
    return _reply(room, version=str(version), count=str(len(answers)), tally=tally)


async def _show(room: Room, browser: str, shown: object) -> Response:
    room.check_host(browser)
    room.shown = shown is True
    return _reply(room)


async def _close(room: Room, browser: str, _sent: object) -> Response:
    room.check_host(browser)
    room.closed = True
    return _reply(room)


async def _csv(room: Room, browser: str, _sent: object) -> Response:
    room.check_host(browser)
    return Response(csv_file(room.question.table(room.answers)), media_type="text/csv")


_ACTIONS: dict[str, Callable[[Room, str, object], Awaitable[Response]]] = {
    "news": _news,
    "join": _join,
    "answer": _answer,
    "board": _board,
    "show": _show,
    "close": _close,
    "csv": _csv,
}


async def _act(request: Request) -> Response:
    code, action = request.path_params["code"], request.path_params["action"]
    browser = request.headers.get("x-lab", "")
    if not (re.fullmatch(r"[0-9]{6}", code) and (action in _ACTIONS or action == "open")):
        raise Refused(404, "A room has no such address.")
    if not re.fullmatch(r"[0-9a-f]{32}", browser):
        raise Refused(403, "Only the app's own pages may ask this.")
    if action != "open":
        sent = await json_of(request, _MOST_ANSWER_BYTES, "That is too long for an answer.")
        return await _ACTIONS[action](_rooms[code], browser, sent)
    _rooms.openings.spend()
    sent = await json_of(request, _MOST_QUESTION_BYTES, "That is too much to send to a room.")
    _rooms.open(code, *await Task().start(partial(_prepared, sent)), browser)
    return _reply(_rooms[code])


async def _action(request: Request) -> Response:
    try:
        response = await _act(request)
    except Refused as refusal:
        response = PlainTextResponse(str(refusal), refusal.status)
    except DataError as refusal:
        response = PlainTextResponse(
            str(refusal), 429 if isinstance(refusal, workers.Busy) else 422
        )
    response.headers.update(_BRIEF)
    return response


async def _page(request: Request) -> Response:
    try:
        page = _rooms[request.path_params["code"]].page
    except Refused as refusal:
        return refusal_page(str(refusal), _ROOT, refusal.status)
    if "gzip" not in request.headers.get("Accept-Encoding", ""):
        return HTMLResponse(gzip.decompress(page), headers=_BRIEF)
    return HTMLResponse(page, headers=_BRIEF | {"Content-Encoding": "gzip"})


def routes(base: str) -> list[Route]:
    return [
        Route(f"{base}/r/{{code}}", _page),
        Route(f"{base}/r/{{code}}/{{action}}", _action, methods=["POST"]),
    ]
