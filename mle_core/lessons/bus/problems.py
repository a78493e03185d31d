"""Problems on a uniform window."""

import math
from statistics import pstdev, stdev

from mle_core.formatting import tex
from mle_core.lessons.common import slips
from mle_core.practice.codes import Dice, apart
from mle_core.practice.problem import Kind, Number, Problem, Slip
from mle_core.reading import format_clock

_MODEL = "A bus arrives at a time uniform between $\\theta_1$ and $\\theta_2$."
_LIKELIHOOD = (
    r"While the window holds all $n$ arrivals, $L = (\theta_2-\theta_1)^{-n}$. Otherwise $L = 0$."
)


def _clock(hour: int, minutes: list[int]) -> str:
    return ", ".join(format_clock(60 * hour + minute) for minute in minutes)


def _tells_slips_apart(minutes: list[int]) -> bool:
    width = max(minutes) - min(minutes)
    return width >= 8 and apart(width / math.sqrt(12), pstdev(minutes), stdev(minutes))


def bus_spread(dice: Dice) -> Problem:
    hour, minutes = dice.pick(7, 8, 16, 17), dice.several(6, 10, 35, _tells_slips_apart)
    width = max(minutes) - min(minutes)
    deviation = width / math.sqrt(12)
    normal = "That suits a normal model. Here the spread follows from the estimated window."
    known = [
        slips.variance_for_deviation(width**2 / 12),
        Slip("The sample's standard deviation", pstdev(minutes), normal),
        Slip("The sample's standard deviation, with n − 1", stdev(minutes), normal),
        Slip("A lost square root", width / 12, r"Divide the width by $\sqrt{12}$, not by 12."),
        Slip("The window's width", width, "That is the whole range, not the standard deviation."),
    ]
    return Problem(
        {"hour": hour, "minutes": minutes},
        f"{_MODEL} On six days it came at {_clock(hour, minutes)}.\n\n"
        "**Find the MLE of the standard deviation of the arrival time**, in minutes.",
        Number(deviation, known, unit="minutes"),
        [
            f"Estimate the window first. {_LIKELIHOOD}",
            "The best window runs from the first arrival to the last. A uniform distribution of "
            "width $w$ has variance $w^2/12$.",
        ],
        f"{_LIKELIHOOD} The shortest such window wins: {_clock(hour, [min(minutes)])} to "
        f"{_clock(hour, [max(minutes)])}, or {width} minutes. By invariance, the MLE of the "
        "standard deviation is that window's own."
        rf"$$\hat\sigma = \frac{{{width}}}{{\sqrt{{12}}}} = {tex(deviation)}$$",
        link={"times": _clock(hour, minutes)},
    )


def bus_punctual(dice: Dice) -> Problem:
    hour, minute, days = dice.pick(7, 8, 16, 17), dice.whole(5, 55), dice.whole(3, 5)
    zero = slips.edge_for_estimate(
        0, "A window of width 0 is no uniform distribution. What does $L$ do on the way there?"
    )
    return Problem(
        {"hour": hour, "minutes": [minute] * days},
        f"{_MODEL} On {days} days it came at exactly {_clock(hour, [minute] * days)}.\n\n"
        r"**Find the MLE of the window's width**, $\theta_2 - \theta_1 > 0$, in minutes.",
        Number(None, [zero], unit="minutes"),
        [_LIKELIHOOD, "Take any window that holds the arrivals. Can you find a better one?"],
        f"{_LIKELIHOOD} A window of any positive width can hold these arrivals, and halving it "
        f"multiplies $L$ by $2^{days} = {2**days}$. Every window is beaten by a narrower one, so "
        "there is no MLE.",
        link={"times": _clock(hour, [minute] * days)},
    )


KINDS = [
    Kind("bus-spread", "bus", "How much the bus varies", bus_spread),
    Kind("bus-punctual", "bus", "A punctual bus", bus_punctual),
]
