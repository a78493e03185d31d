"""Problems on exponential lifetimes that are only partly seen."""

import math

from mle_core.formatting import tex
from mle_core.lessons.common import slips
from mle_core.practice.codes import Dice
from mle_core.practice.problem import Formula, Kind, Number, Problem, Slip, listed, tenths

_MODEL = "Batteries have exponential lifetimes with mean $\\beta$ hours."
_ASK = "**Find the MLE of $\\beta$.**"
_CHANCE = r"A battery is dead by time $M$ with probability $\theta = 1 - e^{-M/\beta}$."
_SWAPPED = r"The chance $e^{-M/\beta}$ belongs to the batteries that are still working."
_NEGATIVE = "The logarithm of a share is negative, and a mean lifetime is positive."


def _counts(dice: Dice) -> tuple[int, int, int]:
    """Batteries, failures and hours. Half failing, or a mean near 1, would hide a slip."""
    n = dice.pick(10, 12, 15, 20, 25)
    (k,) = dice.several(1, 2, 4 * n // 5, lambda k: 10 * abs(2 * k[0] - n) > n)
    return n, k, dice.whole(3, 9)


def _count_estimate(n: int, k: int, hours: int) -> float:
    return -hours / math.log1p(-k / n)


def count_only(dice: Dice) -> Problem:
    n, k, hours = _counts(dice)
    mean = _count_estimate(n, k, hours)
    known = [
        slips.rate_for_mean(1 / mean),
        Slip("Dead for working", _count_estimate(n, n - k, hours), _SWAPPED),
        Slip("θ for β", k / n, r"That estimates $\theta$, the chance of being dead by then."),
        slips.base_ten(mean * math.log(10)),
        slips.lost_minus(-mean, _NEGATIVE),
    ]
    return Problem(
        {"n": n, "k": k, "hours": hours},
        f"{_MODEL} You switch on {n} and come back after {hours} hours to find {k} dead. You do "
        f"not know when they died.\n\n{_ASK}",
        Number(mean, known, unit="hours"),
        [
            _CHANCE,
            r"The MLE of $\theta$ is the share that died. Turn that into $\beta$, by invariance.",
            rf"Solve $e^{{-{hours}/\hat\beta}} = {n - k}/{n}$.",
        ],
        rf"{_CHANCE} Its MLE is the share $\hat\theta = {k}/{n}$. By invariance,"
        rf"$$\hat\beta = \frac{{-{hours}}}{{\ln(1 - {k}/{n})}} = {tex(mean)}$$",
        link={"n": n, "k": k, "M": hours},
    )


def count_formula(dice: Dice) -> Problem:
    n, k, hours = _counts(dice)
    known = [
        slips.rate_for_mean(f"-ln(1 - k/n)/{hours}"),
        Slip("Dead for working", f"-{hours}/ln(k/n)", _SWAPPED),
        slips.lost_minus(f"{hours}/ln(1 - k/n)", _NEGATIVE),
    ]
    latex = rf"\frac{{-{hours}}}{{\ln(1 - k/n)}}"
    return Problem(
        {"n": n, "k": k, "hours": hours},
        f"{_MODEL} All you know is that $k$ of $n$ were dead after {hours} hours, where "
        "$0 < k < n$.\n\n**Give the MLE of $\\beta$ as a formula in $k$ and $n$.**",
        Formula(f"-{hours}/ln(1 - k/n)", latex, {"k": (1, 9), "n": (10, 30)}, known),
        [_CHANCE, rf"Set $1 - e^{{-{hours}/\beta}}$ equal to $k/n$ and solve for $\beta$."],
        rf"{_CHANCE} The likelihood $\theta^k(1-\theta)^{{n-k}}$ peaks at $k/n$. By invariance,"
        rf"$$\hat\beta = {latex}$$"
        f"With $k = {k}$ and $n = {n}$, that is ${tex(_count_estimate(n, k, hours))}$ hours.",
        link={"n": n, "k": k, "M": hours},
    )


def times_known(dice: Dice) -> Problem:
    hours, k, working = dice.whole(4, 9), dice.whole(3, 5), dice.whole(2, 5)
    times = tenths(sorted(dice.several(k, 2, 10 * hours - 2)))
    n, seen = k + working, math.fsum(times)
    total = seen + hours * working
    known = [
        Slip(
            "Censored times taken as failures",
            total / n,
            f"Only {k} batteries died. Divide the total time by the number of failures.",
        ),
        Slip(
            "Censored times dropped",
            seen / k,
            f"The other {working} each ran for {hours} hours, and that time counts.",
        ),
        slips.rate_for_mean(k / total),
    ]
    return Problem(
        {"times": times, "working": working, "hours": hours},
        f"{_MODEL} You watch {n} of them for {hours} hours. Some die, at {listed(times)} hours. "
        f"The other {working} are still working at the end.\n\n{_ASK}",
        Number(total / k, known, unit="hours"),
        [
            r"A failure at $t$ contributes its density, $e^{-t/\beta}/\beta$. A battery still "
            r"working at $M$ contributes the chance of that, $e^{-M/\beta}$.",
            r"So $\ell = -k\ln\beta - T/\beta$, with $k$ failures and $T$ the total time for "
            "which all the batteries ran.",
        ],
        rf"The batteries ran for $T = {tex(seen)} + {working} \times {hours} = {tex(total)}$ "
        rf"hours in all, with {k} failures. So $\ell = -{k}\ln\beta - T/\beta$, which peaks at"
        rf"$$\hat\beta = \frac{{{tex(total)}}}{{{k}}} = {tex(total / k)}$$",
        link={"times": [*times, *[f"{hours}+"] * working], "M": hours},
        link_note="The lesson opens on the count alone. See its card for the times up to M.",
    )


def count_extreme(dice: Dice) -> Problem:
    n, hours = dice.whole(6, 20), dice.whole(3, 9)
    k = dice.pick(0, n)
    if k:
        likelihood, way = rf"(1 - e^{{-{hours}/\beta}})^{{{n}}}", "0"
        tempting = slips.edge_for_estimate(0, "No exponential distribution has mean 0.")
    else:
        likelihood, way = rf"e^{{-{n * hours}/\beta}}", r"\infty"
        tempting = Slip(
            "The total time",
            n * hours,
            "That must be divided by the number of failures, which is 0.",
        )
    inspection = Slip(
        "Censored times taken as failures", hours, f"No battery is known to have died at {hours}."
    )
    return Problem(
        {"n": n, "k": k, "hours": hours},
        f"{_MODEL} You switch on {n} and come back after {hours} hours to find them all "
        f"{'dead. You do not know when they died' if k else 'still working'}.\n\n{_ASK}",
        Number(None, [tempting, inspection], unit="hours"),
        [_CHANCE, rf"Here $L(\beta) = {likelihood}$. Sketch it for $\beta > 0$. Where is its top?"],
        rf"The likelihood is $L(\beta) = {likelihood}$. It rises towards 1 as $\beta \to {way}$ "
        "and never gets there, so there is no MLE. The data bound the mean on one side only.",
        link={"n": n, "k": k, "M": hours},
    )


KINDS = [
    Kind("count-only", "censored", "A lifetime from a count", count_only),
    Kind("count-formula", "censored", "The count's formula", count_formula),
    Kind("times-known", "censored", "Some still working", times_known),
    Kind("count-extreme", "censored", "One inspection", count_extreme),
]
