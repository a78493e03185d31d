"""Link functions, which turn a parameter into a number that may be any size: the predictor η."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import sympy as sp
from scipy import special

from mle_core.models.family import Family
from mle_core.models.special import expit, log_expit
from mle_core.models.tails import capped_exp, log_ndtr, log_one_event
from mle_core.numerics.arrays import Array

ETA = sp.Symbol("eta", real=True)


class LinkFunction(NamedTuple):
    """`inverse` is the parameter in terms of `ETA`. A chance p also has ln p and ln(1 − p)."""

    name: str
    forward: Callable[[Array], Array]
    inverse: sp.Expr
    left_side: str
    """Of the model's equation, with {} for the parameter's symbol."""
    code: tuple[str, str]
    """The inverse in Python and in R."""
    logs: tuple[sp.Expr, sp.Expr] | None = None


def _logit(p: Array) -> Array:
    return np.log(p / np.subtract(1.0, p))  # five times as quick as SciPy's


def _cloglog(p: Array) -> Array:
    return np.log(-np.log1p(-p))


IDENTITY = LinkFunction("identity", np.positive, ETA, "{}", ("eta", "eta"))
LOG = LinkFunction("log", np.log, sp.exp(ETA), "ln {}", ("np.exp(eta)", "exp(eta)"))
_FOR_CHANCES = (
    LinkFunction(
        "logit",
        _logit,
        expit(ETA),
        "logit {}",
        ("stats.logistic.cdf(eta)", "plogis(eta)"),
        (log_expit(ETA), log_expit(-ETA)),
    ),
    LinkFunction(
        "probit",
        special.ndtri,
        sp.exp(log_ndtr(ETA)),
        "Φ⁻¹({})",
        ("stats.norm.cdf(eta)", "pnorm(eta)"),
        (log_ndtr(ETA), log_ndtr(-ETA)),
    ),
    LinkFunction(
        "cloglog",
        _cloglog,
        sp.exp(log_one_event(ETA)),
        "ln(−ln(1 − {}))",
        ("-np.expm1(-np.exp(eta))", "-expm1(-exp(eta))"),
        (log_one_event(ETA), -capped_exp(ETA)),
    ),
)
LINKS = {link.name: link for link in (IDENTITY, LOG, *_FOR_CHANCES)}


@lru_cache
def links_for(family: Family) -> tuple[LinkFunction, ...]:
    """Those that suit the range of the family's `regressed` parameter, the usual one first."""
    if family.regressed is None:
        return ()
    parameter = family.parameter(family.regressed)
    if parameter.upper == 1:
        return _FOR_CHANCES
    return (IDENTITY,) if parameter.lower == -math.inf else (LOG,)
