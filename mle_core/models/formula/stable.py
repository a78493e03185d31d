"""SymPy functions that keep their digits where parts of a typed formula would cancel."""

from collections.abc import Callable, Sequence

import numpy as np
import sympy as sp
from numpy.polynomial.polynomial import polyder, polyval
from scipy.special import gammaln

from mle_core.models.special import digamma_gap, log1p, log_beta
from mle_core.numerics.arrays import Array

_NEAR = 0.2  # within this of zero, the series is exact to rounding and the plain forms are not
_SERIES = np.array([0.5, *(sp.bernoulli(k) / sp.factorial(k) for k in range(2, 13))], dtype=float)


def _function(
    name: str,
    code: Callable[..., Array],
    gradient: Callable[..., Sequence[sp.Expr]] | None = None,
    textbook: Callable[..., sp.Expr] | None = None,
) -> sp.FunctionClass:
    members: dict[str, object] = {"_imp_": staticmethod(code)}
    if gradient:
        members["fdiff"] = lambda self, argindex=1: gradient(*self.args)[argindex - 1]
    if textbook:
        members["textbook"] = lambda self: textbook(*self.args)
    return type(name, (sp.Function,), members)


def _log_exprel(u: Array) -> Array:
    fall = -np.maximum(np.abs(u), 1e-300)
    return np.maximum(u, 0) + np.log(np.expm1(fall) / fall)


def _near_zero(u: Array, series: Array, elsewhere: Array) -> Array:
    return np.where(np.abs(u) < _NEAR, polyval(u, series), elsewhere)[()]


expm1 = _function("expm1", np.expm1, lambda u: [sp.exp(u)], lambda u: sp.exp(u) - 1)
log_rising = _function(  # for d ≥ 0
    "log_rising",
    lambda a, d: gammaln(d + 1) - log_beta(a, d + 1) - np.log(a + d),
    lambda a, d: [digamma_gap(a, d), sp.polygamma(0, a + d)],
    lambda a, d: sp.loggamma(a + d) - sp.loggamma(a),
)
log1p_power: sp.FunctionClass = _function(
    "log1p_power",
    lambda u, p: np.exp(p * np.log1p(u)),
    lambda u, p: [log1p_power(u, p) * (p / (1 + u)), log1p_power(u, p) * log1p(u)],
    lambda u, p: (1 + u) ** p,
)
_log_exprel_d2 = _function(
    "log_exprel_d2",
    lambda u: _near_zero(u, polyder(_SERIES), 1 / u**2 - 0.25 / np.sinh(u / 2) ** 2),
)
_log_exprel_d1 = _function(
    "log_exprel_d1",
    lambda u: _near_zero(u, _SERIES, -1 / np.expm1(-u) - 1 / u),
    lambda u: [_log_exprel_d2(u)],
)
log_exprel = _function(
    "log_exprel",
    _log_exprel,
    lambda u: [_log_exprel_d1(u)],
    lambda u: sp.log((1 - sp.exp(u)) / -u if u.could_extract_minus_sign() else (sp.exp(u) - 1) / u),
)
