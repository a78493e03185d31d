"""The types of arrays and of numbers that may be whole grids."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]
Mask: TypeAlias = NDArray[np.bool_]
Indices: TypeAlias = NDArray[np.intp]


class Traced(NDArrayOperatorsMixin):
    """Stands in for numbers, and records what is done to it: the explorer's live values."""

    __slots__ = ()

    def __array__(self, *args: object, **options: object) -> Array:
        raise NotImplementedError


Numbers: TypeAlias = float | Array | Traced  # one number, a grid of them, or a stand-in for either
Truths: TypeAlias = bool | np.bool_ | Mask


def stack(entries: Sequence[Any] | Array) -> Array:
    """Entries that broadcast together, side by side along a new last axis."""
    if np.ndarray not in map(type, entries):
        return np.array(entries, dtype=float)
    shapes = {entry.shape for entry in entries if isinstance(entry, np.ndarray)}
    shape = shapes.pop() if len(shapes) == 1 else np.broadcast_shapes(*shapes)
    stacked = np.empty((*shape, len(entries)))
    for index, entry in enumerate(entries):
        stacked[..., index] = entry
    return stacked


def end_to_end(pieces: Sequence[Array]) -> Array:
    """Along their last axis, with the other axes broadcast together."""
    grid = np.broadcast_shapes(*(piece.shape[:-1] for piece in pieces))
    return np.concatenate([np.broadcast_to(p, (*grid, p.shape[-1])) for p in pieces], axis=-1)
