"""Choosing the columns. The link holds their positions, never their names, which may be private."""

import re

from mle_core.errors import DataError
from mle_core.lessons.controls import Edit, Options
from mle_core.lessons.fit.analysis import Table
from mle_core.lessons.settings import Form
from mle_core.reading.selection import Roles

_NONE, _POOLED = "none", "all"
_NEEDS_SEVERAL = "This model needs two or more columns of values. For one, choose the normal."


def _by_position(table: Table) -> dict[str, str]:
    return {str(place): name for place, name in enumerate(table.reading.columns, start=1)}


def _one_of(form: Form, key: str, label: str, options: dict[str, str], default: str | None) -> str:
    first = next((place for place, name in options.items() if name == default), None)
    clears = ["means"] if key == "cens" else []
    return form.choice(key, label, options, first, style="list", clears=clears, pinned=True)


def _optional(
    form: Form, key: str, label: str, options: dict[str, str], default: str | None
) -> str | None:
    return options.get(_one_of(form, key, label, {_NONE: "(none)", **options}, default))


def _several(form: Form, options: dict[str, str], default: tuple[str, ...]) -> tuple[str, ...]:
    linked = form.get("columns")
    if linked is not None and not set(re.findall("[^.]+", linked)) <= set(options):
        form.refuse("columns", "the positions of numeric columns, with full stops between")
        linked = None
    if linked is None:
        ranked = sorted(options, key=lambda place: options[place] not in default)
        linked = ".".join(sorted(ranked[: max(2, len(default))], key=int))
    places = list(dict.fromkeys(re.findall("[^.]+", linked)))

    shared = "columns", "Values", ".".join(places), None, Edit(clears=["across", "up"])
    form.add(Options(*shared, options=options, style="several"))
    if len(places) < 2:
        raise DataError(_NEEDS_SEVERAL)
    return tuple(options[place] for place in places)


def _meaning(form: Form, levels: tuple[str, ...]) -> str:
    """Which entry marks a censored time."""
    if len(levels) < 2:
        levels = (*levels, "")
    named = "1" if "1" in levels else levels[0]
    meanings = {
        str(place): named + (" means censored" if level == named else " means it ended")
        for place, level in enumerate(levels)
    }
    explanation = (
        "A censored time had not ended when last seen. In R's survival data, a 1 beside a 0 "
        "marks an event: the time ended."
    )
    return levels[int(form.choice("means", "Meaning", meanings, help=explanation))]


def choose_roles(form: Form, table: Table, default: Roles, several: bool) -> Roles:
    """`several` is for a model whose observations are rows of numbers."""
    columns = _by_position(table)
    numeric = {
        place: name for place, name in columns.items() if name in table.reading.numeric_names
    }
    if several and len(numeric) < 2:
        raise DataError(_NEEDS_SEVERAL)
    if len(columns) == 1:
        return Roles(default.values)
    with form.within(form.group("row")):
        if several:
            values = _several(form, numeric, default.values)
        else:
            pooling = {_POOLED: "(all, as one list)"} if len(numeric) > 1 else {}
            place = _one_of(form, "x", "Values", numeric | pooling, default.values[0])
            if place == _POOLED:
                return Roles(tuple(numeric.values()), pooled=True)
            values = (numeric[place],)
        spare = {place: name for place, name in numeric.items() if name not in values}
        frequency = _optional(form, "freq", "Frequencies", spare, default.frequency)
        if several:
            return Roles(values, frequency)
        spare = {place: name for place, name in columns.items() if name not in (*values, frequency)}
        censoring = _optional(form, "cens", "Censoring", spare, default.censoring)
        if censoring is None or censoring not in table.flags:
            return Roles(values, frequency, censoring)
        return Roles(values, frequency, censoring, _meaning(form, table.flags[censoring]))
