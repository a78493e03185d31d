"""A coin's likelihood, and what a prior does to it."""

import math

from mle_core.formatting import plain, tex
from mle_core.lessons.coin import LESSON
from mle_core.lessons.coin.scripts import prior_lines
from mle_core.scripts.any_fit import write_scripts
from pages.parts import lesson
from pages.parts.lesson import Step

settings = lesson.opened(LESSON)
tosses = settings.tosses

result, n, heads, tails = tosses.result, tosses.count, tosses.heads, tosses.tails
p = tosses.estimate
assert result.loglik is not None
lesson.predict(
    "A friend tosses until the second tail appears, and that takes 10 tosses. You toss exactly 10 "
    "times and get 2 tails. How do your likelihood curves compare?",
    ["They have the same shape.", "Hers peaks further right.", "Hers is narrower."],
    right=0,
    why="Both are a constant times $p^8(1-p)^2$. The rule for stopping changes only the constant.",
)

steps = [
    Step(
        "Multiply the chances.",
        "The tosses are independent. Each head has chance $p$, and each tail $1-p$."
        rf"$$L(p) = p^{{{heads}}}(1-p)^{{{tails}}}, \qquad "
        rf"\ell(p) = {heads}\ln p + {tails}\ln(1-p)$$",
    )
]
if result.standard_errors and result.eigenvalues is not None:
    error, (low, high) = result.standard_errors["p"], result.interval("p")
    steps += [
        Step(
            "Find where the slope is zero.",
            rf"$$\ell'(p) = \frac{{{heads}}}{{p}} - \frac{{{tails}}}{{1-p}} = 0 \quad\text{{gives}}"
            rf"\quad \hat p = \frac{{{heads}}}{{{n}}} = {tex(p)}$$"
            rf"There, $\ell = {tex(result.loglik, 6)}$.",
        ),
        Step(
            "Check that it is the top.",
            rf"$$\ell''(p) = -\frac{{{heads}}}{{p^2}} - \frac{{{tails}}}{{(1-p)^2}}$$"
            "This is negative for every $p$, so there is one peak. At the peak it is "
            rf"${tex(result.eigenvalues[0])}$, and the standard error is "
            rf"$1/\sqrt{{{tex(-result.eigenvalues[0])}}} = {tex(error, 3)}$.",
        ),
        Step(
            "Say which values are plausible.",
            rf"$\ell$ is within 1.92 of its top from $p = {tex(low)}$ to ${tex(high)}$. That is "
            "an approximate 95% *likelihood interval*, "
            "and it never leaves the range 0 to 1. The shortcut "
            f"“estimate ± 1.96 standard errors” can. Here it gives {plain(p - 1.96 * error, 3)} "
            f"to {plain(p + 1.96 * error, 3)}.",
        ),
    ]
else:
    steps.append(
        Step(
            "The slope is never zero.",
            f"With no {'tails' if heads else 'heads'}, $L$ rises all the way to the edge. So "
            rf"$\hat p = {tex(p)}$, where $L = 1$. Curvature gives no standard error on an edge.",
        )
    )
log_ratio = tosses.log_ratio_to_fair
ratio = tex(math.exp(log_ratio)) if log_ratio < 700 else f"e^{{{log_ratio:.0f}}}"
lesson.derivation(
    [
        *steps,
        Step(
            "Compare with a fair coin.",
            rf"These tosses are $L(\hat p)/L(0.5) = {ratio}$ times as likely at $\hat p$. If you "
            rf"count heads in any order, $L$ gains a factor $\binom{{{n}}}{{{heads}}}$ and the top "
            rf"of $\ell$ becomes ${tex(result.loglik + tosses.log_orders, 6)}$. A constant factor "
            "moves no peak and changes no ratio.",
        ),
        Step(
            "A prior moves the peak.",
            "A *prior* is a density that says what you believed about $p$ beforehand. The "
            "Beta($a$, $b$) prior is proportional to $p^{a-1}(1-p)^{b-1}$, so prior × likelihood "
            "peaks at"
            rf"$$p = \frac{{{heads} + a - 1}}{{{n} + a + b - 2}}$$"
            f"For Beta(2, 2) that is {plain(tosses.peak_with_prior(2, 2))}. Unlike the "
            "MLE, this peak depends on the scale: write the same belief as a density for the log "
            rf"odds, $\ln\frac{{p}}{{1-p}}$, and it is at $p = "
            f"{tex(tosses.peak_with_prior(3, 3))}$.",
        ),
    ]
)
lesson.slips(
    (
        "“$L(p)$ is the probability that $p$ is the true value.”",
        "It is the probability of the *tosses*, if $p$ were true. To get probabilities for $p$ "
        "itself you need a prior, and different priors give different answers.",
    )
)
at = lesson.positions(LESSON, settings)
lesson.scripts(*write_scripts(tosses.result, prior_lines(at["a"], at["b"]) if "a" in at else ""))
