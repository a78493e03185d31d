"""The normal lesson's pictures of ℓ: its peak, and what the other views share."""

import dataclasses

import numpy as np

from mle_core.figures import landscape, marks
from mle_core.figures.cards import curvature_card, point_card, verdict_card
from mle_core.figures.data_panels import data_panel, draggable, stacked_dots
from mle_core.figures.explore import Explorer, picture_of
from mle_core.figures.live import Value, switch
from mle_core.figures.marks import Spoiler, Text
from mle_core.figures.observations import Observations
from mle_core.figures.overlays import Overlays, padded
from mle_core.figures.scene import Axis, Card, Panel, PanelStack, Readout, Scene
from mle_core.fitting import fit
from mle_core.formatting import plain
from mle_core.inference.surfaces import Section
from mle_core.lessons.normal.variants import NormalFit, Spread

#: The wide window: σ² from and to these multiples of s², and μ this many s either way.
WIDE_VARIANCES, _WIDE_REACH = np.array([0.25, 4.0]), 2.0
_UPHILL = "Drag the probe uphill, and watch its curve settle over the data."


class NormalPicture:
    """ℓ over the free parameters, with the spread written as `spread`, for a fit with a maximum.

    `wide_start` is the probe's start, as (μ − mean)/s and σ²/s², in a window that reaches well
    beyond the peak. Without it, the window frames the peak.
    """

    def __init__(
        self,
        fitted: NormalFit,
        spread: Spread,
        simulated: bool = False,
        wide_start: tuple[float, float] | None = None,
    ) -> None:
        self.fitted, self.spread = fitted, spread
        self.truth = fitted.variant.truth if simulated else None
        self.mean_known = bool(fitted.variant.fixed)
        section = self._section()
        axes, start = None, None
        if wide_start:
            axes = self._wide_axes()
            across, up = wide_start
            point = self.point(fitted.mean + across * fitted.variance**0.5, up * fitted.variance)
            start = list(map(landscape.round_within, map(float, point), axes))
        self.picture = picture_of(section, axes, start)
        self.mu, self.variance = self._theta(*self.picture.probes)
        self.hessian = fitted.hessian(self.mu, self.variance, spread)

    def point(self, mu: Value, variance: Value) -> tuple[Value, ...]:
        """Where (μ, σ²) lies in the picture."""
        return (mu, self.spread.of_variance(variance))[self.mean_known :]

    def _theta(self, *point: Value) -> tuple[Value, Value]:
        return self.fitted.mean if self.mean_known else point[0], self.spread.variance(point[-1])

    def _section(self) -> Section:
        fitted = self.fitted
        return Section(
            (fitted.result.model.parameters[0], self.spread.parameter)[self.mean_known :],
            lambda *point: fitted.loglik(*self._theta(*point)),
            centre=tuple(map(float, self.point(fitted.mean, fitted.variance))),
            top=float(fitted.loglik(fitted.mean, fitted.variance)),
            hessian=fitted.peak_hessian(self.spread),
            regular=True,
        )

    def _wide_axes(self) -> list[Axis]:
        fitted = self.fitted
        reach = _WIDE_REACH * fitted.variance**0.5 * np.array([-1, 1])
        windows = self.point(fitted.mean + reach, WIDE_VARIANCES * fitted.variance)
        symbols = ("μ", self.spread.parameter.symbol)[self.mean_known :]
        return [
            Axis(symbol, *np.asarray(window))
            for symbol, window in zip(symbols, windows, strict=True)
        ]

    @property
    def true_point(self) -> tuple[float, ...] | None:
        return self.truth and tuple(map(float, self.point(*self.truth)))

    @property
    def eigenvalues(self) -> tuple[Value, ...]:
        """At the probe, ascending."""
        return (self.hessian.up,) if self.mean_known else self.hessian.eigenvalues

    def wide_panel(self) -> Panel:
        """The picture of ℓ, whole, and clear of the arrows and parabola that belong to its peak."""
        panel = self.picture.bare_panel(self.true_point)
        summit = self.point(self.fitted.mean, self.fitted.variance)
        if not self.mean_known:
            panel.marks.append(
                marks.label(summit[0], summit[1], "μ = mean, σ² = s²", "maximum", "left")
            )
        else:
            panel.marks.append(marks.label(summit[0], 0, "σ² = s²", "maximum"))
            depth = max(map(self.fitted.shortfall, WIDE_VARIANCES * self.fitted.variance))
            panel.y = Axis(panel.y.title, -depth, 0.2 * depth)
        return panel

    def estimate_for(self, dragged: Observations) -> tuple[Value, Value]:
        """The best μ and σ², wherever the data have been dragged."""
        y: Value = np.log(dragged.live) if self.fitted.variant.logged else dragged.live
        mean = self.fitted.mean if self.mean_known else np.sum(y) / len(dragged.each)
        return mean, np.sum((y - mean) ** 2) / len(dragged.each)

    def data_column(self, share: float = 1.0, dragged: Observations | None = None) -> PanelStack:
        fitted, result = self.fitted, self.fitted.result
        overlays = Overlays(lambda of: of((self.mu, self.variance)), result.theta, self.truth)
        estimate = self.estimate_for(dragged) if dragged else result.theta
        raw = data_panel(result, dataclasses.replace(overlays, estimate=estimate), dragged=dragged)
        if not fitted.variant.logged:
            return PanelStack([raw], share)
        logs = data_panel(fit("normal", fitted.y, fixed=result.fixed), overlays, "y = ln x")
        logs.when = switch("logs", "Take logs")
        raw.when = ~logs.when
        return PanelStack([raw, logs], share)

    def cards(self) -> list[Card]:
        """The fit's findings, with the eigenvalues in the picture's own parameters."""
        fitted, section = self.fitted, self.picture.section
        names = ", ".join(section.symbols)
        curvature = dataclasses.replace(
            curvature_card(fitted.result),
            title=f"At the maximum: ℓ″ in {names}"
            if self.mean_known
            else f"At the maximum: eigenvalues of ℓ's Hessian in ({names})",
            headline=", ".join(map(plain, np.sort(fitted.peak_hessian(self.spread).diagonal()))),
        )
        verdict = verdict_card(fitted.result, "No other point is as high: see the ψ proof.")
        return [dataclasses.replace(verdict, share=0.85), self._estimate_card(), curvature]

    def _estimate_card(self) -> Card:
        section = self.picture.section
        return point_card(section.symbols, section.centre, section.top, section.errors().tolist())

    def eigenvalue_text(self) -> Text:
        return Text(", ".join(["{:.3g}"] * len(self.eigenvalues)), *self.eigenvalues)


