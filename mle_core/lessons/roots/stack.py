"""ℓ, its score and its curvature, stacked so that each root lines up through all three."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from mle_core.figures import landscape, marks
from mle_core.figures.data_panels import stacked_dots
from mle_core.figures.live import Value, probe, take
from mle_core.figures.marks import Choice, Mark, Text
from mle_core.figures.observations import HANDFUL, Observations
from mle_core.figures.overlays import padded, probe_line
from mle_core.figures.packing import PackedScene, pack
from mle_core.figures.scene import Axis, Handle, Panel, PanelStack, Readout, Scene
from mle_core.formatting import plain
from mle_core.lessons.roots.findings import checklist_cards, root_dots
from mle_core.lessons.roots.maps import map_scene
from mle_core.lessons.roots.survey import LINES, Survey
from mle_core.numerics.arrays import Array
from mle_core.reading import Typed
from mle_core.sample import Sample

#: The probe jumps onto a root from this share of the axis away: less than an arrow key's step.
_SNAP = 0.006


def surveyed(key: str, text: str | Typed, zoomed: bool = False) -> tuple[Survey, PackedScene]:
    survey = Survey.read(key, text)
    return survey, pack(line_scene(survey, zoomed) if key in LINES else map_scene(survey))


def _window(survey: Survey, zoomed: bool) -> Axis:
    if zoomed:
        return Axis("", survey.best[0].theta[0] - 4, survey.best[0].theta[0] + 4)
    x = survey.values
    mean, reach = x.mean(), max(3, 0.12 * np.ptp(x))
    low, high = {
        "cauchy": (x.min() - reach, x.max() + reach),
        "normal": (mean - 4 / len(x) ** 0.5, mean + 4 / len(x) ** 0.5),
        "exponential": (0.55 * mean, 3 * mean),
        "uniform": (0.7 * x.max(), 2 * x.max()),
    }[survey.key]
    return Axis("", low, high)


def _knots(axis: Axis, x: Array, roots: Array) -> Array:
    """Evenly spaced points, with more round each value if a peak could slip between them."""
    near = x[:, None] + np.sinh(np.linspace(-4, 4, 17 if axis.span > 60 else 0))
    knots = np.r_[np.linspace(axis.low, axis.high, 321), np.ravel(near), roots, x.max()]
    return np.unique(np.clip(knots, axis.low, axis.high))


def _value_axis(values: Array, about_zero: bool) -> Axis:
    """An axis with few ticks, all padded to one width so that the stacked plots line up."""
    values = values[np.isfinite(values)]
    axis = padded("", np.append(values, 0) if about_zero else values, 0.16)
    power = np.floor(np.log10(axis.span / 2.2))
    step = max(each for each in np.array([1, 2, 5]) * 10**power if each <= axis.span / 2.2)
    ticks = step * np.arange(np.ceil(axis.low / step), np.floor(axis.high / step) + 1)
    return replace(axis, ticks={at: plain(at, 6).rjust(7, "\u2007") for at in ticks})


def _data_axis(survey: Survey, window: Axis) -> Axis:
    seen = survey.values[:0] if survey.key == "cauchy" else survey.values
    ends = padded("x", np.r_[seen, window.low, window.high], 0.04)
    return Axis("x", 0 if LINES[survey.key].positive else ends.low, ends.high)


def _estimate_marks(survey: Survey, dragged: Observations) -> list[Mark]:
    """The MLE follows a drag where it has a formula. The Cauchy's waits, beside the mean."""
    if survey.key != "cauchy":
        estimate = dragged.extremes[1] if survey.key == "uniform" else dragged.mean
        return [marks.vertical(estimate, "maximum", dash="dash", width=2, name="MLE")]
    peaks = np.array([root.theta[0] for root in survey.best])
    return [
        marks.vertical(peaks, "maximum", dash="dash", width=2, name="MLE"),
        marks.vertical(dragged.mean, "second", dash="dot", width=2.5, name="mean"),
    ]


def _data_panel(survey: Survey, window: Axis, at: Value, dragged: Observations | None) -> Panel:
    model, axis = LINES[survey.key], _data_axis(survey, window)
    x = dragged.live if dragged else survey.values
    points = np.linspace(axis.at(1e-6), axis.high, 161)
    if survey.key == "uniform":
        points = np.minimum(points, at)
    elif not model.positive:
        points = at + np.sinh(np.linspace(-1, 1, 161) * np.arcsinh(axis.span))
    curve = np.exp(model.log_density(points, at))
    if survey.key == "uniform":
        curve = np.where(np.arange(161) < 160, curve, 0)
    mode = window.low * (not model.positive) + 1e-300
    top = 1.15 * float(np.exp(model.log_density(mode, window.low)))
    densities = np.exp(model.log_density(x, at))
    drawn = [
        *(
            _estimate_marks(survey, dragged)
            if dragged
            else [stacked_dots(Sample(survey.values), 0.04 * top)]
        ),
        marks.segments(x, 0, x, densities, "probe", width=1.2, opacity=0.7),
        probe_line(points, curve),
    ]
    description = "The data as dots, under the density that the probe sets."
    panel = Panel("Data", description, axis, Axis("density", -0.04 * top, top), drawn, leads="data")
    return dragged.offered_on(panel, 0.04 * top) if dragged else panel


