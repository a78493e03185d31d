"""The roots of a likelihood equation, each with its kind.

For a Cauchy location the list is complete. Bounds in floating point cut the line down to short
stretches on which some derivative of the score keeps its sign. Rolle's theorem then separates the
roots in each, in decimal arithmetic, so that data typed as 0.1 and 2.1 are exactly 2 apart.
"""

import decimal
import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.optimize.elementwise import find_root
from scipy.special import expit

from mle_core.errors import DataError
from mle_core.formatting import plain
from mle_core.lessons.common.two_means import TWO_MEANS
from mle_core.numerics.arrays import Array
from mle_core.reading.short_list import check_room
from mle_core.sample import Sample

MOST_VALUES = 40
SMALLEST, LARGEST = 1e-12, 1e9
WIDEST_MIXTURE = 100.0

# A value in range has at most 29 decimals, which leaves these three sizes far apart.
_DIGITS, _CONVERGED, _NOUGHT = 120, Decimal("1e-100"), Decimal("1e-80")
_CUTS = np.array([-3.0, -1.0, 1.0, 3.0])
_NARROW, _MOST_ORDERS = 1e-3, 12
_SHARES = np.array([0.001, 0.03, 0.2, 0.5, 0.8, 0.97, 0.999])


class RootKind(StrEnum):
    MAXIMUM = "local maximum"
    MINIMUM = "local minimum"
    SHOULDER = "inflection"
    SADDLE = "saddle"
    UNDECIDED = "undecided"


@dataclass(frozen=True)
class Root:
    theta: tuple[float, ...]
    kind: RootKind
    loglik: float
    eigenvalues: tuple[float, ...]
    """Of ℓ's Hessian, ascending. For one parameter, just ℓ″."""
    highest: bool = True
    """Whether no other root is higher."""

    @property
    def curves_down(self) -> bool:
        return self.eigenvalues[-1] < 0


def check_values(values: Array, most: int = MOST_VALUES) -> None:
    check_room(len(values), most)
    sizes = np.abs(values)
    if len(odd := values[(sizes > LARGEST) | ((sizes < SMALLEST) & (sizes > 0))]):
        raise DataError(
            f"{plain(odd[0], 15)} is out of range: a value other than 0 must have a size from "
            f"{plain(SMALLEST)} to {LARGEST:,.0f}."
        )


def cauchy_roots(values: ArrayLike) -> list[Root]:
    """Every root of the score for a Cauchy location with scale 1, from left to right."""
    sample = Sample(values)
    check_values(sample.values)
    with decimal.localcontext(prec=_DIGITS):
        data = [Decimal(repr(value)) for value in sample.values.tolist()]
        places = sorted(
            place
            for low, high, order in _stretches(sample.values)
            for place in _zeros(data, Decimal(low), Decimal(high), 0, order)
        )
        # L is a constant over this product, so ties between peaks need no logarithm.
        products = [math.prod((1 + (x - at) ** 2 for x in data), start=Decimal(1)) for at in places]
        least = min(products) * (1 + _NOUGHT)
        return [
            _cauchy_root(data, at, product, product <= least)
            for at, product in zip(places, products, strict=True)
        ]


def _cauchy_root(data: Sequence[Decimal], at: Decimal, product: Decimal, highest: bool) -> Root:
    """The first derivative of the score that is not zero gives the kind."""
    terms = ((order, _taylor(data, at, order - 1)[1]) for order in itertools.count(1))
    order, leading = next(term for term in terms if abs(term[1]) > _NOUGHT)
    kind = (
        RootKind.SHOULDER
        if order % 2 == 0
        else RootKind.MAXIMUM
        if leading < 0
        else RootKind.MINIMUM
    )
    loglik = -len(data) * math.log(math.pi) - float(product.ln(decimal.Context(prec=20)))
    place = float(at) if abs(at) > _NOUGHT else 0.0
    return Root((place,), kind, loglik, (float(leading) if order == 1 else 0.0,), highest)


