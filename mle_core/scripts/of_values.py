"""Listings for distributions of one number, with or without covariates."""

import math
from collections.abc import Sequence

import numpy as np
import sympy as sp

from mle_core.draws import Draws
from mle_core.models import ScalarModel
from mle_core.models.families.counts import spell_binomial
from mle_core.models.formula.model import FormulaModel
from mle_core.models.recording import Recording
from mle_core.models.regression.likelihood import Regression
from mle_core.models.truncation import TruncatedModel
from mle_core.numerics.arrays import Array
from mle_core.sample import Sample
from mle_core.scripts.listing import Listing, data_columns, has_upper_ends
from mle_core.scripts.writing import Piece, Scripts, assign, comment, define, joined
from mle_core.search.likelihood import Likelihood
from mle_core.search.parameter import Theta

_UNIFORMS = Scripts("rng.random(n)", "runif(n)")
_RIGHT_CENSORED = Scripts(
    "np.where(censored == 1, log_survival(x, par), log_density(x, par))",
    "ifelse(censored == 1, log_survival(x, par), log_density(x, par))",
)
_IN_INTERVALS = Scripts(
    """\
beyond = log_survival(lower, par)
between = beyond + np.log(-np.expm1(log_survival(upper, par) - beyond))
terms = np.where(lower == upper, log_density(lower, par), between)""",
    """\
beyond <- log_survival(lower, par)
between <- beyond + log(-expm1(log_survival(upper, par) - beyond))
terms <- ifelse(lower == upper, log_density(lower, par), between)""",
)
_BY_QUADRATURE = Scripts(
    """\
area = lambda a, b: integrate.quad(lambda t: np.exp(<f>(t, par)), a, b)[0] if a < b else 0
def above(end):  # a short stretch is the easier to integrate
    below = area(<low>, end) if end < <high> else 1
    return 1 - below if below < 0.5 else area(end, <high>)""",
    """\
area <- function(a, b) if (a >= b) 0 else integrate(
  function(t) exp(<f>(t, par)), a, b, rel.tol = 1e-10, stop.on.error = FALSE
)$value
above <- function(end) {  # a short stretch is the easier to integrate
  below <- if (end < <high>) area(<low>, end) else 1
  if (below < 0.5) 1 - below else area(end, <high>)
}""",
)
_RECORDED = {
    "common": Scripts(
        """\
lower = np.where(x <= limits[0], -inf, np.minimum(x, limits[1]))
upper = np.where(x > limits[1], inf, np.maximum(x, limits[0]))""",
        """\
lower <- ifelse(x <= limits[1], -inf, pmin(x, limits[2]))
upper <- ifelse(x > limits[2], inf, pmax(x, limits[1]))""",
    ),
    "own": Scripts(
        "lower, upper = np.where(x <= limits, -inf, limits), np.where(x <= limits, limits, inf)",
        "lower <- ifelse(x <= limits, -inf, limits); upper <- ifelse(x <= limits, limits, inf)",
    ),
    "drawn": Scripts(
        """\
ranked = np.lexsort((was_censored, limits))  # for the Kaplan-Meier curve of the limits
gone = 1 - np.cumprod(1 - was_censored[ranked] / np.arange(n, 0, -1))
passed = gone[ranked.argsort()]
place = np.searchsorted(gone, passed + (1 - passed) * rng.random(n), "right")
ends = np.where(was_censored == 1, limits, np.append(limits[ranked], inf)[place])
lower, upper = np.minimum(x, ends), np.where(x > ends, inf, x)""",
        """\
ranked <- order(limits, was_censored)  # for the Kaplan-Meier curve of the limits
gone <- 1 - cumprod(1 - was_censored[ranked] / (n:1))
passed <- gone[order(ranked)]
place <- findInterval(passed + (1 - passed) * runif(n), gone) + 1
ends <- ifelse(was_censored == 1, limits, c(limits[ranked], inf)[place])
lower <- pmin(x, ends); upper <- ifelse(x > ends, inf, x)""",
    ),
    "classes": Scripts(
        "place = np.searchsorted(limits, x)\nlower, upper = limits[place - 1], limits[place]",
        "place <- findInterval(x, limits, left.open = TRUE)\n"
        "lower <- limits[place]; upper <- limits[place + 1]",
    ),
}
_ALL_COUNTS = Scripts(
    """\
x = np.arange(np.min(quantile(1e-12, par)), np.max(quantile(1 - 1e-12, par)) + 1)[:, None]
chance = np.exp(log_density(x, par))""",
    """\
x <- rep(min(quantile(1e-12, par)):max(quantile(1 - 1e-12, par)), each = <rows>)
chance <- exp(log_density(x, par))""",
)
_QUANTILES = Scripts(
    """\
u = special.expit(np.arange(-24.975, 25, 0.05))[:, None]  # crowded towards the tails
x, chance = quantile(u, par), 0.05 * u * (1 - u)""",
    """\
u <- rep(plogis(seq(-24.975, 25, 0.05)), each = <rows>)  # crowded towards the tails
x <- quantile(u, par); chance <- 0.05 * u * (1 - u)""",
)
_SCORES = Scripts(
    """\
scores = np.nan_to_num(slopes(lambda p: <logs>, par), posinf=0, neginf=0)
weights = <weight> * chance * np.ones_like(scores[0])
scores = scores.reshape(len(par), -1)""",
    """\
scores <- slopes(function(p) <logs>, par)
scores[!is.finite(scores)] <- 0
weights <- <weight> * chance""",
)
_SQUARED = Scripts("scores * weights.ravel() @ scores.T", "t(scores * weights) %*% scores")


