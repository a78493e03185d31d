"""A mean lifetime from a count, from censored times, and from every time."""

from mle_core.fitting import FitResult
from mle_core.formatting import plain, tex
from mle_core.lessons.censored import LESSON, inspection
from mle_core.lessons.censored.inspection import BEST_RATIO, Inspection
from mle_core.lessons.censored.scripts import view_scripts
from mle_core.lessons.common.textbook import CREDIT
from pages.parts import lesson
from pages.parts.lesson import Step
from pages.parts.search_check import search_step
from pages.parts.tables import markdown_table

settings = lesson.opened(LESSON)
data, at, view = settings.inspection(), settings.at, settings.view

lesson.predict(
    "You may count the failures only once. When does the count say most about β?",
    ["When about 20% have ended.", "When half have ended.", "When about 80% have ended."],
    right=2,
    why=f"The best time is {plain(BEST_RATIO, 3)} mean lives, when "
    f"{inspection.censored_efficiency(BEST_RATIO):.0%} have ended. See the view *When to look*.",
)


def table_row(known: str, result: FitResult) -> list[str]:
    if not result.theta or result.hessian is None or not result.standard_errors:
        return [known, "no MLE", "", "", ""]
    numbers = result.theta[0], result.loglik, result.hessian[0, 0], result.standard_errors["mean"]
    return [known, *(plain(each or 0.0, 5) for each in numbers)]


k, n, counted = data.count, data.size, data.fits["count"]
low, high = data.interval
steps = [
    Step(
        "A count is a run of coin tosses.",
        "Each unit ends by $M$ with probability $\\theta = 1 - e^{-M/\\beta}$. The log-likelihood "
        "$\\ell$ peaks where $\\theta$ equals the share seen; a hat marks that estimate (the MLE)."
        rf"$$\ell = {k}\ln\theta + {n - k}\ln(1-\theta), \qquad "
        rf"\hat\theta = \frac{{k}}{{n}} = {tex(k / n)}$$",
    ),
    Step(
        "Solve for β.",
        rf"$$\hat\beta = \frac{{-M}}{{\ln(1-k/n)}} = \frac{{-{tex(at)}}}{{\ln {tex(1 - k / n)}}} = "
        rf"{tex(counted.theta[0], 5)}$$"
        "The values of $\\beta$ with $\\ell$ within 1.92 of the top form an approximate 95% "
        f"interval, from {plain(low)} to {plain(high)}. It follows the curve, so it need not be "
        "centred on the estimate.",
    )
    if counted.theta
    else Step(
        "No β gives that θ.",
        f"$\\theta$ reaches {k // n} only in the limit $\\beta \\to "
        + ("0" if k else "\\infty")
        + "$, so the count alone has no MLE. It needs $0 < k < n$.",
    ),
]
if isinstance(data, Inspection):
    steps += [
        Step(
            "Watching until M tells us more.",
            "A unit that ended at time $t$ contributes its density, $e^{-t/\\beta}/\\beta$. One "
            "still going at $M$ is *right-censored*: we know only that it lasts longer. It "
            "contributes the chance of that, $e^{-M/\\beta}$. Add up the time that each unit was "
            "seen running, at most $M$, to get the *time on test* $T$. Then"
            rf"$$\ell = -k\ln\beta - \frac{{T}}{{\beta}}, \qquad T = {tex(data.exposure, 5)}$$"
            + (
                f"This peaks at $\\hat\\beta = T/k = {tex(data.exposure / k, 5)}$."
                if k
                else "With $k = 0$ this too rises for ever."
            ),
        ),
        Step(
            "Compare the three levels of knowledge.",
            markdown_table(
                ["Known", "$\\hat\\beta$", "$\\ell$", "$\\ell''$", "Standard error"],
                [
                    table_row("the count only", counted),
                    table_row("times up to M", data.fits["up to M"]),
                    table_row("every time", data.fits["every time"]),
                ],
            )
            + "\n\nThe standard error is $1/\\sqrt{-\\ell''}$. Knowing more shrinks it on "
            "average, but not in every sample. The rows mix probabilities with "
            "densities, so their heights cannot be compared. That is why the plot shows each "
            "curve less its own maximum.",
        ),
    ]
steps.append(
    Step(
        "Choose M well.",
        "*Information* is the average of $-\\ell''$. Let $u = M/\\beta$. Of the information in "
        "every time, the count keeps a share $u^2/(e^u-1)$, and the times up to $M$ keep "
        "$1-e^{-u}$. The count does best at "
        f"$u = {tex(BEST_RATIO, 5)}$, keeping {inspection.count_efficiency(BEST_RATIO):.2%}.",
    ),
)
title = "The derivation" + " for the exponential" * (view in ("weibull", "ridge"))
steps += [search_step(counted)] if counted.theta else []
lesson.derivation(steps, f"{title}, with these numbers")

if isinstance(data, Inspection):
    right = f"the right answer is {plain(data.exposure / k)}" if k else "there is no estimate"
    dropped = (
        f"The mean of the rest is {plain(data.mean_if_dropped)}."
        if k
        else "Here that leaves no data."
    )
    hidden = " Here all have ended, which hides the slip: lower $M$ to see it." * (k == n)
    lesson.slips(
        (
            "“A unit still going at M failed at M.”",
            f"Averaging the times that way gives {plain(data.mean_if_all_failed)}; {right}. The "
            "slip divides the time on test by $n$, where only $k$ ended, so any censoring makes "
            f"its answer too small.{hidden}",
        ),
        (
            "“Leave out the units that have not failed.”",
            f"{dropped} This discards exactly the longest lives, so its answer can never exceed "
            f"$M$, whatever $\\beta$ is.{hidden}",
        ),
    )
lesson.scripts(*view_scripts(settings))
lesson.credit(f"The example follows {CREDIT}.")
