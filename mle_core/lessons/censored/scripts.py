"""The lesson's Python and R."""

from mle_core.fitting import fit
from mle_core.lessons.censored.inspection import Count, Level
from mle_core.lessons.censored.settings import Settings
from mle_core.scripts.any_fit import write_scripts
from mle_core.scripts.writing import (
    Scripts,
    assign,
    call,
    comment,
    extended,
    joined,
    loop,
    row,
    script,
    show,
)


def _levels_scripts(data: Count) -> Scripts:
    """The count's fit, then the same with more of each time known."""
    return extended(
        *(
            write_scripts(result, record=[f"What is known: {known}."], level=0.95)
            for known, result in data.fits.items()
        )
    )


def weibull_scripts(data: Count, level: Level) -> Scripts:
    result = fit("weibull", data.sample(level))
    scripts = write_scripts(result)
    if level != "count" or result.theta is None:
        return scripts
    scale = Scripts(
        "<at> / (-np.log(1 - <share>)) ** (1 / shape)", "<at> / (-log(1 - <share>))^(1 / shape)"
    ).filled(at=data.at, share=f"{data.count} / {data.size}")
    loglik = call("loglik", row("shape", "scale"))
    tie = loop(
        "shape", row(0.5, 1, 2), assign("scale", scale), show('"ridge"', "shape", "scale", loglik)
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
        show('"best u"', "u", '"keeps"', "kept(u)", '"ended"', ("1 - np.exp(-u)", "1 - exp(-u)")),
        show('"beta"', "beta", '"so M is"', "u * beta"),
    )


def view_scripts(settings: Settings) -> Scripts:
    data = settings.inspection()
    if settings.view == "levels":
        return _levels_scripts(data)
    return (
        timing_scripts(data) if settings.view == "timing" else weibull_scripts(data, settings.level)
    )
