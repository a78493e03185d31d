"""A column that marks censored values, and which of its entries does."""

import math
import re
from collections import Counter

import numpy as np
from numpy.typing import NDArray

from mle_core.errors import DataError
from mle_core.reading.columns import YES_AND_NO, Column
from mle_core.reading.notation import quoted
from mle_core.reading.patterns import could_be_counts

BLANK = ""
Marks = tuple[str, ...]
"""The entries that mark a censored value."""

_MOST_LEVELS = 4
# These words settle a meaning, or prompt the question. No other word is taken to mean anything.
_CENSORED = re.compile(r"(?:is[ _]|right[ _-]|left[ _-])?censored\??|[<>+]")
_STILL_GOING = re.compile(r"alive|suspended|running|survived")
_ENDED = re.compile(r"(?:event|failed|failure|died|dead|death|uncensored|not censored)\??")
_HINT = re.compile(r"\b(?:status|event|fail|died|dead|death\b|delta\b|observed)|cens(?!us)")
_LEGEND = re.compile(r"(\w+) ?[=:] ?([^\W\d]+(?: censored)?)")
_CODES = ({"0", "1"}, {"1", "2"}, {"-1", "1"})


def entries(column: Column) -> NDArray[np.object_]:
    """Each cell as a lower-case word, or BLANK."""
    if column.text is not None:
        return np.array([(cell or BLANK).lower() for cell in column.text], dtype=object)
    distinct, which = np.unique(column.values, return_inverse=True)
    words = [BLANK if math.isnan(value) else f"{value:.15g}" for value in distinct.tolist()]
    return np.array(words, dtype=object)[which]


def levels(column: Column) -> tuple[str, ...]:
    """The kinds of entry, if there are few. A blank is one beside a single other, or if usual."""
    opening = column.values[:100] if column.text is None else column.text[:100]
    if len({str(each).lower() for each in opening.tolist()}) > _MOST_LEVELS + 1:
        return ()
    found = set(cells := entries(column))
    kinds = sorted(found - {BLANK})
    if not 0 < len(kinds) <= _MOST_LEVELS:
        return ()
    if len(kinds) == 1 and BLANK in found:
        return kinds[0], BLANK
    # Links give a meaning by its place, so this order stays as it is.
    for pair in YES_AND_NO:
        if set(kinds) <= set(pair):
            ends = re.fullmatch("status|event|failed|died|dead|observed|delta", column.name.lower())
            return pair[::-1] if ends else pair
    kinds.sort(key=lambda kind: kind != "censored" and not _STILL_GOING.fullmatch(kind))
    times = Counter(cells if BLANK in found and not column.is_numeric else ())
    usual = 1 < times[BLANK] == max(times.values())
    return (*kinds, BLANK) if len(kinds) == 1 or usual else tuple(kinds)


def spoken(column: Column, level: str) -> str:
    """A kind of entry, spelt as the column spells it."""
    cells = () if column.text is None else filter(None, column.text)
    written = next((cell for cell in cells if cell.lower() == level), level)
    return quoted(written) if level else "a blank"


def meanings(column: Column) -> dict[str, Marks]:
    """Each way to read the column, in words."""
    kinds = levels(column)
    if not kinds:
        found = sorted(set(entries(column)) - {BLANK})
        examples = f" It has {', '.join(map(quoted, found[:5]))}." if found else ""
        raise DataError(
            f"The censoring column {quoted(column.name)} should have two kinds of entry, "
            f"such as 0 and 1.{examples} Correct it or choose another column."
        )
    if len(kinds) == 2:
        return {f"{spoken(column, kind)} means censored": (kind,) for kind in kinds}
    return {
        f"all but {spoken(column, kind)} mean censored": tuple(
            each for each in kinds if each != kind
        )
        for kind in kinds
    } | {f"only {spoken(column, kind)} means censored": (kind,) for kind in kinds}


def _says_censored(word: str) -> bool | None:
    if _CENSORED.fullmatch(word) or _STILL_GOING.fullmatch(word):
        return True
    return False if _ENDED.fullmatch(word) else None


