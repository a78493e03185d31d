"""The threshold lesson's scenes: the hidden normal, its two likelihoods, the ridge and the cost."""

import dataclasses
from collections.abc import Callable

import numpy as np
from scipy.special import ndtr, ndtri

from mle_core.figures import marks
from mle_core.figures.cards import fit_cards, verdict_card
from mle_core.figures.curve import Curve, interval_mark
from mle_core.figures.live import Live, Value, probe
from mle_core.figures.marks import Spoiler, Text
from mle_core.figures.observations import observation
from mle_core.figures.scene import (
    Axis,
    Card,
    DraggedData,
    Handle,
    Panel,
    PanelStack,
    Readout,
    Scene,
)
from mle_core.figures.surface import Surface
from mle_core.figures.tally import tally_panel
from mle_core.formatting import plain
from mle_core.inference.surfaces import section
from mle_core.lessons.threshold import signs as threshold
from mle_core.lessons.threshold.signs import TRUE_MEAN, Signs, chance_negative
from mle_core.models import FAMILIES, Parameter
from mle_core.numerics.arrays import Array

_THETA = Parameter("theta", "θ", r"\theta", 0, 1)


def _count(signs: Signs) -> Live:
    return observation("m", signs.negatives, 0, signs.size, step=1)


def _hidden_column(
    signs: Signs, count: Value, mu: Value, sigma: Value, hidden: Array | None
) -> PanelStack:
    model = FAMILIES["normal"]
    centre = _mu_axis(signs).at(0.5) / 2
    axis = Axis("the hidden value X", centre - 4, centre + 4)
    x, tail = np.linspace(axis.low, axis.high, 121), np.linspace(axis.low, 0, 81)

    def density(at: Value, mean: Value = mu, spread: Value = sigma) -> Value:
        return np.exp(model.log_density(at, (mean, spread * spread)))

    share = Text("θ = {:.3g}", chance_negative(mu, sigma))
    drawn = [
        marks.vertical(0, "data", width=1.5),
        marks.under(tail, density(tail), "probe", opacity=0.3, name="θ = P(X < 0)"),
        marks.line(x, density(x), "probe", width=2.5),
        marks.label(0, 0.47, share, "probe", "left"),
    ]
    if signs.in_mu.theta:
        best = density(x, signs.in_mu.theta[0], 1.0)
        drawn.append(marks.line(x, best, "maximum", dash="dash", name="best fit"))
    if hidden is not None:
        drawn.append(
            marks.dots(hidden[:200], 0.012, "truth", size=6, opacity=0.6, name="unseen values")
        )
    handle = Handle(mu, density(mu), "The normal's mean", moves=lambda at, _: {"mu": at})
    description = "A normal curve whose tail below zero is shaded."
    up = Axis("density", 0, 0.55)
    bell = Panel("Model", description, axis, up, drawn, [handle], leads="idea", height=0.8)
    tally = tally_panel(count, signs.size, ("below 0", "above"), chance_negative(mu, sigma))
    tally.dragged = [DraggedData("m", Text("{:r}", count))]
    return PanelStack([tally, bell])


def _mu_axis(signs: Signs) -> Axis:
    low, high = signs.interval
    if np.isinf(high):
        return Axis("μ", low - 1.3, low + 3)
    if np.isinf(low):
        return Axis("μ", high - 3, high + 1.3)
    return Axis("μ", low - 0.7 * (high - low), high + 0.7 * (high - low))


def _reason(signs: Signs, bounded: str = "μ") -> str:
    if signs.in_mu.theta:
        return f"The shaded tail matches the share seen, {signs.negatives}/{signs.size}."
    way, bound = ("larger", f"{bounded} > {plain(signs.interval[0])}")
    if signs.negatives:
        way, bound = ("smaller", f"{bounded} < {plain(signs.interval[1])}")
    return f"All signs agree, so a {way} μ always fits better. At the usual cut-off, {bound}."


