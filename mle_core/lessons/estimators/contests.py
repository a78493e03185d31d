"""Rival rules for one unknown, and their errors over the same simulated samples."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, cached_property

import numpy as np
import sympy as sp

from mle_core.draws import Draws
from mle_core.inference.batch import fit_rows
from mle_core.models import FAMILIES
from mle_core.numerics.arrays import Array, Numbers
from mle_core.search.parameter import Theta

SIZES = np.array([6, 8, 10, 15, 20, 30, 50, 70, 100, 150, 200])
USUAL_SIZE, SAMPLES = 10, 2000
END, VARIANCE, SHAPE = 10.0, 4.0, 0.7
#: Of one sample. `SPREAD` is its variance, with divisor n.
N, MEAN, MEDIAN, LARGEST, SPREAD = sp.symbols("n average middle largest variance", real=True)
_STATISTICS: dict[sp.Symbol, Callable[[Array], Numbers]] = {
    N: lambda rows: rows.shape[1],
    MEAN: lambda rows: rows.mean(axis=1),
    MEDIAN: lambda rows: np.median(rows, axis=1),
    LARGEST: lambda rows: rows.max(axis=1),
    SPREAD: lambda rows: rows.var(axis=1),
}


@dataclass(frozen=True)
class Rival:
    name: str
    formula: sp.Expr | None
    """In a sample's statistics; or None for an MLE that must be searched for."""
    exact: Callable[[Array], Array] | None = None  # the mean squared error at each n


@dataclass(frozen=True)
class Contest:
    """The MLE and its rivals, on data from `family` at `theta`. `window` holds most estimates."""

    title: str
    symbol: str
    truth: float
    window: tuple[float, float]
    family: str
    theta: tuple[float, ...]
    log_density: Callable[[Array, Array], Array]
    """Of a sample's values, for a column of the unknown, with any other at its best."""
    rivals: tuple[Rival, ...]
    fixed: dict[str, float] = field(default_factory=dict)
    """What is known in a search, which is for the family's first parameter."""

    def estimates(self, rival: Rival, rows: Array) -> Array:
        """One from each row."""
        if rival.formula is None:
            family = FAMILIES[self.family]
            return fit_rows(family, rows, self.fixed).estimates(family.names[0])
        used = [each for each in _STATISTICS if rival.formula.has(each)]
        return _compiled(rival.formula, *used)(*(_STATISTICS[each](rows) for each in used))


@cache
def _compiled(formula: sp.Expr, *statistics: sp.Symbol) -> Callable[..., Array]:
    code: Callable[..., Array] = sp.lambdify(statistics, formula, "math")
    return code


def _density(
    family: str, theta: Callable[[Array, Array], Theta]
) -> Callable[[Array, Array], Array]:
    return lambda x, t: FAMILIES[family].log_density(x, theta(x, t))


def _divisor(name: str, shift: int) -> Rival:
    """A normal sample's sum of squares, σ² times a χ² on n − 1, over n + `shift`."""
    return Rival(
        name,
        N * SPREAD / (N + shift),
        lambda n: VARIANCE**2 * (2 * (n - 1) + (1 + shift) ** 2) / (n + shift) ** 2,
    )


def _mean(variance: float) -> Rival:
    return Rival("The mean", MEAN, lambda n: variance / n)


_SQUARE = SPREAD + MEAN**2
CONTESTS = {
    "uniform": Contest(
        "Uniform on [0, θ]", "θ", END, (4, 16), "uniform", (0.0, END),
        _density("uniform", lambda x, t: (0.0, t)),
        (
            Rival("MLE: the largest", LARGEST, lambda n: 2 * END**2 / ((n + 1) * (n + 2))),
            Rival("Twice the mean", 2 * MEAN, lambda n: END**2 / (3 * n)),
            Rival("Stretched MLE", (N + 1) / N * LARGEST, lambda n: END**2 / (n * (n + 2))),
        ),
    ),
    "normal": Contest(
        "Normal variance", "σ²", VARIANCE, (0, 12), "normal", (0.0, VARIANCE),
        _density("normal", lambda x, t: (x.mean(), t)),
        (_divisor("MLE: over n", 0), _divisor("Over n − 1", -1), _divisor("Over n + 1", 1)),
    ),
    "gamma": Contest(
        "Gamma shape", "k", SHAPE, (0, 3), "gamma", (SHAPE, 1.0),
        _density("gamma", lambda x, t: (t, x.mean() / t)),
        (Rival("MLE", None), Rival("Moments", MEAN**2 / SPREAD)),
    ),
    "laplace": Contest(
        "Laplace centre", "μ", 0.0, (-1.8, 1.8), "laplace", (0.0, 1.0),
        _density("laplace", lambda x, t: (t, 1.0)),
        (Rival("MLE: the median", MEDIAN), _mean(2.0)),
    ),
    "cauchy": Contest(
        "Cauchy centre", "μ", 0.0, (-4, 4), "cauchy", (0.0, 1.0),
        _density("cauchy", lambda x, t: (t, 1.0)),
        (Rival("MLE", None), _mean(math.inf), Rival("The median", MEDIAN)), {"scale": 1.0},
    ),
    # A pair's own mean cancels from its difference, which is all that the rules use.
    "pairs": Contest(
        "Pairs, each with its own mean", "σ²", VARIANCE, (0, 10), "normal", (0.0, 2 * VARIANCE),
        lambda x, t: 2 * FAMILIES["normal"].log_density(x / 2, (0.0, t)),
        (
            Rival("MLE", _SQUARE / 4, lambda n: VARIANCE**2 * (1 / 4 + 1 / (2 * n))),
            Rival("Twice the MLE", _SQUARE / 2, lambda n: 2 * VARIANCE**2 / n),
        ),
    ),
}  # fmt: skip


@dataclass(frozen=True)
class Trials:
    """Every array has a row for each rival and a column for each of `SIZES`."""

    key: str
    seed: int

    @property
    def contest(self) -> Contest:
        return CONTESTS[self.key]

    @cached_property
    def rows(self) -> Array:
        family = FAMILIES[self.contest.family]
        return family.draw(self.contest.theta, (SAMPLES, SIZES[-1]), Draws(self.seed))

    def loglik(self, size: int, values: Array) -> Array:
        """Of the first sample's first `size` values."""
        return self.contest.log_density(self.rows[0, :size], values[:, None]).sum(axis=1)

    @cached_property
    def estimates(self) -> Array:
        """With a last axis for the samples. A larger sample begins with the smaller one."""
        contest, rows = self.contest, self.rows
        return np.array(
            [[contest.estimates(each, rows[:, :n]) for n in SIZES] for each in contest.rivals]
        )

    @property
    def simulated(self) -> Array:
        """Mean squared errors."""
        return ((self.estimates - self.contest.truth) ** 2).mean(axis=-1)

    @property
    def errors(self) -> Array:
        """The same, but exact wherever a formula gives them."""
        pairs = zip(self.contest.rivals, self.simulated, strict=True)
        return np.array([rival.exact(SIZES) if rival.exact else found for rival, found in pairs])
