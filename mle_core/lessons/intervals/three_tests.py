"""The Wald, likelihood-ratio and score tests as a distance, a drop and a slope."""

import math
from dataclasses import dataclass, replace

import numpy as np

from mle_core.figures import marks
from mle_core.figures.curve import Curve
from mle_core.figures.live import Value, join
from mle_core.figures.marks import Text
from mle_core.figures.scene import Axis, Card, Handle, Panel, PanelStack, Readout, Scene
from mle_core.figures.theme import Role
from mle_core.fitting import FitResult, Status
from mle_core.fitting.levels import cut_off
from mle_core.formatting import digits_for, plain
from mle_core.inference.hypotheses import (
    Interval,
    follows_chi_squared,
    null_tests,
    regular_fit,
    require_top,
    score_interval,
)
from mle_core.lessons.common.drawing import RATIO, SCORE, WALD, percent, with_answer
from mle_core.lessons.common.example_data import with_data
from mle_core.lessons.common.examples import ModelAndData
from mle_core.lessons.intervals.null_value import (
    LOGLIK_RANGE,
    NOT_CHI_SQUARED,
    curve_panel,
    interval_marks,
    interval_text,
    null_curve,
    null_readout,
    refitted,
    stated,
    verdict,
)
from mle_core.models.base import SampleLikelihood
from mle_core.numerics.arrays import Array
from mle_core.search.likelihood import Likelihood


@dataclass(frozen=True, eq=False)
class _Test:
    name: str
    role: Role
    interval: Interval | None
    on_grid: Array
    statistic: Value
    working: str | Text

    def has_gaps(self, grid: Array, level: float) -> bool:
        """Whether the test rejects a value between its interval's ends, as between two peaks."""
        low, high = self.interval or (0, 0)
        return bool((self.on_grid[(grid > low) & (grid < high)] > 1.001 * cut_off(level)).any())


def three_tests_scene(
    problem: ModelAndData, name: str, level: float, typed: float | None = None
) -> Scene:
    """`typed` is a null value that the axis must hold."""
    result = regular_fit(problem.fit(), name)
    require_top(result)
    intervals = [
        result.wald_interval(name, level),
        result.profile_interval(name, level),
        score_interval(result, name, level),
    ]
    curve = null_curve(result, name, intervals, typed)
    null, drop = curve.probes[0], curve.stated_drop
    grid = _null_grid(result, name, curve)
    table = null_tests(result, name, grid)
    panel = curve_panel(curve, level)

    wald: Value = np.nan
    wald_working: str | Text = "It needs an estimate with a standard error, and there is none."
    if result.estimate and result.standard_errors:
        estimate, error = result.estimate[name], result.standard_errors[name]
        wald = ((null - estimate) / error) ** 2
        wald_working = Text("(distance {:.3g} ÷ SE {:.3g})²", abs(null - estimate), error)
        distance = [
            marks.arrow(estimate, 0.55, null, 0.55, WALD, width=2.5),
            marks.label((estimate + null) / 2, 0.55, "distance", WALD),
        ]
        panel.marks += with_answer(distance)
    panel.marks += [
        marks.horizontal(0, "guide", opacity=0.5),
        marks.arrow(null, 0, null, -np.minimum(drop, 50), RATIO, width=2.5),
        marks.label(null, -np.minimum(drop, -LOGLIK_RANGE[0]) / 2, "drop", RATIO, "right"),
    ]

    score: Value = np.nan
    score_working: str | Text = "It needs the Fisher information, and none is known here."
    if (known := np.isfinite(table.score) & (table.slope != 0)).any():
        # The information is smooth where the statistic is not, so it is what gets interpolated.
        information = np.exp(np.interp(null, grid[known], np.log(table.information[known])))
        information = stated(result, "information", information, null)
        slope = curve.slope if curve.exact else np.interp(null, grid[known], table.slope[known])
        slope = stated(result, "slope", slope, null)
        score = np.where(np.isfinite(drop), slope**2 / information, np.inf)
        score_working = Text("(slope {:.3g})² ÷ information {:.3g}", slope, information)
        reach = np.minimum(0.16 * curve.axis.span, 1.8 / np.abs(slope))
        sides = np.array([-1.0, 1.0])
        downhill = -np.sign(slope) * reach
        foot = slope * downhill - drop
        panel.marks += [
            marks.area(
                join(null, null, null + downhill), join(-drop, foot, foot), SCORE, opacity=0.25
            ),
            marks.line(null + reach * sides, slope * reach * sides - drop, SCORE, width=2.5),
            marks.label(null + downhill / 2, foot, "slope", SCORE, "below"),
        ]

    tests = [
        _Test("Wald", WALD, intervals[0], table.wald, wald, wald_working),
        _Test(
            "Likelihood ratio",
            RATIO,
            intervals[1],
            table.likelihood_ratio,
            2 * drop,
            Text("2 × drop {:.3g}", drop),
        ),
        _Test("Score", SCORE, intervals[2], table.score, score, score_working),
    ]
    calibrated = follows_chi_squared(result, name)
    readouts = [null_readout(curve), _estimate_readout(result, name, curve.axis.title)]
    statistics = _statistics_panel(tests, curve, grid, level, calibrated)
    columns = [PanelStack([panel], 1.2), PanelStack([statistics])]
    return Scene(
        with_data(columns, problem, result, refitted(result, name, null, grid, table), [name]),
        readouts,
        [_card(test, grid, level, calibrated) for test in tests] + _exact_card(result, name, level),
        "Drag the orange null value along the curve.",
    )


