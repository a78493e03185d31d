"""The picture that suits a sample of single numbers, with the model drawn over it."""

from collections.abc import Callable
from dataclasses import replace
from typing import cast

import numpy as np

from mle_core.figures import marks
from mle_core.figures.live import Value, evaluate, join
from mle_core.figures.marks import Mark
from mle_core.figures.observations import Observations
from mle_core.figures.overlays import Overlays, padded, per_point, probe_line
from mle_core.figures.scene import Axis, Panel
from mle_core.fitting.result import FitResult
from mle_core.formatting import plain
from mle_core.inference.empirical import kaplan_meier
from mle_core.models.base import SampleLikelihood
from mle_core.models.scalar import ScalarModel
from mle_core.numerics.arrays import Array
from mle_core.sample import Sample
from mle_core.search.parameter import Theta

_MOST_STEMS, _MOST_DOTS, _MOST_COUNTS = 30, 400, 60


def _density_axis(model: ScalarModel, sample: Sample, name: str) -> Axis:
    values, weights = sample.tally
    if sample.size > 200:
        # A heavy tail's farthest values would squeeze the rest into one bar.
        inner = np.quantile(values, [0.05, 0.95], weights=weights, method="inverted_cdf")
        values = (
            np.clip(values, inner[0] - 2 * np.ptp(inner), inner[1] + 2 * np.ptp(inner))
            if np.ptp(inner)
            else values
        )
    axis = padded(name, values, 0.35 if sample.size < _MOST_STEMS else 0.1)
    low, high = model.constant_support or (-np.inf, np.inf)
    return Axis(name, max(axis.low, low), min(axis.high, high))


def _histogram(sample: Sample, axis: Axis, discrete: bool) -> tuple[Mark, float]:
    values, weights = sample.tally
    low, high = max(values[0], axis.low), min(values[-1], axis.high)
    count = int(np.clip(np.sqrt(sample.size), 6, 50))
    # Bars a whole number of recording steps wide, or rounded data would look like a comb.
    step = 1.0 if discrete else float(np.diff(values).min(initial=axis.span))
    width = step * np.ceil(max((high - low) / count / step, 1))
    edges = low - step / 2 + width * np.arange(int((high - low + step / 2) / width) + 2)
    heights = np.histogram(values, edges, weights=weights)[0] / (sample.size * width)
    bars = marks.bars(edges[:-1], 0, edges[1:], heights, "data", opacity=0.16, name="data")
    return bars, float(heights.max())


def _counts_shown(model: ScalarModel, sample: Sample) -> Array | None:
    """The whole numbers round a sample of counts, if they are few enough for a bar each."""
    if not model.discrete or np.ptp(sample.extremes) > _MOST_COUNTS:
        return None
    (low, high), (least, most) = model.constant_support or (-np.inf, np.inf), sample.extremes
    return np.arange(max(low, least - 3), min(high, most + 3) + 1)


def draggable(result: FitResult, key: str) -> Observations | None:
    """The data in the box called `key`, if they are a short list of exact values."""
    if not isinstance(result.likelihood, SampleLikelihood):
        return None
    model, sample = result.model, result.sample
    plain_list = not sample.is_censored and (sample.weights == 1).all()
    if not (isinstance(model, ScalarModel) and plain_list and sample.size <= _MOST_STEMS):
        return None
    if (x := _counts_shown(model, sample)) is not None:
        return Observations(key, sample.values, x[0], x[-1], step=1)
    axis = _density_axis(model, sample, "")
    return Observations(key, sample.values, axis.at(0.01), axis.at(0.99), float(model.discrete))


@np.errstate(over="ignore")
def _density_panel(
    model: ScalarModel,
    result: FitResult,
    overlays: Overlays,
    name: str,
    dragged: Observations | None = None,
) -> Panel:
    sample, axis = result.sample, _density_axis(model, result.sample, name)
    x = np.linspace(axis.at(1e-3), axis.at(1 - 1e-3), 161)
    x = np.unique(np.round(x)) if model.discrete else x

    def density(at: Value) -> Callable[[Theta], Array]:
        return lambda theta: np.exp(model.log_density(at, per_point(theta)))

    def upright(theta: Theta) -> tuple[Value, Value]:
        """The curve with a vertical wall at each end of its support."""
        ends = model.support(per_point(theta))
        low, high = (np.clip(end, axis.at(-0.1), axis.at(1.1)) for end in ends)
        inside = np.clip(x, low + 1e-9 * axis.span, high - 1e-9 * axis.span)
        return join(low, inside, high), join(0.0, density(inside)(theta), 0.0)

    if model.constant_support or model.discrete:
        drawn = overlays.lines(x, density(x))
    else:
        drawn = [*overlays.references(upright), probe_line(*overlays.shape_at_probe(upright))]
    fitted = np.nan_to_num(density(x)(result.anchor), posinf=0)
    tallest = float(np.quantile(fitted, 0.97)) or float(fitted.max())
    values, rise = sample.tally[0], 0.045 * tallest
    if dragged:
        curve_x, curve_y = cast(tuple[Array, Array], drawn[-1].coordinates)
        heights = np.interp(dragged.live, curve_x, curve_y)
        data = [_stems(dragged.live, heights)]
    elif sample.size <= _MOST_STEMS:
        data = [_stems(values, overlays.at_probe(density(values))), stacked_dots(sample, rise)]
    else:
        bars, highest = _histogram(sample, axis, model.discrete)
        data, tallest = [bars], max(tallest, highest) / 1.3
    opening = np.quantile(np.nan_to_num(evaluate(drawn[-1].coordinates[1]), posinf=0), 0.99)
    top = float(np.clip(1.1 * opening, 1.7 * tallest, 3 * tallest)) or 1 / axis.span
    height = Axis("probability" if model.discrete else "density", -0.04 * top, top)
    description = f"The data along {name}, under the {model.title} curve that the probe sets."
    panel = Panel("Data", description, axis, height, [*data, *drawn])
    return dragged.offered_on(panel, rise) if dragged else panel


