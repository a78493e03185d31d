"""A fit, a comparison and the data that were fitted, as CSV text."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence

from mle_core.fitting import FitResult
from mle_core.fitting.calibration import Coverage
from mle_core.fitting.ratio_test import RatioTest
from mle_core.inference.comparison import Comparison
from mle_core.inference.report import Report
from mle_core.models.regression import Regression
from mle_core.numerics.arrays import Array
from mle_core.sample import Sample
from mle_core.scripts.listing import data_columns
from mle_core.scripts.of_values import OfRegression


def _csv(rows: Iterable[Sequence[object]]) -> str:
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(rows)
    return text.getvalue()


def _findings(result: FitResult, report: Report) -> Iterator[tuple[str, str, object]]:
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
            for end, value in zip(("lower", "upper"), interval or (), strict=False):
                yield f"{report.level:.0%} {kind} interval: {end}", name, float(value)
    for value in () if result.eigenvalues is None else result.eigenvalues.tolist():
        yield "Hessian eigenvalue", "", value


def _test_rows(test: RatioTest) -> Iterator[tuple[str, str, object]]:
    for name, value in test.null.items():
        yield "likelihood-ratio test: null value", name, value
    yield "likelihood-ratio test: statistic", "", test.statistic
    yield "likelihood-ratio test: degrees of freedom", "", test.df
    yield "likelihood-ratio test: p-value", "", test.p_value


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
    # Our own words go first, so that no spreadsheet takes a name such as =1+1 for a formula.
    rows = [
        *(("data", "", f"column “{_one_cell(name)}”") for name in columns),
        *(("reading", "", _one_cell(sentence)) for sentence in record),
        ("credit", "", credit or None),
        *_findings(result, report),
        *(_test_rows(test) if test else ()),
    ]
    if isinstance(regression := result.likelihood, Regression):
        slopes = regression.parameters[1 : regression.count]
        names = {each.name: f"{each.symbol} “{_one_cell(each.name)}”" for each in slopes}
        rows = [(quantity, names.get(name, name), value) for quantity, name, value in rows]
    return _csv([("quantity", "parameter", "value"), *(row for row in rows if row[2] is not None)])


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
