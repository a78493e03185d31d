"""Whether a covariate's cells name groups, where they look like numbers or like gaps."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mle_core.reading.cells import MISSING
from mle_core.reading.columns import Column
from mle_core.reading.notation import could_be_number, quoted
from mle_core.reading.options import AmbiguousError, GroupAnswer
from mle_core.reading.table import Reading


def _is_group(
    column: Column, word: str, answers: Sequence[GroupAnswer], question: str, yes: str, no: str
) -> bool:
    group, other = (column.position, word, True), (column.position, word, False)
    if group not in answers and other not in answers:
        raise AmbiguousError(question, {yes: {"groups": (group,)}, no: {"groups": (other,)}})
    return group in answers


def _names_groups(column: Column, answers: Sequence[GroupAnswer]) -> bool:
    if column.is_grouping or not (column.is_numeric or column.is_unreadable):
        return True
    if column.text is None:
        return False
    kinds = [cell for cell in dict.fromkeys(column.written) if cell not in MISSING]
    kinds.sort(key=could_be_number)
    if could_be_number(kinds[-1]) and 2 * len(kinds) > len(column.written):
        return False  # measurements, of which a few are mistyped
    question = (
        f"Not every entry of {quoted(column.name)} is one number. Do they name groups? "
        f"They are {', '.join(map(quoted, kinds[:6]))}{' …' if len(kinds) > 6 else '.'}"
    )
    yes, no = f"Yes: {len(kinds):,} groups", "No: they should be numbers"
    return _is_group(column, "", answers, question, yes, no)


def groups_in(
    reading: Reading, column: Column, answers: Sequence[GroupAnswer]
) -> NDArray[np.object_] | None:
    """Each row's group, with None for a gap. A column of numbers has none."""
    if not _names_groups(column, answers):
        return None
    # `None` may be a treatment and `NA` a continent, unless the table's numbers have such gaps too.
    gaps = {"", *(each.first_gap for each in reading.columns.values())}
    for word in sorted(MISSING.intersection(column.written) - gaps):
        question = f"In {quoted(column.name)}, does {quoted(word)} name a group?"
        yes, no = "Yes: keep its rows", "No: the group is missing, so leave them out"
        if not _is_group(column, word, answers, question, yes, no):
            gaps.add(word)
    return np.array([None if cell in gaps else cell for cell in column.written], dtype=object)
