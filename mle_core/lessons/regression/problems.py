"""Problems on a line's variance, and on a logistic slope that may not exist."""

import math

from mle_core.formatting import tex
from mle_core.practice.codes import Dice, apart
from mle_core.practice.problem import Kind, Number, Problem, Slip, listed

_X = [1, 2, 3, 4, 5]


def line_variance(dice: Dice) -> Problem:
    while True:
        rise = dice.whole(2, 4)
        y = [rise * x + dice.whole(0, 6) for x in _X]
        mean = sum(y) / 5
        slope = sum((x - 3) * each for x, each in zip(_X, y, strict=True)) / 10
        misses = [each - mean - slope * (x - 3) for x, each in zip(_X, y, strict=True)]
        squares, total = sum(each**2 for each in misses), sum((each - mean) ** 2 for each in y)
        if squares > 2 and apart(squares / 5, squares / 3, squares, total / 5):
            break
    known = [
        Slip(
            "The divisor n − 2",
            squares / 3,
            "That is the unbiased estimate. The MLE divides by $n$.",
        ),
        Slip("The sum for the mean", squares, "That is the sum of squares. Divide it by $n$."),
        Slip(
            "Misses from the mean",
            total / 5,
            r"Measure each miss from the line, not from $\bar y$.",
        ),
    ]
    return Problem(
        {"x": _X, "y": y},
        f"At $x$ = {listed(_X)}, the values of $y$ were {listed(y)}. Each is "
        r"$\beta_0 + \beta_1 x$ plus an independent normal error with variance $\sigma^2$."
        "\n\n**What is the MLE of $\\sigma^2$?**",
        Number(squares / 5, known),
        [
            r"The MLE of the line is least squares: its slope is $\sum (x - \bar x)y / "
            r"\sum (x - \bar x)^2$, and it passes through $(\bar x, \bar y)$.",
            "Find each value's miss from that line. The MLE is their mean square.",
        ],
        f"The best line is $y = {tex(mean)} + {tex(slope)}(x - 3)$. The misses are "
        f"{listed(round(each, 9) for each in misses)}, so"
        rf"$$\hat\sigma^2 = \frac{{{tex(squares)}}}{{5}} = {tex(squares / 5)}$$",
    )


def logistic_slope(dice: Dice) -> Problem:
    size, separated = dice.whole(8, 12), dice.whole(1, 4) == 1
    low, high = dice.whole(1, 4), size if separated else dice.whole(5, size - 1)
    ratio = math.inf if separated else high * (size - low) / (low * (size - high))
    gap, risk = (high - low) / size, math.log(high / low)
    known = [
        Slip("The difference of chances", gap, "The slope is a difference of log odds."),
        Slip("Chances for odds", risk, "The odds are $p/(1 - p)$: successes over failures."),
    ]
    odds = rf"At $x = 0$ the best odds are ${low}/{size - low}$. "
    solution = (
        f"{odds}At $x = 1$ there is no failure, so the likelihood keeps rising as the slope "
        "grows. The data are separated, and there is no MLE."
    )
    if not separated:
        known.append(Slip("The odds ratio itself", ratio, "The slope is its logarithm."))
        solution = (
            rf"{odds}At $x = 1$ they are ${high}/{size - high}$, so"
            rf"$$\hat\beta_1 = \ln\frac{{{high}}}{{{size - high}}} - \ln\frac{{{low}}}"
            rf"{{{size - low}}} = {tex(math.log(ratio))}$$"
        )
    failures = [0] * (size - low) + [1] * (size - high)
    return Problem(
        {"size": size, "low": low, "high": high},
        f"At $x = 0$ there were {low} successes in {size} trials, and at $x = 1$ there were {high} "
        rf"in {size}. The chance of success has $\ln\frac{{p}}{{1-p}} = \beta_0 + \beta_1 x$."
        "\n\n**What is the MLE of the slope, $\\beta_1$?**",
        Number(None if separated else math.log(ratio), known),
        [
            "Two coefficients can give each of two groups its own best chance: its share of "
            "successes.",
            "Turn each share into log odds. Is each finite? The slope is their difference.",
        ],
        solution,
        link={"view": "separation", "failures": failures, "successes": [0] * low + [1] * high},
    )


KINDS = [
    Kind("line-variance", "regression", "The spread about a line", line_variance, edition=2),
    Kind("logistic-slope", "regression", "A logistic slope", logistic_slope, edition=2),
]
