"""Which columns hold the values, the frequencies and the censoring: worked out, or asked."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from mle_core.errors import DataError
from mle_core.reading import censoring, patterns
from mle_core.reading.censoring_doubts import (
    ask_if_life_table,
    ask_if_listed_apart,
    may_mark_censoring,
    which_marks,
)
from mle_core.reading.columns import Column, first_rows
from mle_core.reading.notation import quoted
from mle_core.reading.options import (
    AmbiguousError,
    CensoredSide,
    ClassEnds,
    GroupAnswer,
    Options,
    TableEnd,
)
from mle_core.reading.table import Reading

_MOST_FLAG_COLUMNS = 3


@dataclass(frozen=True)
class Roles:
    """The part that each chosen column plays."""

    values: tuple[str, ...]
    frequency: str | None = None
    censoring: str | None = None
    censored: tuple[str, ...] = ("1",)
    """The entries that mark censored values. None, if it lists or counts them."""
    side: CensoredSide = "right"
    """A right-censored value is above the number given, and a left-censored one below it."""
    upper: str | None = None
    """The column of intervals' upper ends. The values are then their lower ends."""
    classes: ClassEnds | None = None
    """Which of two classes holds the end that they share, or how values came to miss their gaps."""
    cumulative: bool | None = None
    """Whether frequencies that only rise are running totals."""
    open_classes: tuple[TableEnd, ...] | None = None
    """Which of the end cells in doubt, such as `about 0` and `over 4`, are open classes."""
    pooled: bool = False
    """Several value columns are one long list, not the coordinates of one observation."""
    covariates: tuple[str, ...] = ()
    groups: tuple[GroupAnswer, ...] = ()
    trials: str | None = None
    exposure: str | None = None

    @property
    def beside(self) -> list[str]:
        """The columns that say something of each row besides what was observed in it."""
        return [name for name in (*self.covariates, self.trials, self.exposure) if name]

    @property
    def names(self) -> list[str]:
        observed = *self.values, self.upper, self.frequency, self.censoring
        return [name for name in observed if name] + self.beside

    def with_answers(self, options: Options) -> "Roles":
        """With whatever `options` say of the classes, their counts and the groups."""
        return replace(
            self,
            classes=options.get("classes", self.classes),
            cumulative=options.get("cumulative", self.cumulative),
            open_classes=options.get("open_classes", self.open_classes),
            groups=self.groups + options.get("groups", ()),
        )


def _after(column: Column, others: Iterable[Column]) -> list[Column]:
    return [each for each in others if each.position > column.position]


def default_values(reading: Reading, candidates: list[Column]) -> Column:
    """The first column of measurements. Row numbers will not do, whatever stands beside them."""
    last = list(reading.columns.values())[-1]
    measured = [each for each in candidates if each is last or not patterns.labels_the_rows(each)]
    if len(measured) > 1:
        codes = [each for each in measured if each.is_grouping or censoring.could_be_flags(each)]
        measured = [each for each in measured if each not in codes] or measured
        if len(measured) > 1:
            measured = [each for each in measured if not patterns.was_set(each)] or measured
    if measured:
        return measured[0]
    later = _after(candidates[-1], reading.columns.values())
    unreadable = next((each for each in later if each.is_unreadable), None)
    if unreadable:
        return unreadable
    if patterns.says_row_numbers(candidates[-1]) and len(candidates) == 1:
        return next((each for each in later if each.problem), candidates[-1])
    return candidates[-1]


def _ends(
    pairs: list[tuple[Column, Column]], numeric: list[Column]
) -> tuple[Column, Column] | None:
    for lower, upper in pairs:
        named = patterns.says_frequency(upper) or censoring.names_the_censored(upper)
        if named or not patterns.could_be_ends(lower, upper):
            continue
        following = _after(upper, numeric)
        if patterns.are_chained(lower, upper) and any(map(patterns.could_be_counts, following[:1])):
            return lower, upper
        low, high = quoted(lower.name), quoted(upper.name)
        raise AmbiguousError(
            f"Are {low} and {high} the two ends of an interval that holds each value? "
            + first_rows(lower, upper),
            {
                "Yes: a blank is an open end": {"values": (lower.name,), "upper": upper.name},
                f"No: fit {low}": {"values": (lower.name,), "upper": None},
                f"No: fit {high}": {"values": (upper.name,), "upper": None, "frequency": None},
            },
        )
    return None


