"""Repeat the experiment, and see what the estimate and its intervals do."""

import streamlit as st

from mle_core.figures.packing import build_packed
from mle_core.formatting import plain, tex
from mle_core.inference.simulation import MOST_SAMPLES, most_samples, share_error
from mle_core.lessons.common.examples import EXAMPLES, MOST_VALUES, SamplingStudy, varied
from mle_core.lessons.sampling.coverage import coverage_scene
from mle_core.lessons.sampling.distribution import distribution_scene
from mle_core.lessons.sampling.growth import growth_scene
from mle_core.lessons.sampling.one_at_a_time import one_at_a_time_scene
from mle_core.lessons.sampling.scripts import sampling_scripts
from pages.parts import controls, examples, lesson, link
from pages.parts.confidence import choose_level
from pages.parts.explorer import explorer
from pages.parts.lesson import Case, Step

lesson.opening(
    "What if we did it all again?",
    "Another sample would have given another estimate. "
    "Here we know the truth, so we can draw sample after sample and see how the MLE behaves.",
)

with controls.row():
    view = examples.choose_view(
        {
            "one": "One by one",
            "many": "Thousands",
            "growth": "As n grows",
            "coverage": "Coverage",
        }
    )
    key = examples.choose_example([k for k, each in EXAMPLES.items() if each.identified], "normal")
    example, moved = EXAMPLES[key], [link.DRAGGED]
    watching, size = st.container(width="content"), example.size
    if view != "growth":
        size = controls.number("size", "Size n", size, 2, MOST_VALUES, clears=moved, width=90)
    with st.popover("Set-up"):
        truth = tuple(
            controls.number(
                f"true_{p.name}", f"True {p.symbol}", value, *example.true_range(p), clears=moved
            )
            if p.name in example.free
            else value
            for p, value in zip(
                example.experiment.source.parameters, example.experiment.truth, strict=True
            )
        )
        families = {each.name: each.title for each in example.experiment.other_families()}
        fitted = None
        if families:
            options = {"same": "the true family", **families}
            chosen = controls.choice("fitted", "Fit", options, style="list", clears=moved)
            fitted = chosen if chosen in families else None
        count = controls.number("count", "Samples", MOST_SAMPLES, 100, MOST_SAMPLES, step=100)
        level = choose_level()
    seed = controls.seed()
    controls.simulate_button([], "New seed")

experiment = varied(key, truth, fitted)
with watching:
    name = examples.choose_parameter(experiment.free, example.about)
most = most_samples(experiment, name if view == "coverage" else None)
most //= 2 if view == "growth" else 1  # it makes a run at each of seven sizes
study = SamplingStudy(key, name, size, min(count, most), seed or 0, truth, fitted)
job = {
    "one": (one_at_a_time_scene, study),
    "many": (distribution_scene, study),
    "growth": (growth_scene, study),
    "coverage": (coverage_scene, study, level),
}[view]
explorer(examples.computed("Drawing samples and fitting each…", build_packed, *job))
if count > most and view in ("many", "coverage"):
    st.caption(f"Each of these samples needs a search of its own, so the run stops at {most:,}.")

lesson.what_if(
    [
        Case(
            "n is 200",
            {"view": "many", "size": "200"},
            "The normal curve fits well. Set n back to 10, and the pile leans and sits too low.",
        ),
        Case(
            "the MLE is a corner",
            {"view": "many", "example": "bus", "size": "100"},
            "The latest bus seen is never later than θ₂, so the pile stays one-sided at any n. "
            "Choose **As n grows**: its variance falls like 1/n², not 1/n.",
        ),
        Case(
            "most samples have no MLE",
            {"view": "many", "example": "threshold", "true_mu": "2"},
            "A sample with no negative value has no MLE. The rest all saw a negative value, so "
            "they lean low.",
        ),
        Case(
            "successes are rare",
            {"view": "coverage", "example": "bernoulli", "true_p": "0.05"},
            "With no successes there is no Wald interval. A profile interval still exists.",
        ),
        Case(
            "the model is wrong",
            {
                "view": "coverage",
                "example": "negative_binomial",
                "fitted": "poisson",
                "size": "200",
            },
            "The counts vary three times as much as a Poisson allows. The mean is still estimated "
            "well, but both intervals are too short, and more data will not mend them.",
        ),
    ]
)
lesson.stop_if_projected()

lesson.predict(
    "You fit a Poisson model to counts that vary more than it allows. As $n$ grows, what happens "
    "to the share of its 95% intervals that cover the true mean?",
    ["It rises to 95%.", "It settles below 95%.", "It falls to zero."],
    right=1,
    why="The estimate is the sample mean, which homes in on the truth. The interval narrows at the "
    "right rate but is always too short by the same factor. Load “the model is wrong” and "
    "change n.",
)

t, limit = study.parameter.latex, experiment.limit(name)
hat, bound = rf"\widehat{{{t}}}", limit.claimed / size
chance_error = share_error(level, study.count)
here = "The case above is not regular, so this theory does not apply to it."
if bound > 0:
    here = f"At $n = {size}$, the fitted model puts it at ${tex(bound, 3)}$."
sandwich = "Choose another family to fit under **Set-up** to see it."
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
lesson.scripts(*sampling_scripts(study, level))
