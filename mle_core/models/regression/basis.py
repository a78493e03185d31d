"""Uncorrelated columns that span a design, in which a fit keeps its digits."""

import math
from typing import NamedTuple

import numpy as np
from scipy.linalg import blas, lapack

from mle_core.numerics.arrays import Array

#: Of a number as typed. A column this close to a sum of others differs from it only by rounding.
TYPING_ERROR = 16 * np.finfo(float).eps
#: SciPy's BLAS is the quicker to call, but for more numbers its threads would fight with NumPy's.
_FEW = 2**12
_MOST_INFLATION = 1e4  # of all the variances by overlap between columns, for Cholesky's method


class Basis(NamedTuple):
    """The design's rows are `change.T @ vectors`, and each vector has a mean square of 1.

    `change` is upper triangular in the `independent` columns. Each other column is a sum of
    multiples of those before it.
    """

    vectors: Array
    change: Array
    independent: list[int]

    @property
    def dependent(self) -> list[int]:
        return [place for place in range(self.change.shape[1]) if place not in self.independent]

    def coefficients(self, coordinates: Array) -> Array:
        """Of the design's own columns, with 0 for each dependent one."""
        if len(self.independent) == self.change.shape[1]:
            return _solved(self.change, coordinates)
        found = np.zeros(self.change.shape[1])
        found[self.independent] = _solved(self.change[:, self.independent], coordinates)
        return found

    def relation(self, place: int) -> Array:
        """The multiples of the independent columns that add up to a dependent one."""
        multiples, lengths = self.coefficients(self.change[:, place]), _lengths(self.change)
        shares = np.abs(multiples) * lengths
        return np.where(shares > 1e4 * TYPING_ERROR * shares.sum(), multiples, 0.0)


def _solved(triangle: Array, right: Array) -> Array:
    return lapack.dtrtrs(triangle, right)[0] if len(right) else right


def _lengths(change: Array) -> Array:
    return np.sqrt(np.square(change).sum(axis=0))


def mean_products(matrix: Array) -> Array:
    """Of each pair of rows, at least in the lower triangle. Overflow raises no warning."""
    if 0 < matrix.size <= _FEW:
        return blas.dsyrk(1 / matrix.shape[1], matrix.T, 0.0, None, 1, 1)
    with np.errstate(all="ignore"):
        return matrix.dot(matrix.T) / matrix.shape[1]


def basis_of(matrix: Array, has_intercept: bool, products: Array | None = None) -> Basis:
    """`matrix` has a row for each coefficient. An intercept's is the first."""
    if basis := _by_cholesky(matrix, mean_products(matrix) if products is None else products):
        return basis
    means = matrix.mean(axis=1) * has_intercept
    means[:1] = 0
    centred = matrix - means[:, None]
    products = mean_products(centred)
    varies = products.diagonal() > np.square(1e4 * TYPING_ERROR * means)
    if varies.all() and (basis := _by_cholesky(centred, products)):
        basis.change[0] += means
        return basis
    return _gram_schmidt(centred, means)


def _by_cholesky(matrix: Array, products: Array) -> Basis | None:
    """None unless the columns are well apart, since their products have half the digits."""
    lower, failed = lapack.dpotrf(products, 1)
    if failed or not len(matrix):
        return None
    inverse = lapack.dtrtri(lower, 1)[0]
    if not blas.dasum((inverse * inverse).dot(products.diagonal())) < _MOST_INFLATION:
        return None
    return Basis(inverse.dot(matrix), lower.T, [*range(len(matrix))])


def _gram_schmidt(vectors: Array, means: Array) -> Basis:
    """A column at a time, in place, passing over each that adds nothing but rounding error."""
    count, rows = vectors.shape
    change, independent = np.zeros((count, count)), list[int]()
    change[:1] = means
    for place in range(count):
        done, column = len(independent), vectors[place]
        for _ in range(2):  # the second pass removes the first one's error
            shares = vectors[:done] @ column / rows
            column -= shares @ vectors[:done]
            change[:done, place] += shares
        length, lengths = math.sqrt(column @ column / rows), _lengths(change)
        multiples = _solved(change[:done, independent], change[:done, place])
        if length > TYPING_ERROR * (lengths[place] + np.abs(multiples) @ lengths[independent]):
            vectors[done], change[done, place] = column / length, length
            independent.append(place)
    return Basis(vectors[: len(independent)], change[: len(independent)], independent)
