"""A problem on the MLE of a function."""

import math

from mle_core.formatting import tex
from mle_core.lessons.common import slips
from mle_core.practice.codes import Dice
from mle_core.practice.problem import Kind, Number, Problem, Slip


def bernoulli_variance(dice: Dice) -> Problem:
    n = dice.whole(5, 10)
    k = dice.whole(2, n - 1)
    p = k / n
    variance = p * (1 - p)
    known = [
        slips.divisor(variance * n / (n - 1)),
        Slip("p for its function", p, "That is $\\hat p$. Now put it into $p(1-p)$."),
        slips.deviation_for_variance(math.sqrt(variance)),
        Slip("The count's variance", n * variance, "That is for all the trials added up."),
    ]
    return Problem(
        {"n": n, "k": k},
        f"In {n} independent trials, each a success with probability $p$, there were {k} "
        "successes.\n\n**Find the MLE of one trial's variance, $p(1-p)$.**",
        Number(variance, known),
        [
            "The MLE of $p$ is the share of successes.",
            r"The MLE of $g(p)$ is $g(\hat p)$, even when $g$ is not one-to-one.",
        ],
        rf"The MLE of $p$ is ${k}/{n}$. Invariance holds for any function, so"
        rf"$$\hat p(1-\hat p) = \frac{{{k}}}{{{n}}} \times \frac{{{n - k}}}{{{n}}} "
        rf"= {tex(variance)}$$",
    )


KINDS = [Kind("bernoulli-variance", "invariance", "A function of p", bernoulli_variance)]
