"""Python and R for the race between optimisers. Only numbers go into them."""

import numpy as np

from mle_core.fitting import FitResult, Status
from mle_core.lessons.common.examples import EXAMPLES, ExampleData
from mle_core.lessons.common.two_means import TWO_MEANS
from mle_core.models import ScalarModel
from mle_core.scripts.writing import Scripts, as_stand_in, listed, literal
from mle_core.search.endings import Ending
from mle_core.search.optimisers import Optimiser, follow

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
    likelihood, densities = result.likelihood, _log_densities(result)
    newton = follow(likelihood, Optimiser.NEWTON, start)
    peaked = result.status in (Status.INTERIOR, Status.NOT_UNIQUE)
    second_derivatives = likelihood.derivatives_at(np.array(result.anchor)[likelihood.free])[
        2
    ].diagonal()
    if (
        not (densities and peaked and (second_derivatives < 0).all())
        or newton.ending is Ending.CANNOT_START
    ):
        return as_stand_in(optimiser_scripts(ExampleData("weibull"), _OPENING_START))
    by_hand = (f"{_NO_ROOT}ends = {{}}", f"{_NO_ROOT}ends <- list()")
    if newton.ending in _AT_A_ROOT:
        by_hand = _newton(newton.steps + 2)
    x = result.sample.values
    values = listed(x if problem.typed else (float(f"{value:.5g}") for value in x))
    nudges = listed(float(f"{1e-3 / np.sqrt(-each):.0e}") for each in second_derivatives)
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
