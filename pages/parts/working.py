"""Run a job in a worker while the page shows that it is busy."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import streamlit as st
from cachetools import TTLCache, cached
from cachetools.keys import hashkey

from mle_core import workers
from mle_core.errors import DataError

T = TypeVar("T")


def working(label: str, function: Callable[..., T], *args: Any, timeout: float = 10.0) -> T:
    """`function(*args)` from a worker, behind a spinner or, if it reports progress, a bar.

    Raises DataError as `workers.run` does. Changing a control or leaving the page stops the job.
    """
    with st.spinner(label):
        bar = st.empty()

        # Streamlit interrupts a script only when it draws, so draw on every call.
        def show(fraction: float) -> None:
            if fraction > 0:
                bar.progress(min(fraction, 1.0))
            else:
                bar.empty()

        return workers.run(function, *args, timeout=timeout, on_progress=show)


def remembered(label: str, function: Callable[..., T], *args: Hashable, timeout: float = 10.0) -> T:
    """`working` for a job on a link's values. A class that opens one link shares one job."""
    outcome = _outcome(label, function, args, timeout)
    if isinstance(outcome, DataError):
        raise type(outcome)(*outcome.args)
    return outcome


@cached(
    TTLCache(maxsize=128, ttl=600),
    key=lambda _label, function, args, _timeout: hashkey(function, args),
    condition=threading.Condition(),
)
def _outcome(
    label: str, function: Callable[..., Any], args: tuple[Any, ...], timeout: float
) -> Any:
    """The result or the refusal. A refusal is kept too, or every rerun would wait for it again."""
    try:
        return working(label, function, *args, timeout=timeout)
    except workers.Busy:
        raise
    except DataError as refusal:
        return type(refusal)(*refusal.args)