def _stems(x: Value, heights: Value) -> Mark:
    return marks.segments(x, 0, x, heights, "probe", width=1.2, opacity=0.7)


def stacked_dots(sample: Sample, rise: float, name: str = "data") -> Mark:
    """A dot for each observation on the axis, with ties piled `rise` apart."""
    values, weights = sample.tally
    counts = np.clip(np.round(weights), 1, 12).astype(int)
    levels = np.concatenate([np.arange(count) for count in counts])
    return marks.dots(np.repeat(values, counts), rise * levels, "data", name=name)


def _chances_panel(
    result: FitResult,
    overlays: Overlays,
    axis: Axis,
    x: Array,
    shares: Array,
    chances: Callable[[Theta], Value],
) -> Panel:
    """The share of the data in each cell, beside the model's probability of it."""
    drawn = [
        marks.bars(x - 0.4, 0, x + 0.4, shares, "data", opacity=0.16, name="share of the data")
    ]
    ledges = np.ravel([x - 0.4, x + 0.4, x + np.nan], "F")
    drawn += overlays.references(lambda theta: (ledges, np.repeat(chances(theta), 3)))
    live = overlays.at_probe(chances)
    drawn += [
        marks.segments(x, 0, x, live, "probe"),
        marks.dots(x, live, "probe", name="model at the probe"),
    ]
    description = f"The share of the data at each value, and its {result.model.title} probability."
    return Panel(
        "Data", description, axis, Axis("probability", 0, min(1.05, 1.6 * shares.max())), drawn
    )


def _counts_panel(
    model: ScalarModel, result: FitResult, overlays: Overlays, name: str, x: Array
) -> Panel:
    values, weights = result.sample.tally
    shares = np.zeros(len(x))
    shares[np.searchsorted(x, values)] = weights / result.sample.size
    ticks = {value: f"{value:.0f}" for value in x} if len(x) < 9 else None
    axis = Axis(name, x[0] - 0.6, x[-1] + 0.6, ticks)
    return _chances_panel(
        result, overlays, axis, x, shares, lambda at: np.exp(model.log_density(x, per_point(at)))
    )


def _cells(model: ScalarModel, sample: Sample) -> tuple[Array, Array, Array]:
    """The ends and weights of the data's intervals, in order. A whole number k is (k − 1, k]."""
    groups: list[tuple[Array, Array, Array]] = list(sample.censored_groups)
    if model.discrete:
        values, counts = sample.tally
        groups.append((values - 1, values, counts))
    lower, upper, weights = map(np.concatenate, zip(*groups, strict=True))
    order = np.lexsort((upper, lower))
    return lower[order], upper[order], weights[order]


def _cell_label(lower: float, upper: float, discrete: bool) -> str:
    first = lower + discrete
    if np.isinf(upper):
        return f"{'≥' if discrete else '>'} {plain(first)}"
    if np.isinf(lower):
        return f"≤ {plain(upper)}"
    return plain(upper) if first == upper else f"{plain(first)} to {plain(upper)}"


def _cells_panel(model: ScalarModel, result: FitResult, overlays: Overlays, name: str) -> Panel:
    """For data that are only counts within intervals."""
    lower, upper, weights = _cells(model, result.sample)
    x = np.arange(float(len(lower)))

    def below(ends: Array, theta: Theta) -> Value:
        finite = np.where(np.isfinite(ends), ends, 0.0)
        return np.where(
            np.isfinite(ends), np.exp(model.log_cdf(finite, per_point(theta))), ends > 0
        )

    ticks = {i: _cell_label(a, b, model.discrete) for i, a, b in zip(x, lower, upper, strict=True)}
    axis = Axis(name, -0.6, len(x) - 0.4, ticks)
    shares = weights / result.sample.size
    return _chances_panel(
        result, overlays, axis, x, shares, lambda theta: below(upper, theta) - below(lower, theta)
    )


