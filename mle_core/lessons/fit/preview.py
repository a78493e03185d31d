"""Exactly what was read, and which rows were left out and why.

The tables are plain HTML with every cell escaped, so a visitor's words stay words.
"""

import html
import math
from collections.abc import Iterable, Sequence

import numpy as np

from mle_core.lessons.controls import Html
from mle_core.reading.columns import Column
from mle_core.reading.selection import Selection
from mle_core.reading.table import LeftOut, Reading
from mle_core.scripts.writing import literal

_MOST_CELLS, _LAST_ROWS, _MOST_COLUMNS = 600, 5, 30
_MOST_RUNS, _LONGEST_CELL = 30, 60


def _row(cells: Iterable[str], tag: str = "td") -> str:
    shortened = (
        cell if len(cell) <= _LONGEST_CELL else cell[:_LONGEST_CELL] + "…" for cell in cells
    )
    return "<tr>" + "".join(f"<{tag}>{html.escape(cell)}</{tag}>" for cell in shortened) + "</tr>"


def _cell(column: Column, row: int) -> str:
    if column.text is not None:
        return column.text[row] or "(missing)"
    if math.isnan(value := column.values[row]):
        return "(missing)"
    return literal(value) + (
        "+" if column.plus_marks is not None and column.plus_marks[row] else ""
    )


def table(reading: Reading) -> Html:
    columns = list(reading.columns.values())[:_MOST_COLUMNS]
    count, most = len(reading.places), _MOST_CELLS // len(columns)

    def rows(indices: range) -> list[str]:
        return [
            _row([f"{reading.places[at]:,}", *(_cell(c, at) for c in columns)]) for at in indices
        ]

    body = rows(range(count if count <= most else most - _LAST_ROWS))
    if count > most:
        body += [_row("⋮" * (len(columns) + 1)), *rows(range(count - _LAST_ROWS, count))]
    head = _row([reading.unit, *(column.name for column in columns)], "th")
    return Html(
        '<div class="lab-preview" role="region" aria-label="The data as read" tabindex="0">'
        f"<table><thead>{head}</thead><tbody>{''.join(body)}</tbody></table></div>"
    )


def _runs(places: Sequence[int] | np.ndarray) -> str:
    """`2, 5–9, 12`, cut short after `_MOST_RUNS`."""
    breaks = np.flatnonzero(np.diff(places) != 1)
    firsts, lasts = np.append(0, breaks + 1)[:_MOST_RUNS], np.append(breaks, -1)[:_MOST_RUNS]
    runs = (dict.fromkeys((places[a], places[b])) for a, b in zip(firsts, lasts, strict=True))
    listed = ", ".join("–".join(map(str, run)) for run in runs)
    return listed if len(breaks) < _MOST_RUNS else f"{listed} … ({len(places):,} in all)"


def _account(group: LeftOut, unit: str) -> str:
    plural = "Entries" if unit == "Entry" else unit + "s"
    where = f"{unit if len(group.places) == 1 else plural} {_runs(group.places)}: "
    contents = ", ".join(f"“{each[:_LONGEST_CELL]}”" for each in group.contents[:3])
    more = " …" if len(group.contents) > 3 else ""
    words = (where if group.places.any() else "") + group.reason
    return html.escape(f"{words}, {contents}{more}" if contents else words)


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
    notes = html.escape(" ".join(reading.notes))
    lines = "".join(f"<li>{_account(group, reading.unit)}</li>" for group in groups)
    ending = f"Left out:<ul>{lines}</ul>" if groups else "Nothing was left out."
    return Html(f'<div class="lab-account">{summary} {notes} {ending}</div>')
