"""Samples drawn one at a time, each leaving its estimate on a growing pile."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from mle_core.figures import marks
from mle_core.figures.landscape import position_readout, round_within
from mle_core.figures.live import Live, Value, probe, slider, take
from mle_core.figures.marks import Choice, Mark, Symbol, Text
from mle_core.figures.overlays import padded
from mle_core.figures.scatter import ellipse
from mle_core.figures.scene import Axis, Card, Handle, Panel, PanelStack, Scene
from mle_core.formatting import plain
from mle_core.inference.batch import Fits
from mle_core.inference.experiment import Experiment
from mle_core.inference.simulation import simulate
from mle_core.lessons.common.drawing import with_answer
from mle_core.lessons.common.examples import SamplingStudy
from mle_core.lessons.common.frames import frames_panel
from mle_core.lessons.sampling.estimates import conditional, estimate_axis, setting, target_marks
from mle_core.models import ScalarModel
from mle_core.models.multivariate_normal import MultivariateNormal
from mle_core.numerics.arrays import Array
from mle_core.search.likelihood import Likelihood

SAMPLES = 100
_MOST_DOTS = 40
_OPENING_SAMPLE = 25
#: Draws the model, given its parameters, a role and a style.
_Curve = Callable[..., Mark]


@np.errstate(all="ignore")
def one_at_a_time_scene(study: SamplingStudy) -> Scene:
    experiment = study.experiment
    fits = simulate(experiment, study.size, SAMPLES, study.seed).fits
    number = slider("sample", "Sample", _OPENING_SAMPLE, 1, SAMPLES, 1, play=True)
    index, estimates = number - 1, fits.estimates(study.name)

    axis, numbers = estimate_axis(study, estimates), np.arange(1, SAMPLES + 1)
    if not fits.exists.all():
        axis = Axis(axis.title, axis.low, axis.at(1.1))
    drawn_yet = np.where(numbers <= number, numbers, np.nan)
    heights = np.clip(np.where(fits.exists, estimates, np.inf), axis.at(0.02), axis.at(0.97))
    beyond = fits.exists & (heights != estimates)
    history = [
        *target_marks(study, upright=False),
        marks.dots(drawn_yet, np.where(beyond, np.nan, estimates), "maximum", size=6),
    ]
    odd: list[tuple[NDArray[np.bool_], str, Symbol]] = [
        (beyond, "off the scale", "circle-open"),
        (~fits.exists, "no MLE", "x"),
    ]
    for chosen, name, symbol in odd:
        if chosen.any():
            up = np.where(chosen, heights, np.nan)
            history.append(marks.dots(drawn_yet, up, "data", size=6, symbol=symbol, name=name))
    handle = Handle(number, take(heights, index), "The sample", lambda x, _: {"sample": np.rint(x)})
    trace = Panel(
        "Its estimate, and those before it",
        "Each sample's estimate, in the order drawn.",
        Axis("sample", -2, SAMPLES + 3),
        axis,
        with_answer(history),
        [handle],
    )

    found = np.cumsum(fits.exists)
    mean = np.nancumsum(estimates) / found
    shifted = estimates - estimates[fits.exists.argmax()]  # equal estimates then cancel exactly
    squares = np.nancumsum(shifted**2) - np.nancumsum(shifted) ** 2 / found
    spread = np.sqrt(np.maximum(squares, 0) / (found - 1))
    pairs = zip(estimates, fits.standard_errors(study.name), strict=True)
    headlines, details = zip(
        *(finding(study.parameter.symbol, *each) for each in pairs), strict=True
    )
    all_exist = bool(fits.exists.all())
    cards = [
        Card(
            "This sample's estimate",
            Text("{}", Choice(index, headlines)),
            Text("{}", Choice(index, details)),
        ),
        Card(
            conditional("The estimates so far", all_exist),
            Text("mean {:.3g}", take(mean, index)),
            Text(
                "Their standard deviation is {:.3g}.",
                take(np.where(found > 1, spread, np.nan), index),
            ),
        ),
        Card(
            "Samples with no MLE",
            Text("{:.0f} of {:.0f}", take(numbers - found, index), number),
            "" if all_exist else "They are marked × and left out of the mean.",
        ),
    ]
    across = replace(axis, title=study.parameter.symbol)
    at = probe("theta", round_within(across.at(0.7), across), across.low, across.high)
    return Scene(
        [
            _sample_column(study, fits, index, across, at, drawn_yet),
            PanelStack([trace], 1.1),
            PanelStack([_pile(study, estimates, axis, drawn_yet)], 0.5),
        ],
        [position_readout([across.title], [at], [across]), setting(study)],
        cards,
        "Press Step to draw the next sample, and watch the peak move.",
    )


def has_picture(study: SamplingStudy) -> bool:
    """Whether a sample is plain values or pairs."""
    source = study.experiment.source if isinstance(study.experiment, Experiment) else None
    pairs = isinstance(source, MultivariateNormal) and source.dimension == 2
    return pairs or isinstance(source, ScalarModel)


def _slice(likelihood: Likelihood, name: str, theta: Array) -> Callable[[Array], Array]:
    held = likelihood.best_start() if np.isnan(theta).any() else tuple(theta)
    return lambda values: likelihood.loglik(likelihood.with_fixed(held, {name: values}))


def _sample_column(
    study: SamplingStudy, fits: Fits, index: Value, axis: Axis, at: Live, drawn_yet: Value
) -> PanelStack:
    experiment, name, estimates = study.experiment, study.name, fits.estimates(study.name)
    rows = np.concatenate([*experiment.samples(study.size, SAMPLES, study.seed)])
    slices = [
        _slice(experiment.likelihood_of(row), name, theta)
        for row, theta in zip(rows, fits.theta, strict=True)
    ]
    title = "Its ℓ, in a slice" if len(experiment.free) > 1 else "Its ℓ"
    hill = frames_panel(title, axis, slices, estimates, index, at)
    lanes = hill.y.at(0.04) + hill.y.span * 0.03 * (np.arange(SAMPLES) % 5)
    earlier = estimates + 0 * drawn_yet
    hill.marks[:0] = [
        *target_marks(study, upright=True, named=False),
        marks.dots(earlier, lanes, "maximum", size=5, opacity=0.6, name="MLEs so far"),
    ]
    if not has_picture(study):
        return PanelStack([hill])
    return PanelStack([sample_panel(study, rows, fits, index, at), hill], 1.1)


def sample_panel(
    study: SamplingStudy, rows: Array, fits: Fits, index: Value, at: Live | None = None
) -> Panel:
    """The sample at `index`, with the truth, its own fit, and that fit moved to the probe `at`."""
    exists = take(fits.exists, index) > 0
    theta = [take(column, index) for column in fits.theta.T]
    assert isinstance(study.experiment, Experiment)
    draw = _values_panel if rows.ndim == 2 else _pairs_panel
    panel, curve = draw(study.experiment, rows[:, :_MOST_DOTS], index)
    panel.marks.append(curve(theta, "maximum", width=2.5, when=exists, name="best fit"))
    if at is not None:
        pairs = zip(study.experiment.model.names, theta, strict=True)
        probed = [at if name == study.name else each for name, each in pairs]
        panel.marks += with_answer([curve(probed, "probe", size=5, when=exists, name="probe")])
    shown = f", its first {_MOST_DOTS} shown" * (study.size > _MOST_DOTS)
    panel.title, panel.leads = f"This sample of {study.size}{shown}", "data"
    return panel


def finding(symbol: str, estimate: float, error: float) -> tuple[str, str]:
    if np.isnan(estimate):
        return "No MLE", "This sample gives no estimate."
    detail = f"Its standard error is {plain(error, 3)}."
    return f"{symbol} = {plain(estimate)}", detail if error > 0 else "It has no standard error."


def _pile(study: SamplingStudy, estimates: Array, axis: Axis, drawn_yet: Value) -> Panel:
    edges = np.linspace(axis.low, axis.high, 25)
    bins = np.digitize(estimates, edges) - 1
    inside = (bins >= 0) & (bins < len(edges) - 1)
    rank = np.tril(bins == bins[:, None]).sum(axis=1)
    bins = np.where(inside, bins, 0)
    left = np.where(inside, rank - 1.0, np.nan) + 0 * drawn_yet
    bricks = marks.bars(left, edges[bins], rank, edges[bins + 1], "maximum", opacity=0.4, width=0.6)
    return Panel(
        "Piled up",
        "A histogram of the estimates so far, with a brick for each.",
        Axis("samples", 0, 1.05 * rank[inside].max(initial=5)),
        axis,
        [*target_marks(study, upright=False, named=False), bricks],
    )


def _values_panel(experiment: Experiment, rows: Array, index: Value) -> tuple[Panel, _Curve]:
    source, model = experiment.source, experiment.model
    assert isinstance(source, ScalarModel) and isinstance(model, ScalarModel)
    least, low, high, most = source.quantile(np.array([0.002, 0.1, 0.9, 0.998]), experiment.truth)
    reach = 1.5 * (high - low) or np.inf
    axis = padded("x", [max(least, low - reach), min(most, high + reach)], 0.12)
    x, style = np.linspace(axis.low, axis.high, 161), marks.line
    if source.discrete:
        x, style = np.unique(np.round(x)), marks.dots
        ticks = {value: f"{value:.0f}" for value in x.tolist()} if len(x) < 9 else None
        axis = Axis("x", x[0] - 0.5, x[-1] + 0.5, ticks)
    true = np.exp(source.log_density(x, experiment.truth))
    top = min(1.7 * true.max(), 1.1) if source.discrete else 1.9 * np.quantile(true, 0.97)
    drawn = [style(x, true, "truth", dash="dash", symbol="diamond-open", name="truth")]
    if source.discrete:
        shares = take((rows[:, :, None] == x).mean(axis=1), index)
        drawn.insert(0, marks.bars(x - 0.4, 0, x + 0.4, shares, "data", opacity=0.16, name="data"))
    else:
        lanes = top * (-0.02 - 0.07 * (np.arange(rows.shape[1]) % 4) / 3)
        shown = take(np.clip(rows, axis.at(0.01), axis.at(0.99)), index)
        drawn.append(marks.dots(shown, lanes, "data", size=6, opacity=0.75, name="data"))
    if experiment.cut is not None:
        drawn.insert(
            0,
            marks.bars(
                -np.inf, -np.inf, experiment.cut, np.inf, "guide", opacity=0.12, name="counted"
            ),
        )
    height = Axis("probability", 0, top) if source.discrete else Axis("density", -0.12 * top, top)
    panel = Panel("", "One sample, under the true curve and the fitted one.", axis, height, drawn)
    return panel, lambda at, role, **look: style(x, np.exp(model.log_density(x, at)), role, **look)


def _pairs_panel(experiment: Experiment, rows: Array, index: Value) -> tuple[Panel, _Curve]:
    radius = np.sqrt(-2 * np.log(0.05))
    x, y = ellipse(experiment.truth[:2], experiment.truth[2:], radius)
    drawn = [
        marks.line(x, y, "truth", dash="dash", name="truth"),
        marks.dots(take(rows[..., 0], index), take(rows[..., 1], index), "data", size=5),
    ]
    description = "One sample of pairs, inside the true 95% ellipse and the fitted one."
    panel = Panel("", description, padded("x₁", x, 0.25), padded("x₂", y, 0.25), drawn)
    return panel, lambda at, role, **look: marks.line(
        *ellipse(at[:2], at[2:], radius), role, **look
    )
