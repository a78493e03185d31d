"""The lesson's Python and R. Only numbers go into them, never typed text."""

from mle_core.fitting import fit
from mle_core.lessons.censored.inspection import Count, Inspection, Level
from mle_core.lessons.censored.settings import Settings
from mle_core.scripts.any_fit import write_scripts
from mle_core.scripts.writing import (
    Scripts,
    assign,
    both,
    comment,
    joined,
    listed,
    literal,
    loop,
    row,
    script,
    show,
)


def _count_scripts(data: Count) -> Scripts:
    at, size, k = literal(data.at), data.size, data.count
    python = f"""\
import numpy as np

M, n, k = {at}, {size}, {k}

print("count only:", -M / np.log(1 - k / n) if 0 < k < n else "no MLE")"""
    r = f"""\
M <- {at}
n <- {size}
k <- {k}

cat("count only:", if (0 < k && k < n) -M / log(1 - k / n) else "no MLE", "\\n")"""
    return Scripts(python, r)


def inspection_scripts(data: Count) -> Scripts:
    if not isinstance(data, Inspection):
        return _count_scripts(data)
    times, at, k = listed(data.times), literal(data.at), data.count
    ends = int((~data.unfinished).sum())
    python = f"""\
import numpy as np

t = np.array([{times}])
M, n = {at}, len(t)
k = {k}  # ended by M
ends = {ends}  # ended at all

print("count only:", -M / np.log(1 - k / n) if 0 < k < n else "no MLE")
print("times up to M:", np.minimum(t, M).sum() / k if k else "no MLE")
print("every time:", t.sum() / ends if ends else "no MLE")"""
    r = f"""\
t <- c({times})
M <- {at}
n <- length(t)
k <- {k}  # ended by M
ends <- {ends}  # ended at all

cat("count only:", if (0 < k && k < n) -M / log(1 - k / n) else "no MLE", "\\n")
cat("times up to M:", if (k > 0) sum(pmin(t, M)) / k else "no MLE", "\\n")
cat("every time:", if (ends > 0) sum(t) / ends else "no MLE", "\\n")"""
    return Scripts(python, r)


def weibull_scripts(data: Count, level: Level) -> Scripts:
    result = fit("weibull", data.sample(level))
    scripts = write_scripts(result, files=False)
    if level != "count" or result.theta is None:
        return scripts
    scale = Scripts(
        "<at> / (-np.log(1 - <share>)) ** (1 / shape)", "<at> / (-log(1 - <share>))^(1 / shape)"
    ).filled(at=data.at, share=f"{data.count} / {data.size}")
    height = both("loglik(<par>)").filled(par=row("shape", "scale"))
    tie = loop(
        "shape", row(0.5, 1, 2), assign("scale", scale), show('"ridge"', "shape", "scale", height)
    )
    return joined(
        scripts, joined(comment("Every shape has a scale that does as well."), tie), by="\n\n"
    )


def timing_scripts(data: Count) -> Scripts:
    *_, fullest = data.fits.values()
    best = Scripts(
        "kept = lambda u: u**2 / np.expm1(u)\n"
        "u = optimize.minimize_scalar(lambda u: -kept(u), (1, 2)).x",
        "kept <- function(u) u^2 / expm1(u)\n"
        "u <- optimize(kept, c(0, 5), maximum = TRUE, tol = 1e-9)$maximum",
    )
    return script(
        "The time u = M / beta at which a count keeps most of the information in every time.",
        best,
        assign("beta", fullest.anchor[0]),
        show('"best u"', "u", '"keeps"', "kept(u)", '"so M is"', "u * beta"),
    )


def view_scripts(settings: Settings) -> Scripts:
    data = settings.inspection()
    if settings.view == "levels":
        return inspection_scripts(data)
    return (
        timing_scripts(data) if settings.view == "timing" else weibull_scripts(data, settings.level)
    )
