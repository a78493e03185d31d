"""Fit one model to many samples at once, with the verdicts that `fit` would give each."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from mle_core.fitting import FitResult, Status
from mle_core.inference.hypotheses import regular_fit
from mle_core.models import Model, ScalarModel
from mle_core.models.families.heavy_tailed import HeavyTailed
from mle_core.numerics.arrays import Array, Indices, Mask, stack
from mle_core.numerics.matrices import inverse, scaled_eigensystem
from mle_core.sample import Sample
from mle_core.search.likelihood import Derivatives, Likelihood
from mle_core.search.maximise import maximise
from mle_core.search.newton import ascend
from mle_core.search.parameter import Fixed, ParameterSpace
from mle_core.search.verdict import has_one_peak

_STATUS = f"U{max(map(len, Status))}"
_STEPS = 25
_CLEARLY_CURVED = 1e-6  # a flatter peak may be a ridge, which only the model's own rules can tell


@dataclass(frozen=True, eq=False)
class Fits:
    """A row for each sample, and in `theta` and `errors` a column for each of `names`.

    `loglik` is ℓ's maximum or supremum. NaN marks an estimate or error that does not exist.
    """

    names: tuple[str, ...]
    status: NDArray[np.str_]
    theta: Array
    loglik: Array
    errors: Array

    @classmethod
    def blank(cls, model: ParameterSpace, count: int) -> Self:
        table = np.full((count, len(model.names)), np.nan)
        status = np.full(count, Status.NOT_CONVERGED, dtype=_STATUS)
        return cls(model.names, status, table, np.full(count, np.nan), table.copy())

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(
            parts[0].names, *map(np.concatenate, zip(*(p._columns for p in parts), strict=True))
        )

    @property
    def _columns(self) -> list[Any]:
        return [getattr(self, field.name) for field in fields(self)[1:]]

    def __len__(self) -> int:
        return len(self.status)

    def __getitem__(self, rows: Indices | Mask | slice) -> "Fits":
        return Fits(self.names, *(column[rows] for column in self._columns))

    def __setitem__(self, rows: Indices | Mask | slice, other: "Fits") -> None:
        for mine, theirs in zip(self._columns, other._columns, strict=True):
            mine[rows] = theirs

    @property
    def exists(self) -> Mask:
        """Which samples have an estimate."""
        return ~np.isnan(self.theta[:, 0])

    def estimates(self, name: str) -> Array:
        return self.theta[:, self.names.index(name)]

    def standard_errors(self, name: str) -> Array:
        return self.errors[:, self.names.index(name)]


def fit_each(model: Model, samples: Sequence[Sample], fixed: Fixed) -> Fits:
    """One sample after another. Data that the fixed values rule out have an ℓ of −∞."""
    return fit_likelihoods(model, [model.likelihood(sample, fixed) for sample in samples], fixed)


def fit_likelihoods(model: ParameterSpace, likelihoods: Sequence[Likelihood], fixed: Fixed) -> Fits:
    """Each has the parameters of `model`, and holds `fixed`."""
    fits, free = Fits.blank(model, len(likelihoods)), model.free_indices(fixed)
    regular = [model.names[index] for index in free if model.names[index] not in model.nonsmooth]
    for row, likelihood in enumerate(likelihoods):
        found = maximise(likelihood)
        fits.status[row], fits.loglik[row] = found.status, found.loglik
        if found.theta is not None:
            fits.theta[row] = found.theta
        if found.theta is not None and free:
            result = FitResult(likelihood, found)
            result = regular_fit(result, regular[0]) if regular else result
            if result.covariance is not None:
                fits.errors[row, result.likelihood.free] = np.sqrt(result.covariance.diagonal())
    return fits


def climbs_together(model: Model, sample: Sample, fixed: Fixed) -> bool:
    """Whether any peak that Newton's method finds, for data of this kind, is the maximum."""
    return (
        isinstance(model, ScalarModel)
        and model.is_smooth(fixed)
        and has_one_peak(model.theory.global_argument(sample, fixed))
    )


def fit_rows(model: Model, rows: Array, fixed: Fixed) -> Fits:
    """Fit each row of exact observations.

    Rows are climbed together where that is safe. Any that reach no clear peak, or one that may
    not be the highest, are left to the model's own rules, one by one.
    """
    pooled = Sample(rows.reshape(-1, *rows.shape[2:]))
    model.check(pooled)
    fits = Fits.blank(model, len(rows))
    if isinstance(model, ScalarModel) and not model.free_indices(fixed):
        theta = [fixed[name] for name in model.names]
        fits.theta[:], fits.loglik[:] = theta, model.log_density(rows, theta).sum(axis=1)
        possible = fits.loglik > -np.inf
        fits.status[possible] = Status.INTERIOR
    elif climbs_together(model, pooled, fixed):
        start = model.likelihood(Sample(pooled.values[:1000]), fixed).start_points()[0]
        _climb_rows(model, rows, fixed, np.tile(start, (len(rows), 1)), fits)
    elif isinstance(model, HeavyTailed) and model.only_loc_is_free(fixed):
        middles = [np.median(rows, axis=1)] * len(model.names)
        _climb_rows(model, rows, fixed, stack(model.with_fixed(middles, fixed)), fits)
        fits.status[~model.are_highest(fits.estimates("loc"), rows, fixed)] = Status.NOT_CONVERGED
    left = np.flatnonzero(fits.status != Status.INTERIOR)
    rest, copies = rows[left], np.arange(len(left))
    if model.discrete and len(left):
        rest, copies = np.unique(np.sort(rest, axis=1), axis=0, return_inverse=True)
    fits[left] = fit_each(model, [Sample(row) for row in rest], fixed)[copies]
    return fits


def _climb_rows(model: Model, rows: Array, fixed: Fixed, starts: Array, fits: Fits) -> None:
    assert isinstance(model, ScalarModel)
    free = model.free_indices(fixed)

    def derivatives(theta: Array, which: Indices) -> Derivatives:
        return model.row_derivatives(theta.T, rows[which])

    theta, loglik, converged = ascend(derivatives, starts, model.parameters, free, _STEPS)
    information = -model.row_derivatives(theta.T, rows)[2][:, free][:, :, free]
    clear = np.flatnonzero(converged & (scaled_eigensystem(information)[0][:, 0] > _CLEARLY_CURVED))
    fits.status[clear], fits.theta[clear] = Status.INTERIOR, theta[clear]
    fits.loglik[clear] = loglik[clear]
    fits.errors[clear[:, None], free] = np.sqrt(inverse(information[clear]).diagonal(0, 1, 2))
