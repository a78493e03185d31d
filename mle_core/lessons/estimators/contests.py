"""Rival rules for one unknown, and their errors over the same simulated samples."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mle_core.draws import Draws
from mle_core.inference.batch import fit_rows
from mle_core.models import FAMILIES
from mle_core.models.spelling import PythonAndR
from mle_core.numerics.arrays import Array
from mle_core.search.parameter import Theta

SIZES = np.array([6, 8, 10, 15, 20, 30, 50, 70, 100, 150, 200])
USUAL_SIZE, SAMPLES = 10, 2000
END, VARIANCE, SHAPE = 10.0, 4.0, 0.7


@dataclass(frozen=True)
class Rival:
    """`rule` takes a row for each sample, and `code` is the same for one sample, `x`, of `n`."""

    name: str
    rule: Callable[[Array], Array]
    code: PythonAndR
    exact: Callable[[Array], Array] | None = None  # the mean squared error at each n


@dataclass(frozen=True)
class Contest:
    """The first rival is the MLE. `code` draws `n` values, and `window` holds most estimates."""

    title: str
    symbol: str
    truth: float
    window: tuple[float, float]
    draw: Callable[[tuple[int, int], Draws], Array]
    log_density: Callable[[Array, Array], Array]
    """Of a sample's values, for a column of the unknown, with any other at its best."""
    code: PythonAndR
    rivals: tuple[Rival, ...]


def _from(family: str, *truth: float) -> Callable[[tuple[int, int], Draws], Array]:
    return lambda shape, draws: FAMILIES[family].draw(truth, shape, draws)


def _density(
    family: str, theta: Callable[[Array, Array], Theta]
) -> Callable[[Array, Array], Array]:
    return lambda x, t: FAMILIES[family].log_density(x, theta(x, t))


def _mle(family: str, name: str, **fixed: float) -> Callable[[Array], Array]:
    return lambda rows: fit_rows(FAMILIES[family], rows, fixed).estimates(name)


def _divisor(name: str, shift: int) -> Rival:
    """A normal sample's sum of squares, σ² times a χ² on n − 1, over n + `shift`."""
    divisor = {-1: "(n - 1)", 0: "n", 1: "(n + 1)"}[shift]
    return Rival(
        name,
        lambda rows: rows.var(axis=1, ddof=-shift),
        (f"((x - x.mean()) ** 2).sum() / {divisor}", f"sum((x - mean(x))^2) / {divisor}"),
        lambda n: VARIANCE**2 * (2 * (n - 1) + (1 + shift) ** 2) / (n + shift) ** 2,
    )


def _pairs(shape: tuple[int, int], draws: Draws) -> Array:
    """A pair's own mean cancels from its difference, which is all that the rules use."""
    return FAMILIES["normal"].draw((0.0, 2 * VARIANCE), shape, draws)


def _median(name: str) -> Rival:
    return Rival(name, lambda rows: np.median(rows, axis=1), ("np.median(x)", "median(x)"))


def _mean(variance: float) -> Rival:
    code = "x.mean()", "mean(x)"
    return Rival("The mean", lambda rows: rows.mean(axis=1), code, lambda n: variance / n)


