"""The jobs behind fitting a visitor's own data. Each returns plain data, so a worker can do it."""

from dataclasses import dataclass, replace
from typing import NamedTuple, cast

import numpy as np

from mle_core.errors import DataError
from mle_core.figures.explore import Explorer
from mle_core.figures.following import changes, following_summit
from mle_core.figures.packing import PackedScene, pack
from mle_core.fitting import FitResult, fit
from mle_core.fitting.ratio_test import RatioTest, likelihood_ratio_test
from mle_core.formatting import plain
from mle_core.inference.comparison import Comparison, compare_families
from mle_core.inference.report import Report, report_on
from mle_core.inference.surfaces import Mode
from mle_core.lessons.common.enquiries import named_values
from mle_core.lessons.fit import dragging
from mle_core.models import Model
from mle_core.models.regression import Regression
from mle_core.reading import censoring, patterns
from mle_core.reading.options import AmbiguousError, Options
from mle_core.reading.roles import Roles, choose_roles
from mle_core.reading.table import Reading, read_data
from mle_core.sample import Sample
from mle_core.scripts.any_fit import write_scripts
from mle_core.scripts.downloads import results_csv
from mle_core.scripts.enquiries import ratio_test_lines
from mle_core.scripts.writing import Scripts
from mle_core.search.parameter import ParameterSpace
from mle_core.workers import report_progress

_SHARE_BEFORE_REPORT = 0.4


FEW_CELLS = 1000

FrozenOptions = tuple[tuple[str, object], ...]


def frozen(options: Options) -> FrozenOptions:
    """Options as a job's argument, which must be hashable."""
    return tuple(options.items())


def _thawed(options: FrozenOptions) -> Options:
    return cast(Options, dict(options))


class OpenedTable(NamedTuple):
    reading: Reading
    meanings: dict[str, dict[str, censoring.Marks]]
    """For each column that could record censoring, the ways to read it."""
    hinted: str | None
    """The column whose heading or entries speak of censoring."""
    frequencies: str | None
    """The column whose heading says that it holds them."""
    measurements: tuple[str, ...]
    """The numeric columns that do more than number the rows."""

    @property
    def is_small(self) -> bool:
        """Whether it can be worked on without a worker."""
        return len(self.reading.places) * len(self.reading.columns) <= FEW_CELLS


def open_table(data: bytes | str, name: str | None, options: FrozenOptions) -> OpenedTable:
    reading = read_data(data, name, **_thawed(options))
    columns = reading.columns.values()
    numeric = [each for each in columns if each.is_numeric]
    flags = [each for each in columns if censoring.levels(each)]
    return OpenedTable(
        reading,
        {each.name: censoring.meanings(each) for each in flags},
        next((each.name for each in flags if censoring.is_hinted(each)), None),
        next((each.name for each in numeric if patterns.says_frequency(each)), None),
        tuple(each.name for each in numeric if not patterns.labels_the_rows(each)),
    )


def roles_in(
    reading: Reading, options: FrozenOptions, lifetimes: bool, spoken_for: tuple[str, ...] = ()
) -> Roles:
    rest = {name: each for name, each in reading.columns.items() if name not in spoken_for}
    return choose_roles(replace(reading, columns=rest), _thawed(options), lifetimes)


def first_model(reading: Reading, options: FrozenOptions) -> str:
    """A model to open with, until the visitor chooses."""
    try:
        roles = roles_in(reading, options, lifetimes=False)
    except DataError as refusal:
        answers = refusal.readings.values() if isinstance(refusal, AmbiguousError) else ()
        return "weibull" if any("censoring" in answer for answer in answers) else "normal"
    column = reading.columns[roles.values[0]]
    values = column.values[~np.isnan(column.values)]
    if column.outcomes:
        return "bernoulli"
    if roles.censoring:
        return "weibull"
    if (values < 0).any():
        return "normal"
    ranges = column.ranges
    spans = roles.upper or (
        ranges and np.isfinite((ranges.upper - ranges.lower)[ranges.inexact]).any()
    )
    if roles.frequency and not (values % 1).any() and (not ranges or ranges.in_order) and not spans:
        return "poisson"
    return "weibull" if ranges or roles.upper else "normal"


