"""Follow the profile of ℓ towards each end of each parameter, to see what it tends to there.

Some likelihoods rise for ever along a ridge that bends, where a climb crawls and rounding soon
takes over. A walk in long strides sees the gains shrink, and can add up the rest of them.
"""

import math
from typing import NamedTuple

import numpy as np

from mle_core.formatting import plain
from mle_core.numerics.arrays import Array
from mle_core.numerics.remembering import once_each
from mle_core.numerics.tolerances import SEARCH_ERROR, STILL_RISING, rounding
from mle_core.search.coordinates import Coordinates
from mle_core.search.likelihood import Likelihood
from mle_core.search.maximise import maximise, search
from mle_core.search.newton import climb
from mle_core.search.runaway import FAILED, HIGHEST_FOUND, ON_A_BEND, falls_away, running_off
from mle_core.search.verdict import Status, Verdict, out_of_reach

_MOST_STRIDES = 40
_STRIDE = 1.0  # in a logarithm or logit; a parameter with no bounds doubles its strides instead
_HOPELESS = 15.0  # a drop in ℓ, which is still growing, beyond which a walk turns back
_SPEEDS = (0, 1, 2, math.e, 3.3, 4)
_STEADY = 0.2  # a gain a stride; a spike at one observation gives 0.5 or more
_GONE = 10.0  # in a logarithm or logit


class _Walk(NamedTuple):
    """Every parameter after each stride, a row each, and ℓ there."""

    along: int
    points: Array
    logliks: Array
    sure: list[bool]  # whether the other parameters reached a peak


@once_each
def with_escapes(likelihood: Likelihood) -> Verdict:
    """The search's verdict, unless a walk finds a higher peak or shows ℓ rising for ever."""
    found = search(likelihood)
    if found.status == Status.LOCAL_ONLY or (_is_peak(found) and found.proved):
        return found
    if found.loglik == math.inf and found in likelihood.edge_verdicts():
        return found
    smooth = [i for i in likelihood.free if likelihood.names[i] not in likelihood.nonsmooth]
    walks = _walks(likelihood, smooth)
    rising = [walk for walk in walks if _keeps_rising(walk, likelihood)]
    limits = filter(None, (_limit(likelihood, walk) for walk in rising))
    beyond = [each for each in limits if not _is_reached(likelihood, each)]
    # A climb that went further than any walk has seen that the gains do not stay steady.
    stopped = found.status == Status.NOT_CONVERGED and bool(found.limit)
    beyond = [each for each in beyond if each.loglik < math.inf or not stopped]
    escape = max(beyond, key=lambda each: each.loglik, default=None)
    if found.loglik == math.inf and likelihood.smooth:
        found = FAILED  # a climb that is still crawling up a bent ridge has shown no such thing
    for walk in walks:
        is_top = _is_peak(found) or found.status == Status.BOUNDARY
        beaten = is_top and found.loglik > walk.logliks.max() - SEARCH_ERROR
        if walk.logliks[-1] < walk.logliks.max() and not beaten:
            found = _peak_near(likelihood, walk.points[walk.logliks.argmax()], found)
    if escape and not (_is_peak(found) and found.loglik > escape.loglik):
        passed = found.loglik > escape.loglik + 10 * _slight(likelihood)
        found = found if passed and (found.theta or stopped) else escape
    if found.status not in (Status.NO_MAXIMUM, Status.NOT_CONVERGED) or found.loglik == math.inf:
        return found
    hidden = filter(None, (_hidden_peak(likelihood, walk) for walk in walks))
    return next((each for each in hidden if each.loglik > found.loglik - STILL_RISING), found)


@once_each
def far_limits(likelihood: Likelihood) -> list[Verdict]:
    """The edges towards which ℓ levels off, from below or from above."""
    walks = _walks(likelihood, likelihood.free)
    return list(filter(None, (_limit(likelihood, walk) for walk in walks)))


def _keeps_rising(walk: _Walk, likelihood: Likelihood) -> bool:
    """Not if it reaches its top and stays there: that is a ridge, whose gains stop all at once."""
    gains, slight = np.diff(walk.logliks), _slight(likelihood)
    large = np.flatnonzero(np.abs(gains) > slight)
    if not len(large) or gains[large[-1]] < 0 or walk.logliks[-1] < walk.logliks.max() - slight:
        return False
    last, rest = gains[large[-1]], gains[large[-1] + 1 :]
    return (
        not len(rest)
        or rest[0] > 1e-11
        or (last < STILL_RISING * likelihood.size and rest[0] > -slight / 100)
    )