CONTESTS = {
    "uniform": Contest(
        "Uniform on [0, θ]",
        "θ",
        END,
        (4, 16),
        _from("uniform", 0.0, END),
        _density("uniform", lambda x, t: (0.0, t)),
        (f"rng.uniform(0, {END:g}, n)", f"runif(n, 0, {END:g})"),
        (
            Rival(
                "MLE: the largest",
                lambda rows: rows.max(axis=1),
                ("x.max()", "max(x)"),
                lambda n: 2 * END**2 / ((n + 1) * (n + 2)),
            ),
            Rival(
                "Twice the mean",
                lambda rows: 2 * rows.mean(axis=1),
                ("2 * x.mean()", "2 * mean(x)"),
                lambda n: END**2 / (3 * n),
            ),
            Rival(
                "Stretched MLE",
                lambda rows: (1 + 1 / rows.shape[1]) * rows.max(axis=1),
                ("(n + 1) / n * x.max()", "(n + 1) / n * max(x)"),
                lambda n: END**2 / (n * (n + 2)),
            ),
        ),
    ),
    "normal": Contest(
        "Normal variance",
        "σ²",
        VARIANCE,
        (0, 12),
        _from("normal", 0.0, VARIANCE),
        _density("normal", lambda x, t: (x.mean(), t)),
        (f"rng.normal(0, {VARIANCE**0.5:g}, n)", f"rnorm(n, 0, {VARIANCE**0.5:g})"),
        (_divisor("MLE: over n", 0), _divisor("Over n − 1", -1), _divisor("Over n + 1", 1)),
    ),
    "gamma": Contest(
        "Gamma shape",
        "k",
        SHAPE,
        (0, 3),
        _from("gamma", SHAPE, 1.0),
        _density("gamma", lambda x, t: (t, x.mean() / t)),
        (f"rng.gamma({SHAPE}, 1, n)", f"rgamma(n, {SHAPE})"),
        (
            Rival(
                "MLE",
                _mle("gamma", "shape"),
                (
                    "stats.gamma.fit(x, floc=0)[0]",
                    "exp(uniroot(function(t) t - digamma(exp(t)) + mean(log(x / mean(x))),\n"
                    "    c(-20, 25), tol = 1e-10)$root)",
                ),
            ),
            Rival(
                "Moments",
                lambda rows: rows.mean(axis=1) ** 2 / rows.var(axis=1),
                ("x.mean() ** 2 / x.var()", "mean(x)^2 / mean((x - mean(x))^2)"),
            ),
        ),
    ),
    "laplace": Contest(
        "Laplace centre",
        "μ",
        0.0,
        (-1.8, 1.8),
        _from("laplace", 0.0, 1.0),
        _density("laplace", lambda x, t: (t, 1.0)),
        ("rng.laplace(0, 1, n)", "rexp(n) - rexp(n)"),
        (_median("MLE: the median"), _mean(2.0)),
    ),
    "cauchy": Contest(
        "Cauchy centre",
        "μ",
        0.0,
        (-4, 4),
        _from("cauchy", 0.0, 1.0),
        _density("cauchy", lambda x, t: (t, 1.0)),
        ("rng.standard_cauchy(n)", "rcauchy(n)"),
        (
            Rival(
                "MLE",
                _mle("cauchy", "loc", scale=1.0),
                (
                    "min(  # the best of a fine grid, since there can be several peaks\n"
                    "        np.median(x) + np.linspace(-3, 3, 121),\n"
                    "        key=lambda t: np.log1p((x - t) ** 2).sum(),\n    )",
                    "{  # the best of a fine grid, since there can be several peaks\n"
                    "    t <- median(x) + seq(-3, 3, 0.05)\n"
                    '    t[which.min(colSums(log1p(outer(x, t, "-")^2)))]\n  }',
                ),
            ),
            _mean(math.inf),
            _median("The median"),
        ),
    ),
    "pairs": Contest(
        "Pairs, each with its own mean",
        "σ²",
        VARIANCE,
        (0, 10),
        _pairs,
        lambda x, t: 2 * FAMILIES["normal"].log_density(x / 2, (0.0, t)),
        (
            "np.diff(rng.normal(rng.uniform(0, 50, (n, 1)), 2, (n, 2)))  # each pair's difference",
            "diff(matrix(rnorm(2 * n, rep(runif(n, 0, 50), each = 2), 2), 2))  # differences",
        ),
        (
            Rival(
                "MLE",
                lambda rows: (rows**2).mean(axis=1) / 4,
                ("(x**2).mean() / 4", "mean(x^2) / 4"),
                lambda n: VARIANCE**2 * (1 / 4 + 1 / (2 * n)),
            ),
            Rival(
                "Twice the MLE",
                lambda rows: (rows**2).mean(axis=1) / 2,
                ("(x**2).mean() / 2", "mean(x^2) / 2"),
                lambda n: 2 * VARIANCE**2 / n,
            ),
        ),
    ),
}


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
        return self.contest.draw((SAMPLES, SIZES[-1]), Draws(self.seed))

    def loglik(self, size: int, values: Array) -> Array:
        """Of the first sample's first `size` values."""
        return self.contest.log_density(self.rows[0, :size], values[:, None]).sum(axis=1)

    @cached_property
    def estimates(self) -> Array:
        """With a last axis for the samples. A larger sample begins with the smaller one."""
        rows = self.rows
        return np.array([[each.rule(rows[:, :n]) for n in SIZES] for each in self.contest.rivals])

    @property
    def simulated(self) -> Array:
        """Mean squared errors."""
        return ((self.estimates - self.contest.truth) ** 2).mean(axis=-1)

    @property
    def errors(self) -> Array:
        """The same, but exact wherever a formula gives them."""
        pairs = zip(self.contest.rivals, self.simulated, strict=True)
        return np.array([rival.exact(SIZES) if rival.exact else found for rival, found in pairs])
