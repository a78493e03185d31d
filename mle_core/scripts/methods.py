"""Python and R for the lessons on intervals, sampling and optimisers.

Each follows the example on screen where a short script can, and otherwise the lesson's opening
example. Its first line says which. Only numbers go into them, never typed text.
"""

from typing import NamedTuple

import numpy as np

from mle_core.fitting import FitResult, Status
from mle_core.inference.lessons.examples import EXAMPLES, ExampleData, SamplingStudy
from mle_core.models import ScalarModel
from mle_core.models.two_means import TWO_MEANS
from mle_core.scripts.writing import Scripts, listed, literal
from mle_core.search.endings import Ending
from mle_core.search.optimisers import Optimiser, follow
from mle_core.search.terrain import Terrain

_INSTEAD = "# This is the lesson's opening example, not the one on screen.\n"


def _instead(scripts: Scripts) -> Scripts:
    return Scripts(*(_INSTEAD + script for script in scripts))


class _Count(NamedTuple):
    """A binomial count whose chance p depends on t. Each formula is in Python, then in R."""

    counted: str
    chance: tuple[str, str]
    rate: tuple[str, str]
    inverse: tuple[str, str]
    null: float


_COUNTS = {
    "censored": _Count(
        "are at most {cut}, and t is the mean lifetime",
        ("1 - np.exp(-{cut} / t)", "1 - exp(-{cut} / t)"),
        ("-{cut} / t**2 * np.exp(-{cut} / t)", "-{cut} / t^2 * exp(-{cut} / t)"),
        ("-{cut} / np.log(1 - p)", "-{cut} / log(1 - p)"),
        6,
    ),
    "threshold": _Count(
        "are negative, and t is the normal's mean",
        ("stats.norm.cdf(-t)", "pnorm(-t)"),
        ("-stats.norm.pdf(t)", "-dnorm(t)"),
        ("-stats.norm.ppf(p)", "-qnorm(p)"),
        0,
    ),
    "bernoulli": _Count(
        "are successes, and t is their chance", ("t", "t"), ("1", "1"), ("p", "p"), 0.5
    ),
}


def interval_scripts(problem: ExampleData, level: float) -> Scripts:
    """Each test's p-value at one null value, and its interval."""
    if problem.key not in _COUNTS or (result := problem.fit()).status is not Status.INTERIOR:
        return _instead(interval_scripts(ExampleData("censored"), level))
    sample, count, cut = result.sample, _COUNTS[problem.key], problem.example.experiment.cut
    k = sample.values @ sample.weights if cut is None else sample.censored_groups[0].weights[0]
    counted, chance, rate, inverse = (
        [each.format(cut=literal(cut or 0)) for each in formulas]
        for formulas in ([count.counted], count.chance, count.rate, count.inverse)
    )
    heading = f"# k of n values {counted[0]}."
    python = f"""\
{heading}
import numpy as np
from scipy import optimize, stats

k, n, null, level = {k:g}, {sample.size:g}, {count.null}, {level}
chance = lambda t: {chance[0]}
dp_dt = lambda t: {rate[0]}  # the chance's derivative
from_chance = lambda p: {inverse[0]}
loglik = lambda t: stats.binom.logpmf(k, n, chance(t))
slope = lambda t: dp_dt(t) * (k - n * chance(t)) / (chance(t) * (1 - chance(t)))
information = lambda t: n * dp_dt(t) ** 2 / (chance(t) * (1 - chance(t)))

mle, cut = from_chance(k / n), stats.chi2.ppf(level, 1)
se = information(mle) ** -0.5
wald = lambda t: ((mle - t) / se) ** 2
ratio = lambda t: 2 * (loglik(mle) - loglik(t))
score = lambda t: slope(t) ** 2 / information(t)

# Each line: the p-value of the null, then the interval.
print("Wald", stats.chi2.sf(wald(null), 1), mle - cut**0.5 * se, mle + cut**0.5 * se)
for name, test in ("Likelihood ratio", ratio), ("Score", score):
    end = lambda far: optimize.brentq(lambda t: test(t) - cut, mle, from_chance(far))
    print(name, stats.chi2.sf(test(null), 1), *sorted([end(1e-9), end(1 - 1e-9)]))"""
    r = f"""\
{heading}
k <- {k:g}; n <- {sample.size:g}; null <- {count.null}; level <- {level}
chance <- function(t) {chance[1]}
dp_dt <- function(t) {rate[1]}  # the chance's derivative
from_chance <- function(p) {inverse[1]}
loglik <- function(t) dbinom(k, n, chance(t), log = TRUE)
slope <- function(t) dp_dt(t) * (k - n * chance(t)) / (chance(t) * (1 - chance(t)))
information <- function(t) n * dp_dt(t)^2 / (chance(t) * (1 - chance(t)))

mle <- from_chance(k / n); cut <- qchisq(level, 1)
se <- information(mle)^-0.5
wald <- function(t) ((mle - t) / se)^2
ratio <- function(t) 2 * (loglik(mle) - loglik(t))
score <- function(t) slope(t)^2 / information(t)

# Each line: the p-value of the null, then the interval.
p_value <- function(test) pchisq(test(null), 1, lower.tail = FALSE)
ends <- function(test) sort(sapply(c(1e-9, 1 - 1e-9), function(far) {{
  uniroot(function(t) test(t) - cut, sort(c(mle, from_chance(far))), tol = 1e-10)$root
}}))
cat("Wald", p_value(wald), mle + c(-1, 1) * sqrt(cut) * se, "\\n")
cat("Likelihood ratio", p_value(ratio), ends(ratio), "\\n")
cat("Score", p_value(score), ends(score), "\\n")"""
    return Scripts(python, r)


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
        return _instead(sampling_scripts(SamplingStudy("normal", "sigma2", study.size, 0), level))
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


