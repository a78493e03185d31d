"""Problems on the normal and the lognormal."""

import math
from statistics import fmean, pvariance

from mle_core.formatting import tex
from mle_core.lessons.common import slips
from mle_core.lessons.common.stories import NORMAL, tidy_sample
from mle_core.practice.codes import Dice
from mle_core.practice.problem import Formula, Kind, Number, Problem, Slip, listed, tenths

_TAKE_LOGS = "The logarithms $y_i = \\ln x_i$ are a normal sample. Work with them."


def normal_variance(dice: Dice) -> Problem:
    x = tidy_sample(dice)
    variance = pvariance(x)
    known = [
        slips.divisor(variance * 5 / 4),
        slips.deviation_for_variance(math.sqrt(variance)),
        Slip("No centring", variance + fmean(x) ** 2, "Subtract the mean before squaring."),
        Slip("The total", 5 * variance, "That is the sum of squares. Divide it by $n$."),
    ]
    return Problem(
        {"x": x},
        f"The values {listed(x)} {NORMAL}\n\n**Find the MLE of $\\sigma^2$.**",
        Number(variance, known),
        [
            rf"Whatever $\sigma^2$ is, the best $\mu$ is the mean, $\bar x = {sum(x) // 5}$.",
            r"That leaves $\ell = \text{constant} - \frac n2\ln\sigma^2 - Q/(2\sigma^2)$, where "
            r"$Q = \sum(x_i-\bar x)^2$. Differentiate with respect to $\sigma^2$.",
        ],
        rf"The mean is $\bar x = {sum(x) // 5}$, and the squared distances from it add up to "
        rf"$Q = {tex(5 * variance)}$. The slope of $\ell$ in $\sigma^2$ is "
        r"$-n/(2\sigma^2) + Q/(2\sigma^4)$, which falls through zero at"
        rf"$$\hat\sigma^2 = \frac Qn = {tex(variance)}$$",
        link={"model": "normal", "data": x},
    )


def normal_eigenvalue(dice: Dice) -> Problem:
    x = tidy_sample(dice)
    variance = pvariance(x)
    eigenvalue = -5 / (2 * variance**2)
    known = [
        Slip("The other eigenvalue", -5 / variance, r"That is the curvature along $\mu$."),
        Slip(
            "A lost half", 2 * eigenvalue, r"The two terms are $n/(2s^4)$ and $-n/s^4$. Add them."
        ),
        Slip("s² for s⁴", -5 / (2 * variance), "The variance is squared in the denominator."),
        slips.lost_minus(-eigenvalue, "That is the information. At a peak, ℓ curves downwards."),
    ]
    return Problem(
        {"x": x},
        rf"The values {listed(x)} {NORMAL} The MLEs are $\bar x = {sum(x) // 5}$ and "
        f"$s^2 = {tex(variance)}$.\n\n"
        r"**Find the eigenvalue nearer to zero** of the Hessian of $\ell(\mu, \sigma^2)$ there.",
        Number(eigenvalue, known, is_estimate=False),
        [
            "At the MLE the mixed derivative is 0, so the eigenvalues are the diagonal entries.",
            r"Treat $v = \sigma^2$ as the variable. Differentiate $-\frac n2\ln v - ns^2/(2v)$ "
            "twice, then put $v = s^2$.",
        ],
        "At the MLE the Hessian is diagonal, so its eigenvalues are its entries. Along $\\mu$ it "
        rf"has $-n/s^2 = {tex(-5 / variance)}$. Along $\sigma^2$ it has"
        rf"$$\frac{{n}}{{2s^4}} - \frac{{n}}{{s^4}} = -\frac{{5}}{{2 \times {tex(variance)}^2}} "
        rf"= {tex(eigenvalue)}$$"
        "Both are negative, so this is a peak.",
        link={"model": "normal", "data": x},
    )


def lognormal_mean(dice: Dice) -> Problem:
    # A wide spread keeps the logarithm of the mean away from the mean of the logarithms.
    x = tenths(dice.shuffled([*dice.several(2, 12, 30), dice.whole(35, 80), dice.whole(150, 400)]))
    logs = [math.log(each) for each in x]
    mu = fmean(logs)
    known = [
        Slip("The log of the mean", math.log(fmean(x)), "Take logarithms first, then average."),
        Slip("No logarithms", fmean(x), r"$\mu$ is the mean of $\ln X$, not of $X$."),
        Slip("The median of X", math.exp(mu), r"That is $e^{\hat\mu}$. Take its logarithm."),
        slips.base_ten(mu / math.log(10)),
    ]
    return Problem(
        {"x": x},
        rf"The values {listed(x)} are lognormal: $\ln X$ is normal with unknown mean $\mu$ and "
        "variance $\\sigma^2$.\n\n**Find the MLE of $\\mu$.**",
        Number(mu, known),
        [_TAKE_LOGS, "The MLE of a normal mean is the sample mean."],
        r"The log-likelihood is that of the normal sample $y_i = \ln x_i$, plus a term "
        rf"$-\sum\ln x_i$ with no parameter in it. The $y_i$ are {_rounded(logs)}, so"
        rf"$$\hat\mu = \bar y = {tex(mu)}$$",
        link={"model": "lognormal", "data": x},
    )


