"""The formula page's text for counts in cells, and for a likelihood typed directly."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial
from typing import TypeVar

import streamlit as st

from mle_core import DataError, FitResult, Status, jobs
from mle_core.formatting import as_equations, tex
from mle_core.inference.report import Report
from mle_core.lessons.common.enquiries import Answer, Enquiries, with_answers
from mle_core.lessons.formula.direct import (
    DirectSettings,
    DirectStudy,
    fitted,
    report_of,
    scripts_of,
)
from mle_core.models.formula.closed_form import with_hat
from mle_core.search.parameter import Parameter
from mle_core.workers import TookTooLong
from pages.parts import lesson
from pages.parts.enquiries import show_enquiries
from pages.parts.lesson import Step
from pages.parts.onwards import offer_other_lessons
from pages.parts.report import show_report

TypedT = TypeVar("TypedT", bound=Hashable)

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
    exact = f"{equations.root} = " * bool(equations.root)
    estimates = zip(settings.parameters, found.theta, strict=True)
    numbers = [f"{with_hat(each.latex)} = {exact}{tex(value, 6)}" for each, value in estimates]
    which = {Status.NOT_UNIQUE: "one of the maximisers", Status.LOCAL_ONLY: "the best peak"}
    how = "Setting the score to zero" if equations.root else "The search"
    shown = r", \quad ".join([*numbers, rf"\ell = {tex(found.loglik, 6)}"])
    return [
        *steps,
        Step(f"Find {which.get(found.status, 'the maximum')}.", f"{how} gives$${shown}$$"),
    ]


def show_typed_fit(
    problem: TypedT,
    parameters: Sequence[Parameter],
    fit: Callable[[TypedT], FitResult],
    report: Callable[[TypedT, float], Report],
) -> Iterable[Answer | DataError]:
    """What follows the derivation of any typed model. Returns the answers, for its scripts."""
    level = lesson.level()
    try:
        show_report(jobs.shared.run("Working out intervals…", report, problem, level, timeout=8))
    except TookTooLong:
        st.info("The intervals for this problem took too long, and were stopped.")
    except DataError as refusal:
        st.info(lesson.literal(str(refusal)))
    enquiries = Enquiries(Enquiries.read(lesson.link().form()), level, (fit, problem))
    answers = enquiries.answers(partial(jobs.shared.run, timeout=30))
    show_enquiries(parameters, answers)
    offer_other_lessons()
    return answers.values()


def show_direct(settings: DirectSettings) -> None:
    problem, level = settings.problem, lesson.level()
    lesson.derivation(_steps(settings, settings.study()), "The derivation, for this problem")
    answers = show_typed_fit(problem, settings.parameters, fitted, report_of)
    lesson.prose(HOW_TO_TYPE["likelihood" if problem.counts is None else "cells"])
    scripts = jobs.shared.run("Writing the code…", scripts_of, problem, level, timeout=8)
    lesson.scripts(*with_answers(scripts, answers))
