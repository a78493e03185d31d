"""The same script in two languages. Its ending depends on the kind of maximum."""

from typing import NamedTuple


class Language(NamedTuple):
    imports: str
    gets: str
    vector: str
    row: str
    read_file: str
    file_column: str
    exact: str
    censored: str
    intervals_note: str
    intervals: str
    multivariate: str
    loglik: str
    evaluate: str
    regular: str
    irregular: str
    no_maximum: str


_CLIMB = "# Climb from a rough value near the highest peak: other starts may find lower ones."
_CURVATURE = "# The observed information is minus the Hessian of the log-likelihood."
_NUDGE = "# An optimiser cannot be trusted here. Check that no small step raises the likelihood."
_INTERVALS = "# Each value lies in (lower, upper]. Equal ends mean that it is known exactly."
_WAY_UP = "# There is no estimate to find. These points lie on the way up."

PYTHON = Language(
    imports="import numpy as np\nfrom scipy import optimize, stats",
    gets="=",
    vector="np.array([{}], dtype=float)",
    row="[{}]",
    read_file='data = np.genfromtxt("{}", delimiter=",", names=True)',
    file_column='data["{}"]',
    exact="terms = {density}",
    censored="""terms = np.where(
        censored == 1,
        {survival},
        {density},
    )""",
    intervals_note=f"{_INTERVALS}\ninf = np.inf",
    intervals="""def survival(x):
        return np.exp({survival})

    exact = lower == upper
    x = lower[exact]
    terms = np.empty(len(lower))
    terms[exact] = {density}
    terms[~exact] = np.log(survival(lower[~exact]) - survival(upper[~exact]))""",
    multivariate="""centred = np.column_stack([{x}]) - [{mean}]
    root = np.linalg.cholesky([{sigma}])
    whitened = np.linalg.solve(root, centred.T)
    terms = stats.norm.logpdf(whitened).sum(axis=0) - np.log(root.diagonal()).sum()""",
    loglik="""
def loglik({parameters}):
    {terms}
    return np.sum({weighted})
""",
    evaluate='print("loglik", loglik())',
    regular=f"""{_CLIMB}
names = {{names}}
start = {{start}}
step = {{step}}


def drop(z):
    return -loglik(*(start + step * z))


basis = np.eye(len(start))
z = optimize.minimize(drop, np.zeros(len(start)), method="Powell", tol=1e-13).x

{_CURVATURE}
h = 0.1
information = np.array([
    [drop(z + u + v) - drop(z + u - v) - drop(z - u + v) + drop(z - u - v) for u in h * basis]
    for v in h * basis
]) / (4 * h**2)
errors = step * np.sqrt(np.linalg.inv(information).diagonal())

for name, estimate, error in zip(names, start + step * z, errors):
    print(name, estimate, "standard error", error)
print("loglik", -drop(z))""",
    irregular=f"""{_NUDGE}
names = {{names}}
estimate = {{estimate}}
step = {{step}}

for name, value, move in zip(names, estimate, np.diag(step)):
    # nan or -inf: that step is impossible.
    print(name, value, "either side", loglik(*(estimate - move)), loglik(*(estimate + move)))
print("loglik", loglik(*estimate))""",
    no_maximum=f"""{_WAY_UP}
names = {{names}}
points = [
    {{points}}
]
for point in points:
    print("loglik", loglik(*point), "at", dict(zip(names, point)))""",
)

R = Language(
    imports="",
    gets="<-",
    vector="c({})",
    row="c({})",
    read_file='data <- read.csv("{}")',
    file_column="data${}",
    exact="terms <- {density}",
    censored="""terms <- ifelse(
    censored == 1,
    {survival},
    {density}
  )""",
    intervals_note=f"{_INTERVALS}\ninf <- Inf",
    intervals="""survival <- function(ends) {{
    x <- ends[is.finite(ends)]
    replace(as.numeric(ends < 0), is.finite(ends), exp({survival}))
  }}
  exact <- lower == upper
  x <- lower[exact]
  terms <- numeric(length(lower))
  terms[exact] <- {density}
  terms[!exact] <- log(survival(lower[!exact]) - survival(upper[!exact]))""",
    multivariate="""centred <- rbind({x}) - c({mean})
  root <- t(chol(rbind({sigma})))
  terms <- colSums(dnorm(forwardsolve(root, centred), log = TRUE)) - sum(log(diag(root)))""",
    loglik="""loglik <- function({parameters}) {{
  {terms}
  sum({weighted})
}}
loglik_at <- function(theta) do.call(loglik, as.list(theta))
options(digits = 15)""",
    evaluate='cat("loglik", loglik(), "\\n")',
    regular=f"""{_CLIMB}
names <- {{names}}
start <- {{start}}
step <- {{step}}
drop <- function(z) -loglik_at(start + step * z)
control <- list(reltol = 1e-15, maxit = 1000, ndeps = rep(0.1, length(start)))
z <- optim(0 * start, drop, method = "BFGS", control = control)$par

{_CURVATURE}
information <- optimHess(z, drop, control = control)
errors <- step * sqrt(diag(solve(information)))

for (i in seq_along(z)) cat(names[i], start[i] + step[i] * z[i], "standard error", errors[i], "\\n")
cat("loglik", -drop(z), "\\n")""",
    irregular=f"""{_NUDGE}
names <- {{names}}
estimate <- {{estimate}}
step <- {{step}}

for (i in seq_along(estimate)) {{{{
  move <- step * (seq_along(step) == i)
  # NaN or -Inf: that step is impossible.
  sides <- suppressWarnings(c(loglik_at(estimate - move), loglik_at(estimate + move)))
  cat(names[i], estimate[i], "either side", sides, "\\n")
}}}}
cat("loglik", loglik_at(estimate), "\\n")""",
    no_maximum=f"""{_WAY_UP}
names <- {{names}}
points <- list(
    {{points}}
)
for (point in points) cat("loglik", loglik_at(point), "at", paste(names, "=", point), "\\n")""",
)
