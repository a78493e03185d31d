"""Problems that go from a density to its estimator."""

import math
from statistics import fmean

from mle_core.formatting import tex
from mle_core.lessons.common import slips
from mle_core.practice.codes import Dice
from mle_core.practice.problem import Formula, Kind, Problem, Slip, listed, tenths

_METHOD = r"Take the logarithm of the density and add it over the sample, to get $\ell(\theta)$."


def power_density(dice: Dice) -> Problem:
    shift = dice.whole(1, 3)
    x = [each / 100 for each in dice.several(5, 80, 98)]
    logs = math.fsum(map(math.log, x))
    power = "\\theta" if shift == 1 else f"\\theta+{shift - 1}"
    latex = rf"-\frac nS - {shift}"
    known = [
        slips.lost_minus(f"n/S - {shift}", "$S$ is negative, as every $x_i$ is below 1."),
        Slip("A lost shift", "-n/S", rf"That is the MLE of $\theta + {shift}$."),
        Slip("Upside down", f"-S/n - {shift}", rf"$\theta + {shift}$ is in a denominator."),
    ]
    typed = f"(θ + {shift}) x^(θ + {shift - 1})".replace(" + 0", "")
    return Problem(
        {"shift": shift, "x": x},
        rf"A sample of size $n$ has the density below, for $0 < x < 1$ and $\theta > -{shift}$."
        rf"$$f(x) = (\theta+{shift})\,x^{{{power}}}$$"
        r"**Give the MLE of $\theta$ as a formula in $n$ and $S$**, where $S = \sum\ln x_i$.",
        Formula(f"-n/S - {shift}", latex, {"n": (2, 20), "S": (-9, -1)}, known),
        [_METHOD, rf"The score is $\ell'(\theta) = n/(\theta+{shift}) + S$."],
        rf"The score $n/(\theta+{shift}) + S$ falls as $\theta$ grows, so its one root is the "
        "global maximum."
        rf"$$\hat\theta = {latex}$$"
        f"The values {listed(x)} have $S = {tex(logs)}$, which gives ${tex(-5 / logs - shift)}$.",
        link={"f": typed, "support": "0 < x < 1", "parameters": f"θ > -{shift}", "data": x},
    )


def gamma_density(dice: Dice) -> Problem:
    shape, x = dice.whole(3, 6), tenths(dice.several(5, 10, 90))
    latex = rf"\frac{{{shape}n}}{{T}}"
    known = [
        Slip("Scale for rate", f"T/({shape}n)", r"That is the MLE of $1/\theta$."),
        Slip("A lost power", "n/T", rf"The logarithm of $\theta^{shape}$ is ${shape}\ln\theta$."),
        Slip("One observation", f"{shape}/T", r"The term in $\ln\theta$ appears $n$ times."),
        Slip("The mode for the mean", f"{shape - 1}n/T", r"Differentiate in $\theta$, not in $x$."),
    ]
    typed = f"θ^{shape} x^{shape - 1} e^(-θ x) / {shape - 1}!"
    return Problem(
        {"shape": shape, "x": x},
        r"A sample of size $n$ has the density below, for $x > 0$ and $\theta > 0$."
        rf"$$f(x) = \frac{{\theta^{shape} x^{shape - 1} e^{{-\theta x}}}}"
        rf"{{{math.factorial(shape - 1)}}}$$"
        r"**Give the MLE of $\theta$ as a formula in $n$ and $T$**, where $T = \sum x_i$.",
        Formula(f"{shape}n/T", latex, {"n": (2, 20), "T": (1, 50)}, known),
        [_METHOD, rf"$\ell(\theta) = {shape}n\ln\theta - \theta T + \text{{constant}}$."],
        rf"The score ${shape}n/\theta - T$ falls as $\theta$ grows, so its one root is the global "
        "maximum."
        rf"$$\hat\theta = {latex}$$"
        f"The values {listed(x)} have $T = {tex(math.fsum(x))}$, which gives "
        f"${tex(shape / fmean(x))}$.",
        link={"f": typed, "support": "x > 0", "parameters": "θ > 0", "data": x},
    )


KINDS = [
    Kind("gamma-density", "formula", "From density to estimator", gamma_density),
    Kind("power-density", "formula", "A power of x", power_density),
]
