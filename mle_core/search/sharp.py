"""Search a log-likelihood with cliffs or kinks, where the maximum need not be a root."""

import math

import numpy as np

from mle_core.formatting import plain, plain_stretch
from mle_core.numerics.arrays import Array
from mle_core.numerics.tolerances import STILL_RISING, rounding
from mle_core.search.coordinates import Coordinates
from mle_core.search.likelihood import Likelihood
from mle_core.search.newton import climb
from mle_core.search.numerical import nelder_mead
from mle_core.search.peaks import NOWHERE, ROUGH_ROWS, Peak, local_only
from mle_core.search.runaway import HIGHEST_FOUND, ON_A_BEND, falls_away, running_off
from mle_core.search.summit import Summit, as_ordinary_peak, search_error
from mle_core.search.verdict import Status, Verdict, impossible, infinite_density

_ON_EDGE = (
    "The likelihood rises right up to an edge beyond which the data would be impossible, so the "
    "usual standard errors do not apply."
)
_ON_KINK = (
    "The likelihood peaks in a sharp point, where it has no curvature to give standard errors."
)
_NO_PARABOLA = "The peak is not shaped like a parabola, so its curvature gives no standard errors."


def search_sharp(likelihood: Likelihood, edges: list[Verdict]) -> Verdict:
    starts = likelihood.start_points()
    logliks = likelihood.loglik(starts.T)
    if logliks.max() == -math.inf:
        return impossible(NOWHERE)
    starts = starts[[row for row in np.argsort(-logliks) if logliks[row] > -math.inf]]
    peak = _ordinary_peak(likelihood, starts)
    found = next((each for each in edges if each.loglik == math.inf), None)
    if found is None:
        ends = [nelder_mead(likelihood, start).theta for start in starts[:3]]
        best = ends[int(np.argmax([likelihood.loglik(end) for end in ends]))]
        # A long way from a poor start is no sign of running off, if a better one leads there too.
        first = next(i for i, end in enumerate(ends) if _same_place(likelihood, end, best))
        found = _judge(likelihood, starts[first], best)
    if peak and found.loglik == math.inf:
        return local_only(peak, found)
    if peak and peak.loglik > found.loglik + rounding(found.loglik):
        found = Verdict(Status.INTERIOR, HIGHEST_FOUND, peak.theta, loglik=peak.loglik)
    return found._replace(proved=bool(found.theta and likelihood.proof()))


def _same_place(likelihood: Likelihood, one: Array, other: Array) -> bool:
    space = Coordinates(likelihood.parameters)
    apart = np.abs(np.nan_to_num(space.distance(one, other)))
    return bool((apart <= np.where(space.bounded, 1, likelihood.step_scales)).all())


def _ordinary_peak(likelihood: Likelihood, starts: Array) -> Peak | None:
    """The best smooth peak clear of every cliff, which a simplex may pass on its way to an edge."""
    if not likelihood.has_cliffs:
        return None
    rough = likelihood.thinned(ROUGH_ROWS)
    smooth = [i for i in likelihood.free if likelihood.names[i] not in likelihood.nonsmooth]
    ends = climb(rough, climb(rough, starts, smooth, steps=30).theta, steps=80)
    for row in np.argsort(-ends.loglik):
        if ends.converged[row]:
            (theta,), (loglik,), (converged,) = climb(likelihood, ends.theta[[row]])
            if converged and falls_away(likelihood, theta, ON_A_BEND):
                return Peak(float(loglik), tuple(theta.tolist()))
    return None