def _stretches(x: Array) -> Iterator[tuple[float, float, int]]:
    """Intervals that hold every root, each with a derivative of the score that has none there."""
    # Beyond the data every term of the score has the same sign.
    half = 2.0 ** math.ceil(math.log2(np.ptp(x) / 2 + 2))
    centres = np.round([(x.min() + x.max()) / 2])
    while len(centres):
        half /= 4
        centres = (centres[:, None] + half * _CUTS).ravel()
        clear = _clear_of_zero(x, centres, half, 2 if half > _NARROW else _MOST_ORDERS)
        centres, clear = centres[~clear[0]], clear[:, ~clear[0]]
        firsts = np.flatnonzero(np.diff(centres, prepend=-np.inf) > 3 * half)
        lasts = np.append(firsts[1:], len(centres)) - 1
        throughout = np.logical_and.reduceat(clear, firsts, axis=1) if len(centres) else clear
        settled = throughout.any(axis=0)
        for run in np.flatnonzero(settled):
            order = int(throughout[:, run].argmax())
            yield centres[firsts[run]] - half, centres[lasts[run]] + half, order
        centres = centres[np.repeat(~settled, lasts - firsts + 1)]


def _clear_of_zero(x: Array, centres: Array, half: float, orders: int) -> NDArray[np.bool_]:
    """[k, cell]: whether the score's kth derivative is sure to keep its sign across the cell.

    That derivative is 2 k! Re Σ (xᵢ − θ − i)^−(k+1), so distances from the data bound the next.
    """
    reach = half + 2 * np.spacing(np.abs(x).max())
    gaps = x - centres[:, None]
    inverse = 1 / (gaps - 1j)
    largest = 1 / np.hypot(1, np.maximum(np.abs(gaps) - reach, 0))
    power, bound, clear = inverse, largest, []
    for order in range(orders):
        doubt = (bound * ((order + 1) * reach * largest + 1e-13)).sum(axis=1)
        clear.append(np.abs(power.real.sum(axis=1)) > doubt)
        power, bound = power * inverse, bound * largest
    return np.array(clear)


def _taylor(data: Sequence[Decimal], at: Decimal, order: int) -> tuple[Decimal, Decimal]:
    """The score's Taylor coefficients at `at`, of this order and the next."""
    own = following = Decimal(0)
    for x in data:
        gap = x - at
        real, imaginary = gap * (size := 1 / (1 + gap * gap)), size
        for _ in range(order):
            real, imaginary = (real * gap - imaginary) * size, (real + imaginary * gap) * size
        own, following = own + real, following + (real * gap - imaginary) * size
    return 2 * own, 2 * following


def _zeros(
    data: Sequence[Decimal], low: Decimal, high: Decimal, order: int, clear: int
) -> list[Decimal]:
    """The zeros of one derivative: at most one between neighbouring zeros of the next."""
    if order == clear:
        return []
    turns = [low, *_zeros(data, low, high, order + 1, clear), high]
    values = [_taylor(data, at, order)[0] for at in turns]
    signs = [0 if abs(value) < _NOUGHT else 1 if value > 0 else -1 for value in values]
    touching = [at for at, sign in zip(turns[1:-1], signs[1:-1], strict=True) if not sign]
    crossing = [
        _crossing(data, turns[i], turns[i + 1], order, rising=signs[i] < 0)
        for i in range(len(turns) - 1)
        if signs[i] * signs[i + 1] < 0
    ]
    return sorted(touching + crossing)


def _crossing(
    data: Sequence[Decimal], low: Decimal, high: Decimal, order: int, rising: bool
) -> Decimal:
    """Newton's method, kept in its bracket by bisection. SciPy's finders take no decimals."""
    at = (low + high) / 2
    while high - low > _CONVERGED:
        value, following = _taylor(data, at, order)
        low, high = (at, high) if (value < 0) == rising else (low, at)
        step = value / ((order + 1) * following)
        if abs(step) < _CONVERGED:
            break
        at = at - step if low < at - step < high else (low + high) / 2
    return at


