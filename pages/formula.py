"""A visitor's own density or mass function. All the work on it is done in a worker."""

import streamlit as st

from mle_core import DataError, Status, jobs
from mle_core.formatting import tex
from mle_core.lessons.formula import LESSON
from mle_core.lessons.formula.scripts import formula_scripts
from mle_core.lessons.formula.typed_problem import (
    closed_form_of,
    report_of,
)
from mle_core.reading.formula_words import FUNCTIONS
from mle_core.workers import TookTooLong
from pages.parts import lesson
from pages.parts.lesson import Step
from pages.parts.report import show_report

HOW_TO_TYPE = f"""## How to type it

- **Formula:** `theta * x^(theta - 1)`, `2x/θ²`, `lambda e^(-lambda x)` or `p^x (1-p)^(1-x)`.
- **Support of a density:** `0 < x < 1`, `x > theta` or `all x`.
- **Support of a mass function:** `x = 0, 1`, `x = 1, 2, ...` or `x = 1, ..., N`.
- **One to three parameters:** `theta > 0`, `0 <= p <= 1` or `mu; sigma > 0`.

Besides `+ - * / ^ !`, `|x|`, `e` and `pi`, a formula can use {", ".join(FUNCTIONS)}."""

settings = lesson.opened(LESSON, otherwise=HOW_TO_TYPE)
problem, parameters, found = settings.problem, settings.parameters, settings.study()

lesson.predict(
    "You type the density $1/\\theta$ on $0 < x \\le \\theta$. Where will its likelihood be "
    "highest?",
    ["Where the score is zero.", "At twice the mean.", "At the largest observation."],
    right=2,
    why="$L = \\theta^{-n}$ grows as $\\theta$ falls, until the support loses an observation. "
    "The score is zero nowhere. Type it above and see.",
)


def displayed(equations: list[str]) -> str:
    return "".join(f"$${equation}$$" for equation in equations)


typeset, several = found.equations, len(parameters) > 1
has_end = not found.discrete and any(end in typeset.density for end in (r"\le x", r"x \le "))
adds_up = "sum" if found.discrete else "integrate"
steps = [
    Step(
        "Check that this is what you meant.",
        displayed([typeset.density])
        + (found.rescaling or f"It was checked numerically to {adds_up} to one.")
        + has_end * " The ends of the support count as inside it.",
    ),
    Step(
        "Take logarithms, and add over the data.",
        f"This is the log-likelihood $\\ell$ of ${typeset.size} = {found.size}$ observations $x_i$"
        + (", while the support covers them all. Otherwise it is $-\\infty$" * found.moving_support)
        + f".$${typeset.loglik}$$",
    ),
    Step(
        "Differentiate to get the score.",
        displayed(typeset.score)
        + "Here $\\psi$ is the derivative of $\\ln\\Gamma$. " * (r"\psi{" in "".join(typeset.score))
        + (
            "At a smooth peak inside the parameter space, the score is zero."
            + " Where the support ends on a data point, it need not be." * found.moving_support
            if found.smooth
            else "This holds between the corners of $\\ell$. At a corner it need not be zero."
        ),
    ),
    Step(
        f"Differentiate again to get the {'Hessian' if several else 'curvature'}.",
        displayed(typeset.hessian),
    ),
]
if found.theta is not None and found.loglik is not None:
    try:
        formulas = jobs.shared.run("Looking for a formula…", closed_form_of, problem, timeout=3)
    except DataError:
        formulas = []
    estimates = zip(parameters, found.theta, strict=True)
    numbers = [rf"\hat{{{p.latex}}} = {tex(value, 6)}" for p, value in estimates]
    numbers_shown = displayed([r", \quad ".join([*numbers, rf"\ell = {tex(found.loglik, 6)}"])])
    which = {Status.NOT_UNIQUE: "one of the maximisers", Status.LOCAL_ONLY: "the best peak"}
    steps.append(
        Step(
            f"Find {which.get(found.status, 'the maximum')}.",
            "A hat marks an estimate"
            + (", and a bar an average over the data" * (r"\overline" in "".join(formulas)))
            + f". {displayed(formulas)}On these data that gives the same as the fit above."
            + numbers_shown
            if formulas
            else f"No short formula was found. The search gives:{numbers_shown}",
        )
    )
lesson.derivation(steps, "The derivation, for this formula")

try:
    show_report(
        jobs.shared.run("Working out intervals…", report_of, problem, lesson.level(), timeout=8)
    )
except TookTooLong:
    st.info("The intervals for this formula took too long, and were stopped.")
except DataError as refusal:
    st.info(lesson.literal(str(refusal)))

lesson.slips(
    (
        "“A factor with no $x$ in it is a constant, so I can leave it out.”",
        "Only if it has no parameter in it either. Leave the first $\\theta$ out of "
        "$\\theta x^{\\theta-1}$ and what remains has area $1/\\theta$. The search would be "
        "rewarded for making the area large, not for fitting the data, so this page refuses "
        "such a formula.",
    )
)
lesson.prose(HOW_TO_TYPE)
lesson.scripts(*jobs.shared.run("Writing the code…", formula_scripts, problem, timeout=8))
