"""The columns that make a fit a regression: covariates, trials and exposure."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from mle_core.datasets import Dataset
from mle_core.errors import DataError
from mle_core.lessons.controls import DRAGGED, Edit, Selector
from mle_core.lessons.settings import Form
from mle_core.models import Model, get_model
from mle_core.models.families.counts import Binomial
from mle_core.models.family import Family
from mle_core.models.regression import Regression, links_for, regression, takes_exposure
from mle_core.models.regression.design import too_many
from mle_core.reading.notation import either_way
from mle_core.reading.roles import Roles
from mle_core.reading.selection import Selection

MOST_COEFFICIENTS, MOST_ROWS = 50, 200_000
_MOST_TRIALS = 1e9
_NONE = "none"
_ABOUT_COEFFICIENTS = ("fixed", "across", "up", "test", DRAGGED)


def linked_places(form: Form, key: str, places: Mapping[str, str]) -> list[str] | None:
    if (linked := form.get(key)) is None:
        return None
    found = list(dict.fromkeys(re.findall("[^.]+", linked)))
    if set(found) <= set(places):
        return found
    form.refuse(key, "the positions of columns on offer, with full stops between")
    return None


class RowColumns:
    """What the link says of each row's covariates, trials and exposure, for one family."""

    def __init__(
        self,
        form: Form,
        family: Family,
        names: Mapping[str, str],
        numeric: Mapping[str, str],
        dataset: Dataset | None,
        taken: Sequence[str | None],
    ) -> None:
        self.form, self.family, self.names, self.numeric = form, family, names, numeric
        self.size_key = "trials" if isinstance(family, Binomial) else None
        self.size_key = "exposure" if takes_exposure(family) else self.size_key
        self.size = None
        if self.size_key:
            place = form.linked_option(self.size_key, {_NONE: "", **numeric})
            usual = getattr(dataset, f"{self.size_key}_column", None)
            name = numeric.get(place) if place else usual
            self.size = None if name in taken else name
        places = linked_places(form, "covariates", names)
        usual = dataset.covariate_columns if dataset else ()
        chosen = usual if places is None else [names[place] for place in places]
        self.covariates = tuple(name for name in chosen if name not in (*taken, self.size))

    @property
    def used(self) -> tuple[str, ...]:
        return (*self.covariates, *filter(None, [self.size]))

    def added_to(self, roles: Roles) -> Roles:
        trials, exposure = (
            self.size if self.size_key == k else None for k in ("trials", "exposure")
        )
        return replace(roles, covariates=self.covariates, trials=trials, exposure=exposure)

    def show(self, roles: Roles, pins: Mapping[str, str]) -> None:
        """`pins` keep the other columns' parts from being worked out afresh."""
        others = set(roles.names) - set(self.used)
        if self.size_key:
            spare = {at: name for at, name in self.numeric.items() if name not in others}
            none = "(one number)" if self.size_key == "trials" else "(none)"
            value = next((at for at, name in spare.items() if name == self.size), _NONE)
            edit = Edit(pins, _ABOUT_COEFFICIENTS)
            shared = self.size_key, self.size_key.capitalize(), value, None, edit
            if spare:
                self.form.add(Selector(*shared, options={_NONE: none} | spare, style="list"))
        spare = {at: n for at, n in self.names.items() if n not in others and n != self.size}
        if spare and (self.family.regressed or self.covariates):
            value = ".".join(at for at, name in spare.items() if name in self.covariates)
            shared = "covariates", "Covariates", value, None, Edit(pins, _ABOUT_COEFFICIENTS)
            help = "Columns that may explain the values. A column of text gives groups."
            self.form.add(Selector(*shared, help=help, options=spare, style="several"))


def binomial_of(form: Form, roles: Roles) -> Model:
    """With no column of trials, their number is typed: it cannot be told from the counts."""
    if roles.trials:
        return get_model("binomial", trials=1)
    typed = form.text("n", "Trials in each row", "", width=10).strip()
    trials = either_way(typed) if typed else None
    if trials is None or not 1 <= trials <= _MOST_TRIALS or trials % 1:
        raise DataError(
            "Say how many trials each count is out of: a column, or one whole number from 1 to "
            f"{_MOST_TRIALS:,.0f}."
        )
    return get_model("binomial", trials=int(trials))


def link_of(form: Form, family: Model, roles: Roles) -> str | None:
    links = links_for(family) if isinstance(family, Family) and roles.covariates else ()
    if len(links) < 2:
        return None
    options = {link.name: link.name for link in links}
    help = "The function of the chance p that is a straight line in the covariates."
    return form.choice("link", "Link function", options, clears=[DRAGGED], help=help)


def regression_on(chosen: Selection, roles: Roles, family: Model, link: str | None) -> Regression:
    """A job. Input past the page's limits is refused before a design is made of it."""
    if (rows := len(chosen.sample.rows.weights)) > MOST_ROWS:
        raise DataError(
            f"That is {rows:,} rows, and a regression here takes {MOST_ROWS:,}. Use fewer, list "
            "equal rows once with their frequency, or fit it in Python."
        )
    columns = {name: chosen.beside[name] for name in roles.covariates}
    groups = {n: tuple(set(each)) if each.dtype == object else () for n, each in columns.items()}
    count = 1 + sum(max(1, len(levels) - 1) for levels in groups.values())
    if count > MOST_COEFFICIENTS:
        raise DataError(too_many(count, MOST_COEFFICIENTS, groups.items()))
    trials, exposure = (chosen.beside.get(name or "") for name in (roles.trials, roles.exposure))
    return regression(family, chosen.sample, columns or None, link, trials, exposure)


def tested_columns(form: Form, covariates: Sequence[str]) -> tuple[str, ...]:
    """Those to drop in a likelihood-ratio test: at first, the last."""
    options = {str(place): name for place, name in enumerate(covariates, 1)}
    places = linked_places(form, "test", options)
    places = list(options)[-1:] if places is None else places
    shared = "test", "Columns to drop", ".".join(places), None
    form.add(Selector(*shared, options=options, style="several"))
    return tuple(options[place] for place in places)
