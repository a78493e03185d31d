"""An experiment: where the data come from, what is recorded, and which model is fitted."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mle_core.draws import Draws
from mle_core.errors import DataError
from mle_core.fitting import fit
from mle_core.formatting import plain
from mle_core.inference.batch import Fits, fit_each, fit_likelihoods, fit_rows
from mle_core.inference.population import population
from mle_core.models import FAMILIES, Model, Parameter, ScalarModel
from mle_core.models.base import SampleLikelihood
from mle_core.models.recording import Recording, recording_of
from mle_core.models.regression.likelihood import Regression
from mle_core.numerics.arrays import Array
from mle_core.numerics.matrices import inverse
from mle_core.sample import Sample, count_sample
from mle_core.search.likelihood import Likelihood
from mle_core.search.parameter import Fixed, ParameterSpace

CHUNK = 2**15  # simulated values held at one time
_REPLICAS_AT_ONCE, _REPLICAS_AVERAGED = 25, 500


class Limit(NamedTuple):
    """What the estimate of one parameter does as n grows. NaN where it settles on nothing."""

    value: float
    claimed: float
    """n times the variance that the fitted model's information gives: the Cramér–Rao bound."""
    variance: float
    """n times the variance that the estimate really has. The same, if the model is right."""


class Design(NamedTuple):
    """A likelihood like each sample's, one like the source's, and how values are recorded."""

    fitted: Likelihood
    source: Likelihood
    recording: Recording


def _require_member(space: ParameterSpace, title: str, truth: tuple[float, ...]) -> None:
    if len(truth) != len(space.names) or not space.contains(truth):
        given = zip(space.parameters, truth, strict=False)
        values = ", ".join(f"{parameter.symbol} = {plain(value)}" for parameter, value in given)
        raise DataError(f"No {title} distribution has {values}: change a value.")