def two_means_roots(values: ArrayLike) -> list[Root]:
    """The roots for ½N(a, 1) + ½N(b, 1) that Newton's method reaches from many starts.

    The first is a = b = x̄, the only root on the diagonal. The rest come in mirror-image pairs.
    """
    sample = Sample(values)
    x = sample.values
    check_values(x)
    if np.ptp(x) > WIDEST_MIXTURE:
        raise DataError(
            f"The values span {plain(np.ptp(x))}. The components have standard deviation 1, so "
            f"keep the values within {plain(WIDEST_MIXTURE)} of one another."
        )
    mean = float(x.mean())
    centred = Sample(x - mean)
    pairs = _off_diagonal(centred)
    points = np.array([(0.0, 0.0), *(each for pair in pairs for each in (pair, pair[::-1]))])
    logliks, _, hessians = TWO_MEANS.derivatives(points.T, centred)
    eigenvalues = np.linalg.eigvalsh(hessians)
    eigenvalues[np.abs(eigenvalues) < 1e-10 * len(x)] = 0.0
    top = logliks.max() - 1e-13 * abs(logliks.max())
    return [
        Root(tuple(point + mean), _kind(*pair), loglik, tuple(pair), bool(loglik >= top))
        for point, loglik, pair in zip(points, logliks.tolist(), eigenvalues.tolist(), strict=True)
    ]


def _kind(least: float, most: float) -> RootKind:
    if least * most == 0:
        return RootKind.UNDECIDED
    return RootKind.MAXIMUM if most < 0 else RootKind.MINIMUM if least > 0 else RootKind.SADDLE


def _mixture_starts(x: Array) -> Array:
    """A root shares the data out between the components, and each mean is its share's mean.

    A peak may give each value wholly to one side, and a narrow saddle split just one of them.
    """
    below = (np.arange(len(x))[:, None] + _SHARES).ravel()
    total = np.interp(below, np.arange(len(x) + 1), np.append(0, np.sort(x).cumsum()))
    widest = (x.sum() - total) / (len(x) - below) - total / below
    apart = np.concatenate([widest, 0.7 * widest[::3], 0.3 * widest[::3], 0.03 * widest[::3]])
    below = np.concatenate([below, *[below[::3]] * 3])

    def excess(middle: Array, apart: Array, below: Array) -> Array:
        """Zero at the midpoint where the lower component really gets its share."""
        return expit(apart[:, None] * (middle[:, None] - x)).sum(axis=1) - below

    reach = np.ptp(x) + 4
    middle = find_root(excess, (-reach, reach), args=(apart, below), tolerances={"xatol": 1e-5}).x
    apart, middle = apart[~np.isnan(middle)], middle[~np.isnan(middle)]
    return np.array([middle + apart / 2, middle - apart / 2]).T


@np.errstate(all="ignore")
def _off_diagonal(centred: Sample) -> list[Array]:
    """The distinct roots with a > b, by bare Newton steps: a climb would leave the saddles."""
    points, found = _mixture_starts(centred.values), list[Array]()
    low, high = centred.extremes
    longest = (high - low) / 8
    for _ in range(50):
        _, score, hessian = TWO_MEANS.derivatives(points.T, centred)
        steps = (np.linalg.pinv(np.nan_to_num(hessian), hermitian=True) @ score[..., None])[..., 0]
        lengths = np.hypot(*steps.T)
        # No root lies beyond the data, where ℓ levels off and would pass for one.
        points = np.clip(points - steps * np.fmin(1, longest / lengths)[:, None], low, high)
        arrived = (lengths < 1e-9) & (np.hypot(*score.T) < 1e-6)
        for point in -np.sort(-points[arrived]):
            is_new = all(np.abs(point - other).max() > 1e-6 for other in found)
            if is_new and point[0] - point[1] > 1e-4:
                found.append(point)
        points = points[~arrived]
        if not len(points):
            break
    return sorted(found, key=sum)
