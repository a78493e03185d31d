"""A lesson's text box. It has no preview, so it asks or refuses where a page would only list."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import numpy as np

from mle_core.errors import DataError
from mle_core.numerics.arrays import Array, Mask
from mle_core.reading import censoring, patterns
from mle_core.reading.cells import has_digit
from mle_core.reading.columns import Column, Ranges
from mle_core.reading.layout import Reason
from mle_core.reading.limits import check_value_count
from mle_core.reading.markup import points_as_lines
from mle_core.reading.notation import quoted
from mle_core.reading.options import AmbiguousError, Options
from mle_core.reading.roles import Roles, choose_roles
from mle_core.reading.selection import first_range, pool, select
from mle_core.reading.table import Reading, read_data
from mle_core.sample import Sample

T = TypeVar("T")

_MOST_SHOWN = 4


@dataclass(frozen=True)
class Typed:
    """A box's text. `answers[i]` is the index of the reading chosen for its i-th doubt."""

    text: str
    answers: tuple[int, ...] = ()


def _answered(given: str | Typed, options: Options, read: Callable[[str, Options], T]) -> T:
    text, answers = (given, ()) if isinstance(given, str) else (given.text, given.answers)
    for answer in answers:
        try:
            return read(text, options)
        except AmbiguousError as doubt:
            readings = list(doubt.readings.values())
            if not 0 <= answer < len(readings):
                raise
            options = options | readings[answer]
    return read(text, options)


def _ask_about_rows_left_out(reading: Reading, options: Options) -> None:
    """Words alone above the numbers are their title. Anything else is asked about."""
    lines, places = [], []
    for group in reading.left_out:
        if group.reason in (Reason.BLANK, Reason.RULE, Reason.HEADING):
            continue
        above = group.reason in (Reason.TITLE, Reason.ASIDE, Reason.UNITS)
        for place, line in zip(group.places.tolist(), group.contents, strict=False):
            if has_digit(line) or not above:
                lines.append(line)
                places.append(place)
    answered = any(map(options.get, ("totals", "strays", "unproved", "preamble")))
    if lines and "keep" not in options and not (answered and len(lines) == 1):
        it, looks = ("it", "does") if len(lines) == 1 else ("them", "do")
        shown = ", ".join(map(quoted, lines[:_MOST_SHOWN])) + " …" * (len(lines) > _MOST_SHOWN)
        readings: dict[str, Options] = {f"Yes: leave {it} out": {"keep": ()}}
        if all(places):
            readings[f"No: keep {it}"] = {"keep": tuple(places)}
        question = f"{shown} {looks} not look like data. Leave {it} out?"
        raise AmbiguousError(question, readings, tuple(places))


def _read(text: str, options: Options) -> Reading:
    if not text.strip(" ,;\t\r\n"):
        raise DataError("There are no numbers yet. Type some, with spaces or commas between them.")
    reading = read_data(text, **options)
    _ask_about_rows_left_out(reading, options)
    for column in reading.columns.values():
        if column.is_unreadable:
            column.check()
        if column.unit:
            raise DataError(f"Write the numbers without their {quoted(column.unit)}.")
    return reading


def _refuse_gaps(reading: Reading, columns: list[Column]) -> None:
    for column in columns:
        column.check()
        if (gaps := np.isnan(column.values)).any():
            where = reading.where(int(gaps.argmax()))
            gap = quoted(column.first_gap) if column.first_gap else "a gap"
            raise DataError(f"{where} has {gap} where a number belongs. Fill it in or remove it.")


def _refuse_ranges(reading: Reading, columns: list[Column], lifetimes: bool) -> None:
    """Among `lifetimes`, one that is open above is no range, but a censored value."""
    for column in columns:
        if (ranges := column.ranges) and (
            not lifetimes or ranges.in_words or np.isfinite(ranges.upper[ranges.inexact]).any()
        ):
            cell = first_range(reading, column)
            raise DataError(f"{cell} is not a number. Correct it or remove it.")


def _list_roles(reading: Reading, options: Options, lifetimes: bool) -> Roles:
    """A block of bare numbers is one list, unless a column looks like something else."""
    numeric = [column for column in reading.columns.values() if column.is_numeric]
    if lifetimes:
        numeric = [column for column in numeric if not censoring.is_hinted(column)] or numeric
    if len(numeric) > 1 and "values" not in options and "pooled" not in options:
        names = tuple(column.name for column in numeric)
        counts = patterns.could_be_counted(*numeric[:2]) or patterns.says_frequency(numeric[1])
        if not (
            counts
            or any(column.is_named or censoring.could_be_flags(column) for column in numeric)
            or (len(reading.places) > 2 and patterns.labels_the_rows(numeric[0]))
            or len(numeric) < len(reading.columns)
        ):
            return Roles(names, pooled=True)
        readings: dict[str, Options] = {
            "All of them, as one list": {"values": names, "pooled": True}
        }
        for name in names[:_MOST_SHOWN]:
            readings[f"Only {quoted(name)}"] = {"values": (name,)}
        if counts:
            words = f"{quoted(names[0])}, as often as {quoted(names[1])} says"
            readings[words] = {"values": names[:1], "frequency": names[1]}
        first = ", ".join(f"{column.values[0]:.10g}" for column in numeric[:_MOST_SHOWN])
        raise AmbiguousError(
            f"There are {len(names)} columns of numbers, beginning {first}. Which are the values?",
            readings,
        )
    settled: Options = {"values": (numeric[0].name,), "frequency": None, "upper": None}
    return choose_roles(reading, settled | options, lifetimes)


