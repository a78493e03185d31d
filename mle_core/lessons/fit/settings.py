"""The page's settings: the data, their columns and the model. Each depends on those before it."""

from dataclasses import dataclass, replace
from functools import partial

from mle_core import workers
from mle_core.errors import DataError
from mle_core.figures.packing import PackedScene
from mle_core.formatting import plain
from mle_core.inference.comparison import Comparison
from mle_core.lessons.common import choosing
from mle_core.lessons.common.enquiries import Answer, Enquiries, with_answers
from mle_core.lessons.controls import Group, Note
from mle_core.lessons.fit import covariates, dragging, preview, source
from mle_core.lessons.fit.analysis import (
    Analysis,
    Request,
    analyse,
    compare,
    fitted,
    held_values,
)
from mle_core.lessons.fit.roles import Chooser
from mle_core.lessons.fit.source import Source
from mle_core.lessons.lesson import Files, Fitting
from mle_core.lessons.settings import Case, Form
from mle_core.models import FAMILIES, get_model
from mle_core.models.families.counts import binomial
from mle_core.models.regression import Regression
from mle_core.reading import AmbiguousError, Reading
from mle_core.reading.limits import check_value_count
from mle_core.reading.roles import Roles
from mle_core.reading.selection import Selection, select
from mle_core.sample import Sample
from mle_core.scripts.downloads import columns_of, comparison_csv, data_csv
from mle_core.scripts.listing import DATA_FILE, is_too_long
from mle_core.scripts.writing import Scripts
from mle_core.search.parameter import ParameterSpace

BINOMIAL, MULTIVARIATE = "binomial", "multivariate_normal"
MODELS = {name: family.title for name, family in FAMILIES.items()}
MODELS |= {BINOMIAL: "binomial", MULTIVARIATE: "multivariate normal"}
_MOST_RUNS_RECORDED = 1000
_UPLOADS_STAY = (
    "The lessons on tests, sampling and optimisers keep their data in the page's address, and an "
    "upload is never put there. To take these data to them, choose Paste above and paste the rows."
)


@dataclass(frozen=True)
class Settings:
    source: Source
    reading: Reading
    roles: Roles
    sample: Sample
    request: Request
    few: bool
    """Whether the table is small enough to work on without a worker."""
    asked: tuple[str, str, str]

    def analysis(self) -> Analysis:
        quick = self.few and len((self.request.regression or self.request.model).names) <= 2
        quick = quick and not self.request.seen
        return self.source.once("Fitting…", analyse, self.sample, self.request, quick=quick)

    def answers(self) -> dict[str, Answer | DataError]:
        fitting = fitted, self.sample, self.request
        return Enquiries(self.asked, self.request.level, fitting).answers(self.source.once)

    def results(self) -> str:
        answers = (each for each in self.answers().values() if isinstance(each, Answer))
        return self.analysis().results + "".join(each.rows for each in answers)

    def scripts(self) -> Scripts:
        return with_answers(self.analysis().scripts, self.answers().values())

    @property
    def needs_data_file(self) -> bool:
        return is_too_long(columns_of(self.request.regression or self.sample))

    def comparisons(self) -> list[Comparison]:
        model = self.request.model
        other: Sample | None = self.sample
        if self.sample.is_censored:
            choice = self.reading, self.roles, not model.discrete
            try:
                other = self.source.once("Choosing rows…", select, *choice, quick=self.few).sample
            except AmbiguousError:  # where the classes end has been settled for one kind only
                other = None
        arguments = self.sample, model, other, self.request.seen
        return self.source.once("Fitting every family…", compare, *arguments)


def _choose_source(form: Form) -> tuple[Source, Group, Group]:
    """The data, with the places for their columns' controls and for their preview."""
    kind = source.choose_kind(form)
    if kind == "classic":
        classic = source.classic(form)
        assert classic.dataset
        form.question = f"{classic.dataset.description} Is there a best fit, and how sure is it?"
        with form.within(form.below):
            form.add(Note(f"Data: {classic.dataset.credit}.", "credit"))
        fold = form.group("fold", "Columns")
        return classic, fold, fold
    form.cases = ()
    with form.within(form.above), form.within(form.group("columns")):
        entry, shown = form.group("column"), form.group("column")
    with form.within(entry):
        return (source.pasted if kind == "paste" else source.uploaded)(form), entry, shown


def _held(form: Form, model: ParameterSpace) -> dict[str, float]:
    example = f"{model.names[-1]} = {0.5 if model.parameters[-1].upper == 1 else 1}"
    names = model.names
    if isinstance(model, Regression) and model.count > 1:
        example = "b1 = 0"
        names = (*(f"b{at} ({names[at]})" for at in range(model.count)), *names[model.count :])
    text = form.text(
        "fixed",
        "Hold fixed",
        "",
        placeholder=f"e.g. {example}",
        help="The parameters: " + ", ".join(names[:20]) + ". Put commas between several.",
        width=18,
    )
    form.check()
    return held_values(text, model)


def _record(
    reading: Reading, chosen: Selection, answered: list[str], dragged: list[str]
) -> tuple[str, ...]:
    groups = (*reading.left_out, *chosen.left_out)
    left_out = (each.described(reading.unit, _MOST_RUNS_RECORDED) for each in groups)
    return (
        f"Fitted: {chosen.account}{', as dragged' * bool(dragged)}.",
        *dragged,
        *(f"Left out: {words}." for words in left_out),
        *chosen.unreadable,
        *reading.notes,
        *answered,
    )


