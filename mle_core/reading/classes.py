"""Ranges as written, to the intervals (lower, upper] of a `Sample`."""

from itertools import compress, product

import numpy as np

from mle_core.formatting import in_words
from mle_core.numerics.arrays import Array
from mle_core.reading.bounds import bounds_of, open_end
from mle_core.reading.cells import split_unit
from mle_core.reading.columns import Column, Ranges
from mle_core.reading.notation import quoted
from mle_core.reading.options import AmbiguousError, ClassEnds, Options, TableEnd

_NOTATION = ("over", "under")  # the manual gives these as ways to write an open class


def _written(lower: float, upper: float) -> str:
    if np.isinf(lower):
        return f"up to {upper:.10g}"
    return f"{lower:.10g} and over" if np.isinf(upper) else f"{lower:.10g} to {upper:.10g}"


def _may_be_one_value(column: Column, ranges: Ranges, row: int, inner: int) -> bool:
    """Words are not understood. Several make a comparison, but `above 4` is like `exactly 4`."""
    cell, value = column.cell(row), column.values[row]
    if not ranges.inexact[row] or bounds_of(cell) or not (numeral := open_end(cell)):
        return False
    if ranges.upper[row] == 0:  # most quantities have nothing below it
        return True
    if value in (ranges.lower[inner], ranges.upper[inner]):  # its neighbour reaches that value
        return False
    before, _, after = cell.partition(numeral)
    if before.strip().casefold() in _NOTATION:
        return False
    one_word = after.strip(" .").isalpha() and (" " in after or bool(split_unit(cell)[1]))
    return len(before.split()) == 1 if before else one_word


def with_ends_settled(
    column: Column, ranges: Ranges, open_ends: tuple[TableEnd, ...] | None
) -> Ranges:
    """A first or last class in words is open, unless it may be one value: that is asked about."""
    read = np.flatnonzero(~np.isnan(ranges.lower)).tolist()
    if len(read) < 2:
        return ranges
    pairs: dict[TableEnd, list[int]] = {"first": read[:2], "last": read[:-3:-1]}
    ends = {end: pair[0] for end, pair in pairs.items() if _may_be_one_value(column, ranges, *pair)}
    rows = list(ends.values())
    cells = [column.cell(row) for row in rows]
    if rows and open_ends is None:
        meanings = [
            (f"exactly {column.values[row]:.10g}", _written(ranges.lower[row], ranges.upper[row]))
            for row in rows
        ]
        readings: dict[str, Options] = {}
        for are_open in product((True, False), repeat=len(rows)):
            parts = zip(cells, meanings, are_open, strict=True)
            words = ", and ".join(f"{quoted(cell)} is {each[at]}" for cell, each, at in parts)
            readings[words] = {"open_classes": tuple(compress(ends, are_open))}
        raise AmbiguousError(
            f"In {quoted(column.name)}, {in_words([quoted(cell) for cell in cells])} could be one "
            "value, or a class with an open end. Which is meant? If neither, write it as a range.",
            readings,
        )
    exact = [row for end, row in ends.items() if end not in (open_ends or ())]
    settled = ranges.only(slice(None))
    settled.lower[exact] = settled.upper[exact] = column.values[exact]
    return settled


def open_ends_in_words(column: Column, ranges: Ranges) -> list[str]:
    """How each was read. Only its place was understood, so `4 or so` is like `4 or more`."""
    rows = np.flatnonzero(ranges.inexact & ~ranges.closed).tolist()
    return [
        f"{quoted(cell)} taken to have no {'lower' if np.isinf(ranges.lower[row]) else 'upper'} end"
        for row in rows
        if not bounds_of(cell := column.cell(row))
    ]


