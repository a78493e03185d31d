"""The multivariate normal: one pass over the data, and after that a cost independent of n."""

import math
from collections.abc import Callable, Iterable, Set
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from scipy.linalg import block_diag, qr, solve_triangular
from scipy.special import ndtri

from mle_core.draws import Draws
from mle_core.errors import DataError
from mle_core.models.base import Model, SampleLikelihood
from mle_core.models.compiled import as_numbers, upper_triangle
from mle_core.models.held_entry import drop_for_entry, with_entry
from mle_core.models.scatter import about, dependent_columns, scatter_of, thinnest_spread
from mle_core.models.whitened_climb import peaks
from mle_core.numerics.arrays import Array, Indices, Truths, stack
from mle_core.numerics.summaries import positive_or
from mle_core.sample import Sample
from mle_core.search.likelihood import Derivatives
from mle_core.search.parameter import Fixed, Parameter, Theta
from mle_core.search.runaway import HIGHEST_FOUND
from mle_core.search.theory import Theory
from mle_core.search.verdict import Status, Verdict, no_maximum

MOST_COLUMNS = 40  # the Hessian of p columns has about p⁴/4 entries
_NEARLY_FLAT = 0.3  # a spread this thin is that of two columns with a correlation of 0.91
_SUBSCRIPTS = str.maketrans("0123456789_", "₀₁₂₃₄₅₆₇₈₉,")


class _ScatterLikelihood(SampleLikelihood):
    @property
    def cost(self) -> int:
        return len(scatter_of(self.sample).mean) ** 3


