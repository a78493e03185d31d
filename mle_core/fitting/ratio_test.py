"""The likelihood-ratio test of one fit against another in which it is nested."""

import math
from dataclasses import dataclass

import numpy as np

from mle_core.errors import DataError
from mle_core.fitting.calibration import irregularity, lack_of_estimate, on_edge
from mle_core.fitting.result import FitResult
from mle_core.fitting.summary import Summarised, Summary, assignments
from mle_core.formatting import plain
from mle_core.numerics.tolerances import SEARCH_ERROR, rounding
from mle_core.search.likelihood import Likelihood
from mle_core.search.theory import RatioLaw

_NUDGE = 1e-9


@dataclass(frozen=True)
class RatioTest(Summarised):
    """Of the hypothesis `null`. `reason` says where the p-value comes from, or why there is none.

    `statistic` is twice the fall in ℓ's maximum or supremum; None if either is infinite or unknown.
    """

    null: dict[str, float]
    statistic: float | None
    p_value: float | None
    reason: str
    exact: bool = False

    @property
    def df(self) -> int:
        return len(self.null)

    def summary(self) -> Summary:
        statistic, p_value = (
            "none" if value is None else plain(value) for value in (self.statistic, self.p_value)
        )
        table = [["Statistic", "df", "p-value"], [statistic, str(self.df), p_value]]
        return Summary(
            f"Likelihood-ratio test of {assignments(self.null)}", (), table, [self.reason]
        )


def likelihood_ratio_test(smaller: FitResult, larger: FitResult) -> RatioTest:
    """Test the values that `smaller` holds, or the columns that it drops, against `larger`.

    >>> from mle_core import fit
    >>> tosses = [1] * 8 + [0] * 2
    >>> fair = fit("bernoulli", tosses, fixed={"p": 0.5})
    >>> round(likelihood_ratio_test(fair, fit("bernoulli", tosses)).statistic, 4)
    3.8549
    """
    null = _null(smaller.likelihood, larger.likelihood)
    statistic = _statistic(smaller, larger)
    law = larger.exact_law(*null) if len(null) == 1 else None
    if law and statistic is not None:
        reason = (
            "The usual χ² does not apply, but the statistic's own distribution is known, so the "
            "p-value is exact."
        )
        return RatioTest(null, statistic, law.tail(statistic), reason, exact=True)
    if (doubt := _doubt(smaller, larger, null)) or statistic is None:
        doubt = doubt or "the search missed the larger model's highest peak"
        return RatioTest(null, statistic, None, f"χ² does not apply, since {doubt}: no p-value.")
    reason = (
        f"The p-value is approximate: it comes from χ² on {len(null)} "
        f"degree{'s' * (len(null) > 1)} of freedom, which holds in large samples."
    )
    return RatioTest(null, statistic, RatioLaw(len(null)).tail(statistic), reason)


def _null(smaller: Likelihood, larger: Likelihood) -> dict[str, float]:
    ours, theirs = smaller.observations(), larger.observations()
    if len(ours) != len(theirs) or not all(map(np.array_equal, ours, theirs)):
        raise DataError(
            "The two fits are of different data: give both the same rows, in the same order."
        )
    if null := _held_beyond(smaller, larger):
        return null
    if _held_beyond(larger, smaller):
        raise DataError("The first model is the larger one: give the smaller first.")
    if null is not None:
        raise DataError("The two models are the same: hold a parameter or drop a column in one.")
    raise DataError(
        "The models are not nested: the first must be the second with parameters held or columns "
        "dropped. Compare others by AIC."
    )


def _held_beyond(smaller: Likelihood, larger: Likelihood) -> dict[str, float] | None:
    held = larger.reduction_to(smaller)
    if held is None or any(held.get(name) != value for name, value in larger.fixed.items()):
        return None
    return {name: float(value) for name, value in held.items() if name not in larger.fixed}


def _statistic(smaller: FitResult, larger: FitResult) -> float | None:
    if smaller.top is None or larger.top is None:
        return None
    fall = larger.top - smaller.top
    return None if fall < -SEARCH_ERROR - rounding(larger.top) else 2 * max(fall, 0.0)


def _doubt(smaller: FitResult, larger: FitResult, null: dict[str, float]) -> str:
    for name in null:
        if cause := irregularity(larger, name):
            return cause
    if edge := _tested_on_edge(smaller, larger, null):
        return f"{assignments(edge)} is on the edge of the parameter space"
    for which, result in (("larger", larger), ("smaller", smaller)):
        if cause := lack_of_estimate(result):
            return f"{cause} for the {which} model"
    return "the smaller model's maximum is on the edge of the parameter space" * on_edge(smaller)


def _tested_on_edge(
    smaller: FitResult, larger: FitResult, null: dict[str, float]
) -> dict[str, float]:
    """A tested value at an end of its range, or the whole point if a joint constraint stops it."""
    space = larger.likelihood
    known = dict(zip(space.names, larger.anchor, strict=True)) | (smaller.estimate or {}) | null
    point = np.array([known[name] for name in space.names])
    for name, value in null.items():
        parameter = space.parameter(name)
        if not parameter.lower < value < parameter.upper:
            return {name: value}
        room = min(value - parameter.lower, parameter.upper - value, abs(value) or math.inf)
        scale = room if room < math.inf else space.step_scales[space.names.index(name)]
        nudge = _NUDGE * scale * np.equal(space.names, name)
        if space.contains(point) and not all(map(space.contains, (point - nudge, point + nudge))):
            return {each: known[each] for each in larger.free}
    return {}
