"""What kind of place an optimiser stopped at, judged from ℓ and not from what it reported."""

from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from mle_core.models import Status
from mle_core.sample import Array
from mle_core.search.terrain import Terrain, scaled_eigensystem

ARRIVED = 1e-3  # a shortfall in ℓ this small is under a twentieth of a standard error
_NUDGE = 0.03  # standard errors


class Ending(StrEnum):
    """Each value is a headline; `reason` is the sentence that goes with it."""

    HIGHEST = "Reached the maximum"
    LOWER_PEAK = "On a lower peak"
    SADDLE = "At a saddle"
    MINIMUM = "At a minimum"
    PLATEAU = "On a plateau"
    STALLED = "Stuck on a slope"
    LOST = "Went downhill"
    UNFINISHED = "Out of steps"
    NO_MAXIMUM = "No maximum to find"
    NO_STEP = "Has no step to take"
    CANNOT_START = "Cannot start"

    @property
    def reason(self) -> str:
        return _REASONS[self]


_REASONS = {
    Ending.HIGHEST: "No search has found a higher point.",
    Ending.LOWER_PEAK: "The score is zero and ℓ curves down, but another peak is higher.",
    Ending.SADDLE: "The score is zero, but the eigenvalues differ in sign.",
    Ending.MINIMUM: "The score is zero, but ℓ curves up in every direction.",
    Ending.PLATEAU: "ℓ is nearly level here, yet this is no peak.",
    Ending.STALLED: "It stopped below the maximum, where the score is not zero.",
    Ending.LOST: "It ended lower than it began.",
    Ending.UNFINISHED: "It had not arrived when its steps ran out.",
    Ending.NO_MAXIMUM: "ℓ keeps rising towards an edge, so where it stopped means nothing.",
    Ending.NO_STEP: "The matrix that it must invert is singular, or does not exist.",
    Ending.CANNOT_START: "ℓ is −∞ at the start and all around it, so no direction is uphill.",
}


@np.errstate(all="ignore")
def judge(
    terrain: Terrain,
    starts: Array,
    ends: Array,
    unfinished: NDArray[np.bool_],
    stepless: NDArray[np.bool_],
) -> list[Ending]:
    """The ending of each run, given which ran out of steps and which had none to take."""
    first, top = terrain.height(starts), terrain.top
    height, score, hessian = terrain.derivatives(ends)
    values, directions = scaled_eigensystem(hessian)
    standard_errors = directions / np.sqrt(np.abs(values))[..., None, :]
    level = np.square(np.vecmat(score, standard_errors)).sum(axis=-1) < 2 * ARRIVED
    root = level & _bends_as_promised(terrain, ends, height, values, standard_errors)
    peak = root & (values < 0).all(axis=-1)
    at_top = (np.abs(height - top.height) < ARRIVED) & (top.theta is not None)
    unbounded = top.status == Status.LOCAL_ONLY and height > top.height
    tests = {
        Ending.CANNOT_START: first == -np.inf,
        Ending.HIGHEST: at_top & (peak | ~root),
        Ending.LOWER_PEAK: peak & (height < top.height),
        Ending.MINIMUM: root & (values > 0).all(axis=-1),
        Ending.SADDLE: root & ~peak,
        Ending.LOST: ~(height >= first),
        Ending.NO_MAXIMUM: np.logical_or(top.status == Status.NO_MAXIMUM, unbounded),
        Ending.NO_STEP: stepless,
        Ending.PLATEAU: level,
        Ending.UNFINISHED: unfinished,
        Ending.STALLED: True,
    }
    kinds = list(tests)
    return [kinds[i] for i in np.argmax(np.broadcast_arrays(*tests.values()), axis=0)]


def _bends_as_promised(
    terrain: Terrain, points: Array, height: Array, values: Array, standard_errors: Array
) -> NDArray[np.bool_]:
    """On a plateau the score and the curvature both vanish, and only ℓ itself gives that away."""
    moves = _NUDGE * standard_errors.mT
    either_side = sum(terrain.height(points[:, None] + side * moves) for side in (-1, 1))
    bends = (either_side - 2 * height[:, None]) / _NUDGE**2
    return np.abs(bends - np.sign(values)).max(axis=-1) < 0.5
