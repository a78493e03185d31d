"""A pile of estimates for each rule, at a sample size that is dragged."""

from dataclasses import replace
from functools import partial

import numpy as np

from mle_core.figures import marks
from mle_core.figures.landscape import position_readout, round_within
from mle_core.figures.live import Live, Value, probe, take
from mle_core.figures.marks import Choice, Mark, Text
from mle_core.figures.overlays import padded
from mle_core.figures.scene import Axis, Card, Handle, Panel, PanelStack, Readout, Scene
from mle_core.figures.theme import Role
from mle_core.formatting import plain
from mle_core.lessons.common.drawing import ANSWER_SHOWN, log_axis, with_answer
from mle_core.lessons.common.frames import frames_panel
from mle_core.lessons.estimators.contests import SAMPLES, SIZES, USUAL_SIZE, Trials

_ROLES: tuple[Role, ...] = ("maximum", "first", "second")
_BINS = 60
_TALLEST = 0.72  # of a row
_PLACES = np.log10(SIZES)


def rivals_scene(trials: Trials) -> Scene:
    contest = trials.contest
    n = probe("n", USUAL_SIZE, SIZES[0], SIZES[-1])
    index = np.interp(np.log10(n), _PLACES, np.arange(len(SIZES)))
    best = Choice(take(trials.errors.argmin(axis=0), index), [each.name for each in contest.rivals])
    axis = Axis(contest.symbol, *contest.window)
    at = probe("theta", round_within(axis.at(0.7), axis), axis.low, axis.high)
    return Scene(
        [
            PanelStack(
                [_sample_panel(trials, n, index), _loglik_panel(trials, axis, index, at)], 0.9
            ),
            PanelStack([_piles_panel(trials, index)], 1.2),
            PanelStack([_errors_panel(trials, n, index)]),
        ],
        [
            Readout(Text("n = {:.0f}", take(SIZES, index)), "probe"),
            position_readout([contest.symbol], [at], [axis]),
            Readout(f"true {contest.symbol} = {plain(contest.truth)}"),
            Readout(Text("Closest on average: {}", best), when=ANSWER_SHOWN),
        ],
        [_card(trials, row, index) for row in range(len(contest.rivals))],
        "Drag n to take more values. Which piles close in?",
    )


def _size_handle(n: Live, height: float) -> Handle:
    return Handle(np.log10(n), height, "The sample size", lambda x, _: {"n": 10**x})


def _sample_panel(trials: Trials, n: Live, index: Value) -> Panel:
    values, places = trials.rows[0], np.log10(np.arange(1, SIZES[-1] + 1))
    up = padded("", np.quantile(values, [0.03, 0.97]), 0.3)
    values, last = np.clip(values, up.at(0.05), up.at(0.95)), take(_PLACES, index)
    what = "differences" if trials.key == "pairs" else "values"
    return Panel(
        f"One sample: its first n {what}",
        "One sample's values in the order drawn. Those up to the orange line are used.",
        log_axis("", -0.1, _PLACES[-1] + 0.1),
        up,
        [
            marks.dots(places, values, "data", size=4.5),
            marks.bars(last, -np.inf, np.inf, np.inf, "guide", opacity=0.3),
            marks.vertical(last, "probe"),
        ],
        [_size_handle(n, up.at(0.5))],
        leads="data",
        height=0.42,
    )


def _loglik_panel(trials: Trials, axis: Axis, index: Value, at: Live) -> Panel:
    logliks, estimates = [partial(trials.loglik, n) for n in SIZES], trials.estimates[..., 0]
    panel = frames_panel("Its ℓ, and each rule's estimate", axis, logliks, estimates[0], index, at)
    panel.marks[:0] = with_answer(
        marks.vertical(take(each, index), role, width=2)
        for each, role in zip(estimates[1:], _ROLES[1:], strict=False)
    )
    panel.marks.append(marks.vertical(at, "probe", dash="dot"))
    panel.x, panel.height = replace(axis, title=""), 0.6
    return panel


def _piles_panel(trials: Trials, index: Value) -> Panel:
    contest = trials.contest
    low, high = contest.window
    edges = np.linspace(low, high, _BINS + 1)
    drawn = [marks.vertical(contest.truth, "data", dash="dash", width=1.5, name="truth")]
    for row, (rival, role) in enumerate(zip(contest.rivals, _ROLES, strict=False)):
        counts = np.array([np.histogram(each, edges)[0] for each in trials.estimates[row]])
        heights = take(_TALLEST * counts / counts.max(axis=1, keepdims=True) - row, index)
        beyond = take(100 - 100 * counts.sum(axis=1) / SAMPLES, index)
        lost = Text("{:.0f}% lie outside", beyond)
        pile = [
            marks.bars(edges[:-1], -row, edges[1:], heights, role, opacity=0.55),
            marks.label(high, 0.45 - row, lost, role, "left", when=beyond >= 2),
        ]
        drawn += [marks.label(low, 0.86 - row, rival.name, "data", "right"), *with_answer(pile)]
    return Panel(
        f"Each rule, on the same {SAMPLES:,} samples",
        "A histogram of each rule's estimates, all drawn equally tall, about the true value.",
        Axis(f"estimate of {contest.symbol}", low, high),
        Axis("", 0.95 - len(contest.rivals), 1.05, {}),
        drawn,
        leads="idea",
    )


def _errors_panel(trials: Trials, n: Live, index: Value) -> Panel:
    ratios = np.log10(trials.errors / trials.errors[0])
    finite = ratios[np.isfinite(ratios)]
    margin = 0.25 * np.ptp(finite)
    low, high = finite.min() - margin, finite.max() + margin
    drawn: list[Mark] = []
    for rival, role, curve in zip(trials.contest.rivals, _ROLES, ratios, strict=False):
        if np.isfinite(curve).all():
            drawn += [
                marks.line(_PLACES, curve, role, width=2.5, name=rival.name),
                marks.dots(take(_PLACES, index), take(curve, index), role),
            ]
        else:
            words = f"↑ {rival.name}: infinite"
            drawn.append(marks.label(_PLACES.mean(), high, words, role, "below"))
    return Panel(
        "Mean squared error: lower is better",
        "Each rule's mean squared error as a multiple of the MLE's, against the sample size.",
        log_axis("n, the size of each sample", _PLACES[0] - 0.1, _PLACES[-1] + 0.1),
        log_axis("times the MLE's", low, high),
        [marks.vertical(take(_PLACES, index), "probe"), *with_answer(drawn)],
        [_size_handle(n, low + 0.4 * margin)],
    )


def _card(trials: Trials, row: int, index: Value) -> Card:
    rival, errors = trials.contest.rivals[row], trials.errors[row]
    simulated = take(trials.simulated[row], index)
    if np.isinf(errors).all():
        detail = Text("These samples gave {:.3g}. Others will give something else.", simulated)
        return Card(rival.name, "Infinite mean squared error", detail, "caution")
    bias = take(trials.estimates[row].mean(axis=-1) - trials.contest.truth, index)
    headline = Text("Mean squared error {:.3g}", take(errors, index))
    if rival.exact is None:
        return Card(rival.name, headline, Text("From these samples. Average miss {:.2f}.", bias))
    detail = Text("Exact. These samples gave {:.3g}. Average miss {:.2f}.", simulated, bias)
    return Card(rival.name, headline, detail)
