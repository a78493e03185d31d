"""Regression: one of a family's parameters depends on covariates, through a link function."""

from mle_core.models.regression.building import checked_trials, regression, takes_exposure
from mle_core.models.regression.design import Columns, Covariates
from mle_core.models.regression.likelihood import Regression
from mle_core.models.regression.links import links_for

__all__ = [
    "Columns",
    "Covariates",
    "Regression",
    "checked_trials",
    "links_for",
    "regression",
    "takes_exposure",
]
