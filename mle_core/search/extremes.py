"""Where a function of the parameters is least and greatest, among those that the data allow.

Its values there are the ends of its profile-likelihood interval. An `OfTheta` takes points with a
last axis for the free parameters.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import differential_evolution, minimize, minimize_scalar

from mle_core.draws import Draws
from mle_core.numerics.arrays import Array
from mle_core.numerics.tolerances import SEARCH_ERROR, rounding
from mle_core.search.coordinates import Coordinates
from mle_core.search.intervals import ConfidenceRegion

OfTheta = Callable[[Array], Array]

_KNOTS = 513
_DIRECTIONS = 64
_ROUNDS = 12
_FURTHEST = 1e4  # in standard errors
_FURTHEST_LOGARITHM = 30.0
_BENT = 1.5  # times the drop in ℓ at one standard error that straight moves give


@np.errstate(all="ignore")
def lowest_on_line(
    function: OfTheta, centre: Array, index: int, ends: tuple[float, float]
) -> Array:
    """The point at which a function of one parameter is least, between that one's `ends`."""

    def at(values: Array) -> Array:
        return np.where(np.arange(len(centre)) == index, np.expand_dims(values, -1), centre)

    reach = np.geomspace(1e-12, 1e12, _KNOTS) * (abs(centre[index]) or 1.0)
    knots = np.r_[ends, np.linspace(*ends, _KNOTS), centre[index] - reach, centre[index] + reach]
    knots = np.unique(np.clip(knots, *ends))
    knots = knots[~np.isnan(knots)]
    best = int(np.argmin(np.nan_to_num(function(at(knots)), nan=np.inf, neginf=-np.inf)))
    around = knots[[max(best - 1, 0), min(best + 1, len(knots) - 1)]]
    if not 0 < np.ptp(around) < math.inf:
        return at(knots[best])
    found = minimize_scalar(
        lambda share: function(at(around[0] + share * np.ptp(around))),
        bounds=(0, 1),
        options={"xatol": 1e-12},
    )
    return min(at(knots[best]), at(around[0] + found.x * np.ptp(around)), key=function)


@np.errstate(all="ignore")
def lowest_in_box(
    function: OfTheta, region: ConfidenceRegion, box: Sequence[tuple[float, float]]
) -> Array | None:
    """For an ℓ with corners or edges, by a search that needs no slope. `box` holds the region."""
    likelihood, centre = region.likelihood, np.take(region.anchor, region.likelihood.free)
    if not np.isfinite(box).all():
        return None

    def cost(columns: Array) -> Array:
        inside = likelihood.loglik_at(columns.T) >= region.cut
        return np.where(inside, function(columns.T) - function(centre), np.inf)

    margins = 1e-9 * np.diff(box) * [-1, 1]  # so that rounding leaves the centre inside
    found = differential_evolution(
        cost,
        box + margins,
        x0=centre,
        strategy="randtobest1bin",
        recombination=0.95,
        popsize=30,
        tol=1e-9,
        rng=0,
        polish=False,
        vectorized=True,
        updating="deferred",
    )
    return found.x if found.success else None


@np.errstate(all="ignore")
def _rounder_coordinates(region: ConfidenceRegion, centre: Array, root: Array) -> Coordinates:
    """Logarithms, unless they bend a thin ridge that is straight in the parameters themselves."""
    likelihood = region.likelihood
    parameters = [likelihood.parameters[index] for index in likelihood.free]
    usual = Coordinates(parameters)
    straight = Coordinates([replace(each, lower=-math.inf, upper=math.inf) for each in parameters])
    directions = 2 * Draws(0).uniform(_DIRECTIONS, len(centre)) - 1
    moves = directions / np.linalg.norm(directions, axis=1, keepdims=True) @ root.T

    def drop(space: Coordinates) -> float:
        points = space.move(centre, moves / space.slopes(centre)[0])
        return region.top.loglik - float(
            np.quantile(likelihood.loglik_at(points), 0.5, method="lower")
        )

    return straight if drop(usual) > _BENT * max(drop(straight), 0.5) else usual


