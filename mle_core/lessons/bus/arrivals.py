"""Bus arrivals, uniform on a window: the fit and what follows from it."""

import math
from dataclasses import dataclass

import numpy as np

from mle_core.draws import Draws
from mle_core.fitting import FitResult, fit
from mle_core.lessons.common.textbook import BUS_MINUTES
from mle_core.models import get_model
from mle_core.reading import format_clock, read_clock_times

EXAMPLE = ", ".join(f"5:{minute} PM" for minute in BUS_MINUTES)
#: The window that simulated buses keep to, in minutes after midnight.
TRUE_WINDOW = (17 * 60 + 12.0, 17 * 60 + 32.0)


def simulated_times(seed: int, days: int) -> str:
    minutes = get_model("uniform").draw(TRUE_WINDOW, days, Draws(seed))
    return ", ".join(format_clock(each, twelve_hour=True, seconds=True) for each in minutes)


@dataclass(frozen=True)
class Arrivals:
    """A uniform fit to minutes after `origin`, the full hour before the first arrival."""

    result: FitResult
    origin: float
    twelve_hour: bool
    truth: tuple[float, float] | None

    @classmethod
    def read(cls, text: str, simulated: bool = False) -> "Arrivals":
        minutes, twelve_hour = read_clock_times(text)
        origin = 60.0 * (minutes.min() // 60)
        truth = (TRUE_WINDOW[0] - origin, TRUE_WINDOW[1] - origin) if simulated else None
        return cls(fit("uniform", np.round(minutes - origin, 10)), origin, twelve_hour, truth)

    def clock(self, minutes: float) -> str:
        return format_clock(minutes + self.origin, self.twelve_hour)

    @property
    def days(self) -> int:
        return int(self.result.sample.size)

    @property
    def loglik(self) -> float:
        return math.inf if self.result.loglik is None else self.result.loglik

    @property
    def width(self) -> float:
        return float(np.ptp(self.result.sample.extremes))

    @property
    def mean(self) -> float:
        return float(np.mean(self.result.sample.extremes))

    @property
    def variance(self) -> float:
        return self.width**2 / 12

    @property
    def standard_deviation(self) -> float:
        return math.sqrt(self.variance)

    @property
    def expected_share(self) -> float:
        """The estimated window's mean length, as a share of the true one."""
        return (self.days - 1) / (self.days + 1)

    @property
    def chance_outside(self) -> float:
        """The chance that the next bus comes outside the estimated window."""
        return 2 / (self.days + 1)
