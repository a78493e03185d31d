"""Boxes for a function of the parameters, a test and a bootstrap, each with its answer."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

import streamlit as st

from mle_core.errors import DataError
from mle_core.fitting.summary import Summary
from mle_core.lessons.common import enquiries
from mle_core.lessons.common.enquiries import FUNCTION, NULL, REFITS, Answer
from mle_core.lessons.controls import Note
from mle_core.lessons.settings import Form
from mle_core.reading.functions import as_typed
from mle_core.search.parameter import Parameter
from pages.parts.lesson import controls, literal, prose
from pages.parts.tables import markdown_table

_MOST_NAMED = 12


def show_summary(summary: Summary) -> None:
    headings, *rows = ([*map(literal, row)] for row in summary.table)
    table = markdown_table(headings, rows, "<" + ">" * (len(headings) - 1))
    st.markdown(f"{table}\n\n{literal(' '.join(summary.notes))}")


@contextmanager
def _asking(key: str, answers: Mapping[str, Answer | DataError]) -> Iterator[Form]:
    """A form for one question, and below it the answer or the refusal."""
    answer = answers.get(key)
    with controls(key) as form:
        yield form
        if isinstance(answer, DataError):
            form.above.items.append(Note(str(answer), "error"))
    if isinstance(answer, Answer):
        show_summary(answer.summary)
    else:
        st.empty()  # so that the boxes below keep their places, and their text


def show_enquiries(free: Sequence[Parameter], answers: Mapping[str, Answer | DataError]) -> None:
    last, names = free[-1], [as_typed(each.name) for each in free]
    named = f"The parameters: {', '.join(names[:_MOST_NAMED])}{', …' * (len(names) > _MOST_NAMED)}."
    prose(
        "## A function of the parameters\n\nThe MLE of any function is that function of the "
        "estimates. Its standard error comes from its slope there: the *delta method*. Its profile "
        "interval runs over the values that it takes where ℓ is near its top."
    )
    with _asking(FUNCTION, answers) as form:
        enquiries.function_box(form, f"e.g. {'1/' if last.lower >= 0 else 'e^'}{names[-1]}", named)

    prose(
        "## Test a value\n\nHold parameters at *null* values, fit the rest again, and see how far "
        "the top of ℓ falls. Twice that fall is the *likelihood-ratio statistic*. A small p-value "
        "says that, if the null were true, so large a fall would be rare."
    )
    with _asking(NULL, answers) as form:
        value = next((at for at in (0, 1, 0.5) if last.lower < at < last.upper), "…")
        enquiries.null_box(form, f"e.g. {last.symbol} = {value}", "Put commas between several.")

    prose(
        "## The bootstrap\n\nPretend that the fit is the truth, simulate samples like yours from "
        "it, and fit each. How their estimates vary shows how yours might have, with no appeal "
        "to the curvature of ℓ."
    )
    with _asking(REFITS, answers) as form:
        enquiries.refits_choice(form)
