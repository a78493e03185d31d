"""Verdicts for a typed formula whose support moves with a parameter."""

import math

import numpy as np

from mle_core.formatting import plain, plain_stretch
from mle_core.models.formula.proofs import Proofs
from mle_core.models.scalar import ScalarModel
from mle_core.numerics.bisection import last_true
from mle_core.sample import Sample
from mle_core.search.parameter import Fixed, Parameter
from mle_core.search.verdict import Status, Verdict, impossible, no_maximum

_LARGEST = 1e150


def end_parameters(model: ScalarModel, fixed: Fixed) -> list[Parameter]:
    """The free parameters on which the support depends."""
    names = {s.name for end in model.ends for s in end.free_symbols}
    return [p for p in model.parameters if p.name in names and p.name not in fixed]


@np.errstate(all="ignore")
def covering_range(
    model: ScalarModel, parameter: Parameter, slopes: list[int], sample: Sample
) -> tuple[float, float]:
    """The least and greatest value at which the ends that `parameter` moves leave out no data.

    Where the data set no limit it is the end of the parameter's range. NaN if no value will do.
    """
    limits = [parameter.lower, parameter.upper]
    for side, (slope, extreme) in enumerate(zip(slopes, sample.extremes, strict=True)):
        if not slope:
            continue

        def covers(value: float, side: int = side, extreme: float = extreme) -> bool:
            end = model.support([value] * len(model.parameters))[side]
            return bool(end >= extreme if side else end <= extreme)

        limited = int((slope > 0) != side)  # 1 if this end puts a ceiling on the parameter
        tries = [max(parameter.lower, -_LARGEST), min(parameter.upper, _LARGEST)]
        if not covers(tries[limited]):
            if not covers(tries[1 - limited]):
                return math.nan, math.nan
            edge = last_true(covers, tries[1 - limited], tries[limited])
            limits[limited] = (min if limited else max)(limits[limited], edge)
    return limits[0], limits[1]


def settle_on_edges(
    model: ScalarModel, proofs: Proofs, sample: Sample, fixed: Fixed
) -> Verdict | None:
    """Where ℓ only rises or only falls in each parameter of the support, move each to its edge."""
    hold, level = {}, []
    for parameter in end_parameters(model, fixed):
        end_slopes, slope = proofs.end_slopes(parameter.name), proofs.slope(parameter.name)
        if end_slopes is None:
            return None
        low, high = covering_range(model, parameter, end_slopes, sample)
        width = high - low
        if not width >= 0:
            return impossible(
                f"No value of {parameter.name} makes the support cover all the data, from "
                f"{' to '.join(plain(x, 7) for x in sample.extremes)}: check both."
            )
        if slope is None:
            return None
        hold[parameter.name] = high if slope > 0 else low if slope < 0 else (low + high) / 2
        if not parameter.contains(end := hold[parameter.name]):
            alone = len(model.names) == 1 and width > 0 and math.isfinite(end)
            if not (alone and np.less(*model.support([end]))):
                return None
            reason = f"The likelihood keeps rising as {parameter.name} heads for {plain(end)}."
            supremum = float(model.loglik([np.nextafter(end, -slope * math.inf)], sample))
            return no_maximum(reason, supremum, hold)
        if slope == 0 and width > 8 * np.spacing(np.abs(sample.extremes).max()):
            level.append(f"{parameter.name} from {plain_stretch(low, high)}")
    rest = tuple(name for name in model.names if name not in fixed and name not in hold)
    if not hold or (rest and not proofs.one_peak(rest)):
        return None
    low, high = model.support(model.with_fixed([math.nan] * len(model.names), {**fixed, **hold}))
    if low >= high:
        reason = (
            "The likelihood grows without bound as the support closes in on the one value seen."
        )
        return no_maximum(reason, math.inf, hold)
    if level:
        reason = f"Every {' and '.join(level)} fits equally well, so the midpoint is given."
        return Verdict(Status.NOT_UNIQUE, reason, proved=True, hold=hold)
    reason = (
        f"The likelihood rises all the way to the last {' and '.join(hold)} allowed by the data "
        "and the parameter's range, so the maximum is on an edge and has no standard errors."
    )
    return Verdict(Status.BOUNDARY, reason, proved=True, hold=hold)
