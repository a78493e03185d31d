"""A log-likelihood: all that a search, an interval, a surface, a test or an optimiser sees."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from copy import copy
from functools import cached_property
from types import MappingProxyType
from typing import NamedTuple, Self

import numpy as np

from mle_core.draws import Draws
from mle_core.errors import DataError
from mle_core.formatting import plain
from mle_core.numerics.arrays import Array, stack
from mle_core.search.parameter import Fixed, ParameterSpace, Theta
from mle_core.search.theory import Theory
from mle_core.search.verdict import Proof, Status, Verdict, at_end, out_of_reach

Derivatives = tuple[Array, Array, Array]  # ℓ (...), score (..., k) and Hessian (..., k, k)
EMStep = Callable[[Array], Array]  # from a row of every parameter for each point, to the next


class Simulator(NamedTuple):
    """`draw` gives the likelihood of new data like the observed, with the same parameters held."""

    draw: Callable[[Theta, Draws], "Likelihood"]
    assumption: str = ""  # a sentence on what the data left unsaid of their design


class Likelihood(ParameterSpace, ABC):
    """ℓ as a function of `parameters`, of which those in `fixed` are held.

    A subclass holds its own data, and gives `parameters` and the abstract methods. The defaults
    suit a small, smooth likelihood of which theory says nothing.
    """

    fixed: Fixed = MappingProxyType({})
    theory: Theory = Theory()
    data: object = None  # what `theory` is asked about
    size = 1.0  # the number of observations
    rows = 1  # of data, before any thinning
    bounded = False  # True if the likelihood is a probability, which cannot grow without bound
    has_cliffs = False  # True if ℓ can drop to -inf within the parameters' own ranges
    slow_derivatives = False  # True if even one climb is best begun on a thinned likeness

    @abstractmethod
    def loglik(self, theta: Theta) -> Array:
        """ℓ at a point or over a grid: -inf outside the parameter space, never NaN."""

    @abstractmethod
    def derivatives(self, theta: Theta) -> Derivatives:
        """ℓ, its score and its Hessian in every parameter; on an edge, their limits from inside."""

    @abstractmethod
    def starts(self) -> list[Theta]:
        """First guesses, enough to reach the highest peak. Entries for `fixed` are ignored."""

    @property
    def cost(self) -> int:
        """About how many terms one value of ℓ takes."""
        return self.rows

    @property
    def step_scales(self) -> Array:
        """For each parameter whose range has no end, a step that changes ℓ appreciably."""
        return np.ones(len(self.parameters))

    def walls(self) -> Array | None:
        """If ℓ is smooth up to one cliff in each parameter, the value at which each stands."""
        return None

    def kinks(self) -> Array:
        """The values at which a `nonsmooth` parameter may meet a kink."""
        return np.empty(0)

    def information(self, theta: Theta) -> Array | None:
        """The expected information in every parameter, where there is such a thing."""
        return None

    def em(self) -> EMStep | None:
        """EM's step, if these data are part of some fuller data that would be easy to fit."""
        return None

    def thinned(self, rows: int) -> "Likelihood":
        """A likeness on about `rows` rows, with the same cliffs, for rough searches."""
        return self

    def resized(self, size: float) -> "Likelihood":
        """ℓ scaled down as if there were `size` observations, if it can be."""
        return self

    def simulator(self) -> Simulator:
        """Raise DataError, with the reason, if the data do not say how others would arise."""
        raise DataError("This likelihood does not say how data arise, so none can be simulated.")

    def observations(self) -> tuple[Array, ...]:
        """The responses, without covariates. Two fits are of the same data if these are equal."""
        return ()

    def reduction_to(self, smaller: "Likelihood") -> Fixed | None:
        """The values at which to hold these parameters to get `smaller`; None if it is not nested.

        They include whatever `smaller` holds, and may be limits, such as an infinite size. The
        default knows only its own `holding` copies, since any others may have other data.
        """
        return smaller.fixed if smaller._origin is self._origin else None

    @cached_property
    def _origin(self) -> object:
        """Shared with every copy that `holding` makes."""
        return object()

    def settled(self) -> Verdict | None:
        """The verdict, if it takes no search."""
        theory, data, fixed = self.theory, self.data, self.fixed
        if verdict := theory.existence(data, fixed):
            return verdict
        if (theta := theory.closed_form(data, fixed)) is None:
            return theory.settle(data, fixed)
        for parameter, value in zip(self.parameters, theta, strict=True):
            if parameter.name in fixed:
                continue
            if value in parameter.closed_ends:
                return Verdict(Status.BOUNDARY, at_end(parameter, value), theta, proved=True)
            if value in (parameter.lower, parameter.upper):  # the formula overflowed or underflowed
                clause = f"A maximum exists, but its {parameter.name} rounds to {plain(value)}"
                return out_of_reach(clause, {parameter.name: value})
        reason = "The likelihood equation has one solution, and no other point is as high."
        return Verdict(Status.INTERIOR, reason, theta, proved=True)

    def proof(self) -> Proof | None:
        return self.theory.global_argument(self.data, self.fixed)

    def edge_verdicts(self) -> list[Verdict]:
        return self.theory.edge_verdicts(self.data, self.fixed)

    def far_limits(self) -> list[Verdict]:
        return self.theory.far_limits(self.data, self.fixed)

    def choose_peaks(self, peaks: Array) -> dict[int, Array]:
        return self.theory.choose_peaks(peaks, self.data, self.fixed)

    def holding(self, values: Fixed) -> Self:
        """The same likelihood with more parameters held, at numbers or over whole grids."""
        held = copy(self)
        held._origin = self._origin
        held.fixed = {**self.fixed, **values}
        return held

    @property
    def free(self) -> list[int]:
        return self.free_indices(self.fixed)

    @property
    def smooth(self) -> bool:
        return self.is_smooth(self.fixed)

    def start_points(self) -> Array:
        """A row of every parameter for each start."""
        return np.array([stack(self.with_fixed(start, self.fixed)) for start in self.starts()])

    @np.errstate(all="ignore")
    def best_start(self) -> Array:
        guesses = self.start_points()
        return guesses[np.argmax(self.loglik(guesses.T))]

    def theta_at(self, points: Array) -> Theta:
        """Every parameter, from `points` that have a last axis for the free ones."""
        columns = iter(np.moveaxis(points, -1, 0))
        return [self.fixed[name] if name in self.fixed else next(columns) for name in self.names]

    def loglik_at(self, points: Array) -> Array:
        return self.loglik(self.theta_at(points))

    def derivatives_at(self, points: Array) -> Derivatives:
        return restrict(self.derivatives(self.theta_at(points)), self.free)

    @np.errstate(all="ignore")
    def information_at(self, points: Array) -> Array | None:
        if (information := self.information(self.theta_at(points))) is None:
            return None
        return information.take(self.free, -1).take(self.free, -2) * np.ones((len(points), 1, 1))


def restrict(derivatives: Derivatives, free: list[int]) -> Derivatives:
    """The derivatives in the parameters numbered `free` alone."""
    loglik, score, hessian = derivatives
    if len(free) == score.shape[-1]:
        return derivatives
    return loglik, score.take(free, -1), hessian.take(free, -1).take(free, -2)
