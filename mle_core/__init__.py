"""Maximum-likelihood estimation that gives a verdict before any number."""

from mle_core.errors import DataError
from mle_core.fitting import FitResult, Status, fit, likelihood_ratio_test, minus_two_loglik
from mle_core.models.direct import from_cells, from_likelihood
from mle_core.models.formula import from_formula
from mle_core.reading import read_table
from mle_core.sample import Sample

__all__ = [
    "DataError",
    "FitResult",
    "Sample",
    "Status",
    "fit",
    "from_cells",
    "from_formula",
    "from_likelihood",
    "likelihood_ratio_test",
    "minus_two_loglik",
    "read_table",
]
