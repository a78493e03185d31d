"""A problem on the Cramér–Rao bound."""

import math

from mle_core.formatting import tex
from mle_core.lessons.common import slips
from mle_core.practice.codes import Dice
from mle_core.practice.problem import Kind, Number, Problem, Slip


def lower_bound(dice: Dice) -> Problem:
    mean = dice.whole(2, 6)
    # A bound near 1 would pass for its own reciprocal and square root.
    n = dice.pick(*(n for n in (5, 10, 20, 50, 100) if not mean**2 / 2 < n < 2 * mean**2))
    bound = mean**2 / n
    known = [
        Slip("Information for variance", 1 / bound, "That is the information. Invert it."),
        slips.deviation_for_variance(math.sqrt(bound)),
        Slip("One observation", mean**2, f"The information adds up over all {n} lifetimes."),
        Slip("Rate for mean", 1 / (n * mean**2), r"That is the bound for the rate, $1/\beta$."),
    ]
    return Problem(
        {"mean": mean, "n": n},
        rf"You will observe {n} exponential lifetimes with mean $\beta$."
        "\n\n**Find the Cramér–Rao bound** on the variance of an unbiased estimator of $\\beta$, "
        rf"at $\beta = {mean}$.",
        Number(bound, known, is_estimate=False),
        [
            r"The bound is $1/I$, where $I = -E[\ell''(\beta)]$ is the whole sample's information.",
            r"$\ell = -n\ln\beta - \sum x_i/\beta$, and each $x_i$ has mean $\beta$.",
        ],
        r"$\ell'' = n/\beta^2 - 2\sum x_i/\beta^3$ has mean $-n/\beta^2$, so the information is "
        r"$n/\beta^2$ and the bound is"
        rf"$$\frac{{\beta^2}}{{n}} = \frac{{{mean**2}}}{{{n}}} = {tex(bound)}$$"
        "The sample mean is unbiased and attains the bound at every $\\beta$, so it is also the "
        "MLE.",
        link={"view": "variance", "truth": mean, "n": n},
    )


KINDS = [Kind("lower-bound", "cramer-rao", "The least possible variance", lower_bound)]
