"""Counts beside their likelihood; EM's lower bound; and EM's path over a mixture."""

from dataclasses import replace

import numpy as np

from mle_core.figures import marks
from mle_core.figures.cards import fit_cards
from mle_core.figures.cells_panel import cell_axis, draggable_counts
from mle_core.figures.explore import Explorer
from mle_core.figures.landscape import RELATIVE
from mle_core.figures.live import Value, join, probe, slider
from mle_core.figures.marks import Choice, Spoiler, Text
from mle_core.figures.scene import Axis, Card, Handle, Panel, PanelStack, Readout, Scene
from mle_core.figures.surface import Surface
from mle_core.formatting import plain
from mle_core.inference.surfaces import section
from mle_core.lessons.cells.mixture import (
    MIXTURE_STEPS,
    VALUES,
    log_odds,
    mixture_fit,
    mixture_path,
)
from mle_core.lessons.cells.tables import EM_STEPS, TABLES, Counted, LinkageEM, model_of
from mle_core.lessons.common.drawing import ANSWER_SHOWN, with_answer

EM_START, EM_RANGE = 0.1, (0.03, 0.97)
MIXTURE_START, MIXTURE_RANGE = (-1.0, 1.5), (-2.5, 5.9)
_ARRIVED = 0.01  # in ℓ


def _fit_card(counted: Counted) -> Card:
    table = counted.result.goodness_of_fit()
    headline = f"X² = {plain(round(table.pearson, 9))}"
    if table.p_values is None:
        return Card("Does it fit?", headline, table.notes[0])
    freedom, p = f"{table.df} degree{'s' * (table.df > 1)} of freedom", table.p_values[0]
    meaning = "The gaps look like chance" if p > 0.05 else "Chance seldom leaves gaps so big"
    detail = " ".join([f"On {freedom}, p = {plain(p, 2)}. {meaning}.", *table.notes])
    return Card("Does it fit?", headline, detail, "good" if p > 0.05 else "caution")


def counts_scene(counted: Counted) -> Scene:
    explorer = Explorer(counted.result)
    counts = draggable_counts(counted.likelihood, counted.result.theta)
    hint = "Drag the orange probe to change t, or a ring to change a count."
    scene = explorer.scene(explorer.data_panel(dragged=counts), hint=hint)
    estimate = TABLES[counted.key].estimate(counts.each)
    scene.readouts.append(Readout(Text("best t = {:.4f}", estimate), "maximum"))
    scene.cards.append(_fit_card(counted))
    return scene


def _at_step(path: list[Value], step: Value) -> Value:
    return np.sum(np.where(np.arange(len(path)) == step, join(*path), 0.0))


def _so_far(path: list[Value], step: Value) -> Value:
    return np.where(np.arange(len(path)) <= step, join(*path), np.nan)


def _split_panel(em: LinkageEM, now: Value) -> Panel:
    counts, hidden = np.array(em.counted.counts), em.hidden(now)
    x = np.arange(4.0)
    drawn = [
        marks.bars(x - 0.4, 0, x + 0.4, counts, "data", opacity=0.16, name="observed"),
        marks.bars(
            x[1:3] - 0.4, 0, x[1:3] + 0.4, counts[1:3], "third", opacity=0.45, name="(1 − t)/4"
        ),
        marks.bars(2.6, 0, 3.4, counts[3], "second", opacity=0.45, name="t/4"),
        marks.bars(-0.4, 0, 0.4, hidden, "curvature", opacity=0.45),
        marks.label(0, hidden, Text("y = {:.1f}", hidden), "curvature"),
    ]
    return Panel(
        "E step: split",
        "The four counts. Part of the first is shaded: the number expected from its t/4.",
        cell_axis(model_of("linkage")),
        Axis("count", 0, 1.15 * counts.max()),
        drawn,
    )


