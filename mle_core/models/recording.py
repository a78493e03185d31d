"""How a sample was recorded, as far as it shows, so that simulated values can be recorded alike."""

from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np

from mle_core.draws import Draws
from mle_core.errors import DataError
from mle_core.formatting import plain
from mle_core.numerics.arrays import Array, Indices
from mle_core.sample import Sample

MOST_SIMULATED = 1_000_000  # observations in one sample


class Recording(NamedTuple):
    """`record` takes one true value for each of `rows`, and gives the sample that would be seen."""

    rows: Indices  # the sample's row numbers, each repeated by its frequency
    record: Callable[[Array, Draws], Sample]
    assumption: str = ""
    design: Literal["exact", "common", "own", "drawn", "classes"] = "exact"
    limits: Array = np.empty(0)  # the floor and ceiling, each row's own, or the classes' edges
    censored: Array = np.empty(0)  # where limits are drawn, 1 for each row that shows its own


def whole_size(frequencies: Array) -> int:
    """The number of observations, if so many can be simulated."""
    if (frequencies != np.floor(frequencies)).any():
        raise DataError("Data cannot be simulated unless every frequency is a whole number.")
    if (size := frequencies.sum()) > MOST_SIMULATED:
        raise DataError(f"At most {MOST_SIMULATED:,} observations can be simulated, not {size:g}.")
    return int(size)


def recording_of(sample: Sample) -> Recording:
    """Raise DataError if the sample does not show how another would be censored."""
    whole_size(weights := sample.rows.weights)
    rows = np.repeat(np.arange(len(weights)), weights.astype(np.intp))
    if not sample.is_censored:
        return Recording(rows, lambda x, _: Sample(x))
    for design in (_at_common_limits, _at_own_limits, _in_classes, _at_drawn_limits):
        if recording := design(sample, rows):
            return recording
    raise DataError(
        "These data cannot be simulated: they have upper limits or intervals that differ between "
        "rows, and do not say how each of the other rows would have been censored. The profile "
        "interval needs no such knowledge."
    )


def _at_common_limits(sample: Sample, rows: Indices) -> Recording | None:
    """Exact values between a floor and a ceiling."""
    left, right, between = sample.censored_groups
    if not sample.exact_size or len(between.lower) or max(len(left.upper), len(right.lower)) > 1:
        return None
    floor, ceiling = left.upper.max(initial=-np.inf), right.lower.min(initial=np.inf)
    if not floor <= sample.extremes[0] <= sample.extremes[1] <= ceiling:
        return None

    def record(x: Array, _: Draws) -> Sample:
        lower = np.where(x <= floor, -np.inf, np.minimum(x, ceiling))
        return Sample.from_intervals(lower, np.where(x > ceiling, np.inf, np.maximum(x, floor)))

    limits = " and ".join(plain(limit, 10) for limit in (floor, ceiling) if np.isfinite(limit))
    assumption = f"Every sample is censored at {limits}, as if that had been settled beforehand."
    return Recording(rows, record, assumption, "common", np.array([floor, ceiling]))


def _at_own_limits(sample: Sample, rows: Indices) -> Recording | None:
    """Each row is known only to be below or above a limit of its own."""
    lower, upper = sample.rows.lower[rows], sample.rows.upper[rows]
    if not (np.isinf(lower) ^ np.isinf(upper)).all():
        return None
    limits = np.where(np.isinf(lower), upper, lower)

    def record(x: Array, _: Draws) -> Sample:
        below = x <= limits
        return Sample.from_intervals(
            np.where(below, -np.inf, limits), np.where(below, limits, np.inf)
        )

    assumption = "Each value is compared with its row's limit, as if that was settled beforehand."
    return Recording(rows, record, assumption, "own", limits)


def _in_classes(sample: Sample, rows: Indices) -> Recording | None:
    """Classes that do not overlap. Empty ones count, and so does each gap between them."""
    lower, upper, _ = sample.rows
    edges = np.unique([-np.inf, *lower, *upper, np.inf])
    if (edges.searchsorted(upper) - edges.searchsorted(lower) != 1).any():
        return None

    def record(x: Array, _: Draws) -> Sample:
        above = edges.searchsorted(x).clip(1)
        return Sample.from_intervals(edges[above - 1], edges[above])

    return Recording(
        rows, record, "Every sample is counted in the same classes as the data.", "classes", edges
    )


def _at_drawn_limits(sample: Sample, rows: Indices) -> Recording | None:
    """Right-censoring at different times, by the conditional bootstrap."""
    times, censored = sample.rows.lower[rows], sample.censored[rows]
    if np.isfinite(sample.upper).any() or np.isinf(times).any():
        return None
    order = np.lexsort((censored, times))  # a value seen at t had not been censored before t
    lost = 1 - np.cumprod(1 - censored[order] / np.arange(len(rows), 0, -1))
    passed, ends = lost[order.argsort()], np.append(times[order], np.inf)

    def record(x: Array, draws: Draws) -> Sample:
        levels = passed + (1 - passed) * draws.uniform(len(x))
        limits = np.where(censored, times, ends[lost.searchsorted(levels, "right")])
        return Sample(np.minimum(x, limits), x > limits)

    assumption = (
        "A censored row keeps its limit. Each other row's is drawn from the Kaplan–Meier curve of "
        "the limits, beyond its own value, as if censoring were unrelated to all else."
    )
    return Recording(rows, record, assumption, "drawn", times, censored.astype(float))
