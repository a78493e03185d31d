"""The lesson's Python and R. Only numbers go into them, never typed text."""

from mle_core.lessons.threshold.signs import Signs
from mle_core.scripts.writing import Scripts


def threshold_scripts(signs: Signs) -> Scripts:
    m, n = signs.negatives, signs.size
    refusal = "All signs agree, so there is no MLE."
    python = f"""\
from scipy import optimize, stats

m, n = {m}, {n}

def loglik(mu):
    return m * stats.norm.logcdf(-mu) + (n - m) * stats.norm.logcdf(mu)

if 0 < m < n:
    formula = -stats.norm.ppf(m / n)
    search = optimize.minimize_scalar(lambda mu: -loglik(mu)).x
    print(formula, search, loglik(formula))
else:
    print("{refusal}")"""
    r = f"""\
m <- {m}
n <- {n}
loglik <- function(mu) m * pnorm(-mu, log.p = TRUE) + (n - m) * pnorm(mu, log.p = TRUE)

if (0 < m && m < n) {{
  formula <- -qnorm(m / n)
  search <- optimize(loglik, c(-8, 8), maximum = TRUE, tol = 1e-9)$maximum
  cat(formula, search, loglik(formula), "\\n")
}} else cat("{refusal}\\n")"""
    return Scripts(python, r)