class MultivariateNormal(Model, Theory[Sample]):
    """Parameters: the means, then the covariance matrix's upper triangle, row by row."""

    name, title = "multivariate_normal", "multivariate normal"

    def __init__(self, dimension: int) -> None:
        self.dimension = dimension
        self.pairs = upper_triangle(dimension)
        join = "_" if dimension > 9 else ""
        means = [_parameter("mu", "μ", str(i + 1), -math.inf) for i in range(dimension)]
        entries = [
            _parameter("sigma", "σ", f"{i + 1}{join}{j + 1}", 0 if i == j else -math.inf)
            for i, j in self.pairs
        ]
        self.parameters = (*means, *entries)

    def __reduce__(self) -> tuple[Any, ...]:
        return multivariate_normal, (self.dimension,)

    def likelihood(self, sample: Sample, fixed: Fixed) -> SampleLikelihood:
        return _ScatterLikelihood(self, sample, fixed)

    def split(self, theta: Theta) -> tuple[Array, Array]:
        """The mean vector (..., p) and the covariance matrix (..., p, p)."""
        values = stack(as_numbers(theta))
        return values[..., : self.dimension], values[..., self.places]

    def columns_of(self, name: str) -> tuple[int, ...]:
        """The data's columns that one parameter describes."""
        index = self.names.index(name)
        return (index,) if index < self.dimension else self.pairs[index - self.dimension]

    def join(self, mean: Array, sigma: Array) -> tuple[float, ...]:
        return (*mean.tolist(), *(float(sigma[pair]) for pair in self.pairs))

    @cached_property
    def places(self) -> Indices:
        """Where each entry of Σ stands among the parameters."""
        places = np.empty((self.dimension,) * 2, dtype=int)
        for place, (i, j) in enumerate(self.pairs, start=self.dimension):
            places[i, j] = places[j, i] = place
        return places

    def _cholesky(self, theta: Theta) -> tuple[list[list[Array]], Any]:
        """Σ's lower factor and whether Σ is positive definite, entry by entry so grids work."""
        factor: list[list[Array]] = []
        definite: Any = True
        for i in range(self.dimension):
            row = _forward(factor, [theta[place] for place in self.places[i, :i]])
            pivot = theta[self.places[i, i]] - sum(entry * entry for entry in row)
            definite = (pivot > 0) & definite
            factor.append([*row, np.sqrt(pivot)])
        return factor, definite

    @np.errstate(all="ignore")
    def contains(self, theta: Theta) -> Truths:
        return super().contains(theta) & self._cholesky(as_numbers(theta))[1]

    def loglik(self, theta: Theta, sample: Sample) -> Array:
        scatter = scatter_of(sample)
        return self._loglik(theta, scatter.mean, scatter.root, sample.size)

    @np.errstate(all="ignore")
    def _loglik(self, theta: Theta, centre: Array, root: Array, size: float) -> Array:
        theta = as_numbers(theta)
        factor, definite = self._cholesky(theta)
        offset = [theta[i] - centre.T[i] for i in range(self.dimension)]
        squares = sum(z * z for row in (offset, *root.mT.T) for z in _forward(factor, row))
        half_log_det = sum(np.log(row[-1]) for row in factor)
        total = -size * (self.dimension * math.log(2 * math.pi) / 2 + half_log_det + squares / 2)
        result = np.where(definite & (total > -np.inf), total, -np.inf)
        return result[()] if isinstance(result, np.ndarray) else result

    def derivatives(self, theta: Theta, sample: Sample) -> Derivatives:
        scatter = scatter_of(sample)
        return self.derivatives_from(theta, scatter.mean, scatter.root, sample.size)

    @np.errstate(all="ignore")
    def derivatives_from(
        self, theta: Theta, centre: Array, root: Array, size: float
    ) -> Derivatives:
        """From the data's mean and a root of their scatter, or one of each for every point."""
        value = self._loglik(theta, centre, root, size)
        mean, sigma = self.split(theta)
        precision = _invert(
            np.where((value > -np.inf)[..., None, None], sigma, np.eye(self.dimension))
        )
        pull = np.matvec(precision, centre - mean)
        whitened = root @ precision
        spread = whitened.mT @ whitened + pull[..., :, None] * pull[..., None, :]
        i, j, share = self._entries
        score = np.concatenate([pull, share * (spread - precision)[..., i, j]], axis=-1)
        cross = -share * (
            precision[..., i] * pull[..., None, j] + precision[..., j] * pull[..., None, i]
        )
        in_sigma = self._paired(precision, precision - spread) - self._paired(spread, precision)
        hessian = np.block([[-precision, cross], [cross.mT, in_sigma]])
        return value, size * score, size * hessian

    @cached_property
    def _entries(self) -> tuple[Indices, Indices, Array]:
        """Each σ's row and column, and ½ on the diagonal, where it appears in Σ only once."""
        i, j = np.transpose(self.pairs)
        return i, j, np.where(i == j, 0.5, 1.0)

    def _paired(self, a: Array, b: Array) -> Array:
        """½ tr(A Eᵤ B Eᵥ) for all pairs of σ's, where Eᵤ is ∂Σ/∂σᵤ."""
        i, j, share = self._entries
        total = sum(
            a[..., p[:, None], r] * b[..., q[:, None], s]
            for p, q in ((i, j), (j, i))
            for r, s in ((i, j), (j, i))
        )
        return np.outer(share, share) * total / 2

    def information(self, theta: Theta) -> Array:
        precision = _invert(self.split(theta)[1])
        zeros = np.zeros((*precision.shape[:-1], len(self.pairs)))
        return np.block([[precision, zeros], [zeros.mT, self._paired(precision, precision)]])

    def draw(self, theta: Theta, shape: int | tuple[int, ...], draws: Draws) -> Array:
        mean, sigma = self.split(theta)
        normals = ndtri(draws.uniform(*np.atleast_1d(shape), self.dimension))
        return mean + normals @ np.linalg.cholesky(sigma).T

    def check(self, sample: Sample) -> None:
        if sample.is_censored:
            raise DataError("The multivariate normal cannot use censored values: give exact ones.")
        columns = sample.values.size // len(sample.values)
        if columns != self.dimension:
            raise DataError(f"This model needs {self.dimension} columns, not {columns}.")

    def _held(self, fixed: Fixed) -> tuple[dict[int, float], dict[tuple[int, int], float]]:
        """The fixed means by column, and the fixed σ's by row and column."""
        means = {i: fixed[n] for i, n in enumerate(self.names[: self.dimension]) if n in fixed}
        entries = zip(self.pairs, self.names[self.dimension :], strict=True)
        return means, {pair: fixed[name] for pair, name in entries if name in fixed}

    def closed_form(self, sample: Sample, fixed: Fixed) -> tuple[float, ...] | None:
        means, entries = self._held(fixed)
        if entries or self._collapse(sample, fixed):
            return None
        mean, root = about(scatter_of(sample), means)
        return self.join(mean, root.T @ root)

    def _own_scatter(self, sample: Sample, fixed: Fixed) -> tuple[Array, Array] | None:
        """The best means and a root of the scatter about them, if no σ could change those."""
        means = self._held(fixed)[0]
        if 0 < len(means) < self.dimension or self._collapse(sample, fixed):
            return None
        return about(scatter_of(sample), means)

    @np.errstate(all="ignore")
    def settle(self, sample: Sample, fixed: Fixed) -> Verdict | None:
        if self._collapse(sample, fixed):
            return None
        return self._with_one_entry(sample, fixed) or self._on_thin_ridge(sample, fixed)

    def _ridge_peaks(
        self, sample: Sample, fixed: Fixed, starts: Iterable[Theta] = ()
    ) -> list[Array]:
        """If the columns nearly agree, those reached from the estimate and from each start."""
        scatter = scatter_of(sample)
        if thinnest_spread(scatter.root) > _NEARLY_FLAT or self._collapse(sample, {}):
            return []
        others = [self.split(start) for start in starts if self.contains(start)]
        means = np.array([scatter.mean, *(mean for mean, _ in others)])
        try:
            roots = np.array([scatter.root, *(np.linalg.cholesky(sigma).T for _, sigma in others)])
            return list(peaks(self, scatter, fixed, means, roots))
        except np.linalg.LinAlgError:  # the held values are beyond a computer's precision
            return []

    def _on_thin_ridge(self, sample: Sample, fixed: Fixed) -> Verdict | None:
        starts = (self.with_fixed(start, fixed) for start in self.starts(sample, fixed))
        found = [tuple(each.tolist()) for each in self._ridge_peaks(sample, fixed, starts)]
        best = max(found, key=lambda theta: float(self.loglik(theta, sample)), default=None)
        return (
            Verdict(Status.INTERIOR, HIGHEST_FOUND, best) if best and self.contains(best) else None
        )

    def _with_one_entry(self, sample: Sample, fixed: Fixed) -> Verdict | None:
        entries = self._held(fixed)[1]
        if len(entries) != 1 or not (own := self._own_scatter(sample, fixed)):
            return None
        (mean, root), (entry,) = own, entries.items()
        if not self.contains(theta := self.join(mean, with_entry(root, *entry))):
            return None
        reason = "The likelihood equations can be solved exactly, and no other point is as high."
        return Verdict(Status.INTERIOR, reason, theta, proved=True)

    def profile_drop(
        self, name: str, sample: Sample, fixed: Fixed
    ) -> Callable[[float], float] | None:
        if self._held(fixed)[1] or not (own := self._own_scatter(sample, fixed)):
            return None
        (mean, root), (i, *others) = own, self.columns_of(name)
        if others:
            return lambda value: sample.size * drop_for_entry(root, (i, others[0]), value)
        deviation = np.linalg.norm(root[:, i])
        return lambda value: sample.size / 2 * math.log1p(((value - mean[i]) / deviation) ** 2)

    def hessian_root(self, theta: Theta, sample: Sample, fixed: Fixed) -> Array | None:
        """With nearly collinear columns H is too ill-conditioned to factorise; its root is not."""
        if fixed:
            return None
        white = solve_triangular(scatter_of(sample).root, np.eye(self.dimension)).T
        i, j, share = self._entries
        spread = white[i][:, i] * white[j][:, j] + white[i][:, j] * white[j][:, i]
        slopes = block_diag(white, np.sqrt(share)[:, None] * spread * share)
        return math.sqrt(sample.size) * qr(slopes, mode="r")[0]

    def existence(self, sample: Sample, fixed: Fixed) -> Verdict | None:
        return self._collapse(
            sample, fixed, tied={i for pair in self._held(fixed)[1] for i in pair}
        )

    def review(self, verdict: Verdict, sample: Sample, fixed: Fixed) -> Verdict:
        """With σ's fixed, only the search can tell whether Σ is still able to collapse."""
        if verdict.status == Status.INTERIOR or verdict.loglik == -math.inf:
            return verdict
        if collapse := self._collapse(sample, fixed):
            return collapse
        if verdict.status != Status.NO_MAXIMUM:
            return verdict
        reason = "A maximum exists, but the search lost it where Σ is very nearly singular."
        return Verdict(Status.NOT_CONVERGED, reason)

    def _collapse(
        self, sample: Sample, fixed: Fixed, tied: Set[int] = frozenset()
    ) -> Verdict | None:
        """ℓ is unbounded if a column that is not `tied` down has no spread left of its own."""
        scatter = scatter_of(sample)
        means, entries = self._held(fixed)
        mean, root = about(scatter, means)
        if not dependent_columns(root, scatter.noise) - tied:
            return None
        if not dependent_columns(scatter.root, scatter.noise):
            reason = (
                "A maximum exists, but the fixed means lie so far from the data that its Σ is "
                "singular to a computer's precision."
            )
            return Verdict(Status.NOT_CONVERGED, reason)
        if len(sample.values) <= self.dimension:
            cause = f"There are too few rows to spread out in all {self.dimension} directions"
        elif not root.any(axis=0).all():
            cause = "A column is constant"
        else:
            cause = "One column is an exact linear function of the others"
        reason = f"{cause}, so the likelihood grows without bound as Σ flattens onto the data."
        limit = mean.tolist() if entries else self.join(mean, root.T @ root)
        return no_maximum(reason, math.inf, dict(zip(self.names, limit, strict=False)))

    @np.errstate(all="ignore")
    def starts(self, sample: Sample, fixed: Fixed) -> list[Theta]:
        """The data's own correlations, and none, with variances that leave room for fixed σ's."""
        scatter, p = scatter_of(sample), self.dimension
        held_means, held = self._held(fixed)
        means = [held_means.get(i, mean) for i, mean in enumerate(scatter.mean)]
        own = [positive_or(scatter.covariance[i, i]) for i in range(p)]
        variances = [held.get((i, i), own[i] + (means[i] - scatter.mean[i]) ** 2) for i in range(p)]
        roomy = list(variances)
        for (i, j), value in held.items():
            for a, b in ((i, j), (j, i)):
                if (a, a) not in held:
                    roomy[a] = roomy[a] + p * value**2 / variances[b]
        guesses: list[Theta] = []
        for diagonal, strength in ((variances, 0.99), (roomy, 0.0), (roomy, -0.9)):
            stretch = [np.sqrt(diagonal[i] / own[i]) for i in range(p)]
            entries = [
                diagonal[i]
                if i == j
                else strength * scatter.covariance[i, j] * stretch[i] * stretch[j]
                for i, j in self.pairs
            ]
            guesses.append((*means, *entries))
        on_a_grid = any(np.ndim(value) == 1 for value in fixed.values())
        if on_a_grid and (ridge := self._ridge_peaks(sample, fixed)):
            guesses.append(tuple(np.transpose(ridge)))
        return guesses


