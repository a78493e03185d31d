"""Python and R that reproduce the normal lesson."""

from mle_core.lessons.normal.variants import NormalFit
from mle_core.scripts.writing import Scripts, listed


def normal_scripts(fitted: NormalFit) -> Scripts:
    values = listed(fitted.result.sample.values)
    logged, known = fitted.variant.logged, bool(fitted.variant.fixed)
    model = "lognorm(np.sqrt(sigma2), scale=np.exp(mu))" if logged else "norm(mu, np.sqrt(sigma2))"
    y = "np.log(x)" if logged else "x"
    python = f"""\
import numpy as np
from scipy import stats

x = np.array([{values}], dtype=float)
n = len(x)
mu = {"0  # known" if known else f"{y}.mean()"}
sigma2 = np.mean(({y} - mu) ** 2)  # divisor n
loglik = stats.{model}.logpdf(x).sum()
hessian = np.diag([{"" if known else "-n / sigma2, "}-n / (2 * sigma2**2)])
print(mu, sigma2, loglik)
print(*np.linalg.eigvalsh(hessian))"""
    y, curvature = "log(x)" if logged else "x", "-n / (2 * sigma2^2)"
    r = f"""\
x <- c({values})
n <- length(x)
mu <- {"0  # known" if known else f"mean({y})"}
sigma2 <- mean(({y} - mu)^2)  # divisor n; var() uses n - 1
loglik <- sum({"dlnorm" if logged else "dnorm"}(x, mu, sqrt(sigma2), log = TRUE))
hessian <- {f"matrix({curvature})" if known else f"diag(c(-n / sigma2, {curvature}))"}
cat(mu, sigma2, loglik, "\\n")
cat(sort(eigen(hessian)$values), "\\n")"""
    return Scripts(python, r)