class OfValues(Listing):
    """A distribution for one number. Its formula is written out if SciPy and R have no name."""

    rows: Piece = 1
    """How many different distributions the values come from."""

    def __init__(
        self, likelihood: Likelihood, model: ScalarModel, sample: Sample,
        recording: Recording | None = None,
    ) -> None:  # fmt: skip
        super().__init__(likelihood, recording)
        self.model, self.sample, self.spelling = model, sample, model.spelling
        self.whole = model.whole if isinstance(model, TruncatedModel) else model
        self.is_spelled = self.whole.spelling is not None
        self.in_intervals = has_upper_ends(sample) or bool(recording and sample.is_censored)

    @property
    def columns(self) -> dict[str, Array]:
        if self.recording is None:
            return data_columns(self.sample)
        limits = self.recording.limits
        if self.recording.design == "drawn":
            return {"limits": limits, "was_censored": self.recording.censored}
        return {"limits": limits if np.ptp(limits) else limits[:1]} if len(limits) else {}

    def log_density(self) -> Piece:
        if self.spelling:
            return self.spelling.log_density
        tests = [
            Scripts("(x <sign> <end>)", "x <sign> <end>").filled(sign=sign, end=self.written(end))
            for sign, end in zip((">=", "<="), self.model.ends, strict=True)
            if end not in (-math.inf, math.inf)
        ]
        form = Scripts("np.where(<inside>, <formula>, -inf)", "ifelse(<inside>, <formula>, -inf)")
        formula = self.written(self.model.formula)
        return form.filled(inside=joined(*tests, by=" & "), formula=formula) if tests else formula

    def functions(self) -> list[Piece]:
        density = define("log_density", "x, par", self.unpacked(), gives=self.log_density())
        return [density, self.log_survival("log_survival") if self.sample.is_censored else ""]

    def log_survival(self, name: str) -> Scripts:
        lines, value = self._tail(name.replace("survival", "density"))
        return define(name, "x, par", self.unpacked(), *lines, gives=value)

    def _tail(self, density: str) -> tuple[list[Piece], Piece]:
        if self.spelling:
            return [], self.spelling.log_survival
        low, high = map(self.written, self.model.ends)
        if self.model.discrete:
            below = Scripts(
                "[np.exp(<f>(np.arange(<low>, end + 1), par)).sum() if end < inf else 1\n"
                "    for end in np.maximum(np.floor(x), <low> - 1)]",
                "sapply(x, function(end) {\n"
                "  if (end < <low>) 0 else if (end == Inf) 1 else "
                "sum(exp(<f>((<low>):end, par)))\n})",
            ).filled(f=density, low=low)
            return [assign("below", below)], ("np.log1p(-np.array(below))", "log1p(-below)")
        return [_BY_QUADRATURE.filled(f=density, low=low, high=high)], (
            "np.log([above(end) for end in x])",
            "log(sapply(x, above))",
        )

    def constraints(self) -> Sequence[sp.Basic]:
        return self.whole.statement.constraints if isinstance(self.whole, FormulaModel) else ()

    def terms(self) -> Scripts:
        if self.in_intervals:
            return _IN_INTERVALS
        exact = "log_density(x, par)"
        return assign("terms", _RIGHT_CENSORED if self.sample.is_censored else exact)

    def weight(self) -> Piece:
        """Of each of the `rows`."""
        return "n"

    def information(self) -> Scripts:
        logs: Piece = "log_density(x, p)"
        outcomes = _ALL_COUNTS if self.model.discrete else _QUANTILES
        if self.sample.is_censored:  # only a count on each side of one limit has an information
            ends = np.concatenate([self.sample.lower, self.sample.upper])
            logs, outcomes = (
                "log_sides(p)",
                Scripts(
                    "log_sides = lambda p: np.array(\n"
                    "    [np.log(-np.expm1(log_survival(<cut>, p))), log_survival(<cut>, p)]\n)\n"
                    "chance = np.exp(log_sides(par))",
                    "log_sides <- function(p) "
                    "c(log(-expm1(log_survival(<cut>, p))), log_survival(<cut>, p))\n"
                    "chance <- exp(log_sides(par))",
                ).filled(cut=float(ends[np.isfinite(ends)][0])),
            )
        return define(
            "information", "par", outcomes.filled(rows=self.rows),
            _SCORES.filled(logs=logs, weight=self.weight()), gives=_SQUARED,
            note="The score's average square, over all that might have been seen.",
        )  # fmt: skip

    def quantile(self, theta: Theta) -> Piece:
        if self.sample.is_censored and not self.recording:
            return ""
        if self.spelling and self.spelling.quantile:
            return define("quantile", "u, par", self.unpacked(), gives=self.spelling.quantile)
        if self.model.discrete:
            low, high = self.model.quantile(np.array([1e-9, 1 - 1e-9]), theta)
            least, most = self.model.constant_support or self.model.widest_support
            reach = min(5 * (high - low) + 50, 1e5)
            low, high = max(low - reach, least), min(high + reach, most)
            table = Scripts(
                "x = np.arange(<low>, <high> + 1.0)\ntotal = np.nancumsum(np.exp(<log>))",
                "x <- seq(<low>, <high>)\ntotal <- cumsum(pmax(exp(<log>), 0, na.rm = TRUE))",
            ).filled(low=low, high=high, log=self.log_density())
            found = (
                "x[np.searchsorted(total / total[-1], u)]",
                ("x[findInterval(u, total / max(total)) + 1]"),
            )
        else:
            table = Scripts(
                "z = np.linspace(-30, 30, 30001)\nedges = <edges>\n"
                "x = (edges[1:] + edges[:-1]) / 2\n"
                "total = np.nancumsum(np.append(0, np.exp(<log>) * np.diff(edges)))",
                "z <- seq(-30, 30, length.out = 30001)\nedges <- <edges>\n"
                "x <- (edges[-1] + head(edges, -1)) / 2\n"
                "total <- cumsum(c(0, pmax(exp(<log>) * diff(edges), 0, na.rm = TRUE)))",
            ).filled(edges=self._edges(theta), log=self.log_density())
            found = (
                "np.interp(u, total / total[-1], edges)",
                ('approx(total / max(total), edges, u, ties = "ordered")$y'),
            )
        note = "Add up the probability from the left, until it reaches u."
        return define("quantile", "u, par", self.unpacked(), table, gives=found, note=note)

    def _edges(self, theta: Theta) -> Scripts:
        """Points that span the support as z runs along the line, crowded near its ends."""
        first, centre, third = np.quantile(self.model.draw(theta, 400, Draws(0)), [0.25, 0.5, 0.75])
        spread = float(f"{third - first:.1g}")
        form = {
            (True, True): "<low> + (<high> - <low>) / (1 + np.exp(-z))",
            (True, False): "<low> + <spread> * np.exp(z)",
            (False, True): "<high> - <spread> * np.exp(-z)",
            (False, False): "<centre> + <spread> * np.sinh(z)",
        }[self.model.ends[0] != -math.inf, self.model.ends[1] != math.inf]
        low, high = (
            Scripts("(<end>)", "(<end>)").filled(end=self.written(e)) for e in self.model.ends
        )
        return Scripts(form, form.replace("np.", "")).filled(
            low=low, high=high, spread=spread, centre=round(centre / spread) * spread
        )

    def draw(self) -> Scripts:
        drawn = assign("x", Scripts(*["quantile(<u>, truth)"] * 2).filled(u=_UNIFORMS))
        return joined(drawn, _RECORDED.get(self.recording.design, "") if self.recording else "")