def _settle_shared_ends(ranges: Ranges, rule: ClassEnds | None) -> None:
    """Of two classes that meet at a whole number, just one holds it. They are in rising order."""
    lower, upper, holds_lower, holds_upper, _ = ranges
    for at in np.flatnonzero((upper[:-1] == lower[1:]) & (upper[:-1] % 1 == 0)):
        if lower[at] == upper[at] or lower[at + 1] == upper[at + 1]:
            first = float(lower[at] == upper[at])
        elif not np.isnan(holds_upper[at]):
            first = holds_upper[at]
        elif not np.isnan(holds_lower[at + 1]):
            first = 1 - holds_lower[at + 1]
        elif rule in ("lower", "upper"):
            first = float(rule == "upper")
        else:
            before, after = (_written(lower[each], upper[each]) for each in (at, at + 1))
            raise AmbiguousError(
                f"This model is for whole numbers. Which class holds {upper[at]:.10g}?",
                {
                    f"The class {after}": {"classes": "lower"},
                    f"The class {before}": {"classes": "upper"},
                },
            )
        holds_upper[at], holds_lower[at + 1] = first, 1 - first


def _close_gaps(ranges: Ranges, rule: ClassEnds | None) -> None:
    """No measurement fell between 10–19 and 20–29, so the values were rounded somehow."""
    lower, upper, closed = ranges.lower, ranges.upper, ranges.closed
    gaps = lower[1:] - upper[:-1]
    if not closed.any() or not (gaps > 0).any():
        return
    step = gaps[gaps > 0].min()
    between_closed = gaps[closed[1:] & closed[:-1]]
    if (
        step > 1.001
        or (between_closed == 0).any()
        or not np.isclose(np.log10(step), round(np.log10(step)))
    ):
        return  # a class with no members is missing
    if rule not in ("rounded", "truncated"):
        at = int(np.flatnonzero(closed)[min(1, closed.sum() - 1)])
        low, high = lower[at], upper[at]
        nearest, down = _written(low - step / 2, high + step / 2), _written(low, high + step)
        raise AmbiguousError(
            f"The classes have gaps between them. Which values belong to {_written(low, high)}?",
            {
                f"{nearest}: they were rounded": {"classes": "rounded"},
                f"{down}: they were rounded down, as ages are": {"classes": "truncated"},
            },
        )
    shift = step / 2 if rule == "rounded" else 0
    # "Over 29" after 20–29 starts where 30 would, and "under 10" ends where 9 would.
    if np.isinf(upper[-1]) and gaps[-1] == 0:
        lower[-1] += step
    if np.isinf(lower[0]) and gaps[0] == 0:
        upper[0] -= step
    lower -= shift
    upper += step - shift


def from_running_totals(ranges: Ranges, counts: Array) -> tuple[Ranges, Array]:
    """Classes such as <10, <20, <30 each hold the one before, so their counts are cumulative."""
    lower, upper, holds_lower, holds_upper, in_words = ranges
    below = bool(np.isinf(lower).all())
    if len(counts) < 3 or not (below or np.isinf(upper).all()):
        return ranges, counts
    ends, holds = (upper, holds_upper) if below else (lower, holds_lower)
    order = np.argsort(ends if below else -ends)
    ends, holds, own = ends[order], holds[order], np.diff(counts[order], prepend=0)
    if (own < 0).any() or not np.diff(ends).all():
        return ranges, counts
    inner = np.append(-np.inf if below else np.inf, ends[:-1])
    holds_inner = np.append(np.nan, 1 - holds[:-1])
    if below:
        return Ranges(inner, ends, holds_inner, holds, in_words), own
    return Ranges(ends, inner, holds, holds_inner, in_words), own


def intervals(
    ranges: Ranges, counted: bool, discrete: bool, rule: ClassEnds | None
) -> tuple[Array, Array]:
    """`counted` says that the rows have frequencies, and `discrete` that values are whole."""
    are_classes = counted and ranges.in_order
    order = slice(None, None, -1 if are_classes and ranges.lower[0] > ranges.lower[-1] else 1)
    ranges = ranges.only(order)
    lower, upper, holds_lower, holds_upper, _ = ranges
    inexact = ranges.inexact
    if discrete:
        if are_classes:
            with np.errstate(invalid="ignore"):
                _settle_shared_ends(ranges, rule)
        else:  # among lifetimes, 6+ was still going at 6
            holds_lower[np.isnan(holds_lower) & np.isinf(upper)] = 0
        lower[inexact] = np.where(holds_lower == 0, np.floor(lower), np.ceil(lower) - 1)[inexact]
        upper[inexact] = np.where(holds_upper == 0, np.ceil(upper) - 1, np.floor(upper))[inexact]
    elif are_classes:
        _close_gaps(ranges, rule)
    return lower[order], upper[order]
