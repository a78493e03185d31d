"""From a table and its columns' roles to a sample, with a sentence that says what it holds."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mle_core.errors import DataError
from mle_core.formatting import in_words
from mle_core.numerics.arrays import Array, Mask
from mle_core.reading import censoring, patterns
from mle_core.reading.classes import (
    from_running_totals,
    intervals,
    open_ends_in_words,
    with_ends_settled,
)
from mle_core.reading.columns import Column, Ranges
from mle_core.reading.groups import groups_in
from mle_core.reading.layout import Reason
from mle_core.reading.notation import quoted
from mle_core.reading.options import AmbiguousError
from mle_core.reading.roles import Roles
from mle_core.reading.table import LeftOut, Reading
from mle_core.sample import Sample

_CLASS_ENDS = {
    "lower": "each class holding its lower end",
    "upper": "each class holding its upper end",
    "rounded": "taken as rounded",
    "truncated": "taken as rounded down",
}
_ROWS_LEFT_OUT: dict[str, str] = {
    Reason.TITLE: "title row",
    Reason.ASIDE: "note",
    Reason.UNITS: "heading row",
    Reason.HEADING: "heading row",
    Reason.SUBHEADING: "heading row",
    Reason.COMMENT: "comment",
    Reason.NOTE: "note",
    Reason.SUMMARY: "summary row",
    Reason.BESIDE: "summary row",
    Reason.HIDDEN: "hidden row",
    Reason.ANSWERED: "row",
    Reason.CHOSEN: "chosen row",
}


@dataclass(frozen=True, eq=False)
class Selection:
    sample: Sample
    left_out: tuple[LeftOut, ...]
    """The rows with a gap in a chosen column."""
    account: str
    """Such as "Mass, 24 values; 3 summary rows left out; Height not used"."""
    unreadable: tuple[str, ...]
    """A sentence for each spare column that cannot be read, naming its first bad cell."""
    beside: Mapping[str, NDArray[np.float64 | np.object_]] = field(default_factory=dict)
    """The covariates, trials and exposure of the sample's rows: numbers, or text for groups."""


def first_range(reading: Reading, column: Column) -> str:
    assert column.ranges is not None
    row = int(column.ranges.inexact.argmax())
    within = f" of {quoted(column.name)}" if len(reading.columns) > 1 else ""
    return f"{reading.where(row)}{within}, {quoted(column.cell(row))},"


def _numbers(reading: Reading, column: Column) -> Array:
    column.check()
    if column.ranges is not None:
        raise DataError(
            f"{first_range(reading, column)} is not one number, and only a single column of "
            "values can be censored. Correct it or choose another column."
        )
    return column.values


def _ranges(reading: Reading, column: Column, counted: bool) -> Ranges:
    if column.outcomes and column.text is not None:
        return Ranges.exact(np.array([column.outcomes.get(cell, np.nan) for cell in column.text]))
    column.check()
    if column.ranges is None:
        return Ranges.exact(column.values)
    if column.ranges.in_words and not counted:
        raise DataError(
            f"{first_range(reading, column)} is not a number. If it is a class, choose the "
            "column of frequencies."
        )
    return column.ranges


def _between(reading: Reading, first: Column, second: Column, counted: bool) -> Ranges:
    low, high = (
        each.values if each.could_hold_ends else _numbers(reading, each) for each in (first, second)
    )
    if (low > high).any():
        raise DataError(
            f"{reading.where(int(np.argmax(low > high)))} has its {quoted(first.name)} above its "
            f"{quoted(second.name)}. Correct it, or exchange the two columns."
        )
    neither = np.isnan(low) & np.isnan(high)
    lower = np.where(np.isnan(low) & ~neither, -np.inf, low)
    upper = np.where(np.isnan(high) & ~neither, np.inf, high)
    ranges = Ranges.exact(lower)._replace(upper=upper)
    if not (counted and ranges.in_order):
        ranges.includes_lower[:] = 0  # seen going at the first time, and ended by the second
    return ranges


def _check_roles(reading: Reading, roles: Roles) -> None:
    if not roles.values:
        raise DataError("Choose the column that holds the values.")
    reading.require(*roles.names)
    for name in roles.names:
        if roles.names.count(name) > 1:
            raise DataError(f"{quoted(name)} is chosen twice. Give each column one part to play.")
    if (roles.censoring or roles.upper) and len(roles.values) > 1:
        raise DataError("Censoring needs a single column of values. Choose just one.")
    if roles.censoring and roles.upper:
        raise DataError("An interval's ends already say how it is censored. Choose no marks.")
    if roles.frequency and roles.pooled:
        raise DataError("Frequencies cannot be used when columns are read as one list.")


def _counted(count: float, noun: str) -> str:
    return f"{count:,.10g} {noun}{'' if count == 1 else 's'}"


