"""The lesson's Python and R."""

from mle_core.lessons.cells.mixture import MIXTURE_STEPS, VALUES
from mle_core.lessons.cells.settings import Settings
from mle_core.lessons.cells.tables import EM_STEPS, Counted
from mle_core.scripts.formulas import written
from mle_core.scripts.writing import Scripts, joined, listed, literal


def _table(counted: Counted) -> Scripts:
    counts = listed(counted.counts)
    chances = joined(*map(written, counted.likelihood.model.formulas), by=", ")
    python = f"""\
import numpy as np
from scipy import optimize, special

counts = np.array([{counts}])
chances = lambda t: np.array([{chances.python}])
loglik = lambda t: special.xlogy(counts, chances(t)).sum()
"""
    r = f"""\
options(digits = 10)
counts <- c({counts})
chances <- function(t) c({chances.r})
loglik <- function(t) sum((counts * log(chances(t)))[counts > 0])
"""
    return Scripts(python, r)


def _fitting(counted: Counted) -> Scripts:
    python, r = _table(counted)
    python += """
t = optimize.fminbound(lambda t: -loglik(t), 0, 1, xtol=1e-12)
expected = counts.sum() * chances(t)
print("t", t, "loglik", loglik(t))
print("expected", *expected)
print("Pearson", ((counts - expected) ** 2 / expected).sum())
print("likelihood ratio", 2 * special.xlogy(counts, counts / expected).sum())"""
    r += """
t <- optimize(loglik, c(0, 1), maximum = TRUE, tol = 1e-12)$maximum
expected <- sum(counts) * chances(t)
cat("t", t, "loglik", loglik(t), "\\n")
cat("expected", expected, "\\n")
cat("Pearson", sum((counts - expected)^2 / expected), "\\n")
cat("likelihood ratio", 2 * sum((counts * log(counts / expected))[counts > 0]), "\\n")"""
    return Scripts(python, r)


def _em(counted: Counted, start: float) -> Scripts:
    python, r = _table(counted)
    python += f"""
t = {literal(start)}
for step in range({EM_STEPS}):
    y = counts[0] * t / (2 + t)  # E step
    t = (y + counts[3]) / (y + counts[1:].sum())  # M step
    print("t", t, "loglik", loglik(t))"""
    r += f"""
t <- {literal(start)}
for (step in 1:{EM_STEPS}) {{
  y <- counts[1] * t / (2 + t)  # E step
  t <- (y + counts[4]) / (y + sum(counts[-1]))  # M step
  cat("t", t, "loglik", loglik(t), "\\n")
}}"""
    return Scripts(python.replace("optimize, ", ""), r)


def _mixture(a: float, b: float) -> Scripts:
    python = f"""\
import numpy as np
from scipy import stats

x = np.array([{listed(VALUES)}])
bells = lambda a, b: (2/3 * stats.norm.pdf(x, a), 1/3 * stats.norm.pdf(x, b))

a, b = {listed([a, b])}
for step in range({MIXTURE_STEPS}):
    big, small = bells(a, b) / sum(bells(a, b))  # E step
    a, b = np.average(x, weights=big), np.average(x, weights=small)  # M step
print("a", a, "b", b, "loglik", np.log(sum(bells(a, b))).sum())"""
    r = f"""\
options(digits = 10)
x <- c({listed(VALUES)})
bells <- function(a, b) cbind(2/3 * dnorm(x, a), 1/3 * dnorm(x, b))

a <- {literal(a)}; b <- {literal(b)}
for (step in 1:{MIXTURE_STEPS}) {{
  shares <- proportions(bells(a, b), 1)  # E step
  a <- weighted.mean(x, shares[, 1]); b <- weighted.mean(x, shares[, 2])  # M step
}}
cat("a", a, "b", b, "loglik", sum(log(rowSums(bells(a, b)))), "\\n")"""
    return Scripts(python, r)


def cells_scripts(settings: Settings) -> Scripts:
    if settings.counted is None:
        return _mixture(*settings.start)
    if settings.view == "em":
        return _em(settings.counted, *settings.start)
    return _fitting(settings.counted)
