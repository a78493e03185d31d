"""What every model provides, and the arguments that it may offer about its maximum."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, reduce
from operator import and_
from typing import Any

from mle_core.draws import Draws
from mle_core.formatting import plain
from mle_core.models.finding import Finding, Status
from mle_core.models.parameter import Parameter
from mle_core.sample import Array, Sample

Theta = Sequence[Any] | Array  # one entry a parameter: numbers, or arrays that broadcast together
Fixed = Mapping[str, Any]
Derivatives = tuple[Any, Array, Array]  # ℓ (...), score (..., k) and Hessian (..., k, k)
Maximiser = Callable[["Model", Sample, Fixed], Finding]

ONE_PEAK = "The log-likelihood of this family can have only one peak, and this is it."


class Model(ABC):
    """A family of distributions. Only the abstract methods are required."""

    name: str
    title: str
    parameters: tuple[Parameter, ...]
    discrete = False
    whole_parameter = False  # True if its one parameter is itself a whole number

    @abstractmethod
    def loglik(self, theta: Theta, sample: Sample) -> Any:
        """ℓ at a point or over a grid: -inf outside the parameter space or support, never NaN."""

    @abstractmethod
    def derivatives(self, theta: Theta, sample: Sample) -> Derivatives:
        """ℓ, its score and its Hessian; on an edge, their limits from inside."""

    @abstractmethod
    def check(self, sample: Sample) -> None:
        """Raise DataError if no member of the family could have produced the sample."""

    @abstractmethod
    def draw(self, theta: Theta, shape: int | tuple[int, ...], draws: Draws) -> Array:
        """Simulated observations."""

    @abstractmethod
    def starts(self, sample: Sample, fixed: Fixed) -> list[Theta]:
        """First guesses, enough to reach the highest peak. Fixed values may be whole grids.

        The entries for fixed parameters are ignored: pass each guess through `with_fixed`.
        """

    def closed_form(self, sample: Sample, fixed: Fixed) -> tuple[float, ...] | None:
        """Every parameter at the global maximum, if there is one and a formula gives it."""
        return None

    def existence(self, sample: Sample, fixed: Fixed) -> Finding | None:
        """The verdict, where an argument shows that there is no ordinary interior maximum."""
        return None

    def settle(self, sample: Sample, fixed: Fixed) -> Finding | None:
        """The verdict, if it takes no search."""
        if finding := self.existence(sample, fixed):
            return finding
        theta = self.closed_form(sample, fixed)
        if theta is None:
            return None
        for parameter, value in zip(self.parameters, theta, strict=True):
            if parameter.name not in fixed and value in parameter.closed_ends:
                return Finding(Status.BOUNDARY, at_end(parameter, value), theta, proved=True)
        reason = "The likelihood equation has one solution, and no other point is as high."
        return Finding(Status.INTERIOR, reason, theta, proved=True)

    def global_argument(self, sample: Sample, fixed: Fixed) -> str | None:
        """Why the best peak climbed from `starts` is the global maximum, if that can be proved."""
        return None

    def rivals(self, sample: Sample, fixed: Fixed, maximise: Maximiser) -> list[Finding]:
        """Verdicts about the edges of the parameter space, which stand unless a peak is higher."""
        return []

    def far_limits(self, sample: Sample, fixed: Fixed) -> list[Finding]:
        """Edges towards which ℓ levels off, even from above. An interval may reach them."""
        return []

    def choose_peaks(self, peaks: Array, sample: Sample, fixed: Fixed) -> dict[int, Array]:
        """Which local maxima (rows of `peaks`) count, each in the form in which it is reported."""
        return dict(enumerate(peaks))

    def review(self, finding: Finding, sample: Sample, fixed: Fixed) -> Finding:
        """A last word on the verdict, before `fit` returns it."""
        return finding

    def hessian_root(self, theta: Theta, sample: Sample, fixed: Fixed) -> Array | None:
        """An upper triangular R with RᵀR = −H at the maximum, if H is too hard to factorise."""
        return None

    def has_spikes(self, fixed: Fixed) -> bool:
        """Whether ℓ is unbounded whatever the data, so that only local maxima mean anything."""
        return False

    def is_smooth(self, fixed: Fixed) -> bool:
        """Whether ℓ has no kink or cliff in the free parameters, so Newton's method applies."""
        return True

    def information(self, theta: Theta) -> Array | None:
        """The expected information in one exact observation; None for an irregular model."""
        return None

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(parameter.name for parameter in self.parameters)

    def parameter(self, name: str) -> Parameter:
        return self.parameters[self.names.index(name)]

    def free_indices(self, fixed: Fixed) -> list[int]:
        return [index for index, name in enumerate(self.names) if name not in fixed]

    def with_fixed(self, theta: Theta, fixed: Fixed) -> tuple[Any, ...]:
        """`theta` with the fixed values put in their places."""
        return tuple(map(fixed.get, self.names, theta))

    def contains(self, theta: Theta) -> Any:
        """Whether every parameter is within its own range."""
        return reduce(and_, map(Parameter.contains, self.parameters, theta))

    def __repr__(self) -> str:
        return f"<{self.name} model: {', '.join(self.names)}>"


def at_end(parameter: Parameter, value: float) -> str:
    return (
        f"The likelihood is highest at {parameter.name} = {plain(value)}, the end of that "
        "parameter's range, so the usual standard errors do not apply."
    )
