"""Python and R that repeat an experiment. The Python draws the very samples that the page does."""

import math
from collections.abc import Sequence

import numpy as np

from mle_core.fitting import FitResult, fit
from mle_core.fitting.bootstrap import beyond_each_end
from mle_core.inference.experiment import Experiment, Replication
from mle_core.models import ScalarModel
from mle_core.models.regression.likelihood import Regression
from mle_core.scripts import climbing, tools
from mle_core.scripts.kinds import listing_of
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
    loop,
    quoted,
    row,
    script,
    show,
    vector,
)

AGREEMENT = (
    comment(
        "These are the page's own random numbers, so the results are the page's, unless a climb "
        "stops on a lower peak."
    ),
    comment(
        "R draws other random numbers than the page. Each result has a Monte Carlo error, which "
        "the page gives after its ±, and the two should seldom differ by more than three of those. "
        "A variance that a few wild estimates dominate can differ by more."
    ),
)
_LEVELS_OFF = Scripts(
    """\
def has_no_maximum(par):
    # Is the log-likelihood as high further on, towards an end that a parameter cannot reach?
    for place, end in zip(<places>, <ends>):
        reach, further = abs(par[place] - start[place]) + 20 * step[place], par.copy()
        further[place] += np.clip((end - par[place]) / 2, -reach, reach)
        if loglik(further) > loglik(par) - 1e-6:
            return True
    return False""",
    """\
has_no_maximum <- function(par) {
  # Is the log-likelihood as high further on, towards an end that a parameter cannot reach?
  any(unlist(Map(function(place, end) {
    reach <- abs(par[place] - start[place]) + 20 * step[place]
    further <- replace(par, place, par[place] + max(-reach, min((end - par[place]) / 2, reach)))
    loglik(further) > loglik(par) - 1e-6
  }, <places>, <ends>)))
}""",
)
_FLATTENS = Scripts(
    "not (variances(-hessian(par)) < <most>).all()",
    "!isTRUE(all(variances(-hessian(par)) < <most>))",
)
_MIDDLE = Scripts(
    """\
drop = lambda value: loglik(mle) - loglik(np.where(np.arange(len(mle)) == <at>, value, mle))
mle[<at>] = np.mean(interval(drop, 1e-9, [mle[<at>]] * 2, step[<at>]))  # a flat top's middle""",
    """\
drop <- function(value) loglik(mle) - loglik(replace(mle, <at>, value))
mle[<at>] <- mean(interval(drop, 1e-9, rep(mle[<at>], 2), step[<at>]))  # a flat top's middle""",
)
_ESTIMATE = Scripts(
    "estimates[run] = np.nan if has_no_maximum(mle) else mle[i]",
    "estimates[run] <- if (has_no_maximum(mle)) NA else mle[i]",
)
_WALD = Scripts(
    "wald[run] = (estimates[run] - target)**2 / variances(-hessian(mle)<among>)[<place>]",
    "wald[run] <- (estimates[run] - target)^2 / variances(-hessian(mle)<among>)[<place>]",
)
_NAN = Scripts("np.full(count, np.nan)", "rep(NA, count)")
_MEAN = Scripts("np.nanmean(<of>)", "mean(<of>, na.rm = TRUE)")
#: The mean and variance of the `estimates`, with their Monte Carlo errors.
MOMENTS = Scripts(
    """\
found = estimates[~np.isnan(estimates)]
average, variance, squares = found.mean(), found.var(ddof=1), (found - found.mean()) ** 2
errors = np.sqrt([variance, squares.var(ddof=1)]) / np.sqrt(len(found))""",
    """\
found <- estimates[!is.na(estimates)]
average <- mean(found); variance <- var(found)
errors <- sqrt(c(variance, var((found - average)^2)) / length(found))""",
)
ERRORS = show('"Monte Carlo errors"', each_of("errors"))
_SPREAD = Scripts("np.nanstd(<of>, ddof=1) if run else np.nan", "sd(<of>, na.rm = TRUE)")
_REFITS = (
    Scripts('"bootstrap error", np.std(<of>[found], ddof=1)', '"bootstrap error", sd(<of>[found])'),
    Scripts('"bias", np.mean(<of>[found]) - <truth>', '"bias", mean(<of>[found]) - <truth>'),
    Scripts('"middle", *np.sort(<of>)[<ends>]', '"middle", sort(<of>)[<ends>]'),
)
_COVERS = Scripts("np.mean(<test> <= <cut>)", "sum(<test> <= <cut>, na.rm = TRUE) / count")


