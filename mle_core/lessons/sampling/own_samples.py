"""A class in which everyone draws a sample, and the estimates pile up."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import stats

from mle_core.figures import marks
from mle_core.figures.packing import PackedScene, pack
from mle_core.figures.scene import Axis, Card, Panel, PanelStack, Readout, Scene
from mle_core.formatting import plain
from mle_core.inference.simulation import moments, simulate
from mle_core.lessons.common.examples import SamplingStudy
from mle_core.lessons.sampling.estimates import (
    NO_THEORY,
    approximations,
    bin_edges,
    conditional,
    estimate_axis,
    setting,
    target_marks,
)
from mle_core.lessons.sampling.one_at_a_time import finding, has_picture, sample_panel
from mle_core.numerics.arrays import Array

_TRIAL_SAMPLES = 300
_BINS = 24


@dataclass(frozen=True)
class ClassSamples:
    study: SamplingStudy
    edges: tuple[float, ...]
    """Those of the pile's bins, which stay put while it grows."""

    @property
    def name(self) -> str:
        return self.study.name

    @np.errstate(all="ignore")
    def draw(self, seed: int) -> tuple[float, PackedScene]:
        study = self.study
        rows = next(study.experiment.samples(study.size, 1, seed))
        fits = study.experiment.fit(rows)
        estimate, error = fits.estimates(self.name)[0], fits.standard_errors(self.name)[0]
        card = Card("Your estimate", *finding(study.parameter.symbol, estimate, error))
        drawn = [PanelStack([sample_panel(study, rows, fits, 0)])] if has_picture(study) else []
        scene = Scene(drawn, [setting(study)], [card])
        return float(estimate), pack(scene)

    def pile(self, estimates: Sequence[float]) -> PackedScene:
        study, edges = self.study, np.array(self.edges)
        values = np.array([each for each in estimates if not math.isnan(each)])
        counts, widths = np.histogram(values, edges)[0], np.diff(edges)
        # Every brick has the same area, as a density needs, even where the bins differ.
        bins = np.repeat(np.arange(len(counts)), counts)
        level = np.arange(len(bins)) - np.repeat(np.cumsum(counts) - counts, counts)
        rise = 1 / widths[bins]
        corners = edges[bins], level * rise, edges[bins + 1], (level + 1) * rise
        drawn = [marks.bars(*corners, "probe", opacity=0.35, width=0.6)] * bool(len(bins))
        top = max(np.max(counts / widths), 6 / np.median(widths))
        x, centre = np.linspace(edges[0], edges[-1], 201), study.experiment.limit(self.name).value
        for variance, name, dash in approximations(study):
            bell = len(values) * stats.norm.pdf(x, centre, math.sqrt(variance / study.size))
            drawn.append(marks.line(x, bell, "curvature", width=2.5, dash=dash, name=name))
            top = max(top, bell.max())
        panel = Panel(
            f"A brick for each estimate, from n = {study.size}",
            "A histogram of the class's estimates.",
            Axis(f"estimate of {study.parameter.symbol}", edges[0], edges[-1]),
            Axis("", 0, 1.1 * top, {}),
            [*drawn, *target_marks(study, upright=True)],
        )
        missing = {
            "off the scale": len(values) - len(bins),
            "with no MLE": len(estimates) - len(values),
        }
        readouts = [Readout(f"{count} {words}") for words, count in missing.items() if count]
        cards = self._cards(values, len(values) == len(estimates))
        return pack(Scene([PanelStack([panel])], [*readouts, setting(study)], cards))

    def _cards(self, values: Array, all_exist: bool) -> list[Card]:
        def card(title: str, mean: float, variance: float) -> Card:
            spread = f"The standard deviation is {plain(math.sqrt(variance), 3)}."
            return Card(title, f"mean {plain(mean, 3)}", spread)

        limit, found = self.study.experiment.limit(self.name), moments(values)
        theory = Card("In large samples", "No normal curve", NO_THEORY)
        if limit.variance > 0:
            theory = card("The normal approximation", limit.value, limit.variance / self.study.size)
        title = conditional("The class's estimates", all_exist)
        if len(values) < 2:
            return [Card(title, "Too few to summarise"), theory]
        return [card(title, found.mean, found.variance), theory]


@np.errstate(all="ignore")
def class_samples(study: SamplingStudy) -> ClassSamples:
    """A trial run finds where the estimates will fall."""
    fits = simulate(study.experiment, study.size, _TRIAL_SAMPLES, study.seed).fits
    values = fits.estimates(study.name)[fits.exists]
    axis = estimate_axis(study, values)
    edges = bin_edges(values, axis, _BINS)
    if len(edges) < 2:
        edges = np.array([axis.low, axis.high])
    return ClassSamples(study, tuple(edges.tolist()))
