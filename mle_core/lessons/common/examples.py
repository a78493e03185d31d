"""The example problems that the lessons on intervals, sampling and optimisers share."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import lru_cache

from mle_core.datasets import load
from mle_core.fitting import FitResult, fit
from mle_core.inference.experiment import Experiment, Replication
from mle_core.lessons.common.own_model import OwnModel
from mle_core.lessons.common.textbook import BUS_MINUTES, CREDIT
from mle_core.lessons.common.two_means import TWO_MEANS
from mle_core.models import FAMILIES, Parameter, get_model
from mle_core.models.family import Demonstration, Family
from mle_core.reading import Typed
from mle_core.reading.short_list import read_short_list
from mle_core.sample import Sample, count_sample

MOST_VALUES = 1000


@dataclass(frozen=True, eq=False)
class Example:
    """An experiment, its usual sample `size`, and the parameter that it is chiefly `about`."""

    title: str
    experiment: Experiment
    size: int
    about: str
    _: KW_ONLY
    given: Callable[[], Sample] | None = None
    """The problem's own data. Without any, it opens on a simulated sample."""
    credit: str = ""
    window: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    """Values that a picture of the whole landscape must hold, besides those near the top."""
    identified: bool = True
    """False if two parameter values give one distribution, so that there is no single truth."""

    @property
    def free(self) -> dict[str, Parameter]:
        return self.experiment.free

    def sample(self, seed: int | None = None, size: int | None = None) -> Sample:
        """The problem's own data, or with a seed or a size a simulated sample."""
        if self.given and seed is None and size is None:
            return self.given()
        values = next(self.experiment.samples(size or self.size, 1, seed or 0))[0]
        return self.experiment.record(values)

    def true_value(self, name: str) -> float:
        return self.experiment.truth[self.experiment.source.names.index(name)]

    def true_range(self, parameter: Parameter) -> tuple[float, float]:
        """The true values that may be tried: further out, draws round onto the support's ends."""
        value = self.true_value(parameter.name)
        if parameter.upper == 1:
            return 0.01, 0.99
        return (value / 10, value * 20) if parameter.lower == 0 else (value - 100, value + 100)

    def fit(self, seed: int | None = None, size: int | None = None) -> FitResult:
        return fit(self.experiment.model, self.sample(seed, size), fixed=self.experiment.fixed)


def _of_family(model: Family, example: Demonstration) -> Example:
    truth, size, about, known = example
    held = {name: truth[model.names.index(name)] for name in known}
    title = model.title[0].upper() + model.title[1:]
    for parameter in model.parameters:
        if parameter.name in held:
            title += f", {parameter.symbol} = {held[parameter.name]:g}"
    return Example(title, Experiment(model, truth, held), size, about)


def _centred_pairs() -> Sample:
    rows = load("covariance_sample").values
    return Sample(rows - rows.mean(axis=0))


EXAMPLES = {
    "bus": Example(
        "Bus arrivals (uniform)",
        Experiment(FAMILIES["uniform"], (12.0, 30.0)),
        size=8,
        about="upper",
        given=lambda: Sample(BUS_MINUTES),
        credit=CREDIT,
    ),
    "threshold": Example(
        "Φ⁻¹ threshold (signs only)",
        Experiment(FAMILIES["normal"], (0.5, 1.0), {"sigma2": 1.0}, cut=0.0),
        size=20,
        about="mu",
        given=lambda: count_sample(0.0, 6, 20),
    ),
    "censored": Example(
        "Lifetimes (a count only)",
        Experiment(FAMILIES["exponential"], (3.0,), cut=3.0),
        size=10,
        about="mean",
        given=lambda: count_sample(3.0, 6, 10),
    ),
    "covariance": Example(
        "2×2 covariance (centred)",
        Experiment(
            get_model("multivariate_normal"), (0.0, 0.0, 2.0, 1.0, 2.0), {"mu1": 0.0, "mu2": 0.0}
        ),
        size=200,
        about="sigma11",
        given=_centred_pairs,
        window={"sigma11": (-1.5, 5.0), "sigma12": (-1.0, 2.5)},
        credit=load("covariance_sample").credit,
    ),
    **{name: _of_family(each, each.example) for name, each in FAMILIES.items() if each.example},
    "cauchy_peaks": Example(
        "Cauchy, s = 1 (many peaks)",
        Experiment(FAMILIES["cauchy"], (0.0, 1.0), {"scale": 1.0}),
        size=5,
        about="loc",
        given=lambda: Sample([-8, -7.5, 0, 6, 12]),
        window={"loc": (-12.0, 15.0)},
    ),
    "two_means": Example(
        "Two means (a saddle)",
        Experiment(TWO_MEANS, (-2.0, 2.0)),
        size=6,
        about="a",
        given=lambda: Sample([-3, -2, -1, 1, 2, 3]),
        window={"a": (-5.0, 5.0), "b": (-5.0, 5.0)},
        identified=False,
    ),
}


@dataclass(frozen=True)
class ExampleData:
    """An example with one set of data, as plain values that can be sent to a worker."""

    key: str
    seed: int | None = None
    size: int | None = None
    typed: str | Typed | None = None
    """Someone's own values, which take the place of any others."""

    @property
    def example(self) -> Example:
        return EXAMPLES[self.key]

    @property
    def window(self) -> Mapping[str, tuple[float, float]]:
        return self.example.window

    @property
    def credit(self) -> str:
        given = self.example.credit and self == ExampleData(self.key)
        return f"Data: {self.example.credit}." if given else ""

    def fit(self) -> FitResult:
        if self.typed is None:
            return self.example.fit(self.seed, self.size)
        values, experiment = read_short_list(self.typed, MOST_VALUES), self.example.experiment
        if experiment.cut is not None:
            experiment.model.check(Sample(values))
        return fit(experiment.model, experiment.record(values), fixed=experiment.fixed)


ModelAndData = ExampleData | OwnModel


@dataclass(frozen=True)
class SamplingStudy:
    """An example to be repeated `count` times, watching the estimate of `name`."""

    key: str | OwnModel
    name: str
    size: int
    count: int
    seed: int = 0
    truth: tuple[float, ...] | None = None
    fitted: str | None = None

    @property
    def experiment(self) -> Experiment | Replication:
        return varied(self.key, self.truth, self.fitted)

    @property
    def parameter(self) -> Parameter:
        return self.experiment.free[self.name]


@lru_cache(maxsize=128)
def varied(
    key: str | OwnModel, truth: tuple[float, ...] | None, fitted: str | None
) -> Experiment | Replication:
    """An example's experiment at other true values, or fitted with another family."""
    if isinstance(key, OwnModel):
        return key.experiment(truth)
    own = EXAMPLES[key].experiment
    changed = replace(own, truth=truth or own.truth)
    return replace(changed, fixed={}, fitted=FAMILIES[fitted]) if fitted else changed
