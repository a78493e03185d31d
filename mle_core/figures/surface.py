"""ℓ in two parameters: contours, a 3-D view, and the slices through the probe."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mle_core.figures import contours, landscape, marks
from mle_core.figures.landscape import FLOOR
from mle_core.figures.live import Live, Value, lookup, probe, sweep, switch
from mle_core.figures.marks import Mark, Spoiler
from mle_core.figures.picture import Picture
from mle_core.figures.scene import Axis, Handle, Panel, PanelStack, Solid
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
from mle_core.numerics.tolerances import HAIR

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
    beside = centre + axis.span * np.array([-HAIR, 0, HAIR])
    points = np.union1d(Spacing(centre, scale).knots(axis.low, axis.high, 41), beside)
    handle = Handle(at, relative, f"The probe's {symbol}", main=main)
    return _slice(symbol, axis, points, sweep(relative, at, points), floor, handle)


def _slice(
    symbol: str, axis: Axis, points: Array, curve: Value, floor: float, handle: Handle
) -> Panel:
    return Panel(
        f"Slice along {symbol}",
        f"The log-likelihood along {symbol}, with the other parameters held at the probe.",
        replace(axis, title="", ticks=axis.ticks and dict(list(axis.ticks.items())[::2])),
        Axis("", floor, -0.1 * floor),
        [marks.line(points, np.maximum(curve, 10 * floor), "likelihood", width=2.5)],
        [handle],
    )


def _along_ridge(section: Section) -> Spacing | None:
    """A thin ridge slips between an upright grid's lines, so the grid leans with it."""
    if not section.regular or section.hessian is None:
        return None
    (first, both), (_, second) = -section.hessian
    if both**2 < _RIDGE**2 * first * second:
        return None
    return Spacing(section.centre[1], 4 / np.sqrt(second), -both / second)


class Surface(Picture):
    """The picture of a two-parameter `Section`.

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
        self.axes = axes = list(axes or landscape.axes_for(section))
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
        places = zip(section.names, starts, axes, strict=True)
        self._follow([probe(name, at, axis.low, axis.high) for name, at, axis in places], axes)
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

    def _place(self, x: Value, y: Value) -> tuple[Value, Value, Value]:
        """Where a point is in the table, across and up, and whether it is in the table at all."""
        region = self.region
        bottom, top = (np.interp(x, region.x, edge) for edge in (region.bottom, region.top))
        across = self._spacings[0].fraction(x, region.x[0], region.x[-1])
        up = self._spacings[1].moved(x - self.section.centre[0]).fraction(y, bottom, top)
        inside = (x >= region.x[0]) & (x <= region.x[-1]) & (y >= bottom) & (y <= top)
        return across, up, inside

    def _table_error(self) -> Value:
        return interpolation_error(self._table, *self._place(*self.probes)[:2])

    def _tabulated(self, *point: Value) -> Value:
        across, up, inside = self._place(*point)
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
            marks.summit(peak[0], peak[1], name),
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
            leads="likelihood",
        )

    def solid(self) -> Solid:
        section = self.section
        every = slice(None, None, 2 if len(self._x) % 2 else 1)
        upright = self.region.whole and not self._spacings[1].lean
        y = self._y[every, 0] if upright else self._y[every, every]
        x = self._x[every] if upright else np.broadcast_to(self._x[every], y.shape)
        sheet: dict[str, object] = {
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
        relative = np.maximum(self.gap, self.floor) - 0.01 * self.floor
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

    def _crest(self, index: int) -> Value:
        """Where ℓ is highest along one parameter, with the other at the probe."""
        section, other = self.section, self.axes[1 - index]
        assert section.hessian is not None
        second, (own, centre) = section.hessian[index], section.centre[:: 1 - 2 * index]
        held = np.linspace(other.low, other.high, 41)
        crest = own - second[1 - index] / second[index] * (held - centre)
        step = (-second[index]) ** -0.5
        for _ in range(3):  # Newton's steps by differences: a section gives only values of ℓ
            point = crest + step * np.array([[-1], [0], [1]]), held
            before, here, after = section.on_grid(*point[:: 1 - 2 * index])
            with np.errstate(all="ignore"):
                move = step * (after - before) / (2 * (2 * here - before - after))
                crest = np.where(before + after < 2 * here, crest + np.nan_to_num(move), crest)
        return np.interp(self.probes[1 - index], held, crest)

    def _across_ridge(self, index: int) -> Panel:
        """A slice through a thin ridge is a needle in the whole window, so it has its own."""
        section, at, crest = self.section, self.probes[index], self._crest(index)
        assert section.hessian is not None
        name, symbol = section.names[index], section.symbols[index]
        offsets = np.linspace(-6, 6, 25) * (-section.hessian[index, index]) ** -0.5
        shifted = (crest + each if each is at else each for each in self.probes)
        curve = sweep(self.loglik_at(*shifted) - self.top, at, offsets)
        label = f"The probe's {symbol}"
        handle = Handle(at - crest, self.gap, label, lambda x, _: {name: crest + x})
        axis = Axis("", offsets[0], offsets[-1])
        panel = _slice(symbol, axis, offsets, curve, self.floor, handle)
        panel.x = replace(axis, title=Spoiler("distance from the crest", "relative place"))
        return panel

    def columns(self, truth: Sequence[float] | None = None) -> list[PanelStack]:
        flat = self.panel(truth)
        flat.when = ~self.in_3d
        slices: list[Panel | Solid] = [
            self._across_ridge(i)
            if self._spacings[1].lean
            else slice_panel(self.section, i, self.axes[i], self.probes[i], self.gap, self.floor)
            for i in range(2)
        ]
        return [PanelStack([flat, self.solid()], 1.1), PanelStack(slices, 0.5)]