def em_scene(counted: Counted, start: float) -> Scene:
    em, loglik, best = LinkageEM(counted), counted.likelihood.formula, counted.estimate
    top, grid = float(loglik([best])), np.linspace(0.005, 0.995, 199)
    first, step = probe("t", start, *EM_RANGE), slider("step", "Step", 0, 0, EM_STEPS, 1, play=True)
    path = em.path(first)
    now = _at_step(path, step)
    following, gap = em.step(now), loglik([now]) - top
    floor = min(float(np.min(loglik([np.array([0.08, 0.9])]))) - top, -3.0)
    promised = em.bound(following, now) - top
    trail = _so_far(path, step)
    drawn = [
        marks.line(grid, loglik([grid]) - top, "likelihood", width=3, name="ℓ"),
        marks.line(grid, em.bound(grid, now) - top, "curvature", dash="dash", name="lower bound"),
        marks.dots(following, promised, "curvature", size=9, name="next t"),
        marks.summit(best, 0),
        *with_answer(
            [
                marks.dots(trail, loglik([trail]) - top, "data", size=5),
                marks.dots(now, gap, "data", size=9),
            ]
        ),
    ]
    panel = Panel(
        "M step: climb",
        "The log-likelihood, over a lower bound that touches it at EM's present t.",
        Axis("t", 0, 1),
        Axis(Spoiler("ℓ − ℓmax", RELATIVE), floor, -0.1 * floor),
        drawn,
        [Handle(first, loglik([first]) - top, "EM's start", main=True)],
    )
    readouts = [
        Readout(Text("start {:.3f}", first), "probe"),
        Readout(Text("step {:.0f}: t = {:.6f}", step, now), when=ANSWER_SHOWN),
        Readout(Text("next t = {:.6f}", following), "curvature"),
    ]
    cards = fit_cards(counted.result)
    if informations := em.informations:
        share = 1 - informations[0] / informations[1]
        detail = "Near the top, each step leaves this share of the distance still to go."
        cards.append(Card("Missing information", f"{share:.1%}", detail))
    columns = [PanelStack([_split_panel(em, now)]), PanelStack([panel], 1.3)]
    return Scene(
        columns, readouts, cards, "Drag the orange start, then press Play.", measures={"gap": gap}
    )


def _bells_panel(a: Value, b: Value, known: Value) -> Panel:
    x = np.linspace(-4, 7.5, 70)
    big, small = (np.exp(-((x - at) ** 2) / 2) / np.sqrt(2 * np.pi) for at in (a, b))
    in_big = log_odds(a, b) > 0
    drawn = [
        marks.dots(VALUES, 0, "data", size=4),
        marks.line(x, 2 * big / 3, "second", width=2.5, name="big bell, ⅔", when=known),
        marks.line(x, small / 3, "third", width=2.5, name="small bell, ⅓", when=known),
        marks.dots(np.where(in_big, VALUES, np.nan), 0, "second", when=known),
        marks.dots(np.where(in_big, np.nan, VALUES), 0, "third", symbol="diamond", when=known),
    ]
    description = "The values, each marked by the bell that more probably gave it at this step."
    return Panel(
        "Which bell gave each value?",
        description,
        Axis("x", x[0], x[-1]),
        Axis("density", -0.02, 0.3),
        drawn,
    )


def mixture_scene(start: tuple[float, ...]) -> Scene:
    result = mixture_fit()
    axes = [Axis(each.label, *MIXTURE_RANGE) for each in result.likelihood.parameters]
    surface = Surface(section(result), axes, start)
    step = slider("step", "Step", MIXTURE_STEPS, 0, MIXTURE_STEPS, 1, play=True)
    across, up = map(list, zip(*mixture_path(*surface.probes), strict=True))
    a, b = _at_step(across, step), _at_step(up, step)
    (highest, _), (lower, other) = result.peaks
    now, last = (result.likelihood.loglik(at) for at in ([a, b], [across[-1], up[-1]]))
    panel = surface.bare_panel()
    panel.equal_scales = False
    panel.handles = [replace(panel.handles[0], label="EM's start", magnet=None)]
    trail = _so_far(across, step), join(*up)
    panel.marks += [
        marks.dots(
            other[0], other[1], "maximum", symbol="diamond-open", size=11, name="lower peak"
        ),
        *with_answer(
            [
                marks.line(*trail, "data", width=1.8),
                marks.dots(*trail, "data", size=4.5),
                marks.dots(a, b, "data", size=8),
            ]
        ),
    ]
    endings = ["Still on its way", "On the lower peak", "At the highest peak"]
    ending = 2 * (last > highest - _ARRIVED) + (np.abs(last - lower) < _ARRIVED)
    cards = [
        Card(
            f"EM, after {MIXTURE_STEPS} steps",
            Text("{}", Choice(ending, endings)),
            Text("a = {:.3f}, b = {:.3f}, ℓ = {:.3f}", across[-1], up[-1], last),
        ),
        *fit_cards(result)[1:],
    ]
    readouts = [
        Readout(Text("start: a = {:.2f}, b = {:.2f}", *surface.probes), "probe"),
        Readout(Text("step {:.0f}: ℓ = {:.3f}", step, now), when=ANSWER_SHOWN),
    ]
    return Scene(
        [PanelStack([_bells_panel(a, b, ANSWER_SHOWN | (step == 0))]), PanelStack([panel], 1.1)],
        readouts,
        cards,
        "Drag the orange start. Where does EM end?",
        measures={"ending": ending},
    )