def _rounded(values: list[float]) -> str:
    return listed(round(value, 4) for value in values)


def _skewed_sample(dice: Dice) -> list[float]:
    """Logarithms of both signs, whose mean is far from 0 and whose mean square is far above 1."""
    return tenths(dice.shuffled([dice.whole(3, 8), *dice.several(3, 55, 150)]))


def lognormal_zero_mean(dice: Dice) -> Problem:
    x = _skewed_sample(dice)
    logs = [math.log(each) for each in x]
    variance = fmean(each**2 for each in logs)
    known = [
        Slip(
            "Centring at the sample mean",
            pvariance(logs),
            r"$\mu$ is known to be 0, so measure from 0, not from $\bar y$.",
        ),
        slips.divisor(variance * 4 / 3),
        slips.deviation_for_variance(math.sqrt(variance)),
        Slip("No logarithms", fmean(each**2 for each in x), r"It is $\ln X$ that is normal."),
        slips.base_ten(variance / math.log(10) ** 2),
    ]
    return Problem(
        {"x": x},
        rf"The values {listed(x)} are lognormal: $\ln X$ is normal with known mean $\mu = 0$ and "
        "unknown variance $\\sigma^2$.\n\n**Find the MLE of $\\sigma^2$.**",
        Number(variance, known),
        [
            _TAKE_LOGS,
            r"$\ell = \text{constant} - \frac n2\ln\sigma^2 - \sum y_i^2/(2\sigma^2)$. "
            r"Differentiate with respect to $\sigma^2$.",
        ],
        rf"The logarithms $y_i$ are {_rounded(logs)}. The slope of $\ell$ in $\sigma^2$ is "
        r"$-n/(2\sigma^2) + \sum y_i^2/(2\sigma^4)$, which falls through zero at"
        rf"$$\hat\sigma^2 = \frac{{\sum y_i^2}}{{n}} = \frac{{{tex(4 * variance)}}}{{4}} "
        rf"= {tex(variance)}$$",
        link={"model": "lognormal0", "data": x},
    )


def lognormal_curvature(dice: Dice) -> Problem:
    x = _skewed_sample(dice)
    squares = math.fsum(math.log(each) ** 2 for each in x)
    known = [
        Slip("A lost half", "-n^3/S^2", "The two terms are $n/(2v^2)$ and $-S/v^3$. Add them."),
        Slip("v for v²", "-n^2/(2S)", "The curvature has $v^2$ in its denominator, not $v$."),
        slips.lost_minus("n^3/(2S^2)", "That is the information. At a peak, ℓ curves downwards."),
    ]
    latex = r"-\frac{n^3}{2S^2}"
    return Problem(
        {"x": x},
        r"A lognormal sample of size $n$ has $\mu = 0$ known and $S = \sum(\ln x_i)^2$. With "
        r"$v = \sigma^2$,"
        r"$$\ell(v) = \text{constant} - \frac n2\ln v - \frac{S}{2v}$$"
        r"**Give $\ell''(v)$ at the MLE as a formula in $n$ and $S$.**",
        Formula("-n^3/(2S^2)", latex, {"n": (2, 20), "S": (1, 30)}, known),
        [
            r"Solve $\ell'(v) = 0$ first: $\hat v = S/n$.",
            r"$\ell''(v) = n/(2v^2) - S/v^3$. Put $\hat v$ in and collect the terms.",
        ],
        r"The slope $-n/(2v) + S/(2v^2)$ is zero at $\hat v = S/n$. There,"
        rf"$$\ell'' = \frac{{n}}{{2\hat v^2}} - \frac{{S}}{{\hat v^3}} = {latex}$$"
        f"The values {listed(x)} have $S = {tex(squares)}$, which gives "
        f"${tex(-32 / squares**2)}$.",
        link={"model": "lognormal0", "data": x},
    )


KINDS = [
    Kind("normal-variance", "normal", "A normal variance", normal_variance),
    Kind("normal-eigenvalue", "normal", "The flatter direction", normal_eigenvalue),
    Kind("lognormal-mean", "normal", "The lognormal", lognormal_mean),
    Kind("lognormal-zero-mean", "normal", "The lognormal with μ = 0", lognormal_zero_mean),
    Kind("lognormal-curvature", "normal", "Curvature at the peak", lognormal_curvature),
]
