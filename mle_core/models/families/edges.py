"""Families whose support ends at a parameter, so that the maximum sits on a cliff edge."""

import math

import numpy as np
import sympy as sp

from mle_core.formatting import plain
from mle_core.models.compiled import X
from mle_core.models.families.lifetimes import only_right_censored
from mle_core.models.family import SPREADS_OUT, Demonstration, Family, all_beyond
from mle_core.models.spelling import Spelling, spell
from mle_core.models.tails import log1mexp
from mle_core.numerics.arrays import Array, Numbers, Truths
from mle_core.numerics.bisection import last_true
from mle_core.numerics.summaries import mean_of, positive_or
from mle_core.sample import Sample
from mle_core.search.parameter import Fixed, Parameter, Theta
from mle_core.search.theory import RatioLaw
from mle_core.search.verdict import ONE_PEAK, Proof, Status, Verdict, impossible, no_maximum

lower, upper, shape, minimum = sp.symbols("lower upper shape minimum", real=True)


def _reach(sample: Sample) -> tuple[float, float]:
    """The support must start by the first of these values, and last until the second."""
    least, most = sample.extremes
    return float(sample.upper.min(initial=least)), float(sample.lower.max(initial=most))


def _ruled_out(name: str, value: float, observation: float) -> Verdict:
    return impossible(
        f"With {name} fixed at {plain(value, 10)}, the observation at {plain(observation, 10)} "
        "could not have happened: change the fixed value or free it."
    )


def _certain(theta: tuple[float, ...]) -> Verdict:
    reason = "Many choices of the parameters make every censored observation certain."
    return Verdict(Status.NOT_UNIQUE, reason, theta, proved=True)


def _law_at_an_end(size: float, others: int) -> RatioLaw | None:
    """Twice the drop at a true end is χ² on two degrees of freedom, times n/(n − 1) if the
    family's other parameter is estimated."""
    return RatioLaw(2, size / (size - others)) if size > others else None


