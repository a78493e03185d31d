"""Maximum-likelihood estimation that gives a verdict before any number."""

from typing import TYPE_CHECKING

from mle_core.errors import DataError
from mle_core.fitting import FitResult, Status, fit, likelihood_ratio_test, minus_two_loglik
from mle_core.models.direct import from_cells, from_likelihood
from mle_core.models.formula import from_formula
from mle_core.reading import read_table
from mle_core.sample import Sample

if TYPE_CHECKING:
    from mle_core.teaching.notebook import explore

__all__ = [
    "DataError",
    "FitResult",
    "Sample",
    "Status",
    "explore",
    "fit",
    "from_cells",
    "from_formula",
    "from_likelihood",
    "likelihood_ratio_test",
    "minus_two_loglik",
    "read_table",
]


def __getattr__(name: str) -> object:
    """`explore` brings every lesson with it, so it is loaded only when it is asked for."""
    if name != "explore":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from mle_core.teaching.notebook import explore

    return explore
