"""The rows under a heading, as they look to a search for summaries: labels, figures and breaks."""

import math
import re
from collections.abc import Collection, Container, Iterator

import numpy as np

from mle_core.numerics.arrays import Indices, Mask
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
from mle_core.reading.layout import Layout
from mle_core.reading.notation import parse_number
from mle_core.reading.statistics import Statistics, likelihood_ratio

Reference = list[Statistics | None]

# Words only confirm: a row that the arithmetic misses, being out of date perhaps, may name itself.
_SAYS_SO = re.compile(
    r"(?:(?:grand |sub-?)?(?:totals?|totale|totaal|sum|summe|suma|soma|somme|gesamt|Σ)"
    r"|mean|average|avg|median|variance|mittelwert|moyenne|st(?:d|andard)?\.? ?(?:dev|err)\w*)\W*",
    re.IGNORECASE,
)
_PERHAPS_SAYS_SO = re.compile(r"(?:min|max|n|count|var|s\.?[de])\W*", re.IGNORECASE)
_NOTE = re.compile(r"[*†]\s*[^\W\d]|[^\W\d][^:]{0,40}:(?:\s|$)")
LONGEST_BLOCK = 30
_MOST_GROUPS = 12
_MOST_ROWS_GROUPED = 100_000
_FAR = 6.0
_FEWEST_IN_A_SERIES = 3


def _breaks(grid: Grid, body: list[int]) -> set[int]:
    """The rows that come after a blank line, a ruled one or a repeated heading."""
    if grid.places[body[-1]] - grid.places[body[0]] < len(body):
        return set()
    places, indices = np.array(grid.places), np.array(body)
    gaps = np.diff(places[indices]) > grid.spacing
    hidden = np.isin(places[indices[1:] - 1], list(grid.hidden))
    return set((np.flatnonzero(gaps & ~hidden) + 1).tolist())


def _is_sibling(line: str, title: str) -> bool:
    """Whether `line` is to `title` as Group B is to Group A."""
    words, others = line.split(), title.split()
    return len(words) > 1 and words[:-1] == others[:-1] and pattern(line) == pattern(title)


