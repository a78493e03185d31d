"""A site that needs no server: it works from a disk, or from any host under any sub-path."""

from html import escape
from pathlib import Path

from mle_core.app_files import light_files
from mle_core.course import LESSONS
from mle_core.lessons.stage import stage_of
from mle_core.teaching import light_pages
from mle_core.teaching.lesson_file import LessonFile

_SCRIPTS = "scripts"


def _page(title: str, body: str, plotly: bool = True) -> str:
    return light_pages.document(title, body, "text", f"{_SCRIPTS}/", plotly)


def _built_in_pages() -> dict[str, str]:
    pages, listed = {}, []
    for lesson in LESSONS:
        if (stage := stage_of(lesson, {})).error:
            raise stage.error
        if stage.scene:
            name = f"{lesson.path or 'start'}.html"
            shown = light_pages.introduction(stage) + light_pages.explorer(stage, None)
            pages[name] = _page(lesson.title, f'{shown}<p><a href="index.html">All lessons</a></p>')
            title, summary = escape(lesson.title), escape(lesson.summary)
            listed.append(f'<li><a href="{name}">{title}</a>: {summary}</li>')
    contents = f"<h1>Likelihood Lab</h1><ol>{''.join(listed)}</ol>"
    return pages | {"index.html": _page("Likelihood Lab", contents, plotly=False)}


def export(lesson: LessonFile | None, folder: Path) -> Path:
    """Write the lesson, or with None the built-in ones, and return the first page.

    Nothing is written if the lesson has a fault.
    """
    pages = {"index.html": _page(lesson.title, lesson.html(None))} if lesson else _built_in_pages()
    (folder / _SCRIPTS).mkdir(parents=True, exist_ok=True)
    for name, content in light_files().items():
        (folder / _SCRIPTS / name).write_bytes(content)
    for name, page in pages.items():
        (folder / name).write_text(page, "utf-8")
    return folder / "index.html"
