"""Three tests of one hypothesis, and the intervals that they give."""

import streamlit as st

from mle_core.figures.packing import build_packed
from mle_core.fitting.levels import cut_off
from mle_core.inference.scales import scales_for
from mle_core.lessons.common.drawing import percent
from mle_core.lessons.common.examples import EXAMPLES
from mle_core.lessons.intervals.nuisance import joint_region_scene, slice_or_profile_scene
from mle_core.lessons.intervals.rescaled import rescaled_scene
from mle_core.lessons.intervals.scripts import interval_scripts
from mle_core.lessons.intervals.three_tests import three_tests_scene
from pages.parts import controls, examples, lesson
from pages.parts.confidence import choose_level
from pages.parts.explorer import explorer
from pages.parts.lesson import Case, Step

lesson.opening(
    "How sure are we?",
    "Someone claims a value for the parameter: the *null hypothesis*. "
    "Three tests ask how far it is from the peak, and the values that a test does not reject are "
    "its interval.",
)

with controls.row():
    view = examples.choose_view(
        {
            "tests": "Three tests",
            "scale": "New scale",
            "profile": "Profile",
            "joint": "Joint region",
        }
    )
    paired = view in ("profile", "joint")
    suitable = [k for k, each in EXAMPLES.items() if each.identified and len(each.free) > paired]
    key = examples.choose_example(suitable, "gamma" if paired else "censored")
    free = EXAMPLES[key].free
    name = examples.choose_parameter(free, EXAMPLES[key].about)
    parameter, extra = free[name], []
    if paired:
        others = {each: free[each] for each in free if each != name}
        extra = [examples.choose_parameter(others, "", "other", "With")]
    elif view == "scale":
        scales = scales_for(parameter, [EXAMPLES[key].true_value(name)])
        written = {word: scale.name(parameter) for word, scale in scales.items()}
        extra = [controls.choice("scale", "Rewritten as", written, style="list", width=130)]
    with st.popover("Data and level"):
        level = choose_level()
        problem = examples.choose_data(key)

build = {
    "tests": three_tests_scene,
    "scale": rescaled_scene,
    "profile": slice_or_profile_scene,
    "joint": joint_region_scene,
}[view]
explorer(examples.computed("Testing…", build_packed, build, problem, name, level, *extra))

lesson.what_if(
    [
        Case(
            "n is 500",
            {"size": "500"},
            "With plenty of data ℓ is close to its parabola, and the three tests nearly agree.",
        ),
        Case(
            "one success in 20",
            {"example": "bernoulli", "data": "1" + " 0" * 19},
            "Wald's interval takes in negative probabilities. The other two cannot.",
        ),
        Case(
            "there is no MLE",
            {"example": "threshold", "data": "1" + " 1" * 19},
            "No value is negative, so ℓ rises for ever. Wald has nothing to measure from, but "
            "the drop and the slope still give a lower bound, though χ² is a rough guide here.",
        ),
        Case(
            "we use the rate",
            {"view": "scale", "scale": "reciprocal"},
            "The data and the claim are unchanged, yet Wald's p-value depends on whether we "
            "write the mean β or the rate 1/β.",
        ),
        Case(
            "ℓ has many peaks",
            {"example": "cauchy_peaks"},
            "Wald sees only its own peak. The score test accepts any level spot, however low. "
            "The likelihood ratio accepts two separate stretches.",
        ),
        Case(
            "the peak is a corner",
            {"example": "bus"},
            "With no smooth peak and no Fisher information, only the drop is left, and even "
            "that is not χ². The next lesson counts how often its interval covers the truth.",
        ),
    ]
)
lesson.stop_if_projected()

lesson.predict(
    "You test the mean lifetime β = 6. A friend with the same data tests the rate 1/β = 1/6. "
    "Which of your p-values can differ?",
    ["None: it is the same hypothesis.", "Wald's.", "The likelihood ratio's.", "All three."],
    right=1,
    why="Relabelling the axis leaves every height of ℓ, and so the drop, as it was. It stretches "
    "the slope and the square root of the information alike, so the score test stays too. But a "
    "distance depends on the ruler: choose **New scale** above.",
)

t, cut = parameter.latex, cut_off(level)
hat, null = rf"\widehat{{{t}}}", f"{{{t}}}_0"
lesson.derivation(
    [
        Step(
            "Wald measures a distance.",
            f"Write ${hat}$ for the estimate and ${null}$ for the null value. The *standard "
            "error*, SE, says how far the estimate typically is from the truth. It comes from the "
            "curvature of the log-likelihood $\\ell$ at its peak, so this test replaces $\\ell$ by "
            "a parabola."
            rf"$$\text{{Wald statistic}} = \left(\frac{{{hat} - {null}}}{{\mathrm{{SE}}}}"
            rf"\right)^2, \quad \mathrm{{SE}} = \frac{{1}}{{\sqrt{{-\ell''({hat})}}}}$$",
        ),
        Step(
            "The likelihood ratio measures a drop.",
            "It uses the real heights of $\\ell$ at both places."
            rf"$$\text{{Likelihood-ratio statistic}} = 2\left[\ell({hat}) - \ell({null})\right]$$",
        ),
        Step(
            "The score test measures a slope.",
            "At the peak the slope is zero, so a steep slope is evidence against the null. The "
            "*Fisher information* $I$, as in the Cramér–Rao bound, is the slope's average square "
            "when the null is true."
            rf"$$\text{{Score statistic}} = \frac{{\ell'({null})^2}}{{I({null})}}$$",
        ),
        Step(
            "All three are read from one table.",
            "If the null is true, the model is regular and $n$ is large, each statistic is close "
            "to the square of a standard normal. That distribution is called $\\chi^2$ on one "
            "degree of freedom. The *p-value* is the chance, if the null is true, of a statistic "
            "at least as large as ours.",
        ),
        Step(
            "The values that are not rejected make the interval.",
            f"A test *rejects* a null value whose p-value is below ${1 - level:.2f}$. So the "
            f"{percent(level)} interval holds the values with a statistic below ${cut:.2f}$, which "
            f"for the likelihood ratio is a drop of ${cut / 2:.2f}$.",
        ),
        Step(
            "Refit any other parameter at every null value.",
            "That gives the *profile* log-likelihood, which then takes the place of $\\ell$ above. "
            "Holding the other parameter at its estimate "
            "gives a *slice*, which pretends that it is known. If the two estimates have "
            "correlation $\\rho$, then in a large sample the slice's interval is "
            "$\\sqrt{1-\\rho^2}$ times as wide as it should be.",
        ),
        Step(
            "Two parameters at once need a deeper drop.",
            f"A joint {percent(level)} region uses $\\chi^2$ on two degrees of freedom: a drop of "
            f"${cut_off(level, 2) / 2:.2f}$. It reaches further than each separate interval, "
            "yet may cut off corners of their box.",
        ),
    ],
    title="How the tests work",
)
lesson.slips(
    (
        "“The estimate ± 2 standard errors is always the interval.”",
        "Only where ℓ is nearly a parabola. Load “one success in 20” above: that interval "
        "takes in values that no probability can have.",
    ),
    (
        "“Each value is in its own interval, so the pair is plausible.”",
        "Choose **Joint region** for the gamma and drag to the top right of the box. The model "
        "there misses the data badly.",
    ),
)
lesson.scripts(*examples.computed("Writing the code…", interval_scripts, problem, level))
examples.credit(problem)
