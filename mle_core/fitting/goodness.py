"""Observed against expected counts, with Pearson's X² and the likelihood ratio G²."""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy.special import chdtrc, kl_div

from mle_core.errors import DataError
from mle_core.fitting.summary import Summarised, Summary
from mle_core.formatting import plain
from mle_core.models.direct.cells import CellLikelihood
from mle_core.models.regression import Regression
from mle_core.models.scalar import ScalarModel
from mle_core.models.scalar_likelihood import ScalarLikelihood
from mle_core.numerics.arrays import Array, Mask
from mle_core.sample import Sample
from mle_core.search.parameter import Theta

if TYPE_CHECKING:
    from mle_core.fitting.result import FitResult

USUAL_LEAST = 5.0  # the expected count below which χ² is not trusted
_MOST_CLASSES, _MOST_ROWS, _MOST_COUNTS = 200, 1000, 1_000_000
_NOT_COUNTS = (
    "Observed and expected counts need cells, whole numbers, or values counted in classes."
)


class Cell(NamedTuple):
    label: str
    observed: float
    expected: float


@dataclass(frozen=True)
class Goodness(Summarised):
    """The fit against the best possible one. `df` is `possible` less `totals` and `fitted`."""

    cells: tuple[Cell, ...]
    fitted: int
    regular: bool
    pooling: str = ""
    """How values were put together in cells, if any were."""
    totals: int = 1
    """How many sums of counts were settled beforehand."""
    edges: tuple[float, ...] = ()
    """If the cells are ranges of values, each runs from above one of these up to the next."""
    impossible: int = 0
    """How many cells could hold nothing, and so have no freedom to miss."""

    @property
    def possible(self) -> int:
        return len(self.cells) - self.impossible

    @property
    def observed(self) -> Array:
        return np.array([cell.observed for cell in self.cells])

    @property
    def expected(self) -> Array:
        return np.array([cell.expected for cell in self.cells])

    @property
    def pearson(self) -> float:
        """X² = Σ (O − E)²/E."""
        return sum((seen - due) ** 2 / due for _, seen, due in self.cells if due > 0)

    @property
    def deviance(self) -> float:
        """G² = 2 Σ [O ln(O/E) − (O − E)]. Where the totals agree, the second term adds to 0."""
        return 2 * float(kl_div(self.observed, self.expected).sum())

    @property
    def df(self) -> int:
        return max(0, self.possible - self.totals - self.fitted)

    @property
    def p_values(self) -> tuple[float, float] | None:
        """Of X² and G², where χ² theory applies."""
        if not (self.regular and self.df) or 2 * self._sparse > self.possible:
            return None
        return float(chdtrc(self.df, self.pearson)), float(chdtrc(self.df, self.deviance))

    @property
    def _sparse(self) -> int:
        return int((self.expected < USUAL_LEAST).sum()) - self.impossible

    @property
    def notes(self) -> list[str]:
        sparse = self._sparse
        notes = [self.pooling] * bool(self.pooling)
        if self.pooling and self.fitted and self.p_values:
            notes.append("The estimate comes from the unpooled data, which makes p a little small.")
        if not self.df:
            notes.append(
                "No degree of freedom is left over, so these counts cannot test the model."
            )
        elif not self.regular:
            notes.append(
                "χ² needs one smooth peak inside the parameter space, so there is no test."
            )
        elif 2 * sparse > self.possible:
            notes.append(
                f"Most cells expect fewer than {USUAL_LEAST:g}, which is too few for a χ² test."
            )
        elif sparse:
            cells = "One cell expects" if sparse == 1 else f"{sparse} cells expect"
            notes.append(f"{cells} fewer than {USUAL_LEAST:g}, so the p-values are only rough.")
        return notes

    def summary(self) -> Summary:
        p_values = [f", p = {plain(p)}" for p in self.p_values or ()] or ["", ""]
        statistics = zip(("X²", "G²"), (self.pearson, self.deviance), p_values, strict=True)
        lead = [f"{name} = {plain(round(at, 9))}, df = {self.df}{p}" for name, at, p in statistics]
        rows = [[label, plain(seen, 10), plain(due, 6)] for label, seen, due in self.cells]
        table = [["Cell", "Observed", "Expected"], *rows]
        return Summary("Observed against expected counts", lead, table, self.notes)


