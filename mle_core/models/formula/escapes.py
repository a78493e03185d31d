"""Two ways in which a typed likelihood can have a higher point than a search will report."""

import math
from collections.abc import Callable, Sequence
from itertools import permutations, product
from typing import Any

import mpmath
import numpy as np
import sympy as sp

from mle_core.formatting import plain
from mle_core.models.base import Fixed
from mle_core.models.compiled import X
from mle_core.models.finding import Finding, no_maximum
from mle_core.models.formula.proofs import symbol
from mle_core.models.scalar import ScalarModel
from mle_core.models.scan import scan_for_starts
from mle_core.sample import Sample

_EXTREMES = {0.0: np.array([1e-110, 1e-120, 1e-130]), math.inf: np.array([1e110, 1e120, 1e130])}
_FARTHER = 10.0 ** np.array([0, 0.5, 2, 5, 9])
_MOST_PRECISE_ROWS = 2000


def precise_mean(
    model: ScalarModel, expression: sp.Expr, sample: Sample
) -> Callable[[Sequence[Any]], Any]:
    """θ -> the mean of `expression` over the data, to 60 digits."""
    arguments = [X, *map(symbol, model.names)]
    code = sp.lambdify(arguments, expression, "mpmath", dummify=True, docstring_limit=0)

    def mean(theta: Sequence[Any]) -> Any:
        with mpmath.workdps(60):
            point = [mpmath.mpf(value) for value in theta]
            terms = [w * code(mpmath.mpf(x), *point) for x, w in zip(*sample.tally, strict=True)]
            return mpmath.fsum(terms) / sample.size

    return mean


@np.errstate(all="ignore")
def spike(model: ScalarModel, sample: Sample, fixed: Fixed) -> Finding | None:
    """ℓ is unbounded if it climbs steadily as the density piles up on one observation."""
    x, weights = sample.tally
    values = np.unique([x[0], x[-1], x[np.argmax(weights)]]).tolist()
    free = [model.parameters[index] for index in model.free_indices(fixed)]
    tries = [
        (width, {centre.name: value})
        for centre, width in permutations(free, 2)
        for value in filter(centre.contains, values)
    ] + [(width, {}) for width in free]
    for (width, centred), (end, path) in product(tries, _EXTREMES.items()):
        if end != (width.upper if end else width.lower) or (end and len(x) > 1):
            continue
        held = {**fixed, **centred, width.name: path[0]}
        start = scan_for_starts(model, sample, held)[0]
        heights = model.log_density(x, model.with_fixed(start, {**held, width.name: path[:, None]}))
        rises = np.diff(np.broadcast_to(heights, (len(path), len(x))) @ weights)
        if np.max(heights) > 100 and rises[0] > 1 and math.isclose(*rises, rel_tol=1e-3):
            where = "".join(f" with {name} at {plain(at, 10)}" for name, at in centred.items())
            reason = (
                f"The likelihood grows without bound as {width.name} heads for {plain(end)}{where}."
            )
            return no_maximum(reason, math.inf, {**centred, width.name: end})
    return None


@np.errstate(all="ignore")
def slow_rise(model: ScalarModel, sample: Sample, fixed: Fixed, top: Finding) -> Finding | None:
    """Where ℓ levels off, rounding fakes a peak or a plateau. The exact score tells them apart."""
    assert top.theta is not None
    for index in model.free_indices(fixed):
        parameter, value = model.parameters[index], top.theta[index]
        for end in {parameter.lower, parameter.upper} - {*parameter.closed_ends}:
            if math.isinf(end):
                stride = math.copysign(max(abs(value), *np.abs(sample.extremes), 1), end)
                path = value + stride * (_FARTHER - 1)
            else:
                path = end + (value - end) / _FARTHER
            points = [model.with_fixed(top.theta, {parameter.name: at}) for at in path if at != end]
            if len(points) < 2 or not model.loglik(points[1], sample) > top.height - 0.01:
                continue
            score = model.expression.diff(symbol(parameter.name))
            mean = precise_mean(model, score, sample.thinned(_MOST_PRECISE_ROWS))
            if all(_has_sign(mean, point, end - value) for point in points):
                reason = (
                    "The search found no maximum: the likelihood keeps rising as "
                    f"{parameter.name} heads for {plain(end)}."
                )
                limit = dict(zip(model.names, top.theta, strict=True)) | {parameter.name: end}
                return no_maximum(reason, top.height, limit)
    return None


def _has_sign(mean: Callable[[Sequence[Any]], Any], theta: Sequence[float], sign: float) -> bool:
    try:
        slope = mean(theta)
    except (ArithmeticError, ValueError):  # mpmath's way of meeting a pole
        return False
    return bool(slope.imag == 0 and slope.real * math.copysign(1, sign) > 0)
