"""A regression's responses against one covariate, under the fitted curve."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, cast

import numpy as np

from mle_core.figures import marks
from mle_core.figures.live import Value, evaluate
from mle_core.figures.marks import Mark, Text
from mle_core.figures.overlays import Overlays, padded, per_point
from mle_core.figures.scene import Axis, Panel
from mle_core.figures.theme import Role
from mle_core.formatting import plain
from mle_core.models.regression import Regression
from mle_core.models.regression.design import Covariate, Covariates
from mle_core.models.regression.likelihood import predictor
from mle_core.numerics.arrays import Array, Indices
from mle_core.search.parameter import Theta

_MOST_DOTS, _MOST_SINGLE_COUNTS, _BINS, _MOST_TICKS = 400, 100, 20, 8
_ROLES: tuple[Role, ...] = ("first", "second", "third")
_POINTS = 61


class _Groups(NamedTuple):
    """A covariate with few values: their names, each row's place among them, and their columns."""

    names: list[str]
    places: Array
    columns: Array


def _groups(covariates: Covariates, covariate: Covariate) -> _Groups | None:
    if levels := covariate.levels:
        return _Groups(list(levels), covariates.groups(covariate), np.eye(len(levels))[:, 1:])
    values, places = np.unique(covariates.matrix[covariate.first], return_inverse=True)
    if len(values) != 2:
        return None
    return _Groups([plain(value, 7) for value in values], places.astype(float), values[:, None])


def _chosen(regression: Regression, probed: Sequence[str]) -> tuple[Covariate | None, ...]:
    """The covariate to plot along, and another whose few groups each get a curve."""
    covariates = regression.covariates
    ranked = sorted(
        covariates.columns,
        key=lambda each: not any(regression.names[place] in probed for place in each.places),
    )
    few = [e for e in ranked if (g := _groups(covariates, e)) and len(g.names) <= len(_ROLES)]
    across = next(iter([each for each in ranked if each not in few] or ranked), None)
    return across, next((each for each in few if each != across), None)


