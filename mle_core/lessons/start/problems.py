"""Problems on what a likelihood is."""

import math
from statistics import fmean, median

from mle_core.formatting import tex
from mle_core.lessons.common import slips
from mle_core.practice.codes import Dice, apart
from mle_core.practice.problem import Kind, Number, Problem, Slip, listed, tenths

_MODEL = "are independent draws from a normal distribution with mean $\\mu$ and variance 1."
_LOGLIK = r"$\ell(\mu) = -\frac{n}{2}\ln 2\pi - \frac12\sum (x_i-\mu)^2$"


def _midrange(values: list[int] | list[float]) -> float:
    return (min(values) + max(values)) / 2


def loglik_value(dice: Dice) -> Problem:
    mu = dice.whole(2, 6)
    gaps = dice.several(3, -22, 22, lambda gaps: sum(gap * gap for gap in gaps) >= 200)
    x = tenths(10 * mu + gap for gap in gaps)
    squares = sum(gap * gap for gap in gaps) / 100
    constant = -1.5 * math.log(2 * math.pi)
    loglik = constant - squares / 2
    known = [
        Slip("L for ℓ", math.exp(loglik), "That is the likelihood. Take its logarithm."),
        Slip(
            "A dropped constant",
            -squares / 2,
            r"Each density has a factor $1/\sqrt{2\pi}$. It moves no peak, but it is part of ℓ.",
        ),
        Slip("A lost half", constant - squares, r"The exponent is $-(x-\mu)^2/2$."),
        slips.base_ten(loglik / math.log(10)),
        slips.lost_minus(-loglik, "Every density here is below 1, so its logarithm is negative."),
    ]
    return Problem(
        {"x": x, "mu": mu},
        f"The values {listed(x)} {_MODEL}\n\n"
        rf"**Find the log-likelihood $\ell$ at $\mu = {mu}$**, constants included.",
        Number(loglik, known, is_estimate=False),
        [
            "The likelihood is the product of the three densities. Its logarithm is a sum.",
            f"With $n$ values, {_LOGLIK}.",
        ],
        f"Add the logarithms of the three densities: {_LOGLIK}. The squared distances from {mu} "
        f"add up to ${tex(squares)}$, so"
        rf"$$\ell({mu}) = {tex(constant)} - {tex(squares / 2)} = {tex(loglik)}$$",
        link={"readings": x, "at.mu": mu, "at.answer": 1},
    )


def first_estimate(dice: Dice) -> Problem:
    x = tenths(dice.several(5, 10, 55, lambda t: apart(fmean(t), median(t), _midrange(t))))
    mean = fmean(x)
    known = [
        Slip("The median", median(x), "The median minimises distances. Here they are squared."),
        Slip("The middle of the range", _midrange(x), "Every value pulls, not just the outer two."),
        Slip("The total", 5 * mean, "That is $\\sum x_i$. Divide it by $n$."),
    ]
    return Problem(
        {"x": x},
        f"The values {listed(x)} {_MODEL}\n\n"
        "**Find the maximum-likelihood estimate (MLE) of $\\mu$.**",
        Number(mean, known),
        [
            f"The log-likelihood is {_LOGLIK}. Where is its slope zero?",
            r"The slope is $\ell'(\mu) = \sum (x_i - \mu)$.",
        ],
        r"The slope $\ell'(\mu) = \sum (x_i-\mu)$ is positive below the sample mean and negative "
        "above it, so the mean is the peak."
        rf"$$\hat\mu = \frac{{{tex(5 * mean)}}}{{5}} = {tex(mean)}$$",
        link={"readings": x, "at.answer": 1},
    )


KINDS = [
    Kind("loglik-value", "", "The height of ℓ", loglik_value),
    Kind("first-estimate", "", "A first estimate", first_estimate),
]
