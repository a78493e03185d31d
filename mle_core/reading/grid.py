"""Cells as they stand in the source, before any is given a meaning."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Literal

from mle_core.reading.limits import check_shape, check_value_count
from mle_core.reading.notation import DecimalMark

Row = tuple[str, ...]
_ROOM_FOR_HEADINGS = 100


@dataclass
class Grid:
    """The rows that have something in them, without their trailing empty cells."""

    unit: Literal["Line", "Row", "Entry"]
    rows: list[Row] = field(default_factory=list)
    places: list[int] = field(default_factory=list)
    """Each row's number in the source, from 1. A gap is a blank row."""
    separator: str = ""
    width: int = 0
    """How many cells most lines of text have, empty ones included."""
    decimal: DecimalMark | None = None
    """The decimal mark, if splitting the cells has already settled it."""
    headings: list[str] = field(default_factory=list)
    """The lines above a list."""
    continued: list[int] = field(default_factory=list)
    """The lines on to which a quoted cell runs."""
    padded: set[int] = field(default_factory=set)
    """The opening rows, by index, that ended in empty cells."""
    notes: list[str] = field(default_factory=list)

    def fill(self, numbered_rows: Iterable[tuple[int, Sequence[str]]]) -> "Grid":
        """Take in rows, stopping as soon as they pass a limit."""
        width = cells_seen = 0
        for place, cells in numbered_rows:
            row = tuple(map(str.strip, cells))
            cells_seen += len(row) or 1
            end = len(row)
            while end and not row[end - 1]:
                end -= 1
            if end:
                if end < len(row) and len(self.rows) < _ROOM_FOR_HEADINGS:
                    self.padded.add(len(self.rows))
                self.rows.append(row[:end])
                self.places.append(place)
            if end > width or place % 64 == 0:
                width = max(width, end)
                check_shape(len(self.rows), width)
                check_shape(cells_seen, 1)
                check_value_count(len(self.rows) - _ROOM_FOR_HEADINGS)
        return self

    def columns(self, indices: Sequence[int]) -> list[list[str]]:
        """The cells of these rows, column by column, with empty ones where a row ends early."""
        rows = list(map(self.rows.__getitem__, indices))
        width = max(map(len, rows))
        if min(map(len, rows)) < width:
            rows = [row + ("",) * (width - len(row)) for row in rows]
        cells = list(chain.from_iterable(rows))
        return [cells[column::width] for column in range(width)]

    def where(self, index: int) -> str:
        return f"{self.unit} {self.places[index]:,}"

    def follows_blank(self, index: int) -> bool:
        return index > 0 and self.places[index] > self.places[index - 1] + 1


def list_grid(entries: Iterable[str]) -> Grid:
    """A list, stood upright as one column."""
    return Grid("Entry").fill(enumerate(zip(entries), start=1))
