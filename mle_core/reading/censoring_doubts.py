"""When another column may record censoring, and the question to ask about it."""

from collections import Counter

import numpy as np

from mle_core.reading import censoring, patterns
from mle_core.reading.columns import Column, first_rows
from mle_core.reading.notation import quoted
from mle_core.reading.options import AmbiguousError, Options


def may_mark_censoring(flags: Column, values: Column, lifetimes: bool) -> bool:
    in_two = censoring.could_be_flags(flags)
    if not (in_two or censoring.could_be_outcomes(flags)) or patterns.says_row_numbers(flags):
        return False
    if values.problem or np.nanmin(values.values) < 0:
        return False
    entries, x = censoring.entries(flags), values.values
    limits = (limit for limit in (np.nanmax(x), np.nanmin(x)) if limit > 0)
    if in_two and any(censoring.share_a_limit(entries, x, limit) for limit in limits):
        return True
    if not lifetimes:
        return False
    # Groups that were planned are of one size. Outcomes seldom are.
    sizes = Counter(entries.tolist())
    if len(set(sizes.values())) > 1:
        return True
    first = entries == entries[0]
    overlap = (x[first] > np.fmin.reduce(x[~first])).any()
    in_blocks = np.count_nonzero(entries[1:] != entries[:-1]) < len(sizes)
    return in_two and not (in_blocks and overlap and flags.position < values.position)


def which_marks(values: Column, flags: list[Column], chosen: bool) -> AmbiguousError:
    readings: dict[str, Options] = {}
    below: dict[str, Options] = {}
    for column in flags:
        for words, marks in censoring.meanings(column).items():
            answer: Options = {"censoring": column.name, "censored": marks}
            readings[f"In {quoted(column.name)}, {words}"] = answer
            if len(marks) == 1 and censoring.could_be_limits(column, marks[0], values):
                mark = censoring.spoken(column, marks[0])
                less = f"In {quoted(column.name)}, {mark} means less than the number"
                below[less] = answer | {"side": "left"}
    if not chosen:
        readings["None is censored"] = {"censoring": None}
    return AmbiguousError(
        f"Which values of {quoted(values.name)} are censored, that is, had not ended when last "
        f"seen{', or were too small to measure' * bool(below)}? {first_rows(values, *flags)}",
        readings | below,
    )


def ask_if_listed_apart(values: Column, spare: list[Column], lifetimes: bool) -> None:
    """The lifetimes that ended may stand in one column, and the others in the next."""
    others = [each for each in spare if each.is_numeric and not patterns.labels_the_rows(each)]
    if len(others) != 1 or not censoring.lists_values(other := others[0], values):
        return
    if censoring.names_the_censored(other) or (lifetimes and censoring.is_uneven(other, values)):
        settled: Options = {"values": (values.name,)}
        raise AmbiguousError(
            f"Does {quoted(other.name)} list more values, which had not ended when last seen? "
            + first_rows(values, other),
            {
                "Yes: they are censored": settled | {"censoring": other.name},
                f"No: fit only {quoted(values.name)}": settled | {"censoring": None},
            },
        )


def ask_if_life_table(values: Column, counts: Column, spare: list[Column], lifetimes: bool) -> None:
    for other in spare:
        named = censoring.names_the_censored(other)
        if not (values.is_plain and (named or lifetimes) and censoring.counts_values(other)):
            continue
        follows = other.position == counts.position + 1
        if named or (follows and not patterns.is_worked_from(other, values, counts)):
            settled: Options = {"values": (values.name,), "frequency": counts.name}
            raise AmbiguousError(
                f"Does {quoted(other.name)} say how many were last seen, still going, at each "
                f"{quoted(values.name)}? {first_rows(values, counts, other)}",
                {
                    "Yes: they are censored": settled | {"censoring": other.name},
                    "No: leave it out": settled | {"censoring": None},
                },
            )
