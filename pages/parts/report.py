"""The report on a fit: from the Hessian to standard errors, two intervals, and a Q-Q plot."""

import math

import streamlit as st

from mle_core.figures.quantiles import quantile_scene
from mle_core.fitting.calibration import Coverage
from mle_core.fitting.ratio_test import RatioTest
from mle_core.fitting.summary import MOST_PROFILED, estimate_cells
from mle_core.formatting import plain, tex, tex_matrix
from mle_core.inference.report import Report, Uncertainty
from mle_core.lessons.common import choosing
from mle_core.numerics.arrays import Array
from pages.parts.explorer import explorer
from pages.parts.goodness import show_goodness
from pages.parts.lesson import Step, controls, derivation, literal, prose
from pages.parts.tables import markdown_table

_LARGEST_MATRIX_SHOWN = 6


def _matrix(values: Array) -> str:
    if values.size == 1:
        return tex(values.item())
    # What is left of an exact zero after rounding would read as a finding.
    scale = abs(values.diagonal()) ** 0.5
    return tex_matrix(values * (abs(values) > 1e-10 * scale * scale[:, None]))


def _standard_error_steps(hessian: Array, covariance: Array, report: Report) -> list[Step]:
    symbols = ", ".join(f"${row.parameter.latex}$" for row in report.rows)
    errors = "".join(
        rf"$$\operatorname{{SE}}({row.parameter.latex}) = \sqrt{{{tex(variance)}}} = "
        f"{tex(math.sqrt(variance))}$$"
        for row, variance in zip(report.rows, covariance.diagonal(), strict=True)
    )
    one = len(report.rows) == 1
    second = f"derivative of ℓ in {symbols}" if one else f"derivatives of ℓ in {symbols}"
    return [
        Step(
            "Measure how sharply the log-likelihood ℓ bends at its peak.",
            f"The Hessian $H$ holds the second {second}. $$H = {_matrix(hessian)}$$",
        ),
        Step(
            "Change the sign to get the observed information.",
            f"A sharper peak means more information. $$J = -H = {_matrix(-hessian)}$$",
        ),
        Step(
            f"Invert it to estimate the {'variance' if one else 'covariance matrix'}.",
            f"This is a large-sample approximation. $$J^{{-1}} = {_matrix(covariance)}$$",
        ),
        Step(
            "Take the square root." if one else "Take square roots along the diagonal.",
            "A standard error (SE) says how much an estimate would vary from sample to sample. "
            + errors,
        ),
    ]


def _standard_errors(report: Report) -> None:
    title = "From curvature to standard errors"
    if report.hessian is None or report.covariance is None:
        prose(
            f"## {title}\n\nThere are no standard errors here. They need a single smooth peak "
            "inside the parameter space, curving down in every direction."
        )
    elif len(report.rows) > _LARGEST_MATRIX_SHOWN:
        prose(
            f"## {title}\n\nThe standard errors below are the square roots of the diagonal of "
            "$(-H)^{-1}$, where $H$ is the Hessian of ℓ at its peak. It is too large to print."
        )
    else:
        derivation(_standard_error_steps(report.hessian, report.covariance, report), title)


def _table_row(row: Uncertainty) -> list[str]:
    name, symbol = row.parameter.name, row.parameter.symbol
    *cells, profile = estimate_cells(row.estimate, row.standard_error, row.wald, row.profile)
    marked = row.profile and row.coverage is not Coverage.APPROXIMATE
    return [
        f"${row.parameter.latex}$" + ("" if name == symbol else f" ({literal(name)})"),
        *cells,
        f"{profile} ({row.coverage})" if marked else profile,
    ]


def _interval_notes(report: Report) -> str:
    if not report.has_intervals:
        return "With no highest value of ℓ to measure down from, there is no profile interval."
    approximate = f"The {report.level:.0%} is approximate: it is a large-sample result."
    if len(report.rows) > MOST_PROFILED:
        return f"{approximate} Profiles are worked out for up to {MOST_PROFILED} free parameters."
    notes = {
        Coverage.APPROXIMATE: approximate,
        Coverage.EXACT: "An *exact* interval goes deeper, to a cut-off that is right at any "
        "sample size. The usual one is too shallow for an end of the data's range.",
        Coverage.UNRELIABLE: "The usual cut-off is made for a smooth peak inside the parameter "
        f"space. Without one, an interval is *unreliable*: it may be far from {report.level:.0%}.",
    }
    said = [note for kind, note in notes.items() if any(r.coverage is kind for r in report.rows)]
    if strays := [f"${row.parameter.latex}$" for row in report.rows if row.wald_leaves_range]:
        said.append(
            f"The Wald interval for {' and '.join(strays)} includes impossible values: ℓ is far "
            "from a parabola here. Prefer the profile interval."
        )
    elif report.covariance is not None:
        said.append("Where the two differ, ℓ is not a parabola. Prefer the profile interval.")
    return " ".join(said)


def _intervals(report: Report) -> None:
    prose(
        "## How sure?\n\n"
        f"The **Wald** interval is the estimate ± {plain(report.z, 3)} standard errors. The "
        f"**profile** interval holds the values at which ℓ can come within "
        f"{plain(report.z**2 / 2, 3)} of its top, with any other parameters re-fitted."
    )
    with controls("level") as form:
        choosing.level(form)
    headings = ["Parameter", "Estimate", "Standard error", "Wald", "Profile"]
    table = markdown_table(headings, map(_table_row, report.rows), "<>>>>")
    st.markdown(f"{table}\n\n{_interval_notes(report)}")


def show_test(test: RatioTest | None) -> None:
    if test is None:
        prose("Choose a column whose coefficient is not held.")
        return
    summary = test.summary()
    table = markdown_table(summary.table[0], summary.table[1:], ">>>")
    st.markdown("\n\n".join([literal(f"{summary.title}:"), table, literal(test.reason)]))


def show_report(report: Report, quantity: str = "Observed value") -> None:
    """`quantity` titles the Q-Q plot's vertical axis."""
    if report.rows:
        _standard_errors(report)
        _intervals(report)
    if report.goodness is not None:
        show_goodness(report.goodness)
    if report.quantiles is not None:
        prose(
            "## Does the model fit?\n\nMaximum likelihood finds the best member of a family, even "
            "if the family is wrong. Each dot sets an observed value against where the fitted "
            "model expects a value of that rank. A bend away from the line is a misfit."
        )
        with st.container(width=640):
            explorer(quantile_scene(report.quantiles, quantity), key="qq")
