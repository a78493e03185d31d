"""The result of a fit: a verdict first, then only the numbers that the verdict supports."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mle_core.errors import DataError
from mle_core.fitting.levels import z_for
from mle_core.models.base import Model, SampleLikelihood
from mle_core.numerics.arrays import Array
from mle_core.numerics.matrices import covariance_from, eigensystem, oriented, root_of
from mle_core.sample import Sample
from mle_core.search.intervals import ConfidenceRegion
from mle_core.search.likelihood import Likelihood, restrict
from mle_core.search.verdict import Status, Verdict


@dataclass(frozen=True, eq=False)
class FitResult:
    """What `fit` found. Results are shared between visitors, so nothing in one can be changed.

    `estimate` and `theta` hold every parameter, fixed ones too. `score`, `hessian`, `covariance`
    and `standard_errors` cover the `free` ones, in that order. With no maximum they are all None,
    and `supremum` and `limit` say what ℓ tends to, and where.
    """

    likelihood: Likelihood
    verdict: Verdict
    free: tuple[str, ...]
    status: Status
    reason: str
    proved_global: bool
    peaks: tuple[tuple[float, tuple[float, ...]], ...]
    theta: tuple[float, ...] | None = None
    loglik: float | None = None
    score: Array | None = None
    hessian: Array | None = None

    @classmethod
    def of(cls, likelihood: Likelihood, verdict: Verdict) -> "FitResult":
        free = tuple([name for name in likelihood.names if name not in likelihood.fixed])
        known = (
            likelihood,
            verdict,
            free,
            verdict.status,
            verdict.reason,
            verdict.proved,
            verdict.peaks,
        )
        if verdict.theta is None:
            return cls(*known)
        theta = tuple(map(float, verdict.theta))
        loglik, score, hessian = restrict(likelihood.derivatives(theta), likelihood.free)
        if verdict.kink or not math.isfinite(hessian.sum()):
            return cls(*known, theta, float(loglik))
        return cls(*known, theta, float(loglik), _locked(score), _locked(hessian))

    def __repr__(self) -> str:
        name = self.model.name if hasattr(self, "model") else type(self.likelihood).__name__
        return f"<{name} fit, {self.status}: {self.estimate or self.reason}>"

    @property
    def _on_sample(self) -> SampleLikelihood:
        if not isinstance(self.likelihood, SampleLikelihood):
            raise AttributeError("Only the fit of a model to a sample has a model and a sample.")
        return self.likelihood

    @property
    def model(self) -> Model:
        return self._on_sample.model

    @property
    def sample(self) -> Sample:
        return self._on_sample.sample

    @property
    def fixed(self) -> dict[str, float]:
        return {name: float(value) for name, value in self.likelihood.fixed.items()}

    @property
    def estimate(self) -> dict[str, float] | None:
        names = self.likelihood.names
        return None if self.theta is None else dict(zip(names, self.theta, strict=True))

    @property
    def supremum(self) -> float | None:
        return self.verdict.loglik if self.status == Status.NO_MAXIMUM else None

    @property
    def limit(self) -> dict[str, float] | None:
        if self.status != Status.NO_MAXIMUM:
            return None
        known = {**(self.verdict.limit or {}), **self.fixed}
        return {name: float(known[name]) for name in self.likelihood.names if name in known}

    @cached_property
    def _root(self) -> Array | None:
        regular = self.verdict.regular and self.status in (Status.INTERIOR, Status.LOCAL_ONLY)
        if not regular or self.theta is None or self.hessian is None:
            return None
        likelihood = self.likelihood
        exact = likelihood.theory.hessian_root(self.theta, likelihood.data, likelihood.fixed)
        return root_of(self.hessian) if exact is None else exact

    @cached_property
    def covariance(self) -> Array | None:
        """The inverse of the observed information, where the Wald theory holds."""
        return None if self._root is None else _locked(covariance_from(self._root))

    @property
    def standard_errors(self) -> dict[str, float] | None:
        if (covariance := self.covariance) is None:
            return None
        return dict(zip(self.free, map(math.sqrt, covariance.diagonal().tolist()), strict=True))

    @cached_property
    def _eigensystem(self) -> tuple[Array, Array] | None:
        return None if self.hessian is None else eigensystem(self.hessian, self._root)

    @property
    def eigenvalues(self) -> Array | None:
        """Of ℓ's Hessian, ascending."""
        return None if self._eigensystem is None else _locked(self._eigensystem[0])

    @property
    def eigenvectors(self) -> Array | None:
        """A column for each eigenvalue."""
        return None if self._eigensystem is None else oriented(self._eigensystem[1])

    @property
    def aic(self) -> float | None:
        return None if self.loglik is None else 2 * len(self.free) - 2 * self.loglik

    @property
    def bic(self) -> float | None:
        if self.loglik is None:
            return None
        return len(self.free) * math.log(self.likelihood.size) - 2 * self.loglik

    @cached_property
    def anchor(self) -> tuple[float, ...]:
        """A finite point to centre a picture on: the estimate, or failing that a fair guess."""
        return self.theta or tuple(self.likelihood.best_start().tolist())

    def wald_interval(self, name: str, level: float = 0.95) -> tuple[float, float] | None:
        """The estimate ± z standard errors, or None where there are no standard errors."""
        z = self._z(name, level)
        if self.estimate is None or self.standard_errors is None:
            return None
        reach = z * self.standard_errors[name]
        return self.estimate[name] - reach, self.estimate[name] + reach

    @property
    def has_intervals(self) -> bool:
        """False if ℓ is unbounded or the search failed: there is no top to measure down from."""
        return self.loglik is not None or (self.supremum is not None and self.supremum < math.inf)

    def interval(self, name: str, level: float = 0.95) -> tuple[float, float]:
        """The profile-likelihood interval at the χ²₁ cut-off. An end may be infinite.

        With no maximum but a finite supremum it is a one-sided bound. If the values above the
        cut-off form several pieces, the interval spans them all.
        """
        z = self._z(name, level)
        if not self.has_intervals:
            raise DataError(f"There is no interval for {name}. {self.reason}")
        top = self.verdict if self.loglik is None else replace(self.verdict, loglik=self.loglik)
        region = ConfidenceRegion(self.likelihood, top, self.anchor, z)
        low, high = region.interval(name, self.covariance)
        if self.likelihood.whole_parameter:
            return float(np.ceil(low)), float(np.floor(high))
        return low, high

    def _z(self, name: str, level: float) -> float:
        if name not in self.free:
            raise DataError(f"{name!r} was not estimated: choose from {', '.join(self.free)}.")
        return z_for(level)


def _locked(array: Array) -> Array:
    array.setflags(write=False)
    return array
