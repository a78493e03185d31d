"""Problems on counting genes, on Pearson's X², and on one step of EM."""

import math

from mle_core.formatting import tex
from mle_core.practice.codes import Dice, apart
from mle_core.practice.problem import Kind, Number, Problem, Slip

_TYPES = "Blood types M, MN and N have chances $(1-t)^2$, $2t(1-t)$ and $t^2$."


def _sampled(counts: list[int]) -> str:
    return "A sample has {} people of type M, {} of MN and {} of N.".format(*counts)


def gene_share(dice: Dice) -> Problem:
    while True:
        counts = none, one, two = [dice.whole(40, 70), dice.whole(25, 45), dice.whole(3, 20)]
        people = sum(counts)
        share = (one + 2 * two) / (2 * people)
        if apart(share, math.sqrt(two / people), (one + two) / people, 1 - share):
            break
    known = [
        Slip(
            "The last cell alone",
            math.sqrt(two / people),
            "That matches $t^2$ to one count, and ignores how the rest divide.",
        ),
        Slip("People for genes", (one + two) / people, "Each person has two genes: count those."),
        Slip("The other gene", 1 - share, "That is the MLE of $1 - t$."),
    ]
    up, down = one + 2 * two, one + 2 * none
    return Problem(
        {"counts": list(counts)},
        f"{_TYPES} {_sampled(counts)}\n\n**What is the MLE of $t$?**",
        Number(share, known),
        [
            "Raise each cell's chance to the power of its count, and multiply.",
            "Collect the powers of $t$ and of $1 - t$. It is a coin's likelihood.",
        ],
        f"$L$ is proportional to $t^{{{up}}}(1-t)^{{{down}}}$, which peaks at"
        rf"$$\hat t = \frac{{{up}}}{{{2 * people}}} = {tex(share)}$$",
    )


def _expected(counts: list[int], t: float) -> list[float]:
    return [sum(counts) * chance for chance in ((1 - t) ** 2, 2 * t * (1 - t), t**2)]


def _pearson(counts: list[int], expected: list[float], divisors: list[float]) -> float:
    return sum((o - e) ** 2 / d for o, e, d in zip(counts, expected, divisors, strict=True))


def pearson(dice: Dice) -> Problem:
    while True:
        counts = [dice.whole(45, 70), dice.whole(15, 30), dice.whole(15, 25)]
        t = (counts[1] + 2 * counts[2]) / (2 * sum(counts))
        expected, even = _expected(counts, t), _expected(counts, 0.5)
        right, unfitted = _pearson(counts, expected, expected), _pearson(counts, even, even)
        by_observed = _pearson(counts, expected, list(map(float, counts)))
        if apart(right, unfitted, by_observed) and apart(unfitted, by_observed):
            break
    known = [
        Slip("Divided by the observed", by_observed, "Each square is divided by the *expected*."),
        Slip("No estimate", unfitted, r"Those expected counts take $t = 0.5$. Use $\hat t$."),
    ]
    return Problem(
        {"counts": counts},
        f"{_TYPES} {_sampled(counts)}\n\n**What is Pearson's $X^2$ at the MLE?**",
        Number(right, known, is_estimate=False),
        [
            "The MLE is the share of N among all the genes, two to a person.",
            r"An expected count $E$ is the total times a chance. $X^2 = \sum (O - E)^2/E$.",
        ],
        rf"At $\hat t = {tex(t)}$ the expected counts are ${', '.join(map(tex, expected))}$."
        f"$$X^2 = {tex(right)}$$"
        "It has one degree of freedom: three cells, less the total, less one estimate.",
    )


def one_em_step(dice: Dice) -> Problem:
    while True:
        first, second, third = dice.whole(90, 150), dice.whole(14, 25), dice.whole(14, 25)
        last, start = dice.whole(8, 25), dice.pick(0.2, 0.25, 0.4, 0.5)
        hidden, others = first * start / (2 + start), second + third
        right, whole, none, unscaled = (
            (y + last) / (y + last + others) for y in (hidden, first, 0, first * start / 4)
        )
        if apart(right, whole, none) and abs(unscaled - right) > 0.025 < unscaled - none:
            break
    known = [
        Slip("All of the first cell", whole, "Only part of the first count belongs to the $t/4$."),
        Slip(
            "None of the first cell", none, "Add the expected hidden count $y$ to the last cell's."
        ),
        Slip(
            "A chance for a share",
            unscaled,
            r"Within the first cell, the share is $t/4$ divided by $\tfrac12 + t/4$.",
        ),
    ]
    counts = [first, second, third, last]
    return Problem(
        {"counts": counts, "start": start},
        r"Four cells have chances $\tfrac12 + t/4$, $(1-t)/4$, $(1-t)/4$ and $t/4$. Their counts "
        f"are {first}, {second}, {third} and {last}. EM splits the first cell into its two "
        f"parts.\n\n**From $t = {start}$, where does one step of EM go?**",
        Number(right, known, is_estimate=False),
        [
            "E step: find $y$, the number in the first cell expected from its $t/4$ part.",
            "M step: with $y$ known, collect the powers of $t$ and of $1 - t$, as for a coin.",
        ],
        rf"The E step gives $y = {first} \times {start}/(2 + {start}) = {tex(hidden)}$. Then"
        rf"$$t = \frac{{y + {last}}}{{y + {last + others}}} = {tex(right)}$$",
        link={"view": "em", "table": "linkage", "counts": counts, "at.t": start},
    )


KINDS = [
    Kind("gene-share", "cells", "Counting genes", gene_share, edition=2),
    Kind("pearson", "cells", "Observed against expected", pearson, edition=2),
    Kind("em-step", "cells", "One step of EM", one_em_step, edition=2),
]
