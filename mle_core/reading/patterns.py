"""What a column's numbers suggest that it is: row numbers, counts, or the ends of intervals."""

import re

import numpy as np

from mle_core.numerics.arrays import Array
from mle_core.reading.columns import Column

# A heading can spare a question by stating a column's part. Without one, the numbers decide.
_ROW_NUMBER_NAME = re.compile(
    r"(?:.*[ _])?(?:id|no\.?|nr\.?|#)|index|obs\w*|row\w*"
    r"|subject|patient|trial|sample|run|unnamed.*",
    re.IGNORECASE,
)
_FREQUENCY_NAME = re.compile(r"freq(?:uency|uencies|s|\.)?(?: ?\(f\))?", re.IGNORECASE)
_END_NAMES = re.compile(
    r"(?:.*\W)?(?:lower|low|lo|left|l|from|start)(?:\W.*)?\n(?:.*\W)?(?:upper|high|hi|right|r|u|to|end)"
    r"(?:\W.*)?",
    re.IGNORECASE,
)
_MOST_IRREGULAR_CLASSES = 50
_ROWS_BEYOND_CHANCE = 6
_MANY = 20
_LEAST_SERIAL_NUMBER = 10_000


def _is_whole(values: Array) -> bool:
    return bool((values == np.floor(values)).all())


def _has_even_steps(values: Array) -> bool:
    """Most steps are the smallest one: a frequency table skips the values that never came up."""
    steps = np.abs(np.diff(values))
    return len(steps) > 1 and 3 * np.isclose(steps, steps.min(), atol=0).sum() >= 2 * len(steps)


def _are_years(values: Array) -> bool:
    return _is_whole(values) and values.min() >= 1800 and values.max() <= 2100


def says_row_numbers(column: Column) -> bool:
    return _ROW_NUMBER_NAME.fullmatch(column.name) is not None


def says_frequency(column: Column) -> bool:
    return _FREQUENCY_NAME.fullmatch(column.name) is not None


@np.errstate(all="ignore")
def labels_the_rows(column: Column) -> bool:
    """Whether it holds row numbers, years, group codes or a clock's even ticks."""
    values = column.present
    if len(values) < 2:
        return False
    if column.ranges is not None:
        return bool(column.ranges.inexact.all()) and _are_years(values)
    if column.counts_the_lines:
        return True
    steps = np.diff(values)
    if len(values) > 3 and steps[0] > 0 and np.allclose(steps, steps[0], atol=0):
        return True
    if not _is_whole(values):
        return False
    if says_row_numbers(column):
        return True
    if len(values) == 2:
        return values[0] in (0, 1) and steps[0] == 1
    counting = (steps > 0) | ((steps < 0) & (values[1:] == values[0]) & (values[0] in (0, 1)))
    if counting.all() and 3 * np.count_nonzero(steps == 1) >= 2 * np.count_nonzero(steps > 0) > 0:
        return bool(((steps[1:] == 1) & (steps[:-1] == 1)).any() or (steps < 0).any())
    if values[0] == 1 and len(values) > 4 and (steps > 0).all() and np.mean(steps == 1) >= 0.5:
        return True  # some rows have been deleted
    if values[0] == 1 and steps.any() and np.isin(steps, (0, 1)).all():
        sizes = np.unique(values, return_counts=True)[1]
        return bool(sizes.min() > 1)
    return (_are_years(values) and bool((steps == -1).all())) or (
        len(values) > 4 and bool((np.sort(values) == np.arange(1, len(values) + 1)).all())
    )


def was_set(column: Column) -> bool:
    """Whether it was chosen and not measured: a constant, doses, years, or a logger's times."""
    values = column.present
    if not column.is_plain or len(values) < 4 or ((steps := np.diff(values)) < 0).any():
        return False
    if not steps.all():
        sizes = np.unique(values, return_counts=True)[1]
        return bool(sizes.min() == sizes.max())
    usual = np.median(steps)
    return _are_years(values) or (len(values) > 4 and bool((abs(steps - usual) < usual / 10).all()))


def could_be_serial_numbers(column: Column) -> bool:
    """Whether it has long whole numbers that open alike, and are neither round nor repeated."""
    values = column.values[:1000]
    if not column.is_plain or column.unit or len(values) < 3 or not _is_whole(values):
        return False
    long_and_alike = _LEAST_SERIAL_NUMBER <= values.min() > values.max() / 1.25
    return bool(long_and_alike and (values % 10).any() and len(np.unique(values)) == len(values))


def could_be_counts(column: Column) -> bool:
    values = column.present
    return column.is_plain and len(values) > 1 and values.min() >= 0 and _is_whole(values)


def could_be_shares(column: Column) -> bool:
    values = column.present
    if not column.is_plain or len(values) < 3 or values.min() < 0:
        return False
    return bool(np.isclose(values.sum(), [1, 100], rtol=0.004).any())


def are_shares(column: Column) -> bool:
    return could_be_shares(column) and (
        "%" in column.name + column.unit or not could_be_counts(column)
    )


def are_classes(column: Column) -> bool:
    """Whether its ranges are those of a frequency table: closed throughout, or open at an end."""
    ranges = column.ranges
    if ranges is None or not ranges.in_order or labels_the_rows(column) or says_row_numbers(column):
        return False
    values = column.present
    return bool(ranges.closed.any()) or (_is_whole(values) and _has_even_steps(np.unique(values)))


