"""The formula page's text for counts in cells, and for a likelihood typed directly."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial

import streamlit as st

from mle_core import DataError, Status, jobs
from mle_core.formatting import as_equations, tex
from mle_core.lessons.common.enquiries import Enquiries, report_of, scripts_of, with_answers
from mle_core.lessons.formula.direct import DirectSettings, DirectStudy, fitted
from mle_core.models.formula.closed_form import with_hat
from mle_core.search.parameter import Parameter
from mle_core.workers import TookTooLong
from pages.parts import lesson
from pages.parts.enquiries import show_enquiries
from pages.parts.lesson import Step
from pages.parts.onwards import offer_other_lessons
from pages.parts.report import show_report

_PARAMETERS = """- **One to four parameters:** `0 ≤ t ≤ 1`, `μ; σ > 0` or `N = 20, 21, ...`.
- **Constraints** stand beside the ranges, and must be linear: `p > 0; q > 0; p + q < 1`."""
HOW_TO_TYPE = {
    "cells": f"""## How to type it

- **Cells:** a formula for each, between commas. A name and a colon may come first: `MN: 2t(1 - t)`.
  They must add up to one, and never be negative.
- **Counts:** one for each cell, in the same order. Type 0 for an empty one.
{_PARAMETERS}""",
    "likelihood": f"""## How to type it

- **Likelihood:** `p^7 (1 - p)^3` or `θ^(-5) I(θ ≥ 3.2)`. A constant factor can be left out.
- **Log-likelihood:** begin with `ln L =`, as in `ln L = 5 ln(θ) - 3θ`.
{_PARAMETERS}""",
}


def _steps(settings: DirectSettings, found: DirectStudy) -> list[Step]:
    equations, counted = found.equations, settings.problem.counts is not None
    checked = "They were checked numerically to add up to one, and never to be negative."
    steps = [
        Step(
            "Check that this is what you meant.",
            as_equations(equations.statement) + checked * counted,
        ),
        Step(
            "Add each count times the logarithm of its probability."
            if counted
            else "Take the logarithm.",
            as_equations([equations.loglik])
            + "The number of orders in which the counts could fall is a constant, and is left out."
            * counted,
        ),
    ]
    if equations.score:
        second = "Hessian" if equations.score[1:] else "curvature"
        steps += [
            Step(
                "Differentiate to get the score.",
                as_equations(equations.score)
                + "It is zero at a smooth peak inside the parameter space. On an edge or at a "
                "corner it need not be.",
            ),
            Step(
                f"Differentiate again to get the {second}.",
                as_equations(equations.hessian),
            ),
        ]
    if found.theta is None or found.loglik is None:
        return steps
    how = "Setting the score to zero" if equations.root else "The search"
    shown = estimates(settings.parameters, found.theta, found.loglik, equations.root)
    return [*steps, Step(last_title(found.status), f"{how} gives{shown}")]


def last_title(status: Status | None) -> str:
    which = {Status.NOT_UNIQUE: "one of the maximisers", Status.LOCAL_ONLY: "the best peak"}
    return f"Find {which.get(status or Status.INTERIOR, 'the maximum')}."


def estimates(
    parameters: Sequence[Parameter], theta: Sequence[float], top: float, root: str = ""
) -> str:
    exact, pairs = f"{root} = " * bool(root), zip(parameters, theta, strict=True)
    numbers = [f"{with_hat(each.latex)} = {exact}{tex(value, 6)}" for each, value in pairs]
    return as_equations([r", \quad ".join([*numbers, rf"\ell = {tex(top, 6)}"])])


def show_findings(parameters: Sequence[Parameter], *fitting: Hashable) -> Callable[[], None]:
    """The report and the tools, given a function and its arguments. The result shows the code."""
    level, run = lesson.level(), partial(jobs.shared.run, timeout=8)
    try:
        show_report(run("Working out intervals…", report_of, level, *fitting))
    except TookTooLong:
        st.info("The intervals for this formula took too long, and were stopped.")
    except DataError as refusal:
        st.info(lesson.literal(str(refusal)))
    enquiries = Enquiries(Enquiries.read(lesson.link().form()), level, fitting)
    answers = enquiries.answers(partial(run, timeout=30))
    show_enquiries(parameters, answers)
    offer_other_lessons()
    write = partial(run, "Writing the code…", scripts_of, level, *fitting)
    return lambda: lesson.scripts(*with_answers(write(), answers.values()))


def show_direct(settings: DirectSettings) -> None:
    lesson.derivation(_steps(settings, settings.study()), "The derivation, for this problem")
    show_code = show_findings(settings.parameters, fitted, settings.problem)
    lesson.prose(HOW_TO_TYPE["likelihood" if settings.problem.counts is None else "cells"])
    show_code()