def _share(title: str) -> Scripts:
    return show(quoted(title), "share", '"error"', "(share * (1 - share) / count)**0.5")


class RepeatScript:
    """Each public method gives a whole script, about the estimates of `name`."""

    def __init__(
        self, experiment: Experiment | Replication, name: str, size: int, seed: int
    ) -> None:
        self.experiment, self.name, self.size, self.seed = experiment, name, size, seed
        self.typical = self._typical_fit()
        fitted, source, recording = experiment.design(size)
        self.listing, self.source = listing_of(fitted, recording), listing_of(source, recording)
        self.limit = experiment.limit(name)

    def _typical_fit(self) -> FitResult:
        """It says how large a step is, and where to start if the truth does not."""
        rows = next(self.experiment.samples(max(self.size, 10), 9, self.seed))
        results = [fit(self.experiment.likelihood_of(each)) for each in rows]
        errors = [(each.standard_errors or {}).get(self.name, math.inf) for each in results]
        return results[np.argsort(errors)[np.isfinite(errors).sum() // 2]]

    def _start(self) -> Scripts:
        limits = [self.experiment.limit(name).value for name in self.typical.free]
        if self.experiment.fitted is None:
            return assign("start", ("truth.copy()", "truth"))
        known = np.isfinite(limits).all()
        return assign(
            "start", vector(limits) if known else climbing.rough(self.typical, self.typical.anchor)
        )

    def _has_no_maximum(self) -> Scripts:
        typical = self.typical
        # Coefficients can run off together, when none can alone.
        several = isinstance(typical.likelihood, Regression) and len(typical.free) > 1
        if several and typical.covariance is not None:
            most = vector(float(f"{1e5 * each:.0e}") for each in typical.covariance.diagonal())
            note = "A climb that runs off ends where the log-likelihood has no curvature left."
            return define("has_no_maximum", "par", gives=_FLATTENS.filled(most=most), note=note)
        open_ends = [
            (tools.place_of(place), float(end))
            for place, each in enumerate(self.listing.free)
            for end in (each.lower, each.upper)
            if end not in each.closed_ends
        ]
        places, ends = (row(*(each[side] for each in open_ends)) for side in (0, 1))
        return _LEVELS_OFF.filled(places=places, ends=ends)

    def _fitting(self) -> tuple[list[Piece], bool]:
        """Lines that draw a sample and set `mle`, and whether they look for a flat top."""
        likelihood, free = self.typical.likelihood, self.typical.free
        model = getattr(likelihood, "model", None)
        exact = isinstance(model, ScalarModel) and not likelihood.slow_derivatives
        ends = (
            dict(zip(map(str, model.ends), ("min(x)", "max(x)"), strict=True))
            if exact and model
            else {}
        )
        edges = [tools.place_of(place) for place, name in enumerate(free) if name in ends]
        corners = [place for place, name in enumerate(free) if name in likelihood.nonsmooth]
        flat = [
            place
            for place in corners
            if free[place] not in ends and not self.listing.free[place].discrete
        ]
        return [
            self.source.draw(),
            *(
                joined(entry("start", place), ("=", "<-"), ends[name], by=" ")
                for place, name in enumerate(free)
                if name in ends
            ),
            assign("mle", call("climb", call("climb", "start", row(*edges)) if edges else "start")),
            *(_MIDDLE.filled(at=tools.place_of(place)) for place in flat),
            _ESTIMATE,
        ], bool(flat)

    def _script(
        self, count: int, sizes: Sequence[int], tools_used: Sequence[Piece],
        each: Sequence[Piece], *report: Piece, kept: Sequence[str] = (),
    ) -> Scripts:  # fmt: skip
        experiment, (fitting, flat) = self.experiment, self._fitting()
        truth = np.array(experiment.truth)[self.source.likelihood.free]
        runs = joined(
            (f"rng = np.random.default_rng({self.seed})", f"set.seed({self.seed})"),
            *(assign(name, _NAN) for name in ("estimates", *kept)),
            loop("run", ("range(count)", "1:count"), *fitting, *each),
            *report,
        )
        has_target, no_maximum = math.isfinite(self.limit.value), self._has_no_maximum()
        curved = [tools.SLOPES, tools.HESSIAN, tools.VARIANCES] * ("hessian" in no_maximum.r)
        helpers = [
            climbing.climb(self.typical, at_summit=False),
            *[tools.INTERVAL] * flat,
            *curved,
            *tools_used,
        ]
        return script(
            f"Draw sample after sample, and estimate {self.name} in each.",
            AGREEMENT,
            self.listing.data(),
            self.source.quantile(experiment.truth),
            self.listing.loglik(),
            joined(
                assign("count", count, "samples: thousands of climbs take a few minutes"),
                assign("n", sizes[0], "values in each") if len(sizes) == 1 else "",
                assign("truth", vector(truth)),
                assign(
                    "i", tools.place_of(self.typical.free.index(self.name)), "its place in `par`"
                ),
                assign("target", self.limit.value, "where the estimates settle")
                if has_target
                else "",
                self._start(),
                tools.step_line(self.typical),
            ),
            *dict.fromkeys(helpers),
            no_maximum,
            loop("n", row(*sizes), runs) if len(sizes) > 1 else runs,
        )

    def one_by_one(self, count: int) -> Scripts:
        regular = self.typical.covariance is not None
        so_far = Scripts("estimates[: run + 1]", "estimates[1:run]")
        line = show(
            '"sample"', ("run + 1", "run"), '"estimate"', "estimates[run]",
            '"mean so far"', _MEAN.filled(of=so_far),
            '"sd"', _SPREAD.filled(of=so_far),
            *['"its standard error"', "variances(-hessian(mle))[i]**0.5"] * regular,
        )  # fmt: skip
        helpers = [tools.SLOPES, tools.HESSIAN, tools.VARIANCES] * regular
        return self._script(count, [self.size], helpers, [line])

    def bootstrap(self, count: int, level: float) -> Scripts:
        """Every free parameter. In the interval, a sample with no MLE stands where it stopped."""
        names = self.typical.free
        kept = [f"refits{place}" for place in range(len(names))]
        beyond = beyond_each_end(count, level)
        ends = row(tools.place_of(beyond), tools.place_of(count - 1 - beyond))
        report = (
            show(
                quoted(name),
                *(each.filled(of=of, truth=entry("truth", at), ends=ends) for each in _REFITS),
            )
            for at, (name, of) in enumerate(zip(names, kept, strict=True))
        )
        each = [assign(f"{of}[run]", entry("mle", at)) for at, of in enumerate(kept)]
        found = assign("found", ("~np.isnan(estimates)", "!is.na(estimates)"))
        lost = show('"no MLE"', "count - sum(found)")
        return self._script(count, [self.size], [], each, found, *report, lost, kept=kept)

    def moments(self, count: int, sizes: Sequence[int]) -> Scripts:
        first = (
            ['"bias"', "average - target"]
            if math.isfinite(self.limit.value)
            else ['"mean"', "average"]
        )
        lost = "count - len(found)", "count - length(found)"
        report = [
            MOMENTS,
            show('"n"', "n", *first, '"variance"', "variance", '"no MLE"', lost),
            ERRORS,
        ]
        report += [
            assign("share", both("(<lost>) / count").filled(lost=lost)),
            _share("share with no MLE"),
        ]
        helpers: list[Piece] = []
        informed = self.listing.likelihood.information(self.typical.anchor) is not None
        if self.experiment.fitted is None and informed:
            helpers = [tools.SLOPES, tools.VARIANCES, self.listing.information()]
            report.append(assign("bound", "variances(information(truth))[i]"))
            report.append(show('"Cramer-Rao bound"', "bound", '"ratio"', "variance / bound"))
        return self._script(count, sizes, helpers, [], *report)

    def coverage(self, count: int, level: float) -> Scripts:
        """An interval covers the target exactly when its test does not reject it."""
        likelihood = self.typical.likelihood
        smooth = [name for name in self.typical.free if name not in likelihood.nonsmooth]
        drop = tools.twice_drop("i", "target", "start")
        tests = {"ratio": assign("ratio[run]", drop)}
        if self.name in smooth:
            places = row(*(tools.place_of(self.typical.free.index(name)) for name in smooth))
            among = Scripts("[np.ix_(<at>, <at>)]", "[<at>, <at>]").filled(at=places)
            place = tools.place_of(smooth.index(self.name))
            tests = {
                "wald": _WALD.filled(among="" if likelihood.smooth else among, place=place),
                **tests,
            }
        cut, titles = tools.chi_squared_cut(level), {"wald": "Wald", "ratio": "profile"}
        report = (
            joined(
                assign("share", _COVERS.filled(test=test, cut=cut)),
                _share(f"coverage of {titles[test]} intervals"),
            )
            for test in tests
        )
        refit = climbing.refit(self.typical, at_summit=False)
        helpers = [refit, tools.SLOPES, tools.HESSIAN, tools.VARIANCES]
        return self._script(count, [self.size], helpers, [*tests.values()], *report, kept=[*tests])
