"""Problems on what the likelihood needs of the data."""

from statistics import pvariance

from mle_core.formatting import tex
from mle_core.practice.codes import Dice, apart
from mle_core.practice.problem import Kind, MultipleChoice, Number, Problem, Slip, listed, tenths


def same_curve(dice: Dice) -> Problem:
    x = dice.several(4, 0, 7, lambda x: len(set(x)) == 4)
    total = sum(x)
    twin = dice.several(4, 0, 9, lambda y: sum(y) == total and pvariance(y) != pvariance(x))
    shifted, longer = [each + 1 for each in x], [*x, 0]
    known = [
        Slip("Matching the spread", listed(shifted), "The spread is the same, but not the total."),
        Slip("Forgetting n", listed(longer), "A count of 0 is data too: it changes $n$."),
        Slip(
            "Matching the estimate",
            listed(x + x),
            "The peak is in the same place, but twice the data make it sharper.",
        ),
    ]
    return Problem(
        {"x": x, "twin": twin},
        rf"The counts {listed(x)} are Poisson with mean $\lambda$."
        "\n\n**Which sample has the same log-likelihood curve, up to an added constant?**",
        MultipleChoice.shuffle(dice, listed(twin), known),
        [
            r"$\ell(\lambda) = \sum x_i \ln\lambda - n\lambda - \sum\ln x_i!$",
            r"The last term has no $\lambda$ in it. What do the other two need from the data?",
        ],
        r"Up to a constant, $\ell(\lambda) = T\ln\lambda - n\lambda$, where the total $T$ is "
        f"sufficient. Only {listed(twin)} also has $n = 4$ and $T = {total}$. Both samples give "
        rf"$\hat\lambda = {tex(total / 4)}$.",
        link={
            "model": "poisson",
            "data": x,
            **{f"at.x{i}": each for i, each in enumerate(twin, 1)},
        },
    )


def many_estimates(dice: Dice) -> Problem:
    def suits(t: list[int]) -> bool:
        return 3 <= max(t) - min(t) <= 7 and apart(min(t) + 5, max(t), max(t) - 5, sum(t) / 4)

    x = tenths(dice.several(4, 1, 14, suits))
    low, high = round(max(x) - 0.5, 1), round(min(x) + 0.5, 1)
    known = [
        Slip("The other end", low, "That is the smallest MLE."),
        Slip("The midrange", (low + high) / 2, "That is one MLE, but there are larger ones."),
        Slip("The wrong extreme", max(x) + 0.5, "That window would miss the smallest value."),
        Slip("Not unique taken for none", None, "There is no *single* MLE, but there are many."),
    ]
    return Problem(
        {"x": x},
        rf"The values {listed(x)} are uniform between $\theta - \frac12$ and $\theta + \frac12$, "
        "ends included.\n\n**Find the largest MLE of $\\theta$.**",
        Number(high, known),
        [
            "The density is 1 inside the window, so $L$ is 1 if it holds every value, or else 0.",
            "Slide the window to the right. Which value does it lose first?",
        ],
        "$L = 1$ whenever the window holds every value, so the data matter only through their "
        r"minimum and maximum. Every $\theta$ from $\max - \frac12$ to $\min + \frac12$ is an MLE."
        rf"$${tex(low)} \le \hat\theta \le {tex(high)}$$",
        link={"model": "window", "data": x},
    )


KINDS = [
    Kind("same-curve", "sufficiency", "The same curve", same_curve),
    Kind("many-estimates", "sufficiency", "A sliding window", many_estimates),
]
