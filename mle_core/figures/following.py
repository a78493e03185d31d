"""The maximum as an observation is dragged, for any model that has a formula for it."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

import numpy as np

from mle_core.errors import DataError
from mle_core.figures import marks
from mle_core.figures.live import Live, Value
from mle_core.figures.marks import Mark
from mle_core.figures.observations import Observations
from mle_core.fitting.result import FitResult
from mle_core.models.family import Family
from mle_core.sample import Sample

#: An observation, and the sample that each of its values would make.
Change = tuple[Live, Callable[[float], Sample]]

_KNOTS = 21


def changes(dragged: Observations) -> list[Change]:
    def with_value(place: int, value: float) -> Sample:
        return Sample(np.where(np.arange(len(dragged.each)) == place, value, dragged.values))

    return [(dragged.each[place], partial(with_value, place)) for place in dragged.ringed]


@np.errstate(all="ignore")
def following_summit(
    result: FitResult, names: Sequence[str], moving: Iterable[Change]
) -> list[Mark]:
    """Only one value moves between two fits, so a table for each gives its effect."""
    model, fixed, base = result.model, result.fixed, result.theta
    if not (base and isinstance(model, Family) and model.closed_form(result.sample, fixed)):
        return []

    def shift(sample: Sample) -> Sequence[float]:
        try:
            model.check(sample)
            theta = model.closed_form(sample, fixed)
        except DataError:
            theta = None
        return np.subtract(theta or np.nan, base).tolist()

    places = [model.names.index(name) for name in names]
    point: list[Value] = [*(base[place] for place in places), 0.0]
    for value, sample_at in moving:
        own = value.variable
        assert own
        even = np.linspace(own.low, own.high, _KNOTS)
        knots = np.union1d(np.rint(even / own.step) * own.step, own.start)
        table = np.array([shift(sample_at(knot)) for knot in knots])
        for axis, place in enumerate(places):
            point[axis] = point[axis] + np.interp(value, knots, table[:, place])
    return [marks.summit(point[0], point[1])]
