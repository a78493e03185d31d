"""Every built-in family fitted to one sample, and ranked by AIC."""

from collections.abc import Callable
from dataclasses import dataclass

from mle_core.errors import DataError, UnsuitableError
from mle_core.fitting import Status, fit
from mle_core.models import FAMILIES, Model
from mle_core.sample import Sample


@dataclass(frozen=True)
class Ranked:
    name: str
    title: str
    status: Status
    parameters: int
    loglik: float
    aic: float
    bic: float


@dataclass(frozen=True)
class Comparison:
    """Either densities or mass functions: a density's height is not a probability."""

    discrete: bool
    ranked: tuple[Ranked, ...]
    """Lowest AIC first."""
    unranked: dict[str, str]
    """Why each other family, by title, has no AIC: it cannot fit the data, or has no maximum."""


def compare_families(
    sample: Sample,
    discrete: bool,
    on_progress: Callable[[float], object] = float,
    chosen: Model | None = None,
    truncated: tuple[float, float] | None = None,
) -> Comparison:
    """Fit each family of one kind with all its parameters free.

    A binomial is among them only if it is the `chosen` one, since it needs its number of trials.
    """
    every: dict[str, Model] = {**FAMILIES, **({chosen.name: chosen} if chosen else {})}
    families = [family for family in every.values() if family.discrete == discrete]
    ranked, unranked = [], {}
    for done, family in enumerate(families):
        on_progress(done / len(families))
        try:
            result = fit(family, sample, truncated=truncated)
        except DataError as refusal:
            unranked[family.title] = (
                f"{refusal.cause}." if isinstance(refusal, UnsuitableError) else str(refusal)
            )
            continue
        if result.loglik is None or result.aic is None or result.bic is None:
            unranked[family.title] = result.reason
        else:
            numbers = len(result.free), result.loglik, result.aic, result.bic
            ranked.append(Ranked(family.name, family.title, result.status, *numbers))
    return Comparison(discrete, tuple(sorted(ranked, key=lambda entry: entry.aic)), unranked)