def _is_reached(likelihood: Likelihood, escape: Verdict) -> bool:
    """Whether the limit is on an end that belongs to the range, where the search has looked."""
    return all(likelihood.parameter(name).contains(at) for name, at in (escape.limit or {}).items())


def _is_peak(verdict: Verdict) -> bool:
    return verdict.status == Status.INTERIOR and verdict.regular


def _slight(likelihood: Likelihood) -> float:
    return SEARCH_ERROR + 3e-8 * likelihood.size


def _peak_near(likelihood: Likelihood, start: Array, found: Verdict) -> Verdict:
    if not likelihood.smooth:
        return found
    (theta,), (loglik,), (converged,) = climb(likelihood, start[None])
    beaten = found.theta is not None and found.loglik > loglik + _slight(likelihood)
    if beaten or not converged or not falls_away(likelihood, theta, ON_A_BEND):
        return found
    proof = likelihood.proof()
    reason = proof.sentence if proof else HIGHEST_FOUND
    point = tuple(theta.tolist())
    return Verdict(Status.INTERIOR, reason, point, loglik=float(loglik), proved=bool(proof))


@np.errstate(all="ignore")
def _walks(likelihood: Likelihood, indices: list[int]) -> list[_Walk]:
    start = likelihood.best_start()
    walks = (_walk(likelihood, start, index, side) for index in indices for side in (-1, 1))
    return [walk for walk in walks if len(walk.logliks) > 2]


def _walk(likelihood: Likelihood, start: Array, index: int, side: float) -> _Walk:
    """`side` is the length of a stride, with its sign."""
    space, slight = Coordinates(likelihood.parameters), _slight(likelihood)
    points: list[Array] = []
    logliks: list[float] = []
    reached: list[bool] = []
    guesses = start[None].copy()
    for stride in range(_MOST_STRIDES):
        theta, loglik, sure = _best_from(likelihood, guesses, index)
        if not math.isfinite(loglik) or (
            not sure and len(logliks) > 2 and logliks[-2] < logliks[-1] > loglik
        ):
            break
        points.append(theta)
        logliks.append(loglik)
        reached.append(sure)
        gains = np.diff(logliks[-3:])
        falling = len(gains) == 2 and gains[1] < 0.9 * gains[0] < 0
        if len(gains) == 2 and (np.abs(gains) < slight).all():
            break
        if falling and loglik < max(logliks) - _HOPELESS:
            break
        # The others may stay put, keep their pace, or speed up as an exponential does.
        pace = np.nan_to_num(space.distance(points[-2:][0], theta), posinf=0, neginf=0)
        steps = np.outer(_SPEEDS, pace)
        unit = (
            _STRIDE if space.bounded[index] else likelihood.step_scales[index] * 2.0 ** (stride - 2)
        )
        steps[:, index] = side * unit
        guesses = np.where(steps == 0, theta, space.leap(theta, steps))
    return _Walk(index, np.array(points), np.array(logliks), reached)


def _best_from(likelihood: Likelihood, guesses: Array, index: int) -> tuple[Array, float, bool]:
    """The top of ℓ with one parameter held where the guesses have it, and if it was reached."""
    held = likelihood.holding({likelihood.names[index]: float(guesses[0, index])})
    best = guesses[[np.argmax(likelihood.loglik(guesses.T))]]
    if not held.smooth:
        found = maximise(held)
        return np.array(found.theta or best[0]), found.loglik if found.theta else math.nan, True
    (theta,), (loglik,), (converged,) = climb(held, best, steps=40)
    return theta, float(loglik), bool(converged)


