"""The rows among the data that are not data: summaries, found by arithmetic, and notes.

A row's label says how much arithmetic it takes. One that breaks the labels' series needs only to
match a statistic of the rows above; a name among names must match beyond chance.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from mle_core.reading.cells import (
    LABELLED,
    MISSING,
    UNSAVED,
    figure_in,
    is_label,
    is_numeric,
    pattern,
)
from mle_core.reading.columns import Column
from mle_core.reading.grid import Grid, filled
from mle_core.reading.labels import Labels, Sign
from mle_core.reading.layout import Layout, Reason
from mle_core.reading.notation import parse_number
from mle_core.reading.options import AmbiguousError, Options
from mle_core.reading.statistics import BEYOND_CHANCE, MATCH, Statistics, likelihood_ratio

Rows = NDArray[np.intp]
Reference = list[Statistics | None]

# Words only confirm: a row that the arithmetic misses, being out of date perhaps, may name itself.
_SAYS_SO = re.compile(
    r"(?:(?:grand |sub-?)?(?:totals?|sum|Σ)|mean|average|avg|median|variance"
    r"|st(?:d|andard)?\.? ?(?:dev|err)\w*)\W*",
    re.IGNORECASE,
)
_NOTE = re.compile(r"[*†]\s*[^\W\d]|[^\W\d][^:]{0,40}:(?:\s|$)")
_LONGEST_BLOCK = 30
_LONGEST_UNLABELLED_BLOCK = 3
_ROWS_ALL_EXAMINED = 5000
_NAMES_ALL_TRIED = 100
_MOST_VAIN_TRIES = 300
_MOST_GROUPS = 12
_MOST_ROWS_GROUPED = 100_000
_UNLIKELY = 100.0
_LIKELY = 2.0
_UNMATCHED = 0.05
_FAR = 6.0


def _evidence(ratios: list[float]) -> float:
    return math.prod(ratio or _UNMATCHED for ratio in ratios) if any(ratios) else 0.0


def _breaks(grid: Grid, body: list[int]) -> set[int]:
    """The rows that come after a blank line, a ruled one or a repeated heading."""
    if grid.places[body[-1]] - grid.places[body[0]] < len(body):
        return set()
    places, indices = np.array(grid.places), np.array(body)
    gaps = np.diff(places[indices]) > grid.spacing
    hidden = np.isin(places[indices[1:] - 1], list(grid.hidden))
    return set((np.flatnonzero(gaps & ~hidden) + 1).tolist())


class _Search:
    """One pass down the body. Rows are named by their position in it."""

    def __init__(self, grid: Grid, layout: Layout, columns: list[Column]) -> None:
        self.grid, self.layout, self.count = grid, layout, len(layout.body)
        self.numeric = [column for column in columns if column.is_numeric]
        self.labels = [
            Labels([cell or "" for cell in column.text.tolist()], column.is_named)
            for column in columns
            if not column.is_numeric and column.text is not None
        ]
        self.figures = np.column_stack([column.values for column in self.numeric])
        self.displaced: set[int] = set()
        self.is_data: NDArray[np.bool_] = np.invert(np.isnan(self.figures).all(axis=1))
        self.wordy = np.flatnonzero(~self.is_data).tolist()
        self._read_figures()
        self.breaks = _breaks(grid, layout.body)
        self.summaries: dict[int, float] = {}
        self.doubtful: set[int] = set()
        self.notes: set[int] = set()
        self.known: set[tuple[str, ...]] = set()
        """The labels of the summaries so far."""
        self.since = 0
        """The first row after the latest summary."""

    def _read_figures(self) -> None:
        """Find the numbers in cells such as `Mean: 5.3`, and the labels among numbers."""
        for at, column in enumerate(self.numeric):
            if column.text is None:
                continue
            unread = (row for row in np.flatnonzero(np.isnan(column.values)) if column.text[row])
            for row in map(int, unread):
                cell = column.text[row]
                cells = self._cells(row)
                if opens := is_label(cell) and cell == cells[0]:
                    self.displaced.add(row)
                if len(cells) == 1 or not opens:
                    value = parse_number(figure_in(cell), column.mark)
                    self.figures[row, at] = np.nan if value is None else value
                    self.is_data[row] |= value is not None and row not in self.displaced

    def _cells(self, row: int) -> list[str]:
        return filled(self.grid.rows[self.layout.body[row]])

    def _label(self, row: int) -> tuple[str, ...]:
        return tuple(labels.cells[row] for labels in self.labels)

    def _says_so(self, row: int) -> bool:
        return any(_SAYS_SO.fullmatch(cell) for cell in self._cells(row)[:2])

    def has_figure(self, row: int) -> bool:
        return not np.isnan(self.figures[row]).all()

    def _sign(self, row: int) -> Sign:
        if row in self.displaced:
            return Sign.DISPLACED
        numbers = self.figures[max(row - 2, 0) : row + 1, 0].tolist()
        first = row - 1 if self.labels else numbers[0]
        if numbers == [first, first + 1, first + 2]:
            return Sign.SERIAL  # it has the next row number
        if self._label(row) in self.known:
            return Sign.ODD
        signs = {labels.sign(row) for labels in self.labels} - {Sign.NONE}
        return max(signs, default=Sign.NONE)

    def _ends_section(self, row: int) -> bool:
        """Whether the table ends after `row`, or a blank line or a note follows."""
        return row + 1 == self.count or row + 1 in self.breaks or row + 1 in self.notes

    def _is_note(self, row: int, closing: bool) -> bool:
        """For a row with no value. `closing` says that no value comes after it either."""
        cells, index = self._cells(row), self.layout.body[row]
        if all(cell in MISSING for cell in cells):
            return False
        if any(map(is_numeric, cells)) and not closing:
            return False
        if cells[-1].endswith(UNSAVED):
            return self._says_so(row) or self._sign(row) >= Sign.ODD
        if is_numeric(cells[0]) or (len(cells) == 1 and LABELLED.fullmatch(cells[0])):
            return False
        apart = row in self.breaks or row - 1 in self.notes or row - 1 in self.summaries
        if closing and (apart or _NOTE.match(" ".join(cells))):
            return True
        above = self.grid.rows[: self.layout.body[0]]
        if any(_is_sibling(" ".join(cells), " ".join(filled(title))) for title in above[-3:]):
            return True
        if len(self.numeric) + len(self.labels) == 1:
            return False
        if len(cells) > 1:
            return apart and not any(map(is_numeric, cells)) and self._sign(row) != Sign.SERIAL
        short = self.grid.unit == "Line" and self.grid.places[index] not in self.grid.padded
        wordy = len(cells[0].split()) > 1 and self._sign(row) >= Sign.ODD
        return apart or wordy or (short and self._sign(row) != Sign.SERIAL)

    def _groups_above(self, row: int) -> Iterator[Rows]:
        """The sets of rows that a summary here could be of."""
        rows = self.since + np.flatnonzero(self.is_data[self.since : row])
        yield rows
        closing = self.count - row <= _LONGEST_BLOCK
        if closing and self.since:
            yield np.flatnonzero(self.is_data[:row])
        if len(rows) and (self.breaks or self.notes):
            starts = (at for at in range(rows[-1], rows[0], -1) if self._ends_section(at - 1))
            if start := next(starts, None):
                yield rows[rows >= start]
        few = self.count <= _MOST_ROWS_GROUPED
        if self.labels and few and (self._sign(row) >= Sign.ODD or self._says_so(row)):
            rows = np.flatnonzero(self.is_data[:row]) if closing else rows
            cells = self.labels[0].cells
            groups = list(dict.fromkeys(map(cells.__getitem__, rows.tolist())))
            if 1 < len(groups) <= min(_MOST_GROUPS, len(rows) // 2):
                named = np.array(cells[: rows[-1] + 1], dtype=object)[rows]
                yield from (rows[named == group] for group in (groups if closing else groups[-1:]))

    def _references(self, row: int, every: bool = True) -> list[Reference]:
        return [self._statistics(rows, every) for rows in self._groups_above(row) if len(rows) > 1]

    def _statistics(self, rows: Rows, every: bool) -> Reference:
        return [
            None if column.ranges else Statistics.of(self.figures[rows, at], every)
            for at, column in enumerate(self.numeric)
        ]

    def _ratio(self, row: int, references: list[Reference]) -> float:
        figures = self.figures[row].tolist()
        return max((likelihood_ratio(figures, each) for each in references), default=0.0)

    def _block(self, first: int) -> dict[int, float]:
        """The labelled rows from `first` that could be summaries, with the ratio for each."""
        references = self._references(first) if first < self.count else []
        block = {}
        for row in range(first, min(first + _LONGEST_BLOCK, self.count)):
            if row in self.notes:
                continue
            sign, says_so = self._sign(row), self._says_so(row)
            if (sign <= Sign.NONE and not says_so) or not self.has_figure(row):
                break
            ratio = self._ratio(row, references)
            after_odd = self._sign(first) >= Sign.ODD and not self._ends_section(row)
            if sign == Sign.NAME and ratio <= (_LIKELY if after_odd else 0) and not says_so:
                break
            block[row] = ratio
        return block

    def _is_unlike_data(self, row: int) -> bool:
        return any(
            column and (column.is_finer(value) or column.distance(value) > _FAR)
            for reference in self._references(row, every=False)[:1]
            for column, value in zip(reference, self.figures[row].tolist(), strict=True)
            if not math.isnan(value)
        )

    def _accept(self, block: dict[int, float]) -> None:
        """Rows up to the last that is vouched for are summaries, and the others are in doubt."""
        closes = self._ends_section(max(block))

        def is_vouched_for(row: int) -> bool:
            if self._sign(row) >= Sign.ODD:
                return bool(block[row]) or self._says_so(row)
            return block[row] >= _LIKELY or (bool(block[row]) and (closes or self._says_so(row)))

        vouched = [row for row in block if is_vouched_for(row)]
        while vouched and self._sign(vouched[0]) == Sign.NAME and block[vouched[0]] < MATCH:
            del vouched[0]  # the last observation may well tie with the largest
        evidence = _evidence([block[row] for row in vouched])
        if any(map(self._says_so, vouched)):
            evidence = math.inf
        for row in block:
            if vouched and vouched[0] <= row <= vouched[-1]:
                self.summaries[row] = evidence
                if any(self._label(row)) and row not in self.displaced:
                    self.known.add(self._label(row))
            else:
                self.doubtful.add(row)
        self._pass_over(block)

    def _pass_over(self, block: dict[int, float]) -> None:
        self.is_data[list(block)] = False
        self.since = max(block) + 1

    def _try_labelled(self, row: int, sign: Sign) -> None:
        block = self._block(row)
        if row not in block or (
            sign == Sign.NAME
            and row < 3
            and _evidence(list(block.values())) < _UNLIKELY
            and not self._says_so(row)
        ):
            return None
        first, *rest = block.values()
        evidence, closes = _evidence(list(block.values())), self._ends_section(max(block))
        stands_out = sign >= Sign.ODD
        if (
            (self._says_so(row) and (first or stands_out))
            or (stands_out and first >= MATCH)
            or (sign == Sign.DISPLACED and evidence and (first or closes))
        ):
            return self._accept(block)
        weight = 1.0 if closes else 1 / _UNLIKELY
        weight *= 10 if any(labels.is_longest(row) for labels in self.labels) else 1
        weight *= 10 if row in self.breaks and closes else 1
        counting_it = _evidence(list(self._block(row + 1).values()))
        if counting_it >= _UNLIKELY * max(_evidence(rest), 1) and first < BEYOND_CHANCE:
            return None
        if any(rest) and counting_it >= _evidence(rest) / 5:
            # The rows below are summaries just as well with this one among the data.
            if first >= BEYOND_CHANCE:
                self._accept(block)
            elif first >= MATCH and max(first, evidence) * weight >= _LIKELY:
                self.doubtful.add(row)
            return None
        if evidence * (_UNLIKELY if stands_out else weight) >= BEYOND_CHANCE:
            return self._accept(block)
        if (evidence * weight >= _LIKELY and max(block.values()) >= MATCH) or (
            closes
            and stands_out
            and (
                evidence
                or sign == Sign.DISPLACED
                or row in self.breaks
                or self._is_unlike_data(row)
            )
        ):
            self.doubtful.update(block)
            self._pass_over(block)
        elif self._says_so(row):
            self.doubtful.add(row)
        return None

    def _try_unlabelled(self, first: int) -> None:
        """With no label to say so, a row is at most in doubt."""
        longest = _LONGEST_BLOCK if first in self.breaks else _LONGEST_UNLABELLED_BLOCK
        rows = range(first, min(first + longest, self.count))
        last = next((row for row in rows if self._ends_section(row)), None)
        if last is None or last - first >= first - self.since - 1 + (first in self.breaks):
            return
        if any(self._sign(row) != Sign.NONE for row in range(first, last + 1)):
            return
        references = self._references(first, every=False)
        if not (ratio := self._ratio(first, references)):
            return
        block = {first: ratio} | {
            row: self._ratio(row, references) for row in range(first + 1, last + 1)
        }
        lost_its_label = bool(self.grid.rows[self.layout.body[0]][0]) and not (
            self.grid.rows[self.layout.body[first]][0] or not self._cells(first - 1)
        )
        lost_its_label &= bool(self.grid.rows[self.layout.body[first - 1]][0])
        apart = lost_its_label or (first in self.breaks and last + 1 == self.count)
        if _evidence(list(block.values())) >= (MATCH if apart else _UNLIKELY):
            self.doubtful.update(block)
            self._pass_over(block)

    def _examined(self) -> list[int]:
        """In a long table: its two ends, and the rows that something else draws attention to."""
        ends = [*range(_LONGEST_BLOCK), *range(self.count - _LONGEST_BLOCK, self.count)]
        near_breaks = (row - back for row in self.breaks for back in range(4))
        rows = {*ends, *self.displaced, *near_breaks}
        if self.labels and self.count <= _ROWS_ALL_EXAMINED:
            rows.update(range(self.count))
        elif self.labels:
            cells = self.labels[0].cells
            odd = {cells[row][:3] for row in ends if self._sign(row) >= Sign.ODD}
            rows.update(row for row, cell in enumerate(cells if odd else ()) if cell[:3] in odd)
        return sorted(row for row in rows if 0 < row < self.count)

    def _treat_labels_alike(self) -> None:
        """A label is a summary's everywhere or nowhere."""
        found = [row for row in {*self.summaries, *self.doubtful} if any(self._label(row))]
        found = [row for row in found if row not in self.displaced]
        if not found:
            return
        times = Counter(map(self._label, found))
        everywhere = Counter(zip(*(labels.cells for labels in self.labels), strict=True))
        suspect = set()
        for row in found:
            label, evidence = self._label(row), self.summaries.get(row, 0)
            if everywhere[label] == times[label]:
                continue
            if evidence < BEYOND_CHANCE:
                self.summaries.pop(row, None)
                self.doubtful.add(row)
            if not evidence and everywhere[label] > 2 * times[label]:
                self.doubtful.remove(row)
            else:
                suspect.add(label)
        rows = (row for row in range(self.count if suspect else 0) if self._label(row) in suspect)
        self.doubtful.update(row for row in rows if row not in self.summaries)

    def _look_below_the_last(self) -> None:
        """Summaries that some data lack need more proof, and a few rows after them are suspect."""
        if not self.summaries:
            return
        last = max(self.summaries)
        after = [row for row in range(last + 1, self.count) if row not in self.notes]
        after = [row for row in after[: _LONGEST_BLOCK + 1] if self.has_figure(row)]
        if after and max(self.summaries.values()) < BEYOND_CHANCE:
            self.doubtful.update(self.summaries)
            self.summaries.clear()
        elif len(after) < _LONGEST_UNLABELLED_BLOCK and self.labels:
            self.doubtful.update(row for row in after if self._sign(row) >= Sign.NAME)

    def _try_first_row(self) -> None:
        """A table of regions may open with their total."""
        if self.count > 3 and self._sign(0) >= Sign.NAME and self.has_figure(0):
            below = self._statistics(1 + np.flatnonzero(self.is_data[1:]), every=False)
            if self._ratio(0, [below]) >= BEYOND_CHANCE or self._says_so(0):
                self.doubtful.add(0)

    def last_value(self) -> int:
        return int(np.flatnonzero(self.is_data).max(initial=-1))

    def _find_notes(self) -> None:
        last_value = self.last_value()
        for row in self.wordy:
            if row not in self.summaries and self._is_note(row, closing=row > last_value):
                self.notes.add(row)

    def run(self) -> None:
        self._find_notes()
        vain_tries = 0
        for row in self._examined():
            if row < self.since or not self.has_figure(row):
                continue
            sign, closing = self._sign(row), self.count - row <= _LONGEST_BLOCK
            if vain_tries > _MOST_VAIN_TRIES and not closing:
                continue
            if row in self.notes:
                if (ratio := self._ratio(row, self._references(row))) >= MATCH:
                    self.notes.remove(row)
                    self._accept({row: ratio})
            elif (
                sign >= Sign.ODD
                or self._says_so(row)
                or (sign == Sign.NAME and (closing or row - self.since < _NAMES_ALL_TRIED))
            ):
                self._try_labelled(row, sign)
            elif sign == Sign.NONE:
                self._try_unlabelled(row)
                continue
            else:
                continue
            vain_tries += row >= self.since
        self._find_notes()
        self.doubtful -= self.notes
        self._treat_labels_alike()
        self._look_below_the_last()
        self._try_first_row()
        if len(self.numeric) + len(self.labels) == 1:
            self._doubt_lone_words()

    def _doubt_lone_words(self) -> None:
        """After a blank line, a word may head a group, stand for a value or label the next."""
        for row in self.displaced & self.breaks - self.notes - set(self.summaries):
            self.doubtful.add(row)
            rest = range(row, self.count)
            if len(rest) < _LONGEST_BLOCK and set(rest[::2]) <= self.displaced:
                self.doubtful.update(rest)


