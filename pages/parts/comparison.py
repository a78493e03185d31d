"""The table that compares families."""

import streamlit as st

from mle_core.fitting import Status
from mle_core.inference.comparison import Comparison, Ranked
from mle_core.lessons.controls import Download
from pages.parts import lesson
from pages.parts.tables import markdown_table


def _ranked_row(entry: Ranked, comparison: Comparison, chosen: str) -> list[str]:
    least_aic = comparison.ranked[0].aic
    least_bic = min(each.bic for each in comparison.ranked)

    def number(value: float, least: float | None = None) -> str:
        text = f"{value:.2f}".replace("-", "−")
        return f"**{text}**" if value == least else text

    title = f"**{entry.title}** (yours)" if entry.name == chosen else entry.title
    return [
        title + ("" if entry.status is Status.INTERIOR else " †"),
        str(entry.parameters),
        number(entry.loglik),
        number(entry.aic, least_aic),
        number(entry.aic - least_aic),
        number(entry.bic, least_bic),
    ]


def _ranking(comparison: Comparison, chosen: str) -> list[str]:
    headings = [
        "Mass function" if comparison.discrete else "Density",
        "m",
        "ℓ",
        "AIC",
        "Gap",
        "BIC",
    ]
    rows = [_ranked_row(entry, comparison, chosen) for entry in comparison.ranked]
    table = markdown_table(headings, rows, "<>>>>>") if rows else ""
    reasons = (f"- {title}: {lesson.literal(why)}" for title, why in comparison.unranked.items())
    summary = "<details><summary>The families left out, and why</summary>\n"
    folded = "\n".join([summary, *reasons, "\n</details>"])
    return [table, folded if comparison.unranked else ""]


def show_comparison(comparisons: list[Comparison], chosen: str) -> None:
    parts = _ranking(comparisons[0], chosen)
    for other in comparisons[1:]:
        parts += [
            "**A separate ranking.** A density is not a probability, and its height changes with "
            "the units. So never compare a number in one table with a number in the other.",
            *_ranking(other, chosen),
        ]
    if any(entry.status is not Status.INTERIOR for each in comparisons for entry in each.ranked):
        parts.append("† Not a single smooth highest peak, so AIC and BIC are only rough guides.")
    st.markdown("\n\n".join(parts), unsafe_allow_html=True)  # no word in it is the visitor's
    with lesson.controls("comparison") as form:
        form.add(Download("comparison.csv", "Download the comparison"))
