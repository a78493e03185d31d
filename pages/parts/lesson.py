"""The pieces of a lesson, in the order a page uses them."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import NoReturn

import streamlit as st

from mle_core.errors import DataError
from mle_core.formatting import displayed
from mle_core.lessons.common import choosing
from mle_core.lessons.controls import Edit, Note
from mle_core.lessons.guide import GUIDE
from mle_core.lessons.lesson import Lesson, SettingsT
from mle_core.lessons.settings import ANSWER, Form
from mle_core.lessons.stage import positions_in
from pages.parts.controls import edit_attribute, html_of, prediction_attribute, tag
from pages.parts.host import bridge
from pages.parts.link import Link

_link: ContextVar[Link] = ContextVar("link")


class PageEnded(Exception):
    """Ends a lesson's text early. After `st.stop` the frame could draw nothing more."""


def finish() -> NoReturn:
    raise PageEnded


@contextmanager
def reading(link: Link) -> Iterator[None]:
    token = _link.set(link)
    try:
        yield
    finally:
        _link.reset(token)


def link() -> Link:
    return _link.get()


def opened(lesson: Lesson[SettingsT], otherwise: str = "") -> SettingsT:
    """The settings on the stage above. Ends the page where there is nothing more to say.

    `otherwise` is the text to show while the stage has a refusal in place of a picture.
    """
    form = link().form()
    if form.projected and lesson.scene:
        finish()
    try:
        settings = lesson.read(form)
        lesson.packed_scene(settings)
    except DataError:
        prose(otherwise)
        finish()
    if form.answer_hidden and lesson.scene:
        with controls("reveal") as form:
            form.caption("The working below would give the answer away, so it is hidden too.")
            form.button("reveal", "Reveal it, with the working", {ANSWER: "1"})
        finish()
    return settings


@contextmanager
def controls(key: str) -> Iterator[Form]:
    """A form whose controls stand here, in the text."""
    form = Form(link().values)
    yield form
    refusals = [Note(each, "warning") for each in form.warnings.values()]
    markup = html_of([form.above, *refusals])
    bridge.place(f"controls-{key}", json.dumps({"kind": "controls", "html": markup}).encode())


def positions(lesson: Lesson[SettingsT], settings: SettingsT) -> dict[str, float]:
    """Where the explorer's variables are. Text follows only those whose position a form read."""
    scene = lesson.packed_scene(settings)
    return positions_in(scene, link().form()) if scene else {}


def level() -> float:
    """For work that must be done before its control is drawn."""
    return choosing.level(link().form())


def options(key: str, label: str, labels: Mapping[str, str], chosen: str | None) -> None:
    """A button for each answer. Their labels are our own Markdown, and may hold formulas."""
    buttons = (
        tag(
            "button",
            {
                "class": "lab-option",
                "role": "radio",
                "aria-checked": str(value == chosen).lower(),
                **edit_attribute(Edit({key: value})),
            },
            f"\n\n{words}\n\n",
        )
        for value, words in labels.items()
    )
    group = tag(
        "div", {"role": "radiogroup", "aria-label": label}, "\n" + "\n".join(buttons) + "\n"
    )
    st.markdown(group, unsafe_allow_html=True)


def literal(words: str) -> str:
    """Markdown that shows `words` exactly, whoever wrote them."""
    escaped = re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", words)
    # A word joiner stops Streamlit from making a link, an icon or an arrow of the text.
    return re.sub(r"(?<=[:@<>-])(?=\S)|(?<=www)(?=\\\.)", "\u2060", escaped)


def predict(question: str, answers: Sequence[str], right: int, why: str) -> None:
    """A question on the picture above, whose option at `right` is explained once one is chosen.

    A guide asks its own, before the picture can answer them.
    """
    if GUIDE in link().values:
        return
    prose(f"## Check yourself\n\n{question}")
    lettered = dict(zip("abcdef", answers, strict=False))
    guess = link().values.get("guess")
    options("guess", "Your prediction", lettered, guess)
    if guess not in lettered:
        asked = prediction_attribute(question, answers, right, why)
        st.html(tag("button", {"class": "lab-button lab-pill lab-ask", **asked}, "Ask the room"))
    elif guess == "abcdef"[right]:
        st.success(f"**Yes.** {why}")
    else:
        st.info(f"**Not quite.** The answer is: {answers[right]} \n\n{why}")


@dataclass(frozen=True)
class Step:
    """A claim in plain words, its working in Markdown, and why the working holds."""

    claim: str
    working: str
    reason: str = ""


def _folded(number: int, step: Step, group: str) -> str:
    reason = f"\n\n*Why:* {step.reason}" if step.reason else ""
    summary = f"<summary>\n\n**{number}.** {step.claim}\n\n</summary>"
    return f"<details {group}>{summary}\n\n{displayed(step.working)}{reason}\n\n</details>"


def prose(markdown: str) -> None:
    """A heading or paragraphs of our own, with $$formulas$$ displayed."""
    st.markdown(displayed(markdown), anchors=False)


def derivation(steps: Sequence[Step], title: str = "The derivation, with these numbers") -> None:
    """Numbered steps, all open. They allow HTML, so they never hold a visitor's words."""
    folded = (_folded(number, step, "open") for number, step in enumerate(steps, 1))
    st.markdown("\n\n".join([f"## {title}", *folded]), unsafe_allow_html=True, anchors=False)


def theorem(name: str, statement: str, proof: Sequence[Step], breaks: str = "") -> None:
    """An exact statement, its proof in steps that open one at a time, and what `breaks` it."""
    group = 'name="proof-{}"'.format(re.sub(r"\W", "", name))
    quote = "\n".join(f"> {line}" for line in displayed(statement).splitlines())
    folded = (_folded(number, step, group) for number, step in enumerate(proof, 1))
    parts = [f"## {name}", quote, "**Proof.** Open each step in turn.", *folded]
    parts += [f"**What breaks.** {displayed(breaks)}"] * bool(breaks)
    st.markdown("\n\n".join(parts), unsafe_allow_html=True, anchors=False)


def slips(*mistakes: tuple[str, str]) -> None:
    """Each wrong claim, with the evidence against it."""
    title = "Common slips" if len(mistakes) > 1 else "Common slip"
    quotes = (f"> :red[✗] **{claim}**\n>\n> {evidence}" for claim, evidence in mistakes)
    st.markdown("\n\n".join([f"## {title}", *quotes]), anchors=False)


def scripts(python: str, r: str) -> None:
    """Runnable code that reproduces the page's result."""
    st.markdown("## Do it yourself", anchors=False)
    languages = {"python": "Python", "r": "R"}
    with controls("code") as form:
        language = form.choice("code", "Language", languages)
    st.code(python if language == "python" else r, language=language)


def credit(source: str) -> None:
    if source:
        st.caption(source)
