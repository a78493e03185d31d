"""A fit's verdict, estimate and eigenvalues, as the cards under the explorer."""

import math
from collections.abc import Sequence

from mle_core.figures.marks import Spoiler
from mle_core.figures.scene import Card
from mle_core.fitting.result import FitResult, Status
from mle_core.formatting import digits_for, plain

_MOST_LISTED = 10
_HEADLINES = {
    Status.BOUNDARY: "Maximum on an edge",
    Status.NOT_UNIQUE: "Many maxima",
    Status.LOCAL_ONLY: "A local maximum only",
    Status.NO_MAXIMUM: "No maximum",
    Status.NOT_CONVERGED: "No estimate found",
}


def _listed(items: Sequence[str]) -> str:
    """A card has room for the two ends of a long list."""
    return ", ".join(items if len(items) <= _MOST_LISTED else [*items[:4], "…", *items[-2:]])


def verdict_card(result: FitResult, reason: str = "") -> Card:
    """`reason` says the result's own reason in a lesson's terms."""
    inside = "Global maximum" if result.proved_global else "Highest peak found"
    headline = _HEADLINES.get(result.status, inside)
    if result.status is Status.NOT_CONVERGED and result.verdict.limit:
        headline = "Beyond a computer's range"
    single = result.status in (Status.INTERIOR, Status.BOUNDARY)
    return Card("Verdict", headline, reason or result.reason, "good" if single else "caution", 1.5)


def symbols(result: FitResult) -> dict[str, str]:
    return {each.name: each.symbol for each in result.likelihood.parameters}


def estimate_card(result: FitResult) -> Card:
    if result.estimate is None or result.loglik is None:
        if result.supremum is None:
            return Card("Estimate", "None")
        limit = "grows without limit"
        if math.isfinite(result.supremum):
            limit = f"creeps up towards {plain(result.supremum, 6)} and never gets there"
        return Card("Estimate", "None", f"ℓ {limit}.")
    symbol, errors = symbols(result), result.standard_errors or {}
    return point_card(
        [symbol[name] for name in result.free],
        [result.estimate[name] for name in result.free],
        result.loglik,
        list(errors.values()),
        Spoiler("One of the maximisers", "Estimate")
        if result.status is Status.NOT_UNIQUE
        else "Estimate",
    )


def point_card(
    symbols: Sequence[str],
    values: Sequence[float],
    loglik: float,
    errors: Sequence[float],
    title: str = "Estimate",
) -> Card:
    """An estimate in any parameters. `errors` is empty where there are no standard errors."""
    stated = [
        f"{symbol}\xa0=\xa0{plain(value, digits_for(value, error))}"
        for symbol, value, error in zip(symbols, values, errors or [0.0] * len(values), strict=True)
    ]
    detail = f"ℓ = {plain(loglik, 6)}"
    if errors:
        listed = _listed([plain(error, 3) for error in errors])
        detail += f" · standard error{'s' * (len(errors) > 1)} {listed}"
    return Card(title, _listed(stated), detail)


def _meaning(result: FitResult) -> str:
    assert result.eigenvalues is not None
    several = len(result.eigenvalues) > 1
    if result.status is Status.BOUNDARY:
        return f"Taken from inside. {'They test' if several else 'It tests'} nothing on an edge."
    if (result.eigenvalues < 0).all():
        return "All negative: ℓ curves down every way." if several else "Negative: ℓ curves down."
    return f"Zero: {'along one direction ' * several}ℓ does not curve."


def curvature_card(result: FitResult) -> Card:
    names = _listed([*map(symbols(result).__getitem__, result.free)])
    title = f"Hessian eigenvalues of ℓ in ({names})"
    if len(result.free) == 1:
        title = f"Hessian eigenvalue of ℓ in {names}: simply ℓ″"
    if result.eigenvalues is None:
        why = "ℓ is not smooth here." if result.estimate else "There is no estimate to measure at."
        for each in result.likelihood.free_discrete(result.fixed):
            why = f"{each.symbol} moves in steps, so ℓ has no slope or curvature in it."
        return Card(title, "Undefined", why)
    return Card(title, _listed([*map(plain, result.eigenvalues)]), _meaning(result))


def fit_cards(result: FitResult, reason: str = "") -> list[Card]:
    return [verdict_card(result, reason), estimate_card(result), curvature_card(result)]
