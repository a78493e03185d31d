"""One problem: its question, the answer and its mark, the hints and the solution."""

from urllib.parse import urlencode

import streamlit as st

from mle_core.course import lesson_at
from mle_core.errors import DataError
from mle_core.lessons.controls import Button, Edit, TextBox
from mle_core.lessons.practice.settings import Settings, action, explorer_link, marked
from mle_core.practice import Outcome
from mle_core.practice.problem import NO_MLE, Formula, Key, MultipleChoice, Number
from pages.parts import lesson
from pages.parts.course_map import page_link


def _action(settings: Settings, name: str) -> str:
    return action(settings.code, settings.kind.name, name)


def _is_finished(settings: Settings) -> bool:
    return settings.attempt.solved or settings.attempt.revealed


def ask(settings: Settings) -> None:
    """The question and a place to answer it, which shows the last answer given."""
    problem, answer = settings.kind.problem(settings.code), _action(settings, "answer")
    key, given = problem.key, lesson.link().values.get(answer, settings.attempt.answer)
    lesson.prose(problem.question)
    if isinstance(key, MultipleChoice):
        labels = {letter: f"({letter}) {text}" for letter, text in key.options.items()}
        lesson.options(answer, "Your answer", labels, given)
        return
    with lesson.controls("answer") as form:
        form.add(
            TextBox(answer, "Your answer", given, None, placeholder=_prompt(key), submit="Check")
        )
        if isinstance(key, Number) and key.is_estimate:
            form.button("no-mle", NO_MLE, {answer: NO_MLE})


def give_feedback(settings: Settings) -> None:
    slot = st.empty()
    if _action(settings, "answer") in lesson.link().values:
        slot.info("Type an answer first.")
    elif settings.attempt.answer:
        try:
            result = marked(settings.code, settings.kind, settings.attempt.answer)
        except DataError as error:
            slot.info(lesson.literal(str(error)))
            return
        tones = {Outcome.RIGHT: slot.success, Outcome.CLOSE: slot.info, Outcome.WRONG: slot.warning}
        tones[result.outcome](result.words)


def offer_help(settings: Settings) -> None:
    """Buttons for the next hint, the solution and the next problem."""
    taken, count = settings.attempt.hints, len(settings.kind.problem(settings.code).hints)
    following = next((n for n in settings.kinds if n > settings.number), min(settings.kinds))
    onward = Edit({"problem": str(following)})
    with lesson.controls("help") as form:
        if _is_finished(settings):
            form.add(Button("next", "Next →", onward, "primary"))
            return
        if taken < count:
            more = {_action(settings, "hints"): str(taken + 1)}
            form.button("hint", f"Hint {taken + 1} of {count}", more)
        if settings.solutions:
            form.button("reveal", "Solution", {_action(settings, "revealed"): "1"})
        form.add(Button("next", "Skip →", onward))


def show_help(settings: Settings) -> None:
    """The hints taken so far or, once the problem is over, its solution and its picture."""
    kind, problem = settings.kind, settings.kind.problem(settings.code)
    if _is_finished(settings) and settings.solutions:
        lesson.prose(f"**Answer:** {problem.key.shown}\n\n{problem.solution}")
        target = lesson_at(kind.lesson)
        query = urlencode(explorer_link(problem))
        st.html(page_link(target, "See these numbers in the explorer →", target.title, query))
        if problem.link_note:
            st.caption(problem.link_note)
    elif taken := problem.hints[: settings.attempt.hints]:
        lesson.prose("\n\n".join(f"> **Hint {n}.** {hint}" for n, hint in enumerate(taken, 1)))


def _prompt(key: Key) -> str:
    if isinstance(key, Formula):
        first, second = key.ranges
        return f"A formula, typed like ln({first})/(2{second}^2)"
    return "3 significant figures, or a fraction"
