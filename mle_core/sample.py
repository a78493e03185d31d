"""Observations with their weights and censoring, validated once, on entry."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mle_core.errors import DataError
from mle_core.numerics.arrays import Array, Indices, Mask

Number = TypeVar("Number", np.float64, np.complex128)

LARGEST_VALUE = 1e100  # squares and their sums must stay finite
_NOTHING = np.empty(0)
_ONES = np.ones(2**13)  # the weights of every small sample
_ONES.setflags(write=False)


class Rows(NamedTuple):
    """Observations in (lower, upper], with their frequencies. Equal ends mean an exact value."""

    lower: Array
    upper: Array
    weights: Array


class Sample:
    """Exact observations (`values`) and censored ones, each known to lie in (`lower`, `upper`].

    A weight is a frequency. `values` has one row an observation for multivariate data. `rows` holds
    every row in the order given, and the masks `exact` and `censored` pick out those that count, so
    a column of covariates can stand beside them.

    >>> sample = Sample([6, 7, 10], censored=[0, 1, 0])  # the second lasted longer than 7
    >>> sample.values, np.array([51, 64, 70])[sample.exact]
    (array([ 6., 10.]), array([51, 70]))
    """

    def __init__(
        self, values: ArrayLike, censored: ArrayLike | None = None, weights: ArrayLike | None = None
    ) -> None:
        x = as_floats(values, "value")
        if x.ndim == 2 and x.shape[1] == 1:
            x = x[:, 0]
        if x.ndim > 2 or x.size == 0:
            raise DataError("Give at least one observation, as a list of numbers or of rows.")
        least, most = x.item(x.argmin()), x.item(x.argmax())  # quicker than min and max
        if not -LARGEST_VALUE <= least <= most <= LARGEST_VALUE:
            require(np.abs(x) <= LARGEST_VALUE, x, "value", "use finite numbers below 1e100")
        w = None if weights is None else _frequencies(weights, len(x))
        if censored is None and weights is None:
            self.extremes = least, most
        if censored is None:
            self._store(x, x, w)
            return
        flags = column_of(censored, "censoring flag", len(x))
        cut = flags == 1
        require(cut | (flags == 0), flags, "censoring flag", "use 1 for censored and 0 for exact")
        if x.ndim == 2 and cut.any():
            raise DataError("Rows of several values cannot be censored: leave the flags out.")
        self._store(x, np.where(cut, np.inf, x) if cut.any() else x, w)

    @classmethod
    def from_intervals(
        cls, lower: ArrayLike, upper: ArrayLike, weights: ArrayLike | None = None
    ) -> Self:
        """Observations in (lower, upper]. An open end is ±inf; equal ends mean an exact value."""
        low = as_floats(lower, "lower end")
        if low.ndim != 1 or low.size == 0:
            raise DataError("Give at least one interval, with the lower ends as a list of numbers.")
        high = column_of(upper, "upper end", len(low))
        usable = (np.abs(low) <= LARGEST_VALUE) | (low == -np.inf)
        require(usable, low, "lower end", "use a number below 1e100, or -inf")
        usable = (np.abs(high) <= LARGEST_VALUE) | (high == np.inf)
        require(usable, high, "upper end", "use a number below 1e100, or inf")
        require(low <= high, high, "upper end", "it must not be below its lower end")
        w = None if weights is None else _frequencies(weights, len(low))
        apart = low < high
        low[apart], high[apart] = _joined(low[apart], high[apart])
        return cls._of(low, high, w)

    @classmethod
    def _of(cls, lower: Array, upper: Array, weights: Array | None) -> Self:
        sample = cls.__new__(cls)
        sample._store(lower, upper, weights)
        return sample

    def _store(self, lower: Array, upper: Array, given: Array | None) -> None:
        self.is_weighted = given is not None and bool(np.count_nonzero(given != 1))
        weights = _ones(len(lower)) if given is None else given
        self.rows = rows = Rows(lower, upper, weights)
        if upper is lower and (not self.is_weighted or weights.min() > 0):  # this takes no copies
            self.values, self.weights = kept = [lower, weights]
            self.lower = self.upper = self.censored_weights = _NOTHING
            self.is_censored, rest = False, 0.0
        else:
            exact, censored = np.flatnonzero(self.exact), np.flatnonzero(self.censored)
            kept = [lower[exact], weights[exact], *(each[censored].ravel() for each in rows), *rows]
            self.values, self.weights, self.lower, self.upper, self.censored_weights = kept[:5]
            self.is_censored, rest = len(censored) > 0, float(self.censored_weights.sum())
        for column in kept:
            column.setflags(write=False)  # summaries are cached, so the data must not change
        self.exact_size = float(self.weights.sum() if self.is_weighted else len(self.weights))
        self.size = self.exact_size + rest

    def __reduce__(self) -> tuple[Callable[..., Self], tuple[Array, ...]]:
        return self._of, tuple(self.rows)

    def __repr__(self) -> str:
        return f"Sample({self.exact_size:g} exact, {self.size - self.exact_size:g} censored)"

    @property
    def censored(self) -> Mask:
        lower, upper, weights = self.rows
        return (weights > 0) & (upper is not lower and lower < upper)

    @property
    def exact(self) -> Mask:
        return (self.rows.weights > 0) & ~self.censored

    @cached_property
    def extremes(self) -> tuple[float, float]:
        """The smallest and largest exact value; (inf, -inf) when there is none."""
        return float(self.values.min(initial=np.inf)), float(self.values.max(initial=-np.inf))

    @cached_property
    def spread(self) -> float:
        """A positive length on the data's scale: their range, or their size if they are equal."""
        marks = np.concatenate([self.extremes, self.lower, self.upper])
        marks = marks[np.isfinite(marks)]
        return float(np.ptp(marks) or abs(marks[0]) or 1.0)

    @cached_property
    def tally(self) -> tuple[Array, Array]:
        """The distinct exact values in order, and the weight of each."""
        return _tally(self.values, self.weights if self.is_weighted else None)

    @cached_property
    def censored_groups(self) -> tuple[Rows, Rows, Rows]:
        """The left-, right- and interval-censored observations, with repeats merged."""
        # Complex numbers sort by real then imaginary part: a quick way to merge equal pairs.
        pairs = np.column_stack([self.lower, self.upper]).view(np.complex128).ravel()
        pairs, weights = _tally(pairs, self.censored_weights if self.is_weighted else None)
        below, above = np.isfinite(pairs.real), np.isfinite(pairs.imag)
        left, right, between = (
            Rows(pairs.real[kind], pairs.imag[kind], weights[kind])
            for kind in (above & ~below, below & ~above, below & above)
        )
        return left, right, between

    @cached_property
    def points(self) -> tuple[Array, Array]:
        """One stand-in number for every observation, with weights: for first guesses only."""
        if not self.is_censored:
            return self.values, self.weights
        left, right, between = self.censored_groups
        middles = (between.lower + between.upper) / 2
        return (
            np.concatenate([self.values, left.upper, right.lower, middles]),
            np.concatenate([self.weights, left.weights, right.weights, between.weights]),
        )

    def reweighted(self, factor: float) -> "Sample":
        return self._of(self.rows.lower, self.rows.upper, factor * self.rows.weights)

    def thinned(self, rows: int) -> "Sample":
        """A likeness with at most `rows` exact and `rows` censored rows, for rough searches."""
        if self.values.ndim > 1 or max(len(self.values), len(self.lower)) <= rows:
            return self
        x, w = self.tally
        kept, w = _thin(w, rows)
        order = np.lexsort((self.upper, self.lower))
        chosen, counts = _thin(self.censored_weights[order], rows)
        lower, upper = (
            np.append(x[kept], ends[order[chosen]]) for ends in (self.lower, self.upper)
        )
        return self._of(lower, upper, np.append(w, counts))