def _interval_counts(lower: Column, upper: Column, numeric: list[Column]) -> str | None:
    counts = next(iter(_after(upper, numeric)), None)
    if counts is None or not patterns.could_be_counts(counts):
        return None
    if patterns.says_frequency(counts) or patterns.are_chained(lower, upper):
        return counts.name
    raise AmbiguousError(
        f"Does {quoted(counts.name)} say how many values fell in each interval? "
        + first_rows(lower, upper, counts),
        {"Yes": {"frequency": counts.name}, "No: each row is one": {"frequency": None}},
    )


def _counts_or_values(values: Column, counts: Column, values_given: bool) -> AmbiguousError:
    x, f = quoted(values.name), quoted(counts.name)
    readings: dict[str, Options] = {
        f"Yes: {values.cell(0)} has frequency {counts.cell(0) or 0}": {
            "values": (values.name,),
            "frequency": counts.name,
        }
    }
    for column in (values,) if values_given else (counts, values):
        if values_given or column is counts or not patterns.labels_the_rows(column):
            words = f"No: each row is one value of {quoted(column.name)}"
            readings[words] = {"values": (column.name,), "frequency": None}
    shown = sorted((values, counts), key=lambda column: column.position)
    return AmbiguousError(
        f"Does {f} say how often each {x} occurred? {first_rows(*shown)}", readings
    )


def _may_be_counted(reading: Reading, values: Column, counts: Column) -> bool:
    if not patterns.could_be_counted(values, counts):
        return False
    later = _after(counts, reading.columns.values())
    others = [each for each in later if each.is_numeric or censoring.could_be_flags(each)]
    # 1, 2, 3 before several measurements is far more often their row numbers.
    numbered = patterns.labels_the_rows(values) and (values.values[0] == 1 or not values.is_named)
    return not (numbered and others) or any(
        patterns.is_worked_from(each, values, counts)
        or (censoring.names_the_censored(each) and censoring.counts_values(each))
        for each in others
    )


def _may_follow_counts(values: Column, counts: Column) -> bool:
    in_order = (np.diff(values.values) >= 0).all() and np.mean(counts.values == 1) >= 1 / 3
    return patterns.labels_the_rows(values) or (
        bool(in_order) and not censoring.could_be_flags(counts) and counts.values.min() > 0
    )


def _frequencies(
    reading: Reading, pairs: list[tuple[Column, Column]], values_given: bool
) -> tuple[Column, Column] | None:
    for values, counts in pairs:
        if patterns.are_classes(values) and patterns.could_be_counts(counts):
            return values, counts
        if _may_be_counted(reading, values, counts):
            raise _counts_or_values(values, counts, values_given)
    return None


def _stated_frequencies(
    reading: Reading, numeric: list[Column], given: Column | None
) -> tuple[Column, Column] | None:
    counts = next((each for each in numeric if patterns.says_frequency(each)), None)
    others = [each for each in numeric if each is not counts]
    if counts is None or counts is given or not (given or others):
        return None
    before = [each for each in others if each.position < counts.position] or others
    measured = [each for each in before if not patterns.labels_the_rows(each)]
    values = given or (measured[0] if measured else before[-1])
    if patterns.says_row_numbers(values) and not given:
        return None
    if not patterns.could_be_counts(counts) and not counts.problem and len(reading.places) > 1:
        raise _counts_or_values(values, counts, given is not None)
    return values, counts


def _ask_if_one_list(reading: Reading, numeric: list[Column]) -> None:
    if (
        len(numeric) == len(reading.columns) > 1
        and not any(column.is_named or column.problem for column in numeric)
        and not any(map(censoring.could_be_flags, numeric))
        and not (len(reading.places) > 2 and patterns.labels_the_rows(numeric[0]))
        and patterns.are_alike(numeric)
    ):
        raise AmbiguousError(
            f"Are these {len(numeric)} columns one list of values? {first_rows(*numeric[:8])}",
            {
                "Yes: fit all the numbers": {"pooled": True},
                "No: fit one column": {"values": (default_values(reading, numeric).name,)},
            },
        )


def _ask_if_serial_numbers(reading: Reading, values: Column, numeric: list[Column]) -> None:
    later = _after(values, numeric)
    if later and patterns.could_be_serial_numbers(values):
        other = default_values(reading, later)
        if not patterns.could_be_serial_numbers(other):
            raise AmbiguousError(
                f"Does {quoted(values.name)} only identify the rows? {first_rows(values, other)}",
                {
                    f"Yes: fit {quoted(other.name)}": {"values": (other.name,)},
                    "No: fit it": {"values": (values.name,)},
                },
            )


