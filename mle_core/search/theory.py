"""What can be known about a likelihood's maximum without searching for it."""

from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from scipy.special import chdtrc, chdtri

from mle_core.numerics.arrays import Array
from mle_core.search.parameter import Fixed, Theta
from mle_core.search.verdict import Proof, Verdict

Data = TypeVar("Data")


class RatioLaw(NamedTuple):
    """The distribution of twice ℓ's drop at the truth: `scale` times a χ² on `df`."""

    df: int
    scale: float = 1.0

    def tail(self, statistic: float) -> float:
        return float(chdtrc(self.df, statistic / self.scale))

    def cut_off(self, level: float) -> float:
        return self.scale * float(chdtri(self.df, 1 - level))


class Theory(Generic[Data]):
    """Arguments about ℓ on some data with `fixed` held. This base class knows none.

    `existence`, `closed_form` and `settle` are asked in that order, and an answer ends the fit.
    """

    def existence(self, data: Data, fixed: Fixed, /) -> Verdict | None:
        """The verdict, where an argument shows that there is no ordinary interior maximum."""
        return None

    def closed_form(self, data: Data, fixed: Fixed, /) -> tuple[float, ...] | None:
        """Every parameter at the global maximum, if there is one and a formula gives it."""
        return None

    def settle(self, data: Data, fixed: Fixed, /) -> Verdict | None:
        """The verdict, by a method of the model's own that does better than a search."""
        return None

    def global_argument(self, data: Data, fixed: Fixed, /) -> Proof | None:
        """Why the best peak climbed from the starts is the global maximum."""
        return None

    def edge_verdicts(self, data: Data, fixed: Fixed, /) -> list[Verdict]:
        """Verdicts about the edges of the parameter space, which stand unless a peak is higher."""
        return []

    def far_limits(self, data: Data, fixed: Fixed, /) -> list[Verdict]:
        """Edges towards which ℓ levels off, even from above. An interval may reach them."""
        return []

    def has_spikes(self, fixed: Fixed, /) -> bool:
        """Whether ℓ is unbounded whatever the data, so that only local maxima mean anything."""
        return False

    def choose_peaks(self, peaks: Array, data: Data, fixed: Fixed, /) -> dict[int, Array]:
        """Which local maxima (rows of `peaks`) count, each in the form in which it is reported."""
        return dict(enumerate(peaks))

    def review(self, verdict: Verdict, data: Data, fixed: Fixed, /) -> Verdict:
        """A last word on the verdict, before `fit` returns it."""
        return verdict

    def hessian_root(self, theta: Theta, data: Data, fixed: Fixed, /) -> Array | None:
        """An upper triangular R with RᵀR = −H at the maximum, if H is too hard to factorise."""
        return None

    def profile_drop(
        self, name: str, data: Data, fixed: Fixed, /
    ) -> Callable[[float], float] | None:
        """How far one parameter's profile lies below its only peak, if a formula gives that."""
        return None

    def exact_law(self, name: str, data: Data, fixed: Fixed, /) -> RatioLaw | None:
        """For one parameter's profile, where χ² on one degree of freedom is wrong at any size."""
        return None
