"""The induced likelihood in three moves: pick γ, find its preimages, keep the likeliest."""

import numpy as np

from mle_core.figures import landscape, marks
from mle_core.figures.live import Value, join, probe
from mle_core.figures.marks import Choice, Mark, Text
from mle_core.figures.observations import observation
from mle_core.figures.overlays import padded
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
from mle_core.figures.tally import tally_panel
from mle_core.formatting import plain
from mle_core.lessons.invariance.induced import Function, Induced
from mle_core.numerics.arrays import Array

_P = Axis("p, the chance of success", -0.04, 1.04)
_HAIR = 1e-9


def _graph(function: Function) -> tuple[Array, Array]:
    """Points along g, with a gap at each jump."""
    jumps = np.array(function.jumps)
    beside = np.r_[jumps - _HAIR, jumps - _HAIR / 2, jumps, 1e-4, 1e-3, 1 - 1e-3, 1 - 1e-4]
    p = np.union1d(np.linspace(0, 1, 201), beside)
    gamma = function.g(p)
    return p, np.where(np.isin(p, jumps - _HAIR / 2) | np.isinf(gamma), np.nan, gamma)


def _function_marks(function: Function) -> list[Mark]:
    drawn = [marks.line(*_graph(function), "data", width=2.5)]
    if function.jumps:
        jumps = np.array(function.jumps)
        drawn += [
            marks.dots(jumps, function.g(jumps - _HAIR), "data", symbol="circle-open", size=7),
            marks.dots(jumps, function.g(jumps), "data", size=7),
        ]
    return drawn


def _induced_marks(example: Induced, axis: Axis) -> list[Mark]:
    function, estimate = example.function, example.estimate
    if function.stepped:
        levels = function.g(np.r_[0, function.jumps])
        likelihoods = example.induced(levels)
        drawn = [
            marks.segments(levels, 0, levels, likelihoods, "likelihood", width=3),
            marks.dots(levels, likelihoods, "likelihood"),
        ]
    else:
        # Also the images of points near p̂, as a narrow peak needs, but 0 may be a jump of M.
        near = function.g(np.clip(example.p_hat + np.linspace(-0.08, 0.08, 41), 1e-9, 1 - 1e-9))
        gamma = np.r_[np.linspace(function.low + _HAIR, function.high, 241), near]
        gamma = np.sort(np.clip(gamma, function.low + _HAIR, function.high))
        drawn = [marks.line(gamma, example.induced(gamma), "likelihood", width=3)]
    if estimate is not None:
        return drawn + marks.staked_summit(estimate, 1, "MLE")
    return drawn + landscape.rising(axis, 1.07, example.successes == 0, "M")


def _cards(example: Induced) -> list[Card]:
    p_hat, estimate = plain(example.p_hat), example.estimate
    first = Card("MLE of p", f"p = {example.successes}/{example.trials} = {p_hat}", "L peaks here.")
    if estimate is None:
        why = f"The MLE of p is {p_hat}, and g({p_hat}) is no real number. M never reaches its top."
        return [Card("Verdict", "γ has no MLE", why, "caution", 1.5), first]
    ends = [
        (float(a), float(b)) for a, b in example.function.preimages(estimate) if not np.isnan(a)
    ]
    spelled = (
        plain(a) if a == b else f"{plain(a)} {'up to' if b == 1 else 'to just under'} {plain(b)}"
        for a, b in ends
    )
    sources = list(dict.fromkeys(spelled))
    why = "No γ can beat the best p, and g of the best p matches it."
    if example.tied_estimate is not None:
        why = f"M ties at γ = {plain(example.tied_estimate)}, whose p come ever closer to the MLE."
    return [
        Card("Verdict", "M peaks at g of the MLE", why, "good", 1.3),
        first,
        Card(
            "MLE of γ",
            f"γ = g({example.successes}/{example.trials}) = {plain(estimate)}",
            f"Its preimage{'s are' if sources[1:] else ' is'} p = {', '.join(sources)}.",
            share=1.3,
        ),
    ]