@lru_cache(maxsize=MOST_COLUMNS)
def multivariate_normal(dimension: int) -> MultivariateNormal:
    if not 1 <= dimension <= MOST_COLUMNS:
        raise DataError(
            f"The multivariate normal takes 1 to {MOST_COLUMNS} columns, not {dimension}."
        )
    return MultivariateNormal(dimension)


def _parameter(name: str, letter: str, index: str, lower: float) -> Parameter:
    latex = rf"\{name}_{{{index.replace('_', ',')}}}"
    return Parameter(name + index, letter + index.translate(_SUBSCRIPTS), latex, lower)


def _forward(factor: list[list[Array]], vector: Any) -> list[Array]:
    """Solve (lower triangular factor) z = vector."""
    solved: list[Array] = []
    for row, entry in zip(factor, vector, strict=True):
        for known, z in zip(row, solved, strict=False):
            entry = entry - known * z
        solved.append(entry / row[-1])
    return solved


def _invert(sigma: Array) -> Array:
    """Through the correlation matrix, so that columns in very different units do no harm."""
    deviations = np.sqrt(np.diagonal(sigma, axis1=-2, axis2=-1))
    units = deviations[..., :, None] * deviations[..., None, :]
    return np.linalg.pinv(sigma / units, rtol=0, hermitian=True) / units
