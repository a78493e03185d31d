"""The score divided by the information: a straight line exactly when the bound is attained."""

from dataclasses import replace

import numpy as np

from mle_core.figures import landscape, marks
from mle_core.figures.curve import Curve
from mle_core.figures.data_panels import data_panel, draggable
from mle_core.figures.live import Live, Value, join, probe
from mle_core.figures.marks import Choice, Mark, Text
from mle_core.figures.overlays import Overlays, padded
from mle_core.figures.scene import Axis, Card, Handle, Panel, PanelStack, Readout, Scene
from mle_core.fitting import fit
from mle_core.formatting import plain
from mle_core.inference.surfaces import Section
from mle_core.lessons.common import one_parameter as models
from mle_core.lessons.common.drawing import ANSWER_SHOWN
from mle_core.lessons.cramer_rao.bound import BoundExample
from mle_core.models import FAMILIES
from mle_core.numerics.arrays import Array


def _ranges(example: BoundExample, x: Array, estimate: float) -> tuple[Axis, float, float]:
    """The axis, and the part of it on which the score is drawn."""
    model = example.model
    if model is models.BERNOULLI:
        inset = 0.5 / max(len(x), 12)
        return Axis("p", -0.03, 1.03), inset, 1 - inset
    if model in (models.NORMAL_MEAN, models.CAUCHY_LOCATION):
        seen = x if model is models.CAUCHY_LOCATION else x.mean(keepdims=True)
        return Axis(model.symbol, seen.min() - 3, seen.max() + 3), seen.min() - 3, seen.max() + 3
    high = 2.5 * (estimate or 1.0)
    low = max(0.375 * estimate, 0.004 * high) if example.regular else estimate
    return Axis(model.symbol, -0.04 * high, high), low, high


def _is_root(example: BoundExample, estimate: float) -> bool:
    edges = FAMILIES[example.model.family].parameters[0].closed_ends
    return example.regular and estimate not in edges


def _estimate_card(example: BoundExample, x: Array, estimates: list[float]) -> Card:
    model, first = example.model, estimates[0]
    headline = f"{model.symbol} = {' and '.join(plain(each, 7) for each in estimates)}"
    if not example.regular:
        return Card("MLE", headline, "The largest value. The score has no root.")
    if not _is_root(example, first):
        return Card("MLE", headline, "On the edge of the range, so the score has no root.")
    curvature, information = (
        model.second_derivative(first, x),
        float(example.information(first, len(x))),
    )
    curvature *= abs(curvature) > 1e-13 * information
    return Card("MLE", headline, f"There ℓ″ = {plain(curvature)} and I = {plain(information)}.")


def _data_and_loglik(example: BoundExample, typed: Array, axis: Axis, at: Live) -> PanelStack:
    model, x = example.model, example.prepared(typed)
    held = {"mu": float(typed.mean())} if model is models.NORMAL_VARIANCE else model.fixed
    result, best = fit(model.family, typed, fixed=held), example.estimates(x)[0]

    def theta(t: Value) -> list[Value]:
        return [held.get(name, model.convert(t)) for name in result.model.names]

    estimate: Value = best
    if (dragged := draggable(result, "data")) and model is not models.CAUCHY_LOCATION:
        estimate = model.convert(dragged.mean) if example.regular else dragged.extremes[1]
        if model is models.NORMAL_VARIANCE:
            estimate = np.sum((dragged.live - dragged.mean) ** 2) / len(x)
    data = data_panel(result, Overlays(lambda of: of(theta(at)), None, None), "", dragged)
    data.y, data.height = replace(data.y, title="", ticks={}), 0.5
    unknown = replace(result.model.parameter(result.free[0]), symbol=model.symbol)
    top = float(model.loglik(best, x))
    hill = Curve(Section((unknown,), lambda t: model.loglik(t, x), (best,), top), axis, at).panel()
    hill.marks = [replace(mark, listed=False) for mark in hill.marks] + [marks.summit(estimate, 0)]
    hill.x, hill.y, hill.height = replace(axis, title=""), replace(hill.y, low=-4, high=0.7), 0.7
    hill.handles = [replace(hill.handles[0], main=False)]
    return PanelStack([data, hill], 0.9)