class OfTruncated(OfValues):
    model: TruncatedModel

    def log_density(self) -> Piece:
        return "whole_log_density(x, par) - log_seen(par)"

    def functions(self) -> list[Piece]:
        model = self.model
        whole = OfValues(self.likelihood, model.whole, self.sample)
        ends = {"floor": model.low - model.discrete, "high": model.high}
        above = Scripts(
            "beyond = whole_log_survival(np.clip(np.atleast_1d(x), <floor>, <high>), par)\n"
            "rest = np.fmin(whole_log_survival(np.array([<high>]), par) - beyond, 0)",
            "beyond <- whole_log_survival(pmin(pmax(x, <floor>), <high>), par)\n"
            "rest <- pmin(whole_log_survival(<high>, par) - beyond, 0, na.rm = TRUE)",
        ).filled(**ends)
        between = "beyond + np.log(-np.expm1(rest))", "beyond + log(-expm1(rest))"
        note = "Of the chance of a value above x, and within the limits of what can be seen."
        survival = define("log_survival", "x, par", gives="log_above(x, par) - log_seen(par)")
        return [
            define("whole_log_density", "x, par", self.unpacked(), gives=whole.log_density()),
            whole.log_survival("whole_log_survival"),
            define("log_above", "x, par", above, gives=between, note=note),
            define("log_seen", "par", gives=("log_above(-inf, par)[0]", "log_above(-inf, par)")),
            define("log_density", "x, par", gives=self.log_density()),
            survival if self.sample.is_censored else "",
        ]