def _judge(likelihood: Likelihood, start: Array, end: Array) -> Verdict:
    free = likelihood.free
    space = Coordinates(likelihood.parameters)
    travelled = np.nan_to_num(space.distance(start, end))
    spread = likelihood.step_scales
    far = np.abs(travelled) > np.where(space.bounded, 20, 1e8 * (np.abs(start) + spread))
    loglik = float(likelihood.loglik(end))
    if far.any() or loglik == math.inf:
        return _ran_off(likelihood, space, end, np.where(far, travelled, 0))
    units = np.where(space.bounded, np.minimum(space.slopes(end)[0], np.abs(end) + spread), spread)
    theta, cliffs, kinks = end.copy(), [], []
    for index in free:
        if (cliff := Summit(likelihood, theta, index, units[index]).cliff()) is not None:
            theta[index] = cliff
            cliffs.append(index)
        elif likelihood.names[index] in likelihood.nonsmooth:
            kinks += [index] * _snap_to_value(likelihood, theta, index, units[index])
    smooth = [index for index in free if index not in cliffs + kinks]
    polished = climb(likelihood, theta[None], smooth) if smooth else None
    if polished and polished.loglik[0] >= loglik - rounding(loglik):
        theta = polished.theta[0]
    loglik, point = float(likelihood.loglik(theta)), tuple(theta.tolist())
    if not cliffs and (peak := as_ordinary_peak(likelihood, theta, units)) is not None:
        return Verdict(Status.INTERIOR, HIGHEST_FOUND, tuple(peak.tolist()), loglik=loglik)
    summits = [Summit(likelihood, theta, index, units[index]) for index in free]
    curved = smooth if polished and polished.converged[0] else []
    for summit in summits:
        if summit.index not in curved and (stretch := summit.level_stretch()):
            theta[summit.index], reason = _among_equals(summit, *stretch)
            return Verdict(Status.NOT_UNIQUE, reason, tuple(theta.tolist()), loglik=loglik)
    if cliffs:
        return Verdict(Status.BOUNDARY, _ON_EDGE, point, loglik=loglik)
    pointed = any(summit.is_pointed() for summit in summits)
    reason = _ON_KINK if pointed else _NO_PARABOLA
    return Verdict(Status.INTERIOR, reason, point, loglik=loglik, regular=False, kink=pointed)


def _snap_to_value(likelihood: Likelihood, theta: Array, index: int, unit: float) -> bool:
    """Kinks are where a parameter meets an observation."""
    marks = np.append(likelihood.kinks(), np.inf)
    nearest = marks[np.argmin(np.abs(marks - theta[index]))]
    if not abs(nearest - theta[index]) <= search_error(nearest, unit):
        return False
    height = float(likelihood.loglik(theta))
    snapped = np.where(np.arange(len(theta)) == index, nearest, theta)
    if likelihood.loglik(snapped) < height - rounding(height):
        return False
    theta[index] = nearest
    return True


def _among_equals(summit: Summit, low: float, high: float) -> tuple[float, str]:
    """A value to stand for a level stretch of ℓ, and the stretch in words."""
    name = summit.likelihood.names[summit.index]
    if math.isinf(low) and math.isinf(high):
        return summit.place, f"Every {name} tried fits equally well, so any one will do."
    if math.isinf(low):
        value, stretch, given = high, f"{plain(high, 7)} downwards", "that end"
    elif math.isinf(high):
        value, stretch, given = low, f"{plain(low, 7)} upwards", "that end"
    else:
        value, stretch, given = (low + high) / 2, plain_stretch(low, high), "the midpoint"
    return value, f"Every {name} from {stretch} fits equally well, so {given} is given."


def _ran_off(likelihood: Likelihood, space: Coordinates, end: Array, travelled: Array) -> Verdict:
    names = likelihood.names
    heading = {names[i]: space.end(i, travelled[i]) for i in np.flatnonzero(travelled).tolist()}
    settled = dict(zip(names, end.tolist(), strict=True))
    if not heading:
        return infinite_density(settled)
    back = space.move(end, -np.where(space.bounded, np.sign(travelled), travelled / 2))
    loglik = float(likelihood.loglik(end))
    levelled = not STILL_RISING < loglik - likelihood.loglik(back) < math.inf
    bounded = levelled or likelihood.bounded
    return running_off(heading, settled, loglik if bounded else math.inf)
