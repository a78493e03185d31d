"""A stage as the message that the browser draws."""

from html import escape

from mle_core import markup, workers
from mle_core.lessons.controls import Button, Control, Edit, Group, Note
from mle_core.lessons.stage import RESET, Stage, with_scene
from pages.parts import guide
from pages.parts.controls import html_of, tag

_BRING_BACK = (
    '<button type="button" class="lab-button lab-pill lab-bring-back" data-key="bring-back">'
    "↩ Bring back my data</button>"
)
_UNFOLD = '<button type="button" class="lab-button lab-unfold">Data and settings</button>'
RETRY = Button("retry", "Try again", Edit())


def _error(stage: Stage) -> list[Control]:
    if stage.error is None:
        return []
    passing = isinstance(stage.error, workers.Busy)
    way_on = RETRY if passing else Button("example", "↺ Back to the example", RESET)
    return [Note(str(stage.error), "error"), Group("row", items=[way_on])]


def _above(stage: Stage) -> str:
    heading = tag("h1", {}, escape(stage.lesson.heading))
    if stage.step:
        return heading + guide.step_html(stage, stage.step)
    question = tag("p", {"class": "lab-opening"}, markup.inline(stage.form.question))
    controls = html_of([stage.form.above])
    # A phone folds the controls away, unless there is no picture to make room for.
    folds = stage.scene is not None and "data-key" in controls
    ways_in = html_of(_guide_button(stage) * (not stage.form.projected)) + _UNFOLD * folds
    return (
        heading
        + question
        + tag("div", {"class": "lab-ways-in"}, ways_in)
        + tag("div", {"class": "lab-settings", "data-folds": folds}, controls)
        + html_of(_error(stage))
    )


def _guide_button(stage: Stage) -> list[Button]:
    return [guide.START] * bool(stage.lesson.guide)


def _below(stage: Stage) -> str:
    if stage.step:
        return _BRING_BACK
    cases = ""
    if buttons := _guide_button(stage) * stage.form.projected + stage.case_buttons:
        label = stage.lesson.cases_label
        title = tag("b", {"class": "lab-label"}, escape(label))
        group = tag("div", {"role": "group", "aria-label": label}, html_of(buttons))
        note = tag("p", {"class": "lab-case-note"}, markup.inline(stage.note))
        cases = tag("div", {"class": "lab-cases", "data-key": "cases"}, title + group + note)
    return html_of([stage.form.below]) + cases + _BRING_BACK


def message(stage: Stage, held: str = "", crowded: bool = False) -> bytes:
    """One line of JSON, which leaves out a scene that the browser has `held`."""
    form = stage.form
    about: dict[str, object] = {
        "title": f"{stage.lesson.title} · Likelihood Lab",
        "above": _above(stage),
        "below": _below(stage),
        "guide": guide.about(stage),
        "rest": stage.rest,
        "crowded": crowded,
        "reads": sorted(form.read),
        "typed": sorted(form.typed),
        "refused": form.warnings,
        "amendments": form.amendments,
    }
    return with_scene(about, stage.scene, held)
