"""One sample's parametric bootstrap, and its pile of refits as they are added."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mle_core.datasets import load
from mle_core.draws import Draws
from mle_core.errors import DataError
from mle_core.figures import marks
from mle_core.figures.live import Live, Value, probe, take
from mle_core.figures.marks import Text
from mle_core.figures.observations import HANDFUL, Observations
from mle_core.figures.overlays import padded
from mle_core.figures.scene import Axis, Card, Handle, Panel, PanelStack, Readout, Scene
from mle_core.fitting import FitResult, fit
from mle_core.fitting.bootstrap import Bootstrap
from mle_core.formatting import plain, plain_span
from mle_core.lessons.common.drawing import ANSWER_SHOWN, log_axis, with_answer
from mle_core.lessons.estimators.contests import CONTESTS, Contest
from mle_core.numerics.arrays import Array

REFITS, MOST_VALUES = 1000, 200
_COUNTS = np.unique(np.geomspace(2, REFITS, 60).round().astype(int))
_PLACES = np.log10(_COUNTS)
_BINS = 40
#: A gamma's fitted shape has a tail like that of 1/χ² on n − 1, which has a variance from this n.
_FEWEST_FOR_VARIANCE = 6


@dataclass(frozen=True)
class BootstrapCase:
    """Data from which to estimate the parameter `name`."""

    name: str
    fixed: dict[str, float]
    values: tuple[float, ...]


EXAMPLES = {
    "gamma": BootstrapCase("shape", {}, tuple(load("air_conditioning").sample.values.tolist())),
    "uniform": BootstrapCase("upper", {"lower": 0.0}, (5.1, 0.9, 7.4, 3.2, 8.8, 1.7, 6.3, 4.5)),
}


@dataclass(frozen=True)
class Refits:
    key: str
    values: tuple[float, ...]
    seed: int

    @property
    def contest(self) -> Contest:
        return CONTESTS[self.key]

    @property
    def name(self) -> str:
        return EXAMPLES[self.key].name

    @cached_property
    def result(self) -> FitResult:
        if len(set(self.values)) < 2 or min(self.values) <= 0:
            raise DataError("Give at least two different values, all above zero.")
        return fit(self.key, self.values, fixed=EXAMPLES[self.key].fixed)

    @property
    def estimate(self) -> float:
        return self.result.anchor[self.result.model.names.index(self.name)]

    @cached_property
    def bootstrap(self) -> Bootstrap:
        found = self.result.bootstrap(REFITS, self.seed)
        if not found.found.all():
            raise DataError("These values are too extreme: some samples like them have no fit.")
        return found

    @property
    def samples(self) -> Array:
        """Those behind `bootstrap`, a row each."""
        shape = REFITS, len(self.values)
        return self.result.model.draw(self.result.anchor, shape, Draws(self.seed))

    @property
    def rival_estimates(self) -> dict[str, float]:
        rows, contest = np.array([self.values]), self.contest
        return {each.name: float(contest.estimates(each, rows)[0]) for each in contest.rivals[1:]}


def bootstrap_scene(refits: Refits) -> Scene:
    count = probe("refits", REFITS, _COUNTS[0], REFITS)
    index = np.interp(np.log10(count), _PLACES, np.arange(len(_COUNTS)))
    values = refits.bootstrap.estimates[refits.name]
    errors = np.array([values[:first].std(ddof=1) for first in _COUNTS])
    return Scene(
        [
            PanelStack([_samples_panel(refits, index)], 0.8),
            PanelStack([_pile_panel(refits, values, index)], 1.2),
            PanelStack([_error_panel(errors, count, index)]),
        ],
        [
            Readout(Text("{:.0f} refits", take(_COUNTS, index)), "probe"),
            Readout(Text("standard error {:.3g}", take(errors, index)), "first", ANSWER_SHOWN),
        ],
        _cards(refits, errors[-1]),
        "Drag the orange dot to change the number of refits.",
    )


def _samples_panel(refits: Refits, index: Value) -> Panel:
    samples, data = refits.samples[_COUNTS - 1], np.array(refits.values)
    high = 1.08 * max(data.max(), np.quantile(samples.max(axis=1), 0.9))
    panel = Panel(
        "Simulate from the fit",
        "The real values, above the latest sample simulated from the fitted model.",
        Axis("value", -0.04 * high, high),
        Axis("", -0.6, 1.8, {}),
        [
            marks.label(high / 2, 1.15, "the data", "data"),
            marks.dots(take(samples, index), 0.0, "probe", opacity=0.7),
            marks.label(high / 2, 0.15, Text("sample {:.0f}", take(_COUNTS, index)), "probe"),
        ],
        leads="data",
        height=0.7,
    )
    if len(data) > HANDFUL:
        panel.marks.append(marks.dots(data, 1.0, "data", opacity=0.7))
        return panel
    return Observations("data", data, 0.005 * high, high).offered_on(panel, -0.1, "", base=1.0)


def _pile_panel(refits: Refits, values: Array, index: Value) -> Panel:
    symbol, estimate = refits.contest.symbol, refits.estimate
    percentile, profile = (
        refits.bootstrap.interval(refits.name),
        refits.result.interval(refits.name),
    )
    axis = padded(f"estimate of {symbol}", [*percentile, *profile, estimate], 0.2)
    width = axis.span / _BINS
    # An edge falls on the estimate, so that a pile all on one side of it is seen to be.
    edges = estimate + width * (np.arange(_BINS + 2) + (axis.low - estimate) // width)
    counts = np.array([np.histogram(values[:first], edges)[0] for first in _COUNTS])
    heights = take(counts / counts.max(axis=1, keepdims=True).clip(4), index)
    kind = f"{refits.result.coverage(refits.name)} 95% interval, from ℓ"
    found = [
        marks.bars(edges[:-1], 0, edges[1:], heights, "first", opacity=0.55),
        marks.segments(
            percentile[0], -0.14, percentile[1], -0.14, "first", width=4,
            name=f"middle 95% of all {REFITS:,}",
        ),
        marks.segments(profile[0], -0.3, profile[1], -0.3, "likelihood", dash="dot", name=kind),
    ]  # fmt: skip
    return Panel(
        "Fit each sample again",
        "A histogram of the refitted estimates, about the estimate from the real data.",
        axis,
        Axis("", -0.42, 1.1, {}),
        [
            marks.vertical(estimate, "maximum", dash="dash", width=2, name="MLE"),
            *with_answer(found),
        ],
        leads="idea",
    )


def _error_panel(errors: Array, count: Live, index: Value) -> Panel:
    top, place = 1.2 * errors.max(), take(_PLACES, index)
    so_far = np.where(place >= _PLACES, errors, np.nan)
    drawn = [
        marks.line(_PLACES, so_far, "first", width=2.5),
        marks.dots(place, take(errors, index), "first"),
    ]
    handle = Handle(
        np.log10(count),
        0.08 * top,
        "The number of refits",
        lambda x, _: {"refits": 10**x},
        main=True,
    )
    return Panel(
        "Their spread is the standard error",
        "The standard deviation of the refitted estimates, as more are added.",
        log_axis("refits", _PLACES[0] - 0.15, _PLACES[-1] + 0.15),
        Axis("standard error", 0, top),
        [marks.vertical(place, "probe"), *with_answer(drawn)],
        [handle],
        leads="idea",
    )


def _cards(refits: Refits, error: float) -> list[Card]:
    result, bootstrap, name = refits.result, refits.bootstrap, refits.name
    rivals = " ".join(f"{rule}: {plain(at)}." for rule, at in refits.rival_estimates.items())
    curvature = "Curvature gives none on an edge."
    if result.standard_errors:
        curvature = f"Curvature gives {plain(result.standard_errors[name], 3)}."
    bias = bootstrap.estimates[name].mean() - refits.estimate
    detail = f"The refits' bias is {plain(bias, 2)}."
    if refits.key == "gamma" and len(refits.values) < _FEWEST_FOR_VARIANCE:
        detail = "With so few values the MLE's variance is infinite, so this never settles."
    interval = Card(
        "The middle 95% of the refits",
        plain_span(bootstrap.interval(name), 3),
        f"The {result.coverage(name)} 95% interval from ℓ is "
        f"{plain_span(result.interval(name), 3)}. "
        + (
            "The refits never reach the truth."
            if bootstrap.caution
            else "Both are rough for small n."
        ),
        "caution" if bootstrap.caution else "plain",
        1.3,
    )
    return [
        Card("The MLE", f"{refits.contest.symbol} = {plain(refits.estimate)}", rivals, "good"),
        Card(
            f"Standard error, from all {REFITS:,}",
            plain(error, 3),
            f"{curvature} {detail}",
        ),
        interval,
    ]
