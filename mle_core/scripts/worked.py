"""Python and R that reproduce the worked examples. Only numbers go into them, never typed text."""

from mle_core.inference.lessons.bus import Arrivals
from mle_core.inference.lessons.covariance import Cloud
from mle_core.inference.lessons.inspection import Inspection
from mle_core.inference.lessons.threshold import Signs
from mle_core.scripts.writing import Scripts, listed, literal


def bus_scripts(arrivals: Arrivals) -> Scripts:
    minutes, note = listed(arrivals.result.sample.values), f"minutes after {arrivals.clock(0)}"
    python = f"""\
import numpy as np

x = np.array([{minutes}])  # {note}
lower, upper = x.min(), x.max()
loglik = -len(x) * np.log(upper - lower)
print(lower, upper, loglik)"""
    r = f"""\
x <- c({minutes})  # {note}
lower <- min(x)
upper <- max(x)
loglik <- sum(dunif(x, lower, upper, log = TRUE))
cat(lower, upper, loglik, "\\n")"""
    return Scripts(python, r)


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


def inspection_scripts(data: Inspection) -> Scripts:
    times, at, k = listed(data.times), literal(data.at), data.count
    ends = int((~data.unfinished).sum())
    python = f"""\
import numpy as np

t = np.array([{times}])
M, n = {at}, len(t)
k = {k}  # ended by M
ends = {ends}  # ended at all

print("count only:", -M / np.log(1 - k / n) if 0 < k < n else "no MLE")
print("times up to M:", np.minimum(t, M).sum() / k if k else "no MLE")
print("every time:", t.sum() / ends if ends else "no MLE")"""
    r = f"""\
t <- c({times})
M <- {at}
n <- length(t)
k <- {k}  # ended by M
ends <- {ends}  # ended at all

cat("count only:", if (0 < k && k < n) -M / log(1 - k / n) else "no MLE", "\\n")
cat("times up to M:", if (k > 0) sum(pmin(t, M)) / k else "no MLE", "\\n")
cat("every time:", if (ends > 0) sum(t) / ends else "no MLE", "\\n")"""
    return Scripts(python, r)


def covariance_scripts(cloud: Cloud) -> Scripts:
    """The likelihood needs only n and the mean products S, so the scripts start from those."""
    s11, s12, s22 = map(literal, cloud.scatter)
    note = "the mean products about the mean: all that the likelihood needs"
    if cloud.result.theta is None:
        refusal = "det S is zero up to rounding, so there is no MLE:"
        return Scripts(
            f'print("{refusal}", {s11} * {s22} - ({s12}) ** 2)',
            f'cat("{refusal}", {s11} * {s22} - ({s12})^2, "\\n")',
        )
    python = f"""\
import numpy as np
from scipy.optimize import minimize

n = {cloud.size}
# S holds {note}.
S = np.array([[{s11}, {s12}],
              [{s12}, {s22}]])

def sigma(p):  # log-Cholesky coordinates, in the data's own units
    L = np.sqrt(np.diag(S))[:, None] * [[np.exp(p[0]), 0], [p[1], np.exp(p[2])]]
    return L @ L.T

def minus_two_loglik(p):
    distances = np.trace(np.linalg.solve(sigma(p), S))
    return n * (2 * np.log(2 * np.pi) + np.linalg.slogdet(sigma(p))[1] + distances)

found = minimize(minus_two_loglik, [0, 0, 0], method="Nelder-Mead",
                 options={{"xatol": 1e-9, "maxfev": 5000}})
print(*sigma(found.x)[np.triu_indices(2)], found.fun)"""
    r = f"""\
n <- {cloud.size}
# S holds {note}.
S <- matrix(c({s11}, {s12},
              {s12}, {s22}), 2)

sigma <- function(p) {{  # log-Cholesky coordinates, in the data's own units
  L <- sqrt(diag(S)) * matrix(c(exp(p[1]), p[2], 0, exp(p[3])), 2)
  L %*% t(L)
}}
minus_two_loglik <- function(p) {{
  distances <- sum(diag(solve(sigma(p), S, tol = 0)))
  n * (2 * log(2 * pi) + log(det(sigma(p))) + distances)
}}
found <- optim(c(0, 0, 0), minus_two_loglik, control = list(reltol = 1e-15, maxit = 5000))
cat(sigma(found$par)[c(1, 2, 4)], found$value, "\\n")"""
    return Scripts(python, r)
