"""The normal and the lognormal: a smooth peak, what its Hessian proves, and what it does not."""

import math

from mle_core.formatting import plain, tex
from mle_core.lessons.normal import LESSON
from mle_core.lessons.normal.scripts import normal_scripts
from mle_core.lessons.normal.variants import SPREADS
from pages.parts import lesson
from pages.parts.lesson import Step
from pages.parts.search_check import search_step
from pages.parts.tables import markdown_table

settings = lesson.opened(LESSON)
fitted, spread = settings.fitted(), SPREADS[settings.spread]
result, variant = fitted.result, fitted.variant

lesson.predict(
    r"Write the spread as $\sigma$ instead of $\sigma^2$. What happens to the eigenvalue for the "
    "spread, at the maximum?",
    ["It stays the same.", "Its size can change, but not its sign.", "Even its sign can change."],
    right=1,
    why="Relabelling an axis stretches the hill, and a peak stays a peak. Try “Spread as” in the "
    "settings. "
    "Away from the maximum the score is not zero, and there even the signs can change.",
)

n, s2, known = fitted.n, fitted.variance, bool(variant.fixed)
y = "y" if variant.logged else "x"
mean = "0" if known else rf"\bar {y}"
distance = f"{y}_i" if known else rf"({y}_i-\mu)"
residual = f"{y}_i" if known else f"({y}_i-{mean})"
setting = "Each value has a normal density. Take the logarithms of the densities and add them up."
if variant.logged:
    setting = (
        rf"The logarithms $y_i = \ln x_i$ are normal{', with mean 0' if known else ''}. The "
        r"density of $x_i$ is that of $y_i$ divided by $x_i$, which adds $-\sum \ln x_i = "
        rf"{tex(round(fitted.jacobian, 6))}$ to $\ell$. "
        "That term holds no parameter, so it moves no peak."
    )
logs = r" - \sum\ln x_i" if variant.logged else ""
writing = Step(
    f"Write down the log-likelihood of the n = {n} value{'s' * (n > 1)}.",
    setting + r"$$\ell = c - \frac n2\ln\sigma^2 - "
    rf"\frac{{\sum {distance}^2}}{{2\sigma^2}}$$"
    rf"The constant is $c = -\frac n2\ln 2\pi{logs}$.",
)
if result.loglik is None:
    squeezing = Step(
        "No variance is best.",
        rf"At $\mu = {tex(fitted.y[0])}$ the sum of squares is 0. What is left of $\ell$ rises "
        r"without limit as $\sigma^2$ shrinks, and $\sigma^2 = 0$ is no normal distribution.",
    )
    lesson.derivation([writing, squeezing])
    lesson.slips(
        (
            r"“The formula gives $\hat\sigma^2 = 0$, so that is the MLE.”",
            "The formula came from a peak, and here there is none. Add a different value.",
        )
    )
    lesson.scripts(*normal_scripts(settings, {}))
    lesson.finish()

centring = Step(
    "Set the slope in μ to zero.",
    rf"Whatever the variance, the best centre is the mean, ${mean}$."
    rf"$$\frac{{\partial\ell}}{{\partial\mu}} = \frac{{\sum {distance}}}{{\sigma^2}} = 0$$"
    rf"$$\hat\mu = {mean} = {tex(fitted.mean, 7)}$$",
)
spreading = Step(
    "Set the slope in σ² to zero.",
    rf"Put in $\mu = {mean}$, and treat $\sigma^2$ as one symbol. The answer is the mean squared "
    "distance, which we call $s^2$."
    rf"$$\frac{{\partial\ell}}{{\partial\sigma^2}} = -\frac{{n}}{{2\sigma^2}} + "
    rf"\frac{{\sum {residual}^2}}{{2\sigma^4}} = 0$$"
    rf"$$\hat\sigma^2 = s^2 = \frac{{\sum {residual}^2}}{{n}}$$"
    rf"$$= \frac{{{tex(fitted.squares, 6)}}}{{{n}}} = {tex(s2, 6)}$$"
    rf"There, $\ell = {tex(result.loglik, 8)}$.",
)
along = {name: fitted.peak_hessian(each)[-1, -1] for name, each in SPREADS.items()}
curvature = along["sigma2"]
if known:
    testing = Step(
        "The curvature at the estimate is negative, so it is a peak.",
        rf"$$\ell'' = \frac{{n}}{{2\sigma^4}} - \frac{{ns^2}}{{\sigma^6}}$$"
        rf"$$\ell''(s^2) = -\frac{{n}}{{2s^4}} = {tex(curvature, 6)}$$",
    )
    limits = Step(
        "Curvature proves only a local maximum.",
        r"If $\ell$ curved down everywhere, its peak would have to be the highest point. But "
        rf"$\ell''$ is positive once $\sigma^2 > 2s^2 = {tex(2 * s2)}$.",
    )
else:
    across = fitted.peak_hessian(spread)[0, 0]
    testing = Step(
        "Both eigenvalues at the estimate are negative, so it is a peak.",
        r"The Hessian $H$ of $\ell$ in $(\mu, \sigma^2)$ is diagonal at the estimate, so its "
        "eigenvalues are its diagonal entries."
        r"$$H = \begin{pmatrix} -n/s^2 & 0 \\ 0 & -n/(2s^4) \end{pmatrix}$$"
        rf"$$= \begin{{pmatrix}} {tex(across, 7)} & 0 \\ 0 & {tex(curvature, 6)} \end{{pmatrix}}$$",
    )
    limits = Step(
        "Curvature proves only a local maximum.",
        r"If $\ell$ curved down everywhere, its peak would have to be the highest point. But at "
        r"any $(\mu, \sigma^2)$, the product of the eigenvalues is"
        r"$$\det H = \frac{n^2\,(2s^2-\sigma^2)}{2\sigma^8}.$$"
        rf"Once $\sigma^2 > 2s^2 = {tex(2 * s2)}$ they have opposite signs: $H$ is *indefinite*. "
        "The Curvature view shades that region.",
    )
