"""Lets one page compute at a time.

Python runs one thread at a time anyway. Pages that share it in slices all finish late, and under a
full class they spend more on switching than on work.
"""

import contextlib
import threading
import time
from collections.abc import Iterator


class Turns:
    """A queue for the interpreter, in which nobody waits for a turn longer than `patience`."""

    def __init__(self, patience: float) -> None:
        self._patience = patience
        self._lock = threading.Lock()
        self._holder: int | None = None
        self._overdue_at = 0.0

    @contextlib.contextmanager
    def taken(self) -> Iterator[None]:
        self._take()
        try:
            yield
        finally:
            self._give_up()

    @contextlib.contextmanager
    def standing_aside(self) -> Iterator[None]:
        """For a wait within a turn. Others go ahead, and the page then queues again."""
        had_turn = self._give_up()
        yield
        if had_turn:
            self._take()

    def _take(self) -> None:
        """Wait for the turn, or go ahead without it beside a page that is overdue."""
        while not self._lock.acquire(timeout=max(0, self._overdue_at - time.monotonic())):
            if time.monotonic() >= self._overdue_at:
                return
        self._holder, self._overdue_at = threading.get_ident(), time.monotonic() + self._patience

    def _give_up(self) -> bool:
        if self._holder != threading.get_ident():
            return False
        self._holder = None
        self._lock.release()
        return True


turns = Turns(patience=0.1)
