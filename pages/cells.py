"""Counts in cells, and EM as a lower bound that climbs."""

import numpy as np

from mle_core.formatting import plain, tex
from mle_core.lessons.cells import LESSON
from mle_core.lessons.cells.mixture import MIXTURE_STEPS, mixture_fit, mixture_path
from mle_core.lessons.cells.scripts import cells_scripts
from mle_core.lessons.cells.tables import TABLES, Counted, LinkageEM
from pages.parts import lesson
from pages.parts.goodness import show_goodness
from pages.parts.lesson import Step
from pages.parts.tables import markdown_table

_MULTIPLY = "Multiply the cells' chances, each once for every count."
_NEVER_FALLS = [
    Step(
        "Split each probability into its parts.",
        r"Write an observation's probability as $p(t) = \sum_j q_j(t)$. At the present value $s$, "
        r"part $j$ has the share $w_j = q_j(s)/p(s)$. Finding these shares is the E step.",
    ),
    Step(
        "Take the logarithm inside the sum.",
        r"$$\ln p(t) = \ln \sum_j w_j \frac{q_j(t)}{w_j} \ge \sum_j w_j \ln\frac{q_j(t)}{w_j}$$"
        r"Add the right side over the observations, and call it the bound $B(t)$.",
        "The logarithm is concave, so the log of an average is at least the average of the logs.",
    ),
    Step(
        "The bound touches at the present value.",
        r"At $t = s$ every ratio $q_j/w_j$ equals $p(s)$, so $B(s) = \ell(s)$.",
    ),
    Step(
        "Climb the bound.",
        r"The M step moves to the $t$ that maximises $B$. Then"
        r"$$\ell(t) \ge B(t) \ge B(s) = \ell(s)$$",
    ),
]


def _blood_steps(counted: Counted) -> list[Step]:
    none, one, two = map(int, counted.counts)
    up, down = one + 2 * two, one + 2 * none
    return [
        Step(
            _MULTIPLY,
            "A gene is N with chance $t$. If a person's two genes are independent, which is "
            "*Hardy–Weinberg equilibrium*, the types have chances $(1-t)^2$, $2t(1-t)$ and $t^2$."
            rf"$$\ell(t) = {up}\ln t + {down}\ln(1-t) + {one}\ln 2$$",
        ),
        Step(
            "Recognise a coin.",
            rf"It is as if {up:,} of {up + down:,} tosses were heads, so count the genes."
            rf"$$\hat t = \frac{{{up}}}{{{up + down}}} = {tex(counted.estimate, 6)}$$",
        ),
    ]


def _linkage_steps(counted: Counted) -> list[Step]:
    first, second, third, last = map(int, counted.counts)
    total, others = first + second + third + last, second + third
    lean = first - 2 * others - last
    return [
        Step(
            _MULTIPLY,
            r"The four kinds have chances $(2+t)/4$, $(1-t)/4$, $(1-t)/4$ and $t/4$, where $t$ "
            "measures how often two genes are passed on together. Apart from a constant,"
            rf"$$\ell(t) = {first}\ln(2+t) + {others}\ln(1-t) + {last}\ln t$$",
        ),
        Step(
            "Clear the fractions from the score.",
            rf"The score has the sign of $-{total}t^2 {lean:+}t + {2 * last}$. "
            r"So $\ell$ rises until that quadratic's larger root, and falls after it."
            rf"$$\hat t = \frac{{{lean} + \sqrt{{{lean**2 + 8 * total * last}}}}}{{{2 * total}}} = "
            f"{tex(counted.estimate, 6)}$$",
        ),
    ]


def _error_step(counted: Counted) -> Step:
    if (covariance := counted.result.covariance) is None:
        return Step(
            "The top is on an edge.",
            "An empty cell does not pull $t$ back. Curvature gives no standard error here.",
        )
    information = 1 / covariance.item()
    return Step(
        "Measure the curvature.",
        rf"At the top $-\ell'' = {tex(information, 7)}$, the observed information. One over its "
        f"square root is the standard error, ${tex(information**-0.5)}$.",
    )


