"""Is a number a statistic of some others, or one more of them? A likelihood ratio says which."""

import math
from collections.abc import Iterable, Sequence
from decimal import Decimal

import numpy as np
from scipy.special import stdtrit

from mle_core.numerics.arrays import Array, Mask
from mle_core.reading.notation import either_way

MATCH = 0.5
"""The ratio that a mean or a total reaches even among coarse values, and a mere tie does not."""
BEYOND_CHANCE = 1000.0

_VALUES_TO_JUDGE_BY = 20
_DIGITS_COMPARED = 10
_FINER_BY_CHANCE = 0.05
"""How often an observation has more decimals than all those before it."""
_OTHER_STATISTIC, _NO_STATISTIC = 0.1, 0.02
"""How often a cell of a summary row departs from the rest of that row."""
_RARE = 0.004


def _last_digit(value: float) -> float:
    """0.01 for 12.43, and 1 for any whole number."""
    exponent = Decimal(f"{value:.{_DIGITS_COMPARED}g}").normalize().as_tuple().exponent
    return 10.0 ** min(max(int(exponent), -300), 0)


def _common(x: Array, mean: float, sd: float) -> list[tuple[float, float]]:
    """Each statistic, after the share of summary rows that give it."""
    n = len(x)
    return [(0.25, mean * n), (0.3, mean), (0.12, sd), (0.05, sd / math.sqrt(n)), (0.05, n)]


def _percentage(x: Array, whole: float) -> float:
    """That of the ones among ones and zeros, or else of this column in the `whole`."""
    total, least = float(x.sum()), x.min()
    if least == 0 and x.max() == 1 and total == np.count_nonzero(x):
        return 100 * total / len(x)
    return 100 * total / whole if least >= 0 and total < 0.999 * whole else math.nan


def _others(x: Array, mean: float, sd: float) -> list[tuple[float, float]]:
    n, ordered = len(x), np.sort(x)
    narrow, error = sd * math.sqrt(1 - 1 / n), sd / math.sqrt(n)
    shares = np.array([0.25, 0.5, 0.75])
    q1, median, q3 = np.interp(shares * (n - 1), np.arange(n), ordered)
    outer1, _, outer3 = np.interp(shares * (n + 1) - 1, np.arange(n), ordered)
    distinct, counts = np.unique(ordered, return_counts=True)
    z = (x - mean) / np.float64(sd)
    few = np.float64(n - 1) * (n - 2)
    margins = [1.96 * error, float(stdtrit(n - 1, 0.975)) * error]
    rare: list[float | np.float64] = [
        *(q1, q3, q3 - q1, outer1, outer3, outer3 - outer1),
        *(end for margin in margins for end in (margin, mean - margin, mean + margin)),
        *(distinct[counts.argmax()], np.exp(np.log(x).mean()), n / np.sum(1 / x)),
        *(narrow / math.sqrt(n), np.float64(sd) / mean, np.float64(100) * narrow / mean),
        *(float(x @ x), sd * sd * (n - 1), np.abs(x - mean).mean(), (ordered[-1] - ordered[0]) / 2),
        n / few * (z * z * z).sum(),
        (n * (n + 1) * ((z * z) ** 2).sum() - 3 * (n - 1) ** 3) / (few * (n - 3)),
    ]
    return [
        *((0.05, median), (0.03, ordered[0]), (0.03, ordered[-1]), (0.02, np.ptp(ordered))),
        *((0.03, narrow), (0.03, sd * sd), (0.01, narrow * narrow)),
        (0.02, np.float64(100) * sd / mean),
        *((_RARE, float(value)) for value in rare),
    ]


class Statistics:
    """Those of two or more values. Unless `every`, only the common ones.

    A percentage counts only if there is a `whole`, the total of all the columns.
    """

    def __init__(self, values: Array, every: bool = True, whole: float | None = None) -> None:
        self.values = values
        with np.errstate(all="ignore"):
            self.mean = float(values.sum()) / len(values)
            deviations = values - self.mean
            self.sd = math.sqrt(float(deviations @ deviations) / (len(values) - 1))
            found = _common(values, self.mean, self.sd)
            found += [] if whole is None else [(0.03, _percentage(values, whole))]
            found += _others(values, self.mean, self.sd) if every else []
        self.shares, self.statistics = np.array(found).T
        self.recent: list[float] = values[-_VALUES_TO_JUDGE_BY:].tolist()
        self.last_digit = min(map(_last_digit, self.recent))

    @classmethod
    def of(
        cls, values: Array, every: bool = True, whole: float | None = None
    ) -> "Statistics | None":
        values = values[np.abs(values) < 1e150]  # drops gaps, and what would overflow
        return cls(values, every, whole) if len(values) > 1 else None

    @classmethod
    def of_cells(cls, cells: Iterable[str]) -> "Statistics | None":
        return cls.of(np.array([either_way(cell) for cell in cells], dtype=float))

    def _rounding(self, value: float) -> float:
        """A spreadsheet shows 13.0 as 13, but nobody rounds the SD of such data to 1."""
        shown = min(_last_digit(value), max(self.last_digit, abs(value) / 100))
        return max(shown, abs(value) * 10.0 ** (1 - _DIGITS_COMPARED))

    def matches(self, value: float) -> Mask:
        if not 0 < abs(value) < 1e300:
            return np.asarray(self.statistics == value)
        rounding = self._rounding(value)
        short = np.abs(self.statistics) - abs(value)
        # Digits beyond the data's own are sometimes cut off, not rounded.
        most = 0.999 if rounding < self.last_digit else 0.501
        near = (short >= -0.501 * rounding) & (short <= most * rounding)
        return np.asarray(near & (np.sign(self.statistics) == math.copysign(1, value)))

    def distance(self, value: float) -> float:
        """From the mean, in standard deviations."""
        return abs(value - self.mean) / max(self.sd, self.last_digit / 2)

    def is_finer(self, value: float) -> bool:
        return len(self.recent) > 2 and _last_digit(value) < self.last_digit

    def chance(self, value: float) -> float:
        """That one more observation would be `value`. Heavy tails allow for outliers."""
        n, digit = len(self.values), min(self.last_digit, _last_digit(value))
        whole = (round(min(abs(each) / digit, 1e18)) for each in (*self.recent, value))
        grain = max(math.gcd(*whole) * digit, self._rounding(value))
        scale = max(self.sd, grain / 2) * math.sqrt(1 + 1 / n)
        z, freedom = min(abs(value - self.mean) / scale, 1e6), min(n - 1, 3)
        chance = grain / scale * 0.35 * (1 + z * z / freedom) ** (-(freedom + 1) / 2)
        chance *= _FINER_BY_CHANCE if self.is_finer(value) else 1
        return min(max(chance, np.count_nonzero(self.values == value) / n, 1e-12), 1.0)


def likelihood_ratio(row: Sequence[float], columns: Sequence[Statistics | None]) -> float:
    """For a row's being a summary of the columns, against its being data; 0 if nothing matches."""
    cells = [
        (value, column, column.matches(value))
        for value, column in zip(row, columns, strict=True)
        if column and not math.isnan(value)
    ]
    if not any(matches.any() for _, _, matches in cells):
        return 0.0
    shares = cells[0][1].shares
    logs = np.zeros(len(shares))
    for value, column, matches in cells:
        each = matches / column.chance(value) if matches.any() else matches
        departing = _OTHER_STATISTIC * float(shares @ each) + _NO_STATISTIC
        logs += np.log((1 - _OTHER_STATISTIC) * each + departing)
    return float(shares @ np.exp(np.minimum(logs, 30)))
