"""Serves lesson files, embedded explorers, and the marking that a lesson file's problems need."""

import json
from collections.abc import Callable
from functools import partial
from html import escape

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from mle_core import markup
from mle_core.course import KINDS, LESSONS
from mle_core.errors import DataError
from mle_core.lessons.lesson import AnyLesson
from mle_core.lessons.practice.settings import marked
from mle_core.practice import Code, Outcome
from mle_core.practice.progress import tidy
from mle_core.teaching import light_pages
from mle_core.teaching.lesson_file import LessonFile
from mle_core.teaching.links import UnansweredError, shared_stage
from mle_core.teaching.served import served
from pages.parts.host import assets
from pages.parts.routes import body_of
from pages.parts.staging import Task

_MOST_ANSWER_BYTES = 4096


def light_page(
    title: str, body: str, kind: str, root: str, plotly: bool = True, status: int = 200
) -> Response:
    page = light_pages.document(title, body, kind, root + assets.address()[2:], plotly)
    return HTMLResponse(page, status, {"Cache-Control": "no-cache"})


def refusal_page(words: str, root: str, status: int = 422) -> Response:
    note = f'<p class="lab-note lab-error" role="alert">{escape(words)}</p>'
    return light_page("Likelihood Lab", note, "text", root, plotly=False, status=status)


async def _page_or_refusal(make: Callable[[], Response], root: str) -> Response:
    try:
        return await Task().start(make)
    except UnansweredError as doubt:
        body = light_pages.unanswered(doubt, root)
        return light_page(doubt.stage.lesson.title, body, "text", root, plotly=False)
    except DataError as refusal:
        return refusal_page(str(refusal), root)


async def _lesson_file(listed: LessonFile, _request: Request) -> Response:
    def make() -> Response:
        lesson = LessonFile(listed.path)  # read afresh, so that its author need only reload
        body = f'{lesson.html("./")}<p><a href="./">Likelihood Lab’s own lessons →</a></p>'
        return light_page(lesson.title, body, "text", "./")

    return await _page_or_refusal(make, "./")


async def _embed(lesson: AnyLesson, request: Request) -> Response:
    def make() -> Response:
        stage = shared_stage(lesson, request.query_params)
        return light_page(lesson.title, light_pages.explorer(stage, "../"), "alone", "../")

    return await _page_or_refusal(make, "../")


def _marked(code: str, kind: str, answer: str) -> Response:
    if not answer.strip():
        return PlainTextResponse("Type an answer first.", 422)
    try:
        grade = marked(Code.read(code), KINDS[kind], tidy(answer))
    except DataError as refusal:
        return PlainTextResponse(str(refusal), 422)
    right = grade.outcome is Outcome.RIGHT
    return JSONResponse({"right": right, "feedback": markup.inline(grade.words)})


async def json_of(request: Request, most: int, refusal: str) -> object:
    try:
        return json.loads(await body_of(request, most, refusal))
    except (ValueError, RecursionError):
        raise HTTPException(400, "This is not JSON.") from None


async def _mark(request: Request) -> Response:
    match await json_of(request, _MOST_ANSWER_BYTES, "That answer is too long to mark."):
        case {"code": str(code), "kind": str(kind), "answer": str(answer)} if kind in KINDS:
            return await Task().start(lambda: _marked(code, kind, answer))
    raise HTTPException(400, "This is not an answer.")


def routes(base: str) -> list[Route]:
    drawn = [lesson for lesson in LESSONS if lesson.scene]
    return [
        *(Route(f"{base}/{each.name}", partial(_lesson_file, each)) for each in served()),
        *(Route(f"{base}/embed/{each.path}", partial(_embed, each)) for each in drawn),
        Route(f"{base}/api/mark", _mark, methods=["POST"]),
    ]
