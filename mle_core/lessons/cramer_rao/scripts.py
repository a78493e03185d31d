"""The lesson's Python and R."""

import numpy as np
import sympy as sp

from mle_core.inference.simulation import MOST_SEARCHED
from mle_core.lessons.common import one_parameter as models
from mle_core.lessons.cramer_rao.bound import EXAMPLES, GROWTH, SAMPLES, BoundExample
from mle_core.lessons.cramer_rao.settings import Settings
from mle_core.models import FAMILIES
from mle_core.scripts.formulas import written
from mle_core.scripts.repeating import AGREEMENT, ERRORS, MOMENTS
from mle_core.scripts.writing import (
    Piece,
    Scripts,
    assign,
    comment,
    define,
    indented,
    joined,
    loop,
    quoted,
    row,
    script,
    show,
    vector,
)

_HIGHEST_PEAK = Scripts(
    """\
grid = np.ravel(x[:, None] + np.linspace(-1, 1, 9))
best = max(grid, key=lambda t: loglik(x, t))
return optimize.minimize_scalar(lambda t: -loglik(x, t), bounds=best + np.array([-0.3, 0.3])).x""",
    """\
grid <- c(outer(x, seq(-1, 1, 0.25), "+"))
best <- grid[which.max(sapply(grid, loglik, x = x))]
optimize(loglik, best + c(-0.3, 0.3), x = x, maximum = TRUE, tol = 1e-8)$maximum""",
)
_DRAW = Scripts(
    "rng = np.random.default_rng(<seed> + <sizes>.index(n))\n"
    "estimates = np.array([<factor>mle(quantile(rng.random(n))) for _ in range(<count>)])",
    "set.seed(<seed> + n)\nestimates <- replicate(<count>, <factor>mle(quantile(runif(n))))",
)


def _mle(example: BoundExample) -> Scripts:
    """As `BoundExample.closed_form` has it, or by a search where there is no formula."""
    model = example.model
    if model is models.CAUCHY_LOCATION:
        body = indented(_HIGHEST_PEAK)
        search = Scripts("def mle(x):\n<body>", "mle <- function(x) {\n<body>\n}").filled(body=body)
        return joined(model.as_function("loglik"), search, by="\n\n")
    if model is models.NORMAL_VARIANCE:
        return define("mle", "x", gives=("x.var()", "mean((x - mean(x))^2)"))
    if not example.regular:
        return define("mle", "x", gives="max(x)")
    average = assign("average", ("x.mean()", "mean(x)"))
    return define("mle", "x", average, gives=written(model.convert(sp.Symbol("average"))))


def _score_scripts(example: BoundExample, settings: Settings) -> Scripts:
    assert settings.data is not None
    model, t = example.model, sp.Symbol("t")
    x = example.read(settings.data)
    slopes: list[Piece] = [
        model.as_function("score", 1),
        define("information", "t", gives=written(example.information(t, len(x)))),
        model.as_function("curvature", 2),
        show('"curvature"', "curvature(x, mle(x))", '"information"', "information(mle(x))"),
        comment("Where does a step of score / information land, from either side of the MLE?"),
        loop("t", row("0.9 * mle(x)", "1.1 * mle(x)"),
             show('"from"', "t", '"to"', "t + score(x, t) / information(t)")),
    ]  # fmt: skip
    inside = example.regular and model.loglik(1.1 * example.estimates(x)[0], x) > -np.inf
    return script(
        "The MLE, and the step that the score takes towards it.",
        assign("x", vector(x)),
        _mle(example),
        show('"MLE"', "mle(x)"),
        *slopes * bool(inside),
    )


def bound_scripts(settings: Settings) -> Scripts:
    example = EXAMPLES[settings.model]
    if settings.data is not None:
        return _score_scripts(example, settings)
    model, family = example.model, FAMILIES[example.model.family]
    assert family.spelling and family.spelling.quantile
    truth = map(assign, family.names, map(float, model.theta(settings.truth)))
    sizes = row(*(settings.size * growth for growth in GROWTH))
    draw = _DRAW.filled(
        sizes=sizes,
        seed=settings.seed * len(GROWTH),
        factor="" if example.regular else "(n + 1) / n * ",
        count=MOST_SEARCHED if model is models.CAUCHY_LOCATION else SAMPLES,
    )
    t, n = sp.symbols("t n")
    theory = {"1/I": 1 / example.information(t, n)}
    theory |= {"exact variance": example.variance(t, n)} if example.variance else {}
    found = show('"n"', "n", '"mean"', "average", '"variance"', "variance")
    known = (show(quoted(title), written(formula)) for title, formula in theory.items())
    return script(
        "The estimator over many samples.",
        AGREEMENT,
        define("quantile", "u", *truth, gives=family.spelling.quantile),
        _mle(example),
        joined(assign("t", settings.truth), loop("n", sizes, draw, MOMENTS, found, ERRORS, *known)),
    )
