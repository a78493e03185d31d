"""The jobs behind fitting a visitor's own data. Each returns plain data, so a worker can do it."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from mle_core.errors import DataError
from mle_core.figures.explore import Explorer
from mle_core.figures.packing import PackedScene, pack
from mle_core.fitting import fit
from mle_core.inference.comparison import Comparison, compare_families
from mle_core.inference.report import Report, report_on
from mle_core.inference.surfaces import Mode
from mle_core.models import Model
from mle_core.reading.options import AmbiguousError
from mle_core.reading.selection import Roles, flag_columns, suggest_roles
from mle_core.reading.table import Reading, read_data
from mle_core.reading.typed import read_settings
from mle_core.sample import Sample
from mle_core.scripts.any_fit import write_scripts
from mle_core.scripts.downloads import results_csv
from mle_core.scripts.writing import Scripts
from mle_core.workers import report_progress

_SHARE_BEFORE_REPORT = 0.4


class Table(NamedTuple):
    reading: Reading
    suggested: Roles
    flags: dict[str, tuple[str, ...]]
    """The columns that could record censoring, with their entries."""


def open_table(
    data: bytes | str, name: str | None, *options: tuple[str, Any]
) -> Table | AmbiguousError:
    """A doubt is an outcome worth keeping, so it is returned and not raised."""
    try:
        reading = read_data(data, name, **dict(options))
    except AmbiguousError as doubt:
        return AmbiguousError(str(doubt), doubt.readings)  # without the frames that hold the cells
    return Table(reading, suggest_roles(reading), flag_columns(reading))


def first_model(table: Table) -> str:
    """A model to open with, until the visitor chooses."""
    roles = table.suggested
    column = table.reading.columns[roles.values[0]]
    if roles.censoring or column.plus_marks is not None:
        return "weibull"
    counts = roles.frequency and all(
        x >= 0 and x.is_integer() for x in column.values[:100].tolist()
    )
    return "poisson" if counts else "normal"


def held_values(text: str, model: Model) -> dict[str, float]:
    """The parameters that `text` holds fixed, whether it gives their names or their symbols."""
    names = {parameter.symbol: parameter.name for parameter in model.parameters}
    fixed = {names.get(name, name): value for name, value in read_settings(text).items()}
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


@dataclass(frozen=True, eq=False)
class Analysis:
    scene: PackedScene
    report: Report
    scripts: Scripts
    results: str
    """As CSV."""


def analyse(sample: Sample, request: Request) -> Analysis:
    result = fit(request.model, sample, fixed=dict(request.fixed))
    report_progress(_SHARE_BEFORE_REPORT / 2)
    explorer = Explorer(result, request.pair, request.mode)
    scene = pack(explorer.scene(explorer.data_panel(request.columns)))
    report = report_on(
        result,
        request.level,
        lambda done: report_progress(_SHARE_BEFORE_REPORT + (1 - _SHARE_BEFORE_REPORT) * done),
    )
    results = results_csv(result, report, request.columns, request.credit)
    return Analysis(scene, report, write_scripts(result), results)


def compare(sample: Sample, discrete_first: bool) -> list[Comparison]:
    """The families of the chosen model's kind, then those of the other kind if any suits."""
    own = compare_families(sample, discrete_first, lambda done: report_progress(done / 2))
    other = compare_families(
        sample, not discrete_first, lambda done: report_progress(0.5 + done / 2)
    )
    return [own, other] if other.ranked else [own]
