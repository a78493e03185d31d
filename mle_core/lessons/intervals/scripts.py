"""Python and R for the three tests and their intervals. Only numbers go into them."""

from typing import NamedTuple

from mle_core.fitting import Status
from mle_core.lessons.common.examples import ExampleData
from mle_core.scripts.writing import Scripts, as_stand_in, literal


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
        return as_stand_in(interval_scripts(ExampleData("censored"), level))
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
