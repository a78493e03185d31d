"""Python and R for an estimator's behaviour over many samples. Only numbers go into them."""

from mle_core.lessons.common.examples import SamplingStudy
from mle_core.scripts.writing import Scripts, as_stand_in, literal

#: How Python and R draw a sample from each source, given its parameters.
_DRAWS = {
    "normal": ("rng.normal({0}, {1} ** 0.5, n)", "rnorm(n, {0}, sqrt({1}))"),
    "exponential": ("rng.exponential({0}, n)", "rexp(n, 1 / {0})"),
    "bernoulli": ("rng.binomial(1, {0}, n)", "rbinom(n, 1, {0})"),
    "poisson": ("rng.poisson({0}, n)", "rpois(n, {0})"),
    "negative_binomial": (
        "rng.negative_binomial({0}, {0} / ({0} + {1}), n)",
        "rnbinom(n, size = {0}, mu = {1})",
    ),
}
_MEAN = ("x.mean()", "mean(x)")
#: For a fitted family's parameter t: one over a value's information, the MLE, and the log-density.
_ESTIMATORS = {
    ("normal", "sigma2"): (
        "2 * t * t",
        ("x.var()", "mean((x - mean(x))^2)"),
        ("stats.norm.logpdf(x, x.mean(), t**0.5)", "dnorm(x, mean(x), sqrt(t), log = TRUE)"),
    ),
    ("exponential", "mean"): (
        "t * t",
        _MEAN,
        ("stats.expon.logpdf(x, scale=t)", "dexp(x, 1 / t, log = TRUE)"),
    ),
    ("bernoulli", "p"): (
        "t * (1 - t)",
        _MEAN,
        ("stats.bernoulli.logpmf(x, t)", "dbinom(x, 1, t, log = TRUE)"),
    ),
    ("poisson", "mean"): ("t", _MEAN, ("stats.poisson.logpmf(x, t)", "dpois(x, t, log = TRUE)")),
}
REPEATS = 4000


def sampling_scripts(study: SamplingStudy, level: float) -> Scripts:
    """The MLE's bias and variance, the bound, and the coverage of both kinds of interval."""
    experiment = study.experiment
    source, model, target = experiment.source, experiment.model, experiment.limit(study.name).value
    known = source.name in _DRAWS and (model.name, study.name) in _ESTIMATORS
    if not known or experiment.cut is not None:
        return as_stand_in(
            sampling_scripts(SamplingStudy("normal", "sigma2", study.size, 0), level)
        )
    draw = [each.format(*map(literal, experiment.truth)) for each in _DRAWS[source.name]]
    spread, estimate, density = _ESTIMATORS[model.name, study.name]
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