def _what_was_fitted(reading: Reading, roles: Roles, sample: Sample) -> str:
    several = len(roles.values) > 1 and not roles.pooled
    names = in_words(roles.values) + (f"–{roles.upper}" if roles.upper else "")
    size = _counted(sample.size, "row" if several else "value")
    unnamed = len(reading.columns) == 1 and not reading.has_header
    parts = [size if unnamed else f"{names}, {size}"]
    if outcomes := reading.columns[roles.values[0]].outcomes:
        parts[0] += f" ({', '.join(f'{word} is {value:.0f}' for word, value in outcomes.items())})"
    if roles.frequency:
        parts[0] += f" as counted by {roles.frequency}"
        if patterns.are_shares(reading.columns[roles.frequency]):
            parts[0] += " (shares, so standard errors and tests need the real counts)"
    if roles.classes:
        parts.append(_CLASS_ENDS[roles.classes])
    kinds = ("left-censored", "right-censored", "in intervals")
    for kind, group in zip(kinds, sample.censored_groups, strict=True):
        if len(group.weights):
            parts.append(f"{group.weights.sum():,.10g} {kind}")
    if roles.censoring and not roles.censored:
        parts[-1] += f" from {roles.censoring}"
    elif roles.censoring and sample.is_censored:
        flags = reading.columns[roles.censoring]
        marks = " or ".join(censoring.spoken(flags, mark) for mark in roles.censored)
        parts[-1] += f" where {roles.censoring} is {marks}"
    parts += [f"out of {roles.trials}"] * bool(roles.trials)
    parts += [f"with {roles.exposure} as exposure"] * bool(roles.exposure)
    parts += [f"against {in_words(roles.covariates)}"] * bool(roles.covariates)
    return ", ".join(parts)


def _selection(
    reading: Reading,
    roles: Roles,
    sample: Sample,
    gaps: Sequence[LeftOut] = (),
    ends: Sequence[str] = (),
) -> Selection:
    counts: Counter[str] = Counter()
    for group in (*reading.left_out, *gaps):
        if group.reason not in (Reason.BLANK, Reason.RULE):
            counts[_ROWS_LEFT_OUT.get(group.reason, "incomplete row")] += len(group.places)
    parts = [_what_was_fitted(reading, roles, sample), *ends]
    if counts:
        parts.append(in_words([_counted(n, noun) for noun, n in counts.items()]) + " left out")
    spare = [each for each in reading.columns.values() if each.name not in roles.names]
    bad = [each for each in spare if each.is_unreadable and not each.is_grouping]
    for columns, words in (
        ([c for c in spare if c not in bad], "used"),
        (bad, "readable as numbers"),
    ):
        if columns:
            parts.append(f"{in_words([each.name for each in columns])} not {words}")
    faults = tuple(f"The column {quoted(each.name)} cannot be read. {each.problem}" for each in bad)
    return Selection(sample, tuple(gaps), "; ".join(parts), faults)


def pool(reading: Reading, names: tuple[str, ...]) -> Ranges:
    """The cells of these columns, row by row, without the gaps."""
    columns = [_ranges(reading, reading.columns[name], counted=False) for name in names]
    fields = [np.column_stack([each[at] for each in columns]).ravel() for at in range(4)]
    present = ~np.isnan(fields[0])
    return Ranges(*(each[present] for each in fields))


def _flagged(ranges: Ranges, flags: Mask, roles: Roles) -> Ranges:
    flags = flags & ~ranges.inexact
    if roles.side == "left":
        below = np.where(flags, 0, ranges.includes_upper)
        return ranges._replace(lower=np.where(flags, -np.inf, ranges.lower), includes_upper=below)
    above = np.where(flags, 0, ranges.includes_lower)
    return ranges._replace(upper=np.where(flags, np.inf, ranges.upper), includes_lower=above)


def _sample(ranges: Ranges, weights: Array | None, roles: Roles, discrete: bool) -> Sample:
    if not ranges.inexact.any():
        return Sample(ranges.lower, weights=weights)
    lower, upper = intervals(ranges, weights is not None, discrete, roles.classes)
    return Sample.from_intervals(lower, upper, weights)


def _own_counts(column: Column, counts: Array, roles: Roles) -> Array:
    """Counts that only rise from class to class may be running totals."""
    own = np.diff(counts, prepend=0)
    if (own < 0).any() or np.count_nonzero(own) < 4 or patterns.says_frequency(column):
        return counts
    if roles.cumulative is None:
        raise AmbiguousError(
            f"{quoted(column.name)} only rises. Is it a running total?",
            {
                f"Yes: {counts[-1]:,.10g} in all": {"cumulative": True},
                f"No: {counts.sum():,.10g} in all": {"cumulative": False},
            },
        )
    return own if roles.cumulative else counts