@np.errstate(all="ignore")
def _limit(likelihood: Likelihood, walk: _Walk) -> Verdict | None:
    """What ℓ tends to along a walk; None if it falls for ever."""
    gains, slight = np.diff(walk.logliks), _slight(likelihood)
    # The first slight gain is the last that is clear of rounding error.
    last = int(
        np.clip(np.flatnonzero(np.abs(gains) > slight).max(initial=0) + 1, 1, len(gains) - 1)
    )
    ratio = gains[last] / gains[last - 1] if gains[last - 1] else math.nan
    top, shrinking = walk.logliks[last + 1], 0 < ratio < 0.9
    # Gains yet to come are counted only where those so far can be believed.
    believed = all(walk.sure[last - 1 : last + 2]) and abs(gains[last]) < STILL_RISING
    if abs(gains[last]) <= slight or (shrinking and believed):
        top += gains[last] * ratio / (1 - ratio) if shrinking else 0.0
    elif shrinking and gains[last] > 0:
        bounded = Coordinates(likelihood.parameters).bounded[walk.along]
        if bounded and (rest := _rest_of(_finer(likelihood, walk, -2))) is not None:
            top = rest(0)
    elif ratio >= 0.9 and len(gains) > 8 and (gains[-8:] > _STEADY).all():
        top = walk.logliks[-1] if likelihood.bounded else math.inf
    else:
        return None
    return _heading(likelihood, walk.points[: last + 2], walk.along, float(top))


def _finer(likelihood: Likelihood, walk: _Walk, first: int) -> _Walk:
    """The walk again from its point numbered `first`, in strides a quarter as long."""
    side = Coordinates(likelihood.parameters).distance(*walk.points[:2])[walk.along] / 4
    return _walk(likelihood, walk.points[first], walk.along, side)


def _rest_of(fine: _Walk) -> np.poly1d | None:
    """Where floats end a walk early: ℓ as a cubic in the share of the distance that is left."""
    # The last point of all is where the others could only just be refitted.
    logliks = fine.logliks[-5:-1]
    if len(logliks) < 4 or not all(fine.sure[-5:-1]) or not (np.diff(fine.logliks) > 0).all():
        return None
    return np.poly1d(np.polyfit(np.exp(-_STRIDE / 4 * np.arange(4)), logliks, 3))


@np.errstate(all="ignore")
def _hidden_peak(likelihood: Likelihood, walk: _Walk) -> Verdict | None:
    """A peak that a walk strode over, or was about to reach when floats ended it."""
    space, highest = Coordinates(likelihood.parameters), int(walk.logliks.argmax())
    name, noise = likelihood.names[walk.along], _slight(likelihood)
    levelled = np.abs(np.diff(walk.logliks)).min() <= noise
    if levelled or not (space.bounded[walk.along] and 0 < highest < _MOST_STRIDES - 1):
        return None
    fine = _finer(likelihood, walk, highest - 1)
    points, logliks = fine.points[fine.sure], fine.logliks[fine.sure]
    if not len(logliks):
        return None
    # A walk also ends where another parameter meets its own end, which says nothing of the rest.
    is_extreme = (np.abs(space.distance(walk.points[0], points[-1])) * space.bounded > _GONE).any()
    if 0 < logliks.argmax() < len(logliks) - 1:
        best = points[logliks.argmax()]
        if _is_peak(peak := _peak_near(likelihood, best, FAILED)):
            return peak
        held = likelihood.holding({name: best[walk.along]})
        if held.free and not falls_away(held, best, ON_A_BEND):  # the others have run off
            return None
    elif is_extreme and (rest := _rest_of(fine)) is not None:
        logliks, noise = rest(np.linspace(1, 0, 1001)), rounding(rest(0))
    if not (top := logliks.max()) > max(logliks[0], logliks[-1]) + noise:
        return None
    end = space.end(walk.along, space.distance(*walk.points[:2])[walk.along])
    clause = f"The likelihood seems to have a peak, as {name} nears {plain(end)}"
    return out_of_reach(clause, {name: end}, float(top))


def _heading(likelihood: Likelihood, points: Array, index: int, top: float) -> Verdict:
    space = Coordinates(likelihood.parameters)
    before, after = (space.distance(*pair) for pair in (points[-3:-1], points[-2:]))
    travelled = space.distance(points[0], points[-1])
    size = np.where(space.bounded, 0.1, 0.1 * likelihood.step_scales)
    moving = (np.abs(after) > size) & (after / np.where(before, before, np.inf) > 0.8)
    gone = space.bounded & (np.abs(travelled) > _GONE)
    heading = {
        likelihood.names[each]: space.end(each, after[each] if moving[each] else travelled[each])
        for each in likelihood.free
        if each == index or moving[each] or gone[each]
    }
    settled = dict(zip(likelihood.names, points[-1].tolist(), strict=True))
    top = min(top, 0.0) if likelihood.bounded else top
    return running_off(heading, settled, top)