def _estimate_readout(result: FitResult, name: str, symbol: str) -> Readout:
    if result.estimate is None:
        return Readout("There is no estimate: drops are measured from ℓ's supremum.", "maximum")
    estimate, (low, high) = result.estimate[name], result.profile_interval(name)
    value = plain(estimate, digits_for(estimate, high - low if high - low < math.inf else None))
    title = "One of the maxima" if result.status is Status.NOT_UNIQUE else "Estimate"
    return Readout(f"{title}: {symbol} = {value}{_from_data(result.likelihood)}", "maximum")


def _from_data(likelihood: Likelihood) -> str:
    if isinstance(likelihood, SampleLikelihood) and not likelihood.sample.exact_size:
        below, above, between = likelihood.sample.censored_groups
        if len(below.upper) == 1 and not len(between.upper) and (above.lower == below.upper).all():
            count, limit = below.weights[0], below.upper[0]
            return f", from seeing that {count:g} of {likelihood.size:g} are at most {limit:g}"
    return f", from {likelihood.size:g} observations" if likelihood.rows else ""


def _null_grid(result: FitResult, name: str, curve: Curve) -> Array:
    """Values across the window. It may be wide, so the stretch near the top has its own."""
    near = np.clip(result.profile_interval(name, 0.999), *curve.ends)
    return np.union1d(np.linspace(*curve.ends, 61), np.linspace(near[0], near[1], 161))


def _statistics_panel(
    tests: list[_Test], curve: Curve, grid: Array, level: float, calibrated: bool
) -> Panel:
    cut, axis, null = cut_off(level), curve.axis, curve.probes[0]
    top, row = 2 * cut, 0.58 * cut
    drawn = []
    guides = [
        marks.horizontal(0, "guide"),
        marks.horizontal(cut, "guide", dash="dot", name=f"cut-off {cut:.2f}"),
        marks.vertical(null, "probe"),
    ]
    # A name between two bars could belong to either, so they go alongside if a phone has room.
    beside = all(test.interval[1] < axis.at(0.6) for test in tests if test.interval)
    for place, test in enumerate(tests, 1):
        if np.isfinite(test.on_grid).any():
            drawn += [
                marks.line(grid, np.minimum(test.on_grid, 10 * top), test.role),
                marks.dots(null, test.statistic, test.role, size=9),
            ]
        bar, *rest = interval_marks(test.interval, -row * place, test.name, test.role, axis, beside)
        if test.has_gaps(grid, level):
            drawn.append(
                marks.line(
                    np.where(test.on_grid <= cut, grid, np.nan), -row * place, test.role, width=4
                )
            )
            bar = replace(bar, width=1, dash="dot")
        drawn += [bar, *rest]
    ticks = {float(value): str(value) for value in range(0, math.ceil(top), 2)}
    title = f"The statistics, and approximate {percent(level)} intervals"
    return Panel(
        title if calibrated else f"The usual cut-off, which is not {percent(level)} here",
        "Each test's statistic at every null value. Its interval is where it is below the cut-off.",
        axis,
        Axis("statistic", -3.4 * row, top, ticks),
        [*guides, *with_answer(drawn)],
        [Handle(null, 0.0, "The null value")],
    )


def _card(test: _Test, grid: Array, level: float, calibrated: bool) -> Card:
    if isinstance(test.working, str):
        return Card(test.name, "No such test", test.working, "caution")
    working = Text("{} = {:.3g}. ", test.working, test.statistic)
    if not calibrated:
        return Card(test.name, "No p-value", Text("{}{}", working, NOT_CHI_SQUARED), "caution")
    gaps = test.has_gaps(grid, level)
    interval = (
        f"Interval: {interval_text(test.interval)}".replace(" ", "\xa0") + ", with gaps" * gaps
    )
    return Card(test.name, verdict(test.statistic, level), Text("{}{}", working, interval))


def _exact_card(result: FitResult, name: str, level: float) -> list[Card]:
    if (law := result.exact_law(name)) is None:
        return []
    detail = f"Here the drop's true distribution is known. Its cut-off is {law.cut_off(level):.2f}."
    ends = interval_text(result.interval(name, level))
    return [Card(f"The exact {percent(level)} interval", ends, detail, "good")]