_AT_A_ROOT = Ending.HIGHEST, Ending.LOWER_PEAK, Ending.SADDLE, Ending.MINIMUM
_NO_ROOT = "# Newton finds no root of the score from this start, so it is left out.\n"
_OPENING_START = (0.76, 1.22)


def _log_densities(result: FitResult) -> tuple[str, str] | None:
    """In Python and R, for a smooth model of values that are seen exactly."""
    model = result.model
    if model is TWO_MEANS:
        return (
            "(np.logaddexp(stats.norm.logpdf(x, a), stats.norm.logpdf(x, b)) - np.log(2))",
            "dnorm(pmin(abs(x - a), abs(x - b)), log = TRUE) - log(2) +\n"
            "    log1p(exp(-abs((x - a)^2 - (x - b)^2) / 2))",
        )
    usable = model.is_smooth(result.fixed) and not result.sample.is_censored
    if usable and isinstance(model, ScalarModel) and model.spelling:
        return model.spelling.python_log_density, model.spelling.r_log_density
    return None


def _newton(steps: int) -> tuple[str, str]:
    python = f"""\
t = start
for _ in range({steps}):
    step = -np.linalg.solve(hessian(t), score(t))
    t = t + next(step / 2**k for k in range(60) if loglik(t + step / 2**k) > -np.inf)
ends = {{"Newton": t}}"""
    r = f"""\
t <- start
for (i in 1:{steps}) {{
  step <- -solve(hessian(t), score(t))
  t <- t + step / 2^Find(function(k) loglik(t + step / 2^k) > -Inf, 0:60)
}}
ends <- list(Newton = t)"""
    return python, r


@np.errstate(all="ignore")
def optimiser_scripts(problem: ExampleData, start: tuple[float, ...]) -> Scripts:
    """Newton by hand and two library optimisers from `start`, with each ending put to the test."""
    result = problem.fit()
    terrain, densities = Terrain(result.model, result.sample, result.fixed), _log_densities(result)
    newton = follow(terrain, Optimiser.NEWTON, start)
    peaked = result.status in (Status.INTERIOR, Status.NOT_UNIQUE)
    bends = terrain.derivatives(np.array(result.anchor)[terrain.free])[2].diagonal()
    if not (densities and peaked and (bends < 0).all()) or newton.ending is Ending.CANNOT_START:
        return _instead(optimiser_scripts(ExampleData("weibull"), _OPENING_START))
    by_hand = (f"{_NO_ROOT}ends = {{}}", f"{_NO_ROOT}ends <- list()")
    if newton.ending in _AT_A_ROOT:
        by_hand = _newton(newton.steps + 2)
    x = result.sample.values
    values = listed(x if problem.typed else (float(f"{value:.5g}") for value in x))
    nudges = listed(float(f"{1e-3 / np.sqrt(-bend):.0e}") for bend in bends)
    held = [(name, literal(value)) for name, value in result.fixed.items()]
    named = [(name, f"t[{place}]") for place, name in enumerate(result.free)] + held
    in_r = [(name, f"t[{place}]") for place, name in enumerate(result.free, 1)] + held
    heading = f"# {EXAMPLES[problem.key].title}: climb from the start, then judge each ending."
    python = f"""\
{heading}
import numpy as np
from scipy import optimize, stats

x = np.array([{values}])
start, nudges = np.array([{listed(start)}], dtype=float), np.diag([{nudges}])

def loglik(t):
    {"; ".join(f"{name} = {value}" for name, value in named)}
    return np.fmax({densities[0]}.sum(), -np.inf)

slopes = lambda f, t: np.array([(f(t + h) - f(t - h)) / (2 * h.sum()) for h in nudges])
score = lambda t: slopes(loglik, t)
hessian = lambda t: slopes(score, t)

{by_hand[0]}
with np.errstate(all="ignore"):  # they may try an impossible point
    cost = lambda t: -loglik(t)
    ends["BFGS"] = optimize.minimize(cost, start, jac=lambda t: -score(t), method="BFGS").x
    ends["Nelder-Mead"] = optimize.minimize(cost, start, method="Nelder-Mead").x
for method, t in ends.items():
    print(method, "at", *t, "loglik", loglik(t), "|score|", np.linalg.norm(score(t)))
    print("  eigenvalues", *np.linalg.eigvalsh(hessian(t)))"""
    r = f"""\
{heading}
x <- c({values})
start <- c({listed(start)}); nudges <- diag(c({nudges}), length(start))

loglik <- function(t) {{
  {"; ".join(f"{name} <- {value}" for name, value in in_r)}
  max(suppressWarnings(sum({densities[1]})), -Inf, na.rm = TRUE)
}}
slopes <- function(f, t) apply(nudges, 1, function(h) (f(t + h) - f(t - h)) / (2 * sum(h)))
score <- function(t) slopes(loglik, t)
hessian <- function(t) as.matrix(slopes(score, t))

{by_hand[1]}
for (method in c("BFGS", "Nelder-Mead")) {{  # R's own, which take other paths than SciPy's
  control <- list(fnscale = -1, warn.1d.NelderMead = FALSE)
  ends[[method]] <- optim(start, loglik, score, method = method, control = control)$par
}}
for (method in names(ends)) {{
  t <- ends[[method]]
  cat(method, "at", t, "loglik", loglik(t), "|score|", sqrt(sum(score(t)^2)), "\\n")
  cat("  eigenvalues", rev(eigen(hessian(t), symmetric = TRUE)$values), "\\n")
}}"""
    return Scripts(python, r)
