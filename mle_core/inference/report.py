"""Everything to say about one fit below its verdict, worked out in one go."""

from collections.abc import Callable
from dataclasses import dataclass

from mle_core.errors import DataError
from mle_core.fitting import FitResult
from mle_core.fitting.calibration import Coverage
from mle_core.fitting.goodness import Goodness
from mle_core.fitting.levels import z_for
from mle_core.fitting.summary import MOST_PROFILED
from mle_core.inference.empirical import Quantiles, quantile_pairs
from mle_core.inference.hypotheses import Interval
from mle_core.models import Parameter
from mle_core.numerics.arrays import Array


@dataclass(frozen=True)
class Uncertainty:
    """One free parameter. What the theory does not support is None."""

    parameter: Parameter
    estimate: float | None
    standard_error: float | None
    wald: Interval | None
    profile: Interval | None
    coverage: Coverage  # of the profile interval

    @property
    def wald_leaves_range(self) -> bool:
        return self.wald is not None and not all(map(self.parameter.contains, self.wald))


@dataclass(frozen=True, eq=False)
class Report:
    """Plain data with no sample in it, so it is cheap to keep and to send between processes."""

    level: float
    rows: tuple[Uncertainty, ...]
    hessian: Array | None
    covariance: Array | None
    has_intervals: bool
    quantiles: Quantiles | None
    goodness: Goodness | None

    @property
    def z(self) -> float:
        """The normal quantile behind both intervals."""
        return z_for(self.level)


def report_on(
    result: FitResult, level: float = 0.95, on_progress: Callable[[float], object] = float
) -> Report:
    """Profile intervals take a search each, so past `MOST_PROFILED` parameters there are none."""
    profiled = result.has_intervals and len(result.free) <= MOST_PROFILED
    estimate, errors = result.estimate or {}, result.standard_errors or {}
    rows = []
    for done, name in enumerate(result.free):
        on_progress(done / len(result.free))
        rows.append(
            Uncertainty(
                result.likelihood.parameter(name),
                estimate.get(name),
                errors.get(name),
                result.wald_interval(name, level),
                result.interval(name, level) if profiled else None,
                result.coverage(name),
            )
        )
    return Report(
        level,
        tuple(rows),
        result.hessian,
        result.covariance,
        result.has_intervals,
        quantile_pairs(result),
        _goodness(result),
    )


def _goodness(result: FitResult) -> Goodness | None:
    try:
        table = result.goodness_of_fit()
    except DataError:  # the data are not counts, or there is no estimate
        return None
    return table if len(table.cells) > 1 else None
