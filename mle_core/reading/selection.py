"""From a table to a sample: which columns hold the values, the frequencies and the censoring."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mle_core.errors import DataError
from mle_core.reading.columns import Column
from mle_core.reading.notation import quoted
from mle_core.reading.table import LeftOut, Reading
from mle_core.sample import Sample

_FREQUENCY_NAME = re.compile(r"freq(?:uency|uencies|s)?", re.IGNORECASE)
_CENSORED_NAME = re.compile(r"(?:is[ _])?cens(?:or|ored|oring)?", re.IGNORECASE)
_EVENT_NAME = re.compile(r"status|event|failed|died|dead|observed|delta", re.IGNORECASE)
_ROW_NUMBER_NAME = re.compile(
    r"id|index|no\.?|#|obs\w*|row\w*|subject|patient|trial|column 1|unnamed.*", re.IGNORECASE
)
_FLAG_PAIRS = (("1", "0"), ("true", "false"), ("yes", "no"), ("y", "n"), ("t", "f"))
_WORDS_FOR_CENSORED = ("censored", "alive", "suspended", "running", "survived")


@dataclass(frozen=True)
class Roles:
    """The part that each chosen column plays."""

    values: tuple[str, ...]
    frequency: str | None = None
    censoring: str | None = None
    censored_level: str = "1"
    """Which entry of the censoring column marks a censored time."""
    pooled: bool = False
    """Several value columns are one long list, not the coordinates of one observation."""


@dataclass(frozen=True, eq=False)
class Selection:
    """The chosen data, row for row, and the sample they make."""

    values: NDArray[np.float64]
    censored: NDArray[np.bool_] | None
    weights: NDArray[np.float64] | None
    sample: Sample
    left_out: tuple[LeftOut, ...]


def _entries(column: Column) -> NDArray[np.object_]:
    """Each cell as a lower-case word, or '' if it is missing."""
    if column.text is not None:
        return np.array([(cell or "").lower() for cell in column.text], dtype=object)
    distinct, which = np.unique(column.values, return_inverse=True)
    words = ["" if math.isnan(value) else f"{value:.15g}" for value in distinct.tolist()]
    return np.array(words, dtype=object)[which]


def censoring_levels(column: Column) -> tuple[str, ...]:
    """The entries that could mark a censored time, the likelier first."""
    found = sorted(set(_entries(column)) - {""})
    if not 1 <= len(found) <= 2:
        examples = f" It has {', '.join(map(quoted, found[:3]))}." if found else ""
        raise DataError(
            f"The censoring column {quoted(column.name)} should have two kinds of entry, "
            f"such as 0 and 1.{examples} Correct it or choose another column."
        )
    for pair in _FLAG_PAIRS:
        if set(found) <= set(pair):
            return pair[::-1] if _EVENT_NAME.fullmatch(column.name) else pair
    # R's other coding, 1 for censored and 2 for an event, is already in this order.
    return tuple(sorted(found, key=lambda level: level not in _WORDS_FOR_CENSORED))


def flag_columns(reading: Reading) -> dict[str, tuple[str, ...]]:
    """The columns that could record censoring, with the `censoring_levels` of each."""
    flags = {}
    for name, column in reading.columns.items():
        if len(np.unique(column.values[:100])) <= 3:  # a quick no for a column of measurements
            with suppress(DataError):
                flags[name] = censoring_levels(column)
    return flags


def _numbers_the_rows(column: Column) -> bool:
    return bool(_ROW_NUMBER_NAME.fullmatch(column.name) and (np.diff(column.values) == 1).all())


def suggest_roles(reading: Reading) -> Roles:
    """A first choice of columns, going by their names."""
    numeric = reading.numeric_names
    frequency = next((name for name in numeric[1:] if _FREQUENCY_NAME.fullmatch(name)), None)
    flags = [
        name
        for name in flag_columns(reading)
        if _CENSORED_NAME.fullmatch(name) or _EVENT_NAME.fullmatch(name)
    ]
    others = [name for name in numeric if name not in (frequency, *flags)]
    if not others:
        return Roles((numeric[0],))
    value = next((name for name in others if not _numbers_the_rows(reading.columns[name])), None)
    if not flags:
        return Roles((value or others[0],), frequency)
    level = censoring_levels(reading.columns[flags[0]])[0]
    return Roles((value or others[0],), frequency, flags[0], level)


def _numbers(column: Column, may_be_censored: bool) -> NDArray[np.float64]:
    if column.problem:
        raise DataError(column.problem)
    if column.plus_marks is not None and not may_be_censored:
        raise DataError(
            f"{quoted(column.name)} has values marked with +, and only a single column of "
            "lifetimes can be censored. Remove the marks or choose another column."
        )
    return column.values


def _check_roles(reading: Reading, roles: Roles) -> None:
    if not roles.values:
        raise DataError("Choose the column that holds the values.")
    chosen = [name for name in (*roles.values, roles.frequency, roles.censoring) if name]
    for name in chosen:
        if name not in reading.columns:
            raise DataError(f"There is no column {quoted(name)}.")
        if chosen.count(name) > 1:
            raise DataError(f"{quoted(name)} is chosen twice. Give each column one part to play.")
    if roles.censoring and len(roles.values) > 1:
        raise DataError("Censoring needs a single column of lifetimes. Choose just one.")
    if roles.frequency and roles.pooled:
        raise DataError("Frequencies cannot be used when columns are read as one list.")


def _pool(columns: list[Column]) -> Selection:
    cells = np.column_stack([_numbers(column, may_be_censored=False) for column in columns]).ravel()
    values = cells[~np.isnan(cells)]
    return Selection(values, None, None, Sample(values), ())


def select(reading: Reading, roles: Roles) -> Selection:
    """The sample in the chosen columns. A row with a gap in any of them is left out and listed."""
    _check_roles(reading, roles)
    columns = [reading.columns[name] for name in roles.values]
    if roles.pooled:
        return _pool(columns)
    arrays = [_numbers(column, may_be_censored=len(columns) == 1) for column in columns]
    gaps = {name: np.isnan(array) for name, array in zip(roles.values, arrays, strict=True)}

    weights, censored = None, columns[0].plus_marks
    if roles.frequency:
        weights = _numbers(reading.columns[roles.frequency], may_be_censored=False)
        gaps[roles.frequency] = np.isnan(weights)
        if (weights < 0).any():
            place = reading.places[np.argmax(weights < 0)]
            raise DataError(f"{reading.unit} {place:,} has a negative frequency. Correct it.")
    if roles.censoring:
        column = reading.columns[roles.censoring]
        censoring_levels(column)
        entries = _entries(column)
        gaps[roles.censoring] = entries == ""
        flagged = entries == roles.censored_level
        censored = flagged if censored is None else censored | flagged

    kept = np.ones(len(reading.places), dtype=bool)
    left_out = []
    for name, missing in gaps.items():
        if (missing & kept).any():
            left_out.append(LeftOut(f"no value in {quoted(name)}", reading.places[missing & kept]))
            kept &= ~missing
    if not kept.any():
        raise DataError("No row has a value in every chosen column.")
    values = (arrays[0] if len(arrays) == 1 else np.column_stack(arrays))[kept]
    censored = None if censored is None else censored[kept]
    weights = None if weights is None else weights[kept]
    return Selection(values, censored, weights, Sample(values, censored, weights), tuple(left_out))
