"""Problems on intervals, tests, repeated sampling and optimisers."""

import math
from statistics import NormalDist, pvariance

from mle_core.formatting import tex
from mle_core.practice import slips
from mle_core.practice.codes import Dice
from mle_core.practice.kinds import normal, threshold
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
        "\n\n**Find the upper end of the 95% Wald interval for $\\beta$.**",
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
    )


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
        rf"{threshold.MODEL} The true mean is $\mu = {tex(mu)}$, and the standard normal "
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
    )


def newton_step(dice: Dice) -> Problem:
    x = normal.tidy_sample(dice)
    variance = pvariance(x)
    squares = round(5 * variance)
    start = dice.whole((squares + 14) // 15, squares // 10)
    slope = -5 / (2 * start) + squares / (2 * start**2)
    curvature = 5 / (2 * start**2) - squares / start**3
    step = -slope / curvature
    known = [
        Slip(
            "A step downhill", start - step, r"Subtract $\ell'/\ell''$. Here $\ell''$ is negative."
        ),
        Slip("The MLE", variance, "Newton's method gets there in the end, but not in one step."),
        Slip("The step alone", step, "Add that to the starting value."),
    ]
    return Problem(
        {"x": x, "start": start},
        rf"The values {listed(x)} {normal.MODEL} With $\mu$ at its MLE, {sum(x) // 5}, and "
        r"$v = \sigma^2$,"
        rf"$$\ell(v) = \text{{constant}} - \frac52\ln v - \frac{{{squares}}}{{2v}}$$"
        f"**Where does one step of Newton's method land, from $v = {start}$?**",
        Number(start + step, known, is_estimate=False),
        [
            r"Newton's method moves from $v$ to $v - \ell'(v)/\ell''(v)$.",
            rf"$\ell' = -5/(2v) + {squares}/(2v^2)$ and $\ell'' = 5/(2v^2) - {squares}/v^3$.",
        ],
        rf"At $v = {start}$ the slope is $\ell' = {tex(slope)}$ and the curvature is "
        rf"$\ell'' = {tex(curvature)}$. The parabola with that slope and curvature peaks at"
        rf"$$v - \frac{{\ell'}}{{\ell''}} = {start} + {tex(step)} = {tex(start + step)}$$"
        f"Further steps close in on the MLE, ${tex(variance)}$.",
    )


KINDS = [
    Kind("wald-limit", "intervals", "A Wald interval", wald_limit),
    Kind("likelihood-ratio", "intervals", "A likelihood-ratio test", likelihood_ratio),
    Kind("variance-bias", "sampling", "The bias of a variance", variance_bias),
    Kind("no-estimate-chance", "sampling", "How often it fails", no_estimate_chance),
    Kind("newton-step", "optimisers", "One Newton step", newton_step),
]
