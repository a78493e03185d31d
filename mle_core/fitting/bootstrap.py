"""The parametric bootstrap: fit again to data simulated from the estimate."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral
from typing import TYPE_CHECKING

import numpy as np

from mle_core.draws import Draws
from mle_core.errors import DataError
from mle_core.fitting.calibration import irregularity, on_edge
from mle_core.fitting.levels import require_level
from mle_core.fitting.summary import Summarised, Summary, estimate_cells
from mle_core.formatting import plain
from mle_core.numerics.arrays import Array, Mask
from mle_core.search.maximise import verdict_on
from mle_core.search.parameter import Parameter
from mle_core.search.verdict import Status, Verdict

if TYPE_CHECKING:
    from mle_core.fitting.result import FitResult

MOST_SAMPLES = 100_000
_MOST_VALUES = 1e9  # simulated in all


def beyond_each_end(count: int, level: float) -> int:
    """How many of `count` sorted values lie outside each end of a percentile interval."""
    return max(math.floor((count + 1) * (1 - level) / 2 + 1e-9) - 1, 0)


@dataclass(frozen=True, eq=False)
class Bootstrap(Summarised):
    """`values` has a row for each sample and a column for each free parameter.

    A sample with no MLE is false in `found`, and its row holds the parameters' limits, or NaN.
    `failed` counts those that could not be fitted, which `no_mle` leaves out.
    """

    parameters: tuple[Parameter, ...]
    estimate: dict[str, float]
    values: Array
    found: Mask
    failed: int
    assumption: str
    caution: str

    def __repr__(self) -> str:
        return f"<bootstrap of {self.count} samples, {self.no_mle} with no MLE>"

    @property
    def count(self) -> int:
        return len(self.values)

    @property
    def no_mle(self) -> int:
        return int((~self.found).sum()) - self.failed

    @property
    def estimates(self) -> dict[str, Array]:
        """From the samples that have an MLE, as are `standard_errors` and `bias`."""
        return dict(zip(self.estimate, self.values[self.found].T, strict=True))

    @property
    def standard_errors(self) -> dict[str, float] | None:
        if self.found.sum() < 2:
            return None
        return {name: float(each.std(ddof=1)) for name, each in self.estimates.items()}

    @property
    def bias(self) -> dict[str, float] | None:
        if not self.found.any():
            return None
        return {name: float(x.mean()) - self.estimate[name] for name, x in self.estimates.items()}

    def interval(self, name: str, level: float = 0.95) -> tuple[float, float]:
        """The percentile interval, whose level is approximate.

        Leaving out the samples with no MLE would cut off a tail. Each stands at its limit or, if it
        has none, at whichever end of the range widens the interval.
        """
        require_level(level)
        if name not in self.estimate:
            raise DataError(f"{name!r} was not estimated: choose from {', '.join(self.estimate)}.")
        index = list(self.estimate).index(name)
        parameter, values = self.parameters[index], self.values[:, index]
        beyond = beyond_each_end(self.count, level)
        low, high = (
            np.sort(np.where(np.isnan(values), end, values))
            for end in (parameter.lower, parameter.upper)
        )
        return float(low[beyond]), float(high[-1 - beyond])

    @property
    def _losses(self) -> str:
        lost = f"{self.no_mle:,} of the {self.count:,} samples had no MLE"
        if self.failed:
            lost += f", and {self.failed:,} more could not be fitted"
        if not self.found.all():
            lost += ". The standard error and bias leave these out; the interval allows for them"
        return f"{lost}."

    def summary(self, level: float = 0.95) -> Summary:
        rows = [["Parameter", "Estimate", "Std. error", "Bias", f"Middle {level:.0%}"]]
        for name, estimate in self.estimate.items():
            error = (self.standard_errors or {}).get(name)
            *cells, span = estimate_cells(estimate, error, self.interval(name, level))
            rows.append([name, *cells, plain(self.bias[name], 3) if self.bias else "none", span])
        rough = f"As a confidence interval, the middle {level:.0%} is only approximate."
        notes = [self._losses, self.assumption, self.caution or rough]
        return Summary("Parametric bootstrap", (), rows, [*filter(None, notes)])


def parametric_bootstrap(
    result: "FitResult", count: int, seed: int, on_progress: Callable[[float], object]
) -> Bootstrap:
    likelihood, free = result.likelihood, result.likelihood.free
    _require_modest(count, seed, likelihood.size)
    if not free:
        raise DataError("Every parameter is fixed, so there is nothing to bootstrap.")
    if result.theta is None or (result.status is Status.NOT_UNIQUE and likelihood.smooth):
        raise DataError(f"There is no single estimate to simulate from. {result.reason}")
    simulator, draws = likelihood.simulator(), Draws(seed)
    values, found = np.full((count, len(free)), np.nan), np.zeros(count, dtype=bool)
    failed = 0
    for row in range(count):
        on_progress(row / count)
        try:
            verdict = verdict_on(simulator.draw(result.theta, draws))
        except DataError as error:  # as when a value rounds to an end of the support
            verdict = Verdict(Status.NOT_CONVERGED, str(error))
        failed += verdict.status is Status.NOT_CONVERGED
        if verdict.theta is None:
            values[row] = [(verdict.limit or {}).get(name, np.nan) for name in result.free]
        elif _is_like(verdict.status, result):
            values[row], found[row] = np.take(verdict.theta, free), True
    parameters = tuple(likelihood.parameters[index] for index in free)
    estimate = {likelihood.names[index]: result.theta[index] for index in free}
    caution = _caution(result)
    return Bootstrap(parameters, estimate, values, found, failed, simulator.assumption, caution)


def _require_modest(count: int, seed: int, size: float) -> None:
    if not isinstance(count, Integral) or not 2 <= count <= MOST_SAMPLES:
        raise DataError(f"The count is {count!r}: use a whole number from 2 to {MOST_SAMPLES:,}.")
    if not isinstance(seed, Integral) or seed < 0:
        raise DataError(f"The seed is {seed!r}: use a whole number, 0 or more.")
    if count * size > _MOST_VALUES:
        raise DataError(
            f"{count:,} samples of {plain(size)} are too many: the limit is {_MOST_VALUES:,.0f} "
            "values in all."
        )


def _is_like(status: Status, result: "FitResult") -> bool:
    """Whether a sample's point is an estimate in the sense that the data's own is."""
    if status is Status.LOCAL_ONLY:
        return result.status is Status.LOCAL_ONLY
    return status is not Status.NOT_UNIQUE or not result.likelihood.smooth


def _caution(result: "FitResult") -> str:
    causes = [irregularity(result, name) for name in result.free]
    causes.append("the estimate is on an edge" * on_edge(result))
    if cause := next(filter(None, causes), None):
        return f"Do not trust these as confidence intervals: {cause}, and the bootstrap can fail."
    return ""
