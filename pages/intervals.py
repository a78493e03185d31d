"""Three tests of one hypothesis, and the intervals that they give."""

from mle_core.fitting.levels import cut_off
from mle_core.lessons.common import choosing
from mle_core.lessons.common.drawing import percent
from mle_core.lessons.intervals import LESSON
from mle_core.lessons.intervals.scripts import interval_scripts
from pages.parts import lesson
from pages.parts.lesson import Step

settings = lesson.opened(LESSON)
problem, level = settings.problem, settings.level
parameter = next(iter(settings.nulls))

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
            f"A test *rejects* a null value whose p-value is below ${1 - level:.2f}$. So an "
            f"approximate {percent(level)} interval holds the values with a statistic below "
            f"${cut:.2f}$, which for the likelihood ratio is a drop of ${cut / 2:.2f}$.",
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
            f"An approximate joint {percent(level)} region uses $\\chi^2$ on two degrees of "
            "freedom: a drop of "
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
shown = settings.view, problem, settings.name, level, settings.second, (*settings.nulls.values(),)
lesson.scripts(*choosing.computed("Writing the code…", interval_scripts, *shown))
lesson.credit(problem.credit)
