"""Five ways to climb a log-likelihood, and where each one really ends."""

from mle_core.formatting import plain
from mle_core.lessons.common import choosing
from mle_core.lessons.optimisers import LESSON
from mle_core.lessons.optimisers.race import map_side
from mle_core.lessons.optimisers.scripts import optimiser_scripts
from mle_core.search.endings import Ending
from mle_core.search.optimisers import STEPS
from pages.parts import lesson
from pages.parts.lesson import Step
from pages.parts.tables import markdown_table

settings = lesson.opened(LESSON)
problem, result = settings.problem, settings.race()

rows = [
    [
        path.optimiser,
        str(path.steps),
        plain(path.loglik[-1], 6),
        f"**{path.ending}.** {path.ending.reason}"
        + " SciPy reports success." * (path.claims_success and path.ending != Ending.HIGHEST),
    ]
    for path in result.paths
]
table = markdown_table(["Optimiser", "Steps", "ℓ", "Verdict"], rows, "<>><")
lesson.prose(f"## How each run ended\n{table}")

lesson.predict(
    "An optimiser stops where the score is zero and every eigenvalue of the Hessian is negative. "
    "What has it found?",
    ["The MLE.", "A peak, which may not be the highest.", "Possibly a saddle."],
    right=1,
    why="Negative eigenvalues rule out a saddle, but they describe only the ground nearby. Load "
    "“there are several peaks”: every check passes on a peak that is not the MLE.",
)
lesson.derivation(
    [
        Step(
            "Gradient ascent walks straight uphill.",
            "The *score* $S$ lists the slopes of the log-likelihood $\\ell$ at the current point "
            "$\\theta$. The stride $h$ is doubled after each step, and halved until $\\ell$ rises "
            "enough."
            r"$$\theta \leftarrow \theta + h\,S$$",
        ),
        Step(
            "Newton jumps to where a quadratic would be level.",
            "The *Hessian* $H$ holds the second derivatives. Near a peak each step about doubles "
            "the correct digits. Elsewhere the level point may be a saddle or a minimum. The step "
            "is halved only if it lands where $\\ell = -\\infty$."
            r"$$\theta \leftarrow \theta - H^{-1} S$$",
        ),
        Step(
            "Fisher scoring uses the expected curvature.",
            "The *Fisher information* $I$ is the average of $-H$ over all samples. It has no "
            "negative eigenvalue, so the step points uphill. This is the arrow, score ÷ $I$, of "
            "the Cramér–Rao lesson. It too is halved until $\\ell$ rises enough."
            r"$$\theta \leftarrow \theta + I^{-1} S$$",
        ),
        Step(
            "BFGS learns the curvature as it goes.",
            "It builds a stand-in for $H$ from the changes in the score. The name is its four "
            "inventors' initials. This is SciPy's version, given the exact score.",
        ),
        Step(
            "Nelder–Mead compares heights only.",
            "It keeps one more point than there are parameters, and keeps replacing the lowest. "
            "The path shows its best point. This is SciPy's too.",
        ),
        Step(
            "EM fills in what is missing.",
            "It joins the race for a mixture, for cells whose probabilities are sums, and for "
            "censored exponential lifetimes. It guesses the missing data from the current "
            "$\\theta$, then fits as if they had been seen. $\\ell$ never falls, but the more "
            "that is missing, the shorter the steps.",
        ),
        Step(
            "Judge the ending, not the message.",
            "Check that the score is near zero and the eigenvalues are negative, then try other "
            f"starts. Each run here gets at most {STEPS} steps, and steps differ in cost: Newton's "
            "needs every second derivative, and Nelder–Mead's a few values of $\\ell$.",
        ),
    ],
    title="The methods",
)
lesson.slips(
    (
        "“It converged, so this is the MLE.”",
        "Converged means that the steps or the slope became small. That also happens on a lower "
        "peak, at a saddle, against a cliff, and on a slope that levels off without ever peaking.",
    )
)
origin = tuple(result.paths[0].points[0].tolist())
cells = map_side(settings.optimisers) if settings.mapped and len(origin) > 1 else 0
shown = problem, settings.optimisers, origin, cells
lesson.scripts(*choosing.computed("Writing the code…", optimiser_scripts, *shown))
lesson.credit(problem.credit)
