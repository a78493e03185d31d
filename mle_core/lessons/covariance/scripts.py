"""The lesson's Python and R. Only numbers go into them, never typed text."""

from mle_core.lessons.covariance.cloud import Cloud
from mle_core.scripts.writing import Scripts, literal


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