def peak_scene(fitted: NormalFit, spread: Spread, simulated: bool = False) -> Scene:
    normal = NormalPicture(fitted, spread, simulated)
    name = "ℓ″" if normal.mean_known else "eigenvalues"
    here = Readout(Text("{} here: {}", name, normal.eigenvalue_text()), "curvature")
    dragged = draggable(fitted.result, "data")
    scene = Scene(
        [normal.data_column(dragged=dragged), *normal.picture.columns(normal.true_point)],
        [*normal.picture.readouts(), here],
        normal.cards(),
        _UPHILL,
        measures={"gap": normal.picture.gap},
    )
    if dragged:
        x, y = (*normal.point(*normal.estimate_for(dragged)), 0.0)[:2]
        (hill,) = (panel for panel in scene.panels if any(each.main for each in panel.handles))
        hill.marks.append(marks.summit(x, y))
        scene.hint = "Drag the probe uphill, or a ringed dot."
    return scene


def spike_scene(fitted: NormalFit) -> Scene:
    """For data with no spread about μ, whose likelihood has no maximum."""
    result, centre = fitted.result, float(fitted.y[0])
    unit = padded("", fitted.y).span / 8
    first = len(result.fixed)
    axes = [Axis("μ", centre - 2 * unit, centre + 2 * unit), Axis("σ²", unit**2 / 50, 2 * unit**2)]
    start = list(map(landscape.round_within, (centre + 0.6 * unit, unit**2), axes))
    explorer = Explorer(result, axes=axes[first:], start=start[first:])
    bell, top = fit("normal", fitted.y, fixed=result.fixed), 1.6 / unit
    panel = data_panel(bell, explorer.overlays, "y = ln x" if fitted.variant.logged else "x")
    panel.y = Axis(panel.y.title, -0.04 * top, top)
    panel.marks = [mark for mark in panel.marks if mark.role != "data"]
    panel.marks.append(stacked_dots(bell.sample, 0.03 * top))
    reason = "The curve can sit on every value at once. The narrower it is, the higher ℓ goes."
    hint = Spoiler("Drag σ² down towards 0, with the curve on the dots.", _UPHILL)
    return explorer.scene(panel, reason, hint)