@np.errstate(all="ignore")
def could_be_counted(column: Column, counts: Column) -> bool:
    """Whether `counts` could say how often each value of `column` came up."""
    values, times = column.present, counts.present
    if len(values) < 2 or not (could_be_counts(counts) or could_be_shares(counts)):
        return False
    if says_row_numbers(column) or _are_years(values) or set(times[:1000].tolist()) == {0, 1}:
        return False
    if column.ranges is not None and column.text is not None:
        return len(set(column.text.tolist())) == len(column.text)
    steps = np.diff(values)
    if len(values) == 2:
        return values.tolist() in ([0, 1], [1, 2])
    if len(values) > _MOST_IRREGULAR_CLASSES:
        # Many counts rise and fall smoothly. Measurements beside their row numbers do not.
        smooth = np.mean(np.diff(times) ** 2) < np.var(times)
        if not smooth and np.mean(times <= 1) < 0.5:
            return False
    if (steps > 0).all():
        # With uneven steps, it takes more than being in order, as any three rows may be.
        changes = np.diff(times)
        shaped = (changes < 0).all() if len(values) == 3 else not (changes > 0).all()
        # Nor is 163 seen 60 times and 171 seen 66 times, with nothing ever between them.
        level = _MANY <= times.min() > times.max() / 2 and (values % 5).any() and steps.min() > 1
        whole = _is_whole(values) and not level
        return _has_even_steps(values) or bool(shaped and (whole or 1 in times))
    if (steps < 0).all():
        return _has_even_steps(values)
    if (steps >= 0).all():  # a time may have one row for failures and one for survivors
        return len(values) > 3 and 1 in times and not labels_the_rows(column)
    spacing = np.diff(np.sort(values))
    if (np.diff(times) <= 0).all() and _is_whole(values):  # the commonest first
        return bool(spacing.min() == 1 and _has_even_steps(np.sort(values)))
    return len(values) > 4 and bool((spacing == 1).all())


@np.errstate(all="ignore")
def is_worked_from(other: Column, values: Column, counts: Column) -> bool:
    """Whether `other` is a frequency table's working: shares, running totals, or f times x."""
    x, f = values.values, counts.values
    shape = other.values / other.values.max()
    return any(np.allclose(each / each.max(), shape, atol=0.05) for each in (f, f.cumsum(), f * x))


@np.errstate(all="ignore")
def restates(column: Column, counts: Column) -> bool:
    """Whether it holds the running totals of `counts`, or their shares."""
    f, values = counts.values, column.values
    if len(f) < 3 or not (values[0] == f[0] or values[-1] == f[-1] or could_be_shares(column)):
        return False
    if not could_be_counts(counts) or (values == f).all():
        return False
    totals = (values == np.cumsum(f)).all() or (values == np.cumsum(f[::-1])[::-1]).all()
    shares = (abs(values / whole - f / f.sum()) <= 0.005 for whole in (1, 100))
    return bool(totals or any(each.all() for each in shares))


@np.errstate(all="ignore")
def are_midpoints(column: Column, classes: Column) -> bool:
    if (ranges := classes.ranges) is None:
        return False
    lower, upper, values = (each[ranges.closed] for each in (*ranges[:2], column.values))
    return len(values) > 1 and bool((abs(2 * values - lower - upper) <= (upper - lower) / 4).all())


def are_chained(lower: Column, upper: Column) -> bool:
    """Whether each interval starts where the last ended, or a fixed small step later."""
    gaps = lower.values[1:] - upper.values[:-1]
    widths = (upper.values - lower.values)[1:-1]
    return (
        len(gaps) > 1
        and bool(np.allclose(gaps, gaps[0]))
        and bool(0 <= gaps[0] < widths.min())
        and gaps[0] <= 1
    )


@np.errstate(all="ignore")
def could_be_ends(lower: Column, upper: Column) -> bool:
    if not (lower.could_hold_ends and upper.could_hold_ends) or says_row_numbers(lower):
        return False
    low, high = lower.values, upper.values
    both = ~np.isnan(low + high)
    if (low > high).any() or not (low < high).any():
        return False
    if _END_NAMES.fullmatch(f"{lower.name}\n{upper.name}".replace("_", " ")):
        return True
    if len(low) < 3 or np.nanmax(low) < np.nanmin(high):
        return False
    if are_chained(lower, upper):
        return True
    if (np.diff(low) == 1).all():
        return False
    if (np.isnan(low) != np.isnan(high)).any():
        return True
    low, high = low[both], high[both]
    # Ends rise and fall together, and one inspection's time ends some intervals and starts others.
    together = np.corrcoef(low, high)[0, 1] > 0.5
    shared = np.isin(high, low).mean() >= 0.5
    return bool(shared or (together and ((low == high).any() or len(low) >= _ROWS_BEYOND_CHANCE)))


@np.errstate(all="ignore")
def are_alike(columns: list[Column]) -> bool:
    """Whether the columns cover one range, as they do where a long list is printed in a block."""
    values = [column.present for column in columns]
    if not all(map(len, values)):
        return False
    read_across = np.column_stack([column.values for column in columns]).ravel()
    read_down = np.concatenate(values)
    if any((np.diff(each[~np.isnan(each)]) >= 0).all() for each in (read_across, read_down)):
        return len(columns) > 2
    middles = [np.median(each) for each in values]
    return bool(np.ptp(middles) <= 2 * np.median([np.ptp(each) for each in values]))
