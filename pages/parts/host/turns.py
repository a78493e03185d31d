"""Lets one page compute at a time.

Python runs one thread at a time anyway. Pages that share it in slices all finish late, and under a
full class they spend more on switching than on work.
"""

import contextlib
import math
import threading
from collections.abc import Iterator
from time import monotonic

_NOTICEABLE_SECONDS, _CROWDED_SECONDS = 0.01, 10.0


class Turns:
    """A queue for the interpreter, whose next page starts after `longest` seconds at most."""

    def __init__(self, longest: float) -> None:
        self._longest = longest
        self._queue = threading.Lock()
        self._freed = threading.Condition()
        self._holder: int | None = None
        self._due = 0.0
        self._last_wait = -math.inf

    @property
    def is_crowded(self) -> bool:
        """Whether anyone has lately had to wait, so that what can be put off should be."""
        return monotonic() - self._last_wait < _CROWDED_SECONDS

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
        arrival = monotonic()
        # Only the first in the queue watches the clock, so an overdue page lets in just one more.
        with self._queue, self._freed:
            self._freed.wait_for(lambda: self._holder is None, self._due - monotonic())
            self._holder, self._due = threading.get_ident(), monotonic() + self._longest
            if monotonic() - arrival > _NOTICEABLE_SECONDS:
                self._last_wait = monotonic()

    def _give_up(self) -> bool:
        """Whether this thread still had the turn."""
        with self._freed:
            if self._holder != threading.get_ident():
                return False
            self._holder = None
            self._freed.notify()
            return True


turns = Turns(longest=0.1)
