"""ℓ along one or two chosen parameters, as a slice or a profile, and the window that frames it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import numpy as np

from mle_core.fitting.levels import cut_off
from mle_core.fitting.result import FitResult, Status
from mle_core.inference.grids import Window
from mle_core.models import Parameter
from mle_core.numerics.arrays import Array, Mask, Numbers, Truths
from mle_core.numerics.matrices import covariance_from, eigensystem, root_of, scaled_eigensystem
from mle_core.numerics.tolerances import SINGULAR
from mle_core.search.likelihood import Likelihood
from mle_core.search.parameter import Theta
from mle_core.search.profile import Profile, profile

Mode = Literal["slice", "profile"]

#: The drop in ℓ at the ends of a 95% likelihood-ratio interval.
CUT_OFF = cut_off(0.95) / 2
#: A window reaches to where ℓ has dropped this far, past the 99% region of two parameters.
_FRAMING_DROP = 5.5
#: Log-density terms in one grid, and in one NumPy call.
_GRID_TERMS, _CHUNK_TERMS = 1_500_000, 250_000
#: A point of a profile takes a search, worth about this many evaluations.
_PROFILE_COST = 60


@dataclass(frozen=True)
class Section:
    """A function of one or two parameters, with what is known of its top.

    `loglik` takes an argument for each parameter: arrays that broadcast, or live values. If it
    cannot be traced, it must be one that can be pickled.
    """

    parameters: tuple[Parameter, ...]
    loglik: Callable[..., Any]
    centre: tuple[float, ...]
    """The peak, or any fair point if there is none."""
    top: float
    """ℓ at the peak; with no peak, its supremum, which may be infinite."""
    has_peak: bool = True
    rises: bool = True
    """With no peak: whether ℓ is known to keep rising, rather than a search having failed."""
    unique: bool = True
    hessian: Array | None = None
    """Of this very function, at its peak."""
    regular: bool = False
    """Whether the peak is a smooth one, with a negative-definite `hessian`."""
    cost: int = 1
    """About how many log-density terms one point takes."""
    allows: Callable[..., Truths] | None = None
    """A cheaper test than `loglik` of where the data are possible."""
    mode: Mode | None = None
    """How the other free parameters are treated; None if there are none."""
    theta: Callable[..., Theta] = lambda *point: point
    """All the model's parameters at a point of the section."""

    @property
    def names(self) -> list[str]:
        return [parameter.name for parameter in self.parameters]

    @property
    def symbols(self) -> list[str]:
        return [parameter.symbol for parameter in self.parameters]

    @property
    def peak(self) -> tuple[float, ...] | None:
        return self.centre if self.has_peak else None

    def eigen(self) -> tuple[Array, Array]:
        assert self.hessian is not None
        return eigensystem(self.hessian, root_of(self.hessian) if self.regular else None)

    def errors(self) -> Array:
        """The width of a regular peak along each parameter, as a standard error."""
        root = None if self.hessian is None else root_of(self.hessian)
        assert root is not None
        return np.sqrt(covariance_from(root).diagonal())

    def possible(self, *point: Numbers) -> Mask:
        allowed = self.allows(*point) if self.allows else self.on_grid(*point) > -np.inf
        return np.broadcast_to(allowed, np.broadcast(*point).shape)

    def affordable_points(self, most: int, least: int) -> int:
        return max(least, min(most, _GRID_TERMS // self.cost))

    @np.errstate(all="ignore")
    def on_grid(self, *point: Numbers) -> Array:
        """ℓ over arrays that broadcast, in pieces small enough to bound the memory used."""
        grids = np.broadcast(*point)
        step = max(1, _CHUNK_TERMS // self.cost)
        if grids.size <= step:
            return np.broadcast_to(self.loglik(*point), grids.shape)
        flat = [each.ravel() for each in np.broadcast_arrays(*point)]
        pieces = [
            self.loglik(*(each[first : first + step] for each in flat))
            for first in range(0, grids.size, step)
        ]
        return np.concatenate(pieces).reshape(grids.shape)

    def top_of(self, values: Array) -> float:
        """The height to measure drops from: the top or, if ℓ is unbounded, a high round one."""
        if math.isfinite(self.top):
            return self.top
        finite = values[np.isfinite(values)]
        return float(np.ceil(np.quantile(finite, 0.995))) if finite.size else 0.0

    def windows(self) -> tuple[Window, ...]:
        """A range for each parameter that holds the values worth seeing."""
        if not self.regular:
            return tuple(map(self._walked_window, range(len(self.parameters))))
        errors = self.errors()
        # Skewed likelihoods reach beyond a few standard errors, so look further out too.
        wide = [self._within_range(i, 8 * error, 8 * error) for i, error in enumerate(errors)]
        knots = 17 if self.cost * 17 ** len(wide) < _GRID_TERMS else 0
        grids = np.meshgrid(*(np.linspace(*window, knots) for window in wide), indexing="ij")
        high = (
            self.on_grid(*grids) > self.top - _FRAMING_DROP
            if knots
            else np.zeros_like(grids[0], bool)
        )
        windows = []
        for i, (grid, error) in enumerate(zip(grids, errors, strict=True)):
            offsets = grid[high] - self.centre[i]
            below, above = (
                max(3.5 * error, side.max(initial=0) + 0.7 * error) for side in (-offsets, offsets)
            )
            windows.append(self._within_range(i, below, above))
        return tuple(windows)

    def _within_range(self, index: int, below: float, above: float) -> Window:
        """The window `below` and `above` the centre, stopping short of the parameter's ends."""
        centre, parameter = self.centre[index], self.parameters[index]
        if parameter.values:
            margin = 0.1 * (parameter.upper - parameter.lower)
            return parameter.lower - margin, parameter.upper + margin
        if parameter.whole:
            low, high = centre - max(below, 3), centre + max(above, 3)
            return max(low, parameter.lower) - 0.4, min(high, parameter.upper) + 0.4
        below = min(below, 0.97 * (centre - parameter.lower))
        above = min(above, 0.97 * (parameter.upper - centre))
        least = 64 * np.spacing(abs(centre))
        if below + above < least:
            below = above = least
        return float(centre - below), float(centre + above)

    def _walked_window(self, index: int) -> Window:
        centre = self.centre[index]
        below, above = (self._walk(index, direction) for direction in (-1.0, 1.0))
        # A side that never drops is a ridge or a runaway; one that drops at once is an edge.
        known = max((side for side in (below, above) if side < math.inf), default=0.0)
        if known <= 1e-14 * abs(centre) + 1e-17:
            known = abs(centre) / 2 or 1.0
        open_side = max(2 * known, 3 * (centre - self.parameters[index].lower))
        open_side = open_side if open_side < math.inf else 2 * known
        below, above = (
            open_side if side == math.inf else max(side, 0.3 * known) for side in (below, above)
        )
        return self._within_range(index, below, above)

    def _walk(self, index: int, direction: float) -> float:
        """How far one parameter goes from the centre before ℓ has dropped out of the frame."""
        floor = float(self.on_grid(*self.centre)) - _FRAMING_DROP

        def first_low(offsets: Array) -> float:
            point: list[Numbers] = list(self.centre)
            point[index] = self.centre[index] + direction * offsets
            low = np.flatnonzero(~(self.on_grid(*point) > floor))
            return float(offsets[low[0]]) if low.size else math.inf

        rough = first_low((abs(self.centre[index]) or 1.0) * 4.0 ** np.arange(-30, 20))
        return rough if rough == math.inf else first_low(rough * np.linspace(0.25, 1, 10))


def section(result: FitResult, names: Sequence[str] | None = None, mode: Mode = "slice") -> Section:
    """The fit's ℓ along `names`, by default its first two free parameters.

    A slice holds the other parameters at their estimates; a profile maximises over them.
    """
    likelihood, anchor = result.likelihood, result.anchor
    chosen = list(names or result.free[:2])
    has_others = len(chosen) < len(result.free)
    profiled = has_others and mode == "profile"

    def held(*point: Numbers) -> Theta:
        return likelihood.with_fixed(anchor, dict(zip(chosen, point, strict=True)))

    def best(*point: Numbers) -> Profile:
        return profile(likelihood, dict(zip(chosen, point, strict=True)), anchor)

    parameters = tuple(map(likelihood.parameter, chosen))
    rough = likelihood.thinned(8)

    def allows(*point: Numbers) -> Truths:
        if likelihood.nonsmooth:
            return rough.loglik(held(*point)) > -np.inf
        if not profiled:
            return likelihood.contains(held(*point))
        inside = (each.contains(at) for each, at in zip(parameters, point, strict=True))
        return np.logical_and.reduce(np.broadcast_arrays(*inside))

    top = result.loglik if result.loglik is not None else result.supremum
    if top is None or (result.theta is None and has_others and not profiled):
        top = math.inf
    hessian = _hessian(result, [result.free.index(name) for name in chosen], profiled)
    if result.covariance is not None and hessian is not None and _is_knife_edge(hessian):
        hessian = None
    return Section(
        parameters,
        partial(_profile_loglik if profiled else _slice_loglik, likelihood, anchor, chosen),
        centre=tuple(anchor[likelihood.names.index(name)] for name in chosen),
        top=top,
        has_peak=result.theta is not None,
        rises=result.status is Status.NO_MAXIMUM,
        unique=result.status is not Status.NOT_UNIQUE,
        hessian=hessian,
        regular=result.covariance is not None and hessian is not None,
        cost=likelihood.cost * (_PROFILE_COST if profiled else 1) + profiled * 3000,
        allows=allows,
        mode=mode if has_others else None,
        theta=(lambda *point: best(*point).theta) if profiled else held,
    )


def _slice_loglik(
    likelihood: Likelihood, anchor: Theta, names: Sequence[str], *point: Numbers
) -> Array:
    return likelihood.loglik(likelihood.with_fixed(anchor, dict(zip(names, point, strict=True))))


def _profile_loglik(
    likelihood: Likelihood, anchor: Theta, names: Sequence[str], *point: Numbers
) -> Array:
    return profile(likelihood, dict(zip(names, point, strict=True)), anchor).loglik


def _is_knife_edge(hessian: Array) -> bool:
    """Whether a peak is so long and thin that rounding has lost its Hessian's small eigenvalue."""
    return bool(scaled_eigensystem(hessian)[0][-1] > -SINGULAR)


def _hessian(result: FitResult, indices: list[int], profiled: bool) -> Array | None:
    """A slice's Hessian is a block of the full one; a profile's inverts a block of its inverse."""
    block = np.ix_(indices, indices)
    if not profiled:
        return None if result.hessian is None else result.hessian[block]
    root = None if result.covariance is None else root_of(-result.covariance[block])
    return None if root is None else -covariance_from(root)
