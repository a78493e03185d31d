"""The edge of the set on which a test holds, which a root finder's tolerance would blur."""

from collections.abc import Callable

import numpy as np

from mle_core.numerics.arrays import Array, Mask

PIECES = 11
_CUTS = np.linspace(0, 1, PIECES + 1)


def bisect(
    test: Callable[[float], bool], inside: float, outside: float, steps: int = 5000
) -> tuple[float, float]:
    """A number that passes `test` and one that fails: neighbours, unless `steps` run out."""
    for _ in range(steps):
        if (middle := (inside + outside) / 2) in (inside, outside):
            break
        inside, outside = (middle, outside) if test(middle) else (inside, middle)
    return inside, outside


def last_true(test: Callable[[float], bool], inside: float, outside: float) -> float:
    """The last number on the way from `inside` to `outside` that passes `test`."""
    return bisect(test, inside, outside)[0]


def last_possible(
    possible: Callable[[Array], Mask], inside: Array, outside: Array, rounds: int = 5
) -> Array:
    """`last_true` for whole arrays, in few calls: each round cuts every bracket into `PIECES`."""
    for _ in range(rounds):
        width = outside - inside
        passed = possible(inside + np.multiply.outer(_CUTS[1:-1], width))
        steps = np.cumprod(passed, axis=0).sum(axis=0)
        inside, outside = inside + _CUTS[steps] * width, inside + _CUTS[steps + 1] * width
    return inside
