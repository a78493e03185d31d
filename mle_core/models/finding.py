"""What an argument or a search has found out about the highest point of a likelihood."""

import math
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from enum import StrEnum


class Status(StrEnum):
    """The kind of answer that a fit is."""

    INTERIOR = "interior"
    BOUNDARY = "boundary"
    NOT_UNIQUE = "not_unique"
    LOCAL_ONLY = "local_only"
    NO_MAXIMUM = "no_maximum"
    NOT_CONVERGED = "not_converged"


@dataclass(frozen=True)
class Finding:
    """A verdict, with the point or the limit that it is about.

    - `theta`: every parameter at the maximiser; None when there is none.
    - `height`: ℓ there (`maximise` fills it in), or its supremum. -inf: the data are impossible.
    - `proved`: an argument shows that no other point is higher.
    - `regular`: False where ℓ is too sharp or too flat for its curvature to give standard errors.
    - `kink`: ℓ has no derivative at `theta`, even from inside.
    - `hold`: on a ridge with `theta` still unknown, holding these leaves a single maximum.
    - `peaks`: every local maximum met, as (ℓ, theta), when there are several.
    """

    status: Status
    reason: str
    theta: tuple[float, ...] | None = None
    _: KW_ONLY
    height: float = math.nan
    limit: Mapping[str, float] | None = None
    proved: bool = False
    regular: bool = True
    kink: bool = False
    hold: Mapping[str, float] | None = None
    peaks: tuple[tuple[float, tuple[float, ...]], ...] = ()


def no_maximum(reason: str, supremum: float, limit: Mapping[str, float]) -> Finding:
    """ℓ tends to `supremum` as the parameters tend to `limit`, and never gets there."""
    return Finding(Status.NO_MAXIMUM, reason, height=float(supremum), limit=limit)


def infinite_density(limit: Mapping[str, float]) -> Finding:
    reason = "The likelihood grows without bound where the density is infinite at a data value."
    return no_maximum(reason, math.inf, limit)


def impossible(reason: str) -> Finding:
    """The likelihood is zero wherever the free parameters go."""
    return Finding(Status.NO_MAXIMUM, reason, height=-math.inf)