def read(form: Form) -> Settings:
    data, entry, shown = _choose_source(form)
    with form.within(entry):
        rows = source.row_choices(form)
        table, answered = source.read(form, data, rows)
    moves = dragging.linked_moves(form, table.reading)
    reading, dragged = dragging.moved(form, table.reading, moves)
    table, dataset = table._replace(reading=reading), data.dataset
    shown.items.append(preview.table(reading, rows))

    chooser = Chooser(form, data, table)
    usual = (
        dataset.model if dataset else form.linked_option("model", MODELS) or chooser.first_model()
    )
    name = form.choice(
        "model", "Model", MODELS, usual, style="list", clears=source.MODEL_KEYS, pinned=not dataset
    )
    chosen = None
    try:
        with form.within(entry):
            family = binomial(1) if name == BINOMIAL else FAMILIES.get(name)
            roles = chooser.one_column(family) if family else chooser.several_columns()
            roles, chosen = chooser.rows(roles, discrete=bool(family and family.discrete))
    finally:  # what was read is worth seeing even when it cannot be used
        shown.items.append(preview.account(reading, chosen))
    check_value_count(chosen.sample.rows.lower.size)
    if name == BINOMIAL:
        model = covariates.binomial_of(form, roles)
    else:
        model = get_model(name, dimension=len(roles.values))
    regression = None
    if roles.beside:
        arguments = chosen, roles, model, covariates.link_of(form, model, roles)
        regression = data.once(
            "Reading…", covariates.regression_on, *arguments, quick=table.is_small
        )
    space = regression or model
    offered = (family and not regression) or form.values.keys() & choosing.TRUNCATION
    seen = choosing.truncation(form) if offered else None
    if seen and (regression or not family):
        raise DataError("Only a model for one column can be truncated: empty those two boxes.")
    fixed = _held(form, space)
    pair, mode = choosing.section(form, [p for p in space.parameters if p.name not in fixed])
    with form.within(Group("row")):  # their controls stand in the text below
        level, asked = choosing.level(form), Enquiries.read(form)
        tested = covariates.tested_columns(form, roles.covariates)
    columns = ("value",) if roles.pooled else roles.values
    credit = dataset.credit.replace("*", "") if dataset else ""
    as_published = dataset and not (rows.keep or rows.drop or moves)
    record = () if as_published else _record(reading, chosen, answered, dragged)
    if seen:
        limits = f"Only values from {plain(seen[0], 10)} to {plain(seen[1], 10)} could be seen."
        record = (" ".join([*record[:1], limits]), *record[1:])
    request = Request(model, tuple(fixed.items()), pair, mode, level, columns, credit, record)
    request = replace(request, regression=regression, tested=tested, seen=seen)
    cells = dragging.cells_of(reading, roles.values, chosen.sample)
    if cells:
        request = replace(
            request, drags=dragging.Drags(dragging.key_for(form), cells, (*moves.items(),))
        )
    return Settings(data, reading, roles, chosen.sample, request, table.is_small, asked)


def scene(settings: Settings) -> PackedScene:
    return settings.analysis().scene


def fitting(settings: Settings) -> Fitting:
    sample, request = settings.sample, settings.request
    withheld = "" if settings.source.name is None else _UPLOADS_STAY
    return Fitting(
        partial(fitted, sample, request), len(sample.rows.weights), request.credit, withheld
    )


def files(settings: Settings) -> Files:
    rows = settings.request.regression or settings.sample
    # Excel reads a CSV file as UTF-8 only if it opens with a byte-order mark.
    return {
        "results.csv": lambda: settings.results().encode("utf-8-sig"),
        "comparison.csv": lambda: comparison_csv(
            settings.comparisons(), settings.request.record
        ).encode("utf-8-sig"),
        "fit.py": lambda: settings.scripts().python.encode(),
        "fit.R": lambda: settings.scripts().r.encode(),
        DATA_FILE: lambda: workers.run(data_csv, rows, timeout=60).encode(),
    }


CASES = [
    Case(
        "the shape is known",
        {"fixed": "shape = 1"},
        "A gamma with shape 1 is an exponential, so the scale is simply the mean.",
    ),
    Case(
        "some times are censored",
        {"set": "remission"},
        "The steps are the Kaplan–Meier curve: the data's own estimate of the share still "
        "in remission.",
    ),
    Case(
        "we ignore the censoring",
        {"set": "remission", "cens": "none"},
        "Each patient last seen in remission now counts as a relapse, so remission looks "
        "far shorter than it was.",
    ),
    Case(
        "the model is wrong",
        {"set": "old_faithful", "model": "normal"},
        "The peak is sharp, yet one bell cannot fit two humps. See the Q-Q plot below.",
    ),
    Case(
        "another column explains the values",
        {"set": "doctors"},
        "The death rate climbs with age, and smokers' is higher by one factor at every age.",
    ),
    Case(
        "there is no maximum",
        {"set": "horse_kicks", "model": "negative_binomial"},
        "These counts' variance (with divisor n) is below their mean, and a negative "
        "binomial's is always above. It can only creep towards the Poisson.",
    ),
]