class OfRegression(OfValues):
    """The coefficients are b0, b1… and the covariates z1, z2…, whatever the columns were called."""

    def __init__(self, likelihood: Regression, recording: Recording | None = None) -> None:
        super().__init__(likelihood, likelihood.model.family, likelihood.sample, recording)
        self.regression, counted = likelihood, np.flatnonzero(self.sample.rows.weights)
        self.kept = recording.rows if recording else counted
        self.rows = len(self.kept)
        if likelihood.model.trials is not None:
            self.spelling = spell_binomial("trials")

    @property
    def columns(self) -> dict[str, Array]:
        model, matrix = self.regression.model, self.regression.covariates.matrix
        given = {f"z{place}": column for place, column in enumerate(matrix) if place}
        given |= {name: column for name in ("trials", "exposure")
                  if (column := getattr(model, name)) is not None}  # fmt: skip
        return super().columns | {name: column[self.kept] for name, column in given.items()}

    def data(self, from_file: bool = False) -> Scripts:
        names = enumerate(self.regression.covariates.names)
        return joined(*(comment(f"z{at} is {name}.") for at, name in names if at),
                      super().data(from_file))  # fmt: skip

    def variable(self, name: str) -> str:
        place = self.likelihood.names.index(name)
        return f"b{place}" if place < self.regression.count else self.named(name)

    def unpacked(self) -> Scripts:
        model = self.regression.model
        eta = joined(
            "b0",
            *(f"b{place} * z{place}" for place in range(1, self.regression.count)),
            "" if model.exposure is None else ("np.log(exposure)", "log(exposure)"),
            by=" + ",
        )
        regressed = assign(self.named(str(model.family.regressed)), model.link.code)
        return joined(super().unpacked(), assign("eta", eta), regressed)

    def weight(self) -> Piece:
        return "frequency" if "frequency" in self.columns else 1
