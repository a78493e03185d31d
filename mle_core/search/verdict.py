"""What an argument or a search has found out about the highest point of a likelihood."""

import math
from collections.abc import Mapping
from enum import Enum, StrEnum, auto
from typing import NamedTuple

from mle_core.formatting import plain
from mle_core.search.parameter import Parameter


class Status(StrEnum):
    """The kind of answer that a fit is."""

    INTERIOR = "interior"
    BOUNDARY = "boundary"
    NOT_UNIQUE = "not_unique"
    LOCAL_ONLY = "local_only"
    NO_MAXIMUM = "no_maximum"
    NOT_CONVERGED = "not_converged"


class ProofKind(Enum):
    ONE_PEAK = auto()
    """ℓ has a maximum, and no other stationary point."""
    BEST_PEAK = auto()
    """If the search finds a peak, no other point is higher."""


class Proof(NamedTuple):
    """Why a peak is the global maximum. Code reads the kind, and only people the sentence."""

    kind: ProofKind
    sentence: str


ONE_PEAK = Proof(
    ProofKind.ONE_PEAK, "The log-likelihood of this family can have only one peak, and this is it."
)


def has_one_peak(proof: Proof | None) -> bool:
    return proof is not None and proof.kind is ProofKind.ONE_PEAK


class Verdict(NamedTuple):
    """The kind of answer, a sentence for the reader, and the point or limit that they are about.

    - `theta`: every parameter at the maximiser; None when there is none.
    - `loglik`: ℓ there (`maximise` fills it in), or its supremum. -inf: the data are impossible.
    - `proved`: an argument shows that no other point is higher.
    - `regular`: False where ℓ is too sharp or too flat for its curvature to give standard errors.
    - `kink`: ℓ has no derivative at `theta`, even from inside.
    - `hold`: on a ridge with `theta` still unknown, holding these leaves a single maximum.
    - `peaks`: every local maximum met, as (ℓ, theta), when there are several.
    - `cause`: why ℓ is unbounded, as a clause that another verdict can quote.
    """

    status: Status
    reason: str
    theta: tuple[float, ...] | None = None
    loglik: float = math.nan
    limit: Mapping[str, float] | None = None
    proved: bool = False
    regular: bool = True
    kink: bool = False
    hold: Mapping[str, float] | None = None
    peaks: tuple[tuple[float, tuple[float, ...]], ...] = ()
    cause: str = "The likelihood grows without bound elsewhere"


def no_maximum(reason: str, supremum: float, limit: Mapping[str, float]) -> Verdict:
    """ℓ tends to `supremum` as the parameters tend to `limit`, and never gets there."""
    return Verdict(Status.NO_MAXIMUM, reason, loglik=float(supremum), limit=limit)


def unbounded(cause: str, limit: Mapping[str, float]) -> Verdict:
    return Verdict(Status.NO_MAXIMUM, f"{cause}.", loglik=math.inf, limit=limit, cause=cause)


def infinite_density(limit: Mapping[str, float]) -> Verdict:
    cause = "The likelihood grows without bound where the density is infinite at a data value"
    return unbounded(cause, limit)


def out_of_reach(clause: str, heading: Mapping[str, float], loglik: float = math.nan) -> Verdict:
    """Any peak is too far towards `heading` for floats, which is not to say that there is none."""
    reason = f"{clause}. The numbers there are too extreme for a computer, so no estimate is given."
    return Verdict(Status.NOT_CONVERGED, reason, loglik=loglik, limit=heading)


def impossible(reason: str) -> Verdict:
    """The likelihood is zero wherever the free parameters go."""
    return Verdict(Status.NO_MAXIMUM, reason, loglik=-math.inf)


def at_end(parameter: Parameter, value: float) -> str:
    return (
        f"The likelihood is highest at {parameter.name} = {plain(value)}, the end of that "
        "parameter's range, so the usual standard errors do not apply."
    )
