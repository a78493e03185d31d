"""How far a row's label sets it apart from the observations round it."""

import re
from collections import Counter
from enum import IntEnum
from functools import cached_property
from itertools import groupby
from statistics import mode

from mle_core.reading.cells import MISSING, is_serial, pattern

_DIGITS = re.compile(r"\d+")
_COUNTER = re.compile(r"\d+|(?<![^\W\d_])[^\W\d_](?![^\W\d_])")
_LABELS_TO_JUDGE_BY = 30
_NAMES_THAT_SET_A_RULE = 4


class Sign(IntEnum):
    SERIAL = 0
    """It carries on a series: D after C, or Plot 4 after Plot 3."""
    NONE = 1
    """The row has no label."""
    NAME = 2
    """A word among words, which could be anyone's name."""
    ODD = 3
    """It breaks a series, or recurs among names that do not."""
    DISPLACED = 4
    """It stands where a number belongs, or in a column that is otherwise empty."""


def _follows(before: str, after: str) -> bool:
    """B after A, Plot B after Plot A, or Ben after Anna."""
    if not before or not after:
        return False
    at = -1 if before[:-1] == after[:-1] else 0
    return ord(after[at]) - ord(before[at]) == 1


def _form(label: str) -> tuple[bool, ...]:
    return label.istitle(), label.isupper(), label.isalpha(), " " in label


class Labels:
    """One column of them."""

    def __init__(self, cells: list[str], is_named: bool, trails: bool) -> None:
        """`trails` says that the column comes after the numbers, where remarks and marks go."""
        self.cells, self.is_named, self.trails = cells, is_named, trails
        shapes = [pattern(cell) for cell in cells[:2]]
        self.series = shapes[0] if len(set(shapes)) == 1 and is_serial(shapes[0]) else None
        self.stem = _DIGITS.sub("9", cells[0])

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter(self.cells)

    def sign(self, row: int) -> Sign:
        cells, label = self.cells, self.cells[row]
        if label in MISSING:
            return Sign.NONE
        if cells[0] in MISSING and cells[min(1, len(cells) - 1)] in MISSING:
            return Sign.NAME if self.is_named else Sign.DISPLACED
        before, after = cells[max(row - 1, 0) : row], cells[row + 1 : row + 2]
        heads_a_group = after == [""] == cells[1:2]  # as under a merged cell
        if label in (*before, *after) or heads_a_group:
            return Sign.SERIAL
        if cells[1:2] == [""]:
            return Sign.NAME if self.trails and self.is_named else Sign.ODD
        if self.series:
            if pattern(label) != self.series:
                return Sign.ODD
            numbered = "9" in self.series and _DIGITS.sub("9", label) == self.stem
            lettered = _follows("".join(before), label) or _follows(label, "".join(after))
            return Sign.SERIAL if numbered or lettered else Sign.NAME
        if row > 2 and all(_follows(cells[at - 1], cells[at]) for at in range(row - 2, row + 1)):
            return Sign.SERIAL
        above = cells[max(row - _LABELS_TO_JUDGE_BY, 0) : row]
        if row > 2 and 0 < 2 * len(set(above) - MISSING) <= len(above):  # a few groups
            opening = [group for group, _ in groupby(cells[:_LABELS_TO_JUDGE_BY])][:4]
            if cells[0] in opening[1:]:  # in no order
                return Sign.SERIAL if self.counts[label] > 1 else Sign.ODD
            if label not in above:
                return Sign.ODD
        recurs = self.counts[label] > 1 and all(self.counts[cell] == 1 for cell in cells[:2])
        return Sign.ODD if recurs else Sign.NAME

    def in_series(self) -> list[bool]:
        """Whether each label differs from the commonest kind only in its numbers and letters."""
        stems = [_COUNTER.sub("9", cell) for cell in self.cells]
        usual = mode(stems)
        return ["9" not in usual or stem == usual or stem in MISSING for stem in stems]

    def is_unusual(self, row: int) -> bool:
        """Whether a name is longer than those above, or is last and breaks their form or order."""
        label, above = self.cells[row], self.cells[max(row - _LABELS_TO_JUDGE_BY, 0) : row]
        if len(label) > max(map(len, above), default=0) + 1:
            return True
        if len(set(above)) < _NAMES_THAT_SET_A_RULE or row + 1 < len(self.cells):
            return False
        forms = set(map(_form, above))
        in_order = above == sorted(above) and label < above[-1]
        return in_order or (len(forms) == 1 and _form(label) not in forms)
