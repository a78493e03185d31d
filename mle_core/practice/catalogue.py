"""Every kind of problem, and the set that a code stands for."""

from functools import lru_cache

from mle_core.practice.codes import Code, Dice
from mle_core.practice.kinds import (
    bus,
    censored,
    covariance,
    methods,
    normal,
    own_models,
    start,
    theory,
    threshold,
)
from mle_core.practice.problem import Kind, Problem

_MODULES = (start, bus, threshold, censored, covariance, normal, theory, methods, own_models)
KINDS = {kind.name: kind for module in _MODULES for kind in module.KINDS}


def kinds_for(code: Code) -> list[Kind]:
    """The set's kinds, in the order in which they are taught and numbered."""
    return [kind for kind in KINDS.values() if kind.edition <= code.edition]


@lru_cache(maxsize=1024)
def problem_for(code: Code, kind: str) -> Problem:
    return KINDS[kind].build(Dice(code, kind))
