"""Code to follow a fit's script: a function of its parameters, a test, and a bootstrap."""

import math

import sympy as sp

from mle_core.fitting import FitResult, likelihood_ratio_test
from mle_core.fitting.derived import Derived
from mle_core.inference.hypotheses import Interval
from mle_core.scripts import climbing, tools
from mle_core.scripts.formulas import written
from mle_core.scripts.kinds import listing_of
from mle_core.scripts.listing import Listing
from mle_core.scripts.writing import (
    Piece,
    Scripts,
    assign,
    both,
    call,
    comment,
    define,
    each_of,
    entry,
    joined,
    row,
    script,
    show,
)
from mle_core.search.theory import RatioLaw

_DELTA = Scripts(
    "np.sqrt(slopes(g, mle) @ covariance(mle) @ slopes(g, mle))",
    "sqrt(slopes(g, mle) %*% covariance(mle) %*% t(slopes(g, mle)))",
)
_ROUND_AXES = Scripts(
    "axes = np.linalg.cholesky(covariance(mle))", "axes <- t(chol(covariance(mle)))"
)
_PLAIN_AXES = Scripts("axes = np.diag(step)", "axes <- diag(step, length(step))")
_ALONG_ONE = Scripts(
    """\
ends = <ends>
places = np.arange(len(mle))
values = [g(np.where(places == <i>, each, mle)) for each in [*ends, *np.linspace(*ends, 2001)]]
ends = np.nanmin(values), np.nanmax(values)""",
    """\
ends <- <ends>
tried <- c(ends, ends[1] + diff(ends) * seq(0, 1, length.out = 2001))
ends <- range(sapply(tried, function(each) g(replace(mle, <i>, each))), na.rm = TRUE)""",
)
_EXTREMES = Scripts(
    """\
def allowed_point(u):
    # Head along u, and stop at or before the place where the test first rejects.
    size = np.linalg.norm(u)
    move = axes @ u / size
    drop = lambda reach: 2 * (loglik(mle) - loglik(mle + reach * move))
    return mle + np.sin(size) ** 2 * min(interval(drop, <cut>, [0, 0], 1)[1], 1e5) * move
def extreme(sign):
    cost = lambda u: sign * np.nan_to_num(g(allowed_point(u))) / <width>
    tries = np.random.default_rng(0).normal(size=(60, len(mle)))
    u = min(1.5 * tries / np.linalg.norm(tries, axis=1, keepdims=True), key=cost)
    return g(allowed_point(optimize.minimize(cost, u, method=<method>, tol=1e-7).x))
ends = extreme(1), extreme(-1)""",
    """\
allowed_point <- function(u) {
  # Head along u, and stop at or before the place where the test first rejects.
  size <- sqrt(sum(u^2))
  move <- c(axes %*% u) / size
  drop <- function(reach) 2 * (loglik(mle) - loglik(mle + reach * move))
  mle + sin(size)^2 * min(interval(drop, <cut>, c(0, 0), 1)[2], 1e5) * move
}
extreme <- function(sign) {
  cost <- function(u) sign * g(allowed_point(u)) / <width>
  set.seed(0)
  tries <- matrix(rnorm(60 * length(mle)), 60)
  tries <- 1.5 * tries / sqrt(rowSums(tries^2))
  u <- tries[which.min(apply(tries, 1, cost)), ]
  g(allowed_point(optim(u, cost, method = <method>, control = list(reltol = 1e-12))$par))
}
ends <- c(extreme(1), extreme(-1))""",
)


def function_script(function: Derived, level: float, ends: Interval | None) -> Scripts:
    """`ends` are those of its interval, if it has one."""
    result, heading = function.result, f"A function of the parameters: {function.text}"
    if function.estimate is None:
        return both(comment(f"{heading}. {function.reason}"))
    listing = listing_of(result.likelihood)
    names = (sp.Symbol(listing.variable(name)) for name in result.likelihood.names)
    renamed = function.expression.xreplace(dict(zip(function.symbols, names, strict=True)))
    formula = written(renamed, variable=str)
    parts: list[Piece] = [define("g", "par", Listing.unpacked(listing), gives=formula)]
    if function.standard_error is None:
        parts.append(show('"function"', "g(mle)"))
    else:
        shown = show('"function"', "g(mle)", '"standard error"', "error")
        parts.append(joined(assign("error", _DELTA, "the delta method"), shown))
    if ends:
        parts += _interval(function, level, ends)
    return script(heading, *parts)


def _interval(function: Derived, level: float, ends: Interval) -> list[Piece]:
    result, (name, *others) = function.result, function.depends_on
    whole = any(result.likelihood.parameters[index].discrete for index in result.likelihood.free)
    if whole or not 0 < ends[1] - ends[0] < math.inf:
        return [comment("Its profile interval is beyond so simple a search.")]
    if others:
        regular = function.standard_error is not None
        method = '"BFGS"' if regular else '"Nelder-Mead"'
        width = float(f"{ends[1] - ends[0]:.1g}")
        search = _EXTREMES.filled(cut=tools.chi_squared_cut(level), width=width, method=method)
        helpers, search = [], joined(_ROUND_AXES if regular else _PLAIN_AXES, search)
    else:
        place = tools.place_of(result.free.index(name))
        cut = tools.chi_squared_cut(level, *result.exact_law(name) or ())
        inside = tools.accepted(result, name, lambda: result.interval(name, level))
        helpers = [climbing.refit(result)]
        search = _ALONG_ONE.filled(i=place, ends=tools.profile_ends(place, cut, inside))
    note = comment("Its least and greatest values, among the parameters that the data allow.")
    return [*helpers, tools.INTERVAL, joined(note, search, show('"its interval"', each_of("ends")))]


def ratio_test_lines(result: FitResult, smaller: FitResult) -> Scripts:
    """`smaller` is `result`'s own likelihood with more held."""
    test = likelihood_ratio_test(smaller, result)
    if result.theta is None or smaller.theta is None:
        return both(comment(f"The likelihood-ratio test has no estimate to check. {test.reason}"))
    places = [result.free.index(name) for name in test.null]
    law = (result.exact_law(*test.null) if test.exact else None) or RatioLaw(test.df)
    p_value: list[Piece] = [] if test.p_value is None else ['"p-value"', tools.p_value(*law)]
    return joined(
        comment(f"The likelihood-ratio test: climb again, with the null held. {test.reason}"),
        assign("null", climbing.rough(result, smaller.anchor)),
        *(
            joined(entry("null", place), ("=", "<-"), value, by=" ")
            for place, value in zip(places, test.null.values(), strict=True)
        ),
        assign("null", call("climb", "null", row(*map(tools.place_of, places)))),
        assign("statistic", "2 * (loglik(mle) - loglik(null))"),
        show('"statistic"', "statistic", *p_value),
    )
