"""A family of distributions, and its likelihood on a sample of independent observations."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from mle_core.draws import Draws
from mle_core.models.spelling import Spelling
from mle_core.numerics.arrays import Array, Truths
from mle_core.sample import Sample
from mle_core.search.likelihood import Derivatives, Likelihood
from mle_core.search.parameter import Fixed, Parameter, ParameterSpace, Theta
from mle_core.search.theory import Theory


class Model(ParameterSpace, ABC):
    """Only the abstract methods are required. They mean what a `Likelihood`'s do."""

    name: str
    title: str
    parameters: tuple[Parameter, ...]
    discrete = False
    spelling: Spelling | None = None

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

    @property
    def theory(self) -> Theory[Sample]:
        """A model with arguments about its maximum inherits from `Theory`, to stay one class."""
        return self if isinstance(self, Theory) else Theory()

    def likelihood(self, sample: Sample, fixed: Fixed) -> "SampleLikelihood":
        return SampleLikelihood(self, sample, fixed=fixed)

    def __repr__(self) -> str:
        return f"<{self.name} model: {', '.join(self.names)}>"


@dataclass(frozen=True, eq=False)
class SampleLikelihood(Likelihood):
    model: Model
    sample: Sample

    def __post_init__(self) -> None:
        for name in ("parameters", "names", "nonsmooth", "whole_parameter"):
            vars(self)[name] = getattr(self.model, name)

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
    def size(self) -> float:
        return self.sample.size

    @property
    def rows(self) -> int:
        return max(len(self.sample.values), len(self.sample.lower))

    @property
    def step_scales(self) -> Array:
        return np.full(len(self.parameters), self.sample.spread)

    @property
    def bounded(self) -> bool:
        return self.model.discrete or not self.sample.exact_size

    def thinned(self, rows: int) -> Self:
        return replace(self, sample=self.sample.thinned(rows))

    def resized(self, size: float) -> Self:
        return replace(self, sample=self.sample.reweighted(size / self.size))

    @property
    def theory(self) -> Theory[Sample]:
        return self.model.theory

    @property
    def data(self) -> Sample:
        return self.sample
