"""A uniform window, whose maximum sits in a corner."""

from mle_core.formatting import plain, tex
from mle_core.lessons.bus import LESSON
from mle_core.lessons.bus.scripts import bus_scripts
from mle_core.lessons.common.textbook import CREDIT
from pages.parts import lesson
from pages.parts.lesson import Step
from pages.parts.search_check import search_step

arrivals = lesson.opened(LESSON).arrivals()

result, n = arrivals.result, arrivals.days
lesson.predict(
    "Tomorrow's bus comes at a time inside the estimated window. What happens to the estimate?",
    ["The window shifts towards it.", "The window narrows.", "Nothing."],
    right=2,
    why="The estimate is the earliest and the latest arrival, and neither has changed. "
    "The peak does get steeper: add such a time above, and the slopes in step 3 grow.",
)

first, last = result.sample.extremes
steps = [
    Step(
        "Write down the likelihood.",
        f"Count minutes after {arrivals.clock(0)}. Inside the window, each of the $n = {n}$ "
        "arrivals has density $1/(\\theta_2-\\theta_1)$; outside it, 0. The likelihood $L$ is "
        "their product, and $\\ell = \\ln L$."
        rf"$$L = \begin{{cases}} (\theta_2-\theta_1)^{{-{n}}} & \theta_1 \le {tex(first)},\ "
        rf"\theta_2 \ge {tex(last)} \\ 0 & \text{{otherwise}} \end{{cases}}$$",
    )
]
if result.score is None or result.eigenvalues is None:
    lesson.derivation(
        [
            *steps,
            Step(
                "No window is best.",
                "A window of any positive length can hold these arrivals, and halving its length "
                f"multiplies $L$ by $2^{{{n}}}$. A window of length 0 is no uniform distribution.",
            ),
        ]
    )
    lesson.slips(
        (
            "“Every sample has an MLE.”",
            "This one does not. Add a second, different time and it will.",
        )
    )
    lesson.scripts(*bus_scripts(arrivals))
    lesson.finish()

slope, width = result.score[0], arrivals.width
lesson.derivation(
    [
        *steps,
        Step(
            "Make the window as short as the data allow.",
            "A shorter window has a larger $L$, until it loses an arrival. A hat marks a "
            "maximum-likelihood estimate (MLE)."
            rf"$$\hat\theta_1 = {tex(first)}, \quad \hat\theta_2 = {tex(last)}, \quad "
            rf"\ell = -{n}\ln {tex(width)} = {tex(arrivals.loglik, 6)}$$",
        ),
        Step(
            "The slope there is not zero.",
            "The maximum is a corner of the map, so approach it from the possible side. The "
            "*score* lists the slopes of $\\ell$ in $\\theta_1$ and $\\theta_2$, and the "
            "*Hessian* $H$ its second derivatives."
            rf"$$\text{{score}} = ({tex(slope)},\ {tex(result.score[1])}), \qquad "
            rf"H = \frac{{{n}}}{{{tex(width)}^2}}\begin{{pmatrix}}1&-1\\-1&1\end{{pmatrix}}$$"
            f"The eigenvalues of $H$ are {plain(result.eigenvalues[0])} (slide the window) and "
            f"+{plain(result.eigenvalues[1])} (stretch it). Curvature can confirm a peak and give "
            "standard errors only on a smooth hilltop with zero slope, and this is a cliff.",
        ),
        Step(
            "Estimate anything else by plugging in.",
            "The MLE of a function of the parameters is that function of their MLEs. This is "
            "*invariance*."
            rf"$$\text{{mean}} = \frac{{\hat\theta_1+\hat\theta_2}}{{2}} = {tex(arrivals.mean)}, "
            rf"\qquad \text{{variance}} = \frac{{{tex(width)}^2}}{{12}} = "
            rf"{tex(arrivals.variance)}$$"
            f"So the mean arrival is at {arrivals.clock(arrivals.mean)}, with a standard "
            f"deviation of {plain(arrivals.standard_deviation)} minutes.",
        ),
        Step(
            "The estimated window is too short.",
            "It can never be wider than the true one. On average it covers "
            f"$(n-1)/(n+1) = {tex(arrivals.expected_share, 3)}$ of it, and a new bus falls outside "
            f"it with probability $2/(n+1) = {tex(arrivals.chance_outside, 3)}$. "
            "Our commuter should come a little early.",
        ),
        search_step(result),
    ]
)
lesson.slips(
    (
        "“Every MLE solves the likelihood equation, score = 0.”",
        f"Here the score is ({plain(slope)}, {plain(result.score[1])}) at the MLE, and it is zero "
        "nowhere. The equation finds smooth peaks inside the possible region, never a corner.",
    ),
    (
        "“The variance is $(\\theta_2-\\theta_1)/\\sqrt{12}$.”",
        f"That is the standard deviation, {plain(arrivals.standard_deviation)} minutes. The "
        f"variance is its square, {plain(arrivals.variance)} minutes².",
    ),
)
lesson.scripts(*bus_scripts(arrivals))
lesson.credit(f"The example and its times: {CREDIT}.")
