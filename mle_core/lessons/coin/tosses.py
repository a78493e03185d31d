"""So many heads in so many tosses: the likelihood, and its product with a Beta prior."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from mle_core.figures.live import Value
from mle_core.fitting import FitResult, fit

HEADS, TOSSES, MOST_TOSSES = 8, 10, 100_000
FAIR = 0.5


def loglik(p: Value, heads: Value, tails: Value) -> Value:
    """For the tosses in the order they fell, so with no binomial coefficient."""
    return special.xlogy(heads, p) + special.xlog1py(tails, -p)


def relative(p: Value, heads: Value, tails: Value) -> Value:
    """ℓ − ℓmax. With no tosses at all, it is 0 everywhere."""
    return loglik(p, heads, tails) - loglik(peak(heads, tails), heads, tails)


def peak(heads: Value, tails: Value) -> Value:
    return heads / np.maximum(heads + tails, 1e-300)


def with_prior(heads: Value, tails: Value, a: Value, b: Value) -> tuple[Value, Value]:
    """The powers of p and 1 − p in L times the Beta(a, b) density."""
    return heads + a - 1, tails + b - 1


@dataclass(frozen=True)
class Tosses:
    heads: int
    count: int

    @property
    def tails(self) -> int:
        return self.count - self.heads

    @cached_property
    def result(self) -> FitResult:
        return fit("bernoulli", [1, 0], weights=[self.heads, self.tails])

    @property
    def estimate(self) -> float:
        return self.result.anchor[0]

    @property
    def log_ratio_to_fair(self) -> float:
        return -float(relative(FAIR, self.heads, self.tails))

    def peak_with_prior(self, a: float, b: float) -> float:
        return float(peak(*with_prior(self.heads, self.tails, a, b)))

    @property
    def log_orders(self) -> float:
        """The logarithm of the binomial coefficient."""
        return -math.log(self.count + 1) - float(special.betaln(self.heads + 1, self.tails + 1))
