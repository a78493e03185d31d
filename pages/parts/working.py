"""Run a job in a worker while the page shows that it is busy."""

import math
import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import streamlit as st
from cachetools import TLRUCache, cached
from cachetools.keys import hashkey
from streamlit.delta_generator import DeltaGenerator

from mle_core import workers
from mle_core.errors import DataError

T = TypeVar("T")

_RETRY_SECONDS = 60  # a job that ran out of time may only have met a busy moment


def working(label: str, function: Callable[..., T], *args: Any, timeout: float = 10.0) -> T:
    """`function(*args)` from a worker, behind a spinner or, if it reports progress, a bar.

    Raises DataError as `workers.run` does. Changing a control or leaving the page stops the job.
    """
    return _returned(_outcome(st.empty(), label, function, args, timeout))


def remembered(label: str, function: Callable[..., T], *args: Hashable, timeout: float = 10.0) -> T:
    """`working` for a job on a link's values. A class that opens one link shares one job."""
    # The slot is there even if no job runs, so that what follows keeps its place on the page.
    return _returned(_remembered_outcome(st.empty(), label, function, args, timeout))


def _returned(outcome: Any) -> Any:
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


def _expiry(_key: Hashable, outcome: Any, now: float) -> float:
    lifetimes: dict[type, float] = {workers.Busy: 0, workers.TookTooLong: _RETRY_SECONDS}
    return now + lifetimes.get(type(outcome), math.inf)


_remembered_outcome = cached(
    TLRUCache(maxsize=128, ttu=_expiry),
    key=lambda _slot, _label, function, args, _timeout: hashkey(function, args),
    condition=threading.Condition(),
)(_outcome)
