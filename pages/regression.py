"""Regression: one likelihood, with a parameter that depends on other columns."""

import math

from scipy import special

from mle_core.fitting import FitResult
from mle_core.fitting.ratio_test import likelihood_ratio_test
from mle_core.formatting import plain, tex
from mle_core.lessons.regression import LESSON, fits
from mle_core.lessons.regression.scripts import regression_scripts
from pages.parts import lesson
from pages.parts.lesson import Step

settings = lesson.opened(LESSON)
result, view = settings.result, settings.view

LOGISTIC = Step(
    "Make the log odds a straight line.",
    "A chance must stay between 0 and 1, but its *log odds* can be any number."
    r"$$\ln\frac{p}{1-p} = \beta_0 + \beta_1 x$$"
    r"Each success adds $\ln p$ to $\ell$, and each failure $\ln(1-p)$, at its own $x$.",
)


def found(result: FitResult) -> Step:
    if result.estimate is None or result.loglik is None or result.covariance is None:
        return Step("There is no single peak.", lesson.literal(result.reason))
    values = r", \quad ".join(
        rf"\hat{each.latex} = {tex(result.estimate[each.name], 6)}"
        for each in result.likelihood.parameters
    )
    return Step("Read off the peak.", rf"$${values}$$There, $\ell = {tex(result.loglik, 6)}$.")


def tested(result: FitResult, null: str) -> Step:
    test = likelihood_ratio_test(fits.without_last(result), result)
    (name,) = test.null
    assert result.estimate and result.standard_errors and test.statistic and test.p_value
    wald = 2 * special.ndtr(-abs(result.estimate[name]) / result.standard_errors[name])
    return Step(
        f"Ask whether {null}.",
        r"Hold that coefficient at 0 and fit again. Twice the fall in $\ell$ is "
        f"{plain(test.statistic, 6)}. If 0 were true, a fall this large or larger would have a "
        f"chance of about {plain(test.p_value)}: the *p-value*. The shortcut that divides the "
        f"estimate by its standard error, Wald's test, gives {plain(wald)}.",
    )


def line_steps() -> list[Step]:
    n = len(settings.lists[0])
    steps = [
        Step(
            "Let the mean follow a line.",
            r"Each $y_i$ is normal, with mean $\beta_0 + \beta_1 x_i$ and variance $\sigma^2$."
            r"$$\ell = -\frac{n}{2}\ln(2\pi\sigma^2) - \frac{S}{2\sigma^2}$$"
            r"Here $S = \sum (y_i - \beta_0 - \beta_1 x_i)^2$ is the sum of squares.",
        ),
        Step(
            "The line enters only through the sum of squares.",
            r"So, whatever $\sigma^2$ is, the line with the least $S$ has the greatest $\ell$. The "
            r"contours above hold $\sigma^2$ still.",
        ),
    ]
    if result.estimate and result.covariance is not None:
        variance = result.estimate["sigma2"]
        steps.append(
            Step(
                "Then find the variance.",
                r"The slope of $\ell$ in $\sigma^2$ is zero at"
                rf"$$\hat\sigma^2 = \frac{{S}}{{n}} = \frac{{{tex(n * variance, 6)}}}{{{n}}} = "
                f"{tex(variance, 6)}$$"
                "The MLE divides by $n$. Most software uses $S/(n-2)$, which is unbiased.",
            )
        )
    return [*steps, found(result)]


def challenger_steps() -> list[Step]:
    assert result.theta
    chance = special.expit(result.theta[0] + result.theta[1] * fits.LAUNCH)
    return [
        LOGISTIC,
        found(result),
        tested(result, "temperature makes no difference"),
        Step(
            "Follow the curve to 31 °F.",
            f"It gives $p = {tex(chance, 6)}$. The flights run from 53 to 81 °F, so this is far "
            "outside the data, and is only as good as the curve's shape.",
        ),
    ]


def separation_steps() -> list[Step]:
    return [
        LOGISTIC,
        Step(
            "Check for overlap before you climb.",
            "Suppose that one cut has every success on or above it and every failure on or below "
            "it, or the reverse, and that some row is off the cut. Making the curve steeper there "
            r"then helps those rows and hurts none, so $\ell$ never reaches a top. If $x$ varies, "
            "that is the only way for the MLE not to exist (Albert and Anderson, 1984). With many "
            "columns the cut is a plane, and a linear programme looks for it.",
        ),
        found(result),
    ]


