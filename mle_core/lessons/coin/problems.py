"""Problems on a coin's likelihood, and on a prior."""

import math

from mle_core.formatting import tex
from mle_core.practice.codes import Dice
from mle_core.practice.problem import Kind, Number, Problem, Slip


def _tossed(heads: int, tosses: int) -> str:
    return f"A coin shows heads with chance $p$. It gave {heads} heads in {tosses} tosses."


def coin_ratio(dice: Dice) -> Problem:
    tails = dice.whole(2, 4)
    heads = tails + dice.whole(4, 7)
    tosses = heads + tails
    best = heads / tosses
    ratio = (2 * best) ** heads * (2 - 2 * best) ** tails
    known = [
        Slip(
            "The ratio upside down", 1 / ratio, "The MLE has the larger likelihood: it goes on top."
        ),
        Slip("The ratio's logarithm", math.log(ratio), "That is a difference in ℓ. Take its exp."),
        Slip("The tails left out", (2 * best) ** heads, "Each tail brings a factor $1 - p$."),
    ]
    return Problem(
        {"heads": heads, "tosses": tosses},
        f"{_tossed(heads, tosses)}\n\n"
        "**How many times as likely are these tosses at the MLE as for a fair coin?**",
        Number(ratio, known, is_estimate=False),
        [
            "Each head has chance $p$ and each tail $1 - p$. Multiply them all to get $L(p)$.",
            r"The MLE is the share of heads. Find $L(\hat p)/L(0.5)$.",
        ],
        rf"$L(p) = p^{{{heads}}}(1-p)^{{{tails}}}$ is highest at $\hat p = {heads}/{tosses}$."
        rf"$$\frac{{L(\hat p)}}{{L(0.5)}} = \frac{{({heads}/{tosses})^{{{heads}}}\,"
        rf"({tails}/{tosses})^{{{tails}}}}}{{0.5^{{{tosses}}}}} = {tex(ratio)}$$",
    )


def _tells_slips_apart(heads: int, tosses: int, a: int, b: int) -> bool:
    mode = (heads + a - 1) / (tosses + a + b - 2)
    others = heads / tosses, (heads + a) / (tosses + a + b)
    return all(abs(other - mode) > 0.021 for other in others)


def coin_prior(dice: Dice) -> Problem:
    while True:
        tosses = dice.whole(5, 9)
        heads, a, b = tosses - dice.whole(0, 1), dice.whole(2, 6), dice.whole(2, 3)
        if _tells_slips_apart(heads, tosses, a, b):
            break
    up, down = heads + a - 1, tosses - heads + b - 1
    mode = up / (up + down)
    known = [
        Slip("The prior left out", heads / tosses, "That is the MLE, which ignores the prior."),
        Slip(
            "The mean for the peak",
            (heads + a) / (tosses + a + b),
            "The prior's powers are $a - 1$ and $b - 1$. With $a$ and $b$ you get the mean.",
        ),
    ]
    return Problem(
        {"heads": heads, "tosses": tosses, "a": a, "b": b},
        f"{_tossed(heads, tosses)} Your prior is Beta({a}, {b}), whose density is proportional to "
        "$p^{a-1}(1-p)^{b-1}$ for Beta($a$, $b$).\n\n**Where does prior × likelihood peak?**",
        Number(mode, known, is_estimate=False),
        [
            "Multiply the prior by $L(p)$, and collect the powers of $p$ and of $1 - p$.",
            "The product looks like the likelihood of other tosses. What is their share of heads?",
        ],
        f"The product is proportional to $p^{{{up}}}(1-p)^{{{down}}}$, which peaks at"
        rf"$$p = \frac{{{up}}}{{{up} + {down}}} = {tex(mode)}$$",
        link={"view": "prior", "heads": heads, "tosses": tosses, "at.a": a, "at.b": b},
    )


KINDS = [
    Kind("coin-ratio", "coin", "Against a fair coin", coin_ratio, edition=2),
    Kind("coin-prior", "coin", "A coin with a prior", coin_prior, edition=2),
]