class Uniform(Family):
    name, title = "uniform", "uniform"
    parameters = (
        Parameter("lower", "θ₁", r"\theta_1", meaning="lower end"),
        Parameter("upper", "θ₂", r"\theta_2", meaning="upper end"),
    )
    ends = (lower, upper)
    formula = -sp.log(upper - lower)
    log_cdf_formula = sp.log((X - lower) / (upper - lower))
    log_survival_formula = sp.log((upper - X) / (upper - lower))
    spelling = spell("uniform(lower, upper - lower)", "unif(x, lower, upper)")

    def exact_bias(self, truth: tuple[float, ...], name: str, size: int) -> float:
        return (truth[1] - truth[0]) / (size + 1) * (1 if name == "lower" else -1)

    def exact_coverage(self, name: str, size: int, cut_off: float) -> float:
        law = _law_at_an_end(size, others=1)
        return 1 - law.tail(cut_off) if law else math.nan

    def exact_law(self, name: str, sample: Sample, fixed: Fixed) -> RatioLaw | None:
        return None if sample.is_censored else _law_at_an_end(sample.size, 1 - len(fixed))

    def contains(self, theta: Theta) -> Truths:
        return super().contains(theta) & (theta[0] < theta[1])

    def quantile(self, u: Numbers, theta: Theta) -> Array:
        return theta[0] + (theta[1] - theta[0]) * np.asarray(u)

    def starts(self, sample: Sample, fixed: Fixed) -> list[Theta]:
        x = sample.points[0]
        margin = sample.spread / 4
        low, high = x.min() - margin, x.max() + margin
        low = np.minimum(low, fixed.get("upper", high) - margin)
        return [(low, np.maximum(high, fixed.get("lower", low) + margin))]

    def closed_form(self, sample: Sample, fixed: Fixed) -> tuple[float, ...] | None:
        least, most = sample.extremes
        low, high = self.with_fixed(sample.extremes, fixed)
        fits = low <= least and most <= high and low < high
        return (low, high) if fits and not sample.is_censored else None

    def existence(self, sample: Sample, fixed: Fixed) -> Verdict | None:
        first, last = _reach(sample)
        low, high = self.with_fixed((first, last), fixed)
        if low > first or ("lower" in fixed and (sample.upper == low).any()):
            return _ruled_out("lower", low, first)
        if high < last or ("upper" in fixed and (sample.lower == high).any()):
            return _ruled_out("upper", high, last)
        if not sample.exact_size:
            return self._without_exact_values(sample, fixed)
        if low == high:
            reason = (
                f"Every value is {plain(low, 10)}, so the likelihood grows without bound as the "
                "interval shrinks onto that point."
            )
            return no_maximum(reason, math.inf, {"lower": low, "upper": high})
        if sample.is_censored:
            return None
        reason = (
            "The shortest interval that covers every value is best, so the maximum is on an edge "
            "where the score is not zero and the usual standard errors do not apply."
        )
        return Verdict(Status.BOUNDARY, reason, (low, high), proved=True)

    def settle(self, sample: Sample, fixed: Fixed) -> Verdict | None:
        """With one end held, ℓ's slope in the other changes sign once, often at a corner."""
        if not fixed:
            return None
        first, last = _reach(sample)
        if "lower" in fixed:
            side, held, least, near, far = 1, fixed["lower"], last, sample.lower, sample.upper
        else:  # in a mirror
            side, held, least, near, far = -1, -fixed["upper"], -first, -sample.upper, -sample.lower
        near, least = np.maximum(near, held), max(least, held)

        def falls(end: float) -> bool:
            cut = far > end
            gain = sample.censored_weights[cut] @ ((end - held) / (end - near[cut]))
            return bool(gain <= sample.size)

        if falls(least):
            reason = (
                "The shortest interval that reaches every observation is best, so the maximum is "
                "on an edge and the usual standard errors do not apply."
            )
            theta = self.with_fixed([side * least] * 2, fixed)
            return Verdict(Status.BOUNDARY, reason, theta, proved=True)
        reach = max(least - held, sample.spread)
        while not falls(least + reach) and reach < math.inf:
            reach *= 4
        end = last_true(falls, least + reach, least)
        theta = self.with_fixed([side * end] * 2, fixed)
        if end in far:
            reason = (
                "The likelihood peaks in a sharp point, where the interval ends with a censored "
                "row, so it has no curvature to give standard errors."
            )
            return Verdict(Status.INTERIOR, reason, theta, proved=True, regular=False, kink=True)
        return Verdict(Status.INTERIOR, ONE_PEAK.sentence, theta, proved=True)

    def _without_exact_values(self, sample: Sample, fixed: Fixed) -> Verdict | None:
        first, last = _reach(sample)
        start, end = fixed.get("lower", last), fixed.get("upper", first)
        if last <= start < end <= first:  # some interval fits inside every observation
            width = positive_or(end - start, 1 + min(abs(start), abs(end)))
            start = start if start > -math.inf else end - width
            return _certain((start, min(end, start + width)))
        if fixed and (last == -math.inf if "upper" in fixed else first == math.inf):
            name, end = ("lower", -math.inf) if "upper" in fixed else ("upper", math.inf)
            return no_maximum(all_beyond(0, name, end), 0.0, {name: end})
        return None if fixed else self._with_no_single_peak(sample)

    def _with_no_single_peak(self, sample: Sample) -> Verdict | None:
        """ℓ is concave in (lower, 1) / width, so these are the only two ways to lack one."""
        first, last = _reach(sample)
        intervals = self.censored_intervals(sample)
        if first == last:
            below, above = intervals.upper == first, intervals.lower == first
            share = intervals.weights[below].sum() / intervals.weights[below | above].sum()
            room = np.abs(np.append(intervals.lower[~above], intervals.upper[~below]) - first)
            width = room.min(initial=sample.spread)
            reason = (
                f"Every interval reaches {plain(first, 10)}, so every short enough support with "
                "the right share on each side of that point fits equally well."
            )
            theta = first - share * width, first + (1 - share) * width
            return Verdict(Status.NOT_UNIQUE, reason, theta, proved=True)
        if intervals.limits is None:
            return None
        if intervals.favour_narrowing(
            intervals.limits - intervals.limits[0], intervals.share_below
        ):
            return None
        limit = {"lower": -math.inf, "upper": math.inf}
        return no_maximum(SPREADS_OUT, intervals.split_loglik, limit)


