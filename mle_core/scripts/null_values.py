"""Python and R for tests of a null value, and the intervals that they give."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from mle_core.fitting import FitResult, fit
from mle_core.inference.hypotheses import Interval, follows_chi_squared, score_interval
from mle_core.inference.scales import SAME, Scale
from mle_core.scripts import climbing, tools
from mle_core.scripts.kinds import listing_of
from mle_core.scripts.writing import (
    Piece,
    Scripts,
    assign,
    call,
    comment,
    define,
    each_of,
    entry,
    joined,
    quoted,
    row,
    script,
    show,
)
from mle_core.search.profile import profile

_WALD = Scripts(
    """\
rewritten = lambda t: <scale>
stretch = slopes(lambda par: rewritten(par[i]), mle)[i]""",
    """\
rewritten <- function(t) <scale>
stretch <- slopes(function(par) rewritten(par[i]), mle)[i]""",
)


class NullScript:
    """Each method adds one finding about the parameter `name`, and `written` gives the whole."""

    def __init__(self, result: FitResult, name: str, null: float, level: float) -> None:
        self.result, self.name, self.null, self.level = result, name, null, level
        self.listing = listing_of(result.likelihood)
        self.parts: list[Piece] = []

    def _ends(self, statistic: str, cut: Piece, inside: Piece) -> Scripts:
        return each_of(call("interval", statistic, cut, inside, "step[i]"))

    def _report(self, title: str, test: str, ends: Callable[[], Interval]) -> Scripts:
        found: list[Piece] = [quoted(title), '"statistic"', "statistic"]
        if follows_chi_squared(self.result, self.name):
            found += ['"p-value"', tools.p_value(1)]
        inside = tools.accepted(self.result, self.name, ends)
        found += ['"interval"', self._ends(test, "cut", inside)]
        near = ", near" if test in ("ratio", "score") else ""
        return joined(assign("statistic", f"{test}(null{near})"), show(*found))

    def wald(self, scale: Scale = SAME) -> None:
        if self.result.covariance is None:
            return self.parts.append(comment("There is no standard error, so no Wald test."))
        test, title, lines = "wald", "Wald", []
        distance = "(value - mle[i])"
        if scale is not SAME:
            test, title = "wald_rewritten", "Wald, rewritten"
            lines = [_WALD.filled(scale=(scale.code[0].format("t"), scale.code[1].format("t")))]
            distance = "(rewritten(value) - rewritten(mle[i])) / stretch"
        squared = f"({distance} / error)**2", f"({distance} / error)^2"
        if scale is not SAME:  # a value with no place on the scale is rejected
            squared = f"np.fmin({squared[0]}, inf)", f"min({squared[1]}, inf, na.rm = TRUE)"
        estimate = self.result.anchor[self.result.likelihood.names.index(self.name)]
        report = self._report(title, test, lambda: (estimate, estimate))
        return self.parts.extend([define(test, "value", *lines, gives=squared), report])

    def ratio(self, title: str = "Likelihood ratio") -> None:
        drop = tools.twice_drop("i", near="near")
        ends = partial(self.result.profile_interval, self.name, self.level)
        self.parts += [define("ratio", "value, near=mle", gives=drop),
                       self._report(title, "ratio", ends)]  # fmt: skip

    def exact(self) -> None:
        if law := self.result.exact_law(self.name):
            ends = partial(self.result.interval, self.name, self.level)
            inside = tools.accepted(self.result, self.name, ends)
            cut = tools.chi_squared_cut(self.level, *law)
            self.parts.append(show('"Exact interval"', self._ends("ratio", cut, inside)))

    def score(self) -> None:
        result, name = self.result, self.name
        if (ends := score_interval(result, name, self.level)) is None:
            return self.parts.append(comment("With no Fisher information, there is no score test."))
        found = Scripts(
            "slopes(loglik, par)[i]**2 * variances(information(par))[i]",
            "slopes(loglik, par)[i]^2 * variances(information(par))[i]",
        )
        test = define(
            "score",
            "value, near=mle",
            assign("par", "refit(i, value, near)"),
            (
                "if loglik(par) == -np.inf:\n    return np.inf",
                "if (loglik(par) == -Inf) return(Inf)",
            ),
            assign("found", found),
            gives=("found if found < np.inf else np.nan", "if (is.finite(found)) found else NaN"),
        )
        size, information = result.likelihood.size, self.listing.expectation(result.anchor)
        report = self._report("Score", "score", lambda: ends)
        return self.parts.extend([tools.VARIANCES, assign("n", size), information, test, report])

    def _second(self, other: str) -> None:
        place = tools.place_of(self.result.free.index(other))
        self.parts.append(joined(comment(f"The other parameter is {other}."), assign("j", place)))

    def slice(self, other: str) -> None:
        """The test with `other` held at its estimate, and what refitting it would give."""
        result = self.result
        self._second(other)
        held = {other: result.anchor[result.likelihood.names.index(other)]}
        drop = tools.twice_drop("i", near=joined("mle", row("j"), by=", "))
        self.parts += [
            define("sliced", "value", gives=drop),
            self._report(
                "Slice",
                "sliced",
                lambda: fit(result.likelihood, fixed=held).profile_interval(self.name, self.level),
            ),
        ]
        if result.covariance is not None:
            found = Scripts(
                "covariance(mle)[i, j] / np.sqrt(covariance(mle)[i, i] * covariance(mle)[j, j])",
                "cov2cor(covariance(mle))[i, j]",
            )
            self.parts.append(show('"correlation"', found))

    def jointly(self, other: str, null: float) -> None:
        """Test both null values at once, and give each parameter's own interval."""
        result = self.result
        self._second(other)
        theta = self._refitted({self.name: self.null, other: null})
        both_held = Scripts(
            "pair = <near>\npair[[i, j]] = null, <other>\npair = climb(pair, [i, j])",
            "pair <- climb(replace(<near>, c(i, j), c(null, <other>)), c(i, j))",
        ).filled(near=("mle.copy()", "mle") if len(result.free) == 2 else theta, other=null)
        found: list[Piece] = ['"Jointly"', '"statistic"', "statistic"]
        if all(follows_chi_squared(result, each) for each in (self.name, other)):
            found += ['"p-value"', tools.p_value(2)]
        lines = [both_held, assign("statistic", "2 * (loglik(mle) - loglik(pair))"), show(*found)]
        for place, name in zip("ij", (self.name, other), strict=True):
            inside = tools.accepted(
                result, name, partial(result.profile_interval, name, self.level)
            )
            lines.append(show('"interval"', each_of(tools.profile_ends(place, "cut", inside))))
        self.parts.append(joined(*lines))

    @np.errstate(all="ignore")
    def _refitted(self, nulls: dict[str, float]) -> Scripts:
        held = {name: np.array([value]) for name, value in nulls.items()}
        logliks, theta = profile(self.result.likelihood, held, self.result.anchor)
        point: Sequence[float] = [float(np.ravel(each)[0]) for each in theta]
        return climbing.rough(
            self.result, point if np.isfinite(logliks).all() else self.result.anchor
        )

    def written(self) -> Scripts:
        result, index = self.result, self.result.free.index(self.name)
        regular, several = result.covariance is not None, len(result.free) > 1
        error = assign(
            "error", Scripts("np.sqrt(<v>)", "sqrt(<v>)").filled(v="covariance(mle)[i, i]")
        )
        estimate: list[Piece] = [
            '"estimate"',
            entry("mle", index),
            *['"standard error"', "error"] * regular,
        ]
        near = self._refitted({self.name: self.null}) if several else "mle"
        return script(
            f"Test a null value of {self.name}, and find the values that each test accepts.",
            self.listing.data(),
            self.listing.loglik(),
            joined(
                assign("i", tools.place_of(index), "the place in `par` of the parameter tested"),
                assign("null", self.null),
                assign("cut", tools.chi_squared_cut(self.level)),
                tools.step_line(result),
            ),
            climbing.climb(result),
            climbing.refit(result),
            tools.INTERVAL,
            tools.SLOPES,
            tools.covariance(result) if regular else "",
            joined(
                climbing.summit(result),
                assign("near", near, "where to start refitting at the null"),
                error if regular else "",
                show(*estimate) if result.estimate else "",
            ),
            *self.parts,
        )
