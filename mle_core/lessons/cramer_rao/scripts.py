"""The lesson's Python and R. Only numbers go into them, never typed text."""

from mle_core.lessons.common.scripts import with_data
from mle_core.lessons.cramer_rao.bound import EXAMPLES
from mle_core.scripts.writing import Scripts, literal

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
    return with_data("", python, r)
