"""The result of a fit: a verdict first, then only the numbers that the verdict supports."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from mle_core.errors import DataError
from mle_core.fitting.bootstrap import Bootstrap, parametric_bootstrap
from mle_core.fitting.calibration import Coverage, coverage_of
from mle_core.fitting.derived import Derived
from mle_core.fitting.goodness import USUAL_LEAST, Goodness, goodness_of_fit
from mle_core.fitting.levels import z_for
from mle_core.fitting.summary import Summarised, Summary, fit_summary
from mle_core.models.base import Model, SampleLikelihood
from mle_core.numerics.arrays import Array
from mle_core.numerics.matrices import all_finite, covariance_from, eigensystem, oriented, root_of
from mle_core.sample import Sample
from mle_core.search.intervals import ConfidenceRegion
from mle_core.search.likelihood import Likelihood, restrict
from mle_core.search.theory import RatioLaw
from mle_core.search.verdict import Status, Verdict

_PEAKS = Status.INTERIOR, Status.LOCAL_ONLY


@dataclass(frozen=True, eq=False, init=False)
class FitResult(Summarised):
    """What `fit` found. Results are shared between visitors, so nothing in one can be changed.

    `estimate` and `theta` hold every parameter, fixed ones too. `score`, `hessian`, `covariance`
    and `standard_errors` cover the `free` ones, in that order. With no maximum they are all None,
    and `supremum` and `limit` say what ℓ tends to, and where.
    """

    likelihood: Likelihood
    verdict: Verdict
    free: tuple[str, ...]
    theta: tuple[float, ...] | None = None
    loglik: float | None = None
    score: Array | None = None
    hessian: Array | None = None

    def __init__(self, likelihood: Likelihood, verdict: Verdict) -> None:
        names, fixed = likelihood.names, likelihood.fixed
        fields = vars(self)  # the way in to a frozen class
        fields["likelihood"], fields["verdict"] = likelihood, verdict
        fields["free"] = tuple([name for name in names if name not in fixed]) if fixed else names
        if verdict.theta is None:
            return
        top = likelihood.derivatives(verdict.theta)
        loglik, score, hessian = restrict(top, likelihood.free) if fixed else top
        fields["theta"], fields["loglik"] = tuple(map(float, verdict.theta)), float(loglik)
        if not verdict.kink and all_finite(hessian):
            fields["score"], fields["hessian"] = _locked(score), _locked(hessian)

    @property
    def status(self) -> Status:
        return self.verdict.status

    @property
    def reason(self) -> str:
        return self.verdict.reason

    @property
    def proved_global(self) -> bool:
        return self.verdict.proved

    @property
    def peaks(self) -> tuple[tuple[float, tuple[float, ...]], ...]:
        return self.verdict.peaks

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

    @property
    def information_root(self) -> Array | None:
        """The upper triangular R with RᵀR = −H, where the Wald theory holds."""
        regular = self.verdict.regular and self.verdict.status in _PEAKS
        if not regular or self.theta is None or self.hessian is None:
            return None
        likelihood = self.likelihood
        exact = likelihood.theory.hessian_root(self.theta, likelihood.data, likelihood.fixed)
        return root_of(self.hessian) if exact is None else exact

    @cached_property
    def covariance(self) -> Array | None:
        """The inverse of the observed information, where the Wald theory holds."""
        root = self.information_root
        return None if root is None else _locked(covariance_from(root))

    @property
    def standard_errors(self) -> dict[str, float] | None:
        if (covariance := self.covariance) is None:
            return None
        return dict(zip(self.free, map(math.sqrt, covariance.diagonal().tolist())))  # noqa: B905

    @cached_property
    def _eigensystem(self) -> tuple[Array, Array] | None:
        return None if self.hessian is None else eigensystem(self.hessian, self.information_root)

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
        if self.loglik is None or not self.likelihood.rows:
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
    def top(self) -> float | None:
        """ℓ at the estimate or, with none, its supremum. None if that is infinite or unknown."""
        top = self.supremum if self.loglik is None else self.loglik
        return top if top is not None and top < math.inf else None

    @property
    def has_intervals(self) -> bool:
        """False if ℓ is unbounded or the search failed: there is no top to measure down from."""
        return self.top is not None

    def interval(self, name: str, level: float = 0.95) -> tuple[float, float]:
        """The profile-likelihood interval, at the exact cut-off if one is known and else at χ²₁'s.

        An end may be infinite. With no maximum but a finite supremum it is a one-sided bound. If
        the values above the cut-off form several pieces, the interval spans them all.
        """
        z = self._z(name, level)
        law = self.exact_law(name)
        return self._ends(name, math.sqrt(law.cut_off(level)) if law else z)

    def profile_interval(self, name: str, level: float = 0.95) -> tuple[float, float]:
        """The same at the χ²₁ cut-off, even where that is known to be wrong."""
        return self._ends(name, self._z(name, level))

    def coverage(self, name: str) -> Coverage:
        """How far `interval` keeps to its level."""
        self._require_free(name)
        return coverage_of(self, name)

    def exact_law(self, name: str) -> RatioLaw | None:
        likelihood = self.likelihood
        law = likelihood.theory.exact_law(name, likelihood.data, likelihood.fixed)
        return None if self.theta is None else law

    def region(self, z: float) -> ConfidenceRegion:
        """The parameters at which ℓ is within z²/2 of its top."""
        if self.top is None:
            raise DataError(f"There is no interval. {self.reason}")
        top = self.verdict._replace(loglik=self.top)
        return ConfidenceRegion(self.likelihood, top, self.anchor, z)

    def _ends(self, name: str, z: float) -> tuple[float, float]:
        if not self.has_intervals:
            raise DataError(f"There is no interval for {name}. {self.reason}")
        low, high = self.region(z).interval(name, self.covariance)
        return self.likelihood.parameter(name).inwards(low, high)

    def derived(self, function: str) -> Derived:
        """A function of the parameters, typed as a formula in their names: "exp(-mean)"."""
        return Derived(self, function)

    def bootstrap(
        self, count: int = 2000, seed: int = 0, on_progress: Callable[[float], object] = float
    ) -> Bootstrap:
        """Fit `count` samples like the data, simulated from the estimate."""
        return parametric_bootstrap(self, count, seed, on_progress)

    def goodness_of_fit(self, least: float = USUAL_LEAST) -> Goodness:
        """Observed against expected counts. Values are pooled until each cell expects `least`."""
        return goodness_of_fit(self, least)

    def summary(self) -> Summary:
        return fit_summary(self)

    def _z(self, name: str, level: float) -> float:
        self._require_free(name)
        return z_for(level)

    def _require_free(self, name: str) -> None:
        if name not in self.free:
            raise DataError(f"{name!r} was not estimated: choose from {', '.join(self.free)}.")


def _locked(array: Array) -> Array:
    array.setflags(write=False)
    return array
