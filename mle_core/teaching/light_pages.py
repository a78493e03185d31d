"""Pages that load no Streamlit. `root` is the app's address from the page, or None with no app."""

import json
from collections.abc import Mapping
from html import escape

from mle_core import markup
from mle_core.app_files import light_files
from mle_core.course import PRACTICE
from mle_core.lessons.stage import Stage, with_scene
from mle_core.practice.problem import NO_MLE, MultipleChoice, Number, Problem
from mle_core.teaching.links import UnansweredError, address_of

_PAGE = """<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title><link rel="icon" href="data:,">
{styles}</head>
<body class="lab-light lab-{kind}"><main>
{body}
</main>{scripts}</body></html>
"""


def document(title: str, body: str, kind: str, assets: str | None, plotly: bool = True) -> str:
    """A whole page, which holds its scripts itself unless `assets` is their folder's address."""
    if assets is None:
        text = {name: content.decode() for name, content in light_files().items()}
        styles, own = f"<style>{text['light.css']}</style>", f"<script>{text['light.js']}</script>"
        plots = f'<script id="lab-plotly">{text["plotly.js"]}</script>'
    else:
        styles = f'<link rel="stylesheet" href="{assets}light.css">'
        own = f'<script src="{assets}light.js"></script>'
        plots = f'<script id="lab-plotly" async src="{assets}plotly.js"></script>'
    scripts = plots * plotly + own
    return _PAGE.format(title=escape(title), styles=styles, kind=kind, body=body, scripts=scripts)


def data_block(kind: str, content: str) -> str:
    """JSON for the page's script. With every "<" escaped, no text in it can end the element."""
    escaped = content.replace("<", r"\u003c")
    return f'<div data-light="{kind}"><script type="application/json">{escaped}</script></div>'


def explorer_data(stage: Stage) -> dict[str, object]:
    """Where the link left the explorer's variables, and what Python worked out there."""
    assert stage.scene
    values, names = stage.form.values, (each.name for each in stage.scene.variables)
    moved = {name: float(values[f"at.{name}"]) for name in names if f"at.{name}" in values}
    return {"moved": moved, "rest": stage.rest}


def explorer(stage: Stage, root: str | None) -> str:
    about = explorer_data(stage)
    if root is not None:
        link = {"path": stage.lesson.path, "values": stage.form.values}
        about["app"] = {"root": root, "link": link, "reads": sorted(stage.form.read)}
    return data_block("explorer", with_scene(about, stage.scene).decode())


def introduction(stage: Stage) -> str:
    question = markup.inline(stage.form.question)
    return f"<h1>{escape(stage.lesson.heading)}</h1><p>{question}</p>"


def _answer_form(problem: Problem, fields: Mapping[str, str], root: str) -> str:
    key = problem.key
    if isinstance(key, MultipleChoice):
        controls = "".join(
            f'<button class="lab-option" name="answer" value="{letter}">'
            f"({letter}) {markup.inline(words)}</button>"
            for letter, words in key.options.items()
        )
    else:
        none = f'<button class="lab-button" name="answer" value="{NO_MLE}">{NO_MLE}</button>'
        controls = (
            '<div class="lab-group-row"><label class="lab-field lab-wide">'
            '<span class="lab-label">Your answer</span>'
            '<input type="text" autocomplete="off" autocapitalize="off"></label>'
            '<button class="lab-button lab-primary">Check</button>'
            f"{none * (isinstance(key, Number) and key.is_estimate)}</div>"
        )
    about = escape(json.dumps({"root": root, **fields}))
    return (
        f'<form data-light="answer" data-about="{about}">{controls}<div role="status"></div></form>'
    )


def _folded(summary: str, markdown: str) -> str:
    return f"<details><summary>{summary}</summary>{markup.paragraphs(markdown)}</details>"


def _problem(stage: Stage, root: str | None) -> str:
    """Marking needs Python. Hints and the solution do not."""
    settings = PRACTICE.read(PRACTICE.form(stage.form.values))
    kind, problem = settings.kind, settings.kind.problem(settings.code)
    parts = [f"<p><b>Problem: {escape(kind.title)}</b></p>", markup.paragraphs(problem.question)]
    if root is not None:
        parts.append(_answer_form(problem, {"code": str(settings.code), "kind": kind.name}, root))
    elif isinstance(problem.key, MultipleChoice):
        items = "".join(f"<li>{markup.inline(each)}</li>" for each in problem.key.options.values())
        parts.append(f'<ol type="a">{items}</ol>')
    parts += [_folded(f"Hint {n}", hint) for n, hint in enumerate(problem.hints, 1)]
    if settings.solutions:
        parts.append(_folded("Solution", f"**Answer:** {problem.key.shown}\n\n{problem.solution}"))
    return f'<section class="lab-problem">{"".join(parts)}</section>'


def _way_in(stage: Stage, root: str, attributes: str = "") -> str:
    address, title = escape(address_of(stage, root)), escape(stage.lesson.title)
    return f'<p class="lab-source"><a href="{address}"{attributes}>Open this in “{title}” →</a></p>'


def linked(stage: Stage, root: str | None) -> str:
    """What stands in a text for a share link: its explorer, or its practice problem."""
    shown = explorer(stage, root) if stage.scene else _problem(stage, root)
    return shown if root is None else shown + _way_in(stage, root)


def unanswered(doubt: UnansweredError, root: str) -> str:
    """What stands for an explorer until its question is answered, which takes the full page."""
    note = f'<p class="lab-note lab-warning">{escape(str(doubt))}</p>'
    return note + _way_in(doubt.stage, root, ' target="_blank"')