def linked_scene(signs: Signs, hidden: Array | None) -> Scene:
    """ℓ(μ) and ℓ(θ), both following one probe."""
    axis = _mu_axis(signs)
    in_mu = Curve(section(signs.in_mu), axis)
    (mu,) = in_mu.probes
    means = np.linspace(axis.high, axis.low, 201)
    chances = chance_negative(means)
    bernoulli = dataclasses.replace(section(signs.in_theta), parameters=(_THETA,))
    span = Axis(
        "θ = Φ(−μ)", min(chances[0], *bernoulli.centre), max(chances[-1], *bernoulli.centre)
    )
    in_theta = Curve(bernoulli, span, ndtr(-mu))

    left = in_mu.panel(None if hidden is None else [TRUE_MEAN])
    left.title = "ℓ in μ"
    right = in_theta.panel()
    right.title, right.leads = "The same ℓ in θ", ""
    for panel in (left, right):
        # A legend that wrapped would push one curve's heights out of line with the other's.
        panel.marks = [
            dataclasses.replace(mark, listed=mark.role in ("curvature", "truth"))
            for mark in panel.marks
        ]
    left.marks.append(interval_mark(*signs.interval, peaked=bool(signs.in_mu.theta)))
    right.handles = [
        dataclasses.replace(
            right.handles[0], moves=lambda at, _: {"mu": np.interp(at, chances, means)}, main=False
        )
    ]
    count, counts = _count(signs), np.unique(np.linspace(0, signs.size, 201).round())
    bests = np.nan_to_num(-ndtri(counts / signs.size), posinf=np.nan, neginf=np.nan)
    left.marks.append(marks.summit(np.interp(count, counts, bests), 0))
    right.marks.append(marks.summit(count / signs.size, 0))
    hint = "Slide the bell, or drag along a curve. The ring changes the count."
    data = _hidden_column(signs, count, mu, 1.0, hidden)
    columns = [data, PanelStack([left], 1.15), PanelStack([right], 0.9)]
    return Scene(columns, in_mu.readouts(), fit_cards(signs.in_mu, _reason(signs)), hint)


def ridge_scene(signs: Signs, hidden: Array | None) -> Scene:
    ridge = signs.ridge
    # With no ridge, frame the line on which ℓ comes within the cut-off of its limit.
    ratio = ridge.centre[0] if ridge.peak else min(signs.interval, key=abs)
    axes = [Axis("μ", min(0, 2 * ratio) - 0.8, max(0, 2 * ratio) + 0.8), Axis("σ", 0.25, 2.25)]
    surface = Surface(
        ridge, axes, (round(ratio + (0.6 if ratio >= 0 else -0.6), 1), 1.0 if ridge.peak else 1.7)
    )
    mu, sigma = surface.probes
    columns = surface.columns(None if hidden is None else (TRUE_MEAN, 1.0))
    cards = fit_cards(signs.sigma_free, _reason(signs, "μ/σ") if ridge.peak is None else "")
    if ridge.peak and isinstance(flat := columns[0].panels[0], Panel):
        ends = np.array([0.0, 3.0])
        flat.marks.append(marks.line(ratio * ends, ends, "maximum", width=2.5, name="ridge"))
        reason = "Every point of the ridge gives the same shaded tail, so the same likelihood."
        cards = [
            verdict_card(signs.sigma_free, reason),
            Card("Estimate", f"μ/σ = {plain(ratio)}", "The signs fix only this ratio."),
            Card(
                "Hessian eigenvalues of ℓ in (μ, σ), at σ = 1",
                ", ".join(map(plain, ridge.eigen()[0])),
                "The zero belongs to the ridge's direction.",
            ),
        ]
    hint = "Drag along the green ridge: the bell changes, but the shaded area does not."
    if ridge.peak is None:
        hint = "Drag the probe. The less of the bell lies on the empty side, the higher ℓ goes."
    hint = Spoiler(hint, "Drag the probe. Which μ and σ make these signs likeliest?")
    data = _hidden_column(signs, _count(signs), mu, sigma, hidden)
    return Scene([data, *columns], surface.readouts(), cards, hint, measures={"gap": surface.gap})


def cost_scene(signs: Signs) -> Scene:
    """What recording only signs costs, for each true μ."""
    axis = Axis("the true μ", -3.5, 3.5)
    mu, means = probe("truth", 1.0, axis.low, axis.high), np.linspace(axis.low, axis.high, 141)
    kept, fails = threshold.information_kept, lambda at: threshold.chance_of_no_mle(at, signs.size)

    def column(title: str, name: str, share: Callable[[Value], Value], main: bool) -> PanelStack:
        curve = marks.line(means, 100 * share(means), "first", width=3)
        handle = Handle(mu, 100 * share(mu), "The true mean", magnet=(0, 0), main=main)
        description = f"{title}, as a curve against the true mean."
        return PanelStack([Panel(title, description, axis, Axis(name, -3, 103), [curve], [handle])])

    columns = [
        column("The information that signs keep", "% of that in the values", kept, True),
        column(
            f"The chance that all {signs.size} signs agree",
            "% of samples with no MLE",
            fails,
            False,
        ),
    ]
    readouts = [
        Readout(Text("true μ = {:.2f}", mu), "probe"),
        Readout(Text("information kept: {:.1f}%", 100 * kept(mu))),
        Readout(Text("no MLE in {:.1f}% of samples", 100 * fails(mu))),
    ]
    reason = "This sample holds both signs." if signs.in_mu.theta else _reason(signs)
    best = Card(
        "At best, when μ = 0",
        f"Signs keep {kept(0.0):.1%}",
        f"100 signs are worth about {100 * kept(0.0):.0f} values.",
    )
    cards = [*fit_cards(signs.in_mu, reason)[:2], best]
    hint = "Drag the true mean away from 0, and signs say less and less."
    return Scene(columns, readouts, cards, hint)
