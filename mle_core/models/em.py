"""EM, for a probability that is a sum: the missing datum is which part an observation came from."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

import numpy as np
import sympy as sp
from scipy.special import softmax

from mle_core.models.compiled import Compiled, as_columns, unpack
from mle_core.models.special import log_add_exp
from mle_core.numerics.arrays import Array, Indices, stack
from mle_core.search.likelihood import Derivatives, Likelihood
from mle_core.search.newton import ascend


class Split(NamedTuple):
    """Observations `x` with their `counts`, and the logarithm of each part of their probability."""

    x: Array
    counts: Array
    parts: Sequence[Compiled]


def summands(log_density: sp.Expr) -> list[sp.Expr]:
    """The logarithms of a mixture's weighted components. Any other density is its only one."""
    if isinstance(log_density, sp.Piecewise):  # a component may be absent from some pieces
        layers = zip_longest(*(summands(case.expr) for case in log_density.args), fillvalue=-sp.oo)
        tests = [case.cond for case in log_density.args]
        return [sp.Piecewise(*zip(layer, tests, strict=True)) for layer in layers]
    for term in sp.Add.make_args(log_density):
        if isinstance(term, log_add_exp):
            return [log_density - term + part for each in term.args for part in summands(each)]
    return [log_density]


@np.errstate(all="ignore")
def em_step(likelihood: Likelihood, splits: Sequence[Split], theta: Array) -> Array:
    """From each row of `theta`: share out the counts, then maximise ℓ as if they had been seen."""
    expected = []
    for x, counts, parts in splits:
        columns = as_columns(list(theta.T))
        logs = stack([*(part.value(x, *columns)[0] for part in parts), x + 0 * columns[0]])
        shares = softmax(np.nan_to_num(logs[..., :-1], nan=-np.inf, neginf=-np.inf), axis=-1)
        expected += [(x, part, counts * shares[..., i]) for i, part in enumerate(parts)]

    def completed(points: Array, rows: Indices) -> Derivatives:
        total, columns = np.zeros(1), as_columns(list(points.T))
        for x, part, weights in expected:
            jets = stack([*part.jet(x, *columns), weights[rows]])
            total = total + np.sum(jets * jets[..., -1:], axis=1, where=jets[..., -1:] > 0)
        loglik, score, hessian = unpack(total, theta.shape[1])
        return np.where(likelihood.contains(points.T), loglik, -np.inf), score, hessian

    return ascend(completed, theta, likelihood.parameters, likelihood.free, steps=40).theta
