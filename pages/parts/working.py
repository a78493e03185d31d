"""Run a job in a worker while the page shows that it is busy."""

import copy
import math
import pickle
import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import streamlit as st
from cachetools import TLRUCache, cached
from cachetools.keys import hashkey
from streamlit.delta_generator import DeltaGenerator

from mle_core import workers
from mle_core.errors import DataError
from pages.parts.host.turns import turns

T = TypeVar("T")

#: Seconds for which to remember the refusals that may only have met a bad moment.
_LIFETIMES: dict[type, float] = {workers.Busy: 2, workers.TookTooLong: 60, workers.OutOfMemory: 60}
_REMEMBERED_BYTES = 32 * 2**20
_MOST_REMEMBERED = 256
_UNKNOWN = object()


def working(label: str, function: Callable[..., T], *args: Any, timeout: float = 10.0) -> T:
    """`function(*args)` from a worker, behind a spinner or, if it reports progress, a bar.

    Raises DataError as `workers.run` does. Changing a control or leaving the page stops the job.
    """
    return _returned(_awaited(st.empty(), label, _outcome, function, args, timeout))


def remembered(label: str, function: Callable[..., T], *args: Hashable, timeout: float = 10.0) -> T:
    """`working` for a job on a link's values. A class that opens one link shares one job."""
    # The slot is there even if no job runs, so that what follows keeps its place on the page.
    slot = st.empty()
    with _outcomes_changed:
        outcome = _outcomes.get(hashkey(function, args), _UNKNOWN)
    if outcome is _UNKNOWN:
        outcome = _awaited(slot, label, _shared_outcome, function, args, timeout)
    return _returned(outcome)


def _returned(outcome: Any) -> Any:
    if isinstance(outcome, DataError):
        raise copy.copy(outcome)  # raising adds a traceback, which the cache must not keep
    return outcome


def _awaited(slot: DeltaGenerator, label: str, outcome_of: Callable[..., Any], *job: Any) -> Any:
    with slot.container(), st.spinner(label):
        bar = st.empty()
        with turns.standing_aside():
            outcome = outcome_of(bar, *job)
    slot.empty()
    return outcome


def _outcome(bar: DeltaGenerator, function: Callable[..., Any], args: tuple, timeout: float) -> Any:
    """The result, or the refusal, which is worth remembering too."""

    # Streamlit interrupts a script only when it draws, so draw on every call.
    def show(fraction: float) -> None:
        if fraction > 0:
            bar.progress(min(fraction, 1.0))
        else:
            bar.empty()

    try:
        return workers.run(function, *args, timeout=timeout, on_progress=show)
    except DataError as refusal:
        return copy.copy(refusal)


def _weight(outcome: Any) -> int:
    """Its size as it came from the worker. The least weight bounds the number of keys too."""
    return max(len(pickle.dumps(outcome)), _REMEMBERED_BYTES // _MOST_REMEMBERED)


def _expiry(_key: Hashable, outcome: Any, now: float) -> float:
    return now + _LIFETIMES.get(type(outcome), math.inf)


_outcomes: TLRUCache[Hashable, Any] = TLRUCache(_REMEMBERED_BYTES, _expiry, getsizeof=_weight)
_outcomes_changed = threading.Condition()
_shared_outcome = cached(
    _outcomes,
    key=lambda _bar, function, args, _timeout: hashkey(function, args),
    condition=_outcomes_changed,
)(_outcome)
