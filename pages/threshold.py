"""A normal mean from signs alone."""

from mle_core.formatting import plain, tex
from mle_core.lessons.common.textbook import CREDIT
from mle_core.lessons.threshold import LESSON
from mle_core.lessons.threshold import signs as threshold
from mle_core.lessons.threshold.scripts import view_scripts
from mle_core.lessons.threshold.signs import Signs
from pages.parts import lesson
from pages.parts.lesson import Step
from pages.parts.search_check import search_step

settings = lesson.opened(LESSON)
m, n, view = settings.m, settings.n, settings.view
signs = Signs(m, n)

lesson.predict(
    "You have seen both signs, and the next value is negative. Which way does the estimate of μ "
    "move?",
    ["Up.", "Down.", "It stays put."],
    right=1,
    why="More negatives call for a larger tail below zero, so the bell slides left. That is the "
    "minus sign in $\\hat\\mu = -\\Phi^{-1}(m/n)$.",
)

result, (low, high) = signs.in_mu, signs.interval
steps = [
    Step(
        "Each sign is a coin toss.",
        "Write $\\Phi(z)$ for the area to the left of $z$ under a bell curve with mean 0 and "
        "standard deviation 1. A value is negative with probability $\\theta = \\Phi(-\\mu)$, the "
        "shaded tail. So the log-likelihood is"
        rf"$$\ell = m\ln\theta + (n-m)\ln(1-\theta) = {m}\ln\theta + {n - m}\ln(1-\theta)$$",
    ),
    Step(
        "Maximise in θ.",
        "$\\ell$ rises while $\\theta < m/n$ and falls after. A hat marks the maximum-likelihood "
        rf"estimate (MLE).$$\hat\theta = \frac{{m}}{{n}} = \frac{{{m}}}{{{n}}} = {tex(m / n)}$$",
    ),
]
if result.theta and result.hessian is not None and result.standard_errors:
    mu = result.theta[0]
    in_theta = signs.in_theta.hessian
    assert in_theta is not None and result.loglik is not None
    steps += [
        Step(
            "Translate to μ.",
            "Each $\\mu$ names exactly one $\\theta$, so both curves peak at the same height, "
            f"$\\ell = {tex(result.loglik, 6)}$. This is *invariance*. To get back from "
            "an area to its $z$, use the inverse function $\\Phi^{-1}$."
            rf"$$\hat\mu = -\Phi^{{-1}}({tex(m / n)}) = {tex(mu)}$$",
        ),
        Step(
            "Curvature says how sure we are.",
            f"At the peak, $\\ell'' = {tex(result.hessian[0, 0])}$ in $\\mu$ but "
            f"${tex(in_theta[0, 0])}$ in $\\theta$: curvature depends on the parameter chosen."
            rf"$$\text{{standard error of }}\hat\mu = 1/\sqrt{{{tex(-result.hessian[0, 0])}}} = "
            rf"{tex(result.standard_errors['mu'])}$$"
            "The values of $\\mu$ with $\\ell$ within 1.92 of the top form an approximate 95% "
            f"interval, from {plain(low)} to {plain(high)}. The lesson on tests and intervals "
            "explains the 1.92.",
        ),
        Step(
            "Signs throw information away.",
            "*Information* is the average size of the curvature: the more, the smaller the "
            "standard error. A sign carries a share $\\varphi(\\mu)^2 / [\\theta(1-\\theta)]$ of "
            "that in a value, where $\\varphi$ is the height of step 1's bell curve. That is "
            f"{threshold.information_kept(mu):.1%} at this estimate. The most it can be is "
            f"$2/\\pi$, or {threshold.information_kept(0.0):.1%}, at $\\mu = 0$.",
        ),
        search_step(result),
    ]
else:
    bound = rf"\mu > {tex(low)}" if m == 0 else rf"\mu < {tex(high)}"
    steps.append(
        Step(
            "No μ gives that θ.",
            f"$\\Phi(-\\mu)$ only approaches {m // n}, so $\\ell(\\mu)$ creeps up towards 0 and "
            "there is no MLE of $\\mu$. The data still rule a lot out. $\\ell$ is within 1.92 of "
            f"that limit, the usual 95% cut-off, only for $${bound}$$"
            "That cut-off was made for a peak, and promises less than 95% here. With $\\mu$ at "
            "the bound, such signs still turn up with probability "
            r"$e^{-1.92} \approx 0.15$.",
        )
    )
lesson.derivation(steps, "The derivation, with these numbers" + " and σ = 1" * (view == "ridge"))
few = min(n, 20)
lesson.slips(
    (
        "“The MLE exists as long as $m < n$.”",
        "It needs $0 < m < n$, and in a small sample $m = 0$ is no freak. If $\\mu = 2$, a "
        f"sample of {few} has no negatives {threshold.chance_of_no_negatives(2.0, few):.1%} of "
        "the time.",
    )
)
lesson.scripts(*view_scripts(signs, view))
lesson.credit(f"The example follows {CREDIT}.")