class Body:
    """Rows are named by their position in it. A search marks those that are not data."""

    def __init__(
        self, grid: Grid, layout: Layout, columns: list[Column], percentages: bool = False
    ) -> None:
        self.grid, self.layout, self.count = grid, layout, len(layout.body)
        self.columns, self.percentages = columns, percentages
        """Whether percentages count among a column's statistics."""
        self.numeric = [column for column in columns if column.is_numeric]
        self.labels = [
            Labels(
                [cell or "" for cell in column.text.tolist()],
                column.is_named,
                column.position > self.numeric[-1].position,
            )
            for column in columns
            if not column.is_numeric and column.text is not None
        ]
        self.figures = np.column_stack([column.values for column in self.numeric])
        self.displaced: set[int] = set()
        self.is_data: Mask = np.invert(np.isnan(self.figures).all(axis=1))
        self.wordy = np.flatnonzero(~self.is_data).tolist()
        self._read_figures()
        self.breaks = _breaks(grid, layout.body)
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
                cells = self.cells(row)
                numbered = at == 0 and column.values[:2].tolist() == [1, 2]
                if opens := is_label(cell) and (numbered or cell == cells[0]):
                    self.displaced.add(row)
                if len(cells) == 1 or not opens:
                    value = parse_number(figure_in(cell), column.mark)
                    self.figures[row, at] = np.nan if value is None else value
                    self.is_data[row] |= value is not None and row not in self.displaced

    def cells(self, row: int) -> list[str]:
        return filled(self.grid.rows[self.layout.body[row]])

    def label(self, row: int) -> tuple[str, ...]:
        return tuple(labels.cells[row] for labels in self.labels)

    def says_so(self, row: int) -> bool:
        return any(_SAYS_SO.fullmatch(cell) for cell in self.cells(row)[:2])

    def hints_so(self, row: int) -> bool:
        """Max could be a person, and SD a state."""
        return any(map(_PERHAPS_SAYS_SO.fullmatch, self.cells(row)))

    def has_lost_its_label(self, row: int) -> bool:
        first, above, own = (self.grid.rows[self.layout.body[at]][0] for at in (0, row - 1, row))
        return bool(first and above and not own)

    @property
    def is_one_column(self) -> bool:
        return len(self.numeric) + len(self.labels) == 1

    def has_figure(self, row: int) -> bool:
        return not np.isnan(self.figures[row]).all()

    def sign(self, row: int) -> Sign:
        if row in self.displaced:
            return Sign.DISPLACED
        numbers = self.figures[max(row - 2, 0) : row + 1, 0].tolist()
        first = row - 1 if self.labels else numbers[0]
        if numbers == [first, first + 1, first + 2]:
            return Sign.SERIAL  # it has the next row number
        if self.label(row) in self.known:
            return Sign.ODD
        signs = {labels.sign(row) for labels in self.labels} - {Sign.NONE}
        return max(signs, default=Sign.NONE)

    def ends_section(self, row: int) -> bool:
        """Whether the table ends after `row`, or a blank line or a note follows."""
        return row + 1 == self.count or row + 1 in self.breaks or row + 1 in self.notes

    def _is_summary(self, row: int) -> bool:
        return row >= 0 and not self.is_data[row] and self.has_figure(row)

    def _is_note(self, row: int, closing: bool) -> bool:
        """For a row with no value. `closing` says that no value comes after it either."""
        cells, index = self.cells(row), self.layout.body[row]
        if all(cell in MISSING for cell in cells):
            return False
        if any(map(is_numeric, cells)) and not closing:
            return False
        if cells[-1].endswith(UNSAVED):
            return self.says_so(row) or self.sign(row) >= Sign.ODD
        if is_numeric(cells[0]) or (len(cells) == 1 and LABELLED.fullmatch(cells[0])):
            return False
        apart = row in self.breaks or row - 1 in self.notes or self._is_summary(row - 1)
        if closing and (apart or _NOTE.match(" ".join(cells))):
            return True
        above = self.grid.rows[: self.layout.body[0]]
        if any(_is_sibling(" ".join(cells), " ".join(filled(title))) for title in above[-3:]):
            return True
        if self.is_one_column:
            return False
        if len(cells) > 1:
            return apart and not any(map(is_numeric, cells)) and self.sign(row) != Sign.SERIAL
        short = self.grid.unit == "Line" and self.grid.places[index] not in self.grid.padded
        wordy = len(cells[0].split()) > 1 and self.sign(row) >= Sign.ODD
        return apart or wordy or (short and self.sign(row) != Sign.SERIAL)

    def _groups_above(self, row: int) -> Iterator[Indices]:
        """The sets of rows that a summary here could be of."""
        rows = self.since + np.flatnonzero(self.is_data[self.since : row])
        yield rows
        closing = self.count - row <= LONGEST_BLOCK
        if closing and self.since:
            yield np.flatnonzero(self.is_data[:row])
        if len(rows) and (self.breaks or self.notes):
            starts = (at for at in range(rows[-1], rows[0], -1) if self.ends_section(at - 1))
            if start := next(starts, None):
                yield rows[rows >= start]
        few = self.count <= _MOST_ROWS_GROUPED
        if self.labels and few and (self.sign(row) >= Sign.ODD or self.says_so(row)):
            rows = np.flatnonzero(self.is_data[:row]) if closing else rows
            cells = self.labels[0].cells
            groups = list(dict.fromkeys(map(cells.__getitem__, rows.tolist())))
            if 1 < len(groups) <= min(_MOST_GROUPS, len(rows) // 2):
                named = np.array(cells[: rows[-1] + 1], dtype=object)[rows]
                yield from (rows[named == group] for group in (groups if closing else groups[-1:]))

    def references(self, row: int, every: bool = True) -> list[Reference]:
        return [self.statistics(rows, every) for rows in self._groups_above(row) if len(rows) > 1]

    @np.errstate(all="ignore")
    def statistics(self, rows: Indices, every: bool) -> Reference:
        columns = [column[rows] for column in self.figures.T]
        whole = float(sum(map(np.nansum, columns))) if self.percentages else None
        return [Statistics.of(column, every, whole) for column in columns]

    def _outside_the_series(self) -> Mask:
        """The few rows, if any, whose labels are not of the series that names all the others."""
        numbers = self.figures[:, 0]
        if self.labels and not self.labels[0].trails:
            in_series = np.array(self.labels[0].in_series())
        else:
            words = [row for row in self.displaced if self.cells(row)[0][0].isalpha()]
            in_series = ~np.isin(np.arange(self.count), words)
            in_series &= (np.diff(numbers[in_series & self.is_data]) == 1).all()
        members, others = in_series & self.is_data, ~in_series & self.is_data
        return np.asarray(others & (members.sum() >= max(_FEWEST_IN_A_SERIES, 2 * others.sum())))

    def beyond_the_series(self) -> set[int]:
        """The rows whose label is outside the series, with all its values outside their range."""
        if not (strangers := self._outside_the_series()).any():
            return set()
        usual = self.figures[self.is_data & ~strangers]
        beyond = (self.figures < np.fmin.reduce(usual)) | (self.figures > np.fmax.reduce(usual))
        names = {row: self.cells(row)[0] for row in np.flatnonzero(strangers).tolist()}
        if self.labels and not self.labels[0].trails:
            names = {row: self.labels[0].cells[row] for row in names}
        ordinary = {name for row, name in names.items() if not beyond[row].any()}
        return {row for row, name in names.items() if name not in ordinary}

    @np.errstate(all="ignore")
    def near_nothing(self) -> set[int]:
        """A row with a name to itself that reads almost 0, far below the rest, as a blank does."""
        if not self.labels or self.labels[0].trails or self.labels[0].series:
            return set()
        labels, found = self.labels[0], set()
        for column in self.figures.T:
            rows = np.flatnonzero(self.is_data & ~np.isnan(column))
            if len(rows) <= _FEWEST_IN_A_SERIES:
                continue
            row = int(rows[column[rows].argmin()])
            value, rest = float(column[row]), column[rows[rows != row]]
            if 10 * abs(value) < rest.min() and labels.counts[labels.cells[row]] == 1:
                others = Statistics.of(rest, every=False)
                if others and others.sd and others.distance(value) > _FAR:
                    found.add(row)
        return found

    @np.errstate(all="ignore")
    def may_hold_percentages(self) -> bool:
        """Whether a row could give the columns' shares, or that of the ones in a 0/1 column."""
        figures, width = self.figures, len(self.numeric)
        binary = np.isin(figures, (0, 1))
        others = ~binary & ~np.isnan(figures)
        if (others.any(axis=0) & (binary.sum(axis=0) > others.sum(axis=0))).any():
            return True
        if width == 1:
            return False
        whole = np.flatnonzero(np.abs(np.nansum(figures, axis=1) - 100) <= width / 2).tolist()
        return bool(np.isnan(figures[-LONGEST_BLOCK:]).any()) or any(
            self.count - row <= LONGEST_BLOCK
            or self.ends_section(row)
            or self.sign(row) >= Sign.ODD
            for row in whole
        )

    def namesakes(self, rows: Collection[int]) -> Iterator[list[int]]:
        """For each word that sets one of `rows` apart and comes again, the rows that have it."""
        marked = [
            (
                each.cells,
                [r for r in rows if each.sign(r) >= Sign.ODD or _SAYS_SO.fullmatch(each.cells[r])],
            )
            for each in self.labels
        ]
        if displaced := self.displaced.intersection(rows):
            marked += [(c.text.tolist(), [*displaced]) for c in self.numeric if c.text is not None]
        for cells, apart in marked:
            groups: dict[str, list[int]] = {
                cells[row]: [] for row in apart if is_label(cells[row] or "")
            }
            for row, cell in enumerate(cells if groups else ()):
                if cell in groups:
                    groups[cell].append(row)
            yield from (group for group in groups.values() if len(group) > 1)

    def ratio(self, row: int, references: list[Reference]) -> float:
        figures = self.figures[row].tolist()
        return max((likelihood_ratio(figures, each) for each in references), default=0.0)

    @np.errstate(all="ignore")
    def is_ranked(self, row: int) -> bool:
        """Whether it has the least, the median or the greatest of the values above."""
        return any(
            column and value in np.quantile(column.values, [0, 0.5, 1]).round(10)
            for reference in self.references(row, every=False)[:1]
            for column, value in zip(reference, self.figures[row].round(10), strict=True)
        )

    def is_unlike_data(self, row: int) -> bool:
        return any(
            column and (column.is_finer(value) or column.distance(value) > _FAR)
            for reference in self.references(row, every=False)[:1]
            for column, value in zip(reference, self.figures[row].tolist(), strict=True)
            if not math.isnan(value)
        )

    def last_value(self) -> int:
        return int(np.flatnonzero(self.is_data).max(initial=-1))

    def find_notes(self, summaries: Container[int] = ()) -> None:
        last_value = self.last_value()
        for row in self.wordy:
            if row not in summaries and self._is_note(row, closing=row > last_value):
                self.notes.add(row)
