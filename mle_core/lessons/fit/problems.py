"""A problem on fitting a family by hand."""

from mle_core.formatting import tex
from mle_core.practice.codes import Dice
from mle_core.practice.problem import Kind, Number, Problem, Slip, listed


def geometric_chance(dice: Dice) -> Problem:
    x = dice.several(6, 1, 7, lambda x: 15 <= sum(x) <= 30)
    total = sum(x)
    known = [
        Slip("The mean for p", total / 6, "That is the mean number of attempts, which is $1/p$."),
        Slip("Counting failures", 6 / (total + 6), "Each count already includes its success."),
        Slip("Failure for success", 1 - 6 / total, "That is the chance that an attempt fails."),
    ]
    return Problem(
        {"x": x},
        f"Six people needed {listed(x)} attempts to pass a test, counting the pass. Each attempt "
        "succeeds with probability $p$, independently.\n\n**Find the MLE of $p$.**",
        Number(6 / total, known),
        [
            "The counts are geometric: passing at attempt $x$ has probability $(1-p)^{x-1}p$.",
            f"So $L = p^6(1-p)^{{{total - 6}}}$.",
        ],
        f"There were 6 passes and {total - 6} failures, so $L = p^6(1-p)^{{{total - 6}}}$. It "
        "peaks at the share of attempts that succeeded."
        rf"$$\hat p = \frac{{6}}{{{total}}} = {tex(6 / total)}$$",
        link={"source": "paste", "model": "geometric", "data": x},
    )


KINDS = [Kind("geometric-chance", "fit", "Attempts until a pass", geometric_chance)]
