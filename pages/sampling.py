"""Repeat the experiment, and see what the estimate and its intervals do."""

from mle_core.formatting import plain, tex
from mle_core.inference.simulation import share_error
from mle_core.lessons.common import choosing
from mle_core.lessons.sampling import LESSON
from mle_core.lessons.sampling.scripts import sampling_scripts
from mle_core.lessons.sampling.settings import theory
from pages.parts import lesson
from pages.parts.lesson import Step

settings = lesson.opened(LESSON)
study, level = settings.study, settings.level
size, fitted = study.size, study.fitted

lesson.predict(
    "You fit a Poisson model to counts that vary more than it allows. As $n$ grows, what happens "
    "to the share of its 95% intervals that cover the true mean?",
    ["It rises to 95%.", "It settles below 95%.", "It falls to zero."],
    right=1,
    why="The estimate is the sample mean, which homes in on the truth. The interval narrows at the "
    "right rate but is always too short by the same factor. Load “the model is wrong” and "
    "change n.",
)

parameter, limit = choosing.computed("Working out the theory…", theory, study)
t = parameter.latex
hat, bound = rf"\widehat{{{t}}}", limit.claimed / size
chance_error = share_error(level, study.count)
here = "The case above is not regular, so this theory does not apply to it."
if bound > 0:
    here = f"At $n = {size}$, the fitted model puts it at ${tex(bound, 3)}$."
sandwich = "To see it, choose an example and then another family to fit."
if fitted and limit.variance > 0:
    ratio = plain(limit.variance / limit.claimed, 3)
    sandwich = f"Here the real variance tends to {ratio} times the model's claim."
elif fitted:
    sandwich = "Here there is no smooth best match with a finite variance, so even that fails."
lesson.derivation(
    [
        Step(
            "An estimate is itself random.",
            f"The pile of estimates ${hat}$ is its *sampling distribution*. The *bias* is the "
            "pile's mean minus the truth.",
        ),
        Step(
            "In a regular model the pile becomes normal.",
            "As $n$ grows it centres on the truth, with variance $1/I$. Here $I$ is the Fisher "
            f"information about ${t}$ in the whole sample, allowing for any other parameter, and "
            "it grows in step with $n$. That variance is the *Cramér–Rao bound*: no unbiased "
            f"estimator has less. {here}",
        ),
        Step(
            "Coverage is a promise about many intervals.",
            "A 95% interval should hold the truth in 95% of samples. A *Wald* interval is the "
            "estimate give or take some standard errors. A *profile* interval is the last lesson's "
            "likelihood-ratio interval. Both rest on large-$n$ theory, so in small samples they "
            "may break the promise.",
        ),
        Step(
            "A simulation has an error of its own.",
            "This is the *Monte Carlo error*, shown after each ±. For a share "
            f"$c = {level:g}$ of $R = {study.count}$ samples it is"
            rf"$$\sqrt{{c(1-c)/R}} = {tex(100 * chance_error, 2)}\%$$",
        ),
        Step(
            "A wrong model settles on its best match.",
            "The estimates tend to the member of the fitted family with the highest expected "
            "log-likelihood. If that match is a smooth peak, their variance for large $n$ is "
            "about the *sandwich* $J^{-1} K J^{-1}$, where $J$ is the average curvature of "
            "$-\\ell$ and $K$ is the variance of the score. In a true model both equal $I$, which "
            f"leaves $1/I$, and the model's own standard errors assume so. {sandwich}",
        ),
    ],
    title="What to look for",
)
lesson.slips(
    (
        "“The MLE is unbiased.”",
        "Choose **Thousands** for the normal's σ²: on average it falls short by one part in n. "
        "Being biased, it can also have less variance than the Cramér–Rao bound.",
    ),
    (
        "“Just drop the samples where the fit fails.”",
        "They are not a random few. Load “most samples have no MLE”: the mean of the rest is far "
        "from the truth, so a mean must say what it is conditional on.",
    ),
)
lesson.scripts(
    *choosing.computed("Writing the code…", sampling_scripts, settings.view, study, level)
)
