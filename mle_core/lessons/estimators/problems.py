"""Problems on the MLE's rivals, and on mean squared error."""

from statistics import fmean, pvariance

from mle_core.formatting import tex
from mle_core.practice.codes import Dice, apart
from mle_core.practice.problem import Kind, Number, Problem, Slip, listed


def moments_shape(dice: Dice) -> Problem:
    x = dice.several(4, 1, 14, lambda x: sum(x) % 4 == 0 and pvariance(x) > 2 and _clear(x))
    mean, variance = fmean(x), pvariance(x)
    shape = mean**2 / variance
    known = [
        Slip(
            "The scale for the shape", variance / mean, "That is θ. The shape is the mean over θ."
        ),
        Slip("The divisor n − 1", 0.75 * shape, "A moment is an average: divide by n."),
        Slip("The mean not squared", mean / variance, "That is 1/θ. Multiply it by the mean."),
    ]
    return Problem(
        {"x": x},
        "A gamma with shape $k$ and scale $\\theta$ has mean $k\\theta$ and variance $k\\theta^2$. "
        "The *method of moments* sets these equal to the data's mean and variance, with divisor "
        f"$n$. The data are {listed(x)}.\n\n**Find its estimate of $k$.**",
        Number(shape, known, is_estimate=False),
        [
            "Find the data's mean, then their average squared distance from it.",
            r"Square the mean and divide by the variance: $\theta$ cancels.",
        ],
        f"The mean is ${tex(mean)}$ and the variance ${tex(variance)}$."
        rf"$$k = \frac{{(k\theta)^2}}{{k\theta^2}} = \frac{{{tex(mean)}^2}}{{{tex(variance)}}} = "
        f"{tex(shape)}$$",
        link={"view": "bootstrap", "data": x},
    )


def _clear(x: list[int]) -> bool:
    mean, variance = fmean(x), pvariance(x)
    return apart(mean * mean / variance, variance / mean, mean / variance)


def uniform_error(dice: Dice) -> Problem:
    n, end = dice.pick(6, 8, 10, 15, 20), dice.whole(11, 40)
    bias, variance = end / (n + 1), n * end**2 / ((n + 1) ** 2 * (n + 2))
    known = [
        Slip("The bias left out", variance, "That is the variance alone. Add the bias squared."),
        Slip("The variance left out", bias**2, "That is the bias squared. Add the variance."),
        Slip("The bias added with its sign", variance - bias, "Square the bias before adding it."),
    ]
    return Problem(
        {"n": n, "end": end},
        f"You draw $n = {n}$ values uniform on $[0, \\theta]$, where $\\theta = {end}$. The MLE is "
        "the largest. Its mean is $n\\theta/(n+1)$, and its variance is "
        "$n\\theta^2/[(n+1)^2(n+2)]$.\n\n**Find the MLE's mean squared error.**",
        Number(variance + bias**2, known, is_estimate=False),
        [
            r"The bias is the MLE's mean, less $\theta$.",
            "Mean squared error is the variance plus the square of the bias.",
        ],
        f"The bias is $-{end}/{n + 1} = {tex(-bias)}$, and the variance is ${tex(variance)}$."
        f"$${tex(variance)} + ({tex(-bias)})^2 = {tex(variance + bias**2)}$$",
        link={"at.n": n},
        link_note="There θ = 10, and the error grows as θ².",
    )


KINDS = [
    Kind("moments-shape", "estimators", "The method of moments", moments_shape, edition=2),
    Kind("uniform-error", "estimators", "Mean squared error", uniform_error, edition=2),
]
