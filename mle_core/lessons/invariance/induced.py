"""Functions of a Bernoulli chance p, and the likelihood that each induces."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np
from scipy import special, stats

from mle_core.errors import DataError
from mle_core.figures.live import Value
from mle_core.models.spelling import PythonAndR

MOST_TRIALS = 500

#: The ends of a stretch of p on which g takes one value: equal for a point, NaN for none.
Preimage = tuple[Value, Value]


@dataclass(frozen=True, eq=False)
class Function:
    """γ = g(p). `preimages` takes a γ that may be live."""

    title: str
    latex: str
    code: PythonAndR
    g: Callable[[Value], Value]
    preimages: Callable[[Value], list[Preimage]]
    low: float
    high: float
    jumps: tuple[float, ...] = ()
    """Where g is discontinuous. It takes the value that it has on the right."""
    stepped: bool = False
    """Whether g is constant between its jumps."""


def _points(*places: Value) -> list[Preimage]:
    return [(place, place) for place in places]


def _variance_preimages(gamma: Value) -> list[Preimage]:
    reach = np.sqrt(0.25 - gamma)
    return _points(0.5 - reach, 0.5 + reach)


def _sawtooth_preimages(gamma: Value) -> list[Preimage]:
    return _points(*(np.where(gamma + k <= 3, (gamma + k) / 3, np.nan) for k in range(4)))


def _nearest_quarter(p: Value) -> Value:
    return np.floor(4 * p + 0.5) / 4


def _quarter_preimages(gamma: Value) -> list[Preimage]:
    return [(np.maximum(gamma - 0.125, 0), np.minimum(gamma + 0.125, 1))]


FUNCTIONS = {
    "variance": Function(
        "Variance, p(1 − p)", "p(1-p)", ("p * (1 - p)", "p * (1 - p)"),
        lambda p: p * (1 - p), _variance_preimages, 0, 0.25
    ),
    "probit": Function(
        "Hidden normal mean, −Φ⁻¹(p)", r"-\Phi^{-1}(p)", ("-stats.norm.ppf(p)", "-qnorm(p)"),
        lambda p: 0.0 - special.ndtri(p), lambda gamma: _points(special.ndtr(-gamma)), -3.5, 3.5,
    ),
    "sawtooth": Function(
        "Fractional part of 3p", r"3p - \lfloor 3p \rfloor", ("3 * p % 1", "(3 * p) %% 1"),
        lambda p: 3 * p % 1, _sawtooth_preimages, 0, 0.999, (1 / 3, 2 / 3, 1),
    ),
    "rounded": Function(
        "p to the nearest quarter", r"\lfloor 4p + \tfrac12 \rfloor / 4",
        ("np.floor(4 * p + 0.5) / 4", "floor(4 * p + 0.5) / 4"), _nearest_quarter,
        _quarter_preimages, 0, 1, (0.125, 0.375, 0.625, 0.875), stepped=True,
    ),
}  # fmt: skip


@dataclass(frozen=True)
class Induced:
    """The likelihoods of p and of γ = g(p), as shares of the largest, after some trials."""

    function: Function
    successes: int
    trials: int

    def __post_init__(self) -> None:
        if self.successes > self.trials:
            raise DataError(
                f"There cannot be {self.successes} successes in {self.trials} trials: change one."
            )

    @property
    def p_hat(self) -> float:
        return self.successes / self.trials

    @cached_property
    def estimate(self) -> float | None:
        """g(p̂), or None where g is not defined."""
        gamma = float(self.function.g(self.p_hat))
        return gamma if np.isfinite(gamma) else None

    def _loglik(self, p: Value) -> Value:
        return special.xlogy(self.successes, p) + special.xlog1py(self.trials - self.successes, -p)

    def likelihood(self, p: Value) -> Value:
        return np.exp(self._loglik(p) - self._loglik(self.p_hat))

    def candidates(self, gamma: Value) -> list[Value]:
        """The best p in each preimage of γ. L has one peak, so that is the p nearest to it."""
        return [np.clip(self.p_hat, *ends) for ends in self.function.preimages(gamma)]

    def induced(self, gamma: Value) -> Value:
        """M(γ), the supremum of L over every p with g(p) = γ."""
        likelihoods = (np.where(np.isnan(p), 0, self.likelihood(p)) for p in self.candidates(gamma))
        return reduce(np.maximum, likelihoods)

    @property
    def tied_estimate(self) -> float | None:
        """Another γ at which M reaches the top, as a supremum, because p̂ sits on a step's edge."""
        on_edge = self.function.stepped and self.p_hat in self.function.jumps
        return float(self.function.g(self.p_hat - 1e-9)) if on_edge else None


def expected_estimate(function: Function, p: float, trials: int) -> float:
    """The mean of g(p̂) over every possible count."""
    counts = np.arange(trials + 1)
    return float(stats.binom.pmf(counts, trials, p) @ function.g(counts / trials))
