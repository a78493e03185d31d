"""The result of a fit: a verdict first, then only the numbers that the verdict supports."""

import math
from dataclasses import replace
from functools import cached_property

import numpy as np

from mle_core.errors import DataError
from mle_core.fitting.curvature import covariance_from, eigensystem, oriented, root_of
from mle_core.fitting.levels import z_for
from mle_core.models import Finding, Model, Status
from mle_core.sample import Array, Sample
from mle_core.search.intervals import Region
from mle_core.search.newton import restrict
from mle_core.search.peaks import best_start


class FitResult:
    """What `fit` found.

    `estimate` and `theta` hold every parameter, fixed ones too. `score`, `hessian`, `covariance`
    and `standard_errors` cover the `free` ones, in that order. With no maximum they are all None,
    and `supremum` and `limit` say what ℓ tends to, and where.
    """

    def __init__(
        self, model: Model, sample: Sample, fixed: dict[str, float], finding: Finding
    ) -> None:
        self.model, self.sample, self.fixed, self._finding = model, sample, fixed, finding
        self.free = tuple(name for name in model.names if name not in fixed)
        self.status: Status = finding.status
        self.reason: str = finding.reason
        self.proved_global: bool = finding.proved
        self.peaks = finding.peaks  # (ℓ, θ) at each local maximum met, if there were several
        self.theta: tuple[float, ...] | None = None
        self.estimate: dict[str, float] | None = None
        self.loglik: float | None = None
        self.supremum: float | None = None
        self.limit: dict[str, float] | None = None
        self.score: Array | None = None
        self.hessian: Array | None = None
        if finding.theta is not None:
            self.theta = tuple(map(float, finding.theta))
            self.estimate = dict(zip(model.names, self.theta, strict=True))
            found = model.derivatives(self.theta, sample)
            height, score, hessian = restrict(found, model.free_indices(fixed))
            self.loglik = float(height)
            if not finding.kink and math.isfinite(hessian.sum()):
                self.score, self.hessian = score, hessian
        elif finding.status == Status.NO_MAXIMUM:
            known = {**(finding.limit or {}), **fixed}
            self.supremum = finding.height
            self.limit = {name: float(known[name]) for name in model.names if name in known}

    def __repr__(self) -> str:
        return f"<{self.model.name} fit, {self.status}: {self.estimate or self.reason}>"

    @cached_property
    def _root(self) -> Array | None:
        regular = self._finding.regular and self.status in (Status.INTERIOR, Status.LOCAL_ONLY)
        if not regular or self.theta is None or self.hessian is None:
            return None
        exact = self.model.hessian_root(self.theta, self.sample, self.fixed)
        return root_of(self.hessian) if exact is None else exact

    @cached_property
    def covariance(self) -> Array | None:
        """The inverse of the observed information, where the Wald theory holds."""
        return None if self._root is None else covariance_from(self._root)

    @property
    def standard_errors(self) -> dict[str, float] | None:
        if self.covariance is None:
            return None
        return dict(zip(self.free, np.sqrt(self.covariance.diagonal()).tolist(), strict=True))

    @cached_property
    def _eigensystem(self) -> tuple[Array, Array] | tuple[None, None]:
        if self.hessian is None:
            return None, None
        return eigensystem(self.hessian, self._root)

    @property
    def eigenvalues(self) -> Array | None:
        """Of ℓ's Hessian, ascending."""
        return self._eigensystem[0]

    @property
    def eigenvectors(self) -> Array | None:
        """A column for each eigenvalue."""
        vectors = self._eigensystem[1]
        return None if vectors is None else oriented(vectors)

    @property
    def aic(self) -> float | None:
        return None if self.loglik is None else 2 * len(self.free) - 2 * self.loglik

    @property
    def bic(self) -> float | None:
        if self.loglik is None:
            return None
        return len(self.free) * math.log(self.sample.size) - 2 * self.loglik

    @cached_property
    def anchor(self) -> tuple[float, ...]:
        """A finite point to centre a picture on: the estimate, or failing that a fair guess."""
        return self.theta or tuple(best_start(self.model, self.sample, self.fixed).tolist())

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
        top = self._finding if self.loglik is None else replace(self._finding, height=self.loglik)
        region = Region(self.model, self.sample, self.fixed, top, self.anchor, z)
        low, high = region.interval(name, self.covariance)
        if self.model.whole_parameter:
            return float(np.ceil(low)), float(np.floor(high))
        return low, high

    def _z(self, name: str, level: float) -> float:
        if name not in self.free:
            raise DataError(f"{name!r} was not estimated: choose from {', '.join(self.free)}.")
        return z_for(level)