def count_sample(limit: float, below: float, size: float) -> Sample:
    """`size` values, of which all that is known is how many are at or below `limit`."""
    return Sample.from_intervals([-np.inf, limit], [limit, np.inf], [below, size - below])


def _joined(lower: Array, upper: Array) -> tuple[Array, Array]:
    """Make ends equal that differ only by rounding, as 0.9 + 0.3 and 1.5 − 0.3 may.

    A sliver of overlap between neighbouring bins would hold a spike that fits both perfectly.
    """
    ends = np.unique([lower, upper])
    with np.errstate(invalid="ignore"):
        apart = ~(np.diff(ends) <= 4 * np.spacing(np.abs(ends[1:])))
    if apart.all():
        return lower, upper
    firsts = ends[np.append(True, apart)]
    low, high = (firsts[firsts.searchsorted(end, "right") - 1] for end in (lower, upper))
    return np.where(low < high, low, lower), np.where(low < high, high, upper)


def _thin(weights: Array, rows: int) -> tuple[Indices, Array]:
    """Evenly spaced rows by weight, and both end rows so that the range survives."""
    if len(weights) <= rows:
        return np.arange(len(weights)), weights
    running = np.cumsum(weights[1:-1])
    share = running[-1] / (rows - 2)
    inner = 1 + np.searchsorted(running, (np.arange(rows - 2) + 0.5) * share)
    kept = np.concatenate([[0], inner, [len(weights) - 1]])
    return kept, np.concatenate([weights[:1], np.full(rows - 2, share), weights[-1:]])


def _tally(values: NDArray[Number], weights: Array | None) -> tuple[NDArray[Number], Array]:
    if weights is None:  # sorting alone is several times quicker than ranking
        distinct = np.sort(values)
        if not np.count_nonzero(distinct[1:] == distinct[:-1]):
            return distinct, _ones(len(values))
        firsts = np.flatnonzero(np.concatenate([[True], distinct[1:] != distinct[:-1], [True]]))
        return distinct[firsts[:-1]], np.subtract(firsts[1:], firsts[:-1], dtype=float)
    distinct, index = np.unique(values, return_inverse=True)
    return distinct, np.bincount(index, weights).astype(float)


def as_floats(given: ArrayLike, what: str) -> Array:
    try:
        return np.array(given, dtype=float, ndmin=1)
    except (TypeError, ValueError, OverflowError) as error:
        raise DataError(
            f"Every {what} must be a number, in rows of equal length ({str(error)[:120]})."
        ) from error


def column_of(given: ArrayLike, what: str, rows: int) -> Array:
    column = as_floats(given, what)
    if column.shape != (rows,):
        raise DataError(f"Give one {what} for each of the {rows} rows, not {column.size}.")
    return column


def _ones(count: int) -> Array:
    return _ONES[:count] if count <= len(_ONES) else np.ones(count)


def _frequencies(given: ArrayLike, rows: int) -> Array:
    weights = column_of(given, "frequency", rows)
    usable = (weights >= 0) & (weights <= LARGEST_VALUE)
    require(usable, weights, "frequency", "use a finite number that is zero or more")
    if not weights.any():
        raise DataError("Every frequency is zero: give at least one observation.")
    return weights


def require(usable: Mask, numbers: Array, what: str, advice: str) -> None:
    if not usable.all():
        place = tuple(np.argwhere(~usable)[0])
        raise DataError(f"The {what} in row {place[0] + 1} is {numbers[place]:g}: {advice}.")
