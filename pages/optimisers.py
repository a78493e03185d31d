"""Five ways to climb a log-likelihood, and where each one really ends."""

import streamlit as st

from mle_core.formatting import plain
from mle_core.lessons.common.examples import EXAMPLES
from mle_core.lessons.optimisers.race import race, start_map
from mle_core.lessons.optimisers.scripts import optimiser_scripts
from mle_core.search.endings import Ending
from mle_core.search.optimisers import STEPS, Optimiser
from pages.parts import controls, examples, lesson
from pages.parts.explorer import explorer, position
from pages.parts.lesson import Case, Step
from pages.parts.tables import markdown_table

lesson.opening(
    "How is the peak found?",
    "Most likelihoods have no formula for their maximum, so a computer picks a start and climbs. "
    "It always stops somewhere, but is that the top?",
)

with controls.row():
    view = examples.choose_view({"race": "The race", "map": "Map of starts"})
    key = examples.choose_example(EXAMPLES, "weibull")
    shown = list(EXAMPLES[key].free)[:2]
    names = {each.name.lower(): str(each) for each in Optimiser}
    # A map over two parameters has room for one optimiser only.
    alone = view == "map" and len(shown) == 2
    options, default = (names, "newton") if alone else ({"all": "All five", **names}, "all")
    chosen = controls.choice(
        "optimiser", "Optimiser", options, default, style="list", clears=["at.step"], width=180
    )
    with st.popover("Data"):
        problem = examples.choose_data(key)

optimisers = tuple(each for each in Optimiser if chosen in ("all", each.name.lower()))
basins = (
    examples.computed("Running from every start…", start_map, problem, optimisers)
    if view == "map"
    else None
)
start = tuple(position(name, float("inf")) for name in shown)
result = examples.computed("Climbing…", race, problem, optimisers, start, basins)
explorer(result.scene, rerun=True)

lesson.what_if(
    [
        Case(
            "there is a saddle",
            {"example": "two_means", "at.a": "0.6", "at.b": "0.3"},
            "Newton seeks a zero score, of any kind. From (0.6, 0.3) it stops between the peaks, "
            "and only the eigenvalues, one of each sign, give that away.",
        ),
        Case(
            "there are several peaks",
            {"example": "cauchy_peaks", "at.loc": "0.3"},
            "From 0.3, near the median, all five agree, and all five are on the wrong peak.",
        ),
        Case(
            "we try every start",
            {"view": "map", "example": "two_means"},
            "Each colour is a destination. Choose another optimiser and the borders move.",
        ),
        Case(
            "Σ starts outside the cone",
            {"example": "covariance", "at.sigma11": "-1", "at.sigma12": "0"},
            "No covariance matrix lies in the grey region, so there is no ℓ to climb there. Drag "
            "the start into it and out again.",
        ),
        Case(
            "the ridge is narrow",
            {
                "example": "gamma",
                "data": "2 3 3 4 4 5 6 7 8 10",
                "at.shape": "12",
                "at.scale": "0.55",
            },
            "The eigenvalues differ hugely in size, so the gradient points across the ridge, not "
            "along it. For a minimiser of −ℓ this is a narrow valley.",
        ),
        Case(
            "the peak is a corner",
            {"example": "bus", "at.lower": "8", "at.upper": "32"},
            "From (8, 32), gradient ascent meets the cliff and sticks, and three others cannot "
            "take one step. Nelder–Mead uses only heights, and finds the corner.",
        ),
    ]
)
lesson.stop_if_projected()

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
            "Judge the ending, not the message.",
            "Check that the score is near zero and the eigenvalues are negative, then try other "
            f"starts. Each run here gets at most {STEPS} steps, and steps differ in cost: Newton's "
            "needs every second derivative, and Nelder–Mead's a few values of $\\ell$.",
        ),
    ],
    title="The five methods",
)
lesson.slips(
    (
        "“It converged, so this is the MLE.”",
        "Converged means that the steps or the slope became small. That also happens on a lower "
        "peak, at a saddle, against a cliff, and on a slope that levels off without ever peaking.",
    )
)
origin = tuple(result.paths[0].points[0].tolist())
lesson.scripts(*examples.computed("Writing the code…", optimiser_scripts, problem, origin))
examples.credit(problem)
