"""Exactly what was read, and which rows were left out and why.

The tables are plain HTML with every cell escaped, so a visitor's words stay words.
"""

import json
import math
from html import escape

import numpy as np

from mle_core.lessons.controls import Html
from mle_core.lessons.fit.source import RowChoices
from mle_core.reading.columns import Column
from mle_core.reading.selection import Selection
from mle_core.reading.table import LeftOut, Reading
from mle_core.scripts.writing import literal

_MOST_CELLS, _MOST_ROWS, _LAST_ROWS, _MOST_COLUMNS = 600, 200, 5, 30
_MOST_LEFT_OUT, _LONGEST_CELL = 100, 60


def _short(cell: str) -> str:
    return escape(cell if len(cell) <= _LONGEST_CELL else cell[:_LONGEST_CELL] + "…")


def _cell(column: Column, row: int) -> str:
    value = column.values[row]
    if column.text is None:
        return f"<td>{'(missing)' if math.isnan(value) else literal(value)}</td>"
    text = column.text[row]
    bad = text and column.is_numeric and math.isnan(value) and not column.is_grouping
    shown = text if text and not column.problem else column.written[row] or "(missing)"
    return ('<td class="lab-bad">' if bad else "<td>") + _short(shown) + "</td>"


def _switch(reading: Reading, place: int, is_in: bool, choices: RowChoices) -> str:
    edit = escape(json.dumps({"sets": choices.switched(place, is_in), "clears": []}))
    return (
        f'<td><button type="button" role="checkbox" aria-checked="{str(is_in).lower()}" '
        f'aria-label="Use {reading.unit.lower()} {place}" data-key="row{place}" '
        f'data-edit="{edit}">{place:,}</button></td>'
    )


def _rows_shown(reading: Reading, columns: list[Column]) -> list[int]:
    """The table's two ends, and the first cells that cannot be read."""
    count, most = len(reading.places), min(_MOST_CELLS // len(columns), _MOST_ROWS)
    rows = {*range(min(count, most - _LAST_ROWS)), *range(max(count - _LAST_ROWS, 0), count)}
    for column in columns:
        if column.is_numeric and column.problem and column.text is not None:
            unread = np.isnan(column.values) & column.text.astype(bool)
            rows.update(np.flatnonzero(unread)[:_LAST_ROWS].tolist())
    return sorted(rows)


def table(reading: Reading, choices: RowChoices) -> Html:
    """Each row's number is a switch that puts it in or leaves it out."""
    columns = list(reading.columns.values())[:_MOST_COLUMNS]
    lines: dict[float, str] = {}
    shown = _rows_shown(reading, columns)
    for before, row in zip([-1, *shown], shown, strict=False):
        place = int(reading.places[row])
        if row > before + 1:
            lines[reading.places[before] + 0.5] = "<tr>" + "<td>⋮</td>" * (len(columns) + 1)
        cells = "".join(_cell(column, row) for column in columns)
        lines[place] = f"<tr>{_switch(reading, place, True, choices)}{cells}"
    for group in reading.left_out:
        for place, text in zip(
            group.places.tolist(), group.contents[:_MOST_LEFT_OUT], strict=False
        ):
            if place:
                cell = f'<td colspan="{len(columns)}"><s>{_short(text)}</s></td>'
                lines[place] = (
                    f'<tr class="lab-out">{_switch(reading, place, False, choices)}{cell}'
                )
    names = "".join(
        f"<th>{_short(name)}</th>" for name in (reading.unit, *reading.columns)[: _MOST_COLUMNS + 1]
    )
    body = "".join(lines[place] + "</tr>" for place in sorted(lines))
    return Html(
        '<div class="lab-preview" role="region" aria-label="The data as read" tabindex="0">'
        f"<table><thead><tr>{names}</tr></thead><tbody>{body}</tbody></table></div>"
    )


def _listed(group: LeftOut, unit: str) -> str:
    contents = ", ".join(f"“{each[:_LONGEST_CELL]}”" for each in group.contents[:3])
    more = " …" if len(group.contents) > 3 else ""
    words = group.described(unit, most_runs=30)
    return f"{words}, {contents}{more}" if contents else words


def account(reading: Reading, chosen: Selection | None) -> Html:
    """How many observations there are, and what was left out. `chosen` is None if unusable."""
    groups = [*reading.left_out, *(chosen.left_out if chosen else ())]
    summary = f"Read {len(reading.places):,} {'row' if len(reading.places) == 1 else 'rows'}."
    if chosen:
        size, exact = chosen.sample.size, chosen.sample.exact_size
        censored = f", {size - exact:,.10g} of them censored" if chosen.sample.is_censored else ""
        summary += f" Fitting <b>n = {size:,.10g}</b>{censored}."
    if len(reading.columns) > _MOST_COLUMNS:
        summary += f" The first {_MOST_COLUMNS} columns are shown."
    notes = escape(" ".join(reading.notes))
    lines = [_listed(group, reading.unit) for group in groups]
    if chosen:  # otherwise the page's error names the column that matters
        lines += chosen.unreadable[:_MOST_COLUMNS]
    items = "".join(f"<li>{escape(line)}</li>" for line in lines)
    ending = f"Left out:<ul>{items}</ul>" if lines else "Nothing was left out."
    hint = "Press a row's number to leave it out or put it back."
    return Html(f'<div class="lab-account">{summary} {notes} {hint} {ending}</div>')
