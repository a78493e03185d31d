"""Choosing the columns. The link holds their positions, never their names, which may be private."""

from collections.abc import Mapping, Sequence
from typing import cast

from mle_core.errors import DataError
from mle_core.lessons import controls
from mle_core.lessons.controls import Button, Edit, Note
from mle_core.lessons.fit.analysis import OpenedTable, first_model, frozen, roles_in
from mle_core.lessons.fit.covariates import RowColumns, linked_places
from mle_core.lessons.fit.source import Source
from mle_core.lessons.settings import Form, Waiting
from mle_core.models.family import Family
from mle_core.reading import AmbiguousError
from mle_core.reading.options import CensoredSide, Options
from mle_core.reading.roles import Roles
from mle_core.reading.selection import Selection, select

_NONE, _POOLED = "none", "all"
_NEEDS_SEVERAL = "This model needs two or more columns of values. For one, choose the normal."
_SIDES = {"right": "above the number", "left": "below the number"}
_CLASS_KEYS = ("shared", "gaps", "running", "open*")


class Chooser:
    """The link's word on each column, and the controls and questions that change it."""

    def __init__(self, form: Form, source: Source, table: OpenedTable) -> None:
        self.form, self.source, self.table = form, source, table
        columns = table.reading.columns.values()
        self.names = {str(place): column.name for place, column in enumerate(columns, start=1)}
        self.places = {name: place for place, name in self.names.items()}
        self.numeric = {self.places[name]: name for name in table.reading.numeric_names}
        self.measured = {
            self.places[each.name]: each.name
            for each in columns
            if each.is_numeric or each.is_unreadable or each.outcomes
        }
        self.chosen = self._linked()

    def _spare(self, columns: Mapping[str, str], taken: Sequence[str | None]) -> dict[str, str]:
        return {_NONE: "(none)"} | {at: name for at, name in columns.items() if name not in taken}

    def _linked(self) -> Options:
        form, dataset = self.form, self.source.dataset
        chosen: Options = {}
        if len(self.names) == 1:
            return chosen
        place = form.linked_option("x", self.measured | {_POOLED: ""})
        if place == _POOLED:
            return {"pooled": True}
        if place:
            chosen["values"] = (self.names[place],)
        elif dataset:
            chosen["values"] = dataset.value_columns[:1]
        taken: list[str | None] = list(chosen.get("values", ()))
        for key, role, columns, usual in (
            ("upper", "upper", self.numeric, None),
            ("freq", "frequency", self.numeric, dataset.frequency_column if dataset else None),
            ("cens", "censoring", self.names, dataset.censoring_column if dataset else None),
        ):
            place = form.linked_option(key, self._spare(columns, taken))
            if place or dataset:
                name = self.names.get(place) if place else None if usual in taken else usual
                chosen |= cast(Options, {role: name})
                taken.append(name)
        flags = chosen.get("censoring", self.table.hinted)
        if flags in self.table.meanings and flags is not None:
            meanings = list(self.table.meanings[flags].values())
            if place := form.linked_option("means", _numbered(self.table.meanings[flags])):
                chosen |= {"censoring": flags, "censored": meanings[int(place)]}
        if side := form.linked_option("side", _SIDES):
            chosen["side"] = cast(CensoredSide, side)
        return chosen

    def _as_link(self, answer: Options) -> dict[str, str]:
        link = {"x": _POOLED} if answer.get("pooled") else {}
        if "values" in answer:
            link["x"] = self.places[answer["values"][0]]
        for key, role in (("freq", "frequency"), ("upper", "upper"), ("cens", "censoring")):
            if role in answer:
                link[key] = self.places.get(cast(str, answer.get(role)), _NONE)
        if "censored" in answer:
            meanings = self.table.meanings[answer["censoring"] or ""].values()
            link["means"] = str(list(meanings).index(answer["censored"]))
        if "side" in answer:
            link["side"] = answer["side"]
        return link

    def first_model(self) -> str:
        arguments = self.table.reading, frozen(self.chosen)
        return self.source.once("Reading…", first_model, *arguments, quick=self.table.is_small)

    def _ask(self, doubt: AmbiguousError) -> None:
        """An answer sets the columns' own keys, so it cannot be taken for another question's."""
        with self.form.within(self.form.group("question")):
            self.form.add(Note(str(doubt)))
            for index, (words, answer) in enumerate(doubt.readings.items()):
                self.form.add(Button(f"answer{index}", words, Edit(self._as_link(answer))))

    def _menu(
        self, key: str, label: str, options: dict[str, str], value: str, pinned: dict[str, str]
    ) -> None:
        """The values stay where they are when another column's role changes."""
        clears = {
            "x": _CLASS_KEYS,
            "upper": _CLASS_KEYS,
            "freq": ("running",),
            "cens": ("means", "side"),
        }.get(key, ())
        edit = Edit({} if key == "x" or self.source.dataset else pinned, clears)
        self.form.add(
            controls.Selector(key, label, value, None, edit, options=options, style="list")
        )

    def _show(self, roles: Roles) -> None:
        x = _POOLED if roles.pooled else self.places[roles.values[0]]
        pooling = {_POOLED: "(all, as one list)"} if len(self.numeric) > 1 else {}
        shown = self.measured | {self.places[name]: name for name in roles.values}
        self._menu("x", "Values", shown | pooling, x, {})
        if roles.pooled:
            return
        pinned = {"x": x} | ({"upper": self.places[roles.upper]} if roles.upper else {})
        taken: list[str | None] = list(roles.values)
        for key, label, columns, name in (
            ("upper", "Upper ends", self.numeric, roles.upper),
            ("freq", "Frequencies", self.numeric, roles.frequency),
            ("cens", "Censoring", self.names, roles.censoring),
        ):
            if len(options := self._spare(columns, taken)) > 1:
                self._menu(key, label, options, self.places.get(name or "", _NONE), pinned)
            taken.append(name)
        if roles.censoring and roles.censored and roles.censoring in self.table.meanings:
            meanings = self.table.meanings[roles.censoring]
            place = str(list(meanings.values()).index(roles.censored))
            flags = Edit({"cens": self.places[roles.censoring]})
            for key, label, options, value in (
                ("means", "Meaning", _numbered(meanings), place),
                ("side", "A censored value is", _SIDES, roles.side),
            ):
                shared = key, label, value, None, flags
                self.form.add(controls.Selector(*shared, options=options, style="list"))

    def _pins(self, roles: Roles) -> dict[str, str]:
        if self.source.dataset:
            return {}
        parts = {"upper": roles.upper, "freq": roles.frequency, "cens": roles.censoring}
        places = {key: self.places.get(name or "", _NONE) for key, name in parts.items()}
        return {"x": self.places[roles.values[0]], **places}

    def one_column(self, family: Family) -> Roles:
        chosen, several = self.chosen, len(self.names) > 1 and not self.chosen.get("pooled")
        taken = [*chosen.get("values", ()), chosen.get("upper"), chosen.get("frequency")]
        taken.append(chosen.get("censoring"))
        offered = (self.names, self.numeric) if several else ({}, {})
        by_row = RowColumns(self.form, family, *offered, self.source.dataset, taken)
        arguments = self.table.reading, frozen(chosen), family.lifetime, by_row.used
        try:
            roles = self.source.once("Reading…", roles_in, *arguments, quick=self.table.is_small)
        except AmbiguousError as doubt:
            self._ask(doubt)
            raise Waiting from None
        except DataError:
            keys = (
                "x",
                "upper",
                "freq",
                "cens",
                "means",
                "side",
                "covariates",
                "trials",
                "exposure",
            )
            self.form.button("columns", "Choose the columns again", dict.fromkeys(keys))
            raise
        roles = by_row.added_to(roles)
        if len(self.names) > 1:
            with self.form.within(self.form.group("row")):
                self._show(roles)
                if not roles.pooled:
                    by_row.show(roles, self._pins(roles))
        return roles

    def several_columns(self) -> Roles:
        """For a model whose observations are rows of numbers."""
        form, dataset = self.form, self.source.dataset
        if len(self.numeric) < 2:
            raise DataError(_NEEDS_SEVERAL)
        if (places := linked_places(form, "columns", self.numeric)) is None:
            usual = dataset.value_columns if dataset else self.table.measurements[:2]
            ranked = sorted(self.numeric, key=lambda place: self.numeric[place] not in usual)
            places = sorted(ranked[: max(2, len(usual))], key=int)
        values = tuple(self.numeric[place] for place in places)
        with form.within(form.group("row")):
            shared = "columns", "Values", ".".join(places), None, Edit(clears=["across", "up"])
            form.add(controls.Selector(*shared, options=self.numeric, style="several"))
            if len(places) < 2:
                raise DataError(_NEEDS_SEVERAL)
            spare = self._spare(self.numeric, values)
            named = (place for place in spare if self.names.get(place) == self.table.frequencies)
            first = next(named, _NONE)
            place = form.choice("freq", "Frequencies", spare, first, style="list", pinned=True)
        return Roles(values, self.names.get(place))

    def rows(self, roles: Roles, discrete: bool) -> tuple[Roles, Selection]:
        """The sample, once it is settled what its classes hold."""
        try:
            return roles, self._selection(roles, discrete)
        except AmbiguousError as doubt:
            readings = list(doubt.readings.values())
            keys = {"cumulative": "running", "open_classes": doubt.name, "groups": doubt.name}
            key = keys.get(doubt.option, "shared" if discrete else "gaps")
            answer = self.form.ask(key, str(doubt), list(doubt.readings))
            if answer is None:
                raise Waiting from None
        return self.rows(roles.with_answers(readings[answer]), discrete)

    def _selection(self, roles: Roles, discrete: bool) -> Selection:
        arguments = self.table.reading, roles, discrete
        return self.source.once("Choosing rows…", select, *arguments, quick=self.table.is_small)


def _numbered(meanings: Mapping[str, object]) -> dict[str, str]:
    return {str(place): words for place, words in enumerate(meanings)}
