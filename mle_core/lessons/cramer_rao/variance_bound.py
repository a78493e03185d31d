"""An estimator's simulated variance beside the Cramér–Rao bound, as the sample grows."""

import math
from collections.abc import Callable

import numpy as np
from scipy import stats

from mle_core.figures import marks
from mle_core.figures.live import Value, probe, take
from mle_core.figures.marks import Mark, Spoiler, Text
from mle_core.figures.overlays import padded
from mle_core.figures.packing import PackedScene, pack
from mle_core.figures.scene import Axis, Card, Handle, Panel, PanelStack, Readout, Scene
from mle_core.formatting import plain
from mle_core.lessons.common.drawing import ANSWER_SHOWN, log_axis, with_answer
from mle_core.lessons.cramer_rao.bound import EXAMPLES, BoundExample, Run, simulated_runs
from mle_core.models import FAMILIES
from mle_core.numerics.arrays import Array

_BINS = 41


def _histogram(run: Run, truth: float, spread: float, lattice: bool) -> tuple[Array, Array]:
    """Edges and densities. A mean of counts is a multiple of 1/n, so its bars must be too."""
    width = 9 * spread / _BINS
    # Zero is an edge, so that no bar of positive estimates reaches below it.
    centre = (np.floor(truth / width) + 0.5) * width
    if lattice:
        steps = np.ceil(width * run.size)
        width, centre = (
            steps / run.size,
            (np.rint(truth * run.size) + (steps + 1) % 2 / 2) / run.size,
        )
    edges = centre + width * (np.arange(_BINS + 1) - _BINS / 2)
    return edges, np.histogram(run.estimates, edges)[0] / (len(run.estimates) * width)


def _estimates_panel(example: BoundExample, truth: float, runs: list[Run], index: Value) -> Panel:
    lattice, frames = FAMILIES[example.model.family].discrete, []
    for run in runs:
        least = math.sqrt(example.bound(truth, run.size))
        spread = least if example.efficient else np.sqrt(run.moments.variance)
        edges, bars = _histogram(run, truth, spread, lattice)
        grid = truth + least * np.linspace(-4, 4, 81)
        curve = stats.norm.pdf(grid, truth, least)
        top = max(bars.max(), curve.max())
        frames.append((edges[:-1], edges[1:], bars / top, grid, curve / top))
    left, right, heights, x, bell = (take(each, index) for each in zip(*frames, strict=True))
    reach = 3.8 * math.sqrt(example.bound(truth, runs[0].size))
    return Panel(
        f"{len(runs[0].estimates):,} estimates",
        "A histogram of the estimates, under a normal curve whose variance is the bound.",
        Axis(example.estimator, truth - reach, truth + reach),
        Axis("", 0, 1.08, {}),
        [
            marks.bars(left, 0, right, heights, "data", opacity=0.3),
            marks.line(x, bell, "curvature", width=2.5, name="bell of variance 1/I"),
            marks.truth(truth),
        ],
    )


def bound_scene(example: BoundExample, truth: float, runs: list[Run]) -> Scene:
    sizes = np.array([run.size for run in runs])
    means, mean_errors, variances, errors = np.array([run.moments for run in runs]).T
    bounds, exact = example.bound(truth, sizes), example.exact_variance(truth, sizes)
    places, fine = np.arange(len(runs)), np.linspace(-0.2, len(runs) - 0.8, 33)
    axis = Axis("sample size n", fine[0], fine[-1], dict(enumerate(map(str, sizes))))
    at = probe("doublings", 0, 0, places[-1])
    between = sizes[0] * 2**fine
    name, bound = ("bound, 1/I", "bound") if example.regular else ("1/I, no bound here", "(1/I)")

    def plotted(scale: Callable[[Value, Array], Value], named: bool) -> list[Mark]:
        """Both variances and the bound, after `scale(variance, n)`."""
        low, high = (
            scale(np.maximum(variances + z * errors, variances / 9), sizes) for z in (-2, 2)
        )
        floor = scale(example.bound(truth, between), between)
        drawn = [marks.line(fine, floor, "curvature", width=3, name=name * named)]
        if example.variance:
            curve = scale(example.variance(truth, between), between)
            drawn.append(marks.line(fine, curve, "truth", dash="dash", name="exact" * named))
        simulated = [
            marks.segments(places, low, places, high, "data"),
            marks.dots(places, scale(variances, sizes), "data", name="simulated" * named),
        ]
        return [
            *drawn,
            *with_answer(simulated),
            marks.vertical(np.rint(at), "probe", opacity=0.6),
        ]

    seen = padded("", np.log10(np.r_[variances, bounds]), 0.12)
    heights = log_axis("variance (log scale)", seen.low, seen.high)
    falling = Panel(
        "Variance",
        "The simulated variance and the bound against the sample size, on logarithmic axes.",
        axis,
        heights,
        plotted(lambda variance, _: np.log10(variance), named=True),
        [Handle(at, heights.at(0.06), "The sample size", main=True)],
    )
    ratios, doubts = variances / bounds, errors / bounds
    shares = padded(
        Spoiler(f"variance ÷ {bound}", "variance ÷ (1/I)"),
        np.r_[0.8, 1.2, ratios - 2 * doubts, ratios + 2 * doubts],
    )
    closer = Panel(
        "A closer look, ± 2 simulation errors",
        "The simulated variance as a multiple of the bound.",
        axis,
        shares,
        with_answer(plotted(lambda variance, n: variance / example.bound(truth, n), named=False)),
        [Handle(at, shares.at(0.06), "The sample size")],
    )
    decimals = max(0, 1 - int(np.floor(np.log10(mean_errors[0]))))
    known = Text("") if exact is None else Text("Theory gives {:.4g}. ", take(exact, at))
    cards = [
        Card("Verdict", *example.verdict, "good" if example.efficient else "caution", 1.2),
        Card(
            f"Variance of {example.estimator}",
            Text("{:.3g} ± {:.2g}", take(variances, at), take(errors, at)),
            Text(
                "{}{} is {:.4g}.",
                known,
                "The bound" if example.regular else "1/I",
                take(bounds, at),
            ),
        ),
        Card(
            "Its average",
            Text(f"{{:.{decimals}f}} ± {{:.2g}}", take(means, at), take(mean_errors, at)),
            f"The truth is {plain(truth, 6)}. Each ± is one simulation error.",
        ),
    ]
    readouts = [
        Readout(Text("n = {:.0f}", take(sizes, at)), "probe"),
        Readout(
            Text("variance ÷ {} = {:.3g} ± {:.2g}", bound, take(ratios, at), take(doubts, at)),
            when=ANSWER_SHOWN,
        ),
    ]
    panels = (falling, closer, _estimates_panel(example, truth, runs, at))
    hint = "Drag the sample size. Does the variance sit on the bound, above it or below it?"
    return Scene([PanelStack([panel]) for panel in panels], readouts, cards, hint)


def simulated_scene(key: str, truth: float, size: int, seed: int) -> PackedScene:
    return pack(bound_scene(EXAMPLES[key], truth, simulated_runs(key, truth, size, seed)))
