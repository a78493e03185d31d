"""A visitor's own density or mass function. All the work on it is done in a worker."""

from contextlib import suppress

from mle_core import DataError, jobs
from mle_core.formatting import as_equations, tex
from mle_core.lessons.formula import LESSON
from mle_core.lessons.formula.direct import DirectSettings
from mle_core.lessons.formula.typed_problem import closed_form_of, fitted
from mle_core.reading.formula_words import FUNCTIONS
from pages.parts import direct_text, lesson
from pages.parts.lesson import Step

HOW_TO_TYPE = f"""## How to type it

- **Formula:** `theta * x^(theta - 1)`, `2x/θ²`, `f(t) = λ e^(-λt)`, or LaTeX such as
  `\\frac{{1}}{{\\theta}} e^{{-x/\\theta}}`.
- **In pieces:** `e^(θ - x) I(x > θ)` or `2x/t if x <= t; 2(1 - x)/(1 - t) otherwise`.
- **Support of a density:** `0 < x < 1`, `x ∈ (0, ∞)`, `t > theta` or `all x`.
- **Support of a mass function:** `x = 0, 1`, `k = 1, 2, ...` or `x = 1, ..., N`.
- **One to three parameters:** `theta > 0`, `p ∈ [0, 1]`, `μ; σ² > 0`, `a < b`, `k = 1, 2, ...`,
  `θ ∈ {{0, 1}}` or `(μ, σ) ∈ ℝ × (0, ∞)`. Add known constants like `n = 10`.
- **Data:** a list, or a pasted table of values and frequencies. `6+` is censored: more than 6.
  Leave it empty for the derivation alone.

Besides `+ - * / ^ !`, `|x|`, `e` and `pi`, a formula can use {", ".join(FUNCTIONS)}."""

kind = lesson.link().values.get("kind", "")
settings = lesson.opened(LESSON, otherwise=direct_text.HOW_TO_TYPE.get(kind, HOW_TO_TYPE))
if isinstance(settings, DirectSettings):
    direct_text.show_direct(settings)
    lesson.finish()
problem, parameters, found = settings.problem, settings.parameters, settings.study()

lesson.predict(
    "You type the density $1/\\theta$ on $0 < x \\le \\theta$. Where will its likelihood be "
    "highest?",
    ["Where the score is zero.", "At twice the mean.", "At the largest observation."],
    right=2,
    why="$L = \\theta^{-n}$ grows as $\\theta$ falls, until the support loses an observation. "
    "The score is zero nowhere. Type it above and see.",
)


typeset, x = found.equations, found.equations.variable
has_end = not found.discrete and any(e in typeset.density for e in (rf"\le {x} ", rf" {x} \le "))
adds_up = "sum" if found.discrete else "integrate"
count = f"{typeset.size} = {tex(found.size, 12)}" if problem.has_data else typeset.size
stepped = " and ".join(f"${p.latex}$" for p in parameters if p.discrete)
left_out = " The censored values add their own terms to this." * bool(found.censored)
steps = [
    Step(
        "Check that this is what you meant.",
        as_equations([typeset.density])
        + (found.rescaling or f"It was checked numerically to {adds_up} to one.")
        + f" {typeset.reading}".rstrip()
        + has_end * " The ends of the support count as inside it.",
    ),
    Step(
        "Take logarithms, and add over the data.",
        f"This is the log-likelihood $\\ell$ of ${count}$ {'exact ' * bool(found.censored)}"
        f"observations ${x}_i$"
        + (", while the support covers them all. Otherwise it is $-\\infty$" * found.moving_support)
        + f".$${typeset.loglik}$$"
        + bool(found.censored)
        * (
            "To this, each censored value adds the logarithm of the probability of its range, "
            "which is worked out numerically."
        ),
    ),
]
if stepped:
    steps.append(
        Step(
            "Compare, where you cannot differentiate.",
            f"$\\ell$ has no slope or curvature in {stepped}, which can only move in steps. So "
            "compare its heights at the values allowed"
            + ", each with the other parameters at their best" * (len(parameters) > 1)
            + ".",
        )
    )
if typeset.score:
    steps += [
        Step(
            "Differentiate to get the score.",
            as_equations(typeset.score)
            + "Here $\\psi$ is the derivative of $\\ln\\Gamma$. "
            * (r"\psi{" in "".join(typeset.score))
            + (
                "At a smooth peak inside the parameter space, the score is zero."
                if found.smooth
                else "This holds between the corners of $\\ell$. At a corner it need not be zero."
            )
            + left_out,
        ),
        Step(
            f"Differentiate again to get the {'Hessian' if typeset.score[1:] else 'curvature'}.",
            as_equations(typeset.hessian) + left_out,
        ),
    ]
if problem.seen:
    low, high = (tex(limit, 10) for limit in problem.seen)
    every = tex(found.size + found.censored, 12) if problem.has_data else typeset.size
    steps.append(
        Step(
            "Allow for the values that could not be seen.",
            "So far, any value could have been. Divide each one's probability by the chance of "
            f"being seen at all.$$\\ell_\\text{{seen}} = \\ell - {every} "
            f"\\ln P({low} \\le {x} \\le {high})$$"
            "That chance depends on the parameters too, so it joins the score and the curvature. "
            "It is worked out numerically. From here on, and in the picture, $\\ell$ means this.",
        )
    )
formulas = []
if found.theta is not None or not problem.has_data:
    with suppress(DataError):
        formulas = jobs.shared.run("Looking for a formula…", closed_form_of, problem, timeout=3)
solved = (
    "A hat marks an estimate"
    + (", and a bar an average over the data" * (r"\overline" in "".join(formulas)))
    + f". {as_equations(formulas)}"
)
if found.theta is not None and found.loglik is not None:
    how = "No short formula was found. The search gives:"
    how = f"{solved}On these data that gives the same as the fit above." if formulas else how
    numbers = direct_text.estimates(parameters, found.theta, found.loglik)
    steps.append(Step(direct_text.last_title(found.status), how + numbers))
elif not problem.has_data:
    unsolved = "No short formula was found. Type some data, and a search will look for it."
    steps.append(Step("Find the maximum.", solved if formulas else unsolved))
lesson.derivation(steps, "The derivation, for this formula")

show_code = direct_text.show_findings(parameters, fitted, problem) if problem.has_data else None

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
if show_code:
    show_code()
