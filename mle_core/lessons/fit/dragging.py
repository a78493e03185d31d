"""Values dragged on the plot. The link lists them apart, so the text or file is never rewritten."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mle_core.figures.data_panels import draggable
from mle_core.figures.live import Value
from mle_core.figures.marks import Choice, Text
from mle_core.figures.observations import Observations
from mle_core.figures.scene import DraggedData
from mle_core.fitting import FitResult
from mle_core.formatting import plain
from mle_core.lessons.controls import Note
from mle_core.lessons.settings import Form
from mle_core.reading import Reading
from mle_core.sample import Sample

#: The second is for an upload, none of whose values may reach an address.
KEYS = ("moved", "_moved")
_MOST_MOVED = 200
_MOVE = re.compile(r"(\d{1,7})\.(\d{1,4})_(-?\d{1,30}(?:\.\d{1,30})?(?:e[-+]?\d\d?)?)", re.ASCII)

#: A row's place and a column's position, both from 1.
CellAddress = tuple[int, int]
Moves = dict[CellAddress, float]


def key_for(form: Form) -> str:
    return KEYS[form.values.get("source") == "upload"]


def linked_moves(form: Form, reading: Reading) -> Moves:
    key, columns = key_for(form), list(reading.columns.values())
    moves: Moves = {}
    for words in (form.get(key) or "").split(maxsplit=_MOST_MOVED):
        match = _MOVE.fullmatch(words)
        place, position = map(int, match.groups()[:2]) if match else (0, 0)
        column = columns[position - 1] if 1 <= position <= len(columns) else None
        held = column.values[reading.places == place] if column and not column.ranges else []
        if not match or len(held) != 1 or np.isnan(held[0]):
            form.refuse(key, "a list of this table's numbers, each with a new value")
            return {}
        moves[place, position] = float(match[3])
    return moves


def moved(form: Form, reading: Reading, moves: Moves) -> tuple[Reading, list[str]]:
    """The table as dragged, and a sentence on it, which the page shows beside a way back."""
    if not moves:
        return reading, []
    columns, changes = dict(reading.columns), []
    for (place, position), value in moves.items():
        column, row = list(columns.values())[position - 1], reading.places == place
        before = plain(column.values[row][0], 15)
        changes.append(f"{reading.unit.lower()} {place} from {before} to {plain(value, 15)}")
        text = None if column.text is None else np.where(row, f"{value:.15g}", column.text)
        columns[column.name] = replace(
            column, values=np.where(row, value, column.values), text=text
        )
    words = f"Dragged: {'; '.join(changes)}."
    with form.within(form.below), form.within(form.group("row")):
        form.add(Note(words, "warning"))
        form.button("unmove", "Undo my drags", {key_for(form): None})
    return replace(reading, columns=columns), [words]


def cells_of(reading: Reading, names: tuple[str, ...], sample: Sample) -> tuple[CellAddress, ...]:
    """Where each of the sample's values stands in the table, if they are simply its cells."""
    if len(reading.places) * len(names) > _MOST_MOVED:
        return ()
    columns = [reading.columns[name] for name in names]
    table = np.column_stack([each.values for each in columns])
    rows, picked = np.nonzero(~np.isnan(table))
    if any(each.ranges for each in columns) or not np.array_equal(
        table[rows, picked], sample.values
    ):
        return ()
    positions = np.array([list(reading.columns).index(name) + 1 for name in names])
    return tuple(zip(reading.places[rows].tolist(), positions[picked].tolist(), strict=True))


class Drags(NamedTuple):
    key: str
    cells: tuple[CellAddress, ...]
    earlier: tuple[tuple[CellAddress, float], ...]

    def observations(self, result: FitResult) -> Observations | None:
        """A release writes every move so far, with that of the value just let go."""
        if (dragged := draggable(result, self.key)) is None:
            return None
        earlier = dict(self.earlier)
        pieces: list[Text | Choice] = [
            _entry(cell, value) for cell, value in self.earlier if cell not in self.cells
        ]
        for cell, each, value in zip(self.cells, dragged.each, dragged.values, strict=True):
            pieces.append(Choice((each != value) | (cell in earlier), ["", _entry(cell, each)]))
        dragged.dragged = DraggedData(self.key, Text("{}" * len(pieces), *pieces), ())
        return dragged


def _entry(cell: CellAddress, value: Value) -> Text:
    return Text("{:r}.{:r}_{:r} ", *cell, value)