def _band(knots: Array, inside: NDArray[np.bool_], name: str) -> list[Mark]:
    """Shading over each run of knots that are `inside`."""
    edges = np.flatnonzero(np.diff(np.r_[0, inside, 0])).reshape(-1, 2)
    left, right = knots[edges[:, 0]], knots[edges[:, 1] - 1]
    band = marks.bars(left, -np.inf, right, np.inf, "curvature", opacity=0.1, name=name)
    return [band] if len(edges) else []


def line_scene(survey: Survey, zoomed: bool = False) -> Scene:
    model, x, axis = LINES[survey.key], survey.values, _window(survey, zoomed)
    places = np.array([root.theta[0] for root in survey.roots] or [x.max()])
    knots, symbol = _knots(axis, x, places), model.symbol
    at = probe("theta", landscape.round_within(axis.at(0.7), axis), axis.low, axis.high)
    axis = landscape.off_centre(axis, survey.best[0].theta[0], at) if survey.best else axis
    functions = model.loglik, model.score, model.second_derivative
    curves = [function(knots, x) for function in functions]
    loglik, score, second_derivative = (function(at, x) for function in functions)

    def nearest(to: Value) -> Value:
        return np.interp(to, places, np.arange(len(places)))

    def snapped(to: Value, _: Value) -> dict[str, Value]:
        root = take(places, nearest(to))
        return {"theta": np.where(abs(to - root) < _SNAP * axis.span, root, to)}

    reach = 0.05 * axis.span * np.array([-1.0, 1.0])
    zero = marks.horizontal(0, "guide")
    extras = [
        [
            *root_dots(survey, lambda root: (*root.theta, root.loglik)),
            marks.line(at + reach, loglik + score * reach, "probe"),
        ],
        [zero, *root_dots(survey, lambda root: (*root.theta, 0), named=False)],
        [
            zero,
            *_band(knots, curves[2] > 0, "ℓ″ > 0"),
            *root_dots(survey, lambda root: (*root.theta, *root.eigenvalues), named=False),
        ],
    ]
    extras[2].append(marks.label(axis.high, 0, f"{symbol} →", "guide", "below"))
    if survey.key == "uniform":
        corner = model.loglik(x.max(), x)
        extras[0].insert(0, marks.dots(places, corner, "maximum", symbol="diamond", name="MLE"))
        for drawn, name in zip(extras, ("impossible: L = 0", "", ""), strict=True):
            drawn.insert(0, marks.bars(-np.inf, -np.inf, places, np.inf, "impossible", name=name))
    titles = (
        f"Log-likelihood ℓ({symbol})",
        f"Score ℓ′({symbol}): the slope of ℓ",
        f"Curvature ℓ″({symbol}): the slope of the score",
    )
    panels = []
    for row, live in enumerate((loglik, score, second_derivative)):
        drawn = [
            marks.vertical(places, "maximum", dash="dot", width=1, opacity=0.45),
            marks.line(knots, curves[row], "likelihood", width=2.5),
            *extras[row],
            marks.vertical(at, "probe", opacity=0.5),
        ]
        panels.append(
            Panel(
                titles[row],
                f"{titles[row]}, as a curve in {symbol}.",
                replace(axis, ticks={}) if row == 1 else axis,
                _value_axis(curves[row], about_zero=row > 0),
                drawn,
                [Handle(at, live, f"The probe's {symbol}", snapped, main=row == 0)],
                finding=f"Where the score is zero, ℓ has {survey.census}."
                if survey.census
                else "The score has no root.",
                leads="" if row else "likelihood",
            )
        )
    on_root = at == take(places, nearest(at))
    best = survey.best
    kinds = [
        f"A root: {'global maximum' if root in best else root.kind}" for root in survey.roots
    ] or ["The corner"]
    shown = np.where(on_root & bool(survey.roots), 0, score)
    readouts = [
        landscape.position_readout([symbol], [at], [Axis("", axis.low, axis.at(0.01))]),
        Readout(Text("ℓ = {:.3f}", loglik)),
        Readout(Text("ℓ′ = {:.3g}", shown)),
        Readout(Text("ℓ″ = {:.3g}", _settled(second_derivative, on_root, survey, nearest(at)))),
        Readout(Text("{}", Choice(nearest(at), kinds)), "maximum", when=on_root),
    ]
    room, dragged = _data_axis(survey, axis), None
    if len(x) <= HANDFUL and not zoomed:
        dragged = Observations("data", x, room.at(0.01), room.at(0.99))
    data = _data_panel(survey, axis, at, dragged)
    columns = [PanelStack([data], 0.7), PanelStack([*panels], 1.3)]
    hint = f"Drag {symbol} along any curve. Where ℓ is level, the score is zero."
    return Scene(columns, readouts, checklist_cards(survey), hint)


def _settled(second_derivative: Value, on_root: Value, survey: Survey, index: Value) -> Value:
    """ℓ″ at the probe, free of rounding noise where the probe is on a root."""
    exact = [root.eigenvalues[0] for root in survey.roots]
    return np.where(on_root, take(exact, index), second_derivative) if exact else second_derivative
