"""One problem: its question, the answer and its mark, the hints and the solution."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from mle_core.course import lesson_at
from mle_core.errors import DataError
from mle_core.practice import Code, Outcome, mark
from mle_core.practice.problem import NO_MLE, Choice, Formula, Key, Kind, Number, Problem
from mle_core.practice.progress import Attempt, tidy
from pages.parts import lesson, link
from pages.parts.course_map import page_file
from pages.parts.practice import storage
from pages.parts.working import remembered


@dataclass(frozen=True)
class Card:
    code: Code
    kind: Kind

    @property
    def problem(self) -> Problem:
        return self.kind.problem(self.code)

    @property
    def attempt(self) -> Attempt:
        return storage.current().progress.attempt(self.code, self.kind.name)

    @property
    def is_finished(self) -> bool:
        return self.attempt.solved or self.attempt.revealed

    def _change(self, **changes: Any) -> None:
        storage.current().change(self.code, self.kind.name, **changes)

    def ask(self) -> None:
        """The question and a place to answer it, which shows the last answer given."""
        key, box = self.problem.key, f"answer-{self.code}-{self.kind.name}"
        saved: str | None = self.attempt.answer
        if isinstance(key, Choice) and saved not in key.options:
            saved = None
        # Setting the box on every run would wipe out an answer that is still being typed.
        if box not in st.session_state or st.session_state.get("answer-shown") != (box, saved):
            st.session_state[box], st.session_state["answer-shown"] = saved, (box, saved)

        def submit(answer: str | None = None) -> None:
            self._change(answer=tidy(answer or st.session_state[box] or ""))

        lesson.prose(self.problem.question)
        with st.form("answer", border=False):
            if isinstance(key, Choice):
                labels = {letter: f"({letter}) {text}" for letter, text in key.options.items()}
                st.radio("Your answer", list(labels), None, labels.__getitem__, key=box)
            else:
                st.text_input("Your answer", key=box, placeholder=_prompt(key), autocomplete="off")
            with st.container(horizontal=True):
                st.form_submit_button("Check", key="check", type="primary", on_click=submit)
                if isinstance(key, Number) and key.is_estimate:
                    st.form_submit_button(NO_MLE, key="no-mle", on_click=submit, args=(NO_MLE,))

    def give_feedback(self) -> None:
        slot = st.empty()
        if not self.attempt.answer:
            return
        try:
            with slot:
                result = mark(
                    self.problem.key, self.attempt.answer, partial(remembered, "Marking…")
                )
        except DataError as error:
            slot.info(lesson.literal(str(error)))
            return
        if result.outcome is Outcome.RIGHT:
            self._change(solved=True)
            slot.success(f"**Right.** {result.reading}")
        elif result.outcome is Outcome.CLOSE:
            slot.info(f"**Nearly.** {result.feedback} {result.reading}")
        else:
            advice = result.feedback or "Check your working and try again."
            slot.warning(f"Not yet. {advice} {result.reading}")

    def offer_help(self) -> None:
        """Buttons for the next hint and for the solution."""
        taken, count = self.attempt.hints, len(self.problem.hints)
        if not self.is_finished:
            if taken < count:
                label, more = f"Hint {taken + 1} of {count}", {"hints": taken + 1}
                st.button(label, key="hint", on_click=self._change, kwargs=more)
            st.button("Solution", key="reveal", on_click=self._change, kwargs={"revealed": True})

    def show_help(self) -> None:
        """The hints taken so far or, once the problem is over, its solution and its picture."""
        problem = self.problem
        if self.is_finished:
            lesson.prose(f"**Answer:** {problem.key.shown}\n\n{problem.solution}")
            target = lesson_at(self.kind.lesson)
            label = f"**See these numbers in the explorer →** {target.title}"
            values = {key: link.spell(to) for key, to in self.kind.link(**problem.given).items()}
            st.page_link(page_file(target), label=label, query_params=values)
            if self.kind.link_note:
                st.caption(self.kind.link_note)
        elif taken := problem.hints[: self.attempt.hints]:
            lesson.prose("\n\n".join(f"> **Hint {n}.** {hint}" for n, hint in enumerate(taken, 1)))


def _prompt(key: Key) -> str:
    if isinstance(key, Formula):
        first, second = key.ranges
        return f"A formula, typed like ln({first})/(2{second}^2)"
    return "3 significant figures, or a fraction"