def held_values(text: str, model: ParameterSpace) -> dict[str, float]:
    fixed = named_values(text, model)
    if set(fixed) == set(model.names):
        raise DataError("Every parameter is held fixed, so there is nothing to estimate. Free one.")
    return fixed


@dataclass(frozen=True)
class Request:
    """What to fit, and how to show it."""

    model: Model
    fixed: tuple[tuple[str, float], ...]
    pair: tuple[str, ...]
    mode: Mode
    level: float
    columns: tuple[str, ...]
    credit: str = ""
    record: tuple[str, ...] = ()
    """How a visitor's own data were read: one sentence on what was fitted, then the details."""
    regression: Regression | None = None
    """The likelihood, where `model` is only its family."""
    tested: tuple[str, ...] = ()
    """The covariates to drop, in a likelihood-ratio test."""
    seen: tuple[float, float] | None = None
    """The limits of any truncation."""
    drags: dragging.Drags | None = None


@dataclass(frozen=True, eq=False)
class Analysis:
    scene: PackedScene
    report: Report
    scripts: Scripts
    results: str
    """As CSV."""
    test: RatioTest | None = None


def fitted(sample: Sample, request: Request) -> FitResult:
    """Other lessons get the page's model from here too."""
    regression, fixed = request.regression, dict(request.fixed)
    if regression:
        return fit(regression, fixed=fixed)
    return fit(request.model, sample, fixed=fixed, truncated=request.seen)


def analyse(sample: Sample, request: Request) -> Analysis:
    regression, fixed = request.regression, dict(request.fixed)
    result = fitted(sample, request)
    report_progress(_SHARE_BEFORE_REPORT / 2)
    explorer = Explorer(result, request.pair, request.mode)
    equation = [f"The model: {regression.equation}."] if regression else []
    # Their box is folded away, and outlasts a change of data.
    held = [f"{result.likelihood.parameter(n).symbol} = {plain(v, 10)}" for n, v in request.fixed]
    holding = [f"Held fixed: {', '.join(held)}."] if held else []
    reason = " ".join([result.reason, *equation, *holding, *request.record[:1]])
    dragged = request.drags.observations(result) if request.drags else None
    drawn = explorer.scene(explorer.data_panel(request.columns, dragged), reason)
    if dragged:
        drawn.panels[1].marks += following_summit(result, explorer.section.names, changes(dragged))
    scene = pack(drawn)
    report = report_on(
        result,
        request.level,
        lambda done: report_progress(_SHARE_BEFORE_REPORT + (1 - _SHARE_BEFORE_REPORT) * done),
    )
    smaller = _without(regression, request.tested, fixed) if regression else None
    test = likelihood_ratio_test(smaller, result) if smaller else None
    results = results_csv(result, report, request.columns, request.credit, request.record, test)
    tested = ratio_test_lines(result, smaller) if smaller else ""
    scripts = write_scripts(result, tested, record=request.record, level=request.level, files=True)
    return Analysis(scene, report, scripts, results, test)


def _without(
    regression: Regression, columns: tuple[str, ...], fixed: dict[str, float]
) -> FitResult | None:
    dropped = (each for each in regression.covariates.columns if each.name in columns)
    null = {regression.names[place]: 0.0 for each in dropped for place in each.places}
    return fit(regression, fixed=null | fixed) if null.keys() - fixed.keys() else None


def compare(
    sample: Sample, model: Model, as_other_kind: Sample | None, seen: tuple[float, float] | None
) -> list[Comparison]:
    """The families of the chosen model's kind, then those of the other kind if any suits.

    A class such as `4+` is one interval to a mass function and another to a density.
    """
    own = compare_families(
        sample, model.discrete, lambda done: report_progress(done / 2), model, seen
    )
    if as_other_kind is None:
        return [own]
    other = compare_families(
        as_other_kind,
        not model.discrete,
        lambda done: report_progress(0.5 + done / 2),
        truncated=seen,
    )
    return [own, other] if other.ranked else [own]