class Pareto(Family):
    name, title = "pareto", "Pareto"
    example = Demonstration((3.0, 1.0), 20, "shape")
    parameters = (
        Parameter("shape", "α", r"\alpha", 0, shifts=-1, meaning="shape"),
        Parameter("minimum", "xₘ", "x_m", 0, meaning="minimum"),
    )
    ends, lifetime = (minimum, sp.oo), True
    formula = sp.log(shape) - shape * sp.log(X / minimum) - sp.log(X)
    log_cdf_formula = log1mexp(shape * sp.log(X / minimum))
    log_survival_formula = -shape * sp.log(X / minimum)
    spelling = Spelling(
        (
            "stats.pareto.logpdf(x, shape, scale=minimum)",
            "dexp(log(x / minimum), shape, log = TRUE) - log(x)",
        ),
        ("stats.pareto.logsf(x, shape, scale=minimum)", "-shape * log(pmax(x / minimum, 1))"),
        ("minimum * (1 - u) ** (-1 / shape)", "minimum * (1 - u)^(-1 / shape)"),
    )

    def exact_law(self, name: str, sample: Sample, fixed: Fixed) -> RatioLaw | None:
        if name != "minimum" or sample.is_censored:
            return None
        return _law_at_an_end(sample.size, 1 - len(fixed))

    def quantile(self, u: Numbers, theta: Theta) -> Array:
        return theta[1] * np.exp(-np.log1p(np.negative(u)) / theta[0])

    def starts(self, sample: Sample, fixed: Fixed) -> list[Theta]:
        x, weights = sample.points
        x, weights = x[x > 0], weights[x > 0]
        edge = fixed.get("minimum", 0.9 * x.min())
        return [(1 / positive_or(mean_of(np.log(x), weights) - np.log(edge)), edge)]

    def closed_form(self, sample: Sample, fixed: Fixed) -> tuple[float, ...] | None:
        edge = fixed.get("minimum", sample.extremes[0])
        if not only_right_censored(sample) or not 0 < edge <= sample.extremes[0]:
            return None
        x, weights = sample.points
        exposure = float(weights @ np.log1p(np.maximum(x - edge, 0) / edge))
        if "shape" in fixed:
            return fixed["shape"], edge
        return (sample.exact_size / exposure, edge) if exposure else None

    def existence(self, sample: Sample, fixed: Fixed) -> Verdict | None:
        first, last = _reach(sample)
        edge = fixed.get("minimum", first)
        if edge > first or ("minimum" in fixed and (sample.upper == edge).any()):
            return _ruled_out("minimum", edge, first)
        if first == math.inf and (edge >= last or "minimum" not in fixed):
            return _certain(self.with_fixed((1.0, last), fixed))
        if "shape" not in fixed and (
            last < edge or (last == edge and (sample.exact_size or fixed))
        ):
            reason = (
                f"No value need be above {plain(edge, 10)}, so the likelihood keeps rising as the "
                "shape grows and has no maximum."
            )
            limit = {"shape": math.inf, "minimum": edge}
            return no_maximum(reason, math.inf if sample.exact_size else 0.0, limit)
        if "minimum" in fixed:
            return super().existence(sample, fixed)
        for widest in self.far_limits(sample, fixed):
            # On a log axis this is a shifted exponential, whose ℓ is concave as Flexible's are.
            intervals = self.censored_intervals(sample)
            y = np.log(np.asarray(intervals.limits))
            if np.ptp(y) and not intervals.favour_narrowing(y - y[0], intervals.share_below):
                return widest
        reason = (
            "The likelihood rises until the minimum meets the smallest value and then drops to "
            "zero, so the maximum is on an edge and the usual standard errors do not apply."
        )
        theta = self.closed_form(sample, fixed)
        return Verdict(Status.BOUNDARY, reason, theta, proved=True) if theta else None

    def far_limits(self, sample: Sample, fixed: Fixed) -> list[Verdict]:
        if fixed or sample.exact_size:
            return []
        intervals = self.censored_intervals(sample)
        if intervals.limits is None or not all(intervals.counts):
            return []
        return [no_maximum(SPREADS_OUT, intervals.split_loglik, {"shape": 0.0, "minimum": 0.0})]

    def global_argument(self, sample: Sample, fixed: Fixed) -> Proof | None:
        return ONE_PEAK if "minimum" in fixed else None