def centring_steps() -> list[Step]:
    def peak(claim: str, each: FitResult, meaning: str) -> Step:
        assert each.eigenvalues is not None
        values = " and ".join(plain(value, 7) for value in each.eigenvalues)
        correlation = plain(fits.correlation(each), 6)
        words = f"The Hessian's eigenvalues are {values}. The estimates have correlation"
        return Step(claim, f"{words} {correlation}. {meaning}")

    return [
        Step(
            "Write the same line from another origin.",
            r"$$\beta_0 + \beta_1 x = (\beta_0 + \beta_1 c) + \beta_1 (x - c)$$"
            r"Only the intercept changes. Every chance, and so the top of $\ell$, stays the same.",
        ),
        peak(
            "From 0 °F, the peak is a long ridge.",
            fits.classic("challenger"),
            "A higher intercept is all but undone by a steeper fall.",
        ),
        peak(
            f"From the mean, {plain(fits.MEAN_TEMPERATURE)} °F, it is a hill.",
            result,
            "Eigenvalues belong to the way a model is written, not to the model alone.",
        ),
        found(result),
    ]


def dose_steps() -> list[Step]:
    half = result.derived("-intercept / log_dose")
    assert half.estimate and half.standard_error
    return [
        LOGISTIC,
        found(result),
        Step(
            "Solve for a chance of one half.",
            r"The log odds are then 0, so the MLE of that log dose is"
            rf"$$x = -\hat\beta_0/\hat\beta_1 = {tex(half.estimate, 7)}$$"
            f"Its standard error is {plain(half.standard_error)}, although each coefficient is "
            "far less sure: their errors nearly cancel.",
        ),
    ]


def ratio_steps(model: Step, what: str, null: str) -> list[Step]:
    assert result.theta
    last = result.likelihood.parameters[-1].latex
    ratio = Step(
        "Undo the logarithm.",
        rf"Adding to a logarithm multiplies. So {what} is $e^{{\hat{last}}} = "
        f"{tex(math.exp(result.theta[-1]))}$.",
    )
    return [model, found(result), ratio, tested(result, null)]


def rates_steps() -> list[Step]:
    terms = r"\beta_1\,\text{age} + \beta_2" if settings.by_age else r"\beta_1"
    model = Step(
        "A count's mean is a rate times an exposure.",
        "The deaths in a group are Poisson. The group's *exposure* is its person-years, $t$."
        rf"$$\ln\frac{{\text{{mean}}}}{{t}} = \beta_0 + {terms}\,\text{{smoker}}$$"
        "Smoker is 1 or 0. The curve above re-fits the other coefficients at every point.",
    )
    return ratio_steps(model, "the smokers' rate ratio", "smoking makes no difference")


def groups_steps() -> list[Step]:
    model = Step(
        "Let x be 0 in one group and 1 in the other.",
        r"Each time is exponential, with $\ln(\text{mean}) = \beta_0 + \beta_1 x$, and $x = 1$ on "
        "the drug. A patient still in remission when last seen contributes the chance of lasting "
        r"that long. The curve above re-fits $\beta_0$ at every point.",
    )
    return ratio_steps(model, "the ratio of the two means", "the two means are equal")


STEPS = {
    "line": line_steps,
    "challenger": challenger_steps,
    "separation": separation_steps,
    "centring": centring_steps,
    "dose": dose_steps,
    "rates": rates_steps,
    "groups": groups_steps,
}

lesson.predict(
    "A program reports a logistic slope of 47, with a standard error of 80,000. What has most "
    "likely happened?",
    ["The column has no effect.", "The column predicts every outcome.", "There are too many rows."],
    right=1,
    why="The data are separated, so there is no maximum. The program just stopped on the way up.",
)
lesson.derivation(STEPS[view]())
lesson.slips(
    (
        "“The standard error is far larger than the estimate, so there is no effect.”",
        r"With separated data, $\ell$ is nearly level wherever a program stops, so both numbers "
        r"mean nothing. Compare heights of $\ell$ instead. Four failures below four successes give "
        r"$\ell = 8\ln 0.5 = -5.55$ with no slope, and nearly 0 with a steep one.",
    )
)
lesson.scripts(*regression_scripts(settings, lesson.positions(LESSON, settings).get("origin", 0)))