def invariance_scene(example: Induced) -> Scene:
    function, estimate = example.function, example.estimate
    axis = padded("γ = g(p)", [function.low, function.high], 0.06)
    aside = float(function.g(np.clip(example.p_hat - 0.12 * np.sign(example.p_hat - 0.2), 0.05, 1)))
    start = aside + 0.25 if function.stepped and aside == estimate else aside
    pointer = probe("gamma", round(start, 3), function.low, function.high)
    gamma = function.g(pointer) if function.stepped else pointer
    lefts, rights = (join(*ends) for ends in zip(*function.preimages(gamma), strict=True))
    candidates, best = example.candidates(gamma), example.induced(gamma)
    places = join(*candidates)
    likelihoods = example.likelihood(places)
    winner: Value = np.nan
    for place in reversed(candidates):
        winner = np.where(example.likelihood(place) >= best, place, winner)
    stretch = [marks.bars(lefts, -np.inf, rights, np.inf, "probe", opacity=0.14)] * function.stepped
    magnet = None if estimate is None else (estimate, estimate)
    grid, images = _graph(function)
    known = np.isfinite(images)

    def image_of(p: Value, _: Value) -> dict[str, Value]:
        return {"gamma": np.interp(p, grid[known], images[known])}

    heads = observation("k", example.successes, 0, example.trials, step=1)
    tosses = tally_panel(heads, example.trials, ("success", "failure"), winner)
    tosses.dragged = [DraggedData("k", Text("{:r}", heads))]
    choose = Panel(
        "1. Pick γ, and find every p that gives it",
        "The graph of g, cut by a level line at γ. Each crossing is a preimage.",
        _P,
        axis,
        [
            *stretch,
            *_function_marks(function),
            marks.horizontal(gamma, "probe", width=1.6),
            marks.segments(places, -np.inf, places, gamma, "probe", dash="dot", width=1.5),
            marks.dots(places, gamma, "probe", size=10),
        ],
        [Handle(winner, pointer, "The value of γ", magnet=magnet)],
        leads="idea",
    )
    p = np.union1d(np.linspace(0, 1, 301), example.p_hat)
    compare = Panel(
        "2. Keep the likeliest",
        "The likelihood of p, with a dot at each preimage of γ. The highest dot is kept.",
        _P,
        Axis("L(p) / Lmax", -0.04, 1.14),
        [
            *stretch,
            marks.line(p, example.likelihood(p), "likelihood", width=3),
            *marks.staked_summit(heads / example.trials, 1, "MLE of p"),
            marks.segments(places, 0, places, likelihoods, "probe", dash="dot", width=1.5),
            marks.dots(places, likelihoods, "probe", size=10),
            marks.segments(winner, best, np.inf, best, "probe", dash="dash", width=1.5),
        ],
        [Handle(winner, best, "A value of p, which sets γ", image_of, (example.p_hat, 1), True)],
        leads="likelihood",
    )
    carry = Panel(
        "3. Call that M(γ), the induced likelihood",
        "The induced likelihood of γ, on the same scale of height as the likelihood of p.",
        axis,
        Axis("M(γ) / Lmax", -0.04, 1.14),
        [
            *_induced_marks(example, axis),
            marks.segments(-np.inf, best, gamma, best, "probe", dash="dash", width=1.5),
        ],
        [Handle(pointer, best, "The probe's γ", magnet=magnet)],
    )
    readouts = [Readout(Text("γ = {:.3f}", gamma), "probe")]
    for index, place in enumerate(candidates):
        distinct = np.isfinite(place) & (place != candidates[index - 1] if index else True)
        # A step's right-hand end belongs to the next step, and its best p may be the MLE itself.
        sign = Choice(function.stepped and function.g(place) > gamma, ["=", "just under"])
        text = Text("p {} {:.3f} has L / Lmax = {:.3g}", sign, place, example.likelihood(place))
        readouts.append(Readout(text, "likelihood" if function.stepped else "data", distinct))
    readouts.append(Readout(Text("M(γ) / Lmax = {:.3g}", best), "likelihood"))
    hint = "Drag γ: which p that gives it is the likeliest?"
    columns = [PanelStack([tosses, choose]), PanelStack([compare]), PanelStack([carry])]
    return Scene(columns, readouts, _cards(example), hint)
