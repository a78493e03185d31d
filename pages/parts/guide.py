"""A guide's step as HTML, and what the browser needs to notice that it is done."""

from html import escape

from mle_core import markup
from mle_core.figures.packing import pack_condition
from mle_core.lessons.controls import EVERYTHING, Button, Edit
from mle_core.lessons.guide import GUIDE, GuideStep, Move, Predict
from mle_core.lessons.settings import ANSWER
from mle_core.lessons.stage import Stage
from pages.parts.controls import Attributes, edit_attribute, prediction_attribute, tag
from pages.parts.course_map import address, following


def _going_to(number: int | None) -> Edit:
    return Edit({EVERYTHING: None, ANSWER: None, GUIDE: str(number) if number else None})


START = Button("guide", "Guide me", _going_to(1), "primary")


def _button(words: str, look: str, **attributes: str | int | bool | None) -> str:
    return tag("button", {"type": "button", "class": look, **attributes}, words)


def _progress(current: int, count: int) -> str:
    steps = "".join(
        _button(
            str(number),
            "lab-step",
            **{"aria-label": f"Step {number}", "aria-current": number == current and "step"},
            **edit_attribute(_going_to(number)),
        )
        for number in range(1, count + 1)
    )
    leave = _button("Leave the guide", "lab-leave", **edit_attribute(_going_to(None)))
    return tag("nav", {"aria-label": "The guide's steps"}, steps + leave)


def _asking(step: GuideStep) -> str:
    look: Attributes = {"class": "lab-asking"}
    if isinstance(step, Predict):
        look |= prediction_attribute(step.ask, step.answers, step.right, step.see)
        lead = "<b>Predict.</b> "
        buttons = "".join(
            _button(tag("span", {}, markup.inline(answer)), "lab-button", **{"data-pick": index})
            for index, answer in enumerate(step.answers)
        )
    else:
        lead, buttons = "", _button("Show me", "lab-button lab-show-me")
    words = tag("p", {}, lead + markup.inline(step.ask))
    return tag("div", look, words + tag("div", {}, buttons))


def _way_on(stage: Stage) -> str:
    look = "lab-button lab-primary lab-onward"
    if stage.step_number < len(stage.lesson.guide):
        return _button("Next", look, **edit_attribute(_going_to(stage.step_number + 1)))
    lesson = following(stage.lesson)
    target = address(lesson, f"{GUIDE}=1" if lesson.guide else "")
    explore = _button("Explore", "lab-button", **edit_attribute(_going_to(None)))
    return explore + tag("a", {"class": look, "href": target}, escape(f"Next: {lesson.title}"))


def _seeing(stage: Stage, step: GuideStep) -> str:
    verdicts = '<b class="lab-right">✓ </b>'
    if isinstance(step, Predict):
        answer = markup.inline(step.answers[step.right].removesuffix("."))
        verdicts = (
            f'<b class="lab-right">✓ {answer}. </b>'
            f'<b class="lab-wrong">Not quite. The answer: {answer}. </b>'
        )
    words = tag("p", {"tabindex": -1}, verdicts + markup.inline(step.see))
    return tag("div", {"class": "lab-seeing"}, words + tag("div", {}, _way_on(stage)))


def step_html(stage: Stage, step: GuideStep) -> str:
    """Both what it asks and what to see, so that finishing needs no request and moves no plot."""
    progress = _progress(stage.step_number, len(stage.lesson.guide))
    body = tag("div", {"aria-live": "polite"}, _asking(step) + _seeing(stage, step))
    return tag("aside", {"class": "lab-guide", "aria-label": "Guide"}, progress + body)


def about(stage: Stage) -> dict[str, object] | None:
    if (step := stage.step) is None:
        return None
    shown = {name: getattr(step, name) for name in ("hides", "reveals", "tools", "cards")}
    task: dict[str, object] = {}
    if isinstance(step, Move):
        task = {"condition": pack_condition(step.done), "solution": step.solution}
    elif isinstance(step, Predict):
        task = {"right": step.right}
    return {"number": stage.step_number, "count": len(stage.lesson.guide), **shown, **task}
