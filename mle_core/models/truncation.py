"""A scalar model of which only values between two limits could be seen."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import product

import numpy as np
import sympy as sp

from mle_core.errors import DataError, UnsuitableError
from mle_core.formatting import plain
from mle_core.models.base import Model
from mle_core.models.compiled import as_numbers
from mle_core.models.distribution import point_by_point
from mle_core.models.formula.proofs import EXPONENTIAL_FAMILY, Proofs, exact, symbol
from mle_core.models.formula.total import Integrand
from mle_core.models.scalar import ScalarModel
from mle_core.models.scalar_likelihood import ScalarLikelihood
from mle_core.models.window import ByQuadrature, ByTails, WindowChance, log_between
from mle_core.numerics.arrays import Array, Numbers, Truths
from mle_core.numerics.summaries import quantiles
from mle_core.sample import LARGEST_VALUE, Sample
from mle_core.search.escapes import far_limits, with_escapes
from mle_core.search.likelihood import Derivatives
from mle_core.search.newton import climb
from mle_core.search.parameter import Fixed, Parameter, Theta
from mle_core.search.theory import Theory
from mle_core.search.verdict import Proof, ProofKind, Status, Verdict

_STILL_EXPONENTIAL = (
    "Truncated, this is still an exponential family, so a root of the likelihood equation is the "
    "global maximum."
)
_proofs = lru_cache(maxsize=32)(Proofs)


def truncate(model: Model, limits: Sequence[float], sample: Sample) -> Model:
    """`model`, given that each value lies within `limits`, both of which count as inside."""
    if not isinstance(model, ScalarModel) or model.free_discrete({}):
        raise DataError(
            "Only a model for one number, with continuous parameters, can be truncated."
        )
    try:
        low, high = map(float, limits)
    except (TypeError, ValueError, OverflowError):
        raise DataError(
            "Give the truncation as a pair of numbers, such as (1, math.inf)."
        ) from None
    if not low < high or any(LARGEST_VALUE < abs(end) < math.inf for end in (low, high)):
        raise DataError(
            f"Nothing lies from {plain(low)} to {plain(high)}: give two limits, the lower first."
        )
    _require_within(sample, low, high)
    least, most = model.widest_support
    low, high = (np.ceil(low), np.floor(high)) if model.discrete else (low, high)
    if low <= least and high >= most:
        return model
    if max(low, least) >= min(high, most):
        raise UnsuitableError(
            f"The {model.title} model has at most one value from {plain(low)} to {plain(high)}, "
            "so the data say nothing",
            "widen the limits or choose another model",
        )
    marks = np.clip(quantiles(*sample.points, [0, 0.5, 1]), low, high)
    return TruncatedModel(model, float(max(low, least)), float(min(high, most)), marks)


def _require_within(sample: Sample, low: float, high: float) -> None:
    strays = [
        *(f"{x:.15g}" for x in sample.extremes if sample.exact_size and not low <= x <= high),
        *(f"a value above {x:.15g}" for x in sample.lower[sample.lower >= high][:1]),
        *(f"a value up to {x:.15g}" for x in sample.upper[sample.upper < low][:1]),
    ]
    if strays:
        raise DataError(
            f"Only values from {plain(low, 10)} to {plain(high, 10)} could be seen, but the data "
            f"include {strays[0]}: correct it or the limits."
        )


class TruncatedModel(ScalarModel, Theory[Sample]):
    """`whole`'s density over its chance of [`low`, `high`]. `marks` are where the data lie."""

    def __init__(self, whole: ScalarModel, low: float, high: float, marks: Array) -> None:
        self.whole, self.low, self.high, self.marks = whole, low, high, marks
        self.name, self.title = f"truncated_{whole.name}", f"truncated {whole.title}"
        self.discrete, self.lifetime = whole.discrete, whole.lifetime
        self.nonsmooth = whole.nonsmooth
        self.ends = sp.Max(whole.ends[0], exact(low)), sp.Min(whole.ends[1], exact(high))
        self.formula = whole.formula - sp.log(sp.Function("P")(*map(symbol, whole.names)))
        self._floor = low - self.discrete  # the window is (floor, high]
        self._has_tails = whole.log_cdf_formula is not None
        self.window: WindowChance = (
            ByTails(whole, self._floor, high)
            if self._has_tails
            else ByQuadrature(whole, self._floor, high, marks)
        )
        self.parameters = tuple(map(self._with_usable_ends, whole.parameters))
        self._clipped: tuple[Sample | None, Sample | None] = None, None

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return type(self), (self.whole, self.low, self.high, self.marks)

    def _with_usable_ends(self, parameter: Parameter) -> Parameter:
        """A Poisson mean of 0 gives nothing that could be seen if 0 cannot be."""
        guess = self.whole.starts(Sample(self.marks), {})[0] if parameter.closed_ends else ()
        usable = [
            end
            for end in parameter.closed_ends
            if self.window.log_chance(self.whole.with_fixed(guess, {parameter.name: end})) > -np.inf
        ]
        return replace(
            parameter,
            includes_lower=parameter.lower in usable,
            includes_upper=parameter.upper in usable,
        )

    def support(self, theta: Theta) -> tuple[Numbers, Numbers]:
        low, high = self.whole.support(theta)
        return np.maximum(low, self.low), np.minimum(high, self.high)

    def check(self, sample: Sample) -> None:
        _require_within(sample, self.low, self.high)
        self.whole.check(self._within(sample))
        if (
            not sample.exact_size
            and ((sample.lower <= self._floor) & (sample.upper >= self.high)).all()
        ):
            raise DataError(
                "Every censored row covers all that could be seen, so the data say nothing."
            )

    def _within(self, sample: Sample) -> Sample:
        """A censored value is known to be within the limits too."""
        if not sample.is_censored:
            return sample
        if self._clipped[0] is not sample or self._clipped[1] is None:
            lower, upper, weights = sample.rows
            lower = np.where(lower < upper, np.clip(lower, self._floor, self.high), lower)
            upper = np.maximum(np.minimum(upper, self.high), lower)
            self._clipped = sample, (clipped := Sample.from_intervals(lower, upper, weights))
            return clipped
        return self._clipped[1]

    def _given_seen(
        self, theta: Theta, joint: Numbers, seen: Numbers, where: Truths = True
    ) -> Array:
        value = np.subtract(joint, seen)
        kept = np.where(self.contains(theta) & where & (value > -np.inf), value, -np.inf)
        return kept[()] if isinstance(kept, np.ndarray) else kept

    @np.errstate(all="ignore")
    def loglik(self, theta: Theta, sample: Sample) -> Array:
        theta = as_numbers(theta)
        seen = sample.size * self.window.log_chance(theta)
        return self._given_seen(theta, self.whole.loglik(theta, self._within(sample)), seen)

    @np.errstate(all="ignore")
    def derivatives(self, theta: Theta, sample: Sample) -> Derivatives:
        return self._less_window(
            theta, self.whole.derivatives(theta, self._within(sample)), sample.size
        )

    @np.errstate(all="ignore")
    def row_derivatives(self, theta: Theta, rows: Array) -> Derivatives:
        return self._less_window(theta, self.whole.row_derivatives(theta, rows), rows.shape[-1])

    def _less_window(self, theta: Theta, joint: Derivatives, size: float) -> Derivatives:
        seen, slope, hessian = self.window.derivatives(theta := as_numbers(theta))
        loglik = self._given_seen(theta, joint[0], size * seen)
        return loglik, joint[1] - size * slope, joint[2] - size * hessian

    @np.errstate(all="ignore")
    def log_density(self, x: Numbers, theta: Theta) -> Array:
        theta, inside = (
            as_numbers(theta),
            np.greater_equal(x, self.low) & np.less_equal(x, self.high),
        )
        joint = self.whole.log_density(x, theta)
        return self._given_seen(theta, joint, self.window.log_chance(theta), inside)

    @np.errstate(all="ignore")
    def _log_share(self, lower: Numbers, upper: Numbers, theta: Theta) -> Array:
        joint = log_between(self.whole, lower, upper, theta := as_numbers(theta))[0]
        return self._given_seen(theta, joint, self.window.log_chance(theta))

    def log_cdf(self, x: Numbers, theta: Theta) -> Array:
        return self._log_share(self._floor, np.minimum(x, self.high), theta)

    def log_survival(self, x: Numbers, theta: Theta) -> Array:
        return self._log_share(np.maximum(x, self._floor), self.high, theta)

    def quantile(self, u: Numbers, theta: Theta) -> Array:
        if self._has_tails:
            return np.clip(super().quantile(u, theta), self.low, self.high)
        return point_by_point(self._tabulated_quantile, u, theta)

    def _tabulated_quantile(self, u: Array, point: Theta) -> Array:
        low, high = map(float, np.asarray(self.support(point)))

        def log_density(x: Array) -> Array:
            return self.whole.log_formula(x, point) + np.zeros_like(x)

        return Integrand(log_density, low, high, [*self.marks], self.discrete).quantile(
            np.asarray(u)
        )

    def information(self, theta: Theta) -> Array | None:
        return super().information(theta) if self._has_tails else None

    def expected_curvature(self, x: Array, chances: Array, theta: Theta) -> Array:
        hessian = self.window.derivatives(as_numbers(theta))[2]
        return self.whole.expected_curvature(x, chances, theta) + hessian

    def starts(self, sample: Sample, fixed: Fixed) -> list[Theta]:
        own = [] if self._has_tails else super().starts(sample, fixed)[:3]
        return [*self.whole.starts(self._within(sample), fixed), *own]

    def em(self, likelihood: ScalarLikelihood) -> None:
        return None

    def likelihood(self, sample: Sample, fixed: Fixed) -> ScalarLikelihood:
        likelihood = TruncatedLikelihood(self, sample, fixed)
        likelihood.has_cliffs = self.whole.constant_support is None
        return likelihood

    def reduction_to(self, other: Model, fixed: Fixed) -> Fixed | None:
        if isinstance(other, TruncatedModel) and (other.low, other.high) == (self.low, self.high):
            return self.whole.reduction_to(other.whole, fixed)
        return None

    # Dividing by a chance only raises ℓ, so the whole model's ways of being unbounded survive.
    # None of its other arguments do.

    def existence(self, sample: Sample, fixed: Fixed) -> Verdict | None:
        if self.discrete and (free := len(self.free_indices(fixed))) > self.high - self.low:
            raise UnsuitableError(
                f"The shares of {self.high - self.low + 1:.0f} values cannot fix {free} parameters",
                "hold one at a known value, or choose a simpler model",
            )
        verdict = self.whole.theory.existence(self._within(sample), fixed)
        return verdict if verdict and verdict.loglik == math.inf else None

    def edge_verdicts(self, sample: Sample, fixed: Fixed) -> list[Verdict]:
        if not sample.exact_size or self.discrete or self.global_argument(sample, fixed):
            return []
        edges = self.whole.theory.edge_verdicts(self._within(sample), fixed)
        return [edge for edge in edges if edge.loglik == math.inf]

    def has_spikes(self, fixed: Fixed) -> bool:
        return self.whole.theory.has_spikes(fixed)

    def choose_peaks(self, peaks: Array, sample: Sample, fixed: Fixed) -> dict[int, Array]:
        return self.whole.theory.choose_peaks(peaks, self._within(sample), fixed)

    def global_argument(self, sample: Sample, fixed: Fixed) -> Proof | None:
        """Cutting the range changes an exponential family's normaliser, and not its form."""
        free = tuple(name for name in self.names if name not in fixed)
        if (
            sample.is_censored
            or not free
            or _proofs(self.whole).one_peak(free) != EXPONENTIAL_FAMILY
        ):
            return None
        return Proof(ProofKind.BEST_PEAK, _STILL_EXPONENTIAL)

    def review(self, verdict: Verdict, sample: Sample, fixed: Fixed) -> Verdict:
        if verdict.status == Status.NO_MAXIMUM and math.isfinite(verdict.loglik):
            why = "Within the limits, the best shape is one that the model can only approach."
            return verdict._replace(reason=f"{verdict.reason} {why}")
        moving = {each.name for end in self.whole.ends for each in sp.S(end).free_symbols}
        return verdict._replace(regular=False) if moving - fixed.keys() else verdict


class TruncatedLikelihood(ScalarLikelihood):
    model: TruncatedModel

    @property
    def cost(self) -> int:
        return super().cost + self.model.window.cost

    def starts(self) -> list[Theta]:
        """An end or a corner beyond the limits has no effect, so ℓ is level there: start inside."""
        starts, corners = super().starts(), sorted(self.nonsmooth - self.fixed.keys())
        if not corners or any(map(np.ndim, self.fixed.values())):
            return starts
        marks = quantiles(*self.sample.points, [0, 0.5, 1])
        places = (dict(zip(corners, at, strict=True)) for at in product(marks, repeat=len(corners)))
        inside = np.array([self.with_fixed(starts[0], {**self.fixed, **at}) for at in places])
        smooth = [index for index in self.free if self.names[index] not in corners]
        return [*climb(self, inside, smooth, steps=20).theta, *starts]

    def settled(self) -> Verdict | None:
        if (verdict := super().settled()) or self.theory.has_spikes(self.fixed):
            return verdict
        return with_escapes(self)

    def far_limits(self) -> list[Verdict]:
        return far_limits(self)
