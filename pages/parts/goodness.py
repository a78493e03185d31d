"""Observed against expected counts, with X² and G²."""

import streamlit as st

from mle_core.fitting.goodness import Goodness
from mle_core.formatting import plain, tex
from pages.parts.lesson import literal, prose
from pages.parts.tables import markdown_table

_MOST_ROWS = 40


def _verdict(table: Goodness) -> str:
    if table.p_values is None:
        return ""
    pearson, deviance = table.p_values
    totals = f" less {table.totals} for the total{'s' * (table.totals > 1)}," * bool(table.totals)
    cells = "cells" + " that could hold a count" * bool(table.impossible)
    return (
        f"That is {table.possible} {cells},{totals} less {table.fitted} for what was "
        f"estimated. If the model is right, each is roughly $\\chi^2_{{{table.df}}}$, and the "
        f"chance of a value this large or larger is $p = {tex(pearson, 3)}$ for $X^2$ and "
        f"${tex(deviance, 3)}$ for $G^2$. A small $p$ counts against the model."
    )


def show_goodness(table: Goodness) -> None:
    prose(
        "## Observed against expected\n\nThe fitted model expects a count $E$ in each cell. "
        "Two sums measure how far the observed counts $O$ are from those."
    )
    rows = [
        [literal(label), plain(seen, 10), plain(due, 6), f"{(seen - due) ** 2 / (due or 1):.3f}"]
        for label, seen, due in table.cells[:_MOST_ROWS]
    ]
    rows += [[f"and {len(table.cells) - _MOST_ROWS} more", "", "", ""]] * (
        len(table.cells) > _MOST_ROWS
    )
    st.markdown(markdown_table(["Cell", "$O$", "$E$", "$(O-E)^2/E$"], rows, "<>>>"))
    log_terms = r"O\ln\frac{O}{E}" if table.totals else r"\left(O\ln\frac{O}{E} - O + E\right)"
    freedom = f"{table.df} degree{'s' * (table.df != 1)} of freedom"
    pearson, deviance = (tex(round(each, 9), 5) for each in (table.pearson, table.deviance))
    prose(
        rf"$$X^2 = \sum \frac{{(O-E)^2}}{{E}} = {pearson}$$"
        rf"$$G^2 = 2\sum {log_terms} = {deviance}$$"
        + f"They have {freedom}. " * bool(table.p_values)
        + " ".join([_verdict(table), *table.notes])
    )
