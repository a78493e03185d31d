"""A problem on Newton's method."""

from statistics import pvariance

from mle_core.formatting import tex
from mle_core.lessons.common.stories import NORMAL, tidy_sample
from mle_core.practice.codes import Dice
from mle_core.practice.problem import Kind, Number, Problem, Slip, listed


def newton_step(dice: Dice) -> Problem:
    x = tidy_sample(dice)
    variance = pvariance(x)
    squares = round(5 * variance)
    start = dice.whole((squares + 14) // 15, squares // 10)
    slope = -5 / (2 * start) + squares / (2 * start**2)
    curvature = 5 / (2 * start**2) - squares / start**3
    step = -slope / curvature
    known = [
        Slip(
            "A step downhill", start - step, r"Subtract $\ell'/\ell''$. Here $\ell''$ is negative."
        ),
        Slip("The MLE", variance, "Newton's method gets there in the end, but not in one step."),
        Slip("The step alone", step, "Add that to the starting value."),
    ]
    after_one_step = {"at.mu": sum(x) / len(x), "at.sigma2": start, "at.step": 1}
    return Problem(
        {"x": x, "start": start},
        rf"The values {listed(x)} {NORMAL} With $\mu$ at its MLE, {sum(x) // 5}, and "
        r"$v = \sigma^2$,"
        rf"$$\ell(v) = \text{{constant}} - \frac52\ln v - \frac{{{squares}}}{{2v}}$$"
        f"**Where does one step of Newton's method land, from $v = {start}$?**",
        Number(start + step, known, is_estimate=False),
        [
            r"Newton's method moves from $v$ to $v - \ell'(v)/\ell''(v)$.",
            rf"$\ell' = -5/(2v) + {squares}/(2v^2)$ and $\ell'' = 5/(2v^2) - {squares}/v^3$.",
        ],
        rf"At $v = {start}$ the slope is $\ell' = {tex(slope)}$ and the curvature is "
        rf"$\ell'' = {tex(curvature)}$. The parabola with that slope and curvature peaks at"
        rf"$$v - \frac{{\ell'}}{{\ell''}} = {start} + {tex(step)} = {tex(start + step)}$$"
        f"Further steps close in on the MLE, ${tex(variance)}$.",
        link={"example": "normal", "optimiser": "newton", "data": x, **after_one_step},
    )


KINDS = [Kind("newton-step", "optimisers", "One Newton step", newton_step)]
