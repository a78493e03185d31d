"""A lesson's text box. It has no preview, so it asks or refuses where a page would only list."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from mle_core.errors import DataError
from mle_core.reading import typed
from mle_core.reading.notation import DecimalMark
from mle_core.reading.options import AmbiguousError, Options
from mle_core.reading.table import read_data

T = TypeVar("T")


@dataclass(frozen=True)
class Typed:
    """A box's text. `answers[i]` is the index of the reading chosen for its i-th doubt."""

    text: str
    answers: tuple[int, ...] = ()


def _answered(given: str | Typed, options: Options, read: Callable[[str, Options], T]) -> T:
    text, answers = (given, ()) if isinstance(given, str) else (given.text, given.answers)
    position = 0
    while True:
        try:
            return read(text, options)
        except AmbiguousError as doubt:
            readings = list(doubt.readings.values())
            if position >= len(answers) or not 0 <= answers[position] < len(readings):
                doubt.position = position
                raise
            options = options | readings[answers[position]]
            position += 1


def read_numbers(text: str | Typed, decimal: DecimalMark | None = None) -> NDArray[np.float64]:
    return _answered(text, {"decimal": decimal}, lambda t, o: typed.read_numbers(t, o["decimal"]))


def read_lifetimes(
    text: str | Typed, decimal: DecimalMark | None = None
) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    return _answered(text, {"decimal": decimal}, lambda t, o: typed.read_lifetimes(t, o["decimal"]))


def read_rows(text: str | Typed, columns: int) -> NDArray[np.float64]:
    """Rows of `columns` numbers each."""
    reading = _answered(text, {"one_column": False}, lambda t, o: read_data(t, **o))
    found = [reading.columns[name] for name in reading.numeric_names]
    if len(found) != columns:
        raise DataError(f"Give {columns} numbers on each line, not {len(found)}.")
    for column in found:
        if column.problem:
            raise DataError(column.problem)
    return np.column_stack([column.values for column in found])
