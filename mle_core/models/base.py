"""A family of distributions, and its likelihood on a sample of independent observations."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import cached_property
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from mle_core.draws import Draws
from mle_core.models.recording import recording_of
from mle_core.models.spelling import Spelling
from mle_core.numerics.arrays import Array, Truths
from mle_core.sample import Sample
from mle_core.search.likelihood import Derivatives, Likelihood, Simulator
from mle_core.search.parameter import Fixed, Parameter, ParameterSpace, Theta
from mle_core.search.theory import Theory


class SpecialCase(NamedTuple):
    """Another family is this one with some parameters `held`, and its own perhaps `renamed`."""

    held: Mapping[str, float]
    renamed: Mapping[str, str] = MappingProxyType({})


class Model(ParameterSpace, ABC):
    """Only the abstract methods are required. They mean what a `Likelihood`'s do."""

    name: str
    title: str
    parameters: tuple[Parameter, ...]
    discrete = False
    spelling: Spelling | None = None
    special_cases: Mapping[str, SpecialCase] = MappingProxyType({})  # by the other family's name

    @abstractmethod
    def loglik(self, theta: Theta, sample: Sample) -> Array: ...

    @abstractmethod
    def derivatives(self, theta: Theta, sample: Sample) -> Derivatives: ...

    @abstractmethod
    def starts(self, sample: Sample, fixed: Fixed) -> list[Theta]: ...

    @abstractmethod
    def check(self, sample: Sample) -> None:
        """Raise DataError if no member of the family could have produced the sample."""

    @abstractmethod
    def draw(self, theta: Theta, shape: int | tuple[int, ...], draws: Draws) -> Array:
        """Simulated observations."""

    def information(self, theta: Theta) -> Array | None:
        """The expected information in one exact observation; None for an irregular model."""
        return None

    @cached_property
    def theory(self) -> Theory[Sample]:
        """A model with arguments about its maximum inherits from `Theory`, to stay one class."""
        return self if isinstance(self, Theory) else Theory()

    def likelihood(self, sample: Sample, fixed: Fixed) -> "SampleLikelihood":
        return SampleLikelihood(self, sample, fixed)

    def reduction_to(self, other: "Model", fixed: Fixed) -> Fixed | None:
        """The values that make this model `other` with `fixed` held; None if there are none."""
        # What a model is rebuilt from in another process is what defines it.
        if other is self or other.__reduce_ex__(2) == self.__reduce_ex__(2):
            return fixed
        if (case := self.special_cases.get(other.name)) is None:
            return None
        return {**case.held, **{case.renamed.get(name, name): at for name, at in fixed.items()}}

    def __repr__(self) -> str:
        return f"<{self.name} model: {', '.join(self.names)}>"


class SampleLikelihood(Likelihood):
    def __init__(self, model: Model, sample: Sample, fixed: Fixed) -> None:
        self.model, self.sample, self.fixed = model, sample, fixed
        self.parameters, self.names = model.parameters, model.names
        self.nonsmooth = model.nonsmooth
        self.theory, self.data = model.theory, sample
        self.size, self.rows = sample.size, max(len(sample.values), len(sample.lower))
        self.bounded = model.discrete or not sample.exact_size
        self.slow_derivatives = sample.is_censored

    def contains(self, theta: Theta) -> Truths:
        return self.model.contains(theta)

    def loglik(self, theta: Theta) -> Array:
        return self.model.loglik(theta, self.sample)

    def derivatives(self, theta: Theta) -> Derivatives:
        return self.model.derivatives(theta, self.sample)

    def starts(self) -> list[Theta]:
        return self.model.starts(self.sample, self.fixed)

    def information(self, theta: Theta) -> Array | None:
        each = self.model.information(theta)
        return None if each is None else self.size * each

    @property
    def step_scales(self) -> Array:
        return np.full(len(self.parameters), self.sample.spread)

    def thinned(self, rows: int) -> Likelihood:
        return self.model.likelihood(self.sample.thinned(rows), self.fixed)

    def resized(self, size: float) -> Likelihood:
        return self.model.likelihood(self.sample.reweighted(size / self.size), self.fixed)

    def simulator(self) -> Simulator:
        rows, record, assumption, *_ = recording_of(self.sample)

        def draw(theta: Theta, draws: Draws) -> Likelihood:
            sample = record(self.model.draw(theta, len(rows), draws), draws)
            self.model.check(sample)
            return self.model.likelihood(sample, self.fixed)

        return Simulator(draw, assumption)

    def observations(self) -> tuple[Array, ...]:
        return self.sample.rows

    def reduction_to(self, smaller: Likelihood) -> Fixed | None:
        if not isinstance(smaller, SampleLikelihood):
            return None
        return self.model.reduction_to(smaller.model, smaller.fixed)
