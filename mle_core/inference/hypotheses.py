"""The Wald, likelihood-ratio and score tests of one parameter, and the intervals they give."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import brentq

from mle_core.errors import DataError
from mle_core.fitting import FitResult, fit
from mle_core.fitting.calibration import irregularity
from mle_core.fitting.levels import cut_off, z_for
from mle_core.inference.scales import SAME, Scale
from mle_core.numerics.arrays import Array, Numbers
from mle_core.numerics.matrices import inverse
from mle_core.search.coordinates import Coordinates
from mle_core.search.profile import profile

Interval = tuple[float, float]


@dataclass(frozen=True, eq=False)
class NullTests:
    """An entry for each null value. A statistic is NaN where its test does not exist.

    The other free parameters are refitted at each null value: `theta` has a row of them all.
    """

    theta: Array
    drop: Array
    """How far the profile log-likelihood lies below the top."""
    slope: Array
    """The score for the tested parameter, which is the profile's slope."""
    information: Array
    """About the tested parameter, allowing for the others."""
    wald: Array

    @property
    @np.errstate(all="ignore")
    def score(self) -> Array:
        return self.slope**2 / self.information

    @property
    def likelihood_ratio(self) -> Array:
        return 2 * self.drop


def _index(result: FitResult, name: str) -> int:
    if name not in result.free:
        raise DataError(f"{name!r} was not estimated: choose from {', '.join(result.free)}.")
    return result.free.index(name)


def require_top(result: FitResult) -> float:
    """ℓ's maximum or, failing that, its finite supremum."""
    if (top := result.top) is None:
        raise DataError(f"There is nothing to test against. {result.reason}")
    return top


def follows_chi_squared(result: FitResult, name: str) -> bool:
    """False for a parameter that moves an end of the support, where no p-value here is right."""
    return not irregularity(result, name)


def regular_fit(result: FitResult, name: str) -> FitResult:
    """The fit in which to test `name`: `result`, unless only another parameter is irregular.

    A Pareto's minimum or a Laplace's centre has the same estimate whatever the other parameter is,
    and its error does not reach that one's in a large sample. Holding it at its estimate leaves
    the same profile, now with a smooth peak and an information.
    """
    likelihood, estimate = result.likelihood, result.estimate
    irregular = np.isin(likelihood.names, [*set(result.free) & set(likelihood.nonsmooth)])
    if estimate is None or not irregular.any() or name in likelihood.nonsmooth:
        return result
    if not likelihood.has_cliffs:  # at a mere corner, that is so only of uncorrelated estimates
        information = likelihood.information(result.anchor)
        if information is None or information[irregular][:, ~irregular].any():
            return result
    held = {each: estimate[each] for each in np.compress(irregular, likelihood.names).tolist()}
    return fit(likelihood, fixed=held)


@np.errstate(all="ignore")
def null_tests(result: FitResult, name: str, nulls: ArrayLike) -> NullTests:
    """Test that `name` equals each of `nulls`. The score test uses the expected information."""
    index, top = _index(result, name), require_top(result)
    values = np.array(nulls, dtype=float, ndmin=1)
    logliks, columns = profile(result.likelihood, {name: values}, result.anchor)
    likelihood, theta = result.likelihood, np.column_stack(columns)
    slope, variance = np.full((2, len(values)), np.nan)
    if (possible := logliks > -np.inf).any():
        points = theta[possible][:, likelihood.free]
        slope[possible] = likelihood.derivatives_at(points)[1][:, index]
        if (information := likelihood.information_at(points)) is not None:
            variance[possible] = inverse(information)[:, index, index]
    drop = np.maximum(top - logliks, 0)
    return NullTests(theta, drop, slope, 1 / variance, wald_statistic(result, name, values))


def _on_scale(result: FitResult, name: str, scale: Scale) -> tuple[float, float]:
    """The estimate on `scale` and, by the delta method, its standard error."""
    _index(result, name)
    if result.estimate is None or result.standard_errors is None:
        return math.nan, math.nan
    estimate = result.estimate[name]
    return scale.forward(estimate), abs(scale.slope(estimate)) * result.standard_errors[name]


def wald_statistic(result: FitResult, name: str, null: Numbers, scale: Scale = SAME) -> Array:
    """The squared distance from the estimate in standard errors, measured on `scale`."""
    estimate, error = _on_scale(result, name, scale)
    return ((scale.forward(null) - estimate) / error) ** 2


@np.errstate(all="ignore")
def wald_interval(result: FitResult, name: str, level: float, scale: Scale) -> Interval | None:
    """Made on `scale` and carried back. An end beyond the scale's range goes back as its limit."""
    estimate, error = _on_scale(result, name, scale)
    if not error > 0:
        return None
    reach = z_for(level) * error
    low, high = np.sort(scale.back(np.clip([estimate - reach, estimate + reach], *scale.range)))
    return float(low), float(high)


@np.errstate(all="ignore")
def score_interval(result: FitResult, name: str, level: float) -> Interval | None:
    """The null values around the top that the score test accepts; None if there is no such test.

    An end is the end of the parameter's range if the test never rejects on that side.
    """
    cut = cut_off(level)
    parameter = result.likelihood.parameter(name)
    space, origin = Coordinates([parameter]), result.anchor[result.likelihood.names.index(name)]
    if origin in parameter.closed_ends:
        origin += 1e-9 if origin == parameter.lower else -1e-9
    (stretch,), _ = space.slopes(np.array([origin]))
    error = (result.standard_errors or {}).get(name, math.nan) / stretch
    lengths = 1.25 ** np.arange(-8, 24) * (error if math.isfinite(error) else 0.3)
    lengths = lengths[lengths < 30] if space.bounded[0] else lengths
    values = space.move(np.array([origin]), np.concatenate([-lengths[::-1], [0], lengths]))
    statistics = null_tests(result, name, values).score
    accepted = np.flatnonzero(statistics <= cut)
    if not len(accepted):
        return None
    inside = accepted[np.argmin(np.abs(accepted - len(lengths)))]

    def excess(value: float) -> float:
        return float(np.fmin(null_tests(result, name, value).score[0], 1e6)) - cut

    def end(side: int, furthest: float) -> float:
        onwards = np.arange(inside, len(values) if side > 0 else -1, side)
        rejected = onwards[statistics[onwards] > cut]
        if not len(rejected):
            return furthest
        first = rejected[0]
        return brentq(excess, values[first - side], values[first], rtol=1e-9, xtol=1e-300)

    return end(-1, float(parameter.lower)), end(1, float(parameter.upper))