def stated_marks(column: Column) -> Marks | None:
    """The censored entry, where the heading and the entries leave no doubt of it."""
    kinds, heading = levels(column), column.name.lower()
    if len(kinds) != 2:
        return None
    legend = dict(_LEGEND.findall(heading))
    said = [_says_censored(legend.get(kind, kind)) for kind in kinds]
    if said == [None, None] and not _STILL_GOING.fullmatch(heading):
        ticked = kinds[0] if kinds[1] == BLANK and len(kinds[0]) == 1 else None
        answers = next((pair for pair in YES_AND_NO if set(kinds) - {BLANK} <= set(pair)), None)
        yes = answers[0] if answers else ticked
        said = [_says_censored(heading) if kind == yes else None for kind in kinds]
    if said[0] == said[1]:
        return None
    return (kinds[0] if said[0] or said[1] is False else kinds[1],)


def is_left(column: Column, marks: Marks) -> bool:
    return marks == ("<",) or column.name.lower().startswith("left")


def is_hinted(column: Column) -> bool:
    """Whether the heading or an entry speaks of censoring."""
    kinds = levels(column)
    coded = not column.is_numeric or all(kind in ("", "-1", "0", "1", "2") for kind in kinds)
    if not kinds or not coded or (column.is_numeric and len(kinds) > 3):
        return False
    heading = column.name.lower().replace("_", " ")
    if column.is_numeric and len(kinds) > 2:
        return "status" in heading or "cens" in heading
    return bool(_HINT.search(heading)) or any(_says_censored(kind) is not None for kind in kinds)


def could_be_flags(column: Column) -> bool:
    """Whether it splits the rows in two, as a column of censoring marks would."""
    kinds = levels(column)
    if len(kinds) != 2 or len(column.values) < 3:
        return False
    present = set(entries(column))
    if column.is_numeric:
        return present in _CODES or present == {"1", BLANK}
    return len(present) > 1


def could_be_outcomes(column: Column) -> bool:
    """Whether a few words recur in it, as `died`, `alive` and `lost` would."""
    kinds = () if column.is_numeric or column.is_unreadable else levels(column)
    return 2 < len(kinds) <= len(column.values) / 2


def share_a_limit(kinds: NDArray[np.object_], values: NDArray[np.float64], limit: float) -> bool:
    """Whether rows of one kind pile up at a value, as at a test's end or a detection limit."""
    there, elsewhere = kinds[values == limit], values[values != limit]
    if len(there) < 2 or len(set(there)) > 1:
        return False
    seldom_tied = len(there) > 2 and len(np.unique(elsewhere)) > 0.8 * len(elsewhere)
    return seldom_tied or len(there) == np.sum(kinds == there[0])


def could_be_limits(column: Column, mark: str, values: Column) -> bool:
    """Whether the marked values are the least and then some are tied, or are all below the rest."""
    marked = entries(column) == mark
    low, rest = values.values[marked], values.values[~marked]
    if not len(low) or not len(rest) or np.fmin.reduce(low) > np.fmin.reduce(rest):
        return False
    return bool(
        2 * len(np.unique(low)) <= len(low) or (len(low) < len(rest) and low.max() < rest.min())
    )


def names_the_censored(column: Column) -> bool:
    return bool(_says_censored(column.name.lower()))


def counts_values(column: Column) -> bool:
    """Whether it could say how many were censored at each value, as in a life table."""
    if not column.is_numeric or not could_be_counts(column) or could_be_flags(column):
        return False
    return bool(np.nanmax(column.values) > (1 if names_the_censored(column) else 2))


def is_uneven(column: Column, values: Column) -> bool:
    """Whether the two are lists of unlike lengths, or take turns, and are not pairs with gaps."""
    here, there = ~np.isnan(column.values), ~np.isnan(values.values)
    unbroken = all((each[:-1] >= each[1:]).all() for each in (here, there))
    return bool(not (here & there).any() or (unbroken and (here != there).any()))


def lists_values(column: Column, values: Column) -> bool:
    """Whether it could hold the censored values themselves, in place of marks."""
    if not (column.is_numeric and column.is_plain and values.is_plain):
        return False
    if not (is_uneven(column, values) or names_the_censored(column)):
        return False
    return not np.isin(column.present, (-1, 0, 1, 2)).all()