def _pooled(reading: Reading, roles: Roles) -> Ranges:
    columns = [reading.columns[name] for name in roles.values]
    cells = pool(reading, roles.values)
    gaps = np.isnan(np.column_stack([column.values for column in columns])).ravel()
    if gaps[: len(cells.lower)].any():  # only the last line may be short
        _refuse_gaps(reading, columns)
    return cells


def _read_list(text: str, options: Options, lifetimes: bool) -> tuple[Array, Mask]:
    reading = _read(text, options)
    roles = _list_roles(reading, options, lifetimes)
    columns = [reading.columns[name] for name in roles.values]
    _refuse_ranges(reading, columns, lifetimes)
    if roles.pooled:
        cells = _pooled(reading, roles)
        return cells.lower, cells.inexact
    _refuse_gaps(reading, columns)
    values, ranges = columns[0].values, columns[0].ranges
    censored = ranges.inexact if ranges else np.zeros(len(values), dtype=bool)
    if roles.censoring:
        flags = reading.columns[roles.censoring]
        entries = censoring.entries(flags)
        if not lifetimes and (not roles.censored or np.isin(entries, roles.censored).any()):
            raise DataError(
                f"{quoted(flags.name)} marks some values as censored, and this box takes only "
                "exact ones. Take them to “Fit your data”."
            )
        usable = roles.side == "right" and roles.censored
        if not usable or not set(entries) <= set(censoring.levels(flags)):
            raise DataError(f"{quoted(flags.name)} cannot be used here. Write 6+ for a censored 6.")
        censored = censored | np.isin(entries, roles.censored)
    if not roles.frequency:
        return values, censored
    counts = reading.columns[roles.frequency]
    _refuse_gaps(reading, [counts])
    if not patterns.could_be_counts(counts) or not counts.values.any():
        raise DataError(f"The frequencies in {quoted(counts.name)} must be whole numbers.")
    check_value_count(int(counts.values.sum()))
    return values.repeat(counts.values.astype(int)), censored.repeat(counts.values.astype(int))


def read_numbers(text: str | Typed) -> Array:
    """Every number in a typed list, or a DataError naming the entry that is not one.

    >>> read_numbers("c(0.3, −0.8, 1.1e2)").tolist()
    [0.3, -0.8, 110.0]
    """
    return _answered(text, {}, partial(_read_list, lifetimes=False))[0]


def read_lifetimes(text: str | Typed) -> tuple[Array, Mask]:
    """Lifetimes, and which of them are right-censored: `6+` was still going at 6."""
    values, censored = _answered(text, {}, partial(_read_list, lifetimes=True))
    if (values < 0).any():
        entry = quoted(f"{values[np.argmax(values < 0)]:.15g}")
        raise DataError(f"A lifetime cannot be negative. Correct {entry} or remove it.")
    return values, censored


def _read_observations(text: str, options: Options, discrete: bool) -> Sample:
    reading = _read(text, options)
    roles = _list_roles(reading, options, lifetimes=True)
    if roles.pooled:
        _pooled(reading, roles)
    selection = select(reading, roles, discrete)
    for gap in selection.left_out:
        raise DataError(
            f"{reading.unit} {gap.places[0]:,} has {gap.reason}. Fill it in or remove it."
        )
    return selection.sample


def read_observations(text: str | Typed, discrete: bool = False) -> Sample:
    """A list or a table, with any frequencies, and any censoring such as `6+`, `<2` or `2-4`."""
    return _answered(text, {}, partial(_read_observations, discrete=discrete))


def read_rows(text: str | Typed, columns: int) -> Array:
    """Rows of `columns` numbers each. So `170,65` is two numbers where two are wanted."""
    reading = _answered(
        text,
        {"one_column": columns == 1},
        lambda text, chosen: _read(points_as_lines(text), chosen),
    )
    found = [reading.columns[name] for name in reading.numeric_names]
    if len(found) == columns + 1 and found[0].counts_the_lines and found[0].values[0] in (0, 1):
        del found[0]
    if len(found) != columns:
        raise DataError(f"Give {columns} numbers on each line. These lines have {len(found)}.")
    _refuse_gaps(reading, found)
    _refuse_ranges(reading, found, lifetimes=False)
    return np.column_stack([column.values for column in found])
