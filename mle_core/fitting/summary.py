"""Results that print themselves: as text in a terminal, and as a table in a notebook."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from html import escape
from typing import TYPE_CHECKING, NamedTuple

from mle_core.fitting.calibration import Coverage
from mle_core.formatting import digits_for, plain, plain_span

if TYPE_CHECKING:
    from mle_core.fitting.result import FitResult

MOST_PROFILED = 9  # a profile interval takes a search, so more parameters than this get none


class Summary(NamedTuple):
    """Plain text throughout. The first row of `table` holds its headings."""

    title: str
    lead: Sequence[str] = ()
    table: Sequence[Sequence[str]] = ()
    notes: Sequence[str] = ()

    def text(self) -> str:
        cells = [[_printable(cell) for cell in row] for row in self.table]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        rows = [
            "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])])
            for row in cells
        ]
        blocks = [self.title, *self.lead], rows, self.notes
        return "\n\n".join("\n".join(map(_printable, block)) for block in blocks if block)

    def html(self) -> str:
        def tagged(tag: str, texts: Sequence[str]) -> str:
            return "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts)

        rows = "".join(
            f"<tr>{tagged('td' if number else 'th', row)}</tr>"
            for number, row in enumerate(self.table)
        )
        # The classes stop a notebook from typesetting a name that has dollar signs in it.
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><p>{tagged("b", [self.title])}</p>'
            f"{tagged('p', self.lead)}{rows and f'<table>{rows}</table>'}"
            f"{tagged('p', self.notes)}</div>"
        )


def _printable(text: str) -> str:
    """A control character in a column's name must not command the terminal."""
    return "".join(each if each.isprintable() else repr(each)[1:-1] for each in text)


class Summarised(ABC):
    @abstractmethod
    def summary(self) -> Summary: ...

    def __str__(self) -> str:
        return self.summary().text()

    def _repr_html_(self) -> str:
        return self.summary().html()


def estimate_cells(
    estimate: float | None, error: float | None, *intervals: tuple[float, float] | None
) -> list[str]:
    """An estimate, its standard error and its intervals, with the figures that they warrant."""
    widths = [high - low for low, high in filter(None, intervals) if math.isfinite(high - low)]
    digits = digits_for(estimate or 0.0, error or min(widths, default=None))
    return [
        "none" if estimate is None else plain(estimate, digits),
        "none" if error is None else plain(error),
        *(plain_span(each, digits) if each else "none" for each in intervals),
    ]


def coverage_notes(coverages: Sequence[Coverage]) -> list[str]:
    return [f"{each.capitalize()}: {each.meaning}." for each in dict.fromkeys(coverages)]


def fit_summary(result: "FitResult") -> Summary:
    title, lead = f"Verdict: {result.status}", [result.reason]
    if held := result.fixed:
        lead.append(f"Held: {assignments(held)}.")
    if result.estimate is None or result.loglik is None:
        if result.supremum is not None:
            limit = ", ".join(f"{name} → {plain(at)}" for name, at in (result.limit or {}).items())
            lead.append(f"ℓ tends to {plain(result.supremum, 6)}{limit and f' as {limit}'}.")
        return Summary(title, [*lead, "There is no estimate."])
    lead.append(f"ℓ = {plain(result.loglik, 6)}, AIC = {plain(result.aic or 0.0, 6)}")
    if not result.free:
        return Summary(title, lead)
    profiled, errors = len(result.free) <= MOST_PROFILED, result.standard_errors or {}
    kind, interval = ("profile", result.interval) if profiled else ("Wald", result.wald_interval)
    table = [["Parameter", "Estimate", "Std. error", f"95% {kind} interval", "Coverage"]]
    coverages = [result.coverage(name) for name in result.free]
    for name, coverage in zip(result.free, coverages, strict=True):
        cells = estimate_cells(result.estimate[name], errors.get(name), interval(name))
        table.append([name, *cells, coverage])
    return Summary(title, lead, table, coverage_notes(coverages))


def assignments(values: dict[str, float]) -> str:
    return ", ".join(f"{name} = {plain(value, 10)}" for name, value in values.items())