def _ranges_panel(model: ScalarModel, result: FitResult, overlays: Overlays, name: str) -> Panel:
    """For any mixture of exact values and intervals: each is drawn at its rank among the others."""
    sample = result.sample.thinned(_MOST_DOTS // 4)
    middles, weights = sample.points
    lower, upper, _ = map(np.concatenate, zip(*sample.censored_groups, strict=True))
    ends = np.r_[sample.values, lower, upper]
    seen = padded(name, ends[np.isfinite(ends)], 0.12)
    axis = Axis(name, max(seen.low, (model.constant_support or (-np.inf,))[0]), seen.high)
    order, heights = np.argsort(middles, kind="stable"), np.empty(len(middles))
    heights[order] = (np.cumsum(weights[order]) - weights[order] / 2) / weights.sum()
    exact, ranges = np.split(heights, [len(sample.values)])
    lower, upper = np.clip([lower, upper], axis.low, axis.high)
    x = np.linspace(axis.at(1e-4), axis.high, 81)
    drawn = [
        marks.segments(lower, ranges, upper, ranges, "data", width=2.5, name="somewhere in here"),
        marks.dots(sample.values, exact, "data", name="exact"),
        *overlays.lines(x, lambda theta: np.exp(model.log_cdf(x, per_point(theta)))),
    ]
    description = (
        f"The data in order, as dots and ranges, under the {model.title} distribution function."
    )
    return Panel("Data", description, axis, Axis("share at or below", -0.02, 1.04), drawn)


def _are_cells(model: ScalarModel, sample: Sample) -> bool:
    """Whether the data are only counts, in a few intervals that do not overlap."""
    lower, upper, _ = _cells(model, sample)
    few = len(lower) <= _MOST_STEMS and (model.discrete or not sample.exact_size)
    return few and bool((upper[:-1] <= lower[1:]).all())


def _survival_panel(model: ScalarModel, result: FitResult, overlays: Overlays, name: str) -> Panel:
    sample = result.sample
    times, surviving = kaplan_meier(sample)
    seen = padded(name, np.r_[times, sample.lower], 0.08)
    axis = Axis(name, 0.0 if model.lifetime else seen.low, seen.high)
    kept = np.unique(np.linspace(0, len(times) - 1, min(len(times), _MOST_DOTS)).astype(int))
    times, surviving = times[kept], surviving[kept]
    last = max(sample.extremes[1], sample.lower.max())
    steps = np.r_[axis.low, np.repeat(times, 2), last], np.repeat(np.r_[1.0, surviving], 2)
    cut = sample.thinned(_MOST_DOTS // 4).lower
    at_cut = np.r_[1.0, surviving][np.searchsorted(times, cut, side="right")]
    x = np.linspace(axis.at(1e-4), axis.high, 81)
    drawn = [
        marks.line(*steps, "data", width=1.6, name="Kaplan–Meier"),
        marks.dots(cut, at_cut, "data", symbol="circle-open", size=6, name="censored"),
        *overlays.lines(x, lambda theta: np.exp(model.log_survival(x, per_point(theta)))),
    ]
    description = f"The Kaplan–Meier curve under the {model.title} survival curve at the probe."
    return Panel("Data", description, axis, Axis("share still going", -0.02, 1.04), drawn)


def _censored_panel(model: ScalarModel, result: FitResult, overlays: Overlays, name: str) -> Panel:
    sample = result.sample
    only_right = np.isinf(sample.upper).all() and np.isfinite(sample.lower).all()
    if _are_cells(model, sample) and (not only_right or (model.discrete and sample.exact_size)):
        return _cells_panel(model, result, overlays, name)
    return (_survival_panel if only_right else _ranges_panel)(model, result, overlays, name)


def data_panel(
    result: FitResult, overlays: Overlays, name: str = "x", dragged: Observations | None = None
) -> Panel:
    """The picture that suits a sample of single numbers. `dragged` comes from `draggable`."""
    model, sample = result.model, result.sample
    assert isinstance(model, ScalarModel)
    if sample.is_censored:
        panel = _censored_panel(model, result, overlays, name)
    elif (x := _counts_shown(model, sample)) is None:
        panel = _density_panel(model, result, overlays, name, dragged)
    else:
        panel = _counts_panel(model, result, overlays, name, x)
        if dragged:
            panel.y = replace(panel.y, low=-0.06 * panel.y.high)
            dragged.offered_on(panel, 0.7 / sample.size * min(1, 0.12 * sample.size * panel.y.high))
    panel.leads = "data"
    return panel