class SmoothRegion:
    """A region about a regular peak, in coordinates in which it is nearly a ball of radius z."""

    def __init__(self, region: ConfidenceRegion, root: Array) -> None:
        """`root` is a matrix whose product with its transpose is the estimates' covariance."""
        self.region, self.likelihood = region, region.likelihood
        free = self.likelihood.free
        self.centre = np.take(region.anchor, free)
        self.space = _rounder_coordinates(region, self.centre, root)
        self.axes = root / self.space.slopes(self.centre)[0][:, None]
        self.limits = np.where(
            self.space.bounded, _FURTHEST_LOGARITHM, _FURTHEST * np.linalg.norm(self.axes, axis=1)
        )
        peaks = [np.take(theta, free) for loglik, theta in region.top.peaks if loglik > region.cut]
        self.other_peaks = [
            np.linalg.solve(self.axes, self.space.distance(self.centre, peak)) for peak in peaks[1:]
        ]

    def _point(self, u: Array) -> Array:
        return self.space.move(self.centre, np.clip(u @ self.axes.T, -self.limits, self.limits))

    def _pulled_back(self, u: Array, gradient: Array) -> Array:
        return (gradient * self.space.slopes(self._point(u))[0]) @ self.axes

    def _room(self, u: Array) -> float:
        """Positive inside the region."""
        drop = self.region.top.loglik - float(self.likelihood.loglik_at(self._point(u)))
        return self.region.z**2 / 2 - min(drop, 1e12)

    def _room_slope(self, u: Array) -> Array:
        score = self.likelihood.derivatives_at(self._point(u))[1]
        return np.nan_to_num(self._pulled_back(u, score), posinf=0, neginf=0)

    @np.errstate(all="ignore")
    def lowest(self, function: OfTheta, gradient: OfTheta) -> Array | None:
        """None if no search settles. A parameter that runs off is given as its range's end."""
        z, size = self.region.z, len(self.centre)
        directions = 2 * Draws(0).uniform(_DIRECTIONS, size) - 1
        directions[0] = -self._pulled_back(np.zeros(size), gradient(self.centre))
        shell = z * directions / np.linalg.norm(directions, axis=1, keepdims=True)
        order = np.argsort(function(self._point(shell)))
        # A bent function can have a second low point, which lies away from the first.
        apart = order[shell[order] @ shell[order[0]] < 0]
        starts = np.vstack([shell[[order[0], *apart[:1]]] / 2, *self.other_peaks])
        ends = [self._descend(function, gradient, start) for start in starts]
        if ends[0] is None:
            return None
        u = min((u for u in ends if u is not None), key=lambda u: float(function(self._point(u))))
        step = u @ self.axes.T
        far = np.where(step > 0, self.space.upper, self.space.lower)
        runaway = np.where(np.abs(step) >= self.limits * (1 - 1e-6), far, self._point(u))
        return runaway if function(runaway) < function(self._point(u)) else self._point(u)

    def _descend(self, function: OfTheta, gradient: OfTheta, u: Array) -> Array | None:
        """SciPy's tolerances are absolute, so each round rescales the function to a unit slope."""
        tolerance = SEARCH_ERROR + rounding(self.region.cut)
        constraints = [
            {"type": "ineq", "fun": self._room, "jac": self._room_slope},
            {
                "type": "ineq",
                "fun": lambda u: np.r_[self.limits - self.axes @ u, self.limits + self.axes @ u],
                "jac": lambda u: np.r_[-self.axes, self.axes],
            },
        ]

        def slope(u: Array) -> Array:
            return self._pulled_back(u, gradient(self._point(u)))

        for _ in range(_ROUNDS):
            level, unit = float(function(self._point(u))), float(np.linalg.norm(slope(u))) or 1.0
            found = minimize(
                lambda u, level, unit: np.arcsinh((function(self._point(u)) - level) / unit),
                u,
                (level, unit),
                method="SLSQP",
                jac=lambda u, level, unit: (
                    slope(u) / np.hypot(unit, function(self._point(u)) - level)
                ),
                constraints=constraints,
                options={"ftol": 1e-12 + rounding(self.region.cut) / 100, "maxiter": 60},
            )
            if not np.isfinite([found.fun, *found.x]).all():
                return None
            u, room = found.x, self._room(found.x)
            if room > self.region.z**2 / 2 + tolerance:  # it has slid into a spike
                return None
            if room > -tolerance and abs(found.fun) < 1e-6:
                return u
        return None
