"""The first lesson's later pictures: two readings of one formula, more data, the score."""

import numpy as np

from mle_core.figures import marks
from mle_core.figures.explore import Explorer
from mle_core.figures.live import probe, slider, take
from mle_core.figures.marks import Choice, Text
from mle_core.figures.scene import Axis, Handle, Panel, PanelStack, Readout, Scene
from mle_core.fitting import fit
from mle_core.formatting import plain
from mle_core.lessons.start import weighing as start
from mle_core.lessons.start.guessing import CENTRE
from mle_core.lessons.start.weighing import TOSSES, Weighing, chance_of_heads

_GROWING_SEED, _GROWING_COUNT = 7, 100


def coin_scene() -> Scene:
    """One formula read both ways: over the data with θ fixed, and over θ with the data fixed."""
    theta, pointer = probe("theta", 0.5, 0, 1), probe("heads", 7, 0, TOSSES)
    heads = np.rint(pointer)
    counts, thetas = np.arange(TOSSES + 1.0), np.linspace(0, 1, 101)
    chances, curve = chance_of_heads(counts, theta), chance_of_heads(heads, thetas)
    shared = chance_of_heads(heads, theta)
    level = marks.horizontal(shared, "guide", dash="dash")
    probability = Panel(
        "Probability: θ is fixed, the data vary",
        "A bar for the probability of each number of heads. The bars add up to 1.",
        Axis(f"heads in {TOSSES} tosses", -0.6, TOSSES + 0.6, {k: f"{k:.0f}" for k in counts}),
        Axis("probability", 0, 1.05),
        [
            marks.bars(counts - 0.4, 0, counts + 0.4, chances, "probe", opacity=0.25),
            marks.bars(heads - 0.4, 0, heads + 0.4, shared, "probe", opacity=0.5),
            level,
            marks.label(
                TOSSES / 2, 0.6, Text("The bars add up to {:.3f}", np.sum(chances)), "probe"
            ),
        ],
        [Handle(pointer, shared, "The number of heads seen")],
    )
    area = take([start.likelihood_area(count) for count in range(TOSSES + 1)], heads)
    likelihood = Panel(
        "Likelihood: the data are fixed, θ varies",
        "The probability of the heads seen, as a curve in θ. The area under it is far below 1.",
        Axis("θ, the chance of heads", 0, 1),
        Axis("likelihood", 0, 1.05),
        [
            marks.bars(0, 0, 1, 1, "guide", opacity=0.05, width=1),
            marks.under(thetas, curve, "likelihood"),
            marks.line(thetas, curve, "likelihood", width=3),
            level,
            marks.label(0.5, 0.6, Text("The blue area is {:.3f}", area), "likelihood"),
            marks.label(0.5, 1, "This whole box has area 1", "guide", "below"),
        ],
        [Handle(theta, shared, "θ, the chance of heads")],
    )
    both = Text("P({:.0f} heads when θ = {:.2f}) = L({:.2f}) = {:.3g}", heads, theta, theta, shared)
    return Scene(
        [PanelStack([probability]), PanelStack([likelihood])],
        [Readout(both)],
        hint="Drag either dot. The two are always level: they mark the same number.",
    )


