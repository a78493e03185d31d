"""Run a job in a worker while the page shows that it is busy."""

from collections.abc import Callable
from typing import Any, TypeVar

import streamlit as st

from mle_core import workers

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
