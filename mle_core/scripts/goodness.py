"""Observed against expected counts as code, in the cells that the page shows."""

import numpy as np

from mle_core.errors import DataError
from mle_core.fitting import FitResult
from mle_core.fitting.goodness import Goodness
from mle_core.models.direct.cells import CellLikelihood
from mle_core.models.regression import Regression
from mle_core.scripts.listing import Listing
from mle_core.scripts.writing import (
    Piece,
    Scripts,
    assign,
    comment,
    define,
    each_of,
    joined,
    show,
    vector,
)

_MOST_COUNTS = 10**7
_ADDED_UP = Scripts(
    "[np.exp(log_density(np.arange(<first>, end + 1), mle)).sum() for end in ends]",
    "sapply(ends, function(end) sum(exp(log_density((<first>):end, mle))))",
)
_BY_SURVIVAL = Scripts("-np.expm1(log_survival(ends, mle))", "-expm1(log_survival(ends, mle))")
_FROM_BELOW = Scripts(
    "observed.sum() * np.diff(below, prepend=0, append=1)", "sum(observed) * diff(c(0, below, 1))"
)
_P_VALUES = Scripts(
    "stats.chi2.sf([pearson, deviance], <df>)",
    "pchisq(c(pearson, deviance), <df>, lower.tail = FALSE)",
)
_STATISTICS = Scripts(
    """\
pearson = np.nansum((observed - expected) ** 2 / expected)
deviance = 2 * special.kl_div(observed, np.maximum(expected, 0)).sum()""",
    """\
pearson <- sum((observed - expected)^2 / expected, na.rm = TRUE)
logs <- ifelse(observed > 0, observed * log(observed / expected), 0)
deviance <- 2 * sum(logs - observed + expected)""",
)


def _counts(result: FitResult, table: Goodness, listing: Listing) -> list[Piece]:
    """Lines that set `observed` and `expected`; none if that would take too long a sum."""
    likelihood = result.likelihood
    if isinstance(likelihood, CellLikelihood):
        total = "counts.sum() * chances(mle)", "sum(counts) * chances(mle)"
        return [assign("observed", "counts"), assign("expected", total)]
    if isinstance(likelihood, Regression):
        fitted = define(
            "fitted",
            "par",
            listing.unpacked(),
            gives=listing.named(str(likelihood.model.family.regressed)),
        )
        if likelihood.model.trials is None:
            return [fitted, assign("observed", "x"), assign("expected", "fitted(mle)")]
        both = Scripts(
            "np.column_stack([<y>, trials - <y>]).ravel()", "c(rbind(<y>, trials - <y>))"
        )
        due = both.filled(y="trials * fitted(mle)")
        return [fitted, assign("observed", both.filled(y="x")), assign("expected", due)]
    first, *ends, _ = table.edges
    if not ends or not (result.sample.is_censored or np.ptp([first, *ends]) < _MOST_COUNTS):
        return []
    below = _BY_SURVIVAL if result.sample.is_censored else _ADDED_UP.filled(first=first + 1)
    return [
        assign("ends", vector(ends), "of every cell but the last"),
        assign("observed", vector(table.observed)),
        assign("below", below),
        assign("expected", _FROM_BELOW),
    ]


def goodness_lines(result: FitResult, listing: Listing) -> Piece:
    """They follow those that set `mle`. There are none unless the data are counts."""
    try:
        table = result.goodness_of_fit()
    except DataError:
        return ""
    if not result.free or not (counts := _counts(result, table, listing)):
        return ""
    return joined(
        comment("Observed against expected counts."),
        *counts,
        _STATISTICS,
        show('"expected"', each_of("expected")),
        show('"Pearson"', "pearson", '"likelihood ratio"', "deviance"),
        show('"their p-values"', each_of(_P_VALUES.filled(df=table.df))) if table.p_values else "",
    )
