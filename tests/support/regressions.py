"""Seeded regressions, drawn by SciPy, and their log-likelihoods as SciPy states them."""

import numpy as np
import pandas as pd
from scipy import special, stats

INVERSE_LINKS = {
    "logit": special.expit,
    "probit": special.ndtr,
    "cloglog": lambda eta: -np.expm1(-np.exp(eta)),
}
#: Each family and link, with the true value of the other parameter.
MODELS = [
    ("normal", None, 2.0),
    ("lognormal", None, 0.4),
    *((family, link, None) for family in ("bernoulli", "binomial") for link in INVERSE_LINKS),
    ("poisson", None, None),
    ("exponential", None, None),
    ("negative_binomial", None, 1.5),
    ("gamma", None, 3.0),
    ("weibull", None, 1.7),
]
TRUTH = np.array([0.3, 0.5, -0.04, 0.6, -0.4])


def distribution(family, link, eta, other=None, trials=1, exposure=1):
    mean = np.exp(eta) * exposure
    return {
        "normal": lambda: stats.norm(eta, other**0.5),
        "lognormal": lambda: stats.lognorm(other**0.5, scale=mean),
        "bernoulli": lambda: stats.bernoulli(INVERSE_LINKS[link](eta)),
        "binomial": lambda: stats.binom(trials, INVERSE_LINKS[link](eta)),
        "poisson": lambda: stats.poisson(mean),
        "exponential": lambda: stats.expon(scale=mean),
        "negative_binomial": lambda: stats.nbinom(other, other / (other + mean)),
        "gamma": lambda: stats.gamma(other, scale=mean),
        "weibull": lambda: stats.weibull_min(other, scale=mean),
    }[family]()


def simulated(family, link, other, seed, rows=120):
    """The responses, `fit`'s other arguments, and the design matrix."""
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "dose": rng.normal(size=rows),
            "age": rng.uniform(0, 20, rows),
            "site": rng.choice(["north", "east", "south"], rows),
        }
    )
    groups = [table["site"] == level for level in ("north", "south")]
    design = np.column_stack([np.ones(rows), table["dose"], table["age"], *groups])
    sizes = {}
    if family == "binomial":
        sizes["trials"] = rng.integers(1, 12, rows)
    if family in ("poisson", "negative_binomial"):
        sizes["exposure"] = rng.uniform(1, 6, rows)
    y = distribution(family, link, design @ TRUTH, other, **sizes).rvs(rows, random_state=rng)
    return y * 1.0, {"covariates": table, "link": link, **sizes}, design


def scipy_loglik(family, arguments, design, theta, lower, upper, weights):
    sizes = {key: arguments[key] for key in ("trials", "exposure") if key in arguments}
    count = design.shape[1]
    law = distribution(family, arguments["link"], design @ theta[:count], *theta[count:], **sizes)
    with np.errstate(all="ignore"):
        exact = law.logpmf(lower) if hasattr(law.dist, "pmf") else law.logpdf(lower)
        return weights @ np.where(lower == upper, exact, np.log(law.sf(lower) - law.sf(upper)))
