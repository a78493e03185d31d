"""What a model is, and the built-in families."""

from mle_core.errors import DataError
from mle_core.models import families
from mle_core.models.base import Model
from mle_core.models.families.counts import binomial
from mle_core.models.family import FAMILIES
from mle_core.models.multivariate_normal import multivariate_normal
from mle_core.models.scalar import ScalarModel
from mle_core.search.parameter import Parameter
from mle_core.search.verdict import Status

__all__ = [
    "FAMILIES",
    "Model",
    "Parameter",
    "ScalarModel",
    "Status",
    "families",
    "get_model",
]


def get_model(name: str, dimension: int = 2, trials: int | None = None) -> Model:
    """A built-in model. A multivariate normal has `dimension` columns, a binomial `trials`."""
    if name == "binomial":
        if not trials:
            raise DataError("The binomial model needs the number of trials, which is 1 or more.")
        return binomial(trials)
    if name == "multivariate_normal":
        return multivariate_normal(dimension)
    if name not in FAMILIES:
        known = ", ".join([*FAMILIES, "binomial", "multivariate_normal"])
        raise DataError(f"There is no model called {name!r}: choose one of {known}.")
    return FAMILIES[name]
