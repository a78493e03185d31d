"""The first lesson's examples: a key weighed on a shaky scale, and a tossed coin."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import integrate, special

from mle_core.draws import Draws
from mle_core.errors import DataError
from mle_core.figures.live import Value
from mle_core.fitting import FitResult, fit
from mle_core.formatting import plain
from mle_core.models import FAMILIES
from mle_core.numerics.arrays import Array
from mle_core.reading import Typed
from mle_core.reading.short_list import read_short_list

EXAMPLE = "10.9, 11.6, 12.1, 13.4, 14.0"
#: The variance of the scale's error, in grams².
ERROR_VARIANCE = 1.0
#: Every height is written out, so there is room for only a few.
MOST_READINGS = 8
WIDEST_SPREAD, HEAVIEST = 20.0, 100_000.0
TOSSES = 10

_NORMAL = FAMILIES["normal"]


def log_density(x: Value, mu: Value) -> Value:
    """The logarithm of the bell curve's height at `x` when it is centred on `mu`."""
    return _NORMAL.log_density(x, (mu, ERROR_VARIANCE))


def simulated_readings(seed: int, count: int) -> tuple[float, Array]:
    """A new key's true weight, and the scale's readings of it."""
    draws = Draws(seed)
    weight = round(8 + 10 * float(draws.uniform(1)[0]), 1)
    return weight, _NORMAL.draw((weight, ERROR_VARIANCE), count, draws)


def simulated_text(seed: int) -> str:
    return ", ".join(f"{each:.1f}" for each in np.sort(simulated_readings(seed, 5)[1]))


@dataclass(frozen=True)
class Weighing:
    """A few readings, with the bell curve's centre as the one unknown."""

    readings: Array
    result: FitResult

    @classmethod
    def read(cls, text: str | Typed) -> "Weighing":
        readings = np.sort(read_short_list(text, MOST_READINGS))
        if np.abs(readings).max() > HEAVIEST:
            raise DataError(f"This scale stops at {plain(HEAVIEST)} g. Use smaller readings.")
        if np.ptp(readings) > WIDEST_SPREAD:
            raise DataError(
                f"{plain(readings[0])} and {plain(readings[-1])} are too far apart for a scale "
                f"that errs by about 1 g. Keep the readings within {plain(WIDEST_SPREAD)} g."
            )
        return cls(readings, fit("normal", readings, fixed={"sigma2": ERROR_VARIANCE}))

    @property
    def estimate(self) -> float:
        return self.result.anchor[0]

    def loglik(self, mu: Value) -> Array:
        return self.result.model.loglik((mu, ERROR_VARIANCE), self.result.sample)

    def score(self, mu: Value) -> Value:
        return self.second_derivative * (mu - self.estimate)

    @property
    def second_derivative(self) -> float:
        return -len(self.readings) / ERROR_VARIANCE


def running_estimates(readings: Array) -> Array:
    """The MLE from the first reading, from the first two, and so on."""
    return np.cumsum(readings) / np.arange(1, len(readings) + 1)


def relative_likelihood(mu: Value, estimate: Value, count: Value) -> Value:
    """L / Lmax at `mu`, for `count` readings whose mean is `estimate`."""
    return np.exp(count * (log_density(estimate, mu) - log_density(0.0, 0.0)))


def standard_error(count: Value) -> Value:
    return np.sqrt(ERROR_VARIANCE / count)


def chance_of_heads(heads: Value, theta: Value) -> Value:
    """The probability of so many `heads` in all, when each toss shows one with chance `theta`."""
    tails = TOSSES - heads
    orders = -math.log(TOSSES + 1) - special.betaln(heads + 1, tails + 1)
    return np.exp(orders + special.xlogy(heads, theta) + special.xlog1py(tails, -theta))


def likelihood_area(heads: int) -> float:
    """The area under the coin's likelihood, from θ = 0 to 1."""
    return float(integrate.quad(lambda theta: chance_of_heads(heads, theta), 0, 1)[0])
