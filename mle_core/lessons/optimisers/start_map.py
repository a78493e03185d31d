"""The map from start to ending, coloured by the peak that each start leads to."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mle_core.figures import marks
from mle_core.figures.live import Value
from mle_core.figures.marks import Mark
from mle_core.figures.scene import Axis, Card, Panel
from mle_core.figures.theme import Role
from mle_core.formatting import plain
from mle_core.lessons.common.drawing import with_answer
from mle_core.lessons.optimisers.basins import Basins, Destination
from mle_core.numerics.arrays import Array
from mle_core.search.endings import Ending

_PEAK_ROLES: tuple[Role, ...] = ("fourth", "first", "third", "fifth")
_NOWHERE = "no peak"


def _group(place: Destination, rank: int, several: bool) -> tuple[str, Role]:
    """The legend entry for a destination, the `rank`-th of its list, and its colour."""
    if place.ending in (Ending.SADDLE, Ending.MINIMUM):
        return "a saddle" if place.ending == Ending.SADDLE else "a minimum", "second"
    if place.point is None:
        return _NOWHERE, "guide"
    if rank >= len(_PEAK_ROLES):
        return "other peaks", "data"
    where = ", ".join(plain(round(value, 2) + 0.0, 3) for value in place.point[:2])
    where = f"({where})" if len(place.point) > 1 else where
    kind = "maximum" if place.ending == Ending.HIGHEST else "peak"
    return f"{kind} at {where}" if several else f"the {kind}", _PEAK_ROLES[rank]


def _groups(basins: Basins) -> dict[tuple[str, Role], list[int]]:
    """Which destinations share each legend entry. Impossible starts are left blank."""
    peaks = [d for d in basins.destinations if d.ending in (Ending.HIGHEST, Ending.LOWER_PEAK)]
    groups: dict[tuple[str, Role], list[int]] = {}
    for index, place in enumerate(basins.destinations):
        if place.ending != Ending.CANNOT_START:
            rank = peaks.index(place) if place in peaks else 0
            groups.setdefault(_group(place, rank, len(peaks) > 1), []).append(index)
    return groups


def _runs(chosen: NDArray[np.bool_]) -> tuple[NDArray[np.intp], ...]:
    """The row, first column and last column + 1 of each run of chosen cells."""
    changes = np.diff(chosen.astype(int), prepend=0, append=0)
    rows, first = np.nonzero(changes == 1)
    return rows, first, np.nonzero(changes == -1)[1]


def _painted(
    basins: Basins, labels: NDArray[np.intp], x: Array, bottoms: Array, tops: Array
) -> list[Mark]:
    drawn = []
    for (name, role), members in _groups(basins).items():
        rows, first, after = _runs(np.isin(labels, members))
        opacity = 0.14 if name == _NOWHERE else 0.36
        cells = x[first], bottoms[rows], x[after], tops[rows]
        drawn.append(marks.bars(*cells, role, opacity=opacity, name=name))
    return drawn


def map_marks(basins: Basins, axes: Sequence[Axis]) -> list[Mark]:
    """One optimiser's map over two parameters."""
    (labels,) = basins.leads_to.values()
    count = round(np.sqrt(len(labels)))
    x, y = (np.linspace(axis.low, axis.high, count + 1) for axis in axes)
    return _painted(basins, labels.reshape(count, count), x, y[:-1], y[1:])


def map_panel(basins: Basins, axis: Axis, start: Value) -> Panel:
    """A strip for each optimiser, along one parameter."""
    labels = np.array([*basins.leads_to.values()])
    rows = -np.arange(len(labels), dtype=float)
    x = np.linspace(axis.low, axis.high, labels.shape[1] + 1)
    strips = _painted(basins, labels, x, rows - 0.44, rows + 0.44)
    drawn = [*with_answer(strips), marks.vertical(start, "probe")]
    names = {float(row): str(name) for row, name in zip(rows, basins.leads_to, strict=True)}
    description = f"For each optimiser, where a run from each value of {axis.title} ends."
    return Panel(
        "Each start leads to", description, axis, Axis("", rows[-1] - 0.5, 0.5, names), drawn
    )


def map_summary(basins: Basins) -> Card:
    endings = np.array([place.ending for place in basins.destinations])
    reached = endings[np.concatenate([*basins.leads_to.values()])]
    kinds, counts = np.unique(reached[reached != Ending.CANNOT_START], return_counts=True)
    shares = dict(zip(kinds, counts / counts.sum(), strict=True))
    headline = f"{shares.pop(Ending.HIGHEST, 0):.0%} reach the maximum"
    others = sorted(shares.items(), key=lambda pair: -pair[1])
    detail = " ".join(f"{kind}: {share:.1%}." for kind, share in others)
    return Card(f"Of the {counts.sum():,} possible starts on this map", headline, detail)
