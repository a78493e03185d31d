"""The lesson's Python and R."""

from mle_core.lessons.threshold.signs import Signs
from mle_core.scripts import tools
from mle_core.scripts.any_fit import write_scripts
from mle_core.scripts.writing import (
    Scripts,
    array,
    assign,
    comment,
    define,
    each_of,
    entry,
    joined,
    loop,
    row,
    show,
    vector,
)

_PHI = define("Phi", "z", gives=("stats.norm.cdf(z)", "pnorm(z)"))
_KEPT = "stats.norm.pdf(mu) ** 2 / (Phi(mu) * Phi(-mu))", "dnorm(mu)^2 / (Phi(mu) * Phi(-mu))"


def _ridge() -> Scripts:
    ratio = "np.array([par[0] / par[1]])", "par[1] / par[2]"
    return joined(
        comment("With sigma unknown too, the signs fix only mu / sigma: a ridge of ties."),
        assign("of_ratio", "loglik"),
        define("loglik", "par", assign("ratio", ratio), gives="of_ratio(ratio)"),
        assign("ridge", array(entry("mle", 0), 1)),
        assign("step", vector([0.1, 0.1])),
        loop(
            "sigma",
            row(0.5, 1, 2),
            show('"tie"', each_of("(sigma * ridge)"), "loglik(sigma * ridge)"),
        ),
        show('"eigenvalues at sigma = 1:"', tools.eigenvalues("hessian(ridge)")),
    )


def _cost(size: int) -> Scripts:
    lost = show('"mu"', "mu", '"information kept"', _KEPT, '"no MLE"', "Phi(mu)**n + Phi(-mu)**n")
    heading = comment("What recording only signs costs, at some true means.")
    return joined(heading, assign("n", size), _PHI, loop("mu", row(0, 1, 2), lost))


def view_scripts(signs: Signs, view: str) -> Scripts:
    more = _ridge() if view == "ridge" and signs.in_mu.theta else ""
    return write_scripts(signs.in_mu, _cost(signs.size) if view == "cost" else more, level=0.95)
