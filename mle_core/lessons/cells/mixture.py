"""⅔N(a, 1) + ⅓N(b, 1): a mixture whose two peaks differ in height, and EM's steps on it."""

from functools import cache

import numpy as np
import sympy as sp
from scipy.special import expit

from mle_core.figures.live import Value
from mle_core.fitting import FitResult, fit
from mle_core.models.compiled import X
from mle_core.models.scalar import ScalarModel
from mle_core.models.special import log_add_exp
from mle_core.search.parameter import Parameter

#: Made up: twelve values around 0 and six around 3.5.
VALUES = np.array(
    [-1.7, -1.1, -0.8, -0.5, -0.3, -0.1, 0.1, 0.3, 0.5, 0.8, 1.1, 1.6, 2.2, 2.9, 3.3, 3.7, 4.2, 4.9]
)
MIXTURE_STEPS = 15
_A, _B = sp.symbols("a b", real=True)


class UnequalShares(ScalarModel):
    name, title = "unequal_shares", "mixture"
    parameters = (
        Parameter("a", "a", "a", meaning="big bell's mean"),
        Parameter("b", "b", "b", meaning="small bell's mean"),
    )
    formula = (
        log_add_exp(sp.log(2) - (X - _A) ** 2 / 2, -((X - _B) ** 2) / 2) - sp.log(18 * sp.pi) / 2
    )


@cache
def mixture_fit() -> FitResult:
    return fit(UnequalShares(), VALUES)


def log_odds(a: Value, b: Value) -> Value:
    """That each value came from the big bell."""
    return np.log(2) + (a - b) * (VALUES - (a + b) / 2)


def mixture_path(a: Value, b: Value) -> list[tuple[Value, Value]]:
    path = [(a, b)]
    for _ in range(MIXTURE_STEPS):
        odds = log_odds(*path[-1])
        a, b = (np.sum(each * VALUES) / np.sum(each) for each in (expit(odds), expit(-odds)))
        path.append((a, b))
    return path
