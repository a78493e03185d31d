"""Problems on a normal mean seen only through signs."""

from statistics import NormalDist

from mle_core.formatting import tex
from mle_core.lessons.common.stories import SIGNS
from mle_core.practice.codes import Dice
from mle_core.practice.problem import Kind, Number, Problem, Slip

_ASK = "**Find the MLE of $\\mu$.**"
_CHANCE = (
    r"A reading is negative with probability $\theta = \Phi(-\mu)$, where $\Phi$ is the standard "
    "normal distribution function."
)


def threshold_mean(dice: Dice) -> Problem:
    n = dice.pick(20, 25, 40, 50)
    # Near m/n = 0.36 the share itself would pass for the estimate.
    m = dice.whole(2, 3 * n // 10)
    m = dice.pick(m, n - m)
    z = NormalDist().inv_cdf(m / n)
    known = [
        Slip(
            "The sign of Φ⁻¹",
            z,
            r"A reading is negative with probability $\Phi(-\mu)$, not $\Phi(\mu)$. The more "
            "negative readings, the lower the mean.",
        ),
        Slip("θ for μ", m / n, r"That estimates $\theta$, the chance of a negative reading."),
    ]
    return Problem(
        {"n": n, "m": m},
        f"{SIGNS} Of {n} readings, {m} were negative.\n\n{_ASK}",
        Number(-z, known),
        [
            _CHANCE,
            r"The MLE of $\theta$ is the share of negative readings. Turn that into $\mu$, by "
            "invariance.",
            rf"Solve $\Phi(-\hat\mu) = {tex(m / n)}$. A table gives "
            rf"$\Phi({tex(abs(z))}) = {tex(max(m, n - m) / n)}$.",
        ],
        rf"{_CHANCE} Its MLE is the share $\hat\theta = {m}/{n}$. By invariance,"
        rf"$$\hat\mu = -\Phi^{{-1}}({tex(m / n)}) = {tex(-z)}$$",
    )


def threshold_one_sided(dice: Dice) -> Problem:
    n = dice.whole(8, 30)
    m = dice.pick(0, n)
    sign, way = ("", "+") if m == 0 else ("-", "-")
    likelihood = rf"L(\mu) = \Phi({sign}\mu)^{{{n}}}"
    share = Slip(
        "θ for μ", m / n, rf"$\hat\theta = {m // n}$ is right. Does any $\mu$ give that $\theta$?"
    )
    return Problem(
        {"n": n, "m": m},
        f"{SIGNS} Of {n} readings, {'all' if m else 'none'} were negative.\n\n{_ASK}",
        Number(None, [share]),
        [_CHANCE, f"Here ${likelihood}$. Sketch it. Where is its top?"],
        rf"The likelihood is ${likelihood}$. It rises towards 1 as $\mu \to {way}\infty$ and never "
        rf"gets there, so there is no MLE. Invariance cannot help: $\hat\theta = {m // n}$, but "
        rf"$\Phi^{{-1}}({m // n})$ is no real number.",
    )


KINDS = [
    Kind("threshold-mean", "threshold", "A mean from signs", threshold_mean),
    Kind("threshold-one-sided", "threshold", "All on one side", threshold_one_sided),
]
