"""Estimators held against the Cramér–Rao bound, by their score and by simulation."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mle_core.errors import DataError
from mle_core.figures.live import Value
from mle_core.inference.experiment import Experiment
from mle_core.inference.simulation import MOST_SEARCHED, Moments, moments, simulate
from mle_core.lessons.common import one_parameter as models
from mle_core.lessons.common.one_parameter import OneParameter
from mle_core.lessons.common.roots import cauchy_roots
from mle_core.models import FAMILIES
from mle_core.numerics.arrays import Array
from mle_core.reading import Typed

#: In smaller samples some of these estimators have no finite variance.
FEWEST, MOST = 5, 100
GROWTH = (1, 2, 4, 8)
SAMPLES = 4000


@dataclass(frozen=True, eq=False)
class BoundExample:
    model: OneParameter
    data: str
    truth: tuple[float, float, float]
    """The true value to simulate from, then the least and the most on offer."""
    factorised: str
    """The score as k(θ) times the rest, in LaTeX."""
    verdict: tuple[str, str] = ("The bound is attained", "x̄ is unbiased, and it is the MLE.")
    estimator: str = "x̄"
    variance: Callable[[float, Value], Value] | None = None
    """The estimator's exact variance given (θ, n), where that is known and is not the bound."""
    catch: str = ""
    """Why a straight score gives no unbiased estimator after all."""

    @property
    def efficient(self) -> bool:
        return self.estimator == "x̄"

    @property
    def regular(self) -> bool:
        return self.model is not models.UNIFORM_END

    def read(self, text: str | Typed) -> Array:
        return self.prepared(self.model.read(text))

    def prepared(self, values: Array) -> Array:
        """The data; for a variance, their deviations from the mean."""
        if self.model is not models.NORMAL_VARIANCE:
            return values
        if not np.ptp(values):
            raise DataError("A variance has no MLE until two values differ. Add another value.")
        return values - values.mean()

    def estimates(self, x: Array) -> list[float]:
        """Every MLE."""
        if self.model is models.CAUCHY_LOCATION:
            return [root.theta[0] for root in cauchy_roots(x) if root.highest]
        return [float(self.closed_form(x))]

    def closed_form(self, rows: Array) -> Array:
        """The MLE from each row, for every model but the Cauchy."""
        if self.model is models.NORMAL_VARIANCE:
            return rows.var(axis=-1)
        return self.model.convert(rows.mean(axis=-1)) if self.regular else rows.max(axis=-1)

    def information(self, theta: Value, size: Value) -> Value:
        """I, the whole sample's mean squared score.

        A score that averages zero adds up its squares. The uniform's is the same for every value.
        """
        return (size if self.regular else size**2) * self.model.information(theta)

    def step(self, theta: Value, x: Array) -> Value:
        """The score divided by the information k(θ)."""
        return self.model.score(theta, x) / self.information(theta, len(x))

    def bound(self, theta: float, size: Value) -> Value:
        return 1 / self.information(theta, size)

    def exact_variance(self, theta: float, size: Value) -> Value | None:
        if self.efficient:
            return self.bound(theta, size)
        return self.variance(theta, size) if self.variance else None


_LIFETIMES = "0.8, 1.5, 2.6, 4.7, 6.4"
EXAMPLES = {
    "exponential": BoundExample(
        models.EXPONENTIAL_MEAN, _LIFETIMES, (3.0, 0.01, 1000.0),
        r"\frac{n}{\beta^2}\,(\bar x - \beta)",
    ),
    "bernoulli": BoundExample(
        models.BERNOULLI, "1, 0, 0, 1, 0, 0, 0, 1, 0, 0", (0.3, 0.01, 0.99),
        r"\frac{n}{p(1-p)}\,(\bar x - p)",
    ),
    "poisson": BoundExample(
        models.POISSON, "3, 4, 2, 0, 5", (3.0, 0.01, 100.0),
        r"\frac{n}{\lambda}\,(\bar x - \lambda)"
    ),
    "normal": BoundExample(
        models.NORMAL_MEAN, "1.2, 1.9, 2.4, 4.5", (2.0, -1000.0, 1000.0), r"n\,(\bar x - \mu)"
    ),
    "rate": BoundExample(
        models.EXPONENTIAL_RATE, _LIFETIMES, (0.5, 0.01, 1000.0),
        r"\frac{n}{\lambda^2}\,(\lambda - \lambda^2 \bar x)",
        ("The bound cannot be attained", "No unbiased estimator of the rate gets down to it."),
        "the MLE, 1/x̄", lambda t, n: (n * t / (n - 1)) ** 2 / (n - 2),
    ),
    "cauchy": BoundExample(
        models.CAUCHY_LOCATION, "-1.9, -0.4, 0.2, 0.7, 3.5", (0.0, -1000.0, 1000.0),
        r"\frac{n}{2}\cdot\frac{4}{n}\sum \frac{x_i - \theta}{1 + (x_i - \theta)^2}",
        ("The bound cannot be attained", "The MLE only approaches it as n grows."), "the MLE",
    ),
    "uniform": BoundExample(
        models.UNIFORM_END, "2.1, 0.7, 3.4, 1.8, 2.9", (4.0, 0.01, 1000.0),
        r"\frac{n^2}{\theta^2}\left(-\frac{\theta}{n}\right) \quad\text{for } \theta > \max x_i",
        ("The bound does not apply", "The support moves with θ, so the model is not regular."),
        "the unbiased (n + 1)/n × max", lambda t, n: t**2 / (n * (n + 2)),
    ),
    "variance": BoundExample(
        models.NORMAL_VARIANCE, "1.2, 1.9, 2.4, 4.5", (2.0, 0.01, 1000.0),
        r"\frac{n}{2\sigma^4}\left(\frac1n\sum (x_i - \mu)^2 - \sigma^2\right)",
        ("The bound does not cover the MLE", "Using x̄ for the unknown μ makes the MLE biased."),
        "the MLE, with divisor n", lambda t, n: 2 * t**2 * (n - 1) / n**2, ", with x̄ put for μ",
    ),
}  # fmt: skip


class Run(NamedTuple):
    size: int
    estimates: Array
    moments: Moments


def simulated_runs(key: str, truth: float, size: int, seed: int) -> list[Run]:
    """The example's estimator over many samples of `size`, and of sizes that double from there."""
    example, runs = EXAMPLES[key], []
    model = example.model
    experiment = Experiment(FAMILIES[model.family], tuple(model.theta(truth)), model.fixed)
    for index, growth in enumerate(GROWTH):
        n, own_seed = size * growth, seed * len(GROWTH) + index
        if model is models.CAUCHY_LOCATION:
            share = index / len(GROWTH), (index + 1) / len(GROWTH)
            fits = simulate(experiment, n, MOST_SEARCHED, own_seed, progress=share).fits
            estimates = fits.estimates("loc")
        else:
            chunks = experiment.samples(n, SAMPLES, own_seed)
            estimates = np.concatenate([example.closed_form(rows) for rows in chunks])
        if not example.regular:
            estimates *= (n + 1) / n
        runs.append(Run(n, estimates, moments(estimates)))
    return runs
