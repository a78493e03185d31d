"""The multivariate normal: one pass over the data, and after that a cost independent of n."""

import math
from functools import cached_property, lru_cache
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from scipy.special import ndtri

from mle_core.draws import Draws
from mle_core.errors import DataError
from mle_core.models.base import Derivatives, Fixed, Model, Theta
from mle_core.models.compiled import as_numbers, stack, upper_triangle
from mle_core.models.finding import Finding, no_maximum
from mle_core.models.parameter import Parameter
from mle_core.models.summaries import mean_of, positive_or
from mle_core.sample import Array, Sample

MOST_COLUMNS = 40  # the Hessian of p columns has about p⁴/4 entries
_SUBSCRIPTS = str.maketrans("0123456789_", "₀₁₂₃₄₅₆₇₈₉,")


class Scatter(NamedTuple):
    """All that the likelihood needs from the data."""

    mean: Array
    covariance: Array  # with divisor n
    root: Array  # upper triangular, with rootᵀ root = covariance
    noise: Array  # the size of each column's rounding errors


_SCATTERS: WeakKeyDictionary[Sample, Scatter] = WeakKeyDictionary()


def scatter_of(sample: Sample) -> Scatter:
    if sample not in _SCATTERS:
        rows = sample.values.reshape(len(sample.values), -1)
        shifted = rows - rows[0]
        offset = mean_of(shifted, sample.weights)
        shifted -= offset
        shifted *= np.sqrt(sample.weights / sample.size)[:, None]
        # A QR factor keeps the digits that nearly collinear columns lose when they are squared.
        root = np.zeros((rows.shape[1],) * 2)
        root[: len(rows)] = np.linalg.qr(shifted, mode="r")
        noise = np.spacing(np.abs(rows).max(axis=0))
        _SCATTERS[sample] = Scatter(rows[0] + offset, root.T @ root, root, noise)
    return _SCATTERS[sample]


