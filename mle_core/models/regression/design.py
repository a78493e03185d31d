"""Covariates as a design matrix, with a text column turned into one column for each group."""

from collections.abc import Iterable
from copy import copy
from functools import cached_property
from typing import NamedTuple, Protocol, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mle_core.errors import DataError
from mle_core.models.regression.basis import mean_products
from mle_core.numerics.arrays import Array, Indices, Mask
from mle_core.numerics.tolerances import LARGEST_UNIT, SMALLEST_UNIT

INTERCEPT = "intercept"
MOST_COEFFICIENTS = 500
_LEAST_SQUARE, _LARGEST_SQUARE = SMALLEST_UNIT**2, LARGEST_UNIT**2
_FLOAT = np.dtype(float)
_NO_LEVELS: tuple[str, ...] = ()


class Columns(Protocol):
    """A DataFrame, or a dict of columns."""

    def items(self) -> Iterable[tuple[object, ArrayLike]]: ...


class Covariate(NamedTuple):
    """A column as it was given, and the coefficients that it has: `first` and those after it."""

    name: str
    first: int
    levels: tuple[str, ...] = ()
    """The groups of a text column in sorted order. The first has no coefficient."""

    @property
    def places(self) -> range:
        return range(self.first, self.first + max(1, len(self.levels) - 1))


class Covariates:
    """`matrix` has a row for each of `names`, the intercept's first, and a column an observation.

    A coefficient whose name is `taken` already gets "(column)" after it.
    """

    def __init__(self, columns: Columns, rows: int, taken: tuple[str, ...] = ()) -> None:
        if not hasattr(columns, "items") or isinstance(columns, pd.Series):
            raise DataError('Give the covariates as a DataFrame, or as a dict: {"age": ages}.')
        self._levels: list[tuple[str, tuple[str, ...]]] = []
        read: list[Array | Mask] = []
        names, shape = [INTERCEPT], (rows,)
        for key, given in columns.items():
            name = str(key)
            if type(given) is np.ndarray and given.dtype is _FLOAT and given.shape == shape:
                values, levels = given, _NO_LEVELS
            else:
                values, levels = _read(name, given, rows)
            self._levels.append((name, levels))
            if levels:
                names += [f"{name}[{level}]" for level in levels[1:]]
                if len(names) <= MOST_COEFFICIENTS:
                    read += [values == place for place in range(1, len(levels))]
            else:
                names.append(name)
                read.append(values)
        if len(names) > MOST_COEFFICIENTS:
            raise DataError(too_many(len(names), MOST_COEFFICIENTS, self._levels))
        self.matrix = matrix = np.empty((len(names), rows))
        matrix[0] = 1.0
        for place, column in enumerate(read, 1):
            matrix[place] = column
        self.names = _distinct(names, taken)
        matrix.setflags(write=False)

    @cached_property
    def columns(self) -> list[Covariate]:
        found: list[Covariate] = []
        for name, levels in self._levels:
            found.append(Covariate(name, found[-1].places.stop if found else 1, levels))
        return found

    def checked_products(self) -> Array:
        """The columns' `mean_products`, from which one of an unworkable size is quickest seen."""
        products = mean_products(self.matrix)
        squares = products.diagonal().tolist()
        if sum(squares) * self.matrix.shape[1] < _LARGEST_SQUARE and min(squares) > _LEAST_SQUARE:
            return products
        for name, values in zip(self.names, self.matrix, strict=True):
            if len(bad := np.flatnonzero(~np.isfinite(values))):
                raise DataError(
                    f"The covariate “{name}” is {values[bad[0]]:g} in row {bad[0] + 1}: give it a "
                    "finite number, or leave the row out."
                )
            if (size := np.abs(values).max()) and not SMALLEST_UNIT <= size <= LARGEST_UNIT:
                raise DataError(
                    f"The covariate “{name}” reaches {size:g} in size: change its units so that "
                    "the largest is between 1e-45 and 1e45."
                )
        return products

    def on(self, rows: Indices) -> Self:
        taken = copy(self)
        taken.matrix = self.matrix[:, rows]
        return taken

    def place_of(self, column: Array) -> int | None:
        """The first coefficient whose column holds these numbers."""
        same = (np.array_equal(column, each) for each in self.matrix)
        return next((place for place, equal in enumerate(same) if equal), None)

    def groups(self, covariate: Covariate) -> Array:
        """For a text column, each row's place among its levels."""
        return np.arange(1.0, len(covariate.levels)) @ self.matrix[covariate.places]


def too_many(count: int, most: int, groups: Iterable[tuple[str, tuple[str, ...]]]) -> str:
    name, levels = max(groups, key=lambda each: len(each[1]))
    why = f" “{name}” is text, with {len(levels):,} groups." if len(levels) > 2 else ""
    return f"These covariates need {count:,} coefficients, and the limit is {most}.{why} Use fewer."


def _distinct(names: list[str], taken: tuple[str, ...]) -> tuple[str, ...]:
    if len({*taken, *names}) < len(taken) + len(names):
        for place, name in enumerate(names):
            while name in (*taken, *names[:place]):
                name += " (column)"
            names[place] = name
    return tuple(names)


def _read(name: str, column: ArrayLike, rows: int) -> tuple[Array, tuple[str, ...]]:
    """A column's numbers; or its levels, and each row's place among them."""
    is_array = isinstance(column, np.ndarray | pd.Series)
    values = np.asarray(column) if is_array else np.array(column, dtype=object)
    if values.shape != (rows,):
        raise DataError(
            f"Give the covariate “{name}” one entry for each of the {rows} rows, not {values.size}."
        )
    categorical = isinstance(getattr(column, "dtype", None), pd.CategoricalDtype)
    if values.dtype.kind in "biuf" and not categorical:
        return values, ()
    if len(missing := np.flatnonzero(pd.isna(values))):
        raise DataError(
            f"The covariate “{name}” is missing in row {missing[0] + 1}: fill it in, or leave the "
            "row out."
        )
    holds = "string" if categorical else pd.api.types.infer_dtype(values)
    if holds in ("integer", "floating", "mixed-integer-float", "boolean", "decimal"):
        return values.astype(float), ()
    if holds != "string":
        raise DataError(f"The covariate “{name}” must be all numbers, or all text for groups.")
    places, levels = pd.factorize(values, sort=True)
    if len(levels) < 2:
        raise DataError(f"Every row is in the same group of “{name}”: leave that covariate out.")
    return places, tuple(map(str, levels))
