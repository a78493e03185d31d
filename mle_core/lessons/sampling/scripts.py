"""Python and R for an estimator's behaviour over many samples. Only numbers go into them."""

from mle_core.lessons.common.examples import SamplingStudy
from mle_core.scripts.writing import Scripts, as_stand_in, literal

REPEATS = 4000


def sampling_scripts(study: SamplingStudy, level: float) -> Scripts:
    """The MLE's bias and variance, the bound, and the coverage of both kinds of interval."""
    experiment = study.experiment
    source, model, target = experiment.source, experiment.model, experiment.limit(study.name).value
    draws = source.spelling and source.spelling.draw
    estimator = model.spelling and model.spelling.estimator
    if not (draws and estimator and estimator.parameter == study.name and experiment.cut is None):
        return as_stand_in(
            sampling_scripts(SamplingStudy("normal", "sigma2", study.size, 0), level)
        )
    draw = [each.format(*map(literal, experiment.truth)) for each in draws]
    _, spread, estimate, density = estimator
    heading = (
        f"# Draw {source.title} samples, and estimate t, the {model.title} model's {study.name}.\n"
        "# These are other random numbers than the page's, so the results differ a little."
    )
    python = f"""\
{heading}
import numpy as np
from scipy import stats

truth, n, rng = {target:.10g}, {study.size}, np.random.default_rng(1)
cut = stats.chi2.ppf({level}, 1)
bound = lambda t: {spread} / n  # one over the information
loglik = lambda x, t: {density[0]}.sum()

def once():  # an interval covers the truth when its test does not reject it
    x = {draw[0]}
    mle = {estimate[0]}
    drop = loglik(x, mle) - loglik(x, truth)
    return mle, (mle - truth) ** 2 <= cut * bound(mle), 2 * drop <= cut

mle, wald, profile = np.transpose([once() for _ in range({REPEATS})])
print("bias", mle.mean() - truth, "variance", mle.var(ddof=1), "bound", bound(truth))
print("coverage: Wald", wald.mean(), "profile", profile.mean())"""
    r = f"""\
{heading}
truth <- {target:.10g}; n <- {study.size}; set.seed(1)
cut <- qchisq({level}, 1)
bound <- function(t) {spread} / n  # one over the information
loglik <- function(x, t) sum({density[1]})

once <- function() {{  # an interval covers the truth when its test does not reject it
  x <- {draw[1]}
  mle <- {estimate[1]}
  drop <- loglik(x, mle) - loglik(x, truth)
  c(mle, (mle - truth)^2 <= cut * bound(mle), 2 * drop <= cut)
}}
runs <- replicate({REPEATS}, once())
cat("bias", mean(runs[1, ]) - truth, "variance", var(runs[1, ]), "bound", bound(truth), "\\n")
cat("coverage: Wald", mean(runs[2, ]), "profile", mean(runs[3, ]), "\\n")"""
    return Scripts(python, r)