relabelling = Step(
    "Sizes depend on the parameters chosen. Signs at the peak do not.",
    "Here is the curvature along the spread, written three ways.\n\n"
    + markdown_table(
        ["Spread as", "Formula", "Value"],
        [
            [r"$\sigma^2$", "$-n/(2s^4)$", f"${tex(along['sigma2'])}$"],
            [r"$\sigma$", "$-2n/s^2$", f"${tex(along['sigma'])}$"],
            [r"$\ln\sigma$", "$-2n$", f"${tex(along['log_sigma'])}$"],
        ],
    ),
)
solving = [writing, *([] if known else [centring]), spreading]
lesson.derivation([*solving, search_step(result), testing, relabelling, limits])

best, other = ("s^2", r"\sigma^2") if known else (f"{mean}, s^2", r"\mu, \sigma^2")
centre_cost = "" if known else rf" + \frac{{n({mean}-\mu)^2}}{{2\sigma^2}}"
every = "" if known else r"$\mu$ and every "
splitting = Step(
    "Split the sum of squares.",
    rf"$$\sum {distance}^2 = ns^2 + n({mean}-\mu)^2$$",
    rf"Write ${y}_i-\mu$ as ${residual} + ({mean}-\mu)$ and square it. The cross terms add up to "
    "0, because distances from the mean do.",
)
lesson.theorem(
    "The peak is the global maximum",
    rf"Suppose $s^2 > 0$, and let $\psi(t) = t - 1 - \ln t$. For every "
    rf"{every}$\sigma^2 > 0$,"
    rf"$$\ell({best}) - \ell({other})$$"
    rf"$$= \frac n2\,\psi\!\left(\frac{{s^2}}{{\sigma^2}}\right)"
    rf"{centre_cost} \ge 0,$$"
    "with equality only at the estimate.",
    [
        Step(
            "ψ is never negative.",
            r"$\psi(t) \ge 0$ for every $t > 0$, and only $\psi(1)$ is 0. In the ψ proof view, "
            r"$\ln t$ stays below the line $t - 1$.",
            r"$\psi'(t) = 1 - 1/t$, so $\psi$ falls until $t = 1$ and rises after it.",
        ),
        *([] if known else [splitting]),
        Step(
            "Subtract one log-likelihood from the other.",
            rf"$\ell({best}) - \ell({other})$ comes to"
            rf"$$\frac n2\ln\frac{{\sigma^2}}{{s^2}} - \frac n2 + "
            rf"\frac{{ns^2}}{{2\sigma^2}}{centre_cost}$$",
            "Terms without a parameter cancel, and at the estimate the sum of squares is $ns^2$.",
        ),
        Step(
            "Recognise ψ.",
            r"With $t = s^2/\sigma^2$, the first three terms are $\frac n2\,(t - 1 - \ln t)$.",
            r"$\ln(\sigma^2/s^2) = -\ln t$.",
        ),
        Step(
            "So every other point is lower.",
            r"A wrong $\sigma^2$ makes the $\psi$ term positive"
            + ("." if known else r", and a wrong $\mu$ makes the other term positive."),
            "Step 1." if known else "Step 1, and a square is never negative.",
        ),
    ],
)
lesson.prose(
    r"**Drop the condition $s^2 > 0$** and there is no $\ln s^2$ to take. Nor is there a maximum: "
    r"$\ell$ grows without limit. Try “all values are equal” above."
)

mistakes = []
if n > 1:
    usual = fitted.squares / (n - 1)
    excuse = (
        "With μ known, it is not even right on average."
        if known
        else "It is right on average (*unbiased*), but not the MLE."
    )
    mistakes.append(
        (
            "“The MLE of the variance divides by $n - 1$.”",
            f"That gives {plain(usual, 6)} instead of {plain(s2, 6)}, and ℓ is lower there by "
            f"{plain(fitted.shortfall(usual), 3)}. {excuse}",
        )
    )
by_luck = " These data hide the slip, because $s^2$ is about 1: double the spread to see it."
luck = by_luck if math.isclose(s2, 1, rel_tol=1e-3) else ""
lesson.slips(
    *mistakes,
    (
        r"“The curvature in $\sigma^2$ is $-n/s^4$”, or “$-n/(2s^2)$.”",
        f"Those give {plain(2 * curvature)} and {plain(curvature * s2)}. Measuring the bend from "
        f"three nearby heights of ℓ gives {plain(fitted.measured_curvature())}, which is "
        f"$-n/(2s^4)$.{luck}",
    ),
    (
        r"Losing the logarithm: writing $\frac n2\sigma^2$ for $\frac n2\ln\sigma^2$.",
        rf"The slope is then zero at $\sigma^2 = s = {tex(math.sqrt(s2))}$ instead of "
        rf"$s^2 = {tex(s2)}$, and the real ℓ is lower there by "
        f"{plain(fitted.shortfall(math.sqrt(s2)), 3)}.{luck}",
    ),
)
lesson.scripts(*normal_scripts(settings, lesson.positions(LESSON, settings)))
if settings.data.text == variant.example and variant.credit:
    lesson.credit(variant.credit)