def _values_and_counts(reading: Reading, options: Options) -> Roles:
    columns = reading.columns
    given = columns[options["values"][0]] if "values" in options else None
    taken = (options.get("frequency"), options.get("censoring"), options.get("upper"))
    spare = [each for each in columns.values() if each.is_numeric and each.name not in taken]
    spare = [c for c in spare if c is given or not (c.problem and c.is_grouping)] or spare
    numeric = [each for each in spare if each is given or not censoring.is_hinted(each)] or spare
    middles = [b for a, b in pairwise(numeric[:-1]) if patterns.are_midpoints(b, a)]
    working = [a for a, b in pairwise(numeric[1:]) if patterns.restates(a, b)]
    numeric = [each for each in numeric if each is given or each not in middles + working]
    if not numeric and not given:
        raise DataError("Choose the column that holds the values.")
    values = given or default_values(reading, numeric)
    frequency, upper = options.get("frequency"), options.get("upper")
    if not given and (frequency or upper):  # even 0, 1, 2 are values, when their counts are chosen
        before = [
            each for each in numeric if each.position < columns[upper or frequency or ""].position
        ]
        values = before[-1] if before and (upper or len(before) == 1) else values
    pairs = [
        (first, second)
        for first, second in pairwise(numeric)
        if first is values or (not given and first.position < values.position)
    ]
    counted = [at for at, pair in enumerate(pairs) if _may_be_counted(reading, *pair)]
    before_counts = pairs[: counted[0] + 1] if counted else pairs
    if not given and "upper" not in options and (ends := _ends(before_counts, numeric)):
        values, upper = ends[0], ends[1].name
    if "frequency" in options:
        return Roles((values.name,), frequency, upper=upper)
    if upper:
        return Roles((values.name,), _interval_counts(values, columns[upper], numeric), upper=upper)
    two_columns = len(numeric) == 2 and len(numeric[0].present) > 3
    if two_columns and not given and _may_follow_counts(numeric[1], numeric[0]):
        pairs.append((numeric[1], numeric[0]))  # the counts may come first
    found = _stated_frequencies(reading, numeric, given)
    if found := found or _frequencies(reading, pairs, given is not None):
        return Roles((found[0].name,), found[1].name)
    if not given:
        _ask_if_one_list(reading, numeric)
        _ask_if_serial_numbers(reading, values, numeric)
    return Roles((values.name,))


def _with_censoring(reading: Reading, roles: Roles, options: Options, lifetimes: bool) -> Roles:
    values = reading.columns[roles.values[0]]
    if "censoring" in options:
        flags = [reading.columns[name]] if (name := options["censoring"]) else []
        if (
            flags
            and "censored" not in options
            and (
                censoring.counts_values(flags[0])
                if roles.frequency
                else censoring.lists_values(flags[0], values)
            )
        ):
            return replace(roles, censoring=name, censored=(), side=options.get("side", "right"))
    elif roles.upper or not values.is_numeric:
        flags = []
    else:
        spare = [each for each in reading.columns.values() if each.name not in roles.names]
        if roles.frequency:
            ask_if_life_table(values, reading.columns[roles.frequency], spare, lifetimes)
        flags = [each for each in spare if censoring.is_hinted(each)] or [
            each for each in spare if may_mark_censoring(each, values, lifetimes)
        ]
        if not flags and not roles.frequency:
            ask_if_listed_apart(values, spare, lifetimes)
    if not flags:
        return roles
    marks = options.get("censored") or (
        censoring.stated_marks(flags[0]) if len(flags) == 1 else None
    )
    if marks is None:
        raise which_marks(values, flags[:_MOST_FLAG_COLUMNS], "censoring" in options)
    side = options.get("side", "left" if censoring.is_left(flags[0], marks) else "right")
    return replace(roles, censoring=flags[0].name, censored=marks, side=side)


def choose_roles(reading: Reading, options: Options, lifetimes: bool = False) -> Roles:
    """The roles that `options` give, with the rest worked out. A doubt raises AmbiguousError.

    For a model of `lifetimes`, any column that splits the rows in two may record censoring.
    """
    named = (options.get("frequency"), options.get("censoring"), options.get("upper"))
    reading.require(*options.get("values", ()), *filter(None, named))
    if options.get("pooled"):
        return Roles(options.get("values") or tuple(reading.numeric_names), pooled=True)
    if "values" in options and len(options["values"]) != 1:
        return Roles(options["values"], options.get("frequency"))
    if len(reading.columns) == 1:
        return Roles(tuple(reading.columns))
    roles = _with_censoring(reading, _values_and_counts(reading, options), options, lifetimes)
    return roles.with_answers(options)
