"""The lesson's Python and R."""

from mle_core.scripts.writing import (
    Scripts,
    assign,
    call,
    comment,
    define,
    each_of,
    joined,
    show,
    vector,
)

_PRIOR = Scripts("stats.beta.logpdf(par[0], <a>, <b>)", "dbeta(par, <a>, <b>, log = TRUE)")


def prior_lines(a: float, b: float) -> Scripts:
    """To follow the fit."""
    return joined(
        comment("Multiply by the prior, and climb the product."),
        assign("of_tosses", "loglik"),
        define("loglik", "par", gives=joined("of_tosses(par)", _PRIOR.filled(a=a, b=b), by=" + ")),
        show('"the product peaks at"', each_of(call("climb", vector([0.5])))),
    )
