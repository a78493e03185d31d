"""ℓ in one parameter: the curve, its tangent at the probe and its quadratic approximation."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import cast

import numpy as np

from mle_core.figures import landscape, marks
from mle_core.figures.live import Live, Value, at_rest, join, lookup, probe, switch
from mle_core.figures.marks import Mark, Text
from mle_core.figures.picture import Picture
from mle_core.figures.scene import Axis, Handle, Panel, PanelStack, Readout
from mle_core.figures.tabulation import (
    fitted_spacing,
    interpolation_error,
    refined,
    squash,
    unsquash,
)
from mle_core.formatting import plain
from mle_core.inference.grids import Spacing, Window, possible_interval
from mle_core.inference.surfaces import CUT_OFF, Section

_POINTS = 241
_MOST_DOTS = 120


def interval_mark(low: float, high: float, peaked: bool) -> Mark:
    """The likelihood-ratio interval, at the height that cuts it off. Its 95% needs a peak."""
    name = "approximate 95% interval" if peaked else "the usual cut-off"
    return marks.segments(low, -CUT_OFF, high, -CUT_OFF, "maximum", name=name)


def _slope(loglik: Callable[[Value], Value], ends: Window, span: float, at: Value) -> Value:
    step = 1e-5 * span
    left, right = np.maximum(at - step, ends[0]), np.minimum(at + step, ends[1])
    return (loglik(right) - loglik(left)) / (right - left)


class Curve(Picture):
    """The picture of a one-parameter `Section`.

    `start` is where the probe begins, or a live value that the curve should follow instead.
    """

    def __init__(
        self, section: Section, axis: Axis | None = None, start: float | Live | None = None
    ) -> None:
        self.section = section
        axis = axis or landscape.axes_for(section)[0]
        self.ends = possible_interval(section.possible, (axis.low, axis.high), section.centre[0])
        count = section.affordable_points(_POINTS, least=25) | 1
        self._spacing = Spacing(section.centre[0], 9 * axis.span)
        if section.cost > landscape.MOST_TRACED:
            self._spacing, values = fitted_spacing(section.on_grid, self.ends, self._spacing, count)
        else:
            values = section.on_grid(self._spacing.knots(*self.ends, count))
        self.top = section.top_of(values)
        self._table = squash(self.top - values)
        self._knots, self._values = self._spacing.knots(*self.ends, _POINTS), values
        if count < _POINTS:
            self._values = self.top - refined(self._table, _POINTS)
        if start is None:
            # Ties go to the right-hand side, where a curve's labels are not.
            misfit = np.abs(self.top - self._values - 1.5 * landscape.STARTING_DROP)
            start = self._knots[np.argmin(misfit + 0.5 * (self._knots < section.centre[0]))]
            start = float(np.clip(landscape.round_within(start, axis), *self.ends))
        if not isinstance(start, Live):
            start = probe(section.names[0], start, axis.low, axis.high)
        self._follow([start], [axis])
        (self.axis,) = self.axes

    def _tabulated(self, *point: Value) -> Value:
        (at,), (low, high) = point, self.ends
        drop = unsquash(lookup(self._table[None, :], self._spacing.fraction(at, low, high)))
        return np.where((at >= low) & (at <= high), self.top - drop, -np.inf)

    def _table_error(self) -> Value:
        across = self._spacing.fraction(self.probes[0], *self.ends)
        return interpolation_error(self._table[None, :], across)

    @property
    def slope(self) -> Value:
        """dℓ/dθ at the probe, from a step far smaller than a pixel."""
        return _slope(self.loglik_at, self.ends, self.axis.span, self.probes[0])

    def _curve(self) -> Mark:
        x, values = self._knots, self._values
        if self.section.peak:
            index = np.searchsorted(x, self.section.peak[0])
            x, values = (
                np.insert(x, index, self.section.peak[0]),
                np.insert(values, index, self.top),
            )
        return marks.line(x, np.maximum(values - self.top, -1e3), "likelihood", width=3)

    def _allowed_values(self) -> list[Mark]:
        """A discrete parameter's ℓ exists only at these dots. The probe walks the steps between."""
        (parameter,) = self.section.parameters
        x = np.array(parameter.values) if parameter.values else np.unique(np.rint(self._knots))
        if len(x) > _MOST_DOTS:
            return [self._curve()]
        drops = np.maximum(self.section.on_grid(x) - self.top, -1e3)
        edges = np.r_[x[0], np.repeat((x[1:] + x[:-1]) / 2, 2), x[-1]]
        return [
            marks.line(edges, np.repeat(drops, 2), "likelihood", width=1, opacity=0.35),
            marks.dots(x, drops, "likelihood", name=f"the values that {parameter.symbol} can take"),
        ]

    def _summit(self) -> list[Mark]:
        section, axis = self.section, self.axis
        if section.peak is None:
            return landscape.rising(axis, 0.6, self._values[-1] >= self._values[0]) * section.rises
        (peak,) = section.peak
        drawn = marks.staked_summit(peak, 0)
        if section.hessian is not None and section.regular:
            curvature = float(section.hessian[0, 0])
            x = np.linspace(axis.low, axis.high, 81)
            shown = switch("quadratic", "Quadratic approximation", on=True)
            bowl = 0.5 * curvature * (x - peak) ** 2
            name = f"quadratic, ℓ″ = {plain(curvature)}"
            drawn.insert(0, marks.line(x, bowl, "curvature", dash="dash", name=name, when=shown))
        return drawn

    def _impossible(self) -> list[Mark]:
        sides = ((self.axis.low, self.ends[0]), (self.ends[1], self.axis.high))
        wide = [(a, b) for a, b in sides if b - a > 0.005 * self.axis.span]
        if not wide:
            return []
        left, right = np.transpose(wide)
        return [marks.bars(left, -np.inf, right, np.inf, "impossible", name="impossible: L = 0")]

    def panel(self, truth: Sequence[float] | None = None) -> Panel:
        section, axis, at = self.section, self.axis, self.probes[0]
        reach = 0.1 * axis.span * np.array([-1.0, 1.0])
        tangent = marks.line(
            at + reach, join(self.gap + self.slope * reach), "probe", name="tangent"
        )
        drawn = [*self._impossible(), self._curve(), *self._summit(), tangent]
        if section.parameters[0].discrete:
            drawn = [*self._impossible(), *self._allowed_values(), *self._summit()]
        if truth is not None:
            drawn.append(marks.truth(truth[0]))
        symbol = section.symbols[0]
        magnet = (section.peak[0], 0.0) if section.peak else None
        return Panel(
            landscape.title(section),
            f"The log-likelihood as a curve in {symbol}.",
            axis,
            Axis(landscape.loglik_title(section, self.top), landscape.FLOOR, 1.3),
            drawn,
            [Handle(at, self.gap, f"The probe's {symbol}", magnet=magnet, main=True)],
            finding=landscape.finding(section),
            leads="likelihood",
        )

    def columns(self, truth: Sequence[float] | None = None) -> list[PanelStack]:
        return [PanelStack([self.panel(truth)])]

    def readouts(self) -> list[Readout]:
        section, axis, slope = self.section, self.axis, self.slope
        if section.parameters[0].discrete:
            return super().readouts()
        if not self.exact:
            exact = partial(_slope, section.loglik, self.ends, axis.span)
            slope = at_rest(cast(Callable[..., float], exact), *self.probes)
        # The finite difference's rounding noise is read as zero.
        tidied = np.where(np.abs(slope) * axis.span < 1e-5, 0.0, slope)
        known = np.isfinite(self.loglik) & ~np.isnan(slope)
        return [*super().readouts(), Readout(Text("slope {:.3g}", tidied), "guide", known)]