class MultivariateNormal(Model):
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

    def split(self, theta: Theta) -> tuple[Array, Array]:
        """The mean vector (..., p) and the covariance matrix (..., p, p)."""
        values = stack(as_numbers(theta))
        return values[..., : self.dimension], values[..., self._places]

    def join(self, mean: Array, sigma: Array) -> tuple[float, ...]:
        return (*mean.tolist(), *(float(sigma[pair]) for pair in self.pairs))

    @cached_property
    def _places(self) -> Any:
        places = np.empty((self.dimension,) * 2, dtype=int)
        for place, (i, j) in enumerate(self.pairs, start=self.dimension):
            places[i, j] = places[j, i] = place
        return places

    def _cholesky(self, theta: Theta) -> tuple[list[list[Any]], Any]:
        """Σ's lower factor and whether Σ is positive definite, entry by entry so grids work."""
        factor: list[list[Any]] = []
        definite: Any = True
        for i in range(self.dimension):
            row = _forward(factor, [theta[place] for place in self._places[i, :i]])
            pivot = theta[self._places[i, i]] - sum(entry * entry for entry in row)
            definite = (pivot > 0) & definite
            factor.append([*row, np.sqrt(pivot)])
        return factor, definite

    @np.errstate(all="ignore")
    def contains(self, theta: Theta) -> Any:
        return super().contains(theta) & self._cholesky(as_numbers(theta))[1]

    @np.errstate(all="ignore")
    def loglik(self, theta: Theta, sample: Sample) -> Any:
        theta, scatter = as_numbers(theta), scatter_of(sample)
        factor, definite = self._cholesky(theta)
        offset = [theta[i] - scatter.mean[i] for i in range(self.dimension)]
        squares = sum(z * z for row in (offset, *scatter.root) for z in _forward(factor, row))
        half_log_det = sum(np.log(row[-1]) for row in factor)
        total = -sample.size * (
            self.dimension * math.log(2 * math.pi) / 2 + half_log_det + squares / 2
        )
        result = np.where(definite & (total > -np.inf), total, -np.inf)
        return result[()] if isinstance(result, np.ndarray) else result

    @np.errstate(all="ignore")
    def derivatives(self, theta: Theta, sample: Sample) -> Derivatives:
        scatter, value = scatter_of(sample), self.loglik(theta, sample)
        mean, sigma = self.split(theta)
        precision = _invert(
            np.where((value > -np.inf)[..., None, None], sigma, np.eye(self.dimension))
        )
        pull = np.matvec(precision, scatter.mean - mean)
        whitened = scatter.root @ precision
        spread = whitened.mT @ whitened + pull[..., :, None] * pull[..., None, :]
        i, j, share = self._entries
        score = np.concatenate([pull, share * (spread - precision)[..., i, j]], axis=-1)
        cross = -share * (
            precision[..., i] * pull[..., None, j] + precision[..., j] * pull[..., None, i]
        )
        bend = self._paired(precision, precision - spread) - self._paired(spread, precision)
        hessian = np.block([[-precision, cross], [cross.mT, bend]])
        return value, sample.size * score, sample.size * hessian

    @cached_property
    def _entries(self) -> tuple[Any, Any, Array]:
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

    def _about_means(self, sample: Sample, fixed: Fixed) -> tuple[Array, Array]:
        """The best means and a root of the scatter about them, when no σ is fixed."""
        scatter = scatter_of(sample)
        held = np.array([name in fixed for name in self.names[: self.dimension]])
        mean = np.array([fixed.get(n, m) for n, m in zip(self.names, scatter.mean, strict=False)])
        if held.any() and not held.all():  # the free means follow by regression on the fixed ones
            slopes = np.linalg.lstsq(
                scatter.root[:, held] / (unit := _lengths(scatter.root[:, held])),
                scatter.root[:, ~held],
            )[0]
            mean[~held] += ((mean - scatter.mean)[held] / unit) @ slopes
        return mean, np.vstack([scatter.root, mean - scatter.mean])

    def _fixes_sigma(self, fixed: Fixed) -> list[bool]:
        return [name in fixed for name in self.names[self.dimension :]]

    def closed_form(self, sample: Sample, fixed: Fixed) -> tuple[float, ...] | None:
        if any(self._fixes_sigma(fixed)) or self.existence(sample, fixed):
            return None
        mean, root = self._about_means(sample, fixed)
        return self.join(mean, root.T @ root)

    def existence(self, sample: Sample, fixed: Fixed) -> Finding | None:
        """ℓ is unbounded if the rows are flat in a direction in which Σ is free to collapse."""
        scatter = scatter_of(sample)
        mean, root = self._about_means(sample, fixed)
        held = [
            pair
            for pair, is_held in zip(self.pairs, self._fixes_sigma(fixed), strict=True)
            if is_held
        ]
        loose = [i for i in range(self.dimension) if not any(i in pair for pair in held)]
        if not loose or not _is_flat(root[:, loose], scatter.noise[loose]):
            return None
        if len(sample.values) <= self.dimension:
            cause = f"There are too few rows to spread out in all {self.dimension} directions"
        elif not root.any(axis=0).all():
            cause = "A column is constant"
        else:
            cause = "One column is an exact linear function of the others"
        reason = f"{cause}, so the likelihood grows without bound as Σ flattens onto the data."
        return no_maximum(
            reason, math.inf, dict(zip(self.names, self.join(mean, root.T @ root), strict=True))
        )

    @np.errstate(all="ignore")
    def starts(self, sample: Sample, fixed: Fixed) -> list[Theta]:
        """The data's own correlations, and none, with variances that leave room for fixed σ's."""
        scatter, p = scatter_of(sample), self.dimension
        means = [
            fixed.get(name, mean) for name, mean in zip(self.names, scatter.mean, strict=False)
        ]
        own = [positive_or(scatter.covariance[i, i]) for i in range(p)]
        held = {
            pair: fixed[n] for pair, n in zip(self.pairs, self.names[p:], strict=True) if n in fixed
        }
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


def _forward(factor: list[list[Any]], vector: Any) -> list[Any]:
    """Solve (lower triangular factor) z = vector."""
    solved: list[Any] = []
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


def _lengths(columns: Array) -> Array:
    return positive_or(np.linalg.norm(columns, axis=0))


def _is_flat(root: Array, noise: Array) -> bool:
    """Whether the spread in some direction is only rounding, in the data or in Σ itself."""
    lengths = _lengths(root)
    _, spreads, directions = np.linalg.svd(root / lengths)
    rounding = np.abs(directions) @ (noise / lengths)
    return bool((spreads <= np.maximum(rounding, 3e-8)).any())
