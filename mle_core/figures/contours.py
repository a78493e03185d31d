"""The still parts of a two-parameter picture: contours, edges, eigenvectors and the summit."""

from collections.abc import Sequence
from typing import cast

import contourpy
import numpy as np

from mle_core.figures import marks
from mle_core.figures.live import switch
from mle_core.figures.marks import Mark
from mle_core.figures.scene import Axis
from mle_core.formatting import plain
from mle_core.inference.grids import PossibleArea
from mle_core.numerics.arrays import Array, Indices

#: Drops in ℓ at which L is 1/2, 1/5, 1/20 and 1/100 of its maximum, then one far out. With two
#: regular parameters the first four bound the 50%, 80%, 95% and 99% likelihood-ratio regions.
LEVELS = (*np.log([2.0, 5.0, 20.0, 100.0]), 10.0)
#: As shares of the window: an arrow that can be seen, and a contour with room for its label.
_SHORTEST_ARROW, _SMALLEST_LABELLED = 0.14, 0.26
_GAP = np.full((1, 2), np.nan)


def _joined(pieces: Sequence[Array]) -> Array:
    return np.concatenate([part for piece in pieces for part in (piece, _GAP)] or [_GAP]).T


def _fractions(points: Array, axes: Sequence[Axis]) -> Array:
    return (points - [axis.low for axis in axes]) / [axis.span for axis in axes]


def _levels(drop: Array) -> list[float]:
    """The usual levels, and deeper ones while most of the grid still lies below the last."""
    levels = list(LEVELS)
    while len(levels) < len(LEVELS) + 2 and np.mean(drop > 2 * levels[-1]) > 0.5:
        levels.append(5 * levels[-1])
    return levels


def _tracer(x: Array, y: Array, drop: Array) -> contourpy.ContourGenerator:
    # Near a peak the square root of the drop is a cone, which straight-line contouring fits well.
    depth = np.sqrt(np.clip(drop, 0, 1e4))
    return contourpy.contour_generator(np.broadcast_to(x, y.shape), y, depth, name="serial")


def _lines(tracer: contourpy.ContourGenerator, level: float) -> list[Array]:
    return cast(list[Array], tracer.lines(np.sqrt(level)))


def contour_line(x: Array, y: Array, drop: Array, level: float) -> Array:
    """The x and y of the one contour at which ℓ has dropped by `level`."""
    return _joined(_lines(_tracer(x, y, drop), level))


def contour_marks(x: Array, y: Array, drop: Array, axes: Sequence[Axis]) -> list[Mark]:
    """Shaded, labelled contours of the drop in ℓ, on a grid x[column], y[row, column]."""
    tracer = _tracer(x, y, drop)
    fills, strokes, labels = [], [], []
    for level in _levels(drop):
        filled = cast(tuple[list[Array], list[Indices]], tracer.filled(-1.0, np.sqrt(level)))
        rings = [
            ring
            for points, offsets in zip(*filled, strict=True)
            for ring in np.split(points, offsets[1:-1])
        ]
        across, up = _joined(rings)
        fills.append(marks.area(across, up, "likelihood", opacity=0.1))
        lines = _lines(tracer, level)
        strokes += lines
        if lines:
            points = np.concatenate(lines)
            at = _fractions(points, axes)
            roomy = (np.abs(at - 0.5) < 0.44).all(axis=1)
            if roomy.any() and np.ptp(at, axis=0).max() > _SMALLEST_LABELLED:
                spot = points[roomy][np.argmax(at[roomy] @ [-0.9, 1.0])]
                words = f"−{level:.{int(level < 10)}f}"
                labels.append(marks.label(spot[0], spot[1], words, "likelihood", "centre"))
    across, up = _joined(strokes)
    return [*fills, marks.line(across, up, "likelihood", width=1, opacity=0.6), *labels[::-1]]


def impossible_marks(region: PossibleArea, axes: Sequence[Axis], name: str) -> list[Mark]:
    """The window outside `region`, shaded, as a frame with the region cut out of it."""
    if region.whole:
        return []
    (left, right), (bottom, top) = ((axis.at(-0.1), axis.at(1.1)) for axis in axes)
    # Running the other way round makes the inner outline a hole.
    x = np.r_[left, left, right, right, left, np.nan, region.x, region.x[::-1], region.x[0]]
    y = np.r_[bottom, top, top, bottom, bottom, np.nan, region.bottom, region.top[::-1]]
    return [marks.area(x, np.r_[y, region.bottom[0]], "impossible", opacity=0.3, name=name)]