def score_scene(example: BoundExample, typed: Array) -> Scene:
    x = example.prepared(typed)
    model, symbol, estimates = example.model, example.model.symbol, example.estimates(x)
    axis, low, high = _ranges(example, x, estimates[0])
    knots = np.linspace(low, high, 201)
    if model is models.CAUCHY_LOCATION:
        near = np.clip(x[:, None] + np.sinh(np.linspace(-3, 3, 19)), low, high)
        knots = np.union1d(knots, near)
    at = probe("theta", landscape.round_within(axis.at(0.72), axis), low, high)
    axis = landscape.off_centre(axis, estimates[0], at)
    score, step = model.score(at, x), example.step(at, x)
    scores, steps, landing = model.score(knots, x), example.step(knots, x), at + step
    straight = np.ptp(knots + steps) < 1e-6 * axis.span
    # Four figures of the axis, however far it is from zero.
    digits = 4 + int(np.log10(max(1, abs(axis.high) / axis.span)))
    landed = Text(f"{{:.{digits}g}}", _tidied(landing, axis))
    lands = Text("{}", Choice(ANSWER_SHOWN, ["lands here", Text("lands at {}", landed)]))
    shape = Card("Score ÷ information", "Curved", f"Where the step lands depends on {symbol}.")
    if straight:
        target = plain(float(_tidied(knots[0] + np.ravel(steps)[0], axis)), digits)
        detail = f"From any {symbol}, the step lands at {target}{example.catch}."
        shape = Card(shape.title, "A straight line", detail, share=1.15)
    elif not example.regular:
        detail = f"The step is −{symbol}/n whatever the data, so it never lands on an estimate."
        shape = Card(shape.title, "A line that ignores the data", detail, share=1.15)

    def common(curve: Value, name: str) -> list[Mark]:
        drawn = [
            marks.horizontal(0, "guide"),
            marks.line(knots, curve, "likelihood", width=3.5),
            marks.summit(np.array(estimates), 0, name)
            if _is_root(example, estimates[0])
            else marks.vertical(estimates[0], "maximum", dash="dash", width=2, name=name),
        ]
        if example.regular:
            return drawn
        return [marks.bars(-np.inf, -np.inf, low, np.inf, "impossible", name="L = 0"), *drawn]

    raw = Panel(
        "The score: the slope of ℓ",
        f"The score as a curve in {symbol}.",
        axis,
        padded(f"ℓ′({symbol})", np.append(scores, 0), 0.08),
        [*common(scores, "MLE"), marks.segments(at, 0, at, score, "probe", width=1.5)],
        [Handle(at, score, f"The probe's {symbol}")],
    )
    scaled = Panel(
        f"The score ÷ the information I({symbol})",
        "The score divided by the information.",
        axis,
        padded(f"ℓ′({symbol}) / I({symbol})", np.append(steps, 0), 0.12),
        [
            *common(steps, ""),
            marks.area(join(at, at, landing), join(0, step, 0), "probe", opacity=0.13),
            marks.line(join(at, landing), join(step, 0), "probe", dash="dash", name="slope −1"),
            marks.arrow(at, 0, landing, 0, "probe", width=2.5),
            marks.label(at + step / 2, 0, lands, "probe", "above", when=step <= 0),
            marks.label(at + step / 2, 0, lands, "probe", "below", when=step > 0),
        ],
        [Handle(at, step, f"The probe's {symbol}", main=True)],
        finding=f"{shape.headline}.",
        leads="idea",
    )
    cards = [
        Card("Verdict", *example.verdict, "good" if example.efficient else "caution", 1.2),
        shape,
        _estimate_card(example, x, estimates),
    ]
    readouts = [
        landscape.position_readout([symbol], [at], [axis]),
        Readout(Text("score = {:.3g}", score)),
        Readout(Text("information I = {:.3g}", example.information(at, len(x)))),
        Readout(Text("{} + score / I = {}", symbol, landed), "likelihood"),
    ]
    hint = f"Drag {symbol}. Does a step of score ÷ I always land in one place?"
    columns = [
        _data_and_loglik(example, typed, axis, at),
        PanelStack([raw], 0.8),
        PanelStack([scaled], 1.2),
    ]
    return Scene(columns, readouts, cards, hint)


def _tidied(value: Value, axis: Axis) -> Array:
    """`value`, with rounding noise about zero read as zero."""
    return np.where(np.abs(value) < 1e-12 * axis.span, 0.0, value) * 1.0
