"""Problems on a Wald interval and a likelihood-ratio test."""

import math
from statistics import NormalDist

from mle_core.formatting import tex
from mle_core.lessons.common import slips
from mle_core.practice.codes import Dice
from mle_core.practice.problem import Kind, Number, Problem, Slip, listed

_Z = NormalDist().inv_cdf(0.975)


def _lifetimes(dice: Dice) -> list[int]:
    """Five or six lifetimes with a whole mean of at least 4."""
    n = dice.whole(5, 6)
    return dice.several(n, 1, 16, lambda x: sum(x) % n == 0 and sum(x) >= 4 * n)


def wald_limit(dice: Dice) -> Problem:
    x = _lifetimes(dice)
    n, mean = len(x), sum(x) // len(x)
    error = mean / math.sqrt(n)
    known = [
        Slip(
            "Variance for standard deviation",
            mean + _Z * error**2,
            "One over the information is a variance. The standard error is its square root.",
        ),
        Slip("One standard error", mean + error, "For 95%, go 1.96 standard errors each way."),
        Slip("The other end", mean - _Z * error, "That is the lower end."),
        Slip("The half-width", _Z * error, "Add that to the estimate."),
        Slip("A one-sided limit", mean + 1.645 * error, "Leave 2.5% in each tail: use 1.96."),
    ]
    return Problem(
        {"x": x},
        rf"The lifetimes {listed(x)} are exponential with mean $\beta$."
        "\n\n**Find the upper end of the approximate 95% Wald interval for $\\beta$.**",
        Number(mean + _Z * error, known, is_estimate=False),
        [
            "The Wald interval is the MLE plus or minus 1.96 standard errors.",
            r"The standard error is $1/\sqrt{-\ell''(\hat\beta)}$, and "
            r"$\ell = -n\ln\beta - \sum x_i/\beta$.",
            rf"$\hat\beta = {mean}$ and $\ell''(\hat\beta) = -n/\hat\beta^2$.",
        ],
        rf"The MLE is the sample mean, {mean}. There $\ell'' = -n/\hat\beta^2$, so the standard "
        rf"error is ${mean}/\sqrt{{{n}}} = {tex(error)}$. The upper end is"
        rf"$${mean} + 1.96 \times {tex(error)} = {tex(mean + _Z * error)}$$",
        link={"example": "exponential", "data": x},
    )


def likelihood_ratio(dice: Dice) -> Problem:
    x = _lifetimes(dice)
    n, mean = len(x), sum(x) // len(x)
    null = dice.whole((mean + 3) // 4, mean // 2)
    ratio = mean / null
    statistic = 2 * n * (ratio - 1 - math.log(ratio))
    known = [
        Slip("A lost factor of 2", statistic / 2, "That is the drop in ℓ. Double it."),
        Slip(
            "The Wald statistic",
            n * (1 - 1 / ratio) ** 2,
            "That measures a distance along the axis. This test measures the drop in ℓ.",
        ),
        Slip(
            "The score statistic",
            n * (ratio - 1) ** 2,
            "That measures the slope at the null value. This test measures the drop in ℓ.",
        ),
        slips.lost_minus(-statistic, "The MLE is the highest point, so subtract from its height."),
    ]
    top, at_null = -n * math.log(mean) - n, -n * math.log(null) - n * ratio
    return Problem(
        {"x": x, "null": null},
        rf"The lifetimes {listed(x)} are exponential with mean $\beta$."
        f"\n\n**Find the likelihood-ratio statistic for testing $\\beta = {null}$**, on the scale "
        r"that is compared with $\chi^2$.",
        Number(statistic, known, is_estimate=False),
        [
            rf"The statistic is twice the drop in $\ell$, from the MLE to $\beta = {null}$.",
            rf"$\ell(\beta) = -{n}\ln\beta - {sum(x)}/\beta$, which peaks at $\hat\beta = {mean}$.",
        ],
        rf"$\ell(\beta) = -{n}\ln\beta - {sum(x)}/\beta$ is ${tex(top, 5)}$ at the MLE, {mean}, "
        f"and ${tex(at_null, 5)}$ at {null}. Twice the drop is"
        rf"$$2({tex(top, 5)} + {tex(-at_null, 5)}) = {tex(statistic)}$$"
        "A value above 3.84 rejects at about the 5% level.",
        link={"example": "exponential", "data": x, "at.mean": null},
    )


KINDS = [
    Kind("wald-limit", "intervals", "A Wald interval", wald_limit),
    Kind("likelihood-ratio", "intervals", "A likelihood-ratio test", likelihood_ratio),
]
