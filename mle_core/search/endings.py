"""What kind of place an optimiser stopped at, judged from ℓ and not from what it reported."""

from enum import StrEnum
from functools import lru_cache

import numpy as np

from mle_core.numerics.arrays import Array, Mask
from mle_core.numerics.matrices import scaled_eigensystem
from mle_core.search.likelihood import Likelihood
from mle_core.search.maximise import maximise
from mle_core.search.verdict import Status

ARRIVED = 1e-3  # a shortfall in ℓ this small is under a twentieth of a standard error
_NUDGE = 0.03  # standard errors
_maximum = lru_cache(maxsize=8)(maximise)  # a race judges many runs on one likelihood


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
    likelihood: Likelihood,
    starts: Array,
    ends: Array,
    unfinished: Mask,
    stepless: Mask,
) -> list[Ending]:
    """The ending of each run, given which ran out of steps and which had none to take."""
    first, top = likelihood.loglik_at(starts), _maximum(likelihood)
    loglik, score, hessian = likelihood.derivatives_at(ends)
    values, directions = scaled_eigensystem(hessian)
    standard_errors = directions / np.sqrt(np.abs(values))[..., None, :]
    level = np.square(np.vecmat(score, standard_errors)).sum(axis=-1) < 2 * ARRIVED
    root = level & _curves_as_promised(likelihood, ends, loglik, values, standard_errors)
    peak = root & (values < 0).all(axis=-1)
    at_top = (np.abs(loglik - top.loglik) < ARRIVED) & (top.theta is not None)
    unbounded = top.status == Status.LOCAL_ONLY and loglik > top.loglik
    tests = {
        Ending.CANNOT_START: first == -np.inf,
        Ending.HIGHEST: at_top & (peak | ~root),
        Ending.LOWER_PEAK: peak & (loglik < top.loglik),
        Ending.MINIMUM: root & (values > 0).all(axis=-1),
        Ending.SADDLE: root & ~peak,
        Ending.LOST: ~(loglik >= first),
        Ending.NO_MAXIMUM: np.logical_or(top.status == Status.NO_MAXIMUM, unbounded),
        Ending.NO_STEP: stepless,
        Ending.PLATEAU: level,
        Ending.UNFINISHED: unfinished,
        Ending.STALLED: True,
    }
    kinds = list(tests)
    return [kinds[i] for i in np.argmax(np.broadcast_arrays(*tests.values()), axis=0)]


def _curves_as_promised(
    likelihood: Likelihood, points: Array, loglik: Array, values: Array, standard_errors: Array
) -> Mask:
    """On a plateau the score and the curvature both vanish, and only ℓ itself gives that away."""
    moves = _NUDGE * standard_errors.mT
    either_side = sum(likelihood.loglik_at(points[:, None] + side * moves) for side in (-1, 1))
    second_derivatives = (either_side - 2 * loglik[:, None]) / _NUDGE**2
    return np.abs(second_derivatives - np.sign(values)).max(axis=-1) < 0.5
