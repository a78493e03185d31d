"""A fit, a comparison and the data that were fitted, as CSV text."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence

from mle_core.fitting import FitResult
from mle_core.fitting.bootstrap import Bootstrap
from mle_core.fitting.calibration import Coverage
from mle_core.fitting.derived import Derived
from mle_core.fitting.ratio_test import RatioTest
from mle_core.inference.comparison import Comparison
from mle_core.inference.hypotheses import Interval
from mle_core.inference.report import Report
from mle_core.models.regression import Regression
from mle_core.numerics.arrays import Array
from mle_core.sample import Sample
from mle_core.scripts.listing import data_columns
from mle_core.scripts.of_values import OfRegression

#: A quantity, the parameter that it is about, and its value.
ResultRow = tuple[str, str, object]


def _csv(rows: Iterable[Sequence[object]]) -> str:
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(rows)
    return text.getvalue()


def _findings(result: FitResult, report: Report) -> Iterator[ResultRow]:
    fitted = result.likelihood if isinstance(result.likelihood, Regression) else result
    yield "model", "", fitted.model.title
    if isinstance(fitted, Regression):
        yield "equation", "", _one_cell(fitted.equation)
    yield "observations", "", fitted.sample.size
    yield "censored observations", "", fitted.sample.size - fitted.sample.exact_size
    yield "status", "", result.status.value
    yield "proved global", "", result.proved_global
    yield "reason", "", _one_cell(result.reason)
    yield "log-likelihood", "", result.loglik
    yield "supremum of the log-likelihood", "", result.supremum
    yield "AIC", "", result.aic
    yield "BIC", "", result.bic
    for name, value in result.fixed.items():
        yield "held fixed", name, value
    for row in report.rows:
        name = row.parameter.name
        yield "estimate", name, row.estimate
        yield "limit", name, (result.limit or {}).get(name)
        yield "standard error", name, row.standard_error
        kinds = ("Wald", row.wald, Coverage.APPROXIMATE), ("profile", row.profile, row.coverage)
        for kind, interval, coverage in kinds:
            yield f"coverage of the {kind} interval", name, interval and coverage.value
            yield from _ends(f"{report.level:.0%} {kind} interval", name, interval)
    for value in () if result.eigenvalues is None else result.eigenvalues.tolist():
        yield "Hessian eigenvalue", "", value


def _ends(title: str, name: str, interval: Interval | None) -> Iterator[ResultRow]:
    for end, value in zip(("lower", "upper"), interval or (), strict=False):
        yield f"{title}: {end}", name, float(value)


def ratio_test_rows(test: RatioTest, title: str = "likelihood-ratio test") -> Iterator[ResultRow]:
    for name, value in test.null.items():
        yield f"{title}: null value", name, value
    yield f"{title}: statistic", "", test.statistic
    yield f"{title}: degrees of freedom", "", test.df
    yield f"{title}: p-value", "", test.p_value
    yield f"{title}: note", "", _one_cell(test.reason)


def function_rows(function: Derived, level: float, ends: Interval | None) -> Iterator[ResultRow]:
    name = f"function “{_one_cell(function.text)}”"
    yield "function: estimate", name, function.estimate
    yield "function: standard error", name, function.standard_error
    yield "function: coverage of the profile interval", name, ends and function.coverage.value
    yield from _ends(f"function: {level:.0%} profile interval", name, ends)
    yield "function: note", name, _one_cell(function.reason) or None


def bootstrap_rows(found: Bootstrap, level: float) -> Iterator[ResultRow]:
    yield "bootstrap: samples", "", len(found.found)
    yield "bootstrap: samples with no MLE", "", found.no_mle
    for name in found.estimate:
        yield "bootstrap: standard error", name, (found.standard_errors or {}).get(name)
        yield "bootstrap: bias", name, (found.bias or {}).get(name)
        yield from _ends(f"bootstrap: middle {level:.0%}", name, found.interval(name, level))
    yield "bootstrap: note", "", _one_cell(" ".join(found.summary(level).notes))


def rows_csv(result: FitResult, rows: Iterable[ResultRow]) -> str:
    """Our own words go first, so that no spreadsheet takes a name such as =1+1 for a formula."""
    names = {}
    if isinstance(regression := result.likelihood, Regression):
        slopes = regression.parameters[1 : regression.count]
        names = {each.name: f"{each.symbol} “{_one_cell(each.name)}”" for each in slopes}
    return _csv(
        (what, names.get(name, name), value) for what, name, value in rows if value is not None
    )


def _one_cell(words: str) -> str:
    """A semicolon or tab would start a new cell where that is the separator."""
    return " ".join(words.replace(";", ",").split())


def results_csv(
    result: FitResult,
    report: Report,
    columns: Sequence[str],
    credit: str = "",
    record: Sequence[str] = (),
    test: RatioTest | None = None,
) -> str:
    """One finding a row, at full precision.

    `columns` names the data's value columns, and `record` says how the data were read.
    """
    rows = [
        ("quantity", "parameter", "value"),
        *(("data", "", f"column “{_one_cell(name)}”") for name in columns),
        *(("reading", "", _one_cell(sentence)) for sentence in record),
        ("credit", "", credit or None),
        *_findings(result, report),
        *(ratio_test_rows(test) if test else ()),
    ]
    return rows_csv(result, rows)


def comparison_csv(comparisons: Iterable[Comparison], record: Sequence[str] = ()) -> str:
    rows: list[Sequence[object]] = [
        ("ranked among", "model", "status", "parameters", "log-likelihood", "AIC", "BIC", "reason")
    ]
    for comparison in comparisons:
        kind = "mass functions" if comparison.discrete else "densities"
        for each in comparison.ranked:
            numbers = each.parameters, each.loglik, each.aic, each.bic
            rows.append((kind, each.title, each.status.value, *numbers, ""))
        for title, why in comparison.unranked.items():
            rows.append((kind, title, "not ranked", "", "", "", "", why))
    rows += [("reading", *[""] * 6, _one_cell(sentence)) for sentence in record]
    return _csv(rows)


def columns_of(fitted: Sample | Regression) -> dict[str, Array]:
    return data_columns(fitted) if isinstance(fitted, Sample) else OfRegression(fitted).columns


def data_csv(fitted: Sample | Regression) -> str:
    columns = columns_of(fitted)
    return _csv([list(columns), *zip(*(each.tolist() for each in columns.values()), strict=True)])
