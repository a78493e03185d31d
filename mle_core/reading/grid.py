"""Cells as they stand in the source, before any is given a meaning."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice, pairwise
from typing import Literal

from mle_core.formatting import in_words
from mle_core.reading.limits import check_shape, check_value_count
from mle_core.reading.notation import quoted

Row = tuple[str, ...]
OPENING_ROWS = 200
"""How many rows are enough to judge a table's form by."""
_ROWS_SHOWN = 4
_ROWS_A_BATCH = 128


def cell_at(row: Row, column: int) -> str:
    return row[column] if column < len(row) else ""


def filled(row: Row) -> list[str]:
    return [cell for cell in row if cell]


def trimmed(row: Row) -> Row:
    end = len(row)
    while end and not row[end - 1]:
        end -= 1
    return row[:end]


def plural(unit: str) -> str:
    return "Entries" if unit == "Entry" else unit + "s"


@dataclass
class Grid:
    """The rows that have something in them, without their trailing empty cells."""

    unit: Literal["Line", "Row", "Entry", "Column"]
    rows: list[Row] = field(default_factory=list)
    places: list[int] = field(default_factory=list)
    """Each row's number in the source, from 1. A gap is a blank row."""
    separator: str = ""
    names: Row = ()
    """The column names, where they have no row of their own: a list's label, say."""
    outside: list[str] = field(default_factory=list)
    """Titles and notes that have no place among the rows."""
    beside: list[str] = field(default_factory=list)
    """Summaries that stood beside the table."""
    continued: list[int] = field(default_factory=list)
    """The lines on to which a quoted cell runs."""
    padded: set[int] = field(default_factory=set)
    """The places of the opening rows, and the rows of one cell, that ended in empty cells."""
    hidden: set[int] = field(default_factory=set)
    """The places of the rows that a spreadsheet does not show."""
    notes: list[str] = field(default_factory=list)

    def fill(self, numbered_rows: Iterable[tuple[int, Sequence[str]]]) -> "Grid":
        """Take in rows, stopping as soon as they pass a limit."""
        width = cells_seen = 0
        remaining = iter(numbered_rows)
        while batch := list(islice(remaining, _ROWS_A_BATCH)):
            places, rows = zip(*batch, strict=True)
            cells = list(chain.from_iterable(rows))
            if all(rows) and " ".join(cells).split() == cells:  # nothing is empty or padded
                self.rows.extend(map(tuple, rows))
                self.places.extend(places)
            else:
                self._take_untidy(batch)
            cells_seen += max(len(cells), len(rows))
            width = max(width, max(map(len, self.rows[-len(rows) :]), default=0))
            check_shape(len(self.rows), width)
            check_shape(cells_seen, 1)
            check_value_count(len(self.rows) - OPENING_ROWS)
        return self

    def _take_untidy(self, numbered_rows: Iterable[tuple[int, Sequence[str]]]) -> None:
        for place, cells in numbered_rows:
            row = tuple(map(str.strip, cells))
            if row and not row[-1]:
                row = trimmed(row)
                if len(row) == 1 or len(self.rows) < OPENING_ROWS:
                    self.padded.add(place)
            if row:
                self.rows.append(row)
                self.places.append(place)

    def columns(self, indices: Sequence[int]) -> list[list[str]]:
        """The cells of these rows, column by column, with empty ones where a row ends early."""
        unbroken = indices[-1] - indices[0] < len(indices)
        rows = (
            self.rows[indices[0] : indices[-1] + 1]
            if unbroken
            else list(map(self.rows.__getitem__, indices))
        )
        widths = set(map(len, rows))
        width = max(widths)
        if len(widths) > 1:
            rows = [row + ("",) * (width - len(row)) for row in rows]
        cells = list(chain.from_iterable(rows))
        return [cells[column::width] for column in range(width)]

    def where(self, index: int) -> str:
        return f"{self.unit} {self.places[index]:,}"

    def written(self, index: int) -> str:
        row = self.rows[index]
        return self.separator.join(row) if self.separator in (",", ";") else " ".join(filled(row))

    def shown(self, indices: Sequence[int]) -> str:
        """The first few of these rows and where they are, to open a sentence."""
        some = indices[:_ROWS_SHOWN]
        unit = self.unit if len(indices) == 1 else plural(self.unit)
        rows = [f"{self.places[index]:,} ({quoted(self.written(index))})" for index in some]
        if len(indices) > len(some):
            rows.append(f"{len(indices) - len(some):,} more")
        return f"{unit} {in_words(rows, most=len(rows))}"

    def located(self, indices: Sequence[int]) -> tuple[int, ...]:
        """These rows' places, after the number of rows, since joined blocks are numbered afresh."""
        return len(self.rows), *(self.places[index] for index in indices)

    @cached_property
    def spacing(self) -> int:
        """2 where every other line is blank."""
        return min((b - a for a, b in pairwise(self.places[:OPENING_ROWS])), default=1)

    def follows_blank(self, index: int) -> bool:
        return index > 0 and self.places[index] > self.places[index - 1] + self.spacing


def list_grid(entries: Iterable[str]) -> Grid:
    """A list, stood upright as one column."""
    return Grid("Entry").fill(enumerate(zip(entries), start=1))
