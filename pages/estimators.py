"""The MLE against its rivals on the same samples, and the bootstrap."""

from mle_core import fit, likelihood_ratio_test
from mle_core.datasets import load
from mle_core.formatting import tex
from mle_core.lessons.estimators import LESSON
from mle_core.lessons.estimators.contests import Trials
from mle_core.lessons.estimators.refits import EXAMPLES, REFITS, Refits
from mle_core.lessons.estimators.scripts import refit_scripts, trials_scripts
from pages.parts import lesson
from pages.parts.lesson import Step

SCORING = Step(
    "Score a rule by its mean squared error.",
    "That is its miss, squared, and averaged over all samples. The *bias* is the average miss, and "
    "the *variance* is the scatter about the rule's own average."
    r"$$\text{mean squared error} = \text{variance} + \text{bias}^2$$",
)
MOMENTS = Step(
    "The method of moments matches averages.",
    "A gamma with shape $k$ and scale $\\theta$ has mean $k\\theta$ and variance $k\\theta^2$. Set "
    "these equal to the data's mean $\\bar x$ and variance $s^2$, with divisor $n$."
    r"$$k = \bar x^2 / s^2$$",
)
WORKING = {
    "uniform": [
        Step(
            "Twice the mean has no bias.",
            r"One value has mean $\theta/2$ and variance $\theta^2/12$. Matching that mean to the "
            r"data's is the *method of moments*. It gives $2\bar x$, with mean squared error"
            r"$$4 \times \frac{\theta^2}{12n} = \frac{\theta^2}{3n}$$",
        ),
        Step(
            "The MLE is low, but hardly scatters.",
            r"The largest value is below $t$ with chance $(t/\theta)^n$. So its bias is "
            r"$-\theta/(n+1)$, and its mean squared error falls like $1/n^2$."
            r"$$\frac{2\theta^2}{(n+1)(n+2)}$$",
        ),
        Step(
            "Stretching it removes the bias.",
            r"Multiply it by $(n+1)/n$. In a large sample that halves the error."
            r"$$\frac{\theta^2}{n(n+2)}$$",
        ),
    ],
    "normal": [
        Step(
            "Divide the sum of squares by any number $d$.",
            r"$\sum (x_i - \bar x)^2$ has mean $(n-1)\sigma^2$ and variance $2(n-1)\sigma^4$. So "
            r"the mean squared error is$$\sigma^4\,\frac{2(n-1) + (n-1-d)^2}{d^2}$$",
        ),
        Step(
            "A little bias buys less variance.",
            "The bias is zero at $d = n - 1$, but the error is least at $d = n + 1$. The MLE, with "
            "$d = n$, lies between them.",
        ),
    ],
    "gamma": [
        MOMENTS,
        Step(
            "The MLE uses the logarithms.",
            "It matches the averages of $x$ and of $\\ln x$, which hold all that the data say "
            "about a gamma. In a large sample it reaches the Cramér–Rao bound, and the method of "
            "moments does not.",
        ),
    ],
    "laplace": [
        Step(
            "The MLE is the median.",
            r"With scale 1, $\ell = -\sum |x_i - \mu| - n\ln 2$. The median makes that sum least.",
        ),
        Step(
            "The mean wastes half of a large sample.",
            "One value has variance 2, so the mean has variance $2/n$. The median's tends to "
            "$1/n$, though slowly.",
        ),
    ],
    "cauchy": [
        Step(
            "The mean never settles.",
            "The mean of $n$ Cauchy values has the same distribution as one of them, and its mean "
            "squared error is infinite.",
        ),
        Step(
            "The median is good, and the MLE better.",
            r"With scale 1, their variances in a large sample are $\pi^2/(4n) = 2.47/n$ and $2/n$.",
        ),
    ],
    "pairs": [
        Step(
            "Fit each pair's own mean.",
            r"Its MLE is the pair's midpoint. If the two values differ by $d_i$, each is $d_i/2$ "
            r"from it. So$$\hat\sigma^2 = \frac{1}{2n}\sum 2\left(\frac{d_i}{2}\right)^2 = "
            r"\frac{1}{4n}\sum d_i^2$$",
        ),
        Step(
            "It tends to half the truth.",
            r"A difference has variance $2\sigma^2$, so $\hat\sigma^2$ tends to $\sigma^2/2$. This "
            "is Neyman and Scott's example. The usual theory needs the number of parameters to "
            "stay put as the data grow.",
        ),
    ],
}


def bootstrap_steps(refits: Refits) -> list[Step]:
    estimate = tex(refits.estimate, 6)
    refitting = Step(
        "Pretend that the fit is the truth.",
        f"The MLE is ${estimate}$. Simulate {REFITS:,} samples of {len(refits.values)} from the "
        "fitted model, and find the MLE of each. This is the *parametric bootstrap*.",
    )
    reading = Step(
        "Read the pile.",
        "Its standard deviation estimates the standard error. Its average, less the MLE, estimates "
        "the bias. Its middle 95% is a rough interval, which is poor if the MLE is biased.",
    )
    if refits.key == "uniform":
        failure = Step(
            "Here that interval never covers.",
            rf"Every refit is below ${estimate}$, and $\theta$ is above it. The exact 95% interval "
            rf"runs upwards, to ${estimate}/0.05^{{1/{len(refits.values)}}} = "
            f"{tex(refits.result.interval('upper')[1])}$.",
        )
        return [refitting, reading, failure]
    test = likelihood_ratio_test(fit("exponential", refits.values), refits.result)
    steps = [
        refitting,
        reading,
        Step(
            MOMENTS.claim,
            f"{MOMENTS.working}Here that is ${tex(refits.rival_estimates['Moments'], 6)}$.",
        ),
    ]
    if test.statistic is not None and test.p_value is not None:
        working = (
            "An exponential is a gamma with $k = 1$. The likelihood-ratio statistic for that is "
            f"${tex(test.statistic)}$, with an approximate p-value of ${tex(test.p_value, 3)}$."
        )
        steps.append(Step("Would an exponential do?", working))
    return steps


settings = lesson.opened(LESSON)

lesson.predict(
    "To estimate a normal variance, you divide the sum of squares by $n - 1$, $n$ or $n + 1$. "
    "Which has the least mean squared error?",
    ["$n - 1$, which has no bias.", "$n$, which gives the MLE.", "$n + 1$."],
    right=2,
    why="A larger divisor adds bias, but cuts the variance by more. Choose **Normal variance** "
    "above.",
)
if isinstance(settings, Trials):
    lesson.derivation([SCORING, *WORKING[settings.key]], "The derivation")
else:
    lesson.derivation(bootstrap_steps(settings))
lesson.slips(
    (
        "“The MLE is always the best estimator.”",
        "The theory promises that only for large samples from a regular model, with a fixed number "
        "of parameters. Load “each pair has its own mean” above.",
    ),
    (
        "“An unbiased estimator is closer to the truth.”",
        "It is right on average, but may scatter widely. For the uniform, twice the mean has no "
        "bias and by far the largest error.",
    ),
    (
        "“The bootstrap needs no assumptions.”",
        "This one trusts the model, and its interval needs an estimate that can miss on both "
        "sides. Load “the bootstrap fails” above.",
    ),
)
if isinstance(settings, Trials):
    lesson.scripts(*trials_scripts(settings, lesson.positions(LESSON, settings)["n"]))
else:
    lesson.scripts(*refit_scripts(settings))
    if settings.values == EXAMPLES["gamma"].values:
        times = load("air_conditioning")
        lesson.credit(f"{times.description} Data: {times.credit}.")
