"""Covariates as a design matrix, with a text column turned into one column for each group."""

from collections.abc import Iterable, Iterator
from copy import copy
from typing import NamedTuple, Protocol, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mle_core.errors import DataError
from mle_core.numerics.arrays import Array, Indices

INTERCEPT = "intercept"
MOST_COEFFICIENTS = 500
_LARGEST = 1e45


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

    def __init__(self, columns: Columns, rows: int, taken: Iterable[str] = ()) -> None:
        if not hasattr(columns, "items") or isinstance(columns, pd.Series):
            raise DataError('Give the covariates as a DataFrame, or as a dict: {"age": ages}.')
        read = [(str(name), *_read(str(name), column, rows)) for name, column in columns.items()]
        count = 1 + sum(max(1, len(levels) - 1) for _, _, levels in read)
        if count > MOST_COEFFICIENTS:
            raise DataError(too_many(count, MOST_COEFFICIENTS, ((n, g) for n, _, g in read)))
        self.matrix = matrix = np.empty((count, rows))
        matrix[0] = 1
        names, self.columns = [INTERCEPT], list[Covariate]()
        for name, values, levels in read:
            self.columns.append(Covariate(name, len(names), levels))
            if levels:
                matrix[self.columns[-1].places] = values == np.arange(1, len(levels))[:, None]
            else:
                matrix[len(names)] = values
            names += [f"{name}[{level}]" for level in levels[1:]] or [name]
        self.names = (INTERCEPT, *_distinct(names[1:], {INTERCEPT, *taken}))
        self._check_sizes()
        matrix.setflags(write=False)

    def _check_sizes(self) -> None:
        self.least, self.most = self.matrix.min(axis=1), self.matrix.max(axis=1)
        for place, size in enumerate(np.maximum(self.most, -self.least).tolist()):
            if size and not 1 / _LARGEST <= size <= _LARGEST:
                name, values = self.names[place], self.matrix[place]
                if len(bad := np.flatnonzero(~np.isfinite(values))):
                    raise DataError(
                        f"The covariate “{name}” is {values[bad[0]]:g} in row {bad[0] + 1}: give "
                        "it a finite number, or leave the row out."
                    )
                raise DataError(
                    f"The covariate “{name}” reaches {size:g} in size: change its units so that "
                    "the largest is between 1e-45 and 1e45."
                )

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


def _distinct(names: list[str], taken: set[str]) -> Iterator[str]:
    for name in names:
        while name in taken:
            name += " (column)"
        taken.add(name)
        yield name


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
