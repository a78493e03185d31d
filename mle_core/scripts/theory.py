"""Python and R for the theory lessons. Only numbers go into them, never typed text."""

from mle_core.inference.lessons.cramer_rao import EXAMPLES
from mle_core.inference.lessons.invariance import Induced
from mle_core.inference.lessons.root_survey import Survey
from mle_core.inference.lessons.sufficiency import SameSum, Window
from mle_core.sample import Array
from mle_core.scripts.writing import Scripts, listed, literal

_IMPORTS = "import numpy as np\nfrom scipy import {}\n\n"
_LOG_DENSITIES = {
    "normal": ("stats.norm.logpdf(x, t)", "dnorm(x, t, log = TRUE)"),
    "poisson": ("stats.poisson.logpmf(x, t)", "dpois(x, t, log = TRUE)"),
    "exponential": ("stats.expon.logpdf(x, scale=t)", "dexp(x, 1 / t, log = TRUE)"),
    "cauchy": ("stats.cauchy.logpdf(x, t)", "dcauchy(x, t, log = TRUE)"),
}


def _scripts(modules: str, python: str, r: str, **data: Array) -> Scripts:
    """The two bodies, after the imports and the `data`."""
    head = _IMPORTS.format(modules) if modules else "import numpy as np\n\n"
    return Scripts(
        head + "".join(f"{name} = np.array([{listed(x)}])\n" for name, x in data.items()) + python,
        "".join(f"{name} <- c({listed(x)})\n" for name, x in data.items()) + r,
    )


def invariance_scripts(key: str, example: Induced) -> Scripts:
    in_python, in_r = {
        "variance": ("p * (1 - p)", "p * (1 - p)"),
        "probit": ("-stats.norm.ppf(p)", "-qnorm(p)"),
        "sawtooth": ("3 * p % 1", "(3 * p) %% 1"),
        "rounded": ("np.floor(4 * p + 0.5) / 4", "floor(4 * p + 0.5) / 4"),
    }[key]
    k, n = example.successes, example.trials
    python = f"""\
p = np.arange({100 * n + 1}) / {100 * n}
gamma = {in_python}
best = np.argmax(stats.binom.logpmf({k}, {n}, p))
print(p[best], gamma[best])  # the likeliest p brings its gamma with it"""
    r = f"""\
p <- (0:{100 * n}) / {100 * n}
gamma <- {in_r}
best <- which.max(dbinom({k}, {n}, p, log = TRUE))
cat(p[best], gamma[best], "\\n")  # the likeliest p brings its gamma with it"""
    return _scripts("stats", python, r)


def roots_scripts(survey: Survey) -> Scripts:
    x = survey.values
    if survey.key == "uniform":
        python, r = (
            "print(x.max(), -len(x) * np.log(x.max()))",
            "cat(max(x), -length(x) * log(max(x)))",
        )
        return _scripts("", python, r, x=x)
    if survey.key == "logit":
        python = """\
for a, b in [(0, 0), (-3, 2)]:  # the only root, then a higher point
    print(a, b, special.log_expit(-(a**2) - b**2 * (1 + a) ** 3))"""
        r = """\
a <- c(0, -3)  # the only root, then a higher point
b <- c(0, 2)
write(rbind(a, b, plogis(-a^2 - b^2 * (1 + a)^3, log.p = TRUE)), "", 3)"""
        return _scripts("special", python, r)
    return _mixture_scripts(survey) if survey.key == "mixture" else _scan_scripts(survey)


def _mixture_scripts(survey: Survey) -> Scripts:
    start = listed(round(value, 1) for value in survey.best[0].theta)
    python = f"""\
cost = lambda t: -np.log(stats.norm.pdf(x[:, None], t).mean(axis=1)).sum()
middle = [x.mean(), x.mean()]  # always a root
for t in middle, optimize.minimize(cost, [{start}]).x:
    print(*t, -cost(t))"""
    r = f"""\
cost <- function(t) -sum(log((dnorm(x, t[1]) + dnorm(x, t[2])) / 2))
middle <- c(mean(x), mean(x))  # always a root
for (t in list(middle, nlminb(c({start}), cost)$par)) cat(t, -cost(t), "\\n")"""
    return _scripts("optimize, stats", python, r, x=survey.values)


