"""ℓ in two parameters: contours, a 3-D view, and the slices through the probe."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from mle_core.figures import contours, landscape, marks
from mle_core.figures.landscape import FLOOR
from mle_core.figures.live import Live, Value, exact_at_rest, lookup, probe, sweep, switch
from mle_core.figures.marks import Mark
from mle_core.figures.scene import Axis, Handle, Panel, PanelStack, Readout, Solid
from mle_core.figures.tabulation import (
    fitted_spacing,
    interpolation_error,
    refined,
    squash,
    unsquash,
)
from mle_core.figures.theme import SURFACE_SHADES, paint
from mle_core.formatting import plain
from mle_core.inference.grids import Spacing, possible_region
from mle_core.inference.surfaces import Section
from mle_core.numerics.arrays import Array

_KNOTS = 61
_SMOOTH_ENOUGH = 41
#: The correlation of two estimates from which their peak counts as a ridge.
_RIDGE = 0.98
#: Equal scales are offered while the plot would be at most this many times as long as wide.
_MOST_OBLONG = 12


def slice_panel(
    section: Section,
    index: int,
    axis: Axis,
    at: Live,
    relative: Value,
    floor: float,
    main: bool = False,
) -> Panel:
    """The live `relative` ℓ along the probe `at`, the other parameters staying where they are."""
    symbol, centre = section.symbols[index], section.centre[index]
    scale = 4 * section.errors()[index] if section.regular else 9 * axis.span
    # Points just either side of the centre keep a cliff there upright.
    beside = centre + axis.span * np.array([-1e-6, 0, 1e-6])
    points = np.union1d(Spacing(centre, scale).knots(axis.low, axis.high, 57), beside)
    curve = sweep(relative, at, points)
    return Panel(
        f"Slice along {symbol}",
        f"The log-likelihood along {symbol}, with the other parameters held at the probe.",
        Axis("", axis.low, axis.high, axis.ticks and dict(list(axis.ticks.items())[::2])),
        Axis("", floor, -0.1 * floor),
        [marks.line(points, np.maximum(curve, 10 * floor), "likelihood", width=2.5)],
        [Handle(at, relative, f"The probe's {symbol}", main=main)],
    )


def _along_ridge(section: Section) -> Spacing | None:
    """A thin ridge slips between an upright grid's lines, so the grid leans with it."""
    if not section.regular or section.hessian is None:
        return None
    (first, both), (_, second) = -section.hessian
    if both**2 < _RIDGE**2 * first * second:
        return None
    return Spacing(section.centre[1], 4 / np.sqrt(second), -both / second)