def _is_sibling(line: str, title: str) -> bool:
    """Whether `line` is to `title` as Group B is to Group A."""
    words, others = line.split(), title.split()
    return len(words) > 1 and words[:-1] == others[:-1] and pattern(line) == pattern(title)


def rows_that_are_not_data(
    grid: Grid, layout: Layout, columns: list[Column], options: Options
) -> dict[int, Reason]:
    if grid.unit == "Entry" or not any(column.is_numeric for column in columns):
        return {}
    search = _Search(grid, layout, columns)
    search.run()
    doubtful = [layout.body[row] for row in sorted(search.doubtful)]
    if doubtful and "totals" not in options:
        one = len(doubtful) == 1
        it, they_are = ("it", "It is") if one else ("them", "They are")
        raise AmbiguousError(
            f"{grid.shown(doubtful)} could be data, or could "
            f"{'sum up or describe' if one else 'be summaries of'} the other rows. "
            f"Which {'is it' if one else 'are they'}?",
            {
                f"Not data: leave {it} out": {"totals": True},
                f"{they_are} data: keep {it}": {"totals": False},
            },
        )
    summaries = [*search.summaries, *(search.doubtful if options.get("totals") else ())]
    last = search.last_value()
    found = {row: Reason.NOTE if row > last else Reason.SUBHEADING for row in search.notes}
    found |= {
        row: Reason.SUMMARY if search.has_figure(row) else Reason.SUBHEADING for row in summaries
    }
    return {layout.body[row]: reason for row, reason in found.items()}
