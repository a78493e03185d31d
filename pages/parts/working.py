"""Run a job in a worker while the page shows that it is busy."""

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
from pages.parts.turns import turns

T = TypeVar("T")

_RETRY_SECONDS = 60  # a job that ran out of time may only have met a busy moment
_REMEMBERED_BYTES = 32 * 2**20
_MOST_REMEMBERED = 256


def working(label: str, function: Callable[..., T], *args: Any, timeout: float = 10.0) -> T:
    """`function(*args)` from a worker, behind a spinner or, if it reports progress, a bar.

    Raises DataError as `workers.run` does. Changing a control or leaving the page stops the job.
    """
    return _awaited(_outcome, label, function, args, timeout)


def remembered(label: str, function: Callable[..., T], *args: Hashable, timeout: float = 10.0) -> T:
    """`working` for a job on a link's values. A class that opens one link shares one job."""
    return _awaited(_remembered_outcome, label, function, args, timeout)


def _awaited(outcome_of: Callable[..., Any], *job: Any) -> Any:
    # The slot is there even if no job runs, so that what follows keeps its place on the page.
    slot = st.empty()
    with turns.standing_aside():
        outcome = outcome_of(slot, *job)
    if isinstance(outcome, DataError):
        raise type(outcome)(*outcome.args)  # a copy: raising adds a traceback
    return outcome


def _outcome(
    slot: DeltaGenerator, label: str, function: Callable[..., Any], args: tuple, timeout: float
) -> Any:
    """The result, or the refusal, which is worth remembering too."""
    with slot.container(), st.spinner(label):
        bar = st.empty()

        # Streamlit interrupts a script only when it draws, so draw on every call.
        def show(fraction: float) -> None:
            if fraction > 0:
                bar.progress(min(fraction, 1.0))
            else:
                bar.empty()

        try:
            outcome = workers.run(function, *args, timeout=timeout, on_progress=show)
        except DataError as refusal:
            outcome = type(refusal)(*refusal.args)
    slot.empty()
    return outcome


def _weight(outcome: Any) -> int:
    """Its size as it came from the worker. The least weight bounds the number of keys too."""
    return max(len(pickle.dumps(outcome)), _REMEMBERED_BYTES // _MOST_REMEMBERED)


def _expiry(_key: Hashable, outcome: Any, now: float) -> float:
    lifetimes: dict[type, float] = {workers.Busy: 0, workers.TookTooLong: _RETRY_SECONDS}
    return now + lifetimes.get(type(outcome), math.inf)


_remembered_outcome = cached(
    TLRUCache(maxsize=_REMEMBERED_BYTES, ttu=_expiry, getsizeof=_weight),
    key=lambda _slot, _label, function, args, _timeout: hashkey(function, args),
    condition=threading.Condition(),
)(_outcome)
