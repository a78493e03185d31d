"""Results that are worked out once, however many visitors ask for them."""

import copy
import math
import pickle
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import NamedTuple, TypeVar, cast

from cachetools import TLRUCache

from mle_core import workers
from mle_core.errors import DataError

T = TypeVar("T")

#: Is told what share of a job is done. If it raises, the job is abandoned.
OnProgress = Callable[[float], object]
#: Is entered, with a job's label, for as long as someone waits for that job.
Watcher = Callable[[str], AbstractContextManager[OnProgress]]

#: A limit may have been met only because the machine was loaded, so it is soon tried again.
_SECONDS_FOR_A_LIMIT = 60
_MOST_ENTRIES = 2048
_TICK_SECONDS = 0.1


def _unwatched(_label: str) -> AbstractContextManager[OnProgress]:
    return nullcontext(lambda _done: None)


_watcher: ContextVar[Watcher] = ContextVar("watcher", default=_unwatched)


@contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


class _Entry(NamedTuple):
    outcome: object
    weight: int
    refusal: DataError | None


class Memory:
    """At most `most_bytes` of results, each kept for `seconds` after it was last used."""

    def __init__(self, most_bytes: int, seconds: float = math.inf) -> None:
        self._seconds = seconds
        self._entries: TLRUCache[Hashable, _Entry] = TLRUCache(
            most_bytes, self._expiry, getsizeof=lambda entry: entry.weight
        )
        self._begun: set[Hashable] = set()
        self._changed = threading.Condition()

    def __len__(self) -> int:
        with self._changed:
            return len(self._entries)

    def run(self, label: str, job: Callable[..., T], *args: Hashable, timeout: float = 10.0) -> T:
        """`job(*args)` from a worker. Raises DataError as `workers.run` does."""
        key = job, args
        if (entry := self._recall(key)) is None:
            with _watcher.get()(label) as tell:
                entry = self._once(
                    key, lambda: workers.run(job, *args, timeout=timeout, on_progress=tell), tell
                )
        return cast(T, _returned(entry))

    def call(self, job: Callable[..., T], *args: Hashable) -> T:
        """`job(*args)` in this process, for work that is always quick."""
        key = job, args
        if (entry := self._recall(key)) is None:
            entry = self._once(key, lambda: job(*args), lambda _done: None)
        return cast(T, _returned(entry))

    def put(self, key: Hashable, value: object) -> None:
        self._keep(key, value)

    def get(self, key: Hashable) -> object | None:
        return entry.outcome if (entry := self._recall(key)) else None

    def expire(self, later: float = 0.0) -> None:
        """Free what is overdue, or will be in `later` seconds."""
        with self._changed:
            self._entries.expire(self._entries.timer() + later)

    def _expiry(self, _key: Hashable, entry: _Entry, now: float) -> float:
        return now + (_SECONDS_FOR_A_LIMIT if _met_a_limit(entry) else self._seconds)

    def _recall(self, key: Hashable) -> _Entry | None:
        with self._changed:
            if (entry := self._entries.get(key)) and not _met_a_limit(entry):
                self._entries[key] = entry
            return entry

    def _keep(self, key: Hashable, outcome: object, refusal: DataError | None = None) -> _Entry:
        most = int(self._entries.maxsize)
        entry = _Entry(
            outcome, max(len(pickle.dumps((key, outcome))), most // _MOST_ENTRIES), refusal
        )
        if entry.weight <= most:
            with self._changed:
                self._entries[key] = entry
        return entry

    def _once(self, key: Hashable, compute: Callable[[], object], tell: OnProgress) -> _Entry:
        """Wait for whoever has begun this job. If they give up, take it over."""
        while True:
            with self._changed:
                if entry := self._recall(key):
                    return entry
                if key not in self._begun:
                    self._begun.add(key)
                    break
                self._changed.wait(_TICK_SECONDS)
            tell(0.0)
        try:
            return self._keep(key, compute())
        except workers.Busy:
            raise
        except DataError as refusal:
            return self._keep(key, None, copy.copy(refusal))  # without its traceback's frames
        finally:
            with self._changed:
                self._begun.remove(key)
                self._changed.notify_all()


def _met_a_limit(entry: _Entry) -> bool:
    return isinstance(entry.refusal, workers.TookTooLong | workers.OutOfMemory)


def _returned(entry: _Entry) -> object:
    if entry.refusal:
        raise copy.copy(entry.refusal)
    return entry.outcome


#: What a link gives.
shared = Memory(64 * 2**20)
#: Uploads, and whatever is worked out from a visitor's own table. A job's arguments count too, so
#: the largest upload's jobs come to nine times its size.
private = Memory(1024 * 2**20, seconds=120)