def _em_steps(em: LinkageEM, start: float) -> list[Step]:
    first, second, third, last = map(int, em.counted.counts)
    path = np.array(em.path(start))
    rows = [
        [str(step), f"{t:.6f}", plain(float(em.counted.likelihood.loglik([t])), 8)]
        for step, t in enumerate(path)
    ]
    steps = [
        Step(
            "E step: share out the first count.",
            rf"Its chance is $\tfrac12 + t/4$. The number expected from the second part is"
            rf"$$y = {first}\,\frac{{t/4}}{{1/2 + t/4}} = \frac{{{first}\,t}}{{2 + t}}$$",
        ),
        Step(
            "M step: fit as if that had been seen.",
            rf"The completed likelihood is a coin's, $t^{{y + {last}}}(1-t)^{{{second + third}}}$."
            rf"$$t_\text{{next}} = \frac{{y + {last}}}{{y + {second + third + last}}}$$",
        ),
        Step("Repeat.", markdown_table(["Step", "$t$", r"$\ell$"], rows, ">>>")),
    ]
    if informations := em.informations:
        seen, complete = informations
        steps.append(
            Step(
                "See why it goes at this speed.",
                f"The counts hold information ${tex(seen, 7)}$. With the split seen they would "
                f"hold ${tex(complete, 7)}$. Near the top, each step multiplies the error by the "
                rf"missing share.$$1 - \frac{{{tex(seen, 7)}}}{{{tex(complete, 7)}}} = "
                f"{tex(round(1 - seen / complete, 12) + 0.0, 6)}$$",
            )
        )
    return steps


def _mixture_steps(start: tuple[float, ...]) -> list[Step]:
    result, end = mixture_fit(), np.array(mixture_path(*start)[-1])
    peaks = [
        f"$({tex(a, 3)}, {tex(b, 3)})$, where $\\ell = {top:.3f}$" for top, (a, b) in result.peaks
    ]
    return [
        Step(
            "Write the density as a sum.",
            r"With $\phi$ for the standard normal density,"
            r"$$f(x) = \tfrac23\phi(x - a) + \tfrac13\phi(x - b)$$"
            "The values here are made up: twelve around 0 and six around 3.5.",
        ),
        Step(
            "E step: share each value between the bells.",
            r"The big bell's share of $x_i$ is $w_i = \tfrac23\phi(x_i - a)/f(x_i)$.",
        ),
        Step(
            "M step: take weighted means.",
            r"$$a = \frac{\sum w_i x_i}{\sum w_i}, \qquad "
            r"b = \frac{\sum (1-w_i) x_i}{\sum (1-w_i)}$$",
        ),
        Step(
            "Compare the endings.",
            f"From $({tex(start[0], 3)}, {tex(start[1], 3)})$, {MIXTURE_STEPS} steps reach "
            f"$({tex(end[0])}, {tex(end[1])})$. The highest peak is at {peaks[0]}. The other is at "
            f"{peaks[1]}.",
        ),
    ]


def _completed_error(counted: Counted | None) -> str:
    if not counted or counted.key != "linkage" or not (known := LinkageEM(counted).informations):
        return ""
    if not counted.counts[0]:
        return " Here the first cell is empty, so nothing is guessed and the two agree."
    right, wrong = (plain(information**-0.5) for information in known)
    return f" Here it would be {wrong}, and the right one is {right}."


settings = lesson.opened(LESSON)
counted = settings.counted
lesson.predict(
    "You fit one parameter to counts in three cells, and compare the counts with the fit. How many "
    "degrees of freedom does $X^2$ have?",
    ["3", "2", "1"],
    right=2,
    why="The expected counts were made to match the total, and then tuned by one parameter. Only "
    "one way to miss is left.",
)
if counted is None:
    lesson.derivation(_mixture_steps(settings.start))
elif settings.view == "em":
    lesson.derivation(_em_steps(LinkageEM(counted), *settings.start))
else:
    working = _blood_steps if counted.key == "blood" else _linkage_steps
    lesson.derivation([*working(counted), _error_step(counted)])
    show_goodness(counted.result.goodness_of_fit())
if settings.view != "counts":
    lesson.theorem(
        "EM never goes down",
        r"If one step of EM leads from $s$ to $t$, then $\ell(t) \ge \ell(s)$.",
        _NEVER_FALLS,
        "Nothing here says where the steps end. They can settle on a lower peak or, from an "
        "unlucky start, on a saddle.",
    )
lesson.slips(
    (
        "“EM's last M step is an ordinary fit, so its standard error will do.”",
        "That fit treats the guessed counts as if they had been seen, so its error is too small."
        + _completed_error(counted),
    ),
    (
        "“EM finds the global maximum.”",
        "It finds a place from which it cannot climb. Start the mixture at $a = 2$ and "
        f"$b = 1$: it ends {mixture_fit().peaks[0][0] - mixture_fit().peaks[1][0]:.1f} lower in "
        r"$\ell$ than it could.",
    ),
)
lesson.scripts(*cells_scripts(settings))
if counted and counted.counts == TABLES[counted.key].counts:
    lesson.credit(f"Data: {TABLES[counted.key].credit}.")
