"""Bisection to the final bit, which a root finder's tolerance would not give."""

from collections.abc import Callable


def last_true(test: Callable[[float], bool], inside: float, outside: float) -> float:
    """The last number on the way from `inside` to `outside` that passes `test`."""
    while (middle := (inside + outside) / 2) not in (inside, outside):
        inside, outside = (middle, outside) if test(middle) else (inside, middle)
    return inside
