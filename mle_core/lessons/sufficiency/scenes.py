"""Two samples side by side: one typed, one dragged, and the likelihood of each."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial, reduce

import numpy as np

from mle_core.figures import landscape, marks
from mle_core.figures.live import Condition, Value, highest, join, probe, switch
from mle_core.figures.marks import Choice, Mark, Text
from mle_core.figures.overlays import padded
from mle_core.figures.scene import Axis, Card, Handle, Panel, PanelStack, Readout, Scene
from mle_core.formatting import plain
from mle_core.lessons.common.drawing import ANSWER_SHOWN, with_answer
from mle_core.lessons.sufficiency.twins import (
    SameRange,
    SameSum,
    wayward_estimate,
    window_maximisers,
)
from mle_core.numerics.arrays import Array

_A, _B = "A, as typed", "B, as dragged"
_DEPTH = 10.0


def _samples_panel(
    axis: Axis,
    typed: Array,
    dragged: Sequence[Value],
    behind: list[Mark],
    moves: Callable[[int, Value, Value], dict[str, Value]],
    backwards: Value = False,
) -> Panel:
    """A row for each observation: its value in A, and the handle that is its value in B."""
    count = len(typed)
    rows = -np.arange(1.0, count + 1)
    own_rows = [np.where(backwards, -1 - count - row, row) for row in rows]
    subscripts = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
    names = {row: f"x{-row:.0f}".translate(subscripts) for row in rows}
    drawn = [
        *behind,
        # A ring, so that it still shows where B has the same value.
        marks.dots(typed, rows, "first", symbol="circle-open", size=21, width=2.5, name=_A),
        marks.dots(join(*dragged), join(*own_rows), "probe", size=9, name=_B),
    ]
    handles = [
        Handle(at, row, f"Value {index + 1} of sample B", partial(moves, index))
        for index, (at, row) in enumerate(zip(dragged, own_rows, strict=True))
    ]
    description = "Each observation on its own row, with its value in sample A and in sample B."
    return Panel(
        "Two samples",
        description,
        axis,
        Axis("", -count - 0.6, -0.2, names),
        drawn,
        handles,
        leads="data",
    )


def _parameter_axis(example: SameSum) -> Axis:
    mean, count, symbol = example.values.mean(), len(example.values), example.model.symbol
    if not example.sufficient:
        return Axis(symbol, *example.limits)
    reach = 3.6 / np.sqrt(count * example.model.information(mean or 1.0))
    if example.whole or example.model.positive:
        return Axis(symbol, max(0, mean - reach), mean + 1.4 * reach)
    return Axis(symbol, mean - reach, mean + reach)


def _summit(example: SameSum, values: Sequence[Value], loglik: Callable[[Value], Value]) -> Value:
    """Where ℓ is highest."""
    if example.sufficient:
        return sum(values) / len(values)
    # ℓ curves up wherever all the values are over 1 away, so each peak is near one.
    counts = map(len, np.array_split(np.arange(512), len(values)))
    points = join(*(x + np.linspace(-1, 1, n) for x, n in zip(values, counts, strict=True)))
    closer = highest(points, loglik(points), 512) + np.linspace(-0.05, 0.05, 128)
    return highest(closer, loglik(closer), 128)


def sum_scene(example: SameSum) -> Scene:
    model, typed, (low, high) = example.model, example.values, example.limits
    count, axis, held = len(typed), _parameter_axis(example), switch("hold", "Hold the sum", True)
    grips = [probe(f"x{i + 1}", start, low, high) for i, start in enumerate(example.twin)]
    dragged: list[Value] = [np.rint(each) if example.whole else each for each in grips]

    def moves(index: int, to: Value, _: Value) -> dict[str, Value]:
        partner = (index + 1) % count
        others = [each for i, each in enumerate(dragged) if i not in (index, partner)]
        moved, restoring = example.traded(others, to)
        return {
            f"x{index + 1}": np.where(held, moved, to),
            f"x{partner + 1}": np.where(held, restoring, grips[partner]),
        }

    def loglik_of(values: Sequence[Value] | Array) -> Callable[[Value], Value]:
        return lambda theta: sum(model.log_density(x, theta) for x in values)

    of_a, of_b = loglik_of(typed), loglik_of(dragged)
    peak_a, peak_b = _summit(example, list(typed), of_a), _summit(example, dragged, of_b)
    top_a, top_b, total = of_a(peak_a), of_b(peak_b), sum(dragged)
    knots = np.linspace(axis.at(1e-3), axis.high, 121 if example.sufficient else 201)
    at = probe("theta", landscape.round_within(axis.at(0.68), axis), knots[0], axis.high)
    axis = landscape.off_centre(axis, float(peak_a), at)
    (curve_a, below_a), (curve_b, below_b) = (
        [example.relative_loglik(values, theta, peak) for theta in (knots, at)]
        for values, peak in ((list(typed), peak_a), (dragged, peak_b))
    )
    loglik_a, loglik_b = top_a + below_a, top_b + below_b
    same_sum = example.same_sum(total)
    same_shape: Condition = same_sum
    if not example.sufficient:
        same_shape = np.sum(np.abs(curve_b - curve_a) / (1 - curve_a)) < 1e-5 * len(knots)

    means = [
        marks.vertical(typed.mean(), "first", width=4, opacity=0.5),
        marks.vertical(total / count, "probe", dash="dash", width=2),
        marks.label(total / count, -0.45, "mean", "probe", "right"),
    ]
    samples = _samples_panel(padded("x", [low, high], 0.05), typed, dragged, means, moves)
    # A count's handle moves freely, or a small step would be rounded away.
    samples.handles = [replace(own, x=at) for own, at in zip(samples.handles, grips, strict=True)]

    def both(shift_a: Value, shift_b: Value) -> list[Mark]:
        return [
            marks.line(knots, curve_a + shift_a, "likelihood", width=6, opacity=0.55, name="A"),
            marks.line(
                knots,
                curve_b + shift_b,
                "probe",
                width=2.5,
                dash="dash",
                name="B",
                when=ANSWER_SHOWN,
            ),
        ]

    ceiling = max(float(top_a), float(loglik_of([typed.mean()] * count)(typed.mean())))
    floor = min(float(top_a), np.max(loglik_of(example.twin)(knots))) - 1.4 * _DEPTH
    gap, caption = top_b - top_a + (below_b - below_a), floor + 0.13 * (ceiling - floor)
    raw = Panel(
        "Log-likelihoods",
        "The log-likelihood of each sample, with the gap between them at the probe.",
        axis,
        Axis("ℓ", floor, ceiling + 0.08 * (ceiling - floor)),
        [
            *both(top_a, top_b),
            marks.segments(at, loglik_a, at, loglik_b, "data", width=2.5),
            marks.segments(at, caption, at, np.minimum(loglik_a, loglik_b), "guide", dash="dot"),
            marks.label(at, caption, Text("gap {:.2f}", gap), "data", "below"),
        ],
        [Handle(at, loglik_a, f"The probe's {model.symbol}", main=True)],
        leads="likelihood",
    )
    shapes = Panel(
        "Each lifted to peak at 0",
        "The two log-likelihoods, each with its own maximum subtracted.",
        axis,
        Axis("ℓ − ℓmax", -_DEPTH, 1),
        [
            *both(0, 0),
            marks.summit(join(peak_a, peak_b), 0, "MLE"),
        ],
    )
    sums = ".0f" if example.whole else landscape.number_format(axis)
    sign, digits = ("=", landscape.number_format(axis)) if example.sufficient else ("≈", ".2f")
    restoring = "Switch “Hold the sum” on and drag again.", "Drag B's values to restore the sum."
    verdicts: tuple[tuple[str, str | Text], ...] = (
        ("Different sums, different shapes", Text("{}", Choice(held, restoring))),
        ("Same sum, different shapes", "The sum is not sufficient: it has lost something."),
        ("Different sums, but the same shape", "To within what can be drawn."),
        ("Same sum, same shape", "The two curves differ only by a constant."),
    )
    headline, detail = (
        Text("{}", Choice(same_sum + 2 * same_shape, [each[part] for each in verdicts]))
        for part in (0, 1)
    )
    cards = [
        Card("Verdict", headline, detail, share=1.3),
        Card(
            "T, the sum of the values",
            Text(f"A: {{:{sums}}}, B: {{:{sums}}}", typed.sum(), total),
            "The mean is T divided by the count.",
        ),
        Card(
            f"MLE of {model.symbol}",
            Text(f"A {sign} {{:{digits}}}, B {sign} {{:{digits}}}", peak_a, peak_b),
            "The mean, so a function of T."
            if example.sufficient
            else "The highest peak, or one of several that tie.",
        ),
    ]
    readouts = [
        landscape.position_readout([model.symbol], [at], [axis]),
        Readout(Text("ℓ for A = {:.3f}", loglik_a), "likelihood"),
        Readout(Text("ℓ for B = {:.3f}", loglik_b), "probe"),
        Readout(Text("gap = {:.3f}", gap)),
    ]
    hint = "Drag a value of B. While the sum is held, another makes up for it. Then drag along ℓ."
    return Scene([PanelStack([each]) for each in (samples, raw, shapes)], readouts, cards, hint)


def _plateau(low: Value, high: Value, axis: Axis) -> tuple[Value, Value]:
    """The outline of L, which is 1 from `low` to `high` and otherwise 0."""
    height = np.where(low <= high + 1e-12, 1.0, 0.0)
    return join(axis.low, low, low, high, high, axis.high), join(0, 0, height, height, 0, 0)


def window_scene(example: SameRange) -> Scene:
    typed = example.values
    least, most = typed.min(), typed.max()
    held, backwards = switch("hold", "Hold min and max", True), switch("reverse", "Reverse B", True)
    axis = Axis("x", (least + most) / 2 - 0.8, (least + most) / 2 + 0.8)
    dragged = [probe(f"x{i + 1}", x, axis.low, axis.high) for i, x in enumerate(typed)]
    pinned = {int(typed.argmax()): most, int(typed.argmin()): least}

    def moves(index: int, to: Value, _: Value) -> dict[str, Value]:
        wanted = [to if i == index else each for i, each in enumerate(dragged)]
        return {
            f"x{i + 1}": np.where(held, pinned.get(i, np.clip(each, least, most)), each)
            for i, each in enumerate(wanted)
        }

    at = probe("theta", round(axis.at(0.47), 2), axis.at(0.1), axis.at(0.9))
    ends_a, ends_b = window_maximisers(typed), window_maximisers(dragged)
    possible = ends_b[0] <= ends_b[1] + 1e-12
    wayward_a = wayward_estimate(typed, typed[0])
    wayward_b = wayward_estimate(dragged, np.where(backwards, dragged[-1], dragged[0]))
    middle_a, middle_b = sum(ends_a) / 2, sum(ends_b) / 2
    likelihood_a, likelihood_b = (
        (abs(at - (a + b) / 2) <= (b - a) / 2 + 1e-12) * 1.0 for a, b in (ends_a, ends_b)
    )
    window = marks.bars(at - 0.5, -np.inf, at + 0.5, np.inf, "guide", opacity=0.15, name="θ ± ½")
    curves = Panel(
        "Likelihoods",
        "Each likelihood is 1 on an interval and 0 outside it. Two MLEs are marked for each "
        "sample.",
        Axis("θ", axis.at(0.1), axis.at(0.9)),
        Axis("L", -0.08, 1.3, {0: "0", 1: "1"}),
        with_answer(
            [
                marks.line(*_plateau(*ends_a, axis), "likelihood", width=6, opacity=0.55, name="A"),
                marks.line(*_plateau(*ends_b, axis), "probe", width=2.5, dash="dash", name="B"),
                marks.dots(middle_a, 0.68, "likelihood", symbol="diamond", size=14),
                marks.dots(middle_b, 0.68, "probe", symbol="diamond", size=8, when=possible),
                marks.label(middle_a, 0.69, "midrange", "data"),
                marks.dots(wayward_a, 0.3, "likelihood", size=14),
                marks.dots(wayward_b, 0.3, "probe", size=9, when=possible),
                marks.label(middle_a, 0.31, "cos² rule", "data"),
            ]
        ),
        [Handle(at, likelihood_a, "The probe's θ", main=True)],
    )

    def pair(of_a: Value, of_b: Value) -> Text:
        return Text("A: {:.3f}, B: {:.3f}", of_a, np.where(possible, of_b, np.nan))

    first, last = (plain(round(float(end), 12), 10) for end in ends_a)
    verdict = Card("Verdict for A", "A single MLE", f"Only θ = {first} covers the data.", "good")
    if first != last:
        verdict = Card("Verdict for A", "Many maxima", f"Every θ in [{first}, {last}].", "caution")
    cards = [
        verdict,
        Card("One MLE: the midrange", pair(middle_a, middle_b), "A function of T = (min, max)."),
        Card(
            "Another: go cos²x₁ of the way along the interval",
            pair(wayward_a, wayward_b),
            "It uses the first value, which T has forgotten.",
            share=1.3,
        ),
    ]
    picks: tuple[np.ufunc, ...] = np.minimum, np.maximum
    extremes = (reduce(pick, dragged) for pick in picks)
    readouts = [
        Readout(Text("θ = {:.3f}", at), "probe"),
        Readout(Text("L for A = {:.0f}", likelihood_a), "likelihood"),
        Readout(Text("L for B = {:.0f}", likelihood_b), "probe"),
        Readout(Text("T for B = ({:.3f}, {:.3f})", *extremes)),
    ]
    samples = _samples_panel(axis, typed, dragged, [window], moves, backwards)
    hint = "Drag θ until its window loses a value. Then move a middle value of B, or reverse B."
    return Scene([PanelStack([samples]), PanelStack([curves], 1.2)], readouts, cards, hint)
