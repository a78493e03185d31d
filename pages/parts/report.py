"""The report on a fit: from the Hessian to standard errors, two intervals, and a Q-Q plot."""

import math

import streamlit as st

from mle_core.figures.cards import digits_for
from mle_core.figures.quantiles import quantile_scene
from mle_core.formatting import plain, tex, tex_matrix
from mle_core.inference.hypotheses import Interval
from mle_core.inference.report import MOST_PROFILED, Report, Uncertainty
from mle_core.lessons.common import choosing
from mle_core.sample import Array
from pages.parts.explorer import explorer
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
    ends = [end for end in row.profile or () if math.isfinite(end)]
    spread = row.standard_error or (ends[1] - ends[0] if len(ends) == 2 else None)
    digits = digits_for(row.estimate or 0.0, spread)

    def span(interval: Interval | None) -> str:
        return " to ".join(plain(end, digits) for end in interval) if interval else "none"

    name, symbol = row.parameter.name, row.parameter.symbol
    return [
        f"${row.parameter.latex}$" + ("" if name == symbol else f" ({literal(name)})"),
        "none" if row.estimate is None else plain(row.estimate, digits),
        "none" if row.standard_error is None else plain(row.standard_error),
        span(row.wald),
        span(row.profile),
    ]


def _interval_notes(report: Report) -> str:
    if not report.has_intervals:
        return "With no highest value of ℓ to measure down from, there is no profile interval."
    if len(report.rows) > MOST_PROFILED:
        return f"Profile intervals are worked out for up to {MOST_PROFILED} free parameters."
    if report.covariance is None:
        return (
            f"The {report.level:.0%} comes from theory for a smooth peak inside the parameter "
            "space. This is not one, so the profile interval's real coverage may differ."
        )
    strays = [f"${row.parameter.latex}$" for row in report.rows if row.wald_leaves_range]
    if strays:
        return (
            f"The Wald interval for {' and '.join(strays)} includes impossible values: ℓ is far "
            "from a parabola here. Prefer the profile interval."
        )
    return "Where the two differ, ℓ is not a parabola. Prefer the profile interval."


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


def show_report(report: Report, quantity: str = "Observed value") -> None:
    """`quantity` titles the Q-Q plot's vertical axis."""
    if report.rows:
        _standard_errors(report)
        _intervals(report)
    if report.quantiles is not None:
        prose(
            "## Does the model fit?\n\nMaximum likelihood finds the best member of a family, even "
            "if the family is wrong. Each dot sets an observed value against where the fitted "
            "model expects a value of that rank. A bend away from the line is a misfit."
        )
        with st.container(width=640):
            explorer(quantile_scene(report.quantiles, quantity), key="qq")