def _along(
    regression: Regression, covariate: Covariate | None, reach: Sequence[float]
) -> tuple[Axis, Array, Array, Array]:
    """The axis, each row's place on it, the curve's, and the covariate's columns on the curve."""
    covariates = regression.covariates
    if covariate is None:
        rows = np.arange(1.0, covariates.matrix.shape[1] + 1)
        axis = padded("row", rows, 0.08)
        return axis, rows, np.array([axis.low, axis.high, np.nan]), np.empty((3, 0))
    if groups := _groups(covariates, covariate):
        count = len(groups.names)
        ticks = {float(at): name for at, name in enumerate(groups.names)}
        every = dict(list(ticks.items())[:: 1 + (count - 1) // _MOST_TICKS])
        ledges = (np.arange(count)[:, None] + [-0.35, 0.35, np.nan]).ravel()
        axis = Axis(covariate.name, -0.6, count - 0.4, every)
        return axis, groups.places, ledges, np.repeat(groups.columns, 3, axis=0)
    x = covariates.matrix[covariate.first]
    axis = padded(covariate.name, [x.min(), x.max(), *reach], 0.08)
    grid = np.linspace(axis.low, axis.high, _POINTS)
    return axis, x, np.append(grid, np.nan), np.append(grid, grid[-1])[:, None]


def typical(regression: Regression, theta: Theta, design: Array) -> Value:
    """A count's mean for one trial or one unit of exposure; a measurement's median."""
    model, family = regression.model, regression.model.family
    eta = predictor(theta, design)
    own = model.family_theta(eta, per_point(theta[regression.count :]))
    if family.discrete:
        return cast(Value, own[family.names.index(str(family.regressed))])
    return family.quantile(0.5, own)


def _sizes(regression: Regression) -> Array:
    model = regression.model
    sizes = model.exposure if model.trials is None else model.trials
    return np.ones(len(regression.sample.rows.weights)) if sizes is None else sizes


def _pooled(regression: Regression, rows: Indices, x: Array) -> tuple[Array, Array]:
    """Many counts say more as the mean of each of a few bins."""
    counts, _, weights = (each[rows] for each in regression.sample.rows)
    sizes, x = weights * _sizes(regression)[rows], x[rows]
    edges = np.unique(x)
    if len(edges) > _BINS:
        edges = np.quantile(x, np.arange(_BINS) / _BINS)
    bins = np.unique(edges.searchsorted(x, "right"), return_inverse=True)[1]
    totals = np.bincount(bins, sizes)
    return np.bincount(bins, sizes * x) / totals, np.bincount(bins, weights * counts) / totals


def _points(
    regression: Regression, rows: Indices, x: Array, in_groups: bool, role: Role, name: str
) -> list[Mark]:
    sample = regression.sample
    many = sample.size > _MOST_SINGLE_COUNTS or (sample.rows.weights != 1).any()
    if regression.model.family.discrete and many and not sample.is_censored:
        return [marks.dots(*_pooled(regression, rows, x), role, name=name or "means of the data")]
    rows = rows[:: 1 + len(rows) * (2 if name else 1) // _MOST_DOTS]
    lower, upper = (each[rows] / _sizes(regression)[rows] for each in sample.rows[:2])
    x = x[rows] + in_groups * 0.5 * (np.arange(len(rows)) * 0.618 % 1 - 0.5)
    exact, between = lower == upper, (lower < upper) & np.isfinite(upper - lower)
    size = 8 if len(rows) < 60 else 5
    drawn = [marks.dots(x[exact], lower[exact], role, size=size, opacity=0.7, name=name or "data")]
    for words, kept, end in (("above", upper == np.inf, lower), ("below", lower == -np.inf, upper)):
        if kept.any():
            symbol: marks.Symbol = "circle-open" if words == "above" else "diamond-open"
            entry = f"{words} this" * (role in ("data", _ROLES[0]))
            drawn.append(marks.dots(x[kept], end[kept], role, size=size, symbol=symbol, name=entry))
    if between.any():
        drawn.append(marks.segments(x[between], lower[between], x[between], upper[between], role))
    return drawn


def _height_axis(regression: Regression, name: str, drawn: Sequence[Mark], curve: Array) -> Axis:
    model = regression.model
    if model.family.parameter(str(model.family.regressed)).upper == 1:
        return Axis(f"{'chance' if model.trials is None else 'share'} of {name}", -0.08, 1.08)
    heights = np.concatenate([np.ravel(y) for mark in drawn for y in mark.coordinates[1::2]])
    title = name if model.exposure is None else f"{name} for each unit of exposure"
    seen = padded(title, heights[np.isfinite(heights)], 0.0)
    near = curve[(curve > seen.at(-0.5)) & (curve < seen.at(1.5))]
    return padded(title, np.r_[seen.low, seen.high, near], 0.08)


def regression_panel(
    regression: Regression,
    overlays: Overlays,
    name: str,
    probed: Sequence[str] = (),
    reach: Sequence[float] = (),
) -> Panel:
    """Along a covariate that has a coefficient in `probed`, as far as the values in `reach`."""
    covariates, weights = regression.covariates, regression.sample.rows.weights
    across, split = _chosen(regression, probed)
    axis, x, curve_x, columns = _along(regression, across, reach)
    design = np.tile(covariates.matrix @ weights / weights.sum(), (len(curve_x), 1))
    design[:, across.places if across else []] = columns
    shown = (weights > 0) & (_sizes(regression) > 0)
    in_groups = axis.ticks is not None
    drawn, labels = [], []
    if split and (groups := _groups(covariates, split)):
        design = np.tile(design, (len(groups.names), 1))
        design[:, split.places] = np.repeat(groups.columns, len(curve_x), axis=0)
        for place, (level, role) in enumerate(zip(groups.names, _ROLES, strict=False)):
            if len(rows := np.flatnonzero(shown & (groups.places == place))):
                drawn += _points(regression, rows, x, in_groups, role, f"{split.name}: {level}")
            at = max(0, 3 * len(curve_x) // 4 - 2) if not in_groups else 0
            point = design[[place * len(curve_x) + at]].T
            height = overlays.at_probe(lambda theta, at=point: typical(regression, theta, at))  # type: ignore[misc]
            label = marks.label(curve_x[at], np.sum(height), Text("{}", level), role)
            labels.append(replace(label, name="probe's curve", listed=False))
        curve_x = np.tile(curve_x, len(groups.names))
    else:
        drawn += _points(regression, np.flatnonzero(shown), x, in_groups, "data", "")
    curves = overlays.lines(curve_x, lambda theta: typical(regression, theta, design.T))
    height_axis = _height_axis(regression, name, drawn, evaluate(curves[-1].coordinates[1]))
    family = regression.model.family
    what = "median" if family.ends[0] == 0 and not family.discrete else "mean"
    others = len(covariates.columns) > bool(across) + bool(split)
    title = f"Data and the model's {what}" + ", other columns at their means" * others
    description = f"{name} against {axis.title}, under the {what} that the probe sets."
    return Panel(title, description, axis, height_axis, [*drawn, *curves, *labels], leads="data")