def _scan_scripts(survey: Survey) -> Scripts:
    term = {
        "cauchy": "2 * (x - t) / (1 + (x - t) ** 2)",
        "normal": "x - t",
        "exponential": "(x - t) / t**2",
    }[survey.key]
    grids = (
        "np.unique(x[:, None] + np.linspace(-2, 2, 400))",
        'sort(outer(x, seq(-2, 2, len = 400), "+"))',
    )
    if survey.key == "exponential":
        grids = "[x.min() / 2, 2 * x.max()]", "c(min(x) / 2, 2 * max(x))"
    densities, note = _LOG_DENSITIES[survey.key], "Misses a root with no sign change on the grid."
    python = f"""\
score = lambda t: np.sum({term})
grid = {grids[0]}
# {note}
for i in np.flatnonzero(np.diff([score(t) > 0 for t in grid])):
    t = optimize.brentq(score, grid[i], grid[i + 1])
    print(t, {densities[0]}.sum())"""
    r = f"""\
score <- function(t) sum({term.replace(" ** ", "^").replace("**", "^")})
grid <- {grids[1]}
# {note}
for (i in which(diff(sapply(grid, score) > 0) != 0)) {{
  t <- uniroot(score, grid[i + 0:1], tol = 1e-12)$root
  cat(t, sum({densities[1]}), "\\n")
}}"""
    return _scripts("optimize, stats", python, r, x=survey.values)


def sum_scripts(example: SameSum) -> Scripts:
    in_python, in_r = _LOG_DENSITIES[example.model.family]
    places = listed(round(example.values.mean() + step, 2) for step in (0.5, 1, 2))
    python = f"""\
loglik = lambda x, t: {in_python}.sum()
for t in [{places}]:  # is the gap the same everywhere?
    print(t, loglik(b, t) - loglik(a, t))"""
    r = f"""\
loglik <- function(x, t) sum({in_r})
for (t in c({places})) {{  # is the gap the same everywhere?
  cat(t, loglik(b, t) - loglik(a, t), "\\n")
}}"""
    return _scripts("stats", python, r, a=example.values, b=example.twin.round(12))


def window_scripts(example: Window) -> Scripts:
    python = """\
low, high = x.max() - 0.5, x.min() + 0.5  # every theta between these is an MLE
print(low, high, *(low + (high - low) * np.cos(x[[0, -1]]) ** 2))"""
    r = """\
low <- max(x) - 0.5  # every theta from low to high is an MLE
high <- min(x) + 0.5
cat(low, high, low + (high - low) * cos(x[c(1, length(x))])^2, "\\n")"""
    return _scripts("", python, r, x=example.values)


_MEAN = ("x.mean()", "mean(x)")
#: How each language draws a sample, and then how each estimates from it.
_EXPERIMENTS = {
    "exponential": ("rng.exponential(t, n)", "rexp(n, 1 / t)", *_MEAN),
    "bernoulli": ("rng.binomial(1, t, n)", "rbinom(n, 1, t)", *_MEAN),
    "poisson": ("rng.poisson(t, n)", "rpois(n, t)", *_MEAN),
    "normal": ("rng.normal(t, 1, n)", "rnorm(n, t)", *_MEAN),
    "rate": ("rng.exponential(1 / t, n)", "rexp(n, t)", "1 / x.mean()", "1 / mean(x)"),
    "uniform": (
        "rng.uniform(0, t, n)", "runif(n, 0, t)", "(n + 1) / n * x.max()", "(n + 1) / n * max(x)"
    ),
    "variance": (
        "rng.normal(0, t**0.5, n)", "rnorm(n, 0, sqrt(t))", "x.var()", "mean((x - mean(x))^2)"
    ),
    "cauchy": (
        "t + rng.standard_cauchy(n)",
        "rcauchy(n, t)",
        "(g := np.ravel(x[:, None] + np.linspace(-1, 1, 21)))[\n"
        "        np.log1p((x - g[:, None]) ** 2).sum(axis=1).argmin()]  # the MLE, on a grid",
        '(g <- c(outer(x, seq(-1, 1, 0.1), "+")))[\n'
        '    which.min(colSums(log1p(outer(x, g, "-")^2)))]  # the MLE, on a grid',
    ),
}  # fmt: skip


def bound_scripts(key: str, truth: float, size: int) -> Scripts:
    draw, draw_in_r, estimate, estimate_in_r = _EXPERIMENTS[key]
    bound = f"{EXAMPLES[key].bound(truth, size):.6g}"
    python = f"""\
t, n, rng = {literal(truth)}, {size}, np.random.default_rng(1)

def estimate(x):
    return {estimate}

estimates = [estimate({draw}) for _ in range(4000)]
print(np.mean(estimates), np.var(estimates, ddof=1))  # 1/I is {bound}"""
    r = f"""\
t <- {literal(truth)}
n <- {size}
set.seed(1)
estimate <- function(x) {{
  {estimate_in_r}
}}
estimates <- replicate(4000, estimate({draw_in_r}))
cat(mean(estimates), var(estimates), "\\n")  # 1/I is {bound}"""
    return _scripts("", python, r)
