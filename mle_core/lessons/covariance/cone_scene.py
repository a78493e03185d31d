"""The three entries of Σ together in 3-D: the cone, the 95% region, the axes of the Hessian."""

from collections.abc import Sequence

import numpy as np
from scipy.special import chdtri

from mle_core.figures.live import Value
from mle_core.figures.marks import Spoiler
from mle_core.figures.scene import Axis, Solid
from mle_core.figures.theme import COLOURS, Role, paint
from mle_core.inference.surfaces import Section
from mle_core.lessons.covariance.cone import Trail
from mle_core.numerics.arrays import Array
from mle_core.numerics.bisection import last_possible

Trace = dict[str, object]

#: The drop in ℓ that bounds a 95% likelihood-ratio region in three parameters.
_DROP = float(chdtri(3, 0.05)) / 2


def _sheet(points: Array, role: Role, opacity: float) -> Trace:
    shades = [[end, COLOURS[role][1]] for end in (0, 1)]
    look = {"colorscale": shades, "opacity": opacity, "showscale": False, "hoverinfo": "skip"}
    return {"type": "surface", "meta": role, **dict(zip("xyz", points, strict=True)), **look}


def _points(
    rows: Array | Sequence[float], role: Role, mode: str, size: float = 3, symbol: str = "circle"
) -> Trace:
    colour = paint(role)
    return {
        "type": "scatter3d",
        "meta": role,
        "mode": mode,
        **dict(zip("xyz", np.atleast_2d(rows).T, strict=True)),
        "marker": {"color": colour, "size": size, "symbol": symbol},
        "line": {"color": colour, "width": 4},
        "hoverinfo": "skip",
    }


def _cone_wall(axes: Sequence[Axis]) -> Trace:
    """The singular matrices v vᵀ, out to the box's far walls."""
    angle = np.linspace(0, np.pi, 49)
    first, second = np.cos(angle), np.sin(angle)
    reach = np.linspace(0, 1, 6)[:, None] / np.maximum(abs(first), abs(second))
    first, second = reach * first * np.sqrt(axes[0].high), reach * second * np.sqrt(axes[2].high)
    return _sheet(np.array([first**2, first * second, second**2]), "impossible", 0.25)


def _region(section: Section) -> Trace:
    """Where ℓ has dropped to the 95% level, found along rays from the peak."""
    values, vectors = section.eigen()
    around, down = np.meshgrid(np.linspace(0, 2 * np.pi, 21), np.linspace(0, np.pi, 13))
    sphere = np.array([np.cos(around) * np.sin(down), np.sin(around) * np.sin(down), np.cos(down)])
    rays = (vectors * np.sqrt(-2 * _DROP / values)) @ sphere.reshape(3, -1)

    def along(lengths: Array) -> list[Array]:
        return [centre + lengths * ray for centre, ray in zip(section.centre, rays, strict=True)]

    near, far = np.zeros(rays.shape[1]), np.full(rays.shape[1], 300.0)
    lengths = last_possible(lambda at: section.on_grid(*along(at)) > section.top - _DROP, near, far)
    return _sheet(np.reshape(along(lengths), sphere.shape), "likelihood", 0.45)


def _eigenvectors(section: Section) -> list[Trace]:
    """A card gives their values: labels in a picture that turns would cover one another."""
    values, vectors = section.eigen()
    tips = section.centre + (2 * np.sqrt(-2 * _DROP / values) * vectors).T
    return [_points(np.array([section.centre, tip]), "curvature", "lines") for tip in tips]


def cone_solid(
    section: Section,
    axes: Sequence[Axis],
    probes: Sequence[Value],
    trail: Trail | None,
    walled: bool,
) -> Solid:
    """`walled` draws the cone, which only the raw coordinates have."""
    traces = [_cone_wall(axes)] if walled else []
    if section.regular:
        peak = _points(section.centre, "maximum", "markers", 5, "diamond")
        traces += [_region(section), *_eigenvectors(section), peak]
    if trail:
        traces.append(_points(trail.accepted, "likelihood", "lines+markers"))
        traces.append(_points(trail.outside, "data", "markers", 3, "x") | {"meta": "likelihood"})
    blue = " and ".join(
        ["the approximate 95% region"] * section.regular + ["the search"] * bool(trail)
    )
    title = "Grey: the cone's wall. " * walled + f"Blue: {blue}." * bool(blue) or "The probe"
    title = Spoiler(title, "Grey: the cone's wall." if walled else "The probe")
    description = "The three parameters as a space, with a likelihood region and the search's path."
    return Solid(
        title, description, (axes[0], axes[1], axes[2]), traces, (probes[0], probes[1], probes[2])
    )
