"""The lesson's Python and R."""

import numpy as np

from mle_core.draws import Draws
from mle_core.fitting import fit
from mle_core.inference.experiment import Replication
from mle_core.lessons.estimators.contests import (
    LARGEST,
    MEAN,
    MEDIAN,
    SAMPLES,
    SIZES,
    SPREAD,
    N,
    Rival,
    Trials,
)
from mle_core.lessons.estimators.refits import REFITS, Refits
from mle_core.models import FAMILIES
from mle_core.scripts import climbing, tools
from mle_core.scripts.any_fit import write_scripts
from mle_core.scripts.formulas import written
from mle_core.scripts.kinds import listing_of
from mle_core.scripts.repeating import AGREEMENT, RepeatScript
from mle_core.scripts.writing import (
    Scripts,
    assign,
    define,
    entry,
    extended,
    joined,
    quoted,
    script,
    show,
    vector,
)

_LEVEL = 0.95
_STATISTICS = {
    MEAN: ("x.mean()", "mean(x)"),
    MEDIAN: ("np.median(x)", "median(x)"),
    LARGEST: ("max(x)", "max(x)"),
    SPREAD: ("x.var()", "mean((x - mean(x))^2)"),
}
_RUNS = Scripts(
    """\
misses = []
for u in np.random.default_rng(<seed>).random((<count>, <longest>)):
    x = quantile(u[:n], truth)
    misses.append(np.array([<rules>]) - <target>)
for name, miss in zip([<names>], np.transpose(misses)):
    print(name, "mean squared error", np.mean(miss**2), "average miss", np.mean(miss))""",
    """\
set.seed(<seed>)
misses <- NULL
for (run in 1:<count>) {
  x <- quantile(runif(n), truth)
  misses <- rbind(misses, c(<rules>) - <target>)
}
names <- c(<names>)
for (k in seq_along(names)) {
  cat(names[k], "mean squared error", mean(misses[, k]^2), "average miss", mean(misses[, k]), "\\n")
}""",
)


def _rule(name: str, rival: Rival) -> Scripts:
    """A function of the global `x`."""
    if rival.formula is None:
        return define(name, "", gives=entry("highest(truth)", 0), note=rival.name)
    used = (
        assign(each.name, code) for each, code in _STATISTICS.items() if rival.formula.has(each)
    )
    return define(name, "", *used, gives=written(rival.formula), note=rival.name)


def trials_scripts(trials: Trials, size: float) -> Scripts:
    """At whichever of the page's sizes is nearest to `size`."""
    contest, n = trials.contest, SIZES[np.abs(np.log(SIZES / size)).argmin()]
    values = FAMILIES[contest.family].draw(contest.theta, n, Draws(0))
    typical = fit(contest.family, values, fixed=contest.fixed)
    listing, rules = (
        listing_of(typical.likelihood),
        {f"rule{k}": each for k, each in enumerate(contest.rivals, 1)},
    )
    exact = (
        show(quoted(f"{each.name}: exactly"), written(each.exact(N)))
        for each in contest.rivals
        if each.exact
    )
    searched = contest.rivals[0].formula is None
    return script(
        f"Rival rules on the same samples. {contest.title}.",
        AGREEMENT,
        joined(
            assign("n", n),
            assign("truth", vector(np.array(contest.theta)[typical.likelihood.free])),
        ),
        listing.quantile(contest.theta),
        *(
            [
                listing.loglik(),
                tools.step_line(typical),
                climbing.climb(typical, at_summit=False),
                climbing.FROM_EACH_VALUE,
            ]
            if searched
            else []
        ),
        *(_rule(*each) for each in rules.items()),
        _RUNS.filled(
            seed=trials.seed,
            count=SAMPLES,
            longest=SIZES[-1],
            target=contest.truth,
            rules=", ".join(f"{name}()" for name in rules),
            names=", ".join(quoted(f"{each.name}:") for each in contest.rivals),
        ),
        joined(*exact),
    )


def refit_scripts(refits: Refits) -> Scripts:
    result, size = refits.result, len(refits.values)
    rivals = (
        joined(_rule("rule", each), show(quoted(each.name), "rule()"))
        for each in refits.contest.rivals[1:]
    )
    again = RepeatScript(
        Replication(result.likelihood, result.anchor), refits.name, size, refits.seed
    )
    return extended(
        write_scripts(result, assign("n", size), *rivals, level=_LEVEL),
        again.bootstrap(REFITS, _LEVEL),
    )
