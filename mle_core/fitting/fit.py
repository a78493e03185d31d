"""Fit a model to data by maximum likelihood."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from mle_core.errors import DataError
from mle_core.fitting.result import FitResult
from mle_core.models import Model, get_model
from mle_core.models.direct.cells import CellModel
from mle_core.models.regression import Columns, checked_trials, regression
from mle_core.models.truncation import truncate
from mle_core.numerics.tolerances import LARGEST_UNIT, SMALLEST_UNIT
from mle_core.sample import LARGEST_VALUE, Sample
from mle_core.search.likelihood import Likelihood
from mle_core.search.maximise import IMPOSSIBLE, verdict_on
from mle_core.search.parameter import ParameterSpace


def fit(
    model: str | Model | Likelihood,
    data: ArrayLike | Mapping[str, float] | Sample | None = None,
    *,
    censored: ArrayLike | None = None,
    weights: ArrayLike | None = None,
    fixed: Mapping[str, float] | None = None,
    covariates: Columns | None = None,
    link: str | None = None,
    trials: ArrayLike | None = None,
    exposure: ArrayLike | None = None,
    truncated: Sequence[float] | None = None,
) -> FitResult:
    """Say what kind of maximum the likelihood has, and find it.

    A `censored` flag of 1 means that the true value is greater than the one given. `weights` are
    frequencies. `fixed` holds parameters at known values. A `Likelihood` holds its own data.
    `covariates` make it a regression. A binomial needs `trials`; a count may have an `exposure`.
    With `truncated` = (a, b), only values from a to b could have been seen.

    >>> result = fit("exponential", [2, 3, 7], censored=[0, 0, 1])
    >>> str(result.status), result.estimate
    ('interior', {'mean': 6.0})
    """
    if trials is not None:
        model, trials = _binomial(model, trials)
    verdict = None
    by_row = not (covariates is None and link is None and trials is None and exposure is None)
    if isinstance(model, str) or not isinstance(model, Likelihood):
        sample = _as_sample(model, data, censored, weights)
        if not by_row:
            likelihood = _on_sample(model, sample, fixed or {}, truncated)
        elif truncated is None:
            family = get_model(model) if isinstance(model, str) else model
            likelihood = rows = regression(family, sample, covariates, link, trials, exposure)
            if fixed:
                likelihood = rows.holding(_checked(rows, f"This {rows.model.title}", fixed))
        else:
            raise DataError("Truncation needs one distribution for all rows, so no regression.")
        _require_workable_units(sample)
        if by_row and not fixed:  # `verdict_on` would add a twelfth to a small regression's time
            verdict = likelihood.theory.settle(likelihood, {})
    elif not by_row and all(each is None for each in (data, censored, weights, truncated)):
        likelihood = model.holding(_checked(model, "This likelihood", fixed or {}))
    else:
        raise DataError("A Likelihood carries its own data: give none beside it.")
    result = FitResult(likelihood, verdict or verdict_on(likelihood))
    if result.loglik == -math.inf:
        raise DataError(IMPOSSIBLE)
    if result.theta is None and result.supremum == -math.inf:
        raise DataError(result.reason)
    return result


def _as_sample(
    model: str | Model,
    data: ArrayLike | Mapping[str, float] | Sample | None,
    censored: ArrayLike | None,
    weights: ArrayLike | None,
) -> Sample:
    if not isinstance(model, str) and isinstance(model, CellModel):
        data = data if data is None or isinstance(data, Sample) else model.sample_of(data)
    if not isinstance(data, np.ndarray) and isinstance(data, Mapping):  # the first is the quicker
        raise DataError(
            "Counts by name need a model from from_cells: give others a list of values."
        )
    if not isinstance(data, Sample):
        return Sample([] if data is None else data, censored, weights)
    if censored is not None or weights is not None:
        raise DataError("A Sample carries its own censoring and weights: give them to Sample.")
    return data


def _on_sample(
    model: str | Model,
    sample: Sample,
    fixed: Mapping[str, float],
    truncated: Sequence[float] | None,
) -> Likelihood:
    if isinstance(model, str):
        model = get_model(model, dimension=math.prod(sample.values.shape[1:]))
    if truncated is not None:
        model = truncate(model, truncated, sample)
    held = _checked(model, f"The {model.title} model", fixed)
    model.check(sample)
    return model.likelihood(sample, held)


def _binomial(model: str | Model | Likelihood, trials: ArrayLike) -> tuple[Model, ArrayLike | None]:
    """One number of trials makes a family. A column of them is left for the rows."""
    if model != "binomial":
        raise DataError('Only the model "binomial" takes trials.')
    if np.ndim(trials):
        return get_model("binomial", trials=1), trials
    return get_model("binomial", trials=int(checked_trials(trials, 1)[0])), None


def _require_workable_units(sample: Sample) -> None:
    least, most = sample.extremes
    size = max(-least, most, sample.spread if sample.is_censored else 0.0)
    if size and not SMALLEST_UNIT <= size <= LARGEST_UNIT:
        raise DataError(
            f"The data reach {size:g} in size: change their units so that the largest is between "
            "1e-45 and 1e45."
        )


def _checked(space: ParameterSpace, who: str, fixed: Mapping[str, float]) -> dict[str, float]:
    held = {}
    for name, value in fixed.items():
        if name not in space.names:
            raise DataError(
                f"{who} has no parameter {name!r}: choose from {', '.join(space.names)}."
            )
        parameter = space.parameter(name)
        try:
            held[name] = float(value)
        except (TypeError, ValueError, OverflowError):
            held[name] = math.nan
        if not parameter.contains(held[name]) or parameter.nearest(held[name]) != held[name]:
            raise DataError(
                f"{name} cannot be fixed at {value}: choose a number in {parameter.range_text}."
            )
        if held[name] and not 1 / LARGEST_VALUE <= abs(held[name]) <= LARGEST_VALUE:
            raise DataError(
                f"{name} cannot be fixed at {value}: keep its size between 1e-100 and 1e100."
            )
    return held