def growing_scene() -> Scene:
    """Readings arrive one at a time, and the likelihood closes in on the truth."""
    weight, readings = start.simulated_readings(_GROWING_SEED, _GROWING_COUNT)
    count = slider("n", "Readings, n", 4, 1, _GROWING_COUNT, 1, play=True)
    estimates, order = start.running_estimates(readings), np.arange(1.0, _GROWING_COUNT + 1)
    estimate, so_far = take(estimates, count - 1), np.where(order <= count, order, np.nan)
    low, high = weight - 3.2, weight + 3.2
    truth = marks.truth(weight, "true weight")
    arrivals = Panel(
        "Readings so far",
        "Each reading as a dot, the newest on top, and the estimate settling down among them.",
        Axis("reading (g)", low, high),
        Axis("n", -4, _GROWING_COUNT + 4),
        [
            truth,
            marks.dots(readings, order, "guide", size=6, opacity=0.18, name="still to come"),
            marks.dots(readings, so_far, "data", size=6, opacity=0.75),
            marks.line(estimates, so_far, "maximum", width=2.5, name="estimate"),
        ],
    )
    x = np.linspace(low, high, 241)
    curve = start.relative_likelihood(x, estimate, count)
    first = start.relative_likelihood(x, readings[0], 1)
    peak = Panel(
        "Likelihood",
        "The likelihood as a share of its maximum: a hill that narrows as readings are added.",
        Axis(CENTRE, low, high),
        Axis("L / Lmax", 0, 1.08),
        [
            marks.line(x, first, "guide", dash="dot", name="with one reading"),
            marks.truth(weight, ""),
            marks.under(x, curve, "likelihood"),
            marks.line(x, curve, "likelihood", width=3, name="with n"),
            marks.summit(estimate, 1),
        ],
    )
    return Scene(
        [PanelStack([arrivals]), PanelStack([peak])],
        [
            Readout(Text("estimate {:.2f} g", estimate), "maximum"),
            Readout(Text("standard error {:.2f} g", start.standard_error(count)), "likelihood"),
            Readout(f"true weight {plain(weight)} g", "truth"),
        ],
        hint="Press Play, or move the slider, to add readings.",
    )


def slope_scene(weighing: Weighing) -> Scene:
    """ℓ with its tangent, beside the tangent's slope as a curve of its own."""
    peak, top = weighing.estimate, float(weighing.loglik(weighing.estimate))
    axis = Axis(CENTRE, peak - 2, peak + 2)
    mu, x = probe("mu", peak - 1, axis.low, axis.high), np.linspace(axis.low, axis.high, 61)
    loglik, score, reach = weighing.loglik(mu), weighing.score(mu), np.array([-0.6, 0.6])
    curve, scores = weighing.loglik(x), np.asarray(weighing.score(x))
    hill = Panel(
        "Log-likelihood, ℓ",
        "The log-likelihood as an arch, with a straight line touching it at the probe.",
        axis,
        Axis("ℓ", curve.min(), top + 2),
        [
            marks.line(x, curve, "likelihood", width=3),
            marks.summit(peak, top, "maximum"),
            marks.line(mu + reach, loglik + score * reach, "probe", width=2.5, name="tangent"),
        ],
        [Handle(mu, loglik, "μ on the log-likelihood", magnet=(peak, 0))],
    )
    falling = f"ℓ″ = {plain(weighing.second_derivative)}: the score falls"
    slopes = Panel(
        "Its slope: the score, ℓ′",
        "The score as a falling straight line, which crosses zero at the maximum.",
        axis,
        Axis("ℓ′", 1.1 * scores.min(), 1.1 * scores.max()),
        [
            marks.horizontal(0, "guide"),
            marks.line(x, scores, "likelihood", width=3),
            marks.summit(peak, 0),
            marks.label(x[30], scores[16], falling, "curvature", "right"),
        ],
        [Handle(mu, score, "μ on the score", magnet=(peak, 0))],
    )
    way = Choice(
        1 + np.sign(np.rint(100 * score)),
        [
            "Negative: uphill is to the left.",
            "Zero: level ground.",
            "Positive: uphill is to the right.",
        ],
    )
    return Scene(
        [PanelStack([hill]), PanelStack([slopes])],
        [Readout(Text("μ = {:.2f}", mu), "probe"), Readout(Text("score = {:.2f}. {}", score, way))],
        hint="Drag the dot until the tangent is level.",
    )


def hill_scene(weighing: Weighing) -> Scene:
    """The same readings with the curve's width unknown too, as every later lesson draws a fit."""
    explorer = Explorer(fit("normal", weighing.readings))
    scene = explorer.scene(
        explorer.data_panel(["reading (g)"]),
        "No other centre and width make these readings as likely.",
        "Drag the orange dot, the probe, up the hill. Then try 3-D.",
    )
    del scene.columns[-1]
    return scene
