"""The pieces of a lesson, in the order a page uses them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NoReturn

import streamlit as st

from mle_core.formatting import displayed
from pages.parts import controls, link


class PageEnded(Exception):
    """Ends a lesson early. After `st.stop` the frame could no longer name a link's bad values."""


def finish() -> NoReturn:
    raise PageEnded


def opening(title: str, question: str) -> None:
    """The title, and the question in two sentences."""
    st.markdown(f"# {title}" if projected() else f"# {title}\n\n{question}", anchors=False)


def literal(words: str) -> str:
    """Markdown that shows `words` exactly, whoever wrote them."""
    escaped = re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", words)
    # A word joiner stops Streamlit from making a link, an icon or an arrow of the text.
    return re.sub(r"(?<=[:@<>-])(?=\S)|(?<=www)(?=\\\.)", "\u2060", escaped)


@dataclass(frozen=True)
class Case:
    """A telling case: the link that loads it, and what to notice once it is on screen."""

    label: str
    values: Mapping[str, str]
    note: str = ""


def what_if(cases: Sequence[Case], label: str = "What if…") -> None:
    """A button for each case, and one that returns to the page's own example."""
    shown = next((case for case in cases if _is_loaded(case)), None)
    by_label = {case.label: case for case in [*cases, Case("↺ Reset", {})]}

    def load(chosen: str | None) -> None:
        link.replace(by_label[chosen or "↺ Reset"].values)

    bound = link.bind("case", shown.label if shown else None, load)
    st.pills(f"**{label}**", list(by_label), wrap=not projected(), **bound)
    if not projected():
        st.markdown(shown.note if shown else "")


def _is_loaded(case: Case) -> bool:
    values = link.current().values
    own = _settings(values)
    return bool(own) and own == _settings(case.values) and case.values.keys() <= values.keys()


def _settings(values: Mapping[str, str]) -> dict[str, str]:
    """What tells one case from another. Dragging and answering leave a case in place."""
    passing = link.PROJECTOR, "guess", "code"
    return {key: value for key, value in values.items() if "." not in key and key not in passing}


def projected() -> bool:
    return link.get(link.PROJECTOR) == "1"


def stop_if_projected() -> None:
    """End the page here in projector mode, which shows the first screen alone."""
    if projected():
        finish()


def predict(question: str, options: Sequence[str], right: int, why: str) -> None:
    """Ask first, explain after. `right` is the index of the right option."""
    st.markdown("## Predict", anchors=False)
    lettered = dict(zip("abcdef", options, strict=False))
    guess = controls.optional_choice("guess", question, lettered)
    if guess is None:
        st.empty()
    elif guess == "abcdef"[right]:
        st.success(f"**Yes.** {why}")
    else:
        st.info(f"**Not quite.** The answer is: {options[right]} \n\n{why}")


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
    language = controls.choice("code", "Language", languages, label_visibility="collapsed")
    st.code(python if language == "python" else r, language=language)


def credit(source: str) -> None:
    st.caption(source)