def goodness_of_fit(result: "FitResult", least: float = USUAL_LEAST) -> Goodness:
    """Neighbouring values are pooled until each cell expects `least`. Named cells never are."""
    likelihood, theta = result.likelihood, result.theta
    if not isinstance(likelihood, CellLikelihood | ScalarLikelihood | Regression):
        raise DataError(_NOT_COUNTS)
    if theta is None:
        raise DataError(f"With no estimate there are no expected counts. {result.reason}")
    fitted, regular = len(result.free), not result.free or result.covariance is not None
    if isinstance(likelihood, CellLikelihood):
        expected = likelihood.size * np.maximum(likelihood.model.chances(theta), 0)
        cells = map(Cell, likelihood.model.cells, likelihood.counts.tolist(), expected.tolist())
        impossible = int((expected == 0).sum()) * regular  # on an edge, the fit made them so
        return Goodness(tuple(cells), fitted, regular, impossible=impossible)
    if isinstance(likelihood, Regression):
        cells_in_rows, totals = _rows(likelihood, theta)
        trials = likelihood.model.trials
        untried = 0 if trials is None else int((trials == 0).sum())
        return Goodness(
            tuple(cells_in_rows), fitted, regular, totals=totals - untried, impossible=2 * untried
        )
    model, sample = likelihood.model, likelihood.sample
    edges, chances = _classes(model, sample, theta)
    kept = _pooled(sample.size * chances, least)
    ends = edges[kept]
    places = ends.searchsorted(np.append(sample.values, np.minimum(sample.upper, ends[-1])))
    weights = np.append(sample.weights, sample.censored_weights)
    observed = np.bincount(places.clip(1) - 1, weights, len(ends) - 1)
    expected = sample.size * np.add.reduceat(chances, kept[:-1])
    labels = (_label(*pair, model.discrete) for pair in pairwise(ends))
    pooling = (
        f"Neighbouring {'values' if model.discrete else 'classes'} are pooled, from the lowest up, "
        f"until each cell expects at least {least:g}; what is left over joins the last cell."
    )
    cells = map(Cell, labels, observed.tolist(), expected.tolist())
    return Goodness(
        tuple(cells), fitted, regular, pooling * (len(ends) < len(edges)), edges=(*ends,)
    )


def _rows(regression: Regression, theta: Theta) -> tuple[list[Cell], int]:
    """A Poisson's row is a cell. A binomial's is two, whose total is settled."""
    model, (counts, _, weights) = regression.model, regression.sample.rows
    counted = model.trials is not None or model.family.name == "poisson"
    if (
        not counted
        or regression.sample.is_censored
        or (weights != 1).any()
        or len(counts) > _MOST_ROWS
    ):
        raise DataError(
            "A regression has expected counts if it is Poisson or binomial, with one exact count "
            f"in each of at most {_MOST_ROWS:,} rows."
        )
    fitted = model.family_theta(regression.predictors(theta), theta[regression.count :])[0]
    fitted = np.asarray(fitted)
    columns = {"": (counts, fitted)}
    if (trials := model.trials) is not None:
        columns = {
            ", yes": (counts, trials * fitted),
            ", no": (trials - counts, trials * (1 - fitted)),
        }
    cells = [
        Cell(f"row {row + 1}{outcome}", float(seen[row]), float(due[row]))
        for row in range(len(counts))
        for outcome, (seen, due) in columns.items()
    ]
    return cells, len(cells) - len(counts)


def _classes(model: ScalarModel, sample: Sample, theta: Theta) -> tuple[Array, Array]:
    """The edges of the finest classes (lower, upper] that the data allow, and their chances."""
    low, high = map(float, model.support(theta))
    lower, upper = sample.lower, sample.upper
    if model.discrete:
        low, lower, upper = low - 1, np.floor(lower), np.floor(upper)
    elif sample.exact_size:
        raise DataError(_NOT_COUNTS)
    lower, upper = np.clip(lower, low, high), np.clip(upper, low, high)
    inner = np.concatenate([lower, upper])
    if model.discrete:
        first, last = model.quantile(np.array([1e-6, 1 - 1e-6]), theta)
        counts = np.arange(first, min(last, first + _MOST_CLASSES) + 1)
        if last - first > _MOST_CLASSES:
            counts = model.quantile(np.linspace(0, 1, _MOST_CLASSES + 1)[1:-1], theta)
        inner = np.append(inner, counts[~_within(counts, lower, upper)])
    edges = np.unique([low, *inner, high])
    if _within(np.append(edges, sample.tally[0] - 0.5), lower, upper).any():
        raise DataError("Some censored rows overlap others, so the data do not fall into classes.")
    return edges, _chances(model, edges, theta)


def _within(points: Array, lower: Array, upper: Array) -> Mask:
    """Whether each point is strictly inside some interval."""
    opened, closed = np.sort(lower[lower < upper]), np.sort(upper[lower < upper])
    return opened.searchsorted(points, "left") > closed.searchsorted(points, "right")


def _chances(model: ScalarModel, edges: Array, theta: Theta) -> Array:
    inner = edges[1:-1]
    try:
        below = np.exp(model.log_cdf(inner, theta))
    except DataError:  # a typed mass function, which has to be added up
        first = max(edges[0] + 1, inner.min(initial=0) - _MOST_COUNTS / 100)
        if not model.discrete or inner.max(initial=first) - first > _MOST_COUNTS:
            raise
        x = np.arange(first, inner.max(initial=first) + 1)
        below = np.append(0, np.exp(model.log_density(x, theta)).cumsum())[
            x.searchsorted(inner, "right")
        ]
    return np.maximum(np.diff(below, prepend=0, append=1), 0)


def _pooled(expected: Array, least: float) -> list[int]:
    """Which edges to keep."""
    kept, running = [0], 0.0
    for edge, count in enumerate(expected, 1):
        running += count
        if running >= least and running > 0:
            kept, running = [*kept, edge], 0.0
    return [*(kept[:-1] or kept), len(expected)]


def _label(lower: float, upper: float, whole: bool) -> str:
    first, last = plain(lower + whole, 12), plain(upper, 12)
    if math.isinf(lower) and math.isinf(upper):
        return "all"
    if math.isinf(upper):
        return f"{first} or more" if whole else f"above {first}"
    if math.isinf(lower):
        return f"up to {last}"
    return last if first == last else f"{first} to {last}"
