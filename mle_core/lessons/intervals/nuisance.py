"""Intervals when there is a second parameter: slice against profile, and the joint region."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from mle_core.errors import DataError
from mle_core.figures import landscape, marks
from mle_core.figures.explore import Explorer
from mle_core.figures.live import evaluate, exact_at_rest
from mle_core.figures.marks import Choice, Text
from mle_core.figures.scene import Axis, Card, Handle, Panel, PanelStack, Scene
from mle_core.figures.surface import Surface
from mle_core.figures.theme import Role
from mle_core.fitting import FitResult, fit
from mle_core.fitting.levels import cut_off
from mle_core.formatting import plain
from mle_core.inference.hypotheses import NullTests, follows_chi_squared, null_tests
from mle_core.inference.surfaces import Section, section
from mle_core.lessons.common.drawing import ANSWER_SHOWN, percent, with_answer
from mle_core.lessons.common.example_data import with_data
from mle_core.lessons.common.examples import ModelAndData
from mle_core.lessons.intervals.null_value import (
    LOGLIK_RANGE,
    NOT_CHI_SQUARED,
    holding,
    interval_marks,
    interval_text,
    stated,
    verdict,
)
from mle_core.numerics.tolerances import HAIR


def _fitted(problem: ModelAndData) -> tuple[FitResult, dict[str, float]]:
    result = problem.fit()
    if result.estimate is None:
        raise DataError(f"{result.reason} Choose another view, or other data.")
    return result, result.estimate


def _frame(pair: Section, typed: Sequence[float | None]) -> tuple[list[Axis], list[float] | None]:
    """Axes that hold the `typed` null values, and the start that the usual axes would give."""
    usual = landscape.axes_for(pair)
    axes = list(map(holding, usual, typed))
    if axes == usual:
        return axes, None
    return axes, [float(evaluate(each)) for each in Surface(pair, usual).probes]


def _refitted(result: FitResult, name: str, other: str, null: float) -> float:
    tests = null_tests(result, name, null)
    best = tests.theta[0, result.likelihood.names.index(other)]
    return float(best) if np.isfinite(tests.drop[0]) else math.nan


def slice_or_profile_scene(
    problem: ModelAndData, name: str, level: float, other: str, typed: float | None = None
) -> Scene:
    result, estimate = _fitted(problem)
    profiled_pair = section(result, [name, other], "profile")
    surface = Surface(profiled_pair, *_frame(profiled_pair, [typed, None]))
    axis, null = surface.axes[0], surface.probes[0]
    symbol, second = surface.section.symbols
    held = fit(result.likelihood, fixed={other: estimate[other]})
    beside = estimate[name] + axis.span * np.array([-HAIR, 0, HAIR])
    grid = np.union1d(np.linspace(axis.low, axis.high, 121), beside)
    if axis != (usual := landscape.axes_for(profiled_pair)[0]):
        grid = np.union1d(grid, np.linspace(usual.low, usual.high, 121))
    profiled, sliced = (null_tests(each, name, grid) for each in (result, held))
    crest = np.where(
        np.isfinite(profiled.drop), profiled.theta[:, result.likelihood.names.index(other)], np.nan
    )
    on_crest = np.interp(null, grid[~np.isnan(crest)], crest[~np.isnan(crest)])
    on_crest = exact_at_rest(on_crest, partial(_refitted, result, name, other), null)

    contours = surface.bare_panel()
    contours.equal_scales = False
    lines = [
        marks.horizontal(estimate[other], "third", width=2.5, name="slice"),
        marks.line(grid, crest, "second", width=2.5, name="profile"),
        marks.dots(null, estimate[other], "third", size=9),
    ]
    contours.marks += [*with_answer(lines), marks.vertical(null, "probe")]
    contours.handles = [Handle(null, on_crest, f"The null value of {symbol}", main=True)]

    cut = cut_off(level) / 2
    guides = [marks.horizontal(-cut, "guide", dash="dot"), marks.vertical(null, "probe")]
    drawn, cards, widths = [], [], []
    ways: list[tuple[str, Role, FitResult, NullTests, str]] = [
        ("Slice", "third", held, sliced, f"{second} is held at its estimate"),
        ("Profile", "second", result, profiled, f"{second} is refitted at every {symbol}"),
    ]
    for row, (title, role, fitted, table, how) in enumerate(ways):
        interval, drops = fitted.profile_interval(name, level), np.minimum(table.drop, 1e3)
        drop = stated(fitted, "drop", np.interp(null, grid, np.sqrt(drops)) ** 2, null)
        drawn += [marks.line(grid, -drops, role, width=3), marks.dots(null, -drop, role, size=9)]
        drawn += interval_marks(interval, 0.6 + 1.2 * row, title.lower(), role, axis)
        tested = verdict(2 * drop, level) if follows_chi_squared(result, name) else NOT_CHI_SQUARED
        headline = f"{symbol} from {interval_text(interval)}"
        cards.append(Card(f"{title}: {how}", headline, tested, "good" if row else "caution"))
        widths.append(interval[1] - interval[0])
    curves = Panel(
        f"ℓ along each line, and approximate {percent(level)} intervals"
        if follows_chi_squared(result, name)
        else f"The usual cut-off, which is not {percent(level)} here",
        "The slice and the profile. The profile is never the lower, so its interval is the wider.",
        axis,
        Axis("ℓ − ℓmax", LOGLIK_RANGE[0], 3.0, {value: plain(value) for value in (-6, -4, -2, 0)}),
        [*guides, *with_answer(drawn)],
        [Handle(null, -drop, f"The null value of {symbol}")],
    )
    best = landscape.position_readout([f"best {second}"], [on_crest], surface.axes[1:])
    return Scene(
        [PanelStack([contours]), PanelStack([curves])],
        [landscape.position_readout([symbol], [null], [axis]), replace(best, when=ANSWER_SHOWN)],
        [*cards, _correlation_card(result, name, other, widths[0] / widths[1])],
        f"Drag {symbol}. The profile follows the crest; the slice cuts across it.",
    )


def _correlation_card(result: FitResult, name: str, other: str, ratio: float) -> Card:
    detail = f"The slice's interval is {ratio:.0%} as wide." if ratio > 0 else ""
    if result.covariance is None:
        return Card("Correlation of the two estimates", "Undefined", detail)
    i, j = result.free.index(name), result.free.index(other)
    correlation = result.covariance[i, j] / np.sqrt(
        result.covariance[i, i] * result.covariance[j, j]
    )
    return Card("Correlation of the two estimates", plain(round(correlation, 3)), detail)


def joint_region_scene(
    problem: ModelAndData, name: str, level: float, other: str, *typed: float | None
) -> Scene:
    result, _ = _fitted(problem)
    axes, start = _frame(section(result, [name, other], "profile"), typed or (None, None))
    explorer = Explorer(result, [name, other], "profile", axes=axes, start=start)
    surface = explorer.picture
    assert isinstance(surface, Surface)
    intervals = [result.profile_interval(each, level) for each in (name, other)]
    (left, right), (bottom, top) = (
        np.clip(ends, axis.at(-0.1), axis.at(1.1))
        for ends, axis in zip(intervals, surface.axes, strict=True)
    )
    x, y = surface.probes
    in_box = (x >= left) & (x <= right) & (y >= bottom) & (y <= top)
    statistic, cut = 2 * surface.stated_drop, cut_off(level, 2)

    panel, (across, up) = surface.bare_panel(), surface.contour(cut / 2)
    panel.equal_scales = False
    regions = [
        marks.bars(left, bottom, right, top, "third", opacity=0.1, width=2.5, name="two intervals"),
        marks.line(across, up, "second", width=3, name="joint region"),
    ]
    panel.marks += with_answer(regions)
    symbols = surface.section.symbols
    separately = "; ".join(
        f"{symbol} from {interval_text(ends)}"
        for symbol, ends in zip(symbols, intervals, strict=True)
    )
    calibrated = all(follows_chi_squared(result, each) for each in (name, other))
    inside, promise = statistic <= cut, f"{'about' if calibrated else 'not'} {percent(level)}"
    joint = Text("2 × drop = {:.3g}, {}", statistic, verdict(statistic, level, 2))
    lesson = [
        "Both reject this pair.",
        "Each value is plausible, but not the two together.",
        "The pair is plausible, though an interval rejects it.",
        "Neither rejects this pair.",
    ]
    places = ["Outside", "Inside"]
    cards = [
        Card(
            f"Two separate intervals, {promise}",
            Text("{} the box", Choice(in_box, places)),
            separately,
        ),
        Card(
            f"One joint region, {promise}: cut-off {cut:.2f}",
            Text("{} the region", Choice(inside, places)),
            joint if calibrated else NOT_CHI_SQUARED,
            "plain" if calibrated else "caution",
            1.2,
        ),
        Card("Do they agree?", Text("{}", Choice(1 * in_box + 2 * inside, lesson))),
    ]
    return Scene(
        with_data([PanelStack([panel])], problem, result, explorer.overlays, [name, other]),
        surface.readouts(),
        cards,
        "Drag the probe into a corner of the box. Is the pair plausible?",
    )
