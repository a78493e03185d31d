"""The lesson's Python and R. Only numbers go into them, never typed text."""

from mle_core.lessons.common.scripts import LOG_DENSITIES, with_data
from mle_core.lessons.roots.survey import Survey
from mle_core.scripts.writing import Scripts, listed


def roots_scripts(survey: Survey) -> Scripts:
    x = survey.values
    if survey.key == "uniform":
        python, r = (
            "print(x.max(), -len(x) * np.log(x.max()))",
            "cat(max(x), -length(x) * log(max(x)))",
        )
        return with_data("", python, r, x=x)
    if survey.key == "logit":
        python = """\
for a, b in [(0, 0), (-3, 2)]:  # the only root, then a higher point
    print(a, b, special.log_expit(-(a**2) - b**2 * (1 + a) ** 3))"""
        r = """\
a <- c(0, -3)  # the only root, then a higher point
b <- c(0, 2)
write(rbind(a, b, plogis(-a^2 - b^2 * (1 + a)^3, log.p = TRUE)), "", 3)"""
        return with_data("special", python, r)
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
    return with_data("optimize, stats", python, r, x=survey.values)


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
    densities, note = LOG_DENSITIES[survey.key], "Misses a root with no sign change on the grid."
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
    return with_data("optimize, stats", python, r, x=survey.values)
