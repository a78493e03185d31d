"""Problems on how the MLE behaves over many samples."""

import math
from statistics import NormalDist

from mle_core.formatting import tex
from mle_core.lessons.common import slips
from mle_core.lessons.common.stories import SIGNS
from mle_core.practice.codes import Dice
from mle_core.practice.problem import Kind, Number, Problem, Slip


def variance_bias(dice: Dice) -> Problem:
    n, variance = dice.whole(3, 8), dice.whole(2, 12)
    bias = -variance / n
    known = [
        Slip("Assuming no bias", 0, "An MLE need not be unbiased, and this one is not."),
        slips.lost_minus(-bias, "The data lie closer to their own mean than to the true one."),
        Slip("The mean for the bias", variance + bias, "That is its mean. Subtract the truth."),
        Slip("Dividing by n − 1", -variance / (n - 1), "Its mean is $(n-1)/n$ times the truth."),
    ]
    return Problem(
        {"n": n, "variance": variance},
        rf"Samples of size {n} are drawn from a normal distribution with $\sigma^2 = {variance}$. "
        r"Both $\mu$ and $\sigma^2$ are estimated by maximum likelihood."
        "\n\n**Find the bias of $\\hat\\sigma^2$**: its long-run mean, minus the truth.",
        Number(bias, known, is_estimate=False),
        [
            r"$\hat\sigma^2 = Q/n$, where $Q = \sum(x_i-\bar x)^2$.",
            r"$Q$ has mean $(n-1)\sigma^2$.",
        ],
        r"The sum of squares about $\bar x$ has mean $(n-1)\sigma^2$, and the MLE divides it by "
        "$n$. So the bias is"
        rf"$$\frac{{n-1}}{{n}}\sigma^2 - \sigma^2 = -\frac{{{variance}}}{{{n}}} = {tex(bias)}$$",
        link={"view": "many", "size": n, "true_sigma2": variance},
    )


def no_estimate_chance(dice: Dice) -> Problem:
    mu, n = dice.whole(12, 20) / 10, dice.whole(8, 20)
    positive = NormalDist().cdf(mu)
    chance = positive**n + (1 - positive) ** n
    known = [
        Slip("One reading for all", positive, f"All {n} readings must be positive together."),
        Slip(
            "The wrong end",
            (1 - positive) ** n,
            "That is the chance that all are negative. There is no MLE when none is, either.",
        ),
    ]
    return Problem(
        {"mu": mu, "n": n},
        rf"{SIGNS} The true mean is $\mu = {tex(mu)}$, and the standard normal "
        rf"distribution function has $\Phi({tex(mu)}) = {tex(positive, 5)}$."
        f"\n\n**What is the probability that a sample of {n} readings has no MLE?**",
        Number(chance, known, is_estimate=False),
        [
            "There is no MLE when all the readings have the same sign.",
            r"Each reading is positive with probability $\Phi(\mu)$, independently of the rest.",
        ],
        "There is no MLE when all the readings have one sign. All positive has probability "
        rf"${tex(positive, 5)}^{{{n}}}$, and all negative adds only about "
        rf"$10^{{{round(n * math.log10(1 - positive))}}}$."
        rf"$$P(\text{{no MLE}}) = {tex(chance)}$$"
        "A simulation that quietly dropped those samples would mislead.",
        link={"view": "many", "example": "threshold", "size": n, "true_mu": mu},
    )


KINDS = [
    Kind("variance-bias", "sampling", "The bias of a variance", variance_bias),
    Kind("no-estimate-chance", "sampling", "How often it fails", no_estimate_chance),
]