class Surface:
    """The picture of a two-parameter `Section`.

    `probes` are the live parameters and `loglik` the live ℓ there, for a lesson to build on.
    `floor` is the lowest ℓ − ℓmax that the slices and the 3-D view show. The eigenvectors keep
    clear of the points in `avoid`, a row each.
    """

    def __init__(
        self,
        section: Section,
        axes: Sequence[Axis] | None = None,
        start: Sequence[float] | None = None,
        impossible: str = "impossible: L = 0",
        floor: float = FLOOR,
        avoid: Array | None = None,
    ) -> None:
        self.section, self._impossible, self.floor = section, impossible, floor
        self._avoid = avoid
        self.axes = list(axes or landscape.axes_for(section))
        windows = tuple((axis.low, axis.high) for axis in self.axes)
        self.region = possible_region(section.possible, windows, section.centre)
        scales = 4 * section.errors() if section.regular else [9 * axis.span for axis in self.axes]
        self._spacings = [Spacing(*pair) for pair in zip(section.centre, scales, strict=True)]
        knots = int(np.sqrt(section.affordable_points(_KNOTS**2, least=13**2)))
        if ridge := _along_ridge(section):
            self._spacings[1] = ridge
        elif section.cost > landscape.MOST_TRACED:
            self._spacings = self._fitted_spacings(min(knots, 25) | 1)
        self._x, self._y = self.region.grid(knots, *self._spacings)
        values = section.on_grid(self._x, self._y)
        self.top = section.top_of(values)
        self._drop = self.top - values
        self._table = squash(self._drop)
        if knots < _SMOOTH_ENOUGH:
            self._x, self._y = self.region.grid(_KNOTS, *self._spacings)
            self._drop = refined(self._table, _KNOTS)
        starts = self._start() if start is None else start
        self.probes = tuple(
            probe(name, at, axis.low, axis.high)
            for name, at, axis in zip(section.names, starts, self.axes, strict=True)
        )
        exact = landscape.traced(section, self.probes)
        self.exact = exact is not None
        self.loglik = self._tabulated(*self.probes) if exact is None else exact
        self.in_3d = switch("solid", "3-D")

    def _fitted_spacings(self, count: int) -> list[Spacing]:
        """Each parameter's, from the line along it through the centre."""
        region, (x, y), on_grid = self.region, self.section.centre, self.section.on_grid
        bottom, top = (float(np.interp(x, region.x, edge)) for edge in (region.bottom, region.top))
        sides = region.x[0], region.x[-1]
        across, _ = fitted_spacing(lambda at: on_grid(at, y), sides, self._spacings[0], count)
        up, _ = fitted_spacing(lambda at: on_grid(x, at), (bottom, top), self._spacings[1], count)
        return [across, up]

    def _start(self) -> list[float]:
        """A point part-way down, off both lines through the centre, where no arrow is likely."""
        x, y = np.broadcast_arrays(self._x, self._y)
        across, up = (
            (grid - centre) / axis.span
            for grid, centre, axis in zip((x, y), self.section.centre, self.axes, strict=True)
        )
        misfit = np.abs(self._drop - landscape.STARTING_DROP) + 3 * np.abs(abs(across) - abs(up))
        misfit[[0, -1], :] = misfit[:, [0, -1]] = np.inf
        index = np.argmin(misfit + 0.5 * (across < 0))
        point = [float(x.flat[index]), float(y.flat[index])]
        if self._spacings[1].lean:  # rounding would step off the ridge
            return point
        return list(map(landscape.round_within, point, self.axes))

    def title(self, ending: str = "") -> str:
        template = f"{landscape.title(self.section)}: {{}}{ending}"
        return landscape.loglik_title(self.section, self.top, template)

    @cached_property
    def stated_loglik(self) -> Value:
        """ℓ for a number in words, which must be exact once the probe is let go."""
        if self.exact:
            return self.loglik
        return exact_at_rest(self.loglik, self.section.loglik, *self.probes)

    def _place(self, x: Value, y: Value) -> tuple[Value, Value, Value]:
        """Where a point is in the table, across and up, and whether it is in the table at all."""
        region = self.region
        bottom, top = (np.interp(x, region.x, edge) for edge in (region.bottom, region.top))
        across = self._spacings[0].fraction(x, region.x[0], region.x[-1])
        up = self._spacings[1].moved(x - self.section.centre[0]).fraction(y, bottom, top)
        inside = (x >= region.x[0]) & (x <= region.x[-1]) & (y >= bottom) & (y <= top)
        return across, up, inside

    def _tabulated(self, x: Value, y: Value) -> Value:
        across, up, inside = self._place(x, y)
        drop = unsquash(lookup(self._table, across, up))
        return np.where(inside, self.top - drop, -np.inf)

    def contour(self, level: float) -> Array:
        """The x and y of the line on which ℓ has dropped by `level`."""
        return contours.contour_line(self._x, self._y, self._drop, level)

    def _summit(self) -> list[Mark]:
        section = self.section
        if section.peak is None:
            return contours.supremum_marks(self._x, self._y, self._drop, self.axes) * section.rises
        peak = np.array(section.peak)
        drawn = []
        if section.hessian is not None:
            drawn += contours.eigenvector_marks(peak, section.eigen(), self.axes, self._avoid)
            if section.regular:
                drawn.append(contours.quadratic_mark(peak, section.hessian))
        name = "maximum" if section.unique else "one maximum"
        return [
            *drawn,
            marks.dots(peak[0], peak[1], "maximum", symbol="diamond", size=11, name=name),
        ]

    def panel(self, truth: Sequence[float] | None = None) -> Panel:
        section, (across, up) = self.section, self.axes
        shading = contours.contour_marks(self._x, self._y, self._drop, self.axes)
        drawn = [mark for mark in shading if mark.kind != "label"]
        drawn += contours.impossible_marks(self.region, self.axes, self._impossible)
        drawn += self._summit()
        # Last, so that they give way to the labels that say more.
        drawn += [mark for mark in shading if mark.kind == "label"]
        if truth is not None:
            drawn.append(marks.dots(truth[0], truth[1], "truth", symbol="x", size=11, name="truth"))
        names = " and ".join(section.symbols)
        magnet = (section.peak[0], section.peak[1]) if section.peak else None
        comparable = 1 / _MOST_OBLONG < across.span / up.span < _MOST_OBLONG
        return Panel(
            self.title(),
            f"Contours of the log-likelihood in {names}.",
            across,
            up,
            drawn,
            [Handle(self.probes[0], self.probes[1], f"The probe's {names}", None, magnet, True)],
            equal_scales=switch("equal", "Equal scales") if comparable else False,
            finding=landscape.finding(section),
        )

    def solid(self) -> Solid:
        section = self.section
        every = slice(None, None, 2 if len(self._x) % 2 else 1)
        upright = self.region.whole and not self._spacings[1].lean
        y = self._y[every, 0] if upright else self._y[every, every]
        x = self._x[every] if upright else np.broadcast_to(self._x[every], y.shape)
        sheet = {
            "type": "surface",
            "meta": "likelihood",
            "x": x,
            "y": y,
            "z": np.maximum(-self._drop[every, every], self.floor),
            "colorscale": SURFACE_SHADES,
            "showscale": False,
            "hoverinfo": "skip",
            "contours": {
                "z": {
                    "show": True,
                    "start": 0.9 * self.floor,
                    "end": 0,
                    "size": -0.1 * self.floor,
                    "color": "#fff",
                }
            },
        }
        traces = [sheet]
        if section.peak:
            summit = dict(zip("xyz", ([value] for value in (*section.peak, 0.1)), strict=True))
            marker = {"color": paint("maximum"), "size": 5, "symbol": "diamond"}
            traces.append({"type": "scatter3d", "meta": "maximum", "marker": marker, **summit})
        relative = np.maximum(self.loglik - self.top, self.floor) - 0.01 * self.floor
        return Solid(
            self.title(f", cut off at {plain(self.floor)}. Drag to turn it."),
            f"The log-likelihood as a hill over {' and '.join(section.symbols)}.",
            (
                self.axes[0],
                self.axes[1],
                Axis(
                    landscape.loglik_title(section, self.top), 1.01 * self.floor, -0.05 * self.floor
                ),
            ),
            traces,
            (self.probes[0], self.probes[1], relative),
            when=self.in_3d,
        )

    def columns(self, truth: Sequence[float] | None = None) -> list[PanelStack]:
        flat = self.panel(truth)
        flat.when = ~self.in_3d
        relative = self.loglik - self.top
        slices: list[Panel | Solid] = [
            slice_panel(self.section, i, self.axes[i], self.probes[i], relative, self.floor)
            for i in range(2)
        ]
        return [PanelStack([flat, self.solid()], 1.1), PanelStack(slices, 0.5)]

    def readouts(self) -> list[Readout]:
        section, probes = self.section, self.probes
        position = landscape.probe_readout(section, probes, self.axes)
        if self.exact:
            return [position, *landscape.loglik_readouts(self.loglik, section)]
        error = interpolation_error(self._table, *self._place(*probes)[:2])
        return [position, *landscape.tabulated_readouts(self.loglik, error, section, probes)]
