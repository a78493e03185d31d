"""Search a log-likelihood with cliffs or kinks, where the maximum need not be a root."""

import math

import numpy as np

from mle_core.formatting import plain
from mle_core.numerics.arrays import Array
from mle_core.numerics.bisection import last_true
from mle_core.numerics.tolerances import STILL_RISING, rounding
from mle_core.search.coordinates import Coordinates
from mle_core.search.likelihood import Likelihood
from mle_core.search.newton import climb
from mle_core.search.numerical import nelder_mead
from mle_core.search.peaks import NOWHERE, ROUGH_ROWS, Peak, local_only
from mle_core.search.runaway import HIGHEST_FOUND, falls_away, running_off
from mle_core.search.verdict import Status, Verdict, impossible, infinite_density

_ON_EDGE = (
    "The likelihood rises right up to an edge beyond which the data would be impossible, so the "
    "usual standard errors do not apply."
)
_ON_KINK = (
    "The likelihood peaks in a sharp point, where it has no curvature to give standard errors."
)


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
        best = int(np.argmax([likelihood.loglik(end) for end in ends]))
        found = _judge(likelihood, starts[best], ends[best])
    if peak and found.loglik == math.inf:
        return local_only(peak, found)
    if peak and peak.loglik > found.loglik + rounding(found.loglik):
        found = Verdict(Status.INTERIOR, HIGHEST_FOUND, peak.theta, loglik=peak.loglik)
    return found._replace(proved=bool(found.theta and likelihood.proof()))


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
            # A threshold's peak lies on a bent ridge, which a longer straight step would leave.
            if converged and falls_away(likelihood, theta, (1e-2, 1e-3, 1e-4)):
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
        if _snap_to_edge(likelihood, theta, index, units[index]):
            cliffs.append(index)
        elif likelihood.names[index] in likelihood.nonsmooth:
            kinks += [index] * _snap_to_value(likelihood, theta, index, units[index])
    smooth = [index for index in free if index not in cliffs + kinks]
    polished = climb(likelihood, theta[None], smooth) if smooth else None
    if polished and polished.loglik[0] >= loglik - rounding(loglik):
        theta = polished.theta[0]
    loglik = float(likelihood.loglik(theta))
    for index in free:
        low, high = (
            _level_until(likelihood, theta, index, side * units[index]) for side in (-1, 1)
        )
        curved = index in smooth and polished is not None and polished.converged[0]
        is_wide = high - low > 1e-4 * units[index] and not curved
        if is_wide and _drops_beyond(likelihood, theta, index, low, high):
            theta[index], reason = _among_equals(likelihood, theta, index, units[index])
            return Verdict(Status.NOT_UNIQUE, reason, tuple(theta.tolist()), loglik=loglik)
    point = tuple(theta.tolist())
    if cliffs:
        return Verdict(Status.BOUNDARY, _ON_EDGE, point, loglik=loglik)
    if kinks or not (polished and polished.converged[0]):
        return Verdict(Status.INTERIOR, _ON_KINK, point, loglik=loglik, regular=False, kink=True)
    return Verdict(Status.INTERIOR, HIGHEST_FOUND, point, loglik=loglik)


def _loglik_at(likelihood: Likelihood, theta: Array, index: int, value: float | Array) -> Array:
    return likelihood.loglik([value if i == index else t for i, t in enumerate(theta)])


def _last_above(
    likelihood: Likelihood, theta: Array, index: int, outside: float, floor: float
) -> float:
    """The last value on the way to `outside`, to the final bit, at which ℓ is above `floor`."""

    def is_above(value: float) -> bool:
        return bool(_loglik_at(likelihood, theta, index, value) > floor)

    return last_true(is_above, float(theta[index]), float(outside))


def _snap_to_edge(likelihood: Likelihood, theta: Array, index: int, unit: float) -> bool:
    """If a cliff is within the search's own error, put the parameter exactly on it."""
    nudge = 1e-7 * unit + 8 * np.spacing(abs(theta[index]))
    for outside in (theta[index] - nudge, theta[index] + nudge):
        if _loglik_at(likelihood, theta, index, outside) == -math.inf:
            theta[index] = _last_above(likelihood, theta, index, outside, -math.inf)
            return True
    return False


def _snap_to_value(likelihood: Likelihood, theta: Array, index: int, unit: float) -> bool:
    """Kinks are where a parameter meets an observation."""
    marks = np.append(likelihood.kinks(), np.inf)
    nearest = marks[np.argmin(np.abs(marks - theta[index]))]
    if not abs(nearest - theta[index]) <= 1e-7 * unit + 8 * np.spacing(abs(nearest)):
        return False
    theta[index] = nearest
    return True


def _level_until(
    likelihood: Likelihood, theta: Array, index: int, reach: float, least: float = 5e-5
) -> float:
    """Infinite if no end is in sight. An end within `least` × `reach` is not looked for."""
    loglik = float(likelihood.loglik(theta))
    floor, far = loglik - rounding(loglik) / 100, theta[index] + 1e3 * reach
    if _loglik_at(likelihood, theta, index, theta[index] + least * reach) <= floor:
        return float(theta[index])
    if _loglik_at(likelihood, theta, index, far) > floor:
        return math.copysign(math.inf, reach)
    return _last_above(likelihood, theta, index, far, floor)


def _drops_beyond(
    likelihood: Likelihood, theta: Array, index: int, low: float, high: float
) -> bool:
    """Whether a stretch is level for more than rounding, which blunts any gentle enough point."""
    loglik, beyond = float(likelihood.loglik(theta)), np.array([2 * low - high, 2 * high - low])
    if math.isinf(high - low):
        return True
    drops = loglik - _loglik_at(likelihood, theta, index, beyond)
    return bool(drops.min() > rounding(loglik) / 10)


def _among_equals(
    likelihood: Likelihood, theta: Array, index: int, unit: float
) -> tuple[float, str]:
    """A value to stand for a level stretch of ℓ, and the stretch in words."""
    low, high = (_level_until(likelihood, theta, index, side * unit, 0) for side in (-1, 1))
    name = likelihood.names[index]
    if math.isinf(low) and math.isinf(high):
        return theta[index], f"Every {name} tried fits equally well, so any one will do."
    if math.isinf(low):
        value, stretch, given = high, f"{plain(high, 7)} downwards", "that end"
    elif math.isinf(high):
        value, stretch, given = low, f"{plain(low, 7)} upwards", "that end"
    else:
        value, stretch = (low + high) / 2, f"{plain(low, 7)} to {plain(high, 7)}"
        given = "the midpoint"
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
