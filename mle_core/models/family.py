"""The base of the built-in families, with the existence rules that they share."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy.special import xlogy

from mle_core.formatting import plain
from mle_core.models.multivariate_normal import MultivariateNormal
from mle_core.models.scalar import ScalarModel
from mle_core.numerics.arrays import Array, Mask
from mle_core.numerics.summaries import moments
from mle_core.numerics.tolerances import ROUNDING
from mle_core.sample import Sample
from mle_core.search.parameter import Fixed, Parameter, Theta
from mle_core.search.theory import Theory
from mle_core.search.verdict import Status, Verdict, at_end, no_maximum

FAMILIES: dict[str, "Family"] = {}
SPREADS_OUT = (
    "Higher limits do not have a greater share of values below them, so the likelihood keeps "
    "rising as the distribution spreads out and has no maximum."
)


class Demonstration(NamedTuple):
    """A family's example: samples of `size` at `truth`, chiefly `about` one parameter."""

    truth: tuple[float, ...]
    size: int
    about: str
    known: tuple[str, ...] = ()  # held at their true values


class Family(ScalarModel, Theory[Sample]):
    """A built-in family. Defining a subclass with a `name` enters it in FAMILIES."""

    example: Demonstration | None = None  # for the lessons on intervals, sampling and optimisers
    regressed: str | None = None  # the parameter that covariates act on, if they may

    def __init_subclass__(cls) -> None:
        if "name" in vars(cls):
            if cls.name in (*FAMILIES, MultivariateNormal.name):
                raise ValueError(f"There is already a family called {cls.name!r}: rename this one.")
            FAMILIES[cls.name] = cls()

    @cached_property
    def unregressed(self) -> tuple[Parameter, ...]:
        return tuple(each for each in self.parameters if each.name != self.regressed)

    def __reduce__(self) -> tuple[Callable[..., "Family"], tuple[object, ...]]:
        return _family, (self.name,)  # another process keeps the code it has already derived

    def exact_bias(self, truth: tuple[float, ...], name: str, size: int) -> float:
        """Of one parameter's MLE, from `size` exact values with nothing held. NaN if unknown."""
        return math.nan

    def exact_coverage(self, name: str, size: int, cut_off: float) -> float:
        """The same for the chance that twice the profile's drop at the truth is below `cut_off`."""
        return math.nan

    def existence(self, sample: Sample, fixed: Fixed) -> Verdict | None:
        """If every observation is open towards one end, the model escapes to that end."""
        if not sample.is_censored:
            return None
        low, high = self.constant_support or (-math.inf, math.inf)
        lower, upper = self.clip_to_support(sample)
        at_floor = not sample.exact_size or (self.discrete and sample.extremes[1] == low)
        if not sample.exact_size and (upper == high).all():
            side = 1
        elif at_floor and (lower == low - self.discrete).all():
            side = -1
        else:
            return None
        for parameter in reversed(self.parameters):  # a scale before a shape
            if parameter.shifts and parameter.name not in fixed:
                end = parameter.upper if parameter.shifts == side else parameter.lower
                if end in parameter.closed_ends:
                    theta = self.with_fixed([end], fixed)
                    return Verdict(Status.BOUNDARY, at_end(parameter, end), theta, proved=True)
                return no_maximum(all_beyond(side, parameter.name, end), 0.0, {parameter.name: end})
        return None

    def censored_intervals(self, sample: Sample) -> "CensoredIntervals":
        low, high = self.widest_support
        lower, upper = self.clip_to_support(sample)
        keep = (lower > low) | (upper < high)
        lower, upper = lower[keep], upper[keep]
        return CensoredIntervals(
            lower, upper, sample.censored_weights[keep], lower == low, upper == high
        )


def all_beyond(side: int, name: str, end: float) -> str:
    where = {1: "above", -1: "below", 0: "beyond"}[side]
    return (
        f"Every value is known only to lie {where} some limit, so the likelihood keeps rising as "
        f"{name} heads for {plain(end)} and has no maximum."
    )


def _family(name: str) -> Family:
    return FAMILIES[name]


class CensoredIntervals(NamedTuple):
    """Censored observations that say something, with an end of the support counted as open."""

    lower: Array
    upper: Array
    weights: Array
    open_below: Mask
    open_above: Mask

    @property
    def counts(self) -> tuple[float, float]:
        """How many are known to be below a limit, and how many are not."""
        return self.weights[self.open_below].sum(), self.weights[~self.open_below].sum()

    @property
    def share_below(self) -> float:
        return self.counts[0] / self.weights.sum()

    @property
    def split_loglik(self) -> float:
        """The best ℓ if every limit has the same chance of a value below it."""
        return xlogy(self.counts, np.divide(self.counts, self.weights.sum())).sum()

    @property
    def limits(self) -> Array | None:
        """Each one's finite end, if each is known only to be below or above one."""
        one_sided = (self.open_below | self.open_above).all()
        return np.where(self.open_below, self.upper, self.lower) if one_sided else None

    def favour_narrowing(self, offsets: Array, share: float) -> bool:
        """Whether ℓ rises as an infinitely wide distribution, with `share` below, narrows."""
        pulls = self.weights * offsets / np.where(self.open_below, share, share - 1)
        return bool(pulls.sum() > ROUNDING * np.abs(pulls).sum())


