"""The lesson's Python and R. Only numbers go into them, never typed text."""

from mle_core.fitting import fit
from mle_core.lessons.common.two_means import TWO_MEANS
from mle_core.lessons.roots.survey import LINES, Survey
from mle_core.scripts.any_fit import write_scripts
from mle_core.scripts.writing import (
    Scripts,
    array,
    assign,
    define,
    each_of,
    joined,
    script,
    show,
    vector,
)

_ONE_SUCCESS = Scripts(
    "special.log_expit(-(a**2) - b**2 * (1 + a) ** 3)",
    "plogis(-a^2 - b^2 * (1 + a)^3, log.p = TRUE)",
)
_SCAN = Scripts(
    """\
grid = np.union1d(x[:, None] + np.linspace(-2, 2, 400), x / 2)
grid = grid[np.isfinite([loglik(x, t) for t in grid])]
for i in np.flatnonzero(np.diff([score(x, t) > 0 for t in grid])):
    t = optimize.brentq(lambda t: score(x, t), grid[i], grid[i + 1], xtol=1e-300)
    print(t, loglik(x, t))""",
    """\
grid <- sort(c(outer(x, seq(-2, 2, len = 400), "+"), x / 2))
grid <- grid[is.finite(sapply(grid, loglik, x = x))]
for (i in which(diff(sapply(grid, score, x = x) > 0) != 0)) {
  t <- uniroot(score, grid[i + 0:1], x = x, tol = 1e-300)$root
  cat(t, loglik(x, t), "\\n")
}""",
)


def roots_scripts(survey: Survey) -> Scripts:
    data = assign("x", vector(survey.values))
    if survey.key == "logit":
        lines = joined(show(0, 0, "loglik(0, 0)"), show(-3, 2, "loglik(-3, 2)"))
        loglik = define("loglik", "a, b", gives=_ONE_SUCCESS)
        return script("The only root, then a higher point.", loglik, lines)
    if survey.key == "mixture":
        middle = assign("middle", array(*[("x.mean()", "mean(x)")] * 2), "always a root")
        return write_scripts(
            fit(TWO_MEANS, survey.values),
            middle,
            show('"root"', each_of("middle"), "loglik(middle)"),
        )
    model = LINES[survey.key]
    if not survey.roots:
        heading = "The score has no root. The maximum is at the largest value."
        return script(
            heading, data, model.as_function("loglik"), show("max(x)", "loglik(x, max(x))")
        )
    heading = "Each root of the score. One with no change of sign on the grid is missed."
    return script(heading, data, model.as_function("loglik"), model.as_function("score", 1), _SCAN)
