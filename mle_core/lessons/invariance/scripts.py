"""The lesson's Python and R. Only numbers go into them, never typed text."""

from mle_core.lessons.common.scripts import with_data
from mle_core.lessons.invariance.induced import Induced
from mle_core.scripts.writing import Scripts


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
    return with_data("stats", python, r)
