"""A cache that keeps nobody's data alive."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

Owner = TypeVar("Owner")
T = TypeVar("T")


def once_each(work: Callable[[Owner], T]) -> Callable[[Owner], T]:
    """Keep each result for as long as its argument lives."""
    known: WeakKeyDictionary[Owner, T] = WeakKeyDictionary()

    @wraps(work)
    def remembering(owner: Owner) -> T:
        if owner not in known:
            known[owner] = work(owner)
        return known[owner]

    return remembering