def _listed_apart(reading: Reading, roles: Roles, censored: str, discrete: bool) -> Sample:
    if roles.beside:
        raise DataError(
            f"{quoted(censored)} holds observations of its own, so a row is not one observation. "
            "Choose no covariates, trials or exposure with it."
        )

    def joined(*names: str) -> Array:
        return np.concatenate([_numbers(reading, reading.columns[name]) for name in names])

    values = joined(roles.values[0], roles.values[0] if roles.frequency else censored)
    counts = joined(roles.frequency, censored) if roles.frequency else np.ones(len(values))
    kept = ~np.isnan(values + counts)
    ranges = _flagged(Ranges.exact(values), np.repeat([False, True], len(reading.places)), roles)
    lower, upper = intervals(ranges.only(kept), False, discrete, None)
    return Sample.from_intervals(lower, upper, counts[kept])


def _beside(reading: Reading, roles: Roles, name: str) -> NDArray[np.float64 | np.object_]:
    """Faults are found here, where a row can be named as the visitor knows it."""
    column = reading.columns[name]
    if name in roles.covariates:
        groups = groups_in(reading, column, roles.groups)
        return _numbers(reading, column) if groups is None else groups
    sizes, counts = _numbers(reading, column), reading.columns[roles.values[0]].values
    faults = {"must be above 0": sizes <= 0}
    if name == roles.trials:
        faults = {
            "must be a whole number, 0 or more": (sizes < 0) | (sizes % 1 > 0),
            f"must be at least its {quoted(roles.values[0])}": counts > sizes,
        }
    for rule, broken in faults.items():
        if broken.any():
            where = reading.where(int(broken.argmax()))
            raise DataError(f"{where}: its {quoted(name)} {rule}. Correct it, or leave it out.")
    return sizes


def select(reading: Reading, roles: Roles, discrete: bool = False) -> Selection:
    """The sample in the chosen columns. A row with a gap in any of them is left out and listed.

    For a `discrete` model it matters whether a range includes its ends.
    """
    _check_roles(reading, roles)
    if roles.pooled:
        sample = _sample(pool(reading, roles.values), None, roles, discrete)
        return _selection(reading, roles, sample)
    if roles.censoring and not roles.censored:
        sample = _listed_apart(reading, roles, roles.censoring, discrete)
        return _selection(reading, roles, sample)
    columns = [reading.columns[name] for name in roles.values]
    counted = roles.frequency is not None
    ranges, ends = None, []
    if len(columns) > 1:
        gaps = {each.name: np.isnan(_numbers(reading, each)) for each in columns}
    else:
        ranges = (
            _between(reading, columns[0], reading.columns[roles.upper], counted)
            if roles.upper
            else _ranges(reading, columns[0], counted)
        )
        if ranges.in_words:
            ranges = with_ends_settled(columns[0], ranges, roles.open_classes)
            ends = open_ends_in_words(columns[0], ranges)
        gaps = {columns[0].name: np.isnan(ranges.lower)}

    weights = None
    if roles.frequency:
        weights = _numbers(reading, reading.columns[roles.frequency])
        gaps[roles.frequency] = np.isnan(weights)
        if (weights < 0).any():
            row = int(np.argmax(weights < 0))
            raise DataError(f"{reading.where(row)} has a negative frequency. Correct it.")
    if roles.censoring and ranges:
        flags = reading.columns[roles.censoring]
        censoring.meanings(flags)
        entries = censoring.entries(flags)
        if censoring.BLANK not in censoring.levels(flags):
            gaps[roles.censoring] = entries == censoring.BLANK
        ranges = _flagged(ranges, np.isin(entries, roles.censored), roles)

    beside = {name: _beside(reading, roles, name) for name in roles.beside}
    gaps |= {name: pd.isna(cells) for name, cells in beside.items()}

    kept = np.ones(len(reading.places), dtype=bool)
    left_out = []
    for name, missing in gaps.items():
        if (missing & kept).any():
            left_out.append(LeftOut(f"no value in {quoted(name)}", reading.places[missing & kept]))
            kept &= ~missing
    if not kept.any():
        raise DataError("No row has a value in every chosen column.")
    weights = None if weights is None else weights[kept]
    if ranges:
        ranges = ranges.only(kept)
        if weights is not None and roles.frequency and not roles.beside:
            if ranges.in_order:
                weights = _own_counts(reading.columns[roles.frequency], weights, roles)
            ranges, weights = from_running_totals(ranges, weights)
        sample = _sample(ranges, weights, roles, discrete)
    else:
        sample = Sample(np.column_stack([each.values for each in columns])[kept], weights=weights)
    selection = _selection(reading, roles, sample, left_out, ends)
    return replace(selection, beside={name: cells[kept] for name, cells in beside.items()})
