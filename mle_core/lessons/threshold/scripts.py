"""The lesson's Python and R. Only numbers go into them, never typed text."""

from mle_core.lessons.threshold.signs import Signs
from mle_core.scripts.writing import Scripts, assign, define, joined, loop, row, script, show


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


_PHI = define("Phi", "z", gives=("stats.norm.cdf(z)", "pnorm(z)"))


def ridge_scripts(signs: Signs) -> Scripts:
    terms = Scripts(
        "m * np.log(Phi(-mu / sigma)) + (n - m) * np.log(Phi(mu / sigma))",
        "m * log(Phi(-mu / sigma)) + (n - m) * log(Phi(mu / sigma))",
    )
    return script(
        "The signs fix only the ratio mu / sigma: every pair with that ratio fits equally well.",
        joined(assign("m", signs.negatives), assign("n", signs.size)),
        _PHI,
        define("loglik", "mu, sigma", gives=terms),
        assign("ratio", ("-stats.norm.ppf(m / n)", "-qnorm(m / n)")),
        loop(
            "sigma", row(0.5, 1, 2), show("ratio * sigma", "sigma", "loglik(ratio * sigma, sigma)")
        ),
    )


def cost_scripts(signs: Signs) -> Scripts:
    kept = Scripts(
        "stats.norm.pdf(mu) ** 2 / (Phi(mu) * Phi(-mu))", "dnorm(mu)^2 / (Phi(mu) * Phi(-mu))"
    )
    none = "Phi(mu) ** n + Phi(-mu) ** n", "Phi(mu)^n + Phi(-mu)^n"
    return script(
        "What recording only signs costs, at some true means.",
        assign("n", signs.size),
        _PHI,
        loop("mu", row(0, 1, 2), show("mu", '"information kept"', kept, '"no MLE"', none)),
    )


def view_scripts(signs: Signs, view: str) -> Scripts:
    if view == "cost":
        return cost_scripts(signs)
    return (
        ridge_scripts(signs) if view == "ridge" and signs.in_mu.theta else threshold_scripts(signs)
    )