@dataclass(frozen=True, eq=False)
class Experiment:
    """Values are drawn from `source` at `truth`.

    They are fitted with `fitted`, or with `source` itself, holding `fixed`. If there is a `cut`,
    only the number of values at or below it is recorded.
    """

    source: Model
    truth: tuple[float, ...]
    fixed: Fixed = field(default_factory=dict)
    cut: float | None = None
    fitted: ScalarModel | None = None

    def __post_init__(self) -> None:
        _require_member(self.source, self.source.title, self.truth)
        if self.fitted is not None and self.fitted not in self.other_families():
            raise DataError(
                f"The {self.fitted.title} model cannot be fitted to these data: choose another."
            )

    @property
    def model(self) -> Model:
        return self.fitted or self.source

    @property
    def free(self) -> dict[str, Parameter]:
        """The parameters that are estimated, by name."""
        return {each.name: each for each in self.model.parameters if each.name not in self.fixed}

    def other_families(self) -> list[ScalarModel]:
        """The other families that could have produced anything this experiment records."""
        if not isinstance(self.source, ScalarModel) or self.cut is not None:
            return []
        low, high = self.source.support(self.truth)
        return [
            family
            for family in FAMILIES.values()
            if family is not self.source
            and family.discrete == self.source.discrete
            and not family.has_spikes({})
            and _covers(family, low, high)
        ]

    def samples(self, size: int, count: int, seed: int) -> Iterator[Array]:
        """`count` samples as rows, a chunk at a time. A longer run begins with a shorter one."""
        draws, rows = Draws(seed), max(1, min(CHUNK // size, 2000))
        for first in range(0, count, rows):
            yield self.source.draw(self.truth, (min(rows, count - first), size), draws)

    def record(self, values: Array) -> Sample:
        """What is known of one sample."""
        if self.cut is None:
            return Sample(values)
        return count_sample(self.cut, int((values <= self.cut).sum()), len(values))

    def likelihood_of(self, values: Array) -> Likelihood:
        return self.model.likelihood(self.record(values), self.fixed)

    def design(self, size: int) -> Design:
        sample = self.record(next(self.samples(size, 1, seed=0))[0])
        fitted = self.model.likelihood(sample, self.fixed)
        source = self.source.likelihood(sample, {}) if self.fitted else fitted
        return Design(fitted, source, recording_of(sample))

    def fit(self, rows: Array, held: Fixed | None = None) -> Fits:
        """Fit what is recorded of each row, holding `held` as well as `fixed`."""
        fixed = {**self.fixed, **(held or {})}
        if self.cut is None:
            return fit_rows(self.model, rows, fixed)
        counts, copies = np.unique((rows <= self.cut).sum(axis=1), return_inverse=True)
        samples = [count_sample(self.cut, below, rows.shape[1]) for below in counts]
        return fit_each(self.model, samples, fixed)[copies]

    def limit(self, name: str) -> Limit:
        free = list(self.free)
        if name not in free:
            raise DataError(f"{name!r} is not estimated: choose from {', '.join(free)}.")
        return Limit(*self._limits[:, free.index(name)].tolist())

    @cached_property
    def _limits(self) -> Array:
        if self.fitted is not None:
            # If the far tails change the answer, the expectation behind it is infinite.
            near, far = self._nearest_member(1e15), self._nearest_member(1e30)
            settled = np.isclose(near, far, rtol=0.01, atol=1e-6)
            return np.where(settled & settled[0].all(), np.round(far, 11) + 0.0, np.nan)
        one = self.record(next(self.samples(1, 1, seed=0))[0])
        likelihood = self.source.likelihood(one, self.fixed)
        truth = np.array(self.truth, dtype=float)[likelihood.free]
        information = likelihood.information_at(truth[None])
        bound = truth * np.nan if information is None else inverse(information[0]).diagonal()
        return np.array([truth, bound, bound])

    @np.errstate(all="ignore")
    def _nearest_member(self, reach: float) -> Array:
        """Fit the whole population, as quadrature nodes; then White's sandwich for the variance."""
        source, model = self.source, self.model
        assert isinstance(source, ScalarModel) and isinstance(model, ScalarModel)
        free = model.free_indices(self.fixed)
        limits = np.full((3, len(free)), math.nan)
        # A parameter that ends the fitted support settles where the true support ends.
        ends = zip(map(str, model.ends), source.support(self.truth), strict=True)
        edges = {name: float(end) for name, end in ends if name in self.free}
        if not all(model.parameter(name).contains(end) for name, end in edges.items()):
            return limits
        x, chances = population(source, self.truth, reach)
        result = fit(model, x, weights=chances, fixed={**self.fixed, **edges})
        if result.theta is not None:
            limits[0] = np.array(result.theta)[free]
        if result.theta is not None and result.covariance is not None and not edges:
            scores = model.row_derivatives(result.theta, x[:, None])[1][:, free]
            claimed = result.covariance.diagonal()
            # A correlation that is only rounding would let in another score's infinite variance.
            real = np.abs(result.covariance) > 1e-12 * np.sqrt(np.outer(claimed, claimed))
            limits[1:] = claimed, chances @ (scores @ (result.covariance * real)) ** 2
        return limits


@dataclass(frozen=True, eq=False)
class Replication:
    """An experiment like the one behind `likelihood`, with the same covariates and censoring.

    Those settle its size. It does what an `Experiment` does, with a likelihood for each sample.
    """

    likelihood: Likelihood
    truth: tuple[float, ...]
    fitted = None

    def __post_init__(self) -> None:
        _require_member(self.likelihood, "such", self.truth)

    @property
    def free(self) -> dict[str, Parameter]:
        return {
            p.name: p for p in self.likelihood.parameters if p.name not in self.likelihood.fixed
        }

    def samples(self, size: int, count: int, seed: int) -> Iterator[Array]:
        draws, draw = Draws(seed), self.likelihood.simulator().draw
        for first in range(0, count, _REPLICAS_AT_ONCE):
            chunk = range(min(_REPLICAS_AT_ONCE, count - first))
            yield np.array([draw(self.truth, draws) for _ in chunk], dtype=object)

    def likelihood_of(self, sample: object) -> Likelihood:
        assert isinstance(sample, Likelihood)
        return sample

    def design(self, size: int) -> Design:
        assert isinstance(self.likelihood, SampleLikelihood | Regression)
        return Design(self.likelihood, self.likelihood, recording_of(self.likelihood.sample))

    def fit(self, rows: Array, held: Fixed | None = None) -> Fits:
        each = [self.likelihood_of(row).holding(held or {}) for row in rows]
        return fit_likelihoods(self.likelihood, each, {**self.likelihood.fixed, **(held or {})})

    def limit(self, name: str) -> Limit:
        bound = self.likelihood.size * float(self._bounds[list(self.free).index(name)])
        return Limit(self.truth[self.likelihood.names.index(name)], bound, bound)

    @cached_property
    @np.errstate(all="ignore")
    def _bounds(self) -> Array:
        """With no formula for it, the information is the average curvature over many samples."""
        truth = np.array(self.truth)[self.likelihood.free]
        if (information := self.likelihood.information_at(truth[None])) is not None:
            return inverse(information[0]).diagonal()
        if not self.likelihood.smooth:
            return truth * np.nan
        curvatures = [
            -self.likelihood_of(each).derivatives_at(truth)[2]
            for rows in self.samples(0, _REPLICAS_AVERAGED, seed=0)
            for each in rows
        ]
        return inverse(np.mean(curvatures, axis=0)).diagonal()


def _covers(family: ScalarModel, low: float, high: float) -> bool:
    """Whether the family accepts values from all over a support with these ends."""
    inset = 0.0 if family.discrete else 1e-9
    try:
        family.check(Sample(np.clip([low + inset, high - inset], -1e9, 1e9)))
    except DataError:
        return False
    return True