class Flexible(Family):
    """A continuous family that can close in on any point, or spread out until nothing is near.

    If `concave`, ℓ is concave in (centre/width, 1/width) on `axis`, so that these two escapes and
    Family's are the only ways in which a maximum can fail to exist.
    """

    centre: str | None = None  # the parameter that alone places the distribution, if there is one
    width: str  # the parameter that sets its spread
    narrows_at = 0.0  # the end of `width` at which the distribution closes in on a point
    concave = True

    def axis(self, x: Any) -> Any:
        """The scale on which the family shifts and stretches."""
        return x

    def point_limit(self, x: float) -> dict[str, float]:
        """The parameters' limits as the distribution closes in on x."""
        return {str(self.centre): x, self.width: self.narrows_at}

    def centre_point(self, value: float) -> float:
        """The x on which the distribution closes in when `centre` has this value."""
        return value

    def axis_moments(self, sample: Sample) -> tuple[float, float]:
        """A rough mean and a positive variance on the family's axis."""
        x, weights = sample.points
        y = self.axis(x)
        if sample.is_censored:
            if not np.isfinite(y).any():  # every stand-in is outside the support
                y, weights = (
                    self.axis(np.mean(self.clip_to_support(sample), 0)),
                    sample.censored_weights,
                )
            y, weights = y[np.isfinite(y)], weights[np.isfinite(y)]
        mean, variance = moments(y, weights)
        return mean, variance or (1.0 if self.open_support else sample.spread**2)

    def existence(self, sample: Sample, fixed: Fixed) -> Verdict | None:
        if verdict := super().existence(sample, fixed):
            return verdict
        if not self._can_stretch(fixed):
            return None
        least, most = sample.extremes
        if sample.exact_size and least < most:
            return None
        intervals = self.censored_intervals(sample)
        # Every observation, exact or not, reaches each point from `start` to `end`.
        start, end = intervals.lower.max(initial=most), intervals.upper.min(initial=least)
        if self.centre in fixed:
            point = self.centre_point(fixed[str(self.centre)])
            start, end = max(start, point), min(end, point)
        if start <= end:
            return self._closing_in(sample, fixed, intervals, float(start + end) / 2)
        return self._spreading_out(sample, fixed) if self.concave else None

    def edge_verdicts(self, sample: Sample, fixed: Fixed) -> list[Verdict]:
        spread = self._spreading_out(sample, fixed)
        return [spread] if spread else []

    def _can_stretch(self, fixed: Fixed) -> bool:
        return self.width not in fixed if self.centre else not fixed

    def _guess(self, sample: Sample, fixed: Fixed) -> Theta:
        return self.with_fixed(self.starts(sample, fixed)[0], fixed)

    def _split(
        self, sample: Sample, fixed: Fixed, below: float, above: float
    ) -> tuple[float, float]:
        """The best share of probability below the centre for these counts, and ℓ with it."""
        share = below / (below + above) if below else 0.0
        if self.centre in fixed:
            point = self.centre_point(fixed[str(self.centre)])
            share = math.exp(self.log_cdf(point, self._guess(sample, fixed)))
        return share, xlogy(below, share) + xlogy(above, 1 - share)

    def _closing_in(
        self, sample: Sample, fixed: Fixed, intervals: CensoredIntervals, x: float
    ) -> Verdict:
        limit, where = self.point_limit(x), plain(x, 10)
        if sample.exact_size:
            which = "exact value is" if sample.is_censored else "value is"
            others = " and no censored value rules that point out" * sample.is_censored
            reason = (
                f"Every {which} {where}{others}, so the likelihood grows without bound as the "
                "distribution closes in on it."
            )
            return no_maximum(reason, math.inf, limit)
        below, above = intervals.upper == x, intervals.lower == x
        if ((below & intervals.open_below) | (above & intervals.open_above)).all():
            reason = (
                f"The data say only how many values fall on each side of {where}, so every "
                "choice of parameters that gives the same chance of each side fits equally well."
            )
            # Any width serves, so long as it is not lost in rounding beside x.
            hold = {self.width: 1.0 if self.narrows_at else max(1.0, 1e-3 * abs(self.axis(x)))}
            if self.centre:
                guess = zip(self.names, self._guess(sample, fixed), strict=True)
                hold = {name: float(t) for name, t in guess if name != self.centre} | hold
            return Verdict(Status.NOT_UNIQUE, reason, proved=True, hold=hold)
        counts = intervals.weights[below].sum(), intervals.weights[above].sum()
        reason = (
            f"Every interval reaches {where}, so the likelihood keeps rising as the distribution "
            "closes in on that point and has no maximum."
        )
        return no_maximum(reason, self._split(sample, fixed, *counts)[1], limit)

    def far_limits(self, sample: Sample, fixed: Fixed) -> list[Verdict]:
        """If each value is known only to be below or above a limit, any width gives it a chance."""
        if sample.exact_size or not self._can_stretch(fixed):
            return []
        intervals = self.censored_intervals(sample)
        if intervals.limits is None:
            return []
        loglik = self._split(sample, fixed, *intervals.counts)[1]
        return [no_maximum(SPREADS_OUT, loglik, {self.width: 0.0 if self.narrows_at else math.inf})]

    def _spreading_out(self, sample: Sample, fixed: Fixed) -> Verdict | None:
        """The limit of infinite width, if narrowing from there does not help at all."""
        for widest in self.far_limits(sample, fixed):
            intervals = self.censored_intervals(sample)
            y = self.axis(intervals.limits)
            held = self.centre in fixed
            y -= self.axis(self.centre_point(fixed[str(self.centre)])) if held else y[0]
            if not intervals.favour_narrowing(y, self._split(sample, fixed, *intervals.counts)[0]):
                return widest
        return None