def _room(start: Array, direction: Array, axes: Sequence[Axis]) -> float:
    """How far `direction` can be followed from `start` within the window's inner part."""
    at, step = _fractions(start, axes), direction / [axis.span for axis in axes]
    edges = np.where(step > 0, 0.94, 0.06)
    return min(
        (edges[i] - at[i]) / step[i] for i in range(2) if abs(step[i]) > 1e-12 * abs(step).max()
    )


def _clearance(tip: Array, avoid: Array, axes: Sequence[Axis]) -> float:
    """How far `tip` is from the nearest point to avoid; 0 if it leaves no room for a label."""
    at = _fractions(tip, axes)
    inside = (np.abs(at - 0.5) < 0.4).all()
    return float(inside * np.linalg.norm(_fractions(avoid, axes) - at, axis=1).min())


def eigenvector_marks(
    peak: Array, eigen: tuple[Array, Array], axes: Sequence[Axis], avoid: Array | None = None
) -> list[Mark]:
    """An arrow along each eigenvector, to where the quadratic has dropped to the 95% level.

    It may point either way, and takes the one that keeps clear of the points in `avoid`.
    """
    shown = switch("eigenvectors", "Eigenvectors", on=True)
    drawn: list[Mark] = []
    values, vectors = eigen
    for value, vector in zip(values, vectors.T, strict=True):
        direction = max(vector, -vector, key=lambda each: _room(peak, each, axes))
        room = _room(peak, direction, axes)
        spans = np.array([axis.span for axis in axes])
        length = np.sqrt(-2 * LEVELS[2] / value) if value < 0 else 0.6 * room
        length = max(length, _SHORTEST_ARROW / np.hypot(*direction / spans))
        step = min(length, room) * direction
        if avoid is not None:
            step = max(step, -step, key=lambda each: _clearance(peak + each, avoid, axes))
        (x0, y0), (x1, y1), (across, up) = peak, peak + step, step / spans
        sideways: marks.Side = "right" if across > 0 else "left"
        upright: marks.Side = "above" if up > 0 else "below"
        side = sideways if abs(across) > abs(up) else upright
        name = "" if drawn else "eigenvalue λ"
        drawn += [
            marks.arrow(x0, y0, x1, y1, "curvature", width=2.2, when=shown, name=name),
            marks.label(x1, y1, f"λ = {plain(value, 3)}", "curvature", side, when=shown),
        ]
    return drawn


def quadratic_mark(peak: Array, hessian: Array) -> Mark:
    """The contours that ℓ would have if it were its own quadratic approximation."""
    scale = np.sqrt(-np.diag(hessian))
    root = np.linalg.cholesky(np.linalg.inv(-hessian / np.outer(scale, scale)))
    angle = np.linspace(0, 2 * np.pi, 49)
    ring = (root @ [np.cos(angle), np.sin(angle)]).T / scale
    x, y = _joined([peak + np.sqrt(2 * level) * ring for level in LEVELS[:4]])
    shown = switch("quadratic", "Quadratic approximation")
    return marks.line(x, y, "curvature", width=1.5, dash="dash", name="quadratic", when=shown)


def supremum_marks(x: Array, y: Array, drop: Array, axes: Sequence[Axis]) -> list[Mark]:
    """An arrow to the window's highest point, up the crest that leads there."""
    points = np.stack(np.broadcast_arrays(x, y), axis=-1).reshape(-1, 2)
    tip = points[np.argmin(drop)]
    distance = np.linalg.norm(_fractions(points, axes) - _fractions(tip, axes), axis=1)
    tail = points[np.argmin(np.where(distance > 0.35, drop.ravel(), np.inf))]
    middle = np.array([axis.at(0.5) for axis in axes])
    (x0, y0), (x1, y1) = (middle + 0.92 * (point - middle) for point in (tail, tip))
    side: marks.Side = "below" if y1 > y0 else "above"
    return [
        marks.arrow(x0, y0, x1, y1, "maximum", width=2.5),
        marks.label(x0, y0, "ℓ keeps rising", "maximum", side),
    ]
