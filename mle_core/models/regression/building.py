"""Check what was given for a regression, and make its likelihood."""

import numpy as np
from numpy.typing import ArrayLike

from mle_core.errors import DataError
from mle_core.formatting import in_words
from mle_core.models.base import Model
from mle_core.models.families.counts import Binomial, binomial
from mle_core.models.family import FAMILIES, Family
from mle_core.models.regression.design import Columns, Covariates
from mle_core.models.regression.likelihood import Regression
from mle_core.models.regression.links import IDENTITY, links_for
from mle_core.models.regression.model import RegressionModel
from mle_core.models.regression.one_chance import OneChance
from mle_core.numerics.arrays import Array
from mle_core.sample import LARGEST_VALUE, Sample, column_of, require

MOST_TRIALS = 2.0**53


def takes_exposure(family: Family) -> bool:
    """Only a count with no upper limit grows in proportion to the time or the population."""
    return family.discrete and family.regressed == "mean"


def regression(
    family: Model,
    sample: Sample,
    covariates: Columns | None,
    link: str | None = None,
    trials: ArrayLike | None = None,
    exposure: ArrayLike | None = None,
) -> Regression:
    """`trials` take the place of a binomial family's own number."""
    if not isinstance(family, Family) or family.regressed is None:
        able = sorted(["binomial", *(name for name, each in FAMILIES.items() if each.regressed)])
        raise DataError(
            f"The {family.title} model takes no covariates, link or exposure: choose "
            f"{in_words(able, ' or ', most=len(able))}."
        )
    links = links_for(family)
    chosen = links[0] if link is None else next((e for e in links if e.name == link), None)
    if chosen is None:
        names = in_words([each.name for each in links], " or ")
        raise DataError(f"The {family.title} model has no link {link!r}: use {names}.")
    rows = len(sample.rows.weights)
    sizes = None
    if exposure is not None:
        if not takes_exposure(family):
            raise DataError(
                f"The {family.title} model takes no exposure: that is for poisson and "
                "negative_binomial counts."
            )
        sizes = _each_row(exposure, "exposure", rows)
        usable = (sizes > 0) & (sizes <= LARGEST_VALUE)
        require(usable, sizes, "exposure", "use a finite number above 0, or leave the row out")
    counts = None
    if type(family) is Binomial:
        counts = checked_trials(family.trials if trials is None else trials, rows)
        family = binomial(1)
    if counts is not None and covariates is None and link is None and not sample.is_censored:
        return OneChance(RegressionModel(family, IDENTITY, counts), sample, Covariates({}, rows))
    taken = (family.unregressed[0].name,) if family.unregressed else ()
    design = Covariates({} if covariates is None else covariates, rows, taken)
    return Regression(RegressionModel(family, chosen, counts, sizes), sample, design)


def _each_row(given: ArrayLike, what: str, rows: int) -> Array:
    return column_of(np.full(rows, given) if np.isscalar(given) else given, what, rows)


def checked_trials(trials: ArrayLike, rows: int) -> Array:
    counts = _each_row(trials, "number of trials", rows)
    usable = (counts >= 0) & (counts <= MOST_TRIALS) & (counts == np.floor(counts))
    require(usable, counts, "number of trials", "use a whole number, 0 or more")
    return counts
