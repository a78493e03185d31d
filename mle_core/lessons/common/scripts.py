"""Pieces of Python and R that several lessons' scripts share."""

from mle_core.sample import Array
from mle_core.scripts.writing import Scripts, listed

_IMPORTS = "import numpy as np\nfrom scipy import {}\n\n"


LOG_DENSITIES = {
    "normal": ("stats.norm.logpdf(x, t)", "dnorm(x, t, log = TRUE)"),
    "poisson": ("stats.poisson.logpmf(x, t)", "dpois(x, t, log = TRUE)"),
    "exponential": ("stats.expon.logpdf(x, scale=t)", "dexp(x, 1 / t, log = TRUE)"),
    "cauchy": ("stats.cauchy.logpdf(x, t)", "dcauchy(x, t, log = TRUE)"),
}


def with_data(modules: str, python: str, r: str, **data: Array) -> Scripts:
    """The two bodies, after the imports and the `data`."""
    head = _IMPORTS.format(modules) if modules else "import numpy as np\n\n"
    return Scripts(
        head + "".join(f"{name} = np.array([{listed(x)}])\n" for name, x in data.items()) + python,
        "".join(f"{name} <- c({listed(x)})\n" for name, x in data.items()) + r,
    )
