"""When twice the drop in ℓ follows χ², so that an interval's level or a p-value can be believed."""

from enum import StrEnum
from typing import TYPE_CHECKING

from mle_core.search.verdict import Status

if TYPE_CHECKING:
    from mle_core.fitting.result import FitResult


class Coverage(StrEnum):
    """How far an interval keeps to its stated level."""

    EXACT = "exact"
    APPROXIMATE = "approximate"  # right in large samples
    UNRELIABLE = "unreliable"  # the theory behind the cut-off does not apply

    @property
    def meaning(self) -> str:
        return {
            Coverage.EXACT: "it reaches its level at any sample size",
            Coverage.APPROXIMATE: "its level is a large-sample result",
            Coverage.UNRELIABLE: "χ² theory does not apply here, so it may be far from its level",
        }[self]


def irregularity(result: "FitResult", name: str) -> str:
    """Why χ² theory fails for this parameter however large the sample is; empty if it holds."""
    likelihood = result.likelihood
    for each in likelihood.free_discrete(likelihood.fixed):
        return f"{each.name} {'is a whole number' if each.whole else 'takes only listed values'}"
    if name not in likelihood.nonsmooth:
        return ""
    if likelihood.has_cliffs:
        return f"{name} moves an end of the range of possible values"
    # A corner does no harm if the score still has a variance, as for the Laplace's centre.
    return f"ℓ has corners in {name}" * (likelihood.information(result.anchor) is None)


def lack_of_estimate(result: "FitResult") -> str:
    """Why there is no one point to call the MLE; empty if there is."""
    if result.status is Status.NOT_CONVERGED:
        return "no estimate was found"
    if result.status in (Status.NO_MAXIMUM, Status.LOCAL_ONLY):
        return "ℓ has no maximum"
    # A level stretch between two corners, as for an even sample's median, shrinks as n grows.
    return "ℓ has many maxima" * (result.status is Status.NOT_UNIQUE and result.likelihood.smooth)


def on_edge(result: "FitResult") -> bool:
    """Whether the maximum is on the edge of the parameter space, rather than at a cliff in ℓ."""
    likelihood, estimate = result.likelihood, result.estimate or {}
    return result.status is Status.BOUNDARY and (
        likelihood.smooth
        or any(estimate[name] in likelihood.parameter(name).closed_ends for name in result.free)
    )


def coverage_of(result: "FitResult", name: str) -> Coverage:
    if result.exact_law(name):
        return Coverage.EXACT
    # The theory is about a regular peak near the truth, and does not mind a spike elsewhere.
    peakless = result.status is not Status.LOCAL_ONLY and lack_of_estimate(result)
    doubtful = irregularity(result, name) or peakless or on_edge(result)
    return Coverage.UNRELIABLE if doubtful else Coverage.APPROXIMATE
